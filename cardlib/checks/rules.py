"""A course's house rules, read from the [rules] table of its course file."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cardlib._card_reader import SUITS, face_of
from cardlib.deck import FRESH_ORDER, VALUES, CardSuitType, CardType, suit_name, value_name
from cardlib.hands import TWO_OF_CLUBS

# The variable in which an assignment carries its course file's settings.
COURSE_VARIABLE = "CARDLIB_COURSE"
MOST_POINTS = 999
# A value may be written as 12 or as QUEEN.
_VALUES = {name.upper(): value for value in VALUES for name in (str(value), value_name(value))}


@dataclass(frozen=True)
class Rules:
    """Who leads, the order of the suits, trumps and points. By default they are the standard."""

    lead: CardType = TWO_OF_CLUBS
    # Empty if any order will do.
    suit_order: tuple[CardSuitType, ...] = ()
    trump: CardSuitType | None = None
    points: Mapping[CardType, int] = field(
        default_factory=lambda: {card: card.points for card in FRESH_ORDER}
    )

    @classmethod
    def read(cls, table: object) -> "Rules":
        """Read a [rules] table. A ValueError names what is wrong in it."""
        readers = {"lead": _card, "suit_order": _suit_order, "trump": _suit, "points": _points}
        settings: dict[str, Any] = {}
        for key, value in checked_table(table, "rules", readers).items():
            try:
                settings[key] = readers[key](value)
            except ValueError as error:
                raise ValueError(f"rules.{key}: {error}") from None
        return cls(**settings)

    def sort(self, cards: Iterable[Any]) -> list[Any]:
        """Sort cards by suit, and then high to low, whoever wrote their class."""
        order = self.suit_order or tuple(CardSuitType)

        def place(card: object) -> tuple[int, int]:
            face = face_of(card)
            return order.index(face.suit), -face.value

        return sorted(cards, key=place)


STANDARD_RULES = Rules()


def plurals(suits: Iterable[CardSuitType]) -> str:
    """Name these suits, as in “Clubs, Hearts”."""
    return ", ".join(f"{suit_name(suit)}s" for suit in suits)


def checked_table(table: object, name: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """Return a TOML table. Refuse any other thing, and any key that is not among `keys`."""
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, as in [{name}], not {table!r}")
    for key in table:
        if keys is not None and key not in keys:
            raise ValueError(f"{name} has no key {key!r}; it has {', '.join(keys)}")
    return table


def _suit(text: object) -> CardSuitType:
    suit = SUITS.get(str(text).strip().upper())
    if suit is None:
        raise ValueError(f"{text!r} is not a suit: write Diamonds, Clubs, Hearts or Spades")
    return suit


def _suit_order(names: object) -> tuple[CardSuitType, ...]:
    suits = tuple(map(_suit, names)) if isinstance(names, list) else ()
    if not len(suits) == len(set(suits)) == len(CardSuitType):
        raise ValueError(f"{names!r} is not a list of the four suits, each once")
    return suits


def _card(text: object) -> CardType:
    cards = _cards(text)
    if len(cards) != 1:
        raise ValueError(f"{text!r} is not one card, such as '3 of Diamonds'")
    return cards[0]


def _cards(text: object) -> list[CardType]:
    """The cards that a text names: “Hearts”, “Queen of Spades” or “Hearts 11-14”."""
    values: Collection[int] = ()
    match re.split(r"[\s\-–]+", str(text).strip().upper()):
        case [suit] if suit in SUITS:
            values = VALUES
        case [value, "OF", suit] | [suit, value] if suit in SUITS and value in _VALUES:
            values = [_VALUES[value]]
        case [suit, low, high] if suit in SUITS and low in _VALUES and high in _VALUES:
            values = range(_VALUES[low], _VALUES[high] + 1)
    if not values:
        raise ValueError(
            f"{text!r} names no card: write it like 'Queen of Spades', 'Hearts' or 'Hearts 11-14'"
        )
    return [CardType(SUITS[suit], value) for value in values]


def _points(table: object) -> dict[CardType, int]:
    """Every card's points, from a [rules.points] table. A later line wins."""
    points = dict.fromkeys(FRESH_ORDER, 0)
    for cards, score in checked_table(table, "rules.points").items():
        if type(score) is not int or abs(score) > MOST_POINTS:
            raise ValueError(
                f"{cards!r} must score a whole number from -{MOST_POINTS} to {MOST_POINTS}, "
                f"not {score!r}"
            )
        points |= dict.fromkeys(_cards(cards), score)
    if not any(points.values()):
        raise ValueError("no card scores anything; to drop that part, set marks.points = 0")
    return points
