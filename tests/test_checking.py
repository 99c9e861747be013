"""What checking does to the student's notebook, and how the report reads."""

import random
import sys

import nbformat
import numpy as np
import pytest
import record
from kinds import SORT, WRONG, after, shuffle
from programs import PLAIN, edited, load

from cardlib.checks import check

RUNAWAYS = {
    "while True: pass": "too long",
    "while True: hand.append(hand.pop())": "too long",
    "while True:\n        try: 1 / 0\n        except: pass": "too long",
    "while True:\n        try:\n            while True: pass\n        except: pass": "too long",
    "import time\n    while True: time.sleep(1)": "too long",
    "while True: print('card' * 20)": "without end",
    "input('Which suit?')": "input()",
    "while True:\n        try: input()\n        except: pass": "input()",
    "exit()": "exit()",
    "import sys; sys.exit(1)": "exit()",
    "import os; os._exit(1)": "exit()",
    "return sort_cards(hand)": "RecursionError",
}


@pytest.mark.parametrize("body", RUNAWAYS)
def test_a_runaway_is_stopped_and_named(body, capsys):
    report = check(load(edited((SORT, body))))
    row = report.to_frame().set_index("part").loc["sort"]
    assert row["status"] == "crashed"
    assert "`sort_cards`" in row["message"]
    assert RUNAWAYS[body] in row["message"]
    assert report.score == 100 - row["possible"]
    assert capsys.readouterr() == ("", "")


def test_the_kernel_survives(tmp_path):
    bodies = ["while True: pass", "input()", "exit()", "while True: display(hand)"]
    checks = [f"def sort_cards(hand):\n    {body}\ncheck(globals(), 'sort')" for body in bodies]
    sources = [PLAIN + "from cardlib.checks import check", *checks, "print('alive')"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    record.run(notebook, tmp_path)
    for cell in notebook.cells[1:-1]:
        [output] = cell.outputs
        assert "sort_cards, line 2" in output.data["text/plain"]
    assert notebook.cells[-1].outputs[0].text == "alive\n"


def test_variables_and_random_state_are_left_as_they_were():
    counting = shuffle(
        "global calls; calls += 1", "log.append(1)", "CardClass.seen = 1", "own.shuffle(c)"
    )
    setting_up = after("calls, log, own, deck = 0, [], random.Random(3), CardClass()")
    namespace = load(edited(*counting, *setting_up, *WRONG["the Hearts boundary"][2]))

    def state():
        objects = (namespace, vars(namespace["CardClass"]), vars(namespace["deck"]))
        chance = random.getstate(), namespace["own"].getstate(), np.random.get_state()[1].tolist()
        hooks = sys.stdout, sys.gettrace(), sys.getprofile(), input
        return [dict(each) for each in objects], namespace["log"].copy(), chance, hooks

    before = state()
    assert check(namespace).score == 93
    assert state() == before


def test_a_crash_points_at_the_students_line():
    message = check(load(edited(*shuffle("random.shuffle(self.count)"))), "shuffle")
    assert "shuffle_card, line 36: random.shuffle(self.count)" in repr(message)
    assert ".py" not in repr(message)


def test_only_the_first_failure_is_expanded():
    report = check(load(edited(*WRONG["no Aces"][2], *WRONG["players from 0"][2])))
    assert report._repr_html_().count("<details open") == 1
    assert "no Aces" in repr(report)
    assert "count from 1" not in repr(report)
    assert {"part", "status", "earned", "possible", "message"} <= set(report.to_frame().columns)


def test_a_students_text_stays_text():
    html = check(load(edited((SORT, "raise ValueError('<img src=x>')"))))._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html


def test_a_wrong_call_is_explained():
    with pytest.raises(TypeError, match=r"check\(globals\(\)\)"):
        check(globals)
    with pytest.raises(ValueError, match="the parts are cards, deck"):
        check({}, "sorting")
