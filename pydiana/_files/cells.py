"""From a column of raw text to numbers, logicals, dates or categories."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pydiana._files import spellings
from pydiana._files.grid import Grid
from pydiana._files.labels import name_in
from pydiana._files.options import Options, spelled
from pydiana._input import tidy
from pydiana._runtime import listing

CATEGORICAL = ("factor", "ordered", "symm", "asymm")
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 20, 20
_UNTIDY = r"^[^!-&(-~]|[^ -~]|[^!-~]$"  # may have an escape, an outer space or an accent
_MARKS = {".": "point", ",": "comma"}


class Typed(NamedTuple):
    """A column's values, and what they are."""

    kind: str  # numeric, logical, text, factor, ordered, date, empty or other
    values: Any
    problem: str | None = None  # why it cannot be clustered as it stands


def is_raw(column: Any) -> bool:
    return isinstance(column, pa.Array | pa.ChunkedArray)


def as_names(column: Any, escaped: bool) -> list[str]:
    """Return a column's cells as they are written, so that 007 and NA stay names."""
    if not is_raw(column):
        return [
            "" if pd.isna(cell) else str(cell).removesuffix(".0" if type(cell) is float else "")
            for cell in column.tolist()
        ]
    cells: list[str] = column.to_pylist()
    if escaped:
        odd = pc.match_substring_regex(column, _UNTIDY)
        for row in np.flatnonzero(odd).tolist():
            cells[row] = name_in(cells[row])
    return cells


def as_index(column: Any, escaped: bool) -> pd.Index:
    """Return `as_names` as an index, without a Python string for each if none needs changing."""
    if is_raw(column) and not pc.any(pc.match_substring_regex(column, _UNTIDY)).as_py():
        return pd.Index(column.to_pandas())
    return pd.Index(as_names(column, escaped))


def starts_with_word(column: Any) -> bool:
    first = column[0].as_py().strip() if is_raw(column) else ""
    return first not in spellings.MISSING and not spellings.is_number(first)


def _matches(cells: Any, pattern: str) -> Any:
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"), dtype=bool)


def decimal_mark(grid: Grid, columns: Sequence[Any], options: Options) -> str | None:
    """Return the mark that the cells prove, or None if they leave it open."""
    if options.decimal or not columns:
        return options.decimal
    sample = [
        c.strip() for col in columns[:_SAMPLE_COLUMNS] for c in col[:_SAMPLE_ROWS].to_pylist()
    ]
    votes = {".": 0, ",": 0}
    for cell in sample:
        if "." in cell or "," in cell:
            fits = [mark for mark, fit in spellings.is_number_with.items() if fit(cell)]
            if len(fits) == 1:
                votes[fits[0]] += 1
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)

    separator, unclear = grid.facts.get("separator"), None
    for column in columns:
        marked = pc.match_substring(column, ",")
        if separator == ";":  # only there could 1.234 be a whole number
            marked = pc.or_(marked, pc.match_substring(column, "."))
        cells = pc.utf8_trim_whitespace(column.filter(marked))
        if not len(cells):
            continue
        point, comma = (_matches(cells, spellings.NUMBER[mark]) for mark in ".,")
        if (point != comma).any():
            return "." if point.sum() > comma.sum() else ","
        if point.any():
            unclear = cells[int(point.argmax())].as_py()
    if unclear is None:
        return "."
    return "," if separator == ";" and "," in unclear else None


