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
from typing import NoReturn

from cardlib import __version__
from cardlib.hands import first_player, print_cards, seeded_hands, sort_cards

# Windows pipes a command's output through a code page, which has none of these signs.
_AS_ASCII = str.maketrans(dict(zip("♦♣♥♠“”…", [*'DCHS""', "..."], strict=True)))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())}\n")


def _seed(text: str) -> int:
    if not text.isdecimal() or len(text) > 100:
        raise argparse.ArgumentTypeError(
            f"a seed is a whole number from 0 up, of 100 digits at most, not {text[:20]!r}"
        )
    return int(text)


def _parser() -> _Parser:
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

    check = commands.add_parser("check", help="mark one assignment, as grading will")
    check.add_argument("file", type=Path, metavar="FILE", help="a notebook or a script")
    check.set_defaults(run=_check)

    warning = (
        "This is not a security sandbox: it runs students' code with your permissions. "
        "Use a throwaway account."
    )
    grade = commands.add_parser(
        "grade",
        help="mark a class's submissions (runs their code; not a security sandbox)",
        description=f"Write DIR/grades.csv and a page a student in DIR/feedback. {warning}",
        epilog="Of a student's several files, the one with the highest mark counts.",
    )
    grade.add_argument("path", type=Path, metavar="PATH", help="a zip, a folder or one file")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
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


def _deal(arguments: argparse.Namespace) -> int:
    seed = secrets.randbelow(1_000_000) if arguments.seed is None else arguments.seed
    hands = seeded_hands(seed)
    print(f"Seed {seed}")
    for player, hand in enumerate(hands, start=1):
        print(f"\nPlayer {player}")
        print_cards(sort_cards(hand))
    leader = first_player(hands)
    print(f"\nPlayer {leader} has the 2 of Clubs\nPlayer {leader} leads")
    return 0


def _start(arguments: argparse.Namespace) -> int:
    from cardlib.checks.course.course_file import Course
    from cardlib.checks.course.handout import (
        ASSIGNMENT,
        hand_out,
        remembered_course,
        trust_the_lessons,
    )

    folder = arguments.folder
    if arguments.course:
        course: Course | None = Course.read(arguments.course)
    else:
        course = remembered_course(folder or Path(), Path())
        if course and not folder:  # a student is in the folder that was handed out
            folder = Path.cwd()
    folder = folder or Path("card-lessons")
    copied, kept = hand_out(folder, course)
    print(f"Copied {len(copied)} files to {folder}; left {len(kept)} that were already there.")
    if arguments.course and ASSIGNMENT in kept:
        print(f"{ASSIGNMENT} was not adapted: choose a new folder.")
    if arguments.no_launch:
        return 0
    trust_the_lessons()
    # -P keeps a student's own random.py from standing in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", "00_start.ipynb"]
    # So that `!cardlib check` works in a notebook, though no environment has been activated.
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    lab = subprocess.Popen(command, cwd=folder, env=os.environ | {"PATH": path})
    while lab.returncode is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks before it quits
            lab.wait()
    return lab.returncode


def _check(arguments: argparse.Namespace) -> int:
    from cardlib.checks.course.card_spec import CardSpec
    from cardlib.checks.course.course_file import Course
    from cardlib.grading.single_file import mark_alone

    report, has_passed = mark_alone(arguments.file, lambda code: CardSpec(Course.carried_by(code)))
    print(re.sub(r"[\0-\x09\x0b-\x1f\x7f-\x9f]", " ", report).translate(_AS_ASCII))
    return 0 if has_passed else 1


def _grade(arguments: argparse.Namespace) -> int:
    from cardlib.grading import grade

    options = {name: vars(arguments)[name] for name in ("course", "adjust", "sheet", "column")}
    gradebook = grade(arguments.path, arguments.out, **options)
    names = sorted(path.name for path in arguments.out.glob("[!.]*"))
    with suppress(OSError):  # the terminal may have been closed
        print(
            f"{str(gradebook).translate(_AS_ASCII)}\n\nIn {arguments.out}: {', '.join(names)}",
            flush=True,
        )
    return 130 if gradebook.interrupted else 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a Windows code page cannot hold every name
    try:
        return int(arguments.run(arguments))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
