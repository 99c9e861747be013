"""What a folder of results remembers from one run to the next, for the sake of hand marks."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.marking import MarkedFile

LEDGER = ".ledger.json"


class Ledger:
    """Which work each hand mark was given for, and which rows the markers have been offered."""

    def __init__(self, files: Sequence[Path], out: Path, notebook: str) -> None:
        """Read any ledgers beside these files of hand marks, and then the one in `out`."""
        self._files = files
        self._notebook = notebook
        # The fingerprint of the work: for a student, for each line of their hand marks, and for
        # the last run that was given each file.
        self._work: dict[str, str] = {}
        self._offered: set[str] = set()
        for folder in [*(file.parent for file in files), out]:
            with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
                saved = json.loads((folder / LEDGER).read_bytes())
                self._work |= saved["work"]
                self._offered = set(saved["offered"])

    def outdated(self, row: Row, marked: MarkedFile) -> dict[str, str]:
        """Find the lines that may be for other work, until they change: each place and its part."""
        now = marked.fingerprint
        before = self._work.get(_key(row))
        # Once there have been two versions, a file that is new to us may be for either.
        self._work[_key(row)] = now if before in (None, now) else "several"

        full_marks = {each.part: each.earned for each in marked.outcome.results if each.passed}
        outdated = {}
        for path, where, part, marks, comment in row.hand_marks.entries:
            if marks is None:
                continue
            # A new line was written since its file was last given. With no earlier run, we can
            # only see that it takes marks from a part that passes.
            is_suspect = marks < full_marks.get(part, marks)
            basis = self._work.get(_file_key(row, path), before)
            basis = basis or ("unknown" if is_suspect else now)
            line_key = _key(row, part, marks, [comment] if comment else [])
            if self._work.setdefault(line_key, basis) != now:
                outdated[where] = part

        for path in self._files:
            self._work[_file_key(row, path)] = now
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


def notebook_in(folder: Path) -> str:
    """Name the notebook whose results a folder holds, or return "" if its ledger does not say."""
    try:
        return str(json.loads((folder / LEDGER).read_bytes()).get("notebook", "assignment"))
    except (OSError, ValueError, AttributeError):
        return ""


def _key(row: Row, *more: object) -> str:
    return json.dumps([row.student.id or row.student.name, *more])


def _file_key(row: Row, path: Path) -> str:
    return _key(row, "file", str(path.resolve()))
