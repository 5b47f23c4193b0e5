"""From a file's cells to the DataFrame, or the distances, that they hold."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pydiana._files import roles
from pydiana._files.cells import Cells, as_written, is_text
from pydiana._files.distances import read_pairs, read_square, refuse_broken_matrix
from pydiana._files.options import Options
from pydiana._files.parse_column import Parsed, decimal_mark, parse_column
from pydiana._files.spellings import is_id_heading, is_summary_label
from pydiana._files.totals import ends_in_totals, find_totals_column
from pydiana._input import Dissimilarity, tidy, unique_names
from pydiana._runtime import listing, thread_map

_ROWS_WORTH_THREADS = 20_000


class _Choices:
    """Each column's title, and the options that name columns, resolved to positions."""

    def __init__(self, headings: list[str], options: Options) -> None:
        # The file's own headings come first: R's tables often have a real V1.
        order = sorted(range(len(headings)), key=lambda j: not headings[j])
        unique = unique_names(headings[j] or f"V{j + 1}" for j in order)
        self.titles = titles = [title for _, title in sorted(zip(order, unique, strict=True))]
        keep = list(dict.fromkeys(options.find(options.keep, titles)))
        drop = set(options.find(options.drop, titles))
        self.levels = {
            j: order for key, order in options.levels.items() for j in options.find(key, titles)
        }
        self.declared: dict[int, str] = {}
        for kind, wanted in options.types.items():
            for j in options.find(wanted, titles):
                if self.declared.setdefault(j, kind) != kind:
                    raise ValueError(
                        f"Column {titles[j]!r} is declared both {self.declared[j]} and {kind}. "
                        "Give it one type."
                    )
        self.names_at = None
        if options.names is not None and options.names is not False:
            self.names_at = options.find(options.names, titles)[0]
        self.asked_for = {*keep, *self.declared, *self.levels}
        self.wanted = [j for j in keep or range(len(titles)) if j not in drop]
        self.free = [j for j in range(len(titles)) if j not in drop and j not in self.asked_for]


def build_frame(cells: Cells) -> pd.DataFrame | Dissimilarity:
    """Type the columns and give each its role. What is decided is added to the record."""
    options, reading = cells.options, cells.reading
    choices = _Choices(cells.headings, options)
    titles, names_at = choices.titles, choices.names_at
    columns = _parse_columns(cells, choices)
    if options.kind != "data":
        wanted = {j: columns[j] for j in choices.wanted if j != names_at}
        distances = read_pairs(cells, wanted, titles) or read_square(cells, wanted, names_at)
        if distances:
            return distances
    if options.footer is None and cells.file_rows is not None and ends_in_totals(cells, columns):
        reading.warnings += (
            f"The last row ({cells.row(cells.n - 1)}) holds the totals or means of the others, "
            f"and was left out. Keep it with {options.spell('footer', 0)}.",
        )
        shorter = [column[:-1] for column in cells.columns]
        cells = replace(cells, columns=shorter, records=cells.records[:-1])
        columns = _parse_columns(cells, choices)

    names_at, used, reasons = _assign_roles(cells, columns, choices)
    index = _index(cells, names_at, titles)
    for j in used:
        columns[j] = _finish(cells, columns[j], j, choices)
    if options.kind is None:
        refuse_broken_matrix(index, [titles[j] for j in used], options)

    def frame_of(positions: Iterable[int]) -> pd.DataFrame:
        return pd.DataFrame({titles[j]: columns[j].values for j in positions}, index)

    for j in used:
        reading.columns[titles[j]] = columns[j].kind.replace("text", "factor")
        if kind := choices.declared.get(j):
            reading.columns[titles[j]] = kind
            reading.types.setdefault(kind, []).append(titles[j])
        if gaps := int(pd.isna(columns[j].values).sum()):
            reading.missing[titles[j]] = gaps
    reading.set_aside = {titles[j]: reason for j, reason in reasons.items()}
    reading.aside = frame_of(reasons)
    return frame_of(used)


def _parse_columns(cells: Cells, choices: _Choices) -> list[Parsed]:
    # Names such as "1,5" and categories say nothing about the decimal mark.
    telling = [
        cells.columns[j]
        for j in choices.wanted
        if is_text(cells.columns[j]) and j != choices.names_at
        if choices.declared.get(j) != "factor"
    ]
    reading = cells.reading
    known = cells.options.decimal or reading.decimal
    reading.decimal = known or (decimal_mark(telling, reading.separator) if telling else None)

    def parse(j: int) -> Parsed:
        declared = "ordered" if j in choices.levels else choices.declared.get(j)
        return parse_column(cells, j, choices.titles[j], declared)

    return thread_map(parse, range(len(cells.columns)), -1 if cells.n > _ROWS_WORTH_THREADS else 1)


