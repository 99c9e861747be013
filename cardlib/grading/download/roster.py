"""Work out whose each file is. Nobody is merged with a classmate, and nobody is dropped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from cardlib.grading.download.classifier import Classifier
from cardlib.grading.download.files import File
from cardlib.grading.download.layouts import Upload, recognise, shared_start
from cardlib.grading.download.submission import Kind

# Beside the submissions, these are the instructor's or the LMS's.
_UNOWNED = re.compile(r"index\.html|.*\.(csv|tsv|xlsx?|ods|toml)", re.IGNORECASE)
_VERSION = re.compile(
    r"[\W_]*(\(\d+\)|copy( of)?\d*|(?<![^\W_])(v\d+|final|old|new|draft|backup)\b)"
)
_NOT_A_PERSON = re.compile(
    r"lesson|assign|(?<![a-z])(work|code|src|data|doc|note|pdf|report|image|old|backup)s?(?![a-z])",
    re.IGNORECASE,
)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".html")


@dataclass
class Student:
    """One student or group, with their uploads, latest first. The id is "" without an LMS."""

    name: str
    id: str
    uploads: list[Upload]
    review_reasons: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.name if self.id in ("", self.name) else f"{self.name} ({self.id})"


class Roster(NamedTuple):
    """The students of a download, the name of its layout, and the files that are nobody's."""

    layout: str
    students: list[Student]
    unowned: list[File]


def find_students(files: list[File], classifier: Classifier) -> Roster:
    """Give each file to a student: by the name that an LMS gave it, or else by where it is."""
    lms, owned = recognise(files)
    by_owner = defaultdict(list)
    for upload in owned:
        by_owner[upload.student, upload.id].append(upload)
    students = [Student(*owner, theirs) for owner, theirs in by_owner.items()]

    claimed = {upload.path for upload in owned}
    others = [file for file in files if file.path not in claimed]
    uploads = [
        Upload(file, file.path.name) for file in others if not _UNOWNED.fullmatch(file.path.name)
    ]
    placed, layout = _by_place(uploads, classifier)
    for student in placed:
        claimed |= {upload.path for upload in student.uploads}
        if lms:
            student.review_reasons.append(
                f"{lms} did not name this file, so its owner may have another row."
            )

    students += placed
    for student in students:
        student.uploads.sort(key=lambda upload: (upload.attempt, upload.file.saved), reverse=True)
    students.sort(key=lambda student: (student.name.casefold(), student.id))
    return Roster(lms or layout, students, [file for file in others if file.path not in claimed])


def _by_place(uploads: list[Upload], classifier: Classifier) -> tuple[list[Student], str]:
    """Work out the students, and the layout, from the folders and names of their files."""
    code = [each for each in uploads if each.file.is_code]
    # How many folders, from the top down, hold all the code.
    top = len(shared_start(each.path.parts[:-1] for each in code or uploads))
    depth = _depth_of_students(uploads, top, classifier)
    stems = Counter(each.path.stem for each in code)

    students = []
    for folder, theirs in _folders(uploads, depth or top + 1).items():
        if folder and depth:
            found = _by_folder(folder, theirs, stems, classifier)
        else:
            found = list(_by_file(theirs, classifier, is_one_students=False))
        if folder and 1 < len(found) <= 3:
            for student in found:
                student.review_reasons.append(
                    f"Its folder has {len(found)} rows, perhaps one person's."
                )
        students += found

    _tell_namesakes_apart(students, top)
    return students, "a folder for each student" if depth else "a file for each student"


def _by_folder(
    folder: tuple[str, ...], uploads: list[Upload], stems: Counter[str], classifier: Classifier
) -> list[Student]:
    """Make the row for a student's own folder, or several if it may hold several attempts."""
    owner = folder[-1]
    started = classifier.assignments(uploads)
    if len(started) == 1:
        review_reasons = _classmates_files(folder, uploads, started[0].path, stems)
        return [Student(owner, "", uploads, review_reasons)]

    found = list(_by_file(uploads, classifier, is_one_students=True))
    for student in found:
        student.name = owner if len(found) == 1 else f"{owner}/{student.uploads[0].path.stem}"
    return found


