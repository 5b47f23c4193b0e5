"""`validate`."""

from collections.abc import Callable
from itertools import chain, takewhile
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from pydiana._runtime import Doubles, as_seed, positive_number, whole_number
from pydiana._tree import lowest_first
from pydiana._validation.inputs import delicate_tables, plain_tables, telling_tables, tied_tables
from pydiana._validation.mistakes import Mistakes, mistakes_in, mistakes_on_ties, wrong_order
from pydiana._validation.result import Validation, Verdict
from pydiana._validation.rules import Rule, follows
from pydiana._validation.shrink import shrink
from pydiana._validation.trial import Subject, Trial

_MOST_ROWS = 250  # checking a tree's splits recurses as deep as the tree
_CHOICES = {"metric": ("euclidean", "manhattan"), "takes": ("table", "square", "condensed")}
_OPPOSITE_TIES = Rule(last_seed=True, last_mover=True, zero_moves=True)


def validate(
    function: Callable[[Doubles], Any],
    *,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    takes: Literal["table", "square", "condensed"] = "table",
    max_rows: int = 120,
    timeout: float = 30,
    random_state: Any = 0,
) -> Validation:
    """Check an implementation of DIANA against R's ``cluster::diana``. R itself is not needed.

    The function is called on up to 300 tables, plain and then full of ties. A table on which it
    fails is shrunk, and its mistake is named if it is a known one. It may draw branches either way
    round, and differ from R in the last bits of its heights.

    Parameters
    ----------
    function : callable
        Given a float64 array, it returns a linkage matrix, or any tree that `compare` takes.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        The distance that it is meant to use.
    takes : {"table", "square", "condensed"}, default "table"
        Whether it is given the rows, or their distances as a matrix or as a condensed vector.
    max_rows : int, default 120
        The rows of the largest table, from 20 to 250. All others have at most 40.
    timeout : float, default 30
        The seconds after which a call counts as never returning. Above 50 rows it grows with the
        cube of the rows.
    random_state : int, RandomState or None, default 0
        Chooses the tables.

    Returns
    -------
    Validation
        An error in the function is reported there, and not raised.

    Examples
    --------
    >>> import pydiana
    >>> from scipy.cluster.hierarchy import linkage
    >>> result = pydiana.validate(lambda rows: linkage(rows, "complete"))
    >>> result.verdict, list(result.mistakes)
    ('differs', ['agglomerative'])
    """
    if not callable(function):
        raise TypeError(f"Expected a function, not a {type(function).__name__}. Pass it uncalled.")
    for name, value in (("metric", metric), ("takes", takes)):
        if not isinstance(value, str) or value not in _CHOICES[name]:
            raise ValueError(f"{name} is {value!r}. Give {' or '.join(map(repr, _CHOICES[name]))}.")
    if whole_number(max_rows, "max_rows", 20) > _MOST_ROWS:
        raise ValueError(f"max_rows is {max_rows}. Give at most {_MOST_ROWS}, or use compare.")
    subject = Subject(function, metric, takes, min(positive_number(timeout, "timeout"), 1e6))
    rng = np.random.default_rng(as_seed(random_state))

    by_kind, fault = _run(subject, rng, max_rows)
    trials = [trial for each in by_kind.values() for trial in each]
    if subject.seconds:  # from here on, a call that hangs is not worth a long wait
        subject.timeout = min(subject.timeout, 0.5 + 3 * max(subject.seconds))
    verdict: Verdict = "differs"
    example: Trial | None = None
    if fault:
        example, mistakes = _explain(trials, subject, rng, on_tied=bool(by_kind["tied"]))
    elif mistakes := wrong_order(by_kind["plain"]):
        unsorted = next(trial for trial in trials if trial.out_of_order)
        example = shrink(unsorted, subject, lambda t: t.outcome == "same" and t.out_of_order, rng)
    elif ties := [trial for trial in trials if trial.outcome == "tie"]:
        verdict, more = "differs_on_ties", map(subject.trial, telling_tables(rng, tied=True))
        mistakes = mistakes_on_ties([trial for trial in (*trials, *more) if trial.found])
        shows = next(filter(_splits_otherwise, ties), None)  # more telling than a height's digits
        fails = _splits_otherwise if shows else lambda trial: trial.outcome == "tie"
        example = shrink(shows or ties[0], subject, fails, rng)
    else:
        verdict = "agrees"

    found = example.found if example else None
    if found and "wrong_cluster_next" not in mistakes:
        found = lowest_first(found)
    notes = dict.fromkeys(note for trial in trials for note in trial.notes)
    return Validation(
        verdict=verdict,
        example=example.argument if example else None,
        expected=example.expected if example else None,
        found=found,
        error=example.error if example else None,
        mistakes=mistakes,
        notes=() if verdict == "differs" else tuple(notes),
        inputs={
            kind: (sum(trial.outcome == "same" for trial in each), len(each))
            for kind, each in by_kind.items()
        },
    )


def _run(
    subject: Subject, rng: Generator, max_rows: int
) -> tuple[dict[str, list[Trial]], Trial | None]:
    """Return the trials of each kind, up to the first that ties cannot excuse, and that one."""
    trials: dict[str, list[Trial]] = {"plain": [], "tied": []}
    # These serve only to find rounding, so they stop once anything is found.
    delicate = takewhile(
        lambda _: all(trial.outcome == "same" for trial in trials["tied"]), delicate_tables(rng)
    )
    stages = plain_tables(rng, max_rows), chain(tied_tables(rng, max_rows), delicate)
    for kind, tables in zip(trials, stages, strict=True):
        for table in tables:
            trials[kind].append(trial := subject.trial(table))
            if trial.outcome in ("wrong", "failed"):
                return trials, trial
    return trials, None


def _explain(
    trials: list[Trial], subject: Subject, rng: Generator, on_tied: bool
) -> tuple[Trial, Mistakes]:
    """Return the smallest trial that fails as the last one does, and the mistakes behind it."""
    fault, mistakes = trials[-1], {}
    untied = _is_untied(fault)

    def fails(trial: Trial) -> bool:
        same_way = (trial.outcome, trial.failure) == (fault.outcome, fault.failure)
        return same_way and (not untied or _is_untied(trial))  # a tie would blur the example

    if fault.found and not on_tied:  # any known mistake would have shown on the plain tables
        more = map(subject.trial, telling_tables(rng, tied=False))
        evidence = [fault, *more, *trials[:-1]]
        mistakes = mistakes_in([trial for trial in evidence if trial.found], subject.metric)
    elif fault.failure == "time" and len(trials) == 1:
        return fault, {}
    example = shrink(fault, subject, fails, rng)
    if on_tied and len(np.unique(example.table, axis=0)) < len(example.table):
        mistakes = {"identical_rows": "It is right on plain data, but not on these identical rows."}
    return example, mistakes


def _splits_otherwise(trial: Trial) -> bool:
    return trial.outcome == "tie" and not trial.follows(Rule())


def _is_untied(trial: Trial) -> bool:
    distinct = np.count_nonzero(trial.square) == trial.square.size - len(trial.square)
    return distinct and follows(trial.expected, trial.square, _OPPOSITE_TIES, 0, heights=False)
