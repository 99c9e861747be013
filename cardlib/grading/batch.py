"""Grade a whole class, on every core."""

import os
import re
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from tqdm import tqdm

from cardlib.grading.feedback import feedback_page, page_names
from cardlib.grading.files import open_files
from cardlib.grading.gradebook import Gradebook, Row
from cardlib.grading.job import Outcome
from cardlib.grading.roster import Student, Upload, find_students
from cardlib.grading.submission import read_submission
from cardlib.grading.supervisor import INTERRUPTED, Supervisor

# Room for a student who hands in every lesson too. More is probably a whole section's folder.
MOST_UPLOADS = 25


def grade(path: str | Path, out: str | Path, *, progress: bool = True) -> Gradebook:
    """Mark a zip, a folder or one file, and write out/grades.csv and out/feedback.

    This runs students' code with your permissions: it is not a security sandbox.
    In a script, call it under `if __name__ == "__main__":`.
    """
    path, out = Path(path), Path(out)
    if out.is_file():
        raise ValueError(f"{out} is a file; the results need a folder")
    if (out / "grades.csv").exists() or (out / "feedback").exists():
        raise ValueError(f"{out} already holds results: choose another folder, or move them")
    if out.resolve() == path.resolve():
        raise ValueError("the results need a folder of their own, apart from the submissions")
    with open_files(path) as files:
        students = find_students(files)
        if not students:
            raise ValueError(f"{path} holds no submissions")
        (out / "feedback").mkdir(parents=True)
        pages = [out / "feedback" / name for name in page_names(students)]
        rows = _grade_all(students, pages, progress)
    gradebook = Gradebook(rows)
    gradebook.write_csv(out / "grades.csv")
    return gradebook


def _grade_all(students: list[Student], pages: list[Path], progress: bool) -> list[Row]:
    supervisor = Supervisor()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with (
        tqdm(total=len(students), desc="Grading", unit=" student", disable=not progress) as bar,
        ThreadPoolExecutor(cores) as pool,
    ):
        futures = [
            pool.submit(_grade_student, supervisor, student, page)
            for student, page in zip(students, pages, strict=True)
        ]
        waiting = set(futures)
        while waiting:
            try:
                # Windows notices Ctrl-C only between waits.
                finished, waiting = wait(waiting, timeout=0.2)
                bar.update(0 if supervisor.stop.is_set() else len(finished))
            except KeyboardInterrupt:
                supervisor.stop.set()
    return [future.result() for future in futures]


def _grade_student(supervisor: Supervisor, student: Student, page: Path) -> Row:
    code = [upload for upload in student.uploads if upload.file.is_code]
    chosen, reflection, notes = (code or student.uploads)[0], "", []
    if not code:
        sent = ", ".join(upload.name for upload in student.uploads[:5])
        outcome = Outcome("unreadable", f"There is no .ipynb or .py file, only {sent}.")
    elif len(code) > MOST_UPLOADS:
        outcome = Outcome("unreadable", f"{len(code)} files is over the limit of {MOST_UPLOADS}.")
    else:
        tries = [(upload, *_grade_file(supervisor, upload, code)) for upload in code]
        # A zero must not hide a file that could not be marked. Ties go to the latest.
        chosen, outcome, reflection = max(tries, key=lambda t: (t[1].score or 0, not t[1].results))
        if len(tries) > 1:
            marks = ", ".join(
                f"{upload.name} ({tried.score if tried.results else tried.status})"
                for upload, tried, _ in tries
            )
            notes.append(f"The highest mark of {len(tries)} files counts. Latest first: {marks}.")
        if any(tried is INTERRUPTED for _, tried, _ in tries):
            outcome = INTERRUPTED
    row = Row.of(student, chosen, outcome, notes)
    if outcome is not INTERRUPTED:
        page.write_text(feedback_page(row, outcome, reflection), "utf-8", errors="replace")
    return row


def _grade_file(supervisor: Supervisor, upload: Upload, code: list[Upload]) -> tuple[Outcome, str]:
    if supervisor.stop.is_set():
        return INTERRUPTED, ""
    try:
        submission = read_submission(upload.file)
    except ValueError as reason:
        return Outcome("unreadable", f"{upload.name} cannot be read: {reason}."), ""
    try:
        return supervisor.run(submission.cells, _modules(code)), submission.reflection
    except (OSError, EOFError) as error:
        return Outcome("crashed", f"Its process could not be started ({error})."), ""


def _modules(code: list[Upload]) -> dict[str, bytes]:
    """The latest of each file that the student's program could import."""
    modules = {}
    for upload in reversed(code):
        if re.fullmatch(r"\w+\.py", upload.name):
            try:
                modules[upload.name] = upload.file.read()
            except ValueError:
                continue  # its own try reports it
    return modules
