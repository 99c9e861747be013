"""Mark one student's files, and say what a person should look at."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from cardlib.grading.download.classifier import Classifier, module_name
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.roster import Student
from cardlib.grading.download.submission import Kind, Submission, read_submission
from cardlib.grading.run.job import INTERRUPTED, Outcome
from cardlib.grading.run.supervisor import Supervisor
from cardlib.harness import AssignmentSpec, Blocked, Mismatch, tidy

MOST_UPLOADS = 25
_MAY_HOLD_CODE = re.compile(r".*\.(zip|rar|7z|tar|t?gz|(ipynb|py)\.(txt|json))", re.IGNORECASE)


class Marked(NamedTuple):
    """The file that counts."""

    upload: Upload
    outcome: Outcome
    submission: Submission = Submission([])
    answers: str = ""
    # Reasons for a person to look.
    review_reasons: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    # The text cells that the student wrote or changed.
    writing: tuple[str, ...] = ()
    mismatch: Mismatch = Mismatch()

    @property
    def fingerprint(self) -> str:
        """It changes with the student's work, and not with outputs or a file's name."""
        work = " ".join([self.answers, *self.writing]).encode("utf-8", "replace")
        if not self.answers:
            with suppress(ValueError):
                work = self.upload.file.read()
        return sha256(work).hexdigest()[:16]


def mark(
    student: Student, supervisor: Supervisor, classifier: Classifier, spec: AssignmentSpec
) -> Marked:
    uploads = student.uploads
    code = [upload for upload in uploads if upload.file.is_code]
    candidates = classifier.assignments(code) if len(code) > 1 else []
    if len(code) > 1:
        code = [upload for upload in code if classifier.kind(upload) is not Kind.LESSON]
    candidates = candidates or code
    if not 0 < len(candidates) <= MOST_UPLOADS:
        reason = f"There is no assignment as an .ipynb or .py file, only {_names(uploads)}."
        if candidates:
            reason = f"{len(candidates)} files is over the limit of {MOST_UPLOADS}."
        return Marked(
            uploads[0],
            Outcome("unreadable", reason),
            review_reasons=(reason, *student.review_reasons),
        )
    tries = [mark_file(upload, code, supervisor, spec) for upload in candidates]
    if any(tried.outcome is INTERRUPTED for tried in tries):
        return Marked(candidates[0], INTERRUPTED)
    # A zero must not hide a file that could not be marked. Ties go to the latest.
    best = max(tries, key=lambda tried: (tried.outcome.score, not tried.outcome.results))
    review_reasons = [*_review_reasons(best), *student.review_reasons]
    if len(tries) > 1:
        marks = ", ".join(
            f"{upload.name} ({outcome.score if outcome.results else outcome.status})"
            for upload, outcome, *_ in tries
        )
        review_reasons.append(
            f"The highest mark of {len(tries)} files counts. Latest first: {marks}."
        )
    used = [*candidates, *(helper for each in code for helper in classifier.helpers(each, code))]
    unused = [upload for upload in uploads if upload not in used]
    if unmarked := [upload for upload in unused if _may_be_an_attempt(upload, student, classifier)]:
        review_reasons.append(f"Also handed in, and not marked: {_names(unmarked)}.")
    documents = [
        each for each in unused if not (student.id or each.file.is_code or each in unmarked)
    ]
    remarks = (f"Also in its folder: {_names(documents)}.",) if documents else ()
    return best._replace(review_reasons=tuple(review_reasons), remarks=remarks)


def _may_be_an_attempt(upload: Upload, student: Student, classifier: Classifier) -> bool:
    if _MAY_HOLD_CODE.fullmatch(upload.name) or classifier.kind(upload) is Kind.UNREADABLE:
        return True
    # Without an id, code that is not started may be a classmate's.
    is_the_blank = upload.name == "assignment.ipynb"
    return upload.file.is_code and not (
        student.id or is_the_blank or classifier.is_incidental(upload)
    )


def _names(uploads: list[Upload]) -> str:
    return ", ".join(upload.name for upload in uploads[:5])


def mark_file(
    upload: Upload, code: list[Upload], supervisor: Supervisor, spec: AssignmentSpec
) -> Marked:
    if supervisor.stop.is_set():
        return Marked(upload, INTERRUPTED)
    try:
        submission = read_submission(upload.file)
    except ValueError as reason:
        return Marked(upload, Outcome("unreadable", f"{upload.name} cannot be read: {reason}."))
    if submission.kind(spec) is Kind.LESSON:
        why = f"{upload.name} is a lesson, not the assignment."
        return Marked(upload, Outcome("unreadable", why))
    answers, modules = submission.answers(spec), {}
    for script in filter(module_name, code):  # the latest of each name comes first
        if (name := module_name(script)) + ".py" not in modules:
            with suppress(ValueError):
                modules[f"{name}.py"] = script.file.read()
                if name in submission.imports and script is not upload:
                    answers += f"\n\n# {name}.py\n{read_submission(script.file).answers(spec)}"
    try:
        outcome = supervisor.run(submission, modules)
    except (OSError, EOFError) as error:
        outcome = Outcome("crashed", f"Its process could not be started ({error}).")
    texts = [text for text in submission.text_cells if text.strip()]
    writing = spec.own_writing(texts, submission.source)
    mismatch = spec.mismatch(submission.source)
    return Marked(upload, outcome, submission, answers=answers, writing=writing, mismatch=mismatch)


def _review_reasons(marked: Marked) -> Iterator[str]:
    outcome, submission = marked.outcome, marked.submission
    yield from filter(
        None, (marked.mismatch.review_reason, outcome.reason, *outcome.review_reasons)
    )
    if not (lost := [result for result in outcome.results if not result.passed]):
        return
    if len(lost) == len(outcome.results) and all(result.status == "not started" for result in lost):
        yield "Nothing is started: is this the right file?"
    if submission.saved_total > outcome.score:
        yield f"The total saved in the notebook is {tidy(submission.saved_total)}, which is higher."
    for review_reason in dict.fromkeys(
        result.review_reason for result in lost if result.review_reason
    ):
        yield f"{', '.join(result.title for result in lost if result.review_reason == review_reason)}: {review_reason}"
    if blocked := [result.title for result in lost if result.status == Blocked.status]:
        yield f"{', '.join(blocked)}: A slip in an earlier part may have cost these marks too."
    needed = {"*"}.union(*(result.names for result in lost))
    if cells := list(
        dict.fromkeys(each.cell for each in outcome.failed_statements if each.names & needed)
    ):
        yield f"Code that did not run may have cost marks: {', '.join(cells[:5])}."
    in_prose = re.findall(r"(?m)^[ \t]*(?:def|class) +(\w+)", "\n".join(submission.text_cells))
    if names := sorted(needed.intersection(in_prose)):
        yield f"An answer is in a text cell: {', '.join(names)}."
