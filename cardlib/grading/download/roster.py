"""Work out whose each file is. Nobody is merged with a classmate, and nobody is dropped."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar

from cardlib.grading.download.classifier import Classifier
from cardlib.grading.download.files import File
from cardlib.grading.download.layouts import Upload, recognise

# Beside the submissions, these are the instructor's or the LMS's.
_NOBODYS = re.compile(r"index\.html|.*\.(csv|tsv|xlsx?|ods|toml)", re.IGNORECASE)
_VERSION = re.compile(
    r"[\W_]*(\(\d+\)|copy( of)?\d*|(?<![^\W_])(v\d+|final|old|new|draft|backup)\b)"
)
_NOT_A_PERSON = re.compile(
    r"lesson|assign|(?<![a-z])(work|code|src|data|doc|note|pdf|report|image|old|backup)s?(?![a-z])",
    re.IGNORECASE,
)
_PAPERS = (".pdf", ".doc", ".docx", ".html")
Item = TypeVar("Item")


@dataclass
class Student:
    name: str
    id: str
    uploads: list[Upload]
    review_reasons: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.name if self.id in ("", self.name) else f"{self.name} ({self.id})"


class Roster(NamedTuple):
    layout: str
    students: list[Student]
    nobodys: list[File]


def find_students(files: list[File], classifier: Classifier) -> Roster:
    lms, owned = recognise(files)
    students = [
        Student(theirs[0].student, theirs[0].id, [each.upload for each in theirs])
        for theirs in _grouped(owned, lambda each: (each.student, each.id)).values()
    ]
    claimed = {each.upload.file.path for each in owned}
    others = [file for file in files if file.path not in claimed]
    uploads = [Upload(f, f.path.name) for f in others if not _NOBODYS.fullmatch(f.path.name)]
    placed, layout = _by_place(uploads, classifier)
    if lms:
        for student in placed:
            student.review_reasons.append(
                f"{lms} did not name this file, so its owner may have another row."
            )
    for student in (students := students + placed):
        student.uploads.sort(key=lambda upload: (upload.attempt, upload.file.saved), reverse=True)
    students.sort(key=lambda student: (student.name.casefold(), student.id))
    claimed |= {upload.file.path for student in placed for upload in student.uploads}
    return Roster(lms or layout, students, [file for file in others if file.path not in claimed])


def _by_place(uploads: list[Upload], classifier: Classifier) -> tuple[list[Student], str]:
    """The students that no LMS has named, and the layout."""
    code = [each for each in uploads if each.file.is_code]
    top = len(os.path.commonprefix([each.file.path.parts[:-1] for each in code or uploads]))
    depth = _depth_of_students(uploads, top, classifier)
    students: list[Student] = []
    stems = Counter(each.file.path.stem for each in code)
    for folder, theirs in _folders(uploads, depth or top + 1).items():
        owner = folder[-1] if folder and depth else ""
        if owner and len(started := classifier.assignments(theirs)) == 1:
            review_reasons = _strangers(folder, theirs, started[0].file.path, stems)
            found = [Student(owner, "", theirs, review_reasons)]
        else:
            found = list(_by_file(theirs, classifier, is_one_students=bool(owner)))
        for student in found:
            if owner:
                stem = student.uploads[0].file.path.stem
                student.name = owner if len(found) == 1 else f"{owner}/{stem}"
            if folder and 1 < len(found) <= 3:
                student.review_reasons.append(
                    f"Its folder has {len(found)} rows, perhaps one person's."
                )
        students += found
    names = Counter(student.name for student in students)
    for name, alike in _grouped(students, lambda s: _VERSION.sub("", s.name.casefold())).items():
        for student in alike:
            if not student.review_reasons and (len(alike) > 1 or (not name and len(students) > 1)):
                student.review_reasons.append(
                    "Going by its name, another row may be the same person's."
                )
            if names[student.name] > 1:
                student.name = "/".join(student.uploads[0].file.path.parts[top:])
    return students, "a folder for each student" if depth else "a file for each student"


def _depth_of_students(uploads: list[Upload], top: int, classifier: Classifier) -> int | None:
    """How far down most students have a folder to themselves, if they do anywhere."""
    for depth in range(top + 1, top + 4):
        folders = _folders(uploads, depth)
        loose = len(classifier.assignments(folders.pop((), [])))
        single = sum(
            len(classifier.assignments(theirs)) <= 1 and not _is_a_section(theirs, depth)
            for theirs in folders.values()
        )
        if 2 * single > len(folders) + loose:
            return depth
    return None


def _is_a_section(uploads: list[Upload], depth: int) -> bool:
    """True for a folder whose code is all in people's folders, which hold the same file."""
    paths = [each.file.path for each in uploads if each.file.is_code]
    has_twins = len({path.name for path in paths}) < len(paths)
    return has_twins and all(_person_below(path, depth) for path in paths)


def _person_below(path: PurePosixPath, depth: int) -> str:
    """The next folder down on the way to this file, if it could have a person's name."""
    folder = "".join(path.parent.parts[depth : depth + 1])
    return "" if _NOT_A_PERSON.search(folder) else folder


def _strangers(
    folder: tuple[str, ...], uploads: list[Upload], own: PurePosixPath, stems: Counter[str]
) -> list[str]:
    """Doubts about the other files of a folder whose one started assignment is `own`."""
    owner, depth = folder[-1], len(folder)
    person = _person_below(own, depth)
    # A name that nobody else has used may be a person's, and then the folder's is not.
    is_signed = stems[own.stem] == 1 and not re.search(f"(?i)assign|{re.escape(owner)}", own.stem)
    for path in (each.file.path for each in uploads):
        is_next_door = person and _person_below(path, depth) not in ("", person)
        is_a_paper = path.parent == own.parent and path.suffix.lower() in _PAPERS
        if is_next_door or (is_signed and is_a_paper and path.stem != own.stem):
            return [f"{path} may be a classmate's, who then has no row."]
    return []


def _folders(uploads: list[Upload], depth: int) -> dict[tuple[str, ...], list[Upload]]:
    def folder(upload: Upload) -> tuple[str, ...]:
        """Empty for a file that is less deep."""
        parts = upload.file.path.parts
        return parts[:depth] if len(parts) > depth else ()

    return _grouped(uploads, folder)


def _by_file(
    uploads: list[Upload], classifier: Classifier, is_one_students: bool
) -> Iterator[Student]:
    """A row for each started assignment, and for each other file that may be somebody's attempt."""
    assignments = classifier.assignments(uploads)
    taken = {each.file.path for each in assignments}
    # In the order of their kinds, so that code can claim its printout.
    spare = [each for each in uploads if each.file.path not in taken]
    spare.sort(key=lambda each: classifier.kind(each).value)
    for first in [*assignments, *spare]:
        path = first.file.path
        is_incidental = len(assignments) <= 1 and classifier.is_incidental(first)
        if first in spare and (path in taken or (is_incidental and taken)):
            continue
        theirs = classifier.with_helpers(first, spare)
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
