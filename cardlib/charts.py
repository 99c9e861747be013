"""The shuffle heatmap and a bar chart, as HTML with inline styles."""

from bisect import bisect
from html import escape
from itertools import groupby
from typing import Any

from cardlib.fairness import Tally
from cardlib.harness.markup import Picture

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


def draw_heatmap(tally: Tally) -> Picture:
    """Where each card started against where it ended."""
    size = len(tally.counts)
    expected = tally.trials / size
    rows = []
    for counts in tally.counts:
        shades = groupby(_COLOURS[bisect(_EDGES, count / expected)] for count in counts)
        cells = "".join(
            f'<i style="width:{6 * len(list(run))}px;background:{shade}"></i>'
            for shade, run in shades
        )
        rows.append(f'<div style="display:flex;height:6px">{cells}</div>')
    legend = "".join(
        f'<div><i style="display:inline-block;width:22px;height:12px;border:1px solid #888;'
        f'margin-right:6px;background:{colour}"></i>{label}</div>'
        for colour, label in zip(_COLOURS[::-1], _LABELS[::-1], strict=True)
    )
    spread = "display:flex;justify-content:space-between"
    html = (
        '<div style="display:flex;flex-wrap:wrap;gap:8px;font-size:13px;line-height:20px">'
        f'<div style="{spread};flex-direction:column;height:{6 * size}px;text-align:right">'
        f"<span>0</span><b>Slot<br>before</b><span>{size - 1}</span></div>"
        f'<div><div style="border:1px solid #888">{"".join(rows)}</div><div style="{spread}">'
        f"<span>0</span><b>Slot after the shuffle</b><span>{size - 1}</span></div></div>"
        '<div style="margin-left:12px"><b>How often, compared with a fair shuffle</b>'
        f"{legend}<br>Scattered dots are chance.<br>A band, a line or a corner is bias.</div></div>"
    )
    return Picture(html)


def draw_bars(values: Any, title: str) -> Picture:
    """One bar for each label of a dictionary or a pandas Series of numbers from 0 up."""
    pairs = [(str(label), float(value)) for label, value in values.items()]
    longest = max((value for _, value in pairs), default=0) or 1
    width = max((len(label) for label, _ in pairs), default=0) * 8 + 8
    bars = "".join(
        '<div style="display:flex;align-items:center;gap:8px;line-height:22px">'
        f'<span style="width:{width}px;text-align:right">{escape(label)}</span>'
        f'<i style="width:{round(360 * value / longest)}px;height:14px;background:#3d86c6"></i>'
        f"{value:g}</div>"
        for label, value in pairs
    )
    text = "\n".join([title, *(f"{label}: {value:g}" for label, value in pairs)])
    return Picture(f"<div><b>{escape(title)}</b>{bars}</div>", text)
