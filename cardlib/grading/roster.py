"""Work out whose each file is. Nobody is merged with a classmate, and nobody is dropped."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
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
_INCIDENTAL = re.compile(r"\d\d_.*|(helper|util|scratch|untitled|test|my_)[^_]*", re.IGNORECASE)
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
        self._look = cache(partial(_kind_and_imports, rubric))

    def kind(self, upload: Upload) -> Kind:
        return self._look(upload.file)[0]

    def assignments(self, uploads: list[Upload]) -> list[Upload]:
        """The started ones, but not those that another of them imports."""
        started = [upload for upload in uploads if self.kind(upload) is Kind.STARTED]
        imported = {id(each) for upload in started for each in self.helpers(upload, started)}
        return [upload for upload in started if id(upload) not in imported] or started

    def is_incidental(self, upload: Upload) -> bool:
        """True for a lesson or a scrap of code whose name could not be a classmate's."""
        is_no_attempt = self.kind(upload) in (Kind.LESSON, Kind.NOT_STARTED)
        return is_no_attempt and bool(_INCIDENTAL.fullmatch(upload.name))

    def helpers(self, upload: Upload, uploads: list[Upload]) -> list[Upload]:
        imports, folder = self._look(upload.file)[1], upload.file.path.parent
        near = [each for each in uploads if each.file.path.parent == folder and each is not upload]
        return [each for each in near if module_name(each) in imports]

    def with_helpers(self, upload: Upload, uploads: list[Upload]) -> list[Upload]:
        """It, the scripts that it imports, and those that they import."""
        found = [upload]
        for each in found:
            found += [helper for helper in self.helpers(each, uploads) if helper not in found]
        return found


def _kind_and_imports(rubric: Rubric, file: File) -> tuple[Kind, set[str]]:
    if not file.is_code:
        return Kind.NOT_CODE, set()
    try:
        submission = read_submission(file)
    except ValueError:  # marking it will say why
        return Kind.UNREADABLE, set()
    return submission.kind(rubric), submission.imports


def module_name(upload: Upload) -> str:
    """The name that a script is imported by. A second upload gains a "-1" or a " (1)"."""
    found = re.fullmatch(r"(\w+)(-\d+| ?\(\d+\))*\.py", upload.name)
    return found[1] if found else ""


def find_students(files: list[File], survey: Survey) -> Roster:
    lms, owned = recognise(files)
    students = [
        Student(theirs[0].student, theirs[0].id, [each.upload for each in theirs])
        for theirs in _grouped(owned, lambda each: (each.student, each.id)).values()
    ]
    claimed = {each.upload.file.path for each in owned}
    others = [file for file in files if file.path not in claimed]
    nobodys = [file for file in others if _NOBODYS.fullmatch(file.path.name)]
    uploads = [Upload(file, file.path.name) for file in others if file not in nobodys]
    placed, layout = _by_place(uploads, survey)
    for student in placed if lms else ():
        student.doubts.append(f"{lms} did not name this file, so its owner may have another row.")
    for student in (students := students + placed):
        student.uploads.sort(key=lambda upload: (upload.attempt, upload.file.saved), reverse=True)
    students.sort(key=lambda student: (student.name.casefold(), student.id))
    return Roster(lms or layout, students, nobodys)


def _by_place(uploads: list[Upload], survey: Survey) -> tuple[list[Student], str]:
    """The students that no LMS has named, and the layout."""
    code = [each for each in uploads if each.file.is_code]
    top = len(os.path.commonprefix([each.file.path.parts[:-1] for each in code or uploads]))
    depth = _depth_of_students(uploads, top, survey)
    students: list[Student] = []
    for folder, theirs in _folders(uploads, depth or top + 1).items():
        owner = folder[-1] if folder and depth else ""
        if owner and len(survey.assignments(theirs)) == 1:
            found = [Student(owner, "", theirs)]
        else:
            found = list(_by_file(theirs, survey, is_one_students=bool(owner)))
        for student in found:
            if owner:
                stem = student.uploads[0].file.path.stem
                student.name = owner if len(found) == 1 else f"{owner}/{stem}"
            if folder and 1 < len(found) <= 3:
                student.doubts.append(f"Its folder has {len(found)} rows, perhaps one person's.")
        students += found
    names = Counter(student.name for student in students)
    for name, alike in _grouped(students, lambda s: _VERSION.sub("", s.name.casefold())).items():
        for student in alike:
            if not student.doubts and (len(alike) > 1 or (not name and len(students) > 1)):
                student.doubts.append("Going by its name, another row may be the same person's.")
            if names[student.name] > 1:
                student.name = "/".join(student.uploads[0].file.path.parts[top:])
    return students, "a folder for each student" if depth else "a file for each student"


def _depth_of_students(uploads: list[Upload], top: int, survey: Survey) -> int | None:
    """How far down most students have a folder to themselves, if they do anywhere."""
    for depth in range(top + 1, top + 4):
        folders = _folders(uploads, depth)
        loose = len(survey.assignments(folders.pop((), [])))
        single = sum(len(survey.assignments(theirs)) <= 1 for theirs in folders.values())
        if 2 * single > len(folders) + loose:
            return depth
    return None


def _folders(uploads: list[Upload], depth: int) -> dict[tuple[str, ...], list[Upload]]:
    def folder(upload: Upload) -> tuple[str, ...]:
        """Empty for a file that is less deep."""
        parts = upload.file.path.parts
        return parts[:depth] if len(parts) > depth else ()

    return _grouped(uploads, folder)


def _by_file(uploads: list[Upload], survey: Survey, is_one_students: bool) -> Iterator[Student]:
    """A row for each started assignment, and for each other file that may be somebody's attempt."""
    assignments = survey.assignments(uploads)
    taken = {each.file.path for each in assignments}
    # In the order of their kinds, so that code can claim its printout.
    spare = [each for each in uploads if each.file.path not in taken]
    spare.sort(key=lambda each: survey.kind(each).value)
    for first in [*assignments, *spare]:
        path = first.file.path
        is_incidental = len(assignments) <= 1 and survey.is_incidental(first)
        if first in spare and (path in taken or (is_incidental and taken)):
            continue
        theirs = survey.with_helpers(first, spare)
        for each in spare:
            is_a_printout = each.file.path.with_suffix("") == path.with_suffix("")
            if each is not first and not each.file.is_code and (is_a_printout or is_one_students):
                theirs.append(each)
        taken |= {each.file.path for each in theirs}
        is_unnamed = path.stem.lower() == "assignment" and path.parent.name
        yield Student(path.parent.name if is_unnamed else path.stem, "", theirs)


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Any, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
