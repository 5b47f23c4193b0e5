"""Our own failure is never taken for a verdict, and outputs are replaced all or none."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from pydiana._cli import main
from pydiana._runtime import write_files


def test_our_own_failure_exits_with_3(tmp_path, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    np.save(path := tmp_path / "rows.npy", np.random.default_rng(0).normal(size=(3000, 2)))
    monkeypatch.setattr(threading.Thread, "start", refuse)
    result = CliRunner().invoke(main, ["cluster", str(path), "-k", "2"])
    assert result.exit_code == 3
    assert "can't start new thread" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_reader_that_leaves_is_no_disagreement():
    command = [sys.executable, "-m", "pydiana", "cluster", "-", "-k", "2"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"x,y\n1,5\n7,2\n4,4\n")
        process.stdin.close()
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 141


@pytest.mark.parametrize("failing_move", range(5))
@pytest.mark.parametrize("error", [PermissionError(13, "Access is denied"), KeyboardInterrupt()])
def test_a_failure_while_replacing_restores_every_file(tmp_path, monkeypatch, failing_move, error):
    write_files({tmp_path / "a": "old", tmp_path / "c": "old"})
    replace, moves = Path.replace, iter(range(99))

    def flaky(source, target):
        if next(moves) == failing_move:
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(type(error)):
        write_files({tmp_path / name: "new" for name in "abc"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "c": "old"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")
def test_a_file_that_is_open_elsewhere_stops_all(tmp_path):
    write_files({tmp_path / name: "old" for name in "ab"})
    with (tmp_path / "b").open(), pytest.raises(OSError, match="another program has it open"):
        write_files({tmp_path / name: "new" for name in "ab"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "old"}
