"""`platform=` through every interface, against the answers of R on ARM. No emulator is needed."""

import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

import pydiana
from pydiana._cli import main
from pydiana._dissimilarity import Arithmetic, nearest_platform
from pydiana._parity.judge import judge
from pydiana._parity.recorded import read_recording

TIED = np.array([[0.8, 0.3], [0.6, 0.8], [0.4, 0.3], [0.3, 0.5]])
ON_X86, ON_ARM = [0, 1, 1, 1], [0, 1, 0, 0]
# Each rule of ARM's, with the recorded cases that turn on it.
RULES = {
    "Euclidean": lambda case: (case.via, case.name, case.metric) == ("diana", "grid", "euclidean"),
    "gaps": lambda case: (case.via, case.metric, case.stand) == ("daisy", "euclidean", True),
    "Gower": lambda case: case.weights is not None,
    "Pearson": lambda case: case.metric == "pearson" and case.name.endswith("gaps"),
    "average": lambda case: case.method == "average",
    "centroid": lambda case: case.method == "centroid",
    "Ward": lambda case: case.method == "ward.D",
}


@pytest.mark.parametrize("rule", RULES)
def test_arm_is_matched_under_its_own_arithmetic_alone(rule):
    pairs = [pair for pair in read_recording("linux-arm64")[1] if RULES[rule](pair[0])]
    assert {judge(*pair).status for pair in pairs} == {"agrees"}
    assert "differs" in {judge(replace(c, platform="x86-64"), answer).status for c, answer in pairs}


@pytest.mark.parametrize(
    ("platform", "labels"), [(None, ON_X86), ("linux-arm64", ON_ARM), ("MacOS-arm64", ON_ARM)]
)
def test_every_interface(platform, labels, tmp_path):
    tree = pydiana.diana(TIED, platform=platform)
    assert tree.cut(2).tolist() == labels and tree.platform == (platform or "x86-64").lower()
    assert pydiana.Diana(platform=platform).fit(TIED).labels_.tolist() == labels
    for maker in (pydiana.dist, pydiana.daisy):
        assert pydiana.diana(maker(TIED, platform=platform)).cut(2).tolist() == labels
    pydiana.write_rds(tree, tmp_path / "tree.rds")
    saved = pydiana.read_rds(tmp_path / "tree.rds")
    assert saved.platform == tree.platform
    assert pydiana.choose_k(TIED, [2], tree=saved).labels.tolist() == labels
    text = "a,b\n" + "".join(f"{a},{b}\n" for a, b in TIED)
    options = ["--platform", platform] if platform else []
    run = CliRunner().invoke(main, ["cluster", "-", "-k", "2", "--labels", "-", *options], text)
    assert [int(line[-1]) - 1 for line in run.stdout.split()[1:]] == labels


def fused(a, b, c):
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def test_the_model_of_macos_sums_in_fused_doubles():
    def centred(row):
        mean = np.cumsum(row)[-1] / len(row)
        return row - (mean + np.cumsum(row - mean)[-1] / len(row))

    def covariance(a, b):
        total = 0.0
        for one, other in zip(centred(a), centred(b), strict=True):
            total = fused(one, other, total)
        return total / (len(a) - 1)

    rows = np.random.default_rng(0).normal(size=(12, 9)).round(1)
    spreads = [np.sqrt(covariance(row, row)) for row in rows]
    expected = [
        1 - covariance(rows[i], rows[j]) / (spreads[i] * spreads[j])
        for i, j in zip(*np.triu_indices(12, 1), strict=True)
    ]
    assert pydiana.dist(rows, "pearson", platform="macos-arm64").values.tolist() == expected
    assert pydiana.dist(rows, "pearson").values.tolist() != expected


@pytest.mark.parametrize("platform", ["linux-arm64", "macos-arm64"])
@pytest.mark.parametrize("metric", ["euclidean", "pearson"])
def test_a_fit_without_a_matrix_is_the_fit_of_the_matrix(platform, metric):
    rows = np.random.default_rng(1).integers(0, 9, (1200, 5)) / 10
    rows[:, 0] = rows[:, 1] + 0.1
    settings = {"scaling": "zscore", "platform": platform}
    tree = pydiana.diana(rows, metric, **settings)
    stored = pydiana.diana(pydiana.dist(rows, metric, **settings))
    assert np.array_equal(tree.order, stored.order) and np.array_equal(tree.height, stored.height)
    model = pickle.loads(pickle.dumps(pydiana.Diana(4, metric=metric, **settings).fit(rows)))
    assert np.array_equal(model.predict(rows[:50]), model.labels_[:50])


def test_an_unknown_arithmetic_goes_by_whether_it_fuses():
    assert nearest_platform(Arithmetic(False, 53)) == "x86-64"
    assert nearest_platform(Arithmetic(True, 64)) == "macos-arm64"
