"""Whose file is whose."""

import zipfile

import pytest

from cardlib.grading import files
from cardlib.grading.roster import find_students

DOWNLOADS = {
    "Canvas": {
        "sampleone_101_9001_my_deck_2.ipynb": ("sampleone", "101"),
        "sampleone_102_9002_a.ipynb": ("sampleone", "102"),
        "sampletwo_LATE_103_9003_a.py": ("sampletwo", "103"),
        "sampletwo_LATE_103_9004_a-1.py": ("sampletwo", "103"),
        "samplethree_104_text.html": ("samplethree", "104"),
    },
    "Moodle": {
        "Sample Üne_11_assignsubmission_file/a.ipynb": ("Sample Üne", "11"),
        "Sample Üne_12_assignsubmission_file_/sub/a.ipynb": ("Sample Üne", "12"),
        "Sample Two_13_assignsubmission_file_hw_100_200_a.pdf": ("Sample Two", "13"),
    },
    "Blackboard": {
        "Deck_1_s_one_attempt_2026-01-02-03-04-05_a.ipynb": ("s_one", "s_one"),
        "Deck_1_s_one_attempt_2026-01-02-03-04-05.txt": ("s_one", "s_one"),
        "Deck_1_two_attempt_2026-01-02-03-04-05_a_b.py": ("two", "two"),
    },
    "stems": {"one.ipynb": ("one", ""), "one.pdf": ("one", ""), "two.v2.PY": ("two.v2", "")},
    "numbered stems": {"hw_1_2_a.py": ("hw_1_2_a", ""), "hw_1_2_b.py": ("hw_1_2_b", "")},
    "folders": {
        "one/assignment.ipynb": ("one", ""),
        "one/old/hw_1_2_draft.ipynb": ("one", ""),
        "two/work.ipynb": ("two", ""),
    },
    "one student's folder": {"one/assignment.ipynb": ("one", "")},
    "sections": {f"{folder}/{name}.ipynb": (name, "") for folder, name in ["xa", "xb", "yc", "yd"]},
}
LITTER = ["__MACOSX/._a.ipynb", "._b.ipynb", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints/a.ipynb"]


def zipped(folder, names):
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "text")
    return folder / "class.zip"


def students_in(path):
    with files.open_files(path) as found:
        return find_students(found)


@pytest.mark.parametrize("wrapper", ["", "download/"])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_students_are_found_in_a_zip_and_in_its_folder(tmp_path, kind, wrapper):
    expected = {wrapper + name: owner for name, owner in DOWNLOADS[kind].items()}
    archive = zipped(tmp_path, [*expected, *LITTER])
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "class")
    for students in (students_in(archive), students_in(tmp_path / "class")):
        owners = {str(up.file.path): (s.name, s.id) for s in students for up in s.uploads}
        assert owners == expected
        assert len(students) == len(set(expected.values()))


def test_backslashes_and_separate_accents(tmp_path):
    students = students_in(zipped(tmp_path, ["e\u0301\\a.py", "b\\a.py"]))
    assert [student.name for student in students] == ["b", "é"]


@pytest.mark.parametrize("name", ["../a.py", "/a.py", "C:\\a.py", "b\\..\\..\\a.py"])
def test_an_entry_that_points_outside_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="points outside"):
        students_in(zipped(tmp_path, [name]))


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE", "MOST_FILES"])
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(ValueError, match="limit"):
        students_in(zipped(tmp_path, ["a.py", "b.py"]))


def test_half_a_zip_is_refused(tmp_path):
    archive = zipped(tmp_path, ["a.py"])
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(ValueError, match="not a whole zip"):
        students_in(archive)
