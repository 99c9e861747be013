"""The folder of results. A first run saves as it goes; a regrade takes effect only when whole."""

import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import count, filterfalse
from pathlib import Path
from typing import Self
from unicodedata import category
from zipfile import ZIP_DEFLATED, ZipFile

from filelock import FileLock, Timeout

from cardlib.grading.download.roster import Student
from cardlib.grading.marks.gradebook import Gradebook, Row

# It marks a first run that has not ended well, and keeps room on the disk for its last grades.csv.
UNFINISHED = ".unfinished"
_OURS = ("grades.csv", "feedback", "code", "import.csv", "feedback.zip")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def results_in(folder: Path) -> list[Path]:
    return [folder / name for name in _OURS if (folder / name).exists()]


class ResultsFolder(ExitStack):
    """Use it in a `with`. Several threads may call save() at once."""

    def __init__(self, out: Path, gradebook: Gradebook) -> None:
        super().__init__()
        self._out, self._gradebook, self._saving = out, gradebook, threading.Lock()
        self._stems = list(_file_stems([row.student for row in gradebook.rows]))
        self._lines = [gradebook.line(row) for row in (None, *gradebook.rows)]
        self._zip: ZipFile | None = None
        self.folder, self.what_is_kept = out, "grades.csv is not complete"

    def __enter__(self) -> Self:
        self._out.mkdir(parents=True, exist_ok=True)
        try:
            self.enter_context(FileLock(self._out / ".lock", timeout=0))
        except Timeout:
            raise ValueError(f"another grader is at work in {self._out}: wait for it") from None
        if results_in(self._out):
            self.folder = self._out / ".next"
            self.what_is_kept = "the earlier results are unchanged"
            shutil.rmtree(self.folder, ignore_errors=True)
            self.callback(shutil.rmtree, self.folder, ignore_errors=True)
        return self

    def start(self) -> None:
        self.folder.mkdir(exist_ok=True)
        (self.folder / UNFINISHED).write_bytes(b" " * (100_000 + 1_000 * len(self._lines)))
        for name in ("feedback", "code"):
            (self.folder / name).mkdir()
        self._write_grades()

    def save(
        self, at: int, row: Row, page: str, answers: str, returned: tuple[str, str] | None
    ) -> None:
        with self._saving:
            self._gradebook.rows[at], self._lines[at + 1] = row, self._gradebook.line(row)
            with suppress(PermissionError):  # Windows, while Excel has it open: try again later
                self._write_grades()
            write_whole(self.folder / "feedback" / f"{self._stems[at]}.html", page)
            if answers:
                write_whole(self.folder / "code" / f"{self._stems[at]}.py", answers)
            if returned:
                self._zip = self._zip or ZipFile(self.folder / ".feedback.zip", "w", ZIP_DEFLATED)
                self._zip.writestr(returned[0], _bytes(returned[1]))

    def end_marking(self) -> None:
        """Call this however the marking ended."""
        self.callback((self.folder / ".feedback.zip").unlink, missing_ok=True)
        with self._zip or ExitStack():
            (self.folder / UNFINISHED).write_bytes(b"")
            self._write_grades()
            if self.folder == self._out:
                self.what_is_kept = "grades.csv holds the marks that were done"

    def publish(self) -> Path | None:
        """Put a whole run's results in place. Returns the folder that any earlier ones went to."""
        if self._zip:  # half a zip must not be uploaded, so it gets its name only now
            (self.folder / ".feedback.zip").replace(self.folder / "feedback.zip")
        if self.folder == self._out:
            return None
        aside = next(filterfalse(Path.exists, (self._out / f"earlier-{n}" for n in count(1))))
        moves = [(path, aside / path.name) for path in results_in(self._out)]
        moves += [(path, self._out / path.name) for path in results_in(self.folder)]
        with ExitStack() as undo:
            aside.mkdir()
            undo.callback(aside.rmdir)
            for source, target in moves:
                source.rename(target)
                undo.callback(target.rename, source)
            undo.pop_all()
        self.what_is_kept = f"the earlier results are in {aside}"
        return aside

    def _write_grades(self) -> None:
        # Excel reads accents properly only after a byte order mark.
        write_whole(self.folder / "grades.csv", "\ufeff" + "".join(self._lines))


def write_whole(path: Path, content: str | bytes) -> None:
    """Whole, or not at all."""
    draft = path.with_name(".draft")
    try:
        draft.write_bytes(_bytes(content) if isinstance(content, str) else content)
        draft.replace(path)
    except PermissionError as error:
        raise PermissionError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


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
