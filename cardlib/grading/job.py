"""The limits on one submission, and what passes to and from its process."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlib.checks.report import Result
from cardlib.grading.submission import Cell

# Processor time for one statement of a cell: until one has overrun, and after that.
STATEMENT_SECONDS, LATER_STATEMENT_SECONDS = 5.0, 1.0
SUBMISSION_SECONDS = 60.0
MEMORY_BYTES = 2_000_000_000
WRITTEN_BYTES = 50_000_000
MOST_ACCIDENTS = 50

Place = tuple[int, int]  # a cell's index, and a statement's within it


class Job(NamedTuple):
    cells: list[Cell]
    folder: str
    # Statements that ran away on an earlier try, each with what happened.
    skipped: dict[Place, str]
    statement_seconds: float
    seconds: float


class Accident(NamedTuple):
    cell: str
    code: str
    what: str


class Outcome(NamedTuple):
    status: str
    reason: str = ""
    results: Sequence[Result] = ()
    accidents: Sequence[Accident] = ()

    @property
    def score(self) -> int | None:
        return sum(result.earned for result in self.results) if self.results else None