class Typist:
    """Gives the columns of one file their types."""

    def __init__(self, grid: Grid, options: Options, decimal: str | None) -> None:
        self.grid, self.decimal = grid, decimal
        own = [options.missing] if isinstance(options.missing, str) else options.missing
        self.own = None if own is None else ["", *map(str, own)]
        self.missing = pa.array(spellings.MISSING if self.own is None else self.own)
        self.never_numbers = pa.array([*spellings.MISSING, *(self.own or ())])
        codes = [
            text.replace(",", ".")
            for text in self.own or ()
            if re.fullmatch(r"-?\d+([.,]\d+)?", text)
        ]
        self.missing_numbers = list(map(float, codes))

    def __call__(self, column: Any, heading: str, declared: str | None) -> Typed:
        typed = self._of_text(column, heading, declared) if is_raw(column) else _of_dtype(column)
        if typed.kind != "numeric":
            return typed
        values = typed.values
        if self.missing_numbers and (coded := np.isin(values, self.missing_numbers)).any():
            values = np.where(coded, np.nan, values)
        if values.dtype.kind == "f" and np.isnan(values[0]) and np.isnan(values).all():
            return Typed("empty", values)
        if is_raw(column):
            whole = column[0].as_py().strip().lstrip("+-").isdigit()
        else:
            whole = self.grid.facts["format"] == "workbook" and values[0] % 1 == 0
        if whole and (np.abs(values) < 2**53).all() and (values == np.floor(values)).all():
            values = values.astype(np.int64)
        return Typed("numeric", values)

    def _cast(self, cells: Any) -> Any:
        """Parse plain numbers, correctly rounded. None if some cell is not one."""
        if self.decimal == ",":
            if pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        elif self.decimal is None and pc.any(pc.match_substring_regex(cells, "[.,]")).as_py():
            return None
        try:
            return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None

    def _of_text(self, column: Any, heading: str, declared: str | None) -> Typed:
        if not starts_with_word(column):
            values = self._cast(column)
            if values is None:
                cells = pc.utf8_trim_whitespace(column)
                values = self._cast(pc.if_else(pc.is_in(cells, self.never_numbers), None, cells))
            if values is not None:
                return Typed("numeric", values)

        # Judge each distinct spelling once.
        coded = pc.dictionary_encode(column)
        if isinstance(coded, pa.ChunkedArray):
            coded = coded.combine_chunks()
        codes, spelt = np.asarray(coded.indices), pc.utf8_trim_whitespace(coded.dictionary)
        absent = np.asarray(pc.is_in(spelt, self.never_numbers))
        folded = _normalized(spelt, "NFKC")  # full-width digits become ASCII
        numbers = _matches(folded, spellings.ANY_NUMBER) & ~absent
        words = ~numbers & ~absent
        measured = declared is not None and declared not in CATEGORICAL
        if not measured and numbers.sum() < words.sum():
            texts = self._texts(spelt, codes)
            if declared or texts.kind != "text" or not _has_units(spelt[:200].filter(words[:200])):
                return texts
        typed = self._numbers(folded, absent, codes, heading)
        if not typed.problem:
            return typed
        texts = self._texts(spelt, codes)
        if declared in CATEGORICAL or texts.kind != "text":
            return texts
        return texts._replace(problem=typed.problem)

    def _numbers(self, spelt: Any, absent: Any, codes: Any, heading: str) -> Typed:
        bad = ~absent & ~_matches(spelt, spellings.NUMBER[self.decimal or "."])
        if self.decimal is None:
            bad |= ~absent & _matches(spelt, ".*[.,].*")
        if bad.any():
            rows = np.flatnonzero(bad[codes])
            cell = spelt[int(codes[rows[0]])].as_py()
            return Typed("text", None, self._complaint(cell, rows, heading))
        thousands = "." if self.decimal == "," else ","
        noise = f"[{thousands}+]|{spellings.GROUPING}|{spellings.CURRENCY}"
        plain = pc.replace_substring_regex(spelt, noise, "")
        for old, new in ((",", "."), ("\u2212", "-"), ("%", "e-2")):
            plain = pc.replace_substring(plain, old, new)
        values = pc.if_else(absent, None, plain).cast(pa.float64()).to_numpy(zero_copy_only=False)
        return Typed("numeric", values[codes])

    def _complaint(self, cell: str, rows: Any, heading: str) -> str:
        where = f"In {self.grid.row(int(rows[0]))}, column {heading!r} holds {cell[:60]!r}"
        marks = f"{spelled('decimal', ',')} or {spelled('decimal', '.')}"
        as_factor = f"read the column as categories with {spelled('types', {'factor': [heading]})}"
        if not spellings.is_number(cell):
            more = f" (and {len(rows) - 1:,} more cells are not)" if len(rows) > 1 else ""
            return (
                f"{where}, which is not a number{more}. Correct it, mark it as missing with "
                f"{spelled('missing', [cell[:60]])}, or {as_factor}."
            )
        if self.decimal is None:
            return f"{where}, whose mark may set off decimals or thousands. Give {marks}."
        return (
            f"{where}, but the file is read with a decimal {_MARKS[self.decimal]}. Correct it, "
            f"give {marks}, or {as_factor}."
        )

    def _texts(self, spelt: Any, codes: Any) -> Typed:
        absent = pc.is_in(spelt, self.missing)
        known = spelt.filter(pc.invert(absent))
        if 0 < len(known) <= 12:
            seen = set(known.to_pylist())
            truths = (*spellings.TRUE, "t") if seen == {"T", "F"} else spellings.TRUE
            if seen == {"T", "F"} or {word.lower() for word in seen} <= {*truths, *spellings.FALSE}:
                truth = np.array([cell.lower() in truths for cell in spelt.to_pylist()])[codes]
                gaps = np.asarray(absent)[codes]
                return Typed(
                    "logical", pd.arrays.BooleanArray(truth, gaps) if gaps.any() else truth
                )
        dates = 2 * _matches(known[:1000], spellings.DATE).sum() > min(len(known), 1000)
        cells = pc.if_else(absent, None, _normalized(spelt, "NFC")).take(codes)
        return Typed("date" if dates else "text", cells.to_pandas().array)


