"""Whose file is whose."""

import json
import zipfile

import pytest
from support.programs import BLANK, PLAIN, ROOT
from support.submissions import graded, listed, scores

from cardlib.checks.course.card_spec import CardSpec
from cardlib.checks.course.course_file import Course
from cardlib.grading.download import files
from cardlib.grading.download.classifier import Classifier
from cardlib.grading.download.roster import find_students

# A file's content is the first of these whose key is in its name, or else a started assignment.
CONTENTS = {
    "blank": BLANK.read_text("utf-8"),
    "05_sort": (ROOT / "notebooks" / "05_sort.ipynb").read_text("utf-8"),
    "helpers": "def twice(n):\n    return 2 * n",
    "receipt": "Name: Sample Two (r_receipt)\nAssignment: x",
    ".ipynb": json.dumps({"cells": [{"cell_type": "code", "source": PLAIN}]}),
    "": PLAIN,
}
STAMP, BRIGHT = "attempt_2026-01-02-03-04-05", "Sep 24, 2024 926 PM"
FILES, FOLDERS = "a file for each student", "a folder for each student"
# The layout, and each file's owner: a name, a name and an id, or None. A * marks a listed row.
DOWNLOADS = {
    "Canvas": ("Canvas", {
        "sampleone_101_9001_my_deck_2.ipynb": ("sampleone", "101"),
        "sampleone_102_9002_a.ipynb": ("sampleone", "102"),
        "sampletwo_LATE_103_9003_a.py": ("sampletwo", "103"),
        "sampletwo_LATE_103_9004_a-1.py": ("sampletwo", "103"),
        "samplethree_LATE_104_text.html": ("samplethree", "104"),
        "samplefour_105_9005_2026_12_a.py": ("samplefour", "105"),
    }),
    "a Canvas group": ("Canvas", {"lab_2_4102_9002_assignment.ipynb": ("lab_2", "4102")}),
    "anonymous Canvas": ("Canvas", {
        "anon_aB3x9_9001_a.py": ("anon_aB3x9", "aB3x9"), "LATE_anon_77abc_9002_a.py": ("anon_77abc", "77abc"),
    }),
    "Moodle": ("Moodle", {
        "Sample Üne_11_assignsubmission_file/a.ipynb": ("Sample Üne", "11"),
        "Sample Üne_12_assignsubmission_file_/sub/a.ipynb": ("Sample Üne", "12"),
        "Sample Two_13_assignsubmission_file_hw_100_200_a.pdf": ("Sample Two", "13"),
    }),
    "Blackboard": ("Blackboard", {
        f"Deck_1_s_one_{STAMP}_a.ipynb": ("s_one", "s_one"),
        f"Deck_1_s_one_{STAMP}.txt": ("s_one", "s_one"),
        f"Deck_1_two_{STAMP.replace('attempt', 'Tentative')}_a_b.py": ("two", "two"),
    }),
    "Blackboard users that begin alike": ("Blackboard", {
        f"Deck_stu_101_{STAMP}_a.py": ("stu_101", "stu_101"), f"Deck_stu_202_{STAMP}_a.py": ("stu_202", "stu_202"),
    }),
    "a Blackboard receipt": ("Blackboard", {
        f"Deck_1_r_receipt_{STAMP}{ending}": ("Sample Two", "r_receipt") for ending in (".txt", "_a.py")
    }),
    "Brightspace": ("Brightspace", {
        f"501-77 - Sample One - {BRIGHT}/a.ipynb": ("Sample One", "501"),
        "501-77 - Sample One - Sep 25, 2024 101 AM/a.ipynb": ("Sample One", "501"),
        f"502-77 - Sample Two-Part - {BRIGHT} - my - a.py": ("Sample Two-Part", "502"),
        "index.html": None,
    }),
    "stems": (FILES, {"one.ipynb": "one", "one.pdf": "one", "two.v.PY": "two.v", "three.pdf": "three"}),
    "numbered stems": (FILES, {"hw_1_2_a.py": "hw_1_2_a", "hw_1_3_b.py": "hw_1_3_b"}),
    "a course code": (FILES, {"CS_101_2026_a.py": "CS_101_2026_a", "CS_101_2026_b.py": "CS_101_2026_b"}),
    "a small course code": (FILES, {"cs_101_2026_a.py": "cs_101_2026_a", "cs_101_2026_b.py": "cs_101_2026_b"}),
    "a roster beside the folder": (FILES, {"all/a.ipynb": "a", "all/b.ipynb": "b", "roster.csv": None}),
    "one right and one blank": (FILES, {"a.ipynb": "a", "blank.ipynb": "blank"}),
    "copies": (FILES, {"a.ipynb": "a*", "a (1).ipynb": "a (1)*", "b.py": "b.py*", "b.ipynb": "b.ipynb*", "c.py": "c"}),
    "folders": (FOLDERS, {
        "one/assignment.ipynb": "one", "one/05_sort.ipynb": "one", "one/notes/a.pdf": "one",
        "two/work/mine.py": "two", "three/blank.ipynb": "three", "three/05_sort.ipynb": None,
        "four/a.pdf": "four", "four/b.png": "four",
        "five/first.ipynb": "five/first*", "five/second.ipynb": "five/second*",
    }),
    "one student's folder": (FILES, {"one/assignment.ipynb": "one", "one/helpers.py": None}),
    "sections": (FILES, {"secA/a_hw.ipynb": "a_hw*", "secA/b_hw.ipynb": "b_hw*", "secB/c_hw.ipynb": "c_hw"}),
    "a lesson under a student's name": (FILES, {"a.ipynb": "a", "b_05_sort.ipynb": "b_05_sort"}),
    "a classmate's script": (FILES, {"a.ipynb": "a", "b_helpers.py": "b_helpers"}),
    "a week and student numbers": (FILES, {f"hw_3_100{n}_a.py": f"hw_3_100{n}_a" for n in (1, 2)}),
    "a year and student numbers": (FILES, {f"{x}_2026_100{n}_a.py": f"{x}_2026_100{n}_a" for n, x in enumerate("ab")}),
    "Canvas namesakes": ("Canvas", {f"s_10{n}_900{n}_a.py": ("s", f"10{n}") for n in (1, 2)}),
    "a folder of late work": (FILES, {"a.py": "a", "b.py": "b.py*", "late/c.py": "c", "again/b.py": "again/b.py*"}),
    "one sent by email": ("Canvas", {"s_101_9001_a.py": ("s", "101"), "s.py": "s*"}),
    "big sections": (FILES, {f"{s}/{s}{n}.py": f"{s}{n}" for s in "xy" for n in "abcd"}),
    "a blank in each section": (FOLDERS, {
        "x/a/blank.py": "a", "x/b/blank.py": "b", "y/c/blank.py": "c", "y/d/blank.py": "d", "y/d/mine.py": "d",
    }),
    "a late folder with a printout": (FOLDERS, {
        "a/assignment.py": "a", "b/assignment.py": "b", "b/essay.pdf": "b", "b/print/assignment.pdf": "b",
        "late/c/assignment.py": "late*", "late/d/assignment.pdf": "late*",
    }),
    "a late folder with a report": (FOLDERS, {
        "a/assignment.py": "a", "b/assignment.py": "b", "late/c/assignment.py": "late*", "late/d/d.pdf": "late*",
    }),
    "newer lessons beside the old": (FOLDERS, {
        f"{n}/{path}": n for n in "ab" for path in ("card-lessons/mine.py", "card-lessons/blank.py", "new-lessons/blank.py")
    }),
    "sections with one notebook": (FOLDERS, {"mon/a.py": "mon", "tue/b.py": "tue*", "tue/c.pdf": "tue*"}),
    "numbered students": (FILES, {"01_a.ipynb": "01_a", "02_blank.ipynb": "02_blank"}),
    "names before a time": (FILES, {f"cs_hw_{n}_{STAMP[8:]}_a.py": f"cs_hw_{n}_{STAMP[8:]}_a" for n in "xy"}),
    "folders in sections": (FOLDERS, {f"{s}/{n}/assignment.ipynb": n for s, n in ("xa", "xb", "yc")}),
}  # fmt: skip
LITTER = ["__MACOSX/._a.ipynb", "._b.ipynb", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints/a.ipynb"]


def zipped(folder, names):
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name in names:
            archive.writestr(name, next(CONTENTS[key] for key in CONTENTS if key in name))
    return folder / "class.zip"


def roster_of(path):
    with files.open_files(path) as (found, _):
        return find_students(found, Classifier(CardSpec(Course({}))))


@pytest.mark.parametrize("wrapper", ["", "download/"])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_students_are_found_in_a_zip_and_in_its_folder(tmp_path, kind, wrapper):
    layout, owners = DOWNLOADS[kind]
    archive = zipped(tmp_path, [*(wrapper + name for name in owners), *LITTER])
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "class")
    for roster in (roster_of(archive), roster_of(tmp_path / "class")):
        found = dict.fromkeys(owners)
        for student in roster.students:
            owner = (student.name, student.id) if student.id else student.name
            for upload in student.uploads:
                assert upload.is_late == ("LATE" in upload.file.path.name)
                found[str(upload.file.path).removeprefix(wrapper)] = (
                    f"{owner}*" if student.review_reasons else owner
                )
        assert (roster.layout, found) == (layout, owners)
        assert len(roster.students) == len(set(owners.values()) - {None})


