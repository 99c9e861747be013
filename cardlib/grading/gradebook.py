"""The class's marks, as a CSV file, a DataFrame and a summary."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from cardlib.checks.parts import PARTS
from cardlib.checks.report import Result
from cardlib.grading.job import Outcome
from cardlib.grading.roster import Student, Upload

if TYPE_CHECKING:
    import pandas as pd

MAX_SCORE = sum(part.marks for part in PARTS.values())
COLUMNS = ["student", "student_id", "file", "status", "score", "max_score", *PARTS, "note"]
# Excel in many countries also starts a new cell after a semicolon.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class Row(NamedTuple):
    student: str
    student_id: str
    file: str
    status: str
    score: int | None
    marks: Sequence[int | None]
    note: str
    slips: Sequence[Result]
    needs_a_look: bool

    @classmethod
    def of(cls, student: Student, upload: Upload, outcome: Outcome, notes: list[str]) -> "Row":
        results = outcome.results
        doubts = [outcome.reason, *notes]
        if results and all(result.status == "not started" for result in results):
            doubts.append("Nothing is started: is this the right file?")
        if any("cardlib's own answer" in result.saw for result in results):
            doubts.append("It uses cardlib's own answer.")
        failed = list(dict.fromkeys(accident.cell for accident in outcome.accidents))
        remarks = ["Late."] * upload.is_late
        if failed:
            failures = f"Failed to run: {', '.join(failed[:5])}{', …' * (len(failed) > 5)}."
            # Work that seems not to be started may be in a cell with a slip in it.
            is_suspect = any(result.status == "not started" for result in results)
            (doubts if is_suspect else remarks).append(failures)
        slips = [result for result in results if result.status in ("failed", "crashed", "advice")]
        return cls(
            student.name,
            student.id,
            str(upload.file.path),
            outcome.status,
            outcome.score,
            [result.earned for result in results] or [None for _ in PARTS],
            " ".join(filter(None, doubts + remarks)),
            [slip._replace(picture="") for slip in slips],
            any(doubts),
        )

    @property
    def cells(self) -> list[object]:
        return [*self[:5], MAX_SCORE, *self.marks, self.note]


class Gradebook:
    """One row a student. Displaying or printing it gives a summary."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows

    @property
    def interrupted(self) -> bool:
        return any(row.status == "interrupted" for row in self._rows)

    def to_frame(self) -> "pd.DataFrame":
        """The columns of grades.csv. A mark that is blank there is missing here."""
        import pandas as pd  # slow to import, and the command never needs it

        frame = pd.DataFrame([row.cells for row in self._rows], columns=COLUMNS)
        return frame.astype(dict.fromkeys(["score", *PARTS], "Int64"))

    def mistakes(self) -> "pd.DataFrame":
        """One row a kind of mistake, commonest first: part, students and an example."""
        import pandas as pd

        return pd.DataFrame(self._mistakes(), columns=["part", "students", "example"])

    def write_csv(self, path: Path) -> None:
        # Excel reads accents properly only after the mark that utf-8-sig writes.
        with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(COLUMNS)
            writer.writerows(map(_as_text, row.cells) for row in self._rows)

    def _mistakes(self) -> list[tuple[str, int, str]]:
        kinds: dict[tuple[str, str], list[str]] = {}
        for row in self._rows:
            for slip in row.slips:
                kinds.setdefault((slip.title, slip.cause), []).append(slip.saw)
        found = [(title, len(seen), seen[0]) for (title, _), seen in kinds.items()]
        return sorted(found, key=lambda kind: -kind[1])

    def __repr__(self) -> str:
        scores = [row.score for row in self._rows if row.score is not None]
        lines = [f"Graded {len(scores)} of {len(self._rows)} students."]
        if self.interrupted:
            lines.append("Grading was stopped: the rest have the status `interrupted`.")
        if scores:
            lines += ["", f"Scores: {min(scores)} to {max(scores)}, median {median(scores):g}"]
            bands = Counter(score // 10 * 10 for score in scores)
            for low in range(max(bands), min(bands) - 1, -10):
                label = f"{low}-{min(low + 9, MAX_SCORE)}" if low < MAX_SCORE else str(low)
                bar = "#" * -(-bands[low] * 30 // max(30, *bands.values()))
                lines.append(f"  {label:>7} {bands[low]:>5} {bar}".rstrip())
        if mistakes := self._mistakes()[:5]:
            lines += ["", "Commonest mistakes:"]
            lines += [f"  {count:>4}  {title}. {example}" for title, count, example in mistakes]
        if looks := [row for row in self._rows if row.needs_a_look and row.status != "interrupted"]:
            lines += ["", "These need a look:"]
            lines += [f"  {row.file} ({row.status}): {row.note}" for row in looks[:30]]
            lines += [f"  and {len(looks) - 30} more: see the note column"] * (len(looks) > 30)
        # A control character in a student's text could rewrite the terminal.
        return "\n".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", line) for line in lines)


def _as_text(cell: object) -> object:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
