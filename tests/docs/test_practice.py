"""The practice problems: blank, solved, and with plausible wrong answers, all model-written."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import record
from support.programs import PLAIN, ROOT, edited, guide_block, load, read
from support.submissions import graded, listed, scores

from cardlib.__main__ import main

SOLVED = ROOT / "notebooks" / "instructor" / "practice_solved.ipynb"
BLANK = ROOT / "notebooks" / "practice.ipynb"
CELLS = {cell.id: cell.source for cell in read(SOLVED).cells}
PROBLEMS = [name.removeprefix("check_") for name in CELLS if name.startswith("check_")]
WRONG = [
    ("is_face_card", " <= 13", ""),
    ("is_face_card", "11 <=", "10 <="),
    ("is_face_card", "<= 13", "< 13"),
    ("is_face_card", "return 11 <= card.value <= 13", "print(11 <= card.value <= 13)"),
    ("next_seat", "return Seat.NORTH", "pass"),
    ("next_seat", "Seat(seat.value + 1)", "seat.value + 1"),
    ("next_seat", "EAST = 2", "EAST = 1"),
    ("pair", "frozen=True", ""),
    ("pair", "@property", ""),
    ("pair", "return 0", "pass"),
    ("pair", "2 * together", "2 * self.first.points + self.second.points"),
    ("score", "== 1", "<= 1"),
    ("score", 'return f"', 'return "'),
    ("score", "__repr__", "__str__"),
    ("count_pairs", "i + 1", "i"),
    ("count_pairs", "range(i + 1, len(hand))", "range(i + 1, min(i + 2, len(hand)))"),
    ("count_pairs", ".value", ".suit"),
    ("count_pairs", "return found", "hand.clear(); return found"),
    ("count_pairs", "found = 0", "found = 0; hand.sort(key=lambda card: card.value)"),
    ("test_pad", "pad.add(-15)", "pad.add(-15); return"),
    ("test_pad", "== -5", "== 25"),
    ("test_pad", "    assert pad.get_total() == -5\n    pad.clear()", "    pad.clear()"),
    ("test_pad", "pad.clear()", "return"),
    ("test_pad", "pad_class()", "RightPad()"),
    ("roll_dice", "1 + ", ""),
    ("roll_dice", "* 6", "* 5"),
    ("roll_dice", "Random(seed)", "Random()"),
    ("roll_dice", "Random(seed)", "Random(7)"),
    ("roll_dice", "dice.random()", "random.Random(seed).random()"),
    ("top_to_bottom", "len(cards) - 1, 0, -1", "1, len(cards)"),
    ("top_to_bottom", ", 0, -1", ", 1, -1"),
    ("top_to_bottom", "last = cards[-1]", "cards = cards.copy(); last = cards[-1]"),
    ("tray", "pop(0)", "pop()"),
    ("tray", "._room", ".room"),
    ("tray", "== self._room", "> self._room"),
    ("tray", "self._room = room", "self._room = 2"),
    ("tray", "Pre: the tray is not empty.", ""),
    ("tray", "self._waiting = []", "Tray._waiting = []"),
    ("tray", 'raise IndexError("the tray is empty")', "return None"),
    ("count_aces", '"Ace"', "14"),
    ("count_aces", "== player", "== player + 1"),
    ("count_aces", "len(held[held[\"value\"] == \"Ace\"])", "held[held[\"value\"] == \"Ace\"]"),
    ("has_most", "idxmax", "max"),
    ("has_most", "idxmax", "argmax"),
    ("has_most", ".size()", ".size()[::-1]"),
    ("has_most", "== suit", '== "Heart"'),
    ("make_peeker", "slider.value - 1", "slider.value % len(cards)"),
    ("make_peeker", "show_card(None)", ""),
    ("make_peeker", 'slider.observe(show_card, "value")', ""),
    ("make_peeker", "len(cards)", "3"),
    ("score_line", ":>6", ":<6"),
    ("score_line", "<8}{points:>6", "<6}{points:>8"),
    ("score_line", "}{", "} {"),
    ("nearest_first", "), card.value", ")"),
    ("nearest_first", "abs", ""),
    ("nearest_first", "return sorted(hand, key=by_distance)", "hand.sort(key=by_distance); return hand"),
    ("longest_run", " if card.suit == start.suit", ""),
    ("longest_run", "max(longest, length)", "length"),
    ("longest_run", "longest = 0", "longest = 1"),
    ("longest_run", "start.value + length in", "length < 5 and (start.value + length - 2) % 13 + 2 in"),
]  # fmt: skip
OTHER_ANSWERS = [
    ("roll_dice", "1 + int(dice.random() * 6)", "dice.randint(1, 6)"),
    ("top_to_bottom", "last = cards[-1]", "return cards.insert(0, cards.pop())"),
    ("count_aces", "len(held[held[\"value\"] == \"Ace\"])", "(held[\"value\"] == \"Ace\").sum()"),
    ("has_most", "int(", "("),
    ("tray", "._waiting", ".__cards"),
]  # fmt: skip


def verdict_on(name, *edits):
    cells = [CELLS[each] for each in ("tools", "setup", "pads", "deal_of")]
    cells += [edited(*edits, source=CELLS[f"answer_{name}"]), CELLS[f"check_{name}"]]
    notebook = load("\n".join(cells))
    return notebook["verdict"](*notebook["problems"])


@pytest.mark.parametrize(("name", "old", "new"), WRONG)
def test_a_wrong_answer_fails_with_a_reason(name, old, new):
    assert re.match(r"✗ \d\.\d .*: failed.\n    \w+", verdict_on(name, (old, new)))


@pytest.mark.parametrize(("name", "old", "new"), OTHER_ANSWERS)
def test_another_right_answer_passes(name, old, new):
    assert verdict_on(name, (old, new)).endswith("passed.")


def test_every_problem_has_wrong_answers_and_a_hint():
    assert {name for name, *_ in WRONG} == set(PROBLEMS)
    assert all(f"hint_{name}" in CELLS for name in PROBLEMS)


def test_a_failure_names_the_problem_the_call_and_both_values():
    assert verdict_on("is_face_card", (" <= 13", "")).splitlines() == [
        "✗ 1.1 Face cards: failed.",
        '    The check ran: expect(is_face_card(one_card("AS")), False)',
        "    It gave:  True",
        "    Expected: False",
    ]


def test_a_crash_shows_the_students_own_line():
    said = verdict_on("is_face_card", ("card.value", "card.rank"))
    assert "That ran this line of `is_face_card`: return 11 <= card.rank <= 13" in said


def test_the_students_copy_is_current_and_holds_no_solution():
    assert record.derive(read(SOLVED)) == read(BLANK)
    for cell in read(BLANK).cells:
        if cell.id.startswith("answer_"):
            assert re.fullmatch(r"(def .*\n +)?pass  # YOUR CODE HERE", cell.source)


def test_each_recap_links_to_its_problems():
    for lesson in sorted(BLANK.parent.glob("0[1-5]*.ipynb")):
        assert f"(practice.ipynb#After-lesson-{lesson.name[:2]})" in read(lesson).cells[-2].source
        assert CELLS[f"lesson_{lesson.name[:2]}"].startswith(f"## After lesson {lesson.name[:2]}")


def test_nbval_reaches_the_last_cell_and_names_what_is_left(tmp_path):
    main(["start", str(tmp_path), "--no-launch"])
    assert not list(tmp_path.rglob("*solved*"))
    notebook = read(tmp_path / "practice.ipynb")
    [first] = [cell for cell in notebook.cells if cell.id == "answer_is_face_card"]
    first.source = CELLS[first.id]
    nbformat.write(notebook, tmp_path / "practice.ipynb")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval-lax",
        "--nbval-current-env",
        "practice.ipynb",
    ]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace").stdout
    assert " 1 failed, " in said
    left = re.findall(r"(\d\.\d) .*: not started", said)
    assert len(set(left)) == len(PROBLEMS) - 1
    assert "1.1" not in left


def test_the_guides_new_problem_needs_only_the_notebook(tmp_path, monkeypatch):
    notebook = read(SOLVED)
    added = [guide_block("def count_hearts"), guide_block("@problem(")]
    notebook.cells[3:-1] = map(nbformat.v4.new_code_cell, added)
    (tmp_path / "instructor").mkdir()
    nbformat.write(notebook, path := tmp_path / "instructor" / SOLVED.name)
    monkeypatch.setattr(record, "NOTEBOOKS", tmp_path)
    record.main([path])
    assert read(path).cells[-1].outputs[0].text == "1 of 1 checks pass.\n"
    blank = load("\n".join(cell.source for cell in read(tmp_path / BLANK.name).cells[1:-1]))
    with pytest.raises(AssertionError, match="Count the Hearts: not started"):
        blank["finish"]()


def test_the_practice_and_the_project_are_never_graded_as_the_assignment(tmp_path):
    for student in ("a", "b"):
        (folder := tmp_path / "class" / student).mkdir(parents=True)
        shutil.copy(SOLVED, folder / "practice.ipynb")
        shutil.copy(SOLVED.with_name("project_solved.ipynb"), folder / "project.ipynb")
    rows, _ = graded(
        tmp_path, {"a/cards.py": PLAIN, "b/cards.py": edited(("value < 10", "value < 9"))}
    )
    assert (scores(rows), listed(rows)) == ({"a": "100", "b": "93"}, {})


def test_the_project_has_the_same_tools():
    project = read(SOLVED.with_name("project_solved.ipynb"))
    assert CELLS["tools"] in [cell.source for cell in project.cells]
