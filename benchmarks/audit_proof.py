"""Audit analyses that were written without the search in view, and claims that were invented.

python benchmarks/audit_proof.py   # writes reports/audit-proof.md
"""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import pydiana
from pydiana._dissimilarity import BUILT_IN_METRICS
from pydiana._report.audit_script import audit_script
from pydiana._runtime import versions, write_files

HERE = Path(__file__).resolve().parent
BELIEVED = ("reproduced", "other_settings", "row_order")
RESULTS = ("explained", "misnamed", "inconclusive", "missed", "refused")
METHOD = """\
The hidden recipes are short R scripts on R's own data sets. A model wrote them in the style of
published analyses, with no sight of the audit or of what it searches, and was asked to make about
one in ten too elaborate to guess. The audit gets the raw table as a CSV file, the output as R
printed it, and the settings that the text would state. The reader of printed output and the search
were corrected with all three sets in view, so these figures flatter the audit. When the third set
was still unseen, it explained 22 of those and misnamed one.

| Result | Meaning |
|---|---|
| explained | Believed, and the recipe gives the author's tree: the same rows, and dc to 1e-9 |
| misnamed | Believed, but the recipe gives another tree with the same printed output |
| inconclusive | Something matches, but the output is too weak to believe it |
| missed | `not_reproduced` |
| refused | The audit stopped with an error |

The invented claims are about the same tables, with no stated settings. A claim is falsely believed
if it gets `reproduced`, `other_settings` or `row_order`. An invented claim can be true by luck."""


def publish(analyses, folder):
    """Have R run each analysis, and return what it published, and R's version."""
    command = ["Rscript", "--vanilla", HERE / "audit_publish.R", analyses, folder]
    version = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    cases = pd.read_csv(folder / "published.csv", keep_default_na=False)
    return cases.assign(path=[folder / str(each) for each in cases.id]).to_dict("records"), version


def judge(case, effort=1):
    """Audit one analysis. Of its recipe, the audit learns only what the authors state."""
    stated = {name: case[name] for name in ("metric", "scaling") if case[name]}
    if stated.get("metric") not in (*BUILT_IN_METRICS, "jaccard"):  # an auditor would leave it out
        stated.pop("metric", None)
    data, claim, script = (case["path"].with_suffix(end) for end in (".csv", ".txt", ".R"))
    try:
        found = pydiana.audit(data, claim, **stated, effort=effort, n_jobs=1)
    except ValueError as error:
        reason = str(error).replace(str(claim), "the claim").replace(str(data), "the data")
        return case | {"result": "refused", "named": reason, "confirmed": None}
    tree = found.outcome.tree
    if found.verdict in BELIEVED:
        same = tree.n == case["rows"] and abs(tree.dc - case["dc"]) < 1e-9
        result = "explained" if same else "misnamed"
    else:
        result = "inconclusive" if found.verdict == "inconclusive" else "missed"
    script.write_text(audit_script(found))
    in_r = subprocess.run(["Rscript", "--vanilla", script], capture_output=True, text=True)
    confirmed = in_r.stdout.endswith(f"verdict: {found.verdict}\n")
    named = "" if result == "missed" else str(found.recipe)
    return case | {"result": result, "named": named, "confirmed": confirmed}


def invent(path, seed):
    """Return a kind of claim, a table, and a claim about it that no analysis produced."""
    random, frame = np.random.default_rng(seed), pd.read_csv(path)
    frame = frame.set_index("Unnamed: 0") if "Unnamed: 0" in frame else frame
    n, k, digits = len(frame), int(random.integers(2, 6)), 2 + seed // 4 % 3
    classes = [name for name in frame if frame[name].dtype.kind not in "iufb"]
    frame = frame.astype(dict.fromkeys(classes, "category"))
    classes = [
        name for name in classes if 1 < frame[name].nunique() <= 6 and frame[name].notna().all()
    ]
    if seed % 4 == 0:
        return f"dc, {digits} digits", frame, {"dc": f"{random.uniform(0.7, 0.99):.{digits}f}"}
    if seed % 4 == 1 and digits > 2:
        width = f"{random.uniform(0.25, 0.65):.{digits}f}"
        return f"silhouette and k, {digits} digits", frame, {"silhouette": width, "k": k}
    if seed % 4 == 2:
        sizes = 1 + random.multinomial(n - k, random.dirichlet([4] * k))
        return "sizes", frame, {"sizes": sizes.tolist()}
    if classes and frame.shape[1] > 1:
        return "true classes", frame.drop(columns=classes[0]), frame[classes[0]].to_numpy()
    return "equal blocks of labels", frame, np.arange(n) * k // n


def believe(path, seed):
    kind, frame, claim = invent(path, seed)
    try:
        return kind, pydiana.audit(frame, claim, n_jobs=1).verdict
    except ValueError:  # as when no recipe can take the table
        return kind, "refused"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        f"| {' | '.join(str(cell).replace('|', '/') for cell in line)} |" for line in lines
    )


def report(sets, invented, footer):
    counts = {name: Counter(case["result"] for case in cases) for name, cases in sets.items()}
    scripts = [
        c["confirmed"] for cases in sets.values() for c in cases if c["confirmed"] is not None
    ]
    verdicts = Counter((kind, verdict in BELIEVED or verdict) for kind, verdict in invented)
    columns = (True, "inconclusive", "not_reproduced", "refused")
    kinds = [[kind, *(verdicts[kind, each] for each in columns)] for kind in sorted(dict(invented))]
    others = [
        [name, case["title"], case["result"], case["named"]]
        for name, cases in sets.items()
        for case in cases
        if case["result"] != "explained"
    ]
    parts = [
        "# Does the audit find the truth?",
        table(
            ["Analyses", "Count", *RESULTS],
            (
                [name, len(sets[name]), *(found[each] for each in RESULTS)]
                for name, found in counts.items()
            ),
        ),
        f"R reached the audit's verdict in {sum(scripts)} of its {len(scripts)} scripts.",
        table(
            ["Invented claim", "falsely believed", "inconclusive", "not reproduced", "refused"],
            [*kinds, ["all", *np.sum([row[1:] for row in kinds], axis=0)]],
        ),
        "## Method",
        METHOD,
        "## Each analysis that was not explained",
        table(["Set", "What the author did", "Result", "Named recipe, or error"], others),
        footer,
    ]
    return "\n\n".join(parts) + "\n"


def main():
    with tempfile.TemporaryDirectory() as temporary, Parallel(-1) as parallel:
        sets = {}
        for name in ("first", "second", "third"):
            (folder := Path(temporary) / name).mkdir()
            cases, r_version = publish(HERE / f"audit_analyses_{name}.R", folder)
            sets[name] = parallel(delayed(judge)(case) for case in cases)
            print(name, Counter(case["result"] for case in sets[name]), flush=True)
        paths = [case["path"].with_suffix(".csv") for cases in sets.values() for case in cases]
        invented = parallel(delayed(believe)(path, seed) for seed, path in enumerate(paths))
    used = versions() | {"R": r_version.removeprefix("R version ")}
    footer = ", ".join(f"{name} {number}" for name, number in used.items())
    text = report(sets, invented, f"Written by `python benchmarks/audit_proof.py` with {footer}.")
    write_files({HERE.parent / "reports" / "audit-proof.md": text})
    print(text.partition("## Method")[0])


if __name__ == "__main__":
    main()
