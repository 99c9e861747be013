"""The folder of results. From its first moment, grades.csv is whole and has every mark so far."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path
from unicodedata import category
from zipfile import ZIP_DEFLATED, ZipFile

from cardlib.grading.gradebook import Gradebook, Row
from cardlib.grading.roster import Student

_OURS = ("grades.csv", "feedback", "code", "import.csv", "feedback.zip")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def earlier_results(out: Path) -> list[Path]:
    return [out / name for name in _OURS if (out / name).exists()]


class Results:
    """Several threads may call save() at once."""

    def __init__(self, out: Path, gradebook: Gradebook) -> None:
        self._out, self._gradebook, self._lock = out, gradebook, threading.Lock()
        self._stems = list(_file_stems([row.student for row in gradebook.rows]))
        self._lines = [gradebook.csv_line(row) for row in (None, *gradebook.rows)]
        self._zip: ZipFile | None = None
        if earlier := earlier_results(out):
            aside = next(filterfalse(Path.exists, (out / f"earlier-{n}" for n in count(1))))
            aside.mkdir()
            for path in earlier:
                path.rename(aside / path.name)
            gradebook.sections["The earlier results are now in:"] = [str(aside)]
        for folder in ("feedback", "code"):
            (out / folder).mkdir(parents=True)
        self._write_grades()
        # Room on the disk, to be given up for the last grades.csv.
        (out / ".reserve").write_bytes(b" " * (100_000 + 1_000 * len(self._lines)))

    def save(
        self, at: int, row: Row, page: str, answers: str, returned: tuple[str, str] | None
    ) -> None:
        with self._lock:
            self._gradebook.rows[at], self._lines[at + 1] = row, self._gradebook.csv_line(row)
            with suppress(PermissionError):  # Windows, while Excel has it open: try again later
                self._write_grades()
            self.write(f"feedback/{self._stems[at]}.html", _bytes(page))
            if answers:
                self.write(f"code/{self._stems[at]}.py", _bytes(answers))
            if returned:
                self._zip = self._zip or ZipFile(self._out / ".feedback.zip", "w", ZIP_DEFLATED)
                self._zip.writestr(returned[0], _bytes(returned[1]))

    def finish(self, is_whole: bool) -> None:
        """Half a zip must not be uploaded, so only a whole run leaves one."""
        (self._out / ".reserve").unlink(missing_ok=True)
        self._write_grades()
        if self._zip:
            try:
                self._zip.close()
                if is_whole:
                    (self._out / ".feedback.zip").replace(self._out / "feedback.zip")
            finally:
                (self._out / ".feedback.zip").unlink(missing_ok=True)

    def write(self, name: str, content: bytes) -> None:
        """Whole, or not at all."""
        draft = self._out / ".draft"
        try:
            draft.write_bytes(content)
            draft.replace(self._out / name)
        finally:
            draft.unlink(missing_ok=True)

    def _write_grades(self) -> None:
        # Excel reads accents properly only after a byte order mark.
        self.write("grades.csv", _bytes("\ufeff" + "".join(self._lines)))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _file_stems(students: list[Student]) -> Iterator[str]:
    """A different name for each student, even where the disk ignores letter case."""
    taken = set()
    for student in students:
        words = "_".join(dict.fromkeys(filter(None, (student.name[:50], student.id[:20]))))
        # Many scripts write a vowel as a mark on a letter, which \w would not match.
        kept = (sign if sign in " -" or category(sign)[0] in "LMN" else "_" for sign in words)
        stem = "".join(kept).strip() or "student"
        if _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem += "_"
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield name
