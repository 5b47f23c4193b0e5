"""`pydiana parity --script`, on scripts in the style that authors write."""

import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

import pydiana
from pydiana._cli import main

pytestmark = pytest.mark.live_r

ANALYSIS = """\
# A comment, café
rm(list = ls())
setwd("data")
library(cluster)
source("helpers.R")
set.seed(1)
x <- scale(USArrests)
plot(diana(x))  # plain
for (metric in c("euclidean", "manhattan")) {
  cat(metric, "\\n")
  fit <- cluster::diana(votes.repub, metric = metric, stand = TRUE)  # loop
}
dcs <- sapply(list(mtcars, swiss), diana)  # sapply
show <- function(tree) {
  print(tree$call)
}
show(diana(daisy(flower)))  # lazy
tree <- helper(dist(x), keep.diss = FALSE)
cut <- function(x, k) {
  k <- as.integer(k)
  list(cluster = cutree(as.hclust(diana(x)), k))  # callback
}
gap <- clusGap(x, cut, K.max = 2, B = 2, verbose = FALSE)
forks <- parallel::mclapply(1:2, function(i) diana(ruspini * i), mc.cores = 2)  # forks
try(diana(rbind(a = c(1, NA), b = c(NA, 1), c = 1:2)), silent = TRUE)  # refused
whole <- cbind(c(1L, 2L, NA, 11L), "<b>" = c(1L, 2L, 1L, 12L))
rownames(whole) <- c("a", NA, "\\xe9", "\\u4e2d")
main <- function() diana(whole)  # main
if (sys.nframe() == 0) diana <- main()
cat(class(diana), commandArgs(TRUE), greeting, runif(1), "\\n")
quit(save = "no")
cluster::diana(cars)
"""

TRAPS = {
    "diana(USArrests, metric = 'euclidean', stand = TRUE)": [],
    "diana(dist(cars), metric = 'euclidean')": [],
    "diana(daisy(flower), metric = 'gower')": [],
    "diana(as.matrix(eurodist), diss = TRUE)": [],
    "diana(iris)": ["factor_codes"],
    "diana(data.frame(a = c('x', 'b', 'c'), b = Sys.Date() + 1:3))": [
        "text_codes",
        "dates_as_numbers",
    ],
    "diana(cars, metric = 'man', stop.at.k = 3)": ["unknown_metric", "ignored_stop_at_k"],
    "diana(dist(cars), metric = 'manhattan', stand = TRUE)": ["ignored_metric", "ignored_stand"],
    "diana(cbind(X = 1:50, cars, none = NA))": ["row_numbers", "empty_column"],
    "diana(cbind(cars, k = 1), stand = TRUE)": ["constant_column"],
    "diana(as.matrix(eurodist))": ["dissimilarities_as_data"],
    "diana(cor(mtcars))": ["dissimilarities_as_data"],
    "diana(mtcars[1:5, ], diss = TRUE)": ["data_as_dissimilarities"],
    "diana(abs(cor(mtcars)), diss = TRUE)": ["nonzero_diagonal"],
    "diana(matrix(c(0, 1, 2, 5, 0, 3, 2, 3, 0), 3), diss = TRUE)": ["asymmetric_matrix"],
    "diana(c(1, -0.5, 2), diss = TRUE)": ["negative_dissimilarities"],
    "diana(cbind(c(1, Inf, 3), c(1, 2, 4)), stand = TRUE)": ["infinite_column"],
    "order.lab <- 1:50; diana(cars)": ["stray_labels"],
}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(code, **options):
    Path("analysis.R").write_text(code, "utf-8")
    return pydiana.parity(script="analysis.R", **options)


def command(*arguments):
    return CliRunner().invoke(main, ["parity", *arguments])


def test_every_call_is_caught_where_it_was_made_and_the_script_runs_as_ever():
    Path("data").mkdir()
    Path("data/helpers.R").write_text("helper <- function(...) {\n  diana(...)\n}\n")
    Path(".Rprofile").write_text("attach(list(greeting = 'hello'))\n")
    Path("my analysis.R").write_bytes(ANALYSIS.replace("\n", "\r\n").encode())

    done = command("--script", "my analysis.R", "--script-arg", "a b", "--out", "out")

    assert done.exit_code == 0, done.output
    report = json.loads(Path("out/parity.json").read_text("utf-8"))
    assert report["verdict"] == "agrees"
    line = {text.split("# ")[-1]: at for at, text in enumerate(ANALYSIS.splitlines(), 1)}
    expected = ["plain", "loop", "loop", "sapply", "sapply", "lazy", "helper"]
    expected += ["callback"] * 3 + ["forks", "forks", "refused", "main"]
    assert [(case["site"]["file"], case["site"]["line"]) for case in report["cases"]] == [
        ("helpers.R", 2) if mark == "helper" else ("my analysis.R", line[mark]) for mark in expected
    ]
    assert [case["status"] for case in report["cases"]] == [
        "both refuse" if mark == "refused" else "agrees" for mark in expected
    ]
    compared = ["order", "height", "dc", "merge", "diss", "data", "order.lab"]
    assert report["cases"][2]["fields"] == dict.fromkeys(compared, "equal")
    assert (report["cases"][2]["metric"], report["cases"][2]["stand"]) == ("manhattan", True)
    assert "Rows 'a' and 'b'" in report["cases"][-2]["note"]
    assert "<b>" not in Path("out/parity.html").read_text("utf-8")
    assert not list(Path().rglob("Rplots.pdf"))

    plain = subprocess.check_output(["Rscript", "my analysis.R", "a b"], stderr=subprocess.STDOUT)
    assert b"diana twins a b hello" in plain
    assert Path("out/script.log").read_bytes() == plain


