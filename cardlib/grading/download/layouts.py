"""How each LMS names the files in its bulk download."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cardlib.grading.download.files import File

CANVAS, MOODLE = "Canvas", "Moodle"
_MOODLE = re.compile(
    r"(?:^|/)(?P<folder>(?P<student>[^/]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext))"
    r"[_/]*(?P<name>.*)"
)
_BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<id>\d+)-\d+ - (?P<student>[^/]+?) - [^/]*?\d[^/]*?(?:/| - )(?P<name>.+)"
)
_BLACKBOARD = re.compile(r"(?:^|/)([^/]+_[^/]+)_([^_/]+)_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z\d]+)_(?:(\d+)_(.+)|(?:text|link)\.html)")
_CANVAS_TEXT = re.compile(r"(.+?)_(LATE_|late_)?(\d+)_(?:text|link)\.html")
_CANVAS_IDS = re.compile(r"(?=_(LATE_|late_)?(\d+)_(\d+)_(.+))")


class Upload(NamedTuple):
    file: File
    # The name that the student gave it.
    name: str
    # Later attempts sort later. The LMS knows better than a file's date, where it says.
    attempt: int = 0
    is_late: bool = False


class Owned(NamedTuple):
    student: str
    id: str
    upload: Upload


def recognise(files: list[File]) -> tuple[str, list[Owned]]:
    """The LMS that named most of these files, and whose they are. No name if none did."""
    readings = {name: list(read(files)) for name, read in _LAYOUTS.items()}
    name = max(readings, key=lambda name: len(readings[name]))
    return (name if readings[name] else ""), readings[name]


def _by_pattern(pattern: re.Pattern[str], files: list[File]) -> Iterator[Owned]:
    for file in files:
        if found := pattern.search(str(file.path)):
            upload = Upload(file, found["name"].rpartition("/")[2])
            yield Owned(found["student"], found["id"], upload)


def _blackboard(files: list[File]) -> Iterator[Owned]:
    matches = [(file, found) for file in files if (found := _BLACKBOARD.search(str(file.path)))]
    # The title and the user name may both hold "_". A receipt says where one ends.
    labels, names = [found[1] for _, found in matches], {}
    if len({found[2] for _, found in matches}) > min(2, len(set(labels))):
        return  # where its word for "attempt" should be, these have people's names
    title = os.path.commonprefix(labels).rpartition("_")[0]
    if re.search(r"_[a-z]{1,7}$", title) and (
        re.search(r"_[a-z]{1,3}$", title) or all(x.rpartition("_")[2].isdigit() for x in labels)
    ):
        title = title.rpartition("_")[0]  # the "stu" of stu_101 and stu_202
    for file, found in matches:
        with suppress(ValueError):
            receipt = "" if found[4] else file.read().decode("utf-8", "replace")
            who = re.match(r".*?: *(.+?) *\(([^()\n]+)\)\s*$", receipt.partition("\n")[0])
            if who and found[1].endswith(f"_{who[2]}"):
                title, names[who[2]] = found[1].removesuffix(f"_{who[2]}"), who[1]
    for file, found in matches:
        user, attempt = found[1].removeprefix(f"{title}_"), int(found[3].replace("-", ""))
        name = (found[4] or "a receipt").rpartition("/")[2]
        yield Owned(names.get(user, user), user, Upload(file, name, attempt))


def _canvas(files: list[File]) -> Iterator[Owned]:
    readings = [list(_canvas_readings(file)) for file in files]
    # A group's name may end in a number, and a file's begin with one. Real ids have a usual length.
    lengths = Counter(_id_lengths(each[0]) for each in readings if len(each) == 1)
    owned = [
        max(each, key=lambda one: (lengths[_id_lengths(one)], min(_id_lengths(one))))
        for each in readings
        if each
    ]
    if 2 * len(owned) >= len(files) and _are_canvas_ids(owned):
        yield from owned


def _are_canvas_ids(owned: list[Owned]) -> bool:
    """Names such as cs_101_2026_a.py have the same shape, but their numbers behave differently."""
    attachments = [str(one.upload.attempt) for one in owned if one.upload.attempt]
    ids, names = {one.id for one in owned}, {one.student for one in owned}
    not_lessons = [one for one in owned if not re.match(r"\d\d_", one.upload.name)]
    are_dates = any(re.fullmatch(r"20\d\d[01]\d[0-3]\d", each) for each in attachments)
    return (
        len(attachments) == len(set(attachments))
        and len(ids) == len({(one.student, one.id) for one in owned})
        and len(not_lessons) < 6 * len(ids)
        and (len(names) > 1 or (min(map(len, ids)) > 2 and not are_dates))
    )


def _canvas_readings(file: File) -> Iterator[Owned]:
    name = file.path.name
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        upload = Upload(file, found[4] or "a text entry", int(found[3] or 0), bool(found[1]))
        yield Owned(f"anon_{found[2]}", found[2], upload)
    elif found := _CANVAS_TEXT.fullmatch(name):
        yield Owned(found[1], found[3], Upload(file, "a text entry", 0, bool(found[2])))
    else:
        for found in _CANVAS_IDS.finditer(name):
            student = name[: found.start()]
            if student and student == student.lower() and not student.endswith("_late"):
                upload = Upload(file, found[4], int(found[3]), bool(found[1]))
                yield Owned(student, found[2], upload)


def _id_lengths(owned: Owned) -> tuple[int, int]:
    return len(owned.id), len(str(owned.upload.attempt))


def moodle_folder(file: File) -> str:
    """Where Moodle looks for this student's feedback."""
    found = _MOODLE.search(str(file.path))
    return found["folder"].replace("_onlinetext", "_file") if found else ""


_LAYOUTS: dict[str, Callable[[list[File]], Iterator[Owned]]] = {
    MOODLE: partial(_by_pattern, _MOODLE),
    "Blackboard": _blackboard,
    "Brightspace": partial(_by_pattern, _BRIGHTSPACE),
    CANVAS: _canvas,
}
