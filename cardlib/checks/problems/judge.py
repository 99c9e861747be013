"""Turn a problem's check into a part, which the harness judges as it does any other."""

import builtins
import traceback
from collections.abc import Iterable, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple

from cardlib.checks.card_bench import CardBench
from cardlib.checks.problems.tools import RUNNING, Unmet, step
from cardlib.harness import (
    NOTHING,
    WHY_NONE,
    Blocked,
    Call,
    Fault,
    Function,
    Namespace,
    Part,
    Rubric,
    global_names,
    is_from_the_kit,
    learner_lines,
    own_methods,
    summarise,
)

# Code from a file whose name begins like these is never taken for the student's.
_CHECK = "<frozen check>"
_SUPPLIED = "<frozen notebook>"


class Problem(NamedTuple):
    """What `@problem` declares, and the source of the code that goes with it."""

    title: str
    # The names that the student defines, with spaces between them. The main one is last.
    name: str
    after: Sequence[str] = ()
    # It defines the check and calls it.
    check: str = ""
    # The imports, functions and classes that the notebook supplies.
    supplied: str = ""


def rubric_of(problems: Iterable[Problem]) -> Rubric:
    """Make a part of each problem, under its title."""
    parts = {}
    for each in problems:
        main_name = each.name.split()[-1:]
        judge = partial(_judge, each)
        parts[each.title] = Part(each.title, 0, judge, rule="", needs=each.after, defines=main_name)
    return Rubric(parts, CardBench)


def _judge(problem: Problem, bench: CardBench) -> None:
    """Run a problem's check on the student's definitions, and raise a Fault if it fails."""
    answers = list(map(bench.find, problem.name.split()))
    for title in problem.after:
        if not bench.have_passed(title):
            raise Blocked(f"This waits until “{title}” passes.")

    bench.guard.patches.put(RUNNING, "guard", bench.guard)
    if isinstance(answers[-1], type):
        _make_each_method_a_step(answers[-1])
    try:
        _run_apart(problem, bench)
    except Exception as error:
        is_the_checks = not isinstance(error, Fault) and not learner_lines(error)
        if is_the_checks or isinstance(error, Unmet):
            raise _failure(error, _line(problem, error), bench.guard.latest) from None
        raise


def _failure(error: Exception, line: str, call: Call) -> Fault:
    """Make the fault for a `line` of the check that failed after this call."""
    returned = call.result if call.name.isidentifier() else NOTHING
    if not isinstance(error, Unmet):
        saw = f"With your code, the check's line `{line}` stopped with `{summarise(error)}`."
        has_a_sentence = isinstance(error, AssertionError) and error.args
        return Fault(str(error) if has_a_sentence else saw, call=call, found=returned)

    saw = f"This line of the check failed: `{line}`."
    if error.found is returned:
        saw = f"`{call.name}` did not give the right answer."
        error.cause = WHY_NONE if returned is None else ""
    error.saw = error.saw or saw
    error.call = call
    return error


def _run_apart(problem: Problem, bench: CardBench) -> None:
    """Run the check among names of its own, so that only the student's answers can affect it."""
    supplied = compile(problem.supplied, _SUPPLIED, "exec")
    check = compile(problem.check, _CHECK, "exec")
    scope: Namespace = {}
    exec(supplied, scope)

    for name in sorted((global_names(supplied) | global_names(check)) - {*scope, *vars(builtins)}):
        thing = bench.lookup(name)
        if callable(thing) and not isinstance(thing, type) and not is_from_the_kit(thing):
            thing = _as_a_step(name, thing)
        if thing is not None:
            scope[name] = thing
    exec(check, scope)


def _as_a_step(text: str, function: Function) -> Function:
    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return step(text, function, *arguments, **keywords)

    return call


def _make_each_method_a_step(kind: type) -> None:
    """Wrap the methods and properties of a student's class. The bench undoes this."""
    own = own_methods(kind)
    for name, member in list(vars(kind).items()):
        function = getattr(member, "fget", member)
        if function in own:
            wrapped = _as_a_step(f"{kind.__name__}.{name}", function)
            setattr(kind, name, wrapped if function is member else member.getter(wrapped))


def _line(problem: Problem, error: Exception) -> str:
    """Quote the check's last line on the way to an error."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno or 0 for frame in frames if frame.filename == _CHECK]
    return problem.check.splitlines()[numbers[-1] - 1].strip()
