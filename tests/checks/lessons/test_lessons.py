"""The lessons as a student gets them: blank, with mistakes, and with the printed solutions."""

import dis
import re
import subprocess
import sys
from itertools import pairwise

import nbformat
import pytest
import record
from support.lessons import CELLS, HOMES, LESSONS, above, attempt, block, solution
from support.programs import edited, load, read
from support.submissions import STUBS, graded, listed, notebook, scores

from cardlib.__main__ import main
from cardlib.checks import Lesson, check_exercise
from cardlib.widgets import dealer

SEEDED = "deck.shuffle_card(seed)"
# The exercise, an edit to its solution, and words of the message. Each breaks a rule of the task.
SLIPS = [
    ("suits", "SPADE = 4", "SPADE = 5", "members of `CardSuitType` are"),
    ("suits", "SPADE = 4", "SPADE = 3", "same number"),
    ("points_for", "value < 10", "value <= 10", "wrong in 1 of the 52"),
    ("card", "@property", "", "Put `@property` above it"),
    ("card", "suit: CardSuitType\n    value: int", "value: int\n    suit: CardSuitType", "in the wrong order"),
    ("card", "value: int", "value = int", "a name, a colon and a type"),
    ("card", "value", "rank", "has no `value`"),
    ("card_table", "suit.name", "suit", "wrong in 3 of the 3"),
    ("card_table", "pd.DataFrame", "dict", "not a DataFrame"),
    ("card_table", ', "points": points', "", "no column called `points`"),
    ("make_cards", "15", "14", "Missing: Ace of"),
    ("make_cards", "range(2, 15)", "range(14, 1, -1)", "wrong order"),
    ("make_cards", "return cards", "print(cards)", "not a list"),
    ("deck", "self.count", "self.left", "no attribute called `count`"),
    ("deck", "self.cards[self.count]", "self.cards.pop()", "changed the deck's list"),
    ("deck", "[self.count]", "[51 - self.count]", "did not return the top card"),
    ("deck", "return self.count\n", "return count\n", "has a `self.count`"),
    ("deck", "self.count -= 1", "count -= 1", "has a `self.count`"),
    ("deck", "return self.count == 0", "return True if self.count == 0 else None", "`None`, not `False`"),
    ("deck", "self.cards =", "cards =", "no list with cards"),
    ("contract", "Post:", "Then", "no post-condition"),
    ("contract", "self.is_empty():", "False:", "did not raise `IndexError`"),
    ("contract", "IndexError", "ValueError", "ValueError"),
    ("contract", "raise", "self.count -= 1; raise", "`get_size` gave `-1`"),
    ("test_dealing", "== 51", "<= 51", "3 of our 4"),
    ("test_dealing", "deck.get_size()", "deck.count", "no attribute 'count'"),
    ("test_dealing", "card == CardType(CardSuitType.SPADE, 14)", "card", "2 of our 4"),
    ("swap", "spare = cards[j]", "spare = cards[i]", "Index `i` never gets"),
    ("shuffle", "Random(seed)", "Random()", "the seed does not decide"),
    ("shuffle", "(i + 1)", "52", "picks from all 52 cards"),
    ("shuffle", "make_cards()\n        self.count = 52\n        gen", "self.cards\n        self.count = 52\n        gen", "the order that the last shuffle left"),
    ("shuffle", "self.count = 52\n        gen", "gen", "`get_size` then gave `0`"),
    ("private", "_count", "count", "called `count`"),
    ("deal_hands", "turn % 4", "turn // 13", "13 cards in a row"),
    ("deal_hands", "range(52)", "range(deck._count)", "only the four methods"),
    ("deal_hands", "    hands = [", "    deck.shuffle_card(); hands = [", "called `shuffle_card`"),
    ("deal_hands", "return hands", "return tuple(hands)", "not a list"),
    ("heart_points", "hearts.groupby", "frame.groupby", "every suit"),
    ("heart_points", '[["points"]].sum()', '[["suit", "value"]].count()', "wrong in 3 of the 3"),
    ("points_table", SEEDED, "deck.shuffle_card(7)", "whatever its seed"),
    ("points_table", '[["points"]]', '["points"]', "not a DataFrame"),
    ("points_table", '.groupby("player")[["points"]].sum()', "", "52 rows"),
    ("slider", "100", "10", "from 0 to 100"),
    ("sort", "-card.value", "card.value", "from low to high"),
    ("sort", "return sorted(hand,", "return hand.sort(", "changed the list"),
    ("print", "faces.get(card.value, card.value)", "card.value", "as numbers"),
    ("first_player", ", start=1", "", "from 0"),
    ("main", SEEDED, "deck.shuffle_card()", "seed 7 names"),
    ("main", SEEDED, "deck.shuffle_card(7)", "seed 42 names"),
    ("main", 'print(f"Player {player}")', "pass", "does not put a heading"),
    ("main", "sort_cards(hand)", "hand", "not sorted"),
    ("neighbours_together", "abs", "", "falling pairs"),
    ("neighbours_together", "len(order) - 1", "len(order) - 2", "wrong in"),
    ("pattern", ", reverse=True", "", "smallest first"),
]  # fmt: skip
OTHER_ANSWERS = [
    ("heart_points", ".sum()", ".sum().reset_index()"),
    ("heart_points", '[["points"]].sum()', '.agg(total=("points", "sum"))'),
    ("points_table", ".sum()", ".sum().reset_index()"),
    ("pattern", "sorted(counts, reverse=True)", "-np.sort(-np.array(counts))"),
    ("shuffle", "self.cards[i], self.cards[j] = self.cards[j], self.cards[i]", "swap(self.cards, i, j)"),
]  # fmt: skip


