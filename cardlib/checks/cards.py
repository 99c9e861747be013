"""Judges for the suits, the cards and their points."""

import re
import traceback
from contextlib import suppress
from enum import EnumType
from operator import eq
from typing import Any

from cardlib.checks.bench import Bench
from cardlib.deck import DECK_SIZE, JACK, QUEEN, CardSuitType, CardType
from cardlib.learner.cards import POINTS_NAME, SUITS, identify, points_name, points_of, suit_members
from cardlib.learner.decks import is_stub
from cardlib.learner.faults import Blocked, Borrowed, Crash, Fault, Hazard, NotACard, NotStarted


def judge_cards(bench: Bench) -> None:
    faults = []
    for name, judge in (("CardSuitType", _judge_suits), ("CardType", _judge_card_class)):
        try:
            judge(bench, bench.find(name))
        except Fault as fault:
            faults.append(fault)
            bench.broken.add(name)
            bench.mend_cards()
    if faults:
        raise faults[0]
    _look_for_hazards(bench)


def _look_for_hazards(bench: Bench) -> None:
    for suit, member in suit_members(bench.lookup("CardSuitType")).items():
        if suit.name not in type(member).__members__:
            raise Hazard(
                f"Your enum says `{member.name}`, where the task says `{suit.name}`.",
                "Either will do, but all your code must spell it the same way.",
                symptom="AttributeError",
            )
        if isinstance(member.value, tuple) and len(member.value) == 1:
            raise Hazard(
                f"The comma after `{member.name}` makes its value a tuple.",
                "An enum's members need no commas.",
                symptom="tuple",
            )
    with suppress(Crash):
        first, *_, last = bench.cards()
        if bench.call("==", eq, first, last) is True:
            raise Hazard(
                "Your 2 of Diamonds equals your Ace of Spades, so `==` and `in` match any card.",
                "`@dataclass` compares only the fields that you list. If you wrote `__init__` "
                "yourself, delete the `@dataclass` line.",
            )


def _judge_suits(_: Bench, suits: Any) -> None:
    if not any(name.upper() in SUITS for name in dir(suits)) and not getattr(
        suits, "_member_map_", 0
    ):
        if any(name.upper() in SUITS for name in getattr(suits, "__annotations__", ())):
            raise Fault("`CardSuitType` has no members.", "A member is made with `=`, not `:`.")
        raise NotStarted("`CardSuitType` has no suits yet.")
    if not isinstance(suits, EnumType):
        raise Fault(
            "`CardSuitType` is an ordinary class, not an Enum.",
            "Name `Enum` in brackets after the class's name.",
        )
    members: dict[str, Any] = dict(suits.__members__)
    named = {SUITS.get(name.upper()) for name in members}
    distinct = {SUITS.get(member.name.upper()) for member in members.values()}
    for suit in CardSuitType:
        if suit not in named:
            raise Fault(f"`CardSuitType` has {', '.join(members)}, but no {suit.name}.")
    for name, member in members.items():
        if SUITS.get(name.upper(), member) not in distinct and member.name != name:
            raise Fault(
                f"{name} and {member.name} have the same number, so Python treats them as one "
                "suit, and a deck would have only 39 cards.",
                "Each member needs a number of its own.",
            )
    if len(suits) != len(CardSuitType):
        raise Fault(f"`CardSuitType` has {len(suits)} members: {', '.join(members)}.")


def _judge_card_class(bench: Bench, card_class: Any) -> None:
    if len(bench.deck_cards()) == DECK_SIZE:
        return
    is_bare = card_class.__init__ is object.__init__ and card_class.__new__ is object.__new__
    if is_stub(card_class.__init__) or (is_bare and not hasattr(card_class, "suit")):
        if is_bare and getattr(card_class, "__annotations__", None):
            raise Fault("`CardType` lists fields, but takes none.", "Is `@dataclass` above it?")
        raise NotStarted(
            "`CardType` has no fields or `__init__` yet.",
            "A field is listed with `:`, not `=`. `__init__` has two underscores on each side.",
        )
    try:
        cards = bench.built_cards()
    except Crash as crash:
        if not is_about_points(crash):
            raise
        bench.points_crash = crash
        return
    for face, card in cards.items():
        made = f"`CardType({face.suit.name}, {face.value})` made"
        try:
            if identify(card) != face:
                raise Fault(f"{made} the {identify(card)}.", "Store what you are given.")
        except NotACard as what:
            raise Fault(f"{made} {what}.", "Is each one stored, with `self.` in front?") from None


