"""The commands and the audit share one recipe, and `cluster` says when its result may mislead."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.datasets import load_iris

import pydiana
from pydiana._cli import main

RANDOM = np.random.default_rng(5)
COUNTS = pd.DataFrame(RANDOM.integers(0, 90, (30, 8)), [f"g{i}" for i in range(30)]).add_prefix("s")
GAPS = COUNTS.mask(np.eye(30, 8) > 0)
AUTHORS = pd.Series(RANDOM.choice(["Jay", "Madison", "Hamilton"], 30), COUNTS.index)
NOT_JAY = COUNTS[AUTHORS != "Jay"]
STEPS = {
    "counts.csv --transpose": (COUNTS.T, {}),
    "counts.csv --transform sqrt --scaling zscore": (COUNTS**0.5, {"scaling": "zscore"}),
    "counts.csv --metric minkowski --p 3": (COUNTS, {"metric": "minkowski", "p": 3}),
    "counts.csv --metric kendall --power 2": (pydiana.dist(COUNTS, "kendall") ** 2, {}),
    "counts.csv --exclude gene=g3,g4 --exclude name=G9": (COUNTS.drop(["g3", "g4", "g9"]), {}),
    "gaps.csv --complete-rows --stand": (GAPS.dropna(), {"stand": True}),
    "authors.csv --exclude author=jay --drop author": (NOT_JAY, {}),
    "authors.csv --exclude author=Jay": (NOT_JAY.assign(author=AUTHORS), {}),
    "authors.csv --exclude author=Jay --drop author --transpose": (NOT_JAY.T, {}),
    "distances.csv --exclude name=g0 --power 0.5": (
        pydiana.dist(COUNTS[1:], "manhattan") ** 0.5,
        {},
    ),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    COUNTS.to_csv("counts.csv", index_label="gene")
    GAPS.to_csv("gaps.csv")
    COUNTS.assign(author=AUTHORS).to_csv("authors.csv")
    square = pydiana.dist(COUNTS, "manhattan").square()
    pd.DataFrame(square, COUNTS.index, COUNTS.index).to_csv("distances.csv")


def run(line, status=0, **keywords):
    result = CliRunner().invoke(main, shlex.split(line), **keywords)
    assert result.exit_code == status, (result.output, result.exception)
    return result


@pytest.mark.parametrize("line", STEPS)
def test_cluster_takes_each_step_and_audit_reproduces_it(line):
    run(f"cluster {line} -k 4 --labels labels.csv --tree tree.rds")
    data, settings = STEPS[line]
    expected, saved = pydiana.diana(data, **settings), pydiana.read_rds("tree.rds")
    assert (saved.names, saved.height.tolist()) == (expected.names, expected.height.tolist())
    for claim in ("labels.csv", "tree.rds"):
        run(f"audit {line} --claim {claim} --out audit")
        document = json.loads(Path("audit/audit.json").read_text("utf-8"))
        assert (document["verdict"], document["dc"]) == ("reproduced", expected.dc)


@pytest.mark.live_r
@pytest.mark.parametrize("line", STEPS)
def test_r_takes_each_step_itself(line):
    run(f"cluster {line} -k 4 --tree tree.rds")
    run(f"audit {line} --claim tree.rds --out audit")
    script = subprocess.run(
        ["Rscript", "audit/audit.R"], capture_output=True, text=True, check=True
    )
    assert script.stdout.endswith("verdict: reproduced\n")
    assert "1 of 1 case equal in every field" in run(f"parity {line} -k 2 --out parity").stdout


def test_the_function_takes_the_steps_too():
    frame = COUNTS.assign(author=AUTHORS)
    claim = pydiana.diana(np.log1p(NOT_JAY), scaling="zscore")
    steps = {"exclude": {"author": "Jay"}, "transform": "log1p", "n_jobs": 1}
    result = pydiana.audit(frame, claim, **steps)
    assert (result.verdict, result.recipe.scaling) == ("other_settings", "zscore")
    assert "rows whose author is 'Jay' left out, the log1p of each value" in result.summary
    for_all_rows = frame.assign(cluster=pd.Series(claim.cut(5), claim.names))
    assert pydiana.audit(for_all_rows, "cluster", **steps).outcome.ari == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("authors.csv --exclude author=Jey", "No row has the author 'Jey'"),
        ("authors.csv --exclude writer=Jay", "by the column 'writer'"),
        ("authors.csv --exclude Jay", "COLUMN=VALUE"),
        ("authors.csv --exclude author=Jay,Madison,Hamilton", "0 rows of 30 would be left"),
        ("authors.csv --transpose", "column 'author' is not"),
        ("authors.csv --stand", "no effect"),
        ("counts.csv --transform log", "is 0, which has no log. Use log1p"),
        ("counts.csv --transform exp", "Unknown transform 'exp'"),
        ("counts.csv --p 3", "only the minkowski metric"),
        ("counts.csv --seed 3", "--seed has no effect"),
        ("counts.csv --method spectral --power 2", "--power applies only to --method diana"),
        ("distances.csv --transpose", "no columns"),
    ],
)
def test_a_step_that_cannot_apply_is_refused(line, message):
    assert message in run(f"cluster {line}", status=2).stderr


def test_unnamed_rows_keep_their_numbers_from_one():
    table = "x,y\n1,5\n2,\n1,6\n9,1\n8,1\n"
    labels = run("cluster - -k 2 --complete-rows --labels -", input=table).stdout
    assert labels == "name,cluster\n1,1\n3,1\n4,2\n5,2\n"
    assert "Rows 1 and 2 have no" in run("cluster - -k 2", 2, input="x,y\n,5\n2,\n7,6\n").stderr
    run("cluster - -k 2 --tree tree.rds --tree tree.nwk", input=table)
    assert pydiana.read_rds("tree.rds").names is None
    assert Path("tree.nwk").read_text().startswith("(((1:")


def test_a_category_that_decides_the_clusters_draws_a_warning():
    iris = load_iris(as_frame=True)
    iris.data.assign(Species=iris.target_names[iris.target]).to_csv("iris.csv", index=False)
    for k in (2, 3, 4):
        assert "--drop Species" in run(f"cluster iris.csv -k {k}").stderr
    assert "--drop" not in run("cluster iris.csv -k 3 --weight Species=0.01").stderr
    iris.data.assign(bed=[*"ab"] * 75).to_csv("beds.csv", index=False)
    assert re.search(r"'bed' make up \d\d% of the distances", run("cluster beds.csv -k 1").stderr)


def test_a_cut_that_only_separates_extreme_rows_names_them():
    unmapped = pd.DataFrame([[9e5] * 8, [4e5] * 8], ["no feature", "ambiguous"], COUNTS.columns)
    pd.concat([unmapped, COUNTS]).to_csv("reads.csv", index_label="gene")
    summary = run("cluster reads.csv -k 3").stdout
    assert "2 extreme rows from the rest: no feature, ambiguous." in summary
    remedy = summary[summary.index("--exclude") :].strip().removesuffix(".")
    assert run(f"cluster reads.csv -k 3 {remedy}").stdout.endswith(
        run("cluster counts.csv -k 3").stdout.partition("\n")[2]
    )
    assert "--exclude" not in run("cluster counts.csv -k 3").stdout
