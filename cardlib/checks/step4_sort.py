"""Step 4: sort_cards."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench
from cardlib.deck import CardType, suit_name
from cardlib.harness.bench import WrongRules, established
from cardlib.harness.findings import Fault, Hazard
from cardlib.learner.any_card import difference, faces, identify_all
from cardlib.rules import plurals


def _by_value(hand: list[Any], sign: int = 1) -> list[CardType]:
    return sorted(faces(hand), key=lambda card: sign * card.value)


_WRONG: WrongRules = {
    "No card moved, in any hand that we tried.": faces,
    "It orders the cards by their values alone.": _by_value,
    "It orders the cards by their values alone, highest first.": lambda hand: _by_value(hand, -1),
}


@standins.routine("Sorting a hand", 6, standins.sort_cards, needs=["points"])
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` puts the cards of each suit together{suit_order}. It may return a new
    list, or rearrange the one it is given.
    """

    def read(returned: object, hand: list[Any]) -> list[CardType]:
        cards = returned if isinstance(returned, Iterable) else hand
        return identify_all(cards, "`sort_cards` gave", bench.guard.latest)

    cases = bench.observe("sort_cards", [[hand] for row in bench.tables(12) for hand in row], read)
    for [hand], after, call in cases:
        expected = bench.rules.sort(faces(hand))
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
        raise Hazard(saw, "Code that uses its result needs it to end with `return hand`.")


def split_suit(suits: Sequence[Any]) -> Any:
    """The first suit that is not all in one run, or None."""
    runs = _runs(suits)
    return next((suit for suit in runs if runs.count(suit) > 1), None)


def _runs(suits: Sequence[Any]) -> list[Any]:
    return [suit for suit, _ in groupby(suits)]
