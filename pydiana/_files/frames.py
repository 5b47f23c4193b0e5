"""From a grid to the DataFrame or dissimilarity that it holds."""

from typing import Any

import numpy as np
import pandas as pd

from pydiana._files import cells, roles
from pydiana._files.cells import Typed
from pydiana._files.grid import Grid
from pydiana._files.matrices import as_distances
from pydiana._files.options import Options, find, spelled
from pydiana._files.spellings import is_id_heading
from pydiana._input import Dissimilarity, unique_names
from pydiana._runtime import listing, thread_map

_ROWS_WORTH_THREADS = 20_000


class _Choices:
    """The options that name columns, with each name resolved to a position."""

    def __init__(self, titles: list[str], options: Options) -> None:
        self.keep = list(dict.fromkeys(find(options.keep, titles)))
        self.drop = set(find(options.drop, titles))
        self.levels = {
            j: levels for column, levels in options.levels.items() for j in find(column, titles)
        }
        self.declared: dict[int, str] = {}
        for kind, wanted in options.types.items():
            for j in find(wanted, titles):
                if self.declared.setdefault(j, kind) != kind:
                    raise ValueError(
                        f"Column {titles[j]!r} is declared both {self.declared[j]} and {kind}. "
                        "Give it one type."
                    )
        named = options.names is not None and options.names is not False
        self.names_at = find(options.names, titles)[0] if named else None  # type: ignore[arg-type]
        self.asked_for = {*self.keep, *self.declared, *self.levels}
        self.wanted = [j for j in self.keep or range(len(titles)) if j not in self.drop]


def interpret(grid: Grid, options: Options) -> pd.DataFrame | Dissimilarity:
    """Type the columns and give each its role. What is decided is added to the grid's facts."""
    if not grid.n:
        raise ValueError("It has no rows or no columns. Save it again.")
    titles = _titles(grid.headings)
    choices = _Choices(titles, options)
    columns = _type_columns(grid, titles, choices, options)
    if options.kind != "data":
        square = {j: columns[j] for j in choices.wanted}
        distances = as_distances(grid, square, choices.names_at, options.kind)
        if distances is not None:
            return distances
    if options.footer is None and grid.file_rows is not None and _drop_summary(grid, columns):
        columns = _type_columns(grid, titles, choices, options)

    names_at = choices.names_at
    if options.names is None and grid.names is None and len(columns) > 1:
        free = {j: c for j, c in enumerate(columns) if j not in choices.asked_for | choices.drop}
        names_at = roles.find_names(grid, free)
    index = _index(grid, names_at, titles, options)
    used, reasons = _select(grid, columns, names_at, choices)
    for j in used:
        columns[j] = _finish(grid, columns[j], titles[j], j, choices)

    def frame_of(positions: Any) -> pd.DataFrame:
        return pd.DataFrame({titles[j]: columns[j].values for j in positions}, index)

    declared = {j: kind for j, kind in choices.declared.items() if j in used}
    gaps = {titles[j]: int(pd.isna(columns[j].values).sum()) for j in used}
    grid.facts |= {
        "columns": {
            titles[j]: declared.get(j) or columns[j].kind.replace("text", "factor") for j in used
        },
        "types": {
            kind: [titles[j] for j in declared if declared[j] == kind] for kind in declared.values()
        },
        "missing": {title: count for title, count in gaps.items() if count},
        "set_aside": {titles[j]: reason for j, reason in reasons.items()},
        "aside": frame_of(reasons),
    }
    return frame_of(used)


def _titles(headings: list[str]) -> list[str]:
    """Name every column. The file's own headings come first: R's tables often have a real V1."""
    order = sorted(range(len(headings)), key=lambda j: not headings[j])
    titles = unique_names(headings[j] or f"V{j + 1}" for j in order)
    return [title for _, title in sorted(zip(order, titles, strict=True))]


