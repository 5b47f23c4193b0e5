"""Profiles, contrasts and rules."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp
from sklearn.model_selection import KFold, cross_val_score

import pydiana
from pydiana._analysis.conditions import roundest_between

pytestmark = pytest.mark.filterwarnings("error")
SIZES = ["small", "medium", "large"]


def customers(seed=0, n=240, gaps=0.0):
    rng, group = np.random.default_rng(seed), np.arange(n) % 3
    frame = pd.DataFrame(
        {
            "noise": rng.normal(size=n),
            "income": rng.normal(np.array([30, 30, 90])[group], 5),
            "region": np.where(group == 0, "north", rng.choice(["east", "south", "west"], n)),
            "size": pd.Categorical(rng.choice(SIZES, n), SIZES, ordered=True),
            "member": pd.array(rng.random(n) < 0.5, dtype="boolean"),
        }
    )
    return frame.mask(rng.random(frame.shape) < gaps), group


def meets(frame, condition):
    """Apply a condition as its reader would."""
    if found := re.fullmatch(r"\((.*) or missing\)", condition):
        name = next(word for word in found[1].split() if word in frame)
        return meets(frame, found[1]) | frame[name].isna()
    if found := re.fullmatch(r"(\w+) is (not |none of |one of )?(.*)", condition):
        column, negated = frame[found[1]], found[2] in ("not ", "none of ")
        if found[3] == "missing":
            return column.isna() != negated
        return column.notna() & (column.astype(str).isin(found[3].split(", ")) != negated)
    return frame.eval(condition.replace("≤", "<="))


def test_profiles_are_in_original_units():
    frame, group = customers(gaps=0.1)
    profiles = pydiana.explain(frame, group, types={"logratio": "income"}).profiles
    income = [*(frame.income[group == each] for each in range(3)), frame.income]
    assert profiles.mean[:, 1] == pytest.approx([each.mean() for each in income])
    assert profiles.missing[:, 1] == pytest.approx([each.isna().mean() for each in income])
    quartiles = profiles.lower_quartile, profiles.median, profiles.upper_quartile
    for share, found in zip([0.25, 0.5, 0.75], quartiles, strict=True):
        assert found[:, 1] == pytest.approx([each.quantile(share) for each in income])
    shares = dict(zip(profiles.levels[2], profiles.shares[2][-1], strict=True))
    assert shares == pytest.approx(frame.region.value_counts(normalize=True).to_dict())
    assert profiles.to_frame().loc[0, "region"] == "north (100%)"


def test_each_split_names_the_column_behind_it():
    frame, _ = customers()
    frame["id"] = [f"c{i}" for i in range(len(frame))]
    tree = pydiana.diana(np.column_stack((frame.income / 5, 6 * (frame.region == "north"))))
    first, second = pydiana.explain(frame, tree.cut(3), tree=tree).contrasts
    assert (first.left, first.right, first.height) == ((0, 1), (2,), tree.height.max())
    assert first.differences[0] == ("income", "income ≤ 60", 1, 0)
    assert (second.left, second.right) == ((0,), (1,))
    assert second.differences[0] == ("region", "region is north", 1, 0)
    assert "id" not in [each.column for each in first.differences + second.differences]


@pytest.mark.parametrize("seed", range(4))
def test_stated_shares_are_true(seed):
    frame, group = customers(seed, gaps=0.15)
    for each in pydiana.explain(frame, group).contrasts:
        left = np.isin(group, each.left)
        for difference in each.differences:
            column, met = frame[difference.column], meets(frame, difference.condition)
            shares = [met[side & column.notna()].mean() for side in (left, ~left)]
            assert shares == pytest.approx([difference.left_share, difference.right_share])
            if column.dtype == float:
                ks = ks_2samp(column[left].dropna(), column[~left].dropna(), method="asymp")
                assert difference.separation == pytest.approx(ks.statistic)


@pytest.mark.parametrize("seed", range(8))
def test_rules_as_worded_are_the_surrogate(seed):
    frame, group = customers(seed, n=120, gaps=0.25 * (seed % 2))
    labels = np.where(np.random.default_rng(seed).random(120) < 0.4, 3, group)
    result = pydiana.explain(frame, labels, max_rules=25)
    predicted, times_met = result.surrogate.predict(result.features), 0
    for rule in result.rules:
        met = np.all([meets(frame, condition) for condition in rule.conditions], axis=0)
        assert (predicted[met] == rule.cluster).all()
        assert rule.rows == met.sum()
        assert rule.precision == (labels[met] == rule.cluster).mean()
        assert rule.coverage == met[labels == rule.cluster].mean()
        times_met += met
    assert (times_met == 1).all()


def test_default_rules_are_short():
    frame, group = customers()
    result = pydiana.explain(frame, np.array(["a", "b", "c"])[group])
    assert [(rule.cluster, rule.text) for rule in result.rules] == [
        ("a", "region is north"),
        ("b", "income ≤ 60 and region is not north"),
        ("c", "income > 60"),
    ]
    assert result.fidelity == 1
    assert "region is north" in repr(result)


def test_fidelity_is_measured_on_held_out_rows():
    frame, _ = customers(n=200)
    labels = np.random.default_rng(0).integers(2, size=200)
    result = pydiana.explain(frame, labels, max_rules=100)
    folds = KFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(result.surrogate, result.features, labels, cv=folds)
    assert result.fidelity == pytest.approx(scores.mean())
    assert result.fidelity < 0.65 < result.surrogate.score(result.features, labels)


@pytest.mark.parametrize(("offset", "unit"), [(1.7e12, 1), (0, 1e-12), (0, 1e100)])
def test_columns_beyond_single_precision(offset, unit):
    frame = pd.DataFrame({"x": offset + unit * np.r_[0:20, 40:60]})
    result = pydiana.explain(frame, np.arange(40) // 20)
    assert result.fidelity == 1
    assert meets(frame, result.rules[0].text).tolist() == [True] * 20 + [False] * 20


def test_odd_columns_and_rows_set_aside():
    frame = pd.DataFrame({"a": [0, 1, 9, 8, 500], "b": np.nan, "c": "same", "d": 1.0})
    tree = pydiana.diana(frame[["a"]][:4])
    result = pydiana.explain(frame.set_axis(list("aacd"), axis=1), [0, 0, 1, 1, -1], tree=tree)
    assert result.profiles.mean[:, 0].tolist() == [0.5, 8.5, 4.5]
    assert result.profiles.text(0, 1) == "missing"
    assert [each.condition for each in result.contrasts[0].differences] == ["a ≤ 4"]
    assert result.features.index.tolist() == [0, 1, 2, 3]


def test_refusals():
    data = np.array([[0], [1], [10], [11]])
    with pytest.raises(ValueError, match="not the cut of the tree"):
        pydiana.explain(data, [0, 1, 0, 1], tree=pydiana.diana(data))
    with pytest.raises(ValueError, match="have no columns"):
        pydiana.explain(pydiana.daisy(data), [0, 0, 1, 1])
    with pytest.raises(ValueError, match=r"into 1 cluster\. An explanation takes from 2"):
        pydiana.explain(data, [0, 0, 0, 0])
    with pytest.raises(ValueError, match="to 500 clusters"):
        pydiana.explain(np.zeros((501, 1)), range(501))


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True)
)
def test_a_threshold_separates_its_two_values(pair):
    assert min(pair) <= roundest_between(*sorted(pair)) < max(pair)
