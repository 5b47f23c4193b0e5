"""The things that authors do to a table, each with a cost: the lower, the more often it is done.

A cost is roughly minus the logarithm of a frequency, so the costs of a recipe's steps add up.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity import CORRELATIONS, Distances, learn_scaling
from pydiana._input import Table
from pydiana._recipe import (
    METHOD_WORDS,
    METRIC_WORDS,
    SCALING_WORDS,
    Recipe,
    cell_texts,
    column_names,
    identifying_numbers,
    kept_columns,
    kept_rows,
    measured_columns,
)

MOST_STEPS = 3  # beyond metric and scaling
FEW_ROWS = 3  # that authors drop by name
_ALL_SUBSETS = 12  # columns
_MOST_LEVELS, _MOST_CODES = 12, 6  # of a column by which rows may be chosen: categories; numbers
_ROUND_COUNTS = (10, 15, 20, 25, 30, 40, 50, 60, 75, 80, 100, 150, 200, 250, 300, 500, 1000)
_SUSPECTS = (5, 200, 25, 12)  # rows, by the number that the claim lacks; 0 if it does not tell
_AS_DATA_UP_TO = 500  # rows; the time is cubic
_MOST_OPTIONS = 5000  # of one kind
_METRICS = {
    "euclidean": 0,
    "manhattan": 1,
    "binary": 1.4,
    "pearson": 1.5,
    "gower": 1.6,
    "bray": 1.7,
    "ruzicka": 1.9,
    "spearman": 2.2,
    "maximum": 2.4,
    "canberra": 2.5,
    "kendall": 2.6,
    "cosine": 2.8,
    "minkowski": 3.5,
}
_SCALINGS = {"none": 0, "zscore": 0.5, "stand": 1.2, "minmax": 1.8, "zscore_n": 2.2}
_TRANSFORMS = {"log": 2, "log1p": 2.3, "sqrt": 2.6, "log10": 3, "log2": 3}
_METHODS = {
    "complete": 5,
    "ward.D2": 5.1,
    "average": 5.2,
    "ward.D": 5.3,
    "single": 5.4,
    "no_splinter": 5.5,
    "mcquitty": 5.6,
}
_UNSTATED = 1.2  # more, for contradicting what the authors state


class Variation(NamedTuple):
    """One kind of choice. Each of its `options` changes some fields of a recipe."""

    cost: float
    words: str
    options: Sequence[Mapping[str, Any]] = ({},)
    steps: int = 1  # how many of a recipe's few steps it uses up


NO_STEP = Variation(0, "", steps=0)


def _many(cost: float, words: str, options: Iterable[Mapping[str, Any]]) -> list[Variation]:
    """The more ways there are to do a thing, the less likely is each."""
    listed = list(itertools.islice(options, _MOST_OPTIONS))
    return [Variation(cost + 0.35 * math.log(len(listed)), words, listed)] if listed else []


def metrics(data: Table | Distances, base: Recipe, stated: Sequence[str]) -> list[Variation]:
    if isinstance(data, Distances):
        powers = dict.fromkeys((base.power, 1.0, 2.0))
        return [Variation(2 * (p != base.power), "", [{"power": p}], 0) for p in powers]
    values = data.values[:, measured_columns(data.schema)]
    has_zeros, negative = (data.values == 0).any(), (values < 0).all(axis=1).any()
    found = []
    for name, usual in _METRICS.items():
        if name not in METRIC_WORDS or (
            name not in stated
            and {"binary": not has_zeros, "bray": negative, "ruzicka": negative}.get(name)
        ):
            continue
        cost = 0 if name in stated else usual + _UNSTATED * bool(stated)
        plain = {
            "metric": name,
            "p": (base.p if name in stated else 3.0) if name == "minkowski" else None,
        }
        plain |= {} if name == "gower" else {"weights": None}
        squared = [2.0] * (name in CORRELATIONS or name == "euclidean")
        for power in dict.fromkeys((base.power, 1.0, *squared)):
            extra = 0 if power == base.power else 0.8 if name in CORRELATIONS else 3
            found.append(Variation(cost + extra, METRIC_WORDS[name], [plain | {"power": power}], 0))
    return found


def scalings(data: Table | Distances, base: Recipe) -> list[Variation]:
    if isinstance(data, Distances):
        return [NO_STEP]
    penalty = _UNSTATED * (base.scaling != "none")
    # Scripts that take further steps use scale(), but alone, diana's own option is named first.
    alone = Variation(0.4 + penalty, SCALING_WORDS["stand"], [{"scaling": "stand"}], MOST_STEPS)
    return [alone] + [
        Variation(
            0 if name == base.scaling else cost + penalty,
            SCALING_WORDS[name] * (name != "none"),
            [{"scaling": name}],
            0,
        )
        for name, cost in _SCALINGS.items()
    ]


def transforms(data: Table | Distances, base: Recipe) -> list[Variation]:
    if isinstance(data, Distances):
        return [NO_STEP]
    lowest = np.fmin.reduce(data.values[:, measured_columns(data.schema)]).max(initial=-np.inf)
    usable = [
        name for name in _TRANSFORMS if lowest > 0 or (lowest == 0 and name in ("log1p", "sqrt"))
    ]
    others = [
        Variation(_TRANSFORMS[name], name, [{"transform": name}])
        for name in usable
        if name != base.transform
    ]
    return [
        NO_STEP,
        *others,
        *[Variation(2, "no transform", [{"transform": None}])] * bool(base.transform),
    ]


def transpositions(data: Table | Distances, base: Recipe) -> list[Variation]:
    if isinstance(data, Distances):
        return [NO_STEP]
    ways = {True: "transposing", "scaled": "transposing after scaling"}
    return [NO_STEP] + [
        Variation(2, words, [{"transpose": way}])
        for way, words in ways.items()
        if way != base.transpose
    ]


def methods() -> list[Variation]:
    return [
        NO_STEP,
        *(
            Variation(cost, METHOD_WORDS[name], [{"method": name}])
            for name, cost in _METHODS.items()
        ),
    ]


def slips(
    data: Table | Distances, base: Recipe, identifiers: Sequence[str], numbered: bool
) -> list[Variation]:
    """What authors do unawares. `numbered` says whether the data's file holds row numbers."""
    found = [NO_STEP, Variation(4, "equal heights nested as really split", [{"nesting": "splits"}])]
    if isinstance(data, Distances) or base.transpose:
        return found
    if np.isnan(data.values).any():
        found.append(Variation(1, "missing values as dist() treats them", [{"by_dist": True}], 0))
    if data.n <= _AS_DATA_UP_TO:
        found.append(Variation(3, "distances taken for data", [{"distances_as_data": True}]))
    left_in = {"row_numbers": 2.5 if numbered else 4.5}
    named = replace(base, left_in="row_names")
    if (identifying_numbers(data, named) != np.arange(1, data.n + 1)).any():
        left_in["row_names"] = 3
    if identifiers:
        left_in["identifiers"] = 2.5
    return found + [
        Variation(cost, f"{name.replace('_', ' ')} left in", [{"left_in": name}])
        for name, cost in left_in.items()
    ]


