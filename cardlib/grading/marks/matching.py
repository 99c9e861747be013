"""Match the students of a download to the rows of a table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import category, normalize

from cardlib.grading.download.roster import Student

# Words in a file's name that are about the work, and are nobody's name.
_OF_THE_WORK = re.compile(r".*\d.*|assignment|project|homework|hw|lab|cards|final|submission|copy")


class Person(NamedTuple):
    """Whom one row of a sheet is for."""

    # The first is the one to show. Any of them may be in a file's name.
    names: Sequence[str]
    id: str
    groups: Sequence[str] = ()


# The rows of each group, by its name, under the key that its name has in a download.
_Groups = dict[str, dict[str, list[int]]]


def match(students: list[Student], people: list[Person]) -> tuple[dict[int, int], list[str]]:
    """Give each row of the sheet its student, and say why any student has no row.

    Rows and students are known by their places in the two lists.
    """
    row_of_id = {id_key(person.id): row for row, person in enumerate(people)}
    groups = _groups(people)
    claims = defaultdict(list)
    reasons = {}
    for at, student in enumerate(students):
        try:
            for row in _rows_for(student, people, row_of_id, groups):
                claims[row].append(at)
        except ValueError as reason:
            reasons[at] = str(reason)

    student_of_row = {}
    for row, rivals in claims.items():
        if len(rivals) == 1:
            student_of_row[row] = rivals[0]
        else:
            why = f"it is one of {len(rivals)} that fit {people[row].names[0]}"
            reasons |= dict.fromkeys(rivals, why)

    unmatched = []
    for at, why in reasons.items():
        upload = max(students[at].uploads, key=lambda each: each.file.is_code)
        unmatched.append(f"{upload.path} ({why})")
    return student_of_row, unmatched


def _rows_for(
    student: Student, people: list[Person], row_of_id: dict[str, int], groups: _Groups
) -> list[int]:
    """Find a group's rows, or one person's row. A ValueError says why there is none."""
    alike = groups[_group_key(student.name)]
    if len(alike) == 1:
        return next(iter(alike.values()))

    row = row_of_id.get(id_key(student.id or student.name))
    if row is not None:
        if student.id and not _is_named(people[row], student.name):
            raise ValueError(f"its id is that of {people[row].names[0]}, whose name is different")
        return [row]
    if student.id:
        raise ValueError("no row has its id")

    named = [row for row, person in enumerate(people) if _is_signed_by(person, student.name)]
    if len(named) != 1:
        raise ValueError("no single row has its name")
    return named


def _is_signed_by(person: Person, file_name: str) -> bool:
    """Say whether a name with no id is this person's. Only a middle name may differ.

    Ann Lee need not be Mary Ann Lee, whichever of the two is on the sheet.
    """
    if not _is_named(person, file_name):
        return False
    theirs = [word for word in _words(file_name) if not _OF_THE_WORK.fullmatch(word)]
    fewer, more = sorted((theirs, _words(person.names[0])), key=len)
    is_a_part = len(fewer) > 1 and set(fewer) < set(more)
    return not is_a_part or set(fewer) >= {more[0], more[-1]}


def _groups(people: list[Person]) -> _Groups:
    groups: _Groups = defaultdict(lambda: defaultdict(list))
    for row, person in enumerate(people):
        for group in set(person.groups) - {""}:
            groups[_group_key(group)][group].append(row)
    return groups


def _group_key(name: str) -> str:
    """Take the punctuation out of a group's name, as Moodle does. Two may then look alike."""
    return "".join(_words(name)) or name


def id_key(text: str) -> str:
    """Put an id in the form in which ids are compared.

    A spreadsheet may drop the zeros in front of a number, or put ".0" after it.
    """
    found = re.fullmatch(r"(?P<digits>\d+)([.,]0{1,2})?", text)
    return found["digits"].lstrip("0") if found else text.casefold()


def _is_named(person: Person, name: str) -> bool:
    forms = name, re.sub(r"_\d+$", "", name)  # Canvas numbers its namesakes
    return any(names_agree(listed, form) for listed in person.names for form in forms)


def names_agree(listed: str, name: str) -> bool:
    """Say whether two names are one person's.

    They have the same whole words in any order, perhaps run together, or with some left out.
    """
    fewer, more = sorted((_words(listed), _words(name)), key=len)
    if len(set(fewer)) > 1 and set(fewer) <= set(more):
        return True
    have_the_same_letters = sorted("".join(fewer)) == sorted("".join(more))
    return bool(fewer) and have_the_same_letters and _is_made_of(" ".join(fewer), *sorted(more))


@cache  # many orders of the words leave the same remainder, which is then tried only once
def _is_made_of(text: str, *words: str) -> bool:
    """Say whether a text is just these words, in some order, with or without spaces between."""
    for at, word in enumerate(words):
        rest = text.removeprefix(word).lstrip()
        if text.startswith(word) and _is_made_of(rest, *words[:at], *words[at + 1 :]):
            return True
    return not text and not words


def _words(name: str) -> list[str]:
    """Split a name into words, with no capitals and no accents. "Lee, Ann" gives Ann first."""
    name = " ".join(reversed(name.split(",")))
    plain = "".join(sign for sign in normalize("NFKD", name.casefold()) if category(sign)[0] != "M")
    return re.findall(r"[^\W_]+", plain)


class ClassList:
    """Finds the students whom the rows of hand marks, or of an earlier grades.csv, name."""

    def __init__(self, students: list[Student]) -> None:
        self._ids = [id_key(student.id) for student in students]
        self.names = [_name_key(student.name) for student in students]

    def find(self, who: str, name: str = "") -> list[int]:
        """List the places of those whose id, or else whose whole name, is `who`."""
        who = _name_key(who)
        wanted_id = id_key(who)
        found = [at for at, each in enumerate(self._ids) if each and each == wanted_id]
        # A Moodle group's number can be a person's too.
        named = [at for at in found if self.names[at] == _name_key(name)]
        return named or found or [at for at, each in enumerate(self.names) if each == who]

    def is_called(self, at: int, name: str) -> bool:
        """Say whether the student at this place goes by this name."""
        return _name_key(name) == self.names[at] or names_agree(name, self.names[at])


def _name_key(text: str) -> str:
    """Put a name in the form in which names are compared."""
    # grades.csv puts a ' before what a spreadsheet would take for a formula.
    return normalize("NFC", re.sub(r"'(?=[\s\"]*[=+\-@])", "", text)).casefold()
