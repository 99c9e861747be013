"""Tell written code from a stub, whose body is still empty."""

import ast
import dis
from functools import lru_cache
from types import CodeType
from typing import Any


def is_stub(thing: object) -> bool:
    """Say whether this is a function whose body is only `pass`, `...` or a docstring."""
    code = getattr(thing, "__code__", None)
    return isinstance(code, CodeType) and _does_nothing(code)


def has_no_constructor(kind: Any) -> bool:
    """Say whether a class's __init__ is missing or is a stub."""
    return kind.__init__ is object.__init__ or is_stub(kind.__init__)


@lru_cache
def _does_nothing(code: CodeType) -> bool:
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname.endswith("_CONST") and step.argval is None)
        for step in dis.get_instructions(code)
    )


def is_blank(node: ast.stmt) -> bool:
    """Say whether the source of a function, a class or a statement is only a stub."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return all(map(is_blank, node.body))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)
