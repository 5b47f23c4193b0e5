"""The report on an R script, as HTML and JSON, with what the script printed."""

from typing import TYPE_CHECKING, Any

from pydiana._report.render import render, to_json
from pydiana._runtime import versions

if TYPE_CHECKING:  # it loads scikit-learn, which an audit's report does without
    from pydiana._parity import CallResult, ScriptParity


def script_parity_files(r: "ScriptParity") -> dict[str, str]:
    """Return the text of each file by its name."""
    document = {
        "summary": r.summary,
        "verdict": r.verdict,
        "versions": versions(),
        "script": {"name": r.script, "sha256": r.sha256, "failure": r.failure or None},
        "r": {
            "live": True,
            "version": r.version,
            "arithmetic": r.arithmetic and r.arithmetic._asdict(),
            "counts": r.counts,
        },
        "cases": [_entry(case) for case in r.cases],
    }
    return {
        "parity.html": render("script_parity.html", r=r, versions=versions()),
        "parity.json": to_json(document),
        "script.log": r.output,
    }


def _entry(case: "CallResult") -> dict[str, Any]:
    entry = vars(case) | {
        "site": case.site._asdict(),
        "fields": {name: found or "equal" for name, found in case.fields.items()},
        "traps": [trap._asdict() for trap in case.traps],
        "dependence": {kind: found._asdict() for kind, found in case.dependence.items()},
    }
    del entry["preview"]
    return {"name": str(case.site), **entry}