def solve(lesson):
    for cell in lesson.cells:
        if cell.id.startswith("exercise_"):
            cell.source = block(cell.id.removeprefix("exercise_"))
    return lesson


def whole_program(*edits):
    return above("main") + edited(*edits, source=solution("main"))


@pytest.fixture
def folder(tmp_path):
    main(["start", str(tmp_path / "lessons"), "--no-launch"])
    return tmp_path / "lessons"


def said(cell):
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@pytest.mark.parametrize(("key", "old", "new", "words"), SLIPS)
def test_a_check_enforces_each_rule_of_its_task(key, old, new, words):
    report = attempt(key, (old, new))
    assert not report.passed
    assert words in " ".join(report.to_frame()["message"])
    assert "checker error" not in repr(report)


@pytest.mark.parametrize(("key", "old", "new"), OTHER_ANSWERS)
def test_another_right_answer_passes(key, old, new):
    assert attempt(key, (old, new)).passed


def test_a_method_never_seems_to_work_while_its_class_does_not():
    report = attempt("deck", ("make_cards()", "make_cards()[:48]"))
    assert [result.status for result in report.results] == ["failed", "blocked"]


def test_every_exercise_has_a_slip():
    assert {key for key, *_ in SLIPS} == set(HOMES)


@pytest.mark.parametrize("name", LESSONS)
def test_a_solved_lesson_passes_in_a_real_kernel_and_ends_with_the_students_own(folder, name):
    lesson = solve(read(folder / name))
    if name == "05_sort.ipynb":
        (folder / "my_cards.py").write_text(whole_program())
    record.run(lesson, folder)
    text = "\n".join(said(cell) for cell in lesson.cells if cell.cell_type == "code")
    assert not re.search("is waiting|not started|failed|Until you write|There is no", text)
    assert re.match(r"(\d) of \1 checks pass", said(lesson.cells[-1]))
    if name in ("03_shuffle.ipynb", "04_deal.ipynb", "05_sort.ipynb"):
        table = dealer(seed=7)._repr_mimebundle_()["text/plain"]
        assert table.partition("\n")[2] in text
    if name == "04_deal.ipynb":
        means = re.findall(r"(?m)^\d +-\d+ +([\d.]+) +\d+$", text)
        assert [abs(float(mean) - 22.5) < 4 for mean in means] == [True] * 4
    if name == "05_sort.ipynb":
        assert re.findall("(?m)^(True|False)$", text) == ["True", "True"]


