"""What `watch` shows: a learner's code beside its variables, one step at a time."""

import inspect
import linecache
from copy import deepcopy
from functools import partial
from html import escape
from typing import Any

from cardlib._describing import describe
from cardlib._markup import Picture, caption, code, element, labelled, stack
from cardlib.checks.replay.lost_cards import first_loss
from cardlib.checks.replay.tracer import MOST_COUNTED, RETURNED, Step, Tracer
from cardlib.checks.replay.values import Freezer, draw_value
from cardlib.harness import Fault, Guard, Report, is_stub
from cardlib.harness.evidence import excerpt
from cardlib.harness.source import loop_round

MOST_LINES = 24


class ReplayView:
    """Of a failed check, if `subject` is a report, and otherwise of a call to it."""

    def __init__(self, subject: Any, arguments: Any, keywords: Any) -> None:
        tracer = self._tracer = Tracer(Freezer().freeze)
        replay = None
        if not isinstance(subject, Report):
            _run(tracer, subject, arguments, keywords)
        elif replay := subject.replay(*arguments, **keywords):
            replay.run(tracer.on)
        steps, self._expected = tracer.steps, replay.expected if replay else Picture()
        # Each note stands out at its step, and the first one is where the film opens.
        self._notes = first_loss(steps)
        if tracer.trouble is not None:
            self._notes.setdefault(tracer.trouble, _sentence(steps[tracer.trouble]))
        elif replay and steps:
            self._notes.setdefault(len(steps) - 1, f"{_sentence(steps[-1])} {replay.saw}")
        self.length, self.opening = max(len(steps), 1), next(iter(self._notes), 0)

    def frame(self, at: int) -> Picture:
        tracer, note = self._tracer, self._notes.get(at)
        if not tracer.steps:  # a cell left from before the code was mended must not stop Run All
            return caption("This report has no failed call into your code.")
        step = tracer.steps[at]
        earlier = (other for other in reversed(tracer.steps[:at]) if other.call == step.call)
        before = next(earlier, step)
        heading = caption(note or _sentence(step)) + _left_out(tracer, at, is_noted=bool(note))
        values = stack(
            labelled(name, draw_value(value, before.variables.get(name)), width=52)
            for name, value in step.variables.items()
        )
        if at == self.length - 1:
            values += self._expected
        if step.printed:
            values += labelled("printed", _printed(tracer, at), width=52)
        panes = _listing(step).inside("pane listing")
        panes += (values if values.html else caption("No variables yet.")).inside("pane variables")
        picture = heading.inside("step noted" if note else "step") + panes.inside("panes")
        return picture.inside("replay")


def _run(tracer: Tracer, function: Any, arguments: Any, keywords: Any) -> None:
    if not callable(function):
        raise TypeError(
            f"watch takes a function without its parentheses, and then its arguments, as in "
            f"watch(sort_cards, hand). It was given {describe(function)}"
        )
    name = getattr(function, "__name__", "it")
    why = f"`{name}` runs no line of your own code."
    if inspect.isgeneratorfunction(function):
        why = f"`{name}` has a `yield`, so it is a generator, and `watch` cannot follow those."
    if is_stub(function):
        raise ValueError(f"there is nothing to watch: {name} is not written yet")
    try:
        # A method is copied together with its object.
        function, arguments, keywords = deepcopy((function, arguments, keywords))
    except Exception as error:
        raise TypeError(f"watch works on copies, and cannot copy its arguments: {error}") from None
    with Guard().on() as guard:
        guard.protect(function, arguments, keywords)
        guard.around = partial(tracer.on, guard)
        try:
            guard.call(name, function, *arguments, **keywords)
        except Fault as fault:
            why = fault.saw
    if not tracer.steps:
        raise TypeError(f"there is nothing to watch: {why}")


def _left_out(tracer: Tracer, at: int, is_noted: bool) -> Picture:
    if at == 0 or is_noted or at == len(tracer.steps) - 1:
        count, where = tracer.count - len(tracer.steps), "of this long call"
        about = "more than " if tracer.count > MOST_COUNTED else ""
    else:
        count, where, about = tracer.steps[at].left_out, "just before this one", ""
    if not count:
        return Picture()
    steps = "step" if count == 1 else "steps"
    return caption(f"We left out {about}{count:,} {steps} {where}.")


def _printed(tracer: Tracer, at: int) -> Picture:
    """The latest lines, with any that this step printed highlighted."""
    text = "".join(tracer.printed[: tracer.steps[at].printed])
    old = sum(map(len, tracer.printed[: tracer.steps[max(at - 1, 0)].printed]))
    start = text.rfind("\n", 0, old) + 1 if old < len(text) else old
    earlier, latest = (excerpt(part, first=0, last=8) for part in (text[:start], text[start:]))
    return code(earlier) + code(latest).inside("lit")


def _sentence(step: Step) -> str:
    name = step.code.co_name
    if step.event == "call":
        return f"`{step.callers[-1]}` calls `{name}`." if step.callers else f"`{name}` is called."
    if step.event == "return":
        return f"`{name}` returns{' `None`' if step.variables[RETURNED] == 'None' else ''}."
    if step.event == "error":
        return f"`{step.source}` raises `{step.error}`."
    if step.event == "stopped":
        loop = " It was inside the loop marked ↻." if loop_round(step.code, step.line) else ""
        return f"`{name}` {step.error}{loop}"
    return f"After `{step.source}`"


def _listing(step: Step) -> Picture:
    """The function's source. A long one is shown round the current line."""
    loop = loop_round(step.code, step.line) if step.event == "stopped" else range(0)
    last = max(line or 0 for *_, line in step.code.co_lines())
    first = max(step.code.co_firstlineno, min(step.line - MOST_LINES // 2, last - MOST_LINES + 1))
    numbers = range(first, min(last + 1, first + MOST_LINES))
    lines = [linecache.getline(step.code.co_filename, number).rstrip() for number in numbers]
    margin = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    where = " › ".join((*step.callers, step.code.co_qualname))
    rows = [Picture(escape(where)).inside("faint callers")]
    for number, line in zip(numbers, lines, strict=True):
        sign = "↻" if number in loop else "→" if number == step.line else " "
        gutter, text = f"{sign}{number:>3}", line[margin:]
        hang = len(text) - len(text.lstrip()) + 4  # so that a wrapped line stays in its block
        hanging = code(text).inside("source", padding_left=f"{hang}ch", text_indent=f"-{hang}ch")
        row = Picture(element("gutter", gutter) + hanging.html, f"{gutter}  {text}".rstrip())
        rows.append(row.inside("source-line lit" if number == step.line else "source-line"))
    return stack(rows)