def _tell_namesakes_apart(students: list[Student], top: int) -> None:
    """Flag the rows whose names differ only as versions do, and rename equal ones by path."""
    names = Counter(student.name for student in students)
    bare_names = Counter(map(_bare_name, students))
    for student in students:
        bare_name = _bare_name(student)
        # Nothing is left of a name such as "final", which could be anybody's.
        alike = bare_names[bare_name] if bare_name else len(students)
        if alike > 1 and not student.review_reasons:
            student.review_reasons.append(
                "Going by its name, another row may be the same person's."
            )
        if names[student.name] > 1:
            student.name = "/".join(student.uploads[0].path.parts[top:])


def _bare_name(student: Student) -> str:
    return _VERSION.sub("", student.name.casefold())


def _depth_of_students(uploads: list[Upload], top: int, classifier: Classifier) -> int | None:
    """Find how far down most students have a folder to themselves, if they do anywhere."""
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
    paths = [each.path for each in uploads if each.file.is_code]
    has_twins = len({path.name for path in paths}) < len(paths)
    return has_twins and all(_person_below(path, depth) for path in paths)


def _person_below(path: PurePosixPath, depth: int) -> str:
    """Name the next folder down on the way to this file, if it could have a person's name."""
    folder = "".join(path.parent.parts[depth : depth + 1])
    return "" if _NOT_A_PERSON.search(folder) else folder


def _classmates_files(
    folder: tuple[str, ...], uploads: list[Upload], own: PurePosixPath, stems: Counter[str]
) -> list[str]:
    """List a reason to look, if a file beside the assignment `own` may be a classmate's."""
    owner = folder[-1]
    depth = len(folder)
    person = _person_below(own, depth)
    # A name that nobody else has used may be a person's, and then the folder's is not.
    is_signed = stems[own.stem] == 1 and not re.search(f"(?i)assign|{re.escape(owner)}", own.stem)

    for upload in uploads:
        path = upload.path
        is_next_door = person and _person_below(path, depth) not in ("", person)
        is_a_document = path.parent == own.parent and path.suffix.lower() in _DOCUMENTS
        if is_next_door or (is_signed and is_a_document and path.stem != own.stem):
            return [f"{path} may be a classmate's, who then has no row."]
    return []


def _folders(uploads: list[Upload], depth: int) -> dict[tuple[str, ...], list[Upload]]:
    """Group the uploads by their folders at this depth. Those that are less deep go under ()."""
    folders = defaultdict(list)
    for upload in uploads:
        parts = upload.path.parts
        folder = parts[:depth] if len(parts) > depth else ()
        folders[folder].append(upload)
    return folders


def _by_file(
    uploads: list[Upload], classifier: Classifier, is_one_students: bool
) -> Iterator[Student]:
    """Yield a row for each started assignment, and each other file that may be an attempt."""
    assignments = classifier.assignments(uploads)
    taken = {each.path for each in assignments}
    # In the order of their kinds, so that code can claim its printout.
    spare = [each for each in uploads if each.path not in taken]
    spare.sort(key=classifier.kind)

    for first in [*assignments, *spare]:
        path = first.path
        is_incidental = len(assignments) <= 1 and classifier.is_incidental(first)
        is_incidental |= is_one_students and classifier.kind(first) is Kind.OTHER_NOTEBOOK
        if first in spare and (path in taken or (is_incidental and taken)):
            continue

        theirs = classifier.with_helpers(first, spare)
        for each in spare:
            is_a_printout = each.path.with_suffix("") == path.with_suffix("")
            if each is not first and not each.file.is_code and (is_a_printout or is_one_students):
                theirs.append(each)
        taken |= {each.path for each in theirs}
        is_unnamed = path.stem.lower() == classifier.notebook and path.parent.name
        yield Student(path.parent.name if is_unnamed else path.stem, "", theirs)
