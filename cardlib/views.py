"""Hands as pandas DataFrames."""

from collections.abc import Iterable

import pandas as pd

from cardlib.deck import VALUES, CardSuitType, suit_name, value_name
from cardlib.learner.cards import identify, points_of
from cardlib.learner.faults import NotACard

__all__ = ["deal_frame", "hand_frame"]

# Ordered categories show as names, yet sort as the game does: Jack after 10, not after Ace.
_SUITS = pd.CategoricalDtype([suit_name(suit) for suit in CardSuitType], ordered=True)
_VALUES = pd.CategoricalDtype([value_name(value) for value in VALUES], ordered=True)


def hand_frame(hand: Iterable[object]) -> pd.DataFrame:
    """One row a card, with the columns suit, value and points."""
    try:
        cards = [(identify(card), points_of(card)) for card in hand]
    except NotACard as what:
        raise TypeError(f"a hand is a list of cards, but this one holds {what}") from None
    return pd.DataFrame(
        {
            "suit": pd.Categorical([suit_name(card.suit) for card, _ in cards], dtype=_SUITS),
            "value": pd.Categorical([value_name(card.value) for card, _ in cards], dtype=_VALUES),
            "points": pd.Series([points for _, points in cards], dtype="int64"),
        }
    )


def deal_frame(hands: Iterable[Iterable[object]]) -> pd.DataFrame:
    """One row a card, with the columns player (from 1), suit, value and points."""
    players, cards = [], []
    for player, hand in enumerate(hands, start=1):
        if not isinstance(hand, Iterable):
            raise TypeError("deal_frame takes a list of hands; for one hand, use hand_frame")
        for card in hand:
            players.append(player)
            cards.append(card)
    frame = hand_frame(cards)
    frame.insert(0, "player", pd.Series(players, dtype="int64"))
    return frame
