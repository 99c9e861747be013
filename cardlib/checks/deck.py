"""Judges for a new deck and for dealing from it."""

import dis
import inspect
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cardlib.checks.bench import Bench
from cardlib.deck import ACE, DECK_SIZE, CardType
from cardlib.learner.cards import difference, fields_of, suit_of
from cardlib.learner.decks import (
    METHODS,
    deal_all,
    identify_all,
    list_name,
    stored,
    stored_faces,
    use,
    written_name,
)
from cardlib.learner.faults import Advice, Blocked, Borrowed, Crash, Fault, NotStarted, describe

_SHARED = (
    "The decks share one list. A list made in the class's body, outside the class or as a "
    "default argument is made only once: make a new one in `__init__`."
)


def judge_deck(bench: Bench) -> None:
    first = bench.new_deck()
    cards = stored(first)
    try:
        _expect_all_cards(cards, "A new deck")
    except Fault as fault:
        # The deck may keep its cards in a form of its own, and still deal the right ones.
        try:
            cards = deal_all(bench.guard, bench.new_deck())
            _expect_all_cards(cards, "A new deck")
        except Fault:
            raise fault from None
        if len(stored(first)) > DECK_SIZE:
            raise fault from None
    else:
        second = bench.new_deck()
        if len(before := stored(second)) != DECK_SIZE:
            raise Fault(f"The first deck has 52 cards, but a second has {len(before)}.", _SHARED)
        for method in ("shuffle_card", "deal_card"):
            with suppress(Fault):
                use(bench.guard, first, method)
            if list(map(id, stored(second))) != list(map(id, before)):
                raise Fault(f"We made two decks. `{method}` on one changed the other.", _SHARED)
    if type(cards[0]) is CardType and "CardType" not in bench.broken:
        raise Borrowed("Your deck takes its cards from")
    if not bench.has_stand_in_cards and type(suit_of(cards[0])) is not bench.lookup("CardSuitType"):
        raise Advice(
            "Your deck's suits come from an older `CardSuitType`, and never equal the new ones.",
            "Choose Kernel > Restart Kernel and Run All Cells.",
        )


def _expect_all_cards(cards: list[Any], deck: str) -> None:
    if not cards:
        raise Fault(f"{deck} holds no cards.", "Are they added to a list that is stored on `self`?")
    cause = "Each item must be a `CardType`. `range` includes its start but not its stop."
    faces = identify_all(cards, f"{deck} holds", cause)
    if wrong := difference(faces):
        if all(face.value != ACE for face in faces):
            cause = "There are no Aces. `range` stops just before its second number."
        elif len(faces) > DECK_SIZE and len(faces) % DECK_SIZE == 0:
            cause = _SHARED
        elif len(set(map(id, cards))) < len(cards):
            cause = "One card object is in the list many times. Make a new card on each turn."
        else:
            cause = "Check what each loop runs over, and that the `append` is inside both."
        raise Fault(f"{deck} holds {len(faces)} cards. {wrong}", cause)


@contextmanager
def whole_decks(bench: Bench) -> Iterator[Any]:
    """Give a function that makes the student's deck, with the right cards if its own are wrong."""
    deck_class = bench.find("CardClass")
    if bench.sound("deck"):
        yield bench.new_deck
        return
    cards, guessed = bench.cards(), False

    def refilled() -> Any:
        nonlocal guessed
        deck = None
        if not guessed:
            with suppress(Crash, NotStarted):
                deck = bench.new_deck()
        if deck is None or list_name(deck) is None:
            guessed, deck = True, _guessed_deck(deck_class)
        if (name := list_name(deck)) is None:
            raise Blocked("This waits until `CardClass()` makes a deck.")
        size = len(getattr(deck, name))
        guessed = guessed or not size
        for field, number in fields_of(deck).items():
            if type(number) is int and size and size - number in (0, 1):
                setattr(deck, field, number + DECK_SIZE - size)
        setattr(deck, name, (deque if isinstance(getattr(deck, name), deque) else list)(cards))
        return deck

    try:
        yield refilled
    except Fault as fault:
        if guessed and fault.status in ("failed", "crashed"):
            raise Blocked("This waits until `CardClass()` makes a deck.") from None
        raise


def _guessed_deck(deck_class: Any) -> Any:
    """A deck with the attributes that its broken __init__ would have set."""
    deck = object.__new__(deck_class)
    for name, method in vars(deck_class).items():
        for step in dis.get_instructions(method) if inspect.isfunction(method) else ():
            is_attribute = step.opname in ("LOAD_ATTR", "STORE_ATTR")
            if is_attribute and re.fullmatch(r"_*(card|deck)(s|_list)?", step.argval):
                setattr(deck, step.argval, [])
            elif step.opname == "STORE_ATTR" and name == "__init__":
                setattr(deck, step.argval, DECK_SIZE)
    return deck


def judge_deal_card(bench: Bench) -> None:
    for method in METHODS[1:]:
        written_name(bench.find("CardClass"), method)
    with whole_decks(bench) as new_deck:
        deck, other = new_deck(), new_deck()
        are_alike = bool(faces := stored_faces(deck)) and faces == stored_faces(other)
        dealt = _deal_watching(bench, deck)
        if use(bench.guard, other, "get_size") != DECK_SIZE:
            raise Fault(
                "Dealing from one deck changed the size of another.",
                "The count belongs to each deck: keep it on `self`.",
            )
        if _deal_watching(bench, other) != dealt and are_alike:
            raise Fault(
                "Two decks in the same order dealt their cards in different orders.",
                "`deal_card` takes the top card. Leave chance to `shuffle_card`.",
            )
    with suppress(Crash):
        if bench.sound("deck") and hasattr(use(bench.guard, deck, "deal_card"), "suit"):
            raise Advice(
                "An empty deck dealt a 53rd card. That costs no marks, but it can hide a bug.",
                "An index of -1 means the last slot. Consider raising an error instead.",
            )


def _deal_watching(bench: Bench, deck: object) -> list[CardType]:
    """Deal 52 cards, asking for the size and emptiness after each."""
    dealt: list[CardType] = []
    while True:
        left = DECK_SIZE - len(dealt)
        when = f"After {len(dealt)} of 52 cards had been dealt" if dealt else "On a new deck"
        size = use(bench.guard, deck, "get_size")
        if size != left:
            cause = "Does the count start at 52, and fall by exactly 1 for each card?"
            if size is None:
                cause = "It needs a `return`: printing gives nothing back."
            elif size == DECK_SIZE:
                cause = "Does `deal_card` lower the count, and does `get_size` return that count?"
            raise Fault(f"{when}, `get_size` returned {describe(size)}, not {left}.", cause)
        empty = use(bench.guard, deck, "is_empty")
        if bool(empty) != (left == 0):
            cause = {
                type(None): "It needs a `return`.",
                str: "`True` and `False` are written without quotes.",
            }.get(type(empty), "Read its comparison aloud. Does each method call have its `()`?")
            raise Fault(f"{when}, `is_empty` returned {describe(empty)}, not `{left == 0}`.", cause)
        if not left:
            return dealt
        card = use(bench.guard, deck, "deal_card")
        cause = "It must `return` one card from the list: printing gives nothing back."
        [face] = identify_all([card], f"{when}, `deal_card` returned", cause)
        if face in dealt:
            raise Fault(
                f"{when}, `deal_card` returned the {face} again.",
                "The slot it reads must move along with the count.",
            )
        dealt.append(face)
