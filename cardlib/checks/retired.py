"""Exercises that only earlier lessons have. Students still hold those, so none is ever removed."""

import inspect
from collections.abc import Iterable, Sequence
from enum import EnumType
from functools import partial
from itertools import permutations, zip_longest
from typing import Any

from cardlib.checks import exercises
from cardlib.checks.card_bench import CardBench
from cardlib.checks.exercises import FIVE
from cardlib.checks.rules import HANDOUT
from cardlib.checks.step5_print import tokens
from cardlib.deck import FRESH_ORDER, CardClass, CardSuitType, CardType
from cardlib.drawing import SUIT_LOOKS, short_name
from cardlib.hands import first_player, seeded_hands, sort_cards
from cardlib.harness import Bench, Fault, NotStarted, by_name, part, same
from cardlib.harness.origin import has_no_constructor, has_node
from cardlib.learner.any_card import face_of, fields_of
from cardlib.learner.any_deck import no_method, stored, written_name
from cardlib.learner.any_hand import checked_faces, difference, holder, in_turn

_TABLE = seeded_hands(7)
_HANDS = [[hand] for hand in (_TABLE[0][:3], *_TABLE)]
# Each method to call on a pile of three, and the size that it would leave.
_FOUR_DEALS = [("deal_card", size) for size in (2, 1, 0, -1)]


def _compare(bench: Bench, name: str, inputs: Iterable[Sequence[Any]], right: Any) -> None:
    def read(result: object, *_: object) -> object:
        if bench.guard.latest.changed:
            raise bench.fault(f"`{name}` changed the list that it was given.")
        return result

    bench.compare(name, inputs, right, read=read)


@part()
def card_code(bench: Bench) -> None:
    codes = {card: short_name(card)[:-1] + card.suit.name[0] for card in FRESH_ORDER}
    _compare(bench, "card_code", [[card] for card in codes], codes.get)


@part()
def build_suit(bench: Bench) -> None:
    suits = {suit: [card for card in FRESH_ORDER if card.suit is suit] for suit in CardSuitType}
    _compare(bench, "build_suit", [[suit] for suit in suits], suits.get)


@part()
def peek(bench: Bench) -> None:
    _compare(bench, "peek", [[FIVE, 3], [FIVE, 5], [FIVE, 1]], lambda cards, n: cards[n - 1])


@part()
def count_unmoved(bench: Bench) -> None:
    pairs = [[FIVE, list(after)] for after in permutations(FIVE)]
    _compare(bench, "count_unmoved", pairs, lambda before, after: sum(map(same, before, after)))


@part()
def player_for(bench: Bench) -> None:
    _compare(bench, "player_for", [[turn] for turn in range(52)], lambda turn: turn % 4 + 1)


@part()
def hand_points(bench: Bench) -> None:
    _compare(bench, "hand_points", _HANDS, lambda hand: sum(card.points for card in hand))


@part()
def sort_by_points(bench: Bench) -> None:
    _compare(bench, "sort_by_points", _HANDS, partial(sorted, key=lambda card: -card.points))


@part("holder")
def who_holds(bench: Bench) -> None:
    inputs = [[_TABLE, card] for card in FRESH_ORDER]
    _compare(bench, "holder", inputs, lambda hands, card: holder(hands, [card]))


@part()
def is_red(bench: CardBench) -> None:
    cards = [[card] for card in exercises.own_cards(bench)]
    _compare(bench, "is_red", cards, lambda card: SUIT_LOOKS[face_of(card).suit][1] == "red")


@part("Seat")
def seat(bench: Bench) -> None:
    if not isinstance(seats := bench.find("Seat"), EnumType):
        raise Fault("`Seat` is an ordinary class, not an Enum.")
    members: dict[str, Any] = dict(seats.__members__)
    if not members and not getattr(seats, "__annotations__", None):
        raise NotStarted("`Seat` has no members yet.")
    found = {name: member.value for name, member in members.items()}
    if found != (wanted := {"NORTH": 1, "EAST": 2, "SOUTH": 3, "WEST": 4}):
        raise Fault(f"The members of `Seat` are `{found}`.", expected=wanted)


@part("Play")
def play(bench: Bench) -> None:
    if (fields := getattr(play_class := bench.find("Play"), "__dataclass_fields__", None)) == {}:
        raise NotStarted("`Play` has no fields yet.")
    home = getattr(getattr(vars(play_class).get("points"), "fget", None), "__globals__", None)
    if list(fields or ()) != ["seat", "card"] or home is None:
        raise Fault("`Play` must be a dataclass of `seat` and `card`, with a property `points`.")
    if not play_class.__dataclass_params__.frozen:
        raise Fault("`Play` is not frozen.")
    for card in exercises.own_cards(CardBench(home, bench.guard, {})):
        made = bench.call("Play", play_class, next(iter(home.get("Seat", [])), None), card)
        bench.expect("`points`", bench.call("play.points", lambda it: it.points, made), card.points)


def _new_pile(bench: Bench, cards: list[CardType], name: str = "Pile") -> Any:
    if has_no_constructor(pile_class := bench.find(name)):
        raise no_method(pile_class, "__init__")
    return bench.call(name, pile_class, cards)


