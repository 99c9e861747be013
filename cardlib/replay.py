"""What `watch` shows: a learner's code beside its variables, one step at a time."""

import inspect
import linecache
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from html import escape
from typing import Any, NamedTuple

from cardlib.harness.calls import describe
from cardlib.harness.evidence import excerpt
from cardlib.harness.findings import Fault
from cardlib.harness.guard import Guard
from cardlib.harness.markup import Picture, caption, code, labelled, stack
from cardlib.harness.origin import is_stub, loop_round
from cardlib.harness.report import Report
from cardlib.harness.tracer import MOST_COUNTED, RETURNED, Step, Tracer
from cardlib.losses import first_loss
from cardlib.values import HIGHLIGHT, Freezer, draw

MOST_LINES = 24
_GUTTER = "flex:0 0 36px;font:12px/18px monospace;opacity:.8;white-space:pre"
_PANE = "border:1px solid #8886;border-radius:6px;padding:6px;box-sizing:border-box;min-width:0"


class Film(NamedTuple):
    frame: Callable[[int], Picture]
    length: int
    opening: int = 0


def film(subject: Any, /, *arguments: Any, **keywords: Any) -> Film:
    tracer, replay = Tracer(Freezer().freeze), None
    if isinstance(subject, Report):
        if replay := subject.replay(*arguments, **keywords):
            replay.run(tracer)
        if not tracer.steps:
            # No error: a cell left from before the code was mended must not stop Run All.
            return Film(lambda _: caption("This report has no failed call into your code."), 1)
    else:
        _run(tracer, subject, arguments, keywords)
    steps = tracer.steps
    # Each note stands out at its step, and the first one is where the film opens.
    notes: dict[int, str] = {}
    if loss := first_loss(steps):
        notes[loss[0]] = loss[1]
    if tracer.trouble is not None:
        notes.setdefault(tracer.trouble, _sentence(steps[tracer.trouble]))
    elif replay:
        notes.setdefault(len(steps) - 1, f"{_sentence(steps[-1])} {replay.saw}")
    expected = replay.expected if replay else Picture()
    return Film(partial(_frame, tracer, notes, expected), len(steps), next(iter(notes), 0))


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


def _frame(tracer: Tracer, notes: dict[int, str], expected: Picture, at: int) -> Picture:
    step = tracer.steps[at]
    earlier = (other for other in reversed(tracer.steps[:at]) if other.call == step.call)
    before = next(earlier, step)
    heading = caption(notes.get(at) or _sentence(step)) + _left_out(tracer, at, at in notes)
    edge = "#c0392b;background:#c0392b22" if at in notes else "transparent"
    rows = [
        labelled(name, draw(value, before.variables.get(name)), width=52)
        for name, value in step.variables.items()
    ]
    if at == len(tracer.steps) - 1 and expected.html:
        rows.append(expected)
    if step.printed:
        rows.append(labelled("printed", _printed(tracer, at), width=52))
    panes = _listing(step).inside(f"{_PANE};flex:1 1 340px")
    panes += stack(rows or [caption("No variables yet.")]).inside(f"{_PANE};flex:0 1 432px")
    picture = heading.inside(f"border-left:4px solid {edge};padding:1px 8px;margin-bottom:6px")
    picture += panes.inside("display:flex;flex-wrap:wrap;gap:8px;align-items:flex-start")
    return picture.inside("max-width:1000px;line-height:1.4")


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
    return code(earlier) + code(latest).inside(HIGHLIGHT)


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
    rows = [Picture(escape(where)).inside("opacity:.7;font-size:12px;margin-bottom:4px")]
    for number, line in zip(numbers, lines, strict=True):
        sign = "↻" if number in loop else "→" if number == step.line else " "
        gutter, text = f"{sign}{number:>3}", line[margin:]
        hang = len(text) - len(text.lstrip()) + 4  # so that a wrapped line stays in its block
        hanging = f"font:12.5px monospace;padding-left:{hang}ch;text-indent:-{hang}ch"
        row = Picture(gutter).inside(_GUTTER) + code(text).inside(f"{hanging};line-height:18px")
        row = Picture(row.html, f"{gutter}  {text}".rstrip())
        rows.append(row.inside(f"display:flex;{HIGHLIGHT if number == step.line else ''}"))
    return stack(rows)
