"""Judge the parts of a rubric, so that one slip costs one part, or else is put to a person."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from cardlib.harness.attempt import Attempt, Finding
from cardlib.harness.faults import Advice, Blocked, Borrowed, NotStarted, Overrun, RiskyHabit
from cardlib.harness.report import Report
from cardlib.harness.rubric import Rubric

_SAME_ERROR = "Several parts stop with the same error, so one slip may have cost them all."


def judge(namespace: dict[str, Any], rubric: Rubric, only: Sequence[str] = ()) -> Report:
    """Mark every part that carries marks, or `only` these."""
    order = rubric.in_order(rubric.parts)

    @cache
    def finding(name: str) -> Finding:
        """Judge a part once, after the parts that it needs."""
        verdicts = {need: finding(need).fault for need in rubric.needs(name)}
        attempt = Attempt(namespace, rubric, name, verdicts)
        found = _traced_back(attempt)
        if not found.cured_by:
            return found

        # A risky habit costs the first part that it harms, and no other.
        for earlier in order[: order.index(name)]:
            if earlier in rubric.marks and finding(earlier).cured_by is found.cured_by:
                advice = f"This will work once you have fixed “{rubric.parts[earlier].title}”."
                return attempt.finding(Advice(advice))
        return found

    findings = {name: finding(name) for name in only or rubric.marks}
    replays = {name: found.replay for name, found in findings.items() if found.replay}
    errors = Counter(found.error for found in findings.values() if found.error)

    results = []
    for found in findings.values():
        result = found.result
        if errors[found.error] > 1 and not result.review_reason:
            result = result._replace(review_reason=_SAME_ERROR)
        results.append(result)
    return Report(results, replays)


def _traced_back(attempt: Attempt) -> Finding:
    """Judge with stand-ins for the broken parts, and look for a failure's cause in earlier ones."""
    faults = {name: fault for name, fault in attempt.verdicts.items() if fault}
    broken = [name for name, fault in faults.items() if not isinstance(fault, Advice)]
    found = attempt.run(mended=broken)
    if isinstance(found.fault, Advice | NotStarted | Borrowed | Overrun | None):
        return found

    for name, earlier in faults.items():
        title = attempt.rubric.parts[name].title
        if isinstance(earlier, RiskyHabit) and attempt.run(mended=[*broken, name]).result.passed:
            cause = f"The cause is in “{title}”. {earlier}"
            return found._replace(result=found.result._replace(cause=cause), cured_by=earlier)
        if earlier.lines and earlier.lines[-1:] == found.result.lines[-1:]:
            return attempt.finding(Blocked(f"This waits for “{title}”: it stops on the same line."))
    return found
