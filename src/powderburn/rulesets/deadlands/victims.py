"""Who takes each hit: the target, those beside them, bystanders, and everyone near a blast."""

from typing import NamedTuple

from powderburn.kit import GAME_MASTER, Dealer
from powderburn.rulesets.deadlands.charts import BY_HAND, NO_DICE
from powderburn.rulesets.deadlands.deck import DeadlandsFight
from powderburn.rulesets.deadlands.hits import Blow, Hit
from powderburn.rulesets.deadlands.shot import Shot, at_a_distance


class Struck(NamedTuple):
    who: int
    blow: Blow
    hit: Hit


def spread(
    dealer: Dealer, fight: DeadlandsFight, who: int, target: int, shot: Shot, hits: tuple[Hit, ...], wide: bool
) -> list[Struck]:
    """The first hit is the target's, and the attacker gives out the rest. `wide` suggests a new enemy for each."""
    victims, side = [target], fight.fighters[who].side
    for _ in hits[1:]:
        anchor = target if shot.mode == "burst" and fight.rules.burst_reach == "first" else victims[-1]
        near = [anchor, *(other for other in fight.beside(anchor) if other != who)]
        fresh = (n for n in near if n not in victims and fight.fighters[n].standing and fight.fighters[n].side != side)
        victims.append(dealer.choose_fighter("next_hit", near, next(fresh, victims[-1]) if wide else victims[-1]))
    return [Struck(victim, shot.blow, hit) for victim, hit in zip(victims, hits, strict=True)]


def strays(dealer: Dealer, fight: DeadlandsFight, who: int, target: int, shot: Shot) -> list[Struck]:
    """After a miss, those who stand at the target's place are in the line of fire."""
    rules, fighters, struck = fight.rules, fight.fighters, list[Struck]()
    if rules.bystanders == "off" or shot.mode in (*BY_HAND, "blast") or fighters[target].place is None:
        return struck
    chance = rules.stray_buckshot if shot.mode == "shotgun" else rules.stray_bullet
    for other in fight.beside(target):
        if other != who and fighters[other].standing and fighters[other].place:
            dealer.cast(who, other)
            if dealer.roll("1d6", "a bystander", by=GAME_MASTER) <= chance:
                dealer.say("stray")
                struck.append(Struck(other, shot.blow, Hit(sums=dealer.detail("a stray shot", f"{chance} in 6"))))
                if rules.bystanders == "first":
                    break
    return struck


def blasted(fight: DeadlandsFight, target: int, shot: Shot, hit: Hit) -> list[Struck]:
    """The target, and then everyone at a known distance from them, the thrower too."""
    struck = [Struck(target, shot.blow, hit)]
    for who, me in enumerate(fight.fighters):
        yards = me.distance(fight.fighters[target])
        if who != target and yards is not None and me.status != "dead" and not me.gone:
            blow = at_a_distance(fight.rules, shot.blow, yards)
            if blow.damage != NO_DICE:
                struck.append(Struck(who, blow, hit))
    return struck
