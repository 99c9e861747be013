"""The result of a check, as HTML, text or a DataFrame."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from cardlib.drawing import prose
from cardlib.learner.faults import Fault

if TYPE_CHECKING:
    import pandas as pd

# White text on each of these can be read on a light or a dark page.
_LOOKS = {
    "passed": ("✓", "#1b7a3d"),
    "advice": ("✓", "#1f66b3"),
    "failed": ("✗", "#c0392b"),
    "crashed": ("✗", "#c0392b"),
    "blocked": ("…", "#8a6500"),
    "not started": ("○", "#6b6f76"),
}


class Result(NamedTuple):
    part: str
    title: str
    status: str
    earned: int
    possible: int
    saw: str = ""
    cause: str = ""
    rule: str = ""
    lines: tuple[str, ...] = ()
    picture: str = ""

    @classmethod
    def of(cls, part: str, title: str, marks: int, rule: str, fault: Fault | None) -> "Result":
        if fault is None:
            return cls(part, title, "passed", marks, marks)
        earned = marks if fault.status == "advice" else int(marks * fault.share)
        rule = rule if fault.status in ("failed", "crashed") else ""
        details = (fault.saw, fault.cause, rule, tuple(fault.lines), fault.picture)
        return cls(part, title, fault.status, earned, marks, *details)

    @property
    def passed(self) -> bool:
        return self.status in ("passed", "advice")

    @property
    def message(self) -> str:
        rule = self.rule and f"The rule: {self.rule}"
        return "\n".join(filter(None, (self.saw, *self.lines, self.cause, rule)))


class NotFinished(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through our code."""
        return [str(self)]


class Report:
    """Marks and messages. A notebook displays it; print() gives the same as text."""

    def __init__(self, results: Iterable[Result]) -> None:
        self._results = tuple(results)

    @property
    def score(self) -> int:
        return sum(result.earned for result in self._results)

    @property
    def max_score(self) -> int:
        return sum(result.possible for result in self._results)

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self._results)

    def require_pass(self) -> None:
        """Raise AssertionError unless every part has passed."""
        if left := [result.title for result in self._results if not result.passed]:
            more = f" and {len(left) - 1} more" if len(left) > 1 else ""
            marks = f"{self.score} of {self.max_score} marks"
            raise NotFinished(f"Not finished yet: {marks}. Still to pass: “{left[0]}”{more}.")

    def to_frame(self) -> "pd.DataFrame":
        """One row a part: part, title, status, earned, possible and message."""
        import pandas as pd  # slow to import, and most checks never need it

        columns = ["part", "title", "status", "earned", "possible", "message"]
        rows = [[getattr(result, column) for column in columns] for result in self._results]
        return pd.DataFrame(rows, columns=columns)

    def _is_open(self, result: Result) -> bool:
        """One thing to mend at a time: the first failure or, with none, the first remark."""
        remarks = [other for other in self._results if other.saw]
        failures = [other for other in remarks if other.status in ("failed", "crashed")]
        return result in (failures or remarks)[:1]

    def __repr__(self) -> str:
        lines = [f"{self.score} of {self.max_score} marks"] if len(self._results) > 1 else []
        for result in self._results:
            marks = f" ({result.earned}/{result.possible})" if result.possible else ""
            lines.append(f"{result.title}: {result.status}{marks}")
            if self._is_open(result):
                lines += [f"    {line}" for line in result.message.splitlines()]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = [_row(result, self._is_open(result)) for result in self._results]
        if len(rows) > 1:
            total = f"{self.score} of {self.max_score} marks"
            rows.insert(0, f'<div style="font-size:18px;margin:4px 0 8px"><b>{total}</b></div>')
        return f'<div style="max-width:760px;line-height:1.5">{"".join(rows)}</div>'


def _row(result: Result, is_open: bool) -> str:
    sign, colour = _LOOKS[result.status]
    marks = f"{result.earned} / {result.possible}" if result.possible else ""
    heading = (
        f'<span style="display:inline-block;width:8em;margin-right:10px;border-radius:11px;'
        f'text-align:center;color:#fff;background:{colour}">{sign} {result.status}</span>'
        f'<b>{escape(result.title)}</b> <span style="margin-left:10px">{marks}</span>'
    )
    if not result.saw:
        return f'<div style="padding:2px 0">{heading}</div>'
    lines = "".join(f"<div><code>{escape(line)}</code></div>" for line in result.lines)
    rule = result.rule and f"<b>The rule:</b> {prose(result.rule)}"
    paragraphs = filter(None, (prose(result.saw), lines, prose(result.cause), rule, result.picture))
    body = "".join(f'<div style="margin:4px 0">{paragraph}</div>' for paragraph in paragraphs)
    why = "" if is_open else ' <u style="margin-left:10px">details</u>'
    return (
        f'<details{" open" * is_open}><summary style="display:block;padding:2px 0;cursor:pointer">'
        f'{heading}{why}</summary><div style="border-left:3px solid {colour};padding-left:12px;'
        f'margin:2px 0 8px 12px">{body}</div></details>'
    )
