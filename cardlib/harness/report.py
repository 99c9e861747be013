"""The result of a check, as HTML, text or a DataFrame."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from html import escape
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from cardlib._markup import Picture, caption, code, element, stack
from cardlib.harness.calls import Call
from cardlib.harness.faults import FAILURES, Fault
from cardlib.harness.guard import Guard

if TYPE_CHECKING:
    import pandas as pd

# How a report's total reads, for finding it again in a saved notebook.
TOTAL = re.compile(r"^(?:Not finished yet: )?(\d{1,6}(?:\.\d+)?) of [\d.]+ marks", re.MULTILINE)
# White text on each of these can be read on a light or a dark page.
_LOOKS = {
    "passed": ("✓", "#1b7a3d"),
    "advice": ("✓", "#1f66b3"),
    "failed": ("✗", "#c0392b"),
    "crashed": ("✗", "#c0392b"),
    "blocked": ("…", "#8a6500"),
    "not started": ("○", "#6b6f76"),
    "checker error": ("!", "#7b3fa0"),
}


def round_marks(marks: float) -> float:
    """Round marks to two decimals, and to an int if they are whole, so that they print plainly."""
    marks = round(marks, 2)
    return int(marks) if marks == int(marks) else marks


class Result(NamedTuple):
    """One part's marks, and what the learner is told about it."""

    part: str
    title: str
    status: str
    earned: float
    possible: float
    saw: str = ""
    cause: str = ""
    # The learner's lines on the way to an error, and then the call, its values and the rule.
    lines: Sequence[str] = ()
    evidence: Picture = Picture()
    review_reason: str = ""
    # The global names that the part depends on, if it did not pass.
    names: frozenset[str] = frozenset()

    @property
    def passed(self) -> bool:
        return self.status in ("passed", "advice")

    @property
    def explanation(self) -> Picture:
        lines = stack(map(code, self.lines))
        return caption(self.saw) + lines + caption(self.cause) + self.evidence


class Replay(NamedTuple):
    """A failed check: a way to run it under a recorder, its fault and what was expected."""

    run: Callable[[Callable[[Guard, Call], AbstractContextManager[None]]], None]
    fault: Fault
    expected: Picture


class NotFinished(AssertionError):
    """What require_pass() raises while some part has not passed."""

    def _render_traceback_(self) -> list[str]:
        """Give IPython the message to show in place of a traceback through our code."""
        return [str(self)]


class Report:
    """Marks and messages. A notebook displays it; print() gives the same as text."""

    def __init__(
        self,
        results: Iterable[Result],
        replays: Mapping[str, Replay] | None = None,
        asked_by: str = 'report, "{part}"',
    ) -> None:
        self.results = tuple(results)
        self.asked_by = asked_by  # what a learner can give to watch(), for one part
        self._parts = [result.part for result in self.results]
        self.replays = {
            part: replay for part, replay in (replays or {}).items() if part in self._parts
        }

    @property
    def score(self) -> float:
        return round_marks(sum(result.earned for result in self.results))

    @property
    def max_score(self) -> float:
        return round_marks(sum(result.possible for result in self.results))

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def replay(self, part: str | None = None) -> Replay | None:
        """Return the replay of this part's failed call or, by default, the first that there is."""
        if part is not None and part not in self._parts:
            raise ValueError(f"this report is on {', '.join(self._parts)}, and not on {part!r}")
        return self.replays.get(part or next(iter(self.replays), ""))

    def show(self) -> None:
        from IPython.display import display

        display(self)

    def lets_a_cell_run(self) -> bool:
        """Say whether every part has passed. If not, print what the cell is waiting for."""
        waiting = [f"“{result.title}”" for result in self.results if not result.passed]
        if waiting:
            print(f"This cell is waiting for {', '.join(waiting)} to pass. Then run it again.")
        return not waiting

    def require_pass(self) -> None:
        """Raise AssertionError unless every part has passed."""
        # nbval shows the error, and nothing that the cell displayed.
        reasons = [
            f"- {result.title}: {result.saw} {result.cause}".strip()
            for result in self.results
            if not result.passed
        ]
        if reasons:
            raise NotFinished("\n".join([f"Not finished yet: {self._total}.", *reasons]))

    def to_frame(self) -> "pd.DataFrame":
        """Make a table with one row a part: part, title, status, earned, possible and message."""
        import pandas as pd  # slow to import, and most checks never need it

        columns = ["part", "title", "status", "earned", "possible", "message"]
        rows = [each._asdict() | {"message": self._explain(each).text} for each in self.results]
        return pd.DataFrame(rows, columns=columns)

    def picture(self, all_open: bool = False) -> Picture:
        """Draw the report. Unless `all_open`, only the first failure or remark is unfolded."""
        remarks = [result for result in self.results if result.saw]
        failures = [
            result for result in remarks if result.status in FAILURES or result.review_reason
        ]
        opened = remarks if all_open else (failures or remarks)[:1]

        rows = stack(self._row(result, result in opened) for result in self.results)
        if len(self.results) > 1:
            total = Picture(f"<b>{self._total}</b>", self._total)
            rows = total.inside("total") + rows
        return rows.inside("report")

    @property
    def _total(self) -> str:
        if self.max_score:
            return f"{self.score} of {self.max_score} marks"
        return f"{sum(each.passed for each in self.results)} of {len(self.results)} checks pass"

    def _explain(self, result: Result) -> Picture:
        """Draw a result's explanation, and say how to watch its replay if it has one."""
        if result.part not in self.replays:
            return result.explanation
        asking = self.asked_by.format(part=result.part)
        return result.explanation + caption(
            f"To see it happen line by line, run `watch({asking})` in a new cell. "
            "If `watch` is not defined, first run `from cardlib.widgets import watch`."
        )

    def _row(self, result: Result, is_open: bool) -> Picture:
        """Draw one part's heading, with any explanation folded under it."""
        sign, colour = _LOOKS[result.status]
        marks = f"{result.earned}/{result.possible}" if result.possible else ""
        text = f"{result.title}: {result.status}"
        if marks:
            text += f" ({marks})"
        heading = element("status", f"{sign} {result.status}", tag="span", background=colour)
        heading += f"<b>{escape(result.title)}</b> "
        heading += element("apart", marks.replace("/", " / "), tag="span")
        if not result.saw:
            return Picture(heading, text).inside("result")

        body = self._explain(result).inside("reasons", border_left=f"3px solid {colour}")
        if is_open:
            text += "\n" + indent(body.text, "    ")
        else:
            heading += " " + element("apart", "details", tag="u")
        summary = element("result opens", heading, tag="summary")
        return Picture(f"<details{' open' if is_open else ''}>{summary}{body.html}</details>", text)

    def __repr__(self) -> str:
        return self.picture().text

    def _repr_html_(self) -> str:
        return self.picture().html
