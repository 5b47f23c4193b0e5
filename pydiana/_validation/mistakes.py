"""Name a mistake, but only if making it gives the function's answer on every table in evidence."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial.distance import squareform

from pydiana._comparison import compare
from pydiana._dissimilarity import dist
from pydiana._runtime import Doubles, Mask
from pydiana._tree import Ancestry
from pydiana._validation.rules import Rule, Undecided, any_tie_break, mean_gain, sums
from pydiana._validation.split_order import blocks, wrong_priority
from pydiana._validation.trial import ROUNDING, Trial

Mistakes = dict[str, str]

_ENOUGH_FOR_ANY_SEED = 4  # wrong trees: some seed or other explains almost any one

_RIGHT_SEED = "DIANA starts from the row with the largest mean dissimilarity to its cluster."
_RIGHT_MOVES = (
    "DIANA moves one row at a time: the one whose mean dissimilarity to the other remaining rows "
    "most exceeds that to the splinter group, for as long as one does."
)
_RIGHT_ORDER = (
    "DIANA splits the one with the largest diameter, so cuts by k differ. A linkage should list "
    "its merges by diameter, the smallest first."
)
_RIGHT_HEIGHT = "A split's height is the largest dissimilarity in the cluster that is split."

_SEEDS = {
    "": Rule(),
    "the cluster's first row": Rule(lambda d: -np.arange(len(d))),
    "the cluster's last row": Rule(lambda d: np.arange(len(d))),
    "the row with the smallest mean dissimilarity": Rule(lambda d: -sums(d)),
    "one of the two rows that are farthest apart": Rule(lambda d: d.max(axis=1)),
    "the later of the two rows that are farthest apart": Rule(lambda d: d.max(1), last_seed=True),
    "the row farthest from the centroid": Rule(lambda d: sums(d**2)),
}


def _gain_by(summary: Callable[..., Doubles]) -> Callable[[Doubles, Mask], Doubles]:
    def gain(d: Doubles, splinter: Mask) -> Doubles:
        others = np.where(np.eye(len(d), dtype=bool), np.nan, d)
        return summary(others[:, ~splinter], axis=1) - summary(d[:, splinter], axis=1)

    return gain


def _between_centroids(d: Doubles, left: int) -> float:
    weights = np.where(np.arange(len(d)) < left, 1 / left, -1 / (len(d) - left))
    return float(np.sqrt(max(0.0, -float(weights @ d**2 @ weights) / 2)))


_NEVER_GROWS = "The splinter group never grows, so each split removes one row."
_MOVES: dict[str, dict] = {
    "": {},
    _NEVER_GROWS: {"rounds": 0},
    "The splinter group stops growing after one move.": {"rounds": 1},
    "All rows that gain move at once.": {"moves": "all"},
    "All rows that gain move at once, and only once.": {"moves": "all", "rounds": 1},
    "The first row that gains moves, not the best.": {"moves": "first"},
    "The rows are passed through once, and each that gains moves.": {"moves": "sweep"},
    "A row's mean to the remaining rows counts its own zero.": {
        "gain": lambda d, group: d[:, ~group].mean(axis=1) - d[:, group].mean(axis=1)
    },
    "The gain has the wrong sign.": {"gain": lambda d, group: -mean_gain(d, group)},
    "The gain compares sums, not means.": {"gain": _gain_by(np.nansum)},
    "The gain compares medians, not means.": {"gain": _gain_by(np.nanmedian)},
    "The gain compares the nearest rows, not means.": {"gain": _gain_by(np.nanmin)},
    "The gain compares the farthest rows, not means.": {"gain": _gain_by(np.nanmax)},
}
_DISTANCES: dict[str, dict] = {
    "Euclidean distances": {"metric": "euclidean"},
    "Manhattan distances": {"metric": "manhattan"},
    "squared Euclidean distances": {"metric": "sqeuclidean"},
    "the largest difference in any column": {"metric": "maximum"},
    "standardised columns": {"stand": True},
    "z-scores": {"scaling": "zscore"},
    "z-scores, divided by n": {"scaling": "zscore_n"},
    "columns scaled to their ranges": {"scaling": "minmax"},
}
# Of a cluster's dissimilarities, whose first `left` rows are one part.
_HEIGHTS: dict[str, Callable[[Doubles, int], float]] = {
    "the mean dissimilarity between the two parts": lambda d, left: d[:left, left:].mean(),
    "the largest dissimilarity between the two parts": lambda d, left: d[:left, left:].max(),
    "the smallest dissimilarity between the two parts": lambda d, left: d[:left, left:].min(),
    "the distance between the two parts' centroids": _between_centroids,
    "the mean dissimilarity in the cluster": lambda d, _: d.sum() / (d.size - len(d)),
    "the mean of the cluster's square matrix": lambda d, _: d.mean(),
    "the seed's mean dissimilarity": lambda d, _: sums(d).max() / (len(d) - 1),
    "the larger diameter of the two parts": lambda d, k: max(d[:k, :k].max(), d[k:, k:].max()),
    "the squared diameter": lambda d, _: d.max() ** 2,
    "half the diameter": lambda d, _: d.max() / 2,
    "the cluster's size": lambda d, _: len(d),
}
_TIE_RULES = {
    "last_seed": "the last of several equal seeds is taken, where R takes the first",
    "last_mover": "the last of several rows with equal gain moves, where R moves the first",
    "zero_moves": "a row whose gain is exactly 0 moves, where R leaves it",
}


def mistakes_in(trials: Sequence[Trial], metric: str) -> Mistakes:
    """Explain wrong trees: first their clusters, and then their heights and their order."""
    mistakes: Mistakes = {}
    if not all(map(_has_right_clusters, trials)):
        if method := _agglomerated(trials):
            return {"agglomerative": f"It is agglomerative clustering, with {method} linkage."}
        mistakes = _wrong_rule(trials)
        for words, others in () if mistakes else _other_distances(trials, metric):
            if all(trial.follows(Rule(), d) for trial, d in zip(trials, others, strict=True)):
                found = {"other_distance": f"It splits by {words}, but metric is {metric!r}."}
                if all(map(_has_diameters, trials, others)):
                    return found
                mistakes = mistakes or found
    if not all(_has_diameters(trial, trial.square) for trial in trials):
        return mistakes | _wrong_heights(trials)
    return mistakes | wrong_order(trials)


def wrong_order(trials: Sequence[Trial]) -> Mistakes:
    if priority := wrong_priority(trials):
        return {"wrong_cluster_next": f"It splits the cluster with {priority} next. {_RIGHT_ORDER}"}
    return {}


def mistakes_on_ties(trials: Sequence[Trial]) -> Mistakes:
    """Explain trees that only ties and rounding tell from R's."""
    as_in_r = [trial for trial in trials if trial.outcome == "tie" and trial.follows(Rule())]
    mistakes = {}
    if len(as_in_r) < sum(trial.outcome == "tie" for trial in trials):
        mistakes = _other_tie_rule(trials)
    if as_in_r:
        words = "Its heights are R's to six digits, but not to twelve."
        mistakes["rounding"] = f"{words} {mistakes.get('rounding', '')}".rstrip()
    return mistakes


