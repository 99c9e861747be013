"""The practice problems: blank, solved, and with plausible wrong answers, all model-written."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import record
from support.controls import shown
from support.lessons import message, watch_lines
from support.problems import BLANK, CELLS, SOLVED, TITLES, answer, attempt, student, verdict
from support.programs import PLAIN, edited, guide_block, load, read
from support.submissions import graded, listed, scores

from cardlib.__main__ import main
from cardlib.checks import kit
from cardlib.checks.problems.declared import problems_in

PRACTICE = CELLS["practice"]
PROBLEMS = TITLES["practice"]
AS_A_KEY = "__import__('functools').cmp_to_key(lambda a, b: -comes_before(a, b))"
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
    ("insertion_sort", "index > 0 and ", ""),
    ("insertion_sort", "index > 0", "index > 1"),
    ("insertion_sort", "while ", "if "),
    ("insertion_sort", "for start", "hand = list(hand)\n    for start"),
    ("insertion_sort", "comes_before(hand[index], hand[index - 1])", "players_order(hand[index], hand[index - 1])"),
    ("insertion_sort", "for start", f"return hand.sort(key={AS_A_KEY})\n    for start"),
    ("insertion_sort", "for start", f"hand[:] = sorted(hand, key={AS_A_KEY})\n    for start"),
    ("insertion_sort", "index = start", "for index in range(len(hand) - 1, 0, -1):\n          if comes_before(hand[index], hand[index - 1]): hand.insert(index - 1, hand.pop(index))\n        index = 0"),
]  # fmt: skip
OTHER_ANSWERS = [
    ("roll_dice", "1 + int(dice.random() * 6)", "dice.randint(1, 6)"),
    ("top_to_bottom", "last = cards[-1]", "return cards.insert(0, cards.pop())"),
    ("count_aces", "len(held[held[\"value\"] == \"Ace\"])", "(held[\"value\"] == \"Ace\").sum()"),
    ("has_most", "int(", "("),
    ("insertion_sort", "index = start", "card, at = hand.pop(start), 0\n        while at < start and not comes_before(card, hand[at]): at += 1\n        hand.insert(at, card); index = 0"),
    ("insertion_sort", "index = start", "card, at = hand[start], start\n        while at and comes_before(card, hand[at - 1]): hand[at] = hand[at - 1]; at -= 1\n        hand[at] = card; index = 0"),
    ("tray", "._waiting", ".__cards"),
]  # fmt: skip


@pytest.mark.parametrize(("key", "old", "new"), WRONG)
def test_a_wrong_answer_fails_with_a_reason_and_a_line_that_replays_it(key, old, new):
    notebook = student("practice", **{key: answer(key, (old, new))})
    report = verdict(notebook, key)
    assert report.results[0].status in ("failed", "crashed")
    assert report.results[0].saw.strip()
    for line in watch_lines(report):
        assert "def " in shown(eval(line, notebook))
    assert watch_lines(report) or key in ("next_seat", "pair", "score", "tray", "make_peeker")


@pytest.mark.parametrize(("key", "old", "new"), OTHER_ANSWERS)
def test_another_right_answer_passes(key, old, new):
    assert attempt(key, (old, new)).passed


def test_every_problem_has_wrong_answers_and_a_hint():
    assert {key for key, *_ in WRONG} == set(PROBLEMS)
    assert all(f"hint_{key}" in PRACTICE for key in PROBLEMS)


def test_a_failure_shows_the_call_and_both_values_with_cards_as_cards():
    report = attempt("nearest_first", ("), card.value", ")"))
    said = message(report)
    for row in ("We ran: nearest_first(hand, 8)", "hand: 10♦ 9♠ 7♣ 6♥", "Expected: 7♣ 9♠ 6♥ 10♦"):
        assert row in said
    assert 'alt="9 of Spades' in report._repr_html_()


@pytest.mark.parametrize(
    ("key", "old", "new", "words"),
    [
        ("count_aces", 'len(held[held["value"] == "Ace"])', 'held["suit"].loc["Ace"]', 'return held["suit"].loc["Ace"]'),
        ("tray", "self.get_size() == 0", "self.size == 0", "AttributeError: 'Tray' object has no attribute 'size'"),
        ("tray", "self.get_size() == 0", "self.size == 0", "if self.size == 0:"),
        ("longest_run", "length += 1", "print(values)", "ran for too long"),
        ("longest_run", "def longest_run(", "max = 9\ndef longest_run(", "`max` holds a number here"),
        ("make_peeker", "slider.value - 1", "slider.value", "the label is wrong"),
        ("make_peeker", "slider.value - 1", "0 if slider.value < 2 else 9", "`slider.value = 2` stopped with `IndexError"),
        ("pair", "self.first.suit ==", "first.suit ==", "has a `self.first`"),
        ("is_face_card", "return 11 <= card.value <= 13", "print(card)", "gives back `None`"),
    ],
)  # fmt: skip
def test_a_failure_gets_what_a_lessons_does(capsys, key, old, new, words):
    report = attempt(key, (old, new))
    assert words in message(report)
    assert watch_lines(report)
    assert capsys.readouterr().out == ""


def test_a_reused_name_cannot_break_a_check():
    notebook = student("practice", "list = [1, 2]; sorted = set = hand_of = RightPad = 3")
    for key in ("roll_dice", "test_pad", "tray"):
        assert verdict(notebook, key).passed


@pytest.mark.parametrize("name", BLANK)
def test_the_students_copy_is_current_and_its_checks_stay(name):
    assert record.derive(read(SOLVED[name])) == read(BLANK[name])
    for cell in read(BLANK[name]).cells:
        if cell.id.startswith("answer_"):
            assert re.fullmatch(r"(def .*\n +)?pass  # YOUR CODE HERE", cell.source)
        if cell.id.startswith("check_") and not cell.metadata.get("jupyter"):
            assert len(cell.source.splitlines()) <= 10
            assert max(map(len, cell.source.splitlines())) <= 80


def test_no_check_and_no_last_cell_can_be_deleted(tmp_path):
    main(["start", str(tmp_path), "--no-launch"])
    for path in tmp_path.glob("*.ipynb"):
        *cells, last = read(path).cells
        checks = [cell for cell in cells if re.match("check_|exercise_", cell.id)]
        assert {cell.metadata.get("deletable") for cell in [*checks, last]} == {False}


@pytest.mark.parametrize("lesson", ["01", "02", "03", "04", "05"])
def test_a_student_can_start_at_the_heading_that_a_lesson_links_to(capsys, lesson):
    [path] = BLANK["practice"].parent.glob(f"{lesson}*.ipynb")
    assert f"(practice.ipynb#After-lesson-{lesson})" in read(path).cells[-2].source
    cells = read(SOLVED["practice"]).cells
    sections = "\n".join(
        cell.source if cell.cell_type == "code" else "".join(re.findall("^## .*", cell.source))
        for cell in cells
    )
    [section] = re.findall(rf"(?s)## After lesson {lesson}\n.*?\n## ", sections)
    load(section, display=repr)
    assert capsys.readouterr().out.count(": passed") == section.count("@problem") >= 3


def test_an_answer_and_its_check_need_no_other_cell(capsys):
    load(PRACTICE["answer_is_face_card"] + "\n" + PRACTICE["check_is_face_card"])
    assert capsys.readouterr().out == "1.1 Face cards: passed\n"


def test_the_last_cell_counts_every_problem_whatever_has_run():
    with pytest.raises(AssertionError, match=f"Not finished yet: 1 of {len(PROBLEMS)} checks"):
        load(PRACTICE["answer_is_face_card"] + "\n" + PRACTICE["finish"])


def test_nbval_names_what_is_left_though_its_check_is_gone(tmp_path):
    main(["start", str(tmp_path), "--no-launch"])
    assert not list(tmp_path.rglob("*solved*"))
    notebook = read(tmp_path / "practice.ipynb")
    notebook.cells = [cell for cell in notebook.cells if cell.id != "check_tray"]
    for cell in notebook.cells:
        if cell.id != "answer_tray":
            cell.source = PRACTICE[cell.id]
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
    assert set(re.findall(r"- (\d\.\d) ", said)) == {"3.3"}


def test_the_guides_new_problem_needs_only_the_notebook(tmp_path, monkeypatch, capsys):
    added = [guide_block("def count_hearts"), guide_block("@problem(")]
    with pytest.raises(AssertionError, match=f"1 of {len(PROBLEMS) + 1} checks pass"):
        load("\n".join([PRACTICE["tools"], PRACTICE["setup"], *added, PRACTICE["finish"]]))
    assert "1.4 Count the Hearts: passed" in capsys.readouterr().out

    notebook = read(SOLVED["practice"])
    notebook.cells[3:-1] = map(nbformat.v4.new_code_cell, added)
    (tmp_path / "own.ipynb").write_text(json.dumps(record.derive(notebook)))
    monkeypatch.setattr(kit, "NOTEBOOKS", tmp_path)
    assert list(problems_in("own")) == ["1.4 Count the Hearts"]
    with pytest.raises(AssertionError, match="`count_hearts` is not defined"):
        load(PRACTICE["finish"].replace("practice", "own"))
    load(added[0] + PRACTICE["setup"] + "\n" + PRACTICE["finish"].replace("practice", "own"))


def test_the_practice_and_the_project_are_never_graded_as_the_assignment(tmp_path):
    for who in ("a", "b"):
        (folder := tmp_path / "class" / who).mkdir(parents=True)
        shutil.copy(SOLVED["practice"], folder / "practice.ipynb")
        shutil.copy(SOLVED["project"], folder / "project.ipynb")
    rows, _ = graded(
        tmp_path, {"a/cards.py": PLAIN, "b/cards.py": edited(("value < 10", "value < 9"))}
    )
    assert (scores(rows), listed(rows)) == ({"a": "100", "b": "93"}, {})
