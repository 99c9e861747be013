"""Controls above one picture, and the controls that step through a film."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from cardlib._markup import Picture, caption, code, stack

_VIEW = "application/vnd.jupyter.widget-view+json"
_ASLEEP = "This is a saved picture. To get its buttons, choose Run > Run All Cells."
# JupyterLab gives this class to a widget that was saved, and has no kernel behind it.
_WHEN_REOPENED = f"""<style>
.cardlib.jupyter-widgets-disconnected::before, .cardlib .jupyter-widgets-disconnected::before,
.cardlib.jupyter-widgets-disconnected .widget-hbox, .cardlib-asleep {{ display: none }}
.cardlib.jupyter-widgets-disconnected .cardlib-asleep {{ display: block }}
</style><b class="cardlib-asleep">{_ASLEEP}</b>"""


class Live(widgets.VBox):
    """The picture is also what a saved notebook shows."""

    _ipython_display_ = None  # ipywidgets 7 would use this, and leave out the still picture

    def __init__(
        self, controls: list[Any], watched: list[Any], draw: Callable[[], Picture]
    ) -> None:
        self._canvas, self._make_picture = widgets.HTML(), draw
        bar = widgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})
        super().__init__([bar, widgets.HTML(_WHEN_REOPENED), self._canvas])
        self.add_class("cardlib")
        for control in watched:
            control.observe(self._repaint, "value")
        self._repaint()

    def _repaint(self, _change: object = None) -> None:
        # Jupyter hides an error raised in a callback, so it goes where the picture would be.
        try:
            self._picture = self._make_picture().inside("canvas")
        except Exception as error:
            self._picture = _explain(error).inside("canvas")
        self._canvas.value = self._picture.html

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        still = caption(_ASLEEP).inside("faint").html + self._picture.html
        return {_VIEW: view, "text/html": still, "text/plain": self._picture.text}


class Stepper(Live):
    def __init__(self, frame: Callable[[int], Picture], length: int, opening: int = 0) -> None:
        last = length - 1
        slider = widgets.IntSlider(opening, max=last, readout=False)
        slider.layout = {"flex": "1 1 240px", "max_width": "480px"}
        # ipywidgets cannot give a slider's handle a name, so this box does the same job with one.
        number = widgets.BoundedIntText(opening, max=last, description="Step")
        number.style.description_width, number.layout.width = "44px", "130px"
        widgets.jslink((slider, "value"), (number, "value"))
        back = button("Back", lambda: setattr(slider, "value", slider.value - 1))
        forward = button("Forward", lambda: setattr(slider, "value", slider.value + 1))
        timer = widgets.Play(opening, max=last, interval=1200, show_repeat=False)
        widgets.jslink((timer, "value"), (slider, "value"))
        play = [timer]
        if timer.has_trait("playing"):  # its own buttons are icons, which have no names
            play.append(widgets.ToggleButton(description="Play", layout={"width": "90px"}))
            widgets.jslink((play[1], "value"), (timer, "playing"))
            play[1].observe(_name_the_toggle, "value")
            timer.layout.display = "none"
        controls = [back, forward, *play, number, slider]
        super().__init__(controls, [slider], lambda: frame(slider.value))


def button(label: str, action: Callable[[], None]) -> Any:
    made = widgets.Button(description=label, layout={"width": "90px"})
    made.on_click(lambda _: action())
    return made


def _name_the_toggle(change: Any) -> None:
    change.owner.description = "Pause" if change.new else "Play"


def _explain(error: Exception) -> Picture:
    """A fault in a student's code also has a status, and their lines on the way to it."""
    is_started = getattr(error, "status", "") != "not started"
    heading = "Nothing to show yet." if is_started else "Not started."
    lines = stack(map(code, getattr(error, "lines", ())))
    advice = caption("When you have changed your code, run its cell and then this one again.")
    said = caption(f"{heading} {error}") + lines + advice
    return said.inside("notice")
