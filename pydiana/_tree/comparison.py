"""Compare two answers field by field, with ==, and name the first difference."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pydiana._input import row_numbers
from pydiana._tree.fork import first_fork
from pydiana._tree.tree import Tree


@dataclass(frozen=True)
class Digest:
    """Stands in for values that are too many to store."""

    md5: str

    @classmethod
    def of(cls, values: ArrayLike) -> "Digest":
        """Hash values as little-endian doubles, row by row, with -1 for each NaN."""
        doubles = np.asarray(values, "<f8")
        payload = np.where(np.isnan(doubles), -1, doubles + 0.0).tobytes()  # -0 + 0 is 0
        return cls(hashlib.md5(payload, usedforsecurity=False).hexdigest())


def first_difference(ours: ArrayLike, theirs: Any, tolerance: float = 0) -> str | None:
    """Describe the first unequal entry, counting from 1, or return None. NaN equals NaN."""
    if isinstance(theirs, Digest):
        found = Digest.of(ours)
        return None if found == theirs else f"checksum {found.md5} against {theirs.md5}"
    a, b = np.asarray(ours), np.asarray(theirs)
    if a.size != b.size:
        return f"{a.size:,} values against {b.size:,}"
    b = b.reshape(a.shape)
    equal = (np.abs(a - b) <= tolerance if tolerance else a == b) | (np.isnan(a) & np.isnan(b))
    if equal.all():
        return None
    at = np.unravel_index(np.argmin(equal), a.shape)
    entry = f"entry {', '.join(str(index + 1) for index in at)}: " if at else ""
    return f"{entry}{a[at]:.17g} against {b[at]:.17g}"


def compare_trees(ours: Tree, theirs: Tree | Mapping[str, Any]) -> dict[str, str | None]:
    """Map each field to its first difference, or to None where the two agree.

    A mapping holds another program's own results in R's conventions, counting from 1:
    "order", "height", "dc" and "merge" (row by row); optionally "cophenetic"; and optionally
    "cut_k" and "cut_height", with one row of labels for each of "ks" and "cut_heights".
    An hclust object has no "dc", and lists its heights by merge.
    """
    other = _core_fields(theirs) if isinstance(theirs, Tree) else theirs
    fields = _core_fields(ours)
    if by_merge := "dc" not in other:
        fields["height"] = ours.height[ours.merge_gaps]
        del fields["dc"]
    if ours.n == np.size(other["order"]):
        if "cut_k" in other:
            fields["cut_k"] = [ours.cut(int(k)) + 1 for k in other["ks"]]
        if "cut_height" in other:
            fields["cut_height"] = [ours.cut(height=h) + 1 for h in other["cut_heights"]]
        if "cophenetic" in other:
            fields["cophenetic"] = ours.cophenetic()
    found = {name: first_difference(values, other[name]) for name, values in fields.items()}
    first = "order" if found["order"] else "height"
    if (
        found[first]
        and not (by_merge or isinstance(theirs, Tree))
        and (where := _where(ours, other))
    ):
        found[first] = f"{found[first]}; {where}"
    return found


def _where(ours: Tree, fields: Mapping[str, Any]) -> str | None:
    """Say where R's hierarchy parts from ours, if its fields are whole and make a tree."""
    try:
        theirs = Tree(np.ravel(fields["order"]) - 1, np.ravel(fields["height"]))
    except (TypeError, ValueError):
        return None
    if theirs.n != ours.n or not np.isfinite(theirs.height).all():
        return None
    fork = first_fork(ours, theirs)
    return fork.words(row_numbers(ours.n), "pydiana", "R") if fork else "the hierarchy is the same"


def _core_fields(tree: Tree) -> dict[str, Any]:
    return {"order": tree.order + 1, "height": tree.height, "dc": tree.dc, "merge": tree.merge}
