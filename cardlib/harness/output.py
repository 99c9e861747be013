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

CodeLine = tuple[CodeType, int]


class Piece(NamedTuple):
    line: CodeLine
    text: str


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


class Output(io.TextIOBase):
    """Stands in for sys.stdout. It holds the output of the latest call."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.is_muted = self.is_cut = False
        self._spent = Counter[CodeLine]()
        self._unheard: Collection[CodeType] | None = None

    def listen(self, unheard: Collection[CodeType] = ()) -> None:
        """From now on, keep all that each call prints, except from these functions."""
        self._unheard = unheard

    def start_a_call(self) -> None:
        self.pieces, self.is_cut = [], False
        for line in filter(self._is_listened_to, list(self._spent)):
            del self._spent[line]

    def write(self, text: str) -> int:
        if self._has_room(line := _current_line()):
            self._spent[line] += len(text) + 1
            self.pieces.append(Piece(line, text))
        return len(text)

    def print(self, original: Callable[..., None], *values: object, **options: Any) -> None:
        """Turning the values into text is the slow part, so a silent line does not do it."""
        stream = options.pop("file", None) or sys.stdout
        if not isinstance(stream, Stream):
            original(*values, file=stream, **options)
        elif self._has_room(line := _current_line()):
            original(*values, file=(buffer := io.StringIO()), **options)
            self._spent[line] += buffer.tell() + 1
            if stream is not sys.stderr:
                self.pieces.append(Piece(line, buffer.getvalue()))

    def publish(self, data: dict[str, Any], *_: object, **__: object) -> None:
        """Take what IPython's display() shows as printed text."""
        text = data.get("text/plain", "")
        if text.startswith("<"):  # only the name of an object, such as HTML(...)
            marked_up = data.get("text/html") or data.get("text/markdown") or ""
            text = re.sub(r"(?s)<style.*?</style>|<[^<>]*>", " ", marked_up)
        self.write(text + "\n")

    def close(self) -> None:
        """Stay open for the next call."""

    def reconfigure(self, **_: object) -> None:
        """Programs for Windows choose an encoding, which we have no use for."""

    def _is_listened_to(self, line: CodeLine) -> bool:
        return self._unheard is not None and line[0] not in self._unheard

    def _has_room(self, line: CodeLine) -> bool:
        if self.is_muted:
            return False
        most = MOST_WHEN_LISTENING if self._is_listened_to(line) else MOST_FROM_A_LINE
        if self._spent[line] >= most:
            self.is_cut = True
        return self._spent[line] < most


def _current_line() -> CodeLine:
    frame = sys._getframe(2)
    while frame.f_back and not has_own_source(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code, frame.f_lineno
