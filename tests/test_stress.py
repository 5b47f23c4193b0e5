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


def test_a_full_disk_spares_the_result_and_earlier_outputs(tmp_path):
    saved = tmp_path / "out" / "tree.rds"
    pydiana.write_rds(pydiana.diana(TABLE[:5]), saved)
    before = saved.read_bytes()
    linkage = pydiana.diana(TABLE[:300]).linkage()
    code = f"""
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
tree = pydiana.Tree.from_linkage({linkage.tolist()})  # compiles, and cannot keep the machine code
try:
    pydiana.write_rds(tree, {str(saved)!r})
except OSError as error:
    print(tree.dc, error)
"""
    output = python(code, NUMBA_CACHE_DIR=str(tmp_path / "cache"), PYTHONDONTWRITEBYTECODE="1")
    assert (
        output.startswith(str(pydiana.diana(TABLE[:300]).dc)) and f"Cannot write {saved}" in output
    )
    assert list(saved.parent.iterdir()) == [saved] and saved.read_bytes() == before


def test_nowhere_to_keep_compiled_code(tmp_path):
    """Files in place of the cache folders block root too, which permissions would not."""
    shutil.copytree(PACKAGE, tmp_path / "pydiana", ignore=shutil.ignore_patterns("__pycache__"))
    for module in tmp_path.glob("**/__init__.py"):
        module.with_name("__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), os.devnull)
    output = python("print(pydiana.__file__, pydiana.dist(table[:2]).values)", tmp_path, **nowhere)
    assert output == f"{tmp_path / 'pydiana' / '__init__.py'} {pydiana.dist(TABLE[:2]).values}"


def test_a_cache_that_cannot_be_read(tmp_path):
    code = "print(pydiana.Tree.from_linkage([[0, 1, 2, 2]]).merge)"
    expected = python(code, NUMBA_CACHE_DIR=str(tmp_path))
    for index in list(tmp_path.glob("**/*.nbi")):
        index.unlink()
        index.mkdir()
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)) == expected


def test_without_the_compiler_every_function_imports_and_says_why_it_cannot_run():
    code = """
from pydiana import *
for call in (diana, dist, lambda x: dist(x[:9], "pearson"), ApolloniusSpectral(2).fit):
    try:
        call(table)
    except RuntimeError as error:
        print(error)
"""
    assert python(code, NUMBA_DISABLE_JIT="1").count("Unset NUMBA_DISABLE_JIT") == 4


@pytest.mark.parametrize("granted", [0, 1])
def test_a_thread_that_cannot_start_is_an_error(granted):
    code = f"""
import threading
start, rows = threading.Thread.start, np.random.default_rng(0).random((8000, 8))
def start_a_few(thread):
    started.append(thread)
    if len(started) > {granted}:
        raise RuntimeError("can't start new thread")
    start(thread)
threading.Thread.start = start_a_few
for call in (pydiana.diana, pydiana.dist):
    started = []
    try:
        call(rows, n_jobs=3)
    except RuntimeError as error:
        print(error, threading.active_count())
"""
    assert python(code).splitlines() == ["can't start new thread 1"] * 2


def test_subroutines_count_no_references():
    """numba's private `_nrt` option makes fits several times quicker. It also bars allocation."""
    from numba import njit
    from numba.core.errors import NumbaError

    from pydiana._runtime import allocating, subroutine

    def zeros(count):
        return np.zeros(count).size

    allowed, barred = allocating(zeros), subroutine(zeros)
    assert njit(lambda: allowed(3))() == 3
    with pytest.raises(NumbaError, match="NRT"):
        njit(lambda: barred(3))()


def test_correlations_in_a_process_that_only_unpickles_them(tmp_path):
    import pickle

    from pydiana._dissimilarity import Measure, as_distances

    distances = as_distances(TABLE[:9], Measure("pearson"))
    (tmp_path / "saved").write_bytes(pickle.dumps(distances))
    code = f"import pickle; print(pickle.load(open({str(tmp_path / 'saved')!r}, 'rb')).condensed())"
    assert python(code) == str(distances.condensed())


@pytest.mark.parametrize("metric", ["pearson", "spearman", "kendall"])
@pytest.mark.parametrize("missing", [False, True])
def test_correlations_need_no_matrix(metric, missing):
    import tracemalloc

    rows = np.random.default_rng(0).random((3000, 4))
    rows[0, 0] = np.nan if missing else 0
    pydiana.diana(rows[:200], metric)
    tracemalloc.start()
    pydiana.diana(rows, metric)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * rows.nbytes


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
