"""Check an assignment or an exercise, and say what to mend."""

from cardlib.checks.exercises import check_exercise
from cardlib.checks.report import Report
from cardlib.checks.runner import check

__all__ = ["Report", "check", "check_exercise"]
