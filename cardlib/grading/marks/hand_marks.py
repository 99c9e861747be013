"""Read the markers' files: overrides, by-hand parts, adjustments and comments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from cardlib.grading.csv_cells import number, read_table
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.matching import id_key, names_agree
from cardlib.harness import Rubric, tidy

ADJUSTMENT, WHOLE_MARK = "adjustment", "total"
_COLUMNS = ("student_id", "student", "part", "marks", "comment")


@dataclass
class HandMarks:
    marks: dict[str, float] = field(default_factory=dict)
    # Each with its part, or with none.
    comments: list[tuple[str, str]] = field(default_factory=list)
    # The whole mark, in place of the sum of the parts.
    total: float | None = None


def read_hand_marks(
    paths: Sequence[Path], students: list[Student], rubric: Rubric
) -> list[HandMarks]:
    """One for each student. A ValueError names the line that is wrong."""
    most = {**rubric.marks, **rubric.by_hand, ADJUSTMENT: rubric.max_score}
    has_a_part_called_total = WHOLE_MARK in map(str.casefold, most)
    if not has_a_part_called_total:
        most[WHOLE_MARK] = rubric.max_score
    found = [HandMarks() for _ in students]
    keys = [(id_key(student.id), name_key(student.name)) for student in students]
    origins: dict[tuple[int, str], tuple[Path, str]] = {}
    seen: dict[object, Path] = {}
    files = {path.resolve(): path for path in paths}.values()
    for path, where, row in chain.from_iterable(map(_rows, files)):
        try:
            at, (part, marks) = _student(row, keys), _mark(row, most)
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        entry = at, part, marks, row["comment"]
        if entry in seen and not (part == ADJUSTMENT and seen[entry] == path):
            continue
        seen[entry] = path
        if row["comment"]:
            found[at].comments.append((part, row["comment"]))
        if marks is None:
            continue
        first_file, first = origins.setdefault((at, part), (path, where))
        earlier = found[at].marks.setdefault(part, marks)
        if first != where and part == ADJUSTMENT and first_file == path:
            found[at].marks[part] = tidy(earlier + marks)
        elif first != where and (earlier != marks or part == ADJUSTMENT):
            who = students[at].id or students[at].name
            raise ValueError(f"{where} gives {who} {marks} for {part}, but {first} gives {earlier}")
    if not has_a_part_called_total:
        for hand in found:
            hand.total = hand.marks.pop(WHOLE_MARK, None)
    return found


def _student(row: dict[str, str], keys: list[tuple[str, str]]) -> int:
    who = row["student_id"] or row["student"]
    wanted, name = id_key(name_key(who)), name_key(who)
    matches = [at for at, key in enumerate(keys) if key[0] and key[0] == wanted]
    if len(matches) > 1:  # a Moodle group's number can be a person's too
        matches = [at for at in matches if keys[at][1] == name_key(row["student"])] or matches
    if len(matches := matches or [at for at, key in enumerate(keys) if key[1] == name]) != 1:
        many = "more than one student" if matches else "no student in the download"
        raise ValueError(f"{who!r} is the id or name of {many}")
    other, own = name_key(row["student"]), keys[matches[0]][1]
    if row["student_id"] and other and other != own and not names_agree(row["student"], own):
        raise ValueError(f"the id {who} is that of {own!r}, not of {row['student']!r}")
    return matches[0]


def _mark(row: dict[str, str], most: dict[str, float]) -> tuple[str, float | None]:
    """The part and its marks. A comment needs neither."""
    parts = {name.casefold(): name for name in most}
    part, text = parts.get(row["part"].casefold(), ""), row["marks"]
    if not part and (row["part"] or text):
        raise ValueError(f"there is no part {row['part']!r}; the parts are {', '.join(most)}")
    if not text:
        return part, None
    least = -most[part] if part == ADJUSTMENT else 0
    if (marks := number(text)) is None or not least <= marks <= most[part]:
        raise ValueError(f"the marks for {part} must be from {least} to {most[part]}, not {text!r}")
    return part, tidy(marks)


def _rows(path: Path) -> Iterator[tuple[Path, str, dict[str, str]]]:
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
            yield path, where, row


def name_key(text: str) -> str:
    # grades.csv puts a ' before what a spreadsheet would take for a formula.
    return normalize("NFC", re.sub(r"'(?=[\s\"]*[=+\-@])", "", text)).casefold()
