"""What went wrong in a learner's code, said in words that lead to the fix."""

import os
import re
import sys
import sysconfig
import traceback
from enum import Enum
from functools import cache
from pathlib import Path

_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib") + os.sep, str(Path(__file__).parents[1]) + os.sep)

# The first row whose pattern is found in "ErrorType: message" gives the likely cause.
CRASH_CAUSES = {
    "'NoneType'": "Something here is `None`. A function with no `return` gives `None`, and so "
    "do `random.shuffle(...)`, `.sort()` and `.append(...)`.",
    "'[<>]=?' not supported": "Python cannot tell which of these is smaller. Plain Enum members "
    "and cards have no order of their own: compare numbers, such as a suit's `.value`.",
    "takes no arguments": "The class needs an `__init__` (two underscores on each side), or "
    "`@dataclass` above it.",
    "argument: 'self'": "A method was called on the class itself. Make an object first, with "
    "brackets after the class's name.",
    "required positional argument": "The call gives fewer arguments than the `def` asks for: "
    "compare yours with the task. A function that is handed over as a `key` takes no `()`.",
    "positional argument": "The call and the `def` disagree about the arguments. Compare yours "
    "with the task, and remember that a method's first parameter is `self`.",
    "'(method|function)'": "A method or function was named but not called. Are its `()` missing, "
    "or `@property` above its `def`?",
    "'int' and 'str'|only concatenate str": "A number and a text cannot be added. An f-string "
    "can join them.",
    "not subscriptable": "Only a list, a text or the like takes `[...]`. A card's fields are read "
    "with a dot, and so is a suit's `.name`.",
    "not callable": "This name holds a value, not a function. Has a variable or an attribute "
    "taken a function's name, or is there a `()` too many?",
    "^FrozenInstanceError": "A frozen dataclass refuses assignment. Make the value a "
    "`@property`, or drop `frozen=True`.",
    "^UnboundLocalError": "The variable is read before it has a value. Is `self.` missing, or "
    "did no branch of an `if` set it?",
    "^NameError": "Check the spelling, whether `self.` or an `import` is missing, and whether "
    "you have run the cell that defines this name.",
    "^AttributeError": "Check the spelling, and that the name is set (with `self.`) before "
    "it is used.",
    "^IndexError": "An index ran off the end. A list of 52 has slots 0 to 51, and "
    "`random.randint` includes both of its ends.",
    "^NotACard": "Check what this line passes on: a hand is one flat list of cards.",
    "^KeyError": "The dictionary has no entry for this key.",
    "^RecursionError": "The function keeps calling itself.",
    "": "Call it yourself in a new cell, and read the error from its last line up.",
}


class Fault(Exception):
    """A finding about a learner's code: what we saw, and what probably caused it."""

    status = "failed"

    def __init__(self, saw: str, cause: str = "", *, share: float = 0, picture: str = "") -> None:
        """`share` is the fraction of the marks that is still earned. `picture` is HTML."""
        super().__init__(f"{saw} {cause}".strip())
        self.saw, self.cause, self.share, self.picture = saw, cause, share, picture
        self.lines: list[str] = []


class Advice(Fault):
    status = "advice"


class Hazard(Advice):
    """Allowed in itself, but mentioned again when a later part fails with this `symptom`."""

    def __init__(self, saw: str, cause: str, symptom: str = "") -> None:
        super().__init__(saw, cause)
        self.symptom = symptom


class Blocked(Fault):
    status = "blocked"


class NotStarted(Fault):
    status = "not started"


class Borrowed(Fault):
    def __init__(self, opening: str) -> None:
        super().__init__(
            f"{opening} cardlib's own answer, so it earns nothing.",
            "Remove the import from `cardlib`, write your own, then restart the kernel.",
        )


class Crash(Fault):
    status = "crashed"


class Runaway(Crash):
    """The code did not raise an error: we had to stop it."""


class NotACard(TypeError):
    """The message says what is wrong with the thing, as a phrase."""


def crash(name: str, error: BaseException) -> Fault:
    """Turn an exception into a finding that points at the learner's own lines."""
    summary = shorten(traceback.format_exception_only(error)[-1].strip())
    if isinstance(error, NotImplementedError):
        return NotStarted(f"`{name}` still raises NotImplementedError.")
    if isinstance(error, NotACard):
        summary = f"TypeError: {error}"
    plain = f"{type(error).__name__}: {summary}"
    cause = next(cause for pattern, cause in CRASH_CAUSES.items() if re.search(pattern, plain))
    fault = Crash(f"`{name}` stopped with `{summary}`.", cause)
    fault.lines = learner_lines(error)
    return fault


def learner_lines(error: BaseException) -> list[str]:
    """The last few of the learner's own lines on the way to an error."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if not is_library_file(frame.filename)]
    # Code that a dataclass generated has no text to show.
    readable = [frame for frame in frames if frame.line] or frames
    lines = [f"{at.name}, line {at.lineno}: {shorten(at.line or '')}" for at in readable]
    return list(dict.fromkeys(lines))[-3:]


@cache
def is_library_file(filename: str) -> bool:
    return filename.startswith((*_LIBRARY_FOLDERS, "<frozen")) or "-packages" in filename


def is_learner_class(kind: type) -> bool:
    is_written_in_python = bool(kind.__flags__ & (1 << 9))
    if kind.__module__ in ("__main__", "builtins") or kind.__module__ not in sys.modules:
        return is_written_in_python
    return not is_library_file(getattr(sys.modules[kind.__module__], "__file__", None) or "<frozen")


def shorten(text: str, limit: int = 160) -> str:
    # Addresses change from run to run and tell a beginner nothing.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limit * 2])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def describe(thing: object) -> str:
    """Name a value for a message, without running any of the learner's code."""
    if isinstance(thing, Enum):
        return f"`{type(thing).__name__}.{thing.name}`"
    if thing is None or type(thing) in (bool, int, float, str):
        return f"`{shorten(repr(thing), 60)}`"
    if isinstance(thing, type):
        return f"the class `{thing.__name__}` itself"
    if isinstance(thing, list | tuple | set | dict):
        return f"a {type(thing).__name__} of {len(thing)}"
    return f"an object of type `{type(thing).__name__}`"
