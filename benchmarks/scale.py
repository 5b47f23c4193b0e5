"""Time and peak memory of large fits, each in a new process.

With --million, also fit 1,000,000 rows (minutes) and check sampled subtrees against live R.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from inputs import blobs, mixed, tf_idf
from scipy.spatial.distance import pdist
from timing import duration

import pydiana
from pydiana._parity.case import Case
from pydiana._parity.live import LiveR
from pydiana._tree.comparison import compare_trees
from pydiana._tree.gaps import close_gaps

# VmHWM starts afresh in the child, where getrusage would inherit this process's peak.
FIT = """
import pickle, re, sys, time, pydiana
with open(sys.argv[1], "rb") as file:
    data, *options = pickle.load(file)
pydiana.diana([[0, 1], [2, 4], [4, 3]])
started = time.perf_counter()
tree = pydiana.diana(data, *options)
seconds = time.perf_counter() - started
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
with open(sys.argv[1], "wb") as file:
    pickle.dump(tree, file)
"""


def measure(name, data, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "exchange")
        path.write_bytes(pickle.dumps((data, *options)))
        seconds, kilobytes = subprocess.check_output([sys.executable, "-c", FIT, path]).split()
        print(f"| {name} | {duration(float(seconds))} | {int(kilobytes) * 1024 / 1e6:,.0f} MB |")
        return pickle.loads(path.read_bytes())


def first_call():
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        code = "import pydiana; pydiana.diana([[0, 1], [2, 4], [4, 3]]).cut(2)"
        subprocess.run(
            [sys.executable, "-c", code], env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True
        )
        print(f"| first call, with compilation | {duration(time.perf_counter() - started)} | |")


def check_subtrees(tree, table, count=40):
    """A split depends on its members alone, so each subtree must be R's tree of those rows."""
    spans = close_gaps(tree.order, np.argsort(-tree.depths, kind="stable"))[1]
    sizes = spans[:, 1] - spans[:, 0]
    chosen = np.random.default_rng(0).permutation(spans[(sizes >= 300) & (sizes <= 1000)])[:count]
    equal = 0
    with LiveR() as r:
        for start, stop in chosen:
            leaves = tree.order[start:stop]
            rows = np.sort(leaves)
            subtree = pydiana.Tree(np.searchsorted(rows, leaves), tree.height[start : stop - 1])
            equal += not any(compare_trees(subtree, r.answer(Case("", table[rows]))).values())
        print(
            f"\n{equal} of {len(chosen)} subtrees of 300 to 1,000 rows equal {r.machine.version}."
        )
    return equal == len(chosen)


if __name__ == "__main__":
    print("| Fit | Time | Peak memory of the process |\n|---|--:|--:|")
    first_call()
    measure("n = 20,000", blobs(20_000))
    measure("n = 100,000", blobs(100_000))
    measure(
        "n = 10,000, condensed (the input is 400 MB)", pydiana.Dissimilarity(pdist(blobs(10_000)))
    )
    measure("30,000 rows of 384 columns", blobs(30_000, 384))
    measure("50,000 sparse rows of 100,000 columns, cosine", tf_idf(50_000, 100_000), "cosine")
    measure("50,000 rows of 12 mixed columns, Gower", mixed(50_000))
    if "--million" in sys.argv:
        table = blobs(1_000_000)
        sys.exit(not check_subtrees(measure("n = 1,000,000", table), table))
