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
from cardlib.deck import DECK_SIZE, CardSuitType, CardType, _points_for
from cardlib.harness import (
    Blocked,
    Borrowed,
    Case,
    Fault,
    NotStarted,
    RiskyHabit,
    established,
    is_stub,
    part,
)
from cardlib.harness.ownership import own_methods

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
            faults[0].culprits.add(name)
            stand_ins.mend_cards(bench, faults[0])
    if faults:
        raise faults[0]
    for member in bench.lookup("CardSuitType"):
        if isinstance(member.value, tuple) and len(member.value) == 1:
            saw = f"The comma after `{member.name}` makes its value a tuple."
            raise RiskyHabit(saw, "An enum's members need no commas.", culprits={"CardSuitType"})


def judge_suits(_: CardBench, suits: Any) -> None:
    if not isinstance(suits, EnumType):
        raise Fault("`CardSuitType` is an ordinary class, not an Enum.")
    members: dict[str, Any] = dict(suits.__members__)
    if not members and getattr(suits, "__annotations__", None):
        raise Fault("`CardSuitType` has no members.", "A member is made with `=`, not `:`.")
    if not members:
        raise NotStarted("`CardSuitType` has no suits yet.")
    distinct = {SUITS.get(member.name.upper()) for member in members.values()}
    for suit in CardSuitType:
        if suit not in {SUITS.get(name.upper()) for name in members}:
            raise Fault(f"`CardSuitType` has {', '.join(members)}, but no {suit.name}.")
    for name, member in members.items():
        if SUITS.get(name.upper(), member) not in distinct and member.name != name:
            raise Fault(
                f"`CardSuitType` has only {len(suits)} different members.",
                f"{name} and {member.name} have the same number, so Python treats them as one.",
            )
    if len(suits) != len(CardSuitType):
        raise Fault(f"`CardSuitType` has {len(suits)} members: {', '.join(members)}.")


def _judge_card_class(bench: CardBench, card_class: Any) -> None:
    try:
        _expect_a_constructor(card_class)
        for face, (_, card, call) in bench.built_cards().items():
            made = f"`CardType({face.suit.name}, {face.value})` made"
            if checked_faces([card], made, call) != [face]:
                raise Fault(f"{made} the {face_of(card)}.", call=call)
    except Fault:
        # The deck may make good cards in a way of its own.
        if len(bench.deck_cards()) < DECK_SIZE:
            raise


def _expect_a_constructor(card_class: Any) -> None:
    is_bare = not any(map(inspect.isfunction, (card_class.__init__, card_class.__new__)))
    if is_bare and getattr(card_class, "__annotations__", None):
        raise Fault("`CardType` lists fields, but takes none.", "It has no `@dataclass` above it.")
    if is_stub(card_class.__init__) or (is_bare and not hasattr(card_class, "suit")):
        fault = no_method(card_class, "__init__", "`CardType` has no fields yet.")
        if is_dataclass(card_class):
            fault = NotStarted(
                "`CardType` has no fields yet. A field is a name, a colon and a type."
            )
        is_started = any(not is_stub(each) for each in own_methods(card_class))
        raise Fault(fault.saw, fault.cause) if is_started else fault


@part("Points", marks=7, needs=["cards"], answers=[_points_for], stand_in=stand_ins.mend_points)
def points(bench: CardBench) -> None:
    """{points}"""
    if "CardType" in bench.substituted:
        if isinstance(earlier := bench.verdicts["cards"], Borrowed | NotStarted):
            raise earlier
        raise Blocked("This waits until `CardType` can make a card.")
    cases = _claims(bench)
    right = bench.rules.points
    if misses := [case for case in cases if case.outcome != right[case.arguments[0]]]:
        [face], claim, call = misses[0]
        others = ", ".join(f"the {case.arguments[0]} scores {case.outcome}" for case in misses[1:3])
        more = f", and {len(misses) - 3} more are wrong" if len(misses) > 3 else ""
        saw = f"Your {face} scores {claim}; it should score {right[face]}. "
        saw += f"Also, {others}{more}." if others else "The other cards are right."
        raise Fault(saw, established(cases, _WRONG_POINTS), call=call)
    if inspect.isfunction(getattr(bench.lookup("CardType"), "points", None)):
        cause = "Put `@property` above it, or always write `card.points()`."
        raise RiskyHabit("`points` is a method.", cause)


def _claims(bench: CardBench) -> list[Case]:
    """Each card's points, whether the card works them out or the deck hands them in."""
    card_class = bench.lookup("CardType")
    if is_stub(getattr(getattr(card_class, "points", None), "fget", None)):
        raise NotStarted("`points` is not written yet.")
    own, from_the_deck = bench.deck_cards(), {}
    making_the_deck = bench.guard.latest
    with suppress(Fault):  # a card that we build will fail alike, and makes the shorter replay
        from_the_deck = {face: bench.call("points", points_of, card) for face, card in own.items()}
    if from_the_deck == bench.rules.points:
        return []
    cards = own.values() or [case.outcome for case in bench.built_cards().values()]
    if not any(map(points_name, cards)):
        raise NotStarted("Your cards have no attribute, property or method called `points`.")
    built: dict[CardType, Case] = {}
    try:
        built = bench.built_cards(scored=False, then=points_of)
    except Fault:
        if not from_the_deck:
            raise
    scores_itself = any(case.outcome for case in built.values())
    if not (from_the_deck or scores_itself or len(inspect.signature(card_class).parameters) == 2):
        for card in own.values():
            bench.call("card.points", points_of, card)
        raise Blocked("Your cards are handed their points, and there is no deck yet to do that.")
    cases = dict(built) if scores_itself or not from_the_deck else {}
    for face, claim in from_the_deck.items():
        agrees = face in built and built[face].outcome == claim
        cases[face] = built[face] if agrees else Case([face], claim, making_the_deck)
    return list(cases.values())
