"""Read a card, whoever wrote its class."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum
from numbers import Real
from typing import Any

from cardlib.deck import FRESH_ORDER, VALUES, CardSuitType, CardType
from cardlib.harness.calls import Call, describe
from cardlib.harness.findings import BadValue, Fault

SUITS = {suit.name + plural: suit for suit in CardSuitType for plural in ("", "S")}
_CARDS = {(name, c.value): c for name in SUITS for c in FRESH_ORDER if c.suit is SUITS[name]}
VALUE_NAME = re.compile("val|rank|num|face", re.IGNORECASE)
POINTS_NAME = re.compile("point|pts|score|worth|penalt", re.IGNORECASE)


class NotACard(BadValue):
    """The message says what is wrong with the thing, as a phrase."""


def identify(card: Any) -> CardType:
    """Return cardlib's card with the same suit and value."""
    try:
        return _CARDS[card.suit._name_, card.value]
    except (AttributeError, KeyError, TypeError):
        suit_field, value_field = field_names(card)
    suit, value = getattr(card, suit_field), getattr(card, value_field)
    value = value.value if isinstance(value, Enum) else value
    if not _is_suit(suit):
        raise NotACard(f"a card whose suit is {describe(suit)}, not a member of `CardSuitType`")
    if not isinstance(value, Real) or value not in VALUES:
        raise NotACard(f"a card whose value is {describe(value)}, not a number from 2 to 14")
    return _CARDS[suit.name.upper(), int(float(value))]


def faces(cards: Iterable[object]) -> list[CardType]:
    return list(map(identify, cards))


def identify_all(things: Iterable[object], source: str, call: Call | None = None) -> list[CardType]:
    """Identify cards. `source` begins the sentence that describes one that is not a card."""
    try:
        return faces(things)
    except NotACard as what:
        raise Fault(f"{source} {what}.", call=call) from None


def faces_if_cards(things: Iterable[object]) -> list[CardType]:
    """Empty if any of them is not a card."""
    try:
        return faces(things)
    except NotACard:
        return []


def with_points(cards: Iterable[object], refusal: str) -> list[tuple[CardType, int]]:
    """For showing cards. `refusal` begins the error for something that is not a card."""
    try:
        return [(identify(card), points_of(card)) for card in cards]
    except NotACard as what:
        raise TypeError(f"{refusal} {what}") from None


def suit_of(card: object) -> Any:
    return getattr(card, field_names(card)[0])


def suit_members(suits: Any) -> dict[CardSuitType, Any]:
    """The learner's Enum member for each of cardlib's suits."""
    return {SUITS[member.name.upper()]: member for member in suits}


def takes_the_value_first(card_class: type) -> bool:
    return bool(VALUE_NAME.search(next(iter(inspect.signature(card_class).parameters), "")))


def build_card(card_class: type) -> Callable[[object, int, int], Any]:
    """A function from suit, value and points to a card, whatever the constructor asks for."""
    parameters = list(inspect.signature(card_class).parameters.values())
    is_value_first = takes_the_value_first(card_class)

    def build(suit: object, value: int, points: int) -> Any:
        if not parameters:
            card = card_class()
            vars(card).update(suit=suit, value=value, points=points)
            return card
        arguments = [value, suit] if is_value_first else [suit, value]
        arguments += [points for extra in parameters[2:3] if extra.default is extra.empty]
        if parameters[0].kind is inspect.Parameter.KEYWORD_ONLY:
            return card_class(**{p.name: a for p, a in zip(parameters, arguments, strict=False)})
        return card_class(*arguments)

    return build


def field_names(card: object) -> tuple[str, str]:
    """The names under which this card keeps its suit and its value."""
    fields = {n: getattr(card, n, None) for n in _attributes(card) if not POINTS_NAME.search(n)}
    suits = ["suit"] if hasattr(card, "suit") else [n for n in fields if _is_suit(fields[n])]
    numbers = [n for n in fields if n not in suits and isinstance(fields[n], Real | Enum)]
    values = [name for name in numbers if VALUE_NAME.search(name)]
    values += ["value"] if hasattr(card, "value") else numbers
    if isinstance(card, type | Enum) or not suits or not values:
        raise NotACard(f"{describe(card)}, not a card with a `suit` and a `value`")
    return suits[0], values[0]


def points_name(card: object) -> str | None:
    """The name of the attribute, property or method that gives this card's points."""
    if hasattr(type(card), "points") or "points" in _attributes(card):
        return "points"
    fields = fields_of(card)
    names = [name for name in (*fields, *dir(type(card))) if POINTS_NAME.search(name)]
    spare = [name for name in fields if name not in field_names(card)]
    names = [name for name in names if not name.isupper()]
    return next(iter(names + [name for name in spare if type(fields[name]) is int]), None)


def points_of(card: object) -> int:
    """The points that the card itself claims, right or wrong."""
    if type(card) is CardType:
        return card.points
    if (name := points_name(card)) is None:
        raise NotACard(f"a card with no `points` (the {identify(card)})")
    points = getattr(card, name)
    points = points() if callable(points) else points
    if not isinstance(points, Real) or points % 1:
        raise NotACard(f"a card whose points are {describe(points)} (the {identify(card)})")
    return int(float(points))


def fields_of(thing: Any) -> dict[str, Any]:
    """An object's data, whether it is a plain object, has slots or is a named tuple."""
    return {name: getattr(thing, name) for name in _attributes(thing) if hasattr(thing, name)}


def difference(found: Iterable[CardType], wanted: Iterable[CardType] = FRESH_ORDER) -> str:
    """Say which cards are missing or extra; an empty text if none is."""
    have, want = Counter(found), Counter(wanted)
    remarks = []
    for label, cards in (("Missing", list(want - have)), ("Extra", list(have - want))):
        if cards:
            more = f" and {len(cards) - 4} more" if len(cards) > 4 else ""
            remarks.append(f"{label}: {', '.join(map(str, cards[:4]))}{more}.")
    return " ".join(remarks)


def _attributes(thing: object) -> list[str]:
    declared = [*getattr(type(thing), "_fields", ()), *getattr(type(thing), "__slots__", ())]
    return [*getattr(thing, "__dict__", ()), *declared]


def _is_suit(thing: object) -> bool:
    return isinstance(thing, Enum) and thing.name.upper() in SUITS
