"""Set one recipe's result against the claim, and against the other recipes that match."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._audit.claim import MOST_CLUSTERS, Claim, clusters_at
from pydiana._audit.figures import NOISE, shortfall
from pydiana._audit.orders import affordable
from pydiana._audit.result import Cut, Divergence, FigureCheck, Match, Outcome
from pydiana._audit.trials import Run, Trial, rerun
from pydiana._dissimilarity import DEFAULT_PLATFORM, Distances
from pydiana._input import Table
from pydiana._tree import Hierarchy, adjusted_rand, partners

_MOST_MATCHES = 100


def telling_cut(
    ours: Run, trial: Trial, claim: Claim, divergence: Divergence | None
) -> tuple[int, dict[str, Any]]:
    """Choose the k to report, and return it with the fields of a recipe that say how it arose.

    It is the claim's, the first to differ, or the one at the widest gap.
    """
    stated = {"height": claim.figures.height, "min_size": claim.figures.min_size}
    if k := trial.judgement.k:
        if trial.judgement.matches and claim.covered < claim.n and not any(stated.values()):
            return _dropping_cut(ours, claim, k)
        return k, stated
    cuts = claim.cuts(ours)
    if claim.tree and not trial.judgement.matches:
        for k in [*cuts, *([divergence.split + 2] if divergence else [])]:
            if not np.array_equal(ours.cut(k), claim.tree.cut(k)):
                return k, stated
    heights = np.append(np.sort(ours.tree.height)[::-1], 0)
    return max(cuts, key=lambda k: heights[k - 2] - heights[k - 1]), stated


def _dropping_cut(ours: Run, claim: Claim, coarsest: int) -> tuple[int, dict[str, Any]]:
    """Find a cut in which the rows that the claim leaves out are just the small clusters."""
    assert claim.k
    at_dc = clusters_at(ours.tree, "dc")
    for k in (at_dc, *range(coarsest, min(coarsest + 100, claim.n + 1))):
        least = int(np.sort(np.bincount(ours.cut(k)))[-claim.k :][0])
        figures = replace(claim.figures, min_size=least)
        if k > claim.k and not replace(claim, figures=figures).miss_of_cut(ours.cut(k))[0]:
            return k, {"height": "dc" if k == at_dc else None, "min_size": least}
    return coarsest, {}


def outcome(ours: Run, claim: Claim, k: int, cut_by: Mapping[str, Any]) -> Outcome:
    labels, claimed, printed = ours.cut(k), claim.cut(k), claim.figures
    silhouette, checks = ours.silhouettes([labels])[0], []
    if printed.sizes:
        sizes = tuple(claim.reported_sizes(np.bincount(labels)).tolist())
        as_printed = ", ".join(map(str, printed.sizes))
        checks.append(FigureCheck("sizes", as_printed, sizes, sizes == printed.sizes))
    elif printed.height is not None and claim.k and claim.covered == claim.n:
        checks.append(FigureCheck("k", str(claim.k), (k,), k == claim.k))
    for name, figure in printed.fractions.items():
        found = (
            ours.cophenetic()
            if name == "cophenetic"
            else ours.tree.dc
            if name == "dc"
            else silhouette
        )
        checks.append(FigureCheck(name, str(figure), found, not shortfall(found, figure)))
    ari = differing = paired = None
    if claimed is not None:
        rows = np.flatnonzero(claimed >= 0)
        ari = adjusted_rand(labels[rows], claimed[rows])
        paired = partners(labels[rows], claimed[rows], max(k, int(claimed.max()) + 1))
        differing = rows[paired[labels[rows]] != claimed[rows]]
    recipe = replace(ours.recipe, **cut_by)
    return Outcome(
        recipe, ours.tree, k, labels, silhouette, ari, differing, paired, tuple(checks), claim
    )


def describe_cut(ours: Run, k: int) -> Cut:
    heights = [None, *np.sort(ours.tree.height)[::-1].tolist(), None]
    differs = not np.array_equal(ours.tree.cut(k), ours.tree.cut(k, nesting="splits"))
    return Cut(heights[k - 1], heights[k], heights[k - 1] == heights[k], differs)


def tell_apart(data: Table | Distances, matching: list[Trial]) -> tuple[Match, ...]:
    """Describe each matching recipe, with a figure that tells it from the first."""
    ks = {trial.recipe: trial.judgement.k for trial in matching if trial.judgement.matches}
    # A way of breaking ties that changes nothing is no other recipe.
    plain = {
        recipe: replace(recipe, nesting="r", by_dist=False, platform=DEFAULT_PLATFORM)
        for recipe in ks
    }
    recipes = [
        each for at, each in enumerate(ks) if not at or plain[each] == each or plain[each] not in ks
    ]
    runs = [rerun(data, recipe) for recipe in recipes[: affordable(data, 12, _MOST_MATCHES)]]
    widths = [run.silhouettes([run.cut(k)])[0] if (k := ks[run.recipe]) else None for run in runs]
    return tuple(
        Match(
            run.recipe,
            run.tree.dc,
            float(run.tree.height.max()),
            width,
            _telling_figure(run, runs[0], width, widths[0]),
        )
        for run, width in zip(runs, widths, strict=True)
    )


def _telling_figure(other: Run, named: Run, *widths: float | None) -> str | None:
    """Name the figure that a paper is likeliest to print, among those that differ."""
    ours, theirs = named.tree, other.tree
    if ours.n != theirs.n:
        return "the number of rows"
    pairs = {"dc": (ours.dc, theirs.dc), "silhouette": widths}
    for name, (a, b) in pairs.items():
        if a is not None and b is not None and abs(a - b) > NOISE:
            for decimals in (2, 3, 4):
                if round(a, decimals) != round(b, decimals):
                    return f"{name} to {decimals} decimals"
    if not np.isclose(ours.height.max(), theirs.height.max(), rtol=1e-4, atol=0):
        return "the top height"
    for k in range(2, min(ours.n, MOST_CLUSTERS) + 1):
        cuts = (
            ours.cut(k, nesting=named.recipe.nesting),
            theirs.cut(k, nesting=other.recipe.nesting),
        )
        if not np.array_equal(*cuts):
            return f"the labels at k = {k}"
    one, two = Hierarchy.of(ours, named.recipe.nesting), Hierarchy.of(theirs, other.recipe.nesting)
    same = np.array_equal(one.joins, two.joins) and np.allclose(one.heights, two.heights, NOISE, 0)
    return None if same else "the whole tree"