def test_a_call_inside_a_package_and_in_another_process_is_caught():
    Path("importer/R").mkdir(parents=True)
    Path("lib").mkdir()
    Path("importer/DESCRIPTION").write_text("Package: importer\nVersion: 1.0\nImports: cluster\n")
    Path("importer/NAMESPACE").write_text("importFrom(cluster, diana)\nexport(groups)\n")
    Path("importer/R/groups.R").write_text(
        "groups <- function(x) fit(x)\nfit <- function(x) diana(x)"
    )
    result = check(
        "install.packages('importer', 'lib', NULL, INSTALL_opts = '--no-test-load')\n"
        "library(importer, lib.loc = 'lib')\n"
        "trees <- lapply(list(cars), groups)\n"
        "system2(file.path(R.home('bin'), 'Rscript'), c('-e', shQuote('cluster::diana(swiss)')))\n"
    )
    assert [str(case.site) for case in result.cases] == [
        "analysis.R, line 3, inside importer::groups",
        "Another R process",
    ]
    assert result.verdict == "agrees"


def test_traps_are_named_and_departures_from_r_differ():
    result = check("library(cluster)\n" + "\n".join(TRAPS))
    assert [[trap.kind for trap in case.traps] for case in result.cases] == list(TRAPS.values())
    assert [case.status for case in result.cases] == ["agrees"] * (len(TRAPS) - 3) + ["differs"] * 3
    assert result.verdict == "differs"
    assert "Column 'Species' is a factor" in repr(result)
    assert "Row 2, column 1 is inf" in result.cases[-2].note


def test_what_the_clusters_depend_on():
    sound, order, nesting, platform, last_bits = (
        {kind: found.first_k for kind, found in case.dependence.items()}
        for case in check(
            "library(cluster)\n"
            "diana(dist(c(0, 1, 10, 13, 40) / 7))\n"
            "diana(c(0, 1, 2, 50))\n"
            "diana(c(1, 4, 3, 6, 8, 10, 7, 5, 2, 9), diss = TRUE)\n"
            "diana(rbind(c(0.8, 0.3), c(0.6, 0.8), c(0.4, 0.3), c(0.3, 0.5)))\n"
            "diana(dist(c(0, 0.5, 1, 50)))\n"
        ).cases
    )
    assert sound == {"row_order": None, "tied_heights": None, "platform": None}
    assert order == {"row_order": 3, "tied_heights": None, "platform": None}
    assert (nesting["tied_heights"], nesting["platform"]) == (2, None)
    assert platform["platform"] == 2
    assert last_bits["platform"] == 3


def test_another_arithmetic_is_found_to_differ():
    code = "cluster::diana(iris[1:4])"
    other = "linux-arm64" if check(code).cases[0].platform == "x86-64" else "x86-64"
    result = check(code, platform=other)
    assert result.verdict == "differs"
    assert result.cases[0].fields["height"]
    assert f"unlike {other}" in result.cases[0].note


@pytest.mark.parametrize(
    ("ending", "failure"),
    [
        ("\nstop('no such gene')", "stopped at line 3 with an error: no such gene"),
        ("x <- )", "unexpected ')'"),
        ("quit(status = 4)", "ended with status 4"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", "crashed or was killed"),
    ],
)
def test_a_script_that_fails_keeps_its_calls(ending, failure):
    result = check(f"cluster::diana(cars)\n{ending}\ncluster::diana(swiss)\n")
    assert [(case.site.line, case.status) for case in result.cases] == [(1, "agrees")]
    assert result.verdict == "incomplete"
    assert failure in result.summary


def test_a_slow_script_is_stopped():
    result = check("cat(Sys.getpid(), file = 'pid'); Sys.sleep(600)", timeout=2)
    assert result.verdict == "incomplete"
    assert "--timeout" in result.failure
    assert not (Path("pid").exists() and psutil.pid_exists(int(Path("pid").read_text())))


def test_a_script_with_no_call_does_not_agree():
    Path("own.R").write_text("diana <- function(x) hclust(dist(x))\ndiana(cars)\n")
    done = command("--script", "own.R", "--out", "out")
    assert done.exit_code == 1
    assert "made no call" in done.output
    report = json.loads(Path("out/parity.json").read_text("utf-8"))
    assert (report["verdict"], report["cases"]) == ("incomplete", [])


def test_bad_usage_runs_nothing(monkeypatch):
    for name in ("a.R", "a.Rmd"):
        Path(name).write_text("file.create('ran')\n")
    for arguments, message in [
        (["--script", "absent.R"], "no script at absent.R"),
        (["--script", "a.Rmd"], "knitr::purl"),
        (["--script", "a.R", "data.csv"], "not both"),
        (["--script", "a.R", "--stand"], "--stand does not apply to --script"),
        (["--script", "a.R", "--recorded"], "--recorded does not apply to --script"),
        (["--script", "a.R", "--out", "a.R/out"], "Cannot write"),
        (["--script-arg", "x"], "needs --script"),
    ]:
        done = command(*arguments)
        assert (done.exit_code, message in done.output) == (2, True), done.output
    with pytest.raises(ValueError, match="metric does not apply to a script"):
        pydiana.parity(script="a.R", metric="manhattan")
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.delenv("R_HOME", raising=False)
    done = command("--script", "a.R")
    assert (done.exit_code, "conda install" in done.output) == (2, True)
    assert not Path("ran").exists()
    assert "EXECUTE" in command("--help").output
