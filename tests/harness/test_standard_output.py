"""A mark is the same on screen and graded, however the program reaches standard output."""

import logging
import os
import shutil
import sys

import nbformat
import pytest
import record
from support.kinds import PRINT
from support.programs import edited, load
from support.submissions import graded, listed, scores

from cardlib.checks import check
from cardlib.harness import Guard

IMPORTS = "import contextlib, functools, io, logging, os, pprint, shutil, sys\n"
LINE = "f'{card.suit.name} {NAMES.get(card.value, card.value)} {card.points}\\n'"
LOG = "log = logging.Logger('cards'); log.addHandler(logging.StreamHandler(%s))\n"
REWRAP = "sys.stdout = io.TextIOWrapper(sys.stdout.%s, encoding='utf-8')"
SHOW = 'print("Player", seat + 1)\n        print_cards(sort_cards(hands[seat]))'
HANDS = (
    "{f'Player {n + 1}': [f'{NAMES.get(c.value, c.value)} of {c.suit.name} {c.points}'"
    " for c in sort_cards(hands[n])] for n in range(4)}"
)


def printing(statement, setup="", more="", first="pass"):
    """A program whose print_cards runs a statement for each `line`, and whose main runs `first`."""
    function = f"def print_cards(hand{more}):\n    for card in hand:\n        line = {LINE}\n"
    return IMPORTS + edited(
        ("def print_cards", f"{setup}\n{function}        {statement}"),
        ("def main():", f"def main():\n    {first}"),
    )


def table(statement):
    """A program whose main imports pandas, and shows all four hands in one table."""
    statement = f"import pandas as pd; {statement % HANDS}"
    return edited((f"for seat in range(4):\n        {SHOW}", statement))


WAYS = {
    "default": printing("print(line, end='', file=file)", more=", file=sys.stdout"),
    "partial": printing("say(line)", "say = functools.partial(print, end='', file=sys.stdout)"),
    "lines": printing("out([line])", "out = sys.stdout.writelines"),
    "pprint": printing("printer.pprint(line.strip())", "printer = pprint.PrettyPrinter()"),
    "logged": printing("log.info(line.strip())", LOG % "sys.stdout"),
    "debugging": printing("log.debug('Ace of Clubs 7'); print(line)", LOG % ""),
    "buffer": printing("sys.stdout.buffer.write(line.encode(sys.stdout.encoding))"),
    "first": printing("sys.__stdout__.write(line)"),
    "wrapped": printing("io.TextIOWrapper(sys.stdout.buffer).write(line)"),
    "rewrapped": printing("print(line, end='')", first=REWRAP % "buffer"),
    "detached": printing("sys.stdout.write(line)", first=REWRAP % "detach()"),
    "configured": printing(
        "print(line)", first="sys.stdout.reconfigure(encoding='utf-8'); assert not sys.stdout.isatty()"
    ),
    "redirected": printing(
        "with contextlib.redirect_stdout(io.StringIO()) as text: print(line)\n"
        "        print(text.getvalue().strip())"
    ),
    "terminal": printing("print(line[: os.get_terminal_size().columns])"),
}  # fmt: skip
KEPT = {
    "global": printing("out(line)", "out = sys.stdout.write"),
    "default": printing("out(line)", more=", out=sys.stdout.write"),
    "in a class": printing("Screen.out(line)", "class Screen: out = sys.stdout.write"),
}
TABLES = {
    "frame": table("print(str(pd.DataFrame(%s).T))"),
    "series": table("print(pd.Series(%s))"),
}
DISPLAYED = {"displayed": table("display(pd.DataFrame(%s).T)")}


@pytest.mark.parametrize("name", WAYS)
def test_each_way_gets_full_marks_and_spills_nothing(name, capsys):
    namespace = load(WAYS[name])
    before = namespace.copy(), namespace["print_cards"].__defaults__, vars(sys.stdout).copy()
    assert check(namespace, "print").passed
    assert check(namespace, "main").passed
    assert capsys.readouterr() == ("", "")
    assert (namespace, namespace["print_cards"].__defaults__, vars(sys.stdout)) == before


def test_a_kernel_and_the_grader_agree(tmp_path):
    # The first table is the first to import pandas.
    names = ["default", "logged", "debugging", "buffer", "first"]
    programs = {name: WAYS[name] for name in names} | DISPLAYED | TABLES
    ending = "from cardlib.checks import check\nprint(check(globals()).score)"
    cells = [nbformat.v4.new_code_cell(source + ending) for source in programs.values()]
    record.run(nbformat.v4.new_notebook(cells=cells), tmp_path)
    for name, cell in zip(programs, cells, strict=True):
        assert [output.get("text") for output in cell.outputs] == ["100\n"], name

    rows, _ = graded(tmp_path, {f"{name}.py": source for name, source in programs.items()})
    assert scores(rows) == dict.fromkeys(programs, "100")
    assert listed(rows).keys() == (DISPLAYED | TABLES).keys()


@pytest.mark.parametrize("name", KEPT)
def test_a_kept_write_method_is_listed_with_its_marks(name):
    source = KEPT[name].replace('print("Player", first_player(hands), "has the 2 of Clubs")', "print_cards([])")  # fmt: skip
    for part in ("print", "main"):
        [result] = check(load(source), part).results
        assert result.passed and result.review_reason


def test_every_terminal_has_one_size(monkeypatch):
    monkeypatch.setenv("COLUMNS", "13")
    with Guard().on():
        assert shutil.get_terminal_size() == os.get_terminal_size() == (80, 24)
    assert shutil.get_terminal_size().columns == 13


def test_standard_error_is_never_read(capsys):
    assert not check(load(printing("log.info(line)", LOG % "")), "print").passed
    assert capsys.readouterr() == ("", "")


def test_a_handler_made_in_one_check_serves_the_next_and_the_notebook(capsys):
    with Guard().on():
        handler = logging.StreamHandler(sys.stdout)
    with Guard().on() as guard:
        handler.emit(logging.makeLogRecord({"msg": "checked"}))
    handler.emit(logging.makeLogRecord({"msg": "shown"}))
    assert (guard.printed, capsys.readouterr().out) == ("checked\n", "shown\n")


def test_cards_that_go_to_standard_error_are_put_to_a_person():
    source = IMPORTS + LOG % "sys.stderr" + edited((PRINT, f"log.warning({LINE})"))
    [result] = check(load(source), "print").results
    assert "standard error" in result.saw
    assert "standard error" in result.review_reason
