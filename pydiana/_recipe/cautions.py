"""What to tell a user whose clusters may not mean what they seem to."""

import shlex

import numpy as np

from pydiana._analysis import percent
from pydiana._input import Table, row_numbers
from pydiana._recipe.clustering import Clustering
from pydiana._runtime import Indices, counted, listing
from pydiana._tree import predictability

_DOMINANT_SHARE = 0.9
_FEW_ROWS, _FEW_SHARE = 5, 0.01
_EXTREME = 3  # times the diameter of all the other rows


def cautions_about(found: Clustering) -> list[str]:
    """Return the warnings of a clustering, with their remedies as options of the command."""
    if found.tree is None or found.distances is None:
        return []
    encoding, distinct = found.distances.encoding, np.count_nonzero(found.tree.height > 0) + 1
    cautions = [encoding and encoding.caution]
    if isinstance(found.data, Table):
        cautions += [_dominant_number(found), _dominant_category(found.data, found.labels)]
    if found.k > distinct:
        cautions.append(
            f"Only {distinct:,} of the rows are distinct, so {found.k:,} clusters must part "
            "identical rows. Ask for fewer."
        )
    return [caution for caution in cautions if caution]


def outlier_note(found: Clustering, names_heading: str) -> str | None:
    """Name the rows, if the cut does no more than separate a few that lie far from all others."""
    if found.tree is None or found.k == 1:
        return None
    tree, largest = found.tree, found.labels == found.sizes.argmax()
    apart, inside = np.flatnonzero(~largest), largest[tree.order]
    diameter = tree.height[inside[:-1] & inside[1:]].max(initial=0)
    few = len(apart) <= min(tree.n / 3, max(_FEW_ROWS, _FEW_SHARE * tree.n))
    if not few or tree.height.max() <= _EXTREME * diameter:
        return None
    names = [(found.data.names or row_numbers(tree.n))[row] for row in apart.tolist()]
    shown = [name if name.isprintable() else repr(name)[1:-1] for name in names]
    option = shlex.quote(f"{names_heading}={','.join(shown[:10])}")
    return (
        f"This cut only separates {counted(len(names), 'extreme row')} from the rest: "
        f"{listing(shown, 10)}. If such rows are summaries or errors, leave them out with "
        f"--exclude {option}."
    )


def _dominant_number(found: Clustering) -> str | None:
    assert found.distances is not None
    recipe, points, encoding = found.recipe, found.distances.source.points, found.distances.encoding
    unscaled = recipe.metric in ("euclidean", "manhattan") and recipe.scaling == "none"
    if encoding is None or not unscaled or points.shape[1] < 3:
        return None
    with np.errstate(all="ignore"):
        means = np.nansum(points, axis=0) / np.isfinite(points).sum(axis=0)
        spread = np.nansum((points - means) ** 2, axis=0)
        share = spread.max() / spread.sum()
    if not share > _DOMINANT_SHARE:
        return None
    return (
        f"Column {encoding.schema.named([spread.argmax()])} holds {percent(share)} of the "
        "variance, so it all but decides the clusters. To weigh the columns equally, use --stand."
    )


def _dominant_category(table: Table, labels: Indices) -> str | None:
    """Find a column whose categories nearly give the clusters, or that the clusters subdivide."""
    shares = {}
    for k in sorted(table.schema.nominal) if table.schema.width > 1 else ():
        codes = np.nan_to_num(table.values[:, k], nan=-1).astype(np.intp) + 1
        if 2 * len(np.unique(codes)) <= table.n:
            shares[k] = predictability(codes, labels), predictability(labels, codes)
    deciding = [k for k in shares if max(shares[k]) >= _DOMINANT_SHARE]
    if not deciding:
        return None
    k = max(deciding, key=lambda each: sum(shares[each]))
    return (
        f"The categories of column {table.schema.named([k])} all but decide the clusters. If that "
        "column describes the rows and is no measurement, leave it out with "
        f"--drop {shlex.quote(table.schema.headings[k])}."
    )
