"""The last release's notebooks keep working, and what any release stored gets the same marks."""

import json
import re
import shutil

import nbformat
import pytest
import record
from support.programs import SOLVED, read
from support.submissions import RELEASED, RELEASED_CELLS, graded, listed, read_rows, write_files

from cardlib.__main__ import main


def store(folder, version):
    """Write the files that a release of this format left, and give the options that it had."""
    write_files(folder, json.loads((RELEASED / f"format_{version}.json").read_bytes()))
    if version == 1:
        return {}
    return {"course": folder / "course.toml", "adjust": folder / "marks.csv"}


@pytest.mark.parametrize("name", RELEASED_CELLS)
def test_a_released_notebook_runs_blank_and_then_solved(tmp_path, name):
    shutil.copy(SOLVED, tmp_path)
    cells = list(map(nbformat.v4.new_code_cell, RELEASED_CELLS[name]))
    record.run(nbformat.v4.new_notebook(cells=cells), tmp_path, allow_errors=True)
    for cell in cells:
        assert any("ename" in out for out in cell.outputs) == cell.source.startswith("# raises")
        if cell.source.startswith("# solved"):
            report = cell.outputs[-1].data["text/plain"]
            assert re.fullmatch(r"(?s)(\d) of \1 checks pass.*|[^\n]*: passed", report)
    said = [output.get("data", {}).get("text/plain", "") for c in cells for output in c.outputs]
    assert not any("Nothing to show" in text or "checker error" in text for text in said)
    if name == "assignment_solved":
        assert said[-1].startswith("100 of 100")
    if name in ("practice_solved", "project_solved"):
        assert re.match(r"(\d+) of \1 checks pass", cells[-1].outputs[0].text)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_hand_in_gets_the_same_marks_in_the_same_columns(tmp_path, version):
    options = store(tmp_path, version)
    before = read_rows(tmp_path / "out")["one"]
    if version == 1:  # it had no regrades
        shutil.rmtree(tmp_path / "out")
    rows, _ = graded(tmp_path, {}, **options)
    assert list(rows["one"])[: len(before)] == list(before)
    for column in before.keys() - {"note", "needs_a_look"}:
        assert rows["one"][column] == before[column], column
    # Format 2 kept no record of the work, and its hand mark lowers a part that passes.
    assert bool(listed(rows)) == (version == 2)


@pytest.mark.parametrize("version", [3, 4])
def test_a_stored_ledger_still_knows_which_work_a_hand_mark_was_for(tmp_path, version):
    options = store(tmp_path, version)
    with pytest.raises(ValueError, match="holds the results of assignment"):
        graded(tmp_path, {}, notebook="practice")
    path = tmp_path / "class" / "one_101_9001_assignment.ipynb"
    path.write_text(path.read_text("utf-8").replace("value <= 10", "value < 10"), "utf-8")
    rows, _ = graded(tmp_path, {}, **options)
    assert "style, sort, adjustment may be from before" in listed(rows)["one"]


def test_a_stored_handout_still_gives_its_own_assignment(tmp_path):
    store(tmp_path, 3)
    assert main(["start", str(tmp_path / "handout"), "--no-launch"]) == 0
    assert read(tmp_path / "handout" / "assignment.ipynb").cells[0].source.startswith("# Project 1")
