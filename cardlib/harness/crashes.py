"""Turn an exception into a fault that points at the learner's own lines."""

import ast
import os
import re
import traceback
from enum import EnumType
from types import FrameType

from cardlib._describing import BadValue, shorten
from cardlib.harness.calls import Call
from cardlib.harness.faults import Crash, Fault, NotStarted
from cardlib.harness.ownership import has_own_source
from cardlib.harness.source import nodes_of

# What Python's own errors establish, in a beginner's words. None of these is a guess at the slip.
_MEANINGS = {
    r"^(Type|Attribute)Error: .*'NoneType'": "Something on this line is `None`.",
    r"^TypeError: '[<>]=?' not supported": "Python has no order for these two kinds of thing.",
    r"^TypeError: \w+\(\) takes no arguments": "This class has no `__init__` that takes them.",
    r"^TypeError: \w+\.\w+\(\) missing 1 .*: 'self'": "The method was given no object: it was "
    "called on the class itself.",
    r"^TypeError: \w+\.__init__\(\) (takes|missing)": "The call and the class disagree about the "
    "number of arguments. Python also gives the class `self`, and that counts as one.",
    r"^TypeError: [A-Z]\w*\.\w+\(\) takes .* positional": "The call gives more arguments than the "
    "`def` takes. A method is always given `self`, and that counts as one.",
    r"^TypeError: .*(missing \d+ required|takes .* positional)": "The call and the `def` "
    "disagree about the number of arguments.",
    r"^(Type|Attribute)Error: .*'(method|function)'": "A function is used here as if it were "
    "its result. It gives a result only when it is called, with parentheses: `()`.",
    r"^AttributeError: property .* no setter": "This name is a property, and is also being "
    "assigned to. Listing a name as a field of a dataclass assigns to it.",
    r"^\S*FrozenInstanceError": "A class under `@dataclass(frozen=True)` refuses to assign to "
    "`self`. A `@property` stores nothing, and a class with an `__init__` needs no `@dataclass`.",
    r"^UnboundLocalError": "The function assigns to this variable somewhere, but had not yet "
    "done so when it read it.",
    r"^NameError": "Nothing that has been run so far gives this name a value.",
}


def crash(call: Call, error: BaseException) -> Fault:
    """Make the fault for an error that ended a call."""
    if isinstance(error, NotImplementedError):
        return NotStarted(f"`{call.name}` still raises NotImplementedError.")
    lines = learner_lines(error)
    if isinstance(error, BadValue):
        return Fault(f"We found {error}.", call=call, lines=lines)

    saw = f"`{call.name}` stopped with `{summarise(error)}`."
    fault = Crash(saw, _cause(call, error), call=call, lines=lines)
    lacks_a_variable = _last_frame(error).f_globals is vars(os)
    if isinstance(error, ImportError | OSError) or lacks_a_variable:
        fault.review_reason = "It uses a module, file or setting that grading may not have."
    return fault


def _cause(call: Call, error: BaseException) -> str:
    """Say what the error establishes, if anything. The most exact explanations come first."""
    summary = summarise(error)
    frame = _last_frame(error)
    found = re.match(r"(?:Name|UnboundLocal)Error: .*?'(\w+)'", summary)
    if found and found[1] in dir(frame.f_locals.get("self")):
        return f"This object has a `self.{found[1]}`, but the line names it with no `self.`."

    found = re.match(r"TypeError: '(\w+)' object is not callable", summary)
    name = _what_was_called(error) if _learner_frames(error) else call.name
    if found and name:
        held = "a number" if found[1] in ("int", "float") else f"an object of type `{found[1]}`"
        return f"`{name}` holds {held} here, and not a function."

    found = re.search(r"not supported between instances of '(\w+)' and '\1'", summary)
    if found and isinstance(frame.f_globals.get(found[1]), EnumType):
        return "Python has no order for Enum members. It does have one for their `.value`."

    return next((meaning for sign, meaning in _MEANINGS.items() if re.search(sign, summary)), "")


def _what_was_called(error: BaseException) -> str:
    """Return what stands before the parentheses, if the error arose on a learner's line."""
    at = traceback.extract_tb(error.__traceback__)[-1]
    if not has_own_source(at.filename):
        return ""
    end = at.end_lineno, at.end_colno
    for node in nodes_of(at.filename):
        if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == end:
            return shorten(ast.unparse(node.func), 60)
    return ""


def summarise(error: BaseException) -> str:
    """Write an error as the last line of its traceback, fit to stand between backticks."""
    return shorten(traceback.format_exception_only(error)[-1].strip()).replace("`", "'")


def _last_frame(error: BaseException) -> FrameType:
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return frame


def _learner_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if has_own_source(frame.filename)]


def learner_lines(error: BaseException) -> list[str]:
    """List the last few of the learner's own lines on the way to an error, each once."""
    lines: dict[object, str] = {}
    for at in _learner_frames(error):
        # A comprehension has a frame of its own, which may be on its function's line.
        text = f"{at.name}, line {at.lineno}: {shorten(at.line or '')}"
        lines.setdefault((at.filename, at.lineno), text)
    return list(lines.values())[-3:]
