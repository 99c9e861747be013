"""The harness and the grader know no cards."""

import threading
from unittest.mock import patch

import pytest
from support.kinds import WRONG
from support.programs import PLAIN, edited, guide_block, load
from support.submissions import graded, listed, read_rows, scores, write_files

from cardlib.checks import check, parts
from cardlib.grading.batch import grade_class
from cardlib.grading.run import supervisor
from cardlib.harness.assignment_spec import AssignmentSpec
from cardlib.harness.bench import Bench
from cardlib.harness.judging import judge
from cardlib.harness.rubric import Rubric, part


@part("Doubling", 2.5, defines=["double"])
def doubling(bench):
    """`double(n)` returns twice n."""
    bench.compare("double", [[1], [2], [5]], lambda n: 2 * n, {"It squares.": lambda n: n * n})


@pytest.mark.parametrize("method", [supervisor.START_METHOD, "spawn"])
def test_an_assignment_with_no_cards_is_checked_and_graded(tmp_path, monkeypatch, method):
    monkeypatch.setattr(supervisor, "START_METHOD", method)
    rubric = Rubric({"doubling": doubling})
    files = {"a.py": "def double(n):\n    return n + n", "b.py": "def double(n):\n    return n**2"}
    assert judge(load(files["a.py"]), rubric).score == 2.5
    assert "It squares." in repr(judge(load(files["b.py"]), rubric))
    grade_class(write_files(tmp_path / "class", files), tmp_path / "out", AssignmentSpec(rubric))
    assert scores(read_rows(tmp_path / "out")) == {"a": "2.5", "b": "0"}


def test_a_rubric_that_cannot_reach_the_children_is_refused(tmp_path):
    rubric = Rubric({"doubling": doubling._replace(answers=[threading.Lock()])})
    with pytest.raises(ValueError, match="cannot be sent to another process"):
        grade_class(
            write_files(tmp_path / "class", {"a.py": ""}), tmp_path / "out", AssignmentSpec(rubric)
        )


def test_a_value_that_cannot_be_shown_still_gets_its_message():
    class Blind(Bench):
        show = staticmethod(lambda value: 1 / 0)

    [result] = judge(load("double = lambda n: n * n"), Rubric({"d": doubling}, Blind)).results
    assert (result.status, result.cause) == ("failed", "It squares.")


@pytest.fixture
def own_parts():
    with patch.dict(parts.PARTS):  # it puts their order back too
        yield parts.PARTS


def test_a_changed_rubric_reaches_the_grader(tmp_path, own_parts):
    own_parts["trick"] = own_parts["trick"]._replace(marks=4)
    del own_parts["test_deck"]
    rows, _ = graded(tmp_path, {"a.py": PLAIN})
    assert (check(load(PLAIN)).score, rows["a"]["score"], rows["a"]["max_score"]) == (
        74,
        "74",
        "74",
    )


@pytest.fixture
def add_the_guides_part(own_parts):
    """The part is called `total`, which must not be taken for the whole mark."""
    recipe = edited(('PARTS["hand_points"]', 'PARTS["total"]'), source=guide_block("@part("))
    names = {name: vars(parts)[name] for name in parts.__all__}
    return lambda *edits: load(edited(*edits, source=recipe), **names)


HAND_POINTS = "def hand_points(hand):\n    return sum(card.points for card in hand)"


def test_the_guides_new_part_is_spared_a_slip_in_the_points(tmp_path, add_the_guides_part):
    add_the_guides_part()
    source = edited(*WRONG["the Hearts boundary"][-1]) + HAND_POINTS
    rows, _ = graded(tmp_path, {"a.py": source, "b.py": source.replace("in hand)", "in hand) + 1")})
    assert scores(rows) == {"a": "98", "b": "93"}
    assert check(load(source)).score == 98
    write_files(tmp_path, {"marks.csv": "student,part,marks\nb,total,2"})
    assert scores(graded(tmp_path, {}, adjust=tmp_path / "marks.csv")[0])["b"] == "95"


@pytest.mark.parametrize(
    "typo", [("!= right", "!= ninety"), ('bench.find("hand_points")', "lambda _: oops")]
)
def test_an_error_in_a_judge_gives_no_mark_and_is_listed(tmp_path, add_the_guides_part, typo):
    add_the_guides_part(typo)
    rows, _ = graded(tmp_path, {"a.py": PLAIN + HAND_POINTS})
    found = [rows["a"][column] for column in ("status", "score", "total", "sort")]
    assert found == ["checker error", "", "", "6"]
    assert "The checker failed" in listed(rows)["a"]
    assert "The checker itself stopped with `NameError" in repr(check(load(PLAIN + HAND_POINTS)))
