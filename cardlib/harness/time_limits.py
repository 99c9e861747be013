"""Stop code that overruns, in the same way on a busy machine as on an idle one."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from cardlib.harness.ownership import is_library_file

# The seconds between two looks at the clock.
TICK = 0.02
# The code of each function that catches Stop. Whatever called one of them is never stopped.
BOUNDARIES: set[CodeType] = set()


@dataclass
class Allowance:
    """A time limit: `seconds` on a processor's clock, or `patience` while that stands still."""

    seconds: float
    patience: float
    clock: Callable[[], float]

    def __post_init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        """Start counting from now."""
        self._start = self.clock()
        self._last_moved = self._start
        self._waited = 0.0

    def is_spent(self) -> bool:
        """Say whether the time is up. Ask once a TICK, since that is how waiting is counted."""
        now = self.clock()
        self._waited += TICK
        if now - self._last_moved > 0.1:  # more than watching the clock takes
            self._last_moved = now
            self._waited = 0.0
        return now - self._start > self.seconds or self._waited > self.patience


class Stop(BaseException):
    """Ends a learner's code. It is not an Exception, so `except Exception` lets it through."""

    def __init__(self) -> None:
        # A bare `except:` does catch it, so have the learner's next line raise it again.
        for frame in _guarded_frames(sys._getframe()):
            if not is_library_file(frame.f_code.co_filename):
                frame.f_trace = _stop_again
                sys.settrace(lambda *_: None)


STOPS = (Stop, SystemExit)


def _stop_again(_frame: FrameType, event: str, _argument: Any) -> Any:
    """Trace a frame, and raise Stop at its next line."""
    if event == "line":
        raise Stop
    return _stop_again


@contextmanager
def watchdog(activity: Callable[[], tuple[int, float] | None]) -> Iterator[None]:
    """Raise Stop in this thread when one stretch of work outlasts its time.

    `activity` gives the stretch's number and its seconds, or None while nothing is being timed.
    Another thread does the watching, since Windows has no alarm signal.
    """
    thread = threading.get_ident()
    done = threading.Event()
    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        allowance = None
        seen = None
        while not done.wait(TICK):
            now = activity()
            if now and (now != seen or _is_importing(thread)):
                _, seconds = now
                allowance = Allowance(seconds, patience=2 * seconds, clock=time.process_time)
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
    """Walk outwards through the stack, as far as the nearest function that catches Stop."""
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code in BOUNDARIES:
            return
        yield frame


def repeat(once: Callable[[], Any], trials: int, seconds: float) -> Iterator[Any]:
    """Yield the results of `trials` calls. After five, stop early if the `seconds` are used up."""
    deadline = time.process_time() + seconds
    for done in range(trials):
        if done >= 5 and time.process_time() > deadline:
            return
        yield once()
