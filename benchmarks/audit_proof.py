"""Audit claims that R made under hidden recipes, and have R check every answer.

    python benchmarks/audit_proof.py [COUNT [SEED]]

COUNT true claims and as many false ones. Writes reports/audit-proof.md, .html and .json.
"""

import csv
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PackageLoader
from joblib import Parallel, delayed

import pydiana
from pydiana._report.audit_script import audit_script
from pydiana._report.render import to_json
from pydiana._runtime.output import write_files
from pydiana._runtime.versions import versions

HERE = Path(__file__).resolve().parent
VERDICTS = ("reproduced", "other_settings", "row_order", "not_reproduced")
METHOD = """\
R published {count} true claims and {count} false ones, on six of its own data sets and on made-up
tables of 20 to 120 rows: blobs, Gaussian, one decimal, Likert, with missing values, and mixed.
Each came from a hidden recipe, as labels, a column of the data, a saved diana or hclust object,
a linkage matrix, or printed figures. Half came with no stated settings, a quarter with the true
metric and scaling, and a quarter with R's defaults. The hidden recipes are of the kinds that the
audit searches, so this does not measure how often real authors do something else.

A false claim has two to four labels moved, comes from other data, or has its dc lowered by
0.005 to 0.05. On tied data some recipe may give it even so.

R then checked each audit twice: by rerunning the named recipe on the data file with code that
shares nothing with pydiana, and by running the audit's own script."""


def in_r(*arguments):
    command = ["Rscript", "--vanilla", HERE / "audit_claims.R", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def audit_case(folder, case):
    """Audit one claim. Of its recipe, the audit learns only what the authors state."""
    settings = {
        "nothing": {},
        "truthfully": {"metric": case["metric"], "scaling": case["scaling"]},
        "defaults": {"scaling": "none"},
    }[case["stated"]]
    claim = next(folder.glob(f"{case['id']}-claim.*"), "cluster")
    result = pydiana.audit(folder / f"{case['id']}-data.csv", claim, **settings, n_jobs=1)
    (folder / f"{case['id']}.R").write_text(audit_script(result))
    order = "" if result.order is None else " ".join(map(str, result.order + 1))
    return {"id": case["id"], "verdict": result.verdict, "order": order, **asdict(result.recipe)}


def prove(folder, count, seed, n_jobs=-1):
    """Return one record for each claim, and R's version."""
    in_r("publish", folder, count, seed)
    cases = read_rows(folder / "cases.csv")
    audits = Parallel(n_jobs)(delayed(audit_case)(folder, case) for case in cases)
    with (folder / "audits.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, audits[0])
        writer.writeheader()
        writer.writerows(audits)
    r_version = in_r("referee", folder)
    records = [
        {
            **{key: case[key] for key in ("id", "fault", "data", "form", "stated")},
            "shuffled": case["shuffled"] == "TRUE",
            "hidden": recipe_of(case),
            "named": recipe_of(audit),
            "verdict": audit["verdict"],
            "r_gives_claim": ruling["gives"] == "TRUE",
            "script_agrees": ruling["script"] == f"verdict: {audit['verdict']}",
        }
        for case, audit, ruling in zip(
            cases, audits, read_rows(folder / "rulings.csv"), strict=True
        )
    ]
    return records, r_version


def recipe_of(row):
    fields = [row[key] for key in ("method", "metric", "scaling", "categories", "left_in")]
    return " ".join(filter(None, [*fields, "splits" * (row["nesting"] == "splits")]))


def totals(records):
    """Return each check's passes and its number of cases."""
    true = [each for each in records if not each["fault"]]
    found = [each for each in records if each["verdict"] != "not_reproduced"]
    reproduced = [each for each in records if each["verdict"] == "reproduced"]
    false = [each for each in records if each["fault"]]
    checks = {
        "True claims explained, and confirmed by R": [
            each["verdict"] != "not_reproduced" and each["r_gives_claim"] for each in true
        ],
        "Claims called reproduced that the named recipe gives in R": [
            each["r_gives_claim"] for each in reproduced
        ],
        "Claims with any explanation that it gives in R": [each["r_gives_claim"] for each in found],
        "False claims called not_reproduced": [
            each["verdict"] == "not_reproduced" for each in false
        ],
        "R scripts that reach the audit's verdict": [each["script_agrees"] for each in records],
    }
    return {name: (sum(passes), len(passes)) for name, passes in checks.items()}


def tables(records):
    """Return the report's tables by title, each as a header and rows."""
    counts = Counter((kind_of(each), each["verdict"]) for each in records)
    kinds = sorted({kind for kind, _ in counts}, key=lambda kind: (kind[0] != "T", kind))
    surprises = [
        [each[key] for key in ("data", "form", "hidden", "named", "verdict")]
        for each in records
        if bool(each["fault"]) != (each["verdict"] == "not_reproduced")
        or each["r_gives_claim"] == (each["verdict"] == "not_reproduced")
        for each in [each | {"form": f"{kind_of(each)}, as {each['form']}"}]
    ]
    return {
        "Result": [
            ["Check", "Passed", "Share"],
            *([name, f"{a} of {b}", f"{a / b:.1%}"] for name, (a, b) in totals(records).items()),
        ],
        "Verdicts": [
            ["Claim", *VERDICTS],
            *([kind, *(counts[kind, verdict] for verdict in VERDICTS)] for kind in kinds),
        ],
        "Every true claim left unexplained, and every false claim that a recipe gives": [
            ["Data", "Claim", "Hidden recipe", "Named recipe", "Verdict"],
            *surprises,
        ],
    }


def kind_of(record):
    if record["fault"]:
        return f"False: {record['fault']}"
    if record["shuffled"]:
        return "True: DIANA on shuffled rows"
    return "True: DIANA" if record["hidden"].startswith("diana") else "True: another method"


def markdown(method, tables, footer):
    lines = ["# Does the audit find the truth?", *(f"\n{paragraph}" for paragraph in method)]
    for title, (header, *rows) in tables.items():
        cells = [header, ["---"] * len(header), *rows] if rows else []
        lines += ["", f"## {title}", "", *(f"| {' | '.join(map(str, row))} |" for row in cells)]
        lines += [] if rows else ["None."]
    return "\n".join([*lines, "", footer, ""])


def main(count=250, seed=1):
    with tempfile.TemporaryDirectory() as folder:
        records, r_version = prove(Path(folder), count, seed)
    used = versions() | {"R": r_version.removeprefix("R version ")}
    footer = ", ".join(f"{name} {number}" for name, number in used.items())
    values = {
        "method": METHOD.format(count=count).split("\n\n"),
        "tables": tables(records),
        "footer": f"Written by benchmarks/audit_proof.py with seed {seed}: {footer}.",
    }
    loader = ChoiceLoader([FileSystemLoader(HERE), PackageLoader("pydiana._report")])
    page = Environment(loader=loader, autoescape=True).get_template("audit_proof.html")
    document = {"seed": seed, "totals": totals(records), "versions": used, "claims": records}
    reports = HERE.parent / "reports"
    write_files(
        {
            reports / "audit-proof.md": markdown(**values),
            reports / "audit-proof.html": page.render(version=pydiana.__version__, **values),
            reports / "audit-proof.json": to_json(document),
        }
    )
    for name, (passed, of) in totals(records).items():
        print(f"{name}: {passed} of {of}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
