"""Feedback in the form that an LMS's bulk upload takes."""

import json
import re
from collections.abc import Callable
from importlib.util import decode_source

from cardlib.grading.gradebook import Row
from cardlib.grading.layouts import CANVAS, MOODLE, moodle_folder
from cardlib.harness.markup import Picture

# From a row, its feedback and its page: a name in the zip, and the content.
Packer = Callable[[Row, Picture, str], tuple[str, str] | None]


def _for_moodle(row: Row, _: Picture, page: str) -> tuple[str, str] | None:
    folder = moodle_folder(row.upload.file)
    return (f"{folder}/feedback.html", page) if folder else None


def _for_canvas(row: Row, feedback: Picture, _: str) -> tuple[str, str] | None:
    """Canvas hands a file back under its original name, so it must be of the same type."""
    file = row.upload.file
    if not (row.student.id and file.is_code):
        return None
    try:
        if file.path.suffix.lower() == ".py":
            comments = "".join(
                f"# {line}".rstrip() + "\n" for line in feedback.text.strip().splitlines()
            )
            return file.path.name, f"# Feedback\n#\n{comments}\n{decode_source(file.read())}"
        notebook = json.loads(file.read())
        # On one line and with these signs as entities, Markdown finds nothing in it to interpret.
        html = re.sub(r"[\r\n$\\`]", lambda sign: f"&#{ord(sign[0])};", feedback.html)
        cell = {
            "cell_type": "markdown",
            "metadata": {},
            "source": f"# Feedback\n\n<div>{html}</div>",
        }
        if notebook.get("nbformat_minor", 0) >= 5:
            cell["id"] = "cardlib-feedback"
        notebook["cells"].insert(0, cell)
    except (ValueError, SyntaxError, LookupError, AttributeError, TypeError, RecursionError):
        return None  # marking it has already said what is wrong with it
    return file.path.name, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


PACKERS: dict[str, Packer] = {CANVAS: _for_canvas, MOODLE: _for_moodle}
