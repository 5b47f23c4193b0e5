"""Whole audits of 2,000 rows, beside one fit in R."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from inputs import blobs, in_r, mixed
from timing import HEADER, best_time, row

import pydiana

N = 2000
table, frame = blobs(N), mixed(N)
survey = np.random.default_rng(0).integers(1, 6, (N, 8))


def labels_of(data, moved=0, **settings):
    labels = pydiana.diana(data, **settings).cut(4)
    labels[1 : 1 + moved] = (labels[1 : 1 + moved] + 1) % 4
    return labels


def command(data, labels):
    """Return a call of the command, which starts Python, reads both files and writes the report."""
    np.savetxt(folder / "data.csv", data, delimiter=",")
    np.savetxt(folder / "labels.csv", labels, "%d")
    arguments = [folder / "data.csv", "--claim", folder / "labels.csv", "--out", folder]

    def work():
        run = subprocess.run([sys.executable, "-m", "pydiana", "audit", *arguments], **quiet)
        assert b"Verdict: not_reproduced" in run.stdout, run.stderr

    return work


quiet = {"capture_output": True, "check": False}
cases = {
    "labels that reproduce": (table, labels_of(table, stand=True), "reproduced"),
    "false labels": (table, labels_of(table, 3), "not_reproduced"),
    "a tree of other data": (table, pydiana.diana(table[::-1]), "not_reproduced"),
    "a false silhouette, no k": (table, {"silhouette": "0.99999"}, "not_reproduced"),
    "false labels, Likert": (survey, labels_of(survey, 3), "not_reproduced"),
    "false labels, mixed": (frame, labels_of(frame, 3), "not_reproduced"),
}
pydiana.audit(frame[:50], pydiana.diana(table[:50]), progress=False)  # compiles
theirs = best_time(in_r("cluster::diana(x)", table))
print(HEADER)
for name, (data, claim, verdict) in cases.items():
    found = []
    audit = partial(pydiana.audit, data, claim, progress=False)
    seconds = best_time(lambda audit=audit, found=found: found.append(audit().verdict))
    assert set(found) == {verdict}, (name, found)
    row(f"`audit`, n = 2,000, {name}", seconds, "one `diana` in R", theirs)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    seconds = best_time(command(table, labels_of(table, 3)))
row("`pydiana audit`, n = 2,000, false labels", seconds, "one `diana` in R", theirs)