@pytest.mark.parametrize(
    "edit",
    [(SEEDED, "deck.shuffle_card(seed=seed)"), ("seed=None", "seed=7"), ("print()", "pass")],
)
def test_the_closing_module_works_with_any_main_that_passes(tmp_path, monkeypatch, capsys, edit):
    (tmp_path / "my_cards.py").write_text(whole_program(edit))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "my_cards", raising=False)
    assert attempt("main", edit).passed
    load(CELLS["module"].source)
    assert "Player 4 has the 2 of Clubs" in capsys.readouterr().out


def test_one_run_of_nbval_tells_which_lessons_are_done(folder):
    nbformat.write(solve(read(folder / "02_deck.ipynb")), folder / "02_deck.ipynb")
    [line] = re.findall(
        r"(?m)^!pytest (.*) 01_cards", read(folder / "00_start.ipynb").cells[-2].source
    )
    names = ["00_start.ipynb", "01_cards.ipynb", "02_deck.ipynb"]
    command = [sys.executable, "-m", "pytest", *line.split(), *names]
    output = subprocess.run(command, cwd=folder, capture_output=True, errors="replace").stdout
    assert re.findall(r"(?m)^FAILED (\w+)", output) == ["01_cards"]
    assert "- points_for: `points_for` is not written yet." in output
    assert "- card_table: `card_table` is not written yet." in output


@pytest.mark.parametrize("name", LESSONS)
def test_a_blank_lesson_shows_a_frame_and_only_its_last_cell_fails_nbval(folder, name):
    ours, theirs = LESSONS[name].cells, read(folder / name).cells
    assert ours[-1].outputs[-1].ename == "NotFinished"
    assert (theirs[-1].metadata, theirs[-1].outputs) == ({"deletable": False}, [])
    assert name[:2] == "06" or 'class=\\"dataframe' in nbformat.writes(LESSONS[name])
    for (question, answer), (_, after) in pairwise(pairwise(theirs)):
        if "**Predict:**" in question.source:
            assert (answer.cell_type, answer.outputs) == ("code", [])
            assert after.source.startswith("<details>")


@pytest.mark.parametrize("name", LESSONS)
def test_no_global_can_hide_a_missing_self(name):
    cells = solve(nbformat.from_dict(LESSONS[name])).cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    # Since Python 3.12, symtable lists a comprehension's own variables among the globals.
    steps = dis.get_instructions(compile(source, name, "exec"))
    assigned = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    assert "lesson" in assigned
    assert not assigned & {"cards", "count", "_cards", "_count", "suit", "value", "points"}


@pytest.mark.parametrize("key", HOMES)
def test_a_second_hint_has_the_solutions_lines_in_another_order(key):
    lines = [line.strip() for line in block(key).splitlines()]
    mixed = block(key, "text").splitlines()
    assert set(mixed) <= set(lines)
    assert not mixed or mixed != [line for line in lines if line in mixed]


def test_lesson_06_agrees_with_the_published_figures():
    cells = LESSONS["06_fairness.ipynb"].cells
    tables = [(cell, why) for cell, why in pairwise(cells) if "| Published" in why.source]
    for (cell, why), tolerance in zip(tables, (0.1, 0), strict=True):
        theirs = re.findall(r"\d+\.\d+", why.source.partition("| Published")[2])
        ours = re.findall(r": ([\d.]+)", said(cell))[-len(theirs) :]
        assert list(map(float, ours)) == pytest.approx(list(map(float, theirs)), abs=tolerance)


def test_a_solved_lesson_is_not_taken_for_the_assignment(tmp_path):
    lesson = nbformat.writes(solve(nbformat.from_dict(LESSONS["05_sort.ipynb"])))
    files = {"a_101_9001_05_sort.ipynb": lesson, "a_101_9002_assignment.ipynb": notebook(STUBS)}
    rows, _ = graded(tmp_path, files | {"b_102_9003_05_sort.ipynb": lesson})
    assert scores(rows) == {"a": "0", "b": ""}
    assert "is a lesson" in listed(rows)["b"]


def test_a_wrong_call_is_explained():
    with pytest.raises(TypeError, match=r"Lesson\(globals\(\)\)"):
        Lesson(globals)
    with pytest.raises(ValueError, match="name the pieces to check"):
        Lesson({}).check("juggling")
    with pytest.raises(ValueError, match="exercise's function"):
        check_exercise(3)
