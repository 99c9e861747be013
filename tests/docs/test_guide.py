"""The guide's steps and recipes, run as they are written there."""

import os
import shlex
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from support.example_course import EXAMPLE, SOLVES_THE_EXAMPLE, answered
from support.programs import ROOT, guide_block, read
from support.submissions import CELLS, listed, notebook, read_rows, scores, write_files

from cardlib import __version__
from cardlib.__main__ import main
from cardlib.checks import check

HAND_OUT = guide_block("start handout").splitlines()[0]
GRADE = guide_block("--out results --course course.toml\n")
RETURN = guide_block("--sheet export.csv")
RESULTS, SHEET = Path("results"), Path("results", "hand_marks.csv")
EXPORT = (
    "Student,ID,Section,Cards (7)\nPoints Possible,,,100\nOne,101,A,\nTwo,102,A,90\nLate,103,A,\n"
)
WRONG_TRICK = ("card.suit == cards[0].suit and ", "")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_files(tmp_path, {"export.csv": EXPORT}))

    def run_a_line(line):
        capsys.readouterr()
        assert main(shlex.split(line)[1:]) == 0
        return capsys.readouterr().out

    return run_a_line


def hand_in(name, *edits):
    """Add a student's answer to the handout to the download."""
    assignment = answered(read(Path("handout", "assignment.ipynb")), *edits)
    write_files(Path("class"), {f"{name}_assignment.ipynb": nbformat.writes(assignment)})
    shutil.make_archive("submissions", "zip", "class")


