"""A duel solved as a Markov chain, whose steps are the very steps of play."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from powderburn.core import flow
from powderburn.core.dealer import Dealer
from powderburn.core.distribution import Work
from powderburn.core.errors import BadInput, TooLarge
from powderburn.core.fight import AnyFight, AnyFighter
from powderburn.core.solver import Solver
from powderburn.lab.counts import FATES, fates, final_fates, sides_of
from powderburn.lab.intervals import exactly
from powderburn.lab.lookups import Numbers
from powderburn.lab.simulation import Prospects, Side, Simulation, from_here

MOST_FIGHTERS = 4
MOST_STATES = 60_000
_LARGEST_LOOP = 2_500
_BUDGET = 12_000_000
_STEP_BUDGET = 100_000
_CLOCK_BUDGET = 5_000
_INSTEAD = "Leave out --exact to sample it."


class _State(NamedTuple):
    fighters: tuple[AnyFighter, ...]
    turns: Any
    begun: bool


def _step(dealer: Dealer, fight: AnyFight) -> tuple[_State, tuple[int, ...]]:
    """The next state, and what the step adds to the rounds and to each fighter's ammunition."""
    after = flow.advance(dealer, fight)
    return _State(after.fighters, after.turns, True), (after.round - fight.round, *after.fired)


class _Chain:
    """`leads[n]` maps each next state to its chance. It is empty where the fight is over."""

    def __init__(self, fight: AnyFight) -> None:
        self.start = fight
        self.states = Numbers[_State]()
        self.leads: list[dict[int, float]] = []
        self.gains: list[list[float]] = []
        solver = Solver(_BUDGET)
        self.states.of(_State(fight.fighters, fight.turns, fight.round > 0))
        open_states = 0
        while len(self.leads) < len(self.states.values):
            here = self.fight(len(self.leads))
            leads: dict[int, float] = {}
            gains = [0.0] * (1 + len(fight.fighters))
            if not here.over:
                open_states += 1
                if open_states > MOST_STATES:
                    raise TooLarge
                solved = solver.solve_once(_step, (here,), Work(_STEP_BUDGET, solver.work))
                for (state, gained), chance in solved.chances().items():
                    number = self.states.of(state)
                    leads[number] = leads.get(number, 0.0) + chance
                    gains = [total + chance * gain for total, gain in zip(gains, gained, strict=True)]
                solver.work.spend(10 * len(solved.weights))
            self.leads.append(leads)
            self.gains.append(gains)

    def fight(self, number: int) -> AnyFight:
        state = self.states.values[number]
        return self.start.but(fighters=state.fighters, turns=state.turns, round=int(state.begun))


def _components(leads: list[dict[int, float]]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all those that it leads to."""
    found, lowest, closed = {0: 0}, {0: 0}, set[int]()
    stack, path = [0], [(0, iter(leads[0]))]
    while path:
        state, untried = path[-1]
        for following in untried:
            if following not in found:
                found[following] = lowest[following] = len(found)
                stack.append(following)
                path.append((following, iter(leads[following])))
                break
            if following not in closed:
                lowest[state] = min(lowest[state], found[following])
        else:
            path.pop()
            if path:
                lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[state])
            if lowest[state] == found[state]:
                members = [stack.pop()]
                while members[-1] != state:
                    members.append(stack.pop())
                closed.update(members)
                yield members


def _flow(chain: _Chain) -> tuple[dict[int, float], list[float]]:
    """The chance of ending in each state, stalemates included, and the expected gains on the way."""
    arriving, gains, ends = [0.0] * len(chain.leads), np.zeros(len(chain.gains[0])), {}
    arriving[0] = 1.0
    for members in reversed(list(_components(chain.leads))):
        inside = {state: at for at, state in enumerate(members)}
        if all(following in inside for state in members for following in chain.leads[state]):
            ends.update({state: arriving[state] for state in members if arriving[state]})
            continue
        if len(members) > _LARGEST_LOOP:
            raise TooLarge
        system = np.eye(len(members))
        for state, at in inside.items():
            for following, chance in chain.leads[state].items():
                if following in inside:
                    system[inside[following], at] -= chance
        visits = np.linalg.solve(system, [arriving[state] for state in members])
        gains += visits @ np.array([chain.gains[state] for state in members])
        for state, times in zip(members, visits.tolist(), strict=True):
            for following, chance in chain.leads[state].items():
                arriving[following] += times * chance
    return ends, gains.tolist()


class _Share:
    """A sum of chances that reads exactly 1 only if nothing else can happen."""

    def __init__(self) -> None:
        self.yes = self.no = 0.0

    def add(self, holds: object, chance: float) -> None:
        if holds:
            self.yes += chance
        else:
            self.no += chance

    @property
    def chance(self) -> float:
        return min(self.yes / (self.yes + self.no), 1 - 2**-53) if self.no else 1.0


def _prospects(fight: AnyFight, who: int, endings: dict[AnyFighter, float], fired: float | None) -> Prospects:
    shares, solver, clocks_solved = [_Share() for _ in FATES], Solver(_BUDGET / 10, _CLOCK_BUDGET), True
    for me, chance in endings.items():
        outcomes = {fates(me, False): 1.0}
        try:
            outcomes = solver.solve(final_fates, fight.rules, me).chances() if clocks_solved else outcomes
        except TooLarge:
            clocks_solved = False
        for bits, share in outcomes.items():
            for bit, each in enumerate(shares):
                each.add(bits >> bit & 1, chance * share)
    standing, down, dead, unaided, maimed = (exactly(share.chance) for share in shares)
    return Prospects(
        fight.name(who),
        fight.fighters[who].side,
        standing,
        down,
        dead,
        unaided if clocks_solved else None,
        maimed,
        None if fired is None else exactly(fired),
    )


def solve_fight(fight: AnyFight) -> Simulation:
    """There is no round limit. A fight that nobody can finish is a draw."""
    if len(fight.fighters) > MOST_FIGHTERS:
        raise BadInput(
            f"--exact solves duels, up to {MOST_FIGHTERS} fighters, and this has {len(fight.fighters)}. {_INSTEAD}"
        )
    fight = from_here(fight)
    try:
        chain = _Chain(fight)
        ends, gains = _flow(chain)
    except TooLarge:
        raise BadInput(f"this fight can go too many ways to solve exactly. {_INSTEAD}") from None
    wins = {side: _Share() for side in [*sides_of(fight), None]}
    endings: list[dict[AnyFighter, float]] = [{} for _ in fight.fighters]
    endless = False
    for number, chance in ends.items():
        end = chain.fight(number)
        winner, endless = end.winner, endless or not end.over
        for side, share in wins.items():
            share.add(side == winner, chance)
        for seen, me in zip(endings, end.fighters, strict=True):
            seen[me] = seen.get(me, 0.0) + chance
    fighters = [_prospects(fight, who, seen, None if endless else gains[who + 1]) for who, seen in enumerate(endings)]
    sides = {}
    for side in sides_of(fight):
        members = [each for each in fighters if each.side == side]
        unaided = [each.dead_unaided.value for each in members if each.dead_unaided]
        dead = exactly(sum(each.dead.value for each in members))
        sides[side] = Side(
            exactly(wins[side].chance), dead, exactly(sum(unaided)) if len(unaided) == len(members) else None
        )
    rounds = None if endless else exactly(fight.round + gains[0])
    return Simulation("exact", fight.title, sides, exactly(wins[None].chance), rounds, fighters)
