"""Find and parse a learner's source code."""

import ast
import inspect
import linecache
import textwrap
import threading
import warnings
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any

# In Python 3.11, two threads that parse at once can get a SystemError.
_PARSING = threading.Lock()


def parse(source: str) -> list[ast.stmt] | None:
    """None if the source is not plain Python."""
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache
def nodes_in(source: str) -> list[ast.AST]:
    """Every node of some source, with each before those inside it."""
    return [node for statement in parse(source) or () for node in ast.walk(statement)]


def cells_run(namespace: dict[str, Any]) -> list[str]:
    """The source of each cell that IPython has run. Empty outside a notebook."""
    history = namespace.get("_ih")
    return history if isinstance(history, list) else []


def loop_round(code: CodeType, line: int) -> range:
    """The lines of the outermost `while` round this line or, with none, of a `for`."""
    nodes = nodes_in("".join(linecache.getlines(code.co_filename)))
    for kind in (ast.While, ast.For):
        for node in nodes:
            if isinstance(node, kind) and node.lineno <= line <= (node.end_lineno or 0):
                return range(node.lineno, (node.end_lineno or 0) + 1)
    return range(0)


def source_of(function: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""


def has_node(function: Callable[..., object], matches: Callable[[ast.AST], bool]) -> bool:
    """Whether a function's source has such a node. True if there is no source to tell by."""
    found = parse(source_of(function))
    return not found or any(map(matches, ast.walk(found[0])))
