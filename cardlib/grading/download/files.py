"""List the files in a zip, a folder or one file. Nothing is extracted or changed."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from time import localtime
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

MOST_FILES = 50_000
LARGEST_ARCHIVE = 4_000_000_000
LARGEST_FILE = 20_000_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


class File(NamedTuple):
    """One file of a download, on the disk or in a zip. `saved` is its date and time."""

    path: PurePosixPath
    size: int
    saved: tuple[int, ...]
    open: Callable[[], IO[bytes]]

    @property
    def is_code(self) -> bool:
        return self.path.suffix.lower() in (".ipynb", ".py")

    def read(self) -> bytes:
        """Return the content, or raise ValueError with a phrase that says why not."""
        if self.size > LARGEST_FILE:
            raise ValueError(f"it is over the limit of {LARGEST_FILE // 10**6} MB")
        try:
            with self.open() as stream:
                return stream.read(LARGEST_FILE)
        except Exception as error:  # each kind of compression has errors of its own
            raise ValueError(f"it cannot be opened ({error})") from None


@contextmanager
def open_files(path: Path) -> Iterator[list[File]]:
    """List the files at a path. They can be read until the `with` ends."""
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    if path.is_dir():
        yield _without_litter(_folder_files(path))
    elif path.suffix.lower() == ".zip":
        try:
            archive = ZipFile(path, metadata_encoding="utf-8")
        except BadZipFile:
            raise ValueError(f"{path} is not a whole zip file: download it again") from None
        except UnicodeDecodeError:
            raise ValueError(f"the names in {path} are not UTF-8: unzip it first") from None
        with archive:
            yield _without_litter(_zip_files(archive))
    else:
        yield [disk_file(path.resolve(), path.name)]


def _zip_files(archive: ZipFile) -> Iterator[File]:
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_ARCHIVE:
        raise ValueError(f"the zip unpacks to over the limit of {LARGEST_ARCHIVE // 10**9} GB")
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")  # Windows PowerShell writes backslashes
        path = _normal_path(name)
        if path.is_absolute() or ".." in path.parts or PureWindowsPath(name).drive:
            raise ValueError(f"the zip has an entry that points outside it: {name!r}")
        if not name.endswith("/"):
            yield File(path, entry.file_size, entry.date_time, partial(archive.open, entry))


def _folder_files(root: Path) -> Iterator[File]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _is_skipped(Path(folder, name))]
        for name in names:
            path = Path(folder, name)
            file = disk_file(path, path.relative_to(root).as_posix())
            is_inside = path.is_file() and path.resolve().is_relative_to(root.resolve())
            yield file if is_inside else file._replace(open=_refuse_link)


def _is_skipped(folder: Path) -> bool:
    """True for a hidden folder, a folder of results or a virtual environment."""
    holds_results = (folder / "grades.csv").exists() and (folder / "feedback").exists()
    return folder.name.startswith(".") or holds_results or (folder / "pyvenv.cfg").exists()


def disk_file(path: Path, name: str) -> File:
    """Describe a file on the disk, which is to be known by `name`."""
    facts = path.lstat()
    return File(
        _normal_path(name), facts.st_size, localtime(facts.st_mtime), lambda: path.open("rb")
    )


def _refuse_link() -> IO[bytes]:
    raise OSError("it is a link to something outside the folder")


def _normal_path(name: str) -> PurePosixPath:
    # macOS stores an accent apart from its letter.
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _without_litter(files: Iterator[File]) -> list[File]:
    """Sort the files, and drop those that a system or an editor left behind."""
    kept = []
    for count, file in enumerate(files, start=1):
        if count > MOST_FILES:
            raise ValueError(f"there are more files than the limit of {MOST_FILES:,}")
        is_hidden = file.path.name.startswith("._" if file.is_code else (".", "~$"))
        is_in_hidden_folder = any(folder.startswith(".") for folder in file.path.parts[:-1])
        is_litter = _LITTER.intersection(map(str.lower, file.path.parts))
        if not (is_hidden or is_in_hidden_folder or is_litter):
            kept.append(file)
    return sorted(kept, key=lambda file: file.path)
