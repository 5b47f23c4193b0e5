"""`pydiana parity`: its verdicts, its files, and what it does when R is absent or fails."""

import json
import os
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner

import pydiana
from pydiana._cli import main
from pydiana._input import as_table
from pydiana._parity import check
from pydiana._parity.case import Case
from pydiana._parity.generated import generate
from pydiana._parity.judge import judge
from pydiana._parity.live import LiveR
from pydiana._parity.recorded import read_recording

live_r = pytest.mark.live_r


def run(folder, *arguments):
    result = CliRunner().invoke(
        main, ["parity", *map(str, arguments), "--out", str(folder / "out")]
    )
    assert not isinstance(result.exception, Exception), result.exception
    report = folder / "out" / "parity.json"
    return result, json.loads(report.read_text(encoding="utf-8")) if report.exists() else None


def survey(folder, rows=40, **columns):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)), columns=["a", "b", "<i>"])
    frame.assign(**columns).to_csv(folder / "survey.csv", index=False)
    return folder / "survey.csv"


@pytest.fixture
def no_r(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.setenv("R_HOME", os.devnull)


def test_without_r_the_suite_uses_the_recording_and_says_so(tmp_path, no_r):
    result, report = run(tmp_path)
    assert result.exit_code == 0
    assert result.stdout.startswith("DIANA agrees with recorded R 4.")
    assert "Live R was not used" in result.stderr
    assert (report["verdict"], report["r"]["live"]) == ("agrees", False)
    assert {case["platform"] for case in report["cases"]} == {"x86-64", "linux-arm64"}
    for case in report["cases"]:  # another C library may show in two kinds of case, and no other
        calls_it = "logratio" in case["settings"] or "minkowski" in case["settings"]
        assert case["status"] == "agrees" or (calls_it and case["status"] == "C library")
    assert report["spectral"]
    page = (tmp_path / "out" / "parity.html").read_text(encoding="utf-8")
    assert page.split("<main>")[1].split("</p>")[0].endswith(report["summary"])


def test_a_recording_that_is_one_bit_off_fails(tmp_path, monkeypatch):
    machine, recording = read_recording()
    case, answer = recording[0]
    answer["height"][4] = np.nextafter(answer["height"][4], 0)
    monkeypatch.setattr(check, "read_recording", lambda _: (machine, [(case, answer)]))
    monkeypatch.setattr(check.spectral, "check_spectral_suite", list)
    result, report = run(tmp_path, "--recorded")
    assert (result.exit_code, report["verdict"]) == (1, "differs")
    assert report["cases"][0]["fields"]["height"].startswith("entry 5: ")
    assert "entry 5: " in (tmp_path / "out" / "parity.html").read_text(encoding="utf-8")


def test_a_tree_against_a_refusal_differs():
    assert judge(Case("", [[1], [2]]), {"refusal": "no", "seconds": 0}).status == "differs"


@pytest.mark.parametrize("own_file", [True, False])
def test_what_needs_r_says_how_to_get_it(tmp_path, no_r, own_file):
    result, report = run(tmp_path, *([survey(tmp_path)] if own_file else ["--cases", 5]))
    assert (result.exit_code, report) == (2, None)
    assert " with: " in result.stderr  # the command follows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--stand"], "--stand needs a DATA file"), (["x.csv", "--cases", 5], "built-in suite")],
)
def test_options_that_would_be_ignored_are_refused(tmp_path, arguments, message):
    result, _ = run(tmp_path, *arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_too_many_rows_for_r():
    with pytest.raises(ValueError, match=r"20,001 rows.*Check a sample"):
        check.check_data(as_table(np.zeros((20_001, 1))), pydiana.Recipe(), "big")


def test_a_seed_gives_its_case_back():
    for seed in range(30):
        assert np.array_equal(generate(seed).numbers(), generate(seed).numbers(), equal_nan=True)


@live_r
def test_generated_cases():
    statuses = [case.status for case in check.sweep(range(300))]
    assert statuses.count("agrees") > 260 and statuses.count("tree only") == 15
    assert not {"differs", "R failed"}.intersection(statuses)


@live_r
@pytest.mark.parametrize(
    ("columns", "options", "settings"),
    [
        ({}, ["--metric", "manhattan", "--stand"], "diana(manhattan, stand)"),
        ({"kind": ["u", "v"] * 20}, ["--weight", "a=2"], "daisy(gower, weights)"),
        ({}, ["--metric", "spearman"], "1 - cor(spearman)"),
        ({}, ["--metric", "bray", "--scaling", "minmax"], "vegdist(bray, minmax)"),
    ],
)
def test_own_file(tmp_path, columns, options, settings):
    result, report = run(tmp_path, survey(tmp_path, **columns), *options)
    assert result.exit_code == 0 and result.stdout.startswith("DIANA agrees with live R")
    assert [case["settings"] for case in report["cases"]] == [settings]
    assert len(report["spectral"]) == (not columns)
    assert "<i>" not in (tmp_path / "out" / "parity.html").read_text(encoding="utf-8")


@live_r
@pytest.mark.parametrize("metric", ["cosine", "sqeuclidean"])
def test_where_r_lacks_the_metric_each_output_says_so(tmp_path, metric):
    result, report = run(tmp_path, survey(tmp_path), "--metric", metric)
    assert result.exit_code == 0 and report["r"]["counts"] == {"tree only": 1}
    pages = [(tmp_path / "out" / f"parity.{end}").read_text("utf-8") for end in ("html", "md")]
    for text in (result.stdout, report["summary"], *pages):
        assert "only the tree was checked" in text


@live_r
def test_a_tree_that_depends_on_the_platform():
    rows = [[0.8, 0.3], [0.6, 0.8], [0.4, 0.3], [0.3, 0.5]]
    result = pydiana.parity(rows, k=2)
    assert result.verdict == "agrees" and 2 in result.dependence.values()
    assert "depends on the platform" in repr(result) and "this R's arithmetic" in repr(result)
    other = "linux-arm64" if result.machines[0].platform == "x86-64" else "x86-64"
    elsewhere = pydiana.parity(rows, k=2, platform=other)
    assert elsewhere.verdict == "differs" and "last bits and ties may differ" in repr(elsewhere)
    assert "does not depend" in repr(pydiana.parity(rows, "manhattan", k=2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"stand": True}, "stand applies to your own data"),
        ({"data": [[1], [2]], "cases": 5}, "cases applies to the built-in suite"),
        ({"recorded": True, "platform": "macos-arm64"}, "not recorded"),
        ({"platform": "windows"}, "Use x86-64 for R on Windows"),
    ],
)
def test_the_function_refuses_what_cannot_apply(arguments, message):
    with pytest.raises(ValueError, match=message):
        pydiana.parity(**arguments)


