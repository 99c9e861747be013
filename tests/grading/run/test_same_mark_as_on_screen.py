"""A student gets the mark that they saw, or is listed with the reason."""

import re

import nbformat
import pytest
import record
from support.kinds import SORT, WRONG
from support.programs import PLAIN, ROOT, edited
from support.submissions import (
    CELLS,
    STUBS,
    changed,
    code,
    graded,
    listed,
    notebook,
    scores,
    write_files,
)

from cardlib.__main__ import main
from cardlib.harness.report import TOTAL

SORTS = "".join(next(cell for cell in CELLS if cell["id"] == "answer_sort")["source"])
TRICK = "".join(next(cell for cell in CELLS if cell["id"] == "answer_trick")["source"])
NEW_DECK = "    deck = CardClass()\n    deck.shuffle_card()"
AWKWARD = {
    "future import": changed(
        ("import random", "from __future__ import annotations\nimport random"),
        ("    def get_size", "    def beats(self, other: CardClass): ...\n    def get_size"),
    ),
    "clears the screen": changed((NEW_DECK, f"    import os; os.system('clear')\n{NEW_DECK}")),
    "waits for Enter": changed((NEW_DECK, f"    input('Ready?')\n{NEW_DECK}")),
    "exits": changed(("def main():", "def main():\n    play()\n    exit()\ndef play():")),
    "scratch below": [*CELLS, code("sum = 0")],
    "timed": changed(
        (TRICK, f"%%time\n{TRICK}"), ("def main", "n = %time 4\nassert n == 4\ndef main")
    ),
    "written and imported": changed(
        (SORTS, f"%%writefile mine.py\n{SORTS}"),
        ("def print_cards", "from mine import sort_cards\ndef print_cards"),
    ),
    "written and run": changed(
        (SORTS, f"%%writefile ran.py\n{SORTS}"), ("def print_cards", "%run ran.py\ndef print_cards")
    ),
    "names like the kit's": changed(
        ("def main():", "def check(n): return n\ndealer = display = watch = 1\ndef main():"),
        (NEW_DECK, f"    check(dealer)\n{NEW_DECK}"),
    ),
    "a cell raises": [*CELLS[:-1], code("1 / 0"), CELLS[-1]],
    "a line that is never reached": [*CELLS[:-1], code("undefined\nsum = 0"), CELLS[-1]],
    "two slips": changed(("value < 10", "value <= 10"), ("(leader - 1 + best)", "best")),
}


def test_a_real_kernel_and_the_grader_give_the_same_total(tmp_path):
    seen = {}
    for name, cells in AWKWARD.items():
        # The pictures and the checks of single parts would only take time.
        cells = [c for c in cells if not c.get("id", "").startswith(("check_", "own_heat"))]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        run = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        record.run(run, tmp_path, allow_errors=True)
        outputs = [output for cell in run.cells for output in cell.outputs]
        [seen[name]] = TOTAL.findall(
            "\n".join(o.get("data", {}).get("text/plain", "") for o in outputs)
        )
    rows, _ = graded(tmp_path, {f"{name}.ipynb": notebook(AWKWARD[name]) for name in AWKWARD})
    assert scores(rows) == seen == dict.fromkeys(AWKWARD, "100") | {"two slips": "89"}
    assert listed(rows) == {}


def test_cells_below_the_hand_in_can_raise_a_mark_and_never_lower_it(tmp_path):
    slip, hangs = (
        changed(("(leader - 1 + best)", "best")),
        "def sort_cards(h):\n    import os; os.abort()",
    )
    files = {
        "raised": [*slip, code(TRICK)],
        "kept": [*slip, code("sorted = 0")],
        "dies": [*slip, code(hangs)],
    }
    rows, _ = graded(tmp_path, {f"{name}.ipynb": notebook(cells) for name, cells in files.items()})
    assert scores(rows) == {"raised": "100", "kept": "96", "dies": "96"}


def test_exports_modules_and_lessons_from_canvas(tmp_path):
    cards, rest = PLAIN.split("def deal_hands")
    timed = f"get_ipython().run_cell_magic('time', '', {PLAIN!r})\n"
    lessons = {path.name: path.read_bytes() for path in ROOT.glob("notebooks/*.ipynb")}
    files = {
        "export_101_9001_a.py": timed,
        "modules_102_9002_cards-1.py": cards,
        "modules_102_9003_game-1.py": f"from cards import *\ndef deal_hands{rest}",
        **{f"blank_103_91{n:02}_{name}": lessons[name] for n, name in enumerate(lessons)},
    }
    rows, _ = graded(tmp_path, files)
    assert scores(rows) == {"export": "100", "modules": "100", "blank": "0"}
    assert list(listed(rows)) == ["blank"]
    assert listed(rows)["blank"].startswith("Nothing is started: is this the right file?")


