"""An R value as plain Python: what live R and .rds files both translate to and from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

NA_INTEGER = -(2**31)
NA_REAL = np.uint64(0x7FF00000000007A2).view(np.float64)  # the NaN that R prints as NA


@dataclass
class RValue:
    """A value with its attributes. `kind` is what R's ``typeof`` says.

    `data` is a float64 array for "double"; an int32 array for "integer" and "logical"; a list of
    str or None for "character"; a list of RValue for "list" and "language"; a str for "symbol".
    Other kinds, such as functions and environments, carry no data.
    """

    kind: str
    data: Any = ()
    attributes: dict[str, "RValue"] = field(default_factory=dict)

    def attribute(self, name: str) -> "RValue":
        """Return R's ``attr(x, name)``."""
        return self.attributes.get(name, NULL)

    def __getitem__(self, name: str) -> "RValue":
        """Return R's ``x[[name]]`` of a list or a call."""
        names = list(self.attribute("names").data)
        found = self.kind in ("list", "language") and name in names
        return self.data[names.index(name)] if found else NULL

    def __bool__(self) -> bool:
        return self.kind != "NULL"

    @property
    def classes(self) -> list[str]:
        return list(self.attribute("class").data)

    @property
    def description(self) -> str:
        return f"class {self.classes[0]!r}" if self.classes else f"type {self.kind!r}"

    @property
    def text(self) -> str | None:
        """The string that this holds, if it holds just one."""
        return self.data[0] if self.kind == "character" and len(self.data) == 1 else None

    def floats(self) -> NDArray[np.float64]:
        """Return numbers of any kind as doubles, with NaN for NA."""
        data = np.asarray(self.data)
        # R's NA is a signalling NaN, on which NumPy's arithmetic would warn.
        missing = np.isnan(data) if self.kind == "double" else data == NA_INTEGER
        return np.where(missing, np.nan, data) if missing.any() else np.asarray(data, np.float64)

    def having(self, attributes: Mapping[str, "RValue"]) -> "RValue":
        """Return a copy with these attributes too. As in R, NULL sets none."""
        added = {name: value for name, value in attributes.items() if value}
        return RValue(self.kind, self.data, self.attributes | added)


NULL = RValue("NULL")


def doubles(values: ArrayLike) -> RValue:
    data = np.asarray(values, dtype=np.float64).ravel(order="F")
    missing = np.isnan(data)
    return RValue("double", np.where(missing, NA_REAL, data) if missing.any() else data)


def integers(values: ArrayLike) -> RValue:
    return RValue("integer", np.asarray(values, dtype=np.int32).ravel(order="F"))


def logicals(values: ArrayLike) -> RValue:
    return RValue("logical", integers(values).data)


def strings(values: Iterable[str | None] | None) -> RValue:
    if values is None:
        return NULL
    data = list(values)
    if "\0" in "".join(filter(None, data)):
        bad = next(text for text in data if text and "\0" in text)
        raise ValueError(f"R's strings cannot hold the NUL character in {bad!r}. Remove it.")
    return RValue("character", data)


def named_list(items: Mapping[str, RValue]) -> RValue:
    return RValue("list", list(items.values()), {"names": strings(items)})


def call(function: str, arguments: Mapping[str, RValue]) -> RValue:
    parts = [RValue("symbol", function), *arguments.values()]
    return RValue("language", parts, {"names": strings(["", *arguments])})


def metric_of(dissimilarity: RValue) -> str | None:
    """Return the metric that labels a dist or daisy object."""
    metric = dissimilarity.attribute("method").text or dissimilarity.attribute("Metric").text
    return "gower" if metric == "mixed" else metric
