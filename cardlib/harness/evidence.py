"""Lay out a failed call: what went in, what came back, what should have, and what it printed."""

import inspect
from collections.abc import Callable
from contextlib import suppress

from cardlib._describing import shorten
from cardlib._markup import Picture, code, labelled
from cardlib.harness.calls import NOTHING, Call
from cardlib.harness.faults import Fault

# Anything longer gets a row of its own, under its parameter's name.
LONGEST_INLINE = 24

# Draws a value, as Bench.show does.
Show = Callable[[object], Picture]


def evidence(fault: Fault, call: Call | None, show: Show) -> Picture:
    """Draw the rows that show a fault. Without a call, there is only what was expected."""
    if not call:
        return expected(fault, show)

    rows = _what_we_ran(call, show)
    # A result of None is worth showing only where another was wanted.
    expects_a_result = fault.expected is not NOTHING and not call.changed
    if call.result is not NOTHING and (call.result is not None or expects_a_result):
        rows += labelled("Returned", show(call.result))
    for at in call.changed:
        rows += labelled(f"{_parameters(call)[at]}, after", show(call.given[at]))

    rows += expected(fault, show)
    if call.printed.strip():
        rows += labelled("Printed", code(excerpt(call.printed)))
    return rows


def expected(fault: Fault, show: Show) -> Picture:
    """Draw the row for what should have come back, if the fault says."""
    return Picture() if fault.expected is NOTHING else labelled("Expected", show(fault.expected))


def excerpt(printed: str, first: int = 16, last: int = 4) -> str:
    """Shorten a long output to its `first` and `last` lines."""
    lines = printed.rstrip().splitlines()
    if len(lines) > first + last + 1:
        lines[first:-last] = [f"… {len(lines) - first - last:,} more lines"]
    return "\n".join(shorten(line, 300) for line in lines)


def _what_we_ran(call: Call, show: Show) -> Picture:
    """Draw the call as a line of code, and below it the arguments that are too long for that."""
    words = []
    rows = Picture()
    for name, argument in zip(_parameters(call), call.arguments, strict=False):
        picture = show(argument)
        if len(picture.text) <= LONGEST_INLINE and not isinstance(argument, list):
            words.append(picture.text)
            continue
        words.append(name)
        # Only lists were copied, so we cannot show how any other object was before the call.
        if isinstance(argument, list | dict) or "\n" not in picture.text:
            rows += labelled(name, picture)

    # A name such as `card.points` is a whole expression already.
    text = f"{call.name}({', '.join(words)})" if call.name.isidentifier() else call.name
    return labelled("We ran", code(text)) + rows


def _parameters(call: Call) -> list[str]:
    """Name each argument of the call, by number where the function has no name for it."""
    names = []
    with suppress(TypeError, ValueError):
        names = list(inspect.signature(call.function).parameters)
    return names + [f"argument_{at + 1}" for at in range(len(names), len(call.given))]
