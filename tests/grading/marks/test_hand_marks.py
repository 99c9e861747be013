"""Markers' files, and the feedback that goes back."""

import json
import re
import shlex
import subprocess
import sys
import zipfile

import nbformat
import pytest
from support.kinds import WRONG
from support.programs import PLAIN, SOLVED, edited, guide_block
from support.submissions import (
    CELLS,
    STUBS,
    changed,
    code,
    graded,
    listed,
    notebook,
    read_rows,
    scores,
    write_files,
)

from cardlib.__main__ import main
from cardlib.checks.course.card_spec import CardSpec
from cardlib.checks.course.course_file import Course
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.hand_marks import read_hand_marks
from cardlib.grading.run.job import Outcome
from cardlib.grading.run.supervisor import Supervisor
from cardlib.harness.report import Result

SLIP = edited(*WRONG["no Aces"][-1])
CLASS = {"one_101_9001_a.py": SLIP, "two_102_9002_a.py": PLAIN, "three_103_9003_a.pdf": "%PDF"}
HEADING = "student_id,part,marks,comment\n"
OURS = "student_id,student,part,marks,out_of,comment\n"
SHEET = "Student,ID,Section,Cards (7)\n    Points Possible,,,11\nOne,101,A,\nTwo,102,A,\n"


def test_hand_marks_reach_the_csv_the_page_and_the_sheet_and_survive_a_regrade(
    tmp_path, monkeypatch
):
    files = {
        "course.toml": "[by_hand]\nstyle = 10",
        "a.csv": HEADING + '101,deck,3.5,"Close, <b>really</b>"\n101,style,8,\n102,,,Good\n',
        "b.csv": "\ufeffMy marks;;;\r\nComments;Student;Part;Marks\r\nLate;One;Adjustment;-2,25\r\nNo name;one;adjustment;-2,25\r\n;;;\r\n;one;style;8\r\n",
        "export.csv": SHEET,
    }  # fmt: skip
    monkeypatch.chdir(write_files(tmp_path, files))
    write_files(tmp_path / "class", CLASS)
    command = "grade class --out out --course course.toml --adjust a.csv --adjust b.csv --sheet export.csv"
    for _ in range(2):
        assert main(command.split()) == 0
    rows = read_rows(out := tmp_path / "out")
    assert rows == read_rows(out / "earlier-1")
    assert scores(rows) == {"one": "100", "two": "100", "three": ""}
    assert list(rows["one"].items())[-3:] == [
        ("needs_a_look", ""),
        ("style", "8"),
        ("adjustment", "-4.5"),
    ]
    assert (rows["one"]["deck"], rows["one"]["max_score"]) == ("3.5", "110")
    assert "Still to mark by hand: style" in rows["two"]["note"]
    assert list(listed(rows)) == ["three"]
    assert (out / "import.csv").read_text() == SHEET.replace("101,A,", "101,A,10.00")
    page = (out / "feedback" / "one_101.html").read_text("utf-8")
    for words in (
        "Your mark: 100 of 110",
        "3.5 of 7",
        "Close, &lt;b&gt;really",
        "-4.5. Late No name",
    ):
        assert words in page
    with zipfile.ZipFile(out / "feedback.zip") as returned:
        assert "# Your mark: 100 of 110" in returned.read("one_101_9001_a.py").decode()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEADING + "999,sort,1,", "line 2: '999' is the id or name of no student"),
        (HEADING + '101,,,"a\nb"\n\n101,sorting,1,', "line 5: there is no part 'sorting'"),
        (HEADING + "101,,1,", "line 2: there is no part ''"),
        (HEADING + "101,sort,6.5,", "line 2: the marks for sort must be from 0 to 6"),
        (HEADING + "101,sort,-1,", "from 0 to 6, not '-1'"),
        (HEADING + "101,sort,nan,", "not 'nan'"),
        (HEADING + "101,sort,2,5,Good", "line 2 has more cells than headings"),
        (
            HEADING + "102,sort,5,",
            "b.csv, line 2 gives 102 5 for sort, but .*a.csv, line 2 gives 4",
        ),
        ("student_id,student,part,marks\n101,two,sort,1", "the id 101 is that of 'one'"),
        ("student_id,part,marks,comment,\n101,sort,1,Good, but slow", "more cells than headings"),
        ("student_id,part,marks,marks\n101,sort,1,2", "two columns called marks"),
        (HEADING + '101,sort,"1.000,5",', "must be from 0 to 6"),
        pytest.param("," * 20_000_001, "20 MB", id="huge"),
        ("id,part,marks\n101,sort,1", "needs the headings"),
        ((HEADING + "101,sort,1,très").encode("cp1252"), "save it as CSV UTF-8"),
        (HEADING.encode("utf-16"), "save it as CSV UTF-8"),
        (OURS + "101,total,88,,Agreed.", "line 2: there is no part '88'.*'total' under student"),
        (OURS + "101,,adjustment,,-5,", "line 2: .* under out_of, but nothing under marks"),
        (OURS + "101,,sort,,6,Good", "under out_of, but nothing under marks"),
        (OURS + "101,,,,Come and see me.", "line 2: it has nothing under marks or comment"),
        (OURS + '"101,,total,88,,"', "line 2: all of it is in one cell"),
        (OURS + "101;;total;88;;", "line 2: all of it is in one cell"),
        (OURS + "101,,sort,,,", "line 2: it has nothing under marks or comment"),
        (OURS + "101,,total,45,50,", "line 2: out_of must be 100 for total"),
        (OURS + "101,,total,,,88", "line 2: its comment is only a number"),
        (OURS + "101,,adjustment,,,-5 late", "line 2: it has no marks, and its comment begins"),
        (HEADING + '101,sort,5,"Nearly\n102,total,9,Late"', "line 2 opens a quote that takes in"),
        (HEADING + "101,sort,2,5", "line 2: its comment is only a number"),
        ("student_id,part,marks,score\n101,sort,,3", "line 2: .*'3' under score"),
        ("101,sort,3,\n" + HEADING, "line 1 is above the headings"),
        ('My marks\n"999,total,3"\n' + HEADING, "line 2 is above the headings"),
    ],
)
def test_a_wrong_line_is_refused_before_grading(tmp_path, content, words):
    write_files(tmp_path, {"a.csv": HEADING + "102,sort,4,", "b.csv": content})
    with pytest.raises(ValueError, match=words):
        graded(tmp_path, CLASS, adjust=[tmp_path / "a.csv", tmp_path / "b.csv"])
    assert not (tmp_path / "out").exists()


