"""`Parity`: what a check found."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydiana._dissimilarity import PLATFORMS
from pydiana._parity.judge import CaseResult
from pydiana._parity.machine import Machine
from pydiana._parity.platform_dependence import dependence_in_words
from pydiana._parity.spectral import SpectralResult
from pydiana._runtime import counted, display

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, kw_only=True)
class Parity(display.Tabular):
    """How pydiana's answers compare with R's and scikit-learn's. Printing it gives the summary.

    Attributes
    ----------
    live : bool
        Whether R ran. If not, its recorded answers were used, and `why_recorded` says why.
    machines : tuple
        Each R that answered, with its `version`, `arithmetic` and `platform`.
    cases, generated : tuple
        For each named and each generated case, its `status` and, in `fields`, the first
        difference in each field or None.
    spectral : tuple
        Each comparison with scikit-learn. If there is none, `why_no_spectral` says why.
    dependence : mapping or None
        For your own data: by other platform, the smallest k at which its cut differs, or None.
    skipped : int
        The cases that were left out because R lacks vegan.
    """

    live: bool
    machines: tuple[Machine, ...]
    cases: tuple[CaseResult, ...]
    generated: tuple[CaseResult, ...] = ()
    spectral: tuple[SpectralResult, ...] = ()
    dependence: Mapping[str, int | None] | None = None
    skipped: int = 0
    why_recorded: str = ""
    why_no_spectral: str = ""

    @property
    def version(self) -> str:
        """The version and the machine of each R."""
        return " and ".join(machine.version for machine in self.machines)

    @property
    def counts(self) -> Counter[str]:
        """The number of DIANA cases with each status."""
        return Counter(case.status for case in self.cases + self.generated)

    @property
    def verdict(self) -> str:
        """One of "agrees", "differs" and, if R crashed or ran out of time, "incomplete"."""
        if self.counts["differs"] or any(case.status == "differs" for case in self.spectral):
            return "differs"
        return "incomplete" if self.counts["R failed"] else "agrees"

    @property
    def summary(self) -> str:
        """The verdict in a sentence or two."""
        counts, source = self.counts, f"{'live' if self.live else 'recorded'} {self.version}"
        cases = counted(counts.total(), "case")
        if counts["differs"]:
            line = f"DIANA differs from {source} in {counts['differs']:,} of {cases}."
        elif counts["R failed"]:
            line = f"No answer from {source} in {counts['R failed']:,} of {cases}."
        elif counts["tree only"] == counts.total():
            line = f"DIANA agrees with {source}, but only the tree was checked."
        else:
            parts = {
                "tree only": "in {} only the tree was checked",
                "C library": "in {} only the C library's last bits differ",
                "both refuse": "both refuse {}",
            }
            line = (
                f"DIANA agrees with {source}: {counts['agrees']:,} of {cases} equal in every field"
            )
            line += (
                "".join(f"; {parts[s].format(f'{counts[s]:,}')}" for s in parts if counts[s]) + "."
            )
        if spectral := Counter(case.status for case in self.spectral):
            line += (
                f" Spectral method against scikit-learn: {spectral['agrees']} agreeing, "
                f"{spectral['differs']} differing, {spectral['ill-posed']} ill-posed."
            )
        return line

    @property
    def notes(self) -> list[str]:
        """The arithmetic that was compared, and whatever qualifies the verdict."""
        every = self.cases + self.generated
        used = list(dict.fromkeys(case.platform for case in every))
        notes = [f"Compared under the arithmetic of {' and '.join(used)}."]
        if self.live:
            found, platform = self.machines[0].arithmetic, self.machines[0].platform
            if found != PLATFORMS[platform]:
                notes[0] += f" This R has {found}, like no platform that pydiana knows."
            elif used == [platform]:
                notes[0] = f"Compared under this R's arithmetic, which is {platform}: {found}."
            else:
                notes[0] += f" This R's is {platform}, so last bits and ties may differ."
        if self.dependence is not None:
            notes.append(dependence_in_words(self.dependence))
        if given := sum(case.status == "tree only" for case in every):
            notes.append(
                f"In {counted(given, 'case')} only the tree was checked: R has no such distance, "
                "so it was given pydiana's."
            )
        if self.skipped:
            notes.append(
                f"{counted(self.skipped, 'case')} did not run, as this R lacks vegan. "
                'Install it in R with install.packages("vegan").'
            )
        own = self.dependence is not None
        explained = (case.note for case in every if own or case.status in ("C library", "R failed"))
        return notes + list(filter(None, dict.fromkeys(explained)))

    def to_frame(self) -> "pd.DataFrame":
        """Return one row for each DIANA case.

        Returns
        -------
        DataFrame
            Each case's name, settings, status and timings, and in "differs_in" its unequal fields.
        """
        import pandas as pd

        cases = self.cases + self.generated
        unequal = [", ".join(name for name in c.fields if c.fields[name]) for c in cases]
        return pd.DataFrame(map(vars, cases)).drop(columns="fields").assign(differs_in=unequal)

    def _sections(self) -> Iterator[display.Section]:
        yield from map(display.Section, (self.summary, *self.notes))
        yield display.Section("", ("status", "cases"), self.counts.items())

    def __repr__(self) -> str:
        return "\n".join([self.summary, *self.notes])
