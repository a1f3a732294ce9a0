"""Who is in melee with whom."""

from powderburn.rulesets.fudge.fighter import Character, FudgeFight, mode_of


def _at_odds(me: Character, other: Character) -> bool:
    return other.side != me.side and other.standing and me.in_reach(other)


def opponent(fight: FudgeFight, who: int) -> int | None:
    """The foe in reach whom a fighter last struck at. Someone who fights hand to hand faces a lone one at once."""
    me = fight.fighters[who]
    facing = me.state.facing
    if facing is not None and 0 <= facing < len(fight.fighters) and _at_odds(me, fight.fighters[facing]):
        return facing
    if mode_of(me.sheet) == "ranged":
        return None
    near = (number for number, other in enumerate(fight.fighters) if _at_odds(me, other))
    first = next(near, None)
    return first if next(near, None) is None else None


def foes_in_melee(fight: FudgeFight, who: int) -> int:
    """The fighter's own opponent, and everyone whose opponent they are."""
    me, own = fight.fighters[who], opponent(fight, who)
    return sum(
        _at_odds(me, other) and (number == own or opponent(fight, number) == who)
        for number, other in enumerate(fight.fighters)
    )


def crowd_penalty(fight: FudgeFight, who: int) -> int:
    return fight.rules.foe_penalty * max(0, foes_in_melee(fight, who) - 1)