def test_only_a_known_other_library_excuses_a_last_bit():
    case, answer = next(pair for pair in read_recording()[1] if pair[0].metric == "minkowski")
    answer["dissimilarity"] = case.dissimilarity().values.copy()
    at = np.argmax(~np.isin(answer["dissimilarity"], answer["height"]))
    answer["dissimilarity"][at] *= 1 + 2**-52
    assert judge(case, answer).status == judge(case, answer, {"log10"}).status == "differs"
    excused = judge(case, answer, {"pow"})
    assert excused.status == "C library" and "rounds pow otherwise" in excused.note
    answer["dissimilarity"][at] *= 1 + 1e-9
    assert judge(case, answer, {"pow"}).status == "differs"


@live_r
def test_a_time_out_is_reported(tmp_path):
    result, report = run(tmp_path, survey(tmp_path, 3000, kind="u"), "--timeout", 0.5)
    assert (result.exit_code, report["verdict"]) == (1, "incomplete")
    assert "no answer within 0.5 s" in result.stdout


@live_r
def test_a_crash_is_reported_and_the_next_case_runs():
    slow = Case("", pydiana.dist(np.random.default_rng(0).random((3000, 2))), "precomputed")
    with LiveR() as r:
        threading.Timer(0.5, psutil.Process(r._process.pid).send_signal, [11]).start()
        result = judge(slow, r.answer(slow))
        assert result.status == "R failed" and "R crashed" in result.note
        case = replace(generate(0), platform=r.machine.platform)
        assert judge(case, r.answer(case)).status == "agrees"
