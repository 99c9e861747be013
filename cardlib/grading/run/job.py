"""The limits on one submission, and what passes to and from its process."""

import signal
from collections.abc import Sequence
from typing import NamedTuple

from cardlib.grading.download.submission import Submission
from cardlib.harness import CheckerError, Report, Result

# Processor time for one statement of a cell: until one has overrun, and after that.
STATEMENT_SECONDS = 5.0
LATER_STATEMENT_SECONDS = 1.0
SUBMISSION_SECONDS = 60.0
MEMORY_BYTES = 2_000_000_000
WRITTEN_BYTES = 50_000_000
# What ends a run: Ctrl-C, `kill`, a closed terminal, and Windows's Ctrl-Break.
ENDINGS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]


class Job(NamedTuple):
    """All that a process needs to run one submission."""

    submission: Submission
    # Pickled by value, since an instructor's own judge may be in no module.
    spec: bytes
    folder: str
    # Statements that ran away on an earlier try, by their numbers, each with what happened.
    skipped: dict[int, str]
    statement_seconds: float


class FailedStatement(NamedTuple):
    """A statement that did not run to its end. `what` says what happened."""

    cell: str
    code: str
    what: str
    # The names that it would have set. "*" is any.
    names: frozenset[str]


def cells_of(statements: Sequence[FailedStatement]) -> str:
    """Name the first few cells that these statements are in."""
    cells = list(dict.fromkeys(each.cell for each in statements))
    return ", ".join(cells[:5])


class Outcome(NamedTuple):
    """How running a submission ended: with results, or with the reason that there are none."""

    status: str
    reason: str = ""
    results: Sequence[Result] = ()
    failed_statements: Sequence[FailedStatement] = ()
    # Reasons for a person to look.
    review_reasons: Sequence[str] = ()
    # What one run of the whole program printed.
    printed: str = ""

    @property
    def marks(self) -> dict[str, float]:
        """The marks earned in each part that could be judged."""
        return {
            each.part: each.earned for each in self.results if each.status != CheckerError.status
        }

    @property
    def score(self) -> float:
        return Report(self.results).score


FINISHED = Outcome("finished")
INTERRUPTED = Outcome("interrupted", "Grading was stopped before this file was finished.")
