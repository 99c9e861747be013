"""A course file, and the rubric that follows from it."""

import ast
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.checks.parts import PARTS
from cardlib.checks.wording import phrases
from cardlib.harness.findings import Fault
from cardlib.harness.guard import Guard
from cardlib.harness.report import Report
from cardlib.harness.rubric import Part, Rubric
from cardlib.learner.any_deck import spellings, stored, stored_faces
from cardlib.rules import COURSE_VARIABLE, Rules, checked_table

LARGEST_FILE = 100_000
MOST_MARKS = 10_000
# The other columns of grades.csv, which a by-hand part must not be confused with.
_TAKEN = ("student", "student_id", "file", "status", "score", "max_score", "note", "needs_a_look")
_SHOWING = re.compile(
    r"\b(check\(globals\(\)|dealer\(deck_class=|shuffle_tester\(|deal_frame\(table\.hands)"
    r"|^(report\.(score or report\.)?(require_pass|show)\(\)|display\(report\)|table)$"
)


class Course:
    """`settings` is the file's content. A ValueError names `origin` and what is wrong in it."""

    def __init__(self, settings: object, origin: object = "the course") -> None:
        try:
            keys = ("title", "due", "marks", "by_hand", "rules")
            self.settings = settings = checked_table(settings, "the file", keys)
            self.title, self.due = (_text(settings, key) for key in ("title", "due"))
            self.rules = Rules.read(settings.get("rules", {}))
            self.marks = {name: part.marks for name, part in PARTS.items()}
            self.marks |= _marks(checked_table(settings.get("marks", {}), "marks", PARTS))
            by_hand = _marks(checked_table(settings.get("by_hand", {}), "by_hand"))
            self.by_hand = {name: marks for name, marks in by_hand.items() if marks}
            taken = {"", "adjustment", *_TAKEN, *PARTS}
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
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"{path} is over the limit of {LARGEST_FILE // 1000} kB")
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
        return Rubric(parts, bench, self.by_hand, _SHOWING, _is_lesson, self._doubts)

    def _doubts(self, source: str, namespace: dict[str, Any], report: Report) -> Iterator[str]:
        is_ours = False
        with suppress(ValueError):
            is_ours = Course.carried_by(source)._essence == self._essence
        if not is_ours:
            yield "It was made for another course, or another version of this one."
        lost = [result for result in report.results if not result.passed]
        failed = [result for result in lost if result.status != "not started"]
        if len(lost) > 1 and failed and _main_runs(namespace, len(failed) > 2):
            yield f"main() runs, yet {len(lost)} parts do not pass."

    @property
    def _essence(self) -> tuple[object, ...]:
        """Not the date or the by-hand parts, which can change without changing the notebook."""
        return self.title, self.marks, self.rules


def _is_lesson(source: str, answers: set[str]) -> bool:
    """A lesson defines some of the assignment's names, but somebody may also work in one."""
    if "Lesson(globals())" in source:  # by lesson 05, these hold all of Part A
        return not answers & {"test_deck", "take_trick"} and "check(globals()" not in source
    return bool(re.search(r"\bcheck_exercise\b|\bdealer\(seed=", source)) and len(answers) < 4


def _main_runs(namespace: dict[str, Any], many_fail: bool) -> bool:
    """True if main() prints something, although many parts fail or we cannot read the cards."""
    with suppress(Fault), Guard().on() as guard:
        bench = CardBench(namespace, guard, {})
        if not many_fail:
            deck = bench.new_deck()
            if not stored(deck) or guard.call("cards", stored_faces, deck):
                return False
        guard.call("main", bench.find("main"))
        return bool(guard.printed.strip())
    return False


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
