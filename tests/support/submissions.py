"""Make a class's submissions, grade them and read the results."""

import csv
import json

from cardlib.grading import grade
from support.programs import BLANK, ROOT, SOLVED

RELEASED = ROOT / "tests" / "docs" / "released"
RELEASED_CELLS = json.loads((RELEASED / "notebooks_1.3.0.json").read_bytes())


def _cells(path):
    return [cell | {"outputs": []} for cell in json.loads(path.read_bytes())["cells"]]


CELLS, STUBS = _cells(SOLVED), _cells(BLANK)


def code(source):
    return {"cell_type": "code", "source": source}


def notebook(cells, **more):
    return json.dumps({"cells": cells, **more})


def released(name):
    """The last release's notebook, solved."""
    return notebook(list(map(code, RELEASED_CELLS[name])))


def changed(*edits, cells=CELLS):
    """The solved assignment's cells, after (old, new) edits."""
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    for old, new in edits:
        assert any(old in cell["source"] for cell in cells), old
        cells = [cell | {"source": cell["source"].replace(old, new)} for cell in cells]
    return cells


def write_files(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def graded(tmp_path, submissions, **options):
    folder = write_files(tmp_path / "class", submissions)
    gradebook = grade(folder, tmp_path / "out", progress=False, **options)
    return read_rows(tmp_path / "out"), gradebook


def read_rows(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def scores(rows):
    return {student: row["score"] for student, row in rows.items()}


def listed(rows):
    return {student: row["note"] for student, row in rows.items() if row["needs_a_look"] == "yes"}
