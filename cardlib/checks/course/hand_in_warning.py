"""Say on the screen where grading the saved file may give a lower mark than this kernel does."""

import re
import sys
from types import FunctionType
from typing import Any

from cardlib.checks.course.course_file import missing_parts
from cardlib.harness.ownership import is_learner_module
from cardlib.harness.source import cells_run

# Patterns in the code that has been run, and what each one means for grading.
_SIGNS = {
    r"\b(input|getpass)\(": "Your code asks for typing, and grading can only press Enter.",
    r"\b(open|read_\w+|loadtxt)\(": (
        "Your code seems to open a file, and grading does not have your files."
    ),
    r"\.(system|getoutput)\(.*install|'(pip|conda)', ": "Grading does not install packages.",
}


def warning(namespace: dict[str, Any]) -> str:
    """Say why grading may give a lower mark. It is empty if no cell that has run suggests so."""
    history = cells_run(namespace)
    if not history:
        return ""

    # Comments do not count, and nor does the line that installs this kit.
    source = re.sub(r"(?m)^\s*#.*|.*cardlib_notebooks.*", "", "\n".join(history))
    reasons = [reason for sign, reason in _SIGNS.items() if re.search(sign, source)]
    if missing := missing_parts(source):
        reasons.append(missing)
    if "'run', " in source or any(map(_is_imported, namespace.values())):
        reasons.append("Your code uses a `.py` file of your own, so hand that in too.")
    # Two cells may well hold the same line, but not the same definition or part's check.
    cells = [cell for cell in history if re.search(r"(?m)^(def |class |report = )", cell)]
    if len(set(cells)) < len(cells):
        reasons.append(
            "Some cells have run more than once, so this total may rely on code that has since "
            "been changed. Choose Kernel > Restart Kernel and Run All Cells."
        )

    if not reasons:
        return ""
    return (
        f"Grading may give a lower mark than this. {' '.join(reasons)} To see the mark that "
        "grading gives, save, and run `!cardlib check` with the name of this file."
    )


def _is_imported(thing: object) -> bool:
    """Whether this is one of the student's own modules, or a class or function from one."""
    if isinstance(thing, type | FunctionType) and thing.__module__ != "__main__":
        thing = sys.modules.get(thing.__module__)
    return is_learner_module(thing)
