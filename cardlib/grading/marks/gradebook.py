"""The class's marks, as a CSV file, a DataFrame and a summary."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING

from cardlib.grading.csv_cells import csv_line
from cardlib.grading.download.layouts import Upload
from cardlib.grading.download.roster import Student
from cardlib.grading.marks.hand_marks import ADJUSTMENT, WHOLE_MARK, HandMarks
from cardlib.grading.marks.marking import Marked
from cardlib.grading.run.job import INTERRUPTED
from cardlib.harness import Rubric, tidy
from cardlib.harness.assignment_spec import FIRST_COLUMNS, NOTE_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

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
    review_reasons: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # Each part's title, with what was seen and the cause.
    slips: list[tuple[str, str, str]] = field(default_factory=list)

    total: float | None = None
    is_foreign: bool = False

    @classmethod
    def of(cls, student: Student, marked: Marked, hand: HandMarks, rubric: Rubric) -> "Row":
        upload, outcome = marked.upload, marked.outcome
        row = cls(student, upload, outcome.status, outcome.marks | hand.marks, total=hand.total)
        row.review_reasons, row.remarks = list(marked.review_reasons), list(marked.remarks)
        if row.marks.keys() >= rubric.marks.keys():
            row.status, row.score = "graded", tidy(max(sum(row.marks.values()), 0))
        elif outcome.results:
            row.status = "checker error"
        if hand.total is not None:  # a person has settled it
            row.status, row.score = "graded", hand.total
            row.review_reasons, row.remarks = (
                [],
                ["The total is given by hand.", *row.review_reasons, *row.remarks],
            )
            if ADJUSTMENT in hand.marks:
                row.review_reasons.append(
                    "Its adjustment is not added, since total is the whole mark."
                )
        else:
            row.still_to_mark = [part for part in rubric.by_hand if part not in row.marks]
            row.is_foreign = marked.mismatch.is_foreign
        if row.status == INTERRUPTED.status:
            row.review_reasons.append(outcome.reason)
        elif row.score is None and hand.marks:
            row.review_reasons.append(
                "Its hand marks make no score: give a whole mark with the part total."
            )
        if row.still_to_mark:
            row.remarks.append(f"Still to mark by hand: {', '.join(row.still_to_mark)}.")
        if upload.is_late:
            row.remarks.append("Late.")
        if failed := list(
            dict.fromkeys(failed_statement.cell for failed_statement in outcome.failed_statements)
        ):
            row.remarks.append(f"Failed to run: {', '.join(failed[:5])}.")
        if overridden := [part for part in hand.marks if part in rubric.marks]:
            row.remarks.append(f"Marked by hand: {', '.join(overridden)}.")
        row.remarks += [f"{part or 'Comment'}: “{comment}”" for part, comment in hand.comments]
        slips = [r for r in outcome.results if r.status in ("failed", "crashed", "advice")]
        row.slips = [(slip.title, slip.saw, slip.cause) for slip in slips]
        return row

    @property
    def note(self) -> str:
        return " ".join(self.review_reasons + self.remarks)

    @property
    def why_held_back(self) -> str:
        """Empty if its score may go to the LMS."""
        if self.score is None:
            return "it has no mark"
        if self.is_foreign:
            return "it was made for another course: see --course"
        return "a part is still to mark by hand" if self.still_to_mark else ""


class Gradebook:
    """One row a student. Displaying or printing it gives a summary."""

    def __init__(self, rows: list[Row], rubric: Rubric, layout: str) -> None:
        self.rows, self._rubric, self._layout = rows, rubric, layout
        self._later = list(rubric.by_hand)
        if any(ADJUSTMENT in row.marks for row in rows):
            self._later.append(ADJUSTMENT)
        if any(row.total is not None for row in rows):
            self._later.append(WHOLE_MARK)
        self._columns = [*FIRST_COLUMNS, *rubric.marks, *NOTE_COLUMNS, *self._later]
        self.interrupted = False
        # More for the summary: each heading, with its lines.
        self.sections: dict[str, Sequence[str]] = {}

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

    def line(self, row: Row | None) -> str:
        """One row of grades.csv, or its headings."""
        return csv_line(self._cells(row) if row else self._columns)

    def _cells(self, row: Row) -> list[object]:
        later = {WHOLE_MARK: row.total} | row.marks
        return [
            *(row.student.name, row.student.id, str(row.upload.file.path), row.status),
            *(row.score, self._rubric.max_score, *map(row.marks.get, self._rubric.marks)),
            *(row.note, "yes" if row.review_reasons else "", *map(later.get, self._later)),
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
        if waiting := sum(bool(row.still_to_mark) for row in self.rows):
            lines.append(f"Still to mark by hand: {waiting} of {len(self.rows)} students.")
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
        rows = [row for row in self.rows if row.review_reasons and row.status != INTERRUPTED.status]
        looks = [f"{row.upload.file.path} ({row.status}): {row.note}" for row in rows]
        if len(looks) > 30:
            looks[30:] = [f"and {len(looks) - 30} more: see needs_a_look in grades.csv"]
        return looks
