"""A student's feedback. As a page, it needs no other file and runs no script."""

from html import escape

from cardlib._markup import Picture, caption, code, element, stack
from cardlib.grading.marks.gradebook import Row
from cardlib.grading.marks.hand_marks import ADJUSTMENT, WHOLE_MARK, HandMarks
from cardlib.grading.marks.marking import Marked
from cardlib.grading.run.job import Outcome
from cardlib.harness import Report, Rubric
from cardlib.harness.evidence import excerpt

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
    """The checker's report with every reason open, and the code that did not run."""
    if not outcome.results:
        return caption(f"The checker could not mark this. {outcome.reason}")
    report = Report(outcome.results).picture(all_open=True)
    if outcome.failed_statements:
        report += _heading("Code that did not run") + caption("We went on past each of these.")
    for failed_statement in outcome.failed_statements:
        report += caption(f"{failed_statement.cell}. {failed_statement.what}") + code(
            failed_statement.code
        ).inside("box")
    return report


def marks_explained(row: Row, outcome: Outcome, hand: HandMarks, rubric: Rubric) -> Picture:
    """The marks and their reasons. The row's note is left out, since it can name classmates."""
    most = {**rubric.marks, **rubric.by_hand}
    if row.score is None:
        top = _heading("This has no mark yet") + caption("Please talk to your instructor.")
    elif hand.marks or rubric.by_hand or hand.total is not None:
        so_far = " so far" if row.still_to_mark else ""
        top = _heading(f"Your mark{so_far}: {row.score} of {rubric.max_score}")
    else:
        top = Picture()
    lines = []
    for part in dict.fromkeys((*most, ADJUSTMENT, WHOLE_MARK, "")):
        title = rubric.parts[part].title if part in rubric.marks else part.capitalize() or "Comment"
        said = [comment for about, comment in hand.comments if about == part]
        if part in row.still_to_mark:
            said.insert(0, f"still to be marked, out of {most[part]}.")
        elif part == ADJUSTMENT and part in hand.marks:
            said.insert(0, f"{hand.marks[part]:+}.")
        elif part == WHOLE_MARK and hand.total is not None:
            said.insert(0, f"{hand.total}, given by a marker in place of the sum of the parts.")
        elif part in hand.marks:
            ours = outcome.marks.get(part)
            instead = "" if ours is None else f", in place of the checker's {ours}"
            said.insert(0, f"{hand.marks[part]} of {most[part]}{instead}.")
        if said:
            lines.append(caption(f"{title}: {' '.join(said)}").inside("lines-kept"))
    if lines:
        top += stack(lines) + _heading("The checker's report")
    return top + report_of(outcome)


def feedback_page(row: Row, marks: Picture, marked: Marked) -> str:
    student = escape(row.student.label)
    late = " Late." if row.upload.is_late else ""
    body = marks
    if marked.answers:
        texts = [Picture(escape(text)).inside("lines-kept box") for text in marked.writing]
        body += _heading("What you wrote in text cells")
        body += stack(texts or [caption("We found no text cell that you wrote or changed.")])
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
