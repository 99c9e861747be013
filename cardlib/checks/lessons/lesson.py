"""The checks that a lesson calls."""

import sys
from collections.abc import Sequence
from functools import partial

from cardlib._describing import describe
from cardlib.checks.card_bench import CardBench
from cardlib.checks.course.course_file import Course
from cardlib.harness import (
    Advice,
    Blocked,
    Function,
    Judge,
    Namespace,
    NotStarted,
    Part,
    Report,
    Result,
    Rubric,
    Snapshot,
    is_from_the_kit,
    judge,
)

# Where the lessons build a part of the assignment on other pieces than the assignment does.
_NEEDS = {
    "cards": ["suits"],
    "points": ["points_for", "cards"],
    "deck": ["make_cards"],
    "deal_hands": ["deal_card"],
    "print": ["points"],
    "first_player": ["points"],
    "main": ["shuffle", "deal_hands", "sort", "print", "first_player"],
}
# The class that holds each part which defines no name of its own.
_HOMES = {"points": "CardType", "deal_card": "CardClass", "shuffle": "CardClass"}


class Lesson:
    """Checks the pieces of a lesson, which are parts of the assignment or exercises.

    In a notebook: lesson = Lesson(globals()).
    """

    def __init__(self, namespace: Namespace) -> None:
        if not isinstance(namespace, dict):
            raise TypeError(f"call it as Lesson(globals()), not with {describe(namespace)}")
        self._namespace = namespace

    def check(self, *pieces: str) -> Report:
        """Check these pieces. One passes if the assignment accepts it and the lesson does too."""
        rubric = _rubric()
        if not pieces or not rubric.parts.keys() >= set(pieces):
            raise ValueError(f"name the pieces to check, from {', '.join(rubric.parts)}")

        report = judge(self._namespace, rubric, rubric.in_order(pieces))
        results = {result.part: result for result in report.results}
        shown = []
        for piece in pieces:
            result = results[piece]
            needs = [results[need] for need in rubric.needs(piece)]
            if need := self._waits_for(result, needs, rubric):
                saw = f"This waits until “{need.title}” passes."
                cause = f"That check says: {need.saw} {need.cause}".strip()
                result = Result(piece, result.title, Blocked.status, 0, 0, saw, cause)
                report.replays.pop(piece, None)
            shown.append(result)
        return Report(shown, report.replays, asked_by='lesson.check("{part}")')

    def has(self, *pieces: str) -> bool:
        """Whether these pass. If they do not, say what the cell is waiting for."""
        return self.check(*pieces).lets_a_cell_run()

    def finish(self, *pieces: str) -> None:
        """Show each piece's result, and raise AssertionError unless they all pass."""
        report = self.check(*pieces)
        report.show()
        report.require_pass()

    def _waits_for(self, result: Result, needs: Sequence[Result], rubric: Rubric) -> Result | None:
        """Find the first unfinished piece that may be to blame for this one's failure."""
        for need in needs:
            if result.passed or need.passed:
                continue
            if result.status == NotStarted.status and result.saw != need.saw:
                continue

            # A notebook may do without a piece, or take it from the library.
            for name in _names(need.part, rubric):
                is_written = name in self._namespace or need.status != NotStarted.status
                is_own = is_written and not is_from_the_kit(self._namespace.get(name))
                if is_own or f"name '{name}' is not defined" in result.saw:
                    return need
        return None


def check_exercise(function: Function) -> Report:
    """Check an exercise, which is known by its function's name."""
    from cardlib.checks.lessons.exercises import EXERCISES

    if not callable(function):
        given = describe(function)
        raise ValueError(f"give an exercise's function, with no parentheses, and not {given}")

    # A decorator may hide the function's own name, so look for it in the caller's notebook first.
    namespace = sys._getframe(1).f_globals
    names = [name for name in EXERCISES if namespace.get(name) is function]
    name = names[0] if names else getattr(function, "__name__", "")
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise called {name!r} in this version of the lessons")
    if not names:
        namespace = getattr(function, "__globals__", {}) | {name: function}
    report = Lesson(namespace).check(name)
    report.asked_by = "check_exercise({part})"
    return report


def lesson_parts(pieces: Sequence[str]) -> dict[str, Part]:
    """Return the parts that judge these pieces, each with the names that its answer defines."""
    rubric = _rubric()
    return {each: rubric.parts[each]._replace(defines=_names(each, rubric)) for each in pieces}


def _names(piece: str, rubric: Rubric) -> Sequence[str]:
    return rubric.parts[piece].defines or [_HOMES.get(piece, piece)]


def _rubric() -> Rubric:
    """All that a lesson can check: the assignment's parts, made stricter, and the exercises.

    Nothing stands in for a broken piece, so whatever passes does work in the notebook.
    """
    # Each of the grader's processes would pay for these imports, and use none.
    from cardlib.checks.lessons.exercises import EXERCISES
    from cardlib.checks.lessons.shuffle_plan import shuffle
    from cardlib.checks.lessons.slider import slider
    from cardlib.checks.lessons.stricter_parts import STRICTER_PARTS

    parts = {}
    for name, part in Course({}).rubric.parts.items():
        part = part._replace(marks=0, stand_in=None, needs=_NEEDS.get(name, part.needs))
        if stricter := STRICTER_PARTS.get(name):
            both = partial(_judge_by_both, part.judge, stricter.judge)
            part = part._replace(judge=both, rule=stricter.rule)
        parts[name] = part
    parts["shuffle"] = parts["shuffle"]._replace(judge=shuffle.judge, rule=shuffle.rule)
    return Rubric(parts | EXERCISES | {"slider": slider}, CardBench)


def _judge_by_both(first: Judge, second: Judge, bench: CardBench) -> None:
    """Run one judge and then the other. The first one's advice stands if both pass."""
    start = Snapshot()
    start.add(bench.lookup("CardClass"))
    try:
        with start.rewound():  # it may leave its spies in the deck's class
            first(bench)
    except Advice:
        second(bench)
        raise
    second(bench)