def factors(data: Table | Distances, base: Recipe) -> list[Variation]:
    """A file does not say which columns of a few whole numbers the authors made factors."""
    if isinstance(data, Distances) or data.schema.width > 100:
        return []
    names, coded = column_names(data), []
    for k in set(kept_columns(data, base)) - set(data.schema.special):
        levels = np.unique(data.values[~np.isnan(data.values[:, k]), k])
        if 2 < len(levels) <= _MOST_CODES and not (levels % 1).any():  # two compare alike anyway
            coded.append(k)
    sizes = range(len(coded), 0, -1) if len(coded) <= _MOST_CODES else (len(coded), 1)
    sets = (each for size in sizes if size for each in itertools.combinations(sorted(coded), size))
    options = ({"factors": tuple(names[k] for k in each)} for each in sets)
    return _many(1, "coded columns as factors", options)


def platforms(others: Sequence[str]) -> list[Variation]:
    """Another machine is a likely cause, but of small differences. So it stands alone here."""
    options = [{"platform": name} for name in others]
    return [Variation(0.3, "R on another platform", options, MOST_STEPS)] * bool(options)


def rows(data: Table | Distances, base: Recipe) -> list[Variation]:
    """Ways to choose rows, beyond those that the authors state."""
    if isinstance(data, Distances):
        return [NO_STEP]
    found, names = [NO_STEP], column_names(data)
    if np.isnan(data.values).any() and not base.complete_rows:
        found.append(Variation(0.3, "complete rows", [{"complete_rows": True}], 0))
        found.append(Variation(0.5, "complete rows", [{"complete_rows": "table"}], 0))
    heads = ({"first_rows": count} for count in _ROUND_COUNTS if count < data.n)
    found += _many(2, "the first rows", heads)
    levels: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for k in range(min(data.schema.width, 100)):
        distinct = np.unique(data.values[:, k])
        is_category = k in data.schema.categories
        if 1 < len(distinct) <= (_MOST_LEVELS if is_category else _MOST_CODES):
            present = [
                each for each in dict.fromkeys(cell_texts(data, names[k])) if each is not None
            ]
            levels[is_category] += [(names[k], level) for level in present]
    for is_category, pairs in levels.items():
        cost, column = (1.8, "a category") if is_category else (3, "a coded column")
        # Of two levels, dropping one is keeping the other.
        counts = Counter(name for name, _ in pairs)
        dropped = [{"exclude": (*base.exclude, pair)} for pair in pairs if counts[pair[0]] > 2]
        kept = [{"only": (pair,)} for pair in pairs if not base.only]
        choices = _many(cost, f"one level of {column} kept or dropped", dropped + kept)
        found += choices
        if np.isnan(data.values).any() and not base.complete_rows:
            found += [
                Variation(
                    each.cost + 0.3,
                    f"{each.words}, complete rows",
                    [{**option, "complete_rows": True} for option in each.options],
                )
                for each in choices
            ]
    return found


