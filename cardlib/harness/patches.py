"""Replace some of Python's own functions for a while, and for one thread only."""

import builtins
import getpass
import os
import pdb
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

_MODULES = (builtins, getpass, os, pdb, random, subprocess, time)
# A function is replaced only if it comes from one of these, and so is not the learner's own.
_HOMES = {module.__name__ for module in _MODULES}
_HOMES |= {"_sitebuiltins", "posix", "nt", "IPython", "ipykernel"}
# A replacement may be copied by an import and outlive its Patches, so it looks here on each call.
_THIS_THREAD = threading.local()


class Patches(ExitStack):
    """A set of replacements, which are all undone at the end of its `with` block."""

    def start(self, replacements: dict[str, Callable[..., Any]]) -> None:
        """Put in the replacements, by name. Each is given the original, then the arguments."""
        self.put(_THIS_THREAD, "patches", replacements)
        for module in _MODULES:
            self.cover(vars(module))
        self.put(random.Random, "seed", _swapped("Random.seed", random.Random.seed))
        for name in ("stdout", "stderr", "stdin"):
            self.put(sys, name, Stream(name, getattr(sys, name)))

        ipython = sys.modules.get("IPython")
        shell = ipython and ipython.get_ipython()
        if shell:
            for name in ("publish", "clear_output"):
                self.put(shell.display_pub, name, _swapped(name, getattr(shell.display_pub, name)))

    def cover(self, scope: dict[str, Any]) -> None:
        """Replace the functions in one scope.

        A learner's globals may hold `from time import sleep`, or IPython's own exit().
        """
        for name in _THIS_THREAD.patches:
            original = scope.get(name)
            if callable(original) and _home(original) in _HOMES:
                swapped = _swapped(name, original)
                self.callback(_put_back, scope, name, swapped, original)
                scope[name] = swapped

    def put(self, owner: object, name: str, replacement: object) -> None:
        """Set an attribute until the end of the `with` block."""
        if name in vars(owner):
            self.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.callback(delattr, owner, name)
        setattr(owner, name, replacement)


class Stream:
    """Stands in for one of sys's streams. Other threads still reach the original through it."""

    def __init__(self, name: str, original: object) -> None:
        self._name = name
        self._original = original

    def __getattr__(self, attribute: str) -> Any:
        choose = getattr(_THIS_THREAD, "patches", {}).get(self._name)
        stream = choose(self._original) if choose else self._original
        return getattr(stream, attribute)


def _swapped(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function so that it calls this thread's replacement, while there is one."""

    def swapped(*args: object, **keywords: object) -> Any:
        if replacement := getattr(_THIS_THREAD, "patches", {}).get(name):
            return replacement(original, *args, **keywords)
        return original(*args, **keywords)

    return swapped


def _put_back(scope: dict[str, Any], name: str, swapped: object, original: object) -> None:
    if scope.get(name) is swapped:  # and not a function of that name that the learner has defined
        scope[name] = original


def _home(function: object) -> str:
    """Name the top-level package that a function comes from."""
    return str(getattr(function, "__module__", "")).partition(".")[0]
