"""Read lists of cards, whoever wrote their class."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from cardlib._card_reader import face_of
from cardlib._describing import BadValue, describe
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.hands import PLAYERS
from cardlib.harness import WHY_NONE, Call, Fault

# Each face's slot in a new deck. The key is its id, which is much quicker to hash than a card.
FRESH_SLOTS = {id(card): slot for slot, card in enumerate(FRESH_ORDER)}


def wrong_kind(call: Call, wanted: str) -> Fault:
    """The fault for a call that returned another kind of thing than `wanted`, such as "a list"."""
    cause = WHY_NONE if call.result is None else ""
    return Fault(f"`{call.name}` returned {describe(call.result)}, not {wanted}.", cause, call=call)


def expect_kind(call: Call, kind: Any, wanted: str) -> None:
    """Raise a Fault unless the call returned this kind of thing, which `wanted` names."""
    if not isinstance(call.result, kind):
        raise wrong_kind(call, wanted)


def faces_of(cards: Iterable[object]) -> list[CardType]:
    return list(map(face_of, cards))


def checked_faces(
    things: Iterable[object], source: str, call: Call | None = None
) -> list[CardType]:
    """The faces of these cards. Any other thing is a Fault, whose sentence `source` begins."""
    try:
        return faces_of(things)
    except BadValue as what:
        raise Fault(f"{source} {what}.", call=call) from None


def faces_if_cards(things: Iterable[object]) -> list[CardType]:
    """The faces of these cards, or an empty list if any of them is not a card."""
    try:
        return faces_of(things)
    except BadValue:
        return []


def difference(found: Iterable[CardType], wanted: Iterable[CardType] = FRESH_ORDER) -> str:
    """Say which cards are missing or extra; an empty text if none is."""
    have = Counter(found)
    want = Counter(wanted)
    remarks = []
    for label, cards in (("Missing", list(want - have)), ("Extra", list(have - want))):
        if cards:
            more = f" and {len(cards) - 4} more" if len(cards) > 4 else ""
            remarks.append(f"{label}: {', '.join(map(str, cards[:4]))}{more}.")
    return " ".join(remarks)


def is_whole(cards: list[CardType]) -> bool:
    """Whether these faces are the 52 cards, each once."""
    return len(cards) == DECK_SIZE and set(map(id, cards)) == FRESH_SLOTS.keys()


def in_turn(cards: list[Any]) -> list[list[Any]]:
    """The four hands that come of dealing these cards, one at a time."""
    return [cards[seat::PLAYERS] for seat in range(PLAYERS)]


def in_blocks(cards: list[Any]) -> list[list[Any]]:
    """The four hands that come of dealing these cards, 13 at a time."""
    return [cards[start : start + 13] for start in range(0, DECK_SIZE, 13)]


def holder(hands: Any, wanted: list[CardType]) -> int:
    """The number of the first player who has one of these cards."""
    has_one = [any(card in wanted for card in faces_of(hand)) for hand in as_hands(hands) or hands]
    return has_one.index(True) + 1


def as_hands(table: Any) -> list[Any] | None:
    """The four hands, from a list, a tuple or a dictionary. None if it is anything else."""
    hands = list(table.values()) if isinstance(table, dict) else table
    is_a_table = _is_list(hands) and len(hands) == PLAYERS and all(map(_is_list, hands))
    return list(hands) if is_a_table else None


def _is_list(thing: object) -> bool:
    """Whether this is a collection, and not a text, or a card that is a named tuple."""
    if isinstance(thing, str) or hasattr(thing, "suit"):
        return False
    return isinstance(thing, Collection)
