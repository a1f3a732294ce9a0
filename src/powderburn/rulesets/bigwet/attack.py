"""One Big Wet attack: a tens die, then a units die for each bullet."""

from functools import lru_cache
from operator import add, or_
from typing import Literal

from powderburn.kit import Dealer, Fieldwise, Frozen, row_for
from powderburn.rulesets.bigwet.options import LAST_ROW, MINUTES, PROGNOSES, UNHURT, WOUNDED, BigWetRules, Caliber

Edge = Literal["advantage", "none", "disadvantage"]


class Shot(Frozen, frozen=True):
    """`dice` is the number of units dice. With `keeps_one` the attacker picks one of them, as a sniper does."""

    score: int
    wet: int = 0
    dice: int = 1
    explodes: bool = False
    keeps_one: bool = False
    edge: Edge = "none"
    caliber: Caliber = "normal"
    cover: tuple[str, ...] = ()
    thin_cover: tuple[str, ...] = ()
    lost: tuple[int, ...] = ()
    counts_hits: bool = True


class Hit(Frozen, frozen=True):
    row: int
    prognosis: int
    sums: str


class Miss(Frozen, frozen=True):
    """A result that was outside `lowest` to `highest`, or else was blocked."""

    result: int
    lowest: int
    highest: int


class Harm(Frozen, frozen=True):
    """`lost` holds a paired row once for each of its two parts that is gone, from before the attack too."""

    hits: int = 0
    wet: int = 0
    prognosis: int = UNHURT
    maims: bool = False
    lost: tuple[int, ...] = ()
    log: tuple[Hit | Miss, ...] = ()


NO_HARM = Harm()


def _lose(lost: tuple[int, ...], more: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(lost + more)) if more and lost.count(more[0]) < 2 else lost


add_harm = Fieldwise(Harm, hits=add, wet=add, prognosis=max, maims=or_, lost=_lose, log=add)
# A fight asks only whether anything hit, which leaves far fewer distinct outcomes to solve.
_add_harm_uncounted = Fieldwise(Harm, hits=max, wet=add, prognosis=max, maims=or_, lost=_lose, log=add)


def _add_harm_without_repeats(total: Harm, hit: Harm) -> Harm:
    repeat = hit.lost and total.lost.count(hit.lost[0]) == 2
    return add_harm(total, hit.but(wet=0) if repeat else hit)


def _count_down(total: tuple[int, Harm], hit: Harm) -> tuple[int, Harm]:
    """With the dice that are left, forgetting the parts that too few remain to hit a third time."""
    left, harm = total[0] - 1, _add_harm_without_repeats(total[1], hit)
    if left < 2 and harm.lost:
        harm = harm.but(lost=tuple([row for row in harm.lost if harm.lost.count(row) + left > 2]))
    return left, harm


def succeeds(rules: BigWetRules, result: int, wet: int, score: int) -> bool:
    """Every check in the game: over Wet, and no higher than the score."""
    return wet - rules.wet_hits < result < score + rules.equal_hits


def fire(dealer: Dealer, rules: BigWetRules, shot: Shot) -> Harm:
    tens = dealer.call(tens_die, rules, shot)
    start = Harm(lost=shot.lost)
    times, units = (1, best_of_several) if shot.keeps_one else (shot.dice, units_die)
    if rules.repeat_wet:
        combine = add_harm if shot.counts_hits else _add_harm_uncounted
        return dealer.tally(times, combine, start, units, rules, shot, tens, then=strike)
    if shot.counts_hits:  # No fight goes on from here, so nothing else will ask which parts are gone.
        return dealer.fold(times, _count_down, (times, start), units, rules, shot, tens, then=strike)[1]
    return dealer.fold(times, _add_harm_without_repeats, start, units, rules, shot, tens, then=strike)


def tens_die(dealer: Dealer, rules: BigWetRules, shot: Shot) -> int:
    first = dealer.roll("1dT", "the tens")
    if shot.edge == "none":
        return first
    second = dealer.roll("1dT", "the second tens")
    ranks = _tens_ranks(rules, shot.wet, shot.score, _bonus(rules, shot))
    kept = (max if shot.edge == "advantage" else min)(first, second, key=ranks.__getitem__)
    dealer.say("keeps_tens", edge=shot.edge, first=first, second=second, kept=kept)
    return kept


@lru_cache(maxsize=1024)
def _tens_ranks(rules: BigWetRules, wet: int, score: int, bonus: int) -> dict[int, tuple[int, bool, int]]:
    """A tens die is better the more its hits add up to; then if it is under the score; then the higher it is."""

    def rank(tens: int) -> tuple[int, bool, int]:
        results = range(tens + bonus + 1, tens + bonus + 11)
        return sum([result for result in results if succeeds(rules, result, wet, score)]), tens + bonus < score, tens

    return {tens: rank(tens) for tens in range(0, 100, 10)}


def _bonus(rules: BigWetRules, shot: Shot) -> int:
    if rules.caliber != "bonus" or shot.caliber == "normal":
        return 0
    return rules.big_bonus if shot.caliber == "big" else rules.huge_bonus