def edit(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


def imported():
    return [line.split(",")[-1] for line in (RESULTS / "import.csv").read_text().splitlines()[2:]]


def test_contracts_by_hand_and_then_a_late_file(run):
    Path("course.toml").write_text(guide_block("wording = 4"))
    run(HAND_OUT)
    hand_in("one_101_9001")
    hand_in("two_102_9002")
    assert "Still to mark by hand: 2 of 2" in run(GRADE)
    assert listed(read_rows(RESULTS)) == {}
    edit(SHEET, "101,one,wording,,4,", "101,one,wording,2.5,4,Vague.")
    filled_in = SHEET.read_bytes()
    assert "Two (102): a part is still to mark by hand" in run(RETURN)
    assert imported() == ["98.50", "90", ""]

    hand_in("late_LATE_103_9003")
    assert "hand_marks-2.csv" in run(RETURN).partition("Rows to mark")[2]
    assert SHEET.read_bytes() == filled_in
    assert (RESULTS / "hand_marks-2.csv").read_text("utf-8").splitlines()[1:] == [
        "103,late,wording,,4,"
    ]
    edit(RESULTS / "hand_marks-2.csv", ",,4", ",4,4")
    run(f"{RETURN} --adjust results/hand_marks-2.csv")
    assert (imported(), listed(read_rows(RESULTS))) == (["98.50", "90", "100.00"], {})

    shutil.copy("class/late_LATE_103_9003_assignment.ipynb", "late.ipynb")
    run(alone := guide_block("grade late.ipynb"))
    assert scores(read_rows(Path("results-late"))) == {"late": "96"}
    said = run(alone.replace("results-late", "results --adjust results-late/hand_marks.csv"))
    assert "not in this one:\n  late (103)\n  one (101)\n  two (102)" in said


def test_a_resubmission_and_an_appeal(run):
    Path("course.toml").write_text("title = 'Project 1'")
    run(HAND_OUT)
    hand_in("one_101_9001", WRONG_TRICK)
    hand_in("two_102_9002")
    run(GRADE)
    SHEET.write_text(guide_block("One day late") + "101,,trick,7,,Half right.\n")
    assert "Two (102): 90 becomes 100.00" in run(RETURN)
    assert (imported(), listed(read_rows(RESULTS))) == (["85.00", "100.00", ""], {})

    Path("class/one_101_9001_assignment.ipynb").unlink()
    hand_in("one_101_9003")
    for _ in range(2):
        assert "One (101): a hand mark may be for earlier work" in run(RETURN)
        assert imported() == ["", "100.00", ""]
        assert "sort, adjustment, trick may be from before" in listed(read_rows(RESULTS))["one"]
    edit(SHEET, "101,,trick,7,,Half right.\n", guide_block("on appeal"))
    edit(SHEET, "sort,3", "sort,6")
    edit(SHEET, "One day", "Two days")
    assert "two (102): 100 becomes 88" in run(RETURN)
    assert (imported(), listed(read_rows(RESULTS))) == (["95.00", "88.00", ""], {})


def test_a_mark_for_another_course_is_not_imported(run):
    Path("course.toml").write_text(EXAMPLE.replace("style = 10", ""))
    run(HAND_OUT)
    write_files(Path("class"), {"two_102_9002_stock.ipynb": notebook(CELLS)})
    hand_in("one_101_9001", *SOLVES_THE_EXAMPLE)
    said = run(GRADE.replace("--course course.toml", "--sheet export.csv"))
    assert "One (101): it was made for another course: see --course" in said
    assert imported() == ["", "100.00", ""]
    assert "Two (102): it was made for another course" in run(RETURN)
    assert imported() == ["100.00", "90", ""]


def test_a_student_in_the_handout_never_meets_the_stock_assignment(run, monkeypatch):
    Path("course.toml").write_text(EXAMPLE + "# a private remark")
    run(HAND_OUT)
    monkeypatch.chdir("handout")
    assert not any("private remark" in path.read_text("utf-8") for path in Path().iterdir())
    readme = Path("README.md").read_text("utf-8")
    for words in (f"cardlib_notebooks-{__version__}-py3", "cardlib check", "Colab", "goes wrong"):
        assert words in readme
    Path("assignment.ipynb").rename("mine.ipynb")
    run("cardlib start --no-launch")
    run("cardlib start again --no-launch")
    assert not Path("card-lessons").exists()
    for fresh in ("assignment.ipynb", "again/assignment.ipynb"):
        assert Path(fresh).read_bytes() == Path("mine.ipynb").read_bytes()


def test_a_new_part_under_the_guides_course(run, capsys):
    for name in ("cardlib", "notebooks"):
        shutil.copytree(ROOT / name, name)
    Path("course.toml").write_text(EXAMPLE)
    with open("cardlib/checks/parts.py", "a", encoding="utf-8") as parts:
        parts.write(guide_block("def hand_points"))
    solved = read(path := Path("notebooks/instructor/assignment_solved.ipynb"))
    at = [cell.id for cell in solved.cells].index("check_trick")
    answer, checking = deepcopy(solved.cells[at - 1 : at + 1])
    answer.source = "def hand_points(hand):\n    ### BEGIN SOLUTION\n    return sum(card.points for card in hand)\n    ### END SOLUTION"
    for cell, kind in ((answer, "answer"), (checking, "check")):
        cell.id = cell.metadata.nbgrader.grade_id = f"{kind}_hand_points"
        cell.metadata.tags = ["for-hand_points"]
    solved.cells[at + 1 : at + 1] = [answer, checking]
    nbformat.write(solved, path)

    def in_the_copy(line):
        command = line.replace(".venv/bin/python", "").replace(".venv/bin/", "-m ")
        environment = os.environ | {"PYTHONPATH": os.getcwd()}
        subprocess.run([sys.executable, *shlex.split(command)], env=environment, check=True)

    in_the_copy(guide_block("instructor/assignment_solved.ipynb"))
    in_the_copy(HAND_OUT)
    edit(
        Path("handout/assignment.ipynb"),
        '"def hand_points(hand):',
        '"def hand_points(hand):\\n    return sum(c.points for c in hand)',
    )
    assert 'check(globals(), \\"hand_points\\")' in Path("handout/assignment.ipynb").read_text(
        "utf-8"
    )
    hand_in("one_101_9001", *SOLVES_THE_EXAMPLE)
    in_the_copy(GRADE)
    rows = read_rows(RESULTS)
    assert (scores(rows), rows["one"]["hand_points"], listed(rows)) == ({"one": "86.5"}, "5", {})

    # The same notebook, where the wheel lacks the part.
    lacks = "has no part called 'hand_points'"
    assert lacks in run(RETURN)
    assert imported() == ["", "90", ""]
    with pytest.raises(SystemExit):
        main(["check", "class/one_101_9001_assignment.ipynb"])
    assert lacks in capsys.readouterr().err
    with pytest.raises(ValueError, match=lacks):
        check({}, "hand_points")
    with pytest.raises(ValueError, match=lacks):
        check({"CARDLIB_COURSE": {"marks": {"hand_points": 2}}})
