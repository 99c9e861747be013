"""Check one of the lessons' exercises."""

from collections.abc import Callable
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.harness.calls import describe
from cardlib.harness.judging import judge
from cardlib.harness.report import Report
from cardlib.harness.rubric import Judge, Part, Rubric


def exercises() -> dict[str, Judge]:
    """Lessons that students already hold may ask for any of these, so none is ever removed."""
    # Each of the grader's processes would pay for these imports, and use neither.
    from cardlib.checks.class_exercises import CLASS_EXERCISES
    from cardlib.checks.function_exercises import FUNCTION_EXERCISES

    return FUNCTION_EXERCISES | CLASS_EXERCISES


def check_exercise(function: Callable[..., Any], step: str | None = None) -> Report:
    """Try an exercise, known by its function's or class's name. A growing class has steps."""
    name, judges = getattr(function, "__name__", ""), exercises()
    key = f"{name}: {step}" if step else name
    if key not in judges:
        if steps := [other.partition(": ")[2] for other in judges if other.startswith(f"{name}: ")]:
            raise ValueError(
                f"name the step of {name} to check, one of {', '.join(map(repr, steps))}"
            )
        given = key if name else describe(function)
        raise ValueError(f"check_exercise takes an exercise's function, without (), not {given}")
    title = f"{name} ({step})" if step else name
    report = judge({name: function}, Rubric({key: Part(title, 0, judges[key], "")}, CardBench), key)
    report.known_as = f'check_exercise({name}, "{step}")' if step else f"check_exercise({name})"
    return report
