"""The names that compiled code uses."""

import dis
from functools import lru_cache
from types import CodeType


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
