"""The lessons' printed solutions, and the means to run a changed one as a student would."""

import re

import nbformat

from support.programs import ROOT, edited, load, read

LESSONS = {path.name: read(path) for path in sorted((ROOT / "notebooks").glob("0[1-6]*.ipynb"))}
CELLS = {cell.id: cell for lesson in LESSONS.values() for cell in lesson.cells}
HOMES = {
    cell.id.removeprefix("exercise_"): name
    for name, lesson in LESSONS.items()
    for cell in lesson.cells
    if cell.id.startswith("exercise_")
}


def block(key, language="python"):
    found = re.search(rf"(?s)```{language}\n(.*?)```", CELLS[f"solution_{key}"].source)
    return found[1] if found else ""


def solution(key):
    """An exercise's printed solution, without the check on its last line."""
    return "\n".join(block(key).splitlines()[:-1]) + "\n"


def lesson_copy(name, *edits):
    """The text of a lesson that holds its printed solutions, after some edits to them."""
    lesson = nbformat.from_dict(LESSONS[f"{name}.ipynb"])
    for cell in lesson.cells:
        if cell.id.startswith("exercise_"):
            cell.source = block(cell.id.removeprefix("exercise_"))
            for old, new in edits:
                cell.source = cell.source.replace(old, new)
    return nbformat.writes(lesson)


def above(key):
    """The code that an exercise builds on, with the exercises before it solved."""
    sources = []
    for cell in LESSONS[HOMES[key]].cells:
        if cell.id == f"exercise_{key}":
            break
        if cell.id.startswith("exercise_"):
            sources.append(solution(cell.id.removeprefix("exercise_")))
        elif cell.id == "earlier":
            sources.append(cell.source)
        elif cell.cell_type == "code":
            sources += re.findall(r"(?m)^(?:import|from|lesson =) .*", cell.source)
    return "\n".join(sources) + "\n"


def answered(key, answer, *edits_above):
    """The notebook's variables after this answer. `report` is what its check gave."""
    check = block(key).splitlines()[-1]
    return load(f"{edited(*edits_above, source=above(key))}{answer}\nreport = {check}")


def attempt(key, *edits):
    """The report under an exercise whose solution has these edits."""
    return answered(key, edited(*edits, source=solution(key)))["report"]


def message(report):
    return "\n".join(report.to_frame()["message"])


def watch_lines(report):
    return re.findall(r"run `(watch\(.*?\))` in a new cell", message(report))


def notebook_with(key, answer):
    """As answered(), but None if the answer's own cell stops with an error, before its check."""
    try:
        load(above(key) + answer)
    except Exception:
        return None
    return answered(key, answer)
