"""Find the labels and the row names in a claim's table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pydiana._files import Options
from pydiana._input import Dissimilarity, Names, columns_of, index_names, is_pandas
from pydiana._runtime import listing, place

_is_label_heading = re.compile(r"(?i).*(clust|label|group|class|member).*").fullmatch
_is_numbered = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?").fullmatch
_NO_LABEL = ("", "NA", "<NA>", "NaN", "nan", "N/A", "n/a", "#N/A")


def find_labels(
    content: Any,
    column: str | None,
    names: Names,
    clustered: Sequence[str],
    set_aside: Sequence[str],
    options: Options,
) -> tuple[str, Any]:
    """Return the heading of the labels, and a Series of their text under any row names.

    `names` are the data's row names; `clustered` and `set_aside` are its headings.
    """
    import pandas as pd

    frame = _as_frame(content)
    unheaded = isinstance(frame.columns, pd.RangeIndex)
    columns = [
        ("" if unheaded else str(series.name), [_text(cell) for cell in series.tolist()])
        for series in columns_of(frame)
    ]
    if len(frame) == 1 and len(columns) > 2:  # typed on one line
        columns, frame = [("", [cells[0] for _, cells in columns])], pd.DataFrame()
    headings, texts = zip(*[each for each in columns if any(each[1])] or columns, strict=True)
    chosen = options.find(column, headings, "claim column")[0] if column else None
    listed: Any = index_names(frame.index)
    others = [j for j in range(len(texts)) if j != chosen]
    if listed is None and len(texts) > 1:
        names_at = _names_column(texts, others, names, headings[others[0]] in clustered)
        listed = None if names_at is None else texts[names_at]
        others = [j for j in others if j != names_at]
    if chosen is None:
        chosen = _labels_column(headings, others, [*clustered, *set_aside], len(frame), options)
    cells = [None if cell in _NO_LABEL else cell for cell in texts[chosen]]
    return headings[chosen], pd.Series(
        cells, frame.index if listed is None and len(frame) else listed, object
    )


def _as_frame(content: Any) -> Any:
    import pandas as pd

    if is_pandas(content, "Series"):
        content = content.to_frame("" if content.name is None else content.name)
    if isinstance(content, Dissimilarity) or np.ndim(content) not in (1, 2):
        given = content.item() if getattr(content, "shape", None) == () else content
        raise ValueError(
            f"The claim is an unreadable object of type {type(given).__name__}. Give labels, a "
            "path, a Tree, a linkage matrix, or figures such as {'sizes': [20, 30], 'dc': '0.85'}."
        )
    if (frame := pd.DataFrame(content)).empty:
        raise ValueError("The claim is empty. Give a label for each row.")
    return frame


def _text(cell: Any) -> str:
    import pandas as pd

    return "" if pd.isna(cell) else str(cell)


def clean_labels(cells: list[str], names: Sequence[str]) -> list[str]:
    """Spell each cluster one way. A slip would otherwise become a cluster of its own."""
    spelling = {cell: _plain(cell) for cell in set(cells)}
    labels = [spelling[cell] for cell in cells]
    counts = Counter(labels)
    words = [label for label in counts if not _is_numbered(label)]
    folded = Counter(word.casefold() for word in words if len(word) > 1)
    lone_word = len(words) == 1 and counts[words[0]] == 1 and len(counts) > 2
    if odd := words if lone_word else [word for word in words if folded[word.casefold()] > 1]:
        label = min(odd, key=counts.__getitem__)
        cause = "the others are numbers" if lone_word else "another differs only in letter case"
        raise ValueError(
            f"Row {place(labels.index(label), names)} has the label {label!r}, but "
            f"{cause}. Correct it or, if it is a cluster of its own, give it a number."
        )
    return labels


def _plain(cell: str) -> str:
    """Write 2.0, 2,0 and 2e0 as 2."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if re.fullmatch(r"-?\d{1,9}[.,]\d+([eE]\+?\d{1,2})?", text):
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() else text
    return text


def _names_column(
    texts: Sequence[list[str]], others: list[int], names: Names, first_is_data: bool
) -> int | None:
    """Find the column that holds most of the data's names or, failing that, leads the table."""
    known, n, first = set(names or ()), len(texts[0]), others[0]
    best = max(others, key=lambda j: len(known.intersection(texts[j])))
    if 2 * len(known.intersection(texts[best])) > n:
        return best
    return None if first_is_data or (len(texts) > 2 and 2 * len(set(texts[first])) <= n) else first


def _labels_column(
    headings: Sequence[str], others: list[int], in_data: Sequence[str], n: int, options: Options
) -> int:
    new = [j for j in others if headings[j] and headings[j] not in in_data]
    headed = [j for j in new or others if _is_label_heading(headings[j])]
    for candidates in (others, new, headed):
        if len(candidates) == 1:
            return candidates[0]
    if not any(headings):
        raise ValueError(
            f"The claim is a table of {n:,} rows and {len(headings):,} columns, which is neither "
            "one column of labels nor a linkage matrix. Give one of those."
        )
    raise ValueError(
        f"The labels could be in any of the claim's columns "
        f"{listing([repr(headings[j]) for j in others], 10)}. Name one, as in "
        f"{options.spell('claim_column', headings[others[-1]])}."
    )
