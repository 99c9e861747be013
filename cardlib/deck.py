"""Suits, cards and the deck."""

import random
from dataclasses import dataclass, field
from enum import Enum
from numbers import Integral

DECK_SIZE = 52
JACK = 11
QUEEN = 12
KING = 13
ACE = 14
VALUES = range(2, ACE + 1)
FACE_NAMES = {JACK: "Jack", QUEEN: "Queen", KING: "King", ACE: "Ace"}


class CardSuitType(Enum):
    """The four suits, in the order that a sorted hand shows them."""

    DIAMOND = 1
    CLUB = 2
    HEART = 3
    SPADE = 4


@dataclass(frozen=True)
class CardType:
    """One card. Give it a suit and a value; its points follow from those."""

    suit: CardSuitType
    value: int
    points: int = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.suit, CardSuitType):
            raise TypeError(f"a suit is one of cardlib's CardSuitType members, not {self.suit!r}")
        if not _is_whole_number(self.value):
            raise TypeError(f"a value is a whole number from 2 to 14 (Ace), not {self.value!r}")
        if self.value not in VALUES:
            raise ValueError(f"a value runs from 2 to 14 (Ace), so it cannot be {self.value}")
        # A frozen card refuses `self.points = ...`, even here. This is the way round that.
        object.__setattr__(self, "points", _points_for(self.suit, self.value))

    def __repr__(self) -> str:
        return f"{value_name(self.value)} of {suit_name(self.suit)}s"


def suit_name(suit: CardSuitType) -> str:
    return suit.name.title()


def value_name(value: int) -> str:
    return FACE_NAMES.get(value, str(value))


def _points_for(suit: CardSuitType, value: int) -> int:
    if suit is CardSuitType.HEART:
        return 5 if value < 10 else 10
    if suit is CardSuitType.SPADE and value == QUEEN:
        return 100
    if suit is CardSuitType.DIAMOND and value == JACK:
        return -100
    return 0


def _is_whole_number(number: object) -> bool:
    # Integral covers NumPy's integers too. Python counts True as 1; we do not.
    return isinstance(number, Integral) and not isinstance(number, bool)


def checked_seed(seed: int) -> int:
    """Return the seed as a plain int, or refuse it if it is not a whole number from 0 up."""
    if not _is_whole_number(seed):
        raise TypeError(f"a seed is a whole number from 0 up, not {seed!r}")
    if seed < 0:
        raise ValueError(f"a seed is a whole number from 0 up, not {seed}")
    return int(seed)


# Cards never change, so every deck can share these 52.
FRESH_ORDER = tuple(CardType(suit, value) for suit in CardSuitType for value in VALUES)


class CardClass:
    """A deck: a list of 52 cards, and a count of how many are still to be dealt."""

    def __init__(self) -> None:
        """Make a new deck.

        Pre: none.
        Post: the deck holds all 52 cards, suit by suit, with values rising.
        """
        self._cards = list(FRESH_ORDER)
        self._count = DECK_SIZE

    def shuffle_card(self, seed: int | None = None) -> None:
        """Gather all 52 cards and put them in a random order.

        Pre: seed is a whole number from 0 up, or None for an order nobody can predict.
        Post: the deck is full and shuffled. The same seed always gives the same order.
        """
        generator = random.Random(None if seed is None else checked_seed(seed))
        cards = self._cards
        cards[:] = FRESH_ORDER
        self._count = DECK_SIZE
        for i in range(DECK_SIZE - 1, 0, -1):
            # Only random() is promised to give the same numbers in every version of Python.
            j = int(generator.random() * (i + 1))
            cards[i], cards[j] = cards[j], cards[i]

    def deal_card(self) -> CardType:
        """Take the top card.

        Pre: the deck is not empty; otherwise IndexError is raised.
        Post: the top card is returned, and the deck has one card fewer to deal.
        """
        if self._count == 0:
            raise IndexError("the deck is empty: shuffle_card() gathers the cards again")
        self._count -= 1
        return self._cards[self._count]

    def get_size(self) -> int:
        """Count the cards still to be dealt.

        Pre: none.
        Post: a number from 0 to 52 is returned. The deck is unchanged.
        """
        return self._count

    def is_empty(self) -> bool:
        """Say whether every card has been dealt.

        Pre: none.
        Post: True is returned if no card is left, else False. The deck is unchanged.
        """
        return self._count == 0

    def __len__(self) -> int:
        """Let len(deck) work.

        Pre: none.
        Post: the same as get_size().
        """
        return self._count

    def __repr__(self) -> str:
        """Describe the deck without giving away its order.

        Pre: none.
        Post: a short text is returned. The deck is unchanged.
        """
        return f"<CardClass: {self._count} of {DECK_SIZE} cards left>"
