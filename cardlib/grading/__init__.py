"""From a class's submissions to marks, feedback and the LMS. The rest of it knows no cards.

Each submission's process imports this file too, so the heavy imports wait inside the functions.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardlib.grading.marks.gradebook import Gradebook

__all__ = ["grade"]


def grade(
    path: str | Path,
    out: str | Path,
    *,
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
    from cardlib.checks.course.card_spec import CardSpec
    from cardlib.checks.course.course_file import Course
    from cardlib.grading.batch import grade_class

    files = [adjust] if isinstance(adjust, str | Path) else adjust or []
    return grade_class(
        _path(path),
        _path(out),
        CardSpec(Course.read(_path(course) if course else None)),
        adjust=list(map(_path, files)),
        sheet=_path(sheet) if sheet else None,
        column=column,
        progress=progress,
    )


def _path(text: str | Path) -> Path:
    return Path(text).expanduser()
