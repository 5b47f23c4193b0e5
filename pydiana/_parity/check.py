"""Run the built-in suite, or a user's own data, against R and scikit-learn."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from pydiana._dissimilarity import Distances, known_platform
from pydiana._input import Dissimilarity, Table
from pydiana._parity import spectral
from pydiana._parity.case import Case
from pydiana._parity.generated import generate
from pydiana._parity.judge import CaseResult, judge
from pydiana._parity.live import LiveR
from pydiana._parity.platform_dependence import platform_dependence
from pydiana._parity.recorded import RECORDED_PLATFORMS, read_recording
from pydiana._parity.result import Parity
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
from pydiana._tree import Tree

ROW_LIMIT = 20_000  # R needs hours and several GB here
DEFAULT_CASES = 300
_CASES_PER_TASK = 1000  # each task starts an R, which takes a second or two


def check_suite(
    *,
    recorded: bool = False,
    generated: int | None = None,
    first_seed: int = 0,
    platform: str | None = None,
    timeout: float = 600,
    n_jobs: int | None = None,
) -> Parity:
    """Check the built-in cases against live R if it starts, and else against its recordings.

    Asking for `generated` cases demands live R, as only the built-in ones are recorded. The
    `platform` is by default that of the R which answers.
    """
    platform = platform and known_platform(platform)
    if recorded and generated:
        raise ValueError("Generated cases need live R. Ask for either them or the recording.")
    if recorded:
        return _check_recordings(platform, "The recording was asked for.")
    try:
        with LiveR(timeout) as r:
            machine = r.machine
            named = [*(case for case, _ in read_recording()[1]), *r.own_cases()]
            cases = _ask(r, named, platform)
    except ImportError as error:
        if generated:
            raise
        return _check_recordings(platform, str(error))
    count = DEFAULT_CASES if generated is None else generated
    swept = sweep(range(first_seed, first_seed + count), platform, timeout, n_jobs)
    return Parity(
        live=True,
        machines=(machine,),
        cases=cases,
        generated=swept,
        spectral=tuple(spectral.check_spectral_suite()),
        skipped=len(named) + count - len(cases) - len(swept),
    )


def _check_recordings(platform: str | None, why: str) -> Parity:
    if platform not in (None, *RECORDED_PLATFORMS):
        raise ValueError(
            f"R's answers on {platform} are not recorded. "
            f"Choose {' or '.join(RECORDED_PLATFORMS)}, or run against live R."
        )
    recordings = [read_recording(each) for each in ([platform] if platform else RECORDED_PLATFORMS)]
    _warm_up()
    return Parity(
        live=False,
        machines=tuple(machine for machine, _ in recordings),
        cases=tuple(
            judge(case, answer, machine.other_functions)
            for machine, answers in recordings
            for case, answer in answers
        ),
        spectral=tuple(spectral.check_spectral_suite()),
        why_recorded=why,
    )


def sweep(
    seeds: range, platform: str | None = None, timeout: float = 600, n_jobs: int | None = None
) -> tuple[CaseResult, ...]:
    """Check the generated case of each seed against live R, on joblib's current backend."""
    tasks = [seeds[at : at + _CASES_PER_TASK] for at in range(0, len(seeds), _CASES_PER_TASK)]
    task = partial(_sweep, platform=platform, timeout=timeout)
    parts = joblib_map(task, tasks, n_jobs, None, "Thousands of cases")
    return tuple(result for part in parts for result in part)


def _sweep(seeds: range, platform: str | None, timeout: float) -> tuple[CaseResult, ...]:
    with LiveR(timeout) as r:
        return _ask(r, map(generate, seeds), platform)


def check_data(
    data: Table | Distances,
    recipe: Recipe,
    name: str,
    k: int = 3,
    platform: str | None = None,
    timeout: float = 600,
) -> Parity:
    """Check a recipe's tree against live R, and the spectral method at `k` clusters."""
    chosen = selected(data, recipe)
    if chosen.n > ROW_LIMIT:
        raise ValueError(
            f"{name} has {chosen.n:,} rows, but R would need hours for more than "
            f"{ROW_LIMIT:,}. Check a sample of the rows."
        )

    def distances_on(platform: str) -> Distances:
        there = replace(recipe, platform=platform)
        return distances_by(selected(data, there), there, None)

    def fit_on(platform: str) -> Tree:
        return tree_by(distances_on(platform), recipe, None)

    distances = distances_by(chosen, recipe, None)
    tree = tree_by(distances, recipe, None)  # bad input is the user's to fix before R is troubled
    if distances.encoding and distances.encoding.caution:
        warn(distances.encoding.caution)
    with LiveR(timeout) as r:
        machine = r.machine
        if (platform := known_platform(platform or machine.platform)) != tree.platform:
            distances, tree = distances_on(platform), fit_on(platform)
        in_r = has_r_code(recipe) and recipe.metric != "cosine"
        if in_r and (isinstance(data, Table) or recipe.power != 1 or chosen is not data):
            case = Case(name, data, "recipe", recipe=recipe)
        else:
            given = Dissimilarity(distances.condensed())
            case = Case(name, given, "precomputed", "euclidean" if in_r else recipe.metric)
        if case.needs_vegan and not machine.has_vegan:
            raise ImportError('This R lacks vegan. Install it in R with: install.packages("vegan")')
        (found,) = _ask(r, [case], platform)
    if found.status == "C library" and (found.fields["order"] or found.fields["merge"]):
        found = replace(found, status="differs")  # whatever the cause, these clusters are not R's
    dependence = platform_dependence(tree, fit_on)
    result = Parity(live=True, machines=(machine,), cases=(found,), dependence=dependence)
    if isinstance(chosen, Distances) or chosen.schema.special:
        return replace(result, why_no_spectral="It needs a table of numbers.")
    try:
        numbers = transformed(chosen, after_selection(recipe))
        return replace(result, spectral=(spectral.check_spectral_table(numbers, k, name),))
    except ValueError as error:  # DIANA takes tables that it does not, such as those with gaps
        return replace(result, why_no_spectral=str(error))


def _ask(r: LiveR, cases: Iterable[Case], platform: str | None) -> tuple[CaseResult, ...]:
    _warm_up()
    machine = r.machine
    runnable = (case for case in cases if machine.has_vegan or not case.needs_vegan)
    placed = (replace(case, platform=platform or machine.platform) for case in runnable)
    return tuple(judge(case, r.answer(case), machine.other_functions) for case in placed)


def _warm_up() -> None:
    """Compile the fit first, so that most timings are of the work alone."""
    case = Case("", [[0, 1], [2, 4], [4, 3]], "dist")
    case.tree(case.dissimilarity())
