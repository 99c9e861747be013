"""Runs and judges one learner's program against a rubric. It knows no subject.

These are the names that a judge is written with.
"""

from cardlib.harness.bench import Bench, Case, WrongRules, established
from cardlib.harness.calls import Call, same
from cardlib.harness.findings import Advice, Blocked, Borrowed, Crash, Fault, Hazard, NotStarted
from cardlib.harness.guard import Guard
from cardlib.harness.origin import is_stub
from cardlib.harness.paper import Mismatch, Paper
from cardlib.harness.report import Report, tidy
from cardlib.harness.rubric import Part, Rubric, by_name, part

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
    "Hazard",
    "Mismatch",
    "NotStarted",
    "Paper",
    "Part",
    "Report",
    "Rubric",
    "WrongRules",
    "by_name",
    "established",
    "is_stub",
    "part",
    "same",
    "tidy",
]
