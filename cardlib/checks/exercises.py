"""The lessons' exercises: for each, the calls to try and the right answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cardlib.checks.report import Report, Result
from cardlib.deck import FRESH_ORDER, CardSuitType, value_name
from cardlib.learner.decks import is_stub
from cardlib.learner.faults import Fault, NotStarted, describe, shorten
from cardlib.learner.guard import Guard
from cardlib.learner.snapshot import on_trial
from cardlib.steps import seeded_hands


class Exercise(NamedTuple):
    calls: Sequence[tuple[Any, ...]]
    answer: Callable[..., Any]
    cause: str
    # The answer is what becomes of the first argument, and not what is returned.
    in_place: bool = False


_CARDS = [(card,) for card in FRESH_ORDER]
_TABLE = seeded_hands(7)
_HANDS = [(hand,) for hand in (_TABLE[0][:3], *_TABLE, list(FRESH_ORDER[:13]))]
_FIVE = list(FRESH_ORDER[:5])

EXERCISES = {
    "is_red": Exercise(
        _CARDS,
        lambda card: card.suit.name in ("DIAMOND", "HEART"),
        "Compare `card.suit` with a `CardSuitType`, in full on each side of the `or`.",
    ),
    "card_code": Exercise(
        _CARDS,
        lambda card: value_name(card.value)[: 1 + (card.value == 10)] + card.suit.name[0],
        "A face card gives one letter, but a number gives all of its digits.",
    ),
    "build_suit": Exercise(
        [(suit,) for suit in CardSuitType],
        lambda suit: [card for card in FRESH_ORDER if card.suit is suit],
        "A suit runs from 2 to 14, and `range` stops just before its second number.",
    ),
    "peek": Exercise(
        [(_FIVE, 3), (_FIVE, 5), (_FIVE, 1)],
        lambda cards, count: cards[count - 1],
        "With 3 cards left, they are in slots 0, 1 and 2.",
    ),
    "swap": Exercise(
        [(_FIVE[:3], 0, 2), (_FIVE, 3, 1), (_FIVE, 2, 2)],
        lambda cards, i, j: [cards[{i: j, j: i}.get(slot, slot)] for slot in range(len(cards))],
        "Both slots must change, and the first assignment must not wipe out a card.",
        in_place=True,
    ),
    "count_unmoved": Exercise(
        [([1, 2, 3], [1, 3, 2]), ([1, 2, 3], [2, 3, 1]), (_FIVE, _FIVE), (_FIVE, _FIVE[::-1])],
        lambda before, after: sum(old == new for old, new in zip(before, after, strict=True)),
        "Compare the two lists slot by slot, and return only when the loop is over.",
    ),
    "player_for": Exercise(
        [(turn,) for turn in range(52)],
        lambda turn: turn % 4 + 1,
        "A remainder runs from 0 to 3, but the players run from 1 to 4.",
    ),
    "hand_points": Exercise(
        _HANDS,
        lambda hand: sum(card.points for card in hand),
        "Add every card's `points`, not its `value`, and return after the loop.",
    ),
    "sort_by_points": Exercise(
        _HANDS,
        lambda hand: sorted(hand, key=lambda card: -card.points),
        "The most points come first, and cards that tie stay in the order they came in.",
    ),
    "holder": Exercise(
        [(_TABLE, card) for card in FRESH_ORDER],
        lambda hands, card: [card in hand for hand in hands].index(True) + 1,
        "Look through every hand before giving up, and count the players from 1.",
    ),
    "neighbours_together": Exercise(
        [([0, 1, 2, 3],), ([2, 3, 0, 1],), ([3, 2, 0, 1],), ([1, 3, 0, 2],)],
        lambda order: sum(abs(left - right) == 1 for left, right in pairwise(order)),
        "Two numbers are neighbours if they differ by 1, whichever comes first.",
    ),
    "pattern": Exercise(
        _HANDS[1:],
        lambda hand: sorted([*Counter(card.suit for card in hand).values(), 0, 0, 0])[:-5:-1],
        "There are always four numbers, largest first. A suit with no cards counts as 0.",
    ),
}


def check_exercise(function: Callable[..., Any]) -> Report:
    """Try a lesson's exercise, which is known by its function's name."""
    name = getattr(function, "__name__", None)
    if name not in EXERCISES:
        given = name or describe(function)
        raise ValueError(f"check_exercise takes an exercise's function, without (), not {given}")
    fault = None
    try:
        if is_stub(function):
            raise NotStarted("Replace `pass` with your code, and run this cell again.")
        with on_trial(function, seed=0) as guard:
            for arguments in EXERCISES[name].calls:
                guard.call(name, _try, guard, function, EXERCISES[name], arguments)
    except Fault as found:
        fault = found
    return Report([Result.of(name, name, 0, "", fault)])


def _try(guard: Guard, function: Any, exercise: Exercise, arguments: tuple[Any, ...]) -> None:
    given = [_copy(argument) for argument in arguments]
    got, wanted = guard.call(function.__name__, function, *given), exercise.answer(*arguments)
    call = f"`{function.__name__}({', '.join(_show(argument, 50) for argument in arguments)})`"
    if exercise.in_place:
        got, call = given[0], f"{call} left the list as"
    elif given != list(arguments):
        raise Fault(f"{call} changed the list it was given.", "Leave that list as it is.")
    elif got is None:
        raise Fault(f"{call} returned `None`.", "Is there a `return` for this case?")
    else:
        call += " returned"
    if got != wanted:
        raise Fault(f"{call} `{_show(got)}`, not `{_show(wanted)}`.", exercise.cause)


def _copy(thing: object) -> object:
    return list(map(_copy, thing)) if isinstance(thing, list) else thing


def _show(thing: object, limit: int = 240) -> str:
    if isinstance(thing, CardSuitType):
        return str(thing)
    return "hands" if thing is _TABLE else shorten(repr(thing), limit)
