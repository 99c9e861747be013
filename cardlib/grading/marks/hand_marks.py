"""Read the markers' files: overrides, by-hand parts, adjustments and comments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from cardlib.grading.csv_cells import number, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.matching import id_key, names_agree
from cardlib.harness import Rubric, round_marks

ADJUSTMENT = "adjustment"
WHOLE_MARK = "total"
_COLUMNS = ("student_id", "student", "part", "marks", "comment")


class _Entry(NamedTuple):
    """One line of a marker's file, checked. `where` names the file and the line."""

    path: Path
    where: str
    part: str
    marks: float | None
    comment: str

    def adds_to(self, earlier: "_Entry") -> bool:
        """Say whether this adds to an earlier line: only the adjustments in one file do."""
        return self.part == ADJUSTMENT and self.path == earlier.path


class HandMarks:
    """What the markers have given one student."""

    def __init__(self, student: Student) -> None:
        self.marks: dict[str, float] = {}
        # Each comment follows its part, which may be "".
        self.comments: list[tuple[str, str]] = []
        # The whole mark, in place of the sum of the parts.
        self.total: float | None = None
        self._who = student.id or student.name
        self._entries: list[_Entry] = []

    def add(self, entry: _Entry) -> None:
        """Take in one line. A repeat is ignored, and a contradiction raises ValueError."""
        part = entry.part
        same_part = [each for each in self._entries if each.part == part]
        for each in same_part:
            is_a_repeat = each.marks == entry.marks and each.comment == entry.comment
            if is_a_repeat and not entry.adds_to(each):
                return
        self._entries.append(entry)

        if entry.comment:
            self.comments.append((part, entry.comment))
        if entry.marks is None:
            return
        if part not in self.marks:
            self.marks[part] = entry.marks
            return

        first = next(each for each in same_part if each.marks is not None)
        if entry.adds_to(first):
            self.marks[part] = round_marks(self.marks[part] + entry.marks)
        elif part == ADJUSTMENT or self.marks[part] != entry.marks:
            raise ValueError(
                f"{entry.where} gives {self._who} {entry.marks} for {part}, "
                f"but {first.where} gives {self.marks[part]}"
            )


def read_hand_marks(
    paths: Sequence[Path], students: list[Student], rubric: Rubric
) -> list[HandMarks]:
    """Read each student's hand marks from the files. A ValueError names the line that is wrong."""
    most = {**rubric.marks, **rubric.by_hand, ADJUSTMENT: rubric.max_score}
    has_a_part_called_total = WHOLE_MARK in map(str.casefold, most)
    if not has_a_part_called_total:
        most[WHOLE_MARK] = rubric.max_score

    found = list(map(HandMarks, students))
    ids = [id_key(student.id) for student in students]
    names = [name_key(student.name) for student in students]
    distinct_paths = {path.resolve(): path for path in paths}.values()
    for path in distinct_paths:
        for where, row in _rows(path):
            try:
                at = _find_student(row, ids, names)
                part, marks = _part_and_marks(row, most)
            except ValueError as error:
                raise ValueError(f"{where}: {error}") from None
            found[at].add(_Entry(path, where, part, marks, row["comment"]))

    if not has_a_part_called_total:
        for hand_marks in found:
            hand_marks.total = hand_marks.marks.pop(WHOLE_MARK, None)
    return found


def _find_student(row: dict[str, str], ids: list[str], names: list[str]) -> int:
    """Find the place in the class of the one student whom a row names, by id or else by name."""
    who = row["student_id"] or row["student"]
    who_key = name_key(who)
    given_name = name_key(row["student"])

    wanted_id = id_key(who_key)
    matches = [at for at, each in enumerate(ids) if each and each == wanted_id]
    if len(matches) > 1:  # a Moodle group's number can be a person's too
        matches = [at for at in matches if names[at] == given_name] or matches
    matches = matches or [at for at, name in enumerate(names) if name == who_key]
    if len(matches) != 1:
        many = "more than one student" if matches else "no student in the download"
        raise ValueError(f"{who!r} is the id or name of {many}")

    name = names[matches[0]]
    if row["student_id"] and given_name not in ("", name) and not names_agree(row["student"], name):
        raise ValueError(f"the id {who} is that of {name!r}, not of {row['student']!r}")
    return matches[0]


def _part_and_marks(row: dict[str, str], most: dict[str, float]) -> tuple[str, float | None]:
    """Read a row's part and its marks. A comment needs neither."""
    parts = {name.casefold(): name for name in most}
    part = parts.get(row["part"].casefold(), "")
    text = row["marks"]
    if not part and (row["part"] or text):
        raise ValueError(f"there is no part {row['part']!r}; the parts are {', '.join(most)}")
    if not text:
        return part, None

    least = -most[part] if part == ADJUSTMENT else 0
    marks = number(text)
    if marks is None or not least <= marks <= most[part]:
        raise ValueError(f"the marks for {part} must be from {least} to {most[part]}, not {text!r}")
    return part, round_marks(marks)


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row that has marks or a comment: where it is, and its cells by heading."""
    lines = iter(read_table(path).lines)
    for heading in lines:  # a title may stand above it
        names = [text.casefold().replace(" ", "_") for text in heading.texts]
        names = [{"mark": "marks", "comments": "comment"}.get(name, name) for name in names]
        if {"part", "marks"} <= set(names) and {"student_id", "student"} & set(names):
            break
    else:
        raise ValueError(
            f"{path} needs the headings student_id (or student), part, marks and comment"
        )
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise ValueError(f"{path} has two columns called {twice[0]}")

    for line in lines:
        where = f"{path}, line {line.number}"
        if re.search("[\udc80-\udcff]", "".join(line.texts)):
            raise ValueError(f"{where} is not UTF-8 text: save the file as CSV UTF-8")
        if any(text and not heading.text(at) for at, text in enumerate(line.texts)):
            raise ValueError(
                f"{where} has more cells than headings: put quotes round any with a comma"
            )
        row = defaultdict(str, zip(names, line.texts, strict=False))
        is_a_heading = line.texts == heading.texts  # as when two files have been joined
        if (row["marks"] or row["comment"]) and not is_a_heading:
            yield where, row


def name_key(text: str) -> str:
    """Put a name in the form in which names are compared."""
    # grades.csv puts a ' before what a spreadsheet would take for a formula.
    return normalize("NFC", re.sub(r"'(?=[\s\"]*[=+\-@])", "", text)).casefold()
