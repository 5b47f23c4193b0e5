"""The figures that papers print, each compared at the precision that it was printed to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from pydiana._files import parse_printed
from pydiana._runtime import listing

# Data that went through a text file keeps 15 digits, so its tree cannot keep its last bits.
NOISE = 1e-9
FRACTIONS = ("dc", "silhouette", "cophenetic")
FIGURES = ("k", "sizes", *FRACTIONS, "height", "min_size")


@dataclass(frozen=True)
class Figures:
    """Printed figures. Sizes ascend, as the numbering of clusters is arbitrary."""

    k: int | None = None
    sizes: tuple[int, ...] | None = None
    dc: Decimal | None = None
    silhouette: Decimal | None = None
    cophenetic: Decimal | None = None
    height: Any = None  # of the cut: a number, or "dc"
    min_size: int | None = None  # smaller clusters were dropped

    @property
    def fractions(self) -> dict[str, Decimal]:
        """The figures that are compared to their last printed digit."""
        return {name: getattr(self, name) for name in FRACTIONS if getattr(self, name) is not None}


def leeway(printed: Decimal) -> float:
    """Return how far a value may lie from a figure and still be printed as that figure."""
    return 0.5 * 10.0 ** min(0, int(printed.as_tuple().exponent)) + NOISE


def rounded_as(found: float, printed: Decimal | None) -> int | None:
    """Return what `found` would have been printed as, in units of a figure's last digit."""
    if printed is None or math.isnan(found):
        return None
    return round(found * 10 ** -min(0, int(printed.as_tuple().exponent)))


def shortfall(found: float, printed: Decimal | None) -> float:
    """Return 0 if `found` agrees with a printed figure, or else how far off it is."""
    if printed is None:
        return 0.0
    error = abs(found - float(printed))
    return 0.0 if error <= leeway(printed) else 1.0 if math.isnan(error) else error


def parse_figures(given: Mapping[str, Any], n: int) -> Figures:
    """Check printed figures against the greatest number of objects that can be clustered."""
    given = {name: _unprinted(name, value) for name, value in given.items()}
    k, sizes = given.get("k"), given.get("sizes")
    if sizes is not None:
        items = sizes.replace(",", " ").replace(";", " ").split() if type(sizes) is str else sizes
        items = list(items.values()) if isinstance(items, Mapping) else np.ravel(items).tolist()
        sizes = tuple(sorted(_count("cluster size", item, n) for item in items))
        if sum(sizes) > n:
            raise ValueError(
                f"The claimed sizes ({listing(items, 10)}) add up to {sum(sizes):,}, but the data "
                f"has {n:,} rows. Check them."
            )
    if k is not None:
        k = _count("k", k, n)
        if sizes and len(sizes) != k:
            raise ValueError(f"The claim has k = {k} but {len(sizes)} sizes. Correct one of them.")
    fractions = [_printed(given, name, 0 if name == "dc" else -1) for name in FRACTIONS]
    least = None if given.get("min_size") is None else _count("min_size", given["min_size"], n)
    height = given.get("height")
    if height is not None and (height := str(height).lower()) != "dc":
        if (number := _decimal(height)) is None or number < 0:
            raise ValueError(f"The claimed height is {height!r}. Give a number from 0, or dc.")
        height = float(number)
    return Figures(len(sizes) if sizes else k, sizes, *fractions, height, least)  # type: ignore[call-arg,arg-type,misc]


def _unprinted(name: str, value: Any) -> Any:
    """Take a figure out of the output that it was printed in, such as ``## [1] 0.85``."""
    if not isinstance(value, str) or not (found := parse_printed(value)):
        return value
    return found.get(name, found.get("dc" if name in FRACTIONS else "labels", value))


def _decimal(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _count(what: str, value: Any, n: int) -> int:
    number = _decimal(value)
    if number is None or not 1 <= number <= n or number % 1:
        raise ValueError(
            f"The claimed {what} is {str(value)!r}. Give a whole number from 1 to {n:,}, "
            "the number of rows in the data."
        )
    return int(number)


def _printed(given: Mapping[str, Any], name: str, lowest: int) -> Decimal | None:
    if given.get(name) is None:
        return None
    number = _decimal(given[name])
    if number is None or not lowest <= number <= 1:
        raise ValueError(
            f"The claimed {name} is {str(given[name])!r}, but a {name} is a number from "
            f"{lowest} to 1. Give it as it was printed, such as '0.850'."
        )
    return number
