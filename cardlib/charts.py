"""The shuffle heatmap and a bar chart."""

from bisect import bisect
from html import escape
from itertools import groupby
from typing import Any

from cardlib._markup import Picture, element

__all__ = ["draw_bars"]

# ColorBrewer's purple-to-orange scale, which stays readable with any common colour blindness.
_COLOURS = ("#542788", "#998ec3", "#d8daeb", "#f7f7f7", "#fee0b6", "#f1a340", "#b35806")
_EDGES = (0.5, 0.75, 0.9, 1.1, 1.25, 1.5)
_LABELS = (
    "under 50%: too rare",
    "50 to 75%",
    "75 to 90%",
    "90 to 110%: as expected",
    "110 to 125%",
    "125 to 150%",
    "over 150%: too common",
)


def draw_heatmap(counts: list[list[int]]) -> Picture:
    """`counts[before][after]` is how often a shuffle took a card from one slot to the other."""
    expected, squares = sum(counts[0]) / len(counts), ""
    for row in counts:
        shades = groupby(_COLOURS[bisect(_EDGES, count / expected)] for count in row)
        runs = [element("", width=f"{6 * len(list(run))}px", background=of) for of, run in shades]
        squares += element("heat-row", "".join(runs))
    legend = "<b>How often, compared with a fair shuffle</b><br>"
    for colour, label in zip(_COLOURS[::-1], _LABELS[::-1], strict=True):
        legend += element("swatch framed", background=colour) + f"{label}<br>"
    legend += "<br>Scattered dots are chance.<br>A band, a line or a corner is bias."
    axis = f"<span>0</span><b>{{}}</b><span>{len(counts) - 1}</span>"
    side = element(
        "axis upright right", axis.format("Slot<br>before"), height=f"{6 * len(counts)}px"
    )
    plot = element("framed", squares) + element("axis", axis.format("Slot after the shuffle"))
    return Picture(f"{side}<div>{plot}</div>{element('apart', legend)}").inside("heatmap")


def draw_bars(values: Any, title: str) -> Picture:
    """One bar for each label of a dictionary or a pandas Series of numbers from 0 up."""
    pairs = [(str(label), float(value)) for label, value in values.items()]
    longest = max((value for _, value in pairs), default=0) or 1
    width = max((len(label) for label, _ in pairs), default=0) * 8 + 8
    bars = ""
    for label, value in pairs:
        name = element("right", escape(label), tag="span", width=f"{width}px")
        bar = element("bar", tag="i", width=f"{round(360 * value / longest)}px")
        bars += element("bar-row", f"{name}{bar}{value:g}")
    text = "\n".join([title, *(f"{label}: {value:g}" for label, value in pairs)])
    return Picture(f"<div><b>{escape(title)}</b>{bars}</div>", text)
