"""Lay out a failed call: what went in, what came back, what should have, and what it printed."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cardlib._describing import shorten
from cardlib._markup import Picture, caption, code, labelled
from cardlib.harness.calls import NOTHING, Call
from cardlib.harness.differences import differences, kind_of, summary
from cardlib.harness.faults import Fault

# Anything longer gets a row of its own, under its parameter's name.
LONGEST_INLINE = 24

# Draws a value, as Bench.show does.
Show = Callable[..., Picture]


def evidence(fault: Fault, call: Call | None, show: Show) -> Picture:
    """Draw the rows that show a fault: the call, what came of it, and what should have."""
    rows = _what_we_ran(call, show) if call else Picture()
    outcomes = _outcomes(fault, call) if call else {}

    # Unless the judge says otherwise, the first outcome is the one that was not as expected.
    found = fault.found
    if found is NOTHING:
        found = next(iter(outcomes.values()), NOTHING)
    elif not any(found is value for value in outcomes.values()):
        outcomes["We found"] = found

    is_compared = found is not NOTHING and fault.expected is not NOTHING
    for label, value in outcomes.items():
        against = fault.expected if is_compared and value is found else value
        rows += labelled(label, show(value, against))
    rows += _comparison(found, fault.expected, show) if is_compared else expected(fault, show)

    if call and call.printed.strip():
        rows += labelled("Printed", code(excerpt(call.printed)))
    return rows


def _outcomes(fault: Fault, call: Call) -> dict[str, Any]:
    """Label what a call returned, and each list that it changed or should have changed."""
    lists = {}
    changed = call.changed
    for at, argument in enumerate(call.given):
        if at in changed or (type(argument) is list and argument is fault.found):
            lists[f"{_parameters(call)[at]}, after"] = argument

    # A result of None is worth showing only where another was wanted.
    expects_a_result = fault.expected is not NOTHING and not lists and fault.found is NOTHING
    expects_a_result |= fault.found is None
    if call.result is NOTHING or (call.result is None and not expects_a_result):
        return lists
    return {"Returned": call.result} | lists


def _comparison(found: object, wanted: object, show: Show) -> Picture:
    """Draw the expected value and say where it differs. If it looks the same, only say so."""
    places = differences(found, wanted, lambda value: f"`{show(value).text}`")
    if show(found).text == show(wanted).text:
        places = places or differences(found, wanted, kind_of)
        return caption(summary(places) if places else "")

    row = labelled("Expected", show(wanted, found))
    return row + caption(summary(places) if places[0].place else "")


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
        if isinstance(argument, list | dict | tuple | str):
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
