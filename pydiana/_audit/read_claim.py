"""Read a claim in any of its forms, and put it in the order of the data's rows."""

import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._audit.figures import FIGURES, parse_figures
from pydiana._audit.label_table import clean_labels, find_labels
from pydiana._audit.result import InputRecord
from pydiana._dissimilarity import Distances
from pydiana._files import Options, read_claim_file
from pydiana._input import (
    HasRows,
    Table,
    as_native,
    index_names,
    match_rows,
    own_names,
    row_numbers,
)
from pydiana._recipe import Recipe, cell_texts, column_names, kept_rows, selected
from pydiana._robjects import as_tree
from pydiana._runtime import Doubles, listing, printed_rounding, sha256
from pydiana._rvalues import is_r_object
from pydiana._tree import Tree, by_first_appearance, matched_labels, same_partition


@dataclass
class _Record:
    """What is learned on the way from the caller's claim to the `Claim`."""

    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    path: str | None = None
    sha256: str | None = None
    column: str | None = None  # of the data, if it holds the labels


def read_claim(
    given: Any,
    column: str | None,
    data: Table | Distances,
    base: Recipe,
    set_aside: Sequence[str],
    options: Options,
) -> tuple[Claim, InputRecord, str | None]:
    """Return the claim, how it was read, and the data's column that holds it, if one does.

    The claim is about the rows that `base` selects.
    """
    record, rows = _Record(), _rows_of(selected(data, base))
    content = _unwrap(given, data, rows, record, options)
    figures = parse_figures(record.figures, rows.n)
    if content is None:
        if not (figures.sizes or figures.dc is not None or figures.silhouette is not None):
            raise ValueError(
                "The claim holds nothing to check. Give labels, a tree, or at least one of the "
                "printed figures sizes, dc and silhouette."
            )
        claim = Claim()
    elif isinstance(content, Tree):
        claim = _tree_claim(content, rows, record)
    elif (linkage := None if column else _linkage(content)) is not None:
        claim = _tree_claim(Tree.from_linkage(linkage), rows, record)
        claim = replace(claim, rounding=printed_rounding(claim.hierarchy.heights))
    else:
        headings = column_names(data) if isinstance(data, Table) else []
        found = find_labels(content, column, rows.names, headings, set_aside, options)
        claim = _labels_claim(*found, data, base, record)
    if figures.k and claim.k not in (None, figures.k):
        raise ValueError(
            f"The claim's labels form {claim.k} clusters, but its figures speak of {figures.k}. "
            "Correct one of them."
        )
    if printed := [
        f"{name} = {value}" for name, value in vars(figures).items() if value is not None
    ]:
        record.notes.append(f"Printed figures: {'; '.join(printed)}")
    claim = replace(claim, figures=figures)
    values = claim.tree.linkage() if claim.tree else () if claim.labels is None else claim.labels
    digest = record.sha256 or sha256(f"{sha256(values)}{figures}".encode())
    return claim, InputRecord("claim", record.path, digest, tuple(record.notes)), record.column


def _rows_of(data: HasRows) -> HasRows:
    """Describe the rows for matching. Those of a file that only has numbers have no names."""
    names = own_names(data.names) if data.first_row == 1 else data.names
    return SimpleNamespace(n=data.n, names=names, first_row=data.first_row)


