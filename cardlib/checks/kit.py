"""The students' notebooks as the kit installs them, and how to know a copy of one."""

import ast
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from cardlib.harness import parse

# A wheel carries the notebooks inside the package; a checkout has them beside it.
_HOMES = [folder / "notebooks" for folder in Path(__file__).parents[1:3]]
NOTEBOOKS = next(filter(Path.is_dir, _HOMES), _HOMES[0])
# A copy has at least this share of its notebook's own lines, and this many of them.
LEAST_SHARE = 1 / 3
FEWEST_LINES = 5


def notebook_names() -> list[str]:
    return sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


def read_notebook(name: str) -> Any:
    return json.loads((NOTEBOOKS / f"{name}.ipynb").read_bytes())


@cache
def statements_of(name: str) -> list[ast.stmt]:
    """List the top-level statements in a notebook's code."""
    return [node for source in _code_cells(name) for node in parse(source) or ()]


def which_notebook(source: str) -> str:
    """Name the notebook that this code is a copy of. The name is empty if there is none.

    Students rename their files, so a copy is known by the lines that no other notebook has.
    """
    lines = _unindented_lines(source)
    shares = {"": LEAST_SHARE}
    for name, own in _own_lines().items():
        if len(own & lines) >= FEWEST_LINES:
            shares[name] = len(own & lines) / len(own)
    return max(shares, key=shares.__getitem__)


def title_of(name: str) -> str:
    """Name one of the notebooks inside a sentence."""
    return f"a lesson ({name})" if name[0].isdigit() else f"the {name}"


@cache
def _own_lines() -> dict[str, set[str]]:
    """Find, for each notebook, the unindented lines of code that no other one has."""
    lines = {name: _unindented_lines("\n".join(_code_cells(name))) for name in notebook_names()}
    homes = Counter(line for each in lines.values() for line in each)
    return {name: {line for line in each if homes[line] == 1} for name, each in lines.items()}


def _unindented_lines(source: str) -> set[str]:
    return set(re.findall(r"(?m)^[\w@].*\S", source))


def _code_cells(name: str) -> list[str]:
    cells = read_notebook(name)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
