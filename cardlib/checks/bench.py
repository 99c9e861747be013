"""What a judge works with: the student's code, the verdicts so far, and usable cards."""

import inspect
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cardlib.checks import standins
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.hands import PLAYERS
from cardlib.learner.cards import build_card, identify, suit_members
from cardlib.learner.decks import is_stub, new_deck, spellings, stored
from cardlib.learner.faults import Borrowed, Fault, NotACard, NotStarted, describe
from cardlib.learner.guard import Guard


class Bench:
    """Whatever a judge substitutes is undone before the next part is judged."""

    def __init__(self, namespace: dict[str, Any], scopes: list[dict[str, Any]], guard: Guard):
        self._namespace, self._scopes = namespace, scopes
        self.guard, self.call = guard, guard.call
        self.faults: dict[str, Fault | None] = {}
        # Found by one judge for the sake of later ones.
        self.broken: set[str] = set()
        self.points_crash: Fault | None = None
        self.seat_names: list[object] = []

    def sound(self, *parts: str) -> bool:
        faults = [self.faults[part] for part in parts]
        return all(fault is None or fault.status == "advice" for fault in faults)

    @property
    def has_stand_in_cards(self) -> bool:
        return bool(self.broken & {"CardSuitType", "CardType"})

    def lookup(self, name: str) -> Any:
        """The student's definition in either spelling, preferring one that is written."""
        found = [self._namespace[key] for key in spellings(name) if key in self._namespace]
        return min(found, key=is_stub, default=None)

    def find(self, name: str) -> Any:
        """The student's own, written definition."""
        thing = self.lookup(name)
        if thing is None:
            raise NotStarted(
                f"`{name}` is not defined yet.",
                "If you wrote it, check its spelling, and run its cell until it shows no error.",
            )
        kind = "class" if name[0].isupper() else "function"
        if not (isinstance(thing, type) if kind == "class" else callable(thing)):
            raise Fault(
                f"`{name}` is {describe(thing)}, not a {kind}.",
                "Has a later line used the same name for a variable?",
            )
        for ancestor in getattr(thing, "__mro__", [thing]):
            home = getattr(ancestor, "__module__", None) or ""
            if home.partition(".")[0] == "cardlib" and home != standins.__name__:
                raise Borrowed(f"Your `{name}` comes from")
        if is_stub(thing):
            raise NotStarted(f"`{name}` is not written yet.")
        return thing

    def substitute(self, name: str, stand_in: object) -> None:
        own = self.lookup(name)
        for scope in self._scopes:
            for spelling in spellings(name):
                if scope is self._namespace or (spelling in scope and scope[spelling] is own):
                    scope[spelling] = stand_in

    def mend_cards(self) -> None:
        """Put stand-ins in place of the suits, cards or points that are known to be broken."""
        if "CardSuitType" in self.broken:
            self.substitute("CardSuitType", standins.suit_enum(self.lookup("CardSuitType")))
        if "CardType" in self.broken:
            self.substitute("CardType", standins.card_class())
        elif "points" in self.broken:
            self.mend_points()

    def mend_points(self) -> None:
        self.substitute("CardType", standins.card_class(self.lookup("CardType")))
        lines = self.points_crash.lines if self.points_crash else []
        for name in standins.points_helpers(lines):
            if name in self._namespace:
                self.substitute(name, standins.points)
            elif hasattr(self.lookup("CardClass"), name):
                setattr(self.lookup("CardClass"), name, standins.points)

    def new_deck(self) -> Any:
        """CardClass(), without the harm that a faulty shuffle inside __init__ would do."""
        deck_class = self.find("CardClass")
        code = getattr(deck_class.__init__, "__code__", None)
        for name in spellings("shuffle_card"):
            if code and name in code.co_names and hasattr(deck_class, name):
                with suppress(Fault):
                    if len(_by_face(stored(deck := new_deck(self.guard, deck_class)))) == DECK_SIZE:
                        return deck
                shuffle = inspect.getattr_static(deck_class, name)
                setattr(deck_class, name, lambda *_, **__: None)
                try:
                    return new_deck(self.guard, deck_class)
                finally:
                    setattr(deck_class, name, shuffle)
        return new_deck(self.guard, deck_class)

    def deck_cards(self) -> dict[CardType, Any]:
        """As many of the cards as the student's own deck can supply."""
        if "CardClass" not in self.broken:
            try:
                own_class = self.lookup("CardType")
                cards = [card for card in stored(self.new_deck()) if type(card) is own_class]
                return _by_face(cards)
            except Fault:
                self.broken.add("CardClass")
        return {}

    def built_cards(self, scored: bool = True) -> dict[CardType, Any]:
        """All 52, from CardType. A constructor that asks for points gets 0 unless `scored`."""
        suits, card_class = suit_members(self.lookup("CardSuitType")), self.lookup("CardType")
        build = build_card(card_class)
        return {
            face: self.call(
                f"CardType({suits[face.suit].name}, {face.value})",
                build, suits[face.suit], face.value, face.points * scored,
            )
            for face in FRESH_ORDER
        }  # fmt: skip

    def cards(self) -> list[Any]:
        """52 new cards of the student's own kind, in the fresh order."""
        cards = self.deck_cards()
        if len(cards) < DECK_SIZE:
            cards = self.built_cards() | cards
        return [cards[face] for face in FRESH_ORDER]

    def tables(self, count: int) -> Iterator[list[list[Any]]]:
        """Deals of four hands: first one whole suit each, then the same shuffled ones each time."""
        cards = self.cards()
        yield [cards[start : start + 13] for start in range(0, DECK_SIZE, 13)]
        for seed in range(1, count):
            cards = self.cards()
            random.Random(seed).shuffle(cards)
            yield [cards[seat::PLAYERS] for seat in range(PLAYERS)]

    def spy(self, owner: type, name: str, note: Callable[[Any, Any], object]) -> None:
        """Pass the object and the result of each call of a method to `note`."""

        def watched(method: Any) -> Callable[..., Any]:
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


def _by_face(things: list[Any]) -> dict[CardType, Any]:
    cards = {}
    for thing in things:
        with suppress(NotACard):
            cards[identify(thing)] = thing
    return cards
