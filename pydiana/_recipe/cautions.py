"""What to tell a user whose clusters may not mean what they seem to."""

import shlex

import numpy as np

from pydiana._analysis import parted_copies, percent
from pydiana._input import Table, row_numbers
from pydiana._recipe.clustering import Clustering
from pydiana._recipe.selection import after_selection
from pydiana._recipe.transformation import transformed
from pydiana._runtime import counted, listing
from pydiana._tree import predictability

_DOMINANT_SHARE = 0.9
_FEW_ROWS, _FEW_SHARE = 5, 0.01
_SAMPLED_ROWS, _MOST_COLUMNS = 100, 500
_EXTREME = 3  # times the diameter of all the other rows


def cautions_about(found: Clustering) -> list[str]:
    """Return the warnings of a clustering, with their remedies as options of the command."""
    if found.tree is None or found.distances is None:
        return []
    encoding = found.distances.encoding
    cautions = [encoding and encoding.caution]
    if isinstance(found.data, Table):
        cautions += [_dominant_number(found, found.data), _dominant_category(found, found.data)]
    cautions.append(parted_copies(found.tree, found.k))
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


def _dominant_number(found: Clustering, table: Table) -> str | None:
    assert found.distances is not None
    recipe, encoding = found.recipe, found.distances.encoding
    unscaled = recipe.metric in ("euclidean", "manhattan") and recipe.scaling == "none"
    if encoding is None or not unscaled or table.schema.width < 3:
        return None
    points = encoding.scaled(transformed(table, after_selection(recipe)))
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


def _dominant_category(found: Clustering, table: Table) -> str | None:
    """Find a column whose categories nearly give the clusters, or outweigh each measurement."""
    schema, scores = table.schema, {}
    for k in sorted(schema.nominal) if schema.width > 1 else ():
        codes = np.nan_to_num(table.values[:, k], nan=-1).astype(np.intp) + 1
        if 2 * len(np.unique(codes)) <= table.n:
            scores[k] = predictability(codes, found.labels), predictability(found.labels, codes)
    if deciding := [k for k in scores if max(scores[k]) >= _DOMINANT_SHARE]:
        k, finding = (
            max(deciding, key=lambda each: sum(scores[each])),
            "all but decide the clusters",
        )
    elif len(schema.mixed) == 1 < schema.width and (share := _lead(found, k := schema.mixed[0])):
        finding = f"make up {percent(share)} of the distances, more than any measurement"
    else:
        return None
    return (
        f"The categories of column {schema.named([k])} {finding}. If that column only describes "
        f"the rows, leave it out with --drop {shlex.quote(schema.headings[k])}."
    )


def _lead(found: Clustering, k: int) -> float:
    """Return a column's share of Gower's distances, if it is the largest and a quarter or more."""
    assert found.distances is not None
    _, points, parameters, _ = found.distances.source
    if found.recipe.metric != "gower" or not 1 < points.shape[1] <= _MOST_COLUMNS:
        return 0.0
    some = points[np.random.default_rng(0).permutation(len(points))[:_SAMPLED_ROWS]]
    differences = np.nansum(np.minimum(np.abs(some[:, None] - some), 1), axis=(0, 1))
    parts = differences * parameters[: points.shape[1]]
    return float(parts[k] / parts.sum()) if parts[k] == parts.max() >= parts.sum() / 4 > 0 else 0.0
