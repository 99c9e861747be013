"""Lay out a failed call: what went in, what came back, what should have, and what it printed."""

import inspect
from collections.abc import Callable
from contextlib import suppress

from cardlib._describing import shorten
from cardlib._markup import Picture, code, labelled, stack
from cardlib.harness.calls import NOTHING, Call
from cardlib.harness.faults import Fault

# Anything longer gets a row of its own, under its parameter's name.
LONGEST_INLINE = 24


def evidence(fault: Fault, call: Call | None, show: Callable[[object], Picture]) -> Picture:
    rows: list[tuple[str, Picture]] = []
    if call:
        rows += _call_rows(call, show)
        expects_a_result = fault.expected is not NOTHING and not call.changed
        is_telling = call.result is not None or expects_a_result
        if call.result is not NOTHING and is_telling:
            rows.append(("Returned", show(call.result)))
        rows += [(f"{_parameters(call)[at]}, after", show(call.given[at])) for at in call.changed]
    picture = stack(labelled(*row) for row in rows) + expected(fault, show)
    if call and call.printed.strip():
        picture += labelled("Printed", code(excerpt(call.printed)))
    return picture


def expected(fault: Fault, show: Callable[[object], Picture]) -> Picture:
    return Picture() if fault.expected is NOTHING else labelled("Expected", show(fault.expected))


def excerpt(printed: str, first: int = 16, last: int = 4) -> str:
    lines = printed.rstrip().splitlines()
    if len(lines) > first + last + 1:
        lines[first:-last] = [f"… {len(lines) - first - last:,} more lines"]
    return "\n".join(shorten(line, 300) for line in lines)


def _call_rows(call: Call, show: Callable[[object], Picture]) -> list[tuple[str, Picture]]:
    words, rows = [], []
    for name, argument in zip(_parameters(call), call.arguments, strict=False):
        picture = show(argument)
        is_short = len(picture.text) <= LONGEST_INLINE and not isinstance(argument, list)
        words.append(picture.text if is_short else name)
        # Only lists were copied, so we cannot show how any other object was before the call.
        if not is_short and (isinstance(argument, list | dict) or "\n" not in picture.text):
            rows.append((name, picture))
    # A name such as `card.points` is a whole expression already.
    text = f"{call.name}({', '.join(words)})" if call.name.isidentifier() else call.name
    return [("We ran", code(text)), *rows]


def _parameters(call: Call) -> list[str]:
    names = []
    with suppress(TypeError, ValueError):
        names = list(inspect.signature(call.function).parameters)
    return names + [f"argument_{at + 1}" for at in range(len(names), len(call.arguments))]
