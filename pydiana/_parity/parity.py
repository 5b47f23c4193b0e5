"""`parity`: the command's check, as a function."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydiana._input import Types
from pydiana._parity.check import check_data, check_suite
from pydiana._parity.result import Parity
from pydiana._parity.script import ScriptParity, check_script
from pydiana._recipe import given_input, input_and_recipe
from pydiana._runtime import StrPath, check_workers, positive_number, truth_value, whole_number


def parity(
    data: Any = None,
    metric: str | None = None,
    *,
    script: StrPath | None = None,
    script_args: Sequence[str] | None = None,
    types: Types | None = None,
    platform: str | None = None,
    k: int | None = None,
    recorded: bool = False,
    cases: int | None = None,
    seed: int | None = None,
    timeout: float = 600,
    n_jobs: int | None = None,
    **steps: Any,
) -> Parity | ScriptParity:
    """Compare every field of the tree with R's, and the spectral method with scikit-learn's.

    Parameters
    ----------
    data : path, or anything that `diana` takes, optional
        Your own data, of at most 20,000 rows, which needs live R. Without it the built-in suite
        runs: against live R if there is one, and else against R's recorded answers.
    metric, types : optional
        As for `diana`.
    script : path, optional
        In place of data, an R script, which is **executed** by ``Rscript`` with your permissions.
        Every call of ``diana()`` that it makes is checked.
    script_args : sequence of str, optional
        The script's command-line arguments.
    platform : str, optional
        The arithmetic to compare under. By default, that of the R which answers.
    k : int, optional
        With data, the clusters of the spectral check; 3 by default. DIANA is checked at every k.
    recorded : bool, default False
        Run the suite against the recordings, even if R starts.
    cases, seed : int, optional
        How many cases the suite generates for live R, 300 by default, and the seed of the first.
    timeout : float, default 600
        The seconds that R may take over one case, or over the whole script.
    n_jobs : int, optional
        How many copies of R run the generated cases; one for each core by default.
    **steps
        With data, the other steps of a recipe, as `audit` takes them: `stand`, `scaling`, `p`,
        `weights`, `exclude`, `only`, `complete_rows`, `transpose`, `transform` and `power`.

    Returns
    -------
    Parity, or ScriptParity for a script
        Its `verdict` is "agrees", "differs" or "incomplete".

    Raises
    ------
    ImportError
        If live R is needed and does not start, with the command that fixes it.
    """
    check_workers(n_jobs)
    timeout, recorded = positive_number(timeout, "timeout"), truth_value(recorded, "recorded")
    for_data = {"metric": metric, "types": types, "k": k, **steps}
    for_suite = {"recorded": recorded or None, "cases": cases, "seed": seed, "n_jobs": n_jobs}
    if script is not None:
        for name, value in {"data": data, **for_data, **for_suite}.items():
            if value is not None:
                raise ValueError(f"{name} does not apply to a script. Leave it out.")
        if isinstance(script_args, str):
            raise TypeError(f"script_args must be a list, as in [{script_args!r}].")
        return check_script(script, list(map(str, script_args or ())), platform, timeout)
    if script_args is not None:
        raise ValueError("script_args needs a script. Give script= too.")
    for name, value in (for_data if data is None else for_suite).items():
        if value is not None:
            use = "your own data" if data is None else "the built-in suite, not to your own data"
            raise ValueError(f"{name} applies to {use}. Leave it out.")
    if data is None:
        return check_suite(
            recorded=recorded,
            generated=None if cases is None else whole_number(cases, "cases", 0),
            first_seed=0 if seed is None else whole_number(seed, "seed", 0),
            platform=platform,
            timeout=timeout,
            n_jobs=n_jobs,
        )
    name = Path(data).name if isinstance(data, str | os.PathLike) else "The data"
    table, recipe = input_and_recipe(*given_input(data, types, {"metric": metric, **steps}))
    k = 3 if k is None else whole_number(k, "k", 2)
    return check_data(table, recipe, name, k, platform, timeout)
