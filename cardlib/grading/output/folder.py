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

from cardlib.grading.csv_cells import csv_line
from cardlib.grading.marks.gradebook import Gradebook, Row

# It marks a first run that has not ended well, and keeps room on the disk for its last grades.csv.
UNFINISHED = ".unfinished"
_OURS = ("grades.csv", "feedback", "code", "import.csv", "feedback.zip")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def results_in(folder: Path) -> list[Path]:
    """List the results that a folder already holds."""
    return [folder / name for name in _OURS if (folder / name).exists()]


class ResultsFolder(ExitStack):
    """The folder that one run writes to. Use it in a `with`, which locks out other graders."""

    def __init__(self, out: Path, gradebook: Gradebook) -> None:
        super().__init__()
        self._out = out
        self._gradebook = gradebook
        self._saving = threading.Lock()
        self._file_stems = list(_file_stems(gradebook.rows))
        self._lines = [csv_line(gradebook.cells(row)) for row in gradebook.rows]
        self._zip: ZipFile | None = None
        # Where this run writes. A regrade works beside the earlier results until it is whole.
        self.folder = out
        self.what_is_kept = "grades.csv is not complete"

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
        """Make the folders, and a grades.csv in which nobody is marked yet."""
        self.folder.mkdir(exist_ok=True)
        (self.folder / UNFINISHED).write_bytes(b" " * (101_000 + 1_000 * len(self._lines)))
        for name in ("feedback", "code"):
            (self.folder / name).mkdir()
        self._write_grades()

    def save(
        self, at: int, row: Row, page: str, answers: str, returned: tuple[str, str] | None
    ) -> None:
        """Save one student's results, with any file for feedback.zip. Threads may overlap."""
        with self._saving:
            self._gradebook.rows[at] = row
            self._lines[at] = csv_line(self._gradebook.cells(row))
            with suppress(PermissionError):  # Windows, while Excel has it open: try again later
                self._write_grades()
            write_whole(self.folder / "feedback" / f"{self._file_stems[at]}.html", page)
            if answers:
                write_whole(self.folder / "code" / f"{self._file_stems[at]}.py", answers)
            if returned:
                name, content = returned
                self._zip = self._zip or ZipFile(self.folder / ".feedback.zip", "w", ZIP_DEFLATED)
                self._zip.writestr(name, content.encode("utf-8", "replace"))

    def end_marking(self) -> None:
        """Write the last grades.csv, and close the zip. Call this however the marking ended."""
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

        aside = unused_path(self._out, "earlier-{}", first=1)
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
        write_csv(self.folder / "grades.csv", self._gradebook.columns, self._lines)


def unused_path(folder: Path, pattern: str, first: int) -> Path:
    """Put the lowest number from `first` up into the pattern that gives a name not yet taken."""
    paths = (folder / pattern.format(number) for number in count(first))
    return next(filterfalse(Path.exists, paths))


def write_csv(path: Path, headings: list[str], lines: list[str]) -> None:
    """Write a table with a byte order mark, without which Excel misreads accents."""
    write_whole(path, "\ufeff" + csv_line(headings) + "".join(lines))


def write_whole(path: Path, content: str) -> None:
    """Write a file whole, or not at all."""
    draft = path.with_name(".draft")
    try:
        draft.write_bytes(content.encode("utf-8", "replace"))
        draft.replace(path)
    except PermissionError as error:
        raise PermissionError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _file_stems(rows: list[Row]) -> Iterator[str]:
    """Yield a different file name for each student, even where the disk ignores letter case."""
    taken = set()
    for row in rows:
        words = "_".join(dict.fromkeys(filter(None, (row.student.name[:50], row.student.id[:20]))))
        # Many scripts write a vowel as a mark on a letter, which \w would not match.
        kept = (sign if sign in " -" or category(sign)[0] in "LMN" else "_" for sign in words)
        stem = "".join(kept).strip() or "student"
        if _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem += "_"

        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield name
