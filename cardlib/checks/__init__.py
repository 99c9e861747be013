"""Check an assignment, an exercise or a problem, and show what went wrong."""

from cardlib._describing import describe
from cardlib.checks.assignment.stand_ins import given
from cardlib.checks.course.course_file import Course, not_installed
from cardlib.checks.lessons.lesson import Lesson, check_exercise
from cardlib.checks.problems.declared import finish, has, problem, verdict
from cardlib.checks.problems.tools import error_from, expect, hand_of, one_card, step
from cardlib.checks.rules import COURSE_VARIABLE
from cardlib.harness import Namespace, Report, judge

__all__ = [
    "Lesson",
    "Report",
    "check",
    "check_exercise",
    "error_from",
    "expect",
    "finish",
    "given",
    "hand_of",
    "has",
    "one_card",
    "problem",
    "step",
    "verdict",
]


def check(namespace: Namespace, part: str | None = None) -> Report:
    """Mark the assignment, or one part of it. In a notebook: check(globals())."""
    if not isinstance(namespace, dict):
        raise TypeError(f"call it as check(globals()), not with {describe(namespace)}")

    rubric = Course(namespace.get(COURSE_VARIABLE, {}), COURSE_VARIABLE).rubric
    if part is not None and part not in rubric.marks:
        problem = (
            f"This course has no part {part!r}." if part in rubric.parts else not_installed(part)
        )
        raise ValueError(f"{problem} The parts are {', '.join(rubric.marks)}.")

    report = judge(namespace, rubric, [part] if part else [])

    # The full name still works once a student has written a `check` of their own.
    name = "cardlib.checks.check" if "cardlib" in namespace else "check"
    report.asked_by = name + '(globals(), "{part}")'
    return report
