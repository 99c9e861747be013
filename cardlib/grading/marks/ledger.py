"""What a folder of results remembers from one run to the next, for the sake of hand marks."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cardlib.grading.download.roster import Student
from cardlib.grading.marks.hand_marks import WHOLE_MARK, HandMarks
from cardlib.grading.marks.marking import Marked

LEDGER = ".ledger.json"


class Ledger:
    def __init__(self, folders: Iterable[Path]) -> None:
        """A later folder's ledger wins. Without one, less can be told."""
        # For a student, and for each line of hand marks: the fingerprint of the work.
        self._work: dict[str, str] = {}
        self._offered: set[str] = set()
        for folder in folders:
            with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
                saved = json.loads((folder / LEDGER).read_bytes())
                self._work |= saved["work"]
                self._offered = set(saved["offered"])

    def outdated(self, student: Student, marked: Marked, hand: HandMarks) -> list[str]:
        """The parts whose hand marks may be for other work, until their lines are changed."""
        now, before = marked.fingerprint, self._work.get(_key(student))
        self._work[_key(student)] = now
        full_marks = {each.part: each.earned for each in marked.outcome.results if each.passed}
        parts, whole = [], {} if hand.total is None else {WHOLE_MARK: hand.total}
        for part, marks in (hand.marks | whole).items():
            comments = [comment for about, comment in hand.comments if about == part]
            # A new line was written from the last run's page. With no last run, we can only see
            # that it takes marks from a part that passes.
            is_suspect = part in full_marks and marks < full_marks[part]
            basis = before or ("unknown" if is_suspect else now)
            if self._work.setdefault(_key(student, part, marks, comments), basis) != now:
                parts.append(part)
        return parts

    def offer(self, student: Student, part: str) -> bool:
        """Note that a sheet has a row for this. False if an earlier sheet had one."""
        is_new = _key(student, part) not in self._offered
        self._offered.add(_key(student, part))
        return is_new

    def saved(self) -> str:
        return json.dumps({"format": 1, "work": self._work, "offered": sorted(self._offered)})


def _key(student: Student, *more: object) -> str:
    return json.dumps([student.id or student.name, *more])
