"""Work out whose each file is. Nobody is merged with a classmate, and nobody is dropped."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar

from cardlib.grading.files import File
from cardlib.grading.layouts import Upload, recognise
from cardlib.grading.submission import Kind, read_submission
from cardlib.harness.rubric import Rubric

# Beside the submissions, these are the instructor's or the LMS's.
_NOBODYS = re.compile(r"index\.html|.*\.(csv|tsv|xlsx?|ods|toml)", re.IGNORECASE)
_VERSION = re.compile(
    r"[\W_]*(\(\d+\)|copy( of)?\d*|(?<![^\W_])(v\d+|final|old|new|draft|backup)\b)"
)
Item = TypeVar("Item")


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload]
    doubts: list[str] = field(default_factory=list)


class Roster(NamedTuple):
    layout: str
    students: list[Student]
    nobodys: list[File]


class Survey:
    """What kind of file each one is. A file is read only when that is asked."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self._known: dict[PurePosixPath, tuple[Kind, set[str]]] = {}

    def kind(self, upload: Upload) -> Kind:
        return self._look(upload.file)[0]

    def assignments(self, uploads: list[Upload]) -> list[Upload]:
        """The started ones, but not those that another of them imports."""
        started = [upload for upload in uploads if self.kind(upload) is Kind.STARTED]
        imported = {id(each) for upload in started for each in self.helpers(upload, started)}
        return [upload for upload in started if id(upload) not in imported] or started

    def helpers(self, upload: Upload, uploads: list[Upload]) -> list[Upload]:
        imports, folder = self._look(upload.file)[1], upload.file.path.parent
        near = [each for each in uploads if each.file.path.parent == folder and each is not upload]
        return [each for each in near if module_name(each) in imports]

    def _look(self, file: File) -> tuple[Kind, set[str]]:
        if file.path not in self._known:
            self._known[file.path] = (Kind.UNREADABLE if file.is_code else Kind.NOT_CODE), set()
            try:
                if file.is_code:
                    submission = read_submission(file)
                    self._known[file.path] = submission.kind(self._rubric), submission.imports
            except ValueError:
                pass  # marking it will say why
        return self._known[file.path]


def module_name(upload: Upload) -> str:
    """The name that a script is imported by. A second upload gains a "-1" or a " (1)"."""
    found = re.fullmatch(r"(\w+)(-\d+| ?\(\d+\))*\.py", upload.name)
    return found[1] if found else ""


def find_students(files: list[File], survey: Survey) -> Roster:
    layout, owned = recognise(files)
    students = [
        Student(theirs[0].student, theirs[0].id, [each.upload for each in theirs])
        for theirs in _grouped(owned, lambda each: (each.student, each.id)).values()
    ]
    claimed = {each.upload.file.path for each in owned}
    others = [Upload(file, file.path.name) for file in files if file.path not in claimed]
    nobodys = [each for each in others if _NOBODYS.fullmatch(each.name)]
    placed, by_place = _by_place(
        [each for each in others if not _NOBODYS.fullmatch(each.name)], survey
    )
    for student in (students := students + placed):
        student.uploads.sort(key=lambda upload: (upload.attempt, upload.file.saved), reverse=True)
    students.sort(key=lambda student: (student.name.casefold(), student.id))
    return Roster(layout or by_place, students, [each.file for each in nobodys])


def _by_place(uploads: list[Upload], survey: Survey) -> tuple[list[Student], str]:
    """The students that no LMS has named, and the layout."""
    code = [each.file.path for each in uploads if each.file.is_code]
    top = len(
        os.path.commonprefix([path.parts[:-1] for path in code or [u.file.path for u in uploads]])
    )
    depth = _depth_of_students(uploads, top, survey)
    students: list[Student] = []
    for folder, theirs in _folders(uploads, depth or top + 1).items():
        assignments = survey.assignments(theirs)
        if folder and depth and len(assignments) == 1:
            found = [Student(folder[-1], "", theirs)]
        else:
            found = list(_by_file(theirs, assignments, survey, bool(folder and depth)))
            if folder and depth and len(found) == 1:
                found[0].name = folder[-1]
        if folder and 1 < len(found) <= 3:
            for student in found:
                student.name = (
                    f"{folder[-1]}/{student.uploads[0].file.path.stem}" if depth else student.name
                )
                student.doubts.append(
                    f"Its folder has {len(found)} rows, which may be one person's."
                )
        students += found
    for name, alike in _grouped(students, lambda s: _VERSION.sub("", s.name.casefold())).items():
        for student in alike if len(alike) > 1 or (not name and len(students) > 1) else ():
            student.doubts = student.doubts or [
                "Going by its name, another row may be the same person's."
            ]
    names = Counter(student.name for student in students)
    for student in students:
        if names[student.name] > 1:
            student.name = "/".join(student.uploads[0].file.path.parts[top:])
    return students, "a folder for each student" if depth else "a file for each student"


def _depth_of_students(uploads: list[Upload], top: int, survey: Survey) -> int | None:
    """How far down most folders hold no more than one started assignment, if they ever do."""
    for depth in range(top + 1, top + 4):
        folders = [theirs for folder, theirs in _folders(uploads, depth).items() if folder]
        if 2 * sum(len(survey.assignments(theirs)) <= 1 for theirs in folders) > len(folders):
            return depth
    return None


def _folders(uploads: list[Upload], depth: int) -> dict[tuple[str, ...], list[Upload]]:
    """Files that are less deep than this belong to no folder: their key is empty."""
    return _grouped(
        uploads, lambda u: u.file.path.parts[:depth] if len(u.file.path.parts) > depth else ()
    )


def _by_file(
    uploads: list[Upload], assignments: list[Upload], survey: Survey, is_one_students: bool
) -> Iterator[Student]:
    """A row for each started assignment, and for each other file that may be somebody's attempt."""
    taken = {id(each) for each in assignments}
    scripts = [u for u in uploads if module_name(u) and survey.kind(u) is Kind.NOT_STARTED]
    is_one_notebook = len(assignments) == 1 and not module_name(assignments[0])
    spare = [each for each in uploads if id(each) not in taken]
    # In the order of their kinds, so that code can claim its printout.
    for first in [*assignments, *sorted(spare, key=lambda each: survey.kind(each).value)]:
        is_a_lesson = survey.kind(first) is Kind.LESSON
        if first not in assignments and (id(first) in taken or is_a_lesson and taken):
            continue
        path = first.file.path
        theirs = [first, *(scripts if is_one_notebook and first in assignments else ())]
        for each in theirs:
            theirs += [helper for helper in survey.helpers(each, spare) if helper not in theirs]
        for each in spare:
            is_a_printout = is_one_students or each.file.path.with_suffix("") == path.with_suffix(
                ""
            )
            if each is not first and not each.file.is_code and is_a_printout:
                theirs.append(each)
        taken |= set(map(id, theirs))
        is_unnamed = path.stem.lower() == "assignment" and path.parent.name
        yield Student(path.parent.name if is_unnamed else path.stem, "", theirs)


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Any, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
