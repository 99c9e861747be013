"""Right and faulty decks, to try a student's code on."""

import random
from collections.abc import Sequence
from typing import Any

from cardlib._card_reader import face_of
from cardlib.deck import ACE

# Those that the assignment's test must catch.
FLAWS = (
    NO_ACES := "has no Aces",
    TWICE := "holds one card twice",
    SAME_SIZE := "keeps its size when it deals",
    EARLY := "is empty one card early",
    LATE := "is not empty after its last card",
    UNSHUFFLED := "ignores a shuffle",
    LOSES := "loses cards in a shuffle",
    SAME_SHUFFLE := "always shuffles the same way",
)
DROPS = "lowers its count by 2"


def our_deck(cards: list[Any], flaw: str = "", gathers: bool = True, top: int = -1) -> type:
    """A class whose data is hidden. It `gathers` dealt cards to shuffle, and deals slot `top`."""
    chance = random.Random(1)
    fresh = [card for card in cards if flaw != NO_ACES or face_of(card).value != ACE]
    if flaw == TWICE:
        fresh[30] = fresh[4]

    class OurDeck:
        def __init__(self, given: Sequence[object] = fresh) -> None:
            self.__cards, self.__size, self.__is_overdrawn = list(given), len(given), False

        def shuffle_card(self, seed: int | None = None) -> None:
            if gathers:
                self.__cards, self.__is_overdrawn = fresh.copy(), False
            if flaw == SAME_SHUFFLE:
                seed = 2
            if flaw != UNSHUFFLED:
                (chance if seed is None else random.Random(seed)).shuffle(self.__cards)
            if flaw == LOSES and len(self.__cards) >= 8:
                self.__cards[:4] = self.__cards[-4:]

        def deal_card(self) -> Any:
            if not self.__cards and flaw in (NO_ACES, SAME_SIZE, LATE, DROPS):
                # It misled the test into dealing once more. Let that test reach its asserts.
                self.__is_overdrawn = True
                return fresh[0]
            if not self.__cards:
                raise IndexError("the deck is empty")
            card = self.__cards.pop(max(top, -len(self.__cards)))
            if flaw == DROPS:
                del self.__cards[-1:]
            return card

        def get_size(self) -> int:
            is_stuck = flaw == SAME_SIZE and not self.__is_overdrawn
            return self.__size if is_stuck else len(self.__cards)

        def is_empty(self) -> bool:
            if flaw == LATE:
                return self.__is_overdrawn
            return len(self.__cards) <= (1 if flaw == EARLY else 0)

        def __repr__(self) -> str:
            return f"<one of our decks, whose get_size() is {self.get_size()}>"

        ShuffleCard, DealCard, GetSize, IsEmpty = shuffle_card, deal_card, get_size, is_empty

    return OurDeck
