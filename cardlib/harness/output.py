"""What a learner's code prints, and which line printed it."""

import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from types import CodeType
from typing import Any, NamedTuple

from cardlib.harness.ownership import has_own_source
from cardlib.harness.patches import Stream

# A line falls silent after this many characters, so that a print left in a loop costs no time.
MOST_FROM_A_LINE = 20_000
# The same for one call whose output is going to be read.
MOST_WHEN_LISTENING = 300_000

# A function's code, and the place of one call in it.
CodeLine = tuple[CodeType, int]


class Piece(NamedTuple):
    """Some printed text, and the line of code that printed it."""

    line: CodeLine
    text: str


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


class Output:
    """Holds what the latest call has sent to standard output. Standard error is never read."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.is_muted = False
        self.is_cut = False  # True if some of the latest call's output was not kept
        self.has_missed_output = False  # True if a line that we listen to used standard error
        self._has_silenced_a_line = False
        # How many characters each line has printed.
        self._spent = Counter[CodeLine]()
        # None until listen() is called.
        self._unheard: Collection[CodeType] | None = None

    def listen(self, unheard: Collection[CodeType] = ()) -> None:
        """From now on, keep all that each call prints, except from these functions."""
        self._unheard = unheard

    def start_a_call(self) -> None:
        """Forget the last call's output, and give the lines that we listen to their room again."""
        self.pieces = []
        self.is_cut = False
        for line in filter(self._is_listened_to, list(self._spent)):
            del self._spent[line]

    def write(self, text: str, is_kept: bool = True) -> int:
        """Count some text against the line that is running, and keep it if that has room."""
        line = _current_line()
        if self._has_room(line):
            self._spent[line] += len(text) + 1
            if is_kept:
                self.pieces.append(Piece(line, text))
            elif self._is_listened_to(line):
                self.has_missed_output = True
        return len(text)

    def print(
        self, original: Callable[..., None], *values: object, file: Any = None, **options: Any
    ) -> None:
        """Stand in for print(), and write its text in one piece."""
        stream = file or sys.stdout
        # A line that has fallen silent skips the slow making of text.
        may_be_silent = self._has_silenced_a_line and isinstance(stream, Stream)
        if may_be_silent and not self._has_room(_current_line()):
            return

        buffer = io.StringIO()
        original(*values, file=buffer, **options)
        stream.write(buffer.getvalue())
        # A program's own wrapper round sys.stdout.buffer would hold the text back.
        if options.get("flush") or type(stream) is io.TextIOWrapper:
            stream.flush()

    def publish(self, data: dict[str, Any], *_: object, **__: object) -> None:
        """Take what IPython's display() shows as printed text."""
        text = data.get("text/plain", "")
        if text.startswith("<"):  # only the name of an object, such as HTML(...)
            marked_up = data.get("text/html") or data.get("text/markdown") or ""
            text = re.sub(r"(?s)<style.*?</style>|<[^<>]*>", " ", marked_up)
        self.write(text + "\n")

    def _is_listened_to(self, line: CodeLine) -> bool:
        code, _ = line
        return self._unheard is not None and code not in self._unheard

    def _has_room(self, line: CodeLine) -> bool:
        """Say whether this line may still print. If it has printed too much, note the cut."""
        if self.is_muted:
            return False
        most = MOST_WHEN_LISTENING if self._is_listened_to(line) else MOST_FROM_A_LINE
        if self._spent[line] < most:
            return True
        self.is_cut = True
        self._has_silenced_a_line = True
        return False


def _current_line() -> CodeLine:
    """Find the innermost line of the learner's that is running."""
    frame = sys._getframe(2)
    # Reading `f_code` is slow under the grader's audit hook, so know our own frames without it.
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("cardlib.harness"):
        frame = frame.f_back
    while frame.f_back and not has_own_source(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code, frame.f_lasti
