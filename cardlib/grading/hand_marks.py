"""Read the markers' files: overrides, by-hand parts, adjustments and comments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from cardlib.grading.roster import Student
from cardlib.grading.tables import number, read_table
from cardlib.harness.report import tidy
from cardlib.harness.rubric import Rubric

ADJUSTMENT = "adjustment"
_COLUMNS = ("student_id", "student", "part", "marks", "comment")


@dataclass
class HandMarks:
    marks: dict[str, float] = field(default_factory=dict)
    # Each with its part, or with none.
    comments: list[tuple[str, str]] = field(default_factory=list)


def read_hand_marks(
    paths: Sequence[Path], students: list[Student], rubric: Rubric
) -> list[HandMarks]:
    """One for each student. A ValueError names the line that is wrong."""
    most = {**rubric.marks, **rubric.by_hand, ADJUSTMENT: rubric.max_score}
    parts = {name.casefold(): name for name in most}
    known = defaultdict(list)
    for at, student in enumerate(students):
        for key in {_key(student.id), _key(student.name)} - {""}:
            known[key].append(at)
    found = [HandMarks() for _ in students]
    origins: dict[tuple[int, str], str] = {}
    for where, row in (each for path in paths for each in _rows(path)):
        who, text = row["student_id"] or row["student"], row["marks"]
        by_id = [at for at in known[_key(who)] if _key(students[at].id) == _key(who)]
        if len(matches := by_id or known[_key(who)]) != 1:
            many = "more than one student" if matches else "no student in the download"
            raise ValueError(f"{where}: {who!r} is the id or name of {many}")
        [at], part = matches, parts.get(row["part"].casefold(), "")
        if not part and (row["part"] or text):
            raise ValueError(
                f"{where}: there is no part {row['part']!r}; the parts are {', '.join(most)}"
            )
        if row["comment"] and (part, row["comment"]) not in found[at].comments:
            found[at].comments.append((part, row["comment"]))
        if not text:
            continue
        least = -most[part] if part == ADJUSTMENT else 0
        if (marks := number(text)) is None or not least <= marks <= most[part]:
            raise ValueError(
                f"{where}: the marks for {part} must be from {least} to {most[part]}, not {text!r}"
            )
        first = origins.setdefault((at, part), where)
        if found[at].marks.setdefault(part, tidy(marks)) != tidy(marks):
            earlier = found[at].marks[part]
            raise ValueError(f"{where} gives {who} {text} for {part}, but {first} gives {earlier}")
    return found


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    lines = iter(read_table(path).lines)
    for heading in lines:  # a title may stand above it
        names = [text.casefold().replace(" ", "_") for text in heading.texts]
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
        if any(line.texts[len(names) :]):
            raise ValueError(
                f"{where} has more cells than headings: put quotes round any with a comma"
            )
        if line.texts != heading.texts:  # as when two files have been joined
            yield where, dict.fromkeys(_COLUMNS, "") | dict(zip(names, line.texts, strict=False))


def _key(text: str) -> str:
    # grades.csv puts a ' before what a spreadsheet would take for a formula.
    return normalize("NFC", re.sub(r"'(?=[\s\"]*[=+\-@])", "", text)).casefold()
