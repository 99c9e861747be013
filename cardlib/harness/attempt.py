"""Judge one part once, from the same starting state and with the same allowance each time."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

from cardlib._describing import BadValue
from cardlib._markup import Picture, caption
from cardlib.harness.bench import Bench
from cardlib.harness.calls import Call
from cardlib.harness.crashes import summarise
from cardlib.harness.evidence import evidence, expected
from cardlib.harness.faults import (
    FAILURES,
    Advice,
    Asking,
    Blocked,
    Borrowed,
    CheckerError,
    Crash,
    Fault,
    NotStarted,
    RiskyHabit,
)
from cardlib.harness.guard import Guard
from cardlib.harness.ownership import is_library_file
from cardlib.harness.parentheses import Parentheses
from cardlib.harness.report import Replay, Result, round_marks
from cardlib.harness.rubric import Rubric
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.stubs import why_not_written

# Watching for borrowed answers is slow, and they show in a function's first calls.
CALLS_WATCHED = 10
# A judge's own work is not on the learner's clock. This ends it on, say, an endless iterator.
JUDGE_SECONDS = 8
# Calls are numbered, and the first one runs the judge itself.
JUDGES_CALL = 1


class Finding(NamedTuple):
    """What one attempt found: its result and, unless all was well, the fault behind it."""

    result: Result
    fault: Fault | None = None
    replay: Replay | None = None
    # The risky habit in an earlier part that this failure is known to come from.
    cured_by: RiskyHabit | None = None

    @property
    def error(self) -> str:
        """The error that the learner's code raised, in one line. Empty if it raised none."""
        error = self.fault.__cause__ if isinstance(self.fault, Crash) else None
        return summarise(error) if isinstance(error, Exception) else ""


