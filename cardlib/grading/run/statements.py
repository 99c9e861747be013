"""Turn a student's cells into one list of statements, as IPython would read them."""

import ast
import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from cardlib.grading.download.submission import Cell, written_names
from cardlib.harness import parse

# These magics only watch the code that follows them, so that code is kept.
_WATCHING = ("time", "capture", "prun")
_DEEPEST = 5


class Statement(NamedTuple):
    """One top-level statement of a student's code, with the label of its cell."""

    cell: str
    filename: str
    text: str
    # None for code that cannot be run, and then `problem` says why.
    node: ast.stmt | None
    problem: str = ""

    @property
    def names(self) -> frozenset[str]:
        """The names that it sets, or whose values it may change. "*" is any."""
        if self.node is None:
            return frozenset("*" if self.text.startswith("%run") else written_names(self.text))
        return frozenset(_names(self.node))


def read_statements(cell: Cell, depth: int = 0) -> Iterator[Statement]:
    """Yield a cell's statements. `depth` counts the magics that the cell is inside."""
    filename = f"<{cell.label}{'.' * depth}>"
    try:
        source = cell.source
        nodes = parse(source)
        if nodes is None:  # IPython is slow to read a cell, and plain Python does not need it
            source = TransformerManager().transform_cell(source)
            nodes = ast.parse(source, filename).body
    except Exception as error:
        why = f"It is not valid Python: {getattr(error, 'msg', error)}."
        if line := (getattr(error, "text", None) or "").strip():
            why += f" The line is `{line[:200]}`."
        yield Statement(cell.label, filename, source, None, why)
        return

    # Messages quote lines from here, and contracts may be written as comments.
    lines = [f"{line}\n" for line in re.split(r"\r\n?|\n", source)]
    linecache.cache[filename] = (len(source), None, lines, filename)
    for number, node in enumerate(nodes):
        magic = _magic(node)
        if magic and depth < _DEEPEST:
            label = cell.label if len(nodes) == 1 else f"{cell.label}, statement {number + 1}"
            yield from _magic_statements(label, depth + 1, *magic)
        else:
            text = "".join(lines[node.lineno - 1 : node.end_lineno])
            yield Statement(cell.label, filename, text, node)


def _magic(node: ast.stmt) -> list[str]:
    """Return a magic's name, its line and any body, or [] for any other statement.

    A notebook and its exported script look alike here.
    """
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), arguments)):
            if len(arguments) in (2, 3) and all(type(each) is ast.Constant for each in arguments):
                return [str(ast.literal_eval(each)) for each in arguments]
    return []


def _magic_statements(
    label: str, depth: int, name: str, line: str, body: str = ""
) -> Iterator[Statement]:
    """Yield the statements that a magic would run. A %%writefile is carried out at once."""
    # The file that the line names is in this folder, or is not used at all.
    found = re.search(r"(?:^|[\s\"'])(?:\./)?(?P<file>\w[\w.-]*)", line)
    file = found["file"] if found else ""

    if name in _WATCHING:
        yield from read_statements(Cell(label, body or line), depth)
    elif name == "writefile" and file:
        mode = "a" if "-a" in line.split() else "w"
        with suppress(OSError), open(file, mode, encoding="utf-8") as stream:
            stream.write(body)
    elif name == "run":
        try:
            source = decode_source(Path(file).with_suffix(".py").read_bytes())
        except (OSError, ValueError, SyntaxError):
            yield Statement(label, "", f"%run {line}", None, "No such script was handed in.")
        else:
            yield from read_statements(Cell(f"{label} ({line.strip()})", source), depth)
    elif written_names(body):
        yield Statement(label, "", body, None, f"Grading does not run `%%{name}`.")


def _names(node: ast.AST) -> Iterator[str]:
    """Yield the names that some code sets, or whose values it may change."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
            return
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case (
            ast.Name(name, ast.Store())
            | ast.Attribute(ast.Name(name), ctx=ast.Store())
            | ast.Subscript(ast.Name(name), ctx=ast.Store())
        ):
            yield name
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update" | "add")):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _names(child)
