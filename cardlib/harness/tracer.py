"""Record a learner's code line by line: where it was, what its variables held, what it printed."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType, ModuleType
from typing import Any, Literal, NamedTuple

from cardlib.harness.crashes import summarise
from cardlib.harness.findings import BadValue, Runaway
from cardlib.harness.guard import Guard
from cardlib.harness.limits import STOPS
from cardlib.harness.origin import global_names, has_own_source

MOST_STEPS = 5_000
RETURNED = "returned"

Event = Literal["call", "line", "return", "error"]


class Step(NamedTuple):
    """The state just after a function was called, ran a line, returned or raised an error."""

    event: Event
    code: CodeType
    line: int
    # The step at which this call began, and the functions that it was called from.
    call: int
    callers: tuple[str, ...]
    variables: dict[str, Any]
    # The values that its callers hold, and its own arguments.
    elsewhere: list[Any]
    printed: int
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
        self.guard = Guard()
        self.steps: list[Step] = []
        self.printed = ""
        self.was_cut_short = False
        # How the last call ended, if not by returning. The second is set if we stopped it.
        self.error = self.stopped_by = ""
        self._freeze = freeze
        self._stack: list[_Running] = []
        self._error: BaseException | None = None

    @contextmanager
    def on(self) -> Iterator[None]:
        """Use this as the guard's `around`, for the calls that are to be recorded."""
        earlier = sys.gettrace()
        self.error = self.stopped_by = ""
        sys.settrace(self._enter)
        try:
            yield
        except BadValue:
            raise  # the code ran to its end: it is the judge that objects
        except BaseException as error:
            self.error = summarise(error)
            self.stopped_by = self.guard.reason(error)[1] if isinstance(error, STOPS) else ""
            raise
        finally:
            sys.settrace(earlier)
            self._stack.clear()
            self.printed += self.guard.printed

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        code = frame.f_code
        # A comprehension or a lambda counts as part of the line that it stands on.
        is_inline = code.co_name.startswith("<") and bool(self._stack)
        if is_inline or not has_own_source(code.co_filename) or self.was_cut_short:
            return None
        self._stack.append(_Running(frame, len(self.steps), dict(frame.f_locals)))
        self._record("call", frame.f_lineno)
        return self._follow

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        running = self._stack[-1]
        if event == "exception":
            running.is_failing = True
            # An error is recorded where it arose, and not again in each caller.
            if argument[1] is not self._error and not isinstance(argument[1], STOPS):
                self._error = argument[1]
                self._record("error", frame.f_lineno, error=summarise(argument[1]))
        elif event == "line":
            # Since Python 3.12, each turn of a comprehension is an event on the same line.
            if running.line == frame.f_lineno:
                has_run = _source(frame).startswith(("while ", "for "))
            else:
                has_run = not running.is_failing
            if running.line and has_run:
                self._record("line", running.line)
            running.line, running.is_failing = frame.f_lineno, False
        elif event == "return":
            if not running.is_failing:
                if not _source(frame).startswith("return"):
                    self._record("line", frame.f_lineno)
                self._record("return", frame.f_lineno, result=argument)
            self._stack.pop()
        return self._follow

    def _record(self, event: Event, line: int, result: object = None, error: str = "") -> None:
        if len(self.steps) >= MOST_STEPS:
            self.was_cut_short = True
            self.guard.stop(Runaway, f"was stopped after {MOST_STEPS:,} steps.")
        self.guard.start_the_clock_again()  # recording is much slower than running
        *callers, running = self._stack
        variables = _variables(running.frame)
        if event == "return":  # its other variables end with it
            kept = {name: variables.get(name) for name in _globals(running.frame)}
            variables = running.arguments | kept | {RETURNED: result}
        others = [value for each in callers for value in _variables(each.frame).values()]
        others += [value for each in self._stack for value in each.arguments.values()]
        frozen = {id(value): value for value in (*variables.values(), *others)}
        frozen = {key: self._freeze(value) for key, value in frozen.items()}
        self.steps.append(
            Step(
                event,
                running.frame.f_code,
                line,
                running.start,
                tuple(each.frame.f_code.co_name for each in callers),
                {name: frozen[id(value)] for name, value in variables.items()},
                [frozen[key] for key in set(map(id, others))],
                len(self.printed) + self.guard.printed_length,
                error,
            )
        )


Replay = Callable[[Tracer], None]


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
