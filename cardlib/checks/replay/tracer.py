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
from cardlib.harness import Call, Guard
from cardlib.harness.crashes import summarise
from cardlib.harness.names import global_names
from cardlib.harness.ownership import has_own_source
from cardlib.harness.source import loop_round
from cardlib.harness.time_limits import STOPS

# Every step is kept, until there are this many or recording them has taken this long.
MOST_STEPS, MOST_SECONDS = 5_000, 0.3
RUNS_OF_A_LATER_LINE = 5
# Even counting steps is slow, so after this many the call is left to run to its end.
MOST_COUNTED = 100_000
# Under more calls than this, as in a recursion, we do not look at what the callers hold.
DEEPEST = 12
RETURNED = "returned"
_PAUSES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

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
    # How many pieces had been printed, and how many steps just before this one were not kept.
    printed: int
    left_out: int
    # The error, or why we stopped it.
    error: str = ""

    @property
    def source(self) -> str:
        return linecache.getline(self.code.co_filename, self.line).strip()


@dataclass
class _Running:
    frame: FrameType
    start: int
    arguments: dict[str, Any]
    line: int | None = None
    is_failing: bool = False


class Tracer:
    """`freeze` turns a value into a record of it that later steps cannot change."""

    def __init__(self, freeze: Callable[[Any], Any]) -> None:
        self.steps: list[Step] = []
        self.printed: list[str] = []
        # The step at which the last call met the error that ended it, or was stopped.
        self.trouble: int | None = None
        self.count = self._last_kept = 0
        self._freeze, self._seconds = freeze, 0.0
        self._stack: list[_Running] = []
        self._runs = Counter[object]()
        self._error: BaseException | None = None

    @contextmanager
    def on(self, guard: Guard, call: Call) -> Iterator[None]:
        """Use this in the guard's `around`, for the calls that are to be recorded."""
        self._guard, self.trouble, earlier = guard, None, sys.gettrace()
        guard.output.listen()
        try:
            try:
                sys.settrace(self._enter)
                yield
            finally:
                sys.settrace(earlier)
            self.trouble = None
            if self._stack:  # we stopped following it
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
        code = frame.f_code
        # A comprehension, a lambda or a generator counts as part of the line that uses it.
        is_inline = code.co_name.startswith("<") and bool(self._stack)
        if is_inline or code.co_flags & _PAUSES or not has_own_source(code.co_filename):
            return None
        self._stack.append(_Running(frame, self.count, dict(frame.f_locals)))
        self._step("call", frame.f_lineno)
        return self._follow

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        running = self._stack[-1]
        if event == "line":
            # Since Python 3.12, each turn of a comprehension is an event on the same line.
            if running.line == frame.f_lineno:
                has_run = _source(frame).startswith(("while ", "for "))
            else:
                has_run = not running.is_failing
            if running.line and has_run:
                self._step("line", running.line)
            running.line, running.is_failing = frame.f_lineno, False
            if self.count > MOST_COUNTED:
                self._guard.start_the_clock_again()
                sys.settrace(None)
        elif event == "exception" and isinstance(argument[1], STOPS):
            sys.settrace(None)  # the stack is kept, to tell which call did not end
        elif event == "exception" and not isinstance(argument[1], StopIteration):
            running.is_failing = True
            # An error is recorded where it arose, and not again in each caller.
            if argument[1] is not self._error:
                self._error = argument[1]
                is_kept = self._step("error", frame.f_lineno, error=argument[1])
                self.trouble = len(self.steps) - 1 if is_kept else None
        elif event == "return":
            # Python reports a "return" too when an error passes out of a function.
            if dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN_"):
                if not _source(frame).startswith("return"):
                    self._step("line", frame.f_lineno)
                self._step("return", frame.f_lineno, result=argument)
            self._stack.pop()
        return self._follow

    def _step(
        self, event: Event, line: int, result: object = None, error: BaseException | None = None
    ) -> bool:
        """Count a step, and record it if it is worth keeping."""
        self._runs[place := (id(self._stack[-1].frame.f_code), line, event)] += 1
        has_room = len(self.steps) < MOST_STEPS and self._seconds < MOST_SECONDS
        most_runs = RUNS_OF_A_LATER_LINE if self._seconds < 1.5 * MOST_SECONDS else 1
        is_the_end = event == "return" and len(self._stack) == 1
        if has_room or is_the_end or self._runs[place] <= most_runs:
            self._record(event, line, result, summarise(error) if error else "")
            return True
        self.count += 1
        return False

    def _record_the_end(self, error: BaseException) -> None:
        """Record, from its traceback, an ending that we did not see as it happened."""
        followed = {running.frame: running for running in self._stack}
        lines = {
            frame: line or frame.f_code.co_firstlineno
            for frame, line in traceback.walk_tb(error.__traceback__)
            if has_own_source(frame.f_code.co_filename) and frame.f_code.co_name[0] != "<"
        }
        if not (frames := list(lines)):
            return
        event: Event = "error"
        words, last = summarise(error), frames[-1]
        if isinstance(error, STOPS):
            event, words = "stopped", self._guard.reason(error)[1]
            looping = [each for each in frames if loop_round(each.f_code, lines[each])]
            # A call that began just before the stop is not the one that failed to end.
            is_uncounted = self.count > MOST_COUNTED
            lasting = [
                each
                for each in looping
                if each in followed and (is_uncounted or followed[each].start < self.count / 2)
            ]
            last = (lasting or looping or frames)[-1]
        del frames[frames.index(last) + 1 :]
        self._stack = [followed.get(each) or _Running(each, self.count, {}) for each in frames]
        self._record(event, lines[last], error=words)
        self.trouble = len(self.steps) - 1

    def _record(self, event: Event, line: int, result: object = None, error: str = "") -> None:
        self._guard.start_the_clock_again()  # recording is much slower than running
        started, output = time.process_time(), self._guard.output
        *callers, running = self._stack[-DEEPEST:]
        variables = _variables(running.frame)
        if event == "return":  # its other variables end with it
            kept = {name: variables.get(name) for name in _globals(running.frame)}
            variables = running.arguments | kept | {RETURNED: result}
        others, is_shallow = [], len(self._stack) <= DEEPEST
        if is_shallow:
            others += [value for each in callers for value in _variables(each.frame).values()]
            others += [value for each in self._stack for value in each.arguments.values()]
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
            left_out=self.count - self._last_kept,
            error=error,
        )
        self.steps.append(step)
        self.count = self._last_kept = self.count + 1
        self._seconds += time.process_time() - started


def _variables(frame: FrameType) -> dict[str, Any]:
    local = {name: value for name, value in frame.f_locals.items() if _is_data(name, value)}
    return local | {name: frame.f_globals[name] for name in _globals(frame)}


def _globals(frame: FrameType) -> list[str]:
    scope = frame.f_globals
    names = sorted(global_names(frame.f_code))
    return [name for name in names if name in scope and _is_data(name, scope[name])]


def _is_data(name: str, value: object) -> bool:
    return name.isidentifier() and not (callable(value) or isinstance(value, ModuleType))


def _source(frame: FrameType) -> str:
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
