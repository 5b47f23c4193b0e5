"""Claims in every form that people hand over, and the ones that must be refused."""

import json

import numpy as np
import pandas as pd
import pytest

import pydiana
from pydiana._audit.read_claim import read_claim
from pydiana._files import Options, labels_csv
from pydiana._input import as_table

NAMES = [f"site {letter}" for letter in "qwertyuiopas"]
FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 2)), NAMES, ["a", "b"])
PLAIN = FRAME.reset_index(drop=True)
TREE = pydiana.diana(FRAME)
LABELS = TREE.cut(3)
SERIES = pd.Series(LABELS + 1, NAMES, name="cluster")
WORDS = np.array(["low", "mid", "high"])[LABELS]


def read(claim, data=FRAME, column=None):
    return read_claim(claim, column, as_table(data), pydiana.Recipe(), (), Options())[0]


@pytest.mark.parametrize(
    "claim",
    [
        LABELS,
        LABELS[:, None] * 1.0,
        WORDS.tolist(),
        pd.Categorical(WORDS),
        SERIES.sort_index(),
        SERIES.sort_index().to_dict(),
        SERIES.sort_index().reset_index(),
        FRAME.assign(found=LABELS).sort_index(),
        {"labels": LABELS, "k": 3},
    ],
)
def test_labels_in_python(claim):
    assert read(claim).labels.tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (labels_csv(NAMES, LABELS + 1), FRAME),
        (labels_csv(NAMES, LABELS + 1), PLAIN),
        (labels_csv(None, LABELS + 1), PLAIN),
        (labels_csv(None, LABELS + 1), FRAME),
        (pd.Series(LABELS, range(1, 13), name="x").sort_values().to_csv(), PLAIN),
        (pd.Series(LABELS).sort_values().to_csv(), PLAIN),
        (SERIES.sort_index().to_csv(sep=";"), FRAME),
        (SERIES.sort_index().to_csv(sep="\t", header=False), FRAME),
        (SERIES.sort_index().reset_index().iloc[:, ::-1].to_csv(index=False), FRAME),
        ("Table 2\n\n" + SERIES.sort_index().to_csv(index_label="Site") + "\n\n", FRAME),
        ("\n".join(map(str, LABELS)), FRAME),
        ("\n".join(f"{label:.18e}" for label in LABELS), FRAME),
        ("\r\n".join(["cluster", *map(str, LABELS)]), FRAME),
        ("\n".join(WORDS), FRAME),
        (SERIES.to_csv().replace(",1\n", ",1.0\n", 1).replace(",2\n", ",２\n", 1), FRAME),
        (PLAIN.assign(a=np.nan, b=LABELS).add_prefix("x").to_csv(index=False), FRAME),
        ("\n".join(["group", *WORDS]), FRAME),
        (", ".join(map(str, LABELS)), FRAME),
        (FRAME.assign(x=1.5, Cluster=WORDS).to_csv(), FRAME),
        (PLAIN.assign(found=LABELS).to_csv(index=False), PLAIN),
        (json.dumps(LABELS.tolist()), FRAME),
        (SERIES.sort_index().to_json(), FRAME),
    ],
)
def test_labels_in_text(tmp_path, text, data):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / "claim").write_bytes(text.encode(encoding))
        assert read(tmp_path / "claim", data).labels.tolist() == LABELS.tolist()


def test_labels_in_other_formats(tmp_path):
    SERIES.sort_index().to_excel(tmp_path / "a.xlsx")
    SERIES.sort_index().to_frame().to_parquet(tmp_path / "b.parquet")
    pydiana.write_rds(SERIES.sort_index().to_frame(), tmp_path / "c.rds")
    pydiana.write_rds(LABELS, tmp_path / "d.rds")
    np.save(tmp_path / "e.npy", LABELS)
    for path in tmp_path.iterdir():
        assert read(path).labels.tolist() == LABELS.tolist(), path


def test_trees_in_files(tmp_path):
    merges = TREE.linkage()
    np.save(tmp_path / "a.npy", merges)
    np.savetxt(tmp_path / "b.txt", merges)
    pd.DataFrame(merges).to_csv(tmp_path / "c.csv")
    pd.DataFrame(merges, columns=list("ijhn")).to_csv(
        tmp_path / "d.csv", sep=";", decimal=",", index=False
    )
    pydiana.write_rds(TREE, tmp_path / "e.rds")
    (tmp_path / "f.json").write_text(json.dumps({"tree": merges.tolist()}))
    for path in tmp_path.iterdir():
        assert read(path).tree.linkage().tolist() == merges.tolist(), path


@pytest.mark.parametrize(
    "text",
    [
        '{"Sizes": [7, 5], "dc": 0.850}',
        "sizes = 7, 5\nDC: 0.850\n",
        "sizes;7;5\r\ndc;0,850;\r\n",
        'sizes,"7,5"\ndc,0.850\n',
    ],
)
def test_figures_keep_their_last_zero(tmp_path, text):
    (tmp_path / "claim").write_text(text)
    figures = read(tmp_path / "claim").figures
    assert (figures.k, figures.sizes, str(figures.dc)) == (2, (5, 7), "0.850")


