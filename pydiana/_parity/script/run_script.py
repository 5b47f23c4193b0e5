"""Run a script under Rscript, with r_reference/watch_diana.R recording its calls."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from pydiana._files import read_r_value
from pydiana._rvalues import shipped_path

_R_CODE = ("r_package/R/diana_input.R", "r_package/R/replace_diana.R", "r_reference/arithmetic.R")
_KEPT_OUTPUT = 2**20  # bytes


class Ending(NamedTuple):
    failure: str  # why the script did not reach its end, or "" if it did
    output: str  # the end of what it printed


def run_script(script: Path, arguments: Sequence[str], records: Path, timeout: float) -> Ending:
    """Run it in the working directory. The empty folder `records` receives its calls."""
    command = [_find_rscript(), str(script.absolute()), *arguments]
    environment = os.environ | {
        "R_PROFILE_USER": str(shipped_path("r_reference/watch_diana.R")),
        "PYDIANA_OWN_PROFILE": str(_own_profile().expanduser().absolute()),
        "PYDIANA_RECORDS": str(records),
        "PYDIANA_R_CODE": "\n".join(str(shipped_path(each)) for each in _R_CODE),
    }
    with (records / "output").open("a+b") as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
        )
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            _kill(process)  # R ignores Ctrl-C inside diana
        log.seek(max(0, log.seek(0, os.SEEK_END) - _KEPT_OUTPUT))
        output = log.read().decode(errors="replace")
    if status is not None and not (records / "started.rds").exists():
        raise OSError(
            f"{command[0]} ran without pydiana's start-up file, so no call could be caught. It "
            "needs R 4.0 or newer, and an .Renviron that does not set R_PROFILE_USER. "
            + output[-300:].strip()
        )
    failure = _failure(status, records, timeout)
    if failure and "No such file" in output and not script.parent.samefile("."):
        failure += f" (It ran in {Path.cwd()}, not in its own folder.)"
    return Ending(failure, output)


def _find_rscript() -> str:
    home = os.environ.get("R_HOME")
    if found := shutil.which("Rscript") or (home and shutil.which("Rscript", path=f"{home}/bin")):
        return found
    raise ImportError(
        "This needs R's Rscript, which is not on the PATH. Install R with: "
        "conda install -c conda-forge r-base r-cluster\n"
        "If R is installed, set R_HOME to the folder that `R RHOME` prints."
    )


def _own_profile() -> Path:
    """Return the start-up file that R would have read. Projects load renv from it."""
    if named := os.environ.get("R_PROFILE_USER"):
        return Path(named)
    return Path(".Rprofile") if Path(".Rprofile").is_file() else Path("~/.Rprofile")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Stop R and its workers, unless it has ended."""
    if process.poll() is None:
        with suppress(psutil.Error):
            for worker in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    worker.kill()
        process.kill()
        process.wait()


def _failure(status: int | None, records: Path, timeout: float) -> str:
    if status is None:
        return f"The script was stopped after {timeout:g} s. Allow it more with --timeout."
    if status < 0:
        return f"R crashed or was killed (signal {-status})."
    if status and (records / "error.rds").exists():
        error = read_r_value(records / "error.rds")
        line = f" at line {error['line'].data[0]}" if error["line"] else ""
        message = " ".join(" ".join(filter(None, error["message"].data)).split())
        return f"The script stopped{line} with an error: {message}"
    return f"The script ended with status {status}." if status else ""
