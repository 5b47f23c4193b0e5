"""Threads, fork, Ctrl-C, full disks and memory caps end in the right result or a clear error."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pydiana
from pydiana._runtime.output import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")
PACKAGE = Path(pydiana.__file__).parent
PRELUDE = """
import os, resource, numpy as np, pydiana
table = np.random.default_rng(0).integers(1, 6, (3000, 4))
"""
TABLE = np.random.default_rng(0).integers(1, 6, (3000, 4))


def python(code, cwd=PACKAGE.parent, **environment):
    run = subprocess.run(
        [sys.executable, "-c", PRELUDE + code],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def test_concurrent_calls():
    def work(seed):
        table = np.random.default_rng(seed % 4).integers(1, 6, (2500, 4))
        tree = pydiana.diana(table, n_jobs=3)
        return tree.merge.tobytes(), pydiana.daisy(table, "gower").values.sum()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == [work(seed) for seed in range(4)] * 4


def test_use_after_fork():
    code = """
import multiprocessing
def work(_):
    return pydiana.diana(table, n_jobs=2).dc, pydiana.dist(table, n_jobs=2).values.sum()
before = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, range(3)) == [before] * 3)
"""
    assert python(code) == "True"


def test_a_long_fit_shows_a_bar_on_a_terminal_and_stops_on_ctrl_c():
    code = """
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    pydiana.diana(np.random.default_rng(0).random((2_000_000, 8)))  # many minutes
except KeyboardInterrupt:
    busy = [t for t in threading.enumerate() if t.name.startswith("ThreadPool")]
    print(len(busy), pydiana.diana(table).dc)
"""
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-c", PRELUDE + code]
    with subprocess.Popen(
        command, cwd=PACKAGE.parent, stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as child:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"DIANA") < 2:
                shown += os.read(screen, 1024)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0].split() == ["0", str(pydiana.diana(TABLE).dc)]
        finally:
            child.kill()
            os.close(screen)


def test_ctrl_c_while_writing_leaves_earlier_outputs(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    write_files({first: "old", second: "old"})
    write_bytes = Path.write_bytes

    def interrupted(path, data):
        write_bytes(path, data[:2])
        if data == b"newer":
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files({first: "new", second: "newer"})
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"first": "old", "second": "old"}


def test_a_full_disk_spares_the_fit_and_earlier_outputs(tmp_path):
    saved = tmp_path / "out" / "tree.rds"
    pydiana.write_rds(pydiana.diana(TABLE[:5]), saved)
    before = saved.read_bytes()
    code = f"""
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
tree = pydiana.diana(table)  # compiles, and cannot keep the machine code
try:
    pydiana.write_rds(tree, {str(saved)!r})
except OSError as error:
    print(tree.dc, error)
"""
    output = python(code, NUMBA_CACHE_DIR=str(tmp_path / "cache"), PYTHONDONTWRITEBYTECODE="1")
    assert output.startswith(str(pydiana.diana(TABLE).dc)) and f"Cannot write {saved}" in output
    assert list(saved.parent.iterdir()) == [saved] and saved.read_bytes() == before


def test_nowhere_to_keep_compiled_code(tmp_path):
    """Files in place of the cache folders block root too, which permissions would not."""
    shutil.copytree(PACKAGE, tmp_path / "pydiana", ignore=shutil.ignore_patterns("__pycache__"))
    for module in tmp_path.glob("**/__init__.py"):
        module.with_name("__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), os.devnull)
    output = python("print(pydiana.__file__, pydiana.diana(table).dc)", tmp_path, **nowhere)
    assert output == f"{tmp_path / 'pydiana' / '__init__.py'} {pydiana.diana(TABLE).dc}"


def test_a_memory_cap_refuses_the_matrix_but_not_the_fit():
    code = """
import psutil
rows = np.random.default_rng(0).random((20_000, 2))
expected = pydiana.diana(rows, n_jobs=2).dc
cap = psutil.Process().memory_info().vms + 500_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    pydiana.dist(rows)
except MemoryError as error:
    print(pydiana.diana(rows, n_jobs=2).dc == expected, error)
"""
    assert python(code).startswith(
        "True The euclidean dissimilarities of 20,000 rows would take 1.6"
    )


def test_precomputed_input_is_not_copied():
    import tracemalloc

    for d in (pydiana.dist(TABLE).values, pydiana.dist(TABLE).square()):
        pydiana.diana(d, "precomputed")
        tracemalloc.start()
        pydiana.diana(d, "precomputed")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < d.nbytes / 20
