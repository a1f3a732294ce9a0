"""What harm does to a SIEGE fighter, at once and over time."""

from powderburn.kit import Dealer, Solo, Status
from powderburn.rulesets.siege.attack import Harm
from powderburn.rulesets.siege.fighter import (
    MOST_LOST,
    MOST_MINUTES,
    Character,
    hit_points,
    in_force,
    on_clock,
    saver_of,
)
from powderburn.rulesets.siege.injuries import Injury, add_injury
from powderburn.rulesets.siege.options import DAY, MINUTE, ROUND, WEEK, SiegeRules
from powderburn.rulesets.siege.saves import Saver, save, wound_cl


def amount(dealer: Dealer, dice: str, why: str) -> int:
    return max(0, dealer.roll(dice, why))


def lungs_save(rules: SiegeRules, me: Character) -> tuple[Saver, int]:
    """The next one's bonus and CL."""
    steps = rules.lungs_minutes * MINUTE // ROUND if rules.lungs == "round" else 1
    return saver_of(rules, me), wound_cl(rules, rules.lungs_cl + me.state.lung_saves * steps * rules.lungs_rise)


def guts_treated(me: Character) -> bool:
    return all(injury.treated for injury in on_clock(me, "guts"))


def guts_save(rules: SiegeRules, me: Character) -> tuple[Saver, int]:
    """The next one's bonus and CL."""
    saver = saver_of(rules, me).plus(rules.guts_treated * guts_treated(me))
    return saver, wound_cl(rules, rules.guts_cl + me.state.gut_saves * rules.guts_rise)


class Heart(Solo, frozen=True):
    name, label, timed = "heart", "Bleeds", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        damage = dealer.call(amount, rules.heart_damage, "the heart's bleeding")
        dealer.say("bleeds", damage=damage)
        return hurt(dealer, rules, me, damage)


class Lungs(Solo, frozen=True):
    name, label, timed = "lungs", "Lung save", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        passes = dealer.call(save, *lungs_save(rules, me), "the lung save")
        me = me.changed(lung_saves=me.state.lung_saves + 1)
        if passes:
            return settle(rules, me)
        return hurt(dealer, rules, me.changed(fainted=True), dealer.call(amount, rules.lungs_damage, "lung damage"))


class Guts(Solo, frozen=True):
    name, label, timed = "guts", "Gut save", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        passes = dealer.call(save, *guts_save(rules, me), "the gut save")
        me = me.changed(gut_saves=me.state.gut_saves + 1)
        if not passes:
            failures = me.state.gut_failures + 1
            damage = dealer.call(amount, f"{failures}d{rules.guts_die}", "poison damage")
            return hurt(dealer, rules, me.changed(gut_failures=failures), damage)
        if guts_treated(me):
            dealer.say("poison_ends")
            cured = [each.without(clock="none") if each.effects.clock == "guts" else each for each in me.state.injuries]
            me = me.changed(injuries=tuple(cured))
        return settle(rules, me)


class Ebb(Solo, frozen=True):
    name, label, timed = "ebb", "Weakens", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        return hurt(dealer, rules, me, 1)


class Die(Solo, frozen=True):
    """Falls due with the last ebb, so that the clock can say when death comes."""

    name, label, timed, fatal = "die", "Dies", True, True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        return hurt(dealer, rules, me, hit_points(me) - rules.dead_at)


class ComeTo(Solo, frozen=True):
    name, label, timed = "come_to", "Comes to", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        return told(dealer, rules, me.changed(knockout=0))


class Stunned(Solo, frozen=True):
    """A fighter is stunned for as long as this timer runs."""

    name, label, timed = "stunned", "Stun ends", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        dealer.say("stun_ends")
        return me


class Rest(Solo, frozen=True):
    name, label, timed = "rest", "Rests up", True

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        return healed(dealer, rules, me, rules.rest)