def test_only_an_untouched_row_of_our_sheet_is_passed_over(tmp_path):
    rubric = CardSpec(Course({"by_hand": {"style": 20}})).rubric

    def read(lines):
        text = "Marks for style,week 3\n" + OURS.replace("\n", ",Marker\n") + lines
        path = write_files(tmp_path, {"a.csv": text}) / "a.csv"
        return read_hand_marks([path], [Student("johnsonmary", "101", [])], rubric)

    (found,), unread = read("999,gone,style,,20,,CD\n101,Mary Johnson,style,7,20.0,,AB")
    assert (found.marks, unread) == ({"style": 7}, [f"marker, in {tmp_path / 'a.csv'}"])
    for line, words in {
        "101,,style,,7,": "out_of must be 20",
        "101,,style,7,10,": "out_of must be 20",
        "101,,style,,20,,7": "'7' under marker",
        "101,,style,,20,7": "only a number",
        "101,John Johnson,style,7,20,": "is that of 'johnsonmary'",
    }.items():
        with pytest.raises(ValueError, match=f"line 3: .*{words}"):
            read(line)


def test_a_regrade_names_a_mark_that_was_typed_under_a_part(tmp_path):
    write_files(tmp_path, {"a.csv": HEADING + '101,,,"See\nsort, and main"'})
    graded(tmp_path, {"one_101_9001_a.py": PLAIN})
    grades = tmp_path / "out" / "grades.csv"
    grades.write_bytes(grades.read_bytes().replace(b",16,14,", b",16,10,"))
    said = str(graded(tmp_path, {}, adjust=tmp_path / "a.csv")[1])
    assert re.findall(r"  (.* becomes .*)", said) == ["one (101), trick: 10 becomes 14"]


