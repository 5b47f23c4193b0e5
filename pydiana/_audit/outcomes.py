"""Set one recipe's result against the claim, and against the other recipes that match."""

import numpy as np

from pydiana._audit.claim import MOST_CLUSTERS, Claim
from pydiana._audit.figures import NOISE, shortfall
from pydiana._audit.result import Cut, Divergence, FigureCheck, Match, Outcome
from pydiana._audit.trials import Run, Trial
from pydiana._tree import Hierarchy, adjusted_rand, partners


def telling_cut(ours: Run, trial: Trial, claim: Claim, divergence: Divergence | None) -> int:
    """Choose the k to report: the claim's, the first to differ, or the one at the widest gap."""
    if trial.judgement.k:
        return trial.judgement.k
    cuts = claim.cuts(ours.tree.n)
    if claim.tree and not trial.judgement.matches:
        for k in [*cuts, *([divergence.split + 2] if divergence else [])]:
            if not np.array_equal(ours.cut(k), claim.tree.cut(k)):
                return k
    heights = np.append(np.sort(ours.tree.height)[::-1], 0)
    return max(cuts, key=lambda k: heights[k - 2] - heights[k - 1])


def outcome(ours: Run, claim: Claim, k: int) -> Outcome:
    labels, claimed, printed = ours.cut(k), claim.cut(k), claim.figures
    silhouette, checks = ours.silhouettes([labels])[0], []
    if printed.sizes:
        sizes = tuple(np.sort(np.bincount(labels)).tolist())
        as_printed = ", ".join(map(str, printed.sizes))
        checks.append(FigureCheck("sizes", as_printed, sizes, sizes == printed.sizes))
    for name, found in (("dc", ours.tree.dc), ("silhouette", silhouette)):
        if (figure := getattr(printed, name)) is not None:
            checks.append(FigureCheck(name, str(figure), found, not shortfall(found, figure)))
    ari = differing = paired = None
    if claimed is not None:
        ari, paired = adjusted_rand(labels, claimed), partners(labels, claimed, k)
        differing = np.flatnonzero(paired[labels] != claimed)
    return Outcome(
        ours.recipe, ours.tree, k, labels, silhouette, ari, differing, paired, tuple(checks)
    )


def describe_cut(ours: Run, k: int) -> Cut:
    heights = [None, *np.sort(ours.tree.height)[::-1].tolist(), None]
    differs = not np.array_equal(ours.tree.cut(k), ours.tree.cut(k, nesting="splits"))
    return Cut(heights[k - 1], heights[k], heights[k - 1] == heights[k], differs)


def tell_apart(matching: list[Trial]) -> tuple[Match, ...]:
    """Describe each matching trial, with a figure that tells it from the first."""
    return tuple(
        Match(
            trial.recipe,
            trial.tree.dc,
            float(trial.tree.height.max()),
            trial.silhouette,
            _telling_figure(trial, matching[0]),
        )
        for trial in matching
        if trial.tree
    )


def _telling_figure(other: Trial, named: Trial) -> str | None:
    """Name the figure that a paper is likeliest to print, among those that differ."""
    ours, theirs = named.tree, other.tree
    assert ours and theirs
    pairs = {"dc": (ours.dc, theirs.dc), "silhouette": (named.silhouette, other.silhouette)}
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
