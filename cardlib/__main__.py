"""The command line: cardlib deal | start | check | grade.

The grader's child processes import this file again, so heavy imports wait inside functions.
"""

import argparse
import os
import re
import secrets
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from cardlib import __version__
from cardlib.hands import first_player, print_cards, seeded_hands, sort_cards

# Windows pipes a command's output through a code page, which has none of these signs.
_AS_ASCII = str.maketrans("♦♣♥♠“”", 'DCHS""') | {ord("…"): "..."}


class _Parser(argparse.ArgumentParser):
    """A parser whose every error is one line, with no usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())}\n")


def _seed(text: str) -> int:
    """Read the seed that was typed."""
    if not text.isdecimal() or len(text) > 100:
        raise argparse.ArgumentTypeError(
            f"a seed is a whole number from 0 up, of 100 digits at most, not {text[:20]!r}"
        )
    return int(text)


def _parser() -> _Parser:
    """Declare the commands. Each one's `run` takes its arguments by name."""
    parser = _Parser(prog="cardlib", description="Card lessons for Jupyter, and their grader.")
    parser.add_argument("--version", action="version", version=f"cardlib {__version__}")
    commands = parser.add_subparsers(required=True, metavar="{deal,start,check,grade}")

    deal = commands.add_parser("deal", help="shuffle, deal, sort and print four hands")
    deal.add_argument("--seed", type=_seed, metavar="N", help="repeat a deal (default: a new one)")
    deal.set_defaults(run=_deal)

    start = commands.add_parser("start", help="copy the notebooks to a folder and open them")
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="files already there are left alone (default: card-lessons or, in a handout, here)",
    )
    start.add_argument("--course", type=Path, metavar="FILE", help="make a handout for this course")
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.set_defaults(run=_start)

    check = commands.add_parser("check", help="mark one notebook, as grading will")
    check.add_argument("file", type=Path, metavar="FILE", help="a notebook or a script")
    check.set_defaults(run=_check)

    grade = commands.add_parser(
        "grade",
        help="mark a class's submissions (runs their code; not a security sandbox)",
        description="Write DIR/grades.csv and a page a student in DIR/feedback. "
        "This is not a security sandbox: it runs students' code with your permissions. "
        "Use a throwaway account.",
        epilog="Of a student's several files, the one with the highest mark counts.",
    )
    grade.add_argument("path", type=Path, metavar="PATH", help="a zip, a folder or one file")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    grade.add_argument(
        "--notebook",
        default="assignment",
        metavar="NAME",
        help="what to mark, such as practice, project or 03_shuffle (default: assignment)",
    )
    grade.add_argument("--course", type=Path, metavar="FILE", help="the course file to mark by")
    grade.add_argument(
        "--adjust",
        type=Path,
        action="append",
        metavar="FILE",
        help="a CSV file of hand marks; repeatable. Earlier results in DIR are moved aside",
    )
    grade.add_argument("--sheet", type=Path, metavar="FILE", help="the LMS's sheet, to fill in")
    grade.add_argument("--column", metavar="NAME", help="the sheet's column, if it has several")
    grade.set_defaults(run=_grade)
    return parser


def _deal(seed: int | None) -> int:
    """Print four sorted hands, and who leads."""
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    hands = seeded_hands(seed)
    print(f"Seed {seed}")
    for player, hand in enumerate(hands, start=1):
        print(f"\nPlayer {player}")
        print_cards(sort_cards(hand))
    leader = first_player(hands)
    print(f"\nPlayer {leader} has the 2 of Clubs\nPlayer {leader} leads")
    return 0


def _start(folder: Path | None, course: Path | None, no_launch: bool) -> int:
    """Copy the notebooks to a folder, and open the first one."""
    from cardlib.checks.course import handout
    from cardlib.checks.course.course_file import Course

    chosen = Course.read(course) if course else handout.remembered_course(folder or Path(), Path())
    if folder is None:
        is_in_a_handout = chosen and not course
        folder = Path.cwd() if is_in_a_handout else Path("card-lessons")

    copied, kept = handout.hand_out(folder, chosen)
    print(f"Copied {len(copied)} files to {folder}; left {len(kept)} that were already there.")
    if course and handout.ASSIGNMENT in kept:
        print(f"{handout.ASSIGNMENT} was not adapted: choose a new folder.")
    if no_launch:
        return 0

    # -P keeps a student's own random.py from standing in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", "00_start.ipynb"]
    environment = dict(os.environ)
    # So that `!cardlib check` works in a notebook, though no environment has been activated.
    _put_first(environment, "PATH", sysconfig.get_path("scripts"))
    # For this launch only: Jupyter's question about news would cover the table.
    _put_first(environment, "JUPYTER_CONFIG_PATH", str(Path(__file__).with_name("_jupyter")))
    lab = subprocess.Popen(command, cwd=folder, env=environment)
    while lab.returncode is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks before it quits
            lab.wait()
    return lab.returncode


def _put_first(environment: dict[str, str], name: str, folder: str) -> None:
    """Put a folder at the front of a search path."""
    environment[name] = os.pathsep.join(filter(None, [folder, environment.get(name)]))


def _check(file: Path) -> int:
    """Print the report that grading would give this file."""
    from cardlib.checks.course.notebook_spec import spec_for
    from cardlib.grading.single_file import mark_alone

    report, has_passed = mark_alone(file, spec_for)
    # A student's output may hold control characters, which a terminal would obey.
    print(re.sub(r"[\0-\x09\x0b-\x1f\x7f-\x9f]", " ", report).translate(_AS_ASCII))
    return 0 if has_passed else 1


def _grade(path: Path, out: Path, **options: Any) -> int:
    """Mark a class, and print a summary."""
    from cardlib.grading import grade

    gradebook = grade(path, out, **options)
    summary = str(gradebook).translate(_AS_ASCII)
    names = sorted(file.name for file in out.glob("[!.]*"))
    with suppress(OSError):  # the terminal may have been closed
        print(f"{summary}\n\nIn {out}: {', '.join(names)}", flush=True)
    return 130 if gradebook.interrupted else 0


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = _parser()
    arguments = vars(parser.parse_args(argv))
    run = arguments.pop("run")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a Windows code page cannot hold every name
    try:
        return int(run(**arguments))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
