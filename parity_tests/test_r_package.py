"""`R CMD check` of r_package/, which runs its examples and its own tests against cluster."""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import pydiana

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "r_package"


def test_both_packages_have_one_version():
    assert f"\nVersion: {pydiana.__version__}\n" in (PACKAGE / "DESCRIPTION").read_text("utf-8")


@pytest.mark.live_r
def test_r_cmd_check_is_clean(tmp_path):
    needs = "for (each in c('reticulate', 'testthat')) stopifnot(nzchar(system.file(package=each)))"
    if subprocess.run(["Rscript", "-e", needs], capture_output=True).returncode:
        assert os.environ.get("PYDIANA_REQUIRE_R") != "1", "R lacks reticulate or testthat"
        pytest.skip("needs R's packages reticulate and testthat")

    # An empty repository keeps the check off the network.
    (tmp_path / "src/contrib").mkdir(parents=True)
    (tmp_path / "src/contrib/PACKAGES").touch()
    (tmp_path / "profile.R").write_text(f"options(repos = c(CRAN = '{tmp_path.as_uri()}'))\n")
    # reticulate would activate a conda environment, which reconfigures the Java of its R.
    python = Path(sys.executable)
    if (Path(sys.prefix) / "conda-meta").is_dir():
        venv.create(tmp_path / "venv", system_site_packages=True, symlinks=True)
        python = tmp_path / "venv/bin/python"
    environment = os.environ | {
        "R_PROFILE_USER": str(tmp_path / "profile.R"),
        "RETICULATE_PYTHON": str(python),
        "PYTHONPATH": str(ROOT),
    }
    archive = f"pydiana_{pydiana.__version__}.tar.gz"
    for command in (["build", PACKAGE], ["check", "--no-manual", "--run-donttest", archive]):
        done = subprocess.run(
            ["R", "CMD", *command], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert "\nStatus: OK\n" in done.stdout, done.stdout
    tests = (tmp_path / "pydiana.Rcheck/tests/testthat.Rout").read_text("utf-8")
    assert re.search(r"FAIL 0 \| WARN 0 \| SKIP 0 \| PASS \d{3}", tests), tests
