"""A Jupyter server extension that saves each widget as its still picture.

Unless its state is saved too, a widget has nothing behind it, and Jupyter would show an error.
"""

import re
from typing import Any

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"
_NO_PICTURE = "A saved notebook cannot show this widget. To get it back, run the cell again."
_IMPORTS_CARDLIB = re.compile(r"(?m)^[ \t]*(from|import) ([\w., ]*, *)?cardlib\b")


def drop_widgets(notebook: dict[str, Any]) -> None:
    """Take out each widget whose state is not saved. One that has no picture leaves a sentence."""
    saved = notebook["metadata"].get("widgets", {}).get(_STATE_MIME_TYPE, {}).get("state", ())
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET_MIME_TYPE in data and data[WIDGET_MIME_TYPE]["model_id"] not in saved:
                del data[WIDGET_MIME_TYPE]
                if data.keys() <= {"text/plain"}:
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
    """Add the hook. If a hook fails, Jupyter logs that and still saves the file."""
    # Once every extension has loaded, since one such as Jupytext replaces the contents manager.
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(before_saving)
    )
