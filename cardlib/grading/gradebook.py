"""The class's marks, as a CSV file, a DataFrame and a summary."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING

from cardlib.grading.hand_marks import ADJUSTMENT, HandMarks
from cardlib.grading.job import Outcome
from cardlib.grading.layouts import Upload
from cardlib.grading.roster import Student
from cardlib.harness.report import tidy
from cardlib.harness.rubric import Rubric

if TYPE_CHECKING:
    import pandas as pd

# Excel in many countries also starts a new cell after a semicolon.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
_BAND_WIDTHS = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


@dataclass
class Row:
    student: Student
    upload: Upload
    status: str
    # The checker's marks, with the markers' over them. A part with no mark yet is missing.
    marks: dict[str, float]
    score: float | None = None
    still_to_mark: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # Each part's title, with what was seen and the cause.
    slips: list[tuple[str, str, str]] = field(default_factory=list)

    @classmethod
    def of(
        cls, student: Student, upload: Upload, outcome: Outcome, hand: HandMarks, rubric: Rubric
    ) -> "Row":
        row = cls(student, upload, outcome.status, outcome.marks | hand.marks)
        if row.marks.keys() >= rubric.marks.keys():
            row.status, row.score = "graded", tidy(max(sum(row.marks.values()), 0))
        elif outcome.results:
            row.status = "checker error"
        row.still_to_mark = [part for part in rubric.by_hand if part not in row.marks]
        if row.status == "interrupted":
            row.doubts.append(outcome.reason)
        elif row.still_to_mark:
            row.doubts.append(f"Still to mark by hand: {', '.join(row.still_to_mark)}.")
        if upload.is_late:
            row.remarks.append("Late.")
        if failed := list(dict.fromkeys(accident.cell for accident in outcome.accidents)):
            row.remarks.append(f"Failed to run: {', '.join(failed[:5])}.")
        if overridden := [part for part in hand.marks if part in rubric.marks]:
            row.remarks.append(f"Marked by hand: {', '.join(overridden)}.")
        row.remarks += [f"{part or 'Comment'}: “{comment}”" for part, comment in hand.comments]
        slips = [r for r in outcome.results if r.status in ("failed", "crashed", "advice")]
        row.slips = [(slip.title, slip.saw, slip.cause) for slip in slips]
        return row

    @property
    def note(self) -> str:
        return " ".join(self.doubts + self.remarks)


class Gradebook:
    """One row a student. Displaying or printing it gives a summary."""

    def __init__(self, rows: list[Row], rubric: Rubric, layout: str) -> None:
        self.rows, self._rubric, self._layout = rows, rubric, layout
        self._later = list(rubric.by_hand)
        if any(ADJUSTMENT in row.marks for row in rows):
            self._later.append(ADJUSTMENT)
        self._columns = ["student", "student_id", "file", "status", "score", "max_score"]
        self._columns += [*rubric.marks, "note", "needs_a_look", *self._later]
        # More for the summary: each heading, with its lines.
        self.sections: dict[str, Sequence[str]] = {}

    @property
    def interrupted(self) -> bool:
        return any(row.status == "interrupted" for row in self.rows)

    @property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None]

    def to_frame(self) -> "pd.DataFrame":
        """The columns of grades.csv. A mark that is blank there is missing here."""
        import pandas as pd  # slow to import, and the command never needs it

        frame = pd.DataFrame(list(map(self._cells, self.rows)), columns=self._columns)
        for name in ("score", *self._rubric.marks, *self._later):
            marks = frame[name].astype("Float64")
            frame[name] = marks if (marks % 1).any() else marks.astype("Int64")
        return frame

    def mistakes(self) -> "pd.DataFrame":
        """One row a kind of mistake, commonest first: part, students and an example."""
        import pandas as pd

        return pd.DataFrame(self._mistakes(), columns=["part", "students", "example"])

    def bands(self) -> dict[str, int]:
        """How many scores fall in each of about ten bands, from the highest score down."""
        most, scores = self._rubric.max_score, self.scores
        width = next(width for width in _BAND_WIDTHS if most <= 12 * width)
        counts = Counter(int(score // width * width) for score in scores)
        are_whole = all(score % 1 == 0 for score in scores)

        def label(low: int) -> str:
            if low == most == max(scores) or (are_whole and width == 1):
                return str(low)
            return f"{low} to {low + width - 1}" if are_whole else f"{low} to under {low + width}"

        lows = range(max(counts, default=0), min(counts, default=1) - 1, -width)
        return {label(low): counts[low] for low in lows}

    def csv_line(self, row: Row | None) -> str:
        """One row of grades.csv, or its headings."""
        cells: Sequence[object] = self._cells(row) if row else self._columns
        csv.writer(line := io.StringIO()).writerow(map(_as_text, cells))
        return line.getvalue()

    def _cells(self, row: Row) -> list[object]:
        return [
            *(row.student.name, row.student.id, str(row.upload.file.path), row.status),
            *(row.score, self._rubric.max_score, *map(row.marks.get, self._rubric.marks)),
            *(row.note, "yes" if row.doubts else "", *map(row.marks.get, self._later)),
        ]

    def _mistakes(self) -> list[tuple[str, int, str]]:
        kinds: dict[tuple[str, str], list[str]] = {}
        for title, saw, cause in (slip for row in self.rows for slip in row.slips):
            kind = title, cause or re.sub(r"\d+", "", saw)
            kinds.setdefault(kind, []).append(f"{saw} {cause}".strip())
        found = [(title, len(seen), seen[0]) for (title, _), seen in kinds.items()]
        return sorted(found, key=lambda kind: -kind[1])

    def __repr__(self) -> str:
        scores, sections = self.scores, {}
        lines = [f"Graded {len(scores)} of {len(self.rows)} students. Layout: {self._layout}."]
        if self.interrupted:
            lines.append("Grading was stopped: grades.csv holds the marks that were done.")
        if scores:
            spread = f"{min(scores)} to {max(scores)}, median {tidy(median(scores))}"
            bands = self.bands()
            longest, width = max(30, *bands.values()), max(map(len, bands))
            sections[f"Scores out of {self._rubric.max_score}: {spread}"] = [
                f"{label:>{width}} {count:>5} {'#' * -(-count * 30 // longest)}".rstrip()
                for label, count in bands.items()
            ]
        mistakes = [f"{count:>4}  {title}. {example}" for title, count, example in self._mistakes()]
        sections["Commonest mistakes:"] = mistakes[:5]
        sections["These need a look:"] = self._looks()
        for heading, entries in (sections | dict(self.sections)).items():
            if entries:
                lines += ["", heading, *(f"  {entry}" for entry in entries)]
        # A control character in a student's text could rewrite the terminal.
        return "\n".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", line) for line in lines)

    def _looks(self) -> list[str]:
        rows = [row for row in self.rows if row.doubts and row.status != "interrupted"]
        # Those who only wait for a marker must not crowd out the others.
        rows.sort(key=lambda row: bool(row.still_to_mark) and len(row.doubts) == 1)
        looks = [f"{row.upload.file.path} ({row.status}): {row.note}" for row in rows]
        if len(looks) > 30:
            looks[30:] = [f"and {len(looks) - 30} more: see needs_a_look in grades.csv"]
        return looks


def _as_text(cell: object) -> object:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