def test_a_doubtful_mark_is_listed_and_an_ordinary_slip_is_not(tmp_path):
    slip = changed(("value < 10", "value <= 10"))
    saved = code("") | {"outputs": [{"data": {"text/plain": ["100 of 100 marks\n", "..."]}}]}
    in_text = [c | {"cell_type": "markdown"} if c["id"] == "answer_trick" else c for c in CELLS]
    strings = [
        (f"CardSuitType.{suit}", repr(suit)) for suit in ("HEART", "SPADE", "DIAMOND", "CLUB")
    ]
    strings += [("in CardSuitType", "in ('HEART', 'SPADE', 'DIAMOND', 'CLUB')")]
    strings += [("card.suit.name", "card.suit"), ("card.suit.value", "card.suit")]
    doubtful = {
        "saved": ([*slip, saved], "saved in the notebook is 100"),
        "asks": (
            changed(("def main():", "age = int(input())\ndef main():\n    print(age)")),
            "only Enter",
        ),
        "needs a yes": (
            changed((NEW_DECK, f"    if input('Deal?') != 'y': return\n{NEW_DECK}")),
            "asks for typing",
        ),
        "insists": (changed((NEW_DECK, f"    while not input(): pass\n{NEW_DECK}")), "only Enter"),
        "pauses and loops": ([code(edited((SORT, "input()\n    while True: pass")))], "time limit"),
        "newer": (changed(("def take_trick(", "def take_trick[T, *](")), "did not run"),
        "text": (in_text, "text cell: take_trick"),
        "runs a missing script": (changed((TRICK, "%run tricks.py")), "did not run"),
        "needs a package": (
            changed(("    faces = {", "    import nowhere\n    faces = {")),
            "a module, file or setting",
        ),
        "needs a variable": (
            changed((NEW_DECK, f"    import os; os.environ['SHELL']\n{NEW_DECK}")),
            "a module, file or setting",
        ),
        "needs a file": (
            changed((NEW_DECK, f"    open('rules.txt')\n{NEW_DECK}")),
            "a module, file or setting",
        ),
        "another magic": (changed((TRICK, f"%%timeit\n{TRICK}")), "did not run"),
        "an entry is not set": (
            [code(edited((', 14: "Ace"}', "}\nNAMES[14] = Ace")))],
            "did not run",
        ),
        "a method is not set": (
            [code(edited(("def get_size", "")) + "CardClass.get_size = size")],
            "did not run",
        ),
        "waits": ([code(edited(("self.value = value", "self.value = valeu")))], "earlier part"),
        "loops": ([code(edited((SORT, "while True: pass")))], "time limit"),
        "strings": ([code(edited(*strings))], "main() runs"),
        "borrows": ([*CELLS[:-1], code("from cardlib import sort_cards")], "cardlib's own answer"),
    }
    ordinary = {
        "slip": slip,
        "scratch error": [*slip[:-1], code("hands = deal_hands(3)\nprint(table.hands)"), slip[-1]],
        "unfinished": changed((TRICK, "")),
        "two slips": [code(edited(*WRONG["no Aces"][-1], *WRONG["Jakc"][-1]))],
    }
    ordinary["asks a name"] = changed(
        ("def main():", "name = input()\ndef main():\n    print(name)")
    )
    files = {name: cells for name, (cells, _) in doubtful.items()} | ordinary
    rows, _ = graded(tmp_path, {f"{name}.ipynb": notebook(cells) for name, cells in files.items()})
    assert listed(rows).keys() == doubtful.keys()
    for name, (_, words) in doubtful.items():
        assert words in rows[name]["note"]
    assert (rows["saved"]["score"], rows["asks a name"]["score"]) == ("93", "100")
    assert list(rows["slip"])[-2:] == ["note", "needs_a_look"]


def test_an_archive_beside_a_notebook_is_listed(tmp_path):
    rows, _ = graded(tmp_path, {"one_101_9001_a.py": PLAIN, "one_101_9002_final.zip": "PK"})
    assert scores(rows) == {"one": "100"}
    assert "final.zip" in listed(rows)["one"]


@pytest.mark.parametrize(
    ("cells", "total", "status"),
    [(AWKWARD["a cell raises"], 100, 0), (AWKWARD["two slips"], 89, 1), (STUBS, 0, 1)],
    ids=["right", "slips", "blank"],
)
def test_the_check_command(tmp_path, capsys, cells, total, status):
    write_files(tmp_path, {"a.ipynb": notebook(cells)})
    assert main(["check", str(tmp_path / "a.ipynb")]) == status
    said = capsys.readouterr().out
    assert said.startswith(f"{total} of 100 marks")
    assert said.isascii()  # Windows pipes it through a code page


def test_the_check_command_names_the_modules_to_hand_in(tmp_path, capsys):
    cells = changed((SORTS, "from helpers import sort_cards"))
    write_files(tmp_path, {"a.ipynb": notebook(cells), "helpers.py": SORTS, "b.py": ""})
    assert main(["check", str(tmp_path / "a.ipynb")]) == 0
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "Hand in these as well: helpers.py.",
        f"This is the mark of {tmp_path / 'a.ipynb'}, as it was last saved.",
    ]


def test_a_syntax_error_is_the_reason_for_each_part_that_its_cell_defines(tmp_path, capsys):
    cells = changed(("def deal_card(self):", "def deal_card(self)"))
    (tmp_path / "a.ipynb").write_text(notebook(cells), "utf-8")
    assert main(["check", str(tmp_path / "a.ipynb")]) == 1
    said = capsys.readouterr().out
    for title in ("A new deck", "Dealing a card", "Shuffling"):
        assert re.search(
            rf"{title}: failed .*\n +The cell that defines `CardClass` is not valid", said
        )
    assert "has no method" not in said
    assert "run the cells above" not in said
