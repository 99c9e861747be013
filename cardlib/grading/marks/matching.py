"""Match the students of a download to the rows of an LMS's sheet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category, normalize

from cardlib.grading.download.roster import Student


class Person(NamedTuple):
    # The first is the one to show. Any of them may be in a file's name.
    names: Sequence[str]
    id: str
    groups: Sequence[str] = ()


def match(students: list[Student], people: list[Person]) -> tuple[dict[int, int], list[str]]:
    """Each row's student, by their places in the two lists, and a line for each with no row."""
    claims, reasons = defaultdict(list), {}
    by_id = {id_key(person.id): row for row, person in enumerate(people)}
    # Moodle cleans the punctuation out of a group's name, so two groups may look alike.
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, person in enumerate(people):
        for group in filter(None, set(person.groups)):
            groups["".join(_words(group)) or group][group].append(place)
    for at, student in enumerate(students):
        row = by_id.get(id_key(student.id or student.name))
        alike = groups.get("".join(_words(student.name)) or student.name, {})
        rows = next(iter(alike.values())) if len(alike) == 1 else []
        if not rows and row is not None:
            rows = [row] if not student.id or _is_named(people[row], student.name) else []
        elif not rows and not student.id:
            named = [row for row, person in enumerate(people) if _is_named(person, student.name)]
            rows = named if len(named) == 1 else []
        for each in rows:
            claims[each].append(at)
        if row is not None and not rows:
            reasons[at] = f"its id is that of {people[row].names[0]}, whose name is different"
        elif not rows:
            reasons[at] = "no row has its id" if student.id else "no single row has its name"
    for row, rivals in claims.items():
        if len(rivals) > 1:
            why = f"it is one of {len(rivals)} that fit {people[row].names[0]}"
            reasons |= dict.fromkeys(rivals, why)
    files = {at: max(students[at].uploads, key=lambda each: each.file.is_code) for at in reasons}
    unmatched = [f"{files[at].file.path} ({why})" for at, why in reasons.items()]
    return {row: rivals[0] for row, rivals in claims.items() if len(rivals) == 1}, unmatched


def id_key(text: str) -> str:
    """A spreadsheet may drop the zeros in front of a number, or put ".0" after it."""
    found = re.fullmatch(r"(\d+)([.,]0{1,2})?", text)
    return found[1].lstrip("0") if found else text.casefold()


def _is_named(person: Person, name: str) -> bool:
    forms = name, re.sub(r"_\d+$", "", name)  # Canvas numbers its namesakes
    return any(names_agree(listed, form) for listed in person.names for form in forms)


def names_agree(listed: str, name: str) -> bool:
    """The same words in any order, perhaps run together, or with a middle name left out."""
    ours, theirs = _words(listed), _words(name)
    fewer, more = sorted((set(ours), set(theirs)), key=len)
    squashed = "".join(theirs)
    is_run_together = len(squashed) == len("".join(ours)) and all(word in squashed for word in ours)
    return bool(ours) and (is_run_together or (len(fewer) > 1 and fewer <= more))


def _words(name: str) -> list[str]:
    plain = "".join(sign for sign in normalize("NFKD", name.casefold()) if category(sign)[0] != "M")
    return re.findall(r"[^\W_]+", plain)
