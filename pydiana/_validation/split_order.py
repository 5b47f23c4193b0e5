"""Which cluster an implementation splits next, as the order of its linkage's rows shows it."""

from collections.abc import Callable, Sequence

import numpy as np

from pydiana._runtime import Doubles
from pydiana._tree import Ancestry
from pydiana._validation.trial import Trial

_PRIORITIES: dict[str, Callable[[Doubles], float]] = {
    "the most rows": len,
    "the largest mean dissimilarity": lambda d: d.sum() / (d.size - len(d)),
    "the largest mean dissimilarity, zeros included": np.mean,
    "the largest sum of dissimilarities": np.sum,
    "the most outlying row": lambda d: d.sum(axis=1).max() / (len(d) - 1),
    "the largest sum of squares": lambda d: (d**2).sum() / len(d),
    "the largest variance": lambda d: (d**2).mean(),
    "the smallest diameter": lambda d: -d.max(),
    "the fewest rows": lambda d: -len(d),
}


def blocks(trial: Trial, d: Doubles | None = None) -> list[Doubles]:
    """Return the dissimilarities within the cluster of each of the function's merges."""
    assert trial.found
    nodes, d = Ancestry.of(trial.found), trial.square if d is None else d
    return [d[np.ix_(*[nodes.rows(node)] * 2)] for node in range(nodes.n, len(nodes.size))]


def wrong_priority(trials: Sequence[Trial]) -> str | None:
    """Name the measure other than the diameter by which every tree lists its splits, if any does.

    A recursion lists them in an order that no measure gives, and that says nothing about cuts.
    """
    if all(_ranked_by(trial, np.max) for trial in trials):
        return None
    for words, priority in _PRIORITIES.items():
        if all(_ranked_by(trial, priority) for trial in trials):
            return words
    return None


def _ranked_by(trial: Trial, priority: Callable[[Doubles], float]) -> bool:
    """Whether no cluster waits while one of lower priority is split."""
    assert trial.found
    n, scores = trial.found.n, np.array([priority(block) for block in blocks(trial)])
    parents, slack = Ancestry.of(trial.found).parent[n:] - n, 1e-9 * np.abs(scores).max()
    return all((scores[row] <= scores[row : parents[row]] + slack).all() for row in range(n - 1))
