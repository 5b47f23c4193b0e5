"""How likely it is that an invented claim of the same form would have matched too."""

import math
from collections import Counter

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._audit.figures import leeway
from pydiana._audit.trials import Run
from pydiana._dissimilarity import Distances
from pydiana._input import Table
from pydiana._runtime import Indices
from pydiana._tree import same_partition

MOST_CHANCE = 0.035  # so that under 5% of invented claims are believed, with room to spare
_PLAUSIBLE_RANGE = 0.3  # of a coefficient, as from 0.70 to 0.99
_EVEN_SIZES = 2  # invented sizes favour even splits, which are so many times likelier
_TOGETHER = 30
_NATURAL = 1 / 300  # labels that exist apart from any clustering are met far more often than others


def chance_of_one(
    claim: Claim, ours: Run, k: int | None, chosen: Table | Distances, is_deep: bool
) -> float:
    """Return the chance that one outcome, such as that of `ours`, matches a claim of this form."""
    if claim.tree:
        return 0.0
    printed = claim.figures
    chance = math.prod(
        min(1, 2 * leeway(each) / _PLAUSIBLE_RANGE) for each in printed.fractions.values()
    )
    # A table's recipes give figures that go together, so a deep search finds look-alikes.
    if claim.labels is None and len(printed.fractions) + bool(printed.sizes) > 1 and is_deep:
        chance *= _TOGETHER
    if claim.k is None or k is None:
        return chance
    if (
        ours.recipe.left_in
        and isinstance(chosen, Table)
        and _are_blocks(ours.cut(k)[np.argsort(chosen.values[:, 0])])
    ):
        return chance  # numbering the rows cuts any table into blocks
    n, clusters = claim.covered, claim.k
    as_sizes = _EVEN_SIZES * math.exp(math.lgamma(clusters + 1) - _log_choose(n - 1, clusters - 1))
    if claim.labels is None:
        return chance * min(
            1, as_sizes if printed.sizes else 0.2 if printed.height is not None else 1
        )
    sizes = np.bincount(claim.labels[claim.labels >= 0]).tolist()
    alike = Counter(sizes).values()
    log_share = sum(math.lgamma(each + 1) for each in (*sizes, *alike)) - math.lgamma(n + 1)
    # A left-in column nudges a recipe to neighbouring labels, so with other steps it proves little.
    nudged = ours.recipe.left_in and ours.recipe.steps
    floor = _NATURAL if nudged or is_natural(claim.labels, chosen) else 0
    return chance * max(math.exp(log_share), floor)


def is_natural(labels: Indices, data: Table | Distances) -> bool:
    """Say whether labels are blocks of rows, as in a table sorted by class, or a column."""
    known = labels >= 0
    if _are_blocks(labels[known]):
        return True
    columns = data.values[known].T if isinstance(data, Table) else ()
    few = (column for column in columns if len(np.unique(column[:100])) <= labels.max() + 1)
    return any(same_partition(column, labels[known]) for column in few)


def deciding_figure(claim: Claim, chance: float, dc: float) -> str:
    """Say what more the authors would have to give, to rule out a match that has this `chance`."""
    printed = claim.figures.dc
    given = 0 if printed is None else -int(printed.as_tuple().exponent)
    # More digits also tell more recipes apart, and so one is added to those that would just do.
    needed = math.log10(chance / MOST_CHANCE / (_PLAUSIBLE_RANGE if printed is None else 1))
    decimals = min(7, max(3, given + math.ceil(needed) + 1))
    labels = ", and so would the labels" * (claim.labels is None)
    return (
        f"The divisive coefficient to {decimals} decimals would decide{labels}: "
        f"this recipe gives {dc:.{decimals}f}."
    )


def _are_blocks(labels: Indices) -> bool:
    return np.count_nonzero(np.diff(labels)) == len(np.unique(labels)) - 1


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
