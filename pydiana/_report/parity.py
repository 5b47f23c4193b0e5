"""The parity report as HTML, JSON and Markdown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from pydiana._files import Reading
from pydiana._report.render import render, to_json
from pydiana._runtime import versions

if TYPE_CHECKING:  # it loads scikit-learn, which an audit's report does without
    from pydiana._parity import CaseResult, Parity

_MOST_LISTED = 1000  # generated cases; of a longer sweep, only those that do not agree
_STATUSES = {
    "agrees": "Equal in every field",
    "tree only": "Only the tree checked",
    "C library": "C library's last bits",
    "both refuse": "Both refuse",
    "differs": "Differs",
    "R failed": "R failed",
}
_ALWAYS, _UNEQUAL = ("agrees", "differs"), ("C library", "differs", "R failed")
_FIELDS = {
    "dissimilarity": "distances",
    "cosine": "cosine distances",
    "order": "order",
    "height": "height",
    "dc": "dc",
    "merge": "merge",
    "cut_k": "cut by k",
    "cut_height": "cut by height",
    "cophenetic": "cophenetic",
}


def _kinds(r: "Parity") -> list[dict[str, Any]]:
    """Count the cases by the R function that makes their distances, or by their family."""
    groups = defaultdict(list)
    for case in r.cases:
        platform = f" on {case.platform}" * (len(r.machines) > 1)
        function = case.settings.partition("(")[0]
        groups[case.name if r.dependence is not None else f"named{platform}: {function}"].append(
            case
        )
    for case in r.generated:
        groups[f"generated: {case.name}"].append(case)
    return [_totals(name, group) for name, group in groups.items()]


def _totals(name: str, cases: Sequence["CaseResult"]) -> dict[str, Any]:
    rows = sorted(case.rows for case in cases)
    return {
        "name": name,
        "counts": Counter(case.status for case in cases),
        "rows": " to ".join(dict.fromkeys((f"{rows[0]:,}", f"{rows[-1]:,}"))),
        "seconds": round(sum(case.seconds for case in cases), 6),
        "r_seconds": round(sum(case.r_seconds or 0 for case in cases), 6),
    }


def parity_files(r: "Parity", reading: Reading | None = None) -> dict[str, str]:
    """Return the text of each file by its name."""
    shared = {"summary": r.summary, "notes": r.notes, "verdict": r.verdict, "versions": versions()}
    listed = r.generated
    if len(listed) > _MOST_LISTED:
        listed = tuple(case for case in listed if case.status in _UNEQUAL)
    kinds = _kinds(r)
    page = {
        **shared,
        "r": r,
        "reading": reading,
        "spectral": r.spectral,
        "fields": {k: v for k, v in _FIELDS.items() if any(k in c.fields for c in r.cases)},
        "labels": _FIELDS,
        "kinds": kinds,
        "statuses": {s: words for s, words in _STATUSES.items() if r.counts[s] or s in _ALWAYS},
        "failures": [case for case in r.cases + r.generated if case.status in _UNEQUAL],
    }
    document = {
        **shared,
        "r": {
            "live": r.live,
            "version": r.version,
            "platforms": [machine.platform for machine in r.machines],
            "counts": r.counts,
            "skipped": r.skipped,
        },
        "platform_dependence": r.dependence,
        "cases": [
            vars(case) | {"fields": {k: found or "equal" for k, found in case.fields.items()}}
            for case in r.cases + listed
        ],
        "generated": {"seeds": [case.seed for case in r.generated[:1] + r.generated[-1:]]},
        "kinds": kinds,
        "spectral": [asdict(case) for case in r.spectral],
        "reading": reading and reading.as_dict(),
    }
    return {
        "parity.html": render("parity.html", **page),
        "parity.json": to_json(document),
        "parity.md": render("parity.md", **page),
    }
