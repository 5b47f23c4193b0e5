"""Disturb the input in ways that should not matter, and see whether the clusters survive."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pydiana._analysis import shuffled_rows
from pydiana._audit.digits import decimals_shown, to_significant
from pydiana._audit.hierarchy import Hierarchy
from pydiana._audit.orders import affordable, is_slow, reordering
from pydiana._audit.recipes import Recipe
from pydiana._audit.result import Disturbance
from pydiana._audit.study import MATRIX_ROWS, Study
from pydiana._audit.trials import Run, Workers, run
from pydiana._dissimilarity import as_distances
from pydiana._input import Dissimilarity
from pydiana._runtime import Doubles, Indices
from pydiana._tree import Tree, adjusted_rand

_SHUFFLES_PER_TASK = 10


def fragility(
    study: Study, named: Run, k: int, whole_tree: bool, workers: Workers
) -> tuple[Disturbance, ...]:
    """Compare each disturbed result with `named`: its cut at k or, if `whole_tree`, all of it."""
    shuffles = 10 if is_slow(study, named.recipe) else affordable(study, 20, 100)
    plans = [
        *(("shuffle", seeds) for seeds in _batches(shuffles)),
        *(("within_rounding", seeds) for seeds in _batches(shuffles // 5)),
        *(("digits", [digits]) for digits in (6, 4, 3, 2)),
        ("distances_as_text", [15]),
    ]
    reference = (named.recipe, named.order, named.tree, k, whole_tree)
    outcomes = workers.map("Fragility", _disturb, [(study, *reference, *plan) for plan in plans])
    pooled: dict[tuple[str, int | None], list[tuple[bool, float]]] = {}
    for (kind, steps), outcome in zip(plans, outcomes, strict=True):
        digits = steps[0] if kind in ("digits", "distances_as_text") else None
        pooled.setdefault((kind, digits), []).extend(outcome)
    return tuple(
        Disturbance(kind, digits, len(rows), sum(same for same, _ in rows), min(a for _, a in rows))
        for (kind, digits), rows in pooled.items()
        if rows
    )


def _batches(count: int) -> list[list[int]]:
    seeds = list(range(count))
    return [seeds[at : at + _SHUFFLES_PER_TASK] for at in range(0, count, _SHUFFLES_PER_TASK)]


def _disturb(
    study: Study,
    recipe: Recipe,
    order: Indices | None,
    tree: Tree,
    k: int,
    whole_tree: bool,
    kind: str,
    steps: list[int],
) -> list[tuple[bool, float]]:
    """Return, for each disturbed run, whether its result is unchanged, and its ARI."""
    outcomes = []
    try:
        for each in _disturbed_runs(study, recipe, order, kind, steps):
            ours, theirs = each.cut(k), tree.cut(k, nesting=recipe.nesting)
            ari = adjusted_rand(ours, theirs)
            if whole_tree:
                ours, theirs = (Hierarchy.of(t, recipe.nesting).joins for t in (each.tree, tree))
            outcomes.append((np.array_equal(ours, theirs), ari))
    except ValueError:  # rounding left a distance undefined, as by making a row constant
        outcomes.append((False, 0.0))
    return outcomes


def _disturbed_runs(
    study: Study, recipe: Recipe, order: Indices | None, kind: str, steps: list[int]
) -> Iterator[Run]:
    if kind == "shuffle":
        distances = reordering(study, recipe)
        for seed in steps:
            shuffled = shuffled_rows(study.n, 0, seed)
            yield run(recipe, distances(shuffled), shuffled)
    elif kind == "distances_as_text":
        if study.n <= MATRIX_ROWS:
            printed = to_significant(study.distances(recipe, order).condensed(n_jobs=1), steps[0])
            yield run(recipe, as_distances(Dissimilarity(printed), n_jobs=1), order)
    else:
        for step in steps:
            random = np.random.default_rng(step)
            change = _rounder(step) if kind == "digits" else _unrounder(random)
            if changed := _changed(study, change):
                yield run(recipe, changed.distances(recipe, order), order)


def _rounder(digits: int) -> Callable[[Doubles], Doubles]:
    return lambda values: to_significant(values, digits)


def _unrounder(random: np.random.Generator) -> Callable[[Doubles], Doubles]:
    """Draw values that print as the given ones. Whole numbers and zeros are taken as exact."""

    def unround(values: Doubles) -> Doubles:
        if not (decimals := decimals_shown(values)):
            return values
        return values + (values != 0) * random.uniform(-0.5, 0.5, len(values)) / 10**decimals

    return unround


def _changed(study: Study, change: Callable[[Doubles], Doubles]) -> Study | None:
    """Apply `change` to each column of measurements; return None if it changes nothing."""
    if study.dissimilarity is not None:
        values = change(study.dissimilarity.values)
        same = np.array_equal(values, study.dissimilarity.values)
        return None if same else replace(study, dissimilarity=Dissimilarity(values))
    variables = tuple(
        replace(old, values=change(old.values)) if old.kind == "numeric" else old
        for old in study.variables
    )
    pairs = zip(variables, study.variables, strict=True)
    same = all(np.array_equal(new.values, old.values, equal_nan=True) for new, old in pairs)
    return None if same else replace(study, variables=variables)
