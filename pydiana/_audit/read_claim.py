"""Read a claim in any of its forms, and put it in the order of the data's rows."""

import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from pydiana._audit.claim_as_read import ClaimAsRead, readings
from pydiana._audit.figures import FIGURES, parse_figures
from pydiana._audit.label_table import clean_labels, find_labels
from pydiana._audit.result import InputRecord
from pydiana._dissimilarity import Distances
from pydiana._files import Options, parse_printed, read_claim_file
from pydiana._input import (
    HasRows,
    Names,
    Table,
    as_native,
    first_row_of,
    index_names,
    match_rows,
    own_names,
    row_numbers,
)
from pydiana._recipe import Recipe, cell_texts, column_names, kept_rows, selected
from pydiana._robjects import as_tree
from pydiana._runtime import Doubles, listing, sha256
from pydiana._rvalues import is_r_object
from pydiana._tree import Tree, same_partition


@dataclass
class _Record:
    """What is learned on the way from the caller's claim to the `Claim`."""

    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    path: str | None = None
    sha256: str | None = None
    column: str | None = None  # of the data, if it holds the labels
    is_series: bool = False  # whether the labels came with an index of their own
    counts_from_zero: bool = False  # whether numbers in place of names are pandas' or R's


def read_claim(
    given: Any,
    column: str | None,
    data: Table | Distances,
    base: Recipe,
    set_aside: Sequence[str],
    options: Options,
) -> tuple[ClaimAsRead, InputRecord, str | None]:
    """Return the claim, how it was read, and the data's column that holds it, if one does.

    It is refused if it can be about no choice of the rows or columns that `base` leaves.
    """
    record, rows = _Record(), _rows_of(selected(data, base))
    content = _unwrap(given, data, rows, record, options)
    width = data.schema.width if isinstance(data, Table) else 0
    figures = parse_figures(record.figures, rows.n if base.transpose else max(rows.n, width))
    claim = ClaimAsRead(figures)
    if content is None:
        if not (figures.sizes or figures.fractions or (figures.k and figures.height is not None)):
            raise ValueError(
                "The claim holds nothing to check. Give labels, a tree, or at least one of the "
                "printed figures sizes, dc, silhouette and cophenetic."
            )
    elif isinstance(content, Tree):
        claim = _tree_claim(claim, content, data, base, record)
    elif (linkage := None if column else _linkage(content)) is not None:
        claim = _tree_claim(
            replace(claim, rounded=True), Tree.from_linkage(linkage), data, base, record
        )
    else:
        headings = column_names(data) if isinstance(data, Table) else []
        names = (*(_rows_of(data).names or ()), *headings)
        found = find_labels(content, column, names, headings, set_aside, options)
        claim = _labels_claim(claim, *found, data, base, record)
    k = len(claim.label_names) or figures.k
    if k == 1 or (k and k >= (claim.count or rows.n)):
        what = "one cluster" if k == 1 else "a cluster for each row"
        raise ValueError(
            f"The claim has {what}, which every tree gives, so there is nothing to check. "
            "Give the labels or sizes of the published cut, or leave them out."
        )
    if figures.k and k != figures.k:
        raise ValueError(
            f"The claim's labels form {k} clusters, but its figures speak of {figures.k}. "
            "Correct one of them."
        )
    if printed := [
        f"{name} = {value}" for name, value in vars(figures).items() if value is not None
    ]:
        record.notes.append(f"Printed figures: {'; '.join(printed)}")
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
        is_file = os.path.isfile(path)  # noqa: PTH113 (Path raises on long text)
        if not is_file and isinstance(data, Table) and path in column_names(data):
            return pd.Series(cell_texts(data, path), name=path)
        if path == "-" or os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111
            given, record.sha256, notes = read_claim_file(path, rows.n, options)
            record.path, record.notes = path, [*record.notes, *notes]
        elif (given := parse_printed(path)) is None:
            raise FileNotFoundError(
                f"The claim {path[:200]!r} is neither a file nor a column of the data, nor printed "
                "output such as '[1] 0.85' or a table of sizes. Check the name."
            )
    if is_r_object(given) and {"diana", "agnes", "hclust"}.intersection(given.rclass):
        return as_tree(given)
    if not isinstance(given, Mapping):
        record.is_series = record.path is None and first_row_of(given) == 0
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


