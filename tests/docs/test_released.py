"""The notebooks that students and instructors already hold keep working."""

import json
import shutil

import nbformat
import pytest
import record
from support.programs import ROOT, SOLVED, edited, load
from support.submissions import code, graded, listed, notebook, scores

RELEASES = {path.stem: json.loads(path.read_bytes()) for path in ROOT.glob("tests/released/*.json")}
COLUMNS = "student student_id file status score max_score cards deck points deal_card shuffle"
COLUMNS += " deal_hands sort print first_player main contracts test_deck trick note"


@pytest.mark.parametrize(("release", "name"), [(r, name) for r in RELEASES for name in RELEASES[r]])
def test_a_released_notebook_runs(tmp_path, release, name):
    shutil.copy(SOLVED, tmp_path)
    cells = list(map(nbformat.v4.new_code_cell, RELEASES[release][name]))
    record.run(nbformat.v4.new_notebook(cells=cells), tmp_path, allow_errors=True)
    for cell in cells:
        assert any("ename" in out for out in cell.outputs) == cell.source.startswith("# raises")
        if cell.source.startswith("# solved"):
            assert cell.outputs[-1].data["text/plain"].endswith(": passed")
    said = [output.get("data", {}).get("text/plain", "") for c in cells for output in c.outputs]
    assert not any("Nothing to show" in text or "checker error" in text for text in said)
    if name == "assignment_solved":
        assert said[-1].startswith("100 of 100")


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_assignment_is_graded_into_the_same_columns(tmp_path, release):
    cells = list(map(code, RELEASES[release]["assignment_solved"]))
    rows, _ = graded(tmp_path, {"a.ipynb": notebook(cells)})
    assert (scores(rows), listed(rows), rows["a"]["note"]) == ({"a": "100"}, {}, "")
    assert " ".join(rows["a"]).startswith(COLUMNS)


ABOVE = """import random
from dataclasses import dataclass
from enum import Enum
from cardlib import *
from cardlib.checks import check_exercise
from cardlib.deck import FACE_NAMES as FACES, FRESH_ORDER as cards
Seat = Enum("Seat", "NORTH")
"""
# Each exercise's last line, and an edit that spoils its printed solution.
SLIPS = [
    ("Seat", "WEST = 4", "WEST = 3"),
    ("is_red", "or is_heart", "and is_heart"),
    ("Play", "frozen=True", ""),
    ("Play", "card.points", "card.value"),
    ('Pile, "constructor"', "list(cards)", "cards"),
    ('Pile, "methods"', "cards[self.count]", "cards[self.count - 1]"),
    ('Pile, "contract"', "if self.is_empty():", "if False:"),
    ("test_deal_card", "pile.get_size()", "pile.count"),
    ('Pile, "shuffle"', "randrange(i + 1)", "randrange(i)"),
    ('Pile, "put_back"', "self._c", "self.c"),
    ("ShrinkingPile", "list(cards)", "list(cards); self._count = 0"),
    ("ShrinkingPile", "_cards", "cards"),
    ("sort_by_points", "return sorted(", "hand.reverse(); return sorted("),
    ("show", "{suit:<9}{value:<7}", "{suit:<11}{value:<5}"),
    ("main", "deck.shuffle_card()", "pass"),
    ("holder", "return player", "return player - 1"),
]


@pytest.mark.parametrize(("exercise", "old", "new"), SLIPS)
def test_a_released_exercise_still_fails_a_wrong_answer(exercise, old, new):
    cells = [
        cell for release in sorted(RELEASES) for each in RELEASES[release].values() for cell in each
    ]
    solved = [
        cell for cell in cells if cell.endswith(f"({exercise})") and cell.startswith("# solved")
    ]
    source = edited(
        (old, new), ("\ncheck_exercise", "\nreport = check_exercise"), source=solved[-1]
    )
    assert load(ABOVE + source)["report"].results[0].status in ("failed", "crashed")