def _type_columns(
    grid: Grid, titles: list[str], choices: _Choices, options: Options
) -> list[Typed]:
    # Names such as "1,5" and categories say nothing about the decimal mark.
    telling = [
        grid.columns[j]
        for j in choices.wanted
        if cells.is_raw(grid.columns[j])
        and j != choices.names_at
        and choices.declared.get(j) != "factor"
    ]
    grid.facts["decimal"] = cells.decimal_mark(grid, telling, options)
    typist = cells.Typist(grid, options, grid.facts["decimal"])

    free = (
        options.names is None and grid.names is None and 0 not in choices.asked_for | choices.drop
    )
    surely_names = free and roles.heads_names(grid) and cells.starts_with_word(grid.columns[0])

    def type_column(j: int) -> Typed:
        if j == 0 and surely_names:  # judging each distinct name would take longer than all else
            return Typed("text", grid.columns[0].to_pandas().array)
        declared = "ordered" if j in choices.levels else choices.declared.get(j)
        return typist(grid.columns[j], titles[j], declared)

    return thread_map(type_column, range(len(titles)), None if grid.n > _ROWS_WORTH_THREADS else 1)


def _drop_summary(grid: Grid, columns: list[Typed]) -> bool:
    if not roles.ends_in_summary(grid, columns):
        return False
    grid.warnings.append(
        f"The last row ({grid.row(grid.n - 1)}) holds the totals or means of the others, and was "
        f"left out. Keep it with {spelled('footer', 0)}."
    )
    grid.columns = [column[:-1] for column in grid.columns]
    return True


def _index(grid: Grid, names_at: int | None, titles: list[str], options: Options) -> pd.Index:
    if names_at is not None:
        index = cells.as_index(grid.columns[names_at], escaped=grid.file_rows is not None)
        heading = grid.headings[names_at]
        grid.facts["names_from"] = heading or f"the unheaded column {titles[names_at]}"
    elif grid.names is not None and options.names is not False:
        index, heading = pd.Index(grid.names), ""
    else:
        return pd.RangeIndex(grid.n)
    index.name = heading or None
    if len(index.array.unique()) < len(index):
        repeated = list(map(repr, index[index.duplicated()].unique()))
        grid.warnings.append(f"Some rows share a name: {listing(repeated)}. All were kept.")
    return index


def _select(
    grid: Grid, columns: list[Typed], names_at: int | None, choices: _Choices
) -> tuple[list[int], dict[int, str]]:
    """Return the columns to cluster, and the reason for leaving out each of the rest."""
    wanted = [j for j in choices.wanted if j != names_at]
    guesses = {
        j: roles.reason_to_set_aside(grid, j, columns[j])
        for j in wanted
        if j not in choices.asked_for
    }
    used = [j for j in wanted if not guesses.get(j)]
    if not used:  # 1, 2, 3 is data if there is no other
        used = [j for j in wanted if guesses[j] not in ("no values", "dates", "not plain values")][
            -1:
        ]
    if not used:
        raise ValueError(
            "No column is left to cluster once names, dates and empty or dropped columns are set "
            f"aside. Check the separator, or choose columns with {spelled('keep', ['a', 'b'])}."
        )
    taken = {*used, names_at}
    return used, {j: guesses.get(j) or "as asked" for j in range(len(columns)) if j not in taken}


def _finish(grid: Grid, column: Typed, title: str, position: int, choices: _Choices) -> Typed:
    """Check a column that will be clustered, and apply what the user said of it."""
    if column.problem:
        raise ValueError(column.problem)
    declared = choices.declared.get(position)
    if position in choices.levels:
        return cells.as_ordered(grid, column, title, choices.levels[position])
    if column.kind == "date":
        if declared == "factor":
            return Typed("factor", pd.Categorical(column.values))
        grid.notes.append(f"The dates of {title} are counted in days since 1970")
        return cells.as_days(column, title)
    if column.kind == "empty":
        return Typed("numeric", np.full(grid.n, np.nan))
    if column.kind == "text":
        if declared == "ordered" and len(found := pd.Series(column.values).dropna().unique()) > 2:
            example = spelled("levels", {title: list(found[:10])})
            raise ValueError(
                f"Column {title!r} is declared ordered, but text has no order of its own. "
                f"List its levels from lowest to highest, as in {example}."
            )
        if alike := cells.look_alikes(column):
            grid.warnings.append(
                f"Column {title!r} holds both {alike[0]!r} and {alike[1]!r}, which count as "
                "different categories. If they are the same, spell them alike."
            )
    elif column.kind == "numeric" and position not in choices.asked_for and is_id_heading(title):
        grid.warnings.append(
            f"Column {title!r} is named like an identifier, but its numbers repeat or have gaps "
            f"or decimals, so it is clustered. Leave it out with {spelled('drop', [title])}."
        )
    return column
