"""Whether R on another machine would give other clusters."""

from collections.abc import Callable, Mapping

import numpy as np

from pydiana._dissimilarity import PLATFORMS
from pydiana._tree import Ancestry, Tree, differing_cuts


def platform_dependence(tree: Tree, fit_on: Callable[[str], Tree]) -> dict[str, int | None]:
    """Map each other platform to the smallest k at which its cut differs, or to None."""
    return {name: _first_cut(tree, fit_on(name)) for name in PLATFORMS if name != tree.platform}


def _first_cut(a: Tree, b: Tree) -> int | None:
    if np.array_equal(a.merge, b.merge):
        return None
    return next(map(int, differing_cuts(Ancestry.of(a), Ancestry.of(b))), None)


def dependence_in_words(dependence: Mapping[str, int | None]) -> str:
    cuts = [f"at k = {k:,} on {name}" for name, k in dependence.items() if k]
    if not cuts:
        return "This tree does not depend on the platform: every cut is the same on each."
    return (
        "This tree depends on the platform, as rounding decides a tie: R's clusters first differ "
        f"{' and '.join(cuts)}."
    )
