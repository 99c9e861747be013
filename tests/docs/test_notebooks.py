"""What nbval cannot see for itself, and that it does see a wrong library."""

import json
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import record
from support.programs import BLANK, ROOT, SOLVED, answers, read

RECORDED = sorted([*ROOT.glob("notebooks/0*.ipynb"), *ROOT.glob("notebooks/instructor/*.ipynb")])


def nbval(notebook, flag="--nbval", **environment):
    command = [sys.executable, "-m", "pytest", flag, "--nbval-current-env", "-x", notebook.name]
    options = {"cwd": notebook.parent, "env": os.environ | environment, "errors": "replace"}
    return subprocess.run(command, capture_output=True, **options)


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_a_notebook_was_run_whole_and_reads_well_unrun(path):
    notebook = read(path)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    text = json.dumps(notebook)
    assert not re.search(r"widget-view|widget-state|site-packages|/tmp/|stderr", text)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not re.search("NBVAL_|nbval-", json.dumps(code))
    assert "mFile " not in text  # a traceback frame that names a folder
    assert ROOT.as_posix() + "/" not in text
    for link in re.findall(r"\]\(([\w./]+)\)", text):
        assert ((BLANK if path.stem.endswith("_solved") else path).parent / link).exists()


def test_recording_again_changes_nothing():
    path = ROOT / "notebooks" / "00_start.ipynb"
    first, second = read(path), read(path)
    record.record(first, path.parent)
    record.record(second, path.parent)
    assert first == second


@pytest.mark.parametrize(
    ("lesson", "module", "old", "new"),
    [
        ("00_start", "deck.py", "value < 10", "value <= 10"),
        ("00_start", "deck.py", "* (i + 1)", "* i"),
        ("00_start", "hands.py", "turn % PLAYERS", "turn // 13"),
    ],
)
def test_a_wrong_library_fails_a_lesson(tmp_path, lesson, module, old, new):
    library = shutil.copytree(ROOT / "cardlib", tmp_path / "wrong" / "cardlib")
    source = (library / module).read_text("utf-8")
    (library / module).write_text(source.replace(old, new), "utf-8")
    shutil.copy(ROOT / "notebooks" / f"{lesson}.ipynb", tmp_path)
    result = nbval(tmp_path / f"{lesson}.ipynb", PYTHONPATH=str(library.parent))
    assert "Cell outputs differ" in result.stdout


def test_the_students_copy_is_current_and_holds_no_solution():
    solved, blank = read(SOLVED), read(BLANK)
    record.apply_rubric(solved)
    assert solved == read(SOLVED)
    assert record.derive(solved) == blank
    handed_out = "\n".join(cell.source for cell in blank.cells)
    hidden = re.findall(r"(?s)BEGIN SOLUTION(.*?)### END", answers(SOLVED))
    lines = {line.strip() for part in hidden for line in part.splitlines()}
    assert len(lines) > 50
    assert [line for line in lines if len(line) > 16 and line in handed_out] == []
    assert "only scattered dots" not in handed_out
    assert not any(cell.get("outputs") for cell in blank.cells)


def test_the_blank_copy_runs_to_its_last_cell_which_alone_raises(tmp_path):
    notebook = read(BLANK)
    record.run(notebook, tmp_path, allow_errors=True)
    errors = [c.id for c in notebook.cells for out in c.get("outputs", []) if "ename" in out]
    assert errors == [notebook.cells[-1].id]
    for cell in notebook.cells:
        if cell.id.startswith("check"):
            assert "not started" in cell.outputs[0].data["text/plain"]


@pytest.mark.parametrize("is_finished", [True, False])
def test_lax_nbval_is_a_hand_in_check(tmp_path, is_finished):
    notebook, solved = read(BLANK), {cell.id: cell.source for cell in read(SOLVED).cells}
    for cell in notebook.cells:
        if cell.id.startswith("answer") and (
            is_finished or cell.id not in ("answer_trick", "answer_sort")
        ):
            cell.source = solved[cell.id]
    nbformat.write(notebook, tmp_path / "assignment.ipynb")
    result = nbval(tmp_path / "assignment.ipynb", "--nbval-lax")
    assert result.returncode == (0 if is_finished else 1)
    for words in ("Not finished yet: 80 of 100", "`take_trick` is not", "`sort_cards` is not"):
        assert (words in result.stdout) != is_finished
