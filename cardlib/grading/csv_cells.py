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
    text: str
    start: int = 0
    end: int = 0


class Line(NamedTuple):
    number: int
    fields: list[Field]

    @property
    def texts(self) -> list[str]:
        return [field.text for field in self.fields]

    def text(self, column: int) -> str:
        return self.fields[column].text if column < len(self.fields) else ""


class Table(NamedTuple):
    """Bytes that are not UTF-8 stay in `text` as they were, and can be written back unharmed."""

    text: str
    separator: str
    # Only those with something in them.
    lines: list[Line]


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise ValueError(f"there is no file called {path}")
    if path.stat().st_size > LARGEST_TABLE:
        raise ValueError(f"{path} is over the limit of {LARGEST_TABLE // 10**6} MB")
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    if "\0" in text:
        raise ValueError(f"{path} is a workbook or UTF-16 text: save it as CSV UTF-8")
    unquoted = re.split(r"[\r\n]+", re.sub(r'"[^"]*"', "", text[:100_000]))[:5]
    # The heading is the one line that is sure to have separators, and no decimal commas.
    heading = next((line for line in unquoted if len(re.findall("[,;\t]", line)) > 1), "")
    separator = max(",;\t", key=heading.count)
    pattern = re.compile(
        rf'\ufeff?( *"((?:[^"]|"")*)" *|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)'
    )
    lines, fields, number, next_number = [], [], 1, 1
    for found in pattern.finditer(text):
        value = found[1] if found[2] is None else found[2].replace('""', '"')
        fields.append(Field(value.strip(), *found.span(1)))
        next_number += value.count("\n")
        if found[3] != separator:
            if any(field.text for field in fields):
                lines.append(Line(number, fields))
            fields, number, next_number = [], next_number + 1, next_number + 1
    return Table(text, separator, lines)


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    text = text.replace("−", "-")
    if "," in text and "." in text:  # the first of the two marks the thousands
        text = text.replace(min(",.", key=text.index), "")
    return float(text.replace(",", ".")) if len(text) < 30 and _NUMBER.fullmatch(text) else None


def csv_line(cells: Iterable[object]) -> str:
    """A text that a spreadsheet would take for a formula gets a ' before it."""
    safe = [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(line := io.StringIO()).writerow(safe)
    return line.getvalue()
