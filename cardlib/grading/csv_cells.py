"""Write CSV safely, and read it as people save it, keeping each cell's place in the file."""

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


class Field(NamedTuple):
    """One cell's text, and where the cell stands in the file, quotes and all."""

    text: str
    start: int
    end: int


class Line(NamedTuple):
    """One row of a table, with the number of the line on which it starts."""

    number: int
    fields: list[Field]

    @property
    def texts(self) -> list[str]:
        return [field.text for field in self.fields]

    def text(self, column: int) -> str:
        """Return a column's text, or "" if the line stops before it."""
        return self.fields[column].text if column < len(self.fields) else ""


class Table(NamedTuple):
    """A CSV file. `text` keeps any byte order mark and line endings, to be written back."""

    text: str
    separator: str
    # Only those with something in them.
    lines: list[Line]


def read_table(path: Path) -> Table:
    """Read a CSV file whose cells are parted by commas, semicolons or tabs."""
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
    return Table(text, separator, _split(text, separator))


def _split(text: str, separator: str) -> list[Line]:
    """Split a table into its lines and their fields, leaving out the empty lines."""
    pattern = (
        rf'\ufeff?(?P<field> *"(?P<quoted>(?:[^"]|"")*)" *|[^{separator}\r\n]*)'
        rf"(?P<ending>{separator}|\r\n?|\n|\Z)"
    )
    lines = []
    line_number = 1
    line = Line(line_number, [])
    for found in re.finditer(pattern, text):
        value = found["field"] if found["quoted"] is None else found["quoted"].replace('""', '"')
        line.fields.append(Field(value.strip(), *found.span("field")))
        line_number += value.count("\n")
        if found["ending"] != separator:
            if any(line.texts):
                lines.append(line)
            line_number += 1
            line = Line(line_number, [])
    return lines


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
