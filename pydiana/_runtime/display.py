"""How a result shows itself: the same sections as text in a terminal and as HTML in a notebook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

SHOWN_ROWS = 30
_WHOLE = re.compile(r"0|[1-9][0-9]{0,17}")
_NUMBER = re.compile(r"[-+<>]?[\d,.]*(e[-+]?\d+)?%?( \*)?|nan|-?inf")


def row_index(names: Sequence[str] | None) -> list[str] | list[int] | None:
    """Return names for a DataFrame. Whole numbers, which a filtered frame has, are so again."""
    if names is None:
        return None
    return list(map(int, names)) if all(map(_WHOLE.fullmatch, names)) else list(names)


class Section(NamedTuple):
    """A sentence, a table, or a table under its sentence. Cells are shown as ``str`` gives them."""

    caption: str = ""
    header: Sequence[object] = ()
    rows: Iterable[Sequence[object]] = ()
    length: int | None = None  # of the whole table, if `rows` holds only its first

    def cells(self) -> tuple[list[list[str]], str]:
        """Return the header and the first rows as text, and the words for the rest."""
        rows = iter(self.rows)
        shown = list(islice(rows, SHOWN_ROWS))
        more = sum(1 for _ in rows) if self.length is None else self.length - len(shown)
        lines = [list(map(str, line)) for line in (self.header, *shown)]
        return lines, f"and {more:,} more" if more else ""

    def text(self) -> str:
        lines, more = self.cells()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join(filter(None, (self.caption, *table, more)))

    def html(self) -> str:
        lines, more = self.cells()
        sides = [
            "right" if all(map(_NUMBER.fullmatch, column[1:])) else "left"
            for column in zip(*lines, strict=True)
        ]

        def row(tag: str, line: list[str]) -> str:
            pairs = zip(sides, map(escape, line), strict=True)
            cells = (f'<{tag} style="text-align:{side}">{cell}</{tag}>' for side, cell in pairs)
            return f"<tr>{''.join(cells)}</tr>"

        head, body = row("th", lines[0]), "".join(row("td", line) for line in lines[1:])
        # Notebooks style the class that pandas uses.
        table = f'<table class="dataframe"><thead>{head}</thead><tbody>{body}</tbody></table>'
        above, below = (f"<p>{escape(text)}</p>" if text else "" for text in (self.caption, more))
        return above + table * bool(self.header) + below


class Tabular:
    """Gives a class its ``repr`` and its notebook view, from the sections that it yields."""

    def _sections(self) -> Iterator[Section]:
        raise NotImplementedError

    def __repr__(self) -> str:
        parts = (("\n\n" if part.header else "\n") + part.text() for part in self._sections())
        return "".join(parts).lstrip("\n")

    def _repr_html_(self) -> str:
        # The classes keep MathJax from reading a name such as $x$ as mathematics.
        parts = "".join(part.html() for part in self._sections())
        return f'<div class="tex2jax_ignore mathjax_ignore">{parts}</div>'