def _assign_roles(
    cells: Cells, columns: list[Parsed], choices: _Choices
) -> tuple[int | None, list[int], dict[int, str]]:
    """Return the column of names, those to cluster, and the reason for leaving out the rest."""
    options, names_at = cells.options, choices.names_at
    free = {j: columns[j] for j in choices.free if j != names_at}
    reasons = {j: why for j in free if (why := roles.reason_to_set_aside(cells, j, free[j]))}
    if options.names is None and cells.names is None and len(columns) > 1:
        names_at = roles.find_names(cells, free, reasons)
    wanted = [j for j in choices.wanted if j != names_at]
    used = [j for j in wanted if j not in reasons]
    if len(used) > 1:
        unsettled = {j: columns[j] for j in used if j in free}
        named = names_at is not None or cells.names is not None or options.names is False
        doubts = dict(roles.find_doubts(cells, unsettled, named))
        total = None if doubts else find_totals_column({j: columns[j] for j in used})
        if total is not None and total in free:
            doubts[total] = "is the sum of other columns, so it may be totals"
        if options.keep_doubtful:
            cells.reading.doubtful = tuple(choices.titles[j] for j in doubts)
            cells.reading.notes += tuple(
                f"Column {choices.titles[j]!r} {why}. It is tried both ways."
                for j, why in doubts.items()
            )
        elif doubts:
            asked = [
                _question(cells, j, columns[j], choices, why, named) for j, why in doubts.items()
            ]
            raise ValueError(" ".join(asked[:3]))
    # 1, 2, 3 is data if there is no other.
    used = used or [j for j in wanted if columns[j].kind in ("numeric", "text")][-1:]
    if not used:
        raise ValueError(
            "No column is left to cluster once names, dates and empty or dropped columns are set "
            f"aside. Check the separator, or choose columns with {options.spell('keep', ['a'])}."
        )
    taken, chosen = {*used, names_at}, set(wanted)
    aside = [j for j in range(len(columns)) if j not in taken]
    return names_at, used, {j: reasons[j] if j in chosen else "as asked" for j in aside}


def _question(
    cells: Cells, j: int, column: Parsed, choices: _Choices, why: str, named: bool
) -> str:
    spell, title = cells.options.spell, choices.titles[j]
    kind = "numeric" if column.kind == "numeric" else "factor"
    as_names = "" if named or j else f" name the rows by it with {spell('names', title)},"
    return (
        f"Column {title!r} {why}. Leave it out with {spell('drop', [title])},{as_names} or cluster "
        f"it with {spell('types', {kind: [title]})}."
    )


def _index(cells: Cells, names_at: int | None, titles: list[str]) -> pd.Index:
    if names_at is not None:
        heading = cells.headings[names_at]
        index = cells.texts(names_at).rename(heading or None)
        cells.reading.names_from = heading or f"the unheaded column {titles[names_at]}"
    elif cells.names is not None and cells.options.names is not False:
        index = pd.Index(cells.names)
    else:
        return pd.RangeIndex(cells.n) if cells.records[-1] < cells.n else pd.Index(cells.records)
    ends = [*index[:3], *index[-10:-1]]  # the last row has been judged by its numbers
    if summary := next(filter(is_summary_label, ends), None):
        cells.reading.warnings += (
            f"Row {summary!r} is named like a summary of the others, but was kept. Remove it if "
            "it is one.",
        )
    if len(index.array.unique()) < len(index):
        repeated = listing(list(map(repr, index[index.duplicated()].unique())))
        cells.reading.warnings += (
            f"Some rows share a name: {repeated}. All were kept, so join labels by their order. "
            f"If these are no names, give {cells.options.spell('names', False)}.",
        )
    return index


def _finish(cells: Cells, column: Parsed, position: int, choices: _Choices) -> Parsed:
    """Check a column that will be clustered, and apply what the user said of it."""
    if column.problem:
        raise ValueError(column.problem)
    title, declared = choices.titles[position], choices.declared.get(position)
    spell, reading = cells.options.spell, cells.reading
    if position in choices.levels:
        return _as_ordered(cells, column, title, choices.levels[position])
    if column.kind == "date":
        if declared == "factor":
            return Parsed("factor", pd.Categorical(column.values))
        reading.notes += (f"The dates of {title} are counted in days since 1970",)
        return _as_days(column, title)
    if column.kind == "empty":
        return Parsed("numeric", np.full(cells.n, np.nan))
    if column.kind == "text":
        found = [level for level in column.values.unique()[:1000] if isinstance(level, str)]
        if declared == "ordered" and len(found) > 2:
            raise ValueError(
                f"Column {title!r} is declared ordered, but text has no order of its own. List "
                f"its levels from lowest to highest, as in {spell('levels', {title: found[:10]})}."
            )
        seen: dict[str, str] = {}
        for level in found:
            key = "".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
            if seen.setdefault(key, level) != level:
                reading.warnings += (
                    f"Column {title!r} holds both {seen[key]!r} and {level!r}, which count as "
                    "different categories. If they are the same, spell them alike.",
                )
                break
    elif column.kind == "numeric" and position not in choices.asked_for and is_id_heading(title):
        reading.warnings += (
            f"Column {title!r} is named like an identifier, but its numbers repeat or have gaps "
            f"or decimals, so it is clustered. Leave it out with {spell('drop', [title])}.",
        )
    return column


def _as_days(column: Parsed, title: str) -> Parsed:
    """Count dates in days since 1970, as R does."""
    dates = pd.Series(column.values)
    try:
        moments = pd.to_datetime(dates, format="ISO8601", utc=True)
    except (ValueError, TypeError):
        raise ValueError(
            f"Column {title!r} holds dates or times such as {str(dates.dropna().iloc[0])!r}, but "
            "only dates written like 2024-01-31 can be counted in days. Rewrite them, or leave "
            "the column out."
        ) from None
    days = (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return Parsed("numeric", days.to_numpy())


def _as_ordered(cells: Cells, column: Parsed, title: str, levels: Sequence[str]) -> Parsed:
    order = list(dict.fromkeys(tidy(str(level)) for level in levels))
    texts = as_written(column.values)
    codes = pd.Index(order).get_indexer(texts)
    if (unknown := (codes < 0) & ~pd.isna(column.values)).any():
        row = int(unknown.argmax())
        raise ValueError(
            f"In {cells.row(row)}, column {title!r} holds {texts[row]!r}, which is not one of "
            f"its levels ({listing(order, 10)}). Correct it, or add it to the levels."
        )
    return Parsed("ordered", pd.Categorical.from_codes(codes, order, ordered=True))
