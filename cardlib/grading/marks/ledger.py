"""What a folder of results remembers from one run to the next, for the sake of hand marks.

The rule: a hand mark counts if the work is the only version that a marker could have seen, or if
its line was changed after we held it back for this version.
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.marking import MarkedFile

LEDGER = ".ledger.json"
# In place of a fingerprint: the work had more than one version.
_SEVERAL = "several"


class Ledger:
    """Which work each hand mark was given for, and which rows the markers have been offered."""

    def __init__(self, files: Sequence[Path], out: Path, notebook: str) -> None:
        """Read the ledgers in `out` and beside these files, and those of the folders beside it."""
        self._notebook = notebook
        self._known = [read_ledger(folder) for folder in [*(file.parent for file in files), out]]
        beside = [read_ledger(path.parent) for path in out.resolve().parent.glob(f"*/{LEDGER}")]
        self._beside = [each for each in beside if each["notebook"] == notebook]
        self._strays = [file for file in files if not (file.parent / LEDGER).exists()]

        # The fingerprint of the work: for a student, for each line of their hand marks, and for
        # the last time that a file's line for a part was held back.
        self._work: dict[str, str] = {}
        for each in self._known:
            self._work |= each["work"]
        self._offered = set(self._known[-1]["offered"])

    def outdated(self, row: Row, marked: MarkedFile) -> dict[str, str]:
        """Find the lines that may be for other work, until they change: each place and its part."""
        now = marked.fingerprint
        versions = _versions(row, self._known)
        self._work[_key(row)] = now if versions <= {now} else _SEVERAL

        full_marks = {each.part: each.earned for each in marked.outcome.results if each.passed}
        outdated = {}
        held_back = {}
        for path, where, part, marks, comment in row.hand_marks.entries:
            if marks is None:
                continue
            # A line that lowers a passing part, or whose file stands in no results folder, may
            # have been written from another folder's pages.
            is_suspect = marks < full_marks.get(part, marks)
            seen = versions.copy()
            if is_suspect or path in self._strays:
                seen |= _versions(row, self._beside)
            is_sure = seen == {now} or not (seen or is_suspect)

            held_key = _key(row, "held", str(path.resolve()), part)
            basis = now if is_sure or self._work.get(held_key) == now else _SEVERAL
            line_key = _key(row, part, marks, [comment] if comment else [])
            if self._work.setdefault(line_key, basis) != now:
                outdated[where] = part
                held_back[held_key] = now
        self._work |= held_back
        return outdated

    def offer(self, row: Row, part: str) -> bool:
        """Note that a file of hand marks has a row for this. False if an earlier one had."""
        key = _key(row, part)
        is_new = key not in self._offered
        self._offered.add(key)
        return is_new

    def to_json(self) -> str:
        saved = {"format": 2, "notebook": self._notebook, "work": self._work}
        return json.dumps(saved | {"offered": sorted(self._offered)})


def read_ledger(folder: Path) -> dict[str, Any]:
    """Read a folder's ledger. One that is missing or damaged is empty, and is for no notebook."""
    try:
        saved = json.loads((folder / LEDGER).read_bytes())
        return {"notebook": "assignment", **saved}
    except (OSError, ValueError, TypeError):
        return {"notebook": "", "work": {}, "offered": []}


def _versions(row: Row, ledgers: Iterable[dict[str, Any]]) -> set[str]:
    """Collect the fingerprints that these ledgers have for a student's work."""
    return {each["work"].get(_key(row)) for each in ledgers} - {None}


def _key(row: Row, *more: object) -> str:
    return json.dumps([row.student.id or row.student.name, *more])
