"""Compare pydiana's answer to a case with R's."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pydiana._input import Dissimilarity, object_count
from pydiana._parity.case import Case
from pydiana._runtime import sha256
from pydiana._tree import compare_trees, first_difference

Status = Literal["agrees", "tree only", "C library", "both refuse", "differs", "R failed"]

_COSINE_TOLERANCE = 1e-12
_LAST_BITS = 1e-12  # of the largest distance: what a last bit may grow to in a scaled difference


@dataclass(frozen=True)
class CaseResult:
    name: str
    settings: str
    platform: str
    rows: int
    seed: int | None
    sha256: str  # of the input as little-endian doubles, row by row
    status: Status
    fields: Mapping[str, str | None]  # the first difference, or None where equal
    seconds: float
    r_seconds: float | None
    note: str = ""


def judge(
    case: Case, answer: Mapping[str, Any], other_functions: Collection[str] = ()
) -> CaseResult:
    """Run pydiana on a case and compare with R's `answer`, or with its "failure" to give one.

    `other_functions` are those that R's C library is known to round otherwise than ours.
    """
    started, dissimilarity = time.perf_counter(), None
    try:
        dissimilarity = case.dissimilarity()
        tree, refusal = case.tree(dissimilarity), ""
    except ValueError as error:
        tree, refusal = None, str(error)
    seconds = time.perf_counter() - started

    fields: dict[str, str | None] = {}
    status: Status = "tree only" if case.tree_only else "agrees"
    note = ""
    if dissimilarity is not None and "dissimilarity" in answer:
        rounded = case.via == "cosine"
        fields["cosine" if rounded else "dissimilarity"] = first_difference(
            dissimilarity.values, answer["dissimilarity"], rounded * _COSINE_TOLERANCE
        )
    if "failure" in answer:
        status, note = "R failed", answer["failure"]
    elif tree is None or "refusal" in answer:
        status = "both refuse" if tree is None and "refusal" in answer else "differs"
        note = f"pydiana: {refusal or 'gave a tree.'} R: {answer.get('refusal', 'gave a tree.')}"
    else:
        fields |= compare_trees(tree, answer)
    if any(fields.values()):
        status = "differs"
        suspects = sorted(case.library_functions.intersection(other_functions))
        if suspects and not note and _only_last_bits(case, dissimilarity, answer):
            status = "C library"
            note = (
                f"The distances differ in their last bits, as R's C library rounds "
                f"{' and '.join(suspects)} otherwise than this Python's. Given R's distances, "
                "pydiana builds R's tree."
            )

    numbers = case.numbers()
    rows = object_count(numbers.size) if numbers.ndim == 1 else len(numbers)
    return CaseResult(
        case.name,
        case.settings,
        case.platform,
        tree.n if tree else rows,
        case.seed,
        sha256(numbers),
        status,
        fields,
        round(seconds, 6),
        round(answer["seconds"], 6) if "seconds" in answer else None,
        note,
    )


def _only_last_bits(case: Case, ours: Dissimilarity | None, answer: Mapping[str, Any]) -> bool:
    theirs = answer.get("dissimilarity")
    if ours is None or not isinstance(theirs, np.ndarray):
        return False
    if first_difference(ours.values, theirs, _LAST_BITS * theirs.max()):
        return False
    tree = case.tree_of(Dissimilarity(theirs))
    return not np.array_equal(ours.values, theirs) and not any(compare_trees(tree, answer).values())
