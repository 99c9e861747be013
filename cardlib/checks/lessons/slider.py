"""Lesson 04's slider, which is judged by what it shows for each seed."""

import re
from collections import Counter
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.checks.lessons.exercises import totals_for
from cardlib.harness import Advice, Fault, NotStarted, part
from cardlib.harness.snapshot import Snapshot


@part("The slider", needs=["points_table"])
def slider(bench: CardBench) -> None:
    """`interact` puts `points_table` under a slider for the seeds from 0 to 100."""
    widget = _latest_widget(bench.find("points_table"))
    control = _seed_control(widget)

    # The function is called as the slider would call it, so that nothing on the page moves.
    bench.guard.protect(widget.f)
    bench.guard.output.listen()
    settings = {each._kwarg: each.get_interact_value() for each in widget.kwargs_widgets}
    for seed in (7, 0, 100):
        settings[control._kwarg] = seed
        result = bench.call(f"the slider at {seed}", _show, function=widget.f, settings=settings)
        totals = totals_for(seed)
        numbers = map(int, re.findall(r"-?\d+", bench.guard.printed))
        if Counter(totals.values()) - Counter(numbers):
            saw = f"At {seed}, the slider does not show the players' totals for that seed."
            raise bench.fault(saw, expected=totals)

    if result is not None and not widget.auto_display:
        raise Advice("`interactive` does not show what a function returns, but `interact` does.")


def _show(function: Any, settings: dict[str, Any]) -> object:
    """Call a slider's function, and display and return its result."""
    from IPython.display import display

    result = function(**settings)
    if result is not None:
        display(result)
    return result


def _latest_widget(points_table: object) -> Any:
    """Find the latest widget from `interact` whose function uses this notebook's points_table."""
    from ipywidgets import interactive
    from ipywidgets.widgets import widget as base

    notebook = _homes(points_table)
    # Every open widget, oldest first. Version 7 keeps them in the class.
    made = base._instances if hasattr(base, "_instances") else base.Widget.widgets
    for widget in reversed(list(made.values())):
        if isinstance(widget, interactive) and _homes(getattr(widget, "f", None)) & notebook:
            return widget
    raise NotStarted("`interact` has not made a slider for your `points_table` yet.")


def _homes(function: object) -> set[int]:
    """Identify each notebook whose points_table, as it is now or as it was, this leads to."""
    reach = Snapshot()
    reach.add(function)
    return {
        id(thing.__globals__)
        for thing in reach.things.values()
        if getattr(getattr(thing, "__code__", None), "co_name", "") == "points_table"
    }


def _seed_control(widget: Any) -> Any:
    """Return the widget's slider. Raise a Fault unless it offers each seed from 0 to 100."""
    controls = widget.kwargs_widgets
    control = next((each for each in controls if "Slider" in type(each).__name__), None)
    if control is None and any(hasattr(each, "options") for each in controls):
        cause = "`interact` makes a slider from a tuple of two numbers, in round brackets."
        raise Fault("This is a menu, and not a slider.", cause)
    if control is None:
        raise Fault("`interact` was not given a range of seeds, so there is no slider.")
    if type(control.value) is not int:
        raise Fault(f"The slider gives values such as `{control.value}`. A seed is a whole number.")

    seeds = getattr(control, "options", ()) or range(control.min, control.max + 1, control.step)
    if list(seeds) != list(range(101)):
        saw = f"The slider offers {len(seeds)} seeds, from {seeds[0]} to {seeds[-1]}."
        raise Fault(f"{saw} It should offer every seed from 0 to 100.")
    return control
