"""The students' nbval command, on notebooks as students leave them."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlib import _nbval_plugin

pytest_plugins = ["pytester"]


def run(pytester, *cells, flag="--nbval-lax"):
    nbformat.write(new_notebook(cells=list(cells)), pytester.path / "lesson.ipynb")
    return pytester.runpytest_inprocess(flag, "--nbval-current-env", "lesson.ipynb")


def edited_in_vs_code(source):
    return new_code_cell(source, outputs=[new_output("stream", text="old")])


def test_an_endless_loop_fails_its_cell_and_ends_its_notebook(pytester, monkeypatch):
    monkeypatch.setattr(_nbval_plugin, "CELL_SECONDS", 2)
    loop = new_code_cell("while True:\n    pass  # cardlib")
    result = run(pytester, loop, new_code_cell(loop.source))
    result.assert_outcomes(failed=1, skipped=1)
    result.stdout.fnmatch_lines(["*Timeout of 2 seconds*"])


@pytest.mark.parametrize(
    ("source", "flag", "outcome"),
    [
        ("import cardlib", "--nbval-lax", "passed"),
        ("import cardlib", "--nbval", "failed"),
        ("import random", "--nbval-lax", "failed"),
    ],
)
def test_outputs_without_a_count_are_forgiven_only_in_a_students_run(
    pytester, source, flag, outcome
):
    run(pytester, edited_in_vs_code(source), flag=flag).assert_outcomes(**{outcome: 1})
