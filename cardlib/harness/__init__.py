"""Runs and judges one learner's program against a rubric. It knows no subject.

These are the names that a judge is written with.
"""

from cardlib.harness.assignment_spec import AssignmentSpec, Mismatch
from cardlib.harness.bench import Bench, Case, WrongRules, established_cause
from cardlib.harness.calls import Call, same
from cardlib.harness.faults import Advice, Blocked, Borrowed, Crash, Fault, NotStarted, RiskyHabit
from cardlib.harness.guard import Guard
from cardlib.harness.report import Report, round_marks
from cardlib.harness.rubric import Part, Rubric, by_name, part
from cardlib.harness.stubs import is_stub

__all__ = [
    "Advice",
    "Bench",
    "Blocked",
    "Borrowed",
    "Call",
    "Case",
    "Crash",
    "Fault",
    "Guard",
    "RiskyHabit",
    "Mismatch",
    "NotStarted",
    "AssignmentSpec",
    "Part",
    "Report",
    "Rubric",
    "WrongRules",
    "by_name",
    "established_cause",
    "is_stub",
    "part",
    "same",
    "round_marks",
]