def test_a_regrade_names_every_total_that_changed(tmp_path):
    download = {f"s{n}_{n:04}_9{n:03}_a.pdf": "" for n in range(1, 41)}
    lines = "".join(f"{n},total,{n}.5,\n" for n in range(2, 41))
    write_files(tmp_path, {"a.csv": HEADING + lines, "b.csv": HEADING + "1,total,0,\n2,total,2.5,"})
    assert "totals differ" not in str(graded(tmp_path, download, adjust=tmp_path / "a.csv")[1])
    assert "totals differ" not in str(graded(tmp_path, download, adjust=tmp_path / "a.csv")[1])

    # Excel saves it again, with a mark typed in, the columns moved and one id rounded.
    saved = "score;student;student_id\n;s1;1\n2,5;s2;2E+00\n77;s3;3\n9;gone;99\n"
    saved += "".join(f"{n},5;s{n};{n}\n" for n in range(4, 41))
    (tmp_path / "out" / "grades.csv").write_bytes(saved.replace("gone", "Š").encode("cp1250"))
    with pytest.raises(ValueError, match="grades.csv .* save it as CSV UTF-8"):
        graded(tmp_path, download, adjust=tmp_path / "b.csv")
    (tmp_path / "out" / "grades.csv").write_text(saved)
    said = str(graded(tmp_path, download, adjust=tmp_path / "b.csv")[1])
    assert re.findall(r"  (.* becomes .*)", said) == [
        "s1 (1): no mark becomes 0",
        "s3 (3): 77 becomes no mark",
        "gone (99): 9 becomes no mark",
        *(f"s{n} ({n}): {n},5 becomes no mark" for n in range(4, 41)),
    ]


@pytest.mark.parametrize("runs_between", [0, 1])
def test_a_second_markers_late_file_is_held_back_until_it_is_confirmed(tmp_path, runs_between):
    first = tmp_path / "marks.csv"
    second = tmp_path / "second" / "marks.csv"
    write_files(tmp_path, {first: HEADING, second: HEADING + "101,total,5.5,", "export.csv": SHEET})

    def run(work, *files):
        download = {"one_101_9001_a.py": work, "two_102_9002_a.py": ""}
        _, gradebook = graded(tmp_path, download, adjust=files, sheet=tmp_path / "export.csv")
        imported = (tmp_path / "out" / "import.csv").read_text().splitlines()[2].split(",")[-1]
        with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as returned:
            assert ("one_101_9001_a.py" in returned.namelist()) == bool(imported)
        return imported, str(gradebook)

    run("x = 1")
    for _ in range(runs_between):
        run("x = 2", first)
    for _ in range(2):
        imported, said = run("x = 2", first, second)
        assert imported == ""
        assert f"confirm these hand marks:\n  one (101): {second}, line 2" in said

    first.write_text(HEADING + "101,total,,Another marker's comment confirms nothing.")
    assert run("x = 2", first, second)[0] == ""
    second.write_text(HEADING + "101,total,5.5,Checked.")
    assert run("x = 2", first, second)[0] == "0.60"
    assert run("x = 3", first, second)[0] == ""


def test_a_part_that_passes_can_ask_for_a_look(tmp_path, monkeypatch):
    result = Result("sort", "Sorting", "passed", 6, 6, review_reason="It reads two ways.")
    outcome = Outcome("finished", results=[result], review_reasons=["So does main."])
    monkeypatch.setattr(Supervisor, "run", lambda *_: outcome)
    rows, _ = graded(tmp_path, {"a.py": PLAIN})
    assert listed(rows) == {"a": "So does main. Sorting: It reads two ways."}


def test_canvas_gets_each_students_own_file_back_with_feedback_on_top(tmp_path):
    script = "from __future__ import annotations\n" + edited(
        ("card.suit.name", "'\\r$x$\\n\\n# y'")
    )
    graded(
        tmp_path,
        CLASS | {"four_LATE_104_9004_my.ipynb": SOLVED.read_bytes(), "two_102_9002_a.py": script},
    )
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as returned:
        assert len(returned.namelist()) == 3
        text = returned.read("two_102_9002_a.py").decode()
        first, *rest = json.loads(content := returned.read("four_LATE_104_9004_my.ipynb"))["cells"]
    assert text.endswith(script)
    assert all(line[:1] in "#" for line in text.removesuffix(script).splitlines())
    nbformat.validate(nbformat.reads(content.decode(), 4))
    assert "100 of 100 marks" in first["source"]
    assert rest == json.loads(SOLVED.read_bytes())["cells"]


def test_moodle_gets_each_students_page(tmp_path):
    graded(
        tmp_path,
        {
            "Sample Üne_11_assignsubmission_file_/a.py": PLAIN,
            "Two_12_assignsubmission_file_a.py": SLIP,
        },
    )
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as returned:
        pages = {name: returned.read(name).decode() for name in returned.namelist()}
    assert "100 of 100" in pages.pop("Sample Üne_11_assignsubmission_file/feedback.html")
    assert "93 of 100" in pages.pop("Two_12_assignsubmission_file/feedback.html")
    assert not pages


