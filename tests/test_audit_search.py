"""The audit finds what authors do, and believes only what chance does not explain."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import pydiana
from pydiana import Recipe, diana

RANDOM = np.random.default_rng(11)
X = pd.DataFrame(
    RANDOM.lognormal(size=(36, 6)).round(2) * [1, 2, 5, 10, 20, 50] + 0.5,
    [f"s-{i}" for i in range(36)],
    list("abcdef"),
)
KIND = pd.Series([*"uvw"] * 12, X.index)
GAPS = X.mask(np.eye(36, 6, -3) > 0)
WIDE = pd.DataFrame(RANDOM.normal(size=(20, 15))).add_prefix("x")
PRESENCE = (X.median() < X).astype(int).assign(g=1)
OUTLIERS = sorted(((X - X.mean()) / X.std()).abs().max(axis=1).nlargest(2).index)
CODED = X.assign(kind=[1, 2, 5] * 12, grade=[1, 2, 3, 4] * 9)
IRIS = load_iris(as_frame=True)

# The raw table, the authors' tree, and the recipe that says what they did.
ANALYSES = {
    "subset": (X, diana(X[[*"bce"]], scaling="zscore"), Recipe(scaling="zscore", drop=(*"adf",))),
    "range": (WIDE, diana(WIDE.iloc[:, 1:13]), Recipe(drop=("x0", "x13", "x14"))),
    "na.omit": (
        GAPS,
        diana(GAPS.dropna(), stand=True),
        Recipe(scaling="stand", complete_rows=True),
    ),
    "level dropped": (
        X.assign(kind=KIND),
        diana(X[KIND != "v"], scaling="zscore"),
        Recipe(scaling="zscore", categories="dropped", exclude=(("kind", "v"),)),
    ),
    "level kept": (
        X.assign(kind=KIND),
        diana(X[KIND == "w"], "manhattan"),
        Recipe("manhattan", categories="dropped", only=(("kind", "w"),)),
    ),
    "outliers dropped": (
        X,
        diana(X.drop(OUTLIERS), scaling="zscore"),
        Recipe(scaling="zscore", exclude=tuple((None, name) for name in OUTLIERS)),
    ),
    "codes as factors": (
        CODED,
        diana(CODED, "gower", types={"factor": ["kind"]}),
        Recipe("gower", factors=("kind",)),
    ),
    "distances as data": (
        X,
        diana(np.c_[pydiana.dist(X, scaling="zscore").square(), np.zeros(36)]),
        Recipe(scaling="zscore", distances_as_data=True),
    ),
    "first rows": (X, diana(X[:20]), Recipe(first_rows=20)),
    "transposed": (WIDE, diana(WIDE.T, scaling="zscore"), Recipe(scaling="zscore", transpose=True)),
    "scaled, transposed": (
        WIDE,
        diana(((WIDE - WIDE.mean()) / WIDE.std()).T),
        Recipe(scaling="zscore", transpose="scaled"),
    ),
    "log": (X, diana(np.log(X), "manhattan"), Recipe("manhattan", transform="log")),
    "three steps": (
        GAPS.assign(kind=KIND),
        diana(np.sqrt(GAPS[KIND != "u"].drop(columns="f").dropna())),
        Recipe(
            categories="dropped",
            exclude=(("kind", "u"),),
            drop=("f",),
            complete_rows=True,
            transform="sqrt",
        ),
    ),
    "squared correlation": (X, diana(pydiana.dist(X, "pearson") ** 2), Recipe("pearson", power=2)),
    "cosine": (X, diana(X, "cosine"), Recipe("cosine")),
    "vegan's Jaccard": (X, diana(X, "ruzicka"), Recipe("ruzicka")),
    "binary, not Canberra": (PRESENCE, diana(PRESENCE, "binary"), Recipe("binary")),
}


def audit(*arguments, **options):
    return pydiana.audit(*arguments, **options, n_jobs=1)


@pytest.mark.filterwarnings("ignore:.*looks like distances")
@pytest.mark.parametrize("name", ANALYSES)
def test_what_authors_do_is_found_and_given_as_python(name):
    data, tree, recipe = ANALYSES[name]
    labels = pd.Series(tree.cut(4), tree.names)
    result = audit(data, {"labels": labels, "dc": f"{tree.dc:.7f}"})
    assert (result.verdict, result.recipe) == ("reproduced", recipe)
    scope = {"x": data}
    exec(result.python, scope)
    assert scope["labels"].tolist() == labels.tolist()
    assert scope["tree"].dc == pytest.approx(tree.dc, abs=1e-12)


@pytest.mark.parametrize("name", ["subset", "level dropped", "scaled, transposed"])
def test_seven_digits_alone_find_it(name):
    data, tree, recipe = ANALYSES[name]
    assert audit(data, f"## [1] {tree.dc:.7f}").recipe == recipe


def test_each_step_can_be_stated():
    data, tree, _ = ANALYSES["level kept"]
    claim = {"dc": f"{tree.dc:.2f}"}
    assert audit(data, claim, "manhattan", only={"kind": "w"}).verdict == "reproduced"
    tree = ANALYSES["subset"][1]
    for columns in ({"keep": [*"bce"]}, {"drop": [*"adf"]}):
        assert audit(X, tree, scaling="zscore", **columns).verdict == "reproduced"
    tree = ANALYSES["scaled, transposed"][1]
    assert audit(WIDE, tree, scaling="zscore", transpose="scaled").verdict == "reproduced"
    assert audit(PRESENCE, diana(PRESENCE, "binary"), "jaccard").verdict == "reproduced"
    assert audit(X, diana(X, "ruzicka"), "jaccard").verdict == "reproduced"


def test_leaving_out_text_or_incomplete_rows_is_as_stated():
    named = IRIS.data.assign(Species=IRIS.target_names[IRIS.target])
    result = audit(named, "##  1  2  3 \n## 53 60 37 ", "euclidean")
    assert (result.verdict, result.recipe.categories) == ("reproduced", "dropped")
    assert audit(GAPS, diana(GAPS.dropna()).cut(5), "euclidean").verdict == "reproduced"


def test_an_empty_row_does_not_stop_it():
    data = X.copy()
    data.iloc[4] = np.nan
    for tree in (diana(data.dropna()), diana(data.dropna().to_numpy())):
        assert audit(data, tree.cut(4), "euclidean").verdict == "reproduced"


def test_a_cut_at_dc_with_small_clusters_dropped():
    patterns = RANDOM.normal(size=(5, 6))[RANDOM.choice(5, 120, p=[0.4, 0.3, 0.2, 0.05, 0.05])]
    genes = pd.DataFrame(patterns + RANDOM.normal(size=(120, 6)) / 2).rename(index="{}-g".format)
    tree = diana(pydiana.dist(genes, "kendall") ** 2)
    labels = pd.Series(tree.cut(height=tree.dc), [f"X{i}.g" for i in range(120)])
    kept = labels[labels.map(labels.value_counts()) > 10]
    assert 2 <= kept.nunique() < labels.nunique()
    result = audit(genes, kept)
    assert (result.verdict, result.recipe.height, result.recipe.power) == ("reproduced", "dc", 2)
    claim = {"sizes": kept.value_counts(), "height": "dc", "min_size": 11}
    assert audit(genes, claim, "kendall", power=2).verdict == "reproduced"
    assert (
        audit(genes, claim | {"min_size": 2}, "kendall", power=2, effort=0.05).verdict
        != "reproduced"
    )


def test_a_cut_height_and_a_cophenetic_correlation_must_hold():
    tree = diana(X)
    correlation = np.corrcoef(pydiana.dist(X).values, tree.cophenetic())[0, 1]
    claim = {"cophenetic": f"{correlation:.4f}", "height": 100, "k": tree.cut(height=100).max() + 1}
    assert audit(X, claim, "euclidean").verdict == "reproduced"
    for wrong in ({"height": 50}, {"cophenetic": f"{correlation + 2e-4:.4f}"}):
        assert audit(X, claim | wrong, "euclidean", effort=0.05).verdict != "reproduced"


def test_two_digits_are_seldom_believed_and_more_decide():
    results = [audit(X, {"dc": f"0.{dc}"}, effort=0.02) for dc in range(70, 100)]
    assert [each.recipe for each in results if each.verdict == "reproduced"] == [Recipe()]
    weak = [each for each in results if each.verdict == "inconclusive"]
    assert len(weak) > 10 and {each.verdict for each in results} <= {
        "reproduced",
        "inconclusive",
        "not_reproduced",
    }
    for result in weak[::5]:
        assert 0.035 < result.chance <= 1 and result.would_decide in result.summary
        digits = result.would_decide.rpartition(" ")[2].rstrip(".")
        assert audit(X, {"dc": digits}, effort=0.02).verdict in ("reproduced", "other_settings")


def test_the_stated_settings_are_believed_however_short_the_claim():
    claim = {"dc": f"{diana(X, 'manhattan', stand=True).dc:.1f}"}
    assert audit(X, claim, "manhattan", stand=True).verdict == "reproduced"
    assert audit(X, claim).verdict == "inconclusive"


def test_blocks_of_labels_are_not_explained_by_numbering_the_rows():
    noise = RANDOM.normal(size=(80, 3))
    assert audit(noise, np.arange(80) // 20, effort=0.3).verdict == "inconclusive"
    assert (
        audit(IRIS.data[50:].to_numpy(), IRIS.target[50:].to_numpy(), effort=0.3).verdict
        == "inconclusive"
    )
    with_numbers = diana(np.c_[np.arange(80), noise])
    assert audit(noise, with_numbers).verdict == "other_settings"


def test_a_search_that_finds_nothing_says_what_it_left_and_can_go_further():
    data, tree, recipe = ANALYSES["subset"]
    short = audit(data, {"dc": f"{tree.dc:.9f}"}, effort=0.002)
    assert short.verdict == "not_reproduced" and short.not_reached[0] in str(short)
    assert "--effort" in str(short)
    again = pydiana.audit(data, {"dc": f"{tree.dc:.9f}"}, effort=0.002, n_jobs=2)
    assert (again.recipes_tried, again.not_reached) == (short.recipes_tried, short.not_reached)
    assert audit(data, {"dc": f"{tree.dc:.9f}"}).recipe == recipe


@pytest.mark.parametrize("metric", [None, "euclidean"])
def test_the_platform_is_named_when_it_is_the_whole_cause(metric):
    tied = [[0.8, 0.3], [0.6, 0.8], [0.4, 0.3], [0.3, 0.5]]
    result = audit(tied, [1, 2, 1, 1], metric)
    assert (result.verdict, result.recipe) == ("reproduced", Recipe(platform="linux-arm64"))
    assert "platform is the whole cause" in result.summary and "macos-arm64" in result.summary
    assert "platform" not in audit(tied, [1, 2, 2, 2], metric).summary
    assert audit(tied, [1, 2, 1, 1], "euclidean", platform="x86-64").verdict != "reproduced"


def test_another_platform_behind_other_steps():
    tenths = pd.DataFrame(np.random.default_rng(8).integers(0, 9, (60, 3)) / 10, columns=[*"abc"])
    tree, data = diana(tenths, platform="macos-arm64"), tenths.assign(d=RANDOM.normal(size=60))
    result = audit(data, tree, effort=0.1)
    assert result.recipe == Recipe(drop=("d",), platform="linux-arm64")
    exec(result.python, scope := {"x": data})
    assert np.array_equal(scope["tree"].merge, tree.merge)


def test_last_bits_from_another_platform_are_named():
    result = audit(X, diana(X, platform="linux-arm64"))
    assert result.recipe == Recipe() and "R on linux-arm64 or macos-arm64 gives" in str(result)
    assert "arm64" not in str(audit(X, diana(X)))


@pytest.mark.parametrize("clustered", [False, True])
def test_a_column_that_the_reader_would_ask_about_is_tried_both_ways(clustered, tmp_path):
    table = X.reset_index(drop=True).assign(week=range(1, 37))
    table.to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(ValueError, match="counts up"):
        pydiana.read_table(tmp_path / "data.csv")
    result = audit(tmp_path / "data.csv", diana(table.to_numpy()[:, : 6 + clustered]), "euclidean")
    assert (result.verdict, result.recipe.drop) == ("reproduced", ("week",) * (not clustered))


def test_the_result_as_a_table():
    labels = pd.Series(diana(X).cut(3), X.index).map({0: "a", 1: "b", 2: "<c>"})
    result = audit(X, {"labels": labels, "dc": "0.8"}, "euclidean", effort=0.01)
    frame = result.to_frame()
    assert frame["claimed"].to_dict() == labels.to_dict() and not frame["differs"].any()
    assert "<th" in result._repr_html_()
