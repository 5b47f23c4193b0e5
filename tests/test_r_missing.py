"""Without a working R, the error gives the command that fixes it."""

import importlib.util
import shutil
import sys

import pytest

from pydiana._rvalues import session


@pytest.mark.parametrize(
    ("has_rpy2", "has_r", "command"),
    [
        (False, False, "conda install -c conda-forge r-base r-cluster rpy2"),
        (False, True, "python -m pip install rpy2"),
        (True, False, "not on the PATH"),
        (True, True, "pip install --force-reinstall rpy2==3.5.17"),
    ],
)
def test_the_error_fits_what_is_missing(monkeypatch, has_rpy2, has_r, command):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(shutil, "which", lambda _: "R" if has_r else None)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: object() if has_rpy2 else None)
    monkeypatch.setitem(sys.modules, "rpy2.robjects", None)  # its import now fails
    with pytest.raises(ImportError, match=command):
        session.start_r.__wrapped__()