def test_the_guides_similarity_line_finds_a_copy(tmp_path):
    graded(
        tmp_path,
        {"a.py": PLAIN, "b.py": PLAIN.replace("seat", "chair"), "c.ipynb": notebook(CELLS)},
    )
    assert "check(globals" not in (tmp_path / "out" / "code" / "c.py").read_text("utf-8")
    (tmp_path / "out").rename(tmp_path / "results")
    line = guide_block("copydetect -t").removeprefix(".venv/bin/")
    subprocess.run([sys.executable, "-m", *shlex.split(line)], cwd=tmp_path, check=True)
    report = (tmp_path / "results" / "similar.html").read_text("utf-8")
    assert set(re.findall(r"file: <i>[^<]*\b(\w)\.py", report)) == {"a", "b"}


def test_equal_adjustments_add_up_in_one_file_and_a_copy_of_the_file_adds_nothing(tmp_path):
    lines = HEADING + "102.0,adjustment,-5,Late\n" * 2
    files = [write_files(tmp_path, {name: lines}) / name for name in ("a.csv", "a.csv", "b.csv")]
    assert scores(graded(tmp_path, CLASS, adjust=files)[0])["two"] == "90"


def test_a_total_is_the_whole_mark(tmp_path):
    lines = "103,adjustment,60,\n102,total,70,\n102,adjustment,-5,\n"
    write_files(
        tmp_path, {"a.csv": HEADING + lines, "b.csv": HEADING + "103,total,60,Read by hand."}
    )
    rows, _ = graded(tmp_path, CLASS, adjust=tmp_path / "a.csv")
    assert scores(rows) == {"one": "93", "two": "70", "three": ""}
    assert "adjustment is not added" in listed(rows)["two"]
    assert "with the part total" in listed(rows)["three"]
    page = tmp_path / "out" / "feedback" / "three_103.html"
    assert "no assignment as an .ipynb or .py file, only a.pdf" in page.read_text("utf-8")
    rows, gradebook = graded(tmp_path, CLASS, adjust=tmp_path / "b.csv")
    assert (list(rows["three"].items())[-1], rows["three"]["score"]) == (("total", "60"), "60")
    assert listed(rows) == {}
    assert "Your mark: 60 of 100" in page.read_text("utf-8")
    assert "send their pages yourself:\n  three (103): a.pdf" in str(gradebook)


def test_with_no_earlier_run_a_hand_mark_below_a_full_mark_is_listed(tmp_path):
    write_files(tmp_path, {"a.csv": HEADING + "102,trick,7,\n101,deck,3,"})
    for _ in range(2):
        notes = listed(graded(tmp_path, CLASS, adjust=tmp_path / "a.csv")[0])
        assert "trick may be from before the work changed" in notes["two"]
        assert "one" not in notes


def test_a_page_holds_all_that_a_marker_needs(tmp_path):
    cells = changed(("YOUR ANSWER HERE", "## Hand in\n\n    It is `fair`."), cells=STUBS)
    cells[0]["source"] += "\n\nI worked alone."
    cells += [code(PLAIN), {"cell_type": "raw", "source": "A last thought."}]
    graded(tmp_path, {"one_101_9001_a.ipynb": notebook(cells)})
    page = (tmp_path / "out" / "feedback" / "one_101.html").read_text("utf-8")
    writing, run = page.split("in text cells")[1].split("Your code")[0].split("One run")
    assert ">one (101)</h1>" in page
    assert "## Hand in\n\n    It is `fair`." in writing
    assert re.search("(?s)# Assignment.*I worked alone.*A last thought", writing)
    assert "### Reflection" not in writing
    assert len(re.findall("DIAMOND|CLUB|HEART|SPADE", run)) == 52


@pytest.mark.parametrize(
    ("name", "content"), [("a.py", PLAIN), ("a.ipynb", notebook(CELLS))], ids=["script", "notebook"]
)
def test_a_returned_file_that_is_handed_in_again_gets_one_mark(tmp_path, name, content):
    write_files(tmp_path, {"a.csv": HEADING + "101,adjustment,-1,"})
    for _ in range(2):
        rows, _ = graded(tmp_path, {f"one_101_9001_{name}": content}, adjust=tmp_path / "a.csv")
        with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as returned:
            content = returned.read(f"one_101_9001_{name}").decode()
        assert content.count("Your mark: 99") == 1
        assert listed(rows) == {}
    assert (tmp_path / "out" / "feedback" / "one_101.html").read_text("utf-8").count(
        "Your mark"
    ) == 1
