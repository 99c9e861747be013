"""Mark one student's files, and say what a person should look at."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from cardlib.grading.download.classifier import Classifier, module_name
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.roster import Student
from cardlib.grading.download.submission import Kind, Submission, read_submission
from cardlib.grading.run.job import INTERRUPTED, Outcome, cells_of
from cardlib.grading.run.supervisor import Supervisor
from cardlib.harness import AssignmentSpec, Blocked, Mismatch, round_marks

MOST_UPLOADS = 25
_MAY_HOLD_CODE = re.compile(r".*\.(zip|rar|7z|tar|t?gz|(ipynb|py)\.(txt|json))", re.IGNORECASE)


class MarkedFile(NamedTuple):
    """One handed-in file, with what came of running it."""

    upload: Upload
    outcome: Outcome
    submission: Submission = Submission([])
    answers: str = ""
    # Reasons for a person to look.
    review_reasons: Sequence[str] = ()
    remark: str = ""
    # The text cells that the student wrote or changed.
    writing: Sequence[str] = ()
    mismatch: Mismatch = Mismatch()

    @property
    def fingerprint(self) -> str:
        """A hash that changes with the student's work, and not with outputs or a file's name."""
        work = " ".join([self.answers, *self.writing]).encode("utf-8", "replace")
        if not self.answers:
            with suppress(ValueError):
                work = self.upload.file.read()
        return sha256(work).hexdigest()[:16]


class Marker:
    """Marks files by one assignment's rubric. Several threads may use it at once."""

    def __init__(self, spec: AssignmentSpec) -> None:
        self._spec = spec
        self.classifier = Classifier(spec)
        self.supervisor = Supervisor(spec)

    def mark(self, student: Student) -> MarkedFile:
        """Mark each file that may be the student's assignment, and return the one that counts."""
        uploads = student.uploads
        code = [upload for upload in uploads if upload.file.is_code]
        candidates = code
        if len(code) > 1:
            candidates = self.classifier.assignments(code) or [
                each for each in code if self.classifier.kind(each) is not Kind.OTHER_NOTEBOOK
            ]
        if not 0 < len(candidates) <= MOST_UPLOADS:
            names = _names(uploads)
            reason = f"There is no {self._spec.name} as an .ipynb or .py file, only {names}."
            if candidates:
                reason = f"{len(candidates)} files is over the limit of {MOST_UPLOADS}: {names}."
            marked = _unreadable(uploads[0], reason)
            return marked._replace(review_reasons=[reason, *student.review_reasons])

        tries = [self.mark_file(upload, code) for upload in candidates]
        if any(tried.outcome is INTERRUPTED for tried in tries):
            return MarkedFile(candidates[0], INTERRUPTED)
        # A zero must not hide a file that could not be marked. Ties go to the latest.
        best = max(tries, key=lambda tried: (tried.outcome.score, not tried.outcome.results))
        reasons = [*_review_reasons(best), *student.review_reasons]
        if len(tries) > 1:
            marks = ", ".join(
                f"{upload.name} ({outcome.score if outcome.results else outcome.status})"
                for upload, outcome, *_ in tries
            )
            reasons.append(f"The highest mark of {len(tries)} files counts. Latest first: {marks}.")

        used = list(candidates)
        for upload in code:
            used += self.classifier.helpers(upload, code)
        unused = [upload for upload in uploads if upload not in used]
        unmarked = [upload for upload in unused if self._may_be_an_attempt(upload, student)]
        if unmarked:
            reasons.append(f"Also handed in, and not marked: {_names(unmarked)}.")
        others = [upload for upload in unused if upload not in unmarked]
        remark = f"Its other files: {_names(others)}." if others else ""
        return best._replace(review_reasons=reasons, remark=remark)

    def mark_file(self, upload: Upload, code: list[Upload]) -> MarkedFile:
        """Run and mark one file. It may import the scripts that are among `code`."""
        spec = self._spec
        if self.supervisor.stop.is_set():
            return MarkedFile(upload, INTERRUPTED)
        try:
            submission = read_submission(upload.file)
        except ValueError as reason:
            return _unreadable(upload, f"{upload.name} cannot be read: {reason}.")
        if other := spec.other_notebook(submission.source):
            return _unreadable(upload, f"{upload.name} is {other}, and not {spec.name}.ipynb.")

        answers = submission.answers(spec)
        modules = {}
        for script in code:  # the latest of each name comes first
            name = module_name(script)
            if not name or f"{name}.py" in modules:
                continue
            with suppress(ValueError):
                modules[f"{name}.py"] = script.file.read()
                if name in submission.imports and script is not upload:
                    answers += f"\n\n# {name}.py\n{read_submission(script.file).answers(spec)}"

        try:
            outcome = self.supervisor.run(submission, modules)
        except (OSError, EOFError) as error:
            outcome = Outcome("crashed", f"Its process could not be started ({error}).")

        texts = [text for text in submission.text_cells if text.strip()]
        writing = spec.own_writing(texts, submission.source)
        mismatch = spec.mismatch(submission.source)
        return MarkedFile(upload, outcome, submission, answers, writing=writing, mismatch=mismatch)

    def _may_be_an_attempt(self, upload: Upload, student: Student) -> bool:
        """Say whether a file that was not marked may hold somebody's work on the assignment."""
        if _MAY_HOLD_CODE.fullmatch(upload.name) or self.classifier.kind(upload) is Kind.UNREADABLE:
            return True
        # Without an id, code that is not started may be a classmate's.
        if student.id or upload.name == "assignment.ipynb":
            return False
        return upload.file.is_code and not self.classifier.is_incidental(upload)


def _unreadable(upload: Upload, reason: str) -> MarkedFile:
    return MarkedFile(upload, Outcome("unreadable", reason))


def _names(uploads: list[Upload]) -> str:
    return ", ".join(upload.name for upload in uploads)


def _review_reasons(marked: MarkedFile) -> Iterator[str]:
    """Yield each reason for a person to look at a file's mark."""
    outcome = marked.outcome
    given = [marked.mismatch.review_reason, outcome.reason, *outcome.review_reasons]
    yield from filter(None, given)

    for reason in filter(None, dict.fromkeys(result.review_reason for result in outcome.results)):
        titles = [result.title for result in outcome.results if result.review_reason == reason]
        yield f"{', '.join(titles)}: {reason}"

    lost = [result for result in outcome.results if not result.passed]
    if not lost:
        return
    if all(result.status == "not started" for result in outcome.results):
        yield "Nothing is started: is this the right file?"
    saved_total = marked.submission.saved_total
    if saved_total > outcome.score:
        yield f"The total saved in the notebook is {round_marks(saved_total)}, which is higher."

    if blocked := [result.title for result in lost if result.status == Blocked.status]:
        yield f"{', '.join(blocked)}: A slip in an earlier part may have cost these marks too."

    needed = {"*"}.union(*(result.names for result in lost))
    if failed := [each for each in outcome.failed_statements if each.names & needed]:
        yield f"Code that did not run may have cost marks: {cells_of(failed)}."
    prose = "\n".join(marked.writing)
    defined_in_prose = re.findall(r"(?m)^[ \t]*(?:def|class) +(\w+)", prose)
    if names := sorted(needed.intersection(defined_in_prose)):
        yield f"An answer is in a text cell: {', '.join(names)}."
