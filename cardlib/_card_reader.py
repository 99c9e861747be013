"""Read a card, whoever wrote its class."""

import re
from collections.abc import Iterable
from enum import Enum
from numbers import Real
from typing import Any

from cardlib._describing import BadValue, describe
from cardlib.deck import FRESH_ORDER, VALUES, CardSuitType, CardType

# A student may name a suit HEART or HEARTS.
SUITS = {suit.name + plural: suit for suit in CardSuitType for plural in ("", "S")}
_FACES = {(card.suit.name + end, card.value): card for card in FRESH_ORDER for end in ("", "S")}
VALUE_NAME = re.compile("val|rank|num|face", re.IGNORECASE)
POINTS_NAME = re.compile("point|pts|score|worth|penalt", re.IGNORECASE)

# A face, and the points that the card claims.
Scored = tuple[CardType, int]


def face_of(card: Any) -> CardType:
    """Return a card's face: the library's card with the same suit and value."""
    try:
        return _FACES[card.suit._name_, card.value]
    except (AttributeError, KeyError, TypeError):
        suit_field, value_field = field_names(card)

    suit = getattr(card, suit_field)
    value = getattr(card, value_field)
    if isinstance(value, Enum):
        value = value.value
    if not _is_suit(suit):
        raise BadValue(f"a card whose suit is {describe(suit)}, not a member of `CardSuitType`")
    if not isinstance(value, Real) or value not in VALUES:
        raise BadValue(f"a card whose value is {describe(value)}, not a number from 2 to 14")
    return _FACES[suit.name.upper(), int(float(value))]


def with_points(cards: Iterable[object], refusal: str) -> list[Scored]:
    """Pair each card's face with its points. `refusal` begins the error for any other thing."""
    try:
        return [(face_of(card), points_of(card)) for card in cards]
    except BadValue as what:
        raise TypeError(f"{refusal} {what}") from None


def field_names(card: object) -> tuple[str, str]:
    """The names under which this card keeps its suit and its value."""
    fields = {n: getattr(card, n, None) for n in _attributes(card) if not POINTS_NAME.search(n)}
    suits = ["suit"] if hasattr(card, "suit") else [n for n in fields if _is_suit(fields[n])]
    numbers = [n for n in fields if n not in suits and isinstance(fields[n], Real | Enum)]

    # A number with a likely name comes first.
    values = [name for name in numbers if VALUE_NAME.search(name)]
    values += ["value"] if hasattr(card, "value") else numbers
    if isinstance(card, type | Enum) or not suits or not values:
        raise BadValue(f"{describe(card)}, not a card with a `suit` and a `value`")
    return suits[0], values[0]


def points_name(card: object) -> str | None:
    """The name of the attribute, property or method that gives this card's points."""
    if hasattr(type(card), "points") or "points" in _attributes(card):
        return "points"

    fields = fields_of(card)
    spare = [name for name in fields if name not in field_names(card)]
    for name in (*fields, *dir(type(card))):
        if POINTS_NAME.search(name) and not name.isupper():
            return name
    # With no likely name, it is a whole number that is neither the suit nor the value.
    return next((name for name in spare if type(fields[name]) is int), None)


def points_of(card: object) -> int:
    """The points that the card itself claims, right or wrong."""
    if type(card) is CardType:
        return card.points
    name = points_name(card)
    if name is None:
        raise BadValue(f"a card with no `points` (the {face_of(card)})")

    points = getattr(card, name)
    is_a_property = isinstance(getattr(type(card), name, None), property)
    if callable(points) and not is_a_property:
        points = points()
    if not isinstance(points, Real) or points % 1:
        raise BadValue(f"a card whose points are {describe(points)} (the {face_of(card)})")
    return int(float(points))


def fields_of(thing: Any) -> dict[str, Any]:
    """An object's data, whether it is a plain object, has slots or is a named tuple."""
    return {name: getattr(thing, name) for name in _attributes(thing) if hasattr(thing, name)}


def shared_lists(thing: object) -> dict[str, Any]:
    """The lists that an object's class holds itself, and so shares among all its objects."""
    members = vars(type(thing)).items()
    return {name: each for name, each in members if type(each) is list and name[:2] != "__"}


def _attributes(thing: object) -> list[str]:
    """The names of an object's data, even of a slot that holds nothing yet."""
    declared = [*getattr(type(thing), "_fields", ()), *getattr(type(thing), "__slots__", ())]
    return [*getattr(thing, "__dict__", ()), *declared]


def _is_suit(thing: object) -> bool:
    return isinstance(thing, Enum) and thing.name.upper() in SUITS