def test_a_file_that_may_be_a_classmates_is_listed_but_is_not_on_the_page(tmp_path):
    names = ["x/first.py", "x/blank_classmate.ipynb", "y/second.py"]
    rows, gradebook = graded(
        tmp_path, {name: CONTENTS["blank" * ("blank" in name)] for name in names}
    )
    assert scores(rows) == {"x": "100", "y": "100"}
    assert "classmate" in listed(rows)["x"]
    assert "classmate" not in (tmp_path / "out" / "feedback" / "x.html").read_text("utf-8")
    assert f"Layout: {FOLDERS}" in str(gradebook)


def test_a_file_that_gets_no_row_is_named(tmp_path):
    roster = roster_of(zipped(tmp_path, ["a.py", "05_sort.ipynb", "marks.csv"]))
    assert [str(file.path) for file in roster.unowned] == ["05_sort.ipynb", "marks.csv"]


ENVIRONMENT = ["pyvenv.cfg", "bin/activate_this.py", "lib/site-packages/a.py", ".gitignore"]
SET_ASIDE = {
    "work beside an environment": (
        ["cy/assignment.py", "cy/pyvenv.cfg", "cy/lib/a.py"], ["cy"], ["cy/lib", "cy/pyvenv.cfg"],
    ),
    "an environment": ([f"a/venv/{name}" for name in ENVIRONMENT], [], ["a/venv"]),
    "work beside results": (
        ["cy/assignment.py", "cy/grades.csv", "cy/feedback/a.html"], ["cy"], ["cy/feedback", "cy/grades.csv"],
    ),
    "results": (["out/grades.csv", "out/feedback/a.html", "out/code/a.py", "out/feedback.zip"], [], ["out"]),
    "hidden": ([".cy/a.py", "a/.old/a.py", "b/.notes"], [], [".cy", "a/.old", "b/.notes"]),
    "empty": (["cy/", "di/work/", "a/"], [], ["cy", "di"]),
    "only litter": (["cy/.ipynb_checkpoints/a.ipynb", "di/.DS_Store"], [], ["cy", "di"]),
    "litter": ([*LITTER, "a/__pycache__/a.pyc", "a/.ipynb_checkpoints/a.ipynb"], [], []),
}  # fmt: skip


