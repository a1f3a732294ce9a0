"""Calling a function, or drawing from a rule, for a whole array of fights at once.

Values are numbered, and each distinct call is made once, in Python. Nothing here knows what a fight is.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from powderburn.core.distribution import Distribution, Work
from powderburn.core.errors import TooLarge
from powderburn.core.sampler import Sampler
from powderburn.lab.counts import Ints

T = TypeVar("T")

_SLOT_BITS = 17
_SCATTER = np.int64(0x61C8864680B583EB)
# Chances are kept to one part in 2**40, as integers, so that a draw never depends on where its table is stored.
_CHANCE_BITS = 40
_UNSOLVED = -1


class Numbers(Generic[T]):
    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[T, int] = {}

    def of(self, value: T) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


class Lookup:
    """A remembered function of one or two numbers, with an array in front of the dictionary for speed."""

    def __init__(self, function: Callable[..., Any], kind: type = np.int64) -> None:
        self._function = function
        self.known: dict[int, Any] = {}
        self._keys = np.zeros(1 << _SLOT_BITS, np.int64)
        self._values: NDArray[Any] = np.zeros(1 << _SLOT_BITS, kind)

    def __call__(self, first: Ints, second: Ints | None = None) -> NDArray[Any]:
        keys = first + 1 if second is None else (first + 1 << 32) + second
        slots = keys * _SCATTER >> 64 - _SLOT_BITS
        found = self._values[slots]
        missed = self._keys[slots] != keys
        if missed.any():
            new, where = np.unique(keys[missed], return_inverse=True)
            values = np.array([self._value(key, second is None) for key in new.tolist()], self._values.dtype)
            found[missed] = values[where]
            free, once = np.unique(new * _SCATTER >> 64 - _SLOT_BITS, return_index=True)
            self._keys[free], self._values[free] = new[once], values[once]
        return found

    def _value(self, key: int, single: bool) -> Any:
        value = self.known.get(key)
        if value is None:
            value = self._function(key - 1) if single else self._function((key >> 32) - 1, key & 0xFFFFFFFF)
            self.known[key] = value
        return value


class Drawn:
    """A rule of one or two numbered values. It is solved once for each, or if that is too much, sampled each time."""

    def __init__(
        self,
        sampler: Sampler,
        rule: Callable[..., T],
        rules: object,
        arguments: tuple[Numbers[Any], ...],
        number: Callable[[T], int],
        budget: float = 30_000,
    ) -> None:
        self._sampler, self._rule, self._rules, self._arguments = sampler, rule, rules, arguments
        self._number, self._budget = number, budget
        self._lookup = Lookup(self._solve)
        self._tables = 0
        self._edges = self._outcomes = np.zeros(0, np.int64)
        self._new_edges: list[int] = []
        self._new_outcomes: list[int] = []

    @property
    def size(self) -> int:
        return len(self._lookup.known) + len(self._edges) // 4

    def __call__(self, rng: np.random.Generator, *numbers: Ints) -> Ints:
        found = self._lookup(*numbers)
        if not found.size or found.min() >= 0:
            return found
        if self._new_edges:
            self._edges = np.concatenate([self._edges, self._new_edges])
            self._outcomes = np.concatenate([self._outcomes, self._new_outcomes])
            self._new_edges, self._new_outcomes = [], []
        chancy = found < _UNSOLVED
        tables = -2 - found[chancy]
        points = (tables << _CHANCE_BITS) + rng.integers(1 << _CHANCE_BITS, size=len(tables))
        found[chancy] = self._outcomes[np.searchsorted(self._edges, points, side="right")]
        if (unsolved := found == _UNSOLVED).any():
            rows = zip(*(column[unsolved].tolist() for column in numbers), strict=True)
            found[unsolved] = [self._number(self._rule(self._sampler, *self._values(row))) for row in rows]
        return found

    def _values(self, numbers: tuple[int, ...]) -> tuple[Any, ...]:
        return self._rules, *[kind.values[number] for kind, number in zip(self._arguments, numbers, strict=True)]

    def _solve(self, *numbers: int) -> int:
        """The number of a certain outcome, or _UNSOLVED, or below that the place of a table to draw from."""
        try:
            solved: Distribution[Any] = self._sampler.solver.solve_once(
                self._rule, self._values(numbers), Work(self._budget)
            )
        except TooLarge:
            return _UNSOLVED
        if len(solved.weights) == 1:
            return self._number(next(iter(solved.weights)))
        running = list(accumulate(solved.weights.values()))
        base, total = self._tables << _CHANCE_BITS, running[-1]
        self._new_edges += [base + (weight << _CHANCE_BITS) // total for weight in running]
        self._new_outcomes += map(self._number, solved.weights)
        self._tables += 1
        return -1 - self._tables


def distinct_columns(values: Ints) -> tuple[Ints, Ints]:
    """One column of each kind, and for every column which of those it equals."""
    base, span = int(values.max()) + 1, 1
    keys = np.zeros(values.shape[1], np.int64)
    for row in values:
        if span * base >= 1 << 62:
            keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, span = keys * base + row, span * base
    if span <= len(keys):  # Few enough kinds to index, which is quicker than sorting.
        example = np.full(span, -1)
        example[keys] = np.arange(len(keys))
        return values[:, example[example >= 0]], (np.cumsum(example >= 0) - 1)[keys]
    _, first, where = np.unique(keys, return_index=True, return_inverse=True)
    return values[:, first], where