def test_a_column_of_labels_is_not_clustered(tmp_path):
    table = FRAME.assign(cluster=LABELS * 1000, other=LABELS[::-1])
    table.drop(columns="other").to_csv(path := tmp_path / "data.csv")
    for data, claim, options in (
        (path, "cluster", {}),
        (path, path, {}),
        (FRAME, table.rename(columns={"cluster": "x"}), {"claim_column": "x"}),
    ):
        result = pydiana.audit(data, claim, **options, n_jobs=1)
        assert result.outcome.tree.dc == TREE.dc


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (LABELS[:-1], "wrong length: 11 labels, but the data has 12 rows"),
        (SERIES.iloc[1:], "wrong length.*lacks 'site q'"),
        (pydiana.diana(FRAME[:5]), "wrong length: 5 leaves"),
        (pydiana.diana(FRAME[:5]).linkage(), "wrong length: 5 leaves"),
        (SERIES.rename({"site q": "Q"}), "unmatched row names: 'Q' not in .* 'site q'"),
        (SERIES.rename(str.upper).reset_index(), "unmatched row names: 'SITE Q'"),
        (pydiana.diana(FRAME.rename({"site q": "Q"})), "unmatched row names: 'Q'"),
        (SERIES.rename({"site q": "site w"}), "duplicate row names: 'site w'"),
        (SERIES.where(SERIES.index != "site e"), "missing labels, for row 'site e'"),
        ([None, *WORDS[1:]], "missing labels, for row 'site q'"),
        (["#REF!", *LABELS[1:]], "Row 'site q' has the label '#REF!', but the others are numbers"),
        (["Low", *WORDS[1:]], "Row 'site q' has the label 'Low'.* letter case"),
        (pd.concat([SERIES, pd.Series({"Total": 20})]), "wrong length.*adds 'Total'"),
        (object(), "unreadable object of type object"),
        (3, "unreadable object of type int"),
        ([], "empty"),
        (np.ones((12, 3)), "neither one column of labels nor a linkage"),
        (FRAME.assign(x=1, y=2), "any of the claim's columns.*claim_column='y'"),
        ({}, "nothing to check"),
        ({"k": 3}, "nothing to check"),
        ({"dc": 0.5, "silhoutte": 0.2}, "unknown key 'silhoutte'"),
        ({"dc": 85}, "dc is '85'"),
        ({"dc": "high"}, "dc is 'high'"),
        ({"sizes": [5, 5]}, "add up to 10, but the data has 12"),
        ({"sizes": [5.5, 6.5]}, "size is '5.5'"),
        ({"sizes": [6, 6], "k": 3}, "k = 3 but 2 sizes"),
        ({"labels": LABELS, "sizes": [6, 6]}, "form 3 clusters"),
    ],
)
def test_a_bad_claim_says_what_is_wrong(claim, message):
    with pytest.raises(ValueError, match=message):
        pydiana.audit(FRAME, claim)


def test_a_bad_file_says_what_is_wrong(tmp_path):
    pydiana.write_rds(TREE, path := tmp_path / "claim.rds")
    for content, message in (
        (path.read_bytes()[:80], "cut short"),
        (b'{"dc": ', "not JSON"),
        (b'{"labels": "other.csv"}', "values themselves"),
        (b"", "empty"),
    ):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=f"claim.rds.*{message}"):
            pydiana.audit(FRAME, path)
    pydiana.write_rds(pydiana.dist(FRAME), path)
    with pytest.raises(ValueError, match="distances, not a clustering"):
        pydiana.audit(FRAME, path)
    with pytest.raises(FileNotFoundError, match="neither a file nor a column"):
        pydiana.audit(FRAME, "clutser")


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (FRAME, {"metric": "cosine"}, "no metric 'cosine'"),
        (FRAME, {"scaling": "log"}, "Unknown scaling 'log'"),
        (FRAME, {"stand": True, "scaling": "minmax"}, "contradict"),
        (pydiana.dist(FRAME), {"stand": True}, "is dissimilarities"),
        (np.ones((12, 2)), {}, "alike"),
        (FRAME.mask(np.eye(12, 2) > 0), {"metric": "euclidean"}, "no observed column in common"),
        (np.r_[FRAME[1:], [[np.nan, np.nan]]], {}, "no observed column in common"),
        (FRAME[["a"]], {"metric": "pearson"}, "all equal, as in row 'site q'"),
        (np.ones((100_001, 2)), {}, "at most 100,000"),
    ],
)
def test_bad_settings_and_data(data, settings, message):
    with pytest.raises(ValueError, match=message):
        pydiana.audit(data, LABELS, **settings)
