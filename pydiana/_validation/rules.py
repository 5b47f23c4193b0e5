"""DIANA's split with any of its steps done otherwise, and whether a tree was split that way.

A way of splitting takes a cluster's square dissimilarities, and yields each splinter group that it
allows as a mask. These only explain a tree: R's answer always comes from `diana`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from pydiana._runtime import Doubles, Indices, Mask
from pydiana._tree import Ancestry, Tree

Splitting = Callable[[Doubles], Iterator[Mask]]
Gain = Callable[[Doubles, Mask], Doubles]

_MOST_STEPS = 5000


class Undecided(Exception):
    """A cluster has too many ties to try each way of breaking them."""


def sums(d: Doubles, group: Any = True) -> Doubles:
    """Add each row's dissimilarities to a group one at a time, as R does."""
    return np.cumsum(d * group, axis=1)[:, -1]


def mean_gain(d: Doubles, splinter: Mask) -> Doubles:
    size = splinter.sum()
    return sums(d, ~splinter) / (len(d) - size - 1) - sums(d, splinter) / size


@dataclass(frozen=True)
class Rule:
    """By default, R's way of splitting."""

    seed: Callable[[Doubles], Any] | None = sums  # the row of highest score; None for any row
    gain: Gain = mean_gain
    moves: str = "best"  # "first" or "all" of the rows that gain, or "sweep" through them once
    rounds: int | None = None  # the most times that rows are moved
    last_seed: bool = False  # who wins a tie
    last_mover: bool = False
    zero_moves: bool = False

    def __call__(self, d: Doubles) -> Iterator[Mask]:
        seeds = range(len(d)) if self.seed is None else [_best(self.seed(d), self.last_seed)]
        return (self._grown(d, seed) for seed in seeds)

    def _grown(self, d: Doubles, seed: int) -> Mask:
        splinter, rows, mover = np.arange(len(d)) == seed, np.arange(len(d)), -1
        for _ in range(len(d) if self.rounds is None else self.rounds):
            if (~splinter).sum() < 2:
                break
            gains = np.where(splinter, -np.inf, self.gain(d, splinter))
            gaining = gains >= 0 if self.zero_moves else gains > 0
            if self.moves == "sweep":
                gaining &= rows > mover
            if not gaining.any():
                break
            mover = _best(gains, self.last_mover) if self.moves == "best" else int(gaining.argmax())
            if self.moves == "all" and (splinter | gaining).all():
                break
            splinter |= gaining if self.moves == "all" else rows == mover
        return splinter


def _best(scores: Doubles, last: bool) -> int:
    return int(np.flatnonzero(scores == scores.max())[-last])


def any_tie_break(slack: float) -> Splitting:
    """Return DIANA's splitting, but free to choose among whatever is within `slack` of a tie."""
    steps = iter(range(_MOST_STEPS))

    def splitting(d: Doubles) -> Iterator[Mask]:
        rows, twins = np.arange(len(d)), (d == 0).argmax(axis=1)

        def choices(scores: Doubles) -> Indices:
            near = np.flatnonzero(scores >= scores.max() - slack)
            return near[np.unique(twins[near], return_index=True)[1]]  # equal rows move together

        stack, seen = [rows == seed for seed in choices(sums(d) / (len(d) - 1))], set()
        while stack:
            if (splinter := stack.pop()).tobytes() in seen:
                continue
            if next(steps, None) is None:
                raise Undecided
            seen.add(splinter.tobytes())
            if splinter.sum() == len(d) - 1:
                yield splinter
                continue
            gains = np.where(splinter, -np.inf, mean_gain(d, splinter))
            if gains.max() <= slack:
                yield splinter
            if gains.max() >= -slack:
                stack += [splinter | (rows == mover) for mover in choices(gains)]

    return splitting


def follows(tree: Tree, d: Doubles, splitting: Splitting, tied: float, heights: bool) -> bool:
    """Whether a way of splitting can give the tree's clusters and, if asked, its heights.

    Nested splits within `tied` of one height may have been made in any order.
    """
    nodes = Ancestry.of(tree)
    levels = nodes.tops(tied)[nodes.meeting(*np.indices(d.shape).reshape(2, -1))].reshape(d.shape)

    @cache
    def divisible(members: tuple[int, ...]) -> bool:
        if len(members) == 1:
            return True
        rows, block = np.array(members), np.ix_(members, members)
        own, top = d[block], levels[block].max()
        if heights and abs(nodes.height[top] - own.max()) > tied:
            return False
        apart = levels[block] == top
        return any(
            apart[splinter][:, ~splinter].all()
            and all(divisible(tuple(rows[side].tolist())) for side in (splinter, ~splinter))
            for splinter in splitting(own)
        )

    return divisible(tuple(range(tree.n)))
