"""The bench for this course: it knows the house rules, and supplies the student's own cards."""

import inspect
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import EnumType
from functools import cached_property
from typing import Any

from cardlib.deck import DECK_SIZE, FRESH_ORDER, VALUES, CardSuitType, CardType
from cardlib.hands import PLAYERS
from cardlib.harness.bench import Bench, Case
from cardlib.harness.faults import Fault
from cardlib.harness.markup import Picture
from cardlib.learner.any_card import build_card, identify, suit_members
from cardlib.learner.any_deck import new_deck, spellings, stored
from cardlib.learner.faults import NotACard
from cardlib.rules import Rules
from cardlib.values import show


class CardBench(Bench):
    def __init__(self, *arguments: Any, rules: Rules | None = None) -> None:
        super().__init__(*arguments)
        self.rules = rules or Rules()

    def spellings(self, name: str) -> Sequence[str]:
        return spellings(name)

    def show(self, value: object) -> Picture:
        return show(value)

    def remark(self) -> str:
        enums = [thing for thing in self.guard.snapshot.things.values() if type(thing) is EnumType]
        if sum(enum.__name__ == "CardSuitType" for enum in enums if not _is_ours(enum)) < 2:
            return ""
        return (
            "Some of your code still holds suits from an earlier run of `CardSuitType`, and an old "
            "suit never equals a new one. Choose Kernel > Restart Kernel and Run All Cells."
        )

    def new_deck(self) -> Any:
        """CardClass(). If __init__ calls shuffle_card, a slip there is left to that part."""
        deck_class = self.find("CardClass")
        calls = getattr(getattr(deck_class.__init__, "__code__", None), "co_names", ())
        for name in spellings("shuffle_card"):
            if name in calls and hasattr(deck_class, name):
                shuffle = inspect.getattr_static(deck_class, name)
                setattr(deck_class, name, lambda *_, **__: None)
                try:
                    with suppress(Fault):
                        if stored(deck := new_deck(self.guard, deck_class)):
                            return deck
                finally:
                    setattr(deck_class, name, shuffle)
        return new_deck(self.guard, deck_class)

    def deck_cards(self) -> dict[CardType, Any]:
        """As many of the cards as the student's own deck can supply."""
        if self._has_a_deck:
            with suppress(Fault):
                own = self.lookup("CardType")
                return _by_face(card for card in stored(self.new_deck()) if type(card) is own)
        return {}

    @cached_property
    def _has_a_deck(self) -> bool:
        """Asked once, since a constructor may loop for ever."""
        with suppress(Fault):
            return self.new_deck() is not None
        return False

    def built_cards(self, scored: bool = True, then: Any = None) -> dict[CardType, Case]:
        """All 52, from CardType. A constructor that asks for points gets 0 unless `scored`.

        `then` reads the points of each, in the same call.
        """
        suits = suit_members(self.lookup("CardSuitType"))
        build, cases = build_card(self.lookup("CardType")), {}
        make = (lambda *fields: then(build(*fields))) if then else build
        for face in FRESH_ORDER:
            suit, points = suits[face.suit], self.rules.points[face] if scored else 0
            text = f"CardType(CardSuitType.{suit.name}, {face.value}){'.points' if then else ''}"
            cases[face] = Case(
                [face], self.call(text, make, suit, face.value, points), self.guard.latest
            )
        return cases

    def cards(self) -> list[Any]:
        """52 new cards of the student's own kind, in the fresh order."""
        cards = self.deck_cards()
        if len(cards) < DECK_SIZE:
            cards = {face: case.outcome for face, case in self.built_cards().items()} | cards
        return [cards[face] for face in FRESH_ORDER]

    def tables(self, count: int) -> Iterator[list[list[Any]]]:
        """Deals of four hands, the same ones each time. In the last, each has one whole suit."""
        for seed in range(1, count):
            random.Random(seed).shuffle(cards := self.cards())
            yield [cards[seat::PLAYERS] for seat in range(PLAYERS)]
        cards = self.cards()
        yield [cards[start : start + 13] for start in range(0, DECK_SIZE, 13)]

    def spy(self, owner: type, name: str, note: Any) -> None:
        """Pass the object and the result of each call of a method to `note`."""

        def watched(method: Any) -> Any:
            def call(*args: object, **keywords: object) -> object:
                result = method(*args, **keywords)
                note(args[0], result)
                return result

            return call

        # One spelling may call the other, and a card must not be noted twice.
        methods = {key: getattr(owner, key) for key in spellings(name) if hasattr(owner, key)}
        for spelling, method in methods.items():
            calls = method.__code__.co_names if hasattr(method, "__code__") else ()
            if not any(other in calls for other in methods if other != spelling):
                setattr(owner, spelling, watched(method))


def lesson_cards(home: dict[str, Any]) -> list[Any]:
    """Lesson 01 has suits and cards of the student's own, which never equal the library's."""
    suits, card_class = home.get("CardSuitType", CardSuitType), home.get("CardType", CardType)
    return [card_class(suit, value) for suit in suits for value in VALUES]


def faces(cards: Iterable[object]) -> list[CardType]:
    return list(map(identify, cards))


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("cardlib.")


def _by_face(things: Iterable[Any]) -> dict[CardType, Any]:
    cards = {}
    for thing in things:
        with suppress(NotACard):
            cards[identify(thing)] = thing
    return cards
