import re

import pytest
from programs import ROOT, load, read

from cardlib.checks import check_exercise
from cardlib.checks.exercises import EXERCISES

LESSONS = [read(path) for path in sorted((ROOT / "notebooks").glob("0[1-6]*.ipynb"))]
CELLS = {cell.id: cell for lesson in LESSONS for cell in lesson.cells}
TYPICAL_SLIPS = {
    "is_red": ("card.suit == CardSuitType.HEART", "CardSuitType.HEART"),
    "card_code": ("card.value)}", "str(card.value)[0])}"),
    "build_suit": ("15", "14"),
    "peek": ("count - 1", "count"),
    "swap": ("cards[i], cards[j] = cards[j], cards[i]", "cards[i] = cards[j]; cards[j] = cards[i]"),
    "count_unmoved": ("    return", "        return"),
    "player_for": (" + 1", ""),
    "hand_points": ("card.points", "card.value"),
    "sort_by_points": ("-card", "card"),
    "holder": (", start=1", ""),
    "neighbours_together": ("abs", ""),
    "pattern": (", reverse=True", ""),
}


def verdict(name, source):
    function = load(f"from cardlib import CardSuitType, CardType\n{source}")[name]
    return check_exercise(function).to_frame().iloc[0]


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_tells_blank_from_wrong_from_right(name):
    assert "not started" in CELLS[f"exercise_{name}"].outputs[0].data["text/plain"]
    folded = CELLS[f"solution_{name}"].source
    assert "Hint" in folded
    [solution] = re.findall(r"(?s)```python\n(.*?)```", folded)
    assert verdict(name, solution)["status"] == "passed"
    wrong = verdict(name, solution.replace(*TYPICAL_SLIPS[name]))
    assert wrong["status"] == "failed"
    assert EXERCISES[name].cause in wrong["message"]


def test_each_lesson_has_two_or_three():
    counts = [sum(cell.id.startswith("exercise") for cell in lesson.cells) for lesson in LESSONS]
    assert len(counts) == 6
    assert set(counts) <= {2, 3}


def test_something_else_is_refused():
    with pytest.raises(ValueError, match="exercise's function"):
        check_exercise(3)
