"""The parity report as HTML, JSON and Markdown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pydiana._files import Reading
from pydiana._parity import CORRELATION_TOLERANCE, CaseResult, Parity
from pydiana._report.render import render, to_json
from pydiana._runtime import counted, versions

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


def summarise(parity: Parity) -> str:
    """Return the report's first line."""
    counts, source = parity.counts, f"{'live' if parity.live else 'recorded'} {parity.version}"
    cases = counted(counts.total(), "case")
    if counts["differs"]:
        line = f"DIANA differs from {source} in {counts['differs']:,} of {cases}."
    elif counts["R failed"]:
        line = f"No answer from {source} in {counts['R failed']:,} of {cases}."
    else:
        line = f"DIANA agrees with {source}: {counts['agrees']:,} of {cases} equal in every field"
        line += (
            f"; both refuse the other {counts['both refuse']:,}." if counts["both refuse"] else "."
        )
    if spectral := Counter(case.status for case in parity.spectral):
        line += (
            f" Spectral method against scikit-learn: {spectral['agrees']} agreeing, "
            f"{spectral['differs']} differing, {spectral['ill-posed']} ill-posed."
        )
    return line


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


def parity_files(r: Parity, reading: Reading | None = None) -> dict[str, str]:
    """Return the text of each file by its name."""
    shared = {"summary": summarise(r), "verdict": r.verdict, "versions": versions()}
    page = {
        **shared,
        "r": r,
        "reading": reading,
        "spectral": r.spectral,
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
        "spectral": [asdict(case) for case in r.spectral],
        "reading": reading and reading.as_dict(),
    }
    return {
        "parity.html": render("parity.html", **page),
        "parity.json": to_json(document),
        "parity.md": render("parity.md", **page),
    }
