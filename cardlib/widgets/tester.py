"""The shuffle tester."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from cardlib._markup import Picture, caption
from cardlib.charts import draw_heatmap
from cardlib.checks.assignment.shuffle_runner import measure
from cardlib.widgets.live import Live


class ShuffleTester(Live):
    """Runs the chosen shuffle many times, and shows a verdict and a heatmap."""

    def __init__(self, shuffles: Mapping[str, Callable[..., Any]]) -> None:
        self._shuffles = dict(shuffles)
        self._choice = widgets.Dropdown(options=list(shuffles), description="Shuffle")
        self._trials = widgets.Dropdown(
            options=[(f"{trials:,}", trials) for trials in (500, 5_000, 20_000)],
            value=5_000,
            description="Times",
            layout={"width": "190px"},
        )
        controls = [self._choice, self._trials]
        super().__init__(controls, watched=controls)

    def _draw(self) -> Picture:
        name = f"“{self._choice.value}”"
        trials = self._trials.value

        # The last verdict must not stand under the new name. The height keeps the page still.
        waiting = caption(f"Running {name} {trials:,} times…")
        self._canvas.value = waiting.inside("", height="366px").html

        tally = measure(self._shuffles[self._choice.value], trials)
        return caption(tally.verdict(name)) + draw_heatmap(tally.counts)
