"""Find what the left side of a failed `assert` was.

To work it out afterwards could deal a second card. So the check runs again from its start, and we
work out the left side just before the `assert` would.
"""

import ast
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from cardlib._describing import shorten
from cardlib.harness.differences import kind_of
from cardlib.harness.evidence import Show
from cardlib.harness.following import following
from cardlib.harness.source import nodes_of


def left_side(error: AssertionError, run_again: Callable[[Any], None], show: Show) -> str:
    """Say what the failed `assert` found. The text is empty if we cannot tell."""
    last_frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    code = last_frame.f_code
    statement = _assert_at(nodes_of(code), line)
    if not statement:
        return ""
    expression = ast.unparse(_first_operand(statement.test))

    # The instruction at which each of the statement's lines began. The first one starts it.
    visits: list[int] = []
    # How many times the statement had been started when it failed, once we have seen that.
    failures: list[int] = []
    sentences = []

    def notice(frame: FrameType) -> None:
        if frame.f_code is not code or frame.f_lineno not in _lines(statement):
            return
        visits.append(frame.f_lasti)
        if frame.f_lasti == visits[0] and visits.count(visits[0]) in failures:
            value = eval(expression, frame.f_globals | dict(frame.f_locals))
            text = shorten(" ".join(show(value).text.split()))
            sentences.append(f"There, `{expression}` was `{text}`, which is {kind_of(value)}.")

    @contextmanager
    def record(*_: object) -> Iterator[None]:
        visits.clear()
        try:
            with following(notice):
                yield
        except AssertionError:
            failures.extend(map(visits.count, visits[:1]))
            raise

    run_again(record)  # to count
    run_again(record)  # to look
    return "".join(sentences)


def _assert_at(nodes: list[ast.AST], line: int) -> ast.Assert | None:
    """Find the `assert` on this line, unless it shares the line with another statement."""
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    for node in statements:
        if isinstance(node, ast.Assert) and line in _lines(node):
            is_alone = sum(other.lineno == node.lineno for other in statements) == 1
            return node if is_alone else None
    return None


def _lines(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def _first_operand(test: ast.expr) -> ast.expr:
    """Find the first thing that a condition works out, passing over a constant on the left."""
    if isinstance(test, ast.BoolOp):
        return _first_operand(test.values[0])
    if isinstance(test, ast.UnaryOp):
        return _first_operand(test.operand)
    if isinstance(test, ast.Compare):
        return test.comparators[0] if isinstance(test.left, ast.Constant) else test.left
    return test
