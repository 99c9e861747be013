"""Lesson 04's slider, which is judged by moving it, and reading what it then shows."""

import re
from collections import Counter
from typing import Any

from ipywidgets import Widget
from ipywidgets.widgets import widget

from cardlib.checks.card_bench import CardBench
from cardlib.checks.lessons.exercises import totals_for
from cardlib.harness import Fault, NotStarted, Snapshot, part


@part("The slider", needs=["points_table"])
def slider(bench: CardBench) -> None:
    """A slider offers the seeds from 0 to 100, and shows `points_table` for the seed it is at."""
    _expect_its_line_to_be_there(bench.lookup("_ih") or [])
    controls = _latest_controls(bench.find("points_table"))
    control = _seed_slider(controls)
    bench.guard.output.listen()

    # It ends where it began. A move to where it already is would do nothing.
    others = [seed for seed in (7, 0, 100) if seed != control.value]
    for seed in [*others, control.value]:
        bench.call(f"the slider at {seed}", _move, control=control, seed=seed)
        totals = totals_for(seed)
        numbers = map(int, re.findall(r"-?\d+", bench.guard.printed))
        if Counter(totals.values()) - Counter(numbers):
            saw = f"At {seed}, the slider does not show the players' totals for that seed."
            raise bench.fault(saw, expected=totals)


def _move(control: Any, seed: int) -> None:
    """Move a slider, and print whatever that puts into other widgets."""
    before = _contents()
    control.value = seed
    for _, text in sorted(_contents() - before):
        print(text)


def _contents() -> set[Any]:
    """Collect the texts, outputs and results that the widgets hold, each with its widget's id."""
    texts = set()
    for each in _open_widgets():
        for name in ("value", "outputs", "result"):
            held = getattr(each, name, None)
            if not isinstance(held, int | None):
                texts.add((id(each), str(held)))
    return texts


def _expect_its_line_to_be_there(history: list[str]) -> None:
    """Raise NotStarted if the exercise's cell has lost its slider. The old widget stays open."""
    runs = [cell for cell in history if "import interact" in cell and "lesson.check" in cell]
    makes_one = [re.search(r"(?m)^[^#\n]*(interact\w*|observe)\(", cell) for cell in runs]
    if any(makes_one) and not makes_one[-1]:
        raise NotStarted("The exercise's cell made a slider before, but now it makes none.")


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
    if control is None:
        saw = f"This makes a `{type(controls[0]).__name__}` widget, and not a slider."
        raise Fault(saw, "`interact` makes a slider from a tuple of two numbers, in parentheses.")
    if type(control.value) is not int:
        raise Fault(f"The slider gives values such as `{control.value}`. A seed is a whole number.")

    seeds = getattr(control, "options", ()) or range(control.min, control.max + 1, control.step)
    if list(seeds) != list(range(101)):
        saw = f"The slider offers {len(seeds)} seeds, from {seeds[0]} to {seeds[-1]}."
        raise Fault(f"{saw} It should offer every seed from 0 to 100.")
    return control
