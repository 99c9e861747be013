"""The notebooks that students and instructors already hold keep working."""

import json
import shutil

import nbformat
import pytest
import record
from classes import code, graded, listed, notebook, scores
from programs import ROOT, SOLVED

RELEASES = {path.stem: json.loads(path.read_bytes()) for path in ROOT.glob("tests/released/*.json")}
COLUMNS = "student student_id file status score max_score cards deck points deal_card shuffle"
COLUMNS += " deal_hands sort print first_player main contracts test_deck trick note"


@pytest.mark.parametrize(("release", "name"), [(r, name) for r in RELEASES for name in RELEASES[r]])
def test_a_released_notebook_runs(tmp_path, release, name):
    shutil.copy(SOLVED, tmp_path)
    cells = list(map(nbformat.v4.new_code_cell, RELEASES[release][name]))
    record.run(nbformat.v4.new_notebook(cells=cells), tmp_path, allow_errors=True)
    for cell in cells:
        assert any("ename" in out for out in cell.outputs) == cell.source.startswith("# raises")
        if cell.source.startswith("# solved"):
            assert cell.outputs[-1].data["text/plain"].endswith(": passed")
    said = [output.get("data", {}).get("text/plain", "") for c in cells for output in c.outputs]
    assert not any("Nothing to show" in text or "checker error" in text for text in said)
    if name == "assignment_solved":
        assert said[-1].startswith("100 of 100")


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_assignment_is_graded_into_the_same_columns(tmp_path, release):
    cells = list(map(code, RELEASES[release]["assignment_solved"]))
    rows, _ = graded(tmp_path, {"a.ipynb": notebook(cells)})
    assert (scores(rows), listed(rows), rows["a"]["note"]) == ({"a": "100"}, {}, "")
    assert " ".join(rows["a"]).startswith(COLUMNS)
