"""The command line: cardlib deal | start | grade.

The grader's child processes import this file again, so heavy imports wait inside functions.
"""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from cardlib import CardClass, deal_hands, first_player, print_cards, sort_cards


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _seed(text: str) -> int:
    if not text.isdecimal() or len(text) > 100:
        raise argparse.ArgumentTypeError(
            f"a seed is a whole number from 0 up, of 100 digits at most, not {text[:20]!r}"
        )
    return int(text)


def _parser() -> _Parser:
    parser = _Parser(prog="cardlib", description="Card lessons for Jupyter, and their grader.")
    commands = parser.add_subparsers(required=True, metavar="{deal,start,grade}")

    deal = commands.add_parser("deal", help="shuffle, deal, sort and print four hands")
    deal.add_argument("--seed", type=_seed, metavar="N", help="repeat a deal (default: a new one)")
    deal.set_defaults(run=_deal)

    start = commands.add_parser("start", help="copy the notebooks to a folder and open them")
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("card-lessons"),
        metavar="DIR",
        help="where you work; files already there are left alone (default: card-lessons)",
    )
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.set_defaults(run=_start)

    warning = (
        "This is not a security sandbox: it runs students' code with your permissions. "
        "Use a throwaway account or a container."
    )
    grade = commands.add_parser(
        "grade",
        help="mark a class's submissions (runs their code; not a security sandbox)",
        description=f"Write DIR/grades.csv and a page a student in DIR/feedback. {warning}",
        epilog="Of a student's several files, the one with the highest mark counts.",
    )
    grade.add_argument("path", type=Path, metavar="PATH", help="a zip, a folder or one file")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    grade.set_defaults(run=_grade)
    return parser


def _deal(arguments: argparse.Namespace) -> int:
    seed = secrets.randbelow(1_000_000) if arguments.seed is None else arguments.seed
    deck = CardClass()
    deck.shuffle_card(seed)
    hands = deal_hands(deck)
    print(f"Seed {seed}")
    for player, hand in enumerate(hands, start=1):
        print(f"\nPlayer {player}")
        print_cards(sort_cards(hand))
    leader = first_player(hands)
    print(f"\nPlayer {leader} has the 2 of Clubs\nPlayer {leader} leads")
    return 0


def _start(arguments: argparse.Namespace) -> int:
    folder = arguments.folder
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; the notebooks need a folder")
    folder.mkdir(parents=True, exist_ok=True)
    package = Path(__file__).parent
    # A wheel carries the notebooks inside the package; a checkout has them beside it.
    home = package if (package / "notebooks").is_dir() else package.parent
    notebooks = sorted((home / "notebooks").glob("*.ipynb"))
    new = [notebook for notebook in notebooks if not os.path.lexists(folder / notebook.name)]
    for notebook in new:
        shutil.copyfile(notebook, folder / notebook.name)
    kept = len(notebooks) - len(new)
    print(f"Copied {len(new)} notebooks to {folder}; left {kept} that were already there.")
    if arguments.no_launch:
        return 0
    # -P keeps a student's own random.py from standing in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", "00_start.ipynb"]
    lab = subprocess.Popen(command, cwd=folder)
    while lab.returncode is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks before it quits
            lab.wait()
    return lab.returncode


def _grade(arguments: argparse.Namespace) -> int:
    from cardlib.grading import grade

    # Child processes must not import a submitted random.py from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    gradebook = grade(arguments.path, arguments.out)
    print(gradebook)
    print(f"\nWrote {arguments.out / 'grades.csv'} and {arguments.out / 'feedback'}")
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
