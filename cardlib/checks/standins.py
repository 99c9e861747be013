"""Working replacements for broken code, so that one slip costs one part."""

import inspect
import random
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, EnumType, IntEnum
from typing import Any

from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardSuitType
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.learner.cards import POINTS_NAME, SUITS, VALUE_NAME, identify, points_of
from cardlib.learner.decks import METHODS, list_name, spellings, written_name

_POINTS = {(card.suit, card.value): card.points for card in FRESH_ORDER}


def suit_enum(own: Any) -> Any:
    """Four distinct suits, spelled and numbered as the student's are where possible."""
    members: dict[str, Any] = dict(own.__members__) if isinstance(own, EnumType) else {}
    names = [name for name in members if name.upper() in SUITS]
    if len({SUITS[name.upper()] for name in names}) != len(CardSuitType):
        names = list(CardSuitType.__members__)
    numbers = [member.value for member in members.values() if isinstance(member.value, int)]
    base: Any = IntEnum if members and issubclass(own, int) else Enum
    return base("CardSuitType", names, start=min(numbers, default=1), module=__name__)


def points(*arguments: Any) -> int:
    """The right points, given a card or else a suit and a value."""
    for card in arguments:
        if hasattr(card, "suit") and len(arguments) < 3:
            arguments = (card.suit, card.value)
    suit = next(SUITS[suit.name.upper()] for suit in arguments if isinstance(suit, Enum))
    return _POINTS.get((suit, next(value for value in arguments if type(value) is int)), 0)


def points_helpers(crash_lines: Iterable[str]) -> list[str]:
    """The functions on the way to a crash whose names say that they work out points."""
    names = [line.partition(",")[0] for line in crash_lines]
    return [name for name in names if POINTS_NAME.search(name)]


class _Card:
    def __getattr__(self, name: str) -> Any:
        # The student's code may know the fields by other names.
        for field, pattern in (("value", VALUE_NAME), ("points", POINTS_NAME)):
            if name != field and not name.startswith("__") and pattern.search(name):
                return getattr(self, field)
        raise AttributeError(f"'CardType' object has no attribute {name!r}")

    def __eq__(self: Any, other: Any) -> bool:
        return isinstance(other, _Card) and vars(self) == vars(other)

    def __hash__(self: Any) -> int:
        return hash((self.suit, self.value))

    def __repr__(self) -> str:
        return repr(identify(self))


def card_class(own: type = _Card) -> type:
    """A card that takes any value and has the right points. It inherits the rest from `own`."""

    def __init__(card: object, suit: object = None, value: object = None, *_: object, **__: object):  # type: ignore[no-untyped-def]
        if isinstance(value, Enum) and not isinstance(suit, Enum):
            suit, value = value, suit
        vars(card).update(suit=suit, value=value)

    body: dict[str, object] = {"points": property(points, lambda *_: None)}
    body |= {name: points for name in dir(own) if _is_points_method(own, name)}
    return type("CardType", (own,), body | {"__init__": __init__, "__module__": __name__})


def _is_points_method(owner: type, name: str) -> bool:
    return bool(POINTS_NAME.search(name)) and inspect.isfunction(getattr(owner, name))


def deck_class(new_cards: Callable[[], list[Any]]) -> type:
    class CardClass:
        def __init__(self) -> None:
            self.cards = new_cards()

        def shuffle_card(self, seed: int | None = None) -> None:
            random.Random(random.random() if seed is None else seed).shuffle(self.cards)

        def deal_card(self) -> Any:
            return self.cards.pop()

        def get_size(self) -> int:
            return len(self.cards)

        def is_empty(self) -> bool:
            return not self.cards

        __len__ = get_size

    for name in METHODS:
        setattr(CardClass, spellings(name)[1], getattr(CardClass, name))
    return CardClass


def shuffle_stored(deck: object, *_: object, **__: object) -> None:
    cards = getattr(deck, list_name(deck) or "", [])
    if isinstance(cards, list | deque):
        random.shuffle(cards)


def deal_hands(deck: Any) -> list[list[Any]]:
    deal = getattr(deck, written_name(type(deck), "deal_card"))
    cards = [deal() for _ in range(DECK_SIZE)]
    return [cards[seat::PLAYERS] for seat in range(PLAYERS)]


def sort_cards(hand: Iterable[Any], *_: object, **__: object) -> list[Any]:
    """Sort in place and return the result too, since a caller may count on either."""
    cards = hand if isinstance(hand, list) else list(hand)
    cards.sort(key=lambda card: identify(card).suit.value)
    return cards


def print_cards(hand: Iterable[Any], *_: object, **__: object) -> None:
    for card in hand:
        print(identify(card), points_of(card))


def first_player(hands: Any) -> int:
    hands = hands.values() if isinstance(hands, dict) else hands
    return [TWO_OF_CLUBS in map(identify, hand) for hand in hands].index(True) + 1