@pytest.mark.parametrize("kind", SET_ASIDE)
def test_what_is_no_work_is_named_once(tmp_path, kind):
    names, more_students, named = SET_ASIDE[kind]
    archive = zipped(tmp_path, ["a/assignment.py", "b/assignment.py", *names])
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "class")
    for path in (archive, tmp_path / "class"):
        with files.open_files(path) as (_, set_aside):
            assert sorted(map(str, set_aside)) == named
        assert [student.name for student in roster_of(path).students] == ["a", "b", *more_students]


def test_no_list_of_files_is_cut_short(tmp_path):
    tables = [f"table{n}.csv" for n in range(12)]
    pictures = [f"picture{n}.png" for n in range(12)]
    own = [f"s_1_assignsubmission_file/{name}" for name in ("a.py", *pictures)]
    rows, gradebook = graded(tmp_path, dict.fromkeys([*tables, ".hidden/a.py", *own], ""))
    assert {*tables, ".hidden"} <= set(str(gradebook).split())
    assert all(name in rows["s"]["note"] for name in pictures)


def test_backslashes_and_separate_accents(tmp_path):
    students = roster_of(zipped(tmp_path, ["e\u0301\\a.py", "b\\a.py"])).students
    assert [student.name for student in students] == ["b", "é"]


@pytest.mark.parametrize("name", ["../a.py", "/a.py", "C:\\a.py", "b\\..\\..\\a.py"])
def test_an_entry_that_points_outside_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="points outside"):
        roster_of(zipped(tmp_path, [name]))


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE", "MOST_FILES"])
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(ValueError, match="limit"):
        roster_of(zipped(tmp_path, ["a.py", "b.py"]))


def test_names_that_are_not_utf8_are_refused(tmp_path):
    archive = zipped(tmp_path, ["cafe.py"])
    archive.write_bytes(archive.read_bytes().replace(b"cafe", b"caf\x82"))
    with pytest.raises(ValueError, match="not UTF-8: unzip it first"):
        roster_of(archive)


def test_half_a_zip_is_refused(tmp_path):
    archive = zipped(tmp_path, ["a.py"])
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(ValueError, match="not a whole zip"):
        roster_of(archive)
