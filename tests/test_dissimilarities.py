"""daisy and dist: known answers, scipy's metrics, and the faults in R that are not copied."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import kendalltau

import pydiana
from pydiana import daisy, dist
from pydiana._dissimilarity import Measure, as_distances
from pydiana._divisive import fit

TABLE = np.random.default_rng(0).normal(size=(40, 6))


def gower(types=None, weights=None, **columns):
    return daisy(pd.DataFrame(columns), "gower", types=types, weights=weights).values.tolist()


def test_gower_on_whole_numbers():
    assert gower(a=[1, 2, 5], b=[0, 10, 10]) == [0.625, 1, 0.375]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_gower_on_text(dtype):
    frame = pd.DataFrame({"a": [1.0, 2, 5], "b": pd.Series(["u", "u", "v"], dtype=dtype)})
    assert np.asarray(daisy(frame)).tolist() == [0.125, 1, 0.875]
    assert pydiana.diana(frame).metric == "gower"


def test_gower_with_a_missing_cell():
    assert gower(a=[1, None, 5], b=["u", "v", "v"]) == [1, 1, 0]


def test_unused_levels_between_used_ones_count():
    assert gower(a=pd.Categorical([2, 3, 6], range(1, 10), ordered=True)) == [0.25, 1, 0.75]


def test_weights_by_name():
    columns = {"a": [1, 2, 5], "b": list("uuv")}
    assert (
        gower(weights={"b": 3}, **columns) == gower(weights=[1, 3], **columns) != gower(**columns)
    )


def test_names_travel_with_the_distances():
    frame = pd.DataFrame(TABLE[:3], index=["x", "y", "z"])
    assert pydiana.diana(dist(frame)).names == daisy(frame).names == ("x", "y", "z")
    assert dist(TABLE).names is daisy(pd.DataFrame(TABLE)).names is None


def test_mixed_data_switches_to_gower_with_a_warning_as_in_r():
    with pytest.warns(UserWarning, match="gower and not manhattan, because of column 'b'"):
        assert daisy(pd.DataFrame({"a": [1, 2], "b": ["u", "v"]}), "manhattan").metric == "gower"


def test_a_pair_with_nothing_in_common_is_nan_as_in_r():
    d = daisy([[1, np.nan], [np.nan, 2], [3, 4]])
    assert np.isnan(d.values).tolist() == [True, False, False]
    with pytest.raises(ValueError, match="rows 0 and 1 is missing"):
        pydiana.diana(d)


class TestDeparturesFromR:
    def test_declared_types_are_honoured(self):
        assert gower({"factor": "a"}, a=[1, 2, 9]) == [1, 1, 1]
        assert gower({"ordered": "a"}, a=[1, 2, 9]) == [0.5, 1, 0.5]
        assert gower({"numeric": "a"}, a=pd.Categorical([1, 2, 9])) == [0.125, 1, 0.875]

    def test_each_ordratio_column_is_ranked_alone(self):
        assert gower({"ordratio": ["a", "b"]}, a=[1, 2, 10], b=[3, 4, 5]) == [0.5, 1, 0.5]

    def test_types_apply_to_a_matrix(self):
        assert daisy([[1], [10], [1000]], types={"logratio": 0}).values.tolist() == [1, 3, 2]

    def test_a_column_that_is_always_present_counts(self):
        assert gower(a=[0, 1], b=[True, True]) == [0.5]

    def test_wide_integers(self):
        assert gower(a=[-(2**31) + 1, 0, 2**31 - 1]) == [0.5, 1, 0.5]

    def test_zeros_are_never_taken_for_missing(self):
        assert daisy([[0, 0], [0, np.nan], [0, 0]]).values.tolist() == [0, 0, 0]

    def test_small_weights(self):
        assert gower(weights=[0.25, 0.25], a=[0, 1], b=[0, 0]) == [0.5]

    def test_infinity_is_refused(self):
        for function in (daisy, dist):
            with pytest.raises(ValueError, match="Row 1, column 0 is inf"):
                function([[1], [np.inf]])


@pytest.mark.parametrize(
    ("ours", "scipys"),
    [("cosine", "cosine"), ("pearson", "correlation"), ("Cityblock", "cityblock")],
)
def test_built_in_metrics_agree_with_scipy(ours, scipys):
    assert np.allclose(dist(TABLE, ours), pdist(TABLE, scipys), rtol=0, atol=1e-14)


def test_cosine_survives_extreme_scales():
    scales = 2.0 ** np.linspace(-900, 900, 40).round()[:, None]
    assert np.array_equal(dist(TABLE * scales, "cosine"), dist(TABLE, "cosine"))


@pytest.mark.parametrize("width", [2, 11, 12, 65, 2001])
def test_kendall_at_every_width(width):
    table = np.random.default_rng(0).integers(0, 9, (4, width))
    table[:, 0] = table[:, 1] + 1
    expected = pdist(table, lambda a, b: 1 - kendalltau(a, b).statistic)
    assert np.allclose(dist(table, "kendall"), expected, rtol=0, atol=1e-14)
    assert pydiana.diana(table, "kendall").metric == "kendall"


def test_pearson_survives_scales_at_which_r_overflows():
    scales = 2.0 ** np.linspace(-900, 900, 40).round()[:, None]
    assert np.array_equal(dist(TABLE * scales, "pearson"), dist(TABLE, "pearson"))


def test_spearman_rounds_as_r_does():
    rows = [[5, 3, 2, 4, 1], [4, 3, 5, 2, 1], [3, 1, 4, 5, 2]]
    assert pydiana.diana(rows, "spearman").cut(2).tolist() == [0, 1, 0]


def test_a_tree_carries_the_checksum_of_its_source():
    wide, changed = np.tile(TABLE, 7), TABLE.copy()
    changed[-1, -1] = np.nextafter(changed[-1, -1], 9)
    sources = [as_distances(x) for x in (TABLE, TABLE[::-1], TABLE[:-1], changed, wide, -TABLE)]
    sources += [as_distances(TABLE.reshape(80, 3)), as_distances(TABLE, Measure(scaling="stand"))]
    sources += [as_distances(TABLE, Measure(metric)) for metric in ("manhattan", "pearson")]
    sources += [as_distances(TABLE, Measure("minkowski", p=p)) for p in (3.0, 4.0)]
    checksums = [source.checksum() for source in sources]
    assert checksums == [vars(fit(source))["_checksum"] for source in sources]
    assert len(set(checksums)) == len(sources) and all(0 <= each < 2**64 for each in checksums)
    assert as_distances(np.asfortranarray(TABLE)).checksum() == checksums[0]
    assert sources[0].stored().checksum() is vars(fit(sources[0].stored()))["_checksum"] is None


def test_other_scipy_metrics_and_callables():
    assert np.array_equal(
        dist(TABLE, "seuclidean", V=[2] * 6), pdist(TABLE, "seuclidean", V=[2] * 6)
    )
    by_function = pydiana.diana(TABLE, lambda a, b: np.abs(a - b).max())
    assert np.array_equal(by_function.height, pydiana.diana(TABLE, "maximum").height)


@pytest.mark.parametrize("metric", ["gower", "canberra", "binary", "cosine", "spearman", "kendall"])
def test_the_fit_without_a_matrix_equals_the_fit_with_one(metric):
    table = np.random.default_rng(1).integers(0, 4, (1500, 7)).astype(float)
    table[:, 0] = table[:, 1] + 1
    stored = daisy(table, metric) if metric == "gower" else dist(table, metric)
    a, b = pydiana.diana(table, metric), pydiana.diana(stored)
    assert np.array_equal(a.order, b.order) and np.array_equal(a.height, b.height)


COUNTS = np.array([[3, 0, 1], [1, 2, 0], [0, 0, 4]])


def test_abundances():
    assert pydiana.dist(COUNTS, "bray").values == pytest.approx([5 / 7, 6 / 8, 1])
    assert pydiana.dist(COUNTS, "ruzicka").values == pytest.approx([5 / 6, 6 / 7, 1])
    with pytest.raises(ValueError, match=r"Row 0, column 1 is -0\.57\d* once scaled.*abundances"):
        pydiana.dist(COUNTS, "bray", scaling="zscore")


@pytest.mark.parametrize("function", [pydiana.dist, pydiana.diana])
def test_jaccard_on_counts_names_both_meanings(function):
    with pytest.raises(ValueError, match=r"Row 0, column 0 is 3.*binary.*ruzicka"):
        function(COUNTS, "jaccard")


def test_jaccard_on_presence():
    assert pydiana.dist(COUNTS > 0, "jaccard").values.tolist() == [2 / 3, 1 / 2, 1]
    assert pydiana.dist(COUNTS > 0, "jaccard", w=[1, 2, 1]).values.tolist() == [3 / 4, 1 / 2, 1]


def test_dissimilarities_as_a_frame():
    assert pydiana.Dissimilarity([1, 2, 3], "abc").to_frame().loc["c"].tolist() == [2, 3, 0]
