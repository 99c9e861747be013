"""What `watch` shows: a learner's code beside its variables, one step at a time."""

import linecache
from copy import deepcopy
from functools import partial
from html import escape
from typing import Any

from cardlib._describing import describe
from cardlib._markup import Picture, caption, code, element, labelled, stack
from cardlib.checks.replay.lost_cards import first_loss
from cardlib.checks.replay.tracer import RETURNED, Step, Tracer
from cardlib.checks.replay.values import Freezer, draw_value
from cardlib.harness import Fault, Guard, Report, excerpt, is_stub, loop_around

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
        has_gaps = tracer.count > len(steps)
        self._about_gaps = caption("We left out some steps of this long call." if has_gaps else "")
        self._notes = {}
        if not has_gaps:  # a card may have been dealt in a step that we did not keep
            for at, card in first_loss(steps).items():
                opening = _sentence(steps[at]).rstrip(".")
                self._notes[at] = f"{opening}: the {card} is lost, as no variable holds it."
        if tracer.trouble is not None:
            self._notes.setdefault(tracer.trouble, _sentence(steps[tracer.trouble]))
        elif replay and steps:
            ending = _sentence(steps[-1]).rstrip(".")
            self._notes.setdefault(len(steps) - 1, f"{ending}. {replay.fault.saw}")
        self.opening = next(iter(self._notes), 0)
        self.length = max(len(steps), 1)

    def frame(self, at: int) -> Picture:
        """Draw one step: a sentence about it, the code and the variables."""
        tracer = self._tracer
        if not tracer.steps:  # a cell left from before the code was mended must not stop Run All
            return caption("This report has no failed call into your code.")
        step = tracer.steps[at]
        note = self._notes.get(at)
        heading = caption(note or _sentence(step)) + self._about_gaps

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
            latest = excerpt("".join(tracer.printed[: step.printed]), first=0, last=8)
            values += labelled("printed", code(latest), width=52)
        if not values.html:
            values = caption("No variables yet.")

        panes = _listing(step).inside("pane listing") + values.inside("pane variables")
        picture = heading.inside("step noted" if note else "step") + panes.inside("panes")
        return picture.inside("replay")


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
    why = f"`{name}` runs no line of your own code, or it is a generator, which has a `yield`."
    with Guard().on() as guard:
        guard.protect(function, arguments, keywords)
        guard.around = partial(tracer.on, guard)
        try:
            guard.call(name, function, *arguments, **keywords)
        except Fault as fault:
            why = fault.saw
    if not tracer.steps:
        raise TypeError(f"there is nothing to watch: {why}")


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
