"""Tin Star: two dice to hit, one for the wound, and grit to stay on your feet."""

from typing import Annotated

from powderburn import kit


class Wound(kit.Row, frozen=True, kw_only=True):
    roll: kit.Span
    part: Annotated[kit.Part, kit.Key("Where it lands.")]
    loss: Annotated[int, kit.Key("The grit that it costs.", 1, 20)]
    kills: Annotated[bool, kit.Key("It kills if it takes the last grit.")] = False


class Rules(kit.Rules, frozen=True, kw_only=True):
    to_hit: Annotated[int, kit.Key("What a shot must reach.", 2, 20, origin="O", reason="Aim 0 hits 5 in 12.")] = 8
    cover: Annotated[int, kit.Key("Taken off for cover.", 0, 10, origin="O", reason="Then it hits 1 in 6.")] = 2
    wounds: Annotated[tuple[Wound, ...], kit.ChartOf("Wounds", "O", "1d6", (1, 6))]


class Sheet(kit.Frozen, frozen=True):
    aim: Annotated[int, kit.Key("Added to each shot.", -5, 10)] = 0
    grit: Annotated[int, kit.Key("How much they can take.", 1, 20)] = 4


class State(kit.Frozen, frozen=True):
    lost: Annotated[int, kit.Key("Grit lost so far.", 0, 20)] = 0


class Shot(kit.Frozen, frozen=True):
    aim: Annotated[int, kit.Key("Added to the shot.", -5, 10)] = 0
    covered: Annotated[bool, kit.Key("The target is in cover.")] = False


class Harm(kit.Frozen, frozen=True):
    hit: bool = False
    loss: int = 0
    kills: bool = False


Gunhand = kit.Fighter[Sheet, State]


class Shoot(kit.Strike, frozen=True):
    """Fire one shot."""

    name, label = "shoot", "Shoot"

    def prepare(self, dealer: kit.Dealer, rules: Rules, me: Gunhand, foe: Gunhand) -> kit.Aim:
        return kit.Aim(me, Shot(me.sheet.aim, bool(foe.shelter)), fired=1)


class TinStar(kit.TurnByTurn[Rules, Sheet, State]):
    name, title, credit = "tinstar", "Tin Star", "Powderburn's own example of a plug-in."
    rules_type, sheet_type, state_type, flags_type = Rules, Sheet, State, Shot
    actions = (Shoot,)
    sample_flags = ({"aim": 1}, {"aim": 2, "covered": True})

    def resolve(self, dealer: kit.Dealer, rules: Rules, attack: Shot) -> Harm:
        total = dealer.roll("2d6", "the shot") + attack.aim - rules.cover * attack.covered
        if total < rules.to_hit:
            dealer.say("miss", total=total, needed=rules.to_hit)
            return Harm()
        wound = kit.row_for(rules.wounds, dealer.roll("1d6", "the wound"))
        dealer.say("hit", total=total, needed=rules.to_hit, part=wound.part.replace("_", " "), loss=wound.loss)
        return Harm(True, wound.loss, wound.kills)

    def measures(self, rules: Rules, attack: Shot) -> list[kit.Measure]:
        return [kit.Measure("hit", "Hit", "hit"), kit.Measure("loss", "Grit lost", "loss")]

    def enlist(self, rules: Rules, sheet: Sheet) -> State:
        return State()

    def review(self, rules: Rules, me: Gunhand) -> Gunhand:
        status = "standing" if me.state.lost < me.sheet.grit else "down"
        return me if me.status == "dead" else me.but(status=status)

    def suffer(self, dealer: kit.Dealer, rules: Rules, foe: Gunhand, effect: Harm) -> Gunhand:
        foe = foe.changed(lost=min(foe.sheet.grit, foe.state.lost + effect.loss))
        if not effect.hit or foe.state.lost < foe.sheet.grit:
            return foe
        dealer.say("dies" if effect.kills else "falls")
        return foe.killed() if effect.kills else foe.but(status="down")

    def initiative(self, dealer: kit.Dealer, rules: Rules, me: Gunhand) -> int:
        return dealer.roll("1d6", "initiative")

    def plan(self, rules: Rules, me: Gunhand, foe: Gunhand) -> kit.Action:
        return Shoot()

    def show(self, rules: Rules, me: Gunhand) -> list[kit.Block]:
        grit = kit.Track("Grit", me.sheet.grit, me.state.lost)
        return [kit.Stat("Aim", me.sheet.aim, glance=True), kit.Gauge("Grit lost", (grit,), glance=True)]


RULESET = TinStar()
