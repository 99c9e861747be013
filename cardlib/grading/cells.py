"""Run a student's cells a statement at a time, so that one accident never costs the rest."""

import ast
import asyncio
import inspect
import linecache
import re
from collections.abc import Callable
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from cardlib.grading.job import Accident, Place
from cardlib.grading.submission import SCRIPT, Cell
from cardlib.learner.faults import Fault, shorten
from cardlib.learner.guard import LOOPS, Guard

# These magics only watch the code that follows them, so that code is kept.
_WATCHING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*|^([ \t]*)%time +", re.MULTILINE)


class StartAgain(Exception):
    """A statement ran away, and may have left anything behind: run the cells without it."""


class CellRunner:
    def __init__(
        self,
        namespace: dict[str, Any],
        guard: Guard,
        skipped: dict[Place, str],
        announce: Callable[[Place], None],
    ) -> None:
        self._namespace, self._guard = namespace, guard
        self._skipped, self._announce = skipped, announce
        self._definitions: dict[str, tuple[str, object]] = {}
        self.accidents: list[Accident] = []

    def run(self, index: int, cell: Cell) -> None:
        filename = f"<{cell.label}>"
        try:
            source = TransformerManager().transform_cell(_WATCHING_MAGIC.sub(r"\2", cell.source))
            statements = ast.parse(source, filename).body
        except Exception as error:
            why = f"It is not valid Python: {getattr(error, 'msg', error)}."
            self._note(cell, getattr(error, "text", None) or cell.source, why)
            return
        # Messages quote lines from here, and contracts may be written as comments.
        lines = source.splitlines(keepends=True)
        linecache.cache[filename] = (len(source), None, lines, filename)
        has_failed = False
        for number, statement in enumerate(statements):
            what = self._skipped.get((index, number))
            if what is None and not self._is_better_left_out(statement, has_failed):
                self._announce((index, number))
                what = self._try(statement, filename)
            if what:
                has_failed = cell.label != SCRIPT
                self._note(cell, "".join(lines[statement.lineno - 1 : statement.end_lineno]), what)

    def _note(self, cell: Cell, code: str, what: str) -> None:
        self.accidents.append(Accident(cell.label, shorten(code.strip(), 400), what))

    def _try(self, statement: ast.stmt, filename: str) -> str | None:
        try:
            self._guard.call("This", self._execute, statement, filename)
        except Fault as fault:
            what = fault.saw.replace("`This`", "It")
            if LOOPS[0] in what or isinstance(fault.__cause__, MemoryError):
                raise StartAgain(what) from None
            return what
        except KeyboardInterrupt:
            return "It raised KeyboardInterrupt."
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            if statement.name in self._definitions:
                self._definitions.clear()  # what was built on the old one is out of date
            self._definitions[statement.name] = ast.dump(statement), self._namespace[statement.name]
        return None

    def _execute(self, statement: ast.stmt, filename: str) -> None:
        module = ast.Module([statement], type_ignores=[])
        code = compile(module, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(waiting := eval(code, self._namespace)):
            asyncio.run(waiting)

    def _is_better_left_out(self, statement: ast.stmt, is_unreached: bool) -> bool:
        """True for a second definition that is a copy, a blank, or one Jupyter never reached."""
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return False
        if (current := self._namespace.get(statement.name)) is None:
            return False
        # A second, identical Enum has members that never equal the first one's.
        text, made = self._definitions.get(statement.name, ("", None))
        is_copy = made is current and text == ast.dump(statement)
        return is_copy or is_unreached or _is_blank(statement)


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return all(map(_is_blank, node.body))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass)
