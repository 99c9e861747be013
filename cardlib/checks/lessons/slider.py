"""Lesson 04's slider, which is judged by moving it, and reading what it then shows."""

import re
from collections import Counter
from typing import Any

from ipywidgets import Output, Widget
from ipywidgets.widgets import interaction, widget

from cardlib.checks.card_bench import CardBench
from cardlib.checks.lessons.exercises import totals_for
from cardlib.harness import Advice, Fault, NotStarted, part
from cardlib.harness.snapshot import Snapshot


@part("The slider", needs=["points_table"])
def slider(bench: CardBench) -> None:
    """A slider offers the seeds from 0 to 100, and shows `points_table` for the seed it is at."""
    controls = _latest_controls(bench.find("points_table"))
    control = _seed_slider(controls)
    _keep_the_page_still(bench, control)
    bench.guard.output.listen()

    # Moving a slider to where it already is would do nothing, so that seed comes last.
    for seed in sorted((7, 0, 100), key=lambda seed: seed == control.value):
        bench.call(f"the slider at {seed}", _move, control=control, seed=seed)
        totals = totals_for(seed)
        numbers = map(int, re.findall(r"-?\d+", bench.guard.printed))
        if Counter(totals.values()) - Counter(numbers):
            saw = f"At {seed}, the slider does not show the players' totals for that seed."
            raise bench.fault(saw, expected=totals)

    for each in _open_widgets():
        is_its_panel = control in getattr(each, "kwargs_widgets", ())
        if is_its_panel and each.result is not None and not each.auto_display:
            raise Advice("`interactive` does not show a function's result, but `interact` does.")


def _move(control: Any, seed: int) -> None:
    """Move a slider, and print whatever that puts into other widgets."""
    before = _contents()
    control.value = seed
    print(*sorted(_contents() - before), sep="\n", end="")


def _contents() -> set[str]:
    """Collect the texts, outputs and results that the widgets hold."""
    texts = set()
    for each in _open_widgets():
        for name in ("value", "outputs", "result"):
            held = getattr(each, name, None)
            if not isinstance(held, int | None):
                texts.add(str(held))
    return texts


def _keep_the_page_still(bench: CardBench, control: Any) -> None:
    """Until the check ends, hide all changes from the page. Afterwards they are undone."""
    patches = bench.guard.patches
    patches.put(Widget, "_send", lambda *_, **__: None)
    # Both an Output and `interact` would catch an error, and show it themselves.
    patches.put(Output, "__enter__", lambda _: None)
    patches.put(Output, "__exit__", lambda *_: None)
    patches.put(interaction, "get_ipython", _raise_it_again)
    patches.cover(vars(interaction))

    bench.guard.protect(_listeners(control))
    for each in _open_widgets():
        bench.guard.protect(vars(each), each._trait_values)


def _raise_it_again() -> None:
    """Raise the error that is being handled. `interact` asks for IPython only to show one."""
    raise


def _open_widgets() -> list[Any]:
    """List every open widget, newest first. Version 7 keeps them in the class."""
    made = widget._instances if hasattr(widget, "_instances") else Widget.widgets
    return list(reversed(made.values()))


def _listeners(control: Any) -> list[object]:
    """List what runs when a control moves, with the functions that ipywidgets calls from there."""
    found = []
    for by_kind in control._trait_notifiers.values():
        for listener in by_kind.get("change", ()):
            panel = getattr(listener, "__self__", None)
            found += [listener, getattr(panel, "f", None), getattr(listener, "__closure__", None)]
    return found


def _latest_controls(points_table: object) -> list[Any]:
    """Find the newest control that leads to this notebook's points_table, and those beside it."""
    notebook = _homes(points_table)
    controls = [each for each in _open_widgets() if _homes(_listeners(each)) & notebook]
    if not controls:
        raise NotStarted("There is no slider yet that calls your `points_table` when it moves.")
    return [each for each in controls if _listeners(each) == _listeners(controls[0])]


def _homes(start: object) -> set[int]:
    """Identify each notebook whose points_table, as it is now or as it was, this leads to."""
    reach = Snapshot()
    reach.add(start)
    return {
        id(thing.__globals__)
        for thing in reach.things.values()
        if getattr(getattr(thing, "__code__", None), "co_name", "") == "points_table"
    }


def _seed_slider(controls: list[Any]) -> Any:
    """Return the first slider. Raise a Fault unless it offers each seed from 0 to 100."""
    control = next((each for each in controls[::-1] if "Slider" in type(each).__name__), None)
    if control is None and any(hasattr(each, "options") for each in controls):
        cause = "`interact` makes a slider from a tuple of two numbers, in round brackets."
        raise Fault("This is a menu, and not a slider.", cause)
    if control is None:
        raise Fault(f"This makes a `{type(controls[0]).__name__}` widget, and not a slider.")
    if type(control.value) is not int:
        raise Fault(f"The slider gives values such as `{control.value}`. A seed is a whole number.")

    seeds = getattr(control, "options", ()) or range(control.min, control.max + 1, control.step)
    if list(seeds) != list(range(101)):
        saw = f"The slider offers {len(seeds)} seeds, from {seeds[0]} to {seeds[-1]}."
        raise Fault(f"{saw} It should offer every seed from 0 to 100.")
    return control
