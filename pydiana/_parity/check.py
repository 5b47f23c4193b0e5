"""Run the built-in suite, or a user's own data, against R."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed

from pydiana._dissimilarity import Dissimilarity, Types, Weights, as_distances
from pydiana._dissimilarity.encoding import FORMULAS
from pydiana._parity.case import Case, CaseResult, Route, judge
from pydiana._parity.generated import generate
from pydiana._parity.live import LiveR
from pydiana._parity.recorded import read_recording

ROW_LIMIT = 20_000  # R needs hours and several GB here
DEFAULT_CASES = 300
_CASES_PER_TASK = 1000  # each task starts an R, which takes a second or two


@dataclass(frozen=True)
class RParity:
    live: bool
    version: str
    cases: tuple[CaseResult, ...]
    generated: tuple[CaseResult, ...] = ()
    why_recorded: str = ""

    @property
    def counts(self) -> Counter[str]:
        return Counter(case.status for case in self.cases + self.generated)


def check_suite(
    *,
    recorded: bool = False,
    generated: int | None = None,
    first_seed: int = 0,
    timeout: float = 600,
    n_jobs: int | None = None,
) -> RParity:
    """Check the built-in cases against live R if it starts, and else against its recording.

    Asking for `generated` cases demands live R, as only the built-in ones are recorded.
    """
    version, recording = read_recording()
    why = "The recording was asked for."
    if not recorded:
        try:
            with LiveR(timeout) as r:
                cases = _ask(r, [*(case for case, _ in recording), *r.own_cases()])
                live_version = r.version()
        except ImportError as error:
            if generated:
                raise
            why = str(error)
        else:
            seeds = range(
                first_seed, first_seed + (DEFAULT_CASES if generated is None else generated)
            )
            return RParity(True, live_version, cases, sweep(seeds, timeout, n_jobs))
    _warm_up()
    return RParity(False, version, tuple(judge(*pair) for pair in recording), why_recorded=why)


def sweep(seeds: range, timeout: float = 600, n_jobs: int | None = None) -> tuple[CaseResult, ...]:
    """Check the generated case of each seed against live R, on joblib's current backend."""
    tasks = (seeds[at : at + _CASES_PER_TASK] for at in range(0, len(seeds), _CASES_PER_TASK))
    parts = Parallel(n_jobs, prefer="threads")(delayed(_sweep)(part, timeout) for part in tasks)
    return tuple(result for part in parts for result in part)


def _sweep(seeds: range, timeout: float) -> tuple[CaseResult, ...]:
    with LiveR(timeout) as r:
        return _ask(r, map(generate, seeds))


def check_data(
    data: Any,
    name: str,
    metric: str | None = None,
    *,
    stand: bool = False,
    types: Types | None = None,
    weights: Weights | None = None,
    timeout: float = 600,
) -> RParity:
    """Check what `diana` gives for these arguments against live R."""
    distances = as_distances(data, metric, stand=stand, types=types, weights=weights)
    if distances.n > ROW_LIMIT:
        raise ValueError(
            f"{name} has {distances.n:,} rows, but R would need hours for more than "
            f"{ROW_LIMIT:,}. Check a sample of the rows."
        )
    metric, via = distances.metric, _route(distances.metric, stand, bool(types))
    if distances.encoding is None or via == "precomputed":
        if distances.encoding is not None:
            name += f" (R is given pydiana's {metric} distances)"
        case = Case(name, Dissimilarity(distances.condensed()), "precomputed")
    else:
        case = Case(name, data, via, metric, distances.stand, types or {}, weights)
    case.tree(case.dissimilarity())  # bad input is the user's to fix before R is troubled
    with LiveR(timeout) as r:
        version = r.version()
        return RParity(True, version, _ask(r, [case]))


def _route(metric: str, stand: bool, typed: bool) -> Route:
    """Choose the R function that computes this dissimilarity, if one does."""
    if metric == "gower":
        return "daisy"
    if typed or metric not in FORMULAS:
        return "precomputed"
    if metric in ("euclidean", "manhattan"):
        return "diana"
    if stand:
        return "precomputed"
    return "cor" if metric in ("cosine", "pearson", "spearman", "kendall") else "dist"


def _ask(r: LiveR, cases: Iterable[Case]) -> tuple[CaseResult, ...]:
    _warm_up()
    return tuple(judge(case, r.answer(case)) for case in cases)


def _warm_up() -> None:
    """Compile first, so that the timings are of the work alone."""
    case = Case("", [[0, 1], [2, 4], [4, 3]], "dist")
    case.tree(case.dissimilarity())
