import base64
import html
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import squareform
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import silhouette_score

import pydiana
from pydiana._cli import main
from pydiana._recipe import evidence

IRIS = load_iris(as_frame=True).data


@pytest.fixture
def report(tmp_path):
    def make(frame, options="", index=False):
        frame.to_csv(tmp_path / "data.csv", index=index)
        arguments = [str(tmp_path / "data.csv"), "--report", str(tmp_path / "page.html")]
        result = CliRunner().invoke(main, ["cluster", *arguments, *shlex.split(options)])
        assert result.exit_code == 0, (result.output, result.exception)
        assert not re.search("Glyph|layout|RuntimeWarning", result.stderr)
        return Path(tmp_path / "page.html").read_text(encoding="utf-8")

    return make


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.partition("<main>")[2])).split())


def figures(page):
    """Return the texts in each figure, by the first word of its description."""
    found = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)" alt="(\w+)', page)
    return {
        name: [
            text.text
            for text in ElementTree.fromstring(base64.b64decode(svg)).findall(".//{*}text")
        ]
        for svg, name in found
    }


def test_the_answer_comes_first_and_the_figures_are_the_librarys(report, tmp_path):
    page = report(IRIS, "-k 3")
    text, tree = words(page), pydiana.diana(IRIS)
    labels = tree.cut(3)
    sizes = ", ".join(map(str, np.bincount(labels)))
    assert text.startswith(
        f"3 clusters in data.csv 150 rows fall into 3 clusters, of sizes {sizes}. k = 3, as asked. "
        f"The mean silhouette width is {silhouette_score(IRIS, labels):.3f}."
    )
    assert f"Divisive coefficient {tree.dc:.4f}" in text
    tested = pydiana.stability(IRIS, 3, shuffles=20)
    assert tested.summary in text
    assert f"3 {tested.sizes[2]} {tested.jaccard[2]:.2f} {tested.verdicts[2]}" in text
    assert f"petal length (cm) {IRIS['petal length (cm)'][labels == 0].mean():.4g}" in text
    assert all(rule.text in text for rule in pydiana.explain(IRIS, labels, tree=tree).rules)

    drawn = figures(page)
    assert set(drawn) == {"Scatter", "Silhouette", "Dendrogram", "Banner"}
    assert f"3 ({(labels == 2).sum()})" in drawn["Scatter"]  # clusters count from 1
    assert not re.search(r'<script|<link|href=|url\(|src="(?!data:)', page)
    assert str(tmp_path) not in page


def test_a_page_is_the_same_on_any_threads_and_under_any_matplotlib_settings(report):
    first = report(IRIS[::5], "--jobs 1")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert report(IRIS[::5], "--jobs 2") == first


def test_names_stay_text_in_the_page_and_its_figures(report):
    names = ["<b>", "$x$", "東京都", "नई दिल्ली", "القاهرة", "a & b", "{{ 7 }}", "bell\a"]
    frame = pd.DataFrame(
        {"<i>": [1, 2, 3, 4, 11, 12, 13, 14], "$k$": ["<u>"] * 4 + ["東"] * 4}, names
    )
    page = report(frame, "-k 2", index=True)
    assert not re.search("<[biu]>", page)
    assert all(name in words(page) for name in [*names, "<i>", "$k$", "<u>"])
    for figure in ("Dendrogram", "Banner"):
        assert set(names[:-1]) <= set(figures(page)[figure])


def test_distances_get_all_but_the_explanation_and_the_nesting_is_flagged(report):
    square = squareform([1, 4, 3, 6, 8, 10, 7, 5, 2, 9])
    page = report(pd.DataFrame(square, list("abcde"), list("abcde")), "-k 2", index=True)
    assert "use --nesting splits" in words(page).partition("The clusters ")[0]
    assert "has no columns to describe them" in page
    assert any(text.startswith("Principal coordinate 1") for text in figures(page)["Scatter"])


def test_warnings_reach_the_page(report):
    assert "Column 'flat' is constant" in words(report(IRIS[::10].assign(flat=2.5), "--stand"))


def test_a_wide_table_is_profiled_by_the_columns_that_separate(report):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 300))).add_prefix("gene")
    frame.iloc[:20, 250] += 50
    page = report(frame, "-k 2 --resamples 10")
    profiled = re.findall(r'<th scope="row">(\w+)', page)
    assert "gene250" in profiled
    assert len(profiled) <= 30
    assert "of the 300 columns" in page


def test_the_spectral_page_shows_eigenvalues_and_no_tree(report):
    points = make_blobs(120, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)[0]
    page = report(pd.DataFrame(points, columns=["u", "v"]), "--method spectral --resamples 5")
    assert "k = 3 has the largest eigengap" in page
    assert "3 of 3 clusters are stable" in page
    assert set(figures(page)) == {"Scatter", "Silhouette", "Eigenvalues"}


def test_a_network_gets_stability_but_no_silhouettes(report):
    links = np.kron(np.eye(2), np.ones((8, 8))) + 0.01
    nodes = [f"node{i}" for i in range(16)]
    options = "--method spectral --affinity precomputed -k 2 --resamples 5"
    page = report(pd.DataFrame(links, nodes, nodes), options, index=True)
    assert "A network has no distances" in page
    assert "2 of 2 clusters are stable" in page


@pytest.mark.parametrize(
    ("frame", "options", "why"),
    [
        (IRIS[:2], "-k 2", "Each row is a cluster of its own"),
        (IRIS[:5], "-k 1", "All rows are in one cluster"),
        (IRIS, "-k 60", "There are more than 50 clusters"),
        (IRIS[:5], "--resamples 0", "No resamples were asked for"),
        (IRIS.iloc[[0, 0, 0, 0, 70, 140]], "-k 3 --method spectral", "A resample could not"),
    ],
)
def test_what_is_left_out_is_explained(report, frame, options, why):
    assert f"Stability was not tested. {why}" in report(frame, options)


def test_identical_rows_show_no_nan(report):
    text = words(report(IRIS.iloc[[0] * 6], "-k 2"))
    assert "Divisive coefficient undefined" in text
    assert not re.search(r"\b(nan|inf)\b", text)


def test_stability_too_slow_for_the_default_can_be_asked_for(report, monkeypatch):
    monkeypatch.setattr(evidence, "_DIANA_BUDGET", 1e4)
    assert "Ask with --resamples" in report(IRIS[::5])
    assert "over 20 resamples" in report(IRIS[::5], "--resamples 20")
