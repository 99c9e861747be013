"""Stand in for a broken part, for the sake of the parts that need it. The bench undoes all this.

A stand-in that has had to guess returns what to mend first, and a failure is then put to a person.
"""

import inspect
import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, EnumType, IntEnum
from functools import partial
from operator import attrgetter
from typing import Any

import cardlib
from cardlib._card_reader import SUITS, face_of, fields_of, points_name, points_of
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import (
    arrange,
    list_name,
    spellings,
    stored,
    stored_faces,
    written_name,
)
from cardlib.checks.hand_reader import holder, in_turn, is_whole
from cardlib.checks.rules import Rules
from cardlib.deck import DECK_SIZE, CardSuitType
from cardlib.harness import Crash, Fault, Function, NotStarted, RiskyHabit, Runaway, is_from_the_kit


def mend_cards(bench: CardBench, fault: Fault) -> str:
    """Replace the suits, the card class or both: whichever the fault blames."""
    if "CardSuitType" in fault.culprits:
        own = bench.lookup("CardSuitType")
        # It has the task's names, and any of the student's spellings too.
        spelled = [*CardSuitType.__members__, *getattr(own, "__members__", ())]
        numbers = {name: SUITS[name.upper()].value for name in spelled if name.upper() in SUITS}
        base: Any = IntEnum if isinstance(own, EnumType) and issubclass(own, int) else Enum
        bench.substitute("CardSuitType", base("CardSuitType", numbers, module=__name__))
    if "CardType" in fault.culprits:
        bench.substitute("CardType", plain_card_class(bench.rules))

    if not isinstance(fault, NotStarted):
        return "Fix your suits and cards first."
    return "Your suits and cards are not there yet. If you have written them, run the cells above."


def plain_card_class(rules: Rules, names: tuple[str, str] = ("suit", "value")) -> type:
    """Make a card class that compares by suit and value. `names` are other names for those two."""

    @dataclass(unsafe_hash=True, init=False)
    class CardType:
        """A card that takes its points from the rules, and ignores any that it is given."""

        suit: object
        value: int
        points = property(lambda card: rules.points[face_of(card)], lambda *_: None)

        def __init__(self, suit: object, value: int, *_: object, **__: object) -> None:
            self.suit = suit
            self.value = value

    for theirs, ours in zip(names, ("suit", "value"), strict=True):
        if theirs != ours:
            setattr(CardType, theirs, property(attrgetter(ours)))
    CardType.__qualname__ = "CardType"
    CardType.__module__ = "__main__"  # a message takes it for the student's, as their test does
    return CardType


def mend_points(bench: CardBench, fault: Fault) -> None:
    """Give the student's own card class the right points."""

    def right(card: object, *_: object) -> int:
        return bench.rules.points[face_of(card)]

    card_class = bench.lookup("CardType")
    name = points_name(bench.cards()[0]) or "points"
    is_a_method = inspect.isfunction(getattr(card_class, name, None))
    keeps_its_form = is_a_method and not isinstance(fault, RiskyHabit)
    setattr(card_class, name, right if keeps_its_form else property(right, lambda *_: None))


def mend_deck(bench: CardBench, fault: Fault) -> str:
    """Let the constructor do what it can, and then put the right cards in its list."""
    cards = bench.cards()
    deck_class = bench.lookup("CardClass")
    if not isinstance(deck_class, type) or is_from_the_kit(deck_class):
        deck_class = type("CardClass", (), {"__module__": "__main__"})
        bench.substitute("CardClass", deck_class)
    own_constructor = inspect.getattr_static(deck_class, "__init__")
    was_guessed = False

    def construct(deck: object, *args: object, **keywords: object) -> None:
        nonlocal was_guessed
        if not isinstance(fault, Runaway):
            with suppress(Exception):
                own_constructor(deck, *args, **keywords)
        if isinstance(fault, Crash) or not stored(deck):
            was_guessed = True
            vars(deck).setdefault("count", DECK_SIZE)
        _refill(deck, cards)

    deck_class.__init__ = construct  # type: ignore[misc]
    bench.new_deck()
    return "Get `CardClass()` to make a deck first." if was_guessed else ""