def _other_tie_rule(trials: Sequence[Trial]) -> Mistakes:
    """Tell another rule for ties from rounding, by tables on which every sum is exact."""
    exact = [trial for trial in trials if not (trial.square % 1).any()]
    small = [trial for trial in trials if len(trial.table) <= 5]  # where sums seldom round apart
    choices = sorted(product((False, True), repeat=len(_TIE_RULES)), key=sum)
    rules: list[dict] = [dict(zip(_TIE_RULES, choice, strict=True)) for choice in choices]
    for evidence, rule in product((trials, [*exact, *small], exact), rules):
        if not all(trial.follows(Rule(**rule)) for trial in evidence):
            continue
        if faults := [words for name, words in _TIE_RULES.items() if rule[name]]:
            return {"ties_broken_otherwise": f"Ties are broken another way: {'; '.join(faults)}."}
        return {
            "rounding": "It breaks exact ties as R does, but rounds otherwise, and that decides "
            "near ones. R adds one term at a time in the order of the rows, takes each sum afresh, "
            "divides last and allows no tolerance. np.sum, means and running sums round otherwise."
        }
    return {
        "ties_broken_otherwise": "Ties are broken another way. R keeps each cluster's rows in "
        "ascending order, takes the first of equal seeds and of equal gains, and leaves a row "
        "whose gain is exactly 0."
    }


