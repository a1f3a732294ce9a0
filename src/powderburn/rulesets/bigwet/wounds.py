"""What harm does to a Big Wet fighter, at once and over time."""

from powderburn.kit import Dealer, Part, Solo, row_for, span_in_words
from powderburn.rulesets.bigwet.attack import DEATH_IN_WORDS, Harm, Hit, Miss, side_of
from powderburn.rulesets.bigwet.fighter import Survivor, Wound, attack_score
from powderburn.rulesets.bigwet.options import INSTANT, MINUTES, MOST_WET, WOUNDED, BigWetRules, WoundRow

HOUR = 3600
_MOST_LISTED = 10


class Die(Solo, frozen=True):
    name, label, timed, fatal = "die", "Dies", True, True

    def change(self, dealer: Dealer, rules: BigWetRules, me: Survivor) -> Survivor:
        dealer.say("dies")
        return me.killed()


class Hour(Solo, frozen=True):
    name, label, timed = "hour", "Wet changes", True

    def change(self, dealer: Dealer, rules: BigWetRules, me: Survivor) -> Survivor:
        wet = wet_in_an_hour(rules, me)
        dealer.say("hour", before=me.state.wet, wet=wet)
        return me.changed(wet=wet)


def wet_in_an_hour(rules: BigWetRules, me: Survivor) -> int:
    change = {"wet": rules.wet_rise, "resting": -rules.wet_fall, "neither": 0}[me.state.exposure]
    return max(0, min(MOST_WET, me.state.wet + change))


def _part(entry: WoundRow, side: str) -> Part:
    if entry.region == "legs":
        return "left_leg" if side == "left" else "right_leg"
    if entry.region == "arms":
        return "left_arm" if side == "left" else "right_arm"
    return "head" if entry.region == "head" else "guts" if entry.belly else "chest"


def hits_of(harm: Harm) -> list[Hit]:
    return [each for each in harm.log if isinstance(each, Hit)]


def _tell_misses(dealer: Dealer, misses: list[Miss]) -> None:
    lowest, highest = misses[0].lowest, misses[0].highest
    results = sorted([miss.result for miss in misses])
    dealer.say(
        "all_blocked" if any(lowest <= result <= highest for result in results) else "no_hits",
        results=", ".join(map(str, results)) if len(results) <= _MOST_LISTED else f"{results[0]} to {results[-1]}",
        needed=f"a hit is {lowest} to {highest}" if lowest <= highest else "too wet to hit",
    )


def tell_wounds(dealer: Dealer, rules: BigWetRules, lost: tuple[int, ...], harm: Harm) -> tuple[Wound, ...]:
    """Log each hit, and return the new wounds."""
    if not harm.log:
        return ()
    if not harm.hits:
        _tell_misses(dealer, [each for each in harm.log if isinstance(each, Miss)])
    wounds = []
    for hit in hits_of(harm):
        entry, gone = row_for(rules.wounds, hit.row), lost.count(hit.row)
        death = f": {DEATH_IN_WORDS[hit.prognosis]}" if hit.prognosis > WOUNDED else ""
        if gone >= 2:
            dealer.say("no_new_wound", sums=hit.sums)
            continue
        lost += (hit.row,) if entry.paired else ()
        side = side_of(hit.row, gone)
        plain, graphic = (text.replace("{side}", side) for text in (entry.plain, entry.graphic or entry.plain))
        dealer.say("wound", plain=plain, graphic=graphic, death=death, sums=hit.sums)
        wounds.append(Wound(hit.row, _part(entry, side), hit.prognosis, plain, graphic))
    return tuple(wounds)


def suffer(dealer: Dealer, rules: BigWetRules, me: Survivor, harm: Harm) -> Survivor:
    state = me.state
    wounds = tell_wounds(dealer, rules, state.lost, harm)
    if not harm.hits:
        return me
    wet = min(MOST_WET, state.wet + harm.wet)
    dealer.say("wet", before=state.wet, gained=harm.wet, wet=wet)
    state = state.but(
        wet=wet, prognosis=max(state.prognosis, harm.prognosis), lost=harm.lost, wounds=state.wounds + wounds
    )
    me = me.but(state=state, maimed=me.maimed or harm.maims)
    if harm.prognosis == INSTANT or me.status == "dead":
        if me.status != "dead":
            dealer.say("killed")
        return me.killed()
    clock = me.timer(Die)
    if harm.prognosis > WOUNDED:
        seconds = (rules.minutes, rules.under_a_minute, rules.seconds)[harm.prognosis - MINUTES]
        seconds = min(seconds, clock.seconds) if clock else seconds
        dealer.say("dying" if me.status == "standing" else "dying_down", span=span_in_words(seconds))
        return me.stop(Die).start(seconds, Die()).but(status="dying")
    score = attack_score(rules, me.sheet)
    if me.status == "standing" and score - wet < rules.collapse:
        dealer.say("collapses", score=score, wet=wet, collapse=rules.collapse)
        return me.but(status="dying" if clock else "down")
    return me
