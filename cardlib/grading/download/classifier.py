"""Tell attempts from other notebooks and helpers, among the files of a download."""

import re
from functools import cache, partial

from cardlib.grading.download.files import File
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.submission import Kind, read_submission
from cardlib.harness import AssignmentSpec

_INCIDENTAL = re.compile(r"(helper|util|scratch|untitled|test|my_)[^_]*", re.IGNORECASE)


class Classifier:
    """Tells what kind of file each one is. A file is read only when that is asked."""

    def __init__(self, spec: AssignmentSpec) -> None:
        self.notebook = spec.name
        self._look = cache(partial(_kind_and_imports, spec))

    def kind(self, upload: Upload) -> Kind:
        kind, _ = self._look(upload.file)
        return kind

    def assignments(self, uploads: list[Upload]) -> list[Upload]:
        """List the started assignments, without those that another of them imports."""
        started = [upload for upload in uploads if self.kind(upload) is Kind.STARTED]
        imported = {id(each) for upload in started for each in self.helpers(upload, started)}
        return [upload for upload in started if id(upload) not in imported] or started

    def is_incidental(self, upload: Upload) -> bool:
        """True for another notebook or a scrap of code whose name could not be a classmate's."""
        kind = self.kind(upload)
        if kind is Kind.OTHER_NOTEBOOK and re.match(
            r"\d\d_|practice|project|assignment", upload.name
        ):
            return True
        is_no_attempt = kind in (Kind.OTHER_NOTEBOOK, Kind.NOT_STARTED)
        return is_no_attempt and bool(_INCIDENTAL.fullmatch(upload.name))

    def helpers(self, upload: Upload, uploads: list[Upload]) -> list[Upload]:
        """List the scripts in an upload's folder that it imports."""
        _, imports = self._look(upload.file)
        folder = upload.path.parent
        near = [each for each in uploads if each.path.parent == folder and each is not upload]
        return [each for each in near if module_name(each) in imports]

    def with_helpers(self, upload: Upload, uploads: list[Upload]) -> list[Upload]:
        """List an upload, the scripts that it imports, and those that they import."""
        found = [upload]
        for each in found:
            found += [helper for helper in self.helpers(each, uploads) if helper not in found]
        return found


def _kind_and_imports(spec: AssignmentSpec, file: File) -> tuple[Kind, set[str]]:
    if not file.is_code:
        return Kind.NOT_CODE, set()
    try:
        submission = read_submission(file)
    except ValueError:  # marking it will say why
        return Kind.UNREADABLE, set()
    return submission.kind(spec), submission.imports


def module_name(upload: Upload) -> str:
    """The name that a script is imported by. A second upload gains a "-1" or a " (1)"."""
    found = re.fullmatch(r"(?P<module>\w+)(-\d+| ?\(\d+\))*\.py", upload.name)
    return found["module"] if found else ""
