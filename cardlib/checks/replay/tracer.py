"""Record a learner's code line by line: where it was, what its variables held, what it printed.

A long call keeps its beginning, the first few runs of every later line, and its end.
"""

import dis
import inspect
import linecache
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType, ModuleType
from typing import Any, Literal, NamedTuple

from cardlib._describing import BadValue
from cardlib.harness import STOPS, Call, Guard, global_names, has_own_source, loop_around, summarise

# Every step is kept, until there are this many or recording them has taken this long.
MOST_STEPS = 5_000
MOST_SECONDS = 0.3
RUNS_OF_A_LATER_LINE = 5
# Even counting steps is slow, so after this many the call is left to run to its end.
MOST_COUNTED = 100_000
# Under more calls than this, as in a recursion, we do not look at what the callers hold.
DEEPEST = 12
# A function's result is shown as a variable of this name.
RETURNED = "returned"
_GENERATOR_FLAGS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

Event = Literal["call", "line", "return", "error", "stopped"]


class Step(NamedTuple):
    """The state just after a function was called, ran a line, or ended in one of three ways."""

    event: Event
    code: CodeType
    line: int
    # The count of steps at which this call began, and the last few functions it was called from.
    call: int
    callers: tuple[str, ...]
    variables: dict[str, Any]
    # The values that its callers hold, and its own arguments. None if we did not look.
    elsewhere: list[Any] | None
    # How many pieces had been printed.
    printed: int
    # The error, or why we stopped it.
    error: str = ""

    @property
    def source(self) -> str:
        return linecache.getline(self.code.co_filename, self.line).strip()


@dataclass
class _Running:
    """A call of the learner's that has begun, and has not yet ended."""

    frame: FrameType
    start: int  # the count of steps when it began
    arguments: dict[str, Any]
    line: int = 0  # the line that is running, which is not a step until it ends
    is_failing: bool = False


