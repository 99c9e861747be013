"""Call a learner's code so that it is repeatable, and cannot hang, end or litter the notebook."""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NoReturn, Self

from cardlib.harness.calls import Call, Function
from cardlib.harness.crashes import crash, learner_lines
from cardlib.harness.faults import Asking, Exited, Fault, Overrun, Runaway
from cardlib.harness.output import Output, joined
from cardlib.harness.patches import Patches
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.time_limits import BOUNDARIES, STOPS, Stop, watchdog

CALL_SECONDS = 1.5
# Waiting for Enter is no mistake, but a program may ask again until it gets a real answer.
MOST_PAUSES = 200
# What Python gives where there is no terminal, as in a notebook.
TERMINAL_SIZE = os.terminal_size((80, 24))


class Guard:
    """Runs a learner's code within limits. Make the calls inside `with Guard().on()`.

    A call may make calls of its own, as a judge does. `seconds` is then for each of those, and
    `outer_seconds` for the work between them.
    """

    def __init__(
        self, seconds: float = CALL_SECONDS, seed: int = 0, outer_seconds: float | None = None
    ) -> None:
        self.output = Output()
        self.patches = Patches()
        self.snapshot = Snapshot()
        self.latest = Call(0, "", print, ())
        # Whether any call has waited for input().
        self.has_paused = False
        self.depth = 0  # how many calls are under way, one inside another
        # Entered around each call: this is how one is traced.
        self.around: Callable[[Call], AbstractContextManager[None]] = lambda _: nullcontext()

        self._seconds = seconds
        self._outer_seconds = outer_seconds or seconds
        self._seed = seed
        self._clock_starts = 0
        self._pauses = 0
        self._stopped_for: type[Runaway] | None = None

    @property
    def printed(self) -> str:
        """What the latest call has printed or displayed."""
        return joined(self.output.pieces)

    def call(self, name: str, function: Function, /, *args: Any, **keywords: Any) -> Any:
        """Call a function, and return its result or raise a Fault. Messages call it `name`."""
        self.output.start_a_call()
        self._stopped_for = None
        self._pauses = 0
        call = Call(self.latest.number + 1, name, function, args)
        self.latest = call
        stdout = sys.stdout

        self.start_the_clock_again()
        self.depth += 1
        try:
            try:
                with self.around(call):
                    call.result = function(*args, **keywords)
            finally:
                sys.stdout = stdout  # a wrapper that the call put there now gives up its text
                self.start_the_clock_again()
                self.depth -= 1
                call.printed = self.printed
                if self.output.is_cut:
                    call.printed += "(It printed more, which we did not keep.)"
        except (Fault, KeyboardInterrupt):
            raise
        except STOPS as stop:
            kind = self.reason(stop)
            raise kind(f"`{name}` {kind.deed}", call=call, lines=learner_lines(stop)) from stop
        except BaseException as error:
            raise crash(call, error) from error
        return call.result

    def start_the_clock_again(self) -> None:
        """Give the code that is running its whole time again."""
        self._clock_starts += 1

    def reason(self, stop: BaseException) -> type[Runaway]:
        """Say which kind of fault a Stop or a SystemExit stands for."""
        return self._stopped_for or (Overrun if isinstance(stop, Stop) else Exited)

    def _stop(self, kind: type[Runaway]) -> NoReturn:
        """End the current call. If the code catches this and goes on, the first reason stands."""
        self._stopped_for = self._stopped_for or kind
        raise Stop

    @contextmanager
    def on(self) -> Iterator[Self]:
        """Start the patches and the time limit. On leaving, put back whatever was protected."""
        tracer = sys.gettrace()
        # `_inst` is the generator behind random.shuffle() and the module's other functions.
        self.protect(vars(random)["_inst"], sys.modules.get("numpy.random"))
        with self.patches, watchdog(self._activity):
            self.patches.start(self._replacements())
            try:
                yield self
            finally:
                if sys.gettrace() is not tracer:
                    sys.settrace(tracer)
                self.snapshot.restore()

    def protect(self, *things: object) -> None:
        """Remember the state that these can reach, and seed any random generator in it."""
        seeders = self.snapshot.seeders
        known_seeders = len(seeders)
        known_scopes = len(self.snapshot.scopes)
        self.snapshot.add(*things)

        for scope in self.snapshot.scopes[known_scopes:]:
            self.patches.cover(scope)
        for number in range(known_seeders, len(seeders)):
            seeders[number](self._seed + number)

    def _activity(self) -> tuple[int, float] | None:
        """Tell the watchdog which stretch of work is being timed, and how long it may take."""
        seconds = self._seconds if self.depth > 1 else self._outer_seconds
        return (self._clock_starts, seconds) if self.depth else None

    def _press_enter(self, _: object, prompt: object = "", *__: object, **___: object) -> str:
        """Stand in for input(), and answer with an empty line."""
        if self._pauses >= MOST_PAUSES:
            self._stop(Asking)
        self._pauses += 1
        self.has_paused = True
        self.output.write(f"{prompt}\n")
        return ""

    def _replacements(self) -> dict[str, Function]:
        """List what replaces Python's own functions and streams. Each takes the original first."""
        entropy = random.Random(f"entropy {self._seed}")

        def repeatable(seed: object) -> object:
            return entropy.getrandbits(64) if seed is None else seed

        return {
            **dict.fromkeys(("input", "getpass"), self._press_enter),
            **dict.fromkeys(("exit", "quit", "_exit"), lambda *_, **__: self._stop(Exited)),
            # Pausing for effect and clearing the screen are no mistakes.
            **dict.fromkeys(("sleep", "clear_output", "flush"), lambda *_, **__: None),
            # Nobody is there to answer a debugger.
            **dict.fromkeys(("breakpoint", "set_trace"), lambda *_, **__: None),
            **dict.fromkeys(("system", "call"), lambda *args, **__: _skip(*args).returncode),
            "run": _skip,
            # Whatever asks the system for chance, as NumPy does too, gets the same each time.
            "seed": lambda seed, a=None, version=2: seed(repeatable(a), version),
            "Random.seed": lambda seed, own, a=None, version=2: seed(own, repeatable(a), version),
            "_urandom": lambda _, size: entropy.randbytes(size),
            "print": self.output.print,
            "stdout": lambda _, text: self.output.write(text),
            "stderr": lambda _, text: self.output.write(text, is_kept=False),
            "get_terminal_size": lambda *_, **__: TERMINAL_SIZE,
            "publish": lambda _, *args, **keywords: self.output.publish(*args, **keywords),
        }


def _skip(_: object, args: Any = "", *__: object, **options: object) -> Any:
    """Stand in for subprocess.run(): start nothing, and say that the program printed nothing."""
    with suppress(PermissionError):
        sys.audit("os.system", args)  # so that a grader can list it
    is_text = any(map(options.get, ("text", "universal_newlines", "encoding")))
    printed = "" if is_text else b""
    return subprocess.CompletedProcess(args, 0, printed, printed)


BOUNDARIES.add(Guard.call.__code__)
