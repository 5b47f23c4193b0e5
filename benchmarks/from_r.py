"""The R package beside cluster::diana, timed in R with every conversion included.

python benchmarks/from_r.py [RSCRIPT [PYTHON [LIBRARY]]]

For the row on degPatterns, RSCRIPT names an R that has DEGreport and reticulate. PYTHON is another
Python with pydiana for it to use, and LIBRARY a further folder of R packages.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from timing import HEADER, row

HERE = Path(__file__).resolve().parent


def run(rscript, python=None, library="", *, arguments=()):
    with tempfile.TemporaryDirectory() as folder:
        # reticulate would spend seconds on activating a conda environment.
        if not python and (Path(sys.prefix) / "conda-meta").is_dir():
            venv.create(f"{folder}/venv", system_site_packages=True, symlinks=True)
            python = f"{folder}/venv/bin/python"
        libraries = os.pathsep.join([folder, library or os.environ.get("R_LIBS", "")])
        environment = os.environ | {
            "R_LIBS": libraries,
            "RETICULATE_PYTHON": python or sys.executable,
        }
        package = (HERE.parent / "r_package").as_posix()
        setup = f"install.packages('{package}', repos = NULL, type = 'source', quiet = TRUE)"
        compile_once = "invisible(pydiana::diana(matrix(sin(1:24000), 2000)))"
        subprocess.run([rscript, "-e", setup, "-e", compile_once], env=environment, check=True)
        printed = subprocess.check_output(
            [rscript, HERE / "from_r.R", *arguments], env=environment, cwd=folder, text=True
        )
    for line in printed.splitlines():
        if line.startswith("time\t"):
            work, ours, peer, theirs = line.split("\t")[1:5]
            row(work, float(ours), peer, float(theirs) if theirs else None)


print(HEADER, flush=True)
run("Rscript")
if sys.argv[1:]:
    run(*sys.argv[1:], arguments=["degPatterns"])
