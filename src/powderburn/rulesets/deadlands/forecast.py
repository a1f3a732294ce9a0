"""The chances of an attack on a fighter as they stand, if they neither vamoose nor spend a chip."""

from itertools import groupby

from powderburn.kit import Dealer, Forecast, Frozen
from powderburn.rulesets.deadlands.attack import all_hits, one_hit
from powderburn.rulesets.deadlands.charts import GUTS, MAIMED
from powderburn.rulesets.deadlands.fighter import NO_WOUNDS, Hombre, Wounds, bleeding, full_wind
from powderburn.rulesets.deadlands.hits import Hit, Wound, land, punch
from powderburn.rulesets.deadlands.options import DeadlandsRules
from powderburn.rulesets.deadlands.shot import SPRAYS, Shot
from powderburn.rulesets.deadlands.wounds import as_damage, drained, fatal, status_of, wind_lost, with_level

MISS = Forecast(False, False, False)


class _Hurt(Frozen, frozen=True):
    """The target's tracks so far, and the wounds and grazes that will cost Wind."""

    tracks: Wounds
    hit: bool = False
    wounds: int = 0
    grazes: int = 0


_KILLED = _Hurt(with_level(NO_WOUNDS, GUTS, MAIMED), True)


def _add(hurt: _Hurt, wound: Wound | None) -> _Hurt:
    if wound is None or hurt is _KILLED:
        return hurt
    tracks = with_level(hurt.tracks, wound.track, hurt.tracks[wound.track] + wound.wounds)
    if fatal(tracks):
        return _KILLED
    return _Hurt(tracks, True, hurt.wounds + wound.wounds, hurt.grazes + (wound.hurt and not wound.wounds))


def _land(dealer: Dealer, rules: DeadlandsRules, shot: Shot, hit: Hit | None) -> Wound | None:
    return None if hit is None else dealer.call(land, rules, shot.blow, shot.victim, hit)


def _outcome(rules: DeadlandsRules, foe: Hombre, guts: int, bleeds: bool, lost: int) -> Forecast:
    tracks, wind = drained(with_level(NO_WOUNDS, GUTS, guts), foe.state.wind, full_wind(foe.sheet), lost)
    bleeds = bleeds or (tracks[GUTS] > guts and not foe.state.bandaged and bleeding(rules, tracks) > 0)
    status = status_of(tracks, wind <= 0 or foe.state.unconscious, bleeds)
    return Forecast(True, status != "standing", status in ("dying", "dead"))


def _after_wind(
    dealer: Dealer, rules: DeadlandsRules, foe: Hombre, guts: int, bleeds: bool, wounds: int, grazes: int
) -> Forecast:
    # One who is bleeding is dying as soon as they are winded, and anyone else is dead by this much.
    ceiling = max(1, foe.state.wind) + (0 if bleeds else MAIMED * full_wind(foe.sheet))
    return _outcome(rules, foe, guts, bleeds, dealer.call(wind_lost, rules, wounds, grazes, ceiling))


def _bleeds(rules: DeadlandsRules, foe: Hombre, hurt: _Hurt) -> bool:
    return (hurt.wounds > 0 or not foe.state.bandaged) and bleeding(rules, hurt.tracks) > 0


def foresee(dealer: Dealer, rules: DeadlandsRules, shot: Shot, foe: Hombre) -> Forecast:
    shot, hurt = shot.but(victim=shot.victim.but(most=MAIMED)), _Hurt(foe.state.wounds)
    if shot.mode == "brawl":
        if (hit := one_hit(dealer, rules, shot)) is None:
            return MISS
        lost = dealer.call(punch, rules, shot.blow, shot.victim.armor, shot.vigor, hit)
        if not shot.victim.extra:
            return _outcome(rules, foe, hurt.tracks[GUTS], _bleeds(rules, foe, hurt), lost)
        hurt = _add(hurt, as_damage(foe, lost))
    elif shot.mode in SPRAYS:
        for hit, alike in groupby(dealer.call(all_hits, rules, shot.rolls)):
            hurt = dealer.fold(len(list(alike)), _add, hurt, _land, rules, shot, hit)
    else:
        hurt = dealer.fold(len(shot.rolls), _add, hurt, one_hit, rules, shot, then=_land)
    if hurt is _KILLED or not hurt.hit or shot.victim.extra:
        return Forecast(hurt.hit, hurt is _KILLED or (hurt.hit and not foe.standing), hurt is _KILLED)
    foe = foe.changed(bandaged=False) if hurt.wounds and foe.state.bandaged else foe
    return dealer.call(_after_wind, rules, foe, hurt.tracks[GUTS], _bleeds(rules, foe, hurt), hurt.wounds, hurt.grazes)
