"""`pydiana audit` and the files that it writes."""

import hashlib
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import pydiana
from pydiana._cli import main
from pydiana._report.audit_document import audit_document

NAMES = ["<script>alert(1)</script>", '"); stop("ran', "$x^{$", "名前", *"abcdefghijklmnop"]
FRAME = pd.DataFrame(np.random.default_rng(2).normal(size=(20, 2)) * [1, 30], NAMES, ["<b>", "y"])
LABELS = pd.Series(pydiana.diana(FRAME, stand=True).cut(4) + 1, NAMES, name="cluster")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("&lt;data.csv")
    LABELS.to_csv("labels.csv")


def run(*arguments):
    return CliRunner().invoke(
        main, ["audit", "&lt;data.csv", "--out", "out", "--effort", "0.1", *arguments]
    )


def written():
    return json.loads(Path("out/audit.json").read_text(encoding="utf-8"))


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(Path("out/audit.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("flags", "settings", "verdict", "status"),
    [
        (["--stand"], {"stand": True}, "reproduced", 0),
        (["--metric", "manhattan"], {"metric": "manhattan"}, "other_settings", 1),
    ],
)
def test_the_command_and_the_function_agree(flags, settings, verdict, status):
    ran = run("--claim", "labels.csv", *flags)
    assert (ran.exit_code, written()["verdict"]) == (status, verdict)
    result = pydiana.audit("&lt;data.csv", "labels.csv", effort=0.1, **settings)
    assert written() == json.loads(json.dumps(audit_document(result)))
    assert str(pydiana.audit(FRAME, LABELS, **settings)) == str(result)
    assert result.summary in ran.stdout
    assert result.summary in Page().text


def test_the_evidence_counts_from_one_and_text_stays_text():
    moved = LABELS.copy()
    moved.iloc[:2] = moved.iloc[:2] % 4 + 1
    moved.map("<u>{}".format).to_csv("labels.csv")
    assert run("--claim", "labels.csv").exit_code == 1
    document, page = written(), Page()
    assert document["verdict"] == "not_reproduced"
    assert [(e["row"], e["name"]) for e in document["differing_rows"]] == [*enumerate(NAMES[:2], 1)]
    assert document["labels"] == LABELS.tolist()
    digest = hashlib.sha256(Path("labels.csv").read_bytes()).hexdigest()
    assert document["inputs"]["claim"]["sha256"] == digest
    assert not page.tags & {"script", "b", "i", "u"}
    for text in (NAMES[0], "&lt;data.csv", "<b>", "<u>", digest, np.__version__):
        assert text in page.text


def test_a_tree_that_diverges_and_one_in_another_order():
    pydiana.write_rds(pydiana.diana(FRAME.assign(y=FRAME.y.to_numpy()[::-1])), "tree.rds")
    assert run("--claim", "tree.rds").exit_code == 1
    assert written()["divergence"]["row"]["name"] in Page().text
    survey = FRAME.rank() % 3
    survey.to_csv("&lt;data.csv")
    pydiana.write_rds(pydiana.diana(survey[::-1]), "tree.rds")
    assert run("--claim", "tree.rds").exit_code == 1
    assert (written()["verdict"], written()["order"]) == ("row_order", list(range(20, 0, -1)))


def test_figures_as_options():
    sizes = ",".join(map(str, LABELS.value_counts()))
    dc = f"{pydiana.diana(FRAME, stand=True).dc:.3f}"
    assert run("--sizes", sizes, "--dc", dc, "--stand").exit_code == 0
    assert [check["claimed"] for check in written()["figures"]][1:] == [dc]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --claim"),
        (["--claim", "absent.csv"], "neither a file nor a column"),
        (["--claim", "short.csv"], "wrong length"),
        (["--claim", "labels.csv", "--claim-column", "group"], "no claim column 'group'"),
        (["--claim", "out/audit.json"], "would overwrite the input"),
    ],
)
def test_bad_input_leaves_the_last_report(arguments, message):
    LABELS[1:].to_csv("short.csv", index=False)
    Path("out").mkdir()
    Path("out/audit.json").write_text('{"dc": 0.5}')
    ran = run(*arguments)
    assert ran.exit_code == 2
    assert message in ran.stderr
    assert [path.read_text() for path in Path("out").iterdir()] == ['{"dc": 0.5}']
