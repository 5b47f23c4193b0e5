"""Results as text, as tables in a notebook, and as DataFrames."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

import pydiana

HOSTILE = "<script>$x$&"
FRAME = pd.DataFrame(
    make_blobs(45, 2, centers=3, random_state=1)[0],
    [f"{HOSTILE}{i}" for i in range(45)],
    [HOSTILE, "b"],
)
LABELS = pydiana.diana(FRAME).cut(3)
RESULTS = {
    "choice": lambda: pydiana.choose_k(FRAME),
    "silhouette": lambda: pydiana.silhouette(FRAME, [HOSTILE + str(each) for each in LABELS]),
    "stability": lambda: pydiana.stability(FRAME, 3, resamples=5, shuffles=5),
    "explanation": lambda: pydiana.explain(FRAME, LABELS),
    "profiles": lambda: pydiana.explain(FRAME, LABELS).profiles,
}


def html_rows(result):
    page = ElementTree.fromstring(result._repr_html_())
    assert not list(page.iter("script"))
    return [[cell.text or "" for cell in row] for row in page.iter("tr")]


@pytest.mark.parametrize("name", RESULTS)
def test_a_notebook_shows_the_cells_that_a_terminal_shows(name):
    result = RESULTS[name]()
    lines = [re.split(r"\s{2,}", line.strip()) for line in repr(result).splitlines()]
    rows = html_rows(result)
    assert len(rows) > 2
    assert all([cell for cell in row if cell] in lines for row in rows)
    assert isinstance(result.to_frame(), pd.DataFrame)


def test_frames_hold_the_numbers_and_join_back():
    widths = pydiana.silhouette(FRAME, LABELS)
    joined = FRAME.iloc[::-1].join(widths.to_frame())
    assert joined["width"].tolist() == widths.widths[::-1].tolist()
    assert joined["cluster"].tolist() == LABELS[::-1].tolist()
    some = FRAME.reset_index(drop=True).iloc[::2]
    assert pydiana.silhouette(some, LABELS[::2]).to_frame().index.equals(some.index)
    stable = RESULTS["stability"]()
    assert stable.to_frame().loc[2].tolist() == [15, stable.jaccard[2], "stable"]
    explained = RESULTS["explanation"]()
    assert explained.to_frame()["rule"].tolist() == [rule.text for rule in explained.rules]
    first = explained.to_frame("contrasts").iloc[0]
    assert first["condition"] == explained.contrasts[0].differences[0].condition
    assert explained.to_frame("profiles").loc["all", "b"] == pytest.approx(FRAME["b"].mean())
    with pytest.raises(ValueError, match="Unknown part 'rule'"):
        explained.to_frame("rule")


def test_a_wide_explanation_opens_with_the_columns_that_distinguish():
    labels = np.arange(90) % 3
    data = np.random.default_rng(0).normal(size=(90, 400))
    data[:, [250, 310, 399]] += 8 * np.eye(3)[labels]
    lines = repr(pydiana.explain(data, labels)).splitlines()
    assert [line.split()[1] for line in lines[2:5]] == ["250", "310", "399"]
    assert re.fullmatch(r"and 3[89]\d more", lines[lines.index("") - 1])


def test_a_tree_shows_its_top_splits():
    tree = pydiana.diana(FRAME)
    header, root, *others = html_rows(tree)
    assert (header, len(others)) == (["node", "size", "diameter", "left", "right", "seed"], 9)
    assert root[:3] == ["88", "45", f"{tree.height.max():.6g}"]
    assert root[-1] == FRAME.index[tree.splits[0].seed]
    assert html_rows(pydiana.hclust([[0], [3]]))[1:] == [["2", "2", "3", "0", "1"]]
