"""Find the labels and the row names in a claim's table."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from pydiana._audit.data_input import Loaded
from pydiana._files import MISSING, Grid, as_names, find, is_number, spelled
from pydiana._runtime import Indices, listing, place

_is_label_heading = re.compile(r"(?i).*(clust|label|group|class|member).*").fullmatch


def find_labels(
    grid: Grid, column: str | None, data: Loaded
) -> tuple[str, list[str], list[str] | None]:
    """Return the heading and the cells of the column of labels, and the row names if any."""
    texts = [as_names(each, escaped=grid.file_rows is not None) for each in grid.columns]
    if grid.n == 1 and len(texts) > 2:  # typed on one line
        return "", [cells[0] for cells in texts], None
    if filled := [j for j, cells in enumerate(texts) if any(cells)]:
        grid = replace(grid, headings=[grid.headings[j] for j in filled])
        texts = [texts[j] for j in filled]
    chosen = find(column, grid.headings, "claim column")[0] if column else None
    names_at = None if grid.names else _names_column(grid, texts, chosen, data)
    at = _labels_column(grid, names_at, data) if chosen is None else chosen
    return grid.headings[at], texts[at], grid.names if names_at is None else texts[names_at]


def clean_labels(cells: list[str], rows: Indices, data: Loaded) -> list[str]:
    """Spell each cluster one way. A slip would otherwise become a cluster of its own."""
    if gaps := [place(rows[i], data.names) for i, cell in enumerate(cells) if cell in MISSING]:
        raise ValueError(
            f"The claim has missing labels, for row {listing(gaps)}. Give each row a label, or "
            "drop those rows from both the data and the claim."
        )
    spelling = {cell: _plain(cell) for cell in set(cells)}
    labels = [spelling[cell] for cell in cells]
    counts = Counter(labels)
    words = [label for label in counts if not is_number(label) or "inf" in label.lower()]
    folded = Counter(word.casefold() for word in words if len(word) > 1)
    lone_word = len(words) == 1 and counts[words[0]] == 1 and len(counts) > 2
    if odd := words if lone_word else [word for word in words if folded[word.casefold()] > 1]:
        label = min(odd, key=counts.__getitem__)
        cause = "the others are numbers" if lone_word else "another differs only in letter case"
        raise ValueError(
            f"Row {place(rows[labels.index(label)], data.names)} has the label {label!r}, but "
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
    grid: Grid, texts: list[list[str]], chosen: int | None, data: Loaded
) -> int | None:
    """Find the column that holds most of the data's names or, failing that, leads the table."""
    others = [j for j in range(len(texts)) if j != chosen]
    if len(texts) == 1:
        return None
    known = set(data.names or ())
    best = max(others, key=lambda j: len(known.intersection(texts[j])))
    if 2 * len(known.intersection(texts[best])) > grid.n:
        return best
    first = others[0]
    measured = grid.headings[first] in data.reading.columns
    return None if measured or (len(texts) > 2 and 2 * len(set(texts[first])) <= grid.n) else first


def _labels_column(grid: Grid, names_at: int | None, data: Loaded) -> int:
    others = [j for j in range(len(grid.headings)) if j != names_at]
    new = [j for j in others if grid.headings[j] and data.column(grid.headings[j]) is None]
    headed = [j for j in new or others if _is_label_heading(grid.headings[j])]
    for candidates in (others, new, headed):
        if len(candidates) == 1:
            return candidates[0]
    if not any(grid.headings):
        raise ValueError(
            f"The claim is a table of {grid.n:,} rows and {len(grid.headings):,} columns, which is "
            "neither one column of labels nor a linkage matrix. Give one of those."
        )
    example = spelled("claim_column", grid.headings[others[-1]]).replace("--claim_", "--claim-")
    raise ValueError(
        f"The labels could be in any of the claim's columns "
        f"{listing([repr(grid.headings[j]) for j in others], 10)}. Name one, as in {example}."
    )
