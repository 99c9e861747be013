"""Exercises that only earlier lessons have. Students still hold those, so none is ever removed."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import EnumType
from functools import partial
from itertools import permutations, zip_longest
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.checks.exercises import FIVE, expect_a_contract, judge_a_dealing_test, own_cards
from cardlib.checks.step5_print import tokens
from cardlib.deck import FRESH_ORDER, CardClass, CardSuitType, CardType, value_name
from cardlib.hands import first_player, sort_cards
from cardlib.harness.calls import same
from cardlib.harness.findings import Crash, Fault, NotStarted
from cardlib.harness.origin import has_no_constructor, has_node
from cardlib.harness.rubric import Judge, Part
from cardlib.learner.any_card import difference, fields_of, identify, identify_all
from cardlib.learner.any_deck import deal_all, in_turn, no_method, stored, written_name
from cardlib.rules import HANDOUT
from cardlib.steps import seeded_hands

_TABLE = seeded_hands(7)
_HANDS = [[hand] for hand in (_TABLE[0][:3], *_TABLE)]


def _function(
    name: str, inputs: Iterable[Sequence[Any]], right: Callable[..., Any], bench: CardBench
) -> None:
    def read(result: object, *_: object) -> object:
        if bench.guard.latest.changed:
            raise bench.fault(f"`{name}` changed the list that it was given.")
        return result

    bench.compare(name, inputs, right, read=read)


# Each function's arguments to try, and its right answer.
_FUNCTIONS: dict[str, tuple[list[Any], Callable[..., Any]]] = {
    "card_code": (
        [[card] for card in FRESH_ORDER],
        lambda card: value_name(card.value)[: 2 if card.value == 10 else 1] + card.suit.name[0],
    ),
    "build_suit": (
        [[suit] for suit in CardSuitType],
        lambda suit: [card for card in FRESH_ORDER if card.suit is suit],
    ),
    "peek": ([[FIVE, count] for count in (3, 5, 1)], lambda cards, count: cards[count - 1]),
    "count_unmoved": (
        [[FIVE, list(after)] for after in permutations(FIVE)],
        lambda before, after: sum(map(same, before, after)),
    ),
    "player_for": ([[turn] for turn in range(52)], lambda turn: turn % 4 + 1),
    "hand_points": (_HANDS, lambda hand: sum(card.points for card in hand)),
    "sort_by_points": (_HANDS, lambda hand: sorted(hand, key=lambda card: -card.points)),
    "holder": (
        [[_TABLE, card] for card in FRESH_ORDER],
        lambda hands, card: [card in hand for hand in hands].index(True) + 1,
    ),
}


def _is_red(bench: CardBench) -> None:
    cards = [[card] for card in own_cards(bench)]
    bench.compare("is_red", cards, lambda card: identify(card).suit.name in ("DIAMOND", "HEART"))


def _seat(bench: CardBench) -> None:
    if not isinstance(seats := bench.find("Seat"), EnumType):
        raise Fault("`Seat` is an ordinary class, not an Enum.")
    members: dict[str, Any] = dict(seats.__members__)
    if not members and not getattr(seats, "__annotations__", None):
        raise NotStarted("`Seat` has no members yet.")
    found = {name: member.value for name, member in members.items()}
    if found != (wanted := {"NORTH": 1, "EAST": 2, "SOUTH": 3, "WEST": 4}):
        raise Fault(f"The members of `Seat` are `{found}`.", expected=wanted)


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
    for card in own_cards(CardBench(home, bench.guard, {})):
        play = bench.call("Play", play_class, next(iter(home.get("Seat", [])), None), card)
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
        pile = _new_pile(bench, "Pile", given := FIVE[:size])
        fields = {name.lstrip("_"): value for name, value in fields_of(pile).items()}
        for name, wanted in (("cards", FIVE[:size]), ("count", size)):
            if not same(fields.get(name), wanted):
                raise bench.fault(f"The new pile's `{name}` is missing or wrong.", expected=wanted)
        if fields["cards"] is given:
            raise bench.fault("The pile keeps the very list that it was given, and not a copy.")


def _behaves(name: str, script: Sequence[tuple[str, int]], bench: CardBench) -> Any:
    """Call each method on a pile of three. Beside it is the size that it would leave."""
    pile, size = _new_pile(bench, name, given := FIVE[:3]), 3
    first = bench.guard.latest
    for method in ("get_size", "is_empty", *dict(script)):
        written_name(type(pile), method)

    def expect(method: str, wanted: object) -> None:
        try:
            got = bench.use(pile, method)
        except Crash as crash:
            if wanted is IndexError and isinstance(crash.__cause__, IndexError):
                return
            raise
        if wanted is not None and not same(got, wanted):
            saw = f"On a pile with {size} of its 3 cards left, `{method}` gave the wrong answer."
            raise bench.fault(saw, since=first, expected=wanted)

    for method, next_size in script:
        if 0 <= next_size <= 3:
            expect(method, FIVE[next_size] if method == "deal_card" else None)
            size = next_size
        else:
            expect(method, IndexError)
        expect("get_size", size)
        expect("is_empty", size == 0)
    if given != FIVE[:3]:
        raise Fault("The list that we made the pile from has changed.", call=first)
    return pile


_FOUR_DEALS = [("deal_card", size) for size in (2, 1, 0, -1)]


def _contract(bench: CardBench) -> None:
    expect_a_contract(bench.find("Pile"))
    _behaves("Pile", _FOUR_DEALS, bench)


def _shuffle(bench: CardBench) -> None:
    orders = set()
    for _ in range(2_000):  # enough to meet all 120 orders
        bench.use(pile := _new_pile(bench, "Pile", FIVE.copy()), "shuffle_card")
        call = bench.guard.latest
        if wrong := difference(identify_all(stored(pile), "The pile holds", call), FIVE):
            raise Fault(f"`shuffle_card` changed which cards are in the pile. {wrong}", call=call)
        orders.add(tuple(map(id, deal_all(bench.guard, pile, len(FIVE)))))
    if len(orders) < 120:
        saw = "Five cards can be in 120 different orders, and a fair shuffle can make them all. "
        raise Fault(f"{saw}We ran yours 2,000 times, and it made only {len(orders)}.", call=call)


def _put_back(bench: CardBench) -> None:
    script = [("deal_card", 2), ("put_back", 3), ("put_back", 4), *_FOUR_DEALS, ("put_back", 1)]
    pile = _behaves("Pile", script, bench)
    if hasattr(pile, "shuffle_card"):  # it may set an attribute by its old name
        bench.use(pile, "shuffle_card")
    _expect_private(pile)


def _shrinking(bench: CardBench) -> None:
    pile = _behaves("ShrinkingPile", _FOUR_DEALS, bench)
    if stored(pile) or int in map(type, fields_of(pile).values()):
        raise Fault("The pile must shrink as it deals, and keep no count.")
    _expect_private(pile)


def _expect_private(pile: object) -> None:
    if public := [name for name in fields_of(pile) if not name.startswith("_")]:
        raise Fault(f"The attribute `{public[0]}` is not marked as private.")


def _prints(name: str, argument: object, right: Callable[[], list[str]], bench: CardBench) -> None:
    """Compare the words of each line that is not blank."""
    parameter = next(iter(inspect.signature(function := bench.find(name)).parameters), None)
    if parameter and not has_node(function, lambda node: getattr(node, "id", "") == parameter):
        raise NotStarted(f"`{name}` does nothing with `{parameter}` yet.")
    bench.guard.output.listen()
    bench.call(name, function, argument)
    printed = filter(tokens, bench.guard.printed.splitlines())
    for got, wanted in zip_longest(printed, right(), fillvalue=""):
        if tokens(got) != tokens(wanted):
            got, wanted = (f"`{line}`" if line else "nothing" for line in (got, wanted))
            raise bench.fault(f"Where we expected {wanted}, `{name}` printed {got}.")


def _show(bench: CardBench) -> None:
    for hand in _TABLE:
        _prints("show", hand.copy(), partial(HANDOUT.columns, hand), bench)
        lines = [line.rstrip() for line in bench.guard.printed.splitlines() if tokens(line)]
        if len({(len(line), line.index(line.split(maxsplit=1)[-1])) for line in lines}) > 1:
            raise bench.fault("The words are right, but the columns do not line up.")


def _main(bench: CardBench) -> None:
    def right() -> list[str]:
        """What it should have printed, going by the order that it left the deck in."""
        hands, lines = in_turn(stored(deck)[::-1]), []
        for player, hand in enumerate(hands, start=1):
            lines += [f"Player {player}", *HANDOUT.columns(sort_cards(hand))]
        return [*lines, f"Player {first_player(hands)} leads"]

    for _ in range(6):
        _prints("main", deck := CardClass(), right, bench)
    if stored(deck) == list(FRESH_ORDER):
        raise bench.fault("`main` did not shuffle the deck.")


_JUDGES: dict[str, Judge] = {
    **{name: partial(_function, name, *details) for name, details in _FUNCTIONS.items()},
    "is_red": _is_red,
    "Seat": _seat,
    "Play": _play,
    "Pile: constructor": _constructor,
    "Pile: methods": partial(_behaves, "Pile", _FOUR_DEALS[:3]),
    "Pile: contract": _contract,
    "test_deal_card": partial(judge_a_dealing_test, name="test_deal_card"),
    "Pile: shuffle": _shuffle,
    "Pile: put_back": _put_back,
    "ShrinkingPile": _shrinking,
    "show": _show,
    "main": _main,
}
RETIRED = {name: Part(name, 0, judge, "") for name, judge in _JUDGES.items()}
