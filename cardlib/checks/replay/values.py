"""Draw any value of a learner's program: cards as cards, and the rest as text."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from html import escape
from itertools import chain, islice
from typing import Any

from cardlib._card_reader import Scored, face_of, fields_of, shared_lists
from cardlib._markup import Picture, code, element, labelled
from cardlib.deck import CardClass, CardType
from cardlib.drawing import NO_EMOJI, SUIT_LOOKS, named_card, short_name
from cardlib.harness import brief, is_learner_class

MOST_CARDS = 156
MOST_ROWS = 16
DEPTH = 3
_PLAIN = (int, float, str, bool, type(None), list, tuple, dict)


@dataclass(frozen=True)
class Cards:
    """A card, or a list with cards in it. A slot holds a card and its points, or else a text."""

    slots: tuple[Scored | str, ...]
    is_list: bool = True

    @cached_property
    def cards(self) -> list[CardType]:
        return [slot[0] for slot in self.slots if not isinstance(slot, str)]


@dataclass(frozen=True)
class Group:
    """An object, a dict or a list of lists, with a label for each of its members."""

    title: str
    members: dict[str, "Frozen"]


Frozen = Cards | Group | str


class Freezer:
    """Records how values look now. Most lists are the same from one step to the next."""

    def __init__(self, points: Mapping[CardType, int] | None = None) -> None:
        self._points = points  # a course's points, for the library's own cards
        # The lists frozen so far, by the ids of their items and of those items' attributes.
        # The objects are kept beside the record, so that no other object can get their ids.
        self._lists: dict[tuple[int, ...], tuple[Frozen, list[object]]] = {}

    def freeze(self, value: Any, depth: int = DEPTH) -> Frozen:
        """Record how a value looks now. A list that has not changed gets its earlier record."""
        if type(value) is not list or len(value) > MOST_CARDS or list in map(type, value):
            return self._freeze(value, depth)

        attributes = map(dict.values, filter(None, map(_attributes, value)))
        things = [*value, *chain.from_iterable(attributes)]
        key = tuple(map(id, things))
        if key not in self._lists:
            frozen = self._freeze(value, depth)
            if isinstance(frozen, Group) or any(type(item) in (dict, set) for item in value):
                return frozen  # these can change deeper down
            self._lists[key] = frozen, things
        frozen, _ = self._lists[key]
        return frozen

    def _freeze(self, value: Any, depth: int) -> Frozen:
        """Record a value afresh, according to its kind."""
        if card := _card(value, self._points):
            return Cards((card,), is_list=False)

        kind = type(value)
        if kind in (list, tuple, deque, set) or (kind.__name__ == "ndarray" and value.ndim):
            return self._freeze_sequence(value, depth)
        if kind is dict:
            members = {f"[{brief(key, _name)}]": value[key] for key in islice(value, MOST_ROWS + 1)}
            return self._freeze_group(value, members, depth)
        if _is_an_object(value):
            fields = shared_lists(value) | fields_of(value)
            members = {f".{name}": member for name, member in fields.items()}
            return self._freeze_group(value, members, depth, title=f"a {kind.__name__}")
        return brief(value, _name)

    def _freeze_sequence(self, value: Any, depth: int) -> Frozen:
        """Record a sequence as a row of cards if it holds any, and otherwise item by item."""
        items = list(islice(value, MOST_CARDS))
        cards = [_card(item, self._points) for item in items]
        if any(cards):
            slots = tuple(card or brief(item) for card, item in zip(cards, items, strict=True))
            return Cards(slots if len(value) == len(items) else (*slots, "…"))
        members = {f"[{index}]": item for index, item in enumerate(items[: MOST_ROWS + 1])}
        return self._freeze_group(value, members, depth)

    def _freeze_group(
        self, value: Any, members: dict[str, Any], depth: int, title: str = ""
    ) -> Frozen:
        """Record a row for each member, or one text for too many, too deep or a plain list."""
        if depth and len(members) <= MOST_ROWS:
            frozen = {label: self.freeze(member, depth - 1) for label, member in members.items()}
            is_plain = all(isinstance(member, str) for member in frozen.values())
            if title or not is_plain or (members and type(value) is dict):
                return Group(title, frozen)
        return brief(value, _name)


def cards_in(values: Iterable[Frozen]) -> list[CardType]:
    """List every card in these values, however deep it lies."""
    cards = []
    for value in values:
        if isinstance(value, Cards):
            cards += value.cards
        elif isinstance(value, Group):
            cards += cards_in(value.members.values())
    return cards


def draw_value(frozen: Frozen, before: Frozen | None) -> Picture:
    """Draw a recorded value, and highlight whatever differs from `before`."""
    if isinstance(frozen, Cards):
        return _draw_cards(frozen, before.slots if isinstance(before, Cards) else ())
    if isinstance(frozen, str):
        return code(frozen).inside("value" if frozen == before else "value lit")

    earlier = before.members if isinstance(before, Group) else {}
    rows = code(frozen.title) if frozen.title else Picture()
    for label, member in frozen.members.items():
        rows += labelled(label, draw_value(member, earlier.get(label)), width=0)
    return rows


def _draw_cards(hand: Cards, before: tuple[object, ...]) -> Picture:
    """Draw a row of slots, in gold where one differs from `before`."""
    cells = []
    names = []
    for index, slot in enumerate(hand.slots):
        if isinstance(slot, str):
            names.append(slot)
            html = element("not-a-card", escape(slot[:4]), title=slot)
        else:
            card, points = slot
            names.append(short_name(card))
            html = _small_card(card, points)
        styles = "slot" if before[index : index + 1] == (slot,) else "slot gold"
        cells.append(element(styles, f"{html}{index if hand.is_list else ''}"))

    text = " ".join(names) if hand.is_list else str(hand.cards[0])
    return Picture("".join(cells), text).inside("felt slots")


def _small_card(card: CardType, points: int) -> str:
    """Draw a card so narrow that 13 can stand side by side next to some code."""
    sign, ink = SUIT_LOOKS[card.suit]
    badge = element("small-badge", str(points)) if points else ""
    marks = f"{short_name(card)[:-1]}<br>{sign}{NO_EMOJI}{badge}"
    return named_card(f"small-card {ink}", marks, card, points)


def _attributes(item: object) -> Any:
    return None if isinstance(item, type) else getattr(item, "__dict__", None)


def _is_an_object(value: object) -> bool:
    """Say whether a value is shown by its fields: a deck, or an object of a learner's class."""
    if callable(value) or isinstance(value, Enum):
        return False
    return type(value) is CardClass or is_learner_class(type(value))


def _card(value: Any, our_points: Mapping[CardType, int] | None = None) -> Scored | None:
    """Read a value as a card and its points. Return None if it is not a card."""
    if our_points and type(value) is CardType:
        return value, our_points[value]
    if type(value) in _PLAIN or isinstance(value, Enum):
        return None

    # Looking at a value must not be what stops the learner's program.
    try:
        may_be_a_card = hasattr(value, "suit") or any(
            isinstance(field, Enum) for field in fields_of(value).values()
        )
        if not may_be_a_card:
            return None  # much quicker than being refused
        card = face_of(value)
    except Exception:
        return None

    try:
        points = value.points
    except Exception:
        points = 0
    return card, points if type(points) is int else 0


def _name(value: object) -> str:
    """Name a card. Anything else gets an empty string."""
    card = _card(value)
    return str(card[0]) if card else ""
