"""Break a copy of the package in one way, and see the property tests notice."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILTER = "_divisive/rounding_filter.py"
TIE = "if score > best:"
MUTATIONS = {
    "filter off": [
        (FILTER, "return (error + (size + 4)", "return 0.0\n    (error + (size + 4)"),
        (FILTER, "exact_sums = work.whole", "exact_sums = True or work.whole"),
    ],
    "seed tie goes to the highest": [
        (FILTER, TIE, "if score > best or (score == best and not moved):")
    ],
    "mover tie goes to the highest": [
        (FILTER, TIE, "if score > best or (moved and score == best > 0):")
    ],
    "zero gain moves": [(FILTER, TIE, "if score > best or (score == 0 and winner == NOBODY):")],
    "splinter group goes left": [
        (
            "_divisive/split.py",
            "    count = 0  #",
            "    edges[0] = start\n    count = int(state[w.MOVED, start] == 0)  #",
        )
    ],
    "leftmost tied gap closes first": [
        ("_tree/tree.py", "self.n - 2 - np.argsort(self.height[::-1],", "np.argsort(self.height,")
    ],
}
# The generated inputs must find each fault unaided, so the worked examples do not run.
PROPERTIES = """
from hypothesis import Phase, settings
settings.register_profile("teeth", derandomize=True, database=None, deadline=None,
                          phases=[Phase.generate])
settings.load_profile("teeth")
from parity_tests import test_twin
try:
    test_twin.test_dissimilarities_in_every_layout()
    test_twin.test_data()
except AssertionError as error:
    print("caught:", error)
"""


@pytest.mark.parametrize("name", MUTATIONS)
def test_the_suite_catches(name, tmp_path):
    for folder in ("pydiana", "parity_tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__py*"))
    for file, right, wrong in MUTATIONS[name]:
        path = tmp_path / "pydiana" / file
        source = path.read_text(encoding="utf-8")
        assert source.count(right) == 1
        path.write_text(source.replace(right, wrong), encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-c", PROPERTIES],
        cwd=tmp_path,
        env={**os.environ, "NUMBA_OPT": "1"},  # compiles sooner
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.stdout.startswith("caught:"), run.stderr
    assert " against " in run.stdout  # a field of the tree differed
