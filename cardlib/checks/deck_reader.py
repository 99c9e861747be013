"""Find the methods and the cards of a deck, whoever wrote its class."""

import inspect
from collections import deque
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from cardlib._card_reader import fields_of, shared_lists
from cardlib.checks.hand_reader import faces_if_cards
from cardlib.deck import DECK_SIZE, CardType
from cardlib.harness import NotStarted, is_stub, own_methods

METHODS = ("shuffle_card", "deal_card", "get_size", "is_empty")


@lru_cache
def spellings(name: str) -> tuple[str, ...]:
    """The names that a student may give a thing: ours, and then the course handout's."""
    if name[0].isupper():
        return (name, "CardStruct") if name == "CardType" else (name,)
    return name, name.title().replace("_", "")


def written_name(owner: type, name: str) -> str:
    """The spelling under which the class has this method, with something in its body."""
    for spelling in spellings(name):
        if hasattr(owner, spelling) and not is_stub(getattr(owner, spelling)):
            return spelling
    raise no_method(owner, name)


def no_method(owner: type, name: str, opening: str = "") -> NotStarted:
    """The fault for a method that is missing or not written. It names any likely misspelling."""
    saw = f"`{owner.__name__}` has no method called `{name}`."
    if any(is_stub(getattr(owner, spelling, None)) for spelling in spellings(name)):
        saw = f"`{name}` is not written yet."

    cause = ""
    methods = {method.__name__ for method in own_methods(owner)}
    for close in get_close_matches(name, methods - {name}, n=1, cutoff=0.8):
        cause = f"It does have one called `{close}`."
        if close.strip("_") == "init":
            cause += " A constructor's name has two underscores on each side."
    return NotStarted(f"{opening} {saw}".strip(), cause)


def takes_seed(deck: object) -> bool:
    """Whether the deck's shuffle_card has a parameter called `seed`."""
    shuffle = getattr(deck, written_name(type(deck), "shuffle_card"))
    return callable(shuffle) and "seed" in inspect.signature(shuffle).parameters


def list_name(deck: object) -> str | None:
    """The attribute that holds the deck's cards: a list of cards, and its own if it has one.

    Of several, such as a record of the cards dealt, it is the nearest in size to a deck.
    """
    own = fields_of(deck)
    lists = {
        name: value
        for name, value in (shared_lists(deck) | own).items()
        if isinstance(value, list | tuple | deque) or type(value).__name__ == "ndarray"
    }
    if len(lists) < 2:
        return next(iter(lists), None)
    of_cards = [name for name, items in lists.items() if faces_if_cards([*items][-1:])]
    return min(
        of_cards or lists, key=lambda name: (name not in own, abs(len(lists[name]) - DECK_SIZE))
    )


def stored(deck: object) -> list[Any]:
    """What is in the deck's list, seen without relying on deal_card."""
    name = list_name(deck)
    return [item for item in getattr(deck, name) if item is not None] if name else []


def stored_faces(deck: object) -> list[CardType]:
    """The faces of the deck's cards. It is empty if the deck keeps them in a form of its own."""
    return faces_if_cards(stored(deck))


def arrange(deck: object, order: Sequence[CardType]) -> None:
    """Put a full deck's own cards in this order, whatever kind of list holds them."""
    name = list_name(deck)
    if name is None:
        return
    container = getattr(deck, name)
    own = dict(zip(stored_faces(deck), stored(deck), strict=False))
    if not len(own) == len(container) == len(order) == DECK_SIZE:
        return

    cards = [own[face] for face in order]
    if isinstance(container, tuple):
        setattr(deck, name, tuple(cards))
    else:
        for slot, card in enumerate(cards):
            container[slot] = card
