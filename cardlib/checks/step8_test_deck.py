"""Step 8: a test that tells right decks from faulty ones."""

import random
from collections.abc import Iterable
from dataclasses import field, make_dataclass
from itertools import product
from operator import attrgetter
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.deck import ACE, DECK_SIZE, FRESH_ORDER
from cardlib.harness.bench import Bench
from cardlib.harness.findings import Crash, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import field_names, identify, suit_of

FLAWS = (
    NO_ACES := "has no Aces",
    TWICE := "holds one card twice",
    SAME_SIZE := "keeps its size when it deals",
    EARLY := "is empty one card early",
    LATE := "is not empty after its last card",
    UNSHUFFLED := "ignores a shuffle",
    LOSES := "loses cards in a shuffle",
    SAME_SHUFFLE := "always shuffles the same way",
)


@part("Testing a deck", 16, needs=["points"], defines=["test_deck"])
def test_deck(bench: CardBench) -> None:
    """`test_deck(deck_class)` finishes quietly on any right deck, and fails an `assert` on a
    faulty one. Each faulty deck that does so earns an equal share of the marks.
    """
    bench.find("test_deck")
    own = bench.cards()
    faults: list[Fault] = []
    # The task does not say whether a shuffle gathers the dealt cards, so a test may assume either.
    for cards, gathers in product((_plain_cards(bench, own), own), (True, False)):
        # Its own kind is for a test that holds cards made earlier, or relies on their stand-in.
        if cards is own and bench.sound("cards") and not all(map(_may_be_about_equality, faults)):
            break
        bench.substitute("CardType", type(cards[0]))
        right = [_deck_class(cards, gathers, top=top) for top in (-1, 0)]
        right.append(_deck_class(sorted(cards, key=lambda card: identify(card).value), gathers))
        faulty = {flaw: _deck_class(cards, gathers, flaw) for flaw in FLAWS}
        try:
            return judge_a_test(bench, "test_deck", right, faulty)
        except Fault as fault:
            faults.append(fault)
            if fault.doubt:
                break
    raise max(faults, key=lambda fault: (fault.share, fault.status == "failed"))


def _may_be_about_equality(fault: Fault) -> bool:
    return isinstance(fault.__cause__, AssertionError | KeyError | ValueError)


def judge_a_test(
    bench: Bench, name: str, right_classes: Iterable[type], faulty_classes: dict[str, type]
) -> None:
    """A test must accept each right class, and fail an assert on each faulty one."""
    function, made = bench.find(name), list[type]()

    def new(kind: type, *_: object, **__: object) -> object:
        made.append(kind)
        return object.__new__(kind)

    for right in right_classes:
        try:
            bench.call(name, function, type(right.__name__, (right,), {"__new__": new}))
        except Crash as crash:
            crash.saw = f"We gave it a class that is right, and {crash.saw}"
            raise
    misses: dict[str, Fault] = {}
    for flaw, faulty in faulty_classes.items():
        try:
            bench.call(name, function, faulty)
            misses[flaw] = bench.fault("no `assert` failed.")
        except Crash as crash:
            if not isinstance(crash.__cause__, AssertionError):
                misses[flaw] = crash
    for flaw, miss in misses.items():
        caught, tried = len(faulty_classes) - len(misses), len(faulty_classes)
        saw = f"Your asserts catch {caught} of our {tried} faulty classes. On one that {flaw}, "
        cause = "" if made else f"`{name}` never makes a deck from the class that it is given."
        fault = Fault(saw + miss.saw, cause, call=miss.call, share=caught / tried, lines=miss.lines)
        fault.doubt = max(each.doubt for each in misses.values())
        raise fault


def _plain_cards(bench: CardBench, own: list[Any]) -> list[Any]:
    """Cards that compare by suit and value, and answer to the student's names for those too."""
    fields = ["suit", "value", ("points", int, field(default=0, compare=False))]
    names = zip(field_names(own[0]), ("suit", "value"), strict=True)
    aliases = {theirs: property(attrgetter(ours)) for theirs, ours in names if theirs != ours}
    card_class = make_dataclass("CardType", fields, frozen=True, namespace=aliases)  # type: ignore[arg-type]
    return [
        card_class(suit_of(card), face.value, bench.rules.points[face])
        for card, face in zip(own, FRESH_ORDER, strict=True)
    ]


def _deck_class(cards: list[Any], gathers: bool, flaw: str = "", top: int = -1) -> type:
    chance = random.Random(1)
    fresh = [card for card in cards if flaw != NO_ACES or identify(card).value != ACE]
    if flaw == TWICE:
        fresh[30] = fresh[4]

    class CardClass:
        def __init__(self) -> None:
            self.__cards, self.__is_overdrawn = fresh.copy(), False

        def shuffle_card(self, seed: int | None = None) -> None:
            if gathers:
                self.__cards, self.__is_overdrawn = fresh.copy(), False
            if flaw == SAME_SHUFFLE:
                seed = 2
            if flaw != UNSHUFFLED:
                (chance if seed is None else random.Random(seed)).shuffle(self.__cards)
            if flaw == LOSES and len(self.__cards) >= 8:
                self.__cards[:4] = self.__cards[-4:]

        def deal_card(self) -> Any:
            if not self.__cards and flaw in (NO_ACES, SAME_SIZE, LATE):
                # It misled the test into dealing once more. Let that test reach its asserts.
                self.__is_overdrawn = True
                return fresh[0]
            if not self.__cards:
                raise IndexError("the deck is empty")
            return self.__cards.pop(top)

        def get_size(self) -> int:
            return DECK_SIZE if flaw == SAME_SIZE and not self.__is_overdrawn else len(self.__cards)

        def is_empty(self) -> bool:
            if flaw == LATE:
                return self.__is_overdrawn
            return len(self.__cards) <= (1 if flaw == EARLY else 0)

        def __repr__(self) -> str:
            return f"<one of our decks, whose get_size() is {self.get_size()}>"

        ShuffleCard, DealCard, GetSize, IsEmpty = shuffle_card, deal_card, get_size, is_empty

    CardClass.__name__ = "OurDeck"
    return CardClass
