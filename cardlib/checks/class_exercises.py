"""The exercises that write, mend or test a class."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from enum import EnumType
from functools import partial
from typing import Any

from cardlib.checks.card_bench import CardBench, lesson_cards
from cardlib.checks.step2_contracts import missing_from, read_notes
from cardlib.checks.step8_test_deck import judge_a_test
from cardlib.deck import CardSuitType, CardType
from cardlib.harness.calls import describe, same
from cardlib.harness.findings import Crash, Fault, NotStarted
from cardlib.harness.origin import has_no_constructor, has_node
from cardlib.harness.rubric import Judge
from cardlib.learner.any_card import difference, fields_of, identify_all
from cardlib.learner.any_deck import deal_all, no_method, stored, written_name

_FIVE = [CardType(CardSuitType.SPADE, value) for value in range(2, 7)]
_SEATS = {"NORTH": 1, "EAST": 2, "SOUTH": 3, "WEST": 4}
_QUESTIONS = ("get_size", "is_empty")


class _Pile:
    """What a pile should do."""

    def __init__(self, cards: Sequence[object]) -> None:
        self.cards, self.count = list(cards), len(cards)

    def get_size(self) -> int:
        return self.count

    def is_empty(self) -> bool:
        return self.count == 0

    def deal_card(self) -> object:
        if self.count == 0:
            raise IndexError("the pile is empty")
        self.count -= 1
        return self.cards[self.count]

    def put_back(self) -> None:
        if self.count == len(self.cards):
            raise IndexError("no card has been dealt")
        self.count += 1

    def __repr__(self) -> str:
        return f"<one of our piles, whose get_size() is {self.count}>"


def _seat(bench: CardBench) -> None:
    if not isinstance(seats := bench.find("Seat"), EnumType):
        raise Fault("`Seat` is an ordinary class, not an Enum.")
    members: dict[str, Any] = dict(seats.__members__)
    if not members and not getattr(seats, "__annotations__", None):
        raise NotStarted("`Seat` has no members yet.")
    if (numbers := {name: member.value for name, member in members.items()}) != _SEATS:
        raise Fault(f"The members of `Seat` are `{numbers}`.", expected=_SEATS)


def _play(bench: CardBench) -> None:
    if not hasattr(play_class := bench.find("Play"), "__dataclass_fields__"):
        raise Fault("`Play` is not a dataclass.")
    if not (fields := list(play_class.__dataclass_fields__)):
        raise NotStarted("`Play` has no fields yet. A field is a name, a colon and a type.")
    if fields != ["seat", "card"]:
        raise Fault(f"The fields of `Play` are `{fields}`.", expected=["seat", "card"])
    home = getattr(getattr(vars(play_class).get("points"), "fget", None), "__globals__", None)
    if home is None:
        raise Fault("`Play` has no property called `points`.")
    seat = next(iter(home.get("Seat", [])), None)
    for card in lesson_cards(home):
        play = bench.call("Play", play_class, seat, card)
        if not same(bench.call("play.points", lambda play: play.points, play), card.points):
            raise bench.fault("`points` is wrong for this play.", expected=card.points)
    with suppress(Crash):
        bench.call("setattr", setattr, play, "card", None)
        raise Fault("We could change a play's `card`, so `Play` is not frozen.")


def _new_pile(bench: CardBench, name: str, cards: list[CardType]) -> Any:
    if has_no_constructor(pile_class := bench.find(name)):
        raise no_method(pile_class, "__init__")
    return bench.call(name, pile_class, cards)


def _constructor(bench: CardBench) -> None:
    for size in (5, 3):
        pile = _new_pile(bench, "Pile", given := _FIVE[:size])
        fields = {name.lstrip("_"): value for name, value in fields_of(pile).items()}
        for name, wanted in (("cards", _FIVE[:size]), ("count", size)):
            if name not in fields:
                raise bench.fault(f"The new pile has no attribute `{name}`.")
            if not same(fields[name], wanted):
                raise bench.fault(f"The new pile's `{name}` is wrong.", expected=wanted)
        if fields["cards"] is given:
            raise bench.fault("The pile keeps the very list that it was given, and not a copy.")


def _behaves(name: str, script: Sequence[str], bench: CardBench) -> None:
    """Call these methods in turn, and ask both questions before each and at the end."""
    for size in (3, 5):
        given = _FIVE[:size]
        pile, right, first = _new_pile(bench, name, given), _Pile(given), bench.guard.latest
        steps = [*(each for method in script for each in (*_QUESTIONS, method)), *_QUESTIONS]
        for method in steps:
            written_name(type(pile), method)
        for done, method in enumerate(steps):
            earlier = "".join(f", called `{step}()`" for step in steps[2:done:3])
            opening = f"We made a pile of {size} cards{earlier}, and then `{method}()`"
            wanted: object = IndexError
            with suppress(IndexError):
                wanted = getattr(right, method)()
            try:
                got = bench.use(pile, method)
            except Crash as crash:
                if wanted is IndexError and isinstance(crash.__cause__, IndexError):
                    continue
                crash.since = first
                raise
            if wanted is IndexError:
                raise bench.fault(f"{opening} did not raise `IndexError`.", since=first)
            if wanted is not None and not same(got, wanted):
                raise bench.fault(f"{opening} gave the wrong answer.", since=first, expected=wanted)
        if given != _FIVE[:size]:
            raise Fault("The list that we made the pile from has changed.", call=first)


def _contract(bench: CardBench) -> None:
    pile_class = bench.find("Pile")
    notes = read_notes(getattr(pile_class, written_name(pile_class, "deal_card")))
    if not notes.strip():
        raise NotStarted("`deal_card` has no docstring straight under its `def` line.")
    if missing := missing_from(notes):
        raise Fault(f"The docstring of `deal_card` has no {' and no '.join(missing)}.")
    _behaves("Pile", ["deal_card"] * 4, bench)


def _shuffle(bench: CardBench) -> None:
    orders = set()
    for _ in range(2_000):  # enough to meet all 120 orders
        bench.use(pile := _new_pile(bench, "Pile", _FIVE.copy()), "shuffle_card")
        call, cards = bench.guard.latest, stored(pile)
        if wrong := difference(identify_all(cards, "The pile holds", call), _FIVE):
            saw = f"`shuffle_card` changed which cards are in a pile of five. {wrong}"
            raise Fault(saw, call=call, picture=bench.show(cards).html)
        orders.add(tuple(map(id, deal_all(bench.guard, pile, len(_FIVE)))))
    if len(orders) < 120:
        saw = f"Five cards have 120 orders, but 2,000 shuffles gave {len(orders)}."
        raise Fault(saw, call=call)


def _put_back(bench: CardBench) -> None:
    _behaves("Pile", ["deal_card", "put_back", "put_back", "deal_card"], bench)
    pile = _new_pile(bench, "Pile", _FIVE[:])
    if hasattr(pile, "shuffle_card"):  # it may set an attribute by its old name
        bench.use(pile, "shuffle_card")
    if public := [name for name in fields_of(pile) if name[0] != "_"]:
        raise Fault(f"`put_back` works, but the attribute `{public[0]}` is not marked as private.")


def _shrinking(bench: CardBench) -> None:
    _behaves("ShrinkingPile", ["deal_card"] * 4, bench)
    bench.use(pile := _new_pile(bench, "ShrinkingPile", _FIVE.copy()), "deal_card")
    if len(cards := stored(pile)) != len(_FIVE) - 1:
        saw = f"After one deal from five cards, the pile holds {describe(cards)}: it must shrink."
        raise bench.fault(saw)


def _test_deal_card(bench: CardBench) -> None:
    if not has_node(bench.find("test_deal_card"), lambda node: isinstance(node, ast.Assert)):
        raise NotStarted("`test_deal_card` has no `assert` yet.")

    def pile_class(step: int = 1, result: Any = lambda _, card: card) -> type:
        class OurPile(_Pile):
            def deal_card(self) -> object:
                card = super().deal_card()
                self.count += 1 - step
                return result(self, card)

        return OurPile

    faulty = {
        "does not lower its count": pile_class(step=0),
        "lowers its count by 2": pile_class(step=2),
        "returns the bottom card": pile_class(result=lambda pile, _: pile.cards[0]),
        "returns `None`": pile_class(result=lambda *_: None),
    }
    judge_a_test(bench, "test_deal_card", [pile_class()], faulty)


CLASS_EXERCISES: dict[str, Judge] = {
    "Seat": _seat,
    "Play": _play,
    "Pile: constructor": _constructor,
    "Pile: methods": partial(_behaves, "Pile", ["deal_card"] * 3),
    "Pile: contract": _contract,
    "test_deal_card": _test_deal_card,
    "Pile: shuffle": _shuffle,
    "Pile: put_back": _put_back,
    "ShrinkingPile": _shrinking,
}
