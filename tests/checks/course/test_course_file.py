"""One course file sets the assignment, the checks and the grading."""

import re

import nbformat
import pytest
import record
from support.example_course import EXAMPLE, SOLVES_THE_EXAMPLE, answered
from support.programs import PLAIN, ROOT, load, read
from support.submissions import CELLS, code, graded, listed, notebook, scores

from cardlib.__main__ import main
from cardlib.checks import check
from cardlib.checks.course.course_file import Course


def start(tmp_path, text):
    (tmp_path / "course.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    main(["start", str(tmp_path / "new"), "--course", str(tmp_path / "course.toml"), "--no-launch"])
    return read(tmp_path / "new" / "assignment.ipynb")


def text_of(assignment):
    return "\n".join(cell.source for cell in assignment.cells)


def test_the_guides_example_from_handing_out_to_grading(tmp_path, capsys):
    assignment = start(tmp_path, EXAMPLE)
    text = text_of(assignment)
    for words in (
        "# Project 1: cards",
        "Due: 3 March, 17:00",
        "| Contracts | 2.5 |",
        "| style (marked by hand) | 10 |",
        "**91.5**",
        "| each Heart from 2 to 10 | 1 |",
        "Player 3 has the 3 of Diamonds",
        "in the order Spades, Hearts, Diamonds, Clubs",
        "Spade    Queen      13\n",
        "the answer is `(2, 2)`",
        "add up to 30",
        "### 8. Take a trick",
    ):
        assert words in text
    assert not re.search(r"2 of Clubs|def test_deck|-100|<!--", text)

    standard = nbformat.writes(answered(assignment))
    record.run(answered(assignment, *SOLVES_THE_EXAMPLE), tmp_path)
    said = {c.id: c.outputs[0].data["text/plain"] for c in assignment.cells if c.get("outputs")}
    assert said["hand_in"].startswith("81.5 of 81.5")
    assert "has the 3 of Diamonds" in said["own_table"]
    library = "\n".join(
        (ROOT / "cardlib" / name).read_text("utf-8") for name in ("deck.py", "hands.py")
    )
    files = {
        "right.ipynb": nbformat.writes(assignment),
        "standard.ipynb": standard,
        "library.py": re.sub("from cardlib.*", "", library),
        "last term.ipynb": notebook(CELLS),
        "forged.ipynb": notebook(
            [*CELLS[:-1], code("CARDLIB_COURSE = {\n'marks': {'sort': 99},\n}")]
        ),
    }
    rows, gradebook = graded(tmp_path, files, course=tmp_path / "course.toml")
    assert scores(rows) == {"right": "81.5", "library": "43.5"} | dict.fromkeys(
        ["standard", "last term", "forged"], "51.5"
    )
    others = {name for name, note in listed(rows).items() if "another course" in note}
    assert others == {"last term", "forged", "library"}
    assert "test_deck" not in rows["right"]
    assert gradebook.to_frame().set_index("student").loc["right", "contracts"] == 2.5
    assert list(gradebook.bands())[0] == "80 to under 90"
    assert main(["check", str(tmp_path / "class" / "standard.ipynb")]) == 1
    assert "the suits run Diamonds, Clubs" in capsys.readouterr().out


def test_with_no_course_the_text_is_the_handouts(tmp_path):
    text = text_of(start(tmp_path, ""))
    for words in ("| each Heart below 10 | 5 |", "| the Jack of Diamonds | -100 |", "`(1, 10)`"):
        assert words in text
    assert "CARDLIB_COURSE" not in text


def test_a_whole_suit_can_score(tmp_path):
    assert "| each Heart | 1 |" in text_of(start(tmp_path, "[rules.points]\nHearts = 1"))


@pytest.mark.parametrize(
    ("rules", "part", "words"),
    [
        ({"suit_order": ["Spades", "Hearts", "Clubs", "Diamonds"]}, "sort", "run Diamonds, Clubs"),
        ({"lead": "3 of Diamonds"}, "main", "speaks of the 2 of Clubs"),
    ],
)
def test_the_handouts_answer_is_told_of_the_house_rule(rules, part, words):
    assert words in repr(check(load(PLAIN, CARDLIB_COURSE={"rules": rules}), part))


def test_a_course_that_was_edited_in_the_notebook_is_named():
    with pytest.raises(ValueError, match="has been edited"):
        Course.carried_by("CARDLIB_COURSE = {\n    'title': 'x\n}")


def test_a_later_date_is_the_same_course(tmp_path):
    assignment = answered(start(tmp_path, "due = 2027-03-03"))
    (tmp_path / "course.toml").write_text("due = 'a week later'")
    rows, _ = graded(
        tmp_path, {"a.ipynb": nbformat.writes(assignment)}, course=tmp_path / "course.toml"
    )
    assert (scores(rows), listed(rows)) == ({"a": "100"}, {})


@pytest.mark.parametrize("part", Course({}).marks)
def test_any_part_can_be_dropped(tmp_path, part):
    assignment = answered(start(tmp_path, f"[marks]\n{part} = 0"))
    ids = [cell.id for cell in assignment.cells]
    assert f"check_{part}" not in ids
    assert (f"answer_{part}" in ids) == (part == "deck")  # later steps need a deck
    sources = [cell.source for cell in assignment.cells if cell.id.startswith(("setup", "answer"))]
    program = load("\n".join(sources))
    report = check(program)
    assert report.score == report.max_score == 100 - Course({}).marks[part]
    assert part == "main" or program["main"]() is None


def test_an_instructors_text_stays_text(tmp_path):
    assignment = start(tmp_path, 'title = "<img src=x> *1* }\\n}"\n[by_hand]\n"a|b" = 1')
    assert not re.search(
        r"<img|\*1\*|a\|b", assignment.cells[0].source + assignment.cells[2].source
    )
    assert "<img src=x>" in Course.carried_by(assignment.cells[1].source).title


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("titel = 'x'", "no key 'titel'"),
        ("[marks]\nsorting = 1", "no key 'sorting'"),
        ("marks = 3", "must be a table"),
        ("[marks]\nsort = -1", "'sort' must be a number"),
        ("[marks]\nsort = '2'", "'sort' must be a number"),
        ("[marks]\nsort = nan", "'sort' must be a number"),
        ("[by_hand]\nsort = 1", "'sort': the name is taken"),
        ("[rules]\nlead = '1 of Clubs'", "'1 of Clubs' names no card"),
        ("[rules]\nlead = 'Clubs'", "not one card"),
        ("[rules]\ntrump = 'Cups'", "'Cups' is not a suit"),
        ("[rules]\nsuit_order = ['Clubs']", "the four suits"),
        ("[rules.points]\n'Hearts 14-11' = 1", "'Hearts 14-11' names no card"),
        ("[rules.points]\nHearts = 0.5", "whole number"),
        ("[rules.points]\nHearts = 0", "no card scores"),
        ("[marks]\n" + "".join(f"{part} = 0\n" for part in Course({}).marks), "drops every part"),
        ("title = ['x']", "string in quotes"),
        pytest.param("#" * 100_001, "100 kB", id="huge"),
        ("title = ", "not valid TOML.*line 1|end of document"),
        (b"title = 'caf\xe9'", "not UTF-8"),
    ],
)
def test_a_wrong_file_gets_one_line_before_anything_is_written(tmp_path, capsys, text, words):
    with pytest.raises(SystemExit, match="2"):
        start(tmp_path, text)
    [line] = capsys.readouterr().err.splitlines()
    assert re.search(words, line)
    assert "course.toml" in line
    assert not (tmp_path / "new").exists()


def test_notepads_file_is_read_and_an_assignment_is_never_replaced(tmp_path, capsys):
    assert "# Café" in text_of(start(tmp_path, "title = 'Café'\r\n".encode("utf-8-sig")))
    assert "# Café" in text_of(start(tmp_path, "title = 'Other'"))
    assert "was not adapted" in capsys.readouterr().out
