"""Is a shuffle fair? Repeat it, and compare what happens with what chance allows."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import Any

from cardlib.deck import DECK_SIZE
from cardlib.learner.cards import difference
from cardlib.learner.decks import deal_all, identify_all, is_stub, new_deck, use
from cardlib.learner.faults import Fault, NotStarted, describe
from cardlib.learner.guard import Guard
from cardlib.learner.snapshot import on_trial

# A fair shuffle passes 6 on either score about once in 100 million tallies (tests/README.md).
BIAS_SCORE = 6
# With fewer shuffles than this the scores are too lumpy for that promise to hold.
FEWEST_TRIALS = 300

Order = Sequence[int]


class Tally:
    """Statistics of many shuffles. In each order, item k is the slot that card k started in."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.trials, size = len(orders), len(orders[0])
        self.counts = [[0] * size for _ in range(size)]
        neighbours = 0
        for order in orders:
            for after, before in enumerate(order):
                self.counts[before][after] += 1
            neighbours += sum([1 for left, right in pairwise(order) if abs(left - right) == 1])

        # Pearson's statistic for shuffles is size / (size - 1) times a chi-square.
        expected, freedom = self.trials / size, (size - 1) ** 2
        pearson = sum((count - expected) ** 2 for row in self.counts for count in row) / expected
        self.position_score = (pearson * (size - 1) / size - freedom) / sqrt(2 * freedom)

        # A cut sends each card anywhere with equal chance, so positions alone would miss it.
        self.neighbours_kept = neighbours / self.trials
        fair_mean = 2 * (size - 1) / size
        # The variance for one shuffle is a little under its mean, which errs towards "fair".
        self.neighbour_score = (self.neighbours_kept - fair_mean) / sqrt(fair_mean / self.trials)

    @property
    def biased(self) -> bool:
        worst = max(self.position_score, abs(self.neighbour_score))
        return self.trials >= FEWEST_TRIALS and worst > BIAS_SCORE

    @property
    def verdict(self) -> str:
        runs = f"{self.trials:,} shuffles"
        if self.trials < FEWEST_TRIALS:
            return f"No verdict: this shuffle is so slow that there was time for only {runs}."
        if not self.biased:
            return f"Looks fair: {runs} show nothing that chance would not explain."
        if self.position_score > abs(self.neighbour_score):
            return (
                f"This shuffle is biased: over {runs}, some cards land in some slots too often "
                f"(score {self.position_score:.0f}; a fair shuffle stays under {BIAS_SCORE})."
            )
        return (
            f"This shuffle is biased: over {runs}, {self.neighbours_kept:.1f} pairs of neighbours "
            "stay together on average. A fair shuffle keeps about 2."
        )


def repeat(shuffle_once: Callable[[], Order], trials: int, seconds: float) -> Iterator[Order]:
    """Shuffle `trials` times; a slow shuffle is run at least three times, then as time allows."""
    deadline = time.process_time() + seconds
    for done in range(trials):
        if done >= 3 and time.process_time() > deadline:
            return
        yield shuffle_once()


def measure(shuffle: Callable[..., Any], trials: int) -> Tally:
    """Tally a deck class, or a function that shuffles a list. Raises Fault if it is broken."""
    with on_trial(shuffle, seed=0) as guard:
        if isinstance(shuffle, type):
            shuffle_once = _deck_shuffler(guard, shuffle)
        else:
            shuffle_once = _list_shuffler(guard, shuffle)
        return Tally(list(repeat(shuffle_once, trials, seconds=10)))


def dealt_cards(guard: Guard, deck: object, when: str) -> list[Any]:
    """Deal a learner's whole deck, which must give each of the 52 cards once."""
    cards = deal_all(guard, deck)
    if wrong := difference(identify_all(cards, "`deal_card` returned")):
        raise Fault(f"Dealing 52 cards from {when} deck did not give each card once. {wrong}")
    return cards


def _deck_shuffler(guard: Guard, deck_class: type) -> Callable[[], Order]:
    fresh = identify_all(dealt_cards(guard, new_deck(guard, deck_class), "a new"), "")
    slots = {id(card): slot for slot, card in enumerate(reversed(fresh))}

    def shuffle_once() -> Order:
        deck = new_deck(guard, deck_class)
        use(guard, deck, "shuffle_card")
        cards = identify_all(deal_all(guard, deck), "After a shuffle, `deal_card` returned")
        order = [slots[id(card)] for card in reversed(cards)]
        if len(set(order)) != DECK_SIZE:
            raise Fault(f"The shuffle changed which cards are in the deck. {difference(cards)}")
        return order

    return shuffle_once


def _list_shuffler(guard: Guard, shuffle: Callable[..., Any]) -> Callable[[], Order]:
    name = getattr(shuffle, "__name__", "the shuffle")
    slots = list(range(DECK_SIZE))
    if is_stub(shuffle):
        raise NotStarted(f"`{name}` is not written yet.")

    def shuffle_once() -> Order:
        cards = slots.copy()
        returned = guard.call(name, shuffle, cards)
        order = cards if returned is None else returned
        if not isinstance(order, list):
            raise Fault(f"`{name}` returned {describe(order)}.", "Return a list, or nothing.")
        if len(order) != DECK_SIZE or guard.call(name, set, order) != set(slots):
            raise Fault(f"`{name}` lost or repeated a card.", "A swap must move both cards.")
        return order

    return shuffle_once
