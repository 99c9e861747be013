"""Running a student's file: one accident never costs the rest, and nothing is left behind."""

import os
import zipfile
from unittest.mock import patch

import pytest
from support.kinds import PRINT, RIGHT, SORT, WRONG
from support.programs import BLANK, PLAIN, edited, load
from support.submissions import (
    CELLS,
    STUBS,
    code,
    graded,
    listed,
    notebook,
    read_rows,
    released,
    scores,
    write_files,
)

from cardlib.checks import check
from cardlib.grading import grade
from cardlib.grading.run import supervisor

CHECKS = [cell for cell in CELLS if cell["id"].startswith(("check", "hand_in"))]
ANSWERS = [cell for cell in CELLS if cell not in CHECKS]
STRAYS = {
    "syntax error": "def sort_cards(hand):\n    return hand\nprint('oops'",
    "unreached definition": "1 / 0\ndef sort_cards(hand):\n    return hand",
    "endless loop": "while True: pass",
    "endless printing": "while True: print('card' * 99)",
    "stuck in one operation": "import itertools; sum(itertools.count())",
    "waiting": "import threading; threading.Event().wait()",
    "eating memory": "pile = []\nwhile True: pile.append(bytearray(10**8))",
    "input": "name = input('Name?')",
    "exit": "exit()\nquit()\nimport sys, os\nsys.exit(1)\nos._exit(1)\nraise KeyboardInterrupt",
    "python dies": "import os; os.abort()",
    "warning": "import warnings, sys; warnings.warn('hm'); print('hm', file=sys.stderr)",
    "closed output": "import sys; sys.stdout.close()",
    "moved away": "import os; os.chdir('..')",
    "await": "import asyncio\nawait asyncio.sleep(0)",
    "help": "random.shuffle?",
}


def test_one_cells_accident_never_costs_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "STATEMENT_SECONDS", 1)
    middle = [cell["id"] for cell in CELLS].index("answer_print")
    rows, _ = graded(
        tmp_path,
        {
            f"{kind}.ipynb": notebook([*CELLS[:middle], code(source), *CELLS[middle:]])
            for kind, source in STRAYS.items()
        },
    )
    assert scores(rows) == dict.fromkeys(STRAYS, "100")
    assert listed(rows) == {}
    page = (tmp_path / "out" / "feedback" / "endless loop.html").read_text("utf-8")
    assert "while True: pass" in page
    assert "ran for too long" in page


def test_a_right_answer_gets_full_marks_however_it_was_saved(tmp_path):
    magics = [code("%%time\n" + PLAIN.replace("NAMES = ", "%time NAMES = ") + "%who\n")]
    shown = (
        "display(HTML(f'<b>{card.suit.name} {NAMES.get(card.value, card.value)} {card.points}'))"
    )
    cards, rest = PLAIN.split("def deal_hands")
    submissions = {
        "checks deleted.ipynb": notebook(ANSWERS),
        "checks first and twice.ipynb": notebook(CHECKS + CELLS + CHECKS),
        "checks edited.ipynb": notebook([*ANSWERS, code("check = None; assert False")]),
        "answers copied.ipynb": notebook(CELLS + CELLS[:6]),
        "stubs copied.ipynb": notebook(CELLS + STUBS),
        "no metadata.ipynb": notebook([code(PLAIN)]),
        "another kernel.ipynb": notebook(CELLS, metadata={"kernelspec": {"name": "mine"}}),
        "magics.ipynb": notebook(magics),
        "html.ipynb": notebook([code("from IPython.display import *\n" + edited((PRINT, shown)))]),
        "utf16.ipynb": notebook(CELLS).encode("utf-16"),
        "notepad.py": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        "script with a slip.py": PLAIN.replace("NAMES = ", "print 'oops'\nNAMES = "),
        "script that plays.py": PLAIN + "if __name__ == '__main__':\n    main()\n    input()",
        "comments.py": edited(*RIGHT["contracts in comments"]),
        "deck.py": cards,
        "client.py": "from deck import *\ndef deal_hands" + rest,
    }  # fmt: skip
    rows, _ = graded(tmp_path, submissions)
    assert scores(rows) == {name.split(".")[0]: "100" for name in submissions if name != "deck.py"}


def test_nothing_is_installed_or_started(tmp_path):
    trace = (tmp_path / "ran").as_posix()
    lines = [
        f"!mkdir {trace}",
        f"%mkdir {trace}",
        f"%%writefile {trace}\ntext",
        f"%pip install --no-index --log {trace} nothing",
        f"import os; os.system('mkdir {trace}')",
        f"import subprocess; subprocess.run('mkdir {trace}', shell=True)",
        f"import subprocess; subprocess.Popen('mkdir {trace}', shell=True).wait()",
        f"import pip; pip.main(['list', '--log', '{trace}'])",
    ]
    rows, _ = graded(tmp_path, {"a.ipynb": notebook([*map(code, lines), *CELLS])})
    assert scores(rows) == {"a": "100"}
    assert not os.path.exists(trace)


