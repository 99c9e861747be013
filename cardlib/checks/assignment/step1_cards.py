"""Step 1: the suits, the cards and their points."""

import inspect
from contextlib import suppress
from dataclasses import is_dataclass
from enum import EnumType
from typing import Any

from cardlib._card_reader import SUITS, face_of, points_name, points_of
from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import no_method
from cardlib.checks.hand_reader import checked_faces
from cardlib.deck import DECK_SIZE, CardSuitType, _points_for
from cardlib.harness import (
    Blocked,
    Borrowed,
    Case,
    Fault,
    NotStarted,
    RiskyHabit,
    established_cause,
    is_stub,
    own_methods,
    part,
)

_WRONG_POINTS = {
    "No card scores anything.": lambda _: 0,
    "These are the points of the lessons' game, and not of this assignment's.": points_of,
}


@part(
    "Suits and cards", marks=6, defines=["CardSuitType", "CardType"], stand_in=stand_ins.mend_cards
)
def cards(bench: CardBench) -> None:
    """`CardSuitType` is an Enum of DIAMOND, CLUB, HEART and SPADE. `CardType(suit, value)` keeps
    a suit and a value from 2 to 14.
    """
    faults = []
    for name, judge in (("CardSuitType", judge_suits), ("CardType", _judge_card_class)):
        try:
            judge(bench, bench.find(name))
        except Fault as fault:
            faults.append(fault)
            # The first fault is reported, and carries the blame for both.
            faults[0].culprits.add(name)
            stand_ins.mend_cards(bench, faults[0])
    if faults:
        raise faults[0]

    for member in bench.lookup("CardSuitType"):
        if isinstance(member.value, tuple) and len(member.value) == 1:
            saw = f"The comma after `{member.name}` makes its value a tuple."
            raise RiskyHabit(saw, "An enum's members need no commas.", culprits={"CardSuitType"})


def judge_suits(_: CardBench, suits: Any) -> None:
    """Raise a Fault unless this is an Enum of the four suits, each with a value of its own."""
    if not isinstance(suits, EnumType):
        raise Fault("`CardSuitType` is an ordinary class, not an Enum.")
    members: dict[str, Any] = dict(suits.__members__)
    if not members and getattr(suits, "__annotations__", None):
        raise Fault("`CardSuitType` has no members.", "A member is made with `=`, not `:`.")
    if not members:
        raise NotStarted("`CardSuitType` has no suits yet.")

    named = {SUITS.get(name.upper()) for name in members}
    if absent := [suit for suit in CardSuitType if suit not in named]:
        raise Fault(f"`CardSuitType` has {', '.join(members)}, but no {absent[0].name}.")

    # A name that repeats a value is only another name for the earlier member.
    distinct = {SUITS.get(member.name.upper()) for member in members.values()}
    for name, member in members.items():
        if SUITS.get(name.upper(), member) not in distinct and member.name != name:
            raise Fault(
                f"`CardSuitType` has only {len(suits)} different members.",
                f"{name} and {member.name} have the same number, so Python treats them as one.",
            )
    if len(suits) != len(CardSuitType):
        raise Fault(f"`CardSuitType` has {len(suits)} members: {', '.join(members)}.")


def _judge_card_class(bench: CardBench, card_class: Any) -> None:
    """Raise a Fault unless the class makes each of the 52 cards that it is asked for."""
    try:
        _expect_a_constructor(card_class)
        for face, (_, card, call) in bench.built_cards().items():
            made = f"`{call.name}` made"
            if checked_faces([card], made, call) != [face]:
                raise Fault(f"{made} the {face_of(card)}.", call=call)
    except Fault:
        # The deck may make good cards in a way of its own.
        if len(bench.deck_cards()) < DECK_SIZE:
            _expect_two_fields(card_class)
            raise


