"""Find a line that uses a function as if it were its result: the parentheses were forgotten."""

import ast
import inspect
import linecache
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import EnumType
from functools import lru_cache
from types import FrameType
from typing import Any, NamedTuple

from cardlib._describing import shorten
from cardlib.harness.calls import Call
from cardlib.harness.faults import Fault
from cardlib.harness.ownership import has_own_source
from cardlib.harness.source import nodes_in

# We look at the first few calls of each function, and at the first few runs of each line.
FIRST_FEW = 5
# A call that takes more steps than this is ended, since it may never end by itself.
MOST_FOLLOWED = 30_000
# No function belongs directly inside one of these.
_NEED_A_RESULT = (
    *(ast.Expr, ast.If, ast.While, ast.Assert, ast.For, ast.comprehension, ast.UnaryOp),
    *(ast.Compare, ast.BinOp, ast.AugAssign, ast.Subscript, ast.FormattedValue),
)
# A function does belong inside one of these, if it is called later.
_KEEP = (ast.Assign, ast.AnnAssign, ast.Return, ast.BoolOp, ast.IfExp, ast.ListComp)
_TAKE_A_RESULT = {"append", "add", "insert", "extend", "len", "range"}
_TAKE_A_FUNCTION = {"map", "filter", "iter", "partial", "isinstance", "defaultdict", "interact"}


class _Use(NamedTuple):
    """A name, such as `deck.deal_card`, and the node that it stands directly inside."""

    node: ast.Name | ast.Attribute
    parent: ast.AST

    @property
    def is_as_a_function(self) -> bool:
        """Whether it is called here, or handed to something that will call it."""
        if isinstance(self.parent, ast.Call):
            callee = self.parent.func
            return callee is self.node or _last_name(callee) in _TAKE_A_FUNCTION
        return isinstance(self.parent, ast.keyword)


class Parentheses:
    """Watches a failed check run again. `failed` is the number of its last call."""

    def __init__(self, failed: int) -> None:
        self._failed = failed
        self.steps = 0  # of the learner's code, in the latest call
        self._seen = Counter[object]()
        # Each use of a function that did not call it: the use, the function and the message.
        self._suspects: list[tuple[_Use, str, str]] = []
        # The names under which each function was called.
        self._called = defaultdict[str, set[str]](set)

    @contextmanager
    def record(self, _: object, call: Call) -> Iterator[None]:
        """Follow a call, if it is one of the first to its function or is the one that failed."""
        self._seen[call.name] += 1
        self.steps = 0
        earlier = sys.gettrace()
        if self._seen[call.name] <= FIRST_FEW or call.number == self._failed:
            sys.settrace(self._trace)
        try:
            yield
        finally:
            sys.settrace(earlier)

    def _trace(self, frame: FrameType, event: str, _argument: Any) -> Any:
        """Look at each of the learner's lines just before it runs. Python calls this."""
        if not has_own_source(frame.f_code.co_filename):
            return None
        self.steps += 1
        if self.steps > MOST_FOLLOWED:
            raise Fault("We have seen enough.")
        if event == "line":
            self._notice(frame)
        return self._trace

    def message(self) -> str:
        """Name the first line with forgotten parentheses. The text is empty if there is none."""
        for use, function, message in self._suspects:
            name = _last_name(use.node)
            has_an_alias = self._called[function] - {name}
            if isinstance(use.parent, _NEED_A_RESULT) or not has_an_alias:
                return message
        return ""

    def _notice(self, frame: FrameType) -> None:
        """Note how the line that is about to run uses each function that it names."""
        filename = frame.f_code.co_filename
        line = frame.f_lineno
        self._seen[filename, line] += 1
        if self._seen[filename, line] > FIRST_FEW:
            return

        for use in _uses_by_line("".join(linecache.getlines(filename)))[line]:
            value = _value(use.node, frame)
            if not (inspect.isroutine(value) or inspect.isclass(value)):
                continue
            function = getattr(value, "__qualname__", "")  # the same, on any object
            if use.is_as_a_function:
                self._called[function].add(_last_name(use.node))
            elif _wants_a_result(use, value):
                name = ast.unparse(use.node)
                message = (
                    f"Line {line}, `{shorten(linecache.getline(filename, line).strip())}`, uses "
                    f"`{name}` but does not call it. A call needs parentheses: `{name}()`."
                )
                self._suspects.append((use, function, message))


def _wants_a_result(use: _Use, value: Any) -> bool:
    """Say whether this is a place for what a function or a class gives when it is called."""
    if inspect.isclass(value):
        return isinstance(use.parent, ast.Assign) and not isinstance(value, EnumType)
    # A parameter such as `key` is meant to hold a function, and may well be tested.
    if getattr(value, "__name__", "") != _last_name(use.node):
        return False
    if isinstance(use.parent, ast.Call):
        return _last_name(use.parent.func) in _TAKE_A_RESULT
    return isinstance(use.parent, _NEED_A_RESULT + _KEEP)


@lru_cache
def _uses_by_line(source: str) -> dict[int, list[_Use]]:
    """Find the names that each line reads, but for those that it gives a second name to call."""
    uses = []
    for parent in nodes_in(source):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                uses.append(_Use(node, parent))

    called = {_last_name(use.node) for use in uses if use.is_as_a_function}
    by_line = defaultdict(list)
    for use in uses:
        if called.isdisjoint(map(_last_name, getattr(use.parent, "targets", ()))):
            by_line[use.node.lineno].append(use)
    return by_line


def _value(node: ast.AST, frame: FrameType) -> Any:
    """Find what a name holds, without running any of the learner's code. None if we cannot."""
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if not isinstance(node, ast.Attribute):
        return None

    member = inspect.getattr_static(_value(node.value, frame), node.attr, None)
    # Something like a property gives its value only when it is run.
    return None if hasattr(type(member), "__get__") and not callable(member) else member


def _last_name(node: ast.AST) -> str:
    """Return the end of a name: `deal_card`, for `deck.deal_card`. Other nodes have none."""
    return getattr(node, "attr", "") or getattr(node, "id", "")
