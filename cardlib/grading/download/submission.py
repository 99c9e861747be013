"""Read one handed-in file, and tell what kind of file it is without running it."""

import ast
import json
import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from importlib.util import decode_source
from typing import Any, NamedTuple

from cardlib.grading.download.files import File
from cardlib.harness import TOTAL, AssignmentSpec, is_blank, parse

SCRIPT = "The script"
# What lms_feedback.py put at the top of a file. The student may hand that file in again.
EARLIER_FEEDBACK = re.compile(r"\A# Feedback\n(\n<div>.*</div>\s*|#\n(#.*\n)*\n)")
# A script's top-level statement, with its decorators and whatever is indented under it.
_BLOCK = re.compile(r"(?:@.*\n)*.*\n(?:(?:[ \t#)\]}].*|(?:else|elif|except|finally)\b.*)?\n)*")
_DEFINES = re.compile(r"^[ \t]*(?:def|class) +(\w+)|^(\w+) *=(?! *cardlib\.)", re.MULTILINE)
_IMPORTS = re.compile(r"^\s*(?:from|import|%run(?: -\w)*) +([\w, ]+)|'run', '(\w+)", re.MULTILINE)


class Cell(NamedTuple):
    """A piece of a student's code, with the label by which messages name it."""

    label: str
    source: str


class Kind(IntEnum):
    """What a handed-in file is. The likelier it is to be an attempt, the earlier it stands."""

    STARTED = 1
    NOT_STARTED = 2
    UNREADABLE = 3
    NOT_CODE = 4
    OTHER_NOTEBOOK = 5


class Submission(NamedTuple):
    """What one notebook or script holds."""

    cells: list[Cell]
    text_cells: Sequence[str] = ()
    # The highest total that a check left in the notebook's outputs.
    saved_total: float = 0

    @property
    def source(self) -> str:
        return "\n".join(cell.source for cell in self.cells)

    @property
    def imports(self) -> set[str]:
        """The words of its import and %run lines, among which are the modules that it uses."""
        imported = " ".join(map("".join, _IMPORTS.findall(self.source)))
        return set(re.findall(r"\w+", imported))

    def kind(self, spec: AssignmentSpec) -> Kind:
        """Tell another notebook, a started attempt and a blank one apart."""
        if spec.other_notebook(self.source):
            return Kind.OTHER_NOTEBOOK
        written = set().union(*(written_names(cell.source, spec.supplied) for cell in self.cells))
        answers = written & spec.rubric.names if spec.rubric.names else written
        return Kind.STARTED if answers else Kind.NOT_STARTED

    def answers(self, spec: AssignmentSpec) -> str:
        """Return the code, with magics as comments and no statement that only shows things."""
        cells = []
        for cell in self.cells:
            source = re.sub(r"\r\n?", "\n", cell.source)
            source = re.sub(r"(?m)^([%!])", r"# \1", source)
            lines = source.split("\n")
            for node in reversed(parse(source) or []):
                if spec.only_shows(node):
                    decorators = getattr(node, "decorator_list", None) or [node]
                    del lines[decorators[0].lineno - 1 : node.end_lineno]
            kept = "\n".join(lines).strip("\n")
            if parse(kept) != []:  # code that is not valid is kept too
                cells.append(kept)
        return "\n\n\n".join(cells) + "\n"


def written_names(source: str, supplied: Collection[str] = ()) -> set[str]:
    """Find the names that some code, valid or not, gives more than a stub or a `supplied` text."""
    nodes = [node for node in parse(source) or [] if hasattr(node, "name")]
    given = [
        node for node in nodes if is_blank(node) or (supplied and ast.unparse(node) in supplied)
    ]
    return set(map("".join, _DEFINES.findall(source))) - {vars(node)["name"] for node in given}


def read_submission(file: File) -> Submission:
    """Read a notebook or a script, or raise ValueError with a phrase that says why not."""
    data = file.read()
    if not data.strip():
        raise ValueError("it is empty")
    try:
        if file.path.suffix.lower() == ".py":
            return Submission(_script_cells(EARLIER_FEEDBACK.sub("", decode_source(data))))
        notebook = json.loads(data)
    except (UnicodeDecodeError, SyntaxError):
        raise ValueError("it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or not a notebook ({error})") from None

    if isinstance(notebook, dict) and notebook.get("nbformat") in (1, 2, 3):
        raise ValueError(
            f"it is a version {notebook['nbformat']} notebook: JupyterLab can save it as version 4"
        )
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("it is JSON, but not a notebook with cells")

    cells = _dictionaries(notebook["cells"])
    code = [
        Cell(f"Cell {number}", _text(cell.get("source")))
        for number, cell in enumerate(cells, start=1)
        if cell.get("cell_type") == "code"
    ]
    texts = [_text(cell.get("source")) for cell in cells if cell.get("cell_type") != "code"]
    return Submission(code, [EARLIER_FEEDBACK.sub("", text) for text in texts], _saved_total(cells))


def _dictionaries(items: object) -> list[dict[str, Any]]:
    """Keep the dictionaries of a list from a notebook, which may be damaged."""
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(lines: object) -> str:
    """Join a notebook's text, which is one string or a list of lines."""
    return "".join(map(str, lines)) if isinstance(lines, list | str) else ""


def _saved_total(cells: list[dict[str, Any]]) -> float:
    """Find the highest total that a check left in these cells' outputs."""
    outputs = [output for cell in cells for output in _dictionaries(cell.get("outputs"))]
    outputs += _dictionaries([output.get("data") for output in outputs])
    texts = [_text(each.get(key)) for each in outputs for key in ("text/plain", "text", "evalue")]
    return max((float(total) for text in texts for total in TOTAL.findall(text)), default=0)


def _script_cells(text: str) -> list[Cell]:
    """Make a script one cell or, if it is not valid, a cell a block, so a slip spoils only one."""
    if parse(text) is not None:
        return [Cell(SCRIPT, text)]
    cells = []
    line = 1
    for block in _BLOCK.findall(text + "\n"):
        cells.append(Cell(f"The block at line {line}", block))
        line += block.count("\n")
    return cells
