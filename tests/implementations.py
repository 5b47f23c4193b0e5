"""DIANA as others might write it, rightly and wrongly. Nothing here imports the package."""

import math
from collections import deque
from functools import partial, reduce
from operator import add

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform


def plain_sum(values):
    return reduce(add, values, 0.0)


def last_max(items, key):
    return max(reversed(items), key=key)


def recursive(
    rows,
    total=plain_sum,
    divide=lambda a, b: a / b,
    best_seed=max,
    best_mover=max,
    moves=lambda gain: gain > 0,
    arrange=sorted,
    seed_by_mean=False,
):
    """Lists and recursion, with R's arithmetic. The merges come in post-order, not by height."""
    rows, merges = rows.tolist(), []
    d = [
        [math.sqrt(plain_sum((x - y) * (x - y) for x, y in zip(a, b, strict=True))) for b in rows]
        for a in rows
    ]

    def build(members):
        if len(members) == 1:
            return members[0]

        def gain(i):
            own, other = (total([d[i][j] for j in group]) for group in (rest, arrange(splinter)))
            return divide(own, len(rest) - 1) - divide(other, len(splinter))

        others = len(members) - 1 if seed_by_mean else 1
        splinter = [best_seed(members, key=lambda i: total([d[i][j] for j in members]) / others)]
        rest = [i for i in members if i not in splinter]
        while len(rest) > 1 and moves(gain(mover := best_mover(rest, key=gain))):
            rest.remove(mover)
            splinter.append(mover)
        diameter = max(d[i][j] for i in members for j in members)
        merges.append([build(sorted(splinter)), build(rest), diameter, len(members)])
        return len(rows) + len(merges) - 1

    build(list(range(len(rows))))
    return merges


def gains_of(d, away):
    return d[:, ~away].sum(axis=1) / ((~away).sum() - 1) - d[:, away].mean(axis=1)


def splinter_of(d, seed=lambda d: d.sum(axis=1).argmax(), gains=gains_of, most=np.inf):
    away = np.arange(len(d)) == seed(d)
    while away.sum() < min(len(d) - 1, most):
        gain = np.where(away, -np.inf, gains(d, away))
        if gain.max() <= 0:
            break
        away[gain.argmax()] = True
    return away


def vectorised(
    rows,
    split=splinter_of,
    distances=lambda rows: squareform(pdist(rows)),
    priority=np.max,
    height=lambda d, away: d.max(),
):
    """NumPy's sums, and a list of open clusters. The splits nest as they were really made."""
    d, n = distances(rows), len(rows)
    waiting, steps = [np.arange(n)], []
    while waiting:
        members = waiting.pop(np.argmax([priority(d[np.ix_(m, m)]) for m in waiting]))
        own = d[np.ix_(members, members)]
        away = split(own)
        steps.append((members, members[away], members[~away], height(own, away)))
        waiting += [part for part in steps[-1][1:3] if len(part) > 1]
    number = {(i,): i for i in range(n)} | {tuple(s[0]): n + i for i, s in enumerate(steps[::-1])}
    return np.array([[number[(*a,)], number[(*b,)], h, len(m)] for m, a, b, h in steps[::-1]])


def running_sums(rows):
    """Sums that are updated, a queue, and a linkage that starts with the root."""
    d, n = np.linalg.norm(rows[:, None] - rows, axis=2), len(rows)
    queue, merges = deque([np.arange(n)]), []
    while queue:
        members = queue.popleft()
        own = d[members][:, members]
        stay, to_rest, to_splinter = np.ones(len(own), bool), own.sum(0), np.zeros(len(own))
        mover = to_rest.argmax()
        while True:
            stay[mover] = False
            to_rest, to_splinter = to_rest - own[mover], to_splinter + own[mover]
            if stay.sum() == 1:
                break
            gains = (to_rest / (stay.sum() - 1) - to_splinter / (~stay).sum()) * stay
            if gains[mover := gains.argmax()] <= 0:
                break
        parts = []
        for part in (members[stay], members[~stay]):
            queue.extend([part] * (len(part) > 1))
            parts.append(n + len(merges) + len(queue) if len(part) > 1 else part[0])
        merges.append((*parts, own.max(), len(members)))
    return np.array(merges)


def split_in_pandas(d):
    if len(d) == 2:
        return np.array([True, False])
    frame = pd.DataFrame(d).mask(np.eye(len(d), dtype=bool))
    splinter = [frame.mean().idxmax()]
    while len(rest := frame.index.difference(splinter)) > 1:
        gains = frame.loc[rest, rest].mean() - frame.loc[splinter, rest].mean()
        if gains.max() < 1e-12:
            break
        splinter.append(gains.idxmax())
    return frame.index.isin(splinter)


