"""A Jupyter server extension that saves each widget as its still picture.

A saved widget has no kernel behind it, and Jupyter would show an error in its place.
"""

import re
from typing import Any

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_NO_PICTURE = (
    "A saved notebook cannot show this widget. To get it back, choose Run > Run All Cells."
)
_IMPORTS_CARDLIB = re.compile(r"(?m)^[ \t]*(from|import) ([\w., ]*, *)?cardlib\b")


def drop_widgets(notebook: dict[str, Any]) -> None:
    """Take the live widgets out of a notebook. One that has no picture leaves a sentence."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            view = data.pop(WIDGET_MIME_TYPE, None)
            if view and "text/html" not in data:
                data["text/plain"] = _NO_PICTURE


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Drop the widgets from a notebook that imports cardlib, and leave any other file alone."""
    if model.get("type") != "notebook":
        return
    notebook = model["content"]
    sources = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if any(map(_IMPORTS_CARDLIB.search, sources)):
        drop_widgets(notebook)


def _load_jupyter_server_extension(server: Any) -> None:
    """Add the hook to any others. If a hook fails, Jupyter logs that and still saves the file."""
    server.contents_manager.register_pre_save_hook(before_saving)
