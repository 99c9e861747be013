"""Read the markers' files: overrides, by-hand parts, adjustments and comments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cardlib.grading.csv_cells import Line, number, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.matching import ClassList
from cardlib.harness import Rubric, round_marks

ADJUSTMENT = "adjustment"
WHOLE_MARK = "total"
_COLUMNS = ("student_id", "student", "part", "marks", "out_of", "comment")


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
        self.entries: list[_Entry] = []
        self._who = student.id or student.name

    def add(self, entry: _Entry) -> None:
        """Take in one line. A repeat is ignored, and a contradiction raises ValueError."""
        part = entry.part
        same_part = [each for each in self.entries if each.part == part]
        for each in same_part:
            is_a_repeat = each.marks == entry.marks and each.comment == entry.comment
            if is_a_repeat and not entry.adds_to(each):
                return
        self.entries.append(entry)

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
) -> tuple[list[HandMarks], list[str]]:
    """Read each student's hand marks, and name the markers' own columns, which are not read.

    A ValueError names the line that is wrong.
    """
    most = {**rubric.marks, **rubric.by_hand, ADJUSTMENT: rubric.max_score}
    has_a_part_called_total = WHOLE_MARK in map(str.casefold, most)
    if not has_a_part_called_total:
        most[WHOLE_MARK] = rubric.max_score

    found = list(map(HandMarks, students))
    unread = set()
    class_list = ClassList(students)
    distinct_paths = {path.resolve(): path for path in paths}.values()
    for path in distinct_paths:
        rows = dict(_rows(path, class_list, most))
        # A marker's own column, such as a section, is one that is filled in beside marks.
        known = set(_COLUMNS).union(*(cells for cells in rows.values() if "marks" in cells))
        for where, cells in rows.items():
            unread |= {f"{name}, in {path}" for name in cells.keys() - _COLUMNS}
            row = defaultdict(str, cells)
            try:
                if _is_unfilled(cells, known, rubric):
                    continue
                part, marks = _part_and_marks(row, most, rubric)
                at = _find_student(row, class_list)
            except ValueError as error:
                # This shows a cell that has slid under the wrong heading.
                reading = ", ".join(f"{text!r} under {name}" for name, text in cells.items())
                raise ValueError(f"{where}: {error}. The line has {reading}.") from None
            found[at].add(_Entry(path, where, part, marks, row["comment"]))

    if not has_a_part_called_total:
        for hand_marks in found:
            hand_marks.total = hand_marks.marks.pop(WHOLE_MARK, None)
    return found, sorted(unread)


def _is_unfilled(cells: dict[str, str], known: set[str], rubric: Rubric) -> bool:
    """True for a row of our own sheet to which nothing was added. Any other blank is refused."""
    if "marks" in cells or "comment" in cells:
        return False
    if len(cells) == 1:
        raise ValueError("all of it is in one cell")
    if not {"part", "out_of"} <= cells.keys() <= known:
        raise ValueError("it has nothing under marks or comment")
    part = cells["part"]
    return part in rubric.by_hand and number(cells["out_of"]) == rubric.by_hand[part]


def _find_student(row: dict[str, str], class_list: ClassList) -> int:
    """Find the place in the class of the one student whom a row names, by id or else by name."""
    name = row["student"]
    who = row["student_id"] or name
    matches = class_list.find(who, name)
    if len(matches) != 1:
        many = "more than one student" if matches else "no student in the download"
        raise ValueError(f"{who!r} is the id or name of {many}")

    if row["student_id"] and name and not class_list.is_called(matches[0], name):
        raise ValueError(
            f"the id {who} is that of {class_list.names[matches[0]]!r}, not of {name!r}"
        )
    return matches[0]


def _part_and_marks(
    row: dict[str, str], most: dict[str, float], rubric: Rubric
) -> tuple[str, float | None]:
    """Read a row's part and its marks. A comment needs neither."""
    parts = {name.casefold(): name for name in most}
    part = parts.get(row["part"].casefold(), "")
    text = row["marks"]
    out_of = row["out_of"]
    if not part and (row["part"] or text or out_of):
        raise ValueError(f"there is no part {row['part']!r}; the parts are {', '.join(most)}")
    if number(row["comment"]) is not None:
        raise ValueError("its comment is only a number: move it to marks, or add some words")
    is_for_the_score = part in (ADJUSTMENT, WHOLE_MARK)
    if is_for_the_score and not text and re.match(r"[-+−]?\d", row["comment"]):
        raise ValueError("it has no marks, and its comment begins with a number: move it to marks")
    if out_of and not text and part not in rubric.by_hand:
        raise ValueError("it has something under out_of, but nothing under marks")
    if out_of and number(out_of) != most[part]:
        raise ValueError(f"out_of must be {most[part]} for {part}, and the mark goes under marks")
    if not text:
        return part, None

    least = -most[part] if part == ADJUSTMENT else 0
    marks = number(text)
    if marks is None or not least <= marks <= most[part]:
        raise ValueError(f"the marks for {part} must be from {least} to {most[part]}, not {text!r}")
    return part, round_marks(marks)


def _rows(
    path: Path, class_list: ClassList, most: dict[str, float]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row under the heading: where it is, and its filled cells by heading."""
    lines = read_table(path, is_typed=True).lines
    heading, names = _heading(path, lines)
    for line in lines:
        where = f"{path}, line {line.number}"
        if line.number < heading.number:
            # A title may stand there, but no line that names a student or a part.
            words = _rough_cells(",".join(line.texts))
            if len(words) > 1 and any(word in most or class_list.find(word) for word in words):
                raise ValueError(f"{where} is above the headings: move it below them")
        elif _holds_another_row(line, class_list, most):
            raise ValueError(f"{where} opens a quote that takes in the next line: close it")
        elif any(text and not heading.text(at) for at, text in enumerate(line.texts)):
            raise ValueError(
                f"{where} has more cells than headings: put quotes round any with a comma"
            )
        elif line.texts != heading.texts:  # it comes again where two files have been joined
            yield where, {name: text for name, text in zip(names, line.texts, strict=False) if text}


def _holds_another_row(line: Line, class_list: ClassList, most: dict[str, float]) -> bool:
    """Say whether a cell runs on over a line that names both a student and a part."""
    for text in line.texts:
        for words in map(_rough_cells, text.splitlines()[1:]):
            if most.keys() & words and any(map(class_list.find, words)):
                return True
    return False


def _rough_cells(text: str) -> list[str]:
    """Split a line at every separator, whatever its quotes."""
    return re.findall(r"[^,;\s][^,;\t]*", text.casefold())


def _heading(path: Path, lines: list[Line]) -> tuple[Line, list[str]]:
    """Find the line of headings, and give the name of each column."""
    for line in lines:
        names = [text.casefold().replace(" ", "_") for text in line.texts]
        names = [{"mark": "marks", "comments": "comment"}.get(name, name) for name in names]
        if {"part", "marks"} <= set(names) and {"student_id", "student"} & set(names):
            if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                raise ValueError(f"{path} has two columns called {twice[0]}")
            return line, names
    raise ValueError(f"{path} needs the headings student_id (or student), part, marks and comment")
