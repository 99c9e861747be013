"""What a folder of results remembers from one run to the next, for the sake of hand marks."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.hand_marks import WHOLE_MARK
from cardlib.grading.marks.marking import MarkedFile

LEDGER = ".ledger.json"


class Ledger:
    """Which work each hand mark was given for, and which rows the markers have been offered."""

    def __init__(self, folders: Iterable[Path]) -> None:
        """Read these folders' ledgers, where there are any. A later folder's wins."""
        # For a student, and for each line of hand marks: the fingerprint of the work.
        self._work: dict[str, str] = {}
        self._offered: set[str] = set()
        for folder in folders:
            with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
                saved = json.loads((folder / LEDGER).read_bytes())
                self._work |= saved["work"]
                self._offered = set(saved["offered"])

    def outdated(self, row: Row, marked: MarkedFile) -> list[str]:
        """List the parts whose hand marks may be for other work, until their lines change."""
        now = marked.fingerprint
        before = self._work.get(_key(row))
        self._work[_key(row)] = now

        full_marks = {each.part: each.earned for each in marked.outcome.results if each.passed}
        hand_marks = row.hand_marks
        given = dict(hand_marks.marks)
        if hand_marks.total is not None:
            given[WHOLE_MARK] = hand_marks.total

        parts = []
        for part, marks in given.items():
            comments = [comment for about, comment in hand_marks.comments if about == part]
            # A new line was written from the last run's page. With no last run, we can only see
            # that it takes marks from a part that passes.
            is_suspect = part in full_marks and marks < full_marks[part]
            basis = before or ("unknown" if is_suspect else now)
            if self._work.setdefault(_key(row, part, marks, comments), basis) != now:
                parts.append(part)
        return parts

    def offer(self, row: Row, part: str) -> bool:
        """Note that a file of hand marks has a row for this. False if an earlier one had."""
        key = _key(row, part)
        is_new = key not in self._offered
        self._offered.add(key)
        return is_new

    def to_json(self) -> str:
        return json.dumps({"format": 1, "work": self._work, "offered": sorted(self._offered)})


def _key(row: Row, *more: object) -> str:
    return json.dumps([row.student.id or row.student.name, *more])
