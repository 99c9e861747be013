"""Drive a deck, whoever wrote its class."""

import dis
import inspect
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

from cardlib.deck import DECK_SIZE, CardType
from cardlib.learner.cards import fields_of, identify
from cardlib.learner.faults import Fault, NotACard, NotStarted
from cardlib.learner.guard import Guard

METHODS = ("shuffle_card", "deal_card", "get_size", "is_empty")


@lru_cache
def spellings(name: str) -> tuple[str, ...]:
    """Our name for something, and then the course handout's."""
    if name[0].isupper():
        return (name, "CardStruct") if name == "CardType" else (name,)
    return name, name.title().replace("_", "")


def is_stub(thing: object) -> bool:
    """True for a function whose body is only `pass`, `...` or a docstring."""
    code = getattr(thing, "__code__", None)
    return isinstance(code, CodeType) and _does_nothing(code)


@lru_cache
def _does_nothing(code: CodeType) -> bool:
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname.endswith("_CONST") and step.argval is None)
        for step in dis.get_instructions(code)
    )


def written_name(owner: type, name: str) -> str:
    """The spelling under which the class has this method, with something in its body."""
    present = [spelling for spelling in spellings(name) if hasattr(owner, spelling)]
    for spelling in present:
        if not is_stub(getattr(owner, spelling)):
            return spelling
    if present:
        raise NotStarted(f"`{name}` is not written yet.")
    raise NotStarted(
        f"`{owner.__name__}` has no `{name}` yet.",
        "If you wrote it, check its spelling and that it is indented inside the class.",
    )


def new_deck(guard: Guard, deck_class: type) -> Any:
    constructor = deck_class.__init__  # type: ignore[misc]
    is_bare = constructor is object.__init__ or is_stub(constructor)
    deck = guard.call(f"{deck_class.__name__}()", deck_class)
    if is_bare and list_name(deck) is None:
        raise NotStarted(
            f"`{deck_class.__name__}` has no working `__init__` yet.",
            "If you wrote it, check for two underscores on each side.",
        )
    return deck


def use(guard: Guard, deck: object, name: str, **keywords: object) -> Any:
    """Call one of the deck's methods."""
    spelling = written_name(type(deck), name)
    if isinstance(getattr(type(deck), spelling), property):
        return guard.call(spelling, getattr, deck, spelling)
    return guard.call(spelling, getattr(deck, spelling), **keywords)


def takes_seed(deck: object) -> bool:
    shuffle = getattr(deck, written_name(type(deck), "shuffle_card"))
    return callable(shuffle) and "seed" in inspect.signature(shuffle).parameters


def deal_all(guard: Guard, deck: object) -> list[Any]:
    """Call deal_card 52 times."""
    spelling = written_name(type(deck), "deal_card")
    deal = getattr(deck, spelling)
    return list(guard.call(spelling, lambda: [deal() for _ in range(DECK_SIZE)]))


def identify_all(things: Iterable[object], source: str, cause: str = "") -> list[CardType]:
    """Identify cards. `source` begins the sentence that describes one that is not a card."""
    try:
        return [identify(thing) for thing in things]
    except NotACard as what:
        raise Fault(f"{source} {what}.", cause) from None


def list_name(deck: object) -> str | None:
    """The attribute that holds the deck's cards: its longest list, preferring one of cards."""
    shared = {name: value for name, value in vars(type(deck)).items() if name[:2] != "__"}
    fields = {name: value for name, value in shared.items() if isinstance(value, list)}
    lists = {
        name: (_holds_cards(value), len(value))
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
    with suppress(NotACard):
        return list(map(identify, stored(deck)))
    return []


def _holds_cards(items: Any) -> bool:
    with suppress(NotACard):
        return bool(len(items) and identify(items[-1]))
    return False
