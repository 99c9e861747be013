"""The copies of the notebooks that a student is given."""

import json
import os
import re
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from cardlib import __version__
from cardlib.checks.course.course_file import Course
from cardlib.checks.course.wording import passages
from cardlib.checks.parts import PARTS
from cardlib.checks.rules import COURSE_VARIABLE, Rules
from cardlib.harness import tidy

ASSIGNMENT = "assignment.ipynb"
COURSE_COPY = "cardlib-course.json"
# A wheel carries the notebooks inside the package; a checkout has them beside it.
_HOMES = [folder / "notebooks" for folder in Path(__file__).parents[2:4]]
_NOTEBOOKS = next(filter(Path.is_dir, _HOMES), _HOMES[0])
# In the assignment's text, what follows from the course stands between two of these comments.
_PASSAGE = re.compile(r"(<!--(\w+)-->(\n?)).*?(\n?<!--/-->)", re.DOTALL)
# main() calls these, so a course that drops one supplies it.
_ROUTINES = ("deal_hands", "sort", "print", "first_player")

CellData = dict[str, Any]


def hand_out(folder: Path, course: Course | None) -> tuple[list[str], list[str]]:
    """Write the files that are not there yet. Returns their names, and those of the others.

    A folder that is made for a course remembers it, and gets a page for students to read.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; the notebooks need a folder")
    files = _students_notebooks(course or Course({}))
    if course:
        files |= {COURSE_COPY: json.dumps(course.settings, indent=1), "README.md": _read_me()}
    new = [name for name in files if not os.path.lexists(folder / name)]
    folder.mkdir(parents=True, exist_ok=True)
    for name in new:
        (folder / name).write_bytes(files[name].encode())
    return new, [name for name in files if name not in new]


def remembered_course(*folders: Path) -> Course | None:
    for path in (folder / COURSE_COPY for folder in folders):
        if path.is_file():
            try:
                return Course(json.loads(path.read_bytes()), COURSE_VARIABLE)
            except ValueError as error:
                raise ValueError(f"{path} cannot be used: {error}") from None
    return None


def trust_the_lessons() -> None:
    """JupyterLab shows a saved widget only in a notebook whose every output it trusts."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for text in _students_notebooks(Course({})).values():
        notary.sign(nbformat.reads(text, as_version=4))


def assignment_texts(course: Course) -> list[str]:
    cells = _adapted(json.loads((_NOTEBOOKS / ASSIGNMENT).read_bytes())["cells"], course)
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] != "code"]


def _read_me() -> str:
    """Set-up from the wheel, and then the sections of the kit's README that a student needs."""
    from importlib.metadata import metadata

    opening = Path(__file__).with_suffix(".md").read_text("utf-8").replace("VERSION", __version__)
    readme = str(metadata("cardlib-notebooks").json["description"])
    wanted = r"(?ms)^## (?:On Google Colab|If something goes wrong)$.*?(?=^## )"
    return f"{opening}\n{''.join(re.findall(wanted, readme))}"


def _students_notebooks(course: Course) -> dict[str, str]:
    notebooks = {}
    for path in sorted(_NOTEBOOKS.glob("*.ipynb")):
        notebook = json.loads(path.read_bytes())
        if path.name == ASSIGNMENT:
            notebook["cells"] = _adapted(notebook["cells"], course)
        _prepare_to_be_done(notebook["cells"])
        notebooks[path.name] = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return notebooks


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


def _adapted(cells: list[CellData], course: Course) -> list[CellData]:
    # A cell is tagged with the parts that it is there for.
    kept = {name for name, marks in course.marks.items() if marks}
    supplied = [name for name in _ROUTINES if name not in kept and "main" in kept]
    needed = set(course.rubric.in_order(kept)) - set(_ROUTINES)

    def stays(cell: CellData) -> bool:
        if part := _part_checked(cell):
            return part in kept
        tags = [tag[len("for-") :] for tag in cell["metadata"].get("tags", []) if tag[:4] == "for-"]
        return not tags or bool(set(tags) & (kept | needed))

    cells, steps = list(filter(stays, cells)), count(1)
    fill_in(cells, course, keep_comments=False)
    for cell in cells:
        cell["source"] = re.sub(r"(?m)^### \d+\.", lambda _: f"### {next(steps)}.", cell["source"])
        if _grade_id(cell) == "setup" and course.settings:
            cell["source"] += _course_code(course, supplied)
        cell["metadata"].get("nbgrader", {}).pop("checksum", None)
        cell["source"] = cell["source"].splitlines(keepends=True)
    return cells


def _course_code(course: Course, supplied: list[str]) -> str:
    lines = ["\n\n# The checks read your course's rules here. Leave this as it is."]
    settings = [f"    {key!r}: {value!r}," for key, value in course.settings.items()]
    lines += [f"{COURSE_VARIABLE} = {{", *settings, "}"]
    for name in (PARTS[part].defines[0] for part in supplied):
        lines.append(f"# Your course gives you {name}, to use in main.")
        lines.append(f"{name} = cardlib.checks.given({name!r}, {COURSE_VARIABLE})")
    return "\n".join(lines)


def _course_passages(course: Course, checks: list[str]) -> dict[str, str]:
    parts = [(PARTS[name].title, course.marks[name]) for name in checks]
    parts += [(f"{_as_text(name)} (marked by hand)", n) for name, n in course.by_hand.items()]
    rows = [f"| {title} | {tidy(marks)} |" for title, marks in parts]
    total = f"| **Total** | **{course.rubric.max_score}** |"
    heading = f"# {_as_text(course.title) or 'Assignment: get the table ready'}"
    if course.due:
        heading += f"\n\n**Due: {_as_text(course.due)}**"
    if course.rules != Rules():
        heading += (
            "\n\nThis assignment has **house rules**. Where it differs from the lessons, it wins."
        )
    marks = "\n".join(["| Part | Marks |", "|:--|--:|", *rows, total])
    if not all(course.marks.values()):
        marks += "\n\nYour course leaves out some of the program: do only the steps on this page. "
        marks += "One that is missing from this table carries no marks, but other steps need it."
    is_marked = "reflection" in map(str.casefold, course.by_hand)
    reflection = "marked by hand" if is_marked else "read, but not marked"
    return {"heading": heading, "marks": marks, "reflection": reflection}


def _prepare_to_be_done(cells: list[CellData]) -> None:
    """Hide what the student is to predict, and let nbval fail a lesson that is not finished."""
    for cell in cells:
        if cell.get("id") == "finish":  # our own copy, being undone, is expected to raise here
            cell.update(outputs=[], execution_count=None, metadata={})
    for question, answer in pairwise(cells):
        if question["cell_type"] == "markdown" and "**Predict" in "".join(question["source"]):
            answer.update(outputs=[], execution_count=None)


def _grade_id(cell: CellData) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def _part_checked(cell: CellData) -> str:
    kind, _, part = _grade_id(cell).partition("_")
    return part if kind == "check" else ""


def _as_text(text: str) -> str:
    """An instructor's words, with nothing in them that Markdown would interpret."""
    text = re.sub(r"[\\`*_\[\]<>&|#~\r\n]", lambda sign: f"&#{ord(sign[0])};", text)
    return text.replace("$", "<span>&#36;</span>")
