"""The problems that a notebook declares, and the functions that its cells call to check them."""

import ast
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from cardlib.checks.kit import statements_of
from cardlib.checks.problems.judge import Problem, rubric_of
from cardlib.harness import DEFINITIONS, Namespace, Report, judge, parse, source_of

# The variable in which a notebook keeps the problems whose checks it has run.
_RUN = "_problems_run"


def problem(title: str, name: str, after: Sequence[str] = ()) -> Callable[[Any], None]:
    """Run the check under this line, and show its verdict.

    `name` is what the student must define. The check waits for the titles that it comes `after`.
    """

    def run(check: Any) -> None:
        declared = _installed().get(title, Problem(title, name))
        for node in parse(source_of(check)) or ():
            declared = declared._replace(name=name, after=after, check=_as_a_call(node))
        check.__globals__.setdefault(_RUN, {})[title] = declared
        _verdict(check.__globals__, title).show()

    return run


def verdict(title: str) -> Report:
    """Check one problem again, and return its report."""
    return _verdict(sys._getframe(1).f_globals, title)


def has(title: str) -> bool:
    """Say whether a problem passes. If it does not, say what the cell is waiting for."""
    return _verdict(sys._getframe(1).f_globals, title).lets_a_cell_run()


def finish(notebook: str) -> None:
    """Check all of a notebook's problems, and raise AssertionError unless they all pass.

    They come from the installed kit, so a check counts even if it has not been run, or is gone.
    """
    namespace = sys._getframe(1).f_globals
    problems = problems_in(notebook).copy()
    for title, declared in namespace.get(_RUN, {}).items():
        problems.setdefault(title, declared)
    report = judge_problems(namespace, problems, list(problems))
    report.show()
    report.require_pass()


def judge_problems(
    namespace: Namespace, problems: dict[str, Problem], titles: Sequence[str]
) -> Report:
    """Judge the problems that have these titles."""
    report = judge(namespace, rubric_of(problems.values()), titles)
    report.asked_by = 'verdict("{part}")'
    return report


@cache
def problems_in(notebook: str) -> dict[str, Problem]:
    """Read the problems of one of the kit's notebooks, by their titles."""
    problems = []
    definitions = {}
    for node in statements_of(notebook):
        source = ast.unparse(node)
        if source.startswith("@problem("):
            declared = eval(source.splitlines()[0].lstrip("@"), {"problem": Problem})
            problems.append(declared._replace(check=_as_a_call(node)))
        elif isinstance(node, DEFINITIONS):
            definitions[source] = getattr(node, "name", "")

    answers = " ".join(each.name for each in problems).split()
    supplied = "\n".join(source for source, name in definitions.items() if name not in answers)
    return {each.title: each._replace(supplied=supplied) for each in problems}


def _installed() -> dict[str, Problem]:
    return problems_in("practice") | problems_in("project")


def _verdict(namespace: Namespace, title: str) -> Report:
    """Judge one problem, by the check that this notebook last ran or else by the installed one."""
    problems = _installed() | namespace.get(_RUN, {})
    if title not in problems:
        raise ValueError(f"there is no problem called {title!r}: if it is new, run its check first")
    return judge_problems(namespace, problems, [title])


def _as_a_call(check: Any) -> str:
    """Write a check's definition without the decorator on its first line, and then a call to it."""
    _, definition = ast.unparse(check).split("\n", 1)
    return f"{definition}\n{check.name}()"
