"""`ScriptParity`: what the check of an R script found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pydiana._dissimilarity import Arithmetic
from pydiana._parity.judge import Status
from pydiana._parity.script.caught_call import Site
from pydiana._parity.script.dependences import Dependence
from pydiana._parity.script.traps import Trap
from pydiana._runtime import counted, display

_USUAL_K = 10  # the summary leaves dependences at finer cuts to the report
_MOST_REMARKS = 8


@dataclass(frozen=True, kw_only=True)
class CallResult:
    site: Site
    call: str
    description: str  # of what really went in
    rows: int
    columns: tuple[str, ...]
    metric: str
    stand: bool
    sha256: str  # of the input as little-endian doubles, row by row
    preview: tuple[tuple[str, ...], ...]
    platform: str
    status: Status
    fields: Mapping[str, str | None]  # the first difference, or None where equal
    note: str
    traps: tuple[Trap, ...]
    dependence: Mapping[str, Dependence]
    seconds: float | None
    r_seconds: float | None


class Statement(NamedTuple):
    """The calls that one statement of the script made."""

    site: Site
    cases: list[CallResult]

    @property
    def outcome(self) -> str:
        counts = Counter(case.status for case in self.cases)
        if len(self.cases) == 1:
            return self.cases[0].status
        return ", ".join(f"{status} in {counted(n, 'call')}" for status, n in counts.items())

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(case.description for case in self.cases))

    @property
    def problems(self) -> list[str]:
        found = []
        for case in self.cases:
            found += [f"{k}, pydiana against R: {text}" for k, text in case.fields.items() if text]
            found += [case.note] * bool(case.note)
        return list(dict.fromkeys(found))

    @property
    def traps(self) -> list[str]:
        return list(dict.fromkeys(trap.message for case in self.cases for trap in case.traps))

    @property
    def dependences(self) -> list[Dependence]:
        """Of each kind, the one that reaches the coarsest cut in any call."""
        by_kind = defaultdict(list)
        for case in self.cases:
            for kind, found in case.dependence.items():
                by_kind[kind].append(found)
        worst = []
        for all_found in by_kind.values():
            found = min(all_found, key=lambda each: each.first_k or float("inf"))
            if len({each.first_k for each in all_found}) > 1:
                count = sum(each.first_k == found.first_k for each in all_found)
                share = f"{count:,} of these {len(self.cases):,} calls"
                found = found._replace(message=f"{found.message} That k is affected in {share}.")
            worst.append(found)
        return worst


@dataclass(frozen=True, repr=False, kw_only=True)
class ScriptParity(display.Tabular):
    """How pydiana's answers compare with those that R gave a script. Printing gives the summary.

    Attributes
    ----------
    script, sha256 : str
        The script's name and its hash.
    cases : tuple
        For each call of ``diana()``: its `site`, a `description` of its input, its `status`, the
        first difference in each of its `fields` or None, its `traps`, and its `dependence` on
        "row_order", "tied_heights" and "platform".
    failure : str
        Why the script did not reach its end, or "" if it did.
    output : str
        What the script printed; its last megabyte, at most.
    version, arithmetic
        Those of the R that made the calls, or None if there were none.
    """

    script: str
    sha256: str
    cases: tuple[CallResult, ...]
    failure: str
    output: str
    version: str | None = None
    arithmetic: Arithmetic | None = None

    @property
    def counts(self) -> Counter[str]:
        """The number of calls with each status."""
        return Counter(case.status for case in self.cases)

    @property
    def verdict(self) -> str:
        """One of "agrees", "differs" and, if the script failed or built no tree, "incomplete"."""
        counts = self.counts
        if counts["differs"]:
            return "differs"
        whole = counts["agrees"] and not (counts["R failed"] or self.failure)
        return "agrees" if whole else "incomplete"

    @property
    def statements(self) -> list[Statement]:
        """The calls, grouped by where they were made."""
        grouped = defaultdict(list)
        for case in self.cases:
            grouped[case.site].append(case)
        return [Statement(*each) for each in grouped.items()]

    @property
    def summary(self) -> str:
        """The verdict in a few sentences."""
        counts, calls = self.counts, f"{counted(len(self.cases), 'call')} of diana()"
        if not self.cases:
            line = f"{self.script} made no call of cluster's diana(), so nothing was checked."
        elif counts["differs"]:
            line = f"pydiana differs from R in {counts['differs']:,} of {calls} in {self.script}."
        else:
            line = f"pydiana gives R's object in {counts['agrees']:,} of {calls} in {self.script}."
        if treeless := counts["both refuse"] + counts["R failed"]:
            line += f" In {treeless:,}, R built no tree."
        if trapped := sum(bool(case.traps) for case in self.cases):
            line += f" In {trapped:,}, R may not have done what was meant."
        return f"{line} {self.failure}".strip()

    def _sections(self) -> Iterator[display.Section]:
        yield display.Section(self.summary)
        for each in self.statements:
            remarks = [*each.problems[:_MOST_REMARKS], *each.traps[:_MOST_REMARKS]]
            remarks += [d.message for d in each.dependences if 0 < (d.first_k or 0) <= _USUAL_K]
            more = len(each.inputs) - 1
            given = each.inputs[0] + f"; and {counted(more, 'other kind')}" * bool(more)
            rows = [("  " + text,) for text in (f"Input: {given}.", *remarks)]
            yield display.Section("", (f"{each.site}: {each.outcome}",), rows)
