"""The CSV files that stand beside grades.csv, and what the summary says of each."""

from pathlib import Path

from cardlib.grading.csv_cells import csv_line, number, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.gradebook import Gradebook, Row
from cardlib.grading.marks.hand_marks import ADJUSTMENT, WHOLE_MARK
from cardlib.grading.marks.ledger import Ledger
from cardlib.grading.marks.matching import ClassList
from cardlib.grading.output.folder import unused_path, write_csv
from cardlib.harness import Rubric

# Whose mark it is, with the old text and the new number.
_Change = tuple[str, str, float | None]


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


def earlier_grades(out: Path) -> list[dict[str, str]]:
    """Read the rows of the folder's grades.csv, if it has one. Excel may have saved it again."""
    path = out / "grades.csv"
    lines = read_table(path).lines if path.exists() else []
    return [dict(zip(lines[0].texts, line.texts, strict=False)) for line in lines[1:]]


def changes(earlier: list[dict[str, str]], gradebook: Gradebook) -> dict[str, list[str]]:
    """Return the sections of the summary that compare a regrade with the earlier grades.csv."""
    rows = gradebook.rows
    class_list = ClassList([row.student for row in rows])
    newcomers = dict(enumerate(rows)) if earlier else {}
    missing = []
    marks = []
    totals: list[_Change] = []
    for cells in earlier:
        student = Student(cells.get("student", ""), cells.get("student_id", ""), uploads=[])
        old = cells.get("score", "")
        has_an_id = student.id and "E+" not in student.id  # Excel rounds a long id to 1.2E+11
        found = class_list.find(student.id if has_an_id else student.name, student.name)
        if len(found) == 1:
            newcomers.pop(found[0], None)
            row = rows[found[0]]
            totals.append((student.label, old, row.score))
            if number(old) == row.score:
                marks += _other_marks(cells, row, gradebook.rubric)
        else:
            missing.append(student.label)
            totals.append((student.label, old, None))
    totals += [(row.student.label, "", row.score) for row in newcomers.values()]

    return {
        "These totals differ from those in the earlier grades.csv:": _differing(totals),
        "These marks differ too, though their totals do not:": _differing(marks),
        "In the earlier grades.csv, and not in this one:": missing,
    }


def _other_marks(cells: dict[str, str], row: Row, rubric: Rubric) -> list[_Change]:
    """Pair each mark in an earlier row with today's. It may have been typed there."""
    parts = filter(cells.get, (*rubric.marks, *rubric.by_hand, ADJUSTMENT, WHOLE_MARK))
    return [(f"{row.student.label}, {part}", cells[part], row.mark_in(part)) for part in parts]


def _differing(pairs: list[_Change]) -> list[str]:
    """Give a line of the summary to each mark that is not what it was."""
    return [
        f"{who}: {old or 'no mark'} becomes {'no mark' if new is None else new}"
        for who, old, new in pairs
        if (bool(old) if new is None else number(old) != new)
    ]
