"""Call a learner's code so that an endless loop, input() or exit() cannot take the kernel."""

import builtins
import ctypes
import getpass
import io
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from types import FrameType
from typing import Any, NoReturn, Self

from cardlib.learner.faults import Fault, Runaway, crash, is_library_file, learner_lines

CALL_SECONDS = 1.5
OUTPUT_CHARACTERS = 1_000_000

LOOPS = "ran for too long, so it was stopped", "Look for a loop whose condition never changes."
FLOODS = "printed without end, so it was stopped", "Look for a loop that never finishes."
ASKS = "called `input()`", "Nobody is there to type: use the arguments it is given."
EXITS = "called `exit()`", "That would end the whole notebook. Use `return` to leave a function."


class _Stop(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""

    def __init__(self) -> None:
        # A bare `except:` does catch it, so have the learner's next line raise it again.
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame.f_code is Guard.call.__code__:
                break
            if not is_library_file(frame.f_code.co_filename):
                frame.f_trace = _stop_again
                sys.settrace(lambda *_: None)


def _stop_again(_frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise _Stop
    return _stop_again


class _Printed(io.StringIO):
    def __init__(self, on_flood: Callable[[], None]) -> None:
        super().__init__()
        self._on_flood = on_flood

    def write(self, text: str) -> int:
        if self.tell() + len(text) > OUTPUT_CHARACTERS:
            self._on_flood()
        return super().write(text)

    def close(self) -> None:
        """Stay open for the next call."""

    def publish(self, data: dict[str, Any], *_: object, **__: object) -> None:
        """Take what IPython's display() shows as printed text."""
        shown = data.get("text/html") or data.get("text/markdown") or data.get("text/plain", "")
        self.write(re.sub(r"(?s)<style.*?</style>|<[^<>]*>", " ", shown) + "\n")


class Guard:
    """Inside `with Guard(scopes)`, call() returns the learner's result or raises a Fault.

    `scopes` are the learner's global namespaces, where IPython keeps an exit() of its own.
    """

    def __init__(self, scopes: Iterable[dict[str, Any]], seconds: float = CALL_SECONDS) -> None:
        self._scopes, self._seconds = list(scopes), seconds
        self._short_seconds = seconds / 6
        self._output = _Printed(lambda: self._stop(FLOODS))
        self._reason: tuple[str, str] | None = None
        self._depth = self._progress = 0

    @property
    def printed(self) -> str:
        """What the latest call printed or displayed."""
        return self._output.getvalue()

    def call(self, name: str, function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        self._output.seek(0)
        self._output.truncate()
        self._reason = None
        self._progress += 1
        self._depth += 1
        try:
            try:
                return function(*args, **keywords)
            finally:
                self._progress += 1
                self._depth -= 1
        except (Fault, KeyboardInterrupt):
            raise
        except (_Stop, SystemExit) as stop:
            saw, cause = self._reason or (LOOPS if isinstance(stop, _Stop) else EXITS)
            fault = Runaway(f"`{name}` {saw}.", cause)
            fault.lines = learner_lines(stop)
            raise fault from None
        except BaseException as error:
            raise crash(name, error) from error

    def __enter__(self) -> Self:
        self._undo = ExitStack()
        self._undo.callback(_restore_tracer, sys.gettrace())
        self._swap(vars(sys), stdout=self._output, stderr=_Printed(lambda: None))
        self._swap(vars(sys), stdin=io.StringIO())
        swaps = {
            "input": lambda *_, **__: self._stop(ASKS),
            "exit": lambda *_, **__: self._stop(EXITS),
            "sleep": lambda _: None,  # a pause for effect is no mistake
        }
        swaps |= {"getpass": swaps["input"], "quit": swaps["exit"], "_exit": swaps["exit"]}
        for scope in (*self._scopes, vars(builtins), vars(getpass), vars(os), vars(time)):
            self._swap(scope, **{k: v for k, v in swaps.items() if _is_stock(scope.get(k))})
        if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
            self._swap(vars(shell.display_pub), publish=self._output.publish)
            self._swap(vars(shell.display_pub), clear_output=lambda *_, **__: None)

        done = threading.Event()
        watchdog = threading.Thread(
            target=self._watch, args=(threading.get_ident(), done), daemon=True
        )
        watchdog.start()
        self._undo.callback(watchdog.join)
        self._undo.callback(done.set)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def _swap(self, scope: dict[str, Any], **replacements: object) -> None:
        for name, replacement in replacements.items():
            if name in scope:
                self._undo.callback(scope.__setitem__, name, scope[name])
            else:
                self._undo.callback(scope.pop, name, None)
            scope[name] = replacement

    def _stop(self, reason: tuple[str, str]) -> NoReturn:
        self._reason = self._reason or reason
        raise _Stop

    def _watch(self, thread: int, done: threading.Event) -> None:
        """Interrupt a call that overruns. A thread does this, since Windows has no alarm signal."""
        seen, since, ticks = -1, 0.0, 0
        while not done.wait(0.01):
            if self._progress != seen or not self._depth or _is_importing(thread):
                seen, since, ticks = self._progress, time.process_time(), 0
            ticks += 1
            # Processor time, so that a busy laptop costs no marks. Ticks catch a loop that waits.
            if max(time.process_time() - since, ticks * 0.01 / 2) > self._seconds:
                # Later overruns get less time, so that several still end within seconds.
                self._seconds = self._short_seconds
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_Stop)
                )


def _restore_tracer(tracer: Any) -> None:
    if sys.gettrace() is not tracer:
        sys.settrace(tracer)


def _is_stock(thing: object) -> bool:
    """True for Python's or IPython's own input, exit and sleep; False for a learner's namesake."""
    home = getattr(thing, "__module__", None) or ""
    homes = ("builtins", "_sitebuiltins", "time", "posix", "nt", "getpass", "IPython", "ipykernel")
    return callable(thing) and home.partition(".")[0] in homes


def _is_importing(thread: int) -> bool:
    # A first import of pandas can take seconds, and is no endless loop.
    stack = traceback.walk_stack(sys._current_frames()[thread])
    for frame, _ in stack:
        if frame.f_code is Guard.call.__code__:
            break
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
    return False
