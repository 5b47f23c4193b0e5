"""Seeded inputs that aim at ties. A seed alone gives its case back."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from pydiana._agglomerative import METHODS
from pydiana._dissimilarity import BUILT_IN_METRICS, CORRELATIONS, SCALINGS, VEGAN_METRICS
from pydiana._input import Dissimilarity, as_table
from pydiana._parity.case import Case, Route
from pydiana._recipe import TRANSFORMS, recipe_for

LARGE_EVERY = 997  # a prime, so that large cases fall on every family in turn


def _grid(rng: Generator, n: int, p: int) -> np.ndarray:
    across = int(rng.integers(1, 2 + n**0.5))
    points = np.column_stack(divmod(np.arange(n), across)) * rng.choice([1, 0.1, 0.7])
    return rng.permutation(points) if rng.random() < 0.5 else points


def _far_outliers(rng: Generator, n: int, p: int) -> np.ndarray:
    values = rng.integers(0, 30, (n, p)) / 10
    values[rng.integers(n, size=2)] = 10.0 ** rng.integers(3, 18, (2, 1))
    return values


def _chain(rng: Generator, n: int, p: int) -> np.ndarray:
    ratio = 1 + rng.choice([0.1, 0.5, 1, 2]) * min(1, 60 / n)
    return rng.permutation(np.outer(ratio ** np.arange(n), rng.integers(1, 4, p)))


def _with_gaps(rng: Generator, n: int, p: int) -> np.ndarray:
    """Now and then the first column has gaps too, so a pair may have nothing in common."""
    values = rng.integers(0, 5, (n, p + 1)) / rng.choice([1, 10])
    gaps = rng.random(values.shape) < 0.15
    gaps[: n if rng.random() < 0.9 else 2, 0] = False
    values[:2, 0] = 1, 2  # R confuses NA with 0 in a table of nothing else
    return np.where(gaps, np.nan, values)


_TABLES: dict[str, Callable[[Generator, int, int], np.ndarray]] = {
    "Gaussian": lambda rng, n, p: rng.normal(size=(n, p)),
    "Likert": lambda rng, n, p: rng.integers(1, 6, (n, p)),
    "binary": lambda rng, n, p: rng.integers(0, 2, (n, p + 2)),
    "one decimal": lambda rng, n, p: rng.normal(size=(n, p)).round(1),
    "grid": _grid,
    "duplicate rows": lambda rng, n, p: rng.random((9, p)).round(2)[rng.integers(9, size=n)],
    "one-hot": lambda rng, n, p: np.eye(50)[rng.permutation(n) % rng.integers(2, 51)],
    "far outliers": _far_outliers,
    "chain": _chain,
    "missing values": _with_gaps,
}
_FAMILIES = (
    *_TABLES,
    "non-metric",
    "daisy, numeric",
    "daisy, mixed",
    "dist",
    "correlation",
    "correlation, missing values",
    "cosine",
    "abundances",
    "hclust",
    "recipe",
)


def _mixed(rng: Generator, n: int, p: int) -> dict[str, Any]:
    """A mixed table that keeps clear of the documented departures from R."""
    kinds = ["numeric", "factor", "ordered", "logical", "symm", "asymm", "logratio"]
    chosen = ["numeric", *rng.choice(kinds, p).tolist()] + ["ordratio"] * (rng.random() < 0.4)
    columns: dict[str, Any] = {}
    types: dict[str, list[str]] = {}
    for k, kind in enumerate(chosen):
        name, binary = f"{kind}{k}", kind in ("logical", "symm", "asymm")
        codes = rng.integers(0, 2 if binary else rng.integers(2, 12), n)
        codes[rng.random(n) < (0.1 if k else 0)] = -1
        codes[:2] = 0, 1
        values = np.where(codes < 0, np.nan, codes)
        if kind in ("factor", "ordered"):
            columns[name] = pd.Categorical.from_codes(codes, range(12), ordered=kind == "ordered")
        elif kind == "logical":
            columns[name] = pd.array(values, dtype="boolean")
        else:
            columns[name] = values if binary else values**2 * rng.random() + 0.1
            if kind != "numeric":
                types.setdefault(kind, []).append(name)
    weights = rng.integers(6, 30, len(chosen)) / 10 if rng.random() < 0.5 else None
    return {"data": pd.DataFrame(columns), "types": types, "weights": weights}


def _recipe(rng: Generator, n: int, p: int) -> dict[str, Any]:
    """Counts beside a group, under some of every step that a recipe has."""

    def some(*choices: Any) -> Any:
        return choices[rng.integers(len(choices))]

    n, p = n + 4, p + 2
    counts = rng.integers(1, some(4, 50), (n, p)) / some(1, 10)
    counts[:, 0] = counts[:, 1] + rng.integers(1, 4, n)  # no constant row
    counts[:4] += rng.permutation(4 * p).reshape(4, p)  # and no constant column
    counts[4:, 2:][rng.random((n - 4, p - 2)) < some(0, 0, 0.1)] = np.nan
    groups = ["a", "b", "a", "b", "c", *rng.choice(["a", "b", "c"], n - 5)]
    table = as_table(pd.DataFrame(counts).assign(group=groups))
    metric = some(*(name for name in BUILT_IN_METRICS if name != "cosine"))
    scalings = ["none"] if metric in ("gower", *VEGAN_METRICS) else SCALINGS
    transforms = ("log1p", "sqrt") if metric in VEGAN_METRICS else TRANSFORMS
    transpose = metric != "gower" and some(False, True)
    recipe = recipe_for(
        table,
        metric,
        scaling=some(*scalings),
        p=some(1.5, 3) if metric == "minkowski" else None,
        exclude=some(None, {"group": "c"}, {"name": n - 1}),
        drop=() if metric == "gower" else ("group",),
        complete_rows=some(False, True),
        transpose=transpose,
        transform=some(None, *transforms),
        power=some(None, None, 2, 0.5),
    )
    return {"data": table, "recipe": recipe}


def _profiles(rng: Generator, n: int, p: int, gaps: bool) -> np.ndarray:
    """Rows that vary, as a correlation needs."""
    kind = str(rng.choice(["Gaussian", "Likert", "one decimal", "binary", "duplicate rows"]))
    table = np.array(_TABLES[kind](rng, n, p + int(rng.choice([2, 2, 10]))), np.float64)
    if gaps:
        table[:, 2:][rng.random((n, table.shape[1] - 2)) < 0.15] = np.nan
    table[table[:, 0] == table[:, 1], 0] += 1
    return table


def _abundances(rng: Generator, n: int, p: int) -> np.ndarray:
    """Counts or covers, most of them 0. Now and then a site is empty, or a count is missing."""
    table = rng.integers(1, rng.choice([2, 4, 30]), (n, 3 * p)) / rng.choice([1, 1, 10])
    table[rng.random(table.shape) < rng.choice([0.3, 0.8])] = 0
    table[np.arange(1, n), rng.integers(3 * p, size=n - 1)] += 1
    table[:, 1:][rng.random((n, 3 * p - 1)) < rng.choice([0, 0, 0.05])] = np.nan
    return table


def generate(seed: int, rows: int | None = None) -> Case:
    """Return the case of this seed. Most have under 80 rows; one in 997 has 1,100 to 2,500."""
    rng = np.random.default_rng(seed)
    name = _FAMILIES[seed % len(_FAMILIES)]
    low, high = [(2, 8), (8, 80), (80, 250)][rng.choice(3, p=[0.15, 0.8, 0.05])]
    if seed % LARGE_EVERY == LARGE_EVERY - 1:
        low, high = (1100, 1500) if rng.random() < 0.8 else (1500, 2501)
    n, p = int(rng.integers(low, high)), int(rng.integers(1, 7))
    n, metric = rows or n, str(rng.choice(["euclidean", "manhattan"]))
    case = partial(Case, name, seed=seed)

    if name == "non-metric":
        values = rng.integers(rng.integers(2), rng.choice([2, 4, 10]), n * (n - 1) // 2)
        return case(Dissimilarity(values / rng.choice([1, 3, 10])), "precomputed")
    if name == "daisy, mixed":
        return case(via="daisy", metric="gower", **_mixed(rng, n, p))
    if name == "recipe":
        return case(via="recipe", **_recipe(rng, n, p))
    if name == "cosine":
        return case(_profiles(rng, n, p, False), "cosine", "cosine")
    if name.startswith("correlation"):
        metric, gaps = str(rng.choice(CORRELATIONS)), name != "correlation"
        if gaps and metric != "pearson":  # R ranks each pair in an interpreted loop
            n = min(n, 40)
        return case(_profiles(rng, n, p, gaps), "cor", metric)
    if name == "abundances":
        return case(_abundances(rng, n, p), "vegdist", str(rng.choice(VEGAN_METRICS)))

    sources = ["Gaussian", "Likert", "missing values", "one decimal", "grid"]
    source = name if name in _TABLES else str(rng.choice(sources))
    table = np.array(_TABLES[source](rng, n, p), np.float64)
    if name == "hclust":
        return case(table, "dist", metric, method=str(rng.choice(METHODS)))
    if name == "dist":
        methods = ["euclidean", "manhattan", "maximum", "canberra", "binary", "minkowski"]
        power = float(rng.choice([0.5, 1, 1.5, 2, 3]))
        return case(table, "dist", str(rng.choice(methods)), power=power)
    varies = bool((np.fmax.reduce(table) > np.fmin.reduce(table)).all())
    scaling = rng.choice(["none", "stand", "zscore"], p=[0.6, 0.25, 0.15]) if varies else "none"
    via: Route = "diana" if name in _TABLES else "daisy"
    return case(table, via, metric, bool(scaling == "stand"), zscore=bool(scaling == "zscore"))
