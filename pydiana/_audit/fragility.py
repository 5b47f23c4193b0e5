"""Disturb the input in ways that should not matter, and see whether the clusters survive."""

from collections.abc import Callable, Iterator

import numpy as np

from pydiana._analysis import shuffled_rows
from pydiana._audit.orders import affordable, is_slow, reordering
from pydiana._audit.result import Disturbance
from pydiana._audit.search_space import MATRIX_ROWS
from pydiana._audit.trials import Run, Workers, reordered, run
from pydiana._dissimilarity import Distances, as_distances
from pydiana._input import Dissimilarity, Table
from pydiana._recipe import Recipe, measured_columns
from pydiana._runtime import Doubles, Indices, decimals_shown, to_significant
from pydiana._tree import Hierarchy, Tree, adjusted_rand

_SHUFFLES_PER_TASK = 10


def fragility(
    chosen: Table | Distances, named: Run, k: int, whole_tree: bool, workers: Workers
) -> tuple[Disturbance, ...]:
    """Compare each disturbed result with `named`: its cut at k and, if `whole_tree`, the rest."""
    shuffles = 10 if is_slow(chosen.n, named.recipe) else affordable(chosen, 20, 100)
    plans = [
        *(("shuffle", seeds) for seeds in _batches(shuffles)),
        *(("within_rounding", seeds) for seeds in _batches(shuffles // 5)),
        *(("digits", [digits]) for digits in (6, 4, 3, 2)),
        ("distances_as_text", [15]),
    ]
    reference = (named.recipe, named.order, named.tree, k, whole_tree)
    outcomes = workers.map("Fragility", _disturb, [(chosen, *reference, *plan) for plan in plans])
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
    chosen: Table | Distances,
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
        for each in _disturbed_runs(chosen, recipe, order, kind, steps):
            ours, theirs = each.cut(k), tree.cut(k, nesting=recipe.nesting)
            ari = adjusted_rand(ours, theirs)
            # R nests equal heights by the order of the rows, even where no distances tie.
            if whole_tree and np.array_equal(ours, theirs):
                ours, theirs = (Hierarchy.flattened(t).joins for t in (each.tree, tree))
            outcomes.append((np.array_equal(ours, theirs), ari))
    except ValueError:  # rounding left a distance undefined, as by making a row constant
        outcomes.append((False, 0.0))
    return outcomes


def _disturbed_runs(
    chosen: Table | Distances, recipe: Recipe, order: Indices | None, kind: str, steps: list[int]
) -> Iterator[Run]:
    if kind == "shuffle":
        distances = reordering(chosen, recipe)
        for seed in steps:
            shuffled = shuffled_rows(chosen.n, 0, seed)
            yield run(recipe, distances(shuffled), shuffled)
    elif kind == "distances_as_text":
        if chosen.n <= MATRIX_ROWS:
            printed = to_significant(reordered(chosen, recipe, order).condensed(n_jobs=1), steps[0])
            yield run(recipe, as_distances(Dissimilarity(printed), n_jobs=1), order)
    else:
        for step in steps:
            random = np.random.default_rng(step)
            change = _rounder(step) if kind == "digits" else _unrounder(random)
            if changed := _changed(chosen, recipe, change):
                yield run(recipe, reordered(changed, recipe, order), order)


def _rounder(digits: int) -> Callable[[Doubles], Doubles]:
    return lambda values: to_significant(values, digits)


def _unrounder(random: np.random.Generator) -> Callable[[Doubles], Doubles]:
    """Draw values that print as the given ones. Whole numbers and zeros are taken as exact."""

    def unround(values: Doubles) -> Doubles:
        if not (decimals := decimals_shown(values)):
            return values
        return values + (values != 0) * random.uniform(-0.5, 0.5, len(values)) / 10**decimals

    return unround


def _changed(
    chosen: Table | Distances, recipe: Recipe, change: Callable[[Doubles], Doubles]
) -> Table | Distances | None:
    """Apply `change` to each column of measurements; return None if it changes nothing."""
    if isinstance(chosen, Distances):
        values = change(given := chosen.condensed(n_jobs=1))
        return None if np.array_equal(values, given) else as_distances(Dissimilarity(values))
    values = chosen.values.copy()
    for k in measured_columns(chosen.schema)[bool(recipe.left_in) :]:
        values[:, k] = change(values[:, k])
    return None if np.array_equal(values, chosen.values, True) else chosen._replace(values=values)
