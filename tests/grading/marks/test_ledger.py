"""A hand mark reaches the LMS only for the work that its marker could have seen."""

import re
from itertools import count

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.submissions import write_files

from cardlib.grading import grade
from cardlib.grading.run.job import Outcome
from cardlib.grading.run.supervisor import Supervisor

HEADING = "student_id,part,marks,comment\n"
SHEET = "Student,ID,Section,Cards (7)\n    Points Possible,,,100\nOne,101,A,\nTwo,102,A,\n"
FOLDERS = st.sampled_from("ab")
# A marker reads a folder's oldest or latest page, and writes on its sheet or in a file elsewhere.
STEPS = st.one_of(
    st.tuples(st.just("resubmit")),
    st.tuples(st.just("grade"), FOLDERS),
    st.tuples(st.just("mark"), FOLDERS, st.sampled_from([0, -1]), st.booleans()),
    st.tuples(st.just("confirm")),
)


@pytest.fixture(scope="module", autouse=True)
def nothing_is_run():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Supervisor, "run", lambda *_: Outcome("crashed", "It was not run."))
        yield


class Office:
    """An instructor and a marker, with the truth about which version the mark is for."""

    def __init__(self, root):
        self.root = write_files(root, {"export.csv": SHEET})
        self.version = 1
        self.pages = {"a": [], "b": []}
        self.marks = count(10)
        self.sheet = None
        self.mark_is_for = None
        self.held_for = None
        self.was_ever_held = False

    def resubmit(self):
        self.version += 1

    def mark(self, folder, page, is_elsewhere):
        if not self.pages[folder]:
            return
        self.sheet = self.root / ("mine.csv" if is_elsewhere else f"{folder}/hand_marks.csv")
        self.sheet.write_text(f"{HEADING}101,total,{next(self.marks)},\n")
        self.mark_is_for = self.pages[folder][page]
        # Whoever has been told to read the new page does so before changing the mark.
        self.confirm()

    def confirm(self):
        if self.held_for:
            self.sheet.write_text(self.sheet.read_text().strip() + " Checked.\n")
            self.mark_is_for = self.held_for

    def grade(self, folder):
        work = {"one_101_9001_a.py": f"x = {self.version}", "two_102_9002_a.py": ""}
        out = self.root / folder
        blank = out / "hand_marks.csv"
        adjust = self.sheet or (blank if blank.exists() else None)
        download = write_files(self.root / "class", work)
        grade(download, out, adjust=adjust, sheet=self.root / "export.csv", progress=False)
        self.pages[folder].append(self.version)

        imported = re.search(r"One,101,A,(.*)", (out / "import.csv").read_text())[1]
        if imported:
            assert self.mark_is_for == self.version
        elif self.sheet:
            self.held_for = self.version
            self.was_ever_held = True
        return imported


ANOTHER_FOLDER = [("grade", "a"), ("mark", "a", 0, False), ("resubmit",), ("grade", "b")]
OLD_PAGES = [("grade", "a"), ("resubmit",), ("grade", "a"), ("mark", "a", 0, False), ("grade", "a")]


@settings(max_examples=60)
@given(st.lists(STEPS, max_size=9))
@example([*ANOTHER_FOLDER, ("grade", "b")])
@example(OLD_PAGES)
def test_no_order_of_downloads_folders_and_sheets_imports_a_mark_for_other_work(
    tmp_path_factory, steps
):
    office = Office(tmp_path_factory.mktemp("office"))
    for name, *arguments in [("grade", "a"), *steps, ("grade", "a")]:
        getattr(office, name)(*arguments)
    assert office.version > 1 or not office.was_ever_held


@pytest.mark.parametrize("steps", [ANOTHER_FOLDER, OLD_PAGES])
def test_a_mark_that_is_held_back_goes_in_once_it_is_confirmed(tmp_path, steps):
    office = Office(tmp_path)
    for name, *arguments in steps:
        imported = getattr(office, name)(*arguments)
    assert imported == ""
    office.confirm()
    assert office.grade(steps[-1][1]) == "10.00"


def test_the_refusal_leads_back_to_the_same_folder(tmp_path):
    Office(tmp_path).grade("a")
    with pytest.raises(ValueError, match="add --adjust") as refusal:
        grade(tmp_path / "class", tmp_path / "a", progress=False)
    assert "another folder" not in str(refusal.value)
