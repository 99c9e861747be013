"""Judge one part once, from the same starting state and with the same allowance each time."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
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
from cardlib.harness.ownership import has_own_source, is_library_file
from cardlib.harness.report import Replay, Result, tidy
from cardlib.harness.rubric import Rubric
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.source import cells_run, parse
from cardlib.harness.stubs import is_blank

# Watching for borrowed answers is slow, and they show in a function's first calls.
CALLS_WATCHED = 10
# A judge's own work is not on the learner's clock. This ends it on, say, an endless iterator.
JUDGE_SECONDS = 8
# The number of the call that runs the judge itself.
JUDGES_CALL = 1


class Finding(NamedTuple):
    result: Result
    fault: Fault | None = None
    replay: Replay | None = None
    # The hazard in an earlier part that this failure is known to come from.
    cured_by: RiskyHabit | None = None

    @property
    def error(self) -> str:
        error = self.fault.__cause__ if isinstance(self.fault, Crash) else None
        return summarise(error) if isinstance(error, Exception) else ""


class Attempt:
    def __init__(
        self,
        namespace: dict[str, Any],
        rubric: Rubric,
        name: str,
        verdicts: dict[str, Fault | None],
    ) -> None:
        """`verdicts` are those of the parts that this one needs."""
        self._namespace, self._name, self._part = namespace, name, rubric.parts[name]
        self.rubric, self.verdicts = rubric, verdicts

    def finding(self, fault: Fault | None) -> Finding:
        """With no evidence."""
        marks = tidy(self._part.marks)
        result = Result(self._name, self._part.title, "passed", earned=marks, possible=marks)
        if fault:
            earned = marks if isinstance(fault, Advice) else tidy(marks * fault.share)
            result = result._replace(
                status=fault.status, earned=earned, review_reason=fault.review_reason
            )
            result = result._replace(saw=fault.saw, cause=fault.cause, lines=fault.lines)
        return Finding(result, fault)

    def run(self, mended: Sequence[str]) -> Finding:
        """`mended` are the parts that get their stand-ins."""
        guard, guesses = Guard(outer_seconds=JUDGE_SECONDS), list[str]()
        guard.around = partial(_watch_if_early, self._part.answers, Counter())
        with guard.on():
            bench = self.rubric.bench(self._namespace, guard, self.verdicts)
            if (fault := self._judge(bench, mended, guesses)) is None:
                return self.finding(None)
            result = self._in_context(fault, bench, guesses)
            call = fault.call if fault.call and fault.call.number != JUDGES_CALL else None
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
        is_lineless = isinstance(fault, Crash) or (call and call.is_lineless)
        if not call or (is_lineless and not fault.since and not fault.lines):
            return Finding(result, fault)
        (as_judged := Snapshot()).add(*variables)
        calls = range((fault.since or call).number, call.number + 1)
        run = partial(self._replay, mended, as_judged, calls)
        return Finding(result, fault, Replay(run, fault.saw, wanted))

    def _judge(self, bench: Bench, mended: Sequence[str], guesses: list[str]) -> Fault | None:
        """Each stand-in that had to guess adds its advice to `guesses`."""

        def mend_and_judge() -> None:
            for part in (self._part, *(self.rubric.parts[need] for need in self.verdicts)):
                for name in part.defines:
                    bench.lookup(name)  # so that a stand-in reaches every module that uses it
            for need, fault in self.verdicts.items():
                mend = self.rubric.parts[need].stand_in
                if need in mended and fault and mend and (guess := mend(bench, fault)):
                    guesses.append(guess)
            self._part.judge(bench)

        try:
            bench.call(self._part.title, mend_and_judge)
        except Fault as fault:
            is_ours = bool(fault.call and fault.call.function is mend_and_judge)
            if fault.__cause__ and self._is_the_checkers_error(fault.__cause__, is_ours):
                return _checker_error(fault.__cause__)
            return fault
        return None

    def _in_context(self, fault: Fault, bench: Bench, guesses: list[str]) -> Result:
        """The result, with what the notebook and this attempt add to what the judge saw."""
        result = self.finding(fault).result
        if isinstance(fault, NotStarted):
            return result._replace(cause=self._replaced_by_a_stub() or fault.cause)
        if fault.status not in FAILURES:
            return result
        if guesses and not fault.review_reason:
            cause = f"We had to use a stand-in, which may be to blame. {guesses[0]}"
            return result._replace(status=Blocked.status, cause=cause)
        if bench.guard.has_paused and not isinstance(fault, Asking):
            saw = f"{fault.saw} A check answers `input()` by pressing Enter."
            result = result._replace(
                saw=saw, review_reason=fault.review_reason or Asking.review_reason
            )
        return result._replace(cause=bench.remark() or fault.cause)

    def _replay(
        self, mended: Sequence[str], as_judged: Snapshot, calls: range, record: Any
    ) -> None:
        """Judging is repeatable, so judge again, and record the calls with these numbers."""

        def around(call: Call) -> Any:
            if call.number >= calls.stop:
                raise Fault("The rest of the check is not needed.")
            return record(guard, call) if call.number in calls else nullcontext()

        guard = Guard(outer_seconds=JUDGE_SECONDS)
        guard.around = around
        with as_judged.rewound(), guard.on():
            self._judge(self.rubric.bench(self._namespace, guard, self.verdicts), mended, [])

    def _is_the_checkers_error(self, error: BaseException, is_ours: bool) -> bool:
        """True if the error arose in a judge, and passed through none of the learner's code."""
        if isinstance(error, BadValue):
            return False
        home = getattr(self._part.judge, "__globals__", None)
        are_the_judges = [
            frame.f_code is getattr(self._part.judge, "__code__", None)
            or (frame.f_globals is home and home is not self._namespace)
            for frame, _ in traceback.walk_tb(error.__traceback__)
            if not is_library_file(frame.f_code.co_filename)
        ]
        return all(are_the_judges) and (is_ours or bool(are_the_judges))

    def _replaced_by_a_stub(self) -> str:
        """Look through the cells that IPython has run for an answer that a stub then replaced."""
        history = cells_run(self._namespace)
        for name in self._part.defines:
            ran = [n for cell in history if name in cell for n in parse(cell) or ()]
            blanks = [is_blank(node) for node in ran if getattr(node, "name", "") == name]
            if not all(blanks) and blanks[-1]:
                return (
                    f"You did run a written `{name}`, but the empty stub ran after it, and "
                    "replaces it. Move your answer into the stub's cell."
                )
        return ""


