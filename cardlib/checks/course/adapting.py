"""Adapt the assignment's cells to a course: its marks, its house rules, and the parts it drops."""

import re
from itertools import count
from typing import Any

from cardlib.checks.course.course_file import Course
from cardlib.checks.course.wording import passages
from cardlib.checks.parts import PARTS
from cardlib.checks.rules import COURSE_VARIABLE, STANDARD_RULES
from cardlib.harness import round_marks

# In the assignment's text, what follows from the course stands between two of these comments.
_PASSAGE = re.compile(r"(<!--(\w+)-->(\n?)).*?(\n?<!--/-->)", re.DOTALL)
# main() calls these, so a course that drops one supplies it.
_ROUTINES = ("deal_hands", "sort", "print", "first_player")

CellData = dict[str, Any]


def fill_in(cells: list[CellData], course: Course, keep_comments: bool) -> None:
    """Write the course's marks and rules into the assignment's cells."""
    checks = list(filter(None, map(_part_checked, cells)))
    texts = passages(course.rules) | _course_passages(course, checks)

    def filled(found: re.Match[str]) -> str:
        text = texts[found[2]]
        return f"{found[1]}{text}{found[4]}" if keep_comments else text

    for cell in cells:
        cell["source"] = _PASSAGE.sub(filled, "".join(cell["source"]))
        if part := _part_checked(cell):
            cell["metadata"]["nbgrader"]["points"] = course.marks[part]
            cell["source"] = re.sub(r'(?<=globals\(\), ")\w+', part, cell["source"])


def adapted(cells: list[CellData], course: Course) -> list[CellData]:
    """The cells that this course's students get, with the steps numbered again."""
    kept = {name for name, marks in course.marks.items() if marks}
    supplied = [name for name in _ROUTINES if name not in kept and "main" in kept]
    needed = set(course.rubric.in_order(kept)) - set(_ROUTINES)

    def stays(cell: CellData) -> bool:
        if part := _part_checked(cell):
            return part in kept
        # A tag such as "for-sort" names a part that the cell is there for.
        tags = cell["metadata"].get("tags", [])
        parts = {tag.removeprefix("for-") for tag in tags if tag.startswith("for-")}
        return not parts or not parts.isdisjoint(kept | needed)

    cells = list(filter(stays, cells))
    fill_in(cells, course, keep_comments=False)

    steps = count(1)
    for cell in cells:
        cell["source"] = re.sub(r"(?m)^### \d+\.", lambda _: f"### {next(steps)}.", cell["source"])
        if _grade_id(cell) == "setup" and course.settings:
            cell["source"] += _course_code(course, supplied)
        cell["metadata"].get("nbgrader", {}).pop("checksum", None)
        cell["source"] = cell["source"].splitlines(keepends=True)
    return cells


def _course_code(course: Course, supplied: list[str]) -> str:
    """What the set-up cell gains: the course's settings, and the routines that it supplies."""
    code = "\n\n# The checks read your course's rules here. Leave this as it is.\n"
    code += f"{COURSE_VARIABLE} = {{\n"
    for key, value in course.settings.items():
        code += f"    {key!r}: {value!r},\n"
    code += "}"

    for part in supplied:
        name = PARTS[part].defines[0]
        code += f"\n# Your course gives you {name}, to use in main."
        code += f"\n{name} = cardlib.checks.given({name!r}, {COURSE_VARIABLE})"
    return code


def _course_passages(course: Course, checks: list[str]) -> dict[str, str]:
    """The assignment's heading, its table of marks, and whether the reflection is marked."""
    heading = f"# {_as_text(course.title) or 'Assignment: get the table ready'}"
    if course.due:
        heading += f"\n\n**Due: {_as_text(course.due)}**"
    if course.rules != STANDARD_RULES:
        heading += (
            "\n\nThis assignment has **house rules**. Where it differs from the lessons, it wins."
        )

    marks = "| Part | Marks |\n|:--|--:|\n"
    for name in checks:
        marks += f"| {PARTS[name].title} | {round_marks(course.marks[name])} |\n"
    for name, most in course.by_hand.items():
        marks += f"| {_as_text(name)} (marked by hand) | {round_marks(most)} |\n"
    marks += f"| **Total** | **{course.rubric.max_score}** |"
    if not all(course.marks.values()):
        marks += "\n\nYour course leaves out some of the program: do only the steps on this page. "
        marks += "One that is missing from this table carries no marks, but other steps need it."

    is_marked = "reflection" in map(str.casefold, course.by_hand)
    reflection = "marked by hand" if is_marked else "read, but not marked"
    return {"heading": heading, "marks": marks, "reflection": reflection}


def _grade_id(cell: CellData) -> str:
    """The name that nbgrader knows a cell by, if any."""
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def _part_checked(cell: CellData) -> str:
    """The part that this cell checks, or an empty text if it is not a check cell."""
    kind, _, part = _grade_id(cell).partition("_")
    return part if kind == "check" else ""


def _as_text(text: str) -> str:
    """An instructor's words, with nothing in them that Markdown would interpret."""
    text = re.sub(r"[\\`*_\[\]<>&|#~\r\n]", lambda sign: f"&#{ord(sign[0])};", text)
    return text.replace("$", "<span>&#36;</span>")
