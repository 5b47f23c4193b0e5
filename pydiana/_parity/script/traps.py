"""What R's diana() does with a call, without a word, that its author may not have meant."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import rounding_noise
from pydiana._parity.script.caught_call import CaughtCall
from pydiana._runtime import Mask, listing, place

_ROW_NUMBERS_FROM = 10  # rows; fewer may count upwards by chance
_AS_NUMBERS = {
    "factor": ("factor_codes", "a factor, and R clustered the positions of its levels"),
    "character": ("text_codes", "text, and R clustered its alphabetical ranks"),
}


class Trap(NamedTuple):
    kind: str
    message: str


def traps(call: CaughtCall) -> tuple[Trap, ...]:
    if call.unreadable or call.n < 2:
        return ()
    return (*_in_arguments(call), *(_in_dissimilarities(call) if call.diss else _in_data(call)))


def _in_arguments(call: CaughtCall) -> Iterator[Trap]:
    asked = call.asked_metric
    if call.diss:
        made_by = call.fact("made_by")
        if asked not in (None, made_by, "gower" if made_by == "mixed" else None):
            yield Trap(
                "ignored_metric",
                f"R ignored metric = {asked!r}, because x already holds dissimilarities. Choose "
                "the metric where they are computed.",
            )
        if call.asked_stand:
            yield Trap(
                "ignored_stand",
                "R ignored stand = TRUE, because x already holds dissimilarities. Scale the data "
                "before they are computed.",
            )
    elif asked not in (None, call.metric):
        yield Trap(
            "unknown_metric",
            f"R ignored metric = {asked!r} and used Euclidean distances: diana() knows only "
            "'euclidean' and 'manhattan', spelled in full. For others, give it daisy() or dist().",
        )
    if np.any(call.record["stop_at_k"].data):
        yield Trap("ignored_stop_at_k", "R ignored stop.at.k and built the whole tree. Use cutree.")
    if call.result["labels"] and not call.record["input"]["labels"]:
        yield Trap(
            "stray_labels",
            "The input has no names, so R labelled the tree with the script's variable order.lab. "
            "Rename that variable.",
        )


def _in_dissimilarities(call: CaughtCall) -> Iterator[Trap]:
    if len(call.shape) == 2 and call.shape[0] != call.shape[1]:
        yield Trap(
            "data_as_dissimilarities",
            f"With diss = TRUE, R read part of a {call.shape[0]:,} by {call.shape[1]:,} table as "
            "dissimilarities. If it is data, leave diss out.",
        )
    noise = rounding_noise(float(np.abs(call.values).mean()))
    if (call.fact("asymmetry") or 0) > noise:
        yield Trap(
            "asymmetric_matrix",
            f"The matrix is not symmetric (its halves differ by up to {call.fact('asymmetry'):g}), "
            "and R read only the lower triangle.",
        )
    if (call.fact("diagonal") or 0) > noise:
        yield Trap(
            "nonzero_diagonal",
            f"The matrix has up to {call.fact('diagonal'):g} on its diagonal, which R ignored. If "
            "it holds similarities, R took the most alike pairs for the farthest apart.",
        )
    if call.values.min() < -noise:
        yield Trap(
            "negative_dissimilarities",
            f"The dissimilarities go down to {call.values.min():g}. R accepts negative ones, but "
            "its heights and coefficient then have no meaning.",
        )


def _in_data(call: CaughtCall) -> Iterator[Trap]:
    values = call.values

    def about(columns: Mask, kind: str, predicate: str) -> Iterator[Trap]:
        if names := [place(k, call.columns) for k in np.flatnonzero(columns)]:
            subject = "Column" if len(names) == 1 else "Each of the columns"
            yield Trap(kind, f"{subject} {listing(names)} {predicate}")

    classes = np.array(call.classes, str)
    for name, (kind, fate) in _AS_NUMBERS.items():
        remedy = "Leave it out, or use diana(daisy(x)) on factors."
        yield from about(classes == name, kind, f"is {fate} as numbers. {remedy}")
    yield from about(
        np.isin(classes, ("Date", "POSIXt")),
        "dates_as_numbers",
        "holds dates, and R clustered them as days or seconds since 1970.",
    )
    if call.n >= _ROW_NUMBERS_FROM and values.shape[1] > 1:
        counts = (np.diff(values, axis=0) == 1).all(axis=0) & np.isin(values[0], (0, 1))
        yield from about(
            counts,
            "row_numbers",
            "only counts the rows, and was clustered as a measurement. If it is an identifier, "
            "leave it out.",
        )
    skipped = "so R skipped it and stretched all distances to make up for it."
    yield from about(np.isnan(values).all(axis=0), "empty_column", f"has no values, {skipped}")
    if call.stand:
        infinite = np.isinf(values).any(axis=0)
        constant = (np.fmin.reduce(values) == np.fmax.reduce(values)) & ~infinite
        yield from about(
            constant, "constant_column", f"is constant and cannot be standardised, {skipped}"
        )
        yield from about(
            infinite, "infinite_column", f"holds Inf and cannot be standardised, {skipped}"
        )
    if (
        values.shape[1] == call.n > 2
        and np.ptp(values.diagonal()) < 1e-6
        and np.allclose(values, values.T)
    ):
        yield Trap(
            "dissimilarities_as_data",
            "x looks like a matrix of distances or correlations, but R clustered its rows as "
            f"points in {call.n:,} dimensions. Pass as.dist(x), or as.dist(1 - x) for "
            "correlations.",
        )
