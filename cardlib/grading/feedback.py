"""A student's page of feedback. It needs no other file, and runs no script."""

import re
from collections.abc import Iterator
from html import escape
from itertools import count

from cardlib.checks import Report
from cardlib.drawing import prose
from cardlib.grading.gradebook import Row
from cardlib.grading.job import Outcome
from cardlib.grading.roster import Student

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 780px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.6em }
code, pre { background: #8882; border-radius: 4px; padding: 1px 4px }
pre, blockquote { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; padding: 8px 12px }
blockquote { border-left: 3px solid #888 }
</style>
"""
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def page_names(students: list[Student]) -> Iterator[str]:
    """A different file name for each student, even where the disk ignores letter case."""
    taken = set()
    for student in students:
        words = dict.fromkeys(filter(None, (student.name[:50], student.id[:20])))
        stem = re.sub(r"[^\w \-]", "_", "_".join(words)).strip() or "student"
        stem += "_" * bool(_RESERVED_ON_WINDOWS.fullmatch(stem))
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield f"{name}.html"


def feedback_page(row: Row, outcome: Outcome, reflection: str) -> str:
    student = escape(row.student)
    page = [f"{_HEAD}<title>Feedback for {student}</title>", f"<h1>{student}</h1>"]
    page.append(f"<p><code>{escape(row.file)}</code> {escape(row.note)}</p>")
    if outcome.results:
        page.append(Report(outcome.results)._repr_html_())
    else:
        page.append("<p><b>This has no mark yet.</b> Please talk to your instructor.</p>")
    if outcome.accidents:
        page.append("<h2>Code that did not run</h2><p>We went on past each of these.</p>")
    for cell, code, what in outcome.accidents:
        page.append(f"<p><b>{escape(cell)}.</b> {prose(what)}</p><pre>{escape(code)}</pre>")
    page.append("<h2>Your reflection</h2>")
    page.append(f"<blockquote>{escape(reflection) or 'None was found.'}</blockquote>")
    return "\n".join(page) + "\n</html>\n"
