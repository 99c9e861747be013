"""Stop code that overruns, in the same way on a busy machine as on an idle one."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, TypeVar

from cardlib.harness.ownership import is_library_file

TICK = 0.02
_BOUNDARIES: set[CodeType] = set()

Function = TypeVar("Function", bound=Callable[..., Any])


def boundary(function: Function) -> Function:
    """Mark a function that catches Stop. The code that called it is never stopped."""
    _BOUNDARIES.add(function.__code__)
    return function


class Allowance:
    """So many seconds on a processor's clock, or so many of waiting while it stands still."""

    def __init__(self, seconds: float, patience: float, clock: Callable[[], float]) -> None:
        self._seconds, self._patience, self._clock = seconds, patience, clock
        self.renew()

    def renew(self) -> None:
        self._start = self._last_moved = self._clock()
        self._waited = 0.0

    def is_spent(self) -> bool:
        """Ask this once a TICK."""
        now = self._clock()
        self._waited += TICK
        if now - self._last_moved > 0.1:  # more than watching the clock takes
            self._last_moved, self._waited = now, 0.0
        return now - self._start > self._seconds or self._waited > self._patience


class Stop(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""

    def __init__(self) -> None:
        # A bare `except:` does catch it, so have the learner's next line raise it again.
        for frame in _guarded_frames(sys._getframe()):
            if not is_library_file(frame.f_code.co_filename):
                frame.f_trace = _stop_again
                sys.settrace(lambda *_: None)


STOPS = (Stop, SystemExit)


def _stop_again(_frame: FrameType, event: str, _argument: Any) -> Any:
    if event == "line":
        raise Stop
    return _stop_again


@contextmanager
def watchdog(activity: Callable[[], tuple[int, float] | None]) -> Iterator[None]:
    """`activity` gives a number and its seconds. Raise Stop here if one number outlasts them.

    None means that nothing is being timed. A thread does this, since Windows has no alarm signal.
    """
    thread, done = threading.get_ident(), threading.Event()
    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        allowance, seen = None, None
        while not done.wait(TICK):
            now = activity()
            if now and (now != seen or _is_importing(thread)):
                allowance = Allowance(now[1], patience=2 * now[1], clock=time.process_time)
            elif now and allowance and allowance.is_spent() and activity() == now:
                raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(Stop))
            seen = now

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _is_importing(thread: int) -> bool:
    # A first import of pandas can take seconds, and is no endless loop.
    frames = _guarded_frames(sys._current_frames()[thread])
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame in frames)


def _guarded_frames(innermost: FrameType) -> Iterator[FrameType]:
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code in _BOUNDARIES:
            return
        yield frame


def repeat(once: Callable[[], Any], trials: int, seconds: float) -> Iterator[Any]:
    """Do it `trials` times or, if it is slow, five times and then as time allows."""
    deadline = time.process_time() + seconds
    for done in range(trials):
        if done >= 5 and time.process_time() > deadline:
            return
        yield once()
