"""Read a claim in any of its forms, and put it in the order of the data's rows."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pydiana._audit.alignment import align
from pydiana._audit.claim import Claim
from pydiana._audit.claim_files import open_claim
from pydiana._audit.data_input import Loaded
from pydiana._audit.digits import printed_rounding
from pydiana._audit.figures import FIGURES, parse_figures
from pydiana._audit.hierarchy import Hierarchy
from pydiana._audit.label_table import clean_labels, find_labels
from pydiana._audit.result import Source
from pydiana._files import Grid, Options, as_names, grid_of, interpret, is_number
from pydiana._input import index_names
from pydiana._runtime import listing
from pydiana._tree import Tree

_LINKAGE_HEADINGS = ["first", "second", "height", "size"]


@dataclass
class _Record:
    """What is learned on the way from the caller's claim to the `Claim`."""

    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    path: str | None = None
    sha256: str | None = None
    column: str | None = None  # of the data, if it holds the labels


def read_claim(given: Any, column: str | None, data: Loaded) -> tuple[Claim, Source, str | None]:
    """Return the claim, how it was read, and the data's column that holds it, if one does."""
    record, n = _Record(), data.reading.rows
    content = _unwrap(given, data, record)
    figures = parse_figures(record.figures, n)
    if content is None:
        if not (figures.sizes or figures.dc is not None or figures.silhouette is not None):
            raise ValueError(
                "The claim holds nothing to check. Give labels, a tree, or at least one of the "
                "printed figures sizes, dc and silhouette."
            )
        claim = Claim()
    elif isinstance(content, Tree):
        claim = _tree_claim(content, data, record)
    else:
        grid = content if isinstance(content, Grid) else _as_grid(content)
        record.notes += [*grid.notes, *grid.warnings]
        linkage = None if column else _linkage(grid)
        if linkage is None:
            claim = _labels_claim(grid, column, data, record)
        else:
            claim = _tree_claim(Tree.from_linkage(linkage), data, record)
            assert claim.tree
            claim = replace(claim, rounding=printed_rounding(Hierarchy.of(claim.tree).heights))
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
    source = Source("claim", record.path, record.sha256 or _digest(claim), tuple(record.notes))
    return claim, source, record.column


def _unwrap(given: Any, data: Loaded, record: _Record) -> Any:
    """Open files and take out printed figures, until labels, a tree or nothing remains."""
    if isinstance(given, str | os.PathLike):
        path = os.fspath(given)
        if not os.path.isfile(path) and (labels := data.column(path)) is not None:  # noqa: PTH113
            return labels.reset_index(drop=True)
        if path != "-" and not Path(path).expanduser().exists():
            raise FileNotFoundError(
                f"The claim {path!r} is neither a file nor a column of the data. Check the name."
            )
        given, record.sha256 = open_claim(path, data.reading.rows)
        record.path = path
    if not isinstance(given, Mapping):
        return given
    keys = {str(key).lower(): key for key in given}
    if not keys.keys() & {*FIGURES, "labels", "tree"} or set(map(str, given)) == set(
        data.names or ()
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
    return _unwrap(content, data, record)


def _as_grid(content: Any) -> Grid:
    if isinstance(content, pd.Series):
        content = content.to_frame("" if content.name is None else content.name)
    try:
        frame = pd.DataFrame(content)
    except (TypeError, ValueError):
        raise ValueError(
            f"The claim is an unreadable object of type {type(content).__name__}. Give labels, a "
            "path, a Tree, a linkage matrix, or figures such as {'sizes': [20, 30], 'dc': '0.85'}."
        ) from None
    if index_names(frame.index) is None:
        frame = frame.reset_index(drop=True)
    if frame.empty:
        raise ValueError("The claim is empty. Give a label for each row.")
    return grid_of(frame, "Python")


def _linkage(grid: Grid) -> np.ndarray | None:
    """Return the matrix if this is a linkage, whose last merge holds every leaf."""
    counted = len(grid.columns) == 5 and not grid.headings[0]
    if len(grid.columns) - counted != 4:
        return None
    last = [as_names(column[-1:], escaped=False)[0].strip() for column in grid.columns[-4:]]
    leaves = pd.to_numeric(last[-1].replace(",", "."), errors="coerce")
    if leaves != grid.n + 1 or not all(map(is_number, last)):
        return None
    merges = replace(grid, headings=_LINKAGE_HEADINGS, columns=grid.columns[-4:])
    options = Options(kind="data", names=False, keep=_LINKAGE_HEADINGS, footer=0)
    return np.asarray(interpret(merges, options), np.float64)


def _tree_claim(tree: Tree, data: Loaded, record: _Record) -> Claim:
    rows, how = align(tree.names, tree.n, "leaves", data.names, data.reading.rows)
    recorded = f"method {tree.method}, metric {tree.metric}, stand = {tree.stand}"
    record.notes += [f"A tree of {tree.n:,} leaves, which records {recorded}", how]
    if tree.method == "linkage":
        record.notes[-2] = f"A linkage matrix of {tree.n:,} leaves"
    in_rows = replace(tree, order=rows[tree.order], names=None, seeds=None, depths=None)
    return Claim(tree=in_rows, listed=None if (np.diff(rows) > 0).all() else rows)


def _labels_claim(grid: Grid, column: str | None, data: Loaded, record: _Record) -> Claim:
    heading, cells, names = find_labels(grid, column, data)
    rows, how = align(names, len(cells), "labels", data.names, data.reading.rows)
    labels, distinct = pd.factorize(
        np.array(clean_labels(cells, rows, data), dtype=object)[np.argsort(rows)]
    )
    where = f", from the column {heading!r}" * bool(heading)
    record.notes += [f"{len(cells):,} labels in {len(distinct):,} clusters{where}", how]
    twin = data.column(heading)
    if twin is not None and np.array_equal(pd.factorize(twin)[0], labels):
        record.column = heading
        record.notes.append(
            f"The data's column {heading!r} holds these labels, and is not clustered"
        )
    listed = None if (np.diff(rows) > 0).all() else rows
    return Claim(labels.astype(np.intp), tuple(distinct), listed=listed)


def _digest(claim: Claim) -> str:
    values = claim.tree.linkage() if claim.tree else claim.labels
    payload = b"" if values is None else np.asarray(values, "<f8").tobytes()
    return hashlib.sha256(payload + repr(claim.figures).encode()).hexdigest()
