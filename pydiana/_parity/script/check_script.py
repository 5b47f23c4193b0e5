"""Compare each call that a script makes with pydiana's answer to it."""

import tempfile
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pydiana._dissimilarity import PLATFORMS, Distances, known_platform, nearest_platform
from pydiana._divisive import diana, fit
from pydiana._input import as_table, row_numbers
from pydiana._parity.judge import Status
from pydiana._parity.script.caught_call import CaughtCall, caught_calls
from pydiana._parity.script.dependences import Dependence, dependences
from pydiana._parity.script.result import CallResult, ScriptParity
from pydiana._parity.script.run_script import run_script
from pydiana._parity.script.traps import traps
from pydiana._runtime import StrPath, progress_bar, sha256
from pydiana._rvalues import as_text
from pydiana._tree import Tree, compare_trees, first_difference

_SHOWN_ROWS, _SHOWN_COLUMNS = 4, 8


def check_script(
    script: StrPath, arguments: Sequence[str], platform: str | None, timeout: float
) -> ScriptParity:
    """Execute the script. `platform` is by default that of the R which runs it."""
    path = Path(script).expanduser()
    platform = platform and known_platform(platform)
    if not path.is_file():
        raise FileNotFoundError(f"There is no script at {script}. Check its path.")
    if path.suffix.lower() in (".rmd", ".qmd", ".rnw"):
        raise ValueError(
            f"{path.name} is a document, not a script. Extract its code in R with knitr::purl, "
            "and check that file."
        )
    digest = sha256(path.read_bytes())
    cases = []
    about_r: dict[str, Any] = {}
    known: dict[Any, dict[str, Dependence]] = {}  # a loop over k repeats one call
    with tempfile.TemporaryDirectory(prefix="pydiana-", ignore_cleanup_errors=True) as folder:
        records = Path(folder)
        ending = run_script(path, arguments, records, timeout)
        bar = progress_bar("Checking calls", len(list(records.glob("*.call.rds"))), None)
        with bar as shown, warnings.catch_warnings(action="ignore"):  # the traps say the same
            for call in caught_calls(records):
                about_r = {"version": call.r_version, "arithmetic": call.arithmetic}
                cases.append(_judge(call, platform or nearest_platform(call.arithmetic), known))
                shown.update(1)
    return ScriptParity(
        script=path.name, sha256=digest, cases=tuple(cases), **ending._asdict(), **about_r
    )


def _judge(call: CaughtCall, platform: str, known: dict[Any, dict[str, Dependence]]) -> CallResult:
    seconds = None
    try:
        if call.unreadable:
            raise ValueError(call.unreadable)
        tree, refusal = fit(distances := call.distances(platform)), ""
        started = time.perf_counter()  # the first fit may have had to compile
        fit(call.distances(platform))
        seconds = round(time.perf_counter() - started, 6)
    except ValueError as error:
        tree, refusal = None, call.unreadable or _in_r_terms(call, platform, error)

    fields: dict[str, str | None] = {}
    status: Status
    if not call.result:
        status, note = "R failed", "R did not return from this call."
    elif (r_refusal := call.result["refusal"].text) is not None:
        status = "R failed" if tree else "both refuse"
        note = f"R: {r_refusal.strip().rstrip('.')}. pydiana: {refusal or 'gave a tree.'}"
    elif tree is None:
        status, note = "differs", f"R gave a tree, but pydiana refuses the input: {refusal}"
    else:
        fields = _differences(call, distances, tree)
        differs = any(fields.values())
        status, note = ("differs", _likely_cause(call, platform)) if differs else ("agrees", "")

    key = (call.digest, call.n, call.metric, call.stand, platform)
    if tree and key not in known:
        known[key] = dependences(call, distances, tree)
    return CallResult(
        site=call.site,
        call=call.text,
        description=call.description,
        rows=call.n,
        columns=call.columns,
        metric=call.metric,
        stand=call.stand,
        sha256=call.digest,
        preview=_preview(call),
        platform=platform,
        status=status,
        fields=fields,
        note=note,
        traps=traps(call),
        dependence=known.get(key, {}),
        seconds=seconds,
        r_seconds=next((round(float(s), 6) for s in call.result["seconds"].data), None),
    )


def _in_r_terms(call: CaughtCall, platform: str, error: ValueError) -> str:
    """Return a refusal with rows and columns named as R names them, not counted from 0."""
    try:
        diana(call.named_input(), call.metric, stand=call.stand, platform=platform)
    except ValueError as named:
        return str(named)
    return str(error)


def _differences(call: CaughtCall, distances: Distances, tree: Tree) -> dict[str, str | None]:
    """Compare every component that R's object has."""
    theirs = call.result
    core = {name: theirs[name].floats() for name in ("order", "height", "dc", "merge")}
    fields = compare_trees(tree, core)
    if theirs["diss"]:
        fields["diss"] = first_difference(distances.condensed(), theirs["diss"].floats())
    if theirs["data"] and distances.encoding:
        data = distances.encoding.scaled(as_table(call.values))
        fields["data"] = first_difference(data, theirs["data"].floats().reshape(-1, call.n).T)
    if call.labels or theirs["labels"]:
        labels = call.labels and [call.labels[row] for row in tree.order.tolist()]
        fields["order.lab"] = None if labels == as_text(theirs["labels"]) else "the labels differ"
    return fields


def _likely_cause(call: CaughtCall, platform: str) -> str:
    if call.arithmetic != PLATFORMS[platform]:
        return f"This R has {call.arithmetic}, unlike {platform}."
    if call.stand and call.fact("whole"):
        return "R takes the mean of integers by another route, whose last bit may differ."
    return ""


def _preview(call: CaughtCall) -> tuple[tuple[str, ...], ...]:
    """Return the top left corner of the data, as text under its headings."""
    if call.diss or call.unreadable:
        return ()
    corner = call.values[:_SHOWN_ROWS, :_SHOWN_COLUMNS]
    rows = zip(call.labels or row_numbers(len(corner)), corner, strict=False)
    return (
        ("", *call.columns[:_SHOWN_COLUMNS]),
        *((name, *("NA" if np.isnan(x) else f"{x:.6g}" for x in row)) for name, row in rows),
    )
