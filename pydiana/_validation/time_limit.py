"""Stop a function that does not return. Looping for ever on tied data is a common mistake."""

import ctypes
import signal
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any


class OutOfTime(BaseException):
    """Not an Exception, so that the function's own ``except Exception`` lets it pass."""


def call_within(seconds: float, work: Callable[[], Any]) -> Any:
    """Do the work in this thread, as it may call R, or raise `OutOfTime`.

    Compiled code is only stopped when it returns to Python.
    """
    main = threading.current_thread() is threading.main_thread()
    alarm = main and hasattr(signal, "setitimer") and signal.getsignal(signal.SIGALRM) is not None
    return (_under_alarm if alarm else _under_watch)(seconds, work)


def _under_alarm(seconds: float, work: Callable[[], Any]) -> Any:
    """A signal also ends a sleep or a wait. Another's timer, as pytest-timeout's, is put back."""
    working, started = True, monotonic()

    def stop(*_: object) -> None:
        if working:
            raise OutOfTime

    left, interval = signal.getitimer(signal.ITIMER_REAL)
    handler = signal.signal(signal.SIGALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # again each second, if it is swallowed
        return work()
    finally:
        working = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if left:
            signal.setitimer(signal.ITIMER_REAL, max(1e-3, left - monotonic() + started), interval)


def _under_watch(seconds: float, work: Callable[[], Any]) -> Any:
    thread = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    watcher = threading.Timer(seconds, interrupt, (thread, ctypes.py_object(OutOfTime)))
    try:
        watcher.start()
        return work()
    finally:
        watcher.cancel()
        watcher.join()
