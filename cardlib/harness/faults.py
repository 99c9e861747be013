"""The kinds of fault that a check can find in a learner's code."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from cardlib.harness.calls import NOTHING, Call

FAILURES = ("failed", "crashed")


@dataclass(eq=False)
class Fault(Exception):
    """Something wrong: what we saw and, only where the evidence establishes it, the cause."""

    saw: str
    cause: str = ""
    _: KW_ONLY
    # The call that is shown, and that `watch` replays.
    call: Call | None = None
    expected: Any = NOTHING
    # What was compared with `expected`, if that is not simply what the call returned.
    found: Any = NOTHING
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
    """A remark that costs no marks."""

    status = "advice"


class RiskyHabit(Advice):
    """Advice that is named as the cause of a later failure, if its stand-in cures that failure."""


class Blocked(Fault):
    """The part cannot be judged until an earlier one is mended."""

    status = "blocked"


class NotStarted(Fault):
    """The definition is missing, or is still a stub."""

    status = "not started"


class Borrowed(Fault):
    """The code uses the kit's own answer. `opening` is the start of the sentence that says so."""

    review_reason = "It uses cardlib's own answer."

    def __init__(self, opening: str) -> None:
        super().__init__(
            f"{opening} cardlib's own answer, so it earns nothing.",
            "Write your own in its place, and then restart the kernel.",
        )


class Crash(Fault):
    """The code did not run to its end. If it raised an error, that is the __cause__."""

    status = "crashed"


class Runaway(Crash):
    """The code did not raise an error: we had to stop it."""

    # What it did, as the rest of a sentence that starts with the function's name.
    deed = ""


class Exited(Runaway):
    """It called exit(), as only a whole program may."""

    deed = "called `exit()`, which would end the whole notebook."


class Asking(Runaway):
    """It kept calling input()."""

    deed = "keeps calling `input()`, and we can only press Enter, so let Enter end it."
    review_reason = "It asks for typing, and was given only Enter."


class Overrun(Runaway):
    """It ran out of time."""

    deed = "ran for too long, so it was stopped."
    review_reason = "A time limit stopped it."


class CheckerError(Fault):
    """The error is in a judge, and not in the learner's code."""

    status = "checker error"
    review_reason = "The checker failed, so this part has no mark."
