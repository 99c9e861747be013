"""An assignment as it is handed out: its rubric, and what a grader must know of its text."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from cardlib.harness.judging import judge
from cardlib.harness.report import Report
from cardlib.harness.rubric import Rubric
from cardlib.harness.source import Namespace

# The columns that a gradebook has beside those of the parts.
FIRST_COLUMNS = ("student", "student_id", "file", "status", "score", "max_score")
NOTE_COLUMNS = ("note", "needs_a_look")


class Mismatch(NamedTuple):
    """How a handed-in file differs from this assignment. By default, it does not."""

    review_reason: str = ""
    # True if a mark by this rubric is known to be the wrong one for the file.
    is_foreign: bool = False


class AssignmentSpec:
    """What a grader must know about an assignment.

    A course overrides what it needs. Each `source` is the code of a handed-in file.
    """

    # The stem of the file that is handed out.
    name = "assignment"
    # Its statements, as ast.unparse() writes them, if it supplies more than imports and stubs.
    supplied = frozenset[str]()
    # Statements that only show things, and so need not be run.
    showing = re.compile(r"\bcheck\(globals\(\)|^report\.")

    def __init__(self, rubric: Rubric) -> None:
        self.rubric = rubric

    def only_shows(self, node: ast.stmt) -> bool:
        """Say whether a statement only shows something, and so is no part of the answers."""
        is_simple = isinstance(node, ast.Expr | ast.Assign)
        return is_simple and bool(self.showing.search(ast.unparse(node)))

    def other_notebook(self, source: str) -> str:
        """Say what a file is, as in “a lesson”, if it is no attempt at this. Else return ""."""
        return ""

    def judge(self, namespace: Namespace) -> Report:
        return judge(namespace, self.rubric)

    def own_writing(self, texts: Sequence[str], source: str) -> tuple[str, ...]:
        """Pick out the text cells that the student wrote or changed."""
        return tuple(texts)

    def mismatch(self, source: str) -> Mismatch:
        """Say whether the file was written for another assignment, or another version of it."""
        return Mismatch()

    def try_out(self, namespace: Namespace, report: Report) -> tuple[str, str]:
        """Run the whole program. Return what it printed, and any reason for a person to look."""
        return "", ""
