"""Checks for the arguments that mean the same in every public function."""

import math
import numbers
from typing import Any

import numpy as np


def whole_number(value: Any, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}. Give a whole number of at least {least}.")
    return int(value)


def positive_number(value: Any, name: str) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not 0 < float(value) < math.inf
    ):
        raise ValueError(f"{name} is {value!r}. It must be a finite number above 0.")
    return float(value)


def truth_value(value: Any, name: str, remedy: str = "") -> bool:
    """Refuse what only counts as true or false, such as the text "none"."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} is {value!r}. Give True or False.{remedy}")
    return bool(value)


def as_seed(random_state: Any) -> int:
    """Read `random_state` as scikit-learn does: a seed, a RandomState, or None for NumPy's own."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31 - 1))
    if whole_number(random_state, "random_state", 0) >= 2**32:
        raise ValueError(f"random_state is {random_state}. Give a seed below 2**32.")
    return int(random_state)


def check_workers(n_jobs: Any, progress: Any = None) -> None:
    """Check the two arguments that say how to work, even where the work is too small for them."""
    if progress is not None:
        truth_value(progress, "progress")
    if n_jobs is None:
        return
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise ValueError(
            f"n_jobs={n_jobs!r} is no count of threads. Use a positive one, or -1 for every core."
        )
