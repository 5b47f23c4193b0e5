"""Stop a function that does not return. Looping for ever on tied data is a common mistake."""

import ctypes
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic


class OutOfTime(BaseException):
    """Not an Exception, so that the function's own ``except Exception`` lets it pass."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in this thread, where the function must run as it may call R.

    Compiled code is only stopped when it returns to Python.
    """
    main = threading.current_thread() is threading.main_thread()
    alarm = main and hasattr(signal, "setitimer") and signal.getsignal(signal.SIGALRM) is not None
    with (_by_alarm if alarm else _by_watcher)(seconds):
        yield


@contextmanager
def _by_alarm(seconds: float) -> Iterator[None]:
    """A signal also ends a sleep or a wait. Another's timer, as pytest-timeout's, is put back."""

    def stop(*_: object) -> None:
        raise OutOfTime

    handler, started = signal.signal(signal.SIGALRM, stop), monotonic()
    left, interval = signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # again, if it is swallowed
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if left:
            signal.setitimer(signal.ITIMER_REAL, max(1e-3, left - monotonic() + started), interval)


@contextmanager
def _by_watcher(seconds: float) -> Iterator[None]:
    thread = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    watcher = threading.Timer(seconds, interrupt, (thread, ctypes.py_object(OutOfTime)))
    watcher.start()
    try:
        yield
    finally:
        watcher.cancel()
        watcher.join()
