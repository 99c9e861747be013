"""The instructor's view of a class, on awkward hand-ins. nbval runs its made-up class."""

import json
import zipfile
from contextlib import chdir

import pytest
from support.lessons import lesson_copy
from support.problems import TITLES, copy_of
from support.programs import ROOT, read
from support.submissions import code, write_files

from cardlib.checks import kit
from cardlib.checks.course.notebook_spec import NotebookSpec
from cardlib.grading import class_progress

PATH = ROOT / "notebooks" / "instructor" / "class_progress.ipynb"
CODE = [cell.source for cell in read(PATH).cells if cell.cell_type == "code"]
DONE = lesson_copy("01_cards")
EDGE = lesson_copy("01_cards", ("value < 10", "value <= 10"))
STAMP = "attempt_2026-01-02-03-04-05"


def blank(name):
    return (ROOT / "notebooks" / f"{name}.ipynb").read_bytes()


def zipped(folder, files):
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "class.zip"


def view(folder, files):
    return class_progress(zipped(folder, files), progress=False)


def statuses(frame):
    return frame.groupby(["student", "notebook"])["status"].agg(list).to_dict()


def run(path):
    """The notebook's variables, with its setting at this path."""
    import pandas as pd

    names = {"hand_ins": str(path)}
    with chdir(PATH.parent):
        exec("\n".join(CODE[1:]), names)
    pd.reset_option("^display")
    return names


def test_what_we_supply_or_plant_is_not_started(tmp_path):
    names = ("03_shuffle", "06_fairness")
    frame = view(
        tmp_path, {f"a_101_900{n}_{name}.ipynb": blank(name) for n, name in enumerate(names)}
    )
    assert list(frame["exercise"]) == [
        "swap",
        "shuffle",
        "private",
        "neighbours_together",
        "pattern",
    ]
    assert set(frame["status"]) == {"not started"}
    assert set(frame["note"]) == {""}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"a_101_9001_01_cards.ipynb": DONE, "a_101_9002_01_cards-1.ipynb": EDGE}, ["a"]),
        ({"a_101_9001_2026_cards.ipynb": DONE, "a_101_9002_2026_again.ipynb": EDGE}, ["a"]),
        ({f"Week_{who}_{STAMP}{end}": text for who in "ab" for end, text in [("_01.ipynb", DONE), (".txt", f"Name: Sample {who} ({who})")]}, ["Sample a", "Sample b"]),
        ({"501-77 - A B - Sep 24, 2024 926 PM/1.ipynb": EDGE, "501-77 - A B - Sep 25, 2024 101 AM/1.ipynb": DONE}, ["A B"]),
        ({"A/ann.ipynb": DONE, "A/bo.ipynb": DONE}, ["ann", "bo"]),
    ],
    ids=["second copy", "year", "Blackboard", "Brightspace", "section"],
)  # fmt: skip
def test_each_student_has_one_row_an_exercise_by_their_better_copy(tmp_path, files, students):
    found = statuses(view(tmp_path, files))
    assert found == {(student, "01_cards"): ["passed"] * 5 for student in students}


def test_folders_are_read_as_grading_reads_them_with_its_doubts(tmp_path):
    files = {
        "ann/week1/01.ipynb": DONE,
        "ann/week2/02.ipynb": blank("02_deck"),
        "bo/01.ipynb": DONE,
    }
    frame = view(tmp_path, files)
    assert list(statuses(frame)) == [("ann", "01_cards"), ("ann", "02_deck"), ("bo", "01_cards")]
    assert "may be a classmate's" in frame["note"][0]