def units_die(dealer: Dealer, rules: BigWetRules, shot: Shot, tens: int) -> int:
    dice = "1d10!!" if shot.explodes else "1d10"
    if rules.caliber == "units" and shot.caliber != "normal":
        dice = f"{rules.big_dice if shot.caliber == 'big' else rules.huge_dice}{dice[1:]}kh1"
    # Every result over the score is the same miss.
    return dealer.roll(dice, "the units", ceiling=max(1, shot.score - tens + 1))


def _with_face(faces: tuple[int, ...], face: int) -> tuple[int, ...]:
    return faces if face in faces else tuple(sorted((*faces, face)))


def best_of_several(dealer: Dealer, rules: BigWetRules, shot: Shot, tens: int) -> int:
    faces = dealer.fold(shot.dice, _with_face, tuple[int, ...](), units_die, rules, shot, tens)
    base = tens + _bonus(rules, shot)

    def worth(units: int) -> tuple[int, int]:
        row = _landing(rules, shot, base + units)
        return _prognosis(rules, shot, row, base + units) if row else UNHURT, units

    def label(units: int) -> str:
        row = _landing(rules, shot, base + units)
        what = "no hit" if not row else "pick a row" if base + units > LAST_ROW else row_in_words(rules, row)
        return f"{units}, for {base + units}: {what}"

    return dealer.choose("units_die", faces, max(faces, key=worth), label=label)


@lru_cache(maxsize=1024)
def _rows_on_offer(rules: BigWetRules, wet: int, cover: tuple[str, ...]) -> list[int]:
    """What a result past the chart may pick, with the suggestion first."""
    rows = range(min(wet + 1, LAST_ROW), LAST_ROW + 1)
    open_rows = [row for row in rows if row_for(rules.wounds, row).region not in cover]
    return sorted(open_rows, key=lambda row: (PROGNOSES.index(row_for(rules.wounds, row).prognosis), row), reverse=True)


def _landing(rules: BigWetRules, shot: Shot, result: int) -> int | None:
    """The row that a result would wound, taking the suggestion past the chart. None for a miss or a blocked hit."""
    if not succeeds(rules, result, shot.wet, shot.score):
        return None
    if result > LAST_ROW:
        return next(iter(_rows_on_offer(rules, shot.wet, shot.cover)), None)
    return None if shot.cover and row_for(rules.wounds, result).region in shot.cover else result


def _prognosis(rules: BigWetRules, shot: Shot, row: int, result: int) -> int:
    prognosis = WOUNDED if shot.lost.count(row) == 2 else PROGNOSES.index(row_for(rules.wounds, row).prognosis)
    return max(prognosis, MINUTES) if rules.doubles and result % 11 == 0 and result < 100 else prognosis


def strike(dealer: Dealer, rules: BigWetRules, shot: Shot, tens: int, units: int) -> Harm:
    """What one units die does."""
    bonus = _bonus(rules, shot)
    row = _landing(rules, shot, tens + units + bonus)
    thin = row and shot.thin_cover and row_for(rules.wounds, row).region in shot.thin_cover
    if thin and tens + units + bonus <= LAST_ROW:
        before, units = units, min(units, dealer.roll("1d10", "thin cover"))
        dealer.say("thin_cover", before=before, after=units)
        row = _landing(rules, shot, tens + units + bonus)
    result = tens + units + bonus
    sums = f"{tens:02} + {units}{f' + {bonus}' if bonus else ''} = {result}"
    if not row:
        blocked = succeeds(rules, result, shot.wet, shot.score)
        dealer.say("blocked" if blocked else "miss", sums=sums, wet=shot.wet, score=shot.score)
        lowest, highest = shot.wet + 1 - rules.wet_hits, shot.score - 1 + rules.equal_hits
        return NO_HARM.but(log=dealer.detail(Miss(result, lowest, highest)))
    if result > LAST_ROW:
        offered = _rows_on_offer(rules, shot.wet, shot.cover)
        row = dealer.choose("row", offered, row, label=lambda row: f"{row}: {row_in_words(rules, row)}")
        sums += f", row {row} picked"
    return wound(dealer, rules, row, _prognosis(rules, shot, row, result), units, sums)


def wound(dealer: Dealer, rules: BigWetRules, row: int, prognosis: int, wet: int, sums: str) -> Harm:
    entry = row_for(rules.wounds, row)
    # Which parts are gone changes a standing fighter's odds only when a third hit adds no Wet.
    lost = () if not entry.paired else dealer.detail(row) if rules.repeat_wet else (row,)
    return Harm(1, wet, prognosis, entry.maims, lost, dealer.detail(Hit(row, prognosis, sums)))


def side_of(row: int, already_lost: int = 0) -> Literal["left", "right"]:
    """Even rows are the right, and a lost part passes the wound to the other side."""
    return "left" if (row + already_lost) % 2 else "right"


DEATH_IN_WORDS = ("", "", "death in minutes", "death in under a minute", "death in seconds", "instant death")


def row_in_words(rules: BigWetRules, row: int) -> str:
    entry = row_for(rules.wounds, row)
    death = DEATH_IN_WORDS[PROGNOSES.index(entry.prognosis)]
    return entry.plain.replace("{side}", side_of(row)) + (f"; {death}" if death else "")
