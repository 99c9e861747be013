"""Set up and run real nbgrader on the source notebook."""

import os
import shutil
import subprocess
import sys

from support.programs import SOLVED


def nbgrader(course, *arguments):
    # The "python3" kernel must be this environment's.
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    result = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def make_course(course, submissions):
    """`submissions` maps each student to the text of their notebook."""
    (course / "source" / "cards").mkdir(parents=True)
    shutil.copy(SOLVED, course / "source" / "cards" / "assignment.ipynb")
    nbgrader(course, "generate_assignment", "cards")
    for student, text in submissions.items():
        (folder := course / "submitted" / student / "cards").mkdir(parents=True)
        (folder / "assignment.ipynb").write_text(text, "utf-8")
