"""Run a student's code a statement at a time, so that one accident never costs the rest."""

import ast
import builtins
import codeop
import inspect
import os
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from cardlib._describing import shorten
from cardlib.grading.download.submission import SCRIPT
from cardlib.grading.run.job import FailedStatement, Job
from cardlib.grading.run.statements import Statement, read_statements
from cardlib.harness import (
    DEFINITIONS,
    AssignmentSpec,
    Fault,
    Guard,
    Namespace,
    Overrun,
    cells_run,
    is_blank,
)

HAND_IN = "check(globals())"
MOST_HAND_INS = 4
MOST_FAILED_STATEMENTS = 50


class StartAgain(Exception):
    """A statement ran away, and may have left anything behind: run the cells without it."""


class Runner:
    """Runs a submission's statements in one namespace, and notes those that fail."""

    def __init__(
        self,
        job: Job,
        spec: AssignmentSpec,
        namespace: Namespace,
        announce: Callable[[int], None],
    ) -> None:
        self._job = job
        self._spec = spec
        self._namespace = namespace
        self._announce = announce
        # Like IPython's compiler, it remembers a `from __future__` import for later statements.
        self._compile = codeop.Compile()
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        # Each function and class by name: its code, and the object that it made.
        self._definitions: dict[str, tuple[str, object]] = {}
        self._failed_cells: set[str] = set()
        # What we chose not to set. Code that stops for want of one is no accident of the student's.
        self._left_unset: set[str] = set()
        self.failed_statements: list[FailedStatement] = []
        self.has_paused = False

    def hand_ins(self) -> Iterator[None]:
        """Run everything. Pause wherever the student saw a total, and at the end."""
        cells = self._job.submission.cells
        if cells and cells[0].label == SCRIPT:
            self._namespace["__file__"] = os.path.join(self._job.folder, "script.py")
        statements = [statement for cell in cells for statement in read_statements(cell)]
        shows = [bool(each.node and self._only_shows(each.node)) for each in statements]
        totals = [at for at, each in enumerate(statements) if shows[at] and HAND_IN in each.text]
        edges = [0, *totals[-MOST_HAND_INS:], len(statements)]

        for start, end in pairwise(edges):
            with Guard(self._job.statement_seconds).on() as guard:
                guard.patches.cover(self._namespace)
                for number in range(start, end):
                    if shows[number]:
                        self._left_unset |= statements[number].names
                    else:
                        self._run(guard, number, statements[number])
            self.has_paused |= guard.has_paused
            if not start or not all(shows[start:end]):
                yield

    def _only_shows(self, node: ast.stmt) -> bool:
        """True for a check, a picture, or a demonstration that is still as it was supplied."""
        if self._spec.only_shows(node):
            return True
        sets_a_name = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        if sets_a_name or isinstance(node, DEFINITIONS):
            return False
        return ast.unparse(node) in self._spec.supplied

    def _run(self, guard: Guard, number: int, statement: Statement) -> None:
        """Run one statement, unless it is to be left out, and note any failure."""
        what = statement.problem or self._job.skipped.get(number, "")
        if not what and not self._is_better_left_out(statement):
            self._announce(number)
            what = self._try(guard, statement)
        if what:
            self._failed_cells.add(statement.cell)
            if statement.filename:  # so that a check can say why a definition is missing
                cells_run(self._namespace).append(statement.text)
            code = shorten(statement.text.strip(), 400)
            self.failed_statements.append(
                FailedStatement(statement.cell, code, what, statement.names)
            )
            del self.failed_statements[MOST_FAILED_STATEMENTS:]

    def _try(self, guard: Guard, statement: Statement) -> str:
        """Run one statement under the guard. Return what went wrong, or ""."""
        try:
            guard.call("It", self._execute, statement)
        except Fault as fault:
            what = fault.saw.replace("`It`", "It")
            error = fault.__cause__
            if isinstance(fault, Overrun) or isinstance(error, MemoryError):
                raise StartAgain(what) from None
            if isinstance(error, NameError) and error.name in self._left_unset:
                self._left_unset |= statement.names
                return ""
            return what
        except KeyboardInterrupt:
            return "It raised KeyboardInterrupt."

        node = statement.node
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if node.name in self._definitions:
                self._definitions.clear()  # what was built on the old one is out of date
            self._definitions[node.name] = ast.dump(node), self._namespace[node.name]
        return ""

    def _execute(self, statement: Statement) -> None:
        """Compile and run a statement, which may have an `await` as it may in Jupyter."""
        module: Any = ast.Module([statement.node] if statement.node else [], type_ignores=[])
        code = self._compile(module, statement.filename, "exec")
        result = eval(code, self._namespace)
        if inspect.iscoroutine(result):
            import asyncio

            asyncio.run(result)

    def _is_better_left_out(self, statement: Statement) -> bool:
        """True if it would replace something, and is a copy, a blank or beyond Jupyter's reach."""
        if not any(name in self._namespace or hasattr(builtins, name) for name in statement.names):
            return False
        if statement.cell != SCRIPT and statement.cell in self._failed_cells:
            return True

        node = statement.node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            return False
        # A second, identical Enum has members that never equal the first one's.
        text, made = self._definitions.get(node.name, ("", None))
        is_copy = made is self._namespace.get(node.name) and text == ast.dump(node)
        return is_copy or is_blank(node)
