"""Draw any value of a learner's program: cards as cards, and the rest as text."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from html import escape
from itertools import islice
from typing import Any

from cardlib.deck import CardClass, CardType
from cardlib.drawing import FELT, GOLD, short_name, small_card
from cardlib.harness.calls import brief
from cardlib.harness.markup import Picture, code, labelled, stack
from cardlib.harness.origin import is_learner_class
from cardlib.learner.any_card import fields_of, identify

MOST_CARDS = 156
MOST_ROWS = 16
HIGHLIGHT = "background:rgba(255,213,74,.3);border-radius:4px"
_SLOT = "box-sizing:border-box;width:27px;padding:2px;border-radius:5px;text-align:center"
# It is 13 slots wide.
_FELT = f"{FELT}border-radius:7px;display:inline-flex;flex-wrap:wrap;box-sizing:border-box;"
_FELT += "max-width:357px;padding:3px;vertical-align:middle"
_PLAIN = (int, float, str, bool, type(None), list, tuple, dict)


@dataclass(frozen=True)
class Hand:
    """A card, or a list with cards in it. A slot holds a card and its points, or else a text."""

    slots: tuple[tuple[CardType, int] | str, ...]
    is_list: bool = True


@dataclass(frozen=True)
class Group:
    """An object, or a list of lists."""

    title: str
    members: dict[str, "Frozen"]


Frozen = Hand | Group | str


def show(value: object) -> Picture:
    return draw(frozen := freeze(value), frozen)


def freeze(value: Any, depth: int = 3) -> Frozen:
    """A record of how a value looks now."""
    if card := _card(value):
        return Hand((card,), is_list=False)
    kind, members = type(value), {}
    if kind in (list, tuple, deque, set) or (kind.__name__ == "ndarray" and value.ndim):
        items = list(islice(value, MOST_CARDS))
        if any(cards := list(map(_card, items))):
            slots = tuple(card or brief(item) for card, item in zip(cards, items, strict=True))
            return Hand(slots if len(value) == len(items) else (*slots, "…"))
        members = {f"[{index}]": item for index, item in enumerate(items[: MOST_ROWS + 1])}
    elif kind is dict:
        members = {f"[{brief(key, _name)}]": value[key] for key in islice(value, MOST_ROWS + 1)}
    elif _is_an_object(value) and depth:
        fields = islice(fields_of(value).items(), MOST_ROWS)
        return Group(f"a {kind.__name__}", {f".{key}": freeze(v, depth - 1) for key, v in fields})
    if depth and len(members) <= MOST_ROWS:
        frozen = {label: freeze(member, depth - 1) for label, member in members.items()}
        if not all(isinstance(member, str) for member in frozen.values()):
            return Group("", frozen)
    return brief(value, _name)


def cards_in(frozen: Frozen) -> Iterator[CardType]:
    if isinstance(frozen, Hand):
        yield from (slot[0] for slot in frozen.slots if not isinstance(slot, str))
    elif isinstance(frozen, Group):
        for member in frozen.members.values():
            yield from cards_in(member)


def draw(frozen: Frozen, before: Frozen | None) -> Picture:
    """Whatever differs from `before` is highlighted."""
    if isinstance(frozen, Hand):
        return _draw_hand(frozen, before.slots if isinstance(before, Hand) else ())
    if isinstance(frozen, str):
        return code(frozen).inside(f"padding:0 4px;{HIGHLIGHT if frozen != before else ''}")
    earlier = before.members if isinstance(before, Group) else {}
    rows = stack(
        labelled(label, draw(member, earlier.get(label)), width=0)
        for label, member in frozen.members.items()
    )
    return (code(frozen.title) if frozen.title else Picture()) + rows


def _draw_hand(hand: Hand, before: tuple[object, ...]) -> Picture:
    cells, names = [], []
    for index, slot in enumerate(hand.slots):
        if isinstance(slot, str):
            face = f'<div title="{escape(slot)}" style="font-size:10px;height:42px;'
            face += f'overflow:hidden">{escape(slot[:4])}</div>'
        else:
            face = small_card(*slot)
        names.append(slot if isinstance(slot, str) else short_name(slot[0]))
        fill = "" if before[index : index + 1] == (slot,) else f"background:{GOLD};color:#000"
        number = (
            f'<div style="font-size:9px;line-height:11px">{index}</div>' if hand.is_list else ""
        )
        cells.append(f'<div style="{_SLOT};{fill}">{face}{number}</div>')
    text = " ".join(names) if hand.is_list else str(next(cards_in(hand)))
    return Picture("".join(cells), text).inside(_FELT)


def _is_an_object(value: object) -> bool:
    is_plain_data = callable(value) or isinstance(value, Enum)
    return not is_plain_data and (type(value) is CardClass or is_learner_class(type(value)))


def _card(value: Any) -> tuple[CardType, int] | None:
    if type(value) in _PLAIN or isinstance(value, Enum):
        return None
    try:
        card = identify(value)
    except Exception:  # looking at a value must not be what stops the learner's program
        return None
    try:
        return card, points if type(points := value.points) is int else 0
    except Exception:
        return card, 0


def _name(value: object) -> str:
    return str(card[0]) if (card := _card(value)) else ""
