"""The figures that papers print, each compared at the precision that it was printed to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from pydiana._runtime import listing

# Data that went through a text file keeps 15 digits, so its tree cannot keep its last bits.
NOISE = 1e-9
FIGURES = ("k", "sizes", "dc", "silhouette")


@dataclass(frozen=True)
class Figures:
    """Printed figures. Sizes ascend, as the numbering of clusters is arbitrary."""

    k: int | None = None
    sizes: tuple[int, ...] | None = None
    dc: Decimal | None = None
    silhouette: Decimal | None = None


def leeway(printed: Decimal) -> float:
    """Return how far a value may lie from a figure and still be printed as that figure."""
    return 0.5 * 10.0 ** min(0, int(printed.as_tuple().exponent)) + NOISE


def shortfall(found: float, printed: Decimal | None) -> float:
    """Return 0 if `found` agrees with a printed figure, or else how far off it is."""
    if printed is None:
        return 0.0
    error = abs(found - float(printed))
    return 0.0 if error <= leeway(printed) else 1.0 if math.isnan(error) else error


def parse_figures(given: Mapping[str, Any], n: int) -> Figures:
    """Check printed figures against the number of rows."""
    k, sizes = given.get("k"), given.get("sizes")
    if sizes is not None:
        items = sizes.replace(",", " ").replace(";", " ").split() if type(sizes) is str else sizes
        items = list(items.values()) if isinstance(items, Mapping) else np.ravel(items).tolist()
        sizes = tuple(sorted(_count("cluster size", item, n) for item in items))
        if sum(sizes) != n:
            raise ValueError(
                f"The claimed sizes ({listing(items, 10)}) add up to {sum(sizes):,}, but the data "
                f"has {n:,} rows. Check them, or drop the rows that the authors left out."
            )
    if k is not None:
        k = _count("k", k, n)
        if sizes and len(sizes) != k:
            raise ValueError(f"The claim has k = {k} but {len(sizes)} sizes. Correct one of them.")
    dc, silhouette = _printed(given, "dc", 0), _printed(given, "silhouette", -1)
    return Figures(len(sizes) if sizes else k, sizes, dc, silhouette)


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
