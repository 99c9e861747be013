"""How each LMS names the files in its bulk download."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from cardlib.grading.download.files import File

CANVAS = "Canvas"
MOODLE = "Moodle"
_MOODLE = re.compile(
    r"(?:^|/)(?P<folder>(?P<student>[^/]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext))"
    r"[_/]*(?P<name>.*)"
)
_BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<id>\d+)-\d+ - (?P<student>[^/]+?) - [^/]*?\d[^/]*?(?:/| - )(?P<name>.+)"
)
# A label is the assignment's title and then the user name. A file with no name is a receipt.
_BLACKBOARD = re.compile(
    r"(?:^|/)(?P<label>[^/]+_[^/]+)_(?P<attempt_word>[^_/]+)_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<name>.+)|\.txt)$"
)
_RECEIPT_HEADING = re.compile(r".*?: *(?P<student>.+?) *\((?P<user>[^()\n]+)\)\s*$")
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z\d]+)_"
    r"(?:(?P<attachment>\d+)_(?P<name>.+)|(?:text|link)\.html)"
)
_CANVAS_TEXT = re.compile(r"(?P<student>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?:text|link)\.html")
_CANVAS_IDS = re.compile(
    r"(?=_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<attachment>[1-9]\d*)_(?P<name>.+))"
)
# What a student's whole folder holds beside the assignment.
_OF_THE_KIT = re.compile(r"\d\d_|practice|project|README|cardlib|my_cards")


class Upload(NamedTuple):
    """One file that a student handed in."""

    file: File
    # The name that the student gave it.
    name: str
    # The name and id of its owner, where an LMS gives them.
    student: str = ""
    id: str = ""
    # Later attempts sort later. The LMS knows better than a file's date, where it says.
    attempt: int = 0
    is_late: bool = False

    @property
    def path(self) -> PurePosixPath:
        return self.file.path


def recognise(files: list[File]) -> tuple[str, list[Upload]]:
    """Name the LMS that named most of these files, or "" if none did, and say whose they are."""
    readings = {
        MOODLE: list(_by_pattern(_MOODLE, files)),
        "Blackboard": list(_blackboard(files)),
        "Brightspace": list(_by_pattern(_BRIGHTSPACE, files)),
        CANVAS: _canvas(files),
    }
    name = max(readings, key=lambda name: len(readings[name]))
    return (name if readings[name] else ""), readings[name]


def _by_pattern(pattern: re.Pattern[str], files: list[File]) -> Iterator[Upload]:
    """Yield the files whose paths hold a student, an id and a name as the pattern has them."""
    for file in files:
        if found := pattern.search(str(file.path)):
            name = found["name"].rpartition("/")[2]
            yield Upload(file, name, found["student"], found["id"])


def _blackboard(files: list[File]) -> Iterator[Upload]:
    """Yield the files that Blackboard named, each with its owner."""
    matches = {}
    for file in files:
        if found := _BLACKBOARD.search(str(file.path)):
            matches[file] = found
    labels = {found["label"] for found in matches.values()}
    attempt_words = {found["attempt_word"] for found in matches.values()}
    if len(attempt_words) > min(2, len(labels)):
        return  # where its word for "attempt" should be, these have people's names

    # The title and the user name may both hold "_". A receipt says where one ends.
    title = _guess_title(list(labels))
    full_names = {}
    for file, found in matches.items():
        owner = None if found["name"] else _receipt_heading(file)
        if owner and found["label"].endswith(f"_{owner['user']}"):
            title = found["label"].removesuffix(f"_{owner['user']}")
            full_names[owner["user"]] = owner["student"]

    for file, found in matches.items():
        user = found["label"].removeprefix(f"{title}_")
        name = (found["name"] or "a receipt").rpartition("/")[2]
        attempt = int(found["time"].replace("-", ""))
        yield Upload(file, name, full_names.get(user, user), user, attempt)


def _guess_title(labels: list[str]) -> str:
    """Take the assignment's title to be the words with which all Blackboard's labels begin."""
    title = "_".join(shared_start(label.split("_")[:-1] for label in labels))
    # A short last word may belong to the user names, as "stu" does in stu_101 and stu_202.
    are_numbered = all(label.rpartition("_")[2].isdigit() for label in labels)
    user_prefix = r"_[a-z]{1,7}$" if are_numbered else r"_[a-z]{1,3}$"
    return re.sub(user_prefix, "", title)


def shared_start(lists: Iterable[Sequence[str]]) -> list[str]:
    """Find the words with which all these lists begin."""
    columns = map(set, zip(*lists, strict=False))
    return [word for (word,) in takewhile(lambda words: len(words) == 1, columns)]


def _receipt_heading(file: File) -> re.Match[str] | None:
    """Read the student's name and user name from the first line of a Blackboard receipt."""
    try:
        text = file.read().decode("utf-8", "replace")
    except ValueError:
        return None
    return _RECEIPT_HEADING.match(text.partition("\n")[0])


