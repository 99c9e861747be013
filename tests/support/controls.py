"""Work a widget as a user does: by its controls, and by what a notebook shows of it."""

from ipywidgets import IntSlider


def control(widget, description):
    [found] = [each for each in widget.children[0].children if each.description == description]
    return found


def slider(widget):
    [found] = [each for each in widget.children[0].children if isinstance(each, IntSlider)]
    return found


def shown(widget, step=None):
    """The picture as text, after moving to this step."""
    if step is not None:
        slider(widget).value = step
    return widget._repr_mimebundle_()["text/plain"]


def html(widget):
    """The live picture, which a saved notebook must show too."""
    live = widget.children[-1].value
    assert widget._repr_mimebundle_()["text/html"].endswith(live)
    return live
