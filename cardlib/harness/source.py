"""Read a learner's code: its source, and the names that it uses."""

import ast
import dis
import inspect
import linecache
import textwrap
import threading
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

# The global variables of a notebook or a module.
Namespace = dict[str, Any]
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


def nodes_of(filename: str) -> list[ast.AST]:
    """List every node of a file or a cell."""
    return nodes_in("".join(linecache.getlines(filename)))


def cells_run(namespace: Namespace) -> list[str]:
    """List the source of each cell that IPython has run. There are none outside a notebook."""
    history = namespace.get("_ih")
    return history if isinstance(history, list) else []


def loop_around(code: CodeType, line: int) -> range:
    """Find the lines of the outermost `while` around this line or, with none, of a `for`."""
    for kind in (ast.While, ast.For):
        for node in nodes_of(code.co_filename):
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


@lru_cache(maxsize=1024)
def global_names(code: CodeType) -> frozenset[str]:
    """Find the global variables that this code, or a function inside it, reads or sets."""
    steps = dis.get_instructions(code)
    names = frozenset(step.argval for step in steps if step.opname.endswith(("_GLOBAL", "_NAME")))
    functions = [inner for inner in code.co_consts if type(inner) is CodeType]
    return names.union(*map(global_names, functions))


def names_used(function: object) -> set[str]:
    """Find the attributes and globals that a function's own lines mention."""
    return set(getattr(getattr(function, "__code__", None), "co_names", ()))
