"""Step 2: a new deck, and dealing from it."""

from collections.abc import Sized
from contextlib import suppress
from itertools import product
from typing import Any

from cardlib._card_reader import field_names
from cardlib._describing import describe
from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import list_name, stored, stored_faces, written_name
from cardlib.checks.hand_reader import checked_faces, difference
from cardlib.deck import DECK_SIZE, CardClass, CardType
from cardlib.harness import (
    Advice,
    Borrowed,
    Call,
    Case,
    Crash,
    Fault,
    WrongRules,
    established_cause,
    part,
    same,
)

# In the order that they are called. Each rule takes the number of cards that are left.
_WRONG: dict[str, WrongRules] = {
    "get_size": {
        "It says 52 however many cards have been dealt.": lambda _: DECK_SIZE,
    },
    "is_empty": {
        "Its answer is always the opposite of the right one.": lambda left: left != 0,
        "It returns a string, and not `True` or `False`.": lambda left: str(left == 0),
    },
    "deal_card": {},
}
# The calls that empty a deck: the cards left, and the method. The empty deck is not dealt from.
_SCRIPT = list(product(range(DECK_SIZE, -1, -1), _WRONG))[:-1]


@part(
    "A new deck",
    marks=7,
    needs=["points"],
    defines=["CardClass"],
    answers=[CardClass.__init__],
    stand_in=stand_ins.mend_deck,
)
def deck(bench: CardBench) -> None:
    """Every `CardClass()` has a list of its own, with each suit and value (2 to 14) once."""
    first = bench.new_deck()
    cards = stored(first)
    call = bench.guard.latest
    try:
        _expect_all_cards(cards, call)
    except Fault as fault:
        # The deck may keep its cards in a form of its own, and still deal the right ones.
        try:
            cards = bench.deal_all(bench.new_deck())
            _expect_all_cards(cards, call)
        except Fault:
            raise fault from None
        if len(stored(first)) > DECK_SIZE:
            raise fault from None
    else:
        _expect_a_list_of_its_own(bench, first)

    if not bench.have_passed("cards"):
        return
    card = cards[0]
    if type(card) is CardType:
        raise Borrowed("Your deck takes its cards from")
    suit = getattr(card, field_names(card)[0])
    if type(suit) is not bench.lookup("CardSuitType"):
        raise Advice("Your deck's suits are not those of `CardSuitType`.", bench.remark())


def _expect_all_cards(cards: list[Any], call: Call) -> None:
    """Raise a Fault unless these are the 52 cards, each once."""
    if not cards:
        saw = "We looked at each attribute of a new deck, and found no list with cards in it."
        raise Fault(saw, call=call)

    faces = checked_faces(cards, "A new deck holds", call)
    if wrong := difference(faces):
        values = sorted({face.value for face in faces})
        cause = ""
        if len(set(map(id, cards))) < len(cards):
            cause = "The very same card object is in the list more than once."
        elif 4 < len(set(faces)) == len(faces) == 4 * (values[-1] - values[0] + 1):
            # No card repeats, and each suit has every value from the lowest to the highest.
            cause = f"In every suit, its values run from {values[0]} to {values[-1]}, not 2 to 14."
        raise Fault(f"A new deck holds {len(faces)} cards. {wrong}", cause, call=call)


def _expect_a_list_of_its_own(bench: CardBench, first: object) -> None:
    """Raise a Fault unless a second deck is full, and stays as it is while the first is used."""
    second = bench.new_deck()
    before = stored(second)
    name = list_name(second) or ""
    cause = ""
    if getattr(first, name, None) is getattr(second, name, ()):
        cause = "The decks share one list: `__init__` does not make a new one each time."
    if len(before) != DECK_SIZE:
        raise bench.fault(f"The first deck has 52 cards, but a second has {len(before)}.", cause)

    for method in ("shuffle_card", "deal_card"):
        with suppress(Fault):
            bench.call_method(first, method)
        if list(map(id, stored(second))) != list(map(id, before)):
            raise Fault(f"We made two decks. `{method}` on one changed the other.", cause)


@part(
    "Dealing a card",
    marks=7,
    needs=["deck"],
    answers=[CardClass.deal_card, CardClass.get_size],
    stand_in=stand_ins.mend_deal_card,
)
def deal_card(bench: CardBench) -> None:
    """`deal_card` returns the top card and lowers the count. `get_size` returns the count, and
    `is_empty` says whether it is 0.
    """
    for method in ("deal_card", "get_size", "is_empty"):
        written_name(bench.find("CardClass"), method)

    first = bench.new_deck()
    other = bench.new_deck()
    faces = stored_faces(first)
    are_alike = faces and faces == stored_faces(other)
    dealt = _deal_out(bench, first)
    if not same(bench.call_method(other, "get_size"), DECK_SIZE):
        raise Fault("Dealing from one deck changed the size of another.")
    if _deal_out(bench, other) != dealt and are_alike:
        raise Fault("Two decks in the same order dealt their cards in different orders.")


def _deal_out(bench: CardBench, deck: object) -> list[CardType]:
    """Deal all 52 cards and return them. Judge the size and the emptiness at each step."""
    answers = []
    for left, method in _SCRIPT:
        try:
            answers.append(Case([left], bench.call_method(deck, method), bench.guard.latest))
        except Crash as crash:
            _judge_answers(answers)  # a wrong answer before the crash comes first
            crash.saw = f"{_when(left)}, {crash.saw}"
            raise
    return _judge_answers(answers)


def _judge_answers(answers: list[Case]) -> list[CardType]:
    """Raise a Fault for the first wrong answer to _SCRIPT, or else return the cards dealt."""
    dealt = []
    for turn, (_, outcome, call) in enumerate(answers):
        left, method = _SCRIPT[turn]
        opening = f"{_when(left)}, `{method}` returned"
        mistake = _mistake_in(outcome, method, left)
        if method == "deal_card" and not mistake:
            [face] = checked_faces([outcome], opening, call)
            mistake = f"the {face} again" if face in dealt else ""
            dealt.append(face)

        if mistake:
            same_method = answers[turn % len(_WRONG) :: len(_WRONG)]
            cause = established_cause(same_method, _WRONG[method]) if len(same_method) > 2 else ""
            raise Fault(f"{opening} {mistake}.", cause, call=call)
    return dealt


def _mistake_in(outcome: object, method: str, left: int) -> str:
    """Describe a method's answer, if it is wrong for a deck with this many cards left."""
    if method == "get_size" and not same(outcome, left):
        return f"{describe(outcome)}, not {left}"
    if method == "is_empty" and (isinstance(outcome, Sized) or bool(outcome) != (left == 0)):
        return f"{describe(outcome)}, not `{left == 0}`"
    return "`None`" if method == "deal_card" and outcome is None else ""


def _when(left: int) -> str:
    """Begin a sentence about the moment when this many cards were left."""
    gone = DECK_SIZE - left
    return f"After {gone} of 52 cards had been dealt" if gone else "On a new deck"