def mend_deal_card(bench: CardBench, _: Fault) -> str:
    """Give the deck a deal_card, a get_size and an is_empty that go by its list."""

    def deal_card(deck: object) -> object:
        *rest, top = stored(deck)
        _refill(deck, rest)
        return top

    deck_class = bench.lookup("CardClass")
    _set_method(deck_class, "deal_card", deal_card)
    _set_method(deck_class, "is_empty", lambda deck: not stored(deck))
    _set_method(deck_class, "get_size", lambda deck: len(stored(deck)))
    if hasattr(deck_class, "__len__"):
        deck_class.__len__ = deck_class.get_size
    return "" if stored_faces(bench.new_deck()) else "Fix dealing a card first."


def mend_shuffle(bench: CardBench, _: Fault) -> None:
    """Give the deck a fair shuffle_card."""

    def shuffle_card(deck: object, *_: object, **__: object) -> object:
        """Shuffle in place and return the list too, since a caller may count on either."""
        items = getattr(deck, list_name(deck) or "", None)
        cards = stored_faces(deck)
        if is_whole(cards):
            arrange(deck, random.sample(cards, DECK_SIZE))
        elif isinstance(items, list):
            random.shuffle(items)
        return items

    _set_method(bench.lookup("CardClass"), "shuffle_card", shuffle_card)


def _refill(deck: object, cards: list[Any]) -> None:
    """Replace the deck's list. A number that went by its length is kept in step."""
    name = list_name(deck) or "cards"
    size = len(getattr(deck, name, ()))
    for field, number in fields_of(deck).items():
        if type(number) is int and size and size - number in (0, 1):
            setattr(deck, field, number + len(cards) - size)
    setattr(deck, name, cards.copy())


def _set_method(owner: type, name: str, method: Function) -> None:
    """Put a method in a class, under every spelling of its name."""
    method.__qualname__ = name  # Python's errors call it this
    for spelling in spellings(name):
        setattr(owner, spelling, method)


def routine(name: str, *more_answers: Any) -> dict[str, Any]:
    """Make the arguments of @part for a part that asks for one of the functions in ROUTINES."""
    ROUTINES[name].__qualname__ = name  # Python's errors call it this

    def stand_in(bench: CardBench, _: Fault) -> None:
        bench.substitute(name, partial(ROUTINES[name], rules=bench.rules))

    answers = [ROUTINES[name], getattr(cardlib, name), *more_answers]
    return {"defines": [name], "answers": answers, "stand_in": stand_in}


def given(name: str, course: dict[str, Any]) -> Function:
    """Supply a function for `main` to use, in a course that does not ask the student for it."""
    return partial(ROUTINES[name], rules=Rules.read(course.get("rules", {})))


def _deal_hands(deck: Any, *_: object, **__: object) -> list[list[Any]]:
    deal = getattr(deck, written_name(type(deck), "deal_card"))
    return in_turn([deal() for _ in range(DECK_SIZE)])


def _sort_cards(hand: Iterable[Any], *_: object, rules: Rules, **__: object) -> list[Any]:
    """Sort in place and return the result too, since a caller may count on either."""
    cards = hand if isinstance(hand, list) else list(hand)
    cards[:] = rules.sort(cards)
    return cards


def _print_cards(hand: Iterable[Any], *_: object, **__: object) -> None:
    for card in hand:
        print(f"{face_of(card)!s:<18}{points_of(card):>4}")


def _first_player(hands: Any, *_: object, rules: Rules, **__: object) -> int:
    return holder(hands, [rules.lead])


ROUTINES: dict[str, Function] = {
    "deal_hands": _deal_hands,
    "sort_cards": _sort_cards,
    "print_cards": _print_cards,
    "first_player": _first_player,
}
