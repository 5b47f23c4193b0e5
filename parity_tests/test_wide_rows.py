"""Wide rows are swept with a sketch, in blocks, and stored. The tree must not show it."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import pydiana
from parity_tests.test_large import check, r  # noqa: F401 (a fixture)
from pydiana._analysis import nearest
from pydiana._dissimilarity import Measure, as_distances, quickest_sketch
from pydiana._divisive import plan
from pydiana._parity.case import Case


def table(kind, n, p):
    rng = np.random.default_rng(n + p)
    normal = rng.normal(size=(n, p)) + rng.normal(size=(3, p))[rng.integers(3, size=n)]
    shifts = (np.arange(n)[:, None] + np.arange(p)) % p
    return {
        "normal": lambda: normal,
        "near duplicates": lambda: normal[rng.integers(n // 9, size=n)] + normal * 1e-15,
        "offset": lambda: normal + 1e9,
        "mixed scales": lambda: normal * 10.0 ** rng.integers(-8, 9, p),
        "tenths": lambda: rng.integers(1, 3, (n, p)) / 10,
        "whole": lambda: rng.integers(1, 3, (n, p)) * 1.0,
        # All sums hold the same terms in another order, so rounding alone decides.
        "rotations": lambda: normal[np.arange(n) // p][np.arange(n)[:, None], shifts],
        "equidistant": lambda: 0.3 + 0.4 * (shifts == 0),
        "tiny": lambda: normal * 1e-161,
        "huge": lambda: normal * 1e150,
    }[kind]()


KINDS = ["normal", "near duplicates", "offset", "mixed scales", "tenths", "whole", "rotations"]
KINDS += ["equidistant", "tiny", "huge"]


def assert_tree_of_its_distances(rows, metric, **options):
    tree = pydiana.diana(rows, metric, **options)
    expected = pydiana.diana(pydiana.dist(rows, metric, **options))
    for field in ("order", "height", "seeds", "depths"):
        assert np.array_equal(getattr(tree, field), getattr(expected, field)), field


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("shape", [(2, 48), (9, 50), (41, 131), (150, 49)])
def test_blocks_add_in_column_order(metric, shape):
    distances = as_distances(table("mixed scales", *shape), Measure(metric))
    points, everyone = distances.source.points, np.arange(shape[0])
    gaps = np.abs(points[:, None] - points)
    sums = (gaps if metric == "manhattan" else gaps * gaps).cumsum(axis=2)[..., -1]
    expected = {"euclidean": np.sqrt(sums), "manhattan": sums, "cosine": sums / 2}[metric]
    assert np.array_equal(distances.condensed(), expected[np.triu_indices(shape[0], 1)])
    assert np.array_equal(distances.block(everyone[::-2], everyone), expected[::-2])


@pytest.mark.parametrize("kind", KINDS[:-1])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "pearson"])
def test_the_sketch_keeps_its_bound(kind, metric):
    exact = as_distances(table(kind, 60, 300), Measure(metric))
    sketch = quickest_sketch(exact.source)
    quick = replace(exact, source=sketch.source).condensed()
    assert (np.abs(quick - exact.condensed()) <= sketch.margin + sketch.ratio * quick).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "pearson"])
@pytest.mark.parametrize("shape", [(200, 200), (450, 50)], ids=["stored", "swept"])
def test_where_the_bound_is_weakest(kind, metric, shape):
    assert_tree_of_its_distances(table(kind, *shape), metric)


def drifting_row(p):
    """Each later square lies just above half a unit of the sum, and R first rounds it to that."""
    roots = np.sqrt((np.arange(1, 400) + 0.5) * 2.0**-52)
    root = next(x for x in roots if x * x * 2**52 % 2 == 0.5 and _above_its_square(x))
    row = np.append(1.0, np.full(p - 1, root))
    return row, pydiana.dist([row, row * 0]).values[0]


def test_roundings_that_all_go_one_way():
    """The sketch takes row 1 for the farthest from row 0, and R row 2."""
    rows = np.random.default_rng(0).normal(size=(100, 2000)) * 1e-3
    rows[:, 0] += 0.5
    rows[:3] = 0.0
    rows[1], length = drifting_row(2000)
    rows[2, 0] = length + 2.0**-46
    assert_tree_of_its_distances(rows, "euclidean")


def test_roundings_that_would_change_the_seed():
    rows = np.zeros((100, 10_000))
    rows[:, 8000:] = 1.0  # or they would count as sparse
    rows[1, :8000], length = drifting_row(8000)
    rows[2, 0] = -length - 2.0**-44
    assert pydiana.diana(rows).splits[0].seed == 2
    assert_tree_of_its_distances(rows, "euclidean")


def _above_its_square(x):
    return Fraction(x) ** 2 > Fraction(x * x)


@pytest.mark.parametrize("kind", ["normal", "tenths", "near duplicates"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "spearman"])
def test_a_table_too_large_to_store(kind, metric, monkeypatch):
    monkeypatch.setattr(plan, "MOST_STORED", 600)
    assert_tree_of_its_distances(table(kind, 1500, 160), metric)


@pytest.mark.parametrize("n", [40, 513, 800])
def test_silhouettes_add_in_the_order_of_the_rows(n):
    rows, labels = table("normal", n, 50), np.arange(n) ** 2 % 7 - 1
    found, expected = (pydiana.silhouette(each, labels) for each in (rows, pydiana.dist(rows)))
    assert np.array_equal(found.widths, expected.widths, equal_nan=True)
    assert str(pydiana.choose_k(rows)) == str(pydiana.choose_k(pydiana.dist(rows)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "pearson"])
def test_predict_takes_the_first_nearest_row(kind, metric, monkeypatch):
    monkeypatch.setattr(nearest, "_TILE", 100)
    rows = table(kind, 1000, 50)
    if metric != "pearson":
        rows[900:] = rows[900:, :1]  # under "rotations", these are equally far from many rows
    rows[800:900] = rows[:100] / 2 + rows[100:200] / 2  # and these from two
    model = pydiana.Diana(6, metric=metric).fit(rows[:550])
    first = pydiana.dist(rows, metric).square()[550:, :550].argmin(axis=1)
    assert np.array_equal(model.predict(rows[550:]), model.labels_[first])
    assert model.predict(rows[-1:]) == model.labels_[first[-1]]


def test_the_arm_sum_is_its_own_sketch():
    assert_tree_of_its_distances(table("rotations", 200, 200), "euclidean", platform="linux-arm64")


@pytest.mark.live_r
@pytest.mark.parametrize("kind", ["tenths", "rotations"])
def test_against_r(r, kind):  # noqa: F811
    check(r, Case("", table(kind, 1100, 64), "diana", "euclidean"))
