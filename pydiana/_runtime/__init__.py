"""What every layer stands on: compilation, threads, messages and safe output."""

from pydiana._runtime import atomics, display, lanes, wide
from pydiana._runtime.arguments import (
    as_seed,
    check_workers,
    positive_number,
    truth_value,
    whole_number,
)
from pydiana._runtime.arrays import EPSILON, Doubles, Indices, Mask, frozen, read_only
from pydiana._runtime.digest import sha256
from pydiana._runtime.digits import decimals_shown, printed_rounding, to_significant
from pydiana._runtime.elementwise import elementwise
from pydiana._runtime.jit import (
    allocating,
    in_both,
    inlined,
    kernel,
    kernel_in_place,
    pasted,
    subroutine,
)
from pydiana._runtime.lanes import WIDTH, Lanes, absolute, larger, load, repeat, where
from pydiana._runtime.linked import Linked
from pydiana._runtime.memory import allocate
from pydiana._runtime.messages import counted, listing, place, warn
from pydiana._runtime.native_threads import one_native_thread
from pydiana._runtime.output import StrPath, write_files
from pydiana._runtime.parallel import joblib_map, thread_count, thread_map
from pydiana._runtime.progress import progress_bar
from pydiana._runtime.versions import versions

__all__ = [
    "EPSILON",
    "WIDTH",
    "Doubles",
    "Indices",
    "Lanes",
    "Linked",
    "Mask",
    "StrPath",
    "absolute",
    "allocate",
    "allocating",
    "as_seed",
    "atomics",
    "check_workers",
    "counted",
    "decimals_shown",
    "display",
    "elementwise",
    "frozen",
    "in_both",
    "inlined",
    "joblib_map",
    "kernel",
    "kernel_in_place",
    "lanes",
    "larger",
    "listing",
    "load",
    "one_native_thread",
    "pasted",
    "place",
    "positive_number",
    "printed_rounding",
    "progress_bar",
    "read_only",
    "repeat",
    "sha256",
    "subroutine",
    "thread_count",
    "thread_map",
    "to_significant",
    "truth_value",
    "versions",
    "warn",
    "where",
    "whole_number",
    "wide",
    "write_files",
]
