"""From a column of cells to numbers, logicals, dates or categories."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pydiana._files import spellings
from pydiana._files.cells import Cells, is_text
from pydiana._input import content_of

_CATEGORICAL = ("factor", "ordered", "symm", "asymm")
_JUDGED_SPELLINGS = 1000


@dataclass(frozen=True)
class Parsed:
    """A column's values, and what they are."""

    kind: str  # numeric, logical, text, factor, ordered, date, empty or other
    values: Any
    problem: str | None = None  # why it cannot be clustered as it stands

    @cached_property
    def distinct(self) -> float:
        """The share of the rows that bring a new value."""
        return int(pd.Series(self.values, copy=False).nunique(dropna=False)) / len(self.values)


def _matches(texts: Any, pattern: str) -> Any:
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"), dtype=bool)


def _normalized(texts: Any, form: Any) -> Any:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    return pa.array([unicodedata.normalize(form, text) for text in texts.to_pylist()], pa.string())


def decimal_mark(columns: Sequence[Any], separator: str | None) -> str | None:
    """Return the mark that these columns of text prove, or None if they leave it open."""
    unclear = ""
    sample = [cell for column in columns[:20] for cell in column[:20].to_pylist()]
    for at, texts in enumerate((pa.array(sample, pa.string()), *columns)):
        marked = pc.match_substring(texts, ",")
        if separator == ";" or not at:  # 1.234 is whole only between semicolons
            marked = pc.or_(marked, pc.match_substring(texts, "."))
        if not len(texts := pc.utf8_trim_whitespace(texts.filter(marked))):
            continue
        point, comma = (_matches(texts, spellings.NUMBER[mark]) for mark in ".,")
        if (point != comma).any():
            return "." if point.sum() > comma.sum() else ","
        unclear += "".join(texts.filter(point)[:100].to_pylist())
    if separator == ";" and unclear:
        return "," if "," in unclear else None
    return None if "," in unclear else "."


def parse_column(cells: Cells, position: int, title: str, declared: str | None) -> Parsed:
    """Give a column its type. The decimal mark is the one in the record."""
    column = cells.columns[position]
    parsed = _of_text(cells, column, title, declared) if is_text(column) else _of_dtype(column)
    if parsed.kind != "numeric":
        return parsed
    values = parsed.values
    codes = [text for text in cells.options.missing or () if re.fullmatch(r"-?\d+([.,]\d+)?", text)]
    if codes and (coded := np.isin(values, [float(c.replace(",", ".")) for c in codes])).any():
        values = np.where(coded, np.nan, values)
    if values.dtype.kind == "f" and np.isnan(values[0]) and np.isnan(values).all():
        return Parsed("empty", values)
    whole = is_text(column) and column[0].as_py().strip().lstrip("+-").isdigit()
    if whole and (np.abs(values) < 2**53).all() and (values == np.floor(values)).all():
        values = values.astype(np.int64)
    return Parsed("numeric", values)


def _of_dtype(column: Any) -> Parsed:
    if column.dtype.kind in "biuf":
        return Parsed("logical" if column.dtype.kind == "b" else "numeric", column)
    if (holds := content_of(column)) == "category":
        return Parsed("ordered" if column.ordered else "factor", column)
    return Parsed("date" if holds.startswith(("date", "time", "period")) else "other", column)


