"""The class's marks, as a CSV file, a DataFrame and a summary."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import TYPE_CHECKING

from cardlib.grading.download.roster import Student
from cardlib.grading.marks.hand_marks import ADJUSTMENT, WHOLE_MARK, HandMarks
from cardlib.grading.marks.marking import MarkedFile
from cardlib.grading.run.job import INTERRUPTED, cells_of
from cardlib.harness import FIRST_COLUMNS, NOTE_COLUMNS, Rubric, round_marks

if TYPE_CHECKING:
    import pandas as pd

_BAND_WIDTHS = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


class Row:
    """One student's line of the gradebook: the checker's marks and the markers' together."""

    def __init__(
        self, student: Student, marked: MarkedFile, hand_marks: HandMarks, rubric: Rubric
    ) -> None:
        outcome = marked.outcome
        self.student = student
        self.upload = marked.upload
        self.hand_marks = hand_marks
        # The checker's marks, with the markers' over them. A part with no mark yet is missing.
        self.marks = outcome.marks | hand_marks.marks
        # Each part's title, with what was seen and the cause.
        self.slips = [
            (result.title, result.saw, result.cause)
            for result in outcome.results
            if result.status in ("failed", "crashed", "advice")
        ]

        self.score = hand_marks.total
        if self.score is None and self.marks.keys() >= rubric.marks.keys():
            self.score = round_marks(max(sum(self.marks.values()), 0))
        if self.score is not None:
            self.status = "graded"
        else:
            self.status = "checker error" if outcome.results else outcome.status

        # A total from a marker settles all that was open.
        is_open = hand_marks.total is None
        self.still_to_mark = [part for part in rubric.by_hand if is_open and part not in self.marks]
        self._is_foreign = is_open and marked.mismatch.is_foreign
        self.review_reasons = self._review_reasons(marked)
        # Where the hand marks are that may be for earlier work.
        self.unconfirmed: list[str] = []
        self._remarks = list(self._make_remarks(marked, rubric))

    def _review_reasons(self, marked: MarkedFile) -> list[str]:
        """List the reasons for a person to look that the hand marks leave, or add."""
        if self.hand_marks.total is not None:
            if ADJUSTMENT in self.hand_marks.marks:
                return ["Its adjustment is not added, since total is the whole mark."]
            return []

        reasons = list(marked.review_reasons)
        if self.status == INTERRUPTED.status:
            reasons.append(INTERRUPTED.reason)
        elif self.score is None and self.hand_marks.marks:
            reasons.append("Its hand marks make no score: give a whole mark with the part total.")
        return reasons

    def _make_remarks(self, marked: MarkedFile, rubric: Rubric) -> Iterator[str]:
        """Yield what the note says that calls for no look."""
        if self.hand_marks.total is not None:
            yield "The total is given by hand."
            yield from marked.review_reasons
        if marked.remark:
            yield marked.remark
        if self.still_to_mark:
            yield f"Still to mark by hand: {', '.join(self.still_to_mark)}."
        if self.upload.is_late:
            yield "Late."
        if failed := marked.outcome.failed_statements:
            yield f"Failed to run: {cells_of(failed)}."
        if overridden := [part for part in self.hand_marks.marks if part in rubric.marks]:
            yield f"Marked by hand: {', '.join(overridden)}."
        for part, comment in self.hand_marks.comments:
            yield f"{part or 'Comment'}: “{comment}”"

    def mark_in(self, column: str) -> float | None:
        """Return the mark in one of the gradebook's columns of marks, or None if it is blank."""
        return ({WHOLE_MARK: self.hand_marks.total} | self.marks).get(column)

    @property
    def note(self) -> str:
        return " ".join(self.review_reasons + self._remarks)

    @property
    def why_held_back(self) -> str:
        """Why the score may not go to the LMS, or "" if it may."""
        if self.score is None:
            return "it has no mark"
        if self.unconfirmed:
            return "a hand mark may be for earlier work, and is still to be confirmed"
        if self._is_foreign:
            return "it was made for another course: see --course"
        return "a part is still to mark by hand" if self.still_to_mark else ""