def by_dot_products(rows):
    norms = (rows**2).sum(axis=1)
    squares = np.maximum(norms[:, None] + norms - 2 * rows @ rows.T, 0)
    return np.sqrt(squares) * (1 - np.eye(len(rows)))


def all_at_once(d):
    away = splinter_of(d, most=1)
    while (~away).sum() > 1 and away.sum() < (more := away | (gains_of(d, away) > 0)).sum() < len(
        d
    ):
        away = more
    return away


def with_heights(function, heights):
    def changed(rows):
        merges = np.array(function(rows))
        merges[:, 2] = heights(merges[:, 2])
        return merges

    return changed


def splitting(**steps):
    return partial(vectorised, split=partial(splinter_of, **steps))


def random_seed(d):
    return np.random.default_rng(len(d)).integers(len(d))


def merges_identical_rows(rows):
    return vectorised(np.unique(rows, axis=0) if len(np.unique(rows, axis=0)) < len(rows) else rows)


largest_first = partial(vectorised, priority=len)
never_grows = splitting(most=1)

ROUNDS_OTHERWISE = {
    "NumPy's sums": vectorised,
    "running sums": running_sums,
    "pandas": partial(vectorised, split=split_in_pandas),
    "dot products": partial(vectorised, distances=by_dot_products),
    "single precision": partial(vectorised, distances=lambda x: squareform(pdist(x)).astype("f")),
    "exact sums": partial(recursive, total=math.fsum),
    "reciprocals": partial(recursive, divide=lambda a, b: a * (1 / b)),
    "summed by arrival": partial(recursive, arrange=list),
    "seed by its mean": partial(recursive, seed_by_mean=True),
}
# Each under the words that must describe it.
BREAKS_TIES_OTHERWISE = {
    "the last of several equal seeds": partial(recursive, best_seed=last_max),
    "the last of several rows with equal gain": partial(recursive, best_mover=last_max),
    "gain is exactly 0 moves": partial(recursive, moves=lambda gain: gain >= 0),
}
# The function, its mistakes, words in their description, and the most rows of its example.
WRONG = {
    "never grows": (never_grows, "splinter_never_grows", "removes one row", 4),
    "grows once": (splitting(most=2), "wrong_moves", "after one move", 5),
    "all at once": (partial(vectorised, split=all_at_once), "wrong_moves", "move at once", 4),
    "own zero": (
        splitting(gains=lambda d, away: d[:, ~away].mean(1) - d[:, away].mean(1)),
        "wrong_moves",
        "own zero",
        4,
    ),
    "first row": (splitting(seed=lambda d: 0), "wrong_seed", "first row", 4),
    "central row": (splitting(seed=lambda d: d.sum(1).argmin()), "wrong_seed", "smallest mean", 4),
    "farthest pair": (splitting(seed=lambda d: d.max(1).argmax()), "wrong_seed", "farthest", 4),
    "random row": (splitting(seed=random_seed), "wrong_seed", "the wrong seed", 4),
    "largest first": (largest_first, "wrong_cluster_next", "the most rows", 4),
    "largest first, sorted": (
        with_heights(largest_first, np.sort),
        "wrong_cluster_next",
        "most",
        5,
    ),
    "post-order, made to rise": (
        with_heights(recursive, np.maximum.accumulate),
        "wrong_cluster_next",
        "wrong cluster",
        4,
    ),
    "counted heights": (
        with_heights(largest_first, lambda heights: np.arange(len(heights)) + 1),
        "wrong_cluster_next heights_not_diameters",
        "count the splits",
        2,
    ),
    "average heights": (
        partial(vectorised, height=lambda d, away: d[away][:, ~away].mean()),
        "heights_not_diameters",
        "mean dissimilarity between",
        3,
    ),
    "heights across": (
        partial(vectorised, height=lambda d, away: d[away][:, ~away].max()),
        "heights_not_diameters",
        "between the two parts",
        4,
    ),
    "rounded heights": (
        with_heights(vectorised, partial(np.round, decimals=2)),
        "heights_not_diameters",
        "not diameters",
        2,
    ),
    "two mistakes": (
        with_heights(splitting(seed=lambda d: 0), np.square),
        "wrong_seed heights_not_diameters",
        "squared diameter",
        2,
    ),
    "Manhattan": (
        partial(vectorised, distances=lambda x: squareform(pdist(x, "cityblock"))),
        "other_distance",
        "Manhattan",
        2,
    ),
    "z-scores": (
        lambda rows: vectorised((rows - rows.mean(0)) / np.maximum(rows.std(0), 1e-300)),
        "other_distance",
        "divided by n",
        2,
    ),
    "complete linkage": (partial(linkage, method="complete"), "agglomerative", "complete", 4),
    "identical rows": (merges_identical_rows, "identical_rows", "identical rows", 2),
}
