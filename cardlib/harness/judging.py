"""Judge the parts of a rubric, each from the same starting state and with the same allowance."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from types import FrameType
from typing import Any, NamedTuple

from cardlib.harness.bench import Bench
from cardlib.harness.calls import Call
from cardlib.harness.crashes import summarise
from cardlib.harness.evidence import evidence, expected
from cardlib.harness.findings import (
    Advice,
    Asking,
    BadValue,
    Blocked,
    Borrowed,
    CheckerError,
    Crash,
    Fault,
    Hazard,
    NotStarted,
    Overrun,
)
from cardlib.harness.guard import Guard
from cardlib.harness.markup import Picture, caption, code, stack
from cardlib.harness.origin import has_own_source, is_blank, is_library_file, statements
from cardlib.harness.report import Report, Result, tidy
from cardlib.harness.rubric import Part, Rubric
from cardlib.harness.snapshot import Snapshot
from cardlib.harness.tracer import Replay, Tracer

# Watching for borrowed answers is slow, and they show in a function's first calls.
CALLS_WATCHED = 10
# A judge's own work is not on the learner's clock. This ends it on, say, an endless iterator.
JUDGE_SECONDS = 8


class _Finding(NamedTuple):
    fault: Fault | None
    evidence: Picture = Picture()
    # The global names that the part reached.
    names: frozenset[str] = frozenset()
    replay: Replay | None = None
    # The hazard in an earlier part that this failure is known to come from.
    cured_by: Hazard | None = None

    @property
    def has_passed(self) -> bool:
        return isinstance(self.fault, Advice | None)


def judge(namespace: dict[str, Any], rubric: Rubric, only: Sequence[str] = ()) -> Report:
    """Mark every part that carries marks, or `only` these."""
    order = rubric.in_order(rubric.parts)

    @cache
    def finding(name: str) -> _Finding:
        verdicts = {need: finding(need).fault for need in rubric.needs(name)}
        found = _fairest(_Attempt(namespace, rubric, rubric.parts[name], verdicts))
        # A hazard costs the first part that it harms, and no other.
        for earlier in order[: order.index(name)] if found.cured_by else ():
            if earlier in rubric.marks and finding(earlier).cured_by is found.cured_by:
                title = rubric.parts[earlier].title
                return _Finding(Advice(f"This will work once you have fixed “{title}”."))
        return found

    names = only or list(rubric.marks)
    results = [_result(name, rubric.parts[name], finding(name)) for name in names]
    return Report(results, {name: replay for name in names if (replay := finding(name).replay)})


def _result(name: str, part: Part, found: _Finding) -> Result:
    marks, fault = tidy(part.marks), found.fault
    if fault is None or fault.status == "passed":
        return Result(name, part.title, "passed", marks, marks)
    earned = marks if found.has_passed else tidy(marks * fault.share)
    said = caption(fault.saw) + stack(map(code, fault.lines)) + caption(fault.cause)
    said += found.evidence + Picture(fault.picture).inside("break-inside:avoid")
    if fault.is_failure and part.rule:
        said += caption(f"The rule: {part.rule}")
    details = fault.saw, fault.cause, said, fault.doubt, found.names
    return Result(name, part.title, fault.status, earned, marks, *details)


def _fairest(plain: "_Attempt") -> _Finding:
    """One slip costs one part: a part passes if it does so with stand-ins, or without them."""
    faults = {name: fault for name, fault in plain.verdicts.items() if fault}
    broken = [name for name, fault in faults.items() if not isinstance(fault, Advice)]
    found = replace(plain, mended=broken).run()
    if isinstance(fault := found.fault, Advice | NotStarted | Borrowed | Overrun | None):
        return found
    # The learner's code may make up for the earlier slip, or share it.
    is_slow = any(isinstance(earlier, Overrun) for earlier in faults.values())
    if broken and not is_slow and (own := plain.run()).has_passed:
        return own
    for name, earlier in faults.items():
        title = plain.rubric.parts[name].title
        for hazard in (earlier, *earlier.others) if isinstance(earlier, Hazard) else ():
            trial = replace(plain, verdicts=plain.verdicts | {name: hazard}, mended=[*broken, name])
            if trial.run().has_passed:
                fault.cause = f"It passes when we change this, under “{title}”: {hazard}"
                return found._replace(cured_by=hazard)
        if fault.lines and fault.lines[-1:] == earlier.lines[-1:]:
            return _Finding(Blocked(f"This waits for “{title}”: it stops on the same line."))
    return found


@dataclass(frozen=True)
class _Attempt:
    namespace: dict[str, Any]
    rubric: Rubric
    part: Part
    verdicts: dict[str, Fault | None]
    # The parts that get their stand-ins.
    mended: Sequence[str] = ()

    def run(self) -> _Finding:
        guard = Guard(outer_seconds=JUDGE_SECONDS)
        guard.around = partial(_watching, self.part.answers, Counter())
        with guard.on():
            bench = self.rubric.bench(self.namespace, guard, self.verdicts)
            if (fault := self._judge(bench)) is None:
                return _Finding(None)
            if fault.is_failure:
                fault.cause = bench.remark() or fault.cause
            try:
                shown = guard.call("evidence", evidence, fault, bench.show)
                wanted = guard.call("evidence", expected, fault, bench.show)
            except Fault:  # a value that cannot even be looked at
                shown = wanted = Picture()
        if isinstance(fault, NotStarted):
            fault.cause = self._replaced_by_a_stub() or fault.cause
        variables = guard.snapshot.variables.values()
        replay = None
        is_lineless = isinstance(fault, Crash) or (fault.call and fault.call.is_lineless)
        if fault.call and (fault.since or fault.lines or not is_lineless):
            (as_judged := Snapshot()).add(*variables)
            first = (fault.since or fault.call).number
            run = partial(self._replay, as_judged, first, fault.call.number)
            replay = Replay(run, fault.saw, wanted)
        return _Finding(fault, shown, frozenset(variable.name for variable in variables), replay)

    def _replay(self, as_judged: Snapshot, first: int, last: int, tracer: Tracer) -> None:
        """Judging is repeatable, so judge again, and trace the calls with these numbers."""

        def around(call: Call) -> AbstractContextManager[None]:
            if call.number > last:
                raise Fault("The rest of the check is not needed.")
            return tracer.on(guard, call) if call.number >= first else nullcontext()

        guard = Guard(outer_seconds=JUDGE_SECONDS)
        guard.around = around
        with as_judged.rewound(), guard.on():
            self._judge(self.rubric.bench(self.namespace, guard, self.verdicts))

    def _judge(self, bench: Bench) -> Fault | None:
        guesses: list[str | None] = []

        def mend_and_judge() -> None:
            for part in (self.part, *(self.rubric.parts[need] for need in self.verdicts)):
                for name in part.defines:
                    bench.lookup(name)  # so that a stand-in reaches every module that uses it
            for need, fault in self.verdicts.items():
                mend = getattr(fault, "stand_in", None) or self.rubric.parts[need].stand_in
                if need in self.mended and fault and mend:
                    guesses.append(mend(bench, fault))
            self.part.judge(bench)

        try:
            bench.call(self.part.title, mend_and_judge)
        except Fault as fault:
            is_ours = bool(fault.call and fault.call.function is mend_and_judge)
            if fault.__cause__ and self._is_the_checkers_error(fault.__cause__, is_ours):
                return _checker_error(fault.__cause__)
            if is_ours:
                fault.call = None
            if fault.is_failure and not fault.doubt and (guess := next(filter(None, guesses), "")):
                fault.status = Blocked.status
                fault.cause = f"We had to use a stand-in, which may be to blame. {guess}"
            if fault.is_failure and bench.guard.has_paused and not isinstance(fault, Asking):
                fault.saw += " A check answers `input()` by pressing Enter."
                fault.doubt = fault.doubt or Asking.doubt
            return fault
        return None

    def _is_the_checkers_error(self, error: BaseException, is_ours: bool) -> bool:
        """True if the error arose in a judge, and passed through none of the learner's code."""
        if isinstance(error, BadValue):
            return False
        home = getattr(self.part.judge, "__globals__", None)
        are_the_judges = [
            frame.f_code is getattr(self.part.judge, "__code__", None)
            or (frame.f_globals is home and home is not self.namespace)
            for frame, _ in traceback.walk_tb(error.__traceback__)
            if not is_library_file(frame.f_code.co_filename)
        ]
        return all(are_the_judges) and (is_ours or bool(are_the_judges))

    def _replaced_by_a_stub(self) -> str:
        """Look through the cells that IPython has run for an answer that a stub then replaced."""
        history = self.namespace.get("_ih")
        for name in self.part.defines if isinstance(history, list) else ():
            ran = [n for cell in history or () if name in cell for n in statements(cell) or ()]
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


@contextmanager
def _watching(answers: Sequence[Any], made: Counter[str], call: Call) -> Iterator[None]:
    """Note whose code runs. Raise Borrowed if it is one of the kit's answers, under any name."""
    identities, called = {id(answer.__code__) for answer in answers}, []

    def notice(frame: FrameType, _event: str, _argument: object) -> None:
        if call.is_lineless and has_own_source(frame.f_code.co_filename):
            call.is_lineless = False
            if not answers:
                sys.setprofile(None)  # there is nothing more to learn
        if id(frame.f_code) in identities:
            called.append(frame.f_code.co_qualname)

    made[call.name] += 1
    # The first call is the judge's own, and a judge is free to use the kit.
    if call.number == 1 or made[call.name] > CALLS_WATCHED:
        yield
        return
    profiler, call.is_lineless = sys.getprofile(), True
    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if called:
            raise Borrowed(f"Your code calls `{called[0]}`, which is")
