"""Tests marked `live_r` are skipped without R, and say so. PYDIANA_REQUIRE_R=1 forbids that."""

import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_PROBE = "import rpy2.robjects as ro; ro.r('library(cluster); cat(R.version.string)')"
_LIBRARY_PATH = {name: path for name, path in os.environ.items() if name == "LD_LIBRARY_PATH"}
_LIVE_R = pytest.StashKey[str]()


def pytest_configure(config):
    probe = subprocess.run([sys.executable, "-c", _PROBE], capture_output=True, text=True)
    config.stash[_LIVE_R] = probe.stdout.strip() if probe.returncode == 0 else ""
    if probe.returncode and os.environ.get("PYDIANA_REQUIRE_R") == "1":
        raise pytest.UsageError(f"Live R is required, but it did not start:\n{probe.stderr}")


def pytest_runtest_setup(item):
    # Starting R in this process puts the system's libraries first, and a Python that a later
    # test spawns may then load another Python's libpython.
    os.environ.pop("LD_LIBRARY_PATH", None)
    os.environ.update(_LIBRARY_PATH)
    if item.get_closest_marker("live_r") and not item.config.stash[_LIVE_R]:
        pytest.skip("needs R and rpy2")


def pytest_terminal_summary(terminalreporter, config):
    if config.stash[_LIVE_R]:
        terminalreporter.write_line(f"Live R: {config.stash[_LIVE_R]}")
    else:
        message = "LIVE R WAS SKIPPED: only recorded answers and the slow twin were checked"
        terminalreporter.write_sep("!", message, red=True, bold=True)
