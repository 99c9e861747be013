"""Tell written code from a stub, whose body is still empty."""

import ast
import dis
from functools import lru_cache
from types import CodeType
from typing import Any

from cardlib.harness.source import nodes_of


def is_stub(thing: object) -> bool:
    """Say whether this is a function whose body is only `pass`, `...` or a docstring."""
    code = getattr(thing, "__code__", None)
    return isinstance(code, CodeType) and _does_nothing(code)


def has_no_constructor(kind: Any) -> bool:
    """Say whether a class's __init__ is missing or is a stub."""
    return kind.__init__ is object.__init__ or is_stub(kind.__init__)


@lru_cache
def _does_nothing(code: CodeType) -> bool:
    """Tell a stub by its source. With no source, compare it with what this Python makes of one."""
    if code.co_names:  # nearly all written code uses some name, and this saves parsing it
        return False
    for node in nodes_of(code):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == code.co_firstlineno:
                return is_blank(node)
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
