"""Right and faulty decks, to try a student's code on."""

import random
from typing import Any

from cardlib._card_reader import face_of
from cardlib.deck import ACE

NO_ACES = "has no Aces"
TWICE = "holds one card twice"
SAME_SIZE = "keeps its size when it deals"
EARLY = "is empty one card early"
LATE = "is not empty after its last card"
UNSHUFFLED = "ignores a shuffle"
LOSES = "loses cards in a shuffle"
SAME_SHUFFLE = "always shuffles the same way"
DROPS = "lowers its count by 2"

# Those that the assignment's test must catch.
FLAWS = (NO_ACES, TWICE, SAME_SIZE, EARLY, LATE, UNSHUFFLED, LOSES, SAME_SHUFFLE)


def our_deck(cards: list[Any], flaw: str = "", gathers: bool = True, top: int = -1) -> type:
    """Make a deck class of these cards, which is right unless it is given a flaw.

    If it `gathers`, a shuffle first takes back the dealt cards. It deals from the slot `top`.
    """
    fresh = [card for card in cards if flaw != NO_ACES or face_of(card).value != ACE]
    if flaw == TWICE:
        fresh[30] = fresh[4]

    settings = {
        "_fresh": tuple(fresh),
        "_flaw": flaw,
        "_gathers": gathers,
        "_top": top,
        "_chance": random.Random(1),
    }
    # Messages show this name, which is the one that the student's test has for the class.
    return type("deck_class", (Deck,), settings)


class Deck:
    """What all our decks do. The cards are hidden, so that a test has to use the methods."""

    # The settings, which our_deck fills in.
    _fresh: Any
    _flaw: str
    _gathers: bool
    _top: int
    _chance: Any

    def __init__(self, given: Any = None) -> None:
        self.__cards = list(self._fresh if given is None else given)
        self.__size = len(self.__cards)
        self.__is_overdrawn = False

    def shuffle_card(self, seed: int | None = None) -> None:
        if self._gathers:
            self.__cards = list(self._fresh)
            self.__is_overdrawn = False

        cards = self.__cards
        if self._flaw == SAME_SHUFFLE:
            seed = 2
        if self._flaw != UNSHUFFLED:
            chance = self._chance if seed is None else random.Random(seed)
            chance.shuffle(cards)
        if self._flaw == LOSES and len(cards) >= 8:
            cards[:4] = cards[-4:]

    def deal_card(self) -> Any:
        cards = self.__cards
        if not cards:
            if self._flaw not in (NO_ACES, SAME_SIZE, LATE, DROPS):
                raise IndexError("the deck is empty")
            # It misled the test into dealing once more. Let that test reach its asserts.
            self.__is_overdrawn = True
            return self._fresh[0]

        card = cards.pop(max(self._top, -len(cards)))
        if self._flaw == DROPS:
            del cards[-1:]
        return card

    def get_size(self) -> int:
        if self._flaw == SAME_SIZE and not self.__is_overdrawn:
            return self.__size
        return len(self.__cards)

    def is_empty(self) -> bool:
        if self._flaw == LATE:
            return self.__is_overdrawn
        return len(self.__cards) <= (1 if self._flaw == EARLY else 0)

    def __repr__(self) -> str:
        return f"<one of our decks, whose get_size() is {self.get_size()}>"

    # The course handout's spellings.
    ShuffleCard = shuffle_card
    DealCard = deal_card
    GetSize = get_size
    IsEmpty = is_empty