class Tracer:
    """Records the steps of calls. `freeze` makes a record of a value that cannot change later."""

    def __init__(self, freeze: Callable[[Any], Any]) -> None:
        self.steps: list[Step] = []
        self.printed: list[str] = []
        # The step at which the last call met the error that ended it, or was stopped.
        self.trouble: int | None = None
        self.count = 0  # of all steps, whether they were kept or not

        self._freeze = freeze
        self._seconds = 0.0  # spent on recording
        self._stack: list[_Running] = []
        self._runs = Counter[object]()  # how often each line has had each event
        self._error: BaseException | None = None

    @contextmanager
    def on(self, guard: Guard, call: Call) -> Iterator[None]:
        """Record one call. Use this in the guard's `around`."""
        self._guard = guard
        self.trouble = None
        earlier = sys.gettrace()
        guard.output.listen()

        try:
            try:
                sys.settrace(self._enter)
                yield
            finally:
                sys.settrace(earlier)
            self.trouble = None
            if self._stack:  # it ran on after we stopped following it
                del self._stack[1:]
                self._record("return", self._stack[0].frame.f_lineno, result=call.result)
        except BadValue:
            raise  # the code ran to its end: it is the judge that objects
        except BaseException as error:
            if error is not self._error or self.trouble is None:
                self._record_the_end(error)
            raise
        finally:
            self._stack.clear()
            self.printed += [piece.text for piece in guard.output.pieces]

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        """Begin to follow a function, if it is the learner's. Python calls this for each call."""
        code = frame.f_code
        # A comprehension, a lambda or a generator counts as part of the line that uses it.
        is_inline = code.co_name.startswith("<") and bool(self._stack)
        if is_inline or code.co_flags & _GENERATOR_FLAGS or not has_own_source(code.co_filename):
            return None
        self._stack.append(_Running(frame, self.count, dict(frame.f_locals)))
        self._step("call", frame.f_lineno)
        return self._follow

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Take each event inside a function that we follow. Python calls this."""
        if event == "line":
            self._on_line(frame)
        elif event == "exception":
            _, error, _ = argument
            self._on_error(frame, error)
        elif event == "return":
            self._on_return(frame, argument)
        return self._follow

    def _on_line(self, frame: FrameType) -> None:
        """Make a step of the line that has just run, now that the next one is about to."""
        running = self._stack[-1]
        # Since Python 3.12, each turn of a comprehension is an event on the same line.
        if running.line == frame.f_lineno:
            has_run = _source(frame).startswith(("while ", "for "))
        else:
            has_run = not running.is_failing
        if running.line and has_run:
            self._step("line", running.line)
        running.line = frame.f_lineno
        running.is_failing = False

        if self.count > MOST_COUNTED:
            self._guard.start_the_clock_again()
            sys.settrace(None)

    def _on_error(self, frame: FrameType, error: BaseException) -> None:
        """Make a step of an error where it arose, and not again in each caller."""
        if isinstance(error, STOPS):
            sys.settrace(None)  # the stack is kept, to tell which call did not end
            return
        if isinstance(error, StopIteration):
            return

        self._stack[-1].is_failing = True
        if error is not self._error:
            self._error = error
            is_kept = self._step("error", frame.f_lineno, error=error)
            self.trouble = len(self.steps) - 1 if is_kept else None

    def _on_return(self, frame: FrameType, result: object) -> None:
        """Make steps of a function's last line and of its result."""
        # Python reports a "return" too when an error passes out of a function.
        instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        if instruction.startswith("RETURN_"):
            if not _source(frame).startswith("return"):
                self._step("line", frame.f_lineno)
            self._step("return", frame.f_lineno, result)
        self._stack.pop()

    def _step(
        self, event: Event, line: int, result: object = None, error: BaseException | None = None
    ) -> bool:
        """Count a step, and record it if it is worth keeping. Return True if it was kept."""
        place = id(self._stack[-1].frame.f_code), line, event
        self._runs[place] += 1

        has_room = len(self.steps) < MOST_STEPS and self._seconds < MOST_SECONDS
        is_the_end = event == "return" and len(self._stack) == 1
        if has_room or is_the_end or self._runs[place] <= RUNS_OF_A_LATER_LINE:
            self._record(event, line, result, summarise(error) if error else "")
            return True
        self.count += 1
        return False

    def _record_the_end(self, error: BaseException) -> None:
        """Record, from its traceback, an ending that we did not see as it happened."""
        followed = {running.frame: running for running in self._stack}
        calls = {}
        for frame, line in traceback.walk_tb(error.__traceback__):
            code = frame.f_code
            if has_own_source(code.co_filename) and not code.co_name.startswith("<"):
                calls[frame] = followed.get(frame) or _Running(frame, self.count, {})
                calls[frame].line = line or code.co_firstlineno
        if not calls:
            return

        self._stack = list(calls.values())
        if isinstance(error, STOPS):
            looping = [each for each in self._stack if loop_around(each.frame.f_code, each.line)]
            # A call that began just before the stop is not the one that failed to end.
            is_uncounted = self.count > MOST_COUNTED
            lasting = [
                each
                for each in looping
                if each.frame in followed and (is_uncounted or each.start < self.count / 2)
            ]
            endless = (lasting or looping or self._stack)[-1]
            del self._stack[self._stack.index(endless) + 1 :]
            self._record("stopped", endless.line, error=self._guard.reason(error).deed)
        else:
            self._record("error", self._stack[-1].line, error=summarise(error))
        self.trouble = len(self.steps) - 1

    def _record(self, event: Event, line: int, result: object = None, error: str = "") -> None:
        """Keep a step, with the present values of the innermost function's variables."""
        self._guard.start_the_clock_again()  # recording is much slower than running
        started = time.process_time()
        output = self._guard.output

        *callers, running = self._stack[-DEEPEST:]
        variables = _variables(running.frame)
        if event == "return":  # its other variables end with it
            variables = running.arguments | _globals(running.frame) | {RETURNED: result}

        others: list[Any] = []
        is_shallow = len(self._stack) <= DEEPEST
        if is_shallow:
            for caller in callers:
                others += _variables(caller.frame).values()
            for each in self._stack:
                others += each.arguments.values()

        # A value that several variables hold is frozen once.
        values = {id(value): value for value in (*variables.values(), *others)}
        output.is_muted = True  # drawing a value may run a property that prints
        try:
            frozen = {key: self._freeze(value) for key, value in values.items()}
        finally:
            output.is_muted = False

        step = Step(
            event,
            running.frame.f_code,
            line,
            call=running.start,
            callers=tuple(each.frame.f_code.co_name for each in callers[-3:]),
            variables={name: frozen[id(value)] for name, value in variables.items()},
            elsewhere=[frozen[key] for key in set(map(id, others))] if is_shallow else None,
            printed=len(self.printed) + len(output.pieces),
            error=error,
        )
        self.steps.append(step)
        self.count += 1
        self._seconds += time.process_time() - started


def _variables(frame: FrameType) -> dict[str, Any]:
    """Collect the data that a function can see: its own variables, and the globals that it uses."""
    local = {name: value for name, value in frame.f_locals.items() if _is_data(name, value)}
    return local | _globals(frame)


def _globals(frame: FrameType) -> dict[str, Any]:
    """Collect the global data that a function uses."""
    scope = frame.f_globals
    names = sorted(global_names(frame.f_code))
    used = {name: scope[name] for name in names if name in scope and not callable(scope[name])}
    return {name: value for name, value in used.items() if _is_data(name, value)}


def _is_data(name: str, value: object) -> bool:
    """Say whether a variable is worth showing. A module is not, nor a function by its own name."""
    if callable(value):
        return name not in (getattr(value, "__name__", name), "__class__")
    return name.isidentifier() and not isinstance(value, ModuleType)


def _source(frame: FrameType) -> str:
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
