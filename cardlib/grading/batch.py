"""Grade a whole class by a rubric, on every core."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cardlib.grading.download.files import open_files
from cardlib.grading.download.layouts import CANVAS, MOODLE
from cardlib.grading.download.roster import find_students
from cardlib.grading.marks.gradebook import Gradebook, Row
from cardlib.grading.marks.hand_marks import read_hand_marks
from cardlib.grading.marks.ledger import LEDGER, Ledger, read_ledger
from cardlib.grading.marks.marking import MarkedFile, Marker
from cardlib.grading.output import class_files
from cardlib.grading.output.folder import UNFINISHED, ResultsFolder, results_in, write_whole
from cardlib.grading.output.lms_feedback import lms_feedback
from cardlib.grading.output.page import feedback_page, marks_explained
from cardlib.grading.output.sheet import Sheet
from cardlib.grading.run.job import INTERRUPTED
from cardlib.grading.run.pool import on_every_core, stopping_on_a_signal
from cardlib.harness import AssignmentSpec

_HELD_BACK = "Held back from import.csv and feedback.zip until you confirm these hand marks:"


def grade_class(
    path: Path,
    out: Path,
    spec: AssignmentSpec,
    adjust: Sequence[Path] = (),
    sheet: Path | None = None,
    column: str | None = None,
    progress: bool = False,
) -> Gradebook:
    """Mark every submission in `path`, and write the results to the folder `out`."""
    _check_the_folder(path, out, spec, has_hand_marks=bool(adjust))
    if column and not sheet:
        raise ValueError("--column names a column of the sheet, so it needs --sheet")

    with open_files(path) as (files, set_aside):
        # Read all the input first, so that a mistake in it is found before anything is written.
        marker = Marker(spec)
        layout, students, unowned = find_students(files, marker.classifier)
        if not students:
            raise ValueError(f"{path} holds no submissions")
        hand_marks, unread = read_hand_marks(adjust, students, spec.rubric)
        lms_sheet = Sheet(sheet, column, students) if sheet else None
        ledger = Ledger(adjust, out, spec.name)

        # Each row says "interrupted" until its student is marked.
        rows = [
            Row(student, MarkedFile(student.uploads[0], INTERRUPTED), given, spec.rubric)
            for student, given in zip(students, hand_marks, strict=True)
        ]
        gradebook = Gradebook(rows, spec.rubric, layout)
        sections = gradebook.sections
        not_marked = [*set_aside, *(file.path for file in unowned)]
        sections["These files and folders were not marked:"] = sorted(map(str, not_marked))
        sections["These columns of hand marks were not read:"] = unread

        stop = marker.supervisor.stop
        with (
            ResultsFolder(out, gradebook) as results,
            stopping_on_a_signal(stop),
            _saying_what_is_kept(results),
        ):
            earlier = class_files.earlier_grades(out)
            not_returned = _mark_everyone(gradebook, marker, ledger, results, progress)
            if stop.is_set():
                gradebook.interrupted = True
                sections["Grading was stopped:"] = [f"In {out}, {results.what_is_kept}."]
                return gradebook

            sections |= class_files.changes(earlier, gradebook)
            sections[_HELD_BACK] = [
                f"{row.student.label}: {'; '.join(row.unconfirmed)}"
                for row in rows
                if row.unconfirmed
            ]
            sections["Not in feedback.zip, so send their pages yourself:"] = not_returned
            if lms_sheet:
                sections |= lms_sheet.write_import(results.folder, gradebook)
            if aside := results.publish():
                sections["The earlier results are now in:"] = [str(aside)]
            to_mark = class_files.write_hand_marks_file(out, gradebook, ledger)
            sections["Rows to mark by hand are in:"] = to_mark
            write_whole(out / LEDGER, ledger.to_json())
            (out / UNFINISHED).unlink(missing_ok=True)
    return gradebook


def _mark_everyone(
    gradebook: Gradebook, marker: Marker, ledger: Ledger, results: ResultsFolder, progress: bool
) -> list[str]:
    """Mark and save every row. Return the students whose feedback the LMS cannot take back."""
    not_returned = []

    def mark_row(at: int) -> None:
        waiting = gradebook.rows[at]
        marked = marker.mark(waiting.student)
        if marked.outcome is INTERRUPTED:
            return
        row = Row(waiting.student, marked, waiting.hand_marks, gradebook.rubric)
        if outdated := ledger.outdated(row, marked):
            row.unconfirmed += outdated
            row.review_reasons.append(
                f"The hand mark for {', '.join(outdated.values())} may be from before the work "
                "changed, so the score is held back. Read the new page. To confirm the mark, add "
                "a word to its comment. Or change the mark, or delete its line. Then grade again."
            )

        marks = marks_explained(row, marked.outcome, gradebook.rubric)
        page = feedback_page(row, marks, marked)
        returned = lms_feedback(gradebook.layout, row, marks, page)
        if row.unconfirmed:
            returned = None
        elif not returned and gradebook.layout in (CANVAS, MOODLE):
            not_returned.append(f"{row.student.label}: {row.upload.name}")
        results.save(at, row, page, marked.answers, returned)

    results.start()
    try:
        label = "Grading" if progress else ""
        on_every_core(mark_row, range(len(gradebook.rows)), marker.supervisor.stop, label)
    finally:
        results.end_marking()
    return sorted(not_returned)


def _check_the_folder(path: Path, out: Path, spec: AssignmentSpec, has_hand_marks: bool) -> None:
    """Refuse a folder for the results if writing there could lose something."""
    if out.is_file():
        raise ValueError(f"{out} is a file; the results need a folder")
    if out.resolve() == path.resolve():
        raise ValueError("the results need a folder of their own, apart from the submissions")
    notebook = read_ledger(out)["notebook"]
    if notebook not in ("", spec.name):
        raise ValueError(
            f"{out} holds the results of {notebook}, and a results folder is for one notebook "
            f"alone: give {spec.name} a folder of its own"
        )
    # With files of hand marks, nothing typed into grades.csv can be the only copy.
    is_a_regrade = has_hand_marks and (out / "grades.csv").exists()
    if results_in(out) and not is_a_regrade and not (out / UNFINISHED).exists():
        advice = "choose another folder"
        if (out / "hand_marks.csv").exists():  # this folder knows which work a hand mark was for
            advice = f"to grade again, add --adjust {out / 'hand_marks.csv'}, even if it is blank"
        raise ValueError(f"{out} already holds results: {advice}")


@contextmanager
def _saying_what_is_kept(results: ResultsFolder) -> Iterator[None]:
    """Add to an error from the disk what has been saved, and what to do next."""
    try:
        yield
    except OSError as error:
        problem = f"grading stopped ({error})."
        if isinstance(error, PermissionError) and error.filename:
            problem = f"{error.filename} cannot be changed. If it is open in a program, close it."
        advice = f"For now, {results.what_is_kept}. You can run the same command again."
        raise OSError(f"{problem} {advice}") from error
