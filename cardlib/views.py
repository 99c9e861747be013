"""Hands as pandas DataFrames."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardlib._card_reader import with_points
from cardlib.deck import VALUES, CardSuitType, suit_name, value_name

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["deal_frame", "hand_frame"]

_SUITS = [suit_name(suit) for suit in CardSuitType]
_VALUES = [value_name(value) for value in VALUES]


def hand_frame(hand: Iterable[object]) -> "pd.DataFrame":
    """One row a card, with the columns suit, value and points."""
    import pandas as pd  # slow to import, and a notebook that is being graded never needs it

    cards = with_points(hand, "a hand is a list of cards, but this one holds")
    suits = [suit_name(card.suit) for card, _ in cards]
    values = [value_name(card.value) for card, _ in cards]
    # Ordered categories show as names, yet sort as the game does: Jack after 10, not after Ace.
    return pd.DataFrame(
        {
            "suit": pd.Categorical(suits, _SUITS, ordered=True),
            "value": pd.Categorical(values, _VALUES, ordered=True),
            "points": pd.Series([points for _, points in cards], dtype="int64"),
        }
    )


def deal_frame(hands: Iterable[Iterable[object]]) -> "pd.DataFrame":
    """One row a card, with the columns player (from 1), suit, value and points."""
    players = []
    cards = []
    for player, hand in enumerate(hands, start=1):
        if not isinstance(hand, Iterable):
            raise TypeError("deal_frame takes a list of hands; for one hand, use hand_frame")
        for card in hand:
            players.append(player)
            cards.append(card)

    frame = hand_frame(cards)
    frame.insert(0, "player", players)
    return frame.astype({"player": "int64"})
