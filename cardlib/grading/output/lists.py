"""The lists of a whole class beside grades.csv, each with what the summary says of it."""

from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from cardlib.grading.csv_cells import csv_line, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.hand_marks import name_key
from cardlib.grading.marks.ledger import Ledger
from cardlib.grading.marks.matching import id_key
from cardlib.grading.output.folder import write_whole
from cardlib.grading.output.sheet import Sheet
from cardlib.harness import Rubric, tidy


def write_import(
    folder: Path, sheet: Sheet, rows: list[Row], rubric: Rubric
) -> dict[str, list[str]]:
    shares = [row.why_held_back or (row.score or 0) / rubric.max_score for row in rows]
    filled = sheet.filled(shares)
    write_whole(folder / "import.csv", filled.content)
    column = f"{sheet.title}, out of {tidy(sheet.maximum)}"
    return {
        "import.csv:": [f"Marks written in {column}: {filled.marks_written}."],
        "The import will replace these marks:": filled.replaced,
        "These get no new mark, and are left as they were:": filled.left_out,
        "Matched nobody in the sheet:": sheet.unmatched,
    }


def write_hand_marks_file(out: Path, rows: list[Row], rubric: Rubric, ledger: Ledger) -> list[str]:
    """A sheet to mark on. One that is there may be filled in, so new rows get a new file."""
    path = out / "hand_marks.csv"
    is_the_first = not path.exists()
    lines = [
        csv_line([row.student.id, row.student.name, part, "", rubric.by_hand[part], ""])
        for row in rows
        for part in row.still_to_mark
        if ledger.offer(row.student, part) or is_the_first
    ]
    if not is_the_first:
        path = next(filterfalse(Path.exists, (out / f"hand_marks-{n}.csv" for n in count(2))))
    if lines or is_the_first:
        heading = csv_line(["student_id", "student", "part", "marks", "out_of", "comment"])
        write_whole(path, "".join(["\ufeff", heading, *lines]))
    return [str(path)] if lines else []


def gone(out: Path, students: list[Student]) -> list[str]:
    """Those in the folder's grades.csv who are not among these students."""
    present = {(name_key(student.name), id_key(student.id)) for student in students}
    with suppress(ValueError):  # there is none
        earlier = [(line.text(0), line.text(1)) for line in read_table(out / "grades.csv").lines]
        missing = [
            each for each in earlier[1:] if (name_key(each[0]), id_key(each[1])) not in present
        ]
        return [Student(name, student_id, []).label for name, student_id in missing]
    return []
