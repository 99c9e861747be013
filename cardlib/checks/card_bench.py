"""The bench for this course: it knows the house rules, and drives the student's cards and deck."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, wraps
from inspect import Parameter, signature
from typing import Any

from cardlib._card_reader import SUITS, VALUE_NAME
from cardlib._markup import Picture
from cardlib.checks.deck_reader import (
    list_name,
    no_method,
    spellings,
    stored,
    stored_faces,
    written_name,
)
from cardlib.checks.hand_reader import (
    checked_faces,
    difference,
    faces_if_cards,
    in_blocks,
    in_turn,
    is_whole,
)
from cardlib.checks.replay.values import Freezer, draw_value
from cardlib.checks.rules import STANDARD_RULES, Rules
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.harness import (
    NOTHING,
    Bench,
    Call,
    Case,
    Fault,
    Patches,
    has_no_constructor,
    is_from_the_kit,
    names_used,
)

CHANGED_THE_CARDS = "`shuffle_card` changed which cards are in the deck."


class CardBench(Bench):
    """A bench that can also make and use the student's own cards and deck."""

    spellings = staticmethod(spellings)

    def __init__(self, *arguments: Any, rules: Rules = STANDARD_RULES) -> None:
        super().__init__(*arguments)
        self.rules = rules

    def show(self, value: object, against: object = NOTHING) -> Picture:
        """Draw a value with its cards as cards, and mark where it differs from `against`."""
        freezer = Freezer(self.rules.points)
        frozen = freezer.freeze(value)
        other = freezer.freeze(against)
        # Two things of different kinds have no places to compare.
        is_comparable = against is not NOTHING and type(other) is type(frozen)
        return draw_value(frozen, before=other if is_comparable else frozen)

    def remark(self) -> str:
        """Warn of objects that were made before their class's cell was run again."""
        things = self.guard.snapshot.things.values()
        kinds = {type(thing) for thing in things if not is_from_the_kit(type(thing))}
        for name in ("CardSuitType", "CardType"):
            current = self.lookup(name)
            is_stale = any(kind.__name__ == name and kind is not current for kind in kinds)
            if is_stale and name not in self.substituted:
                return (
                    f"Some of your code still holds objects from an earlier run of `{name}`, and "
                    "those never equal new ones. Choose Kernel > Restart Kernel and Run All Cells."
                )
        return ""

    def new_deck(self) -> Any:
        """Call CardClass(). If __init__ calls shuffle_card, a slip there is left to that part."""
        deck_class = self.find("CardClass")
        for name in spellings("shuffle_card"):
            if name in names_used(deck_class.__init__) and hasattr(deck_class, name):
                with Patches() as patches, suppress(Fault):
                    patches.put(deck_class, name, lambda *_, **__: None)
                    deck = self.call(deck_class.__name__, deck_class)
                    if stored(deck):
                        return deck

        deck = self.call(deck_class.__name__, deck_class)
        if has_no_constructor(deck_class) and list_name(deck) is None:
            raise no_method(deck_class, "__init__")
        return deck

    def call_method(self, deck: object, method: str, **keywords: object) -> Any:
        """Call one of the deck's methods in the student's spelling, or read it if a property."""
        spelling = written_name(type(deck), method)
        if isinstance(getattr(type(deck), spelling), property):
            return self.call(spelling, lambda: getattr(deck, spelling))
        return self.call(spelling, getattr(deck, spelling), **keywords)

    def deal_all(self, deck: object, size: int = DECK_SIZE) -> list[Any]:
        """Deal `size` cards, as one guarded call."""
        spelling = written_name(type(deck), "deal_card")
        deal = getattr(deck, spelling)
        return list(self.call(spelling, lambda: [deal() for _ in range(size)]))

    def shuffle(self, deck: object, **keywords: object) -> Call:
        """Call shuffle_card. If the deck then has other cards than before, that is the fault."""
        was_whole = is_whole(stored_faces(deck))
        self.call_method(deck, "shuffle_card", **keywords)
        call = self.guard.latest
        if not was_whole or is_whole(stored_faces(deck)):
            return call

        with suppress(Fault):  # it may have moved them to a list of another kind
            dealt = self.deal_all(self.call("copy", deepcopy, deck))
            if is_whole(faces_if_cards(dealt)):
                return call

        cards = checked_faces(stored(deck), "After `shuffle_card`, the deck holds", call)
        raise Fault(f"{CHANGED_THE_CARDS} {difference(cards)}", call=call)

    def deck_cards(self) -> dict[CardType, Any]:
        """As many of the cards as the student's own deck can supply, by their faces."""
        if self._has_a_deck:
            with suppress(Fault):
                own = self.lookup("CardType")
                cards = [card for card in stored(self.new_deck()) if type(card) is own]
                # An unreadable card has no face, and so is left out.
                return {face: card for card in cards for face in faces_if_cards([card])}
        return {}

    @cached_property
    def _has_a_deck(self) -> bool:
        """Whether a deck can be made. It is asked once, since a constructor may loop for ever."""
        with suppress(Fault):
            return self.new_deck() is not None
        return False

    def built_cards(self, scored: bool = True, then: Any = None) -> dict[CardType, Case]:
        """Make all 52 cards with the student's CardType, and return each call by its face.

        A constructor that asks for points gets 0 unless `scored`. If `then` is given, it reads
        the points of each card in the same call, and those are the outcome.
        """
        suits = {SUITS[member.name.upper()]: member for member in self.lookup("CardSuitType")}
        build = _card_builder(self.lookup("CardType"))
        make = (lambda *fields: then(build(*fields))) if then else build

        cases = {}
        for face in FRESH_ORDER:
            suit = suits[face.suit]
            points = self.rules.points[face] if scored else 0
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
            cards = self.cards()
            random.Random(seed).shuffle(cards)
            yield in_turn(cards)
        yield in_blocks(self.cards())

    def spy(self, owner: type, name: str, note: Any) -> None:
        """Pass the object and the result of each call of a method to `note`."""

        def watched(method: Any) -> Any:
            @wraps(method)  # so that a message gives the student's name for it
            def call(*args: object, **keywords: object) -> object:
                result = method(*args, **keywords)
                note(args[0], result)
                return result

            return call

        # One spelling may call the other, and a card must not be noted twice.
        methods = {key: getattr(owner, key) for key in spellings(name) if hasattr(owner, key)}
        for spelling, method in methods.items():
            others = methods.keys() - {spelling}
            if others.isdisjoint(names_used(method)):
                setattr(owner, spelling, watched(method))


def _card_builder(card_class: type) -> Callable[[object, int, int], Any]:
    """A function from suit, value and points to a card, whatever the constructor asks for."""
    by_name = signature(card_class).parameters
    parameters = list(by_name.values())

    def build(suit: object, value: int, points: int) -> Any:
        if not parameters:
            card = card_class()
            vars(card).update(suit=suit, value=value, points=points)
            return card

        arguments = [value, suit] if VALUE_NAME.search(parameters[0].name) else [suit, value]
        if len(parameters) > 2 and parameters[2].default is Parameter.empty:
            arguments.append(points)
        if parameters[0].kind is Parameter.KEYWORD_ONLY:
            return card_class(**dict(zip(by_name, arguments, strict=False)))
        return card_class(*arguments)

    return build
