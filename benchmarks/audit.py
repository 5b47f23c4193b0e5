"""Whole audits, beside one fit in R. A search that finds nothing does all its work."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from inputs import blobs, in_r, mixed
from timing import HEADER, best_time, row

import pydiana


def labels_of(data, moved=0, **settings):
    labels = pydiana.diana(data, **settings).cut(4)
    labels[1 : 1 + moved] = (labels[1 : 1 + moved] + 1) % 4
    return labels


def function(data, claim, verdict):
    def work():
        assert pydiana.audit(data, claim, progress=False).verdict == verdict

    return work


def command(data, labels, folder):
    """Return a call of the command, which starts Python, reads both files and writes the report."""
    np.savetxt(folder / "data.csv", data, delimiter=",")
    np.savetxt(folder / "labels.csv", labels, "%d")
    arguments = [folder / "data.csv", "--claim", folder / "labels.csv", "--out", folder]
    call = [sys.executable, "-m", "pydiana", "audit", *arguments]
    return lambda: subprocess.run(call, capture_output=True, check=True)


small, large, frame = blobs(200), blobs(2000), mixed(200)
found, missed = "reproduced", "not_reproduced"
for compiling in (small, frame):
    pydiana.audit(compiling[:50], pydiana.diana(large[:50]), effort=0.2, progress=False)
print(HEADER)
with tempfile.TemporaryDirectory() as name:
    cases = {
        200: {
            "a plain recipe": function(small, labels_of(small, stand=True), found),
            "the same as a command": command(small, labels_of(small, stand=True), Path(name)),
            "nothing found": function(small, labels_of(small, 3), missed),
            "nothing found, mixed": function(frame, labels_of(frame, 3), missed),
            "nothing found, a silhouette": function(small, {"silhouette": "0.99999"}, missed),
        },
        2000: {
            "a plain recipe": function(large, labels_of(large, stand=True), found),
            "nothing found": function(large, labels_of(large, 3), missed),
        },
    }
    for n, works in cases.items():
        theirs = best_time(in_r("cluster::diana(x)", blobs(n)))
        for title, work in works.items():
            row(f"`audit`, n = {n:,}, {title}", best_time(work), "one `diana` in R", theirs)
