"""A table as it stands in its file, before any column is given a type or a role."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._runtime import first_number


@dataclass
class Grid:
    """Columns under their headings, with what was learned on the way.

    A column is an Arrow array of raw text, or a NumPy or pandas array where the file has types.
    """

    headings: list[str]  # "" where the file has none
    columns: list[Any]
    file_rows: NDArray[np.intp] | None = None  # as a spreadsheet numbers them
    names: list[str] | None = None  # row names that the format itself holds
    facts: dict[str, Any] = field(default_factory=dict)  # fields of the Reading
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def n(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def row(self, index: int) -> str:
        """Name a row so that the user can find it."""
        if self.file_rows is not None:
            return f"row {self.file_rows[index]}"
        return f"row {self.names[index]!r}" if self.names else f"row {index + first_number.get()}"