def _checker_error(error: BaseException) -> CheckerError:
    *_, where = traceback.extract_tb(error.__traceback__)
    saw = f"The checker itself stopped with `{summarise(error)}`, in `{where.name}`, line "
    cause = "This part has no mark yet. Please show this to your instructor."
    return CheckerError(f"{saw}{where.lineno}.", cause)


def _watch_if_early(
    answers: Sequence[Any], made: Counter[str], call: Call
) -> AbstractContextManager[None]:
    made[call.name] += 1
    # A judge is free to use the kit.
    if call.number == JUDGES_CALL or made[call.name] > CALLS_WATCHED:
        return nullcontext()
    return _watching(answers, call)


@contextmanager
def _watching(answers: Sequence[Any], call: Call) -> Iterator[None]:
    """Note whose code runs. Raise Borrowed if it is one of the kit's answers, under any name."""
    identities, called = {id(answer.__code__) for answer in answers}, []

    def notice(frame: FrameType, _event: str, _argument: object) -> None:
        if call.is_lineless and has_own_source(frame.f_code.co_filename):
            call.is_lineless = False
            if not answers:
                sys.setprofile(None)  # there is nothing more to learn
        if id(frame.f_code) in identities:
            called.append(frame.f_code.co_qualname.lstrip("_"))

    profiler, call.is_lineless = sys.getprofile(), True
    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if called:
            raise Borrowed(f"Your code calls `{called[0]}`, which is")
