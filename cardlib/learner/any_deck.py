"""Drive a deck, whoever wrote its class."""

import inspect
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.hands import PLAYERS
from cardlib.harness.calls import Call
from cardlib.harness.findings import Fault, NotStarted
from cardlib.harness.guard import Guard
from cardlib.harness.origin import has_no_constructor, is_learner_function, is_stub
from cardlib.learner.any_card import difference, faces, faces_if_cards, fields_of, identify_all

METHODS = ("shuffle_card", "deal_card", "get_size", "is_empty")
_EVERY_CARD = set(map(id, FRESH_ORDER))


@lru_cache
def spellings(name: str) -> tuple[str, ...]:
    """Our name for something, and then the course handout's."""
    if name[0].isupper():
        return (name, "CardStruct") if name == "CardType" else (name,)
    return name, name.title().replace("_", "")


def written_name(owner: type, name: str) -> str:
    """The spelling under which the class has this method, with something in its body."""
    present = [spelling for spelling in spellings(name) if hasattr(owner, spelling)]
    for spelling in present:
        if not is_stub(getattr(owner, spelling)):
            return spelling
    if present:
        raise NotStarted(f"`{name}` is not written yet.")
    raise no_method(owner, name)


def no_method(owner: type, name: str, opening: str = "") -> NotStarted:
    saw = f"`{owner.__name__}` has no method called `{name}`."
    if is_stub(getattr(owner, name, None)):
        saw = f"`{name}` is not written yet."
    cause = ""
    if close := misspelling(owner, name):
        cause = f"It does have one called `{close}`."
        if name == "__init__" and close.strip("_") == "init":
            cause += " A constructor's name has two underscores on each side."
    return NotStarted(f"{opening} {saw}".strip(), cause)


def misspelling(owner: type, name: str) -> str:
    methods = {key for key, value in vars(owner).items() if is_learner_function(value)}
    return "".join(get_close_matches(name, methods - {name}, n=1, cutoff=0.8))


def new_deck(guard: Guard, deck_class: type) -> Any:
    deck = guard.call(deck_class.__name__, deck_class)
    if has_no_constructor(deck_class) and list_name(deck) is None:
        raise no_method(deck_class, "__init__")
    return deck


def use(guard: Guard, deck: object, name: str, **keywords: object) -> Any:
    """Call one of the deck's methods."""
    spelling = written_name(type(deck), name)
    if isinstance(getattr(type(deck), spelling), property):
        return guard.call(spelling, lambda: getattr(deck, spelling))
    return guard.call(spelling, getattr(deck, spelling), **keywords)


def takes_seed(deck: object) -> bool:
    shuffle = getattr(deck, written_name(type(deck), "shuffle_card"))
    return callable(shuffle) and "seed" in inspect.signature(shuffle).parameters


def deal_all(guard: Guard, deck: object, size: int = DECK_SIZE) -> list[Any]:
    spelling = written_name(type(deck), "deal_card")
    deal = getattr(deck, spelling)
    return list(guard.call(spelling, lambda: [deal() for _ in range(size)]))


def list_name(deck: object) -> str | None:
    """The attribute that holds the deck's cards: its longest list, preferring one of cards."""
    shared = {name: value for name, value in vars(type(deck)).items() if name[:2] != "__"}
    fields = {name: value for name, value in shared.items() if isinstance(value, list)}
    lists = {
        name: (bool(faces_if_cards([*value][-1:])), len(value))
        for name, value in (fields | fields_of(deck)).items()
        if isinstance(value, list | tuple | deque) or type(value).__name__ == "ndarray"
    }
    return max(lists, key=lambda name: lists[name], default=None)


def stored(deck: object) -> list[Any]:
    """What is in the deck's list, seen without relying on deal_card."""
    name = list_name(deck)
    return [item for item in getattr(deck, name) if item is not None] if name else []


def stored_faces(deck: object) -> list[CardType]:
    """The same, identified. It is empty if the deck keeps its cards in a form of its own."""
    return faces_if_cards(stored(deck))


def arrange(deck: object, order: Sequence[CardType]) -> None:
    """Put a full deck's own cards in this order, whatever kind of list holds them."""
    own = dict(zip(stored_faces(deck), stored(deck), strict=False))
    holder = getattr(deck, name := list_name(deck) or "", ())
    if len(own) == len(holder) == len(order) == DECK_SIZE:
        cards = [own[face] for face in order]
        if isinstance(holder, tuple):
            setattr(deck, name, tuple(cards))
        else:
            for slot, card in enumerate(cards):
                holder[slot] = card


def shuffle_deck(guard: Guard, deck: object, **keywords: object) -> Call:
    """Call shuffle_card. If the deck then has other cards than before, that is the fault."""
    before = stored_faces(deck)
    use(guard, deck, "shuffle_card", **keywords)
    call = guard.latest
    if is_whole(before) and not is_whole(stored_faces(deck)):
        with suppress(Fault):  # it may have moved them to a list of another kind
            if is_whole(faces_if_cards(deal_all(guard, guard.call("copy", deepcopy, deck)))):
                return call
        cards = identify_all(stored(deck), "After `shuffle_card`, the deck holds", call)
        saw = f"`shuffle_card` changed which cards are in the deck. {difference(cards)}"
        raise Fault(saw, call=call)
    return call


def is_whole(cards: list[CardType]) -> bool:
    return len(cards) == DECK_SIZE and set(map(id, cards)) == _EVERY_CARD  # an id is quick to hash


def in_turn(cards: list[Any]) -> list[list[Any]]:
    """The four hands that come of dealing these cards, one at a time."""
    return [cards[seat::PLAYERS] for seat in range(PLAYERS)]


def in_blocks(cards: list[Any]) -> list[list[Any]]:
    return [cards[start : start + 13] for start in range(0, DECK_SIZE, 13)]


def holder(hands: Any, wanted: list[CardType]) -> int:
    """The number of the first player who has one of these cards."""
    has_one = [any(card in wanted for card in faces(hand)) for hand in as_hands(hands) or hands]
    return has_one.index(True) + 1


def as_hands(table: Any) -> list[Any] | None:
    """The four hands, whether they come in a list, a tuple or a dictionary."""
    hands = list(table.values()) if isinstance(table, dict) else table
    is_a_table = _is_list(hands) and len(hands) == PLAYERS and all(map(_is_list, hands))
    return list(hands) if is_a_table else None


def _is_list(thing: object) -> bool:
    return isinstance(thing, Collection) and not hasattr(thing, "suit")
