"""The spectral method against scikit-learn, and proof that the comparison can fail."""

import json
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import SpectralClustering
from sklearn.datasets import load_wine, make_blobs, make_moons

from pydiana import ApolloniusSpectral
from pydiana._estimators import spectral as estimator
from pydiana._parity import spectral as parity
from pydiana._report.render import render
from pydiana._spectral import graph

SEEDS = st.integers(0, 2**31)
SIZES = st.integers(20, 60) | st.integers(257, 450)  # the dense and the iterative solver


@st.composite
def tables(draw):
    X = make_blobs(
        draw(SIZES),
        draw(st.integers(1, 20)),
        centers=draw(st.integers(1, 6)),
        cluster_std=draw(st.floats(0.5, 6)),
        random_state=draw(SEEDS),
    )[0]
    return X.round(draw(st.sampled_from([12, 12, 12, 1])))


@st.composite
def networks(draw):
    n, random = draw(SIZES), np.random.default_rng(draw(SEEDS))
    groups = random.integers(draw(st.integers(1, 5)), size=n)
    chance = np.where(groups[:, None] == groups, draw(st.floats(10, 40)), draw(st.floats(0, 2))) / n
    weights = random.lognormal(0, draw(st.sampled_from([0, 1])), (n, n))
    upper = np.triu(weights * (random.random((n, n)) < chance), 1)
    return upper + upper.T + np.eye(n)


@pytest.mark.parametrize(
    ("inputs", "check"),
    [(tables(), parity.check_spectral_table), (networks(), parity.check_affinity)],
)
def test_generated_cases_agree(inputs, check, record_property):
    seen = Counter()

    @settings(max_examples=50)
    @given(inputs, st.integers(2, 12), SEEDS)
    def compare(data, n_clusters, seed):
        result = check(data, n_clusters, "generated", seed)
        assert result.status != "differs", result.reason
        seen[result.status] += 1

    compare()
    record_property("cases", dict(seen))
    assert seen["agrees"] >= 25, f"too many cases were ill-posed to show anything: {seen}"


@pytest.mark.parametrize("seed", range(4))
def test_even_the_cluster_numbers_are_scikit_learns(seed):
    X = make_blobs(400, 5, centers=6, cluster_std=4, random_state=seed)[0]
    ours = ApolloniusSpectral(6, random_state=seed).fit(X)
    theirs = SpectralClustering(6, affinity="precomputed", random_state=seed)
    assert (theirs.fit_predict(ours.affinity_matrix_) == ours.labels_).all()


def test_the_suite_shows_its_ill_posed_cases():
    results = parity.check_spectral_suite()
    json.dumps([asdict(result) for result in results], allow_nan=False)
    unsettled = {result.name: result for result in results if result.status != "agrees"}
    assert {result.status for result in unsettled.values()} == {"ill-posed"}
    assert "4 parts" in unsettled.pop("network in 4 parts, too few clusters").reason
    assert "nearly tie" in unsettled.pop("ring, whose eigenvalues tie").reason
    assert set(unsettled) <= {"Digits"}  # its tied neighbours may or may not be chosen alike
    assert "nearly tie" in render("parity_spectral.html", spectral=results)


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(parity, "MOST_ROWS", 100)
    result = parity.check_spectral_table(make_moons(300, noise=0.1, random_state=0)[0], 2, "<b>")
    assert (result.status, result.rows) == ("agrees", 100)
    assert "&lt;b&gt; (a sample of 100 of its 300" in render(
        "parity_spectral.html", spectral=[result]
    )


def wrong_values(solved):
    return solved._replace(values=solved.values * 1.0001)


def wrong_vectors(solved):
    return solved._replace(vectors=solved.vectors * np.linspace(1, 1.01, 178)[:, None])


def wrong_label(labels):
    return np.append((labels[0] + 1) % 3, labels[1:])


def wrong_neighbour(search):
    search[1][0, -1] = 177
    return search


@pytest.mark.parametrize(
    ("module", "function", "fault", "caught_by"),
    [
        (estimator, "embed", wrong_values, {"eigenvalues", "unnormalised_eigenvalues"}),
        (estimator, "embed", wrong_vectors, {"subspace", "unnormalised_subspace"}),
        (estimator, "kmeans_labels", wrong_label, {"partition"}),
        (graph, "neighbours_among", wrong_neighbour, {"neighbours"}),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, module, function, fault, caught_by):
    right = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *args: fault(right(*args)))
    result = parity.check_spectral_table(load_wine().data, 3, "Wine")
    assert result.status == "differs"
    assert {name for name, check in result.checks.items() if check.status == "differs"} == caught_by


@pytest.mark.parametrize("parts", [3, 5])
@pytest.mark.parametrize("also_wrong", [False, True])
def test_a_reference_that_misses_a_zero_is_never_a_pass(monkeypatch, parts, also_wrong):
    right, embed = parity.spectral_embedding, estimator.embed

    def one_zero(W, n_components, **options):
        return right(W, n_components=n_components + parts - 1, **options)[:, parts - 1 :]

    def no_zeros(*args):
        solved = embed(*args)
        return solved._replace(values=solved.values + 1e-6)

    monkeypatch.setattr(parity, "spectral_embedding", one_zero)
    if also_wrong:
        monkeypatch.setattr(estimator, "embed", no_zeros)
    result = parity.check_affinity(np.kron(np.eye(parts), np.ones((8, 8))), 3, "cliques")
    expected = "differs" if also_wrong else "ill-posed"
    assert result.status == result.checks["eigenvalues"].status == expected
    assert result.checks["partition"].status == "ill-posed"
    assert "the reference found only" in result.checks["subspace"].reason


def test_rounding_that_decides_k_means_is_not_a_difference():
    heads = [0, 1, 2, 2, 2, 3, 4, 4, 4, 4, 5, 6, 6, 9, 9, 9, 9, 10, 10, 11, 11, 12, 12, 12, 13]
    tails = [19, 10, 12, 13, 16, 5, 5, 6, 7, 8, 6, 7, 8, 11, 14, 15, 19, 12, 16, 15, 19, 13, 16]
    W = np.eye(20)
    W[[*heads, 15, 16], [*tails, 17, 17, 19, 18]] = 1
    result = parity.check_affinity(np.maximum(W, W.T), 10, "symmetric nodes")
    assert result.status != "differs", result.reason  # which of the other two is up to BLAS
