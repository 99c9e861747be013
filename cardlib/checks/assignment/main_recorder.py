"""Run main(), and note what it shuffles, deals, shows and says."""

import inspect
import random
from collections import defaultdict
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import arrange, stored_faces
from cardlib.checks.hand_reader import as_hands, faces_if_cards, in_turn
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.harness import Call, Exited, Fault, Piece, own_methods, repeat

Hands = list[frozenset[CardType]]


class Showing(NamedTuple):
    """Cards that print_cards was given, and which pieces of the output it printed."""

    cards: list[CardType]
    start: int
    end: int


class Run:
    """What one call of main() did."""

    def __init__(self) -> None:
        # The order that each shuffle gave its deck, before we rearranged it.
        self.orders: list[object] = []
        # The keys are decks' ids. We keep the decks too, so that no id is used again.
        self.shuffled: dict[int, object] = {}
        self.dealt: dict[int, list[Any]] = defaultdict(list)
        self.dealt_from: list[object] = []
        self.has_dealt_a_shuffled_deck = False
        # What each call of deal_hands returned.
        self.tables: list[Any] = []
        self.shown: list[Showing] = []
        self.output: list[Piece] = []
        self.call: Call | None = None
        self.has_exited = False

    def whole_deals(self) -> list[Hands]:
        """List the deals of 52 different cards, by deal_hands or by main. No deal is a Fault."""
        tables = self.tables.copy()
        if not tables:
            for cards in self.dealt.values():
                for start in range(0, len(cards), DECK_SIZE):
                    tables.append(in_turn(cards[start : start + DECK_SIZE]))
        deals = [[frozenset(faces_if_cards(hand)) for hand in table] for table in tables]
        deals = [hands for hands in deals if len(set().union(*hands)) == DECK_SIZE]
        if not deals:
            raise self.fault("`main` did not deal 52 different cards into four hands.")
        return deals

    def fault(self, saw: str, cause: str = "") -> Fault:
        """Make a fault whose evidence is this run, and mention what was unusual about it."""
        if len(self.tables) > 1:
            saw += f" It called `deal_hands` {len(self.tables)} times."
        if self.has_exited:
            saw += " It ended by calling `exit()`."
        return Fault(saw, cause, call=self.call)


def run_main(bench: CardBench) -> list[Run]:
    """Run main() up to 52 times. Over those, each card lies once in each slot of the deck."""
    bench.find("main")
    runs: list[Run] = []
    _spy_on_the_deck(bench, runs)
    _spy_on_the_functions(bench, runs)

    for run in repeat(Run, DECK_SIZE, seconds=3):
        runs.append(run)
        try:
            bench.run("main")
        except Exited:
            run.has_exited = True
        run.call = bench.guard.latest
        run.output = bench.guard.output.pieces
    return runs


def other_parts_code(bench: CardBench) -> set[CodeType]:
    """Find the code whose job is not to print. What it prints is not what main says."""
    functions = list(map(bench.lookup, ("deal_hands", "sort_cards", "first_player")))
    functions += own_methods(bench.lookup("CardType")) + own_methods(bench.lookup("CardClass"))
    return {each.__code__ for each in functions if inspect.isfunction(each)}


@cache
def _mixed(shuffle: int) -> list[CardType]:
    """Give an order for each shuffle of a run, so that no two of its deals share a hand."""
    return random.Random(shuffle).sample(FRESH_ORDER, DECK_SIZE)


def _spy_on_the_deck(bench: CardBench, runs: list[Run]) -> None:
    """Have each shuffle, and each card that is dealt, noted in the latest run."""

    def note_shuffle(deck: object, _: object) -> None:
        run = runs[-1]
        run.shuffled[id(deck)] = deck
        run.orders.append(stored_faces(deck))
        turn = (len(runs) + 5 * len(run.orders)) % DECK_SIZE
        mixed = _mixed(len(run.orders) - 1)
        arrange(deck, mixed[turn:] + mixed[:turn])

    def note_card(deck: object, card: object) -> None:
        run = runs[-1]
        run.dealt_from.append(deck)
        key = id(deck)
        run.dealt[key].append(card)
        run.has_dealt_a_shuffled_deck |= key in run.shuffled

    deck_class = bench.lookup("CardClass")
    if isinstance(deck_class, type):
        bench.spy(deck_class, "shuffle_card", note_shuffle)
        bench.spy(deck_class, "deal_card", note_card)


def _spy_on_the_functions(bench: CardBench, runs: list[Run]) -> None:
    """Have each call of deal_hands and of print_cards noted in the latest run."""
    output = bench.guard.output

    def deal(*args: Any, **keywords: Any) -> Any:
        hands = deal_hands(*args, **keywords)
        runs[-1].tables.append([list(hand) for hand in as_hands(hands) or []])
        return hands

    def show(*args: Any, **keywords: Any) -> Any:
        start = len(output.pieces)
        result = print_cards(*args, **keywords)
        hand = faces_if_cards([*args, *keywords.values()][0])
        runs[-1].shown.append(Showing(hand, start, len(output.pieces)))
        return result

    if deal_hands := bench.lookup("deal_hands"):
        bench.substitute("deal_hands", deal)
    if print_cards := bench.lookup("print_cards"):
        bench.substitute("print_cards", show)
