"""Controls above one picture, and the controls that step through a series of pictures."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from cardlib._markup import Picture, caption, code, stack
from cardlib.deck import checked_seed
from cardlib.widgets.saving import WIDGET_MIME_TYPE

# A browser's number box silently rounds anything much longer.
LARGEST_SEED = 999_999_999_999_999

_SAVED_NOTICE = (
    "This is a saved picture of what the cell showed first. "
    "Its buttons appear when you run the cell, after those above it."
)
# A screen reader announces changes only in a live region that stays on the page. A widget's own
# element stays, but ipywidgets cannot give it a role, so an image that fails to load does that.
_MAKE_LIVE = """<img hidden src="" onerror="this.parentNode?.setAttribute('role', 'status')">"""


class Live(widgets.VBox):
    """A row of controls above a picture, which is drawn again when a `watched` one changes.

    A subclass makes the picture in `_draw`. It is also what a saved notebook shows.
    A screen reader announces its first line.
    """

    _ipython_display_ = None  # ipywidgets 7 would use this, and leave out the still picture

    def __init__(self, controls: list[Any], watched: list[Any]) -> None:
        self._canvas = widgets.HTML()
        self._status = widgets.HTML()
        bar = widgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})
        super().__init__([bar, self._status, self._canvas])
        for control in watched:
            control.observe(self._repaint, "value")
        self._repaint()

    def _repaint(self, _change: object = None) -> None:
        # Jupyter hides an error raised in a callback, so it goes where the picture would be.
        try:
            picture = self._draw()
        except Exception as error:
            picture = _explain(error)
        self._picture = picture.inside("canvas")
        self._canvas.value = self._picture.html

        first_line, _, _ = picture.text.partition("\n")
        self._status.value = _MAKE_LIVE + caption(first_line).inside("unseen").html

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """Give Jupyter the widget, and a still picture for where no kernel runs."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        still = caption(_SAVED_NOTICE).inside("faint").html + self._picture.html
        return {WIDGET_MIME_TYPE: view, "text/html": still, "text/plain": self._picture.text}


class Stepper(Live):
    """Shows one of `length` frames, starting at `opening`, with controls to move among them."""

    def __init__(self, frame: Callable[[int], Picture], length: int, opening: int = 0) -> None:
        last = length - 1
        slider = widgets.IntSlider(opening, max=last, readout=False)
        slider.layout = {"flex": "1 1 240px", "max_width": "480px"}

        # ipywidgets cannot give a slider's handle a name, so this box does the same job with one.
        number = widgets.BoundedIntText(opening, max=last, description="Step")
        number.style.description_width = "44px"
        number.layout.width = "130px"
        widgets.jslink((slider, "value"), (number, "value"))

        timer = widgets.Play(opening, max=last, interval=1200, show_repeat=False)
        widgets.jslink((timer, "value"), (slider, "value"))
        controls = [
            step_button("Back", slider, -1),
            step_button("Forward", slider, 1),
            timer,
        ]
        if timer.has_trait("playing"):  # its own buttons are icons, which have no names
            toggle = widgets.ToggleButton(description="Play", layout={"width": "90px"})
            widgets.jslink((toggle, "value"), (timer, "playing"))
            toggle.observe(_name_the_toggle, "value")
            timer.layout.display = "none"
            controls.append(toggle)

        self._draw = lambda: frame(slider.value)
        super().__init__([*controls, number, slider], [slider])


def button(label: str, on_click: Callable[[Any], None]) -> Any:
    made = widgets.Button(description=label, layout={"width": "90px"})
    made.on_click(on_click)
    return made


def step_button(label: str, control: Any, step: int) -> Any:
    """A button that adds to a control's number. The control keeps it within its own bounds."""
    return button(label, lambda _: setattr(control, "value", control.value + step))


def seed_box(seed: int) -> Any:
    """A box for a seed."""
    return widgets.BoundedIntText(
        box_seed(seed),
        max=LARGEST_SEED,
        description="Seed",
        style={"description_width": "initial"},
        layout={"width": "190px"},
    )


def box_seed(seed: int) -> int:
    """Return the seed as a plain int, or refuse it if the seed's box cannot hold it."""
    if checked_seed(seed) > LARGEST_SEED:
        raise ValueError(f"the seed in this box can be at most {LARGEST_SEED:,}")
    return int(seed)


def _name_the_toggle(change: Any) -> None:
    change.owner.description = "Pause" if change.new else "Play"


def _explain(error: Exception) -> Picture:
    """A notice that says why there is no picture.

    A fault in a student's code also has a status, and their lines on the way to it.
    """
    is_started = getattr(error, "status", "") != "not started"
    heading = "Nothing to show yet." if is_started else "Not started."
    lines = stack(map(code, getattr(error, "lines", ())))
    advice = caption("When you have changed your code, run its cell and then this one again.")
    said = caption(f"{heading} {error}") + lines + advice
    return said.inside("notice")