def _plain_numbers(texts: Any, decimal: str | None) -> Any:
    """Parse numbers that have no ornament, correctly rounded. None if some cell is not one."""
    if decimal != ".":
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = pc.replace_substring(texts, ",", ".") if decimal else texts
    try:
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _of_text(cells: Cells, column: Any, title: str, declared: str | None) -> Parsed:
    decimal, first = cells.reading.decimal, column[0].as_py().strip()
    gaps = (*spellings.MISSING, *(cells.options.missing or ()))
    if first in gaps or spellings.is_number(first):
        if (values := _plain_numbers(column, decimal)) is None:
            texts = pc.utf8_trim_whitespace(column)
            values = _plain_numbers(
                pc.if_else(pc.is_in(texts, pa.array(gaps)), None, texts), decimal
            )
        if values is not None:
            return Parsed("numeric", values)

    # Judge each distinct spelling once.
    coded = pc.dictionary_encode(column)
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    codes, distinct = np.asarray(coded.indices), pc.utf8_trim_whitespace(coded.dictionary)
    absent = np.asarray(pc.is_in(distinct, pa.array(gaps)))
    categories = _categories(distinct, codes, cells.options.missing or spellings.MISSING)
    if declared is None or declared in _CATEGORICAL:
        judged = _normalized(distinct.filter(~absent)[:_JUDGED_SPELLINGS], "NFKC")
        if not _are_measurements(judged):
            return categories
    distinct = _normalized(distinct, "NFKC")  # full-width digits become ASCII
    bad = ~absent & ~_matches(distinct, spellings.NUMBER[decimal or "."])
    if decimal is None:
        bad |= ~absent & _matches(distinct, ".*[.,].*")
    if bad.any():
        if declared in _CATEGORICAL or (categories.kind != "text" and title):
            return categories
        rows = np.flatnonzero(bad[codes])
        cell = column[int(rows[0])].as_py().strip()
        return replace(categories, problem=_complaint(cells, cell[:60], rows, title))
    noise = f"[{'.' if decimal == ',' else ','}+]|{spellings.GROUPING}|{spellings.CURRENCY}"
    plain = pc.replace_substring_regex(distinct, noise, "")
    for old, new in ((",", "."), ("\u2212", "-"), ("%", "e-2")):
        plain = pc.replace_substring(plain, old, new)
    return Parsed("numeric", _plain_numbers(pc.if_else(absent, None, plain), ".")[codes])


def _are_measurements(distinct: Any) -> bool:
    """Whether these spellings are mostly numbers, limits ("<5") or amounts ("12 kg")."""
    numbers = _matches(distinct, spellings.ANY_NUMBER).sum()
    limits = _matches(distinct, spellings.CENSORED).sum() if numbers else 0
    annotated = _matches(distinct, spellings.ANNOTATED).sum() if len(distinct) > 3 else 0
    if 2 * (numbers + limits + annotated) >= len(distinct):
        return True
    words = [text for text in distinct[:200].to_pylist() if not spellings.is_number(text)]
    found = [re.fullmatch(r"-?\d[\d.,]* ?([^\d_]{1,8})", text) for text in words]
    return len(words) > 3 and all(found) and len({match[1] for match in found if match}) == 1


def _categories(distinct: Any, codes: Any, missing: Sequence[str]) -> Parsed:
    absent = pc.is_in(distinct, pa.array(missing))
    known = distinct.filter(pc.invert(absent))[:_JUDGED_SPELLINGS]
    seen = set(known[:13].to_pylist())
    truths = (*spellings.TRUE, "t") if seen == {"T", "F"} else spellings.TRUE
    if seen == {"T", "F"} or (seen and set(map(str.lower, seen)) <= {*truths, *spellings.FALSE}):
        truth = np.array([cell.lower() in truths for cell in distinct.to_pylist()])[codes]
        gaps = np.asarray(absent)[codes]
        return Parsed("logical", pd.arrays.BooleanArray(truth, gaps) if gaps.any() else truth)
    dates = 2 * _matches(known, spellings.DATE).sum() > len(known)
    texts = pc.if_else(absent, None, _normalized(distinct, "NFC")).take(codes)
    return Parsed("date" if dates else "text", texts.to_pandas().array)


def _complaint(cells: Cells, cell: str, rows: Any, title: str) -> str:
    spell, decimal = cells.options.spell, cells.reading.decimal
    where = (
        f"In {cells.row(int(rows[0]))}, {f'column {title!r}' if title else 'a cell'} holds {cell!r}"
    )
    marks = f"{spell('decimal', ',')} or {spell('decimal', '.')}"
    as_factor = f", or read the column as categories with {spell('types', {'factor': [title]})}"
    others = as_factor * bool(title) + "."
    if not spellings.is_number(cell):
        more = f" (and {len(rows) - 1:,} more cells are not)" if len(rows) > 1 else ""
        if len(rows) == cells.n:
            others += f" If it names the rows, give {spell('names', title)}."
        elif rows[0] == 0 and cells.reading.header_row:
            others += f" If the row holds units, give {spell('units', True)}."
        missing = f"mark it as missing with {spell('missing', [cell])}"
        return f"{where}, which is not a number{more}. Correct it, {missing}{others}"
    if decimal is None:
        return f"{where}, whose mark may set off decimals or thousands. Give {marks}."
    mark = "point" if decimal == "." else "comma"
    return f"{where}, but the file is read with a decimal {mark}. Correct it, give {marks}{others}"