class Gradebook:
    """A class's marks, with one row a student. Displaying or printing it gives a summary."""

    def __init__(self, rows: list[Row], rubric: Rubric, layout: str) -> None:
        self.rows = rows
        self.rubric = rubric
        self.layout = layout

        # The columns of hand marks, which stand after the note.
        self._hand_columns = list(rubric.by_hand)
        if any(ADJUSTMENT in row.marks for row in rows):
            self._hand_columns.append(ADJUSTMENT)
        if any(row.hand_marks.total is not None for row in rows):
            self._hand_columns.append(WHOLE_MARK)
        self.columns = [*FIRST_COLUMNS, *rubric.marks, *NOTE_COLUMNS, *self._hand_columns]

        self.interrupted = False
        # More for the summary: each heading, with its lines.
        self.sections: dict[str, list[str]] = {}

    @property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None]

    def to_frame(self) -> "pd.DataFrame":
        """The columns of grades.csv. A mark that is blank there is missing here."""
        import pandas as pd  # slow to import, and the command never needs it

        frame = pd.DataFrame(list(map(self.cells, self.rows)), columns=self.columns)
        marks = ["score", *self.rubric.marks, *self._hand_columns]
        frame[marks] = frame[marks].astype(float).convert_dtypes()
        return frame

    def mistakes(self) -> "pd.DataFrame":
        """One row a kind of mistake, commonest first: part, students and an example."""
        import pandas as pd

        return pd.DataFrame(self._mistakes(), columns=["part", "students", "example"])

    def bands(self) -> dict[str, int]:
        """How many scores fall in each of about ten bands, from the highest score down."""
        width = next(width for width in _BAND_WIDTHS if self.rubric.max_score <= 12 * width)
        counts = Counter(int(score // width * width) for score in self.scores)
        lows = range(max(counts, default=0), min(counts, default=1) - 1, -width)
        return {f"{low} to under {low + width}": counts[low] for low in lows}

    def cells(self, row: Row) -> list[object]:
        """List one row's values, in the order of `columns`."""
        return [
            row.student.name,
            row.student.id,
            str(row.upload.path),
            row.status,
            row.score,
            self.rubric.max_score,
            *map(row.mark_in, self.rubric.marks),
            row.note,
            "yes" if row.review_reasons else "",
            *map(row.mark_in, self._hand_columns),
        ]

    def _mistakes(self) -> list[tuple[str, int, str]]:
        """List each kind of mistake, commonest first: its part, its count and an example."""
        kinds: dict[tuple[str, str], list[str]] = {}
        for row in self.rows:
            for title, saw, cause in row.slips:
                kind = title, cause or re.sub(r"\d+", "", saw)
                kinds.setdefault(kind, []).append(f"{saw} {cause}".strip())
        found = [(title, len(seen), seen[0]) for (title, _), seen in kinds.items()]
        return sorted(found, key=lambda kind: -kind[1])

    def __repr__(self) -> str:
        scores = self.scores
        lines = [f"Graded {len(scores)} of {len(self.rows)} students. Layout: {self.layout}."]
        if waiting := sum(bool(row.still_to_mark) for row in self.rows):
            lines.append(f"Still to mark by hand: {waiting} of {len(self.rows)} students.")

        if scores:
            spread = f"{min(scores)} to {max(scores)}, median {round_marks(median(scores))}"
            lines.append(f"Scores out of {self.rubric.max_score}: {spread}")
        mistakes = [f"{count:>4}  {title}. {example}" for title, count, example in self._mistakes()]
        looks = [
            f"{row.upload.path} ({row.status}): {row.note}"
            for row in self.rows
            if row.review_reasons and row.status != INTERRUPTED.status
        ]

        sections = {"Commonest mistakes:": mistakes[:5], "These need a look:": looks}
        for heading, entries in (sections | self.sections).items():
            if entries:
                lines += ["", heading, *(f"  {entry}" for entry in entries)]
        # A control character in a student's text could rewrite the terminal.
        return "\n".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", line) for line in lines)
