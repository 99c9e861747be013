"""The copies of the notebooks that a student is given."""

import json
import os
from itertools import pairwise
from pathlib import Path

from cardlib import __version__
from cardlib.checks.course.adapting import CellData, adapted
from cardlib.checks.course.course_file import Course
from cardlib.checks.kit import notebook_names, read_notebook
from cardlib.checks.rules import COURSE_VARIABLE

ASSIGNMENT = "assignment.ipynb"
COURSE_COPY = "cardlib-course.json"


def hand_out(folder: Path, course: Course | None) -> tuple[list[str], list[str]]:
    """Write the files that are not there yet. Returns their names, and those of the others.

    A folder that is made for a course remembers it, and gets a page for students to read.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; the notebooks need a folder")

    files = _students_notebooks(course or Course({}))
    if course:
        files |= {COURSE_COPY: json.dumps(course.settings, indent=1), "README.md": _read_me()}

    new = [name for name in files if not os.path.lexists(folder / name)]
    folder.mkdir(parents=True, exist_ok=True)
    for name in new:
        (folder / name).write_bytes(files[name].encode())
    return new, [name for name in files if name not in new]


def remembered_course(*folders: Path) -> Course | None:
    """The course of the first of these folders that was handed out for one."""
    for folder in folders:
        path = folder / COURSE_COPY
        if path.is_file():
            try:
                return Course(json.loads(path.read_bytes()), COURSE_VARIABLE)
            except ValueError as error:
                raise ValueError(f"{path} cannot be used: {error}") from None
    return None


def assignment_texts(course: Course) -> list[str]:
    """The assignment's text cells, as this course's students are given them."""
    cells = adapted(read_notebook("assignment")["cells"], course)
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] != "code"]


def _read_me() -> str:
    """The handout's README: set-up from the wheel, and then the kit's sections for students."""
    from importlib.metadata import metadata

    opening = Path(__file__).with_suffix(".md").read_text("utf-8").replace("VERSION", __version__)
    readme = str(metadata("cardlib-notebooks").json["description"])
    _, _, rest = readme.partition("<!--handout-->")
    sections, end, _ = rest.partition("<!--/handout-->")
    if not end:
        raise ValueError("the installed README has lost its <!--handout--> comments")
    return opening + sections


def _students_notebooks(course: Course) -> dict[str, str]:
    """The text of each notebook that a student is given, by its file's name."""
    notebooks = {}
    for name in notebook_names():
        notebook = read_notebook(name)
        if name == "assignment":
            notebook["cells"] = adapted(notebook["cells"], course)
        _prepare_to_be_done(notebook["cells"])
        notebooks[f"{name}.ipynb"] = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return notebooks


def _prepare_to_be_done(cells: list[CellData]) -> None:
    """Hide what the student is to predict, and let nbval fail a lesson that is not finished."""
    for cell in cells:
        if cell.get("id") == "finish":  # our own copy, being undone, is expected to raise here
            cell.update(outputs=[], execution_count=None, metadata={"deletable": False})
    for question, answer in pairwise(cells):
        if question["cell_type"] == "markdown" and "**Predict" in "".join(question["source"]):
            answer.update(outputs=[], execution_count=None)