@part("Pile: constructor")
def pile_constructor(bench: Bench) -> None:
    for cards in (FIVE[:5], FIVE[:3]):
        pile = _new_pile(bench, given := cards.copy())
        fields = {name.lstrip("_"): value for name, value in fields_of(pile).items()}
        bench.expect("The new pile's `count`", fields.get("count"), len(cards))
        if fields.get("cards") is given or not same(fields.get("cards"), cards):
            raise bench.fault(
                "The new pile's `cards` are not a copy of the list that it was given."
            )


def _follow(bench: CardBench, script: Sequence[tuple[str, int]], name: str = "Pile") -> Any:
    pile, size = _new_pile(bench, given := FIVE[:3], name), 3
    for method in ("get_size", "is_empty", *dict(script)):
        written_name(type(pile), method)
    for method, next_size in script:
        if 0 <= next_size <= 3:
            size, result = next_size, bench.use(pile, method)
            if method == "deal_card":
                bench.expect("The card that was dealt", result, FIVE[size])
        elif not exercises.raises_index_error(bench, pile, method):
            raise bench.fault(f"With {size} of 3 cards left, `{method}` raised no `IndexError`.")
        bench.expect(f"After `{method}`, `get_size()`", bench.use(pile, "get_size"), size)
        bench.expect(f"After `{method}`, `is_empty()`", bench.use(pile, "is_empty"), size == 0)
    if given != FIVE[:3]:
        raise Fault("The list that we made the pile from has changed.")
    return pile


@part("Pile: methods")
def pile_methods(bench: CardBench) -> None:
    _follow(bench, _FOUR_DEALS[:3])


@part("Pile: contract")
def pile_contract(bench: CardBench) -> None:
    exercises.expect_a_contract(bench.find("Pile"))
    _follow(bench, _FOUR_DEALS)


@part()
def test_deal_card(bench: CardBench) -> None:
    exercises.judge_a_dealing_test(bench, "test_deal_card")


@part("Pile: shuffle")
def pile_shuffle(bench: CardBench) -> None:
    orders = set()
    for _ in range(2_000):  # enough to meet all 120 orders
        bench.use(pile := _new_pile(bench, FIVE.copy()), "shuffle_card")
        call = bench.guard.latest
        if wrong := difference(checked_faces(stored(pile), "The pile holds", call), FIVE):
            raise Fault(f"`shuffle_card` changed which cards are in the pile. {wrong}", call=call)
        orders.add(tuple(map(id, bench.deal_all(pile, len(FIVE)))))
    if len(orders) < 120:
        saw = "Five cards can be in 120 different orders, and a fair shuffle can make them all. "
        raise Fault(f"{saw}We ran yours 2,000 times, and it made only {len(orders)}.", call=call)


@part("Pile: put_back")
def pile_put_back(bench: CardBench) -> None:
    script = [("deal_card", 2), ("put_back", 3), ("put_back", 4), *_FOUR_DEALS, ("put_back", 1)]
    if hasattr(pile := _follow(bench, script), "shuffle_card"):  # it may set an old attribute
        bench.use(pile, "shuffle_card")
    exercises.expect_private(pile)


@part("ShrinkingPile")
def shrinking_pile(bench: CardBench) -> None:
    pile = _follow(bench, _FOUR_DEALS, "ShrinkingPile")
    if stored(pile) or int in map(type, fields_of(pile).values()):
        raise Fault("The pile must shrink as it deals, and keep no count.")
    exercises.expect_private(pile)


def _printed_lines(bench: Bench, name: str, argument: object) -> list[str]:
    parameter = next(iter(inspect.signature(function := bench.find(name)).parameters), None)
    if parameter and not has_node(function, lambda node: getattr(node, "id", "") == parameter):
        raise NotStarted(f"`{name}` does nothing with `{parameter}` yet.")
    bench.guard.output.listen()
    bench.call(name, function, argument)
    return [line.rstrip() for line in bench.guard.printed.splitlines() if tokens(line)]


def _expect_the_words(bench: Bench, lines: list[str], right: list[str]) -> None:
    for line, wanted in zip_longest(lines, right, fillvalue="(no line)"):
        if tokens(line) != tokens(wanted):
            raise bench.fault(f"Where we expected `{wanted}`, it printed `{line}`.")


@part()
def show(bench: Bench) -> None:
    for hand in _TABLE:
        lines = _printed_lines(bench, "show", hand.copy())
        _expect_the_words(bench, lines, HANDOUT.columns(hand))
        if len({(len(line), line.index(line.split(maxsplit=1)[-1])) for line in lines}) > 1:
            raise bench.fault("The words are right, but the columns do not line up.")


@part("main")
def main_of_a_deck(bench: Bench) -> None:
    for _ in range(6):
        lines, right = _printed_lines(bench, "main", deck := CardClass()), []
        hands = in_turn(stored(deck)[::-1])  # going by the order that it left the deck in
        for player, hand in enumerate(hands, start=1):
            right += [f"Player {player}", *HANDOUT.columns(sort_cards(hand))]
        _expect_the_words(bench, lines, [*right, f"Player {first_player(hands)} leads"])
    if stored(deck) == list(FRESH_ORDER):
        raise bench.fault("`main` did not shuffle the deck.")


RETIRED = {each.title: each for each in by_name(globals()).values()}
