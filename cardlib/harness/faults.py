"""The kinds of finding about a learner's code."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from cardlib.harness.calls import NOTHING, Call

FAILURES = ("failed", "crashed")


@dataclass(eq=False)
class Fault(Exception):
    """What we saw and, only where the evidence establishes it, the cause."""

    saw: str
    cause: str = ""
    _: KW_ONLY
    # It is shown, and replayed together with any calls `since` an earlier one.
    call: Call | None = None
    since: Call | None = None
    expected: Any = NOTHING
    # The fraction of the marks that is still earned.
    share: float = 0
    picture: str = ""  # as HTML
    # The learner's lines on the way to an error.
    lines: Sequence[str] = ()
    # The definitions to blame, where a part asks for several. Its stand-in reads this.
    culprits: set[str] = field(default_factory=set)

    status = "failed"
    # Why a person should look at this mark, if anyone should.
    review_reason = ""

    def __str__(self) -> str:
        return f"{self.saw} {self.cause}".strip()


class Advice(Fault):
    status = "advice"


class RiskyHabit(Advice):
    """Allowed in itself. It is named as the cause of a later failure that its stand-in cures."""


class Blocked(Fault):
    status = "blocked"


class NotStarted(Fault):
    status = "not started"


class Borrowed(Fault):
    review_reason = "It uses cardlib's own answer."

    def __init__(self, opening: str) -> None:
        super().__init__(
            f"{opening} cardlib's own answer, so it earns nothing.",
            "Write your own in its place, and then restart the kernel.",
        )


class Crash(Fault):
    """If the code raised an error, that is its __cause__."""

    status = "crashed"


class Runaway(Crash):
    """The code did not raise an error: we had to stop it."""


class Exited(Runaway):
    """It called exit(), as only a whole program may."""


class Asking(Runaway):
    review_reason = "It asks for typing, and was given only Enter."


class Overrun(Runaway):
    review_reason = "A time limit stopped it."


class CheckerError(Fault):
    status = "checker error"
    review_reason = "The checker failed, so this part has no mark."