@dataclass
class Attempt:
    """One part of a rubric, ready to be judged against a learner's definitions."""

    namespace: dict[str, Any]
    rubric: Rubric
    name: str
    # For each part that this one needs: its fault, or None if it passed.
    verdicts: dict[str, Fault | None]

    def __post_init__(self) -> None:
        self._part = self.rubric.parts[self.name]

    def finding(self, fault: Fault | None) -> Finding:
        """Score this part: full marks if there is no fault. run() adds the evidence."""
        marks = round_marks(self._part.marks)
        passed = Result(self.name, self._part.title, "passed", earned=marks, possible=marks)
        if not fault:
            return Finding(passed)

        result = passed._replace(
            status=fault.status,
            earned=marks if isinstance(fault, Advice) else round_marks(marks * fault.share),
            saw=fault.saw,
            cause=fault.cause,
            lines=fault.lines,
            review_reason=fault.review_reason,
        )
        return Finding(result, fault)

    def run(self, mended: Sequence[str]) -> Finding:
        """Judge this part, with stand-ins for the `mended` parts, and gather the evidence."""
        guard = Guard(outer_seconds=JUDGE_SECONDS)
        guard.around = partial(self._watch_if_early, Counter())
        with guard.on():
            bench = self.rubric.bench(self.namespace, guard, self.verdicts)
            fault = self._judge(bench, mended)
            if not fault:
                return self.finding(None)

            call = None if _is_from_the_judges_call(fault) else fault.call
            last_call = call or guard.latest
            result = self._result_in_context(fault, bench)
            try:
                shown = guard.call("evidence", evidence, fault, call, bench.show)
                wanted = guard.call("evidence", expected, fault, bench.show)
            except Fault:  # a value that cannot even be looked at
                shown = wanted = Picture()

        shown += Picture(fault.picture).inside("unbroken")
        if result.status in FAILURES and self._part.rule:
            shown += caption(f"The rule: {self._part.rule}")
        variables = guard.snapshot.variables.values()
        result = result._replace(evidence=shown, names=frozenset(each.name for each in variables))

        # The learner may run other cells before asking for the replay.
        as_judged = Snapshot()
        as_judged.add(*variables)
        run_again = partial(self._replay, mended, as_judged)
        if result.status in FAILURES:
            parentheses = Parentheses(last_call.number)
            run_again(range(JUDGES_CALL + 1, last_call.number + 1), parentheses.record)
            if message := parentheses.message():
                # It says more than the meaning of an error does, but may not be all that is wrong.
                other_cause = "" if isinstance(fault, Crash) else result.cause
                result = result._replace(cause=f"{message} {other_cause}".strip())
            if not parentheses.steps:  # none of the learner's lines ran, so there is no replay
                call = None
        if not call:
            return Finding(result, fault)

        run = partial(run_again, range(call.number, call.number + 1))
        return Finding(result, fault, Replay(run, fault, wanted))

    def _watch_if_early(self, made: Counter[str], call: Call) -> AbstractContextManager[None]:
        """Watch a call if it is among the first to its function. `made` counts the calls so far."""
        made[call.name] += 1
        # A judge is free to use the kit.
        if call.number == JUDGES_CALL or made[call.name] > CALLS_WATCHED or not self._part.answers:
            return nullcontext()
        return _watching(self._part.answers)

    def _judge(self, bench: Bench, mended: Sequence[str]) -> Fault | None:
        """Run the judge under the guard, and return the fault that it raises, if any."""
        try:
            bench.call(self._part.title, self._mend_and_judge, bench=bench, mended=mended)
        except Fault as fault:
            error = fault.__cause__
            if error and self._is_the_checkers_error(error, fault):
                return _checker_error(error)
            return fault
        return None

    def _mend_and_judge(self, bench: Bench, mended: Sequence[str]) -> None:
        """Put in the stand-ins for the `mended` parts, and then call this part's judge."""
        for part in (self.name, *self.verdicts):
            for name in self.rubric.parts[part].defines:
                bench.lookup(name)  # so that a stand-in reaches every module that uses it

        for need, fault in self.verdicts.items():
            stand_in = self.rubric.parts[need].stand_in
            if need in mended and fault and stand_in:
                guess = stand_in(bench, fault)
                bench.stand_in_guess = bench.stand_in_guess or guess

        self._part.judge(bench)

    def _result_in_context(self, fault: Fault, bench: Bench) -> Result:
        """Score a fault, and add what the notebook and this attempt tell about its cause."""
        if isinstance(fault, NotStarted):
            return self.finding(self._explained_by_the_cells(fault, bench)).result
        result = self.finding(fault).result
        if fault.status not in FAILURES:
            return result
        if bench.stand_in_guess and not fault.review_reason:
            cause = f"We had to use a stand-in, which may be to blame. {bench.stand_in_guess}"
            return result._replace(status=Blocked.status, cause=cause)

        if bench.guard.has_paused and not isinstance(fault, Asking):
            result = result._replace(
                saw=f"{fault.saw} A check answers `input()` by pressing Enter.",
                review_reason=fault.review_reason or Asking.review_reason,
            )
        if bench.guard.output.has_missed_output:
            result = result._replace(
                saw=f"{result.saw} Your code writes to standard error, which we do not read.",
                review_reason="It prints to standard error, which the checker does not read.",
            )
        return result._replace(cause=bench.remark() or fault.cause)

    def _replay(
        self, mended: Sequence[str], as_judged: Snapshot, calls: range, record: Any
    ) -> None:
        """Judge again from the same state, and `record` the calls that have these numbers."""

        def around(call: Call) -> Any:
            if call.number >= calls.stop:
                raise Fault("The rest of the check is not needed.")
            return record(guard, call) if call.number in calls else nullcontext()

        guard = Guard(outer_seconds=JUDGE_SECONDS)
        guard.around = around
        with as_judged.rewound(), guard.on():
            self._judge(self.rubric.bench(self.namespace, guard, self.verdicts), mended)

    def _is_the_checkers_error(self, error: BaseException, fault: Fault) -> bool:
        """Say whether an error arose in a judge, and passed through none of the learner's code."""
        if isinstance(error, BadValue):
            return False
        frames = [
            frame
            for frame, _ in traceback.walk_tb(error.__traceback__)
            if not is_library_file(frame.f_code.co_filename)
        ]
        if not frames:
            return _is_from_the_judges_call(fault)
        return all(map(self._is_the_judges_frame, frames))

    def _is_the_judges_frame(self, frame: FrameType) -> bool:
        """Recognise a course's own judge, or a helper in its module, outside any library."""
        judge = self._part.judge
        if frame.f_code is getattr(judge, "__code__", None):
            return True
        scope = frame.f_globals
        return scope is getattr(judge, "__globals__", None) and scope is not self.namespace

    def _explained_by_the_cells(self, fault: NotStarted, bench: Bench) -> Fault:
        """Say why an answer that seems not to be started is not there, if its cell shows that."""
        for name in sorted(fault.culprits) or filter(None, [bench.sought]):
            if reason := why_not_written(name, self.namespace):
                return reason
        return fault


def _is_from_the_judges_call(fault: Fault) -> bool:
    return bool(fault.call and fault.call.number == JUDGES_CALL)


def _checker_error(error: BaseException) -> CheckerError:
    where = traceback.extract_tb(error.__traceback__)[-1]
    return CheckerError(
        f"The checker itself stopped with `{summarise(error)}`, in `{where.name}`, line "
        f"{where.lineno}.",
        "This part has no mark yet. Please show this to your instructor.",
    )


@contextmanager
def _watching(answers: Sequence[Any]) -> Iterator[None]:
    """Raise Borrowed if one of the kit's answers runs, under any name."""
    identities = {id(answer.__code__) for answer in answers}
    borrowed = []

    def notice(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call" and id(frame.f_code) in identities:
            borrowed.append(frame.f_code.co_qualname.lstrip("_"))

    profiler = sys.getprofile()
    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if borrowed:
            raise Borrowed(f"Your code calls `{borrowed[0]}`, which is")
