"""Replace some of Python's own functions for a while, and for one thread only."""

import builtins
import getpass
import io
import os
import pdb
import random
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

_MODULES = (builtins, getpass, os, pdb, random, shutil, subprocess, time)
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
        self._swap(random.Random, "seed", "Random.seed")

        for name in ("__stderr__", "stderr", "__stdout__", "stdout"):
            # A default argument or a logging handler may hold the stream itself.
            stream = getattr(sys, name) or io.StringIO()
            self._swap(stream, "write", name.strip("_"))
            self._swap(stream, "flush")
            self.put(sys, name, Stream(stream))
        self.put(sys, "stdin", io.StringIO())

        ipython = sys.modules.get("IPython")
        shell = ipython and ipython.get_ipython()
        if shell:
            self._swap(shell.display_pub, "publish")
            self._swap(shell.display_pub, "clear_output")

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

    def _swap(self, owner: object, method: str, name: str = "") -> None:
        """Send a method's calls to the replacement of this `name`, which by default is its own."""
        self.put(owner, method, _swapped(name or method, getattr(owner, method, None)))


class Stream(io.TextIOWrapper):
    """Stands in for an output stream, so that it is the same in a notebook and in any terminal.

    It passes text to the stream's `write` as it is during the patches. So one that a program keeps
    still works afterwards, and under later patches too.
    """

    def __init__(self, stream: Any) -> None:
        write = stream.write

        def write_bytes(data: bytes) -> int:
            write(str(data, "utf-8", "replace"))
            return len(data)

        # Both stay open for the next call, though a wrapper closes the buffer that it was given.
        buffer = io.BytesIO()
        vars(buffer).update(write=write_bytes, close=lambda: None)
        super().__init__(buffer, "utf-8")
        vars(self).update(
            write=write, flush=stream.flush, close=buffer.close, detach=lambda: buffer
        )


def _swapped(name: str, original: Any) -> Callable[..., Any]:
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
