"""Write CSV safely, and read it as people save it."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

LARGEST_TABLE = 20_000_000
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)")
# Excel in many countries also starts a new cell after a semicolon.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class Line(NamedTuple):
    """One row of a table: the number of the line on which it starts, and its cells as they are."""

    number: int
    cells: list[str]

    @property
    def texts(self) -> list[str]:
        return [cell.strip() for cell in self.cells]

    def text(self, column: int) -> str:
        """Return a column's text, or "" if the line stops before it."""
        return "".join(self.cells[column : column + 1]).strip()


class Table(NamedTuple):
    """A CSV file: its whole text, its separator, and the lines that have something in them."""

    text: str
    separator: str
    lines: list[Line]


def read_table(path: Path, is_typed: bool = False) -> Table:
    """Read a CSV file whose cells are parted by commas, semicolons or tabs.

    If it `is_typed` by hand, a space may stand before a cell's opening quote.
    """
    if not path.is_file():
        raise ValueError(f"there is no file called {path}")
    if path.stat().st_size > LARGEST_TABLE:
        raise ValueError(f"{path} is over the limit of {LARGEST_TABLE // 10**6} MB")
    try:
        text = path.read_bytes().decode("utf-8")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None
    if "\0" in text:
        raise ValueError(f"{path} is a workbook or UTF-16 text: save it as CSV UTF-8")

    unquoted = re.sub(r'"[^"]*"', "", text[:100_000])
    first_lines = re.split(r"[\r\n]+", unquoted)[:5]
    # The heading is the one line that is sure to have separators, and no decimal commas.
    heading = next((line for line in first_lines if len(re.findall("[,;\t]", line)) > 1), "")
    separator = max(",;\t", key=heading.count)

    rows = io.StringIO(text.removeprefix("\ufeff"), newline="")
    reader = csv.reader(rows, delimiter=separator, skipinitialspace=is_typed)
    lines = []
    line_number = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                lines.append(Line(line_number, cells))
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{path}, line {line_number}, cannot be read: {error}") from None
    return Table(text, separator, lines)


def number(text: str) -> float | None:
    """Read a number with a decimal point or a decimal comma. Any other text gives None."""
    text = text.replace("−", "-")
    if "," in text and "." in text:  # the first of the two marks the thousands
        text = text.replace(min(",.", key=text.index), "")
    return float(text.replace(",", ".")) if len(text) < 30 and _NUMBER.fullmatch(text) else None


def csv_line(cells: Iterable[object]) -> str:
    """Make one line of CSV. Text that a spreadsheet would take for a formula gets a ' before it."""
    safe = [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in cells]
    line = io.StringIO()
    csv.writer(line).writerow(safe)
    return line.getvalue()
