"""Fill in one column of an LMS's own sheet. Every other cell that is kept keeps its text."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from cardlib.grading.csv_cells import Line, number, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.gradebook import Gradebook
from cardlib.grading.marks.matching import Person, match
from cardlib.grading.output.folder import write_whole

_EXCUSED = ("ex", "n/a", "excused", "exempt")
_NO_MARK = ("", "-", "needs grading")
_CANVAS_COLUMN = re.compile(r"(?P<title>.*?) *\(\d+\)")
_BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?) *\[[^\]:]*: *(?P<points>[\d.,]+)[^\]]*\] *\| *\d+")


class _Form(NamedTuple):
    """What an LMS's sheet holds: a line and a person for each student, and columns for marks."""

    lines: list[Line]
    people: list[Person]
    # The columns that could take marks, each with its maximum.
    columns: dict[int, float | None]
    # How many columns at the left say who a student is. None if every column must go back.
    name_columns: int | None = None
    # Moodle skips a mark above the maximum, and says nothing.
    is_capped: bool = False


class Sheet:
    """An LMS's sheet of marks, with its rows matched to the students of a download."""

    def __init__(self, path: Path, column: str | None, students: list[Student]) -> None:
        """Read the sheet. Raise ValueError if it, its column or its students cannot be made out."""
        self._table = read_table(path)
        heading, form = _recognise(path, self._table.lines)
        self._form = form
        self._column = _choose_column(path, heading, form, column)
        self.title = heading.text(self._column)
        maximum = form.columns[self._column]
        if not maximum:
            raise ValueError(f"{path} gives no maximum above 0 for {self.title!r}")
        self.maximum = maximum

        self._student_of_row, self.unmatched = match(students, form.people)
        if not self._student_of_row:
            raise ValueError(f"no student of the download is in {path}: {self.unmatched[0]}")
        if short := [line for line in form.lines if len(line.cells) <= self._column]:
            raise ValueError(
                f"{path}, line {short[0].number}, stops before the column {self.title!r}"
            )

    def write_import(self, folder: Path, gradebook: Gradebook) -> dict[str, list[str]]:
        """Write import.csv, and return the sections that the summary gives to it."""
        # Each student has a share of the maximum, or a reason for none.
        most = gradebook.rubric.max_score
        shares = [row.why_held_back or (row.score or 0) / most for row in gradebook.rows]
        decimal_mark = self._decimal_mark()
        written = {}
        replaced = []
        left_out = []
        for row, (line, person) in enumerate(zip(self._form.lines, self._form.people, strict=True)):
            who = f"{person.names[0]} ({person.id})"
            old = line.text(self._column)
            student = self._student_of_row.get(row)
            share = shares[student] if student is not None else "no file matches this row"
            if old.casefold() in _EXCUSED:
                share = "excused"
            if isinstance(share, str):
                left_out.append(f"{who}: {share}")
                continue

            if self._form.is_capped:
                share = min(share, 1)
            value = f"{self.maximum * share:.2f}".replace(".", decimal_mark)
            if old.casefold() not in _NO_MARK and number(old) != number(value):
                replaced.append(f"{who}: {old} becomes {value}")
            written[line.number] = value

        write_whole(folder / "import.csv", self._content_with(written))
        column = f"{self.title}, out of {self.maximum:g}"
        return {
            "import.csv:": [f"Marks written in {column}: {len(written)}."],
            "The import will replace these marks:": replaced,
            "These get no new mark, and are left as they were:": left_out,
            "Matched nobody in the sheet:": self.unmatched,
        }

    def _content_with(self, written: dict[int, str]) -> str:
        """Return the sheet, with these marks on the lines that have these numbers.

        Other assignments' columns are left out: an import would undo their newer marks.
        """
        text, separator, lines = self._table
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        out = io.StringIO()
        writer = csv.writer(
            out,
            delimiter=separator,
            lineterminator="\r\n" if "\r" in text else "\n",
            quoting=csv.QUOTE_ALL if text.startswith(f'{mark}"') else csv.QUOTE_MINIMAL,
        )
        for line in lines:
            cells = line.cells.copy()
            if line.number in written:
                cells[self._column] = written[line.number]
            if kept := self._form.name_columns:
                cells = [cell for at, cell in enumerate(cells) if at < kept or at == self._column]
            writer.writerow(cells)
        return mark + out.getvalue()

    def _decimal_mark(self) -> str:
        """Tell from the sheet's own numbers whether it has decimal points or commas."""
        first = min(self._form.columns)
        for line in self._table.lines:
            for text in line.texts[first:]:
                heading = _BLACKBOARD_COLUMN.fullmatch(text)
                figure = heading["points"] if heading else text
                if found := re.fullmatch(r"[\d.,]*\d(?P<mark>[.,])\d\d?", figure):
                    return found["mark"]
        return "," if self._table.separator == ";" else "."


