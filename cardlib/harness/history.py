"""Find, in the cells that have been run, why a definition is missing or empty."""

import ast
import re
from typing import Any

from cardlib._describing import shorten
from cardlib.harness.faults import Fault, NotStarted
from cardlib.harness.source import cells_run, parse
from cardlib.harness.stubs import is_blank


def why_not_written(name: str, namespace: dict[str, Any]) -> Fault | None:
    """Make the fault that the cells which define this name establish, if there is one."""
    defines_it = re.compile(rf"(?m)^[ \t]*(def|class) +{re.escape(name)}\b")
    cells = list(filter(defines_it.search, cells_run(namespace)))
    if not cells:
        return None

    try:
        ast.parse(cells[-1])
    except SyntaxError as error:
        saw = f"The cell that defines `{name}` is not valid Python: {error.msg}."
        return Fault(saw, lines=[f"line {error.lineno}: {shorten((error.text or '').strip())}"])
    if name not in namespace:
        saw = f"A cell that defines `{name}` has been run, but `{name}` does not exist."
        return Fault(saw, "See whether that cell shows an error.")

    nodes = [node for cell in cells for node in parse(cell) or ()]
    blanks = [is_blank(node) for node in nodes if getattr(node, "name", "") == name]
    if all(blanks) or not blanks[-1]:
        return None
    return NotStarted(
        f"`{name}` is empty now.",
        "You did run a written one, but an empty one ran after it, and replaces it. If your "
        "answer is in another cell, move it into the cell that has `pass`.",
    )
