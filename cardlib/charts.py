"""The shuffle heatmap and a bar chart."""

from bisect import bisect
from html import escape
from itertools import groupby
from typing import Any

from cardlib._markup import Picture, element

__all__ = ["draw_bars"]

# ColorBrewer's purple-to-orange scale, which stays readable with any common colour blindness.
_LEGEND = {
    "#542788": "under 50%: too rare",
    "#998ec3": "50 to 75%",
    "#d8daeb": "75 to 90%",
    "#f7f7f7": "90 to 110%: as expected",
    "#fee0b6": "110 to 125%",
    "#f1a340": "125 to 150%",
    "#b35806": "over 150%: too common",
}
_COLOURS = list(_LEGEND)
_EDGES = (0.5, 0.75, 0.9, 1.1, 1.25, 1.5)


def draw_heatmap(counts: list[list[int]]) -> Picture:
    """Draw where a shuffle takes the cards, compared with a fair shuffle.

    `counts[before][after]` is how often it took a card from one slot to the other.
    """
    expected = sum(counts[0]) / len(counts)
    squares = ""
    for row in counts:
        # Neighbours of one colour share an element, which keeps the page small.
        runs = ""
        for colour, run in groupby(_COLOURS[bisect(_EDGES, count / expected)] for count in row):
            runs += element("", width=f"{6 * len(list(run))}px", background=colour)
        squares += element("heat-row", runs)

    legend = "<b>How often, compared with a fair shuffle</b><br>"
    for colour, label in reversed(_LEGEND.items()):
        legend += element("swatch framed", background=colour) + f"{label}<br>"
    legend += "<br>Scattered dots are chance.<br>A band, a line or a corner is bias."

    axis = f"<span>0</span><b>{{}}</b><span>{len(counts) - 1}</span>"
    side = element(
        "axis upright right", axis.format("Index<br>before"), height=f"{6 * len(counts)}px"
    )
    plot = element("framed", squares) + element("axis", axis.format("Index after the shuffle"))
    chart = element("chart shrinks", side + element("shrinks", plot))
    return Picture(chart + element("apart", legend)).inside("heatmap")


def draw_bars(values: Any, title: str) -> Picture:
    """One bar for each label of a dictionary or a pandas Series of numbers from 0 up."""
    pairs = [(str(label), float(value)) for label, value in values.items()]
    longest = max((value for _, value in pairs), default=0) or 1
    width = max((len(label) for label, _ in pairs), default=0) * 8 + 8

    bars = ""
    text = title
    for label, value in pairs:
        name = element("bar-name right", escape(label), tag="span", width=f"{width}px")
        bar = element("bar", tag="i", width=f"{value / longest:.1%}")
        bars += element("bar-row", name + element("bar-track", f"{bar}{value:g}"))
        text += f"\n{label}: {value:g}"
    return Picture(f"<div><b>{escape(title)}</b>{bars}</div>", text)