def _placed(
    claim: ClaimAsRead,
    names: Names,
    count: int,
    data: Table | Distances,
    base: Recipe,
    record: _Record,
) -> ClaimAsRead:
    """Work out which rows or columns the claim's entries can be."""
    rows, unit = _rows_of(data), "leaves" if claim.tree else "labels"
    columns = column_names(data) if isinstance(data, Table) else []
    if names is None:
        in_order = (np.arange(count),) * (count == data.n)
        claim, how = (
            replace(claim, rows=in_order, by_position=True),
            "by position, as the claim has no row names",
        )
    else:
        firsts = (0, 1) if record.counts_from_zero else (1, 0)
        by_row = readings(names, data.names, data.n, firsts)
        numbered = names in (row_numbers(count, 1), row_numbers(count, 0))
        by_column = readings(names, columns, len(columns), ()) if columns else []
        claim = replace(claim, rows=tuple(by_row), columns=tuple(by_column), by_position=numbered)
        by_name = by_row and rows.names and not (numbered and rows.names != names)
        how = (
            "by row name"
            if by_name
            else "by row number"
            if by_row or numbered
            else "by column name"
        )
        if not (by_row or by_column or numbered):  # an error, unless the data has no names
            chosen = _rows_of(selected(data, base))
            how = match_rows(names, count, chosen, "The claim", unit, by_number=True)[1]
            claim = replace(claim, by_position=True)
    if (
        claim.labels is not None and claim.rows and count == data.n
    ):  # it may label excluded rows too
        excluded = ~np.isin(claim.rows[0], kept_rows(data, base))
        claim = replace(claim, labels=np.where(excluded, -1, claim.labels))
    record.notes.append(f"Matched to the data {how}")
    return claim


def _tree_claim(
    claim: ClaimAsRead, tree: Tree, data: Table | Distances, base: Recipe, record: _Record
) -> ClaimAsRead:
    recorded = f"method {tree.method}, metric {tree.metric}, stand = {tree.stand}"
    what = f"A tree of {tree.n:,} leaves, which records {recorded}"
    record.notes.append(
        f"A linkage matrix of {tree.n:,} leaves" if tree.method == "linkage" else what
    )
    record.counts_from_zero = data.first_row == 0 and record.path is None
    return _placed(replace(claim, tree=tree), tree.names, tree.n, data, base, record)


def _labels_claim(
    claim: ClaimAsRead,
    heading: str,
    cells: Any,
    data: Table | Distances,
    base: Recipe,
    record: _Record,
) -> ClaimAsRead:
    names, given = index_names(cells.index), cells.notna().to_numpy()
    record.counts_from_zero = cells.index.dtype.kind in "iu"
    if (
        names is None
        and len(cells) == data.n
        and set(data.names or ()) == set(row_numbers(data.n, 0))
    ):
        names = row_numbers(data.n, 0) if record.is_series else None
    shown = names or (data.names if len(cells) == data.n else None) or row_numbers(len(cells), 0)
    texts = clean_labels(cells[given].tolist(), np.array(shown)[given].tolist())
    distinct, codes = np.unique(texts, return_inverse=True)
    labels = np.full(len(cells), -1)
    labels[given] = codes
    where = f", from the column {heading!r}" * bool(heading)
    record.notes.append(f"{len(codes):,} labels in {len(distinct):,} clusters{where}")
    claim = replace(claim, labels=labels, label_names=tuple(distinct.tolist()))
    claim = _placed(claim, names, len(cells), data, base, record)
    assert claim.labels is not None
    if isinstance(data, Table) and claim.rows and heading in column_names(data):
        own = data.values[claim.rows[0], column_names(data).index(heading)]
        if same_partition(own[given], codes):
            record.column = heading
            record.notes.append(
                f"The data's column {heading!r} holds these labels, and is not clustered"
            )
    used = np.unique(claim.labels[claim.labels >= 0])  # an excluded level may have been a cluster
    labels = np.where(claim.labels < 0, -1, np.searchsorted(used, claim.labels))
    return replace(claim, labels=labels, label_names=tuple(distinct[used].tolist()))
