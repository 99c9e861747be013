"""Run main(), and note what it shuffles, deals, shows and says."""

import inspect
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import arrange, stored_faces
from cardlib.checks.hand_reader import as_hands, faces_if_cards, in_turn
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.harness import Call, Fault
from cardlib.harness.faults import Exited
from cardlib.harness.output import Piece
from cardlib.harness.ownership import own_methods
from cardlib.harness.time_limits import repeat

_MIXED = random.Random(0).sample(FRESH_ORDER, DECK_SIZE)

Hands = list[set[CardType]]


class Showing(NamedTuple):
    """Cards that print_cards was given, and which pieces of the output it printed."""

    cards: list[CardType]
    start: int
    end: int


@dataclass
class Run:
    """What one call of main() did."""

    # Each deck that was shuffled, with the order that its own shuffle gave it.
    shuffled: list[tuple[object, list[CardType]]] = field(default_factory=list)
    # By the id of the deck, which is kept alive in `decks`.
    dealt: dict[int, list[Any]] = field(default_factory=lambda: defaultdict(list))
    decks: list[object] = field(default_factory=list)
    has_dealt_a_shuffled_deck: bool = False
    # What each call of deal_hands returned.
    tables: list[Any] = field(default_factory=list)
    shown: list[Showing] = field(default_factory=list)
    output: list[Piece] = field(default_factory=list)
    call: Call | None = None
    has_exited: bool = False

    def whole_deals(self) -> list[Hands]:
        tables = self.tables or [
            in_turn(cards[start : start + DECK_SIZE])
            for cards in self.dealt.values()
            for start in range(0, len(cards), DECK_SIZE)
        ]
        deals = [[set(faces_if_cards(hand)) for hand in table] for table in tables]
        return [hands for hands in deals if len(set().union(*hands)) == DECK_SIZE]

    def fault(self, saw: str, cause: str = "") -> Fault:
        if len(self.tables) > 1:
            saw += f" It called `deal_hands` {len(self.tables)} times."
        if self.has_exited:
            saw += " It ended by calling `exit()`."
        return Fault(saw, cause, call=self.call)


def run_main(bench: CardBench) -> Iterator[Run]:
    """Up to 52 runs. Over those, each card lies once in each slot of the shuffled deck."""
    function, runs = bench.find("main"), list[Run]()
    _spy(bench, runs)

    def run_once() -> Run:
        runs.append(run := Run())
        try:
            bench.call("main", function)
        except Exited:
            run.has_exited = True
        run.call, run.output = bench.guard.latest, bench.guard.output.pieces
        return run

    return repeat(run_once, DECK_SIZE, seconds=3)


def other_parts_code(bench: CardBench) -> set[CodeType]:
    """The functions whose job is not to print. What they print is not what main says."""
    functions = list(map(bench.lookup, ("deal_hands", "sort_cards", "first_player")))
    functions += own_methods(bench.lookup("CardType")) + own_methods(bench.lookup("CardClass"))
    return {each.__code__ for each in functions if inspect.isfunction(each)}


def _spy(bench: CardBench, runs: list[Run]) -> None:
    """Have the deck and the routines report to the latest run."""
    deal_hands, print_cards = bench.lookup("deal_hands"), bench.lookup("print_cards")
    output = bench.guard.output

    def note_shuffle(deck: object, _: object) -> None:
        runs[-1].shuffled.append((deck, stored_faces(deck)))
        turn = (len(runs) + 5 * len(runs[-1].shuffled)) % DECK_SIZE
        arrange(deck, _MIXED[turn:] + _MIXED[:turn])

    def note_card(deck: object, card: object) -> None:
        run = runs[-1]
        run.dealt[id(deck)].append(card)
        run.decks.append(deck)
        if not run.has_dealt_a_shuffled_deck:
            run.has_dealt_a_shuffled_deck = any(deck is each for each, _ in run.shuffled)

    def deal(*args: Any, **keywords: Any) -> Any:
        hands = deal_hands(*args, **keywords)
        runs[-1].tables.append([list(hand) for hand in as_hands(hands) or []])
        return hands

    def show(*args: Any, **keywords: Any) -> Any:
        start, result = len(output.pieces), print_cards(*args, **keywords)
        hand = faces_if_cards([*args, *keywords.values()][0])
        runs[-1].shown.append(Showing(hand, start, len(output.pieces)))
        return result

    if isinstance(deck_class := bench.lookup("CardClass"), type):
        bench.spy(deck_class, "shuffle_card", note_shuffle)
        bench.spy(deck_class, "deal_card", note_card)
    if deal_hands:
        bench.substitute("deal_hands", deal)
    if print_cards:
        bench.substitute("print_cards", show)
