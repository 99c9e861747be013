"""The CSV files that stand beside grades.csv, and what the summary says of each."""

from pathlib import Path

from cardlib.grading.csv_cells import csv_line, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.gradebook import Gradebook
from cardlib.grading.marks.hand_marks import name_key
from cardlib.grading.marks.ledger import Ledger
from cardlib.grading.marks.matching import id_key
from cardlib.grading.output.folder import unused_path, write_csv, write_whole
from cardlib.grading.output.sheet import Sheet
from cardlib.harness import round_marks


def write_import(folder: Path, sheet: Sheet, gradebook: Gradebook) -> dict[str, list[str]]:
    """Write import.csv, and return the sections that the summary gives to it."""
    most = gradebook.rubric.max_score
    shares = [row.why_held_back or (row.score or 0) / most for row in gradebook.rows]
    filled = sheet.filled(shares)
    write_whole(folder / "import.csv", filled.content)
    column = f"{sheet.title}, out of {round_marks(sheet.maximum)}"
    return {
        "import.csv:": [f"Marks written in {column}: {filled.marks_written}."],
        "The import will replace these marks:": filled.replaced,
        "These get no new mark, and are left as they were:": filled.left_out,
        "Matched nobody in the sheet:": sheet.unmatched,
    }


def write_hand_marks_file(out: Path, gradebook: Gradebook, ledger: Ledger) -> list[str]:
    """Write the rows to mark by hand, and list the file if it has any.

    A file that is already there may be filled in, so new rows get a new file.
    """
    path = out / "hand_marks.csv"
    is_the_first = not path.exists()
    if not is_the_first:
        path = unused_path(out, "hand_marks-{}.csv", first=2)

    lines = []
    for row in gradebook.rows:
        for part in row.still_to_mark:
            if ledger.offer(row, part) or is_the_first:
                out_of = gradebook.rubric.by_hand[part]
                lines.append(csv_line([row.student.id, row.student.name, part, "", out_of, ""]))
    if lines or is_the_first:
        write_csv(path, ["student_id", "student", "part", "marks", "out_of", "comment"], lines)
    return [str(path)] if lines else []


def missing_students(out: Path, students: list[Student]) -> list[str]:
    """Name those in the folder's grades.csv who are not among these students."""
    try:
        lines = read_table(out / "grades.csv").lines
    except ValueError:  # there is none
        return []
    earlier = [Student(name=line.text(0), id=line.text(1), uploads=[]) for line in lines[1:]]
    present = {(name_key(each.name), id_key(each.id)) for each in students}
    return [each.label for each in earlier if (name_key(each.name), id_key(each.id)) not in present]
