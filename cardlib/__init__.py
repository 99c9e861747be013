"""A deck of cards, and the routines that get a four-player game ready."""

from cardlib.deck import CardClass, CardSuitType, CardType
from cardlib.hands import deal_hands, first_player, print_cards, sort_cards

__version__ = "1.4.0"

__all__ = [
    "CardClass",
    "CardSuitType",
    "CardType",
    "deal_hands",
    "first_player",
    "print_cards",
    "sort_cards",
]
