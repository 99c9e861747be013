"""Step 4: sort_cards."""

from collections.abc import Iterable
from itertools import chain, groupby
from typing import Any

from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import (
    checked_faces,
    difference,
    faces_if_cards,
    faces_of,
    wrong_kind,
)
from cardlib.checks.rules import plurals
from cardlib.deck import CardType, suit_name
from cardlib.harness import Fault, RiskyHabit, WrongRules, established_cause, part


def _by_value(hand: list[Any]) -> list[CardType]:
    return sorted(faces_of(hand), key=lambda card: card.value)


_WRONG: WrongRules = {
    "No card moved, in any hand that we tried.": faces_of,
    "It orders the cards by their values alone.": _by_value,
}


@part("Sorting a hand", marks=6, needs=["points"], **stand_ins.routine("sort_cards"))
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` puts the cards of each suit together{suit_order}. It may return a new
    list, or rearrange the one it is given.
    """
    inputs = [[hand] for hand in chain(*bench.tables(12))]
    cases = bench.observe(
        "sort_cards", inputs, read=lambda result, hand: faces_of(sorted_hand(bench, result, hand))
    )
    for [hand], after, call in cases:
        expected = bench.rules.sort(faces_of(hand))
        suits = suit_runs(card.suit for card in after)
        if changed := difference(after, expected):
            saw = f"`sort_cards` changed which cards are in the hand. {changed}"
        elif suit := split_suit(suits):
            saw = f"After `sort_cards`, the {suit_name(suit)}s are not together."
        elif bench.rules.suit_order and suits != suit_runs(card.suit for card in expected):
            saw = f"After `sort_cards`, the suits run {plurals(suits)}."
        else:
            continue
        raise Fault(saw, established_cause(cases, _WRONG), call=call, expected=expected)

    if cases[-1].call.result is None:
        saw = "`sort_cards` rearranges the hand in place, and returns `None`."
        raise RiskyHabit(saw, "Code that uses its result needs it to end with `return hand`.")


def sorted_hand(bench: CardBench, returned: object, hand: list[Any]) -> list[Any]:
    """Find the cards after a call of sort_cards, which returned them or sorted them in place."""
    call = bench.guard.latest
    if isinstance(returned, Iterable):
        cards = list(returned)
        is_an_answer = isinstance(returned, list) or any(faces_if_cards(cards))
    else:
        cards = hand
        # Sorting in place leaves a hand as it is only if it was sorted already.
        is_an_answer = bool(call.changed) or not split_suit(card.suit for card in faces_of(hand))
    if not is_an_answer:
        raise wrong_kind(call, "a list of cards")

    checked_faces(cards, "After `sort_cards`, the list holds", call)
    return cards


def split_suit(suits: Iterable[Any]) -> Any:
    """Find the first suit whose cards are not all together, or None."""
    runs = suit_runs(suits)
    return next((suit for suit in runs if runs.count(suit) > 1), None)


def suit_runs(suits: Iterable[Any]) -> list[Any]:
    """List the suits in order, with each run of one suit named once."""
    return [suit for suit, _ in groupby(suits)]
