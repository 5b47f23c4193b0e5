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
FAULTS = (
    "filter off",
    "seed tie goes to the highest",
    "mover tie goes to the highest",
    "zero gain moves",
    "splinter group goes left",
    "leftmost tied gap closes first",
)
# Compiling is slow, so one copy holds them all, and a spare cell of the workspace picks one.
SWITCHED = [
    (
        "_divisive/workspace.py",
        "    control[:, ALLOWANCE],",
        "    control[0, 3] = np.fault\n    control[:, ALLOWANCE],",
    ),
    (
        FILTER,
        "    best = score_all(sums, first,",
        "    fault = work.control[0, 3]\n    slack *= fault != 1\n"
        "    best = score_all(sums, first,",
    ),
    (FILTER, "exact_sums = work.grain", "exact_sums = fault == 1 or work.grain"),
    (
        FILTER,
        "if score > best:",
        "if score > best or (score == best and fault == (2 if not moved else 3 * (best > 0)) > 0)"
        " or (fault == 4 and score == 0 and winner == NOBODY):",
    ),
    (
        "_divisive/split.py",
        "    count = 0  #",
        "    edges[0] = start\n"
        "    count = int(work.control[0, 3] == 5 and sums[w.MOVED, start] == 0)  #",
    ),
    (
        "_tree/tree.py",
        "self.n - 2 - np.argsort(self.height[::-1],",
        "np.argsort(self.height, kind='stable') if np.fault == 6 else "
        "self.n - 2 - np.argsort(self.height[::-1],",
    ),
]
WITHOUT_SHRINKING = """
from hypothesis import Phase, settings
settings.register_profile("teeth", derandomize=True, database=None, deadline=None,
                          phases=[Phase.generate])
settings.load_profile("teeth")
"""
# The generated inputs must find each fault unaided, so the worked examples do not run.
PROPERTIES = f"""{WITHOUT_SHRINKING}
import numpy as np
from parity_tests import test_twin
for np.fault in range({len(FAULTS) + 1}):
    try:
        test_twin.test_dissimilarities_in_every_layout()
        test_twin.test_data()
        print("passed")
    except AssertionError as error:
        print("caught" if " against " in str(error) else "failed otherwise")
"""

