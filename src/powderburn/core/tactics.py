"""Whom an unattended fighter goes for."""

from math import inf

from powderburn.core.dealer import Dealer
from powderburn.core.fight import AnyFight, AnyFighter


def preference(tactic: str, reach: float, me: AnyFighter, other: AnyFighter, number: int) -> float:
    """Lower is better, and equals are picked at random. It reads only the fighters' sides, places and standing."""
    if other.side == me.side or not other.standing:
        return inf
    distance = 0.0 if reach == inf else me.distance(other) or 0.0
    # Distance out of reach counts in whole units, so that file order only ever breaks a tie.
    return (round(distance) + 1 if distance > reach else 0) + (number / 1000 if tactic == "focus" else 0)


def pick_foe(dealer: Dealer, fight: AnyFight, who: int) -> int:
    rules, me = fight.rules, fight.fighters[who]
    reach = rules.game.reach(rules, me)
    ranks = [preference(rules.tactic, reach, me, other, number) for number, other in enumerate(fight.fighters)]
    best = min(ranks)
    return dealer.draw([number for number, rank in enumerate(ranks) if rank == best])
