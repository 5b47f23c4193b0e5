"""Pick one of the candidates for k, and say why."""

from collections.abc import Sequence

import numpy as np

from pydiana._analysis.choice import Candidate
from pydiana._analysis.gap_statistic import Gaps
from pydiana._runtime import counted, listing

_LARGEST = "It is the largest k that was tried, so a larger one may be better."
_STRAY_SHARE = 0.01
_REASONABLE = 0.5
# Kaufman and Rousseeuw's reading of the mean silhouette width.
_STRENGTHS = (
    (0.7, "That is a strong structure (above 0.70)."),
    (_REASONABLE, "That is a reasonable structure (above 0.50)."),
    (0.25, "That is a weak structure (0.50 or less), which could be artificial."),
    (-np.inf, "That is no substantial structure (0.25 or less): the clusters are not distinct."),
)


def strength(width: float) -> str:
    """Say in a sentence how much structure a mean silhouette width shows."""
    return next(text for floor, text in _STRENGTHS if width > floor)


def _strays(candidate: Candidate, n: int) -> int:
    """Count the rows outside the largest cluster, if they all lie in tiny ones."""
    others = np.sort(candidate.sizes)[:-1]
    return int(others.sum()) if others[-1] < max(2, _STRAY_SHARE * n) else 0


def pick_by_silhouette(candidates: Sequence[Candidate], n: int) -> tuple[int, str]:
    def scored(candidate: Candidate) -> str:
        return f"k = {candidate.k} ({candidate.silhouette.mean:.3f})"

    if not (candidates := [each for each in candidates if len(each.sizes) > 1]):
        raise ValueError(
            "The estimator found fewer than 2 clusters, so there is no silhouette to compare. "
            "Change its settings."
        )
    ranked = sorted(candidates, key=lambda each: -each.silhouette.mean)
    sound = (c for c in ranked if not _strays(c, n) and c.silhouette.mean > _REASONABLE)
    best = next(sound, ranked[0])
    ks, width = [each.k for each in candidates], best.silhouette.mean
    tried = _tried(ks)
    if len(ks) == 1:
        opening = f"k = {best.k} is the only candidate; its mean silhouette width is {width:.3f}."
    else:
        opening = f"k = {best.k} has the highest mean silhouette width, {width:.3f}, of k = {tried}"
        if best is ranked[0]:
            opening += f"; next is {scored(ranked[1])}."
        else:
            passed = listing([scored(each) for each in ranked[: ranked.index(best)]], 3)
            opening += f", apart from cuts that only separate outliers: {passed}."
    sentences = [opening, strength(width)]
    if strays := _strays(best, n):
        sentences.append(
            f"However, this cut only separates {counted(strays, 'row')} from the rest: "
            "check for outliers."
        )
    if len(ks) > 1 and best.k == ks[-1] < n - 1:
        sentences.append(_LARGEST)
    return best.k, " ".join(sentences)


def pick_by_gap(ks: Sequence[int], gaps: Gaps, references: int) -> tuple[int, str]:
    best, top = gaps.best(), gaps.first_maximum()
    among = f"of k = {_tried(ks)}, against {references:,} uniform references"
    reason = (
        f"k = {ks[top]} has the first maximum of the gap statistic, {gaps.gap[top]:.3f}, {among}."
    )
    if best != top:
        reason = (
            f"k = {ks[best]} is the smallest whose gap statistic, {gaps.gap[best]:.3f}, is within "
            f"a standard error of the first maximum ({gaps.gap[top]:.3f} at k = {ks[top]}) "
            f"{among}."
        )
    later = top + int(np.nan_to_num(gaps.gap[top:] - gaps.se[top:], nan=-np.inf).argmax())
    if gaps.gap[later] - 2 * gaps.se[later] > gaps.gap[top] + 2 * gaps.se[top]:
        reason += f" However, it is much higher at k = {ks[later]} ({gaps.gap[later]:.3f})."
    elif ks[best] == 1:
        reason += " So there is no evidence of clusters."
    return ks[best], reason + f" {_LARGEST}" * (0 < best == len(ks) - 1)


def _tried(ks: Sequence[int]) -> str:
    return f"{ks[0]} to {ks[-1]}" if ks[-1] - ks[0] == len(ks) - 1 > 0 else listing(ks)