def is_about_points(crash: Fault) -> bool:
    """True if the crash is in code that names points, or in a card that lacks nothing else."""
    last_line = "".join(crash.lines[-1:])
    if re.search(r": (raise|assert)\b", last_line):
        return False
    for frame, _ in traceback.walk_tb(getattr(crash.__cause__, "__traceback__", None)):
        with suppress(NotACard):
            if frame.f_code.co_name.endswith("init__") and identify(frame.f_locals.get("self")):
                return True
    return bool(POINTS_NAME.search(last_line))


def judge_points(bench: Bench) -> None:
    if "CardType" in bench.broken:
        fault = bench.faults["cards"]
        raise fault if isinstance(fault, Borrowed | NotStarted) else Blocked(
            "This waits until `CardType` is right."
        )  # fmt: skip
    try:
        claims = _claims(bench)
    except Fault as fault:
        bench.broken = (bench.broken | {"points"}) - {"CardClass"}
        bench.points_crash = fault
        raise
    if wrong := [face for face, points in claims.items() if points != face.points]:
        face = wrong[0]
        others = ", ".join(f"the {other} scores {claims[other]}" for other in wrong[1:3])
        more = f", and {len(wrong) - 3} more are wrong" if len(wrong) > 3 else ""
        raise Fault(
            f"Your {face} scores {claims[face]}; it should score {face.points}. "
            + (f"Also, {others}{more}." if others else "The other cards are right."),
            _points_cause(wrong, claims),
        )


def _claims(bench: Bench) -> dict[CardType, int]:
    """Each card's points, whether the card works them out or the deck hands them in."""
    if bench.points_crash:
        raise bench.points_crash
    own = _read_points(bench, bench.deck_cards())
    if len(own) == DECK_SIZE:
        return own
    built = _read_points(bench, bench.built_cards(scored=False))
    if any(built.values()):
        return built | own
    if own:
        return own
    try:
        bench.new_deck()
    except Fault as fault:
        if isinstance(fault, Crash) and is_about_points(fault):
            raise
    raise NotStarted(
        "Every card scores 0 so far.", "If your deck sets the points, finish it first."
    )


def _read_points(bench: Bench, cards: dict[CardType, Any]) -> dict[CardType, int]:
    if cards and not any(map(points_name, cards.values())):
        raise NotStarted(
            "Your cards have no `points` yet.",
            "Write a `@property`, indented inside the class, or store `self.points` in `__init__`.",
        )

    def read(card: object) -> int:
        try:
            return points_of(card)
        except NotACard as what:
            raise Fault(
                f"We found {what}.", "Does every branch give a number, even for a card worth 0?"
            ) from None

    return {face: bench.call("points", read, card) for face, card in cards.items()}


def _points_cause(wrong: list[CardType], claims: dict[CardType, int]) -> str:
    if not any(claims.values()):
        return "No card scores at all. Is the suit compared with a member of `CardSuitType`?"
    if all(face.suit is CardSuitType.HEART and face.value in (9, 10) for face in wrong):
        return f"Look at where the low Hearts end: is {wrong[0].value} below 10?"
    if all(face.value == JACK for face in wrong):
        return "Which suit's Jack is the special one, and what is the sign of its points?"
    if all(face.value in (JACK, QUEEN, QUEEN + 1) for face in wrong):
        return "Check the suit and the value of each special card: a Jack is 11, a Queen 12."
    return f"Follow the {wrong[0]} through your conditions: which branch does it take?"