CORRELATIONS, FORMULAS = "_dissimilarity/correlations.py", "_dissimilarity/formulas.py"
MASS_TIES = "_divisive/mass_ties.py"
TIED = "parity_tests/test_mass_ties.py::test_equidistant_but_for_a_few"
WIDE = "parity_tests/test_wide_rows.py::test_roundings_that_{}".format
SPARSE = "parity_tests/test_sparse_rows.py::test_{}".format
JOINING = "_agglomerative/agglomerate.py"
SELDOM = "parity_tests/test_correlations.py::test_roundings_that_seldom_show[{}]".format
SMALL = "parity_tests/test_correlations.py::test_small_tables[2-{}]".format
NOISE = "parity_tests/test_rounding_noise.py::test_{}".format
ON_ARM = "tests/test_platforms.py::test_arm_is_matched_under_its_own_arithmetic_alone[{}]".format
# Each rule's file, its right and its wrong text, and the comparison with R that must fail.
# Compiling is slow, so one copy breaks a group of rules. No test runs another rule of its group.
GROUPS = [
    {
        "Pearson's sum is exact": (
            CORRELATIONS,
            "if not lanes.as_bits((most",
            "if True or lanes.as_bits((most",
            SELDOM("pearson"),
        ),
        "Spearman's quotient rounds once": (
            CORRELATIONS,
            "_ROUNDS_ONCE = 1024",
            "_ROUNDS_ONCE = 2**30",
            SELDOM("spearman"),
        ),
        "ARM rounds a square and its sum twice": (
            FORMULAS,
            "total = lanes.fused(difference, difference, total)",
            "total += difference * difference",
            ON_ARM("Euclidean"),
        ),
        "and so with missing values": (
            FORMULAS,
            "total = lanes.fused(term, term, total)",
            "total += term * term",
            ON_ARM("gaps"),
        ),
        "and so with Gower's weights": (
            FORMULAS,
            "lanes.fused(term, weight, total) if fused",
            "lanes.fused(term, weight, total) if False",
            ON_ARM("Gower"),
        ),
        "Ruzicka's quotient is rearranged": (
            FORMULAS,
            "total * 2.0 / (total + 1.0)",
            "2.0 - 2.0 / (total + 1.0)",
            "parity_tests/test_live_r.py::test_vegdist[ruzicka]",
        ),
        "a term that lies halfway is skipped": (MASS_TIES, "if halfway or after", "if after", TIED),
        "shared columns never cancel": (
            "_dissimilarity/sparse_sketch.py",
            "EPSILON / sparse_sums.CANCELLED",
            "EPSILON",
            SPARSE("the_sketch_where_it_nearly_cancels[10000-euclidean]"),
        ),
        "no distance is negative": (
            "_divisive/plan.py",
            "-distances.lowest",
            "0.0",
            NOISE("clusters_that_hold_only_negatives[9]"),
        ),
        "a row's copy is at distance 0": (
            "_dissimilarity/duplicates.py",
            "Duplicates(np.arange(n), labels,",
            "Duplicates(labels, labels,",
            SMALL("duplicates-kendall"),
        ),
    },
    {
        "a row's mean is not refined": (
            "_dissimilarity/row_features.py",
            "refined=True",
            "refined=False",
            SELDOM("pearson"),
        ),
        "a pairwise root rounds once": (
            CORRELATIONS,
            "x.to_double(x.square_root(x.divide(x.extend(aa, like), by)))",
            "lanes.sqrt(aa / divisor)",
            SELDOM("kendall"),
        ),
        "Linux on ARM sums in 64 bits": (
            "_dissimilarity/quad.py",
            "_UNIT_BITS = 113,",
            "_UNIT_BITS = 64,",
            ON_ARM("Pearson"),
        ),
        "ARM fuses the other product of an average": (
            JOINING,
            "return _add_product(j * to_j, i, to_i, fused) / (i + j)",
            "return _add_product(i * to_i, j, to_j, fused) / (i + j)",
            ON_ARM("average"),
        ),
        "and only one of Ward's": (
            JOINING,
            "_add_product(weighted, -k, between, fused)",
            "(weighted - k * between)",
            ON_ARM("Ward"),
        ),
        "a skip leaves its binade": (MASS_TIES, "if reached < 2 * binade:", "if True:", TIED),
        "the fused sketch's bound is shrunk": (
            "_dissimilarity/sketch.py",
            "(p + 2) * EPSILON)",
            "(p + 2) * EPSILON / 16)",
            WIDE("all_go_one_way"),
        ),
        "fractions sum in any order": (
            "_dissimilarity/sparse_rows.py",
            "and (np.rint(cells) == cells).all()",
            "",
            SPARSE("skipping_zeros_changes_no_bit[euclidean-False-x86-64]"),
        ),
        "the bound of rough sums is shrunk": (
            "_dissimilarity/rough_sums.py",
            "ROUGHNESS = 2.0**-40",
            "ROUGHNESS = 2.0**-54",
            "parity_tests/test_rough_sums.py::test_each_distance_keeps_the_bound[euclidean-47-normal]",
        ),
        "near duplicates move in any order": (
            FILTER,
            "if passed_over and not",
            "if False and not",
            NOISE("near_duplicates_that_part"),
        ),
    },
    {
        "pairwise Pearson divides doubles": (
            CORRELATIONS,
            "x.to_double(x.divide(x.divide(ab, divisor), spreads))",
            "x.to_double(x.divide(ab, divisor)) / x.to_double(spreads)",
            SELDOM("pearson"),
        ),
        "a skip starts in another binade": (
            MASS_TIES,
            "if binade == _binade(before[k]) else k",
            "if total > 0 else k",
            TIED,
        ),
        "heights come from the sketch": (
            "_divisive/jobs.py",
            "if at_widest and (sketching or rough):",
            "if at_widest and rough:",
            SMALL("normal-pearson"),
        ),
        "a merged cluster wins a tie": (
            JOINING,
            "if k < i and found < gap[k]:",
            "if k < i and found <= gap[k]:",
            "parity_tests/test_live_r.py::test_hclust[single]",
        ),
    },
    {
        "the bound of a matrix product is shrunk": (
            "_dissimilarity/product_bounds.py",
            "(width + 8) * 2.0**-23",
            "2.0**-30",
            "parity_tests/test_wide_rows.py::test_predict_takes_the_first_nearest_row[euclidean-normal]",
        ),
        "and that of a sparse correlation": (
            "_dissimilarity/sparse_sketch.py",
            " * (1 + float(np.square(tilts).max()))",
            "",
            SPARSE("laid_out_rows_where_their_sketch_is_weakest[metric-pearson]"),
        ),
        "and that of scaled sparse rows": (
            "_dissimilarity/sparse_sketch.py",
            " + 8 * EPSILON * length",
            "",
            SPARSE("laid_out_rows_where_their_sketch_is_weakest[scaling-zscore]"),
        ),
        "the slack ignores the sketch's ratio": (
            FILTER,
            "rounding += ratio * top",
            "rounding += 0 * top",
            WIDE("would_change_the_seed"),
        ),
        "the sketch has no margin": (
            "_divisive/plan.py",
            "margin=margin + sketch.margin",
            "margin=0.0",
            SMALL("likert-pearson"),
        ),
    },
]
RULES = f"""{WITHOUT_SHRINKING}
import sys, pytest
pytest.main(["-q", "--tb=no", "-rf", "--assert=plain", *sys.argv[1:]])
"""


def run_broken(changes, arguments, folder):
    # The copy takes along the machine code of what stays the same.
    for name in ("pydiana", "parity_tests", "tests", "r_reference"):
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
        env={**os.environ, "NUMBA_OPT": "1", "COLUMNS": "300"},  # compiles sooner
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_the_twin_catches_each_fault(tmp_path):
    run = run_broken(SWITCHED, ["-c", PROPERTIES], tmp_path)
    found = dict(zip(("no fault", *FAULTS), run.stdout.splitlines(), strict=False))
    assert found == {"no fault": "passed", **dict.fromkeys(FAULTS, "caught")}, run.stderr


@pytest.mark.live_r
@pytest.mark.parametrize("rules", GROUPS, ids=lambda rules: next(iter(rules)))
def test_comparisons_with_r_catch(rules, tmp_path):
    changes, tests = zip(*((rule[:3], rule[3]) for rule in rules.values()), strict=True)
    run = run_broken(changes, ["-c", RULES, *tests], tmp_path)
    failed = re.findall(r"^FAILED (\S+) - (?:AssertionError|assert)", run.stdout, re.M)
    caught = {*failed, *(test.partition("[")[0] for test in failed)}
    assert [name for name, rule in rules.items() if rule[3] not in caught] == [], run.stdout