class Mend(Solo, frozen=True):
    name, label, timed = "mend", "A wound heals", True

    key: str

    def change(self, dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
        mended = [injury for injury in me.state.injuries if injury.key == self.key and injury.weeks]
        for injury in mended:
            dealer.say("mends", where=injury.where)
        return told(dealer, rules, me.changed(injuries=tuple(each for each in me.state.injuries if each not in mended)))


_DEADLY = (Heart, Lungs, Guts, Ebb)
TIMED = (*_DEADLY, Die, ComeTo, Stunned, Rest, Mend)


def _running(me: Character, action: type[Solo], wanted: object, seconds: int) -> Character:
    if bool(wanted) == bool(me.timer(action)):
        return me
    return me.start(seconds, action()) if wanted else me.stop(action)


def _can_fail(rules: SiegeRules, saver: Saver, cl: int) -> bool:
    """Under difficulty=literal the saves get easier, and they stop once none can fail."""
    return rules.difficulty != "literal" or saver.needs(cl) > 1


def _over(injury: Injury) -> bool:
    return injury.treated and injury.grade == "hurt" and not injury.weeks and injury.effects.clock == "none"


def _injury_clocks(rules: SiegeRules, me: Character) -> Character:
    me = me.changed(injuries=tuple([injury for injury in me.state.injuries if not _over(injury)]))
    me = me if any(injury.needs_aid for injury in in_force(me)) else me.changed(aided=False)
    lungs, guts = on_clock(me, "lungs"), on_clock(me, "guts")
    me = me if lungs else me.changed(lung_saves=0, fainted=False)
    me = me if guts else me.changed(gut_saves=0, gut_failures=0)
    me = _running(me, Heart, on_clock(me, "heart"), ROUND)
    me = _running(me, Lungs, lungs and _can_fail(rules, *lungs_save(rules, me)), rules.lungs_minutes * MINUTE)
    festers = guts and (guts_treated(me) or _can_fail(rules, *guts_save(rules, me)))
    me = _running(me, Guts, festers, rules.guts_minutes * MINUTE)
    healing = {(injury.key,) for injury in me.state.injuries if injury.weeks}
    return me.but(timers=tuple([each for each in me.timers if each.action != Mend.name or each.args in healing]))


def settle(rules: SiegeRules, me: Character) -> Character:
    """Bring the timers and the status into line with the hit points and the injuries."""
    hp = hit_points(me)
    if hp <= rules.dead_at or me.status == "dead":
        return me.changed(hp_lost=min(me.state.hp_lost, MOST_LOST), status="dead").killed()
    me = _injury_clocks(rules, me)
    state = me.state
    me = _running(me, ComeTo, state.knockout and hp > 0, state.knockout * MINUTE)
    me = _running(me, Ebb, hp <= rules.dying_at and not state.stable, ROUND).stop(Die)
    if ebb := me.timer(Ebb):
        me = me.start(ebb.seconds + (hp - rules.dead_at - 1) * ROUND, Die())
    in_danger = any(me.timer(action) for action in _DEADLY)
    me = me.stop(Rest) if in_danger or not state.hp_lost else me
    conscious = hp > 0 and not state.knockout and not state.fainted
    status: Status = "standing" if conscious else "dying" if in_danger else "down"
    stable = state.stable and hp <= rules.dying_at
    return me.but(status=status).changed(status=status, prone=state.prone or not conscious, stable=stable)


def told(dealer: Dealer, rules: SiegeRules, me: Character) -> Character:
    """Settle ACTOR, and say so if their status changes."""
    after = settle(rules, me)
    if after.status != me.status:
        fallen = me.status != "standing"
        kind = f"now_{after.status}" if not fallen or after.status in ("standing", "dead") else f"still_{after.status}"
        dealer.say(kind, hp=hit_points(me))
    return after


def hurt(dealer: Dealer, rules: SiegeRules, me: Character, damage: int) -> Character:
    if damage:
        dealer.say("hit_points", before=hit_points(me), hp=hit_points(me) - damage)
        me = me.changed(hp_lost=me.state.hp_lost + damage, stable=False)
    return told(dealer, rules, me)


def healed(dealer: Dealer, rules: SiegeRules, me: Character, points: int) -> Character:
    after = me.changed(hp_lost=max(0, me.state.hp_lost - points))
    dealer.say("hit_points", before=hit_points(me), hp=hit_points(after))
    return told(dealer, rules, after)


def knockout_minutes(dealer: Dealer, rules: SiegeRules) -> int:
    minutes = min(MOST_MINUTES, amount(dealer, rules.knockout_minutes, "minutes knocked out"))
    dealer.say("knocked_out", minutes=minutes)
    return minutes


def stun_rounds(dealer: Dealer, rules: SiegeRules) -> int:
    rounds = amount(dealer, rules.stun_rounds, "rounds stunned")
    dealer.say("stunned", rounds=rounds)
    return rounds


def _longer(me: Character, seconds: int, action: type[Solo]) -> bool:
    timer = me.timer(action)
    return timer is None or seconds > timer.seconds


def suffer(dealer: Dealer, rules: SiegeRules, me: Character, harm: Harm) -> Character:
    """TARGET takes a hit."""
    if not harm.hit:
        return me
    dealer.swap()
    for injury in harm.trauma.injuries:
        timers = tuple([timer for timer in me.timers if timer.args != (injury.key,)])
        me = me.but(timers=timers, maimed=me.maimed or injury.grade == "permanent").changed(
            injuries=add_injury(me.state.injuries, injury), prone=me.state.prone or injury.effects.knocks_down
        )
    if hit_points(me) - harm.damage > rules.dead_at:
        if harm.trauma.knocked_out:
            minutes = dealer.call(knockout_minutes, rules)
            if not me.timer(ComeTo):
                me = me.changed(knockout=max(minutes, me.state.knockout))
            elif _longer(me, minutes * MINUTE, ComeTo):
                me = me.stop(ComeTo).changed(knockout=minutes)
        if harm.stuns and _longer(me, seconds := (dealer.call(stun_rounds, rules) + 1) * ROUND, Stunned):
            me = me.stop(Stunned).start(seconds, Stunned())
    me = hurt(dealer, rules, me, harm.damage)
    dealer.swap()
    return me


def convalesce(rules: SiegeRules, me: Character) -> Character:
    """Start the slow timers: a day's rest for anyone out of danger, and each injury's weeks."""
    if rules.rest and me.state.hp_lost and not any(me.timer(action) for action in (*_DEADLY, Rest)):
        me = me.start(DAY, Rest())
    for injury in me.state.injuries:
        if injury.weeks and all(timer.args != (injury.key,) for timer in me.timers):
            me = me.start(injury.weeks * WEEK, Mend(injury.key))
    return me
