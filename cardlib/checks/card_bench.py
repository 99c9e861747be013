"""The bench for this course: it knows the house rules, and supplies the student's own cards."""

import inspect
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, wraps
from typing import Any

from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.harness.bench import Bench, Case
from cardlib.harness.findings import Fault
from cardlib.harness.markup import Picture
from cardlib.harness.origin import is_from_the_kit, names_used
from cardlib.learner.any_card import build_card, faces_if_cards, suit_members
from cardlib.learner.any_deck import in_blocks, in_turn, new_deck, spellings, stored, use
from cardlib.rules import HANDOUT, Rules
from cardlib.values import show


class CardBench(Bench):
    spellings = staticmethod(spellings)

    def __init__(self, *arguments: Any, rules: Rules = HANDOUT) -> None:
        super().__init__(*arguments)
        self.rules = rules

    def show(self, value: object) -> Picture:
        return show(value, self.rules.points)

    def remark(self) -> str:
        things = self.guard.snapshot.things.values()
        kinds = {type(thing) for thing in things if not is_from_the_kit(type(thing))}
        for name in ("CardSuitType", "CardType"):
            current = self.lookup(name)
            is_stale = any(kind.__name__ == name and kind is not current for kind in kinds)
            if is_stale and not any(current is each for each in self._stand_ins):
                return (
                    f"Some of your code still holds objects from an earlier run of `{name}`, and "
                    "those never equal new ones. Choose Kernel > Restart Kernel and Run All Cells."
                )
        return ""

    def use(self, deck: object, method: str) -> Any:
        return use(self.guard, deck, method)

    def new_deck(self) -> Any:
        """CardClass(). If __init__ calls shuffle_card, a slip there is left to that part."""
        deck_class = self.find("CardClass")
        for name in spellings("shuffle_card"):
            if name in names_used(deck_class.__init__) and hasattr(deck_class, name):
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
                cards = [card for card in stored(self.new_deck()) if type(card) is own]
                return {face: card for card in cards for face in faces_if_cards([card])}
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
            outcome = self.call(text, make, suit, face.value, points)
            cases[face] = Case([face], outcome, self.guard.latest)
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
            yield in_turn(cards)
        yield in_blocks(self.cards())

    def spy(self, owner: type, name: str, note: Any) -> None:
        """Pass the object and the result of each call of a method to `note`."""

        def watched(method: Any) -> Any:
            def call(*args: object, **keywords: object) -> object:
                result = method(*args, **keywords)
                note(args[0], result)
                return result

            return wraps(method)(call)  # so that a message gives the student's name for it

        # One spelling may call the other, and a card must not be noted twice.
        methods = {key: getattr(owner, key) for key in spellings(name) if hasattr(owner, key)}
        for spelling, method in methods.items():
            if not names_used(method) & methods.keys() - {spelling}:
                setattr(owner, spelling, watched(method))
