"""The checks that a lesson calls."""

from collections.abc import Callable
from typing import Any

from cardlib._describing import describe
from cardlib.checks.card_bench import CardBench
from cardlib.checks.course.course_file import Course
from cardlib.harness import Blocked, Report, Rubric
from cardlib.harness.judging import judge


class Lesson:
    """Checks the pieces of a lesson, which are parts of the assignment or exercises.

    In a notebook: lesson = Lesson(globals()).
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        if not isinstance(namespace, dict):
            raise TypeError(f"call it as Lesson(globals()), not with {describe(namespace)}")
        self._namespace = namespace

    def check(self, *pieces: str) -> Report:
        """Check these pieces. One passes if the assignment accepts it and the lesson does too."""
        rubric = _rubric()
        if not pieces or not rubric.parts.keys() >= set(pieces):
            raise ValueError(f"name the pieces to check, from {', '.join(rubric.parts)}")

        stricter = {piece: f"{piece}_in_the_lesson" for piece in pieces}
        names = [*pieces, *(name for name in stricter.values() if name in rubric.parts)]
        report = judge(self._namespace, rubric, names)
        results = {result.part: result for result in report.results}

        # A piece has one row. The lesson's stricter result shows only if it alone fails.
        shown = {}
        for piece in pieces:
            first = results[piece]
            second = results.get(stricter[piece], first)
            shown[piece] = second if first.passed and not second.passed else first

        # A method must not seem to work while only a stand-in for its class does.
        deck = shown.get("deck")
        dealing = shown.get("deal_card")
        if deck and dealing and dealing.passed and not deck.passed:
            saw = f"This waits until “{deck.title}” passes."
            shown["deal_card"] = dealing._replace(status=Blocked.status, saw=saw, cause="")

        quoted = ", ".join(f'"{piece}"' for piece in pieces)
        return Report(shown.values(), report.replays, known_as=f"lesson.check({quoted})")

    def has(self, *pieces: str) -> bool:
        """Whether these pass. If they do not, say what the cell is waiting for."""
        waiting = [f"“{each.title}”" for each in self.check(*pieces).results if not each.passed]
        if waiting:
            print(f"This cell is waiting for {', '.join(waiting)} to pass. Then run it again.")
        return not waiting

    def finish(self, *pieces: str) -> None:
        """Show each piece's result, and raise AssertionError unless they all pass."""
        report = self.check(*pieces)
        report.show()
        report.require_pass()


def check_exercise(function: Callable[..., Any]) -> Report:
    """Check an exercise, which is known by its function's name."""
    from cardlib.checks.lessons.exercises import EXERCISES

    name = getattr(function, "__name__", "")
    if name not in EXERCISES:
        given = name or describe(function)
        raise ValueError(f"give an exercise's function, with no parentheses, and not {given}")
    namespace = getattr(function, "__globals__", {}) | {name: function}
    report = judge(namespace, Rubric(EXERCISES, CardBench), [name])
    report.known_as = f"check_exercise({name})"
    return report


def _rubric() -> Rubric:
    """All that a lesson can check: the assignment's parts, their stricter forms, the exercises."""
    # Each of the grader's processes would pay for these imports, and use neither.
    from cardlib.checks.lessons.exercises import EXERCISES
    from cardlib.checks.lessons.stricter_parts import STRICTER_PARTS

    parts = {name: part._replace(marks=0) for name, part in Course({}).rubric.parts.items()}
    for key, stricter in STRICTER_PARTS.items():
        name = key.removesuffix("_in_the_lesson")
        parts[key] = stricter._replace(title=parts[name].title, needs=[name])
        parts[name] = parts[name]._replace(rule=stricter.rule)
    return Rubric(parts | EXERCISES, CardBench)
