"""The record of how a file was read."""

from dataclasses import dataclass, field, fields
from typing import Any

from pydiana._runtime import counted, listing

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", ".": "point"}


@dataclass(kw_only=True)
class Reading:
    """What the reader found and decided, filled in as it goes, for the terminal and reports."""

    source: str
    sha256: str = ""  # of the bytes as stored
    format: str = "text"  # or workbook, Parquet, npy or rds
    kind: str = "data"  # or distances
    rows: int = 0
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # as a spreadsheet numbers it
    names_from: str | None = None  # the heading of the column that names the rows
    columns: dict[str, str] = field(default_factory=dict)  # each one's type, by R's name
    types: dict[str, list[str]] = field(default_factory=dict)  # those declared, for daisy
    missing: dict[str, int] = field(default_factory=dict)  # counts, where not 0
    set_aside: dict[str, str] = field(default_factory=dict)  # each column's reason
    doubtful: tuple[str, ...] = ()  # kept, though they may be no measurements
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # guesses that may be wrong
    aside: Any = field(default=None, repr=False, compare=False)  # DataFrame of `set_aside`

    def as_dict(self) -> dict[str, Any]:
        """Return everything but the values set aside, ready for JSON."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}

    def lines(self) -> list[str]:
        """Return the record as a headline and a few lines of detail."""
        if self.kind == "distances":
            size = f"distances between {counted(self.rows, 'object')}"
        else:
            size = f"{counted(self.rows, 'row')}, {counted(len(self.columns), 'column')}"
        lines = [f"Read {self.source}: {size}", f"Format: {', '.join(self._format())}"]
        if self.names_from is not None:
            lines.append(f"Row names: {self.names_from}")
        for kind in dict.fromkeys(self.columns.values()):
            names = [name for name, each in self.columns.items() if each == kind]
            lines.append(f"{kind.capitalize()}: {listing(names, 12)}")
        if self.missing:
            counts = [f"{name} ({count:,})" for name, count in self.missing.items()]
            lines.append(f"Missing values: {listing(counts, 12)}")
        if self.set_aside:
            reasons = [f"{name} ({reason})" for name, reason in self.set_aside.items()]
            lines.append(f"Set aside: {listing(reasons, 12)}")
        lines += [*self.notes, *(f"Warning: {warning}" for warning in self.warnings)]
        # A heading may hold line breaks or a terminal's control codes.
        return ["".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines]

    def _format(self) -> list[str]:
        parts = [self.format if self.encoding is None else f"{self.encoding} text"]
        if self.sheet is not None:
            parts.append(f"sheet {self.sheet!r}")
        if self.separator is not None:
            parts.append(f"{_MARKS.get(self.separator, repr(self.separator))}-separated")
        if self.decimal is not None and self.format == "text":
            parts.append(f"decimal {_MARKS[self.decimal]}")
        if self.format in ("text", "workbook"):
            parts.append(f"header in row {self.header_row}" if self.header_row else "no header")
        return parts
