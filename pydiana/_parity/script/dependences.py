"""Whether a call's clusters hang on what should not matter: row order, ties or the platform."""

from typing import NamedTuple

import numpy as np

from pydiana._analysis import shuffled_rows
from pydiana._dissimilarity import Distances, as_distances
from pydiana._divisive import fit
from pydiana._input import Dissimilarity
from pydiana._parity.platform_dependence import dependence_in_words, platform_dependence
from pydiana._parity.script.caught_call import CaughtCall
from pydiana._runtime import listing
from pydiana._tree import Ancestry, Tree, differing_cuts

_SHUFFLES = 20
_NUDGES = 5


class Dependence(NamedTuple):
    first_k: int | None  # the smallest number of clusters that it affects, if any
    message: str


def dependences(call: CaughtCall, distances: Distances, tree: Tree) -> dict[str, Dependence]:
    """Each is judged by the clusters that R's ``cutree`` would give."""
    original = Ancestry.of(tree)
    return {
        "row_order": _on_row_order(call, distances, original),
        "tied_heights": _on_tied_heights(tree, original),
        "platform": _on_last_bits(call, original) if call.diss else _on_platform(call, tree),
    }


def _first_changes(original: Ancestry, others: list[Ancestry]) -> list[int]:
    return [int(k) for other in others for k in differing_cuts(original, other)[:1]]


def _on_row_order(call: CaughtCall, distances: Distances, original: Ancestry) -> Dependence:
    shuffled = []
    for run in range(_SHUFFLES):
        rows = shuffled_rows(call.n, 0, run)
        # A mean's last bit depends on the order, so standardise afresh.
        tree = fit(
            call.distances(distances.platform, rows) if call.stand else distances.subset(rows)
        )
        shuffled.append(Ancestry.of(Tree(rows[tree.order], tree.height)))
    if not (firsts := _first_changes(original, shuffled)):
        return Dependence(None, f"None of {_SHUFFLES} shuffles of the rows changed any cut.")
    return Dependence(
        min(firsts),
        f"The clusters depend on the order of the rows, first at k = {min(firsts):,}: "
        f"{firsts.count(min(firsts))} of {_SHUFFLES} shuffles changed that cut.",
    )


def _on_tied_heights(tree: Tree, original: Ancestry) -> Dependence:
    heights = np.sort(tree.height)[::-1]
    tied = (np.flatnonzero(heights[:-1] == heights[1:]) + 2).tolist()
    if not tied:
        return Dependence(None, "No two heights are tied.")
    message = (
        f"Tied heights decide the cut at k = {listing(tied)}: no height gives that many clusters."
    )
    if never_formed := differing_cuts(original, Ancestry.of(tree, "splits")).tolist():
        message += f" At k = {listing(never_formed)}, cutree does not follow DIANA's own splits."
    return Dependence(tied[0], message)


def _on_platform(call: CaughtCall, tree: Tree) -> Dependence:
    found = platform_dependence(tree, lambda platform: fit(call.distances(platform)))
    return Dependence(min(filter(None, found.values()), default=None), dependence_in_words(found))


def _on_last_bits(call: CaughtCall, original: Ancestry) -> Dependence:
    """The script computed these itself, so move their last bits, as another platform might."""
    values, nudged = call.values, []
    inexact = values != np.rint(values)
    for seed in range(_NUDGES if inexact.any() else 0):
        steps = np.random.default_rng(seed).integers(-1, 2, values.size, np.int8) * inexact
        moved = Dissimilarity(values + steps * np.spacing(values))
        nudged.append(Ancestry.of(fit(as_distances(moved))))
    if not (firsts := _first_changes(original, nudged)):
        return Dependence(
            None,
            "No cut changed with the last bits of the dissimilarities, in which platforms differ."
            if nudged
            else "The dissimilarities are whole numbers, which no platform rounds.",
        )
    return Dependence(
        min(firsts),
        f"The clusters may depend on the platform, first at k = {min(firsts):,}: that cut changes "
        "with the last bits of the dissimilarities, which the script computed before the call.",
    )