def test_a_file_without_a_mark_is_blank_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "SUBMISSION_SECONDS", 6)
    expected = {
        "pdf.pdf": ("%PDF", "unreadable", "only pdf.pdf"),
        "empty.ipynb": ("", "unreadable", "empty"),
        "cut.ipynb": (notebook(CELLS)[:999], "unreadable", "damaged"),
        "list.ipynb": ("[]", "unreadable", "not a notebook"),
        "latin.py": (b"\n\n# caf\xe9", "unreadable", "UTF-8"),
        "huge.py": ("#" * 20_000_001, "unreadable", "20 MB"),
        "old.ipynb": ('{"nbformat": 3, "worksheets": []}', "unreadable", "version 3"),
        "lesson.ipynb": (released("02_deck"), "unreadable", "is a lesson"),
        "dies.py": (edited((SORT, "import os; os.abort()")), "crashed", "Python itself"),
        "stuck.py": (edited((SORT, "sum(range(10**15))")), "timeout", "6 s"),
    }
    rows, gradebook = graded(tmp_path, {name: row[0] for name, row in expected.items()})
    for name, (_, status, words) in expected.items():
        row = rows[name.split(".")[0]]
        assert (row["status"], row["score"], row["sort"]) == (status, "", "")
        assert words in row["note"]
        assert name in str(gradebook)


def test_a_damaged_entry_and_too_many_files_get_no_mark(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("aux_11_assignsubmission_file/a.py", "# sound")
        for n in range(26):
            archive.writestr(f"many_12_assignsubmission_file/{n}.py", PLAIN)
    data = (tmp_path / "class.zip").read_bytes()
    (tmp_path / "class.zip").write_bytes(data.replace(b"# sound", b"# wrong"))
    grade(tmp_path / "class.zip", tmp_path / "out", progress=False)
    notes = listed(read_rows(tmp_path / "out"))
    assert "cannot be opened" in notes["aux"]
    assert "26 files is over the limit" in notes["many"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    write_files(tmp_path, {"answer.py": PLAIN, "class/a.py": ""})
    (tmp_path / "class" / "b.py").symlink_to(tmp_path / "answer.py")
    assert "a link to something outside" in listed(graded(tmp_path, {})[0])["b"]


def test_a_process_that_cannot_start_is_listed(tmp_path):
    with patch.object(supervisor.Supervisor, "run", side_effect=OSError("no room")):
        rows, _ = graded(tmp_path, {"a.py": PLAIN})
    assert "could not be started (no room)" in listed(rows)["a"]


def test_a_name_that_windows_reserves_is_avoided(tmp_path):
    graded(tmp_path, {"com1.pdf": "%PDF"})
    assert (tmp_path / "out" / "feedback" / "com1_.html").exists()


def test_feedback_is_the_notebooks_report_and_students_text_stays_text(tmp_path):
    source = edited(*WRONG["the Hearts boundary"][-1])
    prose = {"cell_type": "markdown", "source": "### Reflection\n\n<script>even</script>"}
    content = notebook([code(source), code("raise ValueError('<script>')"), prose])
    rows, gradebook = graded(tmp_path, {"=1+1;@é.ipynb": content, "-1+1;@é.ipynb": content})
    assert scores(rows) == {"'=1+1;'@é": "93", "'-1+1;'@é": "93"}
    assert (tmp_path / "out" / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    page = (tmp_path / "out" / "feedback" / "_1_1__é.html").read_text("utf-8")
    assert check(load(source)).results[2].explanation.html in page
    assert "&lt;script&gt;even" in page
    assert "<script" not in page
    assert "if suit == CardSuitType.HEART and value &lt;= 10:" in page
    assert source in (tmp_path / "out" / "code" / "_1_1__é.py").read_text("utf-8")
    assert gradebook.mistakes().iloc[0].tolist()[:2] == ["Points", 2]


def test_a_page_prints_whole_and_its_name_keeps_every_letter(tmp_path):
    source = edited(*WRONG["no Aces"][-1], *WRONG["players from 0"][-1])
    graded(tmp_path, {"हिन्दी.py": source})
    page = (tmp_path / "out" / "feedback" / "हिन्दी.html").read_text("utf-8")
    assert page.count("<details open") == page.count("<details") == 2
    assert "print-color-adjust: exact" in page


def test_a_script_may_keep_a_file_beside_itself(tmp_path):
    logs = "def main():\n    import pathlib; pathlib.Path(__file__).with_name('log').touch()"
    rows, _ = graded(tmp_path, {"a.py": edited(("def main():", logs))})
    assert (rows["a"]["score"], rows["a"]["note"]) == ("100", "")


def test_of_several_files_the_highest_mark_counts(tmp_path):
    later = notebook([code(edited(*WRONG["no Aces"][-1]))])
    uploads = {"one_101_9001_a.py": PLAIN, "one_LATE_101_9002_a.ipynb": later}
    rows, gradebook = graded(tmp_path, uploads | {"two_102_9003_a.ipynb": BLANK.read_bytes()})
    assert scores(rows) == {"one": "100", "two": "0"}
    assert rows["one"]["file"] == "one_101_9001_a.py"
    assert "a.ipynb (93), a.py (100)" in str(gradebook)
    assert "is this the right file" in rows["two"]["note"]


def test_submissions_and_earlier_results_are_left_alone(tmp_path):
    submission = tmp_path / "a.py"
    submission.write_text(text := PLAIN + "open('a.py', 'w').close()")
    grade(tmp_path, tmp_path / "first", progress=False)
    with pytest.raises(ValueError, match="already holds results"):
        grade(tmp_path, tmp_path / "first")
    grade(tmp_path, tmp_path / "second", progress=False)
    assert scores(read_rows(tmp_path / "second")) == {"a": "100"}
    assert submission.read_text() == text


def test_the_start_method_of_windows_and_macos(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "START_METHOD", "spawn")
    dies = notebook([code(STRAYS["python dies"]), code(STRAYS["exit"]), *CELLS])
    rows, _ = graded(tmp_path, {"a.ipynb": dies, "b.py": edited(*WRONG["no Aces"][-1])})
    assert scores(rows) == {"a": "100", "b": "93"}
