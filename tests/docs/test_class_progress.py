"""The instructor's view of a class, run on awkward hand-ins. nbval runs its made-up class."""

import json
import zipfile
from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from support.programs import ROOT, read

PATH = ROOT / "notebooks" / "instructor" / "class_progress.ipynb"
CODE = {cell.id: cell.source for cell in read(PATH).cells if cell.cell_type == "code"}
LESSONS = sorted(ROOT.glob("notebooks/0[1-6]*.ipynb"))


def run(until=None, **settings):
    """The notebook's variables, after the cells above `until` have run with these settings."""
    names = {}
    with chdir(PATH.parent):
        for key, source in CODE.items():
            if key == until:
                break
            exec(source, names)
            names |= settings
    return names


def solved(*extra, name="01_cards", slips=()):
    """A solved lesson, with these cells in place of its last one."""
    with chdir(PATH.parent):
        notebook = run("files")["solved"](name, slips)
    notebook.cells[-1:] = map(new_code_cell, extra)
    return nbformat.writes(notebook)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return path


def listed(path):
    return run("examiner", hand_ins=path)["files"]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_known_by_its_code_alone(path):
    names = run("files")
    with chdir(PATH.parent):
        finished = names["solved"](path.stem)
    for notebook in (read(path), finished):
        cells = names["code_cells"](notebook)
        assert names["which_lesson"](cells) == path.stem
        assert names["which_lesson"](cells[:-3]) == path.stem
    asked = ", ".join(map(json.dumps, names["EXERCISES"][path.stem]))
    assert read(path).cells[-1].source == f"lesson.finish({asked})"


def test_no_other_notebook_of_the_kit_is_taken_for_a_lesson():
    files = listed(ROOT / "notebooks")
    assert list(files.loc[files["lesson"] != "", "file"]) == [path.name for path in LESSONS]


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["a_123_456_01_cards-1.ipynb", "a_LATE_123_789_02.ipynb"], ["a_123", "a_123"]),
        (["a_123_456_01_cards.ipynb", "a_124_457_02.ipynb"], ["a_123", "a_124"]),
        (["x/A B_7_assignsubmission_file_/01.ipynb", "x/A B_8_assignsubmission_file_/02.ipynb"], ["A B_7", "A B_8"]),
        (["x/a/01.ipynb", "x/a/02.ipynb", "x/b/01.ipynb"], ["a", "a", "b"]),
        (["x/a/work/01.ipynb", "x/b/work/02.ipynb"], ["a/work", "b/work"]),
        (["x/a01.ipynb", "x/b02.ipynb"], ["x/a01.ipynb", "x/b02.ipynb"]),
        (["x/a01.ipynb", "x/b01.ipynb", "x/c02.ipynb", "y/01.ipynb"], ["x/a01.ipynb", "x/b01.ipynb", "x/c02.ipynb", "y"]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_zip", [True, False])
def test_each_file_finds_its_student(tmp_path, paths, students, is_zip):
    files = {path: LESSONS["02." in path].read_bytes() for path in paths}
    files |= dict.fromkeys(["__MACOSX/x/01.ipynb", "x/.ipynb_checkpoints/01.ipynb"], b"")
    path = zipped(tmp_path / "class.zip", files)
    if not is_zip:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(tmp_path / "class")
        path = tmp_path / "class"
    assert sorted(listed(path)["student"]) == students


def test_what_is_no_lesson_says_so_and_nothing_is_unpacked(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"work/renamed.txt": LESSONS[1].read_bytes()})
    files = {"../out.ipynb": "{", "a.ipynb": "[]", "b.zip": "", "c.pdf": "%PDF"}
    path = zipped(tmp_path / "class.zip", files | {"d.zip": inner.read_bytes()})
    found = listed(path)
    assert list(found["lesson"]) == ["", "", "", "", "02_deck"]
    assert ["corrupt" in note for note in found["note"]] == [True, True, True, False, False]
    assert "not one of lessons" in found["note"][3]
    assert sorted(tmp_path.iterdir()) == [path, inner]


def test_a_class_with_no_lessons_runs_to_the_end(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file or folder"):
        listed(tmp_path / "missing.zip")
    with pytest.raises(ValueError, match="no files"):
        listed(tmp_path)
    (tmp_path / "class.zip").write_text("cut short")
    names = run(hand_ins=tmp_path / "class.zip")
    assert "corrupt" in names["notes"]["note"][0]
    assert names["teach_again"].empty


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("import sys\nwhile True: print('x' * 1000); print('x' * 1000, file=sys.stderr); display(1)", "endless loop does, so it was stopped"),
        ("def spin():\n while True: pass\nwhile True:\n try: spin()\n except BaseException: pass", "endless loop does, so it was left out"),
        ("kept = []\nwhile True: kept.append('x' * 10**6 + str(len(kept)))", "too much memory"),
        ("import os; os._exit(1)", "ended its kernel"),
    ],
)  # fmt: skip
def test_a_runaway_cell_gets_a_note_and_costs_no_exercise(tmp_path, source, note):
    (tmp_path / "sample.ipynb").write_text(solved(source), "utf-8")
    names = run(hand_ins=tmp_path, seconds=2, megabytes=500)
    assert note in names["notes"]["note"][0]
    assert list(names["results"]["status"]) == ["passed"] * 5


def test_a_student_is_confined_and_their_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_OWN", "1")
    marks = tmp_path / "marks.txt"
    marks.write_text("kept")
    files = {
        "<img src=x>.ipynb": solved(
            f"open({str(marks)!r}, 'w')",
            "import os\nif 'INSTRUCTORS_OWN' in os.environ: del points_for",
            "input()",
            "exit()",
            "open = globals = json = Lesson = lesson = None",
        ),
        "invited.ipynb": solved("# NBVAL_SKIP\n!pytest -q 01_cards.ipynb", "%pip --version"),
    }
    names = run(hand_ins=zipped(tmp_path / "class.zip", files))
    assert marks.read_text() == "kept"
    assert list(names["results"]["status"]) == ["passed"] * 10
    (note,) = names["notes"]["note"]
    assert note.endswith(f"Confinement refused: open {marks.resolve().as_posix()!r}.")
    assert "&lt;img" in names["picture"]
    assert "<img" not in names["picture"] + names["progress"].to_html()


def test_a_mistake_is_counted_once_whatever_was_printed(tmp_path):
    edge = ("value < 10", "value <= 10")
    files = {
        "a/1.ipynb": solved(slips=[edge]),
        "b/1.ipynb": solved(slips=[edge, ("return 5", "print(value); return 5")]),
        "b/2.ipynb": solved(name="02_deck"),
    }
    names = run(hand_ins=zipped(tmp_path / "class.zip", files))
    teach = names["teach_again"].set_index("exercise")
    assert list(teach.loc["points_for", ["not passed", "students"]]) == [2, 2]
    assert "HEART, 10" in teach.loc["points_for", "commonest message"]
    assert list(teach.loc["points", ["not passed", "waiting"]]) == [0, 2]
    assert list(names["progress"]["02_deck", "deck"]) == ["no file", "passed"]
    assert list(names["progress"]["01_cards"]) == names["EXERCISES"]["01_cards"]
