"""Feedback in the form that an LMS's bulk upload takes."""

import json
import re
from contextlib import suppress
from importlib.util import decode_source
from uuid import uuid4

from cardlib._markup import Picture
from cardlib.grading.download.layouts import CANVAS, MOODLE, moodle_folder
from cardlib.grading.download.submission import EARLIER_FEEDBACK
from cardlib.grading.marks.gradebook import Row

_UNREADABLE = (ValueError, SyntaxError, LookupError, AttributeError, TypeError, RecursionError)


def lms_feedback(layout: str, row: Row, feedback: Picture, page: str) -> tuple[str, str] | None:
    """Make a student's file for feedback.zip: its name and content. None if there can be none."""
    file = row.upload.file
    folder = moodle_folder(file)
    if layout == MOODLE and folder:
        return f"{folder}/feedback.html", page
    if layout == CANVAS and row.student.id and file.is_code:
        # Canvas hands a file back under its original name, so it must be of the same type.
        add = _to_a_script if file.path.suffix.lower() == ".py" else _to_a_notebook
        with suppress(*_UNREADABLE):  # marking it has already said what is wrong with it
            return file.path.name, add(feedback, file.read())
    return None


def _to_a_script(feedback: Picture, content: bytes) -> str:
    """Put the feedback at the top of a script, as comments, in place of any earlier feedback."""
    comments = "".join(f"# {line}".rstrip() + "\n" for line in feedback.text.strip().splitlines())
    return f"# Feedback\n#\n{comments}\n" + EARLIER_FEEDBACK.sub("", decode_source(content))


def _to_a_notebook(feedback: Picture, content: bytes) -> str:
    """Put the feedback in a notebook's first cell, in place of any earlier feedback."""
    notebook = json.loads(content)
    # On one line and with these signs as entities, Markdown finds nothing in it to interpret.
    html = re.sub(r"[\r\n$\\`]", lambda sign: f"&#{ord(sign[0])};", feedback.html)
    cell = {"cell_type": "markdown", "metadata": {}, "source": f"# Feedback\n\n<div>{html}</div>"}
    if notebook.get("nbformat_minor", 0) >= 5:
        cell["id"] = f"feedback-{uuid4().hex}"

    for old in notebook["cells"].copy():
        text = "".join(old["source"]) if old["cell_type"] == "markdown" else ""
        if EARLIER_FEEDBACK.match(text):
            old["source"] = EARLIER_FEEDBACK.sub("", text)  # they may have written under it
            if not old["source"]:
                notebook["cells"].remove(old)
    notebook["cells"].insert(0, cell)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
