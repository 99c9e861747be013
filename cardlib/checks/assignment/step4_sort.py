"""Step 4: sort_cards."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import checked_faces, difference, faces_of
from cardlib.checks.rules import plurals
from cardlib.deck import CardType, suit_name
from cardlib.harness import Fault, RiskyHabit, WrongRules, established, part


def _by_value(hand: list[Any], sign: int = 1) -> list[CardType]:
    return sorted(faces_of(hand), key=lambda card: sign * card.value)


_WRONG: WrongRules = {
    "No card moved, in any hand that we tried.": faces_of,
    "It orders the cards by their values alone.": _by_value,
    "It orders the cards by their values alone, highest first.": lambda hand: _by_value(hand, -1),
}


@part("Sorting a hand", marks=6, needs=["points"], **stand_ins.routine("sort_cards"))
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` puts the cards of each suit together{suit_order}. It may return a new
    list, or rearrange the one it is given.
    """
    hands = [[hand] for table in bench.tables(12) for hand in table]
    cases = bench.observe("sort_cards", hands, lambda *both: faces_of(sorted_hand(bench, *both)))
    for [hand], after, call in cases:
        expected = bench.rules.sort(faces_of(hand))
        suits = _runs([card.suit for card in after])
        if changed := difference(after, expected):
            saw = f"`sort_cards` changed which cards are in the hand. {changed}"
        elif suit := split_suit(suits):
            saw = f"After `sort_cards`, the {suit_name(suit)}s are not together."
        elif bench.rules.suit_order and suits != _runs([card.suit for card in expected]):
            saw = f"After `sort_cards`, the suits run {plurals(suits)}."
        else:
            continue
        raise Fault(saw, established(cases, _WRONG), call=call, expected=expected)
    if cases[-1].call.result is None:
        saw = "`sort_cards` rearranges the hand in place, and returns `None`."
        raise RiskyHabit(saw, "Code that uses its result needs it to end with `return hand`.")


def sorted_hand(bench: CardBench, returned: object, hand: list[Any]) -> list[Any]:
    """The cards after a call of sort_cards, whether it returned them or sorted them in place."""
    cards = list(returned) if isinstance(returned, Iterable) else hand
    checked_faces(cards, "`sort_cards` gave", bench.guard.latest)
    return cards


def split_suit(suits: Sequence[Any]) -> Any:
    """The first suit that is not all in one run, or None."""
    runs = _runs(suits)
    return next((suit for suit in runs if runs.count(suit) > 1), None)


def _runs(suits: Sequence[Any]) -> list[Any]:
    return [suit for suit, _ in groupby(suits)]
