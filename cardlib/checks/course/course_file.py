"""A course file, and the rubric that follows from it."""

import ast
import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from cardlib import __version__
from cardlib.checks.card_bench import CardBench
from cardlib.checks.course.wording import phrases
from cardlib.checks.deck_reader import spellings
from cardlib.checks.parts import PARTS
from cardlib.checks.rules import COURSE_VARIABLE, Rules, checked_table
from cardlib.harness import FIRST_COLUMNS, NOTE_COLUMNS, Rubric

LARGEST_COURSE_FILE = 100_000
MOST_MARKS = 10_000
_CHECK_CELL = re.compile(r"""^report = cardlib\.checks\.check\(globals\(\), ["'](\w+)""", re.M)


class Course:
    """A course's title, due date, marks and rules.

    `settings` is its file's content. A ValueError names `origin` and what is wrong in it.
    """

    def __init__(self, settings: object, origin: object = "the course") -> None:
        try:
            keys = ("title", "due", "marks", "by_hand", "rules")
            self.settings = checked_table(settings, "the file", keys)
            self.title = _text(self.settings, "title")
            self.due = _text(self.settings, "due")
            self.rules = Rules.read(self.settings.get("rules", {}))

            self.marks = {name: part.marks for name, part in PARTS.items()}
            self.marks |= _marks(self.settings, "marks")
            if unknown := [name for name in self.marks if name not in PARTS]:
                wrong = f"marks has no key {unknown[0]!r}; it has {', '.join(PARTS)}"
                raise ValueError(not_installed(unknown[0]) if origin == COURSE_VARIABLE else wrong)

            self.by_hand = _by_hand(self.settings)
            if not any(self.marks.values()):
                raise ValueError("marks drops every part")
        except ValueError as error:
            raise ValueError(f"{origin}: {error}") from None

    @classmethod
    def read(cls, path: str | Path | None) -> "Course":
        """Read a course file. With no path, it is the standard course."""
        if path is None:
            return cls({})
        path = Path(path)
        if not path.is_file():
            raise ValueError(f"there is no course file called {path}")
        if path.stat().st_size > LARGEST_COURSE_FILE:
            raise ValueError(f"{path} is over the limit of {LARGEST_COURSE_FILE // 1000} kB")
        try:
            return cls(tomllib.loads(path.read_text("utf-8-sig")), path)
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ValueError(f"{path} is not valid TOML: {error}") from None

    @classmethod
    def carried_by(cls, source: str) -> "Course":
        """The course that a notebook's code names, read without running it."""
        found = re.search(rf"(?ms)^{COURSE_VARIABLE} = (\{{.*?^\}})", source)
        if not found:
            return cls({})
        try:
            return cls(ast.literal_eval(found[1]), COURSE_VARIABLE)
        except (SyntaxError, TypeError):
            raise ValueError(f"{COURSE_VARIABLE} has been edited, and cannot be read") from None

    @property
    def rubric(self) -> Rubric:
        """The parts, with this course's marks, and with its house rules in their words."""
        words = phrases(self.rules)
        parts = {}
        for name, part in PARTS.items():
            rule = re.sub(r"\{(\w+)\}", lambda found: words.get(found[1], found[0]), part.rule)
            defines = [spelling for thing in part.defines for spelling in spellings(thing)]
            parts[name] = part._replace(marks=self.marks[name], rule=rule, defines=defines)
        return Rubric(parts, partial(CardBench, rules=self.rules), self.by_hand)


def missing_parts(source: str) -> str:
    """A message, if a notebook's check cells name parts that this installation lacks."""
    names = [name for name in _CHECK_CELL.findall(source) if name not in PARTS]
    return not_installed(names[0]) if names else ""


def not_installed(part: object) -> str:
    """The message for a part that this installation lacks."""
    return (
        f"The installed cardlib, version {__version__}, has no part called {part!r}. If the "
        "notebook came with a wheel (a .whl file), install that one."
    )


def _text(settings: dict[str, Any], key: str) -> str:
    """Return a setting as one line of text, and keep it so in the settings too."""
    if key not in settings:
        return ""
    value = settings[key]
    if isinstance(value, dict | list | bool):
        raise ValueError(f"{key} must be a string in quotes, not {value!r}")
    text = " ".join(str(value).split())  # TOML reads an unquoted date as a date
    settings[key] = text
    return text


def _by_hand(settings: dict[str, Any]) -> dict[str, float]:
    """The marks of the parts that a person marks. Each needs a gradebook column of its own."""
    table = _marks(settings, "by_hand")
    taken = {"", "adjustment", *FIRST_COLUMNS, *NOTE_COLUMNS, *PARTS}
    for name in table:
        if name.casefold() in taken or name != name.strip():
            raise ValueError(f"by_hand cannot have a part called {name!r}: the name is taken")
        taken.add(name.casefold())
    return {name: marks for name, marks in table.items() if marks}


def _marks(settings: dict[str, Any], key: str) -> dict[str, float]:
    """Return the table of marks under this key, or refuse it."""
    table = checked_table(settings.get(key, {}), key)
    for name, marks in table.items():
        is_in_range = type(marks) in (int, float) and 0 <= marks <= MOST_MARKS
        if not is_in_range or round(marks, 2) != marks:
            raise ValueError(
                f"the marks of {name!r} must be a number from 0 to {MOST_MARKS:,}, with two "
                f"decimals at most, not {marks!r}"
            )
    return table
