"""The parity report as HTML, JSON and Markdown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from pydiana._files import Reading
from pydiana._report.render import render, to_json
from pydiana._runtime import counted, versions

if TYPE_CHECKING:  # it loads scikit-learn, which an audit's report does without
    from pydiana._parity import CaseResult, Parity

_MOST_LISTED = 1000  # generated cases; of a longer sweep, only those that do not agree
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


def summarise(parity: "Parity") -> str:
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


def _families(cases: Sequence["CaseResult"]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.name].append(case)
    return [
        {
            "name": name,
            "counts": Counter(case.status for case in group),
            "rows": f"{min(case.rows for case in group)} to {max(case.rows for case in group):,}",
            "seconds": round(sum(case.seconds for case in group), 6),
            "r_seconds": round(sum(case.r_seconds or 0 for case in group), 6),
        }
        for name, group in groups.items()
    ]


def parity_files(r: "Parity", reading: Reading | None = None) -> dict[str, str]:
    """Return the text of each file by its name."""
    shared = {"summary": summarise(r), "verdict": r.verdict, "versions": versions()}
    listed = r.generated
    if len(listed) > _MOST_LISTED:
        listed = tuple(case for case in listed if case.status in ("differs", "R failed"))
    page = {
        **shared,
        "r": r,
        "reading": reading,
        "spectral": r.spectral,
        "fields": {k: v for k, v in _FIELDS.items() if any(k in c.fields for c in r.cases)},
        "labels": _FIELDS,
        "families": _families(r.generated),
        "failures": [c for c in r.cases + r.generated if c.status in ("differs", "R failed")],
        "tolerance": r.tolerance,
    }
    document = {
        **shared,
        "r": {"live": r.live, "version": r.version, "counts": r.counts},
        "cases": [
            vars(case) | {"fields": {k: found or "equal" for k, found in case.fields.items()}}
            for case in r.cases + listed
        ],
        "generated": {
            "seeds": [case.seed for case in r.generated[:1] + r.generated[-1:]],
            "families": page["families"],
        },
        "spectral": [asdict(case) for case in r.spectral],
        "reading": reading and reading.as_dict(),
    }
    return {
        "parity.html": render("parity.html", **page),
        "parity.json": to_json(document),
        "parity.md": render("parity.md", **page),
    }
