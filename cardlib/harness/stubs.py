"""Tell written code from a stub, and find why a definition is missing or empty."""

import ast
import dis
import re
from functools import lru_cache
from types import CodeType
from typing import Any

from cardlib._describing import shorten
from cardlib.harness.faults import Fault, NotStarted
from cardlib.harness.source import Namespace, cells_run, parse


def is_stub(thing: object) -> bool:
    """Say whether this is a function whose body is only `pass`, `...` or a docstring."""
    code = getattr(thing, "__code__", None)
    return isinstance(code, CodeType) and _does_nothing(code)


def has_no_constructor(kind: Any) -> bool:
    """Say whether a class's __init__ is missing or is a stub."""
    return kind.__init__ is object.__init__ or is_stub(kind.__init__)


@lru_cache
def _does_nothing(code: CodeType) -> bool:
    """Tell a stub by comparing it with what this Python makes of one."""
    return _instructions(code) <= _instructions(_model_stub.__code__)


def _model_stub() -> None:
    """Do nothing, in each of the ways that a stub can."""
    ...
    pass


def _instructions(code: CodeType) -> set[tuple[str, str]]:
    return {(step.opname, step.argrepr) for step in dis.get_instructions(code)}


def is_blank(node: ast.stmt) -> bool:
    """Say whether the source of a function, a class or a statement is only a stub."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return all(map(is_blank, node.body))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)


def why_not_written(name: str, namespace: Namespace) -> Fault | None:
    """Make the fault that the cells which define this name establish, if there is one."""
    defines_it = re.compile(rf"(?m)^[ \t]*(def|class) +{re.escape(name)}\b")
    cells = list(filter(defines_it.search, cells_run(namespace)))
    if not cells:
        return None

    try:
        ast.parse(cells[-1])
    except SyntaxError as error:
        saw = f"The cell that defines `{name}` is not valid Python: {error.msg}."
        return Fault(saw, lines=[f"line {error.lineno}: {shorten((error.text or '').strip())}"])
    if name not in namespace:
        saw = f"A cell that defines `{name}` has been run, but `{name}` does not exist."
        return Fault(saw, "See whether that cell shows an error.")

    nodes = [node for cell in cells for node in parse(cell) or ()]
    blanks = [is_blank(node) for node in nodes if getattr(node, "name", "") == name]
    if all(blanks) or not blanks[-1]:
        return None
    return NotStarted(
        f"`{name}` is empty now.",
        "You did run a written one, but a stub ran after it, and replaces it. If your "
        "answer is in another cell, move it into the cell that has `pass`.",
    )
