"""Step 2: a new deck, and dealing from it."""

from collections.abc import Sized
from contextlib import suppress
from typing import Any

from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, CardClass, CardType
from cardlib.harness.bench import RETURNS_NONE, Case, established
from cardlib.harness.calls import Call, describe, same
from cardlib.harness.faults import Advice, Borrowed, Crash, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import difference, suit_of
from cardlib.learner.any_deck import (
    METHODS,
    deal_all,
    identify_all,
    list_name,
    stored,
    stored_faces,
    use,
    written_name,
)

# Each rule takes the number of cards that are left.
_WRONG_SIZES = {
    **RETURNS_NONE,
    "It says 52 however many cards have been dealt.": lambda _: DECK_SIZE,
    "It is always 1 too low.": lambda left: left - 1,
    "It is always 1 too high.": lambda left: left + 1,
}
_WRONG_EMPTIES = {
    **RETURNS_NONE,
    "Its answer is always the opposite of the right one.": lambda left: left != 0,
    "It returns a text, and not `True` or `False`.": lambda left: str(left == 0),
}


@part(
    "A new deck",
    7,
    needs=["points"],
    defines=["CardClass"],
    answers=[CardClass.__init__],
    stand_in=standins.mend_deck,
)
def deck(bench: CardBench) -> None:
    """Every `CardClass()` has a list of its own, with each suit and value (2 to 14) once."""
    first = bench.new_deck()
    cards, call = stored(first), bench.guard.latest
    try:
        _expect_all_cards(cards, call)
    except Fault as fault:
        # The deck may keep its cards in a form of its own, and still deal the right ones.
        try:
            _expect_all_cards(cards := deal_all(bench.guard, bench.new_deck()), call)
        except Fault:
            raise fault from None
        if len(stored(first)) > DECK_SIZE:
            raise fault from None
    else:
        _expect_a_list_of_its_own(bench, first)
    if type(cards[0]) is CardType and bench.sound("cards"):
        raise Borrowed("Your deck takes its cards from")
    if bench.sound("cards") and type(suit_of(cards[0])) is not bench.lookup("CardSuitType"):
        raise Advice("Your deck's suits are not those of `CardSuitType`.", bench.remark())


def _expect_all_cards(cards: list[Any], call: Call) -> None:
    if not cards:
        raise Fault("A new deck holds no list with anything in it.", call=call)
    faces = identify_all(cards, "A new deck holds", call)
    if wrong := difference(faces):
        values = sorted({face.value for face in faces})
        cause = ""
        if len(set(map(id, cards))) < len(cards):
            cause = "The very same card object is in the list more than once."
        elif 4 < len(set(faces)) == len(faces) == 4 * (values[-1] - values[0] + 1):
            cause = f"In every suit, its values run from {values[0]} to {values[-1]}, not 2 to 14."
        raise Fault(f"A new deck holds {len(faces)} cards. {wrong}", cause, call=call)


def _expect_a_list_of_its_own(bench: CardBench, first: object) -> None:
    second = bench.new_deck()
    call, before, name = bench.guard.latest, stored(second), list_name(second) or ""
    cause = ""
    if getattr(first, name, None) is getattr(second, name, ()):
        cause = "The decks share one list: `__init__` does not make a new one each time."
    if len(before) != DECK_SIZE:
        raise Fault(
            f"The first deck has 52 cards, but a second has {len(before)}.", cause, call=call
        )
    for method in ("shuffle_card", "deal_card"):
        with suppress(Fault):
            use(bench.guard, first, method)
        if list(map(id, stored(second))) != list(map(id, before)):
            raise Fault(f"We made two decks. `{method}` on one changed the other.", cause)


@part(
    "Dealing a card",
    7,
    needs=["deck"],
    answers=[CardClass.deal_card, CardClass.get_size],
    stand_in=standins.mend_deal_card,
)
def deal_card(bench: CardBench) -> None:
    """`deal_card` returns the top card and lowers the count. `get_size` returns the count, and
    `is_empty` says whether it is 0.
    """
    for method in METHODS[1:]:
        written_name(bench.find("CardClass"), method)
    first, other = bench.new_deck(), bench.new_deck()
    are_alike = bool(faces := stored_faces(first)) and faces == stored_faces(other)
    dealt = _deal_out(bench, first)
    if not same(use(bench.guard, other, "get_size"), DECK_SIZE):
        raise Fault("Dealing from one deck changed the size of another.")
    if _deal_out(bench, other) != dealt and are_alike:
        raise Fault("Two decks in the same order dealt their cards in different orders.")
    with suppress(Crash):
        if bench.sound("deck") and hasattr(use(bench.guard, first, "deal_card"), "suit"):
            raise Advice(
                "An empty deck dealt a 53rd card. That costs no marks, but can hide a bug."
            )


def _deal_out(bench: CardBench, deck: object) -> list[CardType]:
    """Deal 52 cards, and ask for the size and the emptiness each time."""
    seen: dict[str, list[Case]] = {"get_size": [], "is_empty": [], "deal_card": []}
    try:
        for left in range(DECK_SIZE, -1, -1):
            for method in list(seen)[: None if left else 2]:
                outcome = use(bench.guard, deck, method)
                seen[method].append(Case([left], outcome, bench.guard.latest))
    except Crash as crash:
        _judge_answers(seen)  # a wrong answer before the crash comes first
        crash.saw = f"{_when(left)}, {crash.saw}"
        raise
    return _judge_answers(seen)


def _judge_answers(seen: dict[str, list[Case]]) -> list[CardType]:
    dealt: list[CardType] = []
    for turn, left in enumerate(range(DECK_SIZE, -1, -1)):
        since = seen["deal_card"][turn - 1].call if 0 < turn <= len(seen["deal_card"]) else None

        def fault(saw: str, wrong: Any, case: Case, since: Call | None = since) -> Fault:
            cases = next(cases for cases in seen.values() if any(case is each for each in cases))
            cause = established(cases, wrong) if len(cases) > 2 else ""
            return Fault(f"{_when(*case.arguments)}, {saw}.", cause, call=case.call, since=since)

        for case in seen["get_size"][turn : turn + 1]:
            if not same(case.outcome, left):
                saw = f"`get_size` returned {describe(case.outcome)}, not {left}"
                raise fault(saw, _WRONG_SIZES, case)
        for case in seen["is_empty"][turn : turn + 1]:
            if isinstance(case.outcome, Sized) or bool(case.outcome) != (left == 0):
                saw = f"`is_empty` returned {describe(case.outcome)}, not `{left == 0}`"
                raise fault(saw, _WRONG_EMPTIES, case)
        for case in seen["deal_card"][turn : turn + 1]:
            if case.outcome is None:
                raise fault("`deal_card` returned `None`", RETURNS_NONE, case)
            [face] = identify_all([case.outcome], f"{_when(left)}, `deal_card` returned", case.call)
            if face in dealt:
                raise fault(f"`deal_card` returned the {face} again", {}, case)
            dealt.append(face)
    return dealt


def _when(left: int) -> str:
    return (
        "On a new deck"
        if left == DECK_SIZE
        else f"After {DECK_SIZE - left} of 52 cards had been dealt"
    )
