"""List the files in a zip, a folder or one file. Nothing is extracted or changed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from time import localtime
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

MOST_FILES = 50_000
LARGEST_ARCHIVE = 4_000_000_000
LARGEST_FILE = 20_000_000
# What a system or an editor leaves behind.
_LITTER = re.compile(
    r"__macosx|__pycache__|thumbs\.db|desktop\.ini|\.ds_store|\.ipynb_checkpoints|(\._|~\$).*",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"\.(?!.*\.(py|ipynb)$).*", re.IGNORECASE)
_OF_AN_ENVIRONMENT = re.compile(
    r"bin|etc|[Ii]nclude|[Ll]ib(64)?|man|Scripts|share|pyvenv\.cfg|CACHEDIR\.TAG"
)
_OF_RESULTS = re.compile(r"code|feedback(\.zip)?|.*\.csv")


class File(NamedTuple):
    """One file or folder of a download, on the disk or in a zip. `saved` is its date and time."""

    path: PurePosixPath
    size: int
    saved: tuple[int, ...]
    open: Callable[[], IO[bytes]]
    is_folder: bool = False

    @property
    def is_code(self) -> bool:
        return self.path.suffix.lower() in (".ipynb", ".py")

    def read(self) -> bytes:
        """Return the content, or raise ValueError with a phrase that says why not."""
        if self.size > LARGEST_FILE:
            raise ValueError(
                f"it is over the limit of {LARGEST_FILE // 10**6} MB: clear its outputs"
            )
        try:
            with self.open() as stream:
                return stream.read(LARGEST_FILE)
        except Exception as error:  # each kind of compression has errors of its own
            raise ValueError(f"it cannot be opened ({error})") from None


@contextmanager
def open_files(path: Path) -> Iterator[tuple[list[File], set[PurePosixPath]]]:
    """List the files at a path, and what is set aside. They can be read until the `with` ends."""
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    if path.is_dir():
        yield _sort_out(_folder_files(path))
    elif path.suffix.lower() == ".zip":
        try:
            archive = ZipFile(path, metadata_encoding="utf-8")
        except BadZipFile:
            raise ValueError(f"{path} is not a whole zip file: download it again") from None
        except UnicodeDecodeError:
            raise ValueError(f"the names in {path} are not UTF-8: unzip it first") from None
        with archive:
            yield _sort_out(_zip_files(archive))
    else:
        yield [disk_file(path.resolve(), path.name)], set()


def _zip_files(archive: ZipFile) -> Iterator[File]:
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_ARCHIVE:
        raise ValueError(f"the zip unpacks to over the limit of {LARGEST_ARCHIVE // 10**9} GB")
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")  # Windows PowerShell writes backslashes
        path = _normal_path(name)
        if path.is_absolute() or ".." in path.parts or PureWindowsPath(name).drive:
            raise ValueError(f"the zip has an entry that points outside it: {name!r}")
        opener = partial(archive.open, entry)
        yield File(path, entry.file_size, entry.date_time, opener, is_folder=name.endswith("/"))


def _folder_files(root: Path) -> Iterator[File]:
    for folder, folders, names in os.walk(root):
        for name in folders + names:
            path = Path(folder, name)
            file = disk_file(path, path.relative_to(root).as_posix())
            file = file._replace(is_folder=name in folders)
            is_inside = path.is_file() and path.resolve().is_relative_to(root.resolve())
            yield file if is_inside else file._replace(open=_refuse_link)
        folders[:] = [
            name for name in folders if not _is_no_work(Path(folder, name), os.path.exists)
        ]


def _is_no_work(path: PurePath, exists: Callable[[PurePath], bool]) -> bool:
    """True for litter, what is hidden, and the parts of a virtual environment or of results.

    A student's own files may stand beside those parts.
    """
    name = path.name
    if _LITTER.fullmatch(name) or _HIDDEN.fullmatch(name):
        return True
    if _OF_RESULTS.fullmatch(name):
        return exists(path.with_name("grades.csv")) and exists(path.with_name("feedback"))
    return bool(_OF_AN_ENVIRONMENT.fullmatch(name)) and exists(path.with_name("pyvenv.cfg"))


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


def _sort_out(listing: Iterator[File]) -> tuple[list[File], set[PurePosixPath]]:
    """Return the files that may be work, in order, and the paths of all else but litter.

    A folder that holds no work is named once, in place of all that is in it.
    """
    files = list(islice(listing, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ValueError(f"there are more files than the limit of {MOST_FILES:,}")

    everything = set(_steps(*files))
    no_work = {path for path in everything if _is_no_work(path, everything.__contains__)}
    kept = [file for file in files if not file.is_folder and no_work.isdisjoint(_steps(file))]

    in_use = {PurePosixPath(), *_steps(*kept)}
    rest = {path for path in everything - in_use if path.parent in in_use}
    set_aside = {path for path in rest if not _LITTER.fullmatch(path.name)}
    return sorted(kept, key=lambda file: file.path), set_aside


def _steps(*files: File) -> Iterator[PurePosixPath]:
    """Yield the path of each file, and of each folder on the way to it."""
    for file in files:
        yield file.path
        yield from file.path.parents
