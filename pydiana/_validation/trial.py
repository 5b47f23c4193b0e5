"""One call of the function under test, and how its answer stands to R's."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, Literal

import numpy as np

from pydiana._comparison import compare
from pydiana._dissimilarity import dist
from pydiana._divisive import diana
from pydiana._runtime import Doubles
from pydiana._tree import Tree, lowest_first
from pydiana._validation.answer import read_answer
from pydiana._validation.rules import Splitting, Undecided, any_tie_break, follows
from pydiana._validation.time_limit import OutOfTime, call_within

# As shares of the largest distance: another order of adding, and single precision.
LAST_BITS, ROUNDING = 1e-12, 1e-6
_TIMED_ROWS = 50  # a larger table gets more time, as most implementations are cubic


@dataclass(frozen=True, eq=False)
class Trial:
    """`outcome` is "tie" for another tree that DIANA can give, and "wrong" for one it cannot."""

    table: Doubles
    argument: Doubles
    square: Doubles
    expected: Tree
    outcome: Literal["same", "tie", "wrong", "failed"] = "failed"
    found: Tree | None = None
    failure: str = ""  # its kind, which shrinking keeps
    error: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def slack(self) -> float:
        """How far rounding may move a distance."""
        return ROUNDING * float(self.square.max() or np.abs(self.table).max())

    @property
    def out_of_order(self) -> bool:
        """Whether its linkage lists a merge after a higher one."""
        assert self.found
        return bool((np.diff(self.found.linkage()[:, 2]) < -self.slack).any())

    def follows(self, splitting: Splitting, d: Doubles | None = None) -> bool:
        """Whether the function's clusters, whatever their heights, come from this splitting."""
        assert self.found
        tied = 2 * ROUNDING * self.found.height.max()
        return follows(self.found, self.square if d is None else d, splitting, tied, heights=False)


@dataclass
class Subject:
    """The function under test, with what it is given."""

    function: Callable[[Doubles], Any]
    metric: str
    takes: str
    timeout: float
    seconds: list[float] = field(default_factory=list)  # of each call that returned

    def trial(self, table: Doubles) -> Trial:
        distances = dist(table, self.metric)
        square = distances.square()
        argument = {"table": table, "square": square, "condensed": distances.values}[self.takes]
        trial = Trial(table, argument, square, diana(table, self.metric))
        given, limit = argument.copy(), self.timeout * max(1, (len(table) / _TIMED_ROWS) ** 3)
        started = perf_counter()
        try:
            answer = call_within(limit, partial(self.function, given))
        except OutOfTime as stop:
            error = f"did not return within {limit:.3g} s, and was stopped{_place(stop)}."
            return replace(trial, failure="time", error=error)
        except (Exception, SystemExit) as raised:
            error = f"raised {type(raised).__name__}{_place(raised)}: {raised}".removesuffix(": ")
            return replace(trial, failure=type(raised).__name__, error=error)
        self.seconds.append(perf_counter() - started)
        try:
            found, notes = read_answer(answer, trial.expected)
        except ValueError as fault:
            return replace(trial, failure="no tree", error=str(fault))
        notes += ["It changes its input."] * (not np.array_equal(given, argument))
        return _judged(replace(trial, found=found), notes)


def _judged(trial: Trial, notes: list[str]) -> Trial:
    assert trial.found
    found = compare(trial.expected, lowest_first(trial.found), tolerance=LAST_BITS)
    if not found.equal:
        try:
            possible = follows(
                trial.found, trial.square, any_tie_break(trial.slack), 2 * trial.slack, heights=True
            )
        except Undecided:  # only a tree that is proven wrong is called so
            possible = True
        return replace(trial, outcome="tie" if possible else "wrong", notes=tuple(notes))
    remarks = {
        "Its heights differ from R's in their last bits.": not np.array_equal(
            np.sort(trial.found.height), np.sort(trial.expected.height)
        ),
        "It orders splits of equal height otherwise than R's merge, so some cuts by k differ from "
        "cutree's. Cuts by height do not.": min(found.ari.values()) < 1,
        "Its linkage is not sorted by height. Sort it before cutting by k in the order of its "
        "rows, as cutree and Tree.cut do.": trial.out_of_order,
    }
    notes += [remark for remark, holds in remarks.items() if holds]
    return replace(trial, outcome="same", notes=tuple(notes))


def _place(error: BaseException) -> str:
    """Name the deepest line of the function's own file, rather than one in a library."""
    frames, here = traceback.extract_tb(error.__traceback__), Path(__file__).parent
    frames[:] = [frame for frame in frames if Path(frame.filename).parent != here]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" at line {own[-1].lineno} of {Path(own[-1].filename).name}" if own else ""
