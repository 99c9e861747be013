"""Turn an exception into a finding that points at the learner's own lines."""

import ast
import linecache
import re
import traceback

from cardlib._describing import BadValue, shorten
from cardlib.harness.calls import Call
from cardlib.harness.faults import Crash, Fault, NotStarted
from cardlib.harness.ownership import has_own_source
from cardlib.harness.source import nodes_in

# What Python's own errors establish, in a beginner's words. None of these is a guess at the slip.
_MEANINGS = {
    r"^(Type|Attribute)Error: .*'NoneType'": "Something on this line is `None`.",
    r"^TypeError: '[<>]=?' not supported": "Python has no order for these two kinds of thing. "
    "It does have one for two numbers, such as the `.value` of two Enum members.",
    r"^TypeError: \w+\(\) takes no arguments": "This class has no `__init__` that takes them.",
    r"^TypeError: \w+\.\w+\(\) missing 1 .*: 'self'": "The method was given no object: it was "
    "called on the class itself.",
    r"^TypeError: [A-Z]\w*\.\w+\(\) takes .* positional": "The call gives more arguments than the "
    "`def` takes. A method is always given `self`, and that counts as one.",
    r"^TypeError: .*(missing \d+ required|takes .* positional)": "The call and the `def` "
    "disagree about the number of arguments.",
    r"^(Type|Attribute)Error: .*'(method|function)'": "A function is used here as if it were "
    "its result. It gives a result only when it is called, with parentheses: `()`.",
    r"^AttributeError: property .* no setter": "This name is a property, and is also being "
    "assigned to. Listing a name as a field of a dataclass assigns to it.",
    r"FrozenInstanceError": "A class under `@dataclass(frozen=True)` refuses every assignment to "
    "`self`. A `@property` needs none, and a class with its own `__init__` needs no `@dataclass`.",
    r"^UnboundLocalError": "The function assigns to this variable somewhere, but had not yet "
    "done so when it read it.",
    r"^NameError": "Nothing that has been run so far gives this name a value.",
}


def crash(call: Call, error: BaseException) -> Fault:
    if isinstance(error, NotImplementedError):
        return NotStarted(f"`{call.name}` still raises NotImplementedError.")
    summary, lines = summarise(error), learner_lines(error)
    if isinstance(error, BadValue):
        return Fault(f"We found {error}.", call=call, lines=lines)
    meanings = [text for pattern, text in _MEANINGS.items() if re.search(pattern, summary)]
    cause = meanings[0] if meanings and not is_deliberate(error) else ""
    if found := re.match(r"TypeError: '(\w+)' object is not callable", summary):
        held = "a number" if found[1] in ("int", "float") else f"an object of type `{found[1]}`"
        name = _what_was_called(error) if lines else call.name
        cause = f"`{name}` holds {held} here, and not a function." if name else cause
    if name := _attribute_without_self(error):
        cause = f"This object has a `self.{name}`, but the line says `{name}`, with no `self.`."
    fault = Crash(f"`{call.name}` stopped with `{summary}`.", cause, call=call, lines=lines)
    if isinstance(error, ImportError):
        fault.review_reason = "It imports something that is not there when it is graded."
    return fault


def _attribute_without_self(error: BaseException) -> str:
    *_, (frame, _line) = traceback.walk_tb(error.__traceback__)
    name = re.search(r"'(\w+)'", str(error)) if isinstance(error, NameError) else None
    return name[1] if name and name[1] in dir(frame.f_locals.get("self")) else ""


def _what_was_called(error: BaseException) -> str:
    """What stands before the parentheses, if the error arose on a line of the learner's."""
    *_, at = traceback.extract_tb(error.__traceback__)
    if not has_own_source(at.filename):
        return ""
    end = at.end_lineno, at.end_colno
    for node in nodes_in("".join(linecache.getlines(at.filename))):
        if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == end:
            return shorten(ast.unparse(node.func), 60)
    return ""


def summarise(error: BaseException) -> str:
    return shorten(traceback.format_exception_only(error)[-1].strip()).replace("`", "'")


def learner_frames(error: BaseException | None) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    return [frame for frame in frames if has_own_source(frame.filename)]


def learner_lines(error: BaseException) -> list[str]:
    """The last few of the learner's own lines on the way to an error."""
    frames = learner_frames(error)
    lines = [f"{at.name}, line {at.lineno}: {shorten(at.line or '')}" for at in frames]
    return list(dict.fromkeys(lines))[-3:]


def is_deliberate(error: BaseException | None) -> bool:
    """True if the learner's own `raise` or `assert` made this error."""
    lines = [frame.line or "" for frame in learner_frames(error)]
    return isinstance(error, AssertionError) or any("raise " in line for line in lines[-1:])
