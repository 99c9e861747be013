"""Tell a learner's code from a library's, and written code from a stub."""

import ast
import dis
import inspect
import linecache
import os
import sys
import textwrap
import threading
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

# From modules that are loaded: under Homebrew, sysconfig names another path to the same folder.
_LIBRARY_FOLDERS = {Path(ast.__file__).resolve().parent, Path(__file__).resolve().parents[1]}
_MADE_AT_RUN_TIME = 1 << 9  # CPython's flag for a class that is not built in
# In Python 3.11, two threads that parse at once can get a SystemError.
_PARSING = threading.Lock()


@cache
def is_library_file(filename: str) -> bool:
    if filename.startswith("<"):
        return filename.startswith("<frozen")
    folders = {*Path(filename).parents, *Path(os.path.realpath(filename)).parents}
    is_installed = any(folder.name in ("site-packages", "dist-packages") for folder in folders)
    return is_installed or bool(folders & _LIBRARY_FOLDERS)


@cache
def has_own_source(filename: str) -> bool:
    """Not a library's, nor generated, as a dataclass's methods are."""
    return filename != "<string>" and not is_library_file(filename)


def is_learner_module(thing: object) -> bool:
    filename = vars(thing).get("__file__") if type(thing) is ModuleType else None
    return bool(filename) and not is_library_file(filename)


def is_learner_class(kind: type) -> bool:
    if kind.__module__ in ("__main__", "builtins") or kind.__module__ not in sys.modules:
        return bool(kind.__flags__ & _MADE_AT_RUN_TIME)
    return is_learner_module(sys.modules[kind.__module__])


def is_learner_function(thing: object) -> TypeGuard[FunctionType]:
    return type(thing) is FunctionType and not is_library_file(thing.__code__.co_filename)


def own_methods(kind: object) -> list[FunctionType]:
    """The methods and properties that a learner wrote in this class."""
    members = [getattr(each, "fget", each) for each in getattr(kind, "__dict__", {}).values()]
    functions = filter(is_learner_function, members)
    return [each for each in functions if has_own_source(each.__code__.co_filename)]


def is_from_the_kit(thing: object) -> bool:
    homes = [getattr(each, "__module__", "") for each in getattr(thing, "__mro__", [thing])]
    return any(str(home).partition(".")[0] == "cardlib" for home in homes)


@lru_cache(maxsize=1024)
def global_names(code: CodeType) -> frozenset[str]:
    """The global variables that this code, or a function inside it, reads or sets."""
    steps = dis.get_instructions(code)
    names = frozenset(step.argval for step in steps if step.opname.endswith(("_GLOBAL", "_NAME")))
    functions = [inner for inner in code.co_consts if type(inner) is CodeType]
    return names.union(*map(global_names, functions))


def names_used(function: object) -> set[str]:
    """The attributes and globals that a function's own lines mention."""
    return set(getattr(getattr(function, "__code__", None), "co_names", ()))


def is_stub(thing: object) -> bool:
    """True for a function whose body is only `pass`, `...` or a docstring."""
    code = getattr(thing, "__code__", None)
    return isinstance(code, CodeType) and _does_nothing(code)


def has_no_constructor(kind: Any) -> bool:
    return kind.__init__ is object.__init__ or is_stub(kind.__init__)


@lru_cache
def _does_nothing(code: CodeType) -> bool:
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname.endswith("_CONST") and step.argval is None)
        for step in dis.get_instructions(code)
    )


def is_blank(node: ast.stmt) -> bool:
    """The same question, asked of a definition's source."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return all(map(is_blank, node.body))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)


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
