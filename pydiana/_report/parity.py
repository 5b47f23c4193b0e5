"""The parity report as HTML, JSON and Markdown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pydiana._parity.case import CORRELATION_TOLERANCE, CaseResult
from pydiana._parity.check import RParity
from pydiana._report.render import render, to_json
from pydiana._runtime.versions import versions

_FIELDS = {
    "dissimilarity": "distances",
    "correlation": "correlation",
    "order": "order",
    "height": "height",
    "dc": "dc",
    "merge": "merge",
    "cut_k": "cut by k",
    "cut_height": "cut by height",
    "cophenetic": "cophenetic",
}


def summarise(r: RParity, spectral: Sequence[Any]) -> tuple[str, str]:
    """Return the verdict as a word and as the report's first line."""
    counts = r.counts
    source, total = f"{'live' if r.live else 'recorded'} {r.version}", counts.total()
    cases = f"{total:,} case{'s' * (total != 1)}"
    if counts["differs"]:
        return "differs", f"Differs from {source}: {counts['differs']:,} of {cases}."
    if counts["R failed"]:
        return "incomplete", f"No answer from {source} on {counts['R failed']:,} of {cases}."
    line = f"Agrees with {source}: {counts['agrees']:,} of {cases} equal in every field"
    if counts["both refuse"]:
        line += f", and both refuse the other {counts['both refuse']:,}"
    if differing := sum(case.status == "differs" for case in spectral):
        return (
            "differs",
            f"{line}; but the spectral method differs from scikit-learn in {differing}.",
        )
    return "agrees", line + "."


def _families(cases: Sequence[CaseResult]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.name].append(case)
    return [
        {
            "name": name,
            "counts": Counter(case.status for case in group),
            "rows": f"{min(case.rows for case in group)} to {max(case.rows for case in group):,}",
            "seconds": sum(case.seconds for case in group),
            "r_seconds": sum(case.r_seconds or 0 for case in group),
        }
        for name, group in groups.items()
    ]


def parity_files(
    r: RParity, spectral: Sequence[Any], spectral_skipped: str, reading: Sequence[str]
) -> dict[str, str]:
    """Return the text of each file by its name."""
    verdict, summary = summarise(r, spectral)
    shared = {"verdict": verdict, "summary": summary, "versions": versions(), "reading": reading}
    page = {
        **shared,
        "r": r,
        "spectral": spectral,
        "spectral_skipped": spectral_skipped,
        "fields": {k: v for k, v in _FIELDS.items() if any(k in c.fields for c in r.cases)},
        "labels": _FIELDS,
        "families": _families(r.generated),
        "failures": [c for c in r.cases + r.generated if c.status in ("differs", "R failed")],
        "tolerance": CORRELATION_TOLERANCE,
    }
    document = {
        **shared,
        "r": {"live": r.live, "version": r.version, "counts": r.counts},
        "cases": [
            vars(case) | {"fields": {k: found or "equal" for k, found in case.fields.items()}}
            for case in r.cases + r.generated
        ],
        "spectral": [asdict(case) for case in spectral],
    }
    return {
        "parity.html": render("parity.html", **page),
        "parity.json": to_json(document),
        "parity.md": render("parity.md", **page),
    }