def _expect_two_fields(card_class: type) -> None:
    """Raise a Fault if a dataclass or a named tuple lacks a field for the suit or the value."""
    if len(getattr(card_class, "__match_args__", ("suit", "value"))) == 1:
        raise Fault("`CardType` has only one field. A field is a name, a colon and a type.")


def _expect_a_constructor(card_class: Any) -> None:
    """Raise a Fault if the class has no way to take a suit and a value."""
    is_bare = not any(map(inspect.isfunction, (card_class.__init__, card_class.__new__)))
    if is_bare and getattr(card_class, "__annotations__", None):
        raise Fault("`CardType` lists fields, but takes none.", "It has no `@dataclass` above it.")

    if is_stub(card_class.__init__) or (is_bare and not hasattr(card_class, "suit")):
        saw = "`CardType` has no fields yet."
        fault = no_method(card_class, "__init__", saw)
        if is_dataclass(card_class):
            fault = NotStarted(f"{saw} A field is a name, a colon and a type.")
        if all(map(is_stub, own_methods(card_class))):
            raise fault
        # Another method is written, so this is a failure, and not work that has yet to start.
        raise Fault(fault.saw, fault.cause)


@part("Points", marks=7, needs=["cards"], answers=[_points_for], stand_in=stand_ins.mend_points)
def points(bench: CardBench) -> None:
    """{points}"""
    if "CardType" in bench.substituted:
        earlier = bench.verdicts["cards"]
        if isinstance(earlier, Borrowed | NotStarted):
            raise earlier
        raise Blocked("This waits until `CardType` can make a card.")

    bench.find("CardSuitType")
    card_class = bench.find("CardType")
    member = getattr(card_class, "points", None)
    if is_stub(getattr(member, "fget", None)):
        raise NotStarted("`points` is not written yet.")

    cases = _read_points(bench, card_class)
    right = bench.rules.points
    if misses := [case for case in cases if case.outcome != right[case.arguments[0]]]:
        [face], score, call = misses[0]
        saw = f"Your {face} scores {score}; it should score {right[face]}. "
        saw += f"Your points are wrong for {len(misses)} of the 52 cards."
        raise Fault(saw, established_cause(cases, _WRONG_POINTS), call=call)

    if inspect.isfunction(member):
        cause = "Put `@property` above it, and write `card.points` with no parentheses."
        raise RiskyHabit("`points` is a method.", cause)


def _read_points(bench: CardBench, card_class: type) -> list[Case]:
    """Read each card's points, whether the card works them out or the deck hands them in.

    The list is empty if the deck's own cards all score what they should.
    """
    deck_cards = bench.deck_cards()
    making_the_deck = bench.guard.latest
    in_deck = {}
    with suppress(Fault):  # a card that we build will fail alike, and makes the shorter replay
        in_deck = {face: bench.call("points", points_of, card) for face, card in deck_cards.items()}
    if in_deck == bench.rules.points:
        return []

    cards = deck_cards.values() or [case.outcome for case in bench.built_cards().values()]
    if not any(map(points_name, cards)):
        raise NotStarted("Your cards have no attribute, property or method called `points`.")

    # We hand these cards no points, so any that they have, they worked out.
    try:
        built = bench.built_cards(scored=False, then=points_of)
    except Fault:
        if not in_deck:
            raise
        built = {}
    scores_itself = any(case.outcome for case in built.values())

    # A third parameter is for the points, and only a deck would know what to pass there.
    if not (in_deck or scores_itself or len(inspect.signature(card_class).parameters) == 2):
        for card in deck_cards.values():  # if reading their points crashes, that is the fault
            bench.call("card.points", points_of, card)
        raise Blocked("Your cards are handed their points, and there is no deck yet to do that.")

    # Where a card that we built agrees with the deck's, its call is the simpler evidence.
    cases = built.copy() if scores_itself or not in_deck else {}
    for face, score in in_deck.items():
        agrees = face in built and built[face].outcome == score
        cases[face] = built[face] if agrees else Case([face], score, making_the_deck)
    return list(cases.values())
