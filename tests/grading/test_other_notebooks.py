"""Marking a lesson, the practice or the project, at one mark an exercise."""

import json
import zipfile

import pytest
from support.lessons import LESSONS, lesson_copy
from support.problems import TITLES, copy_of
from support.programs import PLAIN, ROOT
from support.submissions import CELLS, graded, listed, notebook, released, scores, write_files

from cardlib.__main__ import main
from cardlib.checks.kit import notebook_names, which_notebook
from cardlib.grading import grade

PROBLEMS = len(TITLES["practice"])
FACE_CARD = "return 11 <= card.value <= 13"
MOST = {"01_cards": 5, "02_deck": 5, "03_shuffle": 3, "04_deal": 4, "05_sort": 4, "06_fairness": 2}


@pytest.mark.parametrize("name", MOST)
def test_a_lesson_earns_a_mark_an_exercise_and_nothing_for_what_we_supply(tmp_path, name):
    files = {"done.ipynb": lesson_copy(name), "older.ipynb": released(name)}
    files["blank.ipynb"] = (ROOT / "notebooks" / f"{name}.ipynb").read_bytes()
    rows, _ = graded(tmp_path, files, notebook=name)
    assert scores(rows) == {"done": str(MOST[name]), "older": str(MOST[name]), "blank": "0"}
    assert rows["done"]["max_score"] == str(MOST[name])
    assert rows["done"]["note"] == ""
    assert list(listed(rows)) == ["blank"]
    assert "Failed to run" not in rows["blank"]["note"]
    assert "text cell" not in rows["blank"]["note"]


def test_the_practice_is_marked_by_the_installed_checks(tmp_path):
    wrong = (FACE_CARD, "return True")
    files = {
        "right": copy_of("practice"),
        "scratch": copy_of("practice", ("def score_line", "list = [1]\ndef score_line")),
        "edited": copy_of("practice", wrong, ("expect(is_face_card(card), False)", "pass")),
        "tools": copy_of("practice", wrong, ("def is_face", "expect = hand_of = print\ndef is_face")),
        "pads": copy_of("practice", ("pad.clear()\n", "return\n"), ("        pass\n", "        assert 0\n")),
        "one": copy_of("practice", only=["is_face_card"]),
        "older": released("practice_solved"),
    }  # fmt: skip
    files = {f"{name}.ipynb": text for name, text in files.items()}
    rows, _ = graded(tmp_path, files, notebook="practice")
    wanted = {"right": PROBLEMS, "scratch": PROBLEMS, "one": 1, "older": 15}
    wanted |= dict.fromkeys(["edited", "tools", "pads"], PROBLEMS - 1)
    assert scores(rows) == {name: str(score) for name, score in wanted.items()}
    assert listed(rows).keys() <= {"older"}
    assert rows["edited"]["1.1 Face cards"] == "0"
    page = (tmp_path / "out" / "feedback" / "edited.html").read_text("utf-8")
    assert "is_face_card(10 of Hearts)" in page
    assert "@problem" not in page


def test_the_project_is_marked_and_the_librarys_cards_earn_nothing(tmp_path):
    borrows = ("def first_player(", "from cardlib import first_player\ndef unused(")
    files = {"right.ipynb": copy_of("project"), "older.ipynb": released("project_solved")}
    files["borrows.ipynb"] = copy_of("project", borrows)
    rows, _ = graded(tmp_path, files, notebook="project")
    assert scores(rows) == {"right": "12", "older": "12", "borrows": "1"}
    assert list(listed(rows)) == ["borrows"]


def test_hand_marks_a_regrade_and_the_sheet_work_on_the_practice(tmp_path):
    sheet = f"Student,ID,Section,Practice (7)\nPoints Possible,,,{PROBLEMS}\nOne,101,A,\n"
    marks = "student_id,part,marks\n101,1.2 Round the table,0.5\n"
    write_files(tmp_path, {"export.csv": sheet, "marks.csv": marks})
    files = {"one_101_9001_practice.ipynb": copy_of("practice", only=["is_face_card"])}
    files["one_101_9002_assignment.ipynb"] = notebook(CELLS)
    assert scores(graded(tmp_path, files, notebook="practice")[0]) == {"one": "1"}

    options = {"adjust": tmp_path / "marks.csv", "sheet": tmp_path / "export.csv"}
    _, gradebook = graded(tmp_path, {}, notebook="practice", **options)
    assert "one (101): 1 becomes 1.5" in str(gradebook)
    assert (tmp_path / "out" / "import.csv").read_text().endswith("One,101,A,1.50\n")
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as returned:
        assert returned.namelist() == ["one_101_9001_practice.ipynb"]

    for other in ("assignment", "project"):
        with pytest.raises(ValueError, match="holds the results of practice"):
            graded(tmp_path, {}, notebook=other, **options)
    assert not (tmp_path / "out" / "earlier-2").exists()


def test_each_whole_folder_gives_one_row_whatever_is_done_in_it(tmp_path):
    for name in ("ann", "bo"):
        main(["start", str(tmp_path / "class" / name), "--no-launch"])
    files = {"ann/practice.ipynb": copy_of("practice", only=["pair"]), "ann/my_cards.py": PLAIN}
    rows, _ = graded(tmp_path, files | {"bo/my_cards.py": PLAIN}, notebook="practice")
    assert scores(rows) == {"ann": "1", "bo": "0"}
    assert list(listed(rows)) == ["bo"]


def test_a_wrong_name_lists_the_right_ones_and_a_course_is_refused(tmp_path):
    with pytest.raises(
        ValueError, match="one of assignment, 01_cards, .*06_fairness, practice, pro"
    ):
        grade(tmp_path, tmp_path / "out", notebook="00_start")
    with pytest.raises(ValueError, match="--course is for the assignment alone"):
        grade(tmp_path, tmp_path / "out", notebook="practice", course="course.toml")


@pytest.mark.parametrize(
    ("content", "words", "status"),
    [
        (copy_of("practice", only=["pair"]), f"1 of {PROBLEMS} marks", 1),
        (lesson_copy("03_shuffle"), "3 of 3 marks", 0),
        ((ROOT / "notebooks" / "00_start.ipynb").read_bytes(), "no exercises", 0),
    ],
    ids=["practice", "lesson", "start"],
)
def test_the_check_command_reports_on_any_notebook(tmp_path, capsys, content, words, status):
    write_files(tmp_path, {"mine.ipynb": content})
    assert main(["check", str(tmp_path / "mine.ipynb")]) == status
    said = capsys.readouterr().out
    assert words in said
    assert "could not mark" not in said


def code_of(text):
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


@pytest.mark.parametrize("name", notebook_names())
def test_a_notebook_is_known_by_its_code_alone(name):
    copies = [(ROOT / "notebooks" / f"{name}.ipynb").read_bytes()]
    copies.append(released(name if name[0] == "0" else f"{name}_solved"))
    if f"{name}.ipynb" in LESSONS:
        copies.append(lesson_copy(name))
    for source in map(code_of, copies):
        assert which_notebook(source) == name
        assert which_notebook(source.replace("\n", "\r\n")[: len(source) * 3 // 4]) == name


def test_an_answer_that_is_pasted_from_the_lessons_is_no_lesson():
    blocks = code_of(lesson_copy("05_sort")).split("\n\n\n")
    pasted = [block.partition("\nlesson")[0] for block in blocks if block.startswith(("def", "cl"))]
    assert which_notebook(PLAIN) == which_notebook("\n".join(pasted[:6])) == ""
