"""Break a copy of the package in one way, and see the property tests notice."""

import os
import re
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
        (FILTER, "return rounding + margin", "return 0.0 * margin"),
        (FILTER, "exact_sums = work.grain", "exact_sums = True or work.grain"),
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
            "    edges[0] = start\n    count = int(sums[w.MOVED, start] == 0)  #",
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


CORRELATIONS = "_dissimilarity/correlations.py"
SELDOM = "test_correlations.py::test_roundings_that_seldom_show[{}]".format
SMALL = "test_correlations.py::test_small_tables[2-{}]".format
# Each rule's file, its right and its wrong text, and the comparison with R that must fail.
RULES = {
    "Pearson's sum is exact": (
        CORRELATIONS,
        "if not lanes.as_bits((most",
        "if True or lanes.as_bits((most",
        SELDOM("pearson"),
    ),
    "a row's mean is not refined": (
        "_dissimilarity/row_features.py",
        "refined=True",
        "refined=False",
        SELDOM("pearson"),
    ),
    "pairwise Pearson divides doubles": (
        CORRELATIONS,
        "x.to_double(x.divide(x.divide(ab, divisor), spreads))",
        "x.to_double(x.divide(ab, divisor)) / x.to_double(spreads)",
        SELDOM("pearson"),
    ),
    "Spearman's quotient rounds once": (
        CORRELATIONS,
        "_ROUNDS_ONCE = 1024",
        "_ROUNDS_ONCE = 2**30",
        SELDOM("spearman"),
    ),
    "a pairwise root rounds once": (
        CORRELATIONS,
        "x.to_double(x.square_root(x.divide(x.extend(aa), by)))",
        "lanes.sqrt(aa / divisor)",
        SELDOM("kendall"),
    ),
    "the sketch has no margin": (
        "_divisive/plan.py",
        "margin=margin + sketch.margin",
        "margin=0.0",
        SMALL("likert-pearson"),
    ),
    "heights come from the sketch": (
        "_divisive/jobs.py",
        "if sketching and line",
        "if False and line",
        SMALL("normal-pearson"),
    ),
    "near duplicates move in any order": (
        FILTER,
        "if passed_over and not",
        "if False and not",
        "test_rounding_noise.py::test_near_duplicates_that_part",
    ),
    "a row's copy is at distance 0": (
        "_dissimilarity/duplicates.py",
        "Duplicates(np.arange(n), labels,",
        "Duplicates(labels, labels,",
        SMALL("duplicates-kendall"),
    ),
    "no distance is negative": (
        "_divisive/plan.py",
        "-distances.lowest",
        "0.0",
        "test_rounding_noise.py::test_clusters_that_hold_only_negatives",
    ),
}


def run_broken(changes, arguments, folder):
    for name in ("pydiana", "parity_tests"):  # with the machine code of what stays the same
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    for file, right, wrong in changes:
        path = folder / "pydiana" / file
        source = path.read_text(encoding="utf-8")
        assert source.count(right) == 1
        path.write_text(source.replace(right, wrong), encoding="utf-8")
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, "NUMBA_OPT": "1"},  # compiles sooner
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("name", MUTATIONS)
def test_the_suite_catches(name, tmp_path):
    run = run_broken(MUTATIONS[name], ["-c", PROPERTIES], tmp_path)
    assert run.stdout.startswith("caught:"), run.stderr
    assert " against " in run.stdout  # a field of the tree differed


@pytest.mark.live_r
@pytest.mark.parametrize("name", RULES)
def test_live_r_catches(name, tmp_path):
    *change, test = RULES[name]
    run = run_broken(
        [change], ["-m", "pytest", "-x", "--tb=line", f"parity_tests/{test}"], tmp_path
    )
    assert run.returncode == 1 and re.search(r"^E +(AssertionError|assert)", run.stdout, re.M), (
        run.stdout
    )