def test_a_whole_handout_from_canvas_with_the_practice_and_the_project(tmp_path):
    files = {
        "practice.ipynb": copy_of("practice", ("(hand):", "(hand)"), only=["pair", "count_pairs"])
    }
    files["project.ipynb"] = copy_of("project", only=["legal_cards"])
    files |= {f"{name}.ipynb": blank(name) for name in ("00_start", "assignment")}
    files |= dict.fromkeys(["README.md", "cardlib-course.json", "cardlib.whl", "my_cards.py"], "x")
    frame = view(tmp_path, {f"a_101_900{n}_{name}": files[name] for n, name in enumerate(files)})
    assert set(frame["student_id"]) == {"101"}
    assert list(frame["exercise"]) == [*TITLES["practice"].values(), *TITLES["project"].values()]
    rows = frame.set_index("exercise")
    titles = ["1.1 Face cards", "1.3 Two cards together", "2.2 Count the pairs", "3. Legal cards"]
    assert list(rows.loc[titles, "status"]) == ["not started", "passed", "mistake", "waiting"]
    assert "not valid Python: expected ':'" in rows.loc[titles[2], "message"]


def test_a_file_that_cannot_be_used_is_named_with_its_cause(tmp_path):
    files = {"a_101_9001_cut.ipynb": DONE[:500], "b_102_9002_b.pdf": "", "c_103_9003_c.zip": ""}
    files["d_104_9004_d.ipynb"] = json.dumps({"cells": [code("1")]})
    names = run(zipped(tmp_path, files))
    assert set(names["results"]["status"]) == {"not used"}
    causes = ["cut.ipynb cannot be read: it is damaged", "b.pdf is not an", "c.zip", "not a lesson"]
    for note, cause in zip(names["notes"]["note"], causes, strict=True):
        assert cause in note
    assert names["teach_again"].empty
    with pytest.raises(ValueError, match="does not exist"):
        class_progress(tmp_path / "missing.zip")


def test_the_notebook_counts_a_mistake_once_and_keeps_text_as_text(tmp_path, capsys):
    marks = write_files(tmp_path, {"marks.txt": "kept"}) / "marks.txt"
    noisy = ("return 5", "print(value); return 5"), ("value < 10", "value <= 10")
    reaching = ("def card_table", f"open({str(marks)!r}, 'w')\ndef card_table")
    files = {"<img src=x>/1.ipynb": EDGE, "b/1.ipynb": lesson_copy("01_cards", *noisy, reaching)}
    names = run(zipped(tmp_path, files | {"b/2.ipynb": lesson_copy("02_deck")}))
    assert "2/2" in capsys.readouterr().err  # the progress bar
    assert marks.read_text() == "kept"
    assert "marks.txt" in names["notes"]["note"].item()
    assert list(names["teach_again"]["students"]) == [2]
    assert list(names["progress"]["01_cards", "points"]) == ["waiting", "waiting"]
    assert list(names["progress"]["02_deck", "deck"]) == ["no file", "passed"]
    assert "&lt;img" in names["picture"]
    assert "<img" not in names["picture"] + names["progress"].to_html()


def test_an_empty_last_cell_in_the_kits_own_lesson_changes_nothing(tmp_path, monkeypatch):
    lesson = json.loads(blank("03_shuffle"))
    lesson["cells"].append(code(""))
    monkeypatch.setattr(kit, "NOTEBOOKS", write_files(tmp_path, {"99_x.ipynb": json.dumps(lesson)}))
    assert list(NotebookSpec("99_x").rubric.marks) == ["swap", "shuffle", "private"]


def test_the_notebook_fits_in_about_80_lines():
    assert len("\n".join(CODE).splitlines()) <= 80


def test_the_grading_notebook_can_be_run_twice_on_one_class(tmp_path):
    cells = {cell.id: cell.source for cell in read(PATH.with_name("grade_class.ipynb")).cells}
    names = {}
    exec(cells["cell-02"] + "\nfrom pathlib import Path\nfrom cardlib.grading import grade", names)
    names |= {"submissions": zipped(tmp_path, {"a.ipynb": DONE}), "notebook": "01_cards"}
    with chdir(tmp_path):
        for _ in range(2):
            exec(cells["cell-06"], names)
            assert names["gradebook"].scores == [5]
