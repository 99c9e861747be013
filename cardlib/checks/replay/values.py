"""Draw any value of a learner's program: cards as cards, and the rest as text."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from html import escape
from itertools import chain, islice
from typing import Any

from cardlib._card_reader import Scored, face_of, fields_of
from cardlib._markup import Picture, code, element, labelled, stack
from cardlib.deck import CardClass, CardType
from cardlib.drawing import NO_EMOJI, SUIT_LOOKS, short_name
from cardlib.harness.calls import brief
from cardlib.harness.ownership import is_learner_class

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
    """An object, or a list of lists."""

    title: str
    members: dict[str, "Frozen"]


Frozen = Cards | Group | str


class Freezer:
    """Records how values look now. Most lists are the same from one step to the next."""

    def __init__(self, points: Mapping[CardType, int] | None = None) -> None:
        """`points` are a course's, for the library's own cards."""
        self._points = points
        # By the ids of a list's items and their attributes, which are kept alive beside it.
        self._lists: dict[tuple[int, ...], tuple[Frozen, list[object]]] = {}

    def freeze(self, value: Any, depth: int = DEPTH) -> Frozen:
        if type(value) is not list or len(value) > MOST_CARDS or list in map(type, value):
            return self._freeze(value, depth)
        attributes = map(dict.values, filter(None, map(_attributes, value)))
        things = [*value, *chain.from_iterable(attributes)]
        if (key := tuple(map(id, things))) not in self._lists:
            frozen = self._freeze(value, depth)
            if isinstance(frozen, Group) or any(type(item) in (dict, set) for item in value):
                return frozen  # these can change deeper down
            self._lists[key] = frozen, things
        return self._lists[key][0]

    def _freeze(self, value: Any, depth: int) -> Frozen:
        if card := _card(value, self._points):
            return Cards((card,), is_list=False)
        kind, title, members = type(value), "", {}
        if kind in (list, tuple, deque, set) or (kind.__name__ == "ndarray" and value.ndim):
            items = list(islice(value, MOST_CARDS))
            if any(cards := [_card(item, self._points) for item in items]):
                slots = tuple(card or brief(item) for card, item in zip(cards, items, strict=True))
                return Cards(slots if len(value) == len(items) else (*slots, "…"))
            members = {f"[{index}]": item for index, item in enumerate(items[: MOST_ROWS + 1])}
        elif kind is dict:
            members = {f"[{brief(key, _name)}]": value[key] for key in islice(value, MOST_ROWS + 1)}
        elif _is_an_object(value) and (depth == DEPTH or not _name(value)):
            title = f"a {kind.__name__}"
            members = {f".{name}": member for name, member in fields_of(value).items()}
        if depth and len(members) <= MOST_ROWS:
            frozen = {label: self.freeze(member, depth - 1) for label, member in members.items()}
            if title or not all(isinstance(member, str) for member in frozen.values()):
                return Group(title, frozen)
        return brief(value, _name)


def hands_in(frozen: Frozen) -> Iterator[Cards]:
    if isinstance(frozen, Cards):
        yield frozen
    elif isinstance(frozen, Group):
        for member in frozen.members.values():
            yield from hands_in(member)


def cards_in(frozen: Frozen) -> list[CardType]:
    return [card for hand in hands_in(frozen) for card in hand.cards]


def draw_value(frozen: Frozen, before: Frozen | None) -> Picture:
    """Whatever differs from `before` is highlighted."""
    if isinstance(frozen, Cards):
        return _draw_cards(frozen, before.slots if isinstance(before, Cards) else ())
    if isinstance(frozen, str):
        return code(frozen).inside("value" if frozen == before else "value lit")
    earlier = before.members if isinstance(before, Group) else {}
    rows = stack(
        labelled(label, draw_value(member, earlier.get(label)), width=0)
        for label, member in frozen.members.items()
    )
    return (code(frozen.title) if frozen.title else Picture()) + rows


def _draw_cards(hand: Cards, before: tuple[object, ...]) -> Picture:
    cells, names = [], []
    for index, slot in enumerate(hand.slots):
        if isinstance(slot, str):
            names.append(slot)
            html = element("not-a-card", escape(slot[:4]), title=slot)
        else:
            names.append(short_name(slot[0]))
            html = _small_card(*slot)
        styles = "slot" if before[index : index + 1] == (slot,) else "slot gold"
        cells.append(element(styles, f"{html}{index if hand.is_list else ''}"))
    text = " ".join(names) if hand.is_list else str(hand.cards[0])
    return Picture("".join(cells), text).inside("felt slots")


def _small_card(card: CardType, points: int) -> str:
    """It is narrow enough for 13 to stand side by side next to some code."""
    sign, ink = SUIT_LOOKS[card.suit]
    badge = element("small-badge", str(points)) if points else ""
    marks = f"{short_name(card)[:-1]}<br>{sign}{NO_EMOJI}{badge}"
    return element(f"small-card {ink}", marks, title=str(card))


def _attributes(item: object) -> Any:
    return None if isinstance(item, type) else getattr(item, "__dict__", None)


def _is_an_object(value: object) -> bool:
    is_plain_data = callable(value) or isinstance(value, Enum)
    return not is_plain_data and (type(value) is CardClass or is_learner_class(type(value)))


def _card(value: Any, ours: Mapping[CardType, int] | None = None) -> Scored | None:
    if ours and type(value) is CardType:
        return value, ours[value]
    if type(value) in _PLAIN or isinstance(value, Enum):
        return None
    try:
        if not hasattr(value, "suit") and not any(
            isinstance(v, Enum) for v in fields_of(value).values()
        ):
            return None  # much quicker than being refused
        card = face_of(value)
    except Exception:  # looking at a value must not be what stops the learner's program
        return None
    try:
        return card, points if type(points := value.points) is int else 0
    except Exception:
        return card, 0


def _name(value: object) -> str:
    """A card's name, or the fields of a small object, such as a card that we cannot read."""
    if card := _card(value):
        return str(card[0])
    fields = fields_of(value) if _is_an_object(value) else {}
    is_flat = all(isinstance(each, Enum | int | float | str) for each in fields.values())
    if not (fields and is_flat):
        return ""
    inside = ", ".join(f"{name}={brief(each)}" for name, each in fields.items())
    return f"{type(value).__name__}({inside})"
