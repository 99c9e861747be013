"""Call a learner's code so that it is repeatable, and cannot hang, end or litter the notebook."""

import io
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NoReturn, Self

from cardlib.harness.calls import Call
from cardlib.harness.crashes import crash, learner_lines
from cardlib.harness.faults import Asking, Exited, Fault, Overrun, Runaway
from cardlib.harness.output import Output, joined
from cardlib.harness.patches import Patches
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.time_limits import STOPS, Stop, boundary, watchdog

CALL_SECONDS = 1.5
# Waiting for Enter is no mistake, but a program may ask again until it gets a real answer.
MOST_PAUSES = 200

_LOOPS = Overrun, "ran for too long, so it was stopped."
_ASKS = Asking, "keeps calling `input()`, and we can only press Enter, so let Enter end it."
_EXITS = Exited, "called `exit()`, which would end the whole notebook."


class Guard:
    """Inside `with Guard().on()`, call() returns the learner's result or raises a Fault.

    A call may make calls of its own, as a judge does. `seconds` is then for each of those, and
    `outer_seconds` for the work between them.
    """

    def __init__(
        self, seconds: float = CALL_SECONDS, seed: int = 0, outer_seconds: float | None = None
    ) -> None:
        self._seconds, self._outer_seconds, self._seed = seconds, outer_seconds or seconds, seed
        self._reason: tuple[type[Runaway], str] | None = None
        self._depth = self._progress = self._pauses = 0
        self.has_paused = False
        self.output, self.patches, self.snapshot = Output(), Patches(), Snapshot()
        self.latest = Call(0, "", print, ())
        self.last_seed: object = None
        # Entered round each call: this is how one is traced.
        self.around: Callable[[Call], AbstractContextManager[None]] = lambda _: nullcontext()

    @property
    def printed(self) -> str:
        """What the latest call has printed or displayed."""
        return joined(self.output.pieces)

    @boundary
    def call(self, name: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        self.output.start_a_call()
        self._reason, self._pauses = None, 0
        call = self.latest = Call(self.latest.number + 1, name, function, args)
        self.start_the_clock_again()
        self._depth += 1
        try:
            try:
                with self.around(call):
                    call.result = function(*args, **keywords)
            finally:
                self.start_the_clock_again()
                self._depth -= 1
                call.printed = self.printed
                if self.output.is_cut:
                    call.printed += "(It printed more, which we did not keep.)"
        except (Fault, KeyboardInterrupt):
            raise
        except STOPS as stop:
            kind, words = self.reason(stop)
            raise kind(f"`{name}` {words}", call=call, lines=learner_lines(stop)) from stop
        except BaseException as error:
            raise crash(call, error) from error
        return call.result

    def start_the_clock_again(self) -> None:
        self._progress += 1

    def reason(self, stop: BaseException) -> tuple[type[Runaway], str]:
        return self._reason or (_LOOPS if isinstance(stop, Stop) else _EXITS)

    def stop(self, kind: type[Runaway], words: str) -> NoReturn:
        self._reason = self._reason or (kind, words)
        raise Stop

    @contextmanager
    def on(self) -> Iterator[Self]:
        """On leaving, whatever was protected is put back as it was."""
        tracer = sys.gettrace()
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
        scopes, generators = self.snapshot.scopes, self.snapshot.generators
        known_scopes, known_generators = len(scopes), len(generators)
        self.snapshot.add(*things)
        for scope in scopes[known_scopes:]:
            self.patches.cover(scope)
        for number in range(known_generators, len(generators)):
            generators[number](self._seed + number)

    def _activity(self) -> tuple[int, float] | None:
        seconds = self._seconds if self._depth > 1 else self._outer_seconds
        return (self._progress, seconds) if self._depth else None

    def _press_enter(self, _: object, prompt: object = "", *__: object, **___: object) -> str:
        if self._pauses >= MOST_PAUSES:
            self.stop(*_ASKS)
        self._pauses += 1
        self.has_paused = True
        self.output.write(f"{prompt}\n")
        return ""

    def _replacements(self) -> dict[str, Callable[..., Any]]:
        entropy, unheard = random.Random(f"entropy {self._seed}"), Output()

        def given(seed: object) -> object:
            self.last_seed = seed
            return entropy.getrandbits(64) if seed is None else seed

        return {
            **dict.fromkeys(("input", "getpass"), self._press_enter),
            **dict.fromkeys(("exit", "quit", "_exit"), lambda *_, **__: self.stop(*_EXITS)),
            # Pausing for effect and clearing the screen are no mistakes.
            **dict.fromkeys(("sleep", "clear_output"), lambda *_, **__: None),
            **dict.fromkeys(("system", "call"), lambda *_, **__: 0),
            "run": lambda _, *args, **__: subprocess.CompletedProcess(args, 0, "", ""),
            # Whatever asks the system for chance, as NumPy does too, gets the same each time.
            "seed": lambda seed, a=None, version=2: seed(given(a), version),
            "Random.seed": lambda seed, own, a=None, version=2: seed(own, given(a), version),
            "_urandom": lambda _, size: entropy.randbytes(size),
            "print": self.output.print,
            "stdout": lambda _: self.output,
            "stderr": lambda _: unheard,
            "stdin": lambda _: io.StringIO(),
            "publish": lambda _, *args, **keywords: self.output.publish(*args, **keywords),
        }
