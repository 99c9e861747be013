"""The exercises that ask for a function: the calls to try, the right rule and some wrong ones."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, pairwise, zip_longest
from typing import Any

from cardlib.checks.card_bench import CardBench, lesson_cards
from cardlib.checks.step5_print import tokens
from cardlib.deck import FRESH_ORDER, CardClass, CardSuitType, CardType, value_name
from cardlib.hands import first_player, sort_cards
from cardlib.harness.bench import WrongRules, established
from cardlib.harness.evidence import excerpt
from cardlib.harness.findings import Fault, NotStarted
from cardlib.harness.markup import code
from cardlib.harness.origin import has_node
from cardlib.harness.rubric import Judge
from cardlib.learner.any_card import faces, identify
from cardlib.learner.any_deck import in_turn, stored
from cardlib.rules import HANDOUT
from cardlib.steps import seeded_hands
from cardlib.views import deal_frame

_TABLE = seeded_hands(7)
_HANDS = [(hand,) for hand in (_TABLE[0][:3], *_TABLE, list(FRESH_ORDER[:13]))]
_FIVE = list(FRESH_ORDER[:5])
_FROM_0 = "It counts the players from 0."
FUNCTION_EXERCISES: dict[str, Judge] = {}


def _exercise(
    inputs: Iterable[Sequence[Any]], wrong: WrongRules | None = None
) -> Callable[[Callable[..., Any]], None]:
    """Declare an exercise that changes nothing, by writing its right answer."""

    def declare(right: Callable[..., Any]) -> None:
        name = right.__name__

        def judge(bench: CardBench) -> None:
            def read(result: object, *_: object) -> object:
                if bench.guard.latest.changed:
                    raise bench.fault(f"`{name}` changed the list that it was given.")
                return result

            bench.compare(name, inputs, right, wrong, read)

        FUNCTION_EXERCISES[name] = judge

    return declare


def _judged(judge: Judge) -> None:
    """Declare an exercise by writing its judge."""
    FUNCTION_EXERCISES[judge.__name__] = judge


@_judged
def is_red(bench: CardBench) -> None:
    cards = [[card] for card in lesson_cards(getattr(bench.find("is_red"), "__globals__", {}))]

    def one_of(*names: str) -> Callable[[Any], bool]:
        return lambda card: identify(card).suit.name in names

    wrong = {
        "It says `False` for every card.": lambda _: False,
        "It says `True` for every card.": lambda _: True,
        "Only Hearts are red for it.": one_of("HEART"),
        "Only Diamonds are red for it.": one_of("DIAMOND"),
    }
    bench.compare("is_red", cards, one_of("DIAMOND", "HEART"), wrong)


@_exercise([(card,) for card in FRESH_ORDER])
def card_code(card: CardType) -> str:
    return value_name(card.value)[: 1 + (card.value == 10)] + card.suit.name[0]


def _suit(suit: CardSuitType, count: int = 13) -> list[CardType]:
    return [card for card in FRESH_ORDER if card.suit is suit][:count]


@_exercise(
    [(suit,) for suit in CardSuitType],
    {
        "It stops before the Ace.": partial(_suit, count=12),
        "It returns as soon as it has one card.": partial(_suit, count=1),
    },
)
def build_suit(suit: CardSuitType) -> list[CardType]:
    return _suit(suit)


@_exercise([(_FIVE, n) for n in (3, 5, 1)], {"It ignores `count`.": lambda cards, _: cards[-1]})
def peek(cards: list[CardType], count: int) -> CardType:
    return cards[count - 1]


@_judged
def swap(bench: CardBench) -> None:
    def swapped(cards: list[CardType], i: int, j: int, fills: str = "ij") -> list[CardType]:
        sources = {i: j if "i" in fills else i, j: i if "j" in fills else j}
        return [cards[sources.get(slot, slot)] for slot in range(len(cards))]

    wrong: WrongRules = {
        "The list that it is given never changes.": lambda cards, *_: cards,
        "Slot `j` never gets the card from slot `i`.": partial(swapped, fills="i"),
        "Slot `i` never gets the card from slot `j`.": partial(swapped, fills="j"),
    }
    inputs = [(_FIVE[:3], 0, 2), (_FIVE, 3, 1), (_FIVE, 2, 2)]
    bench.compare("swap", inputs, swapped, wrong, read=lambda _, cards, *__: cards)


@_exercise(
    [
        (_FIVE, [_FIVE[int(slot)] for slot in order])
        for order in ("02134", "12340", "01234", "43210")
    ],
    {"It looks at the first slot only.": lambda before, after: int(before[0] == after[0])},
)
def count_unmoved(before: list[CardType], after: list[CardType]) -> int:
    return sum(old == new for old, new in zip(before, after, strict=True))


@_exercise([(turn,) for turn in range(52)], {_FROM_0: lambda turn: turn % 4})
def player_for(turn: int) -> int:
    return turn % 4 + 1


@_exercise(
    _HANDS,
    {
        "It adds up the values, and not the points.": lambda hand: sum(c.value for c in hand),
        "It counts the first card only.": lambda hand: hand[0].points,
    },
)
def hand_points(hand: list[CardType]) -> int:
    return sum(card.points for card in hand)


@_exercise(
    _HANDS,
    {
        "The fewest points come first.": lambda hand: sorted(hand, key=lambda card: card.points),
        "No card moves.": lambda hand: hand,
    },
)
def sort_by_points(hand: list[CardType]) -> list[CardType]:
    return sorted(hand, key=lambda card: -card.points)


@_exercise(
    [(_TABLE, card) for card in FRESH_ORDER],
    {_FROM_0: lambda hands, card: [card in h for h in hands].index(True)},
)
def holder(hands: list[list[CardType]], card: CardType) -> int:
    return [card in hand for hand in hands].index(True) + 1


@_exercise(
    [([0, 1, 2, 3],), ([2, 3, 0, 1],), ([3, 2, 0, 1],), ([1, 3, 0, 2],), ([4, 3, 2, 0, 1],)],
    {
        "It counts rising pairs only.": lambda order: sum(b - a == 1 for a, b in pairwise(order)),
        "It counts falling pairs only.": lambda order: sum(a - b == 1 for a, b in pairwise(order)),
    },
)
def neighbours_together(order: list[int]) -> int:
    return sum(abs(left - right) == 1 for left, right in pairwise(order))


def _suit_counts(hand: list[CardType]) -> list[int]:
    return [sum(card.suit is suit for card in hand) for suit in CardSuitType]


@_exercise(
    _HANDS[1:],
    {
        "It leaves the four counts unsorted.": _suit_counts,
        "It puts the smallest first.": lambda hand: sorted(_suit_counts(hand)),
        "It leaves out a suit with no cards.": (
            lambda hand: sorted(Counter(card.suit for card in hand).values(), reverse=True)
        ),
    },
)
def pattern(hand: list[CardType]) -> list[int]:
    return sorted(_suit_counts(hand), reverse=True)


@_judged
def heart_points(bench: CardBench) -> None:
    def totals(rows: Any) -> Any:
        return rows.groupby("player")["points"].sum().to_dict()

    def read(result: Any, _: object) -> object:
        """A Series, a DataFrame or a dictionary will do."""
        if "player" in (columns := getattr(result, "columns", ())):
            result = result.set_index("player")
        result = result["points"] if "points" in columns else result
        return result.to_dict() if getattr(result, "is_unique", None) is not None else result

    bench.compare(
        "heart_points",
        [[deal_frame(seeded_hands(seed))] for seed in (7, 1, 42)],
        lambda deal: totals(deal[deal["suit"] == "Heart"]),
        {"It adds up every suit.": totals, "It keeps no rows at all.": lambda _: {}},
        read,
    )


def _compare_printing(
    bench: CardBench, name: str, inputs: Any, right: Callable[..., list[str]], wrong: WrongRules
) -> list[str]:
    """Compare the words of each line that is not blank. Returns the last call's lines."""

    parameter = next(iter(inspect.signature(function := bench.find(name)).parameters), None)
    if parameter and not has_node(function, lambda node: getattr(node, "id", "") == parameter):
        raise NotStarted(f"`{name}` does nothing with `{parameter}` yet.")

    def words(lines: Iterable[str]) -> list[object]:
        return [found for line in lines if (found := tokens(line))]

    cases = bench.observe(name, inputs, lambda *_: words(bench.guard.printed.splitlines()))
    rules = {cause: lambda *a, rule=rule: words(rule(*a)) for cause, rule in wrong.items()}
    for arguments, _, call in cases:
        printed = [line for line in call.printed.splitlines() if tokens(line)]
        for got, wanted in zip_longest(printed, right(*arguments)):
            if tokens(got or "") != tokens(wanted or ""):
                got, wanted = (f"`{line}`" if line else "nothing" for line in (got, wanted))
                saw = f"Where we expected {wanted}, `{name}` printed {got}."
                expected = code(excerpt("\n".join(right(*arguments))))
                raise Fault(saw, established(cases, rules), call=call, expected=expected)
    return printed


@_judged
def show(bench: CardBench) -> None:
    wrong = {"It prints the heading alone.": lambda _: HANDOUT.columns([])}
    printed = _compare_printing(bench, "show", _HANDS[:5], HANDOUT.columns, wrong)
    if len({len(line.rstrip()) for line in printed}) > 1:
        raise bench.fault("The words are right, but the points do not line up.")


@_judged
def main(bench: CardBench) -> None:
    def lines(deck: CardClass, order: Any = sort_cards, start: int = 1) -> list[str]:
        """What it should have printed, going by the order that it left this deck in."""
        hands = in_turn(stored(deck)[::-1])
        found = [
            [f"Player {n}", *HANDOUT.columns(order(hand))] for n, hand in enumerate(hands, start)
        ]
        return [*chain(*found), f"Player {first_player(hands)} leads"]

    wrong = {
        "It does not sort the hands.": lambda deck: lines(deck, faces),
        _FROM_0: lambda deck: lines(deck, start=0),
    }
    decks = [CardClass() for _ in range(6)]
    _compare_printing(bench, "main", [[deck] for deck in decks], lines, wrong)
    if stored(decks[-1]) == list(FRESH_ORDER):
        raise bench.fault("`main` did not shuffle the deck.")
