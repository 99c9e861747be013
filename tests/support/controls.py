"""Work a widget as a user does: by its controls, and by what a notebook shows of it."""

from ipywidgets import HTML, IntSlider


def widgets_in(widget):
    """Every widget that this one holds, however they are laid out."""
    for child in getattr(widget, "children", ()):
        yield child
        yield from widgets_in(child)


def _labels(widget):
    options = [option for option in getattr(widget, "options", ()) if isinstance(option, str)]
    return [getattr(widget, "description", ""), *options]


def control(widget, label):
    """The one control that shows this label, as its name or as one of its choices."""
    [found] = [each for each in widgets_in(widget) if label in _labels(each)]
    return found


def slider(widget):
    [found] = [each for each in widgets_in(widget) if isinstance(each, IntSlider)]
    return found


def canvas(widget):
    """The widget that holds the live picture, which a saved notebook must show too."""
    saved = widget._repr_mimebundle_()["text/html"]
    pages = [each for each in widgets_in(widget) if isinstance(each, HTML)]
    [found] = [page for page in pages if page.value and saved.endswith(page.value)]
    return found


def shown(widget, step=None):
    """The picture as text, after moving to this step."""
    if step is not None:
        slider(widget).value = step
    return widget._repr_mimebundle_()["text/plain"]


def html(widget):
    return canvas(widget).value
