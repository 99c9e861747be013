"""Tell a learner's code from a library's."""

import ast
import os
import sys
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TypeGuard

# From modules that are loaded: under Homebrew, sysconfig names another path to the same folder.
_LIBRARY_FOLDERS = {Path(ast.__file__).resolve().parent, Path(__file__).resolve().parents[1]}
_MADE_AT_RUN_TIME = 1 << 9  # CPython's flag for a class that is not built in


@cache
def is_library_file(filename: str) -> bool:
    """Say whether a file belongs to Python, to an installed package or to this kit."""
    if filename.startswith("<"):
        return filename.startswith("<frozen")
    folders = {*Path(filename).parents, *Path(os.path.realpath(filename)).parents}
    is_installed = any(folder.name in ("site-packages", "dist-packages") for folder in folders)
    return is_installed or bool(folders & _LIBRARY_FOLDERS)


@cache
def has_own_source(filename: str) -> bool:
    """Say whether a learner wrote this file. Generated code, such as a dataclass's, has none."""
    return filename != "<string>" and not is_library_file(filename)


def is_learner_module(thing: object) -> bool:
    filename = vars(thing).get("__file__") if type(thing) is ModuleType else None
    return bool(filename) and not is_library_file(filename)


def is_learner_class(kind: type) -> bool:
    """Say whether a class was defined in a notebook, or in a module of the learner's."""
    if kind.__module__ in ("__main__", "builtins") or kind.__module__ not in sys.modules:
        return bool(kind.__flags__ & _MADE_AT_RUN_TIME)
    return is_learner_module(sys.modules[kind.__module__])


def is_learner_function(thing: object) -> TypeGuard[FunctionType]:
    return type(thing) is FunctionType and not is_library_file(thing.__code__.co_filename)


def own_methods(kind: object) -> list[FunctionType]:
    """List the methods and properties that a learner wrote in this class."""
    members = [getattr(each, "fget", each) for each in getattr(kind, "__dict__", {}).values()]
    functions = filter(is_learner_function, members)
    return [each for each in functions if has_own_source(each.__code__.co_filename)]


def is_from_the_kit(thing: object) -> bool:
    """Say whether this is one of cardlib's functions or classes, or inherits from one."""
    homes = [getattr(each, "__module__", "") for each in getattr(thing, "__mro__", [thing])]
    return any(str(home).partition(".")[0] == "cardlib" for home in homes)
