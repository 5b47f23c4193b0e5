"""Run the built-in suite, or a user's own data, against R and scikit-learn."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from pydiana._dissimilarity import Distances
from pydiana._input import Dissimilarity, Table
from pydiana._parity import spectral
from pydiana._parity.case import CORRELATION_TOLERANCE, Case, CaseResult, judge
from pydiana._parity.generated import generate
from pydiana._parity.live import LiveR
from pydiana._parity.recorded import read_recording
from pydiana._parity.spectral import SpectralResult
from pydiana._recipe import (
    Recipe,
    after_selection,
    distances_by,
    has_r_code,
    selected,
    transformed,
    tree_by,
)
from pydiana._runtime import joblib_map, warn

ROW_LIMIT = 20_000  # R needs hours and several GB here
DEFAULT_CASES = 300
_CASES_PER_TASK = 1000  # each task starts an R, which takes a second or two


@dataclass(frozen=True)
class Parity:
    live: bool
    version: str
    cases: tuple[CaseResult, ...]
    generated: tuple[CaseResult, ...] = ()
    spectral: tuple[SpectralResult, ...] = ()
    why_recorded: str = ""
    why_no_spectral: str = ""
    tolerance: float = CORRELATION_TOLERANCE

    @property
    def counts(self) -> Counter[str]:
        return Counter(case.status for case in self.cases + self.generated)

    @property
    def verdict(self) -> str:
        if self.counts["differs"] or any(case.status == "differs" for case in self.spectral):
            return "differs"
        return "incomplete" if self.counts["R failed"] else "agrees"


def check_suite(
    *,
    recorded: bool = False,
    generated: int | None = None,
    first_seed: int = 0,
    timeout: float = 600,
    n_jobs: int | None = None,
) -> Parity:
    """Check the built-in cases against live R if it starts, and else against its recording.

    Asking for `generated` cases demands live R, as only the built-in ones are recorded.
    """
    version, recording = read_recording()
    why = "The recording was asked for."
    if not recorded:
        try:
            with LiveR(timeout) as r:
                live_version = r.version()
                cases = _ask(r, [*(case for case, _ in recording), *r.own_cases()])
        except ImportError as error:
            if generated:
                raise
            why = str(error)
        else:
            count = DEFAULT_CASES if generated is None else generated
            swept = sweep(range(first_seed, first_seed + count), timeout, n_jobs)
            return Parity(True, live_version, cases, swept, tuple(spectral.check_spectral_suite()))
    _warm_up()
    cases = tuple(judge(case, answer) for case, answer in recording)
    return Parity(
        False, version, cases, (), tuple(spectral.check_spectral_suite()), why_recorded=why
    )


def sweep(seeds: range, timeout: float = 600, n_jobs: int | None = None) -> tuple[CaseResult, ...]:
    """Check the generated case of each seed against live R, on joblib's current backend."""
    tasks = [seeds[at : at + _CASES_PER_TASK] for at in range(0, len(seeds), _CASES_PER_TASK)]
    parts = joblib_map(partial(_sweep, timeout=timeout), tasks, n_jobs, None, "Thousands of cases")
    return tuple(result for part in parts for result in part)


def _sweep(seeds: range, timeout: float) -> tuple[CaseResult, ...]:
    with LiveR(timeout) as r:
        return _ask(r, map(generate, seeds))


def check_data(
    data: Table | Distances, recipe: Recipe, name: str, k: int = 3, timeout: float = 600
) -> Parity:
    """Check a recipe's tree against live R, and the spectral method at `k` clusters."""
    chosen = selected(data, recipe)
    if chosen.n > ROW_LIMIT:
        raise ValueError(
            f"{name} has {chosen.n:,} rows, but R would need hours for more than "
            f"{ROW_LIMIT:,}. Check a sample of the rows."
        )
    distances = distances_by(chosen, recipe, None)
    tree_by(distances, recipe, None)  # bad input is the user's to fix before R is troubled
    if distances.encoding and distances.encoding.caution:
        warn(distances.encoding.caution)
    if (
        has_r_code(recipe)
        and recipe.metric != "cosine"
        and (isinstance(data, Table) or recipe.steps)
    ):
        case = Case(name, data, "recipe", recipe=recipe)
    else:
        given = f" (R is given pydiana's {recipe.metric} distances)" * isinstance(data, Table)
        case = Case(name + given, Dissimilarity(distances.condensed()), "precomputed")
    with LiveR(timeout) as r:
        result = Parity(True, r.version(), _ask(r, [case]))
    if isinstance(chosen, Distances) or chosen.schema.special:
        return replace(result, why_no_spectral="It needs a table of numbers.")
    try:
        numbers = transformed(chosen, after_selection(recipe))
        return replace(result, spectral=(spectral.check_spectral_table(numbers, k, name),))
    except ValueError as error:  # DIANA takes tables that it does not, such as those with gaps
        return replace(result, why_no_spectral=str(error))


def _ask(r: LiveR, cases: Iterable[Case]) -> tuple[CaseResult, ...]:
    _warm_up()
    return tuple(judge(case, r.answer(case)) for case in cases)


def _warm_up() -> None:
    """Compile first, so that the timings are of the work alone."""
    case = Case("", [[0, 1], [2, 4], [4, 3]], "dist")
    case.tree(case.dissimilarity())
