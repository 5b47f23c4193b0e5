"""The four verdicts, and the evidence for each."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import pydiana
from pydiana._analysis.resampling import shuffled_rows
from pydiana._recipe.recipe import Recipe
from pydiana._tree.contingency import adjusted_rand, partners
from tests.tutorials import TUTORIALS

RANDOM = np.random.default_rng(7)
DATA = RANDOM.normal(size=(40, 3)) * [1, 10, 100]
SURVEY = RANDOM.integers(1, 6, (40, 4))
MIXED = pd.DataFrame(DATA / [1, 10, 100], columns=list("abc")).assign(
    colour=RANDOM.choice(["red", "green", "blue", "white", "black"], 40)
)
TREE = pydiana.diana(DATA, stand=True)
# R gives 1 2 2 2 2 at k = 2, and 1 1 2 1 2 with the rows reversed.
FIVE = np.array([[7, 4], [3, 9], [3, 4], [1, 7], [2, 2]])


def audit(*arguments, **options):
    return pydiana.audit(*arguments, **{"effort": 0.1, "n_jobs": 1} | options)


def test_true_settings_reproduce_and_others_do_not():
    labels = TREE.cut(5)
    for settings in ({}, {"stand": True}, {"metric": "Euclidean", "scaling": "stand"}):
        result = audit(DATA, labels, **settings)
        assert (result.verdict, result.recipe) == ("reproduced", Recipe("euclidean", "stand"))
    result = audit(DATA, labels, "euclidean")
    assert (result.verdict, result.recipe) == ("other_settings", Recipe("euclidean", "stand"))
    assert result.as_stated.ari == pytest.approx(
        adjusted_rand_score(labels, pydiana.diana(DATA).cut(5))
    )


@pytest.mark.parametrize(
    ("data", "clustered", "metric", "recipe"),
    [
        (DATA, DATA, "canberra", Recipe("canberra")),
        (DATA, StandardScaler().fit_transform(DATA), None, Recipe(scaling="zscore_n")),
        (DATA, DATA / DATA.std(axis=0, ddof=1), None, Recipe(scaling="zscore")),
        (DATA, MinMaxScaler().fit_transform(DATA), "manhattan", Recipe("manhattan", "minmax")),
        (DATA, np.c_[np.arange(40), DATA], None, Recipe(left_in="row_numbers")),
        (MIXED, MIXED.iloc[:, :3], None, Recipe(categories="dropped")),
        (
            MIXED,
            MIXED.assign(colour=MIXED.colour.astype("category").cat.codes),
            None,
            Recipe(categories="codes"),
        ),
    ],
)
def test_a_tree_identifies_its_recipe(data, clustered, metric, recipe):
    result = audit(data, pydiana.diana(clustered, metric), "gower")
    assert result.verdict == "other_settings"
    assert [match.recipe for match in result.matches] == [recipe]


def test_a_column_of_row_numbers_is_data_in_an_object_and_a_slip_in_a_file(tmp_path):
    frame = pd.DataFrame(np.c_[np.arange(1, 41), DATA], columns=["X", "a", "b", "c"])
    assert audit(frame, pydiana.diana(frame), "euclidean").verdict == "reproduced"
    result = audit(frame, pydiana.diana(DATA), "euclidean")
    assert (result.verdict, result.recipe) == ("other_settings", Recipe(drop=("X",)))

    pd.DataFrame(DATA, range(1, 41), list("abc")).to_csv(path := tmp_path / "data.csv")
    assert audit(path, pydiana.diana(DATA), "euclidean").verdict == "reproduced"
    result = audit(path, pydiana.diana(frame), "euclidean")
    assert (result.verdict, result.recipe.left_in) == ("other_settings", "row_numbers")
    assert "almost always a mistake" in str(result)


def test_real_nesting_is_another_setting():
    d = pydiana.Dissimilarity([1, 4, 3, 6, 8, 10, 7, 5, 2, 9])
    result = audit(d, [1, 1, 2, 1, 2], "precomputed")
    assert (result.verdict, result.recipe.nesting) == ("other_settings", "splits")
    assert "too, in another order of the rows" in str(result)
    as_in_r = audit(d.square(), [1, 1, 2, 2, 2], "precomputed")
    assert as_in_r.verdict == "reproduced"
    assert as_in_r.cut.tied
    assert "never formed" in str(as_in_r)


@pytest.mark.parametrize(
    ("method", "in_r"), [("ward", "ward.D2"), ("average", "average"), ("weighted", "mcquitty")]
)
def test_agglomerative_clustering_is_never_reproduced(method, in_r):
    merges = linkage(DATA, method)
    result = audit(DATA, merges)
    assert (result.verdict, result.recipe) == ("other_settings", Recipe(method=in_r))
    by_labels = audit(DATA, fcluster(merges, 12, "maxclust"))
    assert Recipe(method=in_r) in [match.recipe for match in by_labels.matches]


def test_the_shop_users_tutorial():
    users = TUTORIALS["shop users"]
    printed = audit(users, {"k": 3, "silhouette": 0.7823}, scaling="zscore_n")
    assert printed.verdict == "not_reproduced"
    assert round(printed.as_stated.silhouette, 4) == 0.5691
    code = audit(users, {"sizes": [58, 1, 1], "silhouette": 0.2266}, scaling="zscore_n")
    assert code.verdict == "other_settings"
    assert code.recipe == Recipe(scaling="zscore_n", method="no_splinter")


def test_the_order_that_is_given_does_it():
    order = np.random.default_rng(1).permutation(40)
    claim = pydiana.diana(pd.DataFrame(SURVEY[order], index=order + 1), "manhattan")
    result = audit(SURVEY, claim, "manhattan")
    assert (result.verdict, result.matches) == ("row_order", ())
    again = pydiana.diana(SURVEY[result.order], "manhattan")
    assert result.order[again.order].tolist() == order[claim.order].tolist()


def test_an_order_is_found_from_labels_alone():
    survey = np.random.default_rng(0).integers(1, 6, (60, 4))
    order = np.random.default_rng(1).permutation(60)
    labels = pydiana.diana(survey[order], "manhattan").cut(12)[np.argsort(order)]
    result = audit(survey, labels, "manhattan")
    assert (result.verdict, result.recipe) == ("row_order", Recipe("manhattan"))
    again = pydiana.diana(survey[result.order], "manhattan").cut(12)
    assert adjusted_rand_score(again, labels[result.order]) == 1


def test_row_order_matters_with_no_tied_distances():
    result = audit(FIVE, [1, 1, 2, 1, 2], "euclidean")
    assert (result.verdict, result.order.tolist()) == ("row_order", [4, 3, 2, 1, 0])


def test_moved_labels_are_listed():
    labels = TREE.cut(4)
    labels[[0, 17, 33]] = (labels[[0, 17, 33]] + 1) % 4
    result = audit(DATA, labels)
    assert (result.verdict, result.recipe) == ("not_reproduced", Recipe(scaling="stand"))
    assert result.outcome.differing_rows.tolist() == [0, 17, 33]
    assert result.outcome.ari == pytest.approx(adjusted_rand_score(labels, TREE.cut(4)))


@pytest.mark.parametrize(
    ("order", "height", "cause", "row", "margin"),
    [
        # Points 0, 1, 3, 10, 12: 12 leaves, then 10 with the gain 26/3 - 2, and 3 has 5/2 - 8.
        ([0, 1, 2, 3, 4], [1, 3, 9.5, 12], "moves", 3, 20 / 3),
        ([0, 1, 2, 3, 4], [1, 12, 9, 2], "stays", 2, 5.5),
        ([0, 1, 2, 3, 4], [1, 3.25, 12, 2], "height", None, 0.25),
    ],
)
def test_the_first_split_that_diverges(order, height, cause, row, margin):
    d = pydiana.dist([[0], [1], [3], [10], [12]])
    result = audit(d, pydiana.Tree(order, height))
    found = result.divergence
    assert result.verdict == "not_reproduced"
    assert (found.split, found.cause, found.row) == (int(cause == "height"), cause, row)
    assert found.margin == pytest.approx(margin)


def test_a_mirrored_or_printed_tree_is_the_same_tree():
    merges = TREE.linkage()[:, [1, 0, 2, 3]]
    assert audit(DATA, merges.round(4), stand=True).verdict == "reproduced"
    merges[-1, 2] *= 1 + 1e-6
    assert audit(DATA, merges, stand=True).verdict == "not_reproduced"


@pytest.mark.parametrize(
    ("dc", "agrees"), [("0.76", True), ("0.760", False), (0.764, True), ("0,7642", True)]
)
def test_figures_are_compared_as_printed(dc, agrees):
    claim = {"sizes": [33, 47, 40], "dc": dc, "silhouette": 0.126}
    result = audit(TUTORIALS["bank"], claim, scaling="zscore_n")
    assert (result.verdict == "reproduced") == agrees
    assert ("only printed figures" in str(result)) == agrees


def test_a_silhouette_finds_its_k():
    width = pydiana.silhouette(DATA, TREE.cut(7), stand=True).mean
    assert audit(DATA, {"silhouette": f"{width:.6f}"}, stand=True).outcome.k == 7


def test_matches_come_with_the_figure_that_tells_them_apart():
    blobs = TUTORIALS["blobs"]
    result = audit(blobs, pydiana.diana(blobs).cut(3))
    assert "too weak to identify" in str(result)
    matches = {match.recipe: match for match in result.matches}
    assert matches[Recipe("manhattan")].dc == pydiana.diana(blobs, "manhattan").dc
    decimals = int(matches[Recipe("manhattan")].told_apart_by.removeprefix("dc to ")[0])
    assert round(matches[Recipe("manhattan")].dc, decimals) != round(matches[Recipe()].dc, decimals)
    assert "too weak" not in str(audit(DATA, TREE))


def test_a_tree_is_not_called_fragile_for_the_nesting_of_equal_heights():
    tree = pydiana.diana(data := np.random.default_rng(1).random((60, 4)))
    assert len(np.unique(tree.height)) < tree.n - 1
    assert (shuffles := audit(data, tree).fragility[0]).unchanged == shuffles.runs
    tied = audit(SURVEY, pydiana.diana(SURVEY)).fragility[0]
    assert tied.unchanged < tied.runs


def test_fragility_counts_real_changes():
    def cut(order):
        return pydiana.diana(SURVEY[order], "manhattan").cut(8)[np.argsort(order)]

    labels = cut(np.arange(40))
    shuffles = audit(SURVEY, labels, "manhattan").fragility[0]
    scores = [adjusted_rand_score(labels, cut(shuffled_rows(40, 0, i))) for i in range(100)]
    assert 0 < shuffles.unchanged == scores.count(1) < shuffles.runs
    assert shuffles.lowest_ari == pytest.approx(min(scores))

    for middle, always in ((1.6, True), (1.2, False)):  # the tie lies at 1.15
        found = audit([[0.1], [middle], [2.2]], [1, 2, 2], "euclidean").fragility
        assert [e.unchanged == e.runs for e in found if e.kind == "within_rounding"] == [always]
    found = audit(np.array([[9.6], [15.6], [21.7]]), [1, 1, 2]).fragility
    assert {each.digits: each.unchanged for each in found if each.kind == "digits"} == {2: 0}


def test_recipes_that_the_data_rules_out_are_listed():
    data = np.r_[np.zeros((2, 3)), DATA]
    result = audit(data, pydiana.diana(data).cut(3))
    assert "Rows 1 and 2 have no observed column" in result.undefined[Recipe("canberra")]
    with pytest.raises(ValueError, match=r"Cannot run DIANA with Canberra.* Rows 0 and 1"):
        audit(data, pydiana.diana(data).cut(3), "canberra")


def test_threads_change_nothing_and_inputs_stay_as_they_were():
    data, labels = SURVEY.astype(float), RANDOM.integers(3, size=40)
    kept = data.copy(), labels.copy()
    one, two = (
        audit(data, labels),
        pickle.loads(pickle.dumps(audit(data, labels, n_jobs=2))),
    )
    assert (str(one), one.fragility, one.orders_tried) == (
        str(two),
        two.fragility,
        two.orders_tried,
    )
    np.testing.assert_equal((data, labels), kept)


@pytest.mark.parametrize("k", [1, 2, 5, 30])
def test_agreement_equals_the_libraries(k):
    random = np.random.default_rng(k)
    for _ in range(10):
        a, b = (random.permutation(np.r_[:k, random.integers(k, size=20)]) for _ in "ab")
        assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))
        shared = pd.crosstab(a, b).to_numpy()
        best = shared[linear_sum_assignment(shared, maximize=True)].sum()
        assert (partners(a, b, k)[a] == b).sum() == best
