"""From a class's submissions to marks, feedback and the LMS. The rest of it knows no cards.

Each submission's process imports this file too, so the heavy imports wait inside the functions.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from cardlib.grading.marks.gradebook import Gradebook
    from cardlib.harness import AssignmentSpec

__all__ = ["class_progress", "grade"]


def grade(
    path: str | Path,
    out: str | Path,
    *,
    notebook: str = "assignment",
    course: str | Path | None = None,
    adjust: str | Path | Iterable[str | Path] | None = None,
    sheet: str | Path | None = None,
    column: str | None = None,
    progress: bool = True,
) -> "Gradebook":
    """Mark a zip, a folder or one file, as `cardlib grade` does with the same options.

    This runs students' code with your permissions: it is not a security sandbox.
    In a script, call it under `if __name__ == "__main__":`.
    """
    from cardlib.grading.batch import grade_class

    files = [adjust] if isinstance(adjust, str | Path) else adjust or []
    return grade_class(
        _path(path),
        _path(out),
        _spec(notebook, _path(course) if course else None),
        adjust=list(map(_path, files)),
        sheet=_path(sheet) if sheet else None,
        column=column,
        progress=progress,
    )


def class_progress(path: str | Path, *, progress: bool = True) -> "pd.DataFrame":
    """Run the lessons, practice and project in a download, as `grade` would, and give no marks.

    The DataFrame has a row for each student and exercise, whose `status` is "passed", "mistake",
    "waiting" or "not started". A file that is of no use has a row that says why, as "not used".
    """
    import pandas as pd

    from cardlib.checks.course.notebook_spec import notebook_specs
    from cardlib.grading.progress import Entry, class_entries

    entries = class_entries(_path(path), notebook_specs().values(), progress)
    return pd.DataFrame(entries, columns=Entry._fields)


def _spec(notebook: str, course: Path | None) -> "AssignmentSpec":
    """Choose what to mark by. A ValueError says what is wrong with the choice."""
    from cardlib.checks.course.card_spec import CardSpec
    from cardlib.checks.course.course_file import Course
    from cardlib.checks.course.notebook_spec import notebook_specs

    if notebook == CardSpec.name:
        return CardSpec(Course.read(course))
    specs = notebook_specs()
    if notebook not in specs:
        names = ", ".join([CardSpec.name, *specs])
        raise ValueError(f"there is no notebook {notebook!r} to mark; choose one of {names}")
    if course:
        raise ValueError(
            f"--course is for the assignment alone: {notebook} always has the standard rules, "
            "and one mark an exercise"
        )
    return specs[notebook]


def _path(text: str | Path) -> Path:
    return Path(text).expanduser()
