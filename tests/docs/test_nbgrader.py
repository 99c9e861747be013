import csv

from support.nbgrader_course import make_course, nbgrader
from support.programs import BLANK, SOLVED

from cardlib.grading import grade


def test_nbgrader_gives_the_same_marks(tmp_path):
    solved = SOLVED.read_text("utf-8")
    partly = solved.replace("sum(card.points", "sum(card.value").replace("value < 10", "value < 9")
    make_course(tmp_path, {"solved": solved, "partly": partly, "blank": BLANK.read_text("utf-8")})
    nbgrader(tmp_path, "autograde", "cards")
    nbgrader(tmp_path, "export")
    with (tmp_path / "grades.csv").open() as stream:
        theirs = {row["student_id"]: float(row["score"]) for row in csv.DictReader(stream)}
    ours = grade(tmp_path / "submitted", tmp_path / "out", progress=False).to_frame()
    assert theirs == dict(ours[["student", "score"]].values)
    assert theirs == {"solved": 100, "partly": 89, "blank": 0}
