"""One whole attack on an unwounded target: every attack roll, then each hit in turn."""

from collections import Counter
from functools import lru_cache, partial
from operator import add

from powderburn.kit import Dealer, Fieldwise, Frozen
from powderburn.rulesets.deadlands.charts import D20, GUTS, HEAD, LEFT_ARM, MAIMED, TRACKS
from powderburn.rulesets.deadlands.hits import Blow, Hit, Victim, Wound, held, land, punch, spot_at
from powderburn.rulesets.deadlands.options import DeadlandsRules
from powderburn.rulesets.deadlands.shot import SPRAYS, Roll, Shot
from powderburn.rulesets.deadlands.traits import NO_CHIPS, Chips, successes, throw

_WHOLE = (0, 0, 0, 0)
_AT_RANDOM = Hit()


class Scored(Frozen, frozen=True):
    """The hits of one attack roll, and the attacker's chips afterwards."""

    hits: tuple[Hit, ...]
    chips: Chips


class Toll(Frozen, frozen=True):
    """The wound tracks, as far as the measures can tell them apart: all deaths are alike."""

    head: int = 0
    guts: int = 0
    limbs: tuple[int, ...] = _WHOLE
    log: tuple[Wound, ...] = ()

    def worst(self) -> int:
        return max(self.head, self.guts, *self.limbs)

    def dead(self) -> bool:
        return self.head == MAIMED or self.guts == MAIMED


_ONLY_THE_WORST = [Toll(limbs=(level, 0, 0, 0)) for level in range(MAIMED + 1)]


class Harm(Frozen, frozen=True):
    """`wind` is what a brawl knocked out of the target."""

    hits: int = 0
    toll: Toll = Toll()
    wind: int = 0


def attack_roll(dealer: Dealer, rules: DeadlandsRules, roll: Roll, chips: Chips) -> Scored:
    check = roll.check
    tn = max(check.tn, roll.dodge) if rules.vamoose_raises == "higher" else check.tn
    enough = max(roll.dodge, tn + rules.raise_step * check.raises)
    wanted = max(roll.dodge, tn + rules.raise_step * (roll.bullets - 1))
    thrown = throw(dealer, rules, check, chips, enough, wanted)
    scored = min(1 + check.raises, successes(rules, thrown, tn)) if thrown.total >= roll.dodge else 0
    sums = thrown.sums and (*thrown.sums, f"TN {check.tn}" + f", dodge {roll.dodge}" * (roll.dodge > 0))
    if not scored:
        dealer.say("miss", **Hit(sums=sums).in_words())
        return Scored((), thrown.chips)
    first = Hit(roll.called, scored - 1 if roll.moves else 0, sums)
    return Scored((first, *[Hit(sums=sums)] * (min(scored, roll.bullets) - 1)), thrown.chips)


def _in_play(dealer: Dealer) -> bool:
    """Real dice need their order, and real limbs their names. Odds need neither, and are far quicker without."""
    return bool(dealer.detail(True))


def all_hits(dealer: Dealer, rules: DeadlandsRules, rolls: tuple[Roll, ...]) -> tuple[Hit, ...]:
    earlier = dealer.call(all_hits, rules, rolls[:-1]) if len(rolls) > 1 else ()
    hits = earlier + dealer.call(attack_roll, rules, rolls[-1], NO_CHIPS).hits
    return hits if _in_play(dealer) else tuple(sorted(hits))


def one_hit(dealer: Dealer, rules: DeadlandsRules, shot: Shot) -> Hit | None:
    """The next of several like rolls that each fire one bullet."""
    return next(iter(dealer.call(attack_roll, rules, shot.rolls[0], NO_CHIPS).hits), None)


@lru_cache(maxsize=16_384)
def _add_limbs(limbs: tuple[int, ...], more: tuple[int, ...], alike: bool) -> tuple[int, ...]:
    added = [min(MAIMED, a + b) for a, b in zip(limbs, more, strict=True)]
    # Once one limb is maimed, the others cannot make it worse.
    return (0, 0, 0, MAIMED) if MAIMED in added else tuple(sorted(added) if alike else added)


