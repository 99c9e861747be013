"""What `watch` shows: a learner's code beside its variables, one step at a time."""

import inspect
import linecache
from copy import deepcopy
from functools import partial
from html import escape
from typing import Any

from cardlib._describing import describe
from cardlib._markup import Picture, caption, code, element, labelled, stack
from cardlib.checks.replay.first_slips import first_printing, first_stray
from cardlib.checks.replay.lost_cards import first_loss
from cardlib.checks.replay.tracer import MOST_COUNTED, RETURNED, Step, Tracer
from cardlib.checks.replay.values import Freezer, draw_value
from cardlib.harness import Fault, Guard, Report, is_stub
from cardlib.harness.evidence import excerpt
from cardlib.harness.source import loop_around

MOST_LINES = 24


class ReplayView:
    """The steps of one call: the failed check if `subject` is a report, or else a call to it."""

    def __init__(self, subject: Any, arguments: Any, keywords: Any) -> None:
        tracer = Tracer(Freezer().freeze)
        replay = None
        if not isinstance(subject, Report):
            _run(tracer, subject, arguments, keywords)
        elif replay := subject.replay(*arguments, **keywords):
            replay.run(tracer.on)
        self._tracer = tracer
        self._expected = replay.expected if replay else Picture()

        # Each note stands out at its step, and the view opens at the first one.
        steps = tracer.steps
        self._notes = first_loss(steps)
        if tracer.trouble is not None:
            self._notes.setdefault(tracer.trouble, _sentence(steps[tracer.trouble]))
        elif replay and steps:
            self._notes = _notes_on(replay.fault, tracer, self._notes)
        self.opening = next(iter(self._notes), 0)
        self.length = max(len(steps), 1)

    def frame(self, at: int) -> Picture:
        """Draw one step: a sentence about it, the code and the variables."""
        tracer = self._tracer
        if not tracer.steps:  # a cell left from before the code was mended must not stop Run All
            return caption("This report has no failed call into your code.")
        step = tracer.steps[at]
        note = self._notes.get(at)
        heading = caption(note or _sentence(step)) + _left_out(tracer, at, is_noted=bool(note))

        # Changes are shown against the step before this one in the same call.
        earlier = (other for other in reversed(tracer.steps[:at]) if other.call == step.call)
        before = next(earlier, step)
        values = stack(
            labelled(name, draw_value(value, before.variables.get(name)), width=52)
            for name, value in step.variables.items()
        )
        if at == self.length - 1:
            values += self._expected
        if step.printed:
            values += labelled("printed", _printed(tracer, at), width=52)
        if not values.html:
            values = caption("No variables yet.")

        panes = _listing(step).inside("pane listing") + values.inside("pane variables")
        picture = heading.inside("step noted" if note else "step") + panes.inside("panes")
        return picture.inside("replay")


def _notes_on(fault: Fault, tracer: Tracer, losses: dict[int, str]) -> dict[int, str]:
    """Add notes at the step where a judge's fault first shows, if we can tell, and at the last."""
    steps = tracer.steps
    notes = losses or first_stray(steps, Freezer().freeze(fault.expected))
    printed_at = first_printing(tracer, fault.wrong_output) if fault.wrong_output else None
    for at in (printed_at, len(steps) - 1):
        if at is not None:
            notes.setdefault(at, f"{_sentence(steps[at]).rstrip('.')}. {fault.saw}")
    return notes


def _run(tracer: Tracer, function: Any, arguments: Any, keywords: Any) -> None:
    """Record a call on copies of its arguments. Raise an error if there is nothing to watch."""
    if not callable(function):
        raise TypeError(
            f"watch takes a function without its parentheses, and then its arguments, as in "
            f"watch(sort_cards, hand). It was given {describe(function)}"
        )
    name = getattr(function, "__name__", "it")
    if is_stub(function):
        raise ValueError(f"there is nothing to watch: {name} is not written yet")
    try:
        # A method is copied together with its object.
        function, arguments, keywords = deepcopy((function, arguments, keywords))
    except Exception as error:
        raise TypeError(f"watch works on copies, and cannot copy its arguments: {error}") from None

    # What to say if no step is recorded.
    why = f"`{name}` runs no line of your own code."
    if inspect.isgeneratorfunction(function):
        why = f"`{name}` has a `yield`, so it is a generator, and `watch` cannot follow those."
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
    """Say how many steps were not kept: in all at the main steps, and else just before this one."""
    about = ""
    if is_noted or at in (0, len(tracer.steps) - 1):
        count = tracer.count - len(tracer.steps)
        where = "of this long call"
        if tracer.count > MOST_COUNTED:
            about = "more than "
    else:
        count = tracer.steps[at].left_out
        where = "just before this one"

    if not count:
        return Picture()
    steps = "step" if count == 1 else "steps"
    return caption(f"We left out {about}{count:,} {steps} {where}.")


def _printed(tracer: Tracer, at: int) -> Picture:
    """Draw the latest printed lines, and highlight any that this step printed."""
    text = "".join(tracer.printed[: tracer.steps[at].printed])
    # The highlight starts at the beginning of the first line that this step added to.
    start = sum(map(len, tracer.printed[: tracer.steps[max(at - 1, 0)].printed]))
    if start < len(text):
        start = text.rfind("\n", 0, start) + 1

    earlier = excerpt(text[:start], first=0, last=8)
    latest = excerpt(text[start:], first=0, last=8)
    return code(earlier) + code(latest).inside("lit")


def _sentence(step: Step) -> str:
    """Say what happened at a step."""
    name = step.code.co_name
    if step.event == "call":
        return f"`{step.callers[-1]}` calls `{name}`." if step.callers else f"`{name}` is called."
    if step.event == "return":
        return f"`{name}` returns{' `None`' if step.variables[RETURNED] == 'None' else ''}."
    if step.event == "error":
        return f"`{step.source}` raises `{step.error}`."
    if step.event == "stopped":
        loop = " It was inside the loop marked ↻." if loop_around(step.code, step.line) else ""
        return f"`{name}` {step.error}{loop}"
    return f"After `{step.source}`"


def _listing(step: Step) -> Picture:
    """Draw the function's source. A long one is shown around the current line."""
    last = max(line or 0 for *_, line in step.code.co_lines())
    first = max(step.code.co_firstlineno, min(step.line - MOST_LINES // 2, last - MOST_LINES + 1))
    numbers = range(first, last + 1)[:MOST_LINES]
    lines = [linecache.getline(step.code.co_filename, number).rstrip() for number in numbers]
    margin = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    loop = loop_around(step.code, step.line) if step.event == "stopped" else ()

    where = " › ".join((*step.callers, step.code.co_qualname))
    rows = Picture(escape(where)).inside("faint callers")
    for number, line in enumerate(lines, first):
        is_current = number == step.line
        sign = "→" if is_current else " "
        if number in loop:
            sign = "↻"
        gutter = f"{sign}{number:>3}"

        text = line[margin:]
        hang = len(text) - len(text.lstrip()) + 4  # so that a wrapped line stays in its block
        hanging = code(text).inside("source", padding_left=f"{hang}ch", text_indent=f"-{hang}ch")
        row = Picture(element("gutter", gutter) + hanging.html, f"{gutter}  {text}".rstrip())
        rows += row.inside("source-line lit" if is_current else "source-line")
    return rows
