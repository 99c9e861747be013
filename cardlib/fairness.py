"""Is a shuffle fair? Repeat it, and compare what happens with what chance allows."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import sqrt
from operator import sub
from typing import Any, TypeVar

from cardlib.deck import FRESH_ORDER, CardType
from cardlib.harness.calls import describe
from cardlib.harness.findings import Fault, NotStarted
from cardlib.harness.guard import Guard
from cardlib.harness.origin import is_stub
from cardlib.learner.any_card import difference, faces, identify_all
from cardlib.learner.any_deck import deal_all, is_whole, new_deck, shuffle_deck

# A fair shuffle all but never passes 6 on any of the scores (tests/README.md).
BIAS_SCORE = 6
# A score between this and BIAS_SCORE is unusual for a fair shuffle, but no proof.
SUSPECT_SCORE = 3.5
# With fewer shuffles than this the scores are too lumpy to prove a bias.
FEWEST_TRIALS = 300
# With fewer than this, finding nothing says little: the commonest bias can hide in 1,000.
ENOUGH_TRIALS = 2_000

Order = Sequence[int]
Outcome = TypeVar("Outcome")


class Tally:
    """Statistics of many shuffles. In each order, item k is the slot that card k started in."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.trials, size = len(orders), len(orders[0])
        landings = [Counter(column) for column in zip(*orders, strict=True)]
        self.counts = [[landed[before] for landed in landings] for before in range(size)]
        gaps = [list(map(sub, order, order[1:])) for order in orders]
        neighbours = sum(row.count(1) + row.count(-1) for row in gaps)

        # Pearson's statistic for shuffles is size / (size - 1) times a chi-square.
        expected, freedom = self.trials / size, (size - 1) ** 2
        pearson = sum((count - expected) ** 2 for row in self.counts for count in row) / expected
        self.position_score = (pearson * (size - 1) / size - freedom) / sqrt(2 * freedom)

        # A cut sends each card anywhere with equal chance, so positions alone would miss it.
        self.neighbours_kept = neighbours / self.trials
        fair_mean = 2 * (size - 1) / size
        # The variance for one shuffle is a little under its mean, which errs towards "fair".
        self.neighbour_score = abs(self.neighbours_kept - fair_mean) / sqrt(fair_mean / self.trials)

        # The eye sees a diagonal long before a sum over every square does.
        self.unmoved = sum(self.counts[slot][slot] for slot in range(size)) / self.trials
        self.unmoved_score = abs(self.unmoved - 1) * sqrt(self.trials)

    @property
    def score(self) -> float:
        return max(self.position_score, self.neighbour_score, self.unmoved_score)

    @property
    def biased(self) -> bool:
        return self.trials >= FEWEST_TRIALS and self.score > BIAS_SCORE

    def verdict(self, name: str) -> str:
        runs = f"{self.trials:,} shuffles"
        if not self.biased:
            if self.trials < ENOUGH_TRIALS or self.score > SUSPECT_SCORE:
                return f"No verdict on {name}: {runs} are too few to tell."
            return f"No bias found in {name}: chance explains all that {runs} show."
        if self.score == self.position_score:
            sign = "some cards land in some slots too often "
            sign += f"(score {self.score:.0f}; a fair shuffle stays under {BIAS_SCORE})."
        elif self.score == self.neighbour_score:
            sign = f"{self.neighbours_kept:.1f} pairs of neighbours stay together on average. "
            sign += "A fair shuffle keeps about 2."
        else:
            sign = f"{self.unmoved:.2f} cards stay in their slots on average. "
            sign += "A fair shuffle leaves 1."
        return f"{name} is biased: over {runs}, {sign}"


def repeat(once: Callable[[], Outcome], trials: int, seconds: float) -> Iterator[Outcome]:
    """Do it `trials` times or, if it is slow, five times and then as time allows."""
    deadline = time.process_time() + seconds
    for done in range(trials):
        if done >= 5 and time.process_time() > deadline:
            return
        yield once()


def measure(shuffle: Callable[..., Any], trials: int) -> Tally:
    """Tally a deck class, or a function that shuffles a list. Raises Fault if it is broken."""
    with Guard().on() as guard:
        guard.protect(shuffle)
        if isinstance(shuffle, type):
            fresh = dealt_cards(guard, new_deck(guard, shuffle), "a new")[::-1]
            shuffled = partial(_shuffled_deck, guard, shuffle)
        else:
            fresh, shuffled = list(FRESH_ORDER), partial(_shuffled_list, guard, shuffle)
        slots = {id(card): slot for slot, card in enumerate(faces(fresh))}
        return Tally(list(repeat(lambda: [slots[id(c)] for c in shuffled()], trials, seconds=10)))


def dealt_cards(guard: Guard, deck: object, when: str) -> list[Any]:
    """Deal a learner's whole deck, which must give each of the 52 cards once."""
    cards = deal_all(guard, deck)
    saw = f"Dealing 52 cards from {when} deck did not give each card once."
    _whole(identify_all(cards, "`deal_card` returned"), saw)
    return cards


def _shuffled_deck(guard: Guard, deck_class: type) -> list[CardType]:
    shuffle_deck(guard, deck := new_deck(guard, deck_class))
    cards = identify_all(deal_all(guard, deck), "After a shuffle, `deal_card` returned")
    return _whole(cards, "The shuffle changed which cards are in the deck.")[::-1]


def _shuffled_list(guard: Guard, shuffle: Callable[..., Any]) -> list[CardType]:
    name, cards = getattr(shuffle, "__name__", "the shuffle"), list(FRESH_ORDER)
    if is_stub(shuffle):
        raise NotStarted(f"`{name}` is not written yet.")
    returned = guard.call(name, shuffle, cards)
    if not isinstance(cards := cards if returned is None else returned, list):
        raise Fault(f"`{name}` returned {describe(cards)}, and not a list or nothing.")
    cards = identify_all(cards, f"After `{name}`, the list holds")
    return _whole(cards, f"`{name}` changed which cards are in the list.")


def _whole(cards: list[CardType], otherwise: str) -> list[CardType]:
    if not is_whole(cards):
        raise Fault(f"{otherwise} {difference(cards)}")
    return cards
