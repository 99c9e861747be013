"""Time `cardlib grade` beside `nbgrader autograde`, and watch its memory."""

import csv
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

sys.path.insert(0, str(Path(__file__).parents[1]))

import psutil
from support.nbgrader_course import make_course, nbgrader
from support.programs import SOLVED

NOTEBOOK = SOLVED.read_text("utf-8")
GRADE = (
    "import sys, cardlib.grading.run.supervisor as s, cardlib.__main__ as m;"
    "s.START_METHOD = sys.argv.pop() or s.START_METHOD; sys.exit(m.main())"
)


def time_nbgrader(folder, students):
    make_course(folder, {f"student{number}": NOTEBOOK for number in range(students)})
    start = time.perf_counter()
    nbgrader(folder, "autograde", "cards")
    return time.perf_counter() - start


def time_cardlib(folder, students, start_method):
    """Seconds, and the peak memory in bytes of all its processes together."""
    with ZipFile(folder / "class.zip", "w", ZIP_DEFLATED) as archive:
        for number in range(1_000, 1_000 + students):
            archive.writestr(f"student_{number}_{number}_assignment.ipynb", NOTEBOOK)
    command = [sys.executable, "-c", GRADE, "grade", "class.zip", "--out", "out", start_method]
    start, peak = time.perf_counter(), 0
    grader = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while grader.poll() is None:
        with suppress(psutil.Error):
            processes = [grader, *grader.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in processes))
        time.sleep(0.1)
    seconds = time.perf_counter() - start
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as stream:
        assert [row["score"] for row in csv.DictReader(stream)] == ["100"] * students
    return seconds, peak


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed library has its bytecode
    with TemporaryDirectory() as scratch:
        theirs = time_nbgrader(Path(scratch), 20) / 20
    print(f"nbgrader, 20 students: {theirs:.2f} s each")
    with TemporaryDirectory() as scratch:
        time_cardlib(Path(scratch), 1, "")  # this writes the bytecode
    for students, start_method in [(20, ""), (200, ""), (200, "spawn")]:
        with TemporaryDirectory() as scratch:
            seconds, peak = time_cardlib(Path(scratch), students, start_method)
        each = seconds / students
        print(
            f"cardlib {start_method}, {students} students: {seconds:.0f} s, {each:.2f} s each, "
            f"{theirs / each:.0f} times as fast, peak {peak / 1e6:.0f} MB"
        )
