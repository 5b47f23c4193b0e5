"""The one place that imports rpy2: starts R, and moves values in and out of it.

R is not thread-safe. Call these from one thread, or from separate processes.
"""

import functools
import importlib.util
import os
import shutil
import sys
from typing import Any

import numpy as np

from pydiana._rvalues.value import NULL, RValue

_INSTALL_ALL = "conda install -c conda-forge r-base r-cluster rpy2"


@functools.cache
def start_r() -> Any:
    """Start R, load its package cluster, and return ``rpy2.robjects``.

    Raises ImportError, with the command that fixes it, if any of the three is unusable.
    """
    has_r = bool(os.environ.get("R_HOME") or shutil.which("R"))
    no_r = (
        f"This needs R, which is not on the PATH. Install it with: {_INSTALL_ALL}\n"
        "If R is installed, set R_HOME to the folder that `R RHOME` prints."
    )
    if importlib.util.find_spec("rpy2") is None:
        raise ImportError(
            "This needs rpy2. Install it with: python -m pip install rpy2\n"
            "For R older than 4.5, use: python -m pip install rpy2==3.5.17"
            if has_r
            else f"This needs R and rpy2, and found neither. Install both with: {_INSTALL_ALL}"
        )
    try:
        import rpy2.robjects as robjects

        require = _base("requireNamespace")  # a half-replaced rpy2 imports, and only fails here
    except Exception as error:  # rpy2 raises anything from ValueError to cffi's own errors
        if not has_r:
            raise ImportError(no_r) from error
        if (home := os.environ.get("R_HOME")) and not os.path.isdir(home):  # noqa: PTH112
            raise ImportError(
                f"R_HOME is {home!r}, which is not a folder. Fix it with: unset R_HOME"
            ) from error
        raise ImportError(
            f"rpy2 is installed but cannot start this R ({error}).\n"
            "For R older than 4.5, fix it with: python -m pip uninstall -y rpy2-rinterface "
            "rpy2-robjects && python -m pip install --force-reinstall rpy2==3.5.17\n"
            "For a later R: python -m pip install --upgrade --force-reinstall --no-cache-dir rpy2"
        ) from error
    # Loading it registers the methods that print, plot and convert a diana object.
    if not require("cluster", quietly=True)[0]:
        raise ImportError(
            "R lacks its package cluster. Install it with: "
            "Rscript -e 'install.packages(\"cluster\")'"
        )
    return robjects


def _base(name: str) -> Any:
    """Return a function of base R that applies none of the caller's rpy2 converters."""
    from rpy2 import rinterface

    return rinterface.baseenv[name]


def send_to_r(value: RValue) -> Any:
    """Build the value in R, whichever of rpy2's converters this thread has switched on."""
    converter = start_r().default_converter
    with converter.context():
        return converter.rpy2py(_build(value))


def is_r_object(obj: Any) -> bool:
    """Test for an rpy2 object without starting R."""
    return isinstance(obj, getattr(sys.modules.get("rpy2.rinterface"), "Sexp", ()))


def _build(value: RValue) -> Any:
    from rpy2 import rinterface

    if not value:
        return rinterface.NULL
    if value.kind == "symbol":
        return _base("as.name")(value.data)
    built: Any
    if value.kind == "character":
        texts = [rinterface.NA_Character if text is None else text for text in value.data]
        built = rinterface.StrSexpVector(texts)
    elif value.kind in ("list", "language"):
        built = rinterface.ListSexpVector([_build(item) for item in value.data])
    else:
        built = _base("vector")(value.kind, len(value.data))
        if len(value.data):
            np.asarray(built.memoryview())[:] = value.data
    for name, attribute in value.attributes.items():
        # rpy2's do_slot_assign would set a class without making R dispatch on it.
        built = _base("attr<-")(built, name, _build(attribute))
    return _base("as.call")(built) if value.kind == "language" else built


def receive_from_r(obj: Any) -> RValue:
    """Copy a value out of R."""
    start_r()
    from rpy2 import rinterface

    if not is_r_object(obj):
        raise TypeError(
            f"Expected an R object from rpy2, not {type(obj).__name__}. rpy2's NumPy and pandas "
            "converters drop R's classes, so fetch the object outside their context."
        )
    return _copy(rinterface.ListSexpVector([obj])[0])  # indexing sheds the robjects wrapper


def _copy(obj: Any) -> RValue:
    from rpy2 import rinterface

    types = rinterface.RTYPES
    numbers = {types.REALSXP: "double", types.INTSXP: "integer", types.LGLSXP: "logical"}
    if obj.typeof == types.NILSXP:
        return NULL
    if obj.typeof == types.SYMSXP:
        return RValue("symbol", str(obj))
    if obj.typeof == types.LANGSXP:
        # Passed bare, the call would be evaluated.
        parts = _copy(_base("lapply")(rinterface.ListSexpVector([obj]), _base("as.list"))[0])
        return RValue("language", parts.data, parts.attributes)
    if obj.typeof in numbers:
        dtype = np.float64 if obj.typeof == types.REALSXP else np.int32
        view = np.asarray(obj.memoryview()) if len(obj) else np.empty(0)
        value = RValue(numbers[obj.typeof], view.astype(dtype, order="F").ravel(order="F"))
    elif obj.typeof == types.STRSXP:
        value = RValue("character", [text if isinstance(text, str) else None for text in obj])
    elif obj.typeof == types.VECSXP:
        value = RValue("list", [_copy(item) for item in obj])
    else:
        return RValue(_base("typeof")(obj)[0])
    value.attributes = {name: _copy(obj.do_slot(name)) for name in obj.list_attrs()}
    return value
