"""R in a process of its own, because it can crash and it ignores Ctrl-C inside ``diana``."""

import contextlib
import os
import pickle  # between this process and its own child only
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, Self

from pydiana._rvalues.session import receive_from_r, send_to_r, start_r
from pydiana._rvalues.value import RValue

_START_SECONDS = 120


class RFailure(Exception):
    """R crashed, ran out of time or raised an error. The next call starts a new R if need be."""


class RWorker:
    """Calls R functions by name. Entering raises ImportError, with the fix, if R cannot start."""

    def __init__(self, script: Path, timeout: float) -> None:
        self._script, self._timeout = script, timeout
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._console = tempfile.TemporaryFile()
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._console.close()

    def call(self, function: str, arguments: RValue) -> RValue:
        """Return ``do.call(function, arguments)``."""
        if self._process is None:
            self._start()
        return self._exchange((function, arguments), self._timeout)

    def _start(self) -> None:
        # The child imports from where this process does, never from the working directory.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as w; w._serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._console,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        try:
            self._exchange(str(self._script), _START_SECONDS)
        except RFailure as failure:
            raise ImportError(
                f"{failure} That was while starting. Rebuild rpy2 for this R with: "
                "python -m pip install --force-reinstall --no-cache-dir rpy2"
            ) from failure

    def _stop(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        with contextlib.suppress(BrokenPipeError), process:  # closes the pipes, and waits
            pass
        return process.returncode

    def _exchange(self, request: Any, timeout: float) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(timeout, give_up)
        timer.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._stop()
            if late.is_set():
                raise RFailure(
                    f"R gave no answer within {timeout:g} s and was stopped. Its time grows with "
                    "the cube of the row count: allow more with --timeout."
                ) from None
            self._console.seek(0)
            output = " ".join(self._console.read().decode(errors="replace").split())[-300:]
            raise RFailure(f"R crashed (status {status}). {output}".strip()) from None
        finally:
            timer.cancel()
        if isinstance(reply, str):
            raise RFailure(f"R stopped with an error: {reply}")
        if isinstance(reply, ImportError):
            raise reply
        return reply


def _serve() -> None:
    # R prints to descriptor 1 and prompts on 0 when it crashes, so move the pipes out of reach.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    while requests.peek(1):
        request = pickle.load(requests)
        reply: Any
        try:
            r = start_r().r
            if isinstance(request, str):
                r["source"](request)
                reply = None
            else:
                reply = receive_from_r(r["do.call"](request[0], send_to_r(request[1])))
        except ImportError as error:
            reply = ImportError(str(error))
        except Exception as error:
            reply = str(error).strip()
        pickle.dump(reply, replies)
        replies.flush()