def _sum_of(alike: bool, toll: Toll, more: Toll) -> Toll:
    head, guts = toll.head + more.head, toll.guts + more.guts
    if head >= MAIMED or guts >= MAIMED:
        return Toll(0, MAIMED, _WHOLE, toll.log + more.log)
    limbs = toll.limbs if more.limbs is _WHOLE else _add_limbs(toll.limbs, more.limbs, alike)
    return Toll(head, guts, limbs, toll.log + more.log)


_add_tolls, _add_tolls_alike = partial(_sum_of, False), partial(_sum_of, True)


def _toll(dealer: Dealer, rules: DeadlandsRules, blow: Blow, victim: Victim, hit: Hit) -> Toll:
    wound = dealer.call(land, rules, blow, victim, hit)
    tracks = [wound.wounds if track == wound.track else 0 for track in range(len(TRACKS))]
    limbs = tuple(tracks[LEFT_ARM:])
    return _add_tolls(Toll(), Toll(tracks[HEAD], tracks[GUTS], limbs if any(limbs) else _WHOLE, dealer.detail(wound)))


@lru_cache(maxsize=256)
def _limbs_alike(rules: DeadlandsRules, shift: int, cover: tuple[str, ...]) -> bool:
    """Whether a random hit treats all four limbs the same, so that it cannot matter which is which."""
    spots = [spot_at(rules, held(face + shift)) for face in range(1, D20 + 1)]
    first, *others = [
        Counter((spot.dice, spot.region in cover) for spot in spots if spot.track == limb)
        for limb in range(LEFT_ARM, len(TRACKS))
    ]
    return all(other == first for other in others)


def _random_hits(dealer: Dealer, rules: DeadlandsRules, shot: Shot, alike: bool, toll: Toll, hits: int) -> Toll:
    combine = _add_tolls_alike if alike else _add_tolls
    toll = dealer.fold(hits, combine, toll, _toll, rules, shot.blow, shot.victim, _AT_RANDOM)
    # With no hit to come, only the worst track and death are left to tell.
    return toll if toll.guts == MAIMED else _ONLY_THE_WORST[toll.worst()]


def _spray(dealer: Dealer, rules: DeadlandsRules, shot: Shot) -> Harm:
    hits, toll = dealer.call(all_hits, rules, shot.rolls), Toll()
    if _in_play(dealer):
        for hit in hits:
            toll = _add_tolls(toll, _toll(dealer, rules, shot.blow, shot.victim, hit))
        return Harm(len(hits), toll)
    called = sum([hit.called for hit in hits])
    toll = dealer.fold(called, _add_tolls, toll, _toll, rules, shot.blow, shot.victim, Hit(called=True))
    alike = _limbs_alike(rules, shot.blow.shift, shot.victim.cover)
    return Harm(len(hits), dealer.call(_random_hits, rules, shot, alike, toll, len(hits) - called))


def _harm(dealer: Dealer, rules: DeadlandsRules, shot: Shot, hit: Hit | None) -> Harm:
    if hit is None:
        return Harm()
    if shot.mode == "brawl":
        return Harm(1, wind=dealer.call(punch, rules, shot.blow, shot.victim.armor, shot.vigor, hit))
    return Harm(1, _toll(dealer, rules, shot.blow, shot.victim, hit))


_add_harm = Fieldwise(Harm, hits=add, toll=_add_tolls, wind=add)


def announce(dealer: Dealer, shot: Shot) -> None:
    dealer.say(f"attacks_{shot.mode}", shots=sum([roll.bullets for roll in shot.rolls]), modifiers=shot.modifiers)


def fire(dealer: Dealer, rules: DeadlandsRules, shot: Shot) -> Harm:
    announce(dealer, shot)
    if shot.mode in SPRAYS:
        return _spray(dealer, rules, shot)
    return dealer.tally(len(shot.rolls), _add_harm, Harm(), one_hit, rules, shot, then=_harm)