def _unwrap(
    given: Any, data: Table | Distances, rows: HasRows, record: _Record, options: Options
) -> Any:
    """Open files and take out printed figures, until labels, a tree or nothing remains."""
    import pandas as pd

    if isinstance(given, str | os.PathLike):
        path = os.fspath(given)
        is_file = os.path.isfile(path)  # noqa: PTH113 (Path raises on a long heading)
        if not is_file and isinstance(data, Table) and path in column_names(data):
            return pd.Series(cell_texts(data, path), name=path)
        if path != "-" and not Path(path).expanduser().exists():
            raise FileNotFoundError(
                f"The claim {path!r} is neither a file nor a column of the data. Check the name."
            )
        given, record.sha256, notes = read_claim_file(path, rows.n, options)
        record.path, record.notes = path, [*record.notes, *notes]
    if is_r_object(given) and {"diana", "agnes", "hclust"}.intersection(given.rclass):
        return as_tree(given)
    if not isinstance(given, Mapping):
        return given if given is None or isinstance(given, Tree) else as_native(given)
    keys = {str(key).lower(): key for key in given}
    if not keys.keys() & {*FIGURES, "labels", "tree"} or set(map(str, given)) == set(
        rows.names or ()
    ):
        return pd.Series(given) if given else None  # each row's name and its label
    if unknown := [repr(keys[key]) for key in keys if key not in (*FIGURES, "labels", "tree")]:
        raise ValueError(
            f"The claim has the unknown key {listing(unknown)}. Use labels or tree, and "
            f"{', '.join(FIGURES)}."
        )
    parts = {key: given[keys[key]] for key in keys if given[keys[key]] is not None}
    if "labels" in parts and "tree" in parts:
        raise ValueError("The claim has both labels and a tree. Audit one at a time.")
    content = parts.pop("labels", parts.pop("tree", None))
    for name, value in parts.items():
        if str(record.figures.setdefault(name, value)) != str(value):
            raise ValueError(
                f"The claim gives {name} as both {record.figures[name]} and {value}. Give it once."
            )
    return _unwrap(content, data, rows, record, options)


def _linkage(content: Any) -> Doubles | None:
    """Return the matrix if this is a linkage, whose last merge holds every leaf."""
    if np.ndim(content) != 2 or content.shape[1] != 4 or not len(content):
        return None
    matrix = np.asarray(content)
    if matrix.dtype.kind not in "iuf" and not all(
        isinstance(cell, numbers.Number) for cell in matrix.flat
    ):
        return None
    return matrix.astype(np.float64) if matrix[-1, -1] == len(matrix) + 1 else None


def _tree_claim(tree: Tree, rows: HasRows, record: _Record) -> Claim:
    at, how = match_rows(tree.names, tree.n, rows, "The claim", "leaves", by_number=True)
    recorded = f"method {tree.method}, metric {tree.metric}, stand = {tree.stand}"
    what = f"A tree of {tree.n:,} leaves, which records {recorded}"
    if tree.method == "linkage":
        what = f"A linkage matrix of {tree.n:,} leaves"
    record.notes += [what, f"Matched to the data {how}"]
    in_rows = replace(tree, order=at[tree.order], names=None, seeds=None, depths=None)
    return Claim(tree=in_rows, listed=None if (np.diff(at) > 0).all() else at)


def _labels_claim(
    heading: str, cells: Any, data: Table | Distances, base: Recipe, record: _Record
) -> Claim:
    rows, kept = _rows_of(selected(data, base)), kept_rows(data, base)
    if not base.transpose and len(cells) == data.n > rows.n:  # it labels the excluded rows too
        at = match_rows(
            index_names(cells.index), data.n, _rows_of(data), "The claim", "labels", True
        )[0]
        cells = cells.iloc[np.argsort(at)[kept]].set_axis(rows.names)
    given, at, how = matched_labels(cells, rows, "The claim", by_number=True)
    texts = np.array(
        clean_labels(given.tolist(), rows.names or row_numbers(rows.n, rows.first_row or 0))
    )
    labels = by_first_appearance(texts)
    distinct = tuple(texts[np.unique(labels, return_index=True)[1]].tolist())
    where = f", from the column {heading!r}" * bool(heading)
    record.notes.append(f"{len(labels):,} labels in {len(distinct):,} clusters{where}")
    record.notes.append(f"Matched to the data {how}")
    if isinstance(data, Table) and not base.transpose and heading in column_names(data):
        own = data.values[kept, column_names(data).index(heading)]
        if same_partition(own, labels):
            record.column = heading
            note = f"The data's column {heading!r} holds these labels, and is not clustered"
            record.notes.append(note)
    return Claim(labels, distinct, listed=None if (np.diff(at) > 0).all() else at)
