"""The lessons' exercises, their hints, and their predictions."""

import json
import re
from itertools import pairwise
from textwrap import indent

import pytest
from programs import ROOT, edited, load, read

from cardlib.__main__ import main
from cardlib.checks import check_exercise
from cardlib.checks.exercises import exercises
from cardlib.widgets import watch

LESSONS = [read(path) for path in sorted((ROOT / "notebooks").glob("0[1-6]*.ipynb"))]
CELLS = {cell.id: cell for lesson in LESSONS for cell in lesson.cells}
KEYS = [name.removeprefix("exercise_") for name in CELLS if name.startswith("exercise_")]
PILE = ["constructor", "methods", "contract", "shuffle", "put_back"]
ABOVE = """import random
from dataclasses import dataclass
from enum import Enum
from cardlib import *
from cardlib.deck import FACE_NAMES as FACES, FRESH_ORDER as cards
Seat = Enum("Seat", "NORTH")
"""
# A slip in each solution, and words of its cause. With no words, the message must give none.
SLIPS = {
    "Seat": ("WEST = 4", "WEST = 3", ""),
    "is_red": ("or is_heart", "and is_heart", "`False` for every card"),
    "Play": ("frozen=True", "", ""),
    "constructor": ("list(cards)", "cards", ""),
    "methods": ("cards[self.count]", "cards[self.count - 1]", ""),
    "contract": ("if self.is_empty():", "if False:", ""),
    "test_deal_card": ("== 2", "<= 2", ""),
    "shuffle": ("spare = self.cards[j]", "spare = self.cards[i]", ""),
    "put_back": ("== len(", "> len(", ""),
    "ShrinkingPile": ("pop()", "pop(0)", ""),
    "heart_points": ("hearts.groupby", "frame.groupby", "every suit"),
    "sort_by_points": ("-card", "card", "fewest points"),
    "show": ("{card.points:>6}", " {card.points}", ""),
    "main": ("sort_cards(hand)", "hand", "does not sort"),
    "neighbours_together": ("abs", "", "falling pairs"),
    "pattern": (", reverse=True", "", "smallest first"),
}
# More slips: the exercise, an edit to its solution, and words of what was seen.
RARER = [
    ("Seat", "(Enum)", "", "ordinary class"),
    ("Play", "@dataclass(frozen=True)", "", "not a dataclass"),
    ("Play", "seat:", "player:", "are `['player', 'card']`"),
    ("Play", "@property", "", "no property"),
    ("Play", "card.points", "card.value", "wrong for this play"),
    ("constructor", "self.count", "count", "no attribute `count`"),
    ("constructor", "len(", "1 + len(", "`count` is wrong"),
    ("methods", "self.count -= 1", "self.count -= one", "NameError"),
    ("contract", "deal_card(self):", "deal_card(self):\n        print()", "no docstring"),
    ("contract", "Post:", "Then", "no post-condition"),
    ("shuffle", "randrange(i + 1)", "randrange(i)", "gave 24"),
    ("put_back", "self._c", "self.c", "not marked as private"),
    ("ShrinkingPile", "list(cards)", "cards", "has changed"),
    ("test_deal_card", "== 2", "== 9, pile", "one of our piles, whose get_size() is"),
    ("sort_by_points", "return sorted(", "hand.reverse(); return sorted(", "changed the list"),
    ("main", "deck.shuffle_card()", "pass", "did not shuffle"),
]
# Exercises of the first release, which are in no lesson now: the body, and words of the cause.
EARLIER = {
    "card_code(card)": ("return str(card.value)", ""),
    "build_suit(suit)": ("return [CardType(suit, 2)]", "one card"),
    "peek(cards, count)": ("return cards[-1]", "ignores `count`"),
    "swap(cards, i, j)": ("cards[i] = cards[j]", "Slot `j` never gets"),
    "count_unmoved(before, after)": ("return before[0].value", ""),
    "player_for(turn)": ("return turn % 4", "from 0"),
    "hand_points(hand)": ("return sum(card.value for card in hand)", "the values"),
    "holder(hands, card)": ("print(1)", "`None` every time"),
}


def block(key, language):
    return re.search(rf"(?s)```{language}\n(.*?)```", CELLS[f"solution_{key}"].source)[1]


