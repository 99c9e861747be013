"""Mark one file by itself, as `cardlib check` does."""

from collections.abc import Callable
from pathlib import Path

from cardlib.grading.download.files import disk_file
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.submission import read_submission
from cardlib.grading.marks.marking import Marker
from cardlib.grading.output.page import report_of
from cardlib.harness import AssignmentSpec


def mark_alone(path: Path, choose_spec: Callable[[str], AssignmentSpec]) -> tuple[str, bool]:
    """Return the report on one file, and whether it passes. It may import the scripts beside it."""
    if not path.is_file():
        raise ValueError(f"there is no file called {path}")
    upload = Upload(disk_file(path, path.name), path.name)
    if not upload.file.is_code:
        raise ValueError(f"{path} is not an .ipynb or .py file")
    try:
        submission = read_submission(upload.file)
    except ValueError as reason:
        raise ValueError(f"{path} cannot be read: {reason}") from None

    spec = choose_spec(submission.source)
    if not spec.rubric.marks:
        return f"{path} has no exercises, so there is nothing to finish.", True
    mismatch = spec.mismatch(submission.source)
    if mismatch.is_foreign:
        raise ValueError(f"{path} cannot be marked. {mismatch.review_reason}")

    marker = Marker(spec)
    scripts = set(path.parent.glob("*.py")) - {path}
    beside = [Upload(disk_file(each, each.name), each.name) for each in sorted(scripts)]
    used = marker.classifier.with_helpers(upload, beside)
    outcome = marker.mark_file(upload, used).outcome

    lines = [report_of(outcome).text]
    if len(used) > 1 and not spec.supplied:  # a lesson imports a module only to show it
        lines.append(f"Hand in these as well: {', '.join(each.name for each in used[1:])}.")
    lines.append(f"This is the mark of {path}, as it was last saved.")
    has_passed = bool(outcome.results) and all(result.passed for result in outcome.results)
    return "\n".join(lines), has_passed