def _recognise(path: Path, lines: list[Line]) -> tuple[Line, _Form]:
    """Find the heading among the first lines, and read the sheet as its LMS lays it out."""
    for at, heading in enumerate(lines[:5]):
        for read in (_canvas, _blackboard, _moodle):
            form = read(heading, lines[at + 1 :])
            if form and not form.columns:
                raise ValueError(
                    f"{path} looks like a Moodle grading worksheet, but no column of grades has "
                    "the same maximum, above 0, beside it in every row"
                )
            if form:
                return heading, form
    raise ValueError(
        f"{path} is not a Canvas gradebook, a Blackboard download or a Moodle grading "
        "worksheet with a column of points"
    )


def _choose_column(path: Path, heading: Line, form: _Form, wanted: str | None) -> int:
    """Find the one column that has the wanted title or, if none is wanted, the only one."""

    def is_wanted(title: str) -> bool:
        short = _CANVAS_COLUMN.fullmatch(title) or _BLACKBOARD_COLUMN.fullmatch(title)
        return not wanted or wanted.strip().casefold() in (title, short and short["title"])

    found = [at for at in form.columns if is_wanted(heading.text(at).casefold())]
    if len(found) != 1:
        problem = "several columns that would do" if found else f"no column called {wanted!r}"
        choices = ", ".join(repr(heading.text(at)) for at in found or form.columns)
        raise ValueError(f"{path} has {problem}; give --column one of {choices}")
    return found[0]


def _canvas(heading: Line, below: list[Line]) -> _Form | None:
    """Read a Canvas gradebook, in which a line with no id gives the maxima."""
    columns = [at for at, text in enumerate(heading.texts) if _CANVAS_COLUMN.fullmatch(text)]
    if "ID" not in heading.texts or not columns:
        return None

    id_at = heading.texts.index("ID")
    lines = [line for line in below if line.text(id_at)]
    points = next((line for line in below if line.text(0) and not line.text(id_at)), Line(0, []))
    people = [Person([", ".join(line.texts[:id_at])], line.text(id_at)) for line in lines]
    name_columns = heading.texts.index("Section") + 1 if "Section" in heading.texts else columns[0]
    return _Form(lines, people, {at: _points(points.text(at)) for at in columns}, name_columns)


def _blackboard(heading: Line, below: list[Line]) -> _Form | None:
    """Read a Blackboard download, whose headings give each column's maximum and number."""
    columns = {}
    for at, text in enumerate(heading.texts):
        if found := _BLACKBOARD_COLUMN.fullmatch(text):
            columns[at] = _points(found["points"])
    if not columns:
        return None

    id_at = heading.texts.index("Username") if "Username" in heading.texts else 2
    people = []
    for line in below:
        name = " ".join(reversed(line.texts[:id_at]))  # the last name stands first
        user = line.text(id_at)
        people.append(Person([name, user], user))
    numbered = [at for at, text in enumerate(heading.texts) if re.search(r"\| *\d+$", text)]
    return _Form(below, people, columns, name_columns=numbered[0])


def _moodle(heading: Line, below: list[Line]) -> _Form | None:
    """Read a Moodle grading worksheet.

    Every heading is translated, so the grade is known by the maximum in the next column.
    """
    identifiers = [re.fullmatch(r"(?P<word>\D+?) *(?P<id>\d+)", line.text(0)) for line in below]
    if not below or not all(identifiers):
        return None

    columns = {}
    for at in range(2, len(heading.cells) - 1):
        maxima = {number(line.text(at + 1)) for line in below}
        are_grades = all(not line.text(at) or number(line.text(at)) is not None for line in below)
        if are_grades and len(maxima) == 1 and all(maxima):
            columns[at] = maxima.pop()

    groups = slice(2, max(columns, default=0))
    people = [
        Person([line.text(1), found.group(), found["word"]], found["id"], line.texts[groups])
        for line, found in zip(below, filter(None, identifiers), strict=True)
    ]
    return _Form(below, people, columns, is_capped=True)


def _points(text: str) -> float | None:
    """Read a maximum. Canvas and Blackboard never give three decimals, so 1,000 is a thousand."""
    return number(re.sub(r"(?<=\d)[.,\s](?=\d{3}\b)", "", text))