def _has_units(spelt: Any) -> bool:
    """Whether words are really measurements, such as "12 kg", and not categories."""
    texts = spelt.to_pylist()
    found = [re.fullmatch(r"-?\d[\d.,]* ?(\D{1,8})", text) for text in texts]
    return len(texts) > 3 and all(found) and len({match[1] for match in found if match}) == 1


def _normalized(cells: Any, form: Any) -> Any:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    return pa.array([unicodedata.normalize(form, cell) for cell in cells.to_pylist()], pa.string())


def _of_dtype(column: Any) -> Typed:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Typed("ordered" if column.ordered else "factor", column)
    if column.dtype.kind in "biuf":
        return Typed("logical" if column.dtype.kind == "b" else "numeric", column)
    holds = pd.api.types.infer_dtype(column)
    is_date = holds.startswith(("date", "time", "period"))
    return Typed("date" if is_date else "other", column)


def as_days(typed: Typed, heading: str) -> Typed:
    """Count dates in days since 1970, as R does."""
    try:
        moments = pd.to_datetime(pd.Series(typed.values), format="ISO8601", utc=True)
    except (ValueError, TypeError):
        raise ValueError(
            f"Column {heading!r} holds dates or times such as "
            f"{str(pd.Series(typed.values).dropna().iloc[0])!r}, but only dates written like "
            "2024-01-31 can be counted in days. Rewrite them, or leave the column out."
        ) from None
    days = (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return Typed("numeric", days.to_numpy())


def as_ordered(grid: Grid, typed: Typed, heading: str, levels: Sequence[str]) -> Typed:
    order = list(dict.fromkeys(tidy(str(level)) for level in levels))
    cells = as_names(typed.values, escaped=False)
    codes = pd.Index(order).get_indexer(cells)
    unknown = (codes < 0) & ~pd.isna(typed.values)
    if unknown.any():
        row = int(unknown.argmax())
        raise ValueError(
            f"In {grid.row(row)}, column {heading!r} holds {cells[row]!r}, which is not one of "
            f"its levels ({listing(order, 10)}). Correct it, or add it to the levels."
        )
    return Typed("ordered", pd.Categorical.from_codes(codes, order, ordered=True))


def look_alikes(typed: Typed) -> tuple[str, str] | None:
    """Return two categories that differ only in case, width, spacing or a final full stop."""
    seen: dict[str, str] = {}
    for level in typed.values.unique()[:1000]:
        if isinstance(level, str):
            key = "".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
            if seen.setdefault(key, level) != level:
                return seen[key], level
    return None
