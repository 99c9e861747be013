"""Filling in an LMS's own sheet. Every sheet here is made up."""

import csv
import io
import re
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest
from support.programs import PLAIN
from support.submissions import graded, write_files

from cardlib.grading.download.files import File
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.roster import Student
from cardlib.grading.output.sheet import Sheet

# "@" is where the first student's mark goes. The second is absent, and the third excused.
CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (11),Cards (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,10.00,(read only)
"Üne, Sample",101,007,"A, B",4.50,@,90.00
"Two, Sample",102,008,A,,3.00,
"Three, Sample",103,009,A,,EX,
"""
MOODLE = """\
ID,"Vollständiger Name",ID-Nummer,Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"
Teilnehmer/in101,"Sample Üne",77,"Zur Bewertung abgegeben",@,"10,00",-
Teilnehmer/in102,"Sample Two",78,"Keine Abgabe","3,00","10,00",-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Total [Total Pts: up to 15 Score] |1","Cards [Total Pts: 10 Score] |2"
"Üne","Sample","101","4.50",@
"Two","Sample","102","",""
"""  # noqa: E501
SHEETS = {
    "Canvas": (CANVAS, "ünesample", "", "8.50"),
    "Canvas, for a namesake": (CANVAS, "unesample_2", "1.00", "8.50"),
    "Canvas, in two name columns": (
        CANVAS.replace("Student,", "LastName,FirstName,").replace("\n,", "\n,,").replace("le,,", "le,,,").replace(', Sample"', '",Sample'),
        "ünesample", "", "8.50",
    ),
    "Moodle": (MOODLE, "Sample Üne", "", '"8,50"'),
    "Moodle, marked blind": (MOODLE, "Teilnehmer_in", "", '"8,50"'),
    "Blackboard": (BLACKBOARD, "Sample Üne", '"Needs Grading"', '"8.50"'),
    "Blackboard, with no receipt": (BLACKBOARD, "101", '""', '"8.50"'),
}  # fmt: skip


def student(name, id=""):
    return Student(name, id, [Upload(File(PurePosixPath(f"{name}.py"), 0, (), None), "a.py")])


def sheet(tmp_path, content, students, column=None):
    return Sheet(write_files(tmp_path, {"export.csv": content}) / "export.csv", column, students)


def cells_of(text):
    separator = ";" if ";" in text else ","
    rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=separator)
    return list(filter(any, rows))


def filled(tmp_path, found, shares):
    """Write import.csv for students with these shares of the marks, and read it back."""
    rows = [SimpleNamespace(why_held_back="", score=share) for share in shares]
    gradebook = SimpleNamespace(rows=rows, rubric=SimpleNamespace(max_score=1))
    [count], replaced, left_out, _ = found.write_import(tmp_path, gradebook).values()
    text = (tmp_path / "import.csv").read_bytes().decode()
    marks_written = int(count.split()[-1].strip("."))
    return SimpleNamespace(
        text=text,
        cells=cells_of(text),
        marks_written=marks_written,
        replaced=replaced,
        left_out=left_out,
    )


def without_other_columns(text, separator=","):
    """What should go back: not Canvas's Quiz and Current Score, nor Blackboard's Total."""
    between_cells = re.compile(f'{separator}(?=(?:[^"]*"[^"]*")*[^"]*$)')
    rows = [between_cells.split(line) for line in text.splitlines()]
    others = [at for at, cell in enumerate(rows[0]) if re.match('"?(Quiz|Current|Total)', cell)]
    rows = [[cell for at, cell in enumerate(row) if at not in others] for row in rows]
    ending = "\r\n" if "\r" in text else "\n"
    return "".join(separator.join(row) + ending for row in rows)


def through_excel(text, separator):
    """Excel drops needless quotes and zeros, and uses its own separator and line ending."""
    out = io.StringIO()
    for row in csv.reader(io.StringIO(text)):
        row = [cell.removesuffix(".00").removesuffix(",00") for cell in row]
        row = [cell.replace("4.50", "4,5" if separator == ";" else "4.5") for cell in row]
        csv.writer(out, delimiter=separator).writerow(row)
    return out.getvalue()


@pytest.mark.parametrize("kind", SHEETS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_only_the_mark_changes(tmp_path, kind, encoding, newline):
    text, name, before, after = SHEETS[kind]
    text = text.replace("\n", newline)
    before = text.replace("@", before).encode(encoding)
    after = cells_of(without_other_columns(text).replace("@", after))
    column = "cards" if "Canvas" in kind else None
    found = sheet(tmp_path, before, [student(name, "101"), student("threesample", "103")], column)
    result = filled(tmp_path, found, [0.85, 1])
    assert (result.cells, result.marks_written) == (after, 1)
    assert result.text.startswith("\ufeff") == ("\r\n" in result.text) == (newline == "\r\n")
    assert re.match(r".*Two.* \(102\): no file matches", result.left_out[0])
    assert result.replaced == (
        ["Üne, Sample (101): 1.00 becomes 8.50"] if "namesake" in kind else []
    )


@pytest.mark.parametrize(
    "text", [CANVAS, MOODLE, BLACKBOARD], ids=["Canvas", "Moodle", "Blackboard"]
)
@pytest.mark.parametrize(("separator", "mark"), [(",", "8.50"), (";", "8,50")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_after_a_trip_through_excel(tmp_path, text, separator, mark, encoding):
    saved, blank_row = through_excel(text, separator), separator * 4 + "\r\n"
    wanted = without_other_columns(saved, separator) + blank_row
    saved += blank_row
    column = "Cards (12)" if text is CANVAS else None
    found = sheet(
        tmp_path, saved.replace("@", "").encode(encoding), [student("Sample Üne", "101")], column
    )
    assert filled(tmp_path, found, [0.85]).cells == cells_of(wanted.replace("@", mark))


@pytest.mark.parametrize("maximum", ["1,000", "1000", "1,000.00"])
def test_a_maximum_of_a_thousand_and_an_id_that_lost_its_zeros(tmp_path, maximum):
    text = BLACKBOARD.replace("10 Score", f"{maximum} Score")
    found = sheet(tmp_path, text.replace("@", '""'), [student("Sample Üne", "00101")])
    assert filled(tmp_path, found, [0.85]).cells == cells_of(
        without_other_columns(text).replace("@", '"850.00"')
    )


def test_a_mark_never_goes_to_a_stranger(tmp_path):
    students = [student("Sample Üne", "101"), student("Group 3", "102"), student("Nobody", "999")]
    found = sheet(tmp_path, MOODLE.replace("@", ""), students)
    assert filled(tmp_path, found, [1, 1, 1]).marks_written == 1
    assert found.unmatched == [
        "Group 3.py (its id is that of Sample Two, whose name is different)",
        "Nobody.py (no row has its id)",
    ]


@pytest.mark.parametrize(
    ("group", "folder"), [("Red", "Red"), ("lab_team_2", "lab team 2"), ("Lab 1: Red", "Lab 1 Red")]
)
def test_a_moodle_groups_mark_goes_to_its_members(tmp_path, group, folder):
    text = "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
    text += "Participant 1,Sample One,x,Red,@,20\nParticipant 2,Sample Two,x,Blue,,20\n"
    text += "Participant 3,Sample Three,x,Red,@,20\n"
    text = text.replace("Red", group)
    found = sheet(tmp_path, text.replace("@", ""), [student(folder, "2")])
    assert filled(tmp_path, found, [1.1]).cells == cells_of(
        text.replace("@", "20.00")
    )  # Moodle takes no more


def test_two_groups_that_moodle_names_alike_get_no_mark(tmp_path):
    text = "Identifier,Full name,Status,Group,Grade,Maximum grade\nParticipant 1,A B,x,Lab_1,,20\n"
    text += "Participant 2,C D,x,Lab 1,,20\nParticipant 3,E F,x,Red,,20\n"
    found = sheet(tmp_path, text, [student("Lab 1", "8"), student("Red", "9")])
    assert (filled(tmp_path, found, [1, 1]).marks_written, len(found.unmatched)) == (1, 1)


MANY_WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]


@pytest.mark.parametrize(
    ("name", "listed", "fits"),
    [
        ("Mary Johnson", "Johnson, John", False),
        ("johnsonmary", "Johnson, John", False),
        ("Wu Lin", "Lin, Li", False),
        ("Ann Lee", "Lee, Anna", False),
        ("Ann Alee", "Lee, Anna", False),
        ("Ann Lee", "Lee, Mary Ann", False),
        ("Mary Ann Lee", "Lee, Ann", False),
        ("Wei Li Chen", "Li, Wei", False),
        ("Mary Ann Lee", "Lee, Mary", True),
        ("cs101_lee_mary_assignment", "Lee, Mary", True),
        ("Li Li", "Li, Wei", False),
        ("a" * 20 + "ba", "a " * 20 + "ab" + " a", False),
        ("a" * 20 + "ba", "a " * 20 + "b, a", True),
        ("ba" + "a" * 20, "a " * 20 + "ab", False),
        ("johnsonmary", "Johnson, Mary", True),
        ("annaann", "Ann, Anna", True),
        ("Mary Lee", "Lee, Mary Ann", True),
        ("mary_lee_hw1", "Lee, Mary", True),
        ("Sean OBrien", "O'Brien, Seán", True),
        ("".join(reversed(MANY_WORDS)), " ".join(MANY_WORDS), True),
    ],
)
def test_a_name_fits_by_whole_words(tmp_path, name, listed, fits):
    text = CANVAS.replace("Two, Sample", listed)
    found = sheet(tmp_path, text, [student("ünesample", "101"), student(name)], "Cards")
    assert filled(tmp_path, found, [1, 1]).marks_written == 1 + fits
    assert len(found.unmatched) == 1 - fits


def test_a_name_inside_a_classmates_keeps_its_own_row(tmp_path):
    text = CANVAS.replace("Two, Sample", "Lee, Ann").replace("Üne, Sample", "Lee, Mary Ann")
    found = sheet(tmp_path, text, [student("Ann Lee"), student("Mary Ann Lee")], "Cards")
    assert "Lee, Ann (102): 3.00 becomes 5.00" in filled(tmp_path, found, [0.5, 1]).replaced
    assert found.unmatched == []


def test_without_ids_a_name_must_fit_one_row_and_a_row_one_file(tmp_path):
    students = [student("sample_two"), student("Sample Üne"), student("üne sample")]
    found = sheet(tmp_path, CANVAS.replace("@", ""), students, "Cards")
    wanted = without_other_columns(CANVAS).replace("@", "").replace("3.00", "5.00")
    assert filled(tmp_path, found, [0.5, 1, 1]).cells == cells_of(wanted)
    assert len(found.unmatched) == 2


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        (CANVAS, None, r"several columns.*'Quiz \(11\)', 'Cards \(12\)'"),
        (CANVAS, "Card", r"no column called 'Card'.*'Cards \(12\)'"),
        (CANVAS.replace("10.00", "0"), "Cards", "no maximum"),
        (MOODLE.replace('@,"10,00"', ",ten"), None, "same maximum"),
        (CANVAS.replace("101", "201"), "Cards", "no student of the download"),
        (CANVAS + "Short,109\n", "Cards", "stops before the column"),
        ("name,mark\nSample,3", None, "is not a Canvas gradebook"),
        ("", None, "is not a Canvas gradebook"),
        *((CANVAS.encode(code), None, "save it as CSV UTF-8") for code in ("cp1250", "utf-16")),
        (b"PK\x03\x04\0\0", None, "workbook"),
    ],
)
def test_an_unclear_sheet_is_refused(tmp_path, content, column, words):
    with pytest.raises(ValueError, match=words):
        sheet(tmp_path, content, [student("ünesample", "101")], column)


def test_the_summary_names_the_absent_and_the_unmatched(tmp_path):
    write_files(tmp_path, {"export.csv": CANVAS.replace("@", "")})
    files = {"ünesample_101_9001_a.py": PLAIN, "other_555_9002_a.py": PLAIN}
    _, gradebook = graded(tmp_path, files, sheet=tmp_path / "export.csv", column="Cards")
    assert (
        "were:\n  Two, Sample (102): no file matches this row\n  Three, Sample (103): excused"
        in str(gradebook)
    )
    assert "nobody in the sheet:\n  other_555_9002_a.py" in str(gradebook)
    assert (tmp_path / "out" / "import.csv").read_text("utf-8").splitlines()[::3] == [
        "Student,ID,SIS User ID,Section,Cards (12)",
        '"Üne, Sample",101,007,"A, B",10.00',
    ]
