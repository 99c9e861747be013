"""Grade a whole class by a rubric, on every core."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm

from cardlib.grading.feedback import feedback, page
from cardlib.grading.files import open_files
from cardlib.grading.gradebook import Gradebook, Row
from cardlib.grading.hand_marks import read_hand_marks
from cardlib.grading.job import ENDINGS, INTERRUPTED
from cardlib.grading.marking import mark
from cardlib.grading.results import Results, earlier_results
from cardlib.grading.returning import returned
from cardlib.grading.roster import find_students
from cardlib.grading.sheet import Sheet
from cardlib.grading.supervisor import Supervisor
from cardlib.grading.survey import Survey
from cardlib.harness.report import tidy
from cardlib.harness.rubric import Rubric


def grade_class(
    path: Path,
    out: Path,
    rubric: Rubric,
    adjust: Sequence[Path] = (),
    sheet: Path | None = None,
    column: str | None = None,
    progress: bool = False,
) -> Gradebook:
    if out.is_file():
        raise ValueError(f"{out} is a file; the results need a folder")
    if out.resolve() == path.resolve():
        raise ValueError("the results need a folder of their own, apart from the submissions")
    earlier = earlier_results(out)
    # With files of hand marks, nothing typed into grades.csv can be the only copy.
    if earlier and not (adjust and out / "grades.csv" in earlier):
        raise ValueError(f"{out} already holds results: choose another folder, or move them")
    if column and not sheet:
        raise ValueError("--column names a column of the sheet, so it needs --sheet")
    with open_files(path) as files:
        survey, supervisor = Survey(rubric), Supervisor(rubric)
        layout, students, nobodys = find_students(files, survey)
        if not students:
            raise ValueError(f"{path} holds no submissions")
        hands = read_hand_marks(adjust, students, rubric)
        export = Sheet(sheet, column, students) if sheet else None
        waiting = zip(students, hands, strict=True)
        rows = [Row.of(who, who.uploads[0], INTERRUPTED, hand, rubric) for who, hand in waiting]
        gradebook = Gradebook(rows, rubric, layout)
        gradebook.sections["Taken to be nobody's:"] = [str(file.path) for file in nobodys[:10]]
        results = Results(out, gradebook)

        def grade_student(at: int) -> None:
            marked = mark(students[at], supervisor, survey, rubric)
            if marked.outcome is not INTERRUPTED:
                row = Row.of(students[at], marked.upload, marked.outcome, hands[at], rubric)
                row.doubts[:0] = marked.doubts
                row.remarks += marked.remarks
                marks = feedback(row, marked.outcome, hands[at], rubric)
                html = page(row, marks, marked.submission.reflection, marked.answers)
                results.save(at, row, html, marked.answers, returned(layout, row, marks, html))

        with _stopping_on_a_signal(supervisor.stop):
            try:
                try:
                    _for_each(grade_student, len(students), supervisor.stop, progress)
                finally:
                    results.finish(is_whole=not supervisor.stop.is_set())
                if export and not gradebook.interrupted:
                    _fill(export, gradebook, results, rubric)
            except OSError as error:
                raise OSError(
                    f"grading stopped ({error}); grades.csv in {out} holds the marks that were done"
                ) from error
    return gradebook


def _fill(sheet: Sheet, gradebook: Gradebook, results: Results, rubric: Rubric) -> None:
    scores = [None if row.still_to_mark else row.score for row in gradebook.rows]
    shares = [None if score is None else score / rubric.max_score for score in scores]
    content, filled = sheet.filled(shares)
    results.write("import.csv", content)
    gradebook.sections |= {
        "Handed in nothing that matches, so left as they were:": sheet.absent,
        "Matched nobody in the sheet:": sheet.unmatched,
        "import.csv:": [
            f"{filled} marks in {sheet.title}, out of {tidy(sheet.maximum)}. "
            f"Left out for want of a whole mark: {shares.count(None)}."
        ],
    }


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
        for ending in (signal.SIGINT, *ENDINGS) if is_main else ():
            # Under nohup, a closed terminal is to be ignored.
            if (earlier := signal.getsignal(ending)) != signal.SIG_IGN:
                signal.signal(ending, lambda *_: stop.set())
                undo.callback(signal.signal, ending, earlier or signal.SIG_DFL)
        yield
