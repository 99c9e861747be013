"""Derive the students' copy of each solved notebook, and run the notebooks to store their outputs.

Usage: python notebooks/instructor/record.py [NOTEBOOK ...]   (all of them by default)
"""

import re
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbgrader import preprocessors

from cardlib.checks.course.adapting import fill_in
from cardlib.checks.course.course_file import Course
from cardlib.checks.parts import PARTS
from cardlib.widgets.saving import WIDGET_MIME_TYPE

NOTEBOOKS = Path(__file__).resolve().parents[1]
SOLVED = NOTEBOOKS / "instructor" / "assignment_solved.ipynb"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def run(notebook: NotebookNode, folder: Path, allow_errors: bool = False) -> None:
    # With no folders to search, "python3" is this Python and never a stale kernel spec.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    NotebookClient(
        notebook,
        km=kernel,
        allow_errors=allow_errors,
        coalesce_streams=True,
        record_timing=False,
    ).execute(cwd=folder, cleanup_kc=True)


def record(notebook: NotebookNode, folder: Path) -> None:
    run(notebook, folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # Without its live view, a widget is shown as what is stored beside it.
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
            if "traceback" in output:  # a library's frames name folders of this computer
                output.traceback = [part for part in output.traceback if not _in_a_file(part)]


def _in_a_file(frame: str) -> bool:
    return re.sub(r"\x1b\[[\d;]*m", "", frame).startswith("File ")


def apply_rubric(solved: NotebookNode) -> None:
    """Copy the marks and rules in PARTS to the assignment's text and to nbgrader's metadata."""
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id", "") for cell in solved.cells]
    checks = [name.removeprefix("check_") for name in ids if name.startswith("check_")]
    if unmatched := set(checks) ^ set(PARTS):
        raise ValueError(f"these need both a row in PARTS and a check cell: {sorted(unmatched)}")
    fill_in(solved.cells, Course({}), keep_comments=True)


def derive(solved: NotebookNode) -> NotebookNode:
    """The students' copy: no solutions, hidden tests or outputs."""
    blank = deepcopy(solved)
    for step in (
        preprocessors.LockCells(),
        # nbgrader's own stub raises, which would stop Run All at the first unfinished part.
        preprocessors.ClearSolutions(
            code_stub={"python": "pass  # YOUR CODE HERE"},
            enforce_metadata=False,  # only the assignment has nbgrader's metadata
        ),
        preprocessors.ClearOutput(),
        preprocessors.ClearHiddenTests(),
        preprocessors.ComputeChecksums(),
        preprocessors.CheckCellMetadata(),
    ):
        blank, _ = step.preprocess(blank, {})
    blank.metadata = nbformat.from_dict(METADATA)
    for cell in blank.cells:
        if "@problem(" in cell.source or cell is blank.cells[-1]:
            cell.metadata.deletable = False
    return blank


def main(paths: list[Path]) -> None:
    # The views of a class read the other notebooks, so they come last.
    others = sorted(SOLVED.parent.glob("*.ipynb"), key=lambda path: "_solved" not in path.stem)
    for path in paths or [*sorted(NOTEBOOKS.glob("0*.ipynb")), *others]:
        notebook = nbformat.read(path, as_version=4)
        if path == SOLVED:
            apply_rubric(notebook)
        if path.stem.endswith("_solved"):  # first, since its last cell reads the checks there
            nbformat.write(derive(notebook), NOTEBOOKS / path.name.replace("_solved", ""))
        record(notebook, path.parent)
        nbformat.write(notebook, path)
        print(f"Recorded {path.name}")


if __name__ == "__main__":
    main([Path(argument).resolve() for argument in sys.argv[1:]])
