"""The practice and the project, and the means to run a changed answer as a student would."""

import re

import nbformat

from cardlib.checks.problems.declared import problems_in
from support.programs import ROOT, edited, load, read

NAMES = ("practice", "project")
SOLVED = {name: ROOT / "notebooks" / "instructor" / f"{name}_solved.ipynb" for name in NAMES}
BLANK = {name: ROOT / "notebooks" / f"{name}.ipynb" for name in NAMES}
CELLS = {name: {cell.id: cell.source for cell in read(SOLVED[name]).cells} for name in NAMES}
# Each problem's title, by the key that its cells' ids end with.
TITLES = {
    name: {
        key.removeprefix("check_"): re.search(r'@problem\(\s*"(.*?)"', source)[1]
        for key, source in CELLS[name].items()
        if key.startswith("check_")
    }
    for name in NAMES
}
# The cells of a notebook that holds the solved project, and then the game.
WHOLE_GAME = [
    "\n\n".join(
        source
        for key, source in CELLS["project"].items()
        if key.startswith(("setup", "lowest", "answer_")) and not key.startswith("lowest_")
    ),
    "from cardlib.widgets import play\n\nplay(play_game, my_strategy)",
]


def home(key):
    return next(name for name in NAMES if key in TITLES[name])


def answer(key, *edits):
    return edited(*edits, source=CELLS[home(key)][f"answer_{key}"])


def student(name, last="", **answers):
    """A notebook's variables after its definitions and answers have run, with these in place."""
    cells = CELLS[name] | {f"answer_{key}": source for key, source in answers.items()}
    supplied = problems_in(name)[next(iter(TITLES[name].values()))].supplied
    work = [source for key, source in cells.items() if key.startswith("answer_")]
    return load("\n\n".join([supplied, *work, last]) + "\n")


def verdict(notebook, key):
    return eval(f"verdict({TITLES[home(key)][key]!r})", notebook)


def attempt(key, *edits, **answers):
    """The report on a problem whose solution has these edits."""
    return verdict(student(home(key), **{key: answer(key, *edits)}, **answers), key)


def copy_of(name, *edits, only=None):
    """The text of a students' copy with every answer in it, or `only` these, after some edits."""
    notebook = read(BLANK[name])
    for cell in notebook.cells:
        if cell.id.startswith("answer_") and (only is None or cell.id[7:] in only):
            cell.source = CELLS[name][cell.id]
    for old, new in edits:
        assert any(old in cell.source for cell in notebook.cells), old
        for cell in notebook.cells:
            cell.source = cell.source.replace(old, new)
    return nbformat.writes(notebook)
