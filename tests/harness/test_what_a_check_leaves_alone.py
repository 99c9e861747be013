"""What checking does to the student's notebook, and how the report reads."""

import random
import sys
import threading
import time
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
import record
from support.kinds import SORT, WRONG, after, shuffle
from support.programs import PLAIN, edited, load

from cardlib.checks import check

RUNAWAYS = {
    "while True: pass": "too long",
    "while True: hand.append(hand.pop())": "too long",
    "while True:\n        try: 1 / 0\n        except: pass": "too long",
    "while True:\n        try:\n            while True: pass\n        except: pass": "too long",
    "import time\n    while True: time.sleep(1)": "too long",
    "while True: print('card' * 20)": "too long",
    "while not input('Which suit?'): pass": "input()",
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
    bodies = ["while True: pass", "while True: input()", "exit()", "while True: display(hand)"]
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
    namespace = load(edited(*counting, *setting_up, *WRONG["the Hearts boundary"][-1]))

    def state():
        objects = (namespace, vars(namespace["CardClass"]), vars(namespace["deck"]))
        chance = random.getstate(), namespace["own"].getstate(), np.random.get_state()[1].tolist()
        hooks = sys.stdout, sys.gettrace(), sys.getprofile(), input
        return [dict(each) for each in objects], namespace["log"].copy(), chance, hooks

    before = state()
    assert check(namespace).score == 93
    assert state() == before


class Untouchable(list):
    def _refuse(self, *_):
        raise AssertionError("the checker touched it")

    __iter__ = __len__ = clear = extend = _refuse


def test_what_the_definitions_cannot_reach_is_never_looked_at():
    frame = pd.DataFrame({"a": [1], "b": [2], "c": [3]}).set_index(["a", "b"])
    # `cards` and `hands` are also an attribute and a local variable in the program.
    namespace = load(PLAIN) | {"names": frame.index.names}
    namespace["main"].__globals__.update(cards=Untouchable(), hands=Untouchable())
    assert check(namespace).score == 100
    assert frame.index.names == ["a", "b"]


def test_what_they_reach_but_leave_alone_is_not_written_to():
    namespace = load(edited((SORT, f"len(names); {SORT}")))
    namespace["names"] = pd.MultiIndex.from_tuples([(1, 2)], names=["a", "b"]).names
    assert check(namespace).score == 100


def test_objects_and_numpy_generators_are_put_back():
    namespace = load(
        edited(*shuffle("stats.games += 1; chance.shuffle(c)")),
        chance=np.random.default_rng(),
        stats=SimpleNamespace(games=0),
    )
    state = namespace["chance"].bit_generator.state
    assert check(namespace).score == 100
    assert (namespace["stats"].games, namespace["chance"].bit_generator.state) == (0, state)


def test_another_thread_keeps_its_results_its_sleep_and_its_output(capsys, monkeypatch):
    naps, results, is_checking, is_done = [], [], threading.Event(), threading.Event()

    def sleep(seconds):
        naps.append(seconds)

    def work():
        is_checking.wait()
        time.sleep(5)
        results.append(print("mine"))
        is_done.set()

    sleep.__module__ = "time"
    monkeypatch.setattr(time, "sleep", sleep)
    namespace = load(edited((SORT, f"is_checking.set(); is_done.wait(); {SORT}")))
    namespace.update(results=results, is_checking=is_checking, is_done=is_done)
    threading.Thread(target=work).start()
    assert check(namespace, "sort").passed
    assert (naps, results, capsys.readouterr().out) == ([5], [None], "mine\n")


@pytest.mark.parametrize(
    "chance",
    ["random.seed(); r = random", "r = random.Random()", "r = random.SystemRandom()", "r = own"],
)
def test_a_student_who_reseeds_gets_the_same_report(chance):
    source = edited((SORT, f"{chance}; r.shuffle(hand); return hand")) + "own = random.Random()"
    assert repr(check(load(source), "sort")) == repr(check(load(source), "sort"))


def test_one_parts_overrun_leaves_the_others_their_whole_allowance():
    spin = "    import time; end = time.process_time() + 0.4\n    while time.process_time() < end: pass"
    slow = ("    orders = []", f"{spin}\n    orders = []")
    assert check(load(edited((SORT, "while True: pass"), slow))).score == 94


def test_an_answer_that_a_stub_has_replaced_is_explained():
    cells = [PLAIN, "def sort_cards(hand):\n    pass  # YOUR CODE HERE"]
    assert "stub ran after it" in repr(check(load("\n".join(cells)) | {"_ih": cells}, "sort"))


def test_a_crash_points_at_the_students_line():
    message = check(load(edited(*shuffle("random.shuffle(self.count)"))), "shuffle")
    assert "shuffle_card, line 36: random.shuffle(self.count)" in repr(message)
    assert ".py" not in repr(message)


def test_only_the_first_failure_is_expanded():
    report = check(load(edited(*WRONG["no Aces"][-1], *WRONG["players from 0"][-1])))
    assert report._repr_html_().count("<details open") == 1
    assert "Missing: Ace" in repr(report)
    assert "from 0" not in repr(report)
    assert {"part", "status", "earned", "possible", "message"} <= set(report.to_frame().columns)


def test_a_students_text_stays_text():
    html = check(load(edited((SORT, "raise ValueError('<img src=x>')"))))._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "<img src=x" not in html


def test_a_wrong_call_is_explained():
    with pytest.raises(TypeError, match=r"check\(globals\(\)\)"):
        check(globals)
    with pytest.raises(ValueError, match="The parts are cards, deck"):
        check({}, "sorting")
