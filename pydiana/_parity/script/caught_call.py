"""`CaughtCall`: one call of diana(), as r_reference/watch_diana.R recorded it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity import Arithmetic, Distances, as_distances, as_measure
from pydiana._files import read_r_value
from pydiana._input import Dissimilarity, Names, row_numbers
from pydiana._runtime import Doubles, counted, sha256
from pydiana._rvalues import NULL, RValue, as_text

_CODE_LINES = 6


class Site(NamedTuple):
    """The author's statement that led to a call."""

    file: str | None  # None in a worker process, which has no script
    line: int | None
    code: str
    via: tuple[str, ...]  # the functions of packages in between, outermost first
    top_line: int | None  # of the script's top-level statement that was running

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.file else "Another R process"
        if self.via:
            place += f", inside {self.via[0]}"
        return place


@dataclass(frozen=True)
class CaughtCall:
    record: RValue
    result: RValue  # NULL if R never returned

    @cached_property
    def site(self) -> Site:
        site = self.record["site"]
        file, line, top = site["file"].text, _first(site["line"]), _first(site["top_line"])
        lines = list(site["code"].data)
        code = "\n".join(lines[:_CODE_LINES] + ["..."] * (len(lines) > _CODE_LINES))
        return Site(file and Path(file).name, line, dedent(code), tuple(site["via"].data), top)

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.record["call"].data).split())

    @property
    def r_version(self) -> str:
        return str(self.record["r"]["version"].text)

    @property
    def arithmetic(self) -> Arithmetic:
        probed = self.record["r"]["arithmetic"]
        return Arithmetic(bool(_first(probed["fused"])), int(_first(probed["bits"])))

    @property
    def diss(self) -> bool:
        return bool(_first(self.record["diss"]))

    @property
    def asked_metric(self) -> str | None:
        return self.record["metric"].text

    @property
    def asked_stand(self) -> bool:
        return bool(_first(self.record["stand"]))

    @property
    def metric(self) -> str:
        """The metric that R uses, whichever was asked for."""
        if self.diss:
            return "precomputed"
        return "manhattan" if self.asked_metric == "manhattan" else "euclidean"

    @property
    def stand(self) -> bool:
        return self.asked_stand and not self.diss

    @property
    def shape(self) -> tuple[int, ...]:
        """The dimensions of `x` as it was given."""
        return tuple(map(int, self.record["shape"].data))

    @property
    def unreadable(self) -> str | None:
        """Why `x` is neither data nor dissimilarities."""
        return self.record["input"].text

    def fact(self, name: str) -> Any:
        """Return a single number or text that R noted of the input, or None."""
        return _first(self.record["input"][name])

    @property
    def n(self) -> int:
        return int(self.fact("n") or 0)

    @cached_property
    def values(self) -> Doubles:
        """The matrix or the condensed dissimilarities that R went on to use."""
        values = self.record["input"]["values"].floats()
        return values if self.diss else values.reshape((self.n, self.fact("p") or 0), order="F")

    @cached_property
    def digest(self) -> str:
        return sha256(self.values)

    @cached_property
    def labels(self) -> Names:
        labels = as_text(self.record["input"]["labels"])
        return tuple(labels) if labels and len(labels) == self.n else None

    @cached_property
    def columns(self) -> tuple[str, ...]:
        if self.diss:
            return ()
        names = as_text(self.record["input"]["columns"]) or [""] * self.values.shape[1]
        return tuple(name or str(number) for number, name in enumerate(names, 1))

    @property
    def classes(self) -> list[str]:
        """R's class of each column, if `x` was a data frame."""
        return list(self.record["input"]["classes"].data)

    @property
    def description(self) -> str:
        given = f"class {self.record['class'].text}"
        if self.unreadable:
            return f"an object of {given}"
        if self.diss:
            made_by = f", {self.fact('made_by')}" if self.fact("made_by") else ""
            return f"dissimilarities of {counted(self.n, 'object')} ({given}{made_by})"
        size = f"{counted(self.n, 'row')} and {counted(len(self.columns), 'column')} ({given})"
        missing = int(np.isnan(self.values).sum())
        parts = [size, *[counted(missing, "missing value")] * bool(missing), self.metric]
        return ", ".join(parts + ["standardised"] * self.stand)

    def distances(self, platform: str, rows: Any = slice(None)) -> Distances:
        """Return what pydiana makes of the call, or of these rows of its data, by itself."""
        measure = as_measure(self.metric, self.stand, platform=platform)
        return as_distances(self.values if self.diss else self.values[rows], measure)

    def named_input(self) -> Any:
        """Return the input with R's names or numbers, for pydiana's messages to quote."""
        import pandas as pd

        names = self.labels or row_numbers(self.n)
        if self.diss:
            return Dissimilarity(self.values, names if self.n > 1 else None)
        return pd.DataFrame(self.values, list(names), list(self.columns))


def caught_calls(records: Path) -> Iterator[CaughtCall]:
    """Read the calls one at a time, in the order in which they began."""
    for path in sorted(records.glob("*.call.rds")):
        result = path.with_name(path.name.replace(".call.", ".result."))
        yield CaughtCall(read_r_value(path), read_r_value(result) if result.exists() else NULL)


def _first(value: RValue) -> Any:
    return np.asarray(value.data[0]).item() if len(value.data) else None
