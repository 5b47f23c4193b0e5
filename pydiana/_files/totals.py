"""Rows and columns that only add up the others."""

import numpy as np

from pydiana._files import spellings
from pydiana._files.cells import Cells
from pydiana._files.parse_column import Parsed
from pydiana._files.roles import ENOUGH_ROWS

_EXACT, _ROUNDED = 1e-9, 5e-3  # relative differences
_JUDGED_COLUMNS = 20


@np.errstate(over="ignore", invalid="ignore")
def ends_in_totals(cells: Cells, columns: list[Parsed]) -> bool:
    """Whether the last row surely holds the totals or means of the rows above it."""
    n, spell = cells.n, cells.options.spell
    if n < 4:
        return False
    texts = [column.values[-1] for column in columns if column.kind == "text"]
    labels = [text for text in texts if isinstance(text, str) and text]
    labelled = bool(labels) and all(map(spellings.is_summary_label, labels))
    hits = tried = 0
    for values in [each.values for each in columns if each.kind == "numeric"][:_JUDGED_COLUMNS]:
        above, last = values[:-1][np.isfinite(values[:-1])], float(values[-1])
        if np.isfinite(last) and last and len(above) > 1:
            total = above.mean() if any(map(spellings.is_mean_label, labels)) else above.sum()
            close = abs(last - total) <= (_ROUNDED if labelled else _EXACT) * abs(last)
            # With no label to go by, a few small whole numbers could add up by chance.
            hits += bool(close and (labelled or np.count_nonzero(above) > 2))
            tried += 1
        if tried - hits > 2:
            break
    if labelled and not (hits >= (1 if n >= ENOUGH_ROWS else 2) and 2 * hits >= tried):
        cells.reading.warnings += (
            f"The last row is labelled {labels[0]!r}, but is not surely a summary of the others, "
            f"so it was kept. Leave it out with {spell('footer', 1)}.",
        )
        return False
    if labelled:
        return True
    if n < ENOUGH_ROWS or hits * n < 2 * ENOUGH_ROWS or 2 * hits <= tried:
        return False
    if texts and not labels and hits == tried and hits * n >= 4 * ENOUGH_ROWS:
        return True  # the one row without a name
    raise ValueError(
        f"The last row ({cells.row(n - 1)}) is the sum of the others, so it may be totals. "
        f"Leave it out with {spell('footer', 1)}, or keep it with {spell('footer', 0)}."
    )


@np.errstate(over="ignore", invalid="ignore")
def find_totals_column(used: dict[int, Parsed]) -> int | None:
    """Return the column that is the sum of all other numeric ones, or of its neighbours."""
    positions = [j for j, column in used.items() if column.kind == "numeric"]
    if (p := len(positions)) < 3:
        return None
    top = np.nan_to_num(np.array([used[j].values[:100] for j in positions], np.float64))
    running = np.cumsum(np.pad(top, ((1, 0), (0, 0))), axis=0)
    sums = (running[-1] - top)[:, None]
    if p <= 2 * _JUDGED_COLUMNS and top.shape[1] >= 2 * ENOUGH_ROWS:  # else chance would do it
        before, after = running[:-1, None] - running, running - running[1:, None]
        sums = np.concatenate([sums, before, after], axis=1)
    fits = (np.abs(sums - top[:, None]) <= 1e3 * _EXACT * np.abs(top[:, None])).all(axis=2)
    for at in np.flatnonzero(fits.any(axis=1)):
        values, copies = top[at], (top == top[at]).all(axis=1).sum()
        if (
            copies == 1
            and values.min() >= 0
            and np.count_nonzero(values) > 3
            and len(set(values)) > 2
        ):
            return positions[at]
    return None