def _canvas(files: list[File]) -> list[Upload]:
    """List the files that Canvas named, each with its owner, if they are at least half of all."""
    readings = [list(_canvas_readings(file)) for file in files]
    every_reading = list(chain(*readings))
    uses = Counter(one.attempt for one in every_reading)
    lengths = Counter(map(_id_lengths, every_reading))

    def likelihood(one: Upload) -> tuple[bool, int, int]:
        """Rank a reading. A group's name may end in a number, and a file's begin with one.

        Real ids have a usual length, and no two files have the same attachment.
        """
        return uses[one.attempt] == 1, lengths[_id_lengths(one)], min(_id_lengths(one))

    owned = [max(each, key=likelihood) for each in readings if each]
    return owned if 2 * len(owned) >= len(files) and _are_canvas_ids(owned) else []


def _are_canvas_ids(owned: list[Upload]) -> bool:
    """Say whether the numbers in these files' names behave as Canvas's ids do.

    Names such as cs_101_2026_a.py have the same shape, but their numbers behave differently.
    """
    attachments = [str(one.attempt) for one in owned if one.attempt]
    ids = {one.id for one in owned}
    names = {one.student for one in owned}
    others = [one for one in owned if not _OF_THE_KIT.match(one.name)]
    are_dates = any(re.fullmatch(r"20\d\d[01]\d[0-3]\d", each) for each in attachments)
    return (
        len(attachments) == len(set(attachments))
        and len(ids) == len({(one.student, one.id) for one in owned})
        and len(others) < 6 * len(ids)
        and (len(names) > 1 or (min(map(len, ids)) > 2 and not are_dates))
    )


def _canvas_readings(file: File) -> Iterator[Upload]:
    """Yield each way in which a file's name can be read as one that Canvas gave."""

    def reading(student: str, found: re.Match[str]) -> Upload:
        parts = found.groupdict()
        name = parts.get("name") or "a text entry"
        attempt = int(parts.get("attachment") or 0)
        return Upload(file, name, student, found["id"], attempt, is_late=bool(found["late"]))

    name = file.path.name
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        yield reading(f"anon_{found['id']}", found)
    elif found := _CANVAS_TEXT.fullmatch(name):
        yield reading(found["student"], found)
    else:
        for found in _CANVAS_IDS.finditer(name):
            student = name[: found.start()]
            if student and student == student.lower() and not student.endswith("_late"):
                yield reading(student, found)


def _id_lengths(upload: Upload) -> tuple[int, int]:
    """Count the digits of the student's id, and of the attachment's."""
    return len(upload.id), len(str(upload.attempt))


def moodle_folder(file: File) -> str:
    """Name the folder in which Moodle looks for the feedback on this file."""
    found = _MOODLE.search(str(file.path))
    return found["folder"].replace("_onlinetext", "_file") if found else ""
