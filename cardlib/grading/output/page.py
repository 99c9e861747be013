"""A student's feedback. As a page, it needs no other file and runs no script."""

from html import escape

from cardlib._markup import Picture, caption, code, element, stack
from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.hand_marks import ADJUSTMENT, WHOLE_MARK
from cardlib.grading.marks.marking import MarkedFile
from cardlib.grading.run.job import Outcome
from cardlib.harness import Report, Rubric, excerpt

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; -webkit-print-color-adjust: exact; print-color-adjust: exact }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 780px; margin: 2em auto; padding: 0 1em }
body { overflow-wrap: anywhere }
h2 { break-after: avoid }
code { background: #8882; border-radius: 4px; padding: 1px 4px }
</style>
"""


def report_of(outcome: Outcome) -> Picture:
    """Show the checker's report with every reason open, and the code that did not run."""
    if not outcome.results:
        return caption(f"The checker could not mark this. {outcome.reason}")
    report = Report(outcome.results).picture(all_open=True)
    if outcome.failed_statements:
        report += _heading("Code that did not run") + caption("We went on past each of these.")
    for failed in outcome.failed_statements:
        report += caption(f"{failed.cell}. {failed.what}") + code(failed.code).inside("box")
    return report


def marks_explained(row: Row, outcome: Outcome, rubric: Rubric) -> Picture:
    """Show the marks and their reasons. The row's note is left out: it can name classmates."""
    hand_marks = row.hand_marks
    top = Picture()
    if row.score is None:
        top = _heading("This has no mark yet") + caption("Please talk to your instructor.")
    elif hand_marks.marks or rubric.by_hand or hand_marks.total is not None:
        so_far = " so far" if row.still_to_mark or row.unconfirmed else ""
        top = _heading(f"Your mark{so_far}: {row.score} of {rubric.max_score}")

    most = {**rubric.marks, **rubric.by_hand}
    lines = []
    for part in dict.fromkeys((*most, ADJUSTMENT, WHOLE_MARK, "")):
        title = rubric.parts[part].title if part in rubric.marks else part.capitalize() or "Comment"
        said = [comment for about, comment in hand_marks.comments if about == part]
        if mark := _hand_mark(part, row, outcome, most):
            said.insert(0, mark)
        if said:
            lines.append(caption(f"{title}: {' '.join(said)}").inside("lines-kept"))
    if lines:
        top += stack(lines) + _heading("The checker's report")
    return top + report_of(outcome)


def _hand_mark(part: str, row: Row, outcome: Outcome, most: dict[str, float]) -> str:
    """Say what a marker gave for a part, or has still to give. It is "" for any other part."""
    total = row.hand_marks.total
    if part in row.still_to_mark:
        return f"still to be marked, out of {most[part]}."
    if part == WHOLE_MARK and total is not None:
        return f"{total}, given by a marker in place of the sum of the parts."
    if part not in row.hand_marks.marks:
        return ""
    if part == ADJUSTMENT:
        return f"{row.marks[part]:+}."
    instead = f", in place of the checker's {outcome.marks[part]}" if part in outcome.marks else ""
    return f"{row.marks[part]} of {most[part]}{instead}."


def feedback_page(row: Row, body: Picture, marked: MarkedFile) -> str:
    """Make a student's page of HTML: `body`, which explains the marks, and then their work."""
    student = escape(row.student.label)
    late = " Late." if row.upload.is_late else ""
    if marked.answers:
        texts = [Picture(escape(text)).inside("lines-kept box") for text in marked.writing]
        body += _heading("What you wrote in text cells")
        body += stack(texts or [caption("We found no answer in a text cell.")])
        if printed := excerpt(marked.outcome.printed, first=400, last=20):
            body += _heading("One run of your program") + _listing(printed)
        body += _heading("Your code") + _listing(marked.answers)
    return (
        f'{_HEAD}<title>Feedback for {student}</title>\n<h1 dir="auto">{student}</h1>\n'
        f"<p><code>{escape(row.upload.name)}</code>{late}</p>\n{body.html}\n</html>\n"
    )


def _listing(text: str) -> Picture:
    return Picture(element("code box", escape(text), tag="pre"))


def _heading(text: str) -> Picture:
    return Picture(f"<h2>{escape(text)}</h2>", f"\n{text}")
