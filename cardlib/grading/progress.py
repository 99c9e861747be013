"""How far each student of a class has got, in each notebook that they handed in."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cardlib.grading.download.files import File, open_files
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.roster import Student, find_students
from cardlib.grading.download.submission import Kind, read_submission
from cardlib.grading.marks.marking import Marker
from cardlib.grading.run.job import cells_of
from cardlib.grading.run.pool import on_every_core, stopping_on_a_signal
from cardlib.harness import AssignmentSpec

NOT_USED = "not used"
_STATUSES = {"advice": "passed", "failed": "mistake", "crashed": "mistake", "blocked": "waiting"}
# A file that may hold exercises, and so is named even if its owner has other work.
_MAY_HOLD_EXERCISES = re.compile(r"(?!00_|assignment).*\.(ipynb|zip|rar|7z)", re.IGNORECASE)


class Entry(NamedTuple):
    """One student's standing in one exercise, or a file that could not be used."""

    student: str
    student_id: str
    file: str
    notebook: str = ""
    exercise: str = ""
    status: str = NOT_USED
    message: str = ""
    # Any reason to look at the file, such as a doubt about whose it is.
    note: str = ""


def class_entries(path: Path, specs: Iterable[AssignmentSpec], progress: bool) -> list[Entry]:
    """Run every copy of these notebooks in a download, and name the files that were of no use."""
    entries = []
    # The files that are copies, and the owner of each file.
    copies: set[File] = set()
    owners: dict[File, tuple[Student, Upload]] = {}
    with open_files(path) as (files, _):
        if not files:
            raise ValueError(f"{path} holds no files")
        for spec in specs:
            marker = Marker(spec)
            students = []
            for student in find_students(files, marker.classifier).students:
                own = {each.file: (student, each) for each in student.uploads}
                kinds = {each.file: marker.classifier.kind(each) for each in student.uploads}
                if min(kinds.values()) > Kind.NOT_STARTED:
                    owners = own | owners
                    continue
                # A roster knows the owner best where it has found a copy.
                owners |= own
                copies.update(file for file in kinds if kinds[file] <= Kind.NOT_STARTED)
                students.append(student)
            entries += _run(marker, students, progress)

        have_work = {entry.student for entry in entries}
        for file, (student, upload) in sorted(owners.items(), key=lambda pair: pair[0].path):
            is_missed = student.name not in have_work or _MAY_HOLD_EXERCISES.fullmatch(upload.name)
            if is_missed and file not in copies:
                why = _why(upload)
                entries.append(
                    Entry(student.name, student.id, str(file.path), message=why, note=why)
                )
    return entries


def _run(marker: Marker, students: list[Student], progress: bool) -> list[Entry]:
    """Mark these students' copies of one notebook, on every core."""
    stop = marker.supervisor.stop
    label = marker.classifier.notebook if progress and students else ""
    with stopping_on_a_signal(stop):
        found = on_every_core(lambda student: _entries(marker, student), students, stop, label)
    if stop.is_set():
        raise KeyboardInterrupt
    return sum(found, [])


def _entries(marker: Marker, student: Student) -> list[Entry]:
    """Make an entry for each exercise of a student's best copy, or one that says why not."""
    upload, outcome, *_ = marker.mark(student)
    notes = [*student.review_reasons, *outcome.review_reasons]
    if outcome.failed_statements:
        notes.append(f"Failed to run: {cells_of(outcome.failed_statements)}.")
    entry = Entry(student.name, student.id, str(upload.path), marker.classifier.notebook)
    if not outcome.results:
        why = f"{upload.name} could not be marked. {outcome.reason}"
        return [entry._replace(message=why, note=why)]
    return [
        entry._replace(
            exercise=result.part,
            status=_STATUSES.get(result.status, result.status),
            message=result.explanation.text,
            note=" ".join(notes),
        )
        for result in outcome.results
    ]


def _why(upload: Upload) -> str:
    """Say why a file is of no use."""
    if not upload.file.is_code:
        return f"{upload.name} is not an .ipynb or .py file."
    try:
        read_submission(upload.file)
    except ValueError as reason:
        return f"{upload.name} cannot be read: {reason}."
    return f"{upload.name} is not a lesson with exercises, the practice or the project."
