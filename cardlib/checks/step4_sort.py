"""Step 4: sort_cards."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import cardlib
from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench, faces
from cardlib.deck import CardType, suit_name
from cardlib.harness.bench import established
from cardlib.harness.faults import Fault, Hazard
from cardlib.harness.rubric import part
from cardlib.learner.any_card import difference
from cardlib.learner.any_deck import identify_all


@part(
    "Sorting a hand",
    6,
    needs=["points"],
    defines=["sort_cards"],
    answers=[cardlib.sort_cards, standins.sort_cards],
    stand_in=standins.routine(standins.sort_cards),
)
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` puts the cards of each suit together{suit_order}. It may return a new
    list, or rearrange the one it is given.
    """

    def read(returned: object, hand: list[Any]) -> list[CardType]:
        cards = returned if isinstance(returned, Iterable) else hand
        return identify_all(cards, "`sort_cards` gave", bench.guard.latest)

    cases = bench.observe("sort_cards", [[hand] for row in bench.tables(12) for hand in row], read)
    wrong = {
        "No card moved, in any hand that we tried.": faces,
        "It orders the cards by their values alone.": lambda hand: _by_value(hand, 1),
        "It orders the cards by their values alone, highest first.": lambda hand: _by_value(
            hand, -1
        ),
    }
    for [hand], after, call in cases:
        expected = bench.rules.sort(faces(hand))
        suits = _runs([card.suit for card in after])
        if changed := difference(after, expected):
            saw = f"`sort_cards` changed which cards are in the hand. {changed}"
        elif suit := split_suit(suits):
            saw = f"After `sort_cards`, the {suit_name(suit)}s are not together."
        elif bench.rules.suit_order and suits != _runs([card.suit for card in expected]):
            saw = (
                f"After `sort_cards`, the suits run {', '.join(f'{suit_name(s)}s' for s in suits)}."
            )
        else:
            continue
        raise Fault(saw, established(cases, wrong), call=call, expected=expected)
    if cases[-1].call.result is None:
        raise Hazard(
            "`sort_cards` rearranges the hand in place, and returns `None`.",
            "Code that uses its result needs it to end with `return hand`.",
        )


def split_suit(suits: Sequence[Any]) -> Any:
    """The first suit that is not all in one run, or None."""
    runs = _runs(suits)
    return next((suit for suit in runs if runs.count(suit) > 1), None)


def _runs(suits: Sequence[Any]) -> list[Any]:
    return [suit for suit, _ in groupby(suits)]


def _by_value(hand: list[Any], sign: int) -> list[CardType]:
    return sorted(faces(hand), key=lambda card: sign * card.value)
