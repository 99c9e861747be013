"""Grade a whole class by a rubric, on every core."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm

from cardlib.grading.download.classifier import Classifier
from cardlib.grading.download.files import open_files
from cardlib.grading.download.layouts import CANVAS, MOODLE
from cardlib.grading.download.roster import find_students
from cardlib.grading.marks.gradebook import Gradebook, Row
from cardlib.grading.marks.hand_marks import read_hand_marks
from cardlib.grading.marks.ledger import LEDGER, Ledger
from cardlib.grading.marks.marking import Marked, mark
from cardlib.grading.output import lists
from cardlib.grading.output.folder import UNFINISHED, ResultsFolder, results_in, write_whole
from cardlib.grading.output.lms_feedback import lms_feedback
from cardlib.grading.output.page import feedback_page, marks_explained
from cardlib.grading.output.sheet import Sheet
from cardlib.grading.run.job import ENDINGS, INTERRUPTED
from cardlib.grading.run.supervisor import Supervisor
from cardlib.harness import AssignmentSpec


def grade_class(
    path: Path,
    out: Path,
    spec: AssignmentSpec,
    adjust: Sequence[Path] = (),
    sheet: Path | None = None,
    column: str | None = None,
    progress: bool = False,
) -> Gradebook:
    _check_the_folder(path, out, has_hand_marks=bool(adjust))
    if column and not sheet:
        raise ValueError("--column names a column of the sheet, so it needs --sheet")
    with open_files(path) as files:
        rubric, classifier, supervisor = spec.rubric, Classifier(spec), Supervisor(spec)
        layout, students, nobodys = find_students(files, classifier)
        if not students:
            raise ValueError(f"{path} holds no submissions")
        hands = read_hand_marks(adjust, students, rubric)
        export = Sheet(sheet, column, students) if sheet else None
        rows = [
            Row.of(student, Marked(student.uploads[0], INTERRUPTED), hand, rubric)
            for student, hand in zip(students, hands, strict=True)
        ]
        gradebook = Gradebook(rows, rubric, layout)
        sections, not_returned = gradebook.sections, list[str]()
        sections["Taken to be nobody's:"] = [str(file.path) for file in nobodys[:10]]
        ledger = Ledger([*(file.parent for file in adjust), out])

        def grade_student(at: int) -> None:
            student, hand = students[at], hands[at]
            marked = mark(student, supervisor, classifier, spec)
            if marked.outcome is INTERRUPTED:
                return
            row = Row.of(student, marked, hand, rubric)
            if parts := ledger.outdated(student, marked, hand):
                row.review_reasons.append(
                    f"The hand mark for {', '.join(parts)} may be from before the work changed. "
                    "Check it, and then delete its line or change its marks or comment."
                )
            marks = marks_explained(row, marked.outcome, hand, rubric)
            html = feedback_page(row, marks, marked)
            sent_back = lms_feedback(layout, row, marks, html)
            if not sent_back and layout in (CANVAS, MOODLE):
                not_returned.append(f"{student.label}: {row.upload.name}")
            results.save(at, row, html, marked.answers, sent_back)

        with (
            ResultsFolder(out, gradebook) as results,
            _stopping_on_a_signal(supervisor.stop),
            _saying_what_is_kept(results),
        ):
            sections["In the earlier grades.csv, and not in this one:"] = lists.gone(out, students)
            results.start()
            try:
                _for_each(grade_student, len(students), supervisor.stop, progress)
            finally:
                results.end_marking()
            if supervisor.stop.is_set():
                gradebook.interrupted = True
                sections["Grading was stopped:"] = [f"In {out}, {results.what_is_kept}."]
                return gradebook
            sections["Not in feedback.zip, so send their pages yourself:"] = sorted(not_returned)
            if export:
                sections |= lists.write_import(results.folder, export, rows, rubric)
            if aside := results.publish():
                sections["The earlier results are now in:"] = [str(aside)]
            sections["Rows to mark by hand are in:"] = lists.write_hand_marks_file(
                out, rows, rubric, ledger
            )
            write_whole(out / LEDGER, ledger.saved())
            (out / UNFINISHED).unlink(missing_ok=True)
    return gradebook


def _check_the_folder(path: Path, out: Path, has_hand_marks: bool) -> None:
    if out.is_file():
        raise ValueError(f"{out} is a file; the results need a folder")
    if out.resolve() == path.resolve():
        raise ValueError("the results need a folder of their own, apart from the submissions")
    # With files of hand marks, nothing typed into grades.csv can be the only copy.
    is_a_regrade = has_hand_marks and (out / "grades.csv").exists()
    if results_in(out) and not is_a_regrade and not (out / UNFINISHED).exists():
        raise ValueError(
            f"{out} already holds results: choose another folder or, to grade again, give the "
            "hand marks with --adjust"
        )


@contextmanager
def _saying_what_is_kept(results: ResultsFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"grading stopped ({error})."
        if isinstance(error, PermissionError) and error.filename:
            problem = f"{error.filename} cannot be changed. If it is open in a program, close it."
        advice = f"For now, {results.what_is_kept}. You can run the same command again."
        raise OSError(f"{problem} {advice}") from error


def _for_each(
    work: Callable[[int], None], count: int, stop: threading.Event, progress: bool
) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with (
        tqdm(total=count, desc="Grading", unit=" student", disable=not progress) as bar,
        ThreadPoolExecutor(cores) as pool,
    ):
        waiting = set(futures := [pool.submit(work, at) for at in range(count)])
        while waiting:
            # Windows notices Ctrl-C only between waits.
            finished, waiting = wait(waiting, timeout=0.2, return_when="FIRST_EXCEPTION")
            if any(future.exception() for future in finished):
                stop.set()
            bar.update(0 if stop.is_set() else len(finished))
    for future in futures:
        future.result()


@contextmanager
def _stopping_on_a_signal(stop: threading.Event) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as undo:
        for ending in (signal.SIGINT, *ENDINGS):
            # Under nohup, a closed terminal is to be ignored.
            if is_main and (earlier := signal.getsignal(ending)) != signal.SIG_IGN:
                signal.signal(ending, lambda *_: stop.set())
                undo.callback(signal.signal, ending, earlier or signal.SIG_DFL)
        yield
