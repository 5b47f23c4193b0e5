"""What `validate` returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydiana._analysis import Result
from pydiana._runtime import Doubles, counted, display, listing, truth_value
from pydiana._tree import Ancestry, Nesting, Tree

Verdict = Literal["agrees", "differs_on_ties", "differs"]
_SHOWN_VALUES, _SHOWN_MEMBERS = 400, 12


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """The verdict on an implementation. It is true in an ``if`` or ``assert`` when that "agrees".

    Attributes
    ----------
    verdict : {"agrees", "differs_on_ties", "differs"}
        "agrees" if every tree is R's hierarchy. "differs_on_ties" if some are not, but DIANA gives
        each of them when ties, or near ties that rounding decides, fall another way.
    example : ndarray or None
        The smallest argument found that shows the difference.
    expected, found : Tree or None
        R's tree of the example, and the function's if it gave one.
    error : str or None
        What the function raised or returned instead of a tree.
    mistakes : dict
        A sentence for each known mistake that explains the answers, under one of the keys
        "splinter_never_grows", "wrong_seed", "wrong_moves", "wrong_cluster_next",
        "heights_not_diameters", "other_distance", "agglomerative", "identical_rows",
        "ties_broken_otherwise" and "rounding".
    notes : tuple of str
        Harmless differences from R, unless the verdict is "differs".
    inputs : dict
        For the "plain" and the "tied" inputs: how many gave R's hierarchy, and how many were
        tried. The run ends at the first that "differs".
    """

    verdict: Verdict
    example: Doubles | None
    expected: Tree | None
    found: Tree | None
    error: str | None
    mistakes: dict[str, str]
    notes: tuple[str, ...]
    inputs: dict[str, tuple[int, int]]

    def __bool__(self) -> bool:
        return self.verdict == "agrees"

    def check(self, *, allow_ties: bool = False) -> None:
        """Fail a test with the whole report, unless the verdict is "agrees".

        Parameters
        ----------
        allow_ties : bool, default False
            Accept "differs_on_ties" too.

        Raises
        ------
        AssertionError
        """
        __tracebackhide__ = True  # pytest then points at the caller's line
        if not (truth_value(allow_ties, "allow_ties") and self.verdict != "differs") and not self:
            raise AssertionError(repr(self))

    def _sections(self) -> Iterator[display.Section]:
        counts = " and ".join(
            f"{same:,} of {counted(tried, f'{kind} input')}"
            for kind, (same, tried) in self.inputs.items()
            if tried
        )
        rest = ""
        if self.verdict == "differs_on_ties":
            rest = " Rounding and ties account for all the others."
        elif self.verdict == "differs" and all(same == n for same, n in self.inputs.values()):
            rest = " But it lists the splits in another order."
        yield display.Section(f"{self.verdict}: the function gave R's hierarchy on {counts}.{rest}")
        yield from (display.Section(f"Mistake: {words}") for words in self.mistakes.values())
        yield from (display.Section(f"Note: {note}") for note in self.notes)
        if self.example is None or self.expected is None:
            return
        shown = self.example.tolist() if self.example.size <= _SHOWN_VALUES else "see .example"
        yield display.Section(f"Smallest example, of {self.expected.n:,} rows: {shown}")
        if self.error:
            yield display.Section(f"The function {self.error}")
        columns = {"R": _splits(self.expected, "splits")}
        if self.found:
            columns["The function"] = _splits(self.found, "r")
        lines = [sum(cells, ()) for cells in zip(*columns.values(), strict=True)]
        brief = [[c if isinstance(c, str) else f"{c:.7g}" for c in line] for line in lines]
        alike = all(line[:2] == line[2:] for line in brief)  # then only more digits tell them apart
        header = [cell for name in columns for cell in (f"{name} splits", "at")]
        yield display.Section("", header, lines if alike else brief)


def _splits(tree: Tree, nesting: Nesting) -> list[tuple[str, float]]:
    nodes, lines = Ancestry.of(tree, nesting), []
    for children, height in zip(nodes.children, nodes.height[tree.n :].tolist(), strict=True):
        parts = sorted(sorted(nodes.rows(child).tolist()) for child in children)
        lines.append((" | ".join(listing(part, _SHOWN_MEMBERS) for part in parts), height))
    return lines[::-1]
