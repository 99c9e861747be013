"""Work out whose each file is, from the names that Canvas, Moodle and Blackboard give them."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardlib.grading.files import File

_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_(?:file|onlinetext)_?(.*)")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_CANVAS = re.compile(r"(.+?)_(LATE_|late_)?(\d+)_(\d+)_(.+)")
# A typed answer or a link has no attachment number.
_CANVAS_TEXT = re.compile(r"(.+?)_(?:LATE_|late_)?(\d+)_(?:text|link)\.html")


class Upload(NamedTuple):
    file: File
    # The name that the student gave it.
    name: str
    # Later attempts sort later. The LMS knows better than a file's date, where it says.
    attempt: int = 0
    is_late: bool = False


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload] = field(default_factory=list)


def find_students(files: list[File]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    known = list(_from_an_lms(files))
    claimed = {upload.file.path for *_, upload in known}
    others = [file for file in files if file.path not in claimed]
    for key, name, student_id, upload in [*known, *_by_place(others, files)]:
        students.setdefault((key, student_id), Student(name, student_id)).uploads.append(upload)
    for student in students.values():
        student.uploads.sort(key=lambda upload: (upload.attempt, upload.file.saved), reverse=True)
    return sorted(students.values(), key=lambda student: (student.name.casefold(), student.id))


def _from_an_lms(files: list[File]) -> Iterator[tuple[str, str, str, Upload]]:
    """A key, a name, an id and an upload, for each file that an LMS has named."""
    # Blackboard's assignment and user may both hold "_". The assignment is the part all share.
    labels = [found[1] for file in files if (found := _find(_BLACKBOARD, file))]
    user_starts = os.path.commonprefix(labels).rfind("_") + 1
    # Canvas numbers each attachment once, which tells its names from hw_1_2_alice.ipynb.
    canvas = {file.path: _CANVAS.fullmatch(file.path.name) for file in files}
    attachments = Counter(found.group(1, 3, 4) for found in canvas.values() if found)
    top = _wrapper_depth(files)
    for file in files:
        if found := _find(_MOODLE, file):
            yield "", found[1], found[2], Upload(file, found[3] or file.path.name)
        elif found := _find(_BLACKBOARD, file):
            user, attempt = found[1][user_starts:], int(found[2].replace("-", ""))
            yield "", user, user, Upload(file, found[3] or "a receipt", attempt)
        elif (found := canvas[file.path]) and (
            min(len(found[3]), len(found[4])) >= 3
            or (attachments[found.group(1, 3, 4)] == 1 and len(file.path.parts) == top + 1)
        ):
            yield (
                found[1],
                found[1],
                found[3],
                Upload(file, found[5], int(found[4]), bool(found[2])),
            )
        elif found := _CANVAS_TEXT.fullmatch(file.path.name):
            yield found[1], found[1], found[2], Upload(file, "a text entry")


def _find(pattern: re.Pattern[str], file: File) -> re.Match[str] | None:
    return next(filter(None, map(pattern.fullmatch, file.path.parts)), None)


def _by_place(files: list[File], everything: list[File]) -> Iterator[tuple[str, str, str, Upload]]:
    top = _wrapper_depth(everything)
    in_sections = _are_sections(files, top)
    for file in files:
        path = file.path
        if len(path.parts) > top + 1 and not in_sections:
            key = name = path.parts[top]
        else:
            key = str(path.parent / path.stem)
            name = path.parent.name if path.stem == "assignment" and top else path.stem
        yield key, name, "", Upload(file, path.name)


def _wrapper_depth(files: list[File]) -> int:
    """The number of folders that every file is inside, such as a zip's own."""
    return len(os.path.commonprefix([file.path.parts[:-1] for file in files]))


def _are_sections(files: list[File], top: int) -> bool:
    """True if each folder holds several students' notebooks, and is not one student's."""
    paths = [file.path for file in files if file.path.suffix.lower() == ".ipynb"]
    sizes = Counter(path.parts[top] for path in paths if len(path.parts) == top + 2).values()
    names = {path.stem.lower() for path in paths}
    is_handout = any("assignment" in name for name in names)
    return min(sizes, default=0) > 1 and len(names) > max(sizes) and not is_handout
