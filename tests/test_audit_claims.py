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
    table, recipe = as_table(data), pydiana.Recipe()
    return read_claim(claim, column, table, recipe, (), Options())[0].about(table, recipe)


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
        ([1] * 12, "one cluster"),
        (range(12), "a cluster for each row"),
        ({"sizes": [12]}, "one cluster"),
        ({"dc": 0.5, "k": 12}, "a cluster for each row"),
        ({"dc": 0.5, "height": "high"}, "height is 'high'"),
        ("[1] 0.56\n[1] 0.80", "does not say what each is"),
        (pydiana.diana(FRAME[:5]).linkage(), "wrong length: 5 leaves"),
        (SERIES.rename({"site q": "Q"}), "unmatched row names: 'Q' not in .* 'site q'"),
        (SERIES.rename(str.upper).reset_index(), "unmatched row names: 'SITE Q'"),
        (pydiana.diana(FRAME.rename({"site q": "Q"})), "unmatched row names: 'Q'"),
        (SERIES.rename({"site q": "site w"}), "duplicate row names: 'site w'"),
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
        ({"sizes": [7, 7]}, "add up to 14, but the data has 12"),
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
        (FRAME, {"metric": "hamming"}, "no metric 'hamming'"),
        (FRAME, {"scaling": "log"}, "Unknown scaling 'log'"),
        (FRAME, {"stand": True, "scaling": "minmax"}, "contradict"),
        (pydiana.dist(FRAME), {"stand": True}, "is dissimilarities"),
        (np.ones((12, 2)), {}, "alike"),
        (FRAME.mask(np.eye(12, 2) > 0), {"metric": "euclidean"}, "no observed column in common"),
        (FRAME[["a"]], {"metric": "pearson"}, "all equal, as in row 'site q'"),
        (np.ones((100_001, 2)), {}, "at most 100,000"),
    ],
)
def test_bad_settings_and_data(data, settings, message):
    with pytest.raises(ValueError, match=message):
        pydiana.audit(data, LABELS, **settings)


NAMED = """\
##     site q     site w     site e     site r     site t     site y     site u 
##          1          1          1          2          3          1          1 
##     site i     site o     site p     site a     site s 
##          2          3          1          1          2 
"""  # noqa: W291 (as R prints it)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## [1] 0.8514345", {"dc": "0.8514345"}),
        ("Divisive Coefficient =  0.74", {"dc": "0.74"}),
        ("> fit$ac\n[1] 0.93\n> fit$dc\n[1] 0.85", {"dc": "0.85"}),
        ("Height:\n[1] 0.5 0.2\nDivisive coefficient:\n[1] 0.871", {"dc": "0.871"}),
        ("    agnes     diana \n0.9430847 0.8864664 ", {"dc": "0.8864664"}),
        ("cor(d, cophenetic(fit))\n#> [1] 0.804", {"cophenetic": "0.804"}),
        (
            "The dc was 0,56, and the mean silhouette for k = 3 was 0.41.",
            {"dc": "0.56", "k": "3", "silhouette": "0.41"},
        ),
        ("## groups\n## 1 2 3 \n## 5 4 3 ", {"sizes": "(3, 4, 5)", "k": "3"}),
        ("table(cl)\n## [1] 5 4 3", {"sizes": "(3, 4, 5)", "k": "3"}),
        ("  cluster Freq\n1       1    7\n2       2    5", {"sizes": "(5, 7)", "k": "2"}),
        (" Group    a N\n     1 0.25 7\n     2 1.50 5", {"sizes": "(5, 7)", "k": "2"}),
        ("Profile 1: n = 7 (58%)\nProfile 2: n = 5 (42%)", {"sizes": "(5, 7)", "k": "2"}),
        ("## [1] 1 2 2 1\n## grp\n## 1 2 3 \n## 5 4 3 ", {"sizes": "(3, 4, 5)", "k": "3"}),
        ("  k silhouette\n1 2     0.5000\n2 3     0.5858\n[1] 0.961", {"dc": "0.961"}),
        ("[1] 12  4\n[1] 0.91\n\n1 2 \n7 5 ", {"dc": "0.91", "sizes": "(5, 7)", "k": "2"}),
        ("[1] 1 3 2 4\n[1] 0.75", {"dc": "0.75"}),
        ("     [,1] [,2]\n[1,]   -1   -2\n[1] 0.75", {"dc": "0.75"}),
        ("[1] 7 5", {"sizes": "(5, 7)", "k": "2"}),
        ("  Method Coefficient\n1  AGNES   0.91\n2  DIANA   0.868", {"dc": "0.868"}),
        ("Cluster 1: 7 sites\nCluster 2: 5 sites", {"sizes": "(5, 7)", "k": "2"}),
        (
            "    \n     dry wet land\n  1   3   4    0\n  2   0   1    4",
            {"sizes": "(5, 7)", "k": "2"},
        ),
        ("     cut\nsoil   1 2\n  dry  3 0\n  a b  4 5", {"sizes": "(5, 7)", "k": "2"}),
        (
            "Cut at a height of 2.5, it gave clusters of 7 and 5 sites.",
            {"sizes": "(5, 7)", "k": "2", "height": "2.5"},
        ),
    ],
)
def test_figures_as_they_were_printed(tmp_path, text, expected):
    (tmp_path / "claim.txt").write_text(text)
    for claim in (text, tmp_path / "claim.txt"):
        figures = vars(read(claim).figures).items()
        assert {name: str(value) for name, value in figures if value is not None} == expected


@pytest.mark.parametrize(
    "text",
    [
        NAMED,
        " [1] 1 1 1 2 3 1 1 2\n [9] 3 1 1 2",
        "1 2 3 4 5 6 7 8 9 10 11 12\n1 1 1 2 3 1 1 2 3 1 1 2",
        "Cluster 2: 4, 8, 12\nCluster 1: 1, 2, 3, 6, 7, 10, 11\nCluster 3: 5, 9",
    ],
)
def test_labels_as_they_were_printed(tmp_path, text):
    (tmp_path / "claim.txt").write_text(text)
    assert (read(tmp_path / "claim.txt").labels + 1).tolist() == [
        1,
        1,
        1,
        2,
        3,
        1,
        1,
        2,
        3,
        1,
        1,
        2,
    ]


def test_labels_for_some_rows_under_the_names_that_r_makes():
    frame = FRAME.rename({"site q": "1-a", "site w": "if"})
    some = pd.Series([7, 9, 7], ["site.r", "X1.a", "if."])
    assert read(some, frame).labels.tolist() == [0, 1, -1, 1] + [-1] * 8
    assert read([None, *WORDS[1:]]).covered == 11
