"""`validate`, on implementations that are right, right but for ties, and wrong."""

import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import squareform

import pydiana
from pydiana import compare
from pydiana._cli import main
from pydiana._validation.inputs import delicate_tables
from pydiana._validation.trial import Subject
from tests import implementations as theirs

validate = partial(pydiana.validate, max_rows=20)


def in_any_order(rows):
    """R's tree, mirrored, with the rows of its linkage shuffled."""
    merges, n = pydiana.diana(rows).linkage(nesting="splits"), len(rows)
    order = np.random.default_rng(n).permutation(n - 1)
    merges[:, :2] = np.append(np.arange(n), n + np.argsort(order))[merges[:, 1::-1].astype(int)]
    return merges[order]


@pytest.mark.parametrize(
    ("function", "options", "notes"),
    [
        (pydiana.diana, {}, []),
        (theirs.recursive, {}, ["not sorted by height", "cutree's"]),
        (in_any_order, {}, ["scipy refuses", "not sorted by height", "cutree's"]),
        (
            theirs.with_heights(lambda x: pydiana.diana(x).linkage(), lambda h: h * (1 + 2**-50)),
            {},
            ["last bits"],
        ),
        (lambda x: pydiana.Diana(1, metric="manhattan").fit(x), {"metric": "manhattan"}, []),
        (partial(pydiana.diana, metric="precomputed"), {"takes": "condensed"}, []),
        (
            lambda d: (pydiana.diana(squareform(d), "precomputed"), d.fill(0))[0],
            {"takes": "square"},
            ["changes its input"],
        ),
    ],
)
def test_a_right_implementation_agrees(function, options, notes):
    result = validate(function, **options)
    result.check()
    assert result and result.example is None and not result.mistakes
    assert all(same == tried > 60 for same, tried in result.inputs.values())
    assert len(result.notes) == len(notes) and all(words in repr(result) for words in notes)


@pytest.mark.parametrize("style", ["NumPy's sums", "running sums", "pandas", "single precision"])
def test_other_rounding_differs_only_on_ties(style, monkeypatch):
    monkeypatch.setattr("pydiana._validation.shrink._MOST_CALLS", 30)  # these are slow to shrink
    result = validate(theirs.ROUNDS_OTHERWISE[style])
    assert (result.verdict, list(result.mistakes)) == ("differs_on_ties", ["rounding"])
    assert not result and not compare(pydiana.diana(result.example), result.found)
    result.check(allow_ties=True)
    with pytest.raises(AssertionError, match="Smallest example"):
        result.check()


@pytest.mark.parametrize("style", theirs.ROUNDS_OTHERWISE)
def test_no_other_rounding_can_agree(style):
    subject = Subject(theirs.ROUNDS_OTHERWISE[style], "euclidean", "table", 30)
    outcomes = (subject.trial(table).outcome for table in delicate_tables(np.random.default_rng(7)))
    assert next(outcome for outcome in outcomes if outcome != "same") == "tie"


@pytest.mark.parametrize("words", theirs.BREAKS_TIES_OTHERWISE)
def test_another_rule_for_ties_is_named(words):
    result = validate(theirs.BREAKS_TIES_OTHERWISE[words])
    assert result.verdict == "differs_on_ties" and len(result.example) <= 4
    assert words in result.mistakes["ties_broken_otherwise"]
    assert ";" not in result.mistakes["ties_broken_otherwise"]


@pytest.mark.parametrize("name", theirs.WRONG)
def test_a_mistake_is_found_shrunk_and_named(name):
    function, mistakes, words, rows = theirs.WRONG[name]
    result = validate(function)
    assert (result.verdict, list(result.mistakes)) == ("differs", mistakes.split())
    assert words in repr(result) and len(result.example) <= rows
    assert result.expected == pydiana.diana(result.example)
    if not result.error:
        answer = pydiana.Tree.from_linkage(function(result.example.copy()))
        again = compare(result.expected, answer)
        assert answer == result.found and (not again or min(again.ari.values()) < 1)
    with pytest.raises(AssertionError, match=words):
        result.check(allow_ties=True)


def test_ties_do_not_excuse_a_tree_that_diana_cannot_give():
    def skips_zeros(d, away):
        others = np.maximum(1, (d[:, ~away] > 0).sum(1))
        return d[:, ~away].sum(1) / others - d[:, away].mean(1)

    result = validate(theirs.splitting(gains=skips_zeros))
    assert (result.verdict, list(result.mistakes)) == ("differs", ["identical_rows"])


def test_heights_with_fewer_digits_are_shown_in_full():
    result = validate(theirs.with_heights(theirs.recursive, lambda heights: heights * (1 + 1e-9)))
    assert (result.verdict, list(result.mistakes)) == ("differs_on_ties", ["rounding"])
    assert repr(result).endswith(f"0 | 1                {result.found.height[0]}")