def outliers_dropped(data: Table | Distances, base: Recipe, count: int | None) -> list[Variation]:
    """Authors drop a few rows by name, and mostly those that stand out. `count` rows remain."""
    if isinstance(data, Distances):
        return []
    kept = kept_rows(data, base)
    values = data.values[np.ix_(kept, measured_columns(data.schema))]
    if not values.size or not 0 < (lacking := len(kept) - (count or len(kept) - 1)) <= FEW_ROWS:
        return []
    scores = np.abs(learn_scaling(values, "zscore").keeping_constants().apply(values))
    farthest = kept[np.argsort(-np.nan_to_num(scores).max(axis=1), kind="stable")]
    names = cell_texts(data, None)
    suspects = [
        (None, names[row]) for row in sorted(farthest[: _SUSPECTS[lacking if count else 0]])
    ]
    sets = itertools.combinations(suspects, lacking)
    return _many(2.2, "outlying rows dropped", ({"exclude": (*base.exclude, *s)} for s in sets))


def columns(data: Table | Distances, base: Recipe) -> list[Variation]:
    """Ways to choose columns. Each option says what becomes of those that are categories."""
    if isinstance(data, Distances):
        return [NO_STEP]
    names, kept = column_names(data), kept_columns(data, base)
    numeric = [k for k in kept if data.schema.column(k).is_interval]
    mixed = len(numeric) < len(kept)

    def without(dropped: Iterable[int], categories: str | None) -> dict[str, Any]:
        return {
            "drop": (*base.drop, *(names[k] for k in sorted(dropped))),
            "categories": categories,
        }

    found = []
    if numeric:
        categories = "dropped" if mixed else None
        found.append(Variation(0, "", [without((), categories)], 0))
        for cost, words, sets in _column_sets(numeric):
            found += _many(cost, words, (without(each, categories) for each in sets))
    if mixed:
        others = set(kept) - set(numeric)
        for categories, extra in ((None, 0), ("codes", 0.7)):
            taken = "categories as codes" if categories else "categories kept"
            found.append(Variation(extra, taken, [without((), categories)], 0))
            for cost, words, sets in _column_sets(kept):
                options = (without(each, categories) for each in sets if not others <= set(each))
                found += _many(cost + 2 * extra + 0.3, f"{words}, {taken}", options)
    return found


def _column_sets(kept: list[int]) -> Iterator[tuple[float, str, Iterable[Sequence[int]]]]:
    """Yield each kind of choice among some columns, as the columns that it drops."""
    p = len(kept)
    if p < 2:
        return
    yield 1.3, "the first or last column dropped", [kept[:1], kept[-1:]]
    yield 2, "one column dropped", ([k] for k in kept[1:-1])
    ends = range(2, min(p // 2 + 1, 50))
    yield (
        2,
        "the first or last few columns",
        (each for a in ends for each in (kept[:a], kept[-a:], kept[a:], kept[:-a])),
    )
    if p <= _ALL_SUBSETS:
        sizes = range(2, p)
        yield (
            2.4 - 0.1 * p,
            "any subset of the columns",
            (each for size in sizes for each in itertools.combinations(kept, size)),
        )
        return
    spans = ((a, b) for a in range(1, p - 1) for b in range(p - 1, a + 1, -1))
    if p <= 100:
        yield 2.4, "a range of columns", (kept[:a] + kept[b:] for a, b in spans)
        yield 2.8, "two columns dropped", itertools.combinations(kept, 2)
        yield (
            2.8,
            "two columns alone",
            ([k for k in kept if k not in pair] for pair in itertools.combinations(kept, 2)),
        )
    if p <= 30:
        yield 3.4, "three columns dropped", itertools.combinations(kept, 3)