def solution(key):
    if key not in PILE:
        return block(key, "python")
    methods = "".join(indent(block(step, "python"), "    ") for step in PILE[: PILE.index(key) + 1])
    return "class Pile:\n" + (
        re.sub(r"self\.(?=c)", "self._", methods) if key == PILE[-1] else methods
    )


def checked(key, source):
    program = load(ABOVE + source)
    return check_exercise(program["Pile"], key) if key in PILE else check_exercise(program[key])


@pytest.mark.parametrize("key", KEYS)
def test_an_exercise_tells_blank_from_wrong_from_right(key):
    stored = CELLS[f"exercise_{key}"].outputs[0].data["text/plain"]
    assert ("failed" if key == "shuffle" else "not started") in stored  # that one is to be mended
    assert checked(key, solution(key)).passed
    *slip, cause = SLIPS[key]
    [wrong] = (report := checked(key, edited(slip, source=solution(key)))).results
    assert wrong.status == "failed"
    assert cause in wrong.cause if cause else wrong.cause == ""
    if key not in ("Seat", "Play"):
        assert "watch(check_exercise(" in repr(report)
        assert "def " in watch(report)._picture.text


@pytest.mark.parametrize(("key", "old", "new", "words"), RARER)
def test_a_rarer_slip_is_described(key, old, new, words):
    [result] = checked(key, edited((old, new), source=solution(key))).results
    assert not result.passed
    assert words in result.saw


def test_a_pile_that_only_counts_does_not_shrink():
    source = solution("contract").replace("Pile", "ShrinkingPile")
    assert "it must shrink" in repr(checked("ShrinkingPile", source))


def test_a_frame_with_a_column_of_players_will_do():
    source = solution("heart_points").rstrip() + ".reset_index()"
    assert checked("heart_points", source).passed


@pytest.mark.parametrize("key", KEYS)
def test_the_second_hint_is_the_solution_shuffled(key):
    lines = [line.strip() for line in block(key, "python").splitlines() if line.strip()]
    mixed = block(key, "text").splitlines()
    assert (sorted(mixed), mixed != lines) == (sorted(lines), True)


@pytest.mark.parametrize("heading", EARLIER)
def test_an_earlier_exercise_is_still_known(heading):
    (body, cause), key = EARLIER[heading], heading.partition("(")[0]
    [wrong] = checked(key, f"def {heading}:\n    {body}").results
    assert wrong.status == "failed"
    assert cause in wrong.cause if cause else wrong.cause == ""


def test_every_exercise_is_tested():
    tested = {*KEYS, *(heading.partition("(")[0] for heading in EARLIER)}
    assert {name.removeprefix("Pile: ") for name in exercises()} == tested


def test_an_array_will_do_for_a_list():
    as_array = ("return sorted(counts, reverse=True)", "return -numpy.sort(-numpy.array(counts))")
    assert checked(
        "pattern", "import numpy\n" + edited(as_array, source=solution("pattern"))
    ).passed


def test_lesson_01_is_tried_on_the_students_own_cards():
    own = "".join(
        f"{c.source}\n" for c in LESSONS[0].cells if re.search("\nclass Card|^def points", c.source)
    )
    assert checked("is_red", own + solution("is_red")).passed
    by_the_rules = ("self.card.points", "points_for(self.card.suit, self.card.value)")
    assert checked("Play", own + edited(by_the_rules, source=solution("Play"))).passed


def test_something_else_is_refused():
    with pytest.raises(ValueError, match="exercise's function"):
        check_exercise(3)
    with pytest.raises(ValueError, match="one of 'constructor'"):
        check_exercise(load("class Pile: pass")["Pile"])


def test_a_students_copy_gives_no_prediction_away(tmp_path):
    main(["start", str(tmp_path), "--no-launch"])
    predictions = 0
    for path in tmp_path.glob("0*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        for (question, answer), (_, after) in pairwise(pairwise(cells)):
            if "**Predict:**" in "".join(question["source"]):
                predictions += 1
                assert (answer["cell_type"], answer["outputs"]) == ("code", [])
                assert after["source"][0].startswith("<details>")
        assert any(cell.get("outputs") for cell in cells)
        read(path)
    assert predictions > 15
