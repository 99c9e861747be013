"""Read one handed-in file: its cells of code, and the written reflection."""

import ast
import json
import re
from importlib.util import decode_source
from typing import Any, NamedTuple

from cardlib.grading.files import File

SCRIPT = "The script"
_REFLECTION = re.compile(r"^#+ *Reflection *$(.*?)(?=^#+ *Part B|\Z)", re.I | re.M | re.S)
_PROMPT = re.compile(r"This is read, but not marked\..*|YOUR ANSWER HERE")
# A script's top-level statement, with its decorators and whatever is indented under it.
_BLOCK = re.compile(r"(?:@.*\n)*.*\n(?:(?:[ \t#)\]}].*|(?:else|elif|except|finally)\b.*)?\n)*")


class Cell(NamedTuple):
    label: str
    source: str


class Submission(NamedTuple):
    cells: list[Cell]
    reflection: str = ""


def read_submission(file: File) -> Submission:
    """Raises ValueError, with a phrase that says why, if the file is unreadable."""
    data = file.read()
    if not data.strip():
        raise ValueError("it is empty")
    try:
        if file.path.suffix.lower() == ".py":
            return Submission(_script_cells(decode_source(data)))
        notebook = json.loads(data)
    except (UnicodeDecodeError, SyntaxError):
        raise ValueError("it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or not a notebook ({error})") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("it is JSON, but not a notebook with cells")
    cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
    code = [
        Cell(f"Cell {number}", _source(cell))
        for number, cell in enumerate(cells, start=1)
        if cell.get("cell_type") == "code"
    ]
    return Submission(code, _reflection(cells))


def _source(cell: dict[str, Any]) -> str:
    source = cell.get("source")
    return "".join(map(str, source)) if isinstance(source, list | str) else ""


def _reflection(cells: list[dict[str, Any]]) -> str:
    """What stands under the heading or, if the heading has gone, in the cell meant for it."""
    prose = "\n\n".join(_source(cell) for cell in cells if cell.get("cell_type") != "code")
    written = _PROMPT.sub("", "".join(_REFLECTION.findall(prose)[:1])).strip()
    meant = "\n\n".join(_source(cell) for cell in cells if cell.get("id") == "reflection")
    return written or _PROMPT.sub("", meant).strip()


def _script_cells(text: str) -> list[Cell]:
    """One cell if the script parses. If not, its blocks, so that a slip spoils only its own."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        cells, line = [], 1
        for block in _BLOCK.findall(text + "\n"):
            cells.append(Cell(f"The block at line {line}", block))
            line += block.count("\n")
        return cells
    return [Cell(SCRIPT, text)]
