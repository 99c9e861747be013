"""Find and parse a learner's source code."""

import ast
import inspect
import linecache
import textwrap
import threading
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

# The statements that bring in or define a name, and do nothing else.
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# In Python 3.11, two threads that parse at once can get a SystemError.
_PARSING = threading.Lock()


def parse(source: str) -> list[ast.stmt] | None:
    """Parse source into its statements. Return None if it is not plain Python."""
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache
def nodes_in(source: str) -> list[ast.AST]:
    """List every node of some source, with each before those inside it."""
    return [node for statement in parse(source) or () for node in ast.walk(statement)]


def nodes_of(code: CodeType) -> list[ast.AST]:
    """List every node of the file or the cell that this code comes from."""
    return nodes_in("".join(linecache.getlines(code.co_filename)))


def cells_run(namespace: dict[str, Any]) -> list[str]:
    """List the source of each cell that IPython has run. There are none outside a notebook."""
    history = namespace.get("_ih")
    return history if isinstance(history, list) else []


def loop_around(code: CodeType, line: int) -> range:
    """Find the lines of the outermost `while` around this line or, with none, of a `for`."""
    nodes = nodes_of(code)
    for kind in (ast.While, ast.For):
        for node in nodes:
            if isinstance(node, kind):
                lines = range(node.lineno, (node.end_lineno or 0) + 1)
                if line in lines:
                    return lines
    return range(0)


def source_of(function: Any) -> str:
    """Return a function's source, which is empty if it cannot be found."""
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""
