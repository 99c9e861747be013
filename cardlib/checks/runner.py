"""Judge the parts one at a time, each from the same starting state."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import EnumType
from types import FrameType
from typing import Any

from cardlib.checks.bench import Bench
from cardlib.checks.parts import PARTS, Part
from cardlib.checks.report import Report, Result
from cardlib.learner.faults import Advice, Blocked, Borrowed, Fault, Hazard, NotStarted, describe
from cardlib.learner.guard import Guard
from cardlib.learner.snapshot import Snapshot, seed_globally

_RESTART = (
    "Also, `CardSuitType` was defined more than once, and an old suit never equals a new one. "
    "Before you change anything, choose Kernel > Restart Kernel and Run All Cells."
)


def check(namespace: dict[str, Any], part: str | None = None) -> Report:
    """Mark the assignment, or one part of it. In a notebook: check(globals())."""
    if not isinstance(namespace, dict):
        raise TypeError(f"call it as check(globals()), not with {describe(namespace)}")
    if part is not None and part not in PARTS:
        raise ValueError(f"there is no part {part!r}; the parts are {', '.join(PARTS)}")
    snapshot = Snapshot(namespace)
    bench = Bench(namespace, snapshot.scopes, Guard(snapshot.scopes))
    suit_classes = [
        thing
        for thing in snapshot.things
        if issubclass(type(thing), EnumType) and thing.__name__ == "CardSuitType"
    ]

    def judge(name: str) -> Result:
        row = PARTS[name]
        for earlier in (*row.needs, name):
            if earlier in bench.faults:
                continue
            if earlier != name:
                judge(earlier)
                continue
            try:
                bench.faults[name] = fault = _try(bench, row)
            finally:
                snapshot.restore()
            if fault and fault.status in ("failed", "crashed") and len(suit_classes) > 1:
                fault.cause = f"{fault.cause} {_RESTART}".strip()
        return Result.of(name, row.title, row.marks, row.rule, bench.faults[name])

    return Report([judge(name) for name in ([part] if part else PARTS)])


def _try(bench: Bench, part: Part) -> Fault | None:
    try:
        with bench.guard, _noticing_answers(part):
            seed_globally(0)
            bench.call(part.title, bench.mend_cards)
            bench.call(part.title, part.judge, bench)
    except (Advice, Blocked, Borrowed, NotStarted) as fault:
        return fault
    except Fault as fault:
        if "cards" in part.needs and bench.has_stand_in_cards:
            return Blocked("This waits until your suits and cards are right.")
        for name in part.needs:
            earlier = bench.faults[name]
            if fault.lines and earlier and earlier.lines[-1:] == fault.lines[-1:]:
                return Blocked(f"This waits for “{PARTS[name].title}”: it stops on the same line.")
            if isinstance(earlier, Hazard) and earlier.symptom in fault.saw:
                fault.cause += f" This may be the real cause: {earlier}"
        return fault
    return None


@contextmanager
def _noticing_answers(part: Part) -> Iterator[None]:
    """Raise Borrowed if the library's answer gets called, under whatever name."""
    answers = {id(answer.__code__) for answer in part.answers}
    called = []

    def notice(frame: FrameType, _event: str, _argument: object) -> None:
        if id(frame.f_code) in answers:
            called.append(frame.f_code.co_qualname)

    profiler = sys.getprofile()
    sys.setprofile(notice if answers else None)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if called:
            raise Borrowed(f"Your code calls `{called[0]}`, which is")
