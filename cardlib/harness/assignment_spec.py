"""An assignment as it is handed out: its rubric, and what a grader must know of its text."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardlib.harness.report import Report
from cardlib.harness.rubric import Rubric

# The columns that a gradebook has beside those of the parts.
FIRST_COLUMNS = ("student", "student_id", "file", "status", "score", "max_score")
NOTE_COLUMNS = ("note", "needs_a_look")


class Mismatch(NamedTuple):
    review_reason: str = ""
    # True if a mark by this rubric is known to be the wrong one for the file.
    is_foreign: bool = False


class AssignmentSpec:
    """A course overrides what it needs. Each `source` is the code of a handed-in file."""

    # Statements that only show things, and so need not be run.
    showing = re.compile(r"\bcheck\(globals\(\)|^report\.")

    def __init__(self, rubric: Rubric) -> None:
        self.rubric = rubric

    def is_lesson(self, source: str, answers: set[str]) -> bool:
        """`answers` are the rubric's names that the file defines."""
        return False

    def own_writing(self, texts: Sequence[str], source: str) -> tuple[str, ...]:
        """Those of the text cells that are not as the student was given them."""
        return tuple(texts)

    def mismatch(self, source: str) -> Mismatch:
        return Mismatch()

    def try_out(self, namespace: dict[str, Any], report: Report) -> tuple[str, str]:
        """Run the whole program: what it printed, and any reason for a person to look."""
        return "", ""