def _has_right_clusters(trial: Trial) -> bool:
    with suppress(Undecided):
        return trial.follows(any_tie_break(trial.slack))
    return True


def _wrong_rule(trials: Sequence[Trial]) -> Mistakes:
    for (seed, rule), (moves, changes) in product(_SEEDS.items(), _MOVES.items()):
        if all(trial.follows(replace(rule, **changes)) for trial in trials):
            kind = "splinter_never_grows" if moves == _NEVER_GROWS else "wrong_moves"
            mistakes = {"wrong_seed": f"The seed is {seed}. {_RIGHT_SEED}"} if seed else {}
            return mistakes | ({kind: f"{moves} {_RIGHT_MOVES}"} if moves else {})
    if sum(not trial.follows(Rule()) for trial in trials) < _ENOUGH_FOR_ANY_SEED:
        return {}
    wrong_seed = {"wrong_seed": f"The splinter group starts from the wrong seed. {_RIGHT_SEED}"}
    if all(trial.follows(Rule(None, rounds=0)) for trial in trials):
        return wrong_seed | {"splinter_never_grows": f"{_NEVER_GROWS} {_RIGHT_MOVES}"}
    return wrong_seed if all(trial.follows(Rule(None)) for trial in trials) else {}


def _other_distances(trials: Sequence[Trial], metric: str) -> Iterator[tuple[str, list[Doubles]]]:
    for words, settings in _DISTANCES.items():
        options: dict = {"metric": metric} | settings
        yield words, [dist(trial.table, **options).square() for trial in trials]
    words = "the distances between the rows of the square matrix, which it takes for data"
    yield words, [dist(trial.square).square() for trial in trials]


def _agglomerated(trials: Sequence[Trial]) -> str | None:
    from scipy.cluster.hierarchy import linkage

    for method in ("complete", "average", "single", "ward", "weighted", "centroid", "median"):
        trees = ((linkage(squareform(trial.square), method), trial.found) for trial in trials)
        if all(compare(*pair).same_clusters for pair in trees):
            return method
    return None


def _heights(trial: Trial) -> Doubles:
    assert trial.found
    return trial.found.linkage()[:, 2]


def _close(found: Doubles, wanted: Sequence[float] | Doubles) -> bool:
    return bool(np.allclose(found, wanted, 0, 2 * ROUNDING * np.abs(wanted).max()))


def _has_diameters(trial: Trial, d: Doubles) -> bool:
    """R's own merge can hold a cluster that was never formed, so only its top's height counts."""
    assert trial.found
    n, diameters = len(d), np.array([block.max() for block in blocks(trial, d)])
    tops = Ancestry.of(trial.found).tops(2 * ROUNDING * trial.found.height.max())[n:] - n
    return _close(_heights(trial), diameters[tops])


def _wrong_heights(trials: Sequence[Trial]) -> Mistakes:
    def by_formula(trial: Trial, formula: Callable[[Doubles, int], float]) -> bool:
        assert trial.found
        nodes = Ancestry.of(trial.found)
        wanted = map(formula, blocks(trial), nodes.size[nodes.children[:, 0]])
        return _close(_heights(trial), list(wanted))

    for words, formula in _HEIGHTS.items():
        if all(by_formula(trial, formula) for trial in trials):
            return {"heights_not_diameters": f"Each height is {words}. {_RIGHT_HEIGHT}"}

    # Heights that were made to rise with the rows of the linkage show the order of splitting.
    diameters = [np.array([block.max() for block in blocks(trial)]) for trial in trials]
    order = wrong_order(trials)
    any_order = order or {"wrong_cluster_next": f"It splits the wrong cluster next. {_RIGHT_ORDER}"}
    for forced in (np.sort, np.maximum.accumulate, lambda x: np.minimum.accumulate(x[::-1])[::-1]):
        if all(_close(_heights(t), forced(x)) for t, x in zip(trials, diameters, strict=True)):
            return any_order
    if all(np.allclose(np.diff(_heights(trial)), 1) for trial in trials):
        order = any_order if any((np.diff(x) < 0).any() for x in diameters) else {}
        return order | {"heights_not_diameters": f"The heights count the splits. {_RIGHT_HEIGHT}"}
    return {"heights_not_diameters": f"The heights are not diameters. {_RIGHT_HEIGHT}"} | order
