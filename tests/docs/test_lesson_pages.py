"""What a lesson's text invites a student to do, done in a real kernel."""

import re

import nbformat
import pytest
import record
from support.programs import ROOT, load, read

from cardlib.checks import check


def cells_of(name):
    return {cell.id: cell for cell in read(ROOT / "notebooks" / f"{name}.ipynb").cells}


def solutions(name):
    """The whole cell of each exercise, as its Solution prints it."""
    cells = [cell for cell in cells_of(name).values() if cell.id.startswith("solution_")]
    return [re.search(r"(?s)```python\n(.*?)```", cell.source)[1] for cell in cells]


def code_holding(cells, words):
    [source] = [c.source for c in cells.values() if c.cell_type == "code" and words in c.source]
    return source


@pytest.mark.parametrize("name", ["02_deck", "03_shuffle", "04_deal", "05_sort", "06_fairness"])
def test_earlier_answers_can_be_pasted_whole(name):
    tools, earlier = [c for c in cells_of(name).values() if c.cell_type == "code"][:2]
    assert earlier.id == "earlier"
    lesson = load("\n".join([tools.source, earlier.source, *solutions("01_cards")]))["lesson"]
    assert lesson.check("suits", "points").passed


def test_the_pandas_questions_have_a_deal_while_deal_hands_is_broken(capsys):
    cells = cells_of("04_deal")
    broken = "def deal_hands(deck):\n    return deck.oops"
    steps = ["Lesson(globals())", "class CardClass", "table = dealer", "deal_frame(dealt_hands)"]
    sources = [code_holding(cells, words) for words in steps]
    assert len(load("\n".join([*sources[:2], broken, *sources[2:]]))["frame"]) == 52
    assert "we use the library's deal" in capsys.readouterr().out


@pytest.mark.parametrize("has_checks", [False, True])
def test_the_module_runs_the_whole_program_or_says_why_not(tmp_path, has_checks):
    cells = cells_of("05_sort")
    module = "\n".join([cells["earlier"].source, *solutions("05_sort")])
    if not has_checks:
        module = re.sub(r"(?m)^lesson\.check.*", "", module)
    (tmp_path / "my_cards.py").write_text(module, "utf-8")
    record.run(nbformat.v4.new_notebook(cells=[cells["module"]]), tmp_path)
    words = "name 'lesson' is not defined" if has_checks else "Player 4 has the 2 of Clubs"
    assert words in cells["module"].outputs[0].text


def test_pasting_the_lessons_earns_what_the_teaching_plan_says():
    pasted = "\n".join([cells_of("05_sort")["earlier"].source, *solutions("05_sort")])
    report = check(load(re.sub(r"(?m)^lesson\.check.*", "", pasted)))
    plan = (ROOT / "notebooks" / "instructor" / "teaching.md").read_text("utf-8")
    assert f"earn {report.score} of the 100 marks" in plan


@pytest.mark.parametrize("name", ["03_shuffle", "04_deal", "05_sort", "06_fairness"])
def test_the_students_card_keeps_the_name_that_lesson_02_gave_it(name):
    earlier = load(cells_of(name)["earlier"].source)
    assert repr(earlier["make_cards"]()[49]) == "Queen of Spades"