def test_an_unknown_mistake_gets_no_name():
    result = validate(
        theirs.splitting(gains=lambda d, away: theirs.gains_of(d, away) - d.mean() / 9)
    )
    assert result.verdict == "differs" and not result.mistakes and len(result.example) <= 5
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_a_mistake_that_needs_many_rows(monkeypatch):
    monkeypatch.setattr("pydiana._validation.shrink._FRESH_TABLES", 8)

    def shortcut(rows):
        return pydiana.hclust(rows) if len(rows) > 24 else pydiana.diana(rows)

    assert len(validate(shortcut, max_rows=25).example) == 25


def changed(at, value):
    def function(rows):
        merges = pydiana.diana(rows).linkage()
        merges[at] = value
        return merges

    return function


@pytest.mark.parametrize(
    ("function", "words", "rows"),
    [
        (
            lambda x: 1 / (len(x) < 6) and pydiana.diana(x),
            "of test_validate.py: division by zero",
            6,
        ),
        (lambda x: sys.exit(0), "SystemExit", 2),
        (lambda: None, "TypeError", 2),
        (lambda x: None, "returned None", 2),
        (lambda x: "tree", "type str", 2),
        (lambda x: {"merge": 1}, "type dict", 2),
        (lambda x: (x, [1]), "tuple of 2 items", 2),
        (lambda x: np.zeros(len(x)), "shape (2,)", 2),
        (lambda x: pydiana.diana(x).merge, "shape (1, 2)", 2),
        (lambda x: pydiana.diana(x[:5]), "5 leaves for 6 rows", 6),
        (lambda x: pydiana.diana(x).linkage()[::-1], "not a tree", 3),
        (lambda x: pydiana.Tree(range(len(x)), [np.inf] * (len(x) - 1)), "not all finite", 2),
        (lambda x: pydiana.Diana(), "holds no tree", 2),
        (changed((0, 2), np.nan), "finite height", 2),
        (changed((0, slice(2)), 0), "used twice", 2),
    ],
)
def test_errors_and_nonsense_are_reported(function, words, rows):
    result = validate(function)
    assert result.verdict == "differs" and result.found is None
    assert words in result.error and result.error in repr(result) and len(result.example) == rows


def test_a_function_that_never_returns_is_stopped():
    def spins(rows):
        while True:
            pass

    with ThreadPoolExecutor(1) as pool:
        results = [
            validate(spins, timeout=0.05),
            pool.submit(validate, spins, timeout=0.05).result(),
        ]
    if hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread():
        handler = signal.getsignal(signal.SIGALRM)
        results.append(validate(lambda rows: time.sleep(1000), timeout=0.05))
        assert signal.getsignal(signal.SIGALRM) == handler
    assert all("did not return within 0.05 s" in result.error for result in results)


def test_ctrl_c_is_not_a_verdict():
    def interrupted(rows):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        validate(interrupted)


@pytest.mark.parametrize(
    "option", [{"metric": "cosine"}, {"takes": "d"}, {"max_rows": 10**6}, {"timeout": 0}]
)
def test_bad_options_are_refused(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        validate(pydiana.diana, **option)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("pydiana:diana", 0, "agrees"),
        ("tests.implementations:never_grows", 1, "never grows"),
        ("local_diana:Mine.last_seed", 1, "differs_on_ties"),
        ("sub/other_diana.py:Mine.last_seed --allow-ties", 0, "differs_on_ties"),
        ("pydiana:diana --metric manhattan --allow-ties", 1, "Euclidean distances"),
        ("pydiana:diana --takes condensed", 1, "differs"),
        ("pydiana", 2, "MODULE:FUNCTION"),
        ("pydiana:nothing", 2, "no attribute 'nothing'"),
        ("pydiana:__version__", 2, "Name a function"),
        ("absent.py:diana", 2, "no file absent.py"),
        ("absent_diana:diana", 2, "No module named"),
        ("broken_diana:diana", 2, "SyntaxError"),
    ],
)
def test_the_command(arguments, status, words, tmp_path, monkeypatch):
    source = """import pydiana
print("chatter")
class Mine:
    def last_seed(rows):
        tree = pydiana.diana(rows[::-1])
        return pydiana.Tree(len(rows) - 1 - tree.order, tree.height)
"""
    (tmp_path / "sub").mkdir()
    for name, text in {"local": source, "sub/other": source, "broken": "def"}.items():
        (tmp_path / f"{name}_diana.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    run = CliRunner().invoke(main, ["validate", "--max-rows", "20", *arguments.split()])
    assert run.exit_code == status and words in run.output and "chatter" not in run.stdout


@pytest.mark.live_r
def test_r_itself_agrees():
    from rpy2.robjects import r

    in_r = r("function(x) cluster::diana(x)")
    result = validate(lambda rows: in_r(pydiana.r.to_r(rows)))
    assert result.verdict == "agrees" and not result.notes
