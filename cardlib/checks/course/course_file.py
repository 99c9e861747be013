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
from cardlib.harness import Part, Rubric
from cardlib.harness.assignment_spec import FIRST_COLUMNS, NOTE_COLUMNS

LARGEST_COURSE_FILE = 100_000
MOST_MARKS = 10_000
_CHECK_CELL = re.compile(r"""^report = cardlib\.checks\.check\(globals\(\), ["'](\w+)""", re.M)


class Course:
    """`settings` is the file's content. A ValueError names `origin` and what is wrong in it."""

    def __init__(self, settings: object, origin: object = "the course") -> None:
        try:
            keys = ("title", "due", "marks", "by_hand", "rules")
            self.settings = settings = checked_table(settings, "the file", keys)
            self.title, self.due = (_text(settings, key) for key in ("title", "due"))
            self.rules = Rules.read(settings.get("rules", {}))
            self.marks = {name: part.marks for name, part in PARTS.items()}
            self.marks |= _marks(checked_table(settings.get("marks", {}), "marks"))
            if unknown := [name for name in self.marks if name not in PARTS]:
                wrong = f"marks has no key {unknown[0]!r}; it has {', '.join(PARTS)}"
                raise ValueError(not_installed(unknown[0]) if origin == COURSE_VARIABLE else wrong)
            by_hand = _marks(checked_table(settings.get("by_hand", {}), "by_hand"))
            self.by_hand = {name: marks for name, marks in by_hand.items() if marks}
            taken = {"", "adjustment", *FIRST_COLUMNS, *NOTE_COLUMNS, *PARTS}
            for name in by_hand:
                if name.casefold() in taken or name != name.strip():
                    raise ValueError(
                        f"by_hand cannot have a part called {name!r}: the name is taken"
                    )
                taken.add(name.casefold())
            if not any(self.marks.values()):
                raise ValueError("marks drops every part")
        except ValueError as error:
            raise ValueError(f"{origin}: {error}") from None

    @classmethod
    def read(cls, path: str | Path | None) -> "Course":
        if path is None:
            return cls({})
        if not (path := Path(path)).is_file():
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
        if not (found := re.search(rf"(?ms)^{COURSE_VARIABLE} = (\{{.*?^\}})", source)):
            return cls({})
        try:
            return cls(ast.literal_eval(found[1]), COURSE_VARIABLE)
        except (SyntaxError, TypeError):
            raise ValueError(f"{COURSE_VARIABLE} has been edited, and cannot be read") from None

    @property
    def rubric(self) -> Rubric:
        words = phrases(self.rules)

        def adapted(name: str, part: Part) -> Part:
            rule = re.sub(r"\{(\w+)\}", lambda found: words.get(found[1], found[0]), part.rule)
            names = [spelling for name in part.defines for spelling in spellings(name)]
            return part._replace(marks=self.marks[name], rule=rule, defines=names)

        parts = {name: adapted(name, part) for name, part in PARTS.items()}
        bench = partial(CardBench, rules=self.rules)
        return Rubric(parts, bench, self.by_hand)


def missing_parts(source: str) -> str:
    """A message, if a notebook's check cells name parts that this installation lacks."""
    names = [name for name in _CHECK_CELL.findall(source) if name not in PARTS]
    return not_installed(names[0]) if names else ""


def not_installed(part: object) -> str:
    return (
        f"The installed cardlib, version {__version__}, has no part called {part!r}. If the "
        "notebook came with a wheel (a .whl file), install that one."
    )


def _text(settings: dict[str, Any], key: str) -> str:
    if isinstance(value := settings.get(key, ""), dict | list | bool):
        raise ValueError(f"{key} must be a text in quotes, not {value!r}")
    if key in settings:  # TOML reads an unquoted date as a date
        settings[key] = " ".join(str(value).split())
    return str(settings.get(key, ""))


def _marks(table: dict[str, Any]) -> dict[str, float]:
    for name, marks in table.items():
        is_in_range = type(marks) in (int, float) and 0 <= marks <= MOST_MARKS
        if not is_in_range or round(marks, 2) != marks:
            raise ValueError(
                f"the marks of {name!r} must be a number from 0 to {MOST_MARKS:,}, with two "
                f"decimals at most, not {marks!r}"
            )
    return table
