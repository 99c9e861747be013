"""Is a shuffle fair? Compare what many shuffles did with what chance allows."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import sqrt
from operator import sub

# A fair shuffle all but never passes 6 on any of the scores (tests/README.md).
BIAS_SCORE = 6
# A score between this and BIAS_SCORE is unusual for a fair shuffle, but no proof.
SUSPECT_SCORE = 3.5
# With fewer shuffles than this the scores are too lumpy to prove a bias.
FEWEST_TRIALS = 300
# With fewer than this, finding nothing says little: the commonest bias can hide in 1,000.
ENOUGH_TRIALS = 2_000

Order = Sequence[int]


class Tally:
    """Statistics of many shuffles. In each order, item k is the slot that card k started in."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.trials = len(orders)
        size = len(orders[0])
        # counts[before][after] is how often the card from one slot landed in the other.
        landings = [Counter(column) for column in zip(*orders, strict=True)]
        self.counts = [[landed[before] for landed in landings] for before in range(size)]

        # Pearson's statistic for shuffles is size / (size - 1) times a chi-square.
        expected = self.trials / size
        freedom = (size - 1) ** 2
        pearson = sum((count - expected) ** 2 for count in chain(*self.counts)) / expected
        self.position_score = (pearson * (size - 1) / size - freedom) / sqrt(2 * freedom)

        # A cut sends each card anywhere with equal chance, so positions alone would miss it.
        gaps = [list(map(sub, order, order[1:])) for order in orders]
        self.neighbours_kept = sum(row.count(1) + row.count(-1) for row in gaps) / self.trials
        fair_mean = 2 * (size - 1) / size
        # The variance for one shuffle is a little under its mean, which errs towards "fair".
        self.neighbour_score = abs(self.neighbours_kept - fair_mean) / sqrt(fair_mean / self.trials)

        # The eye sees a diagonal long before a sum over every square does.
        self.unmoved = sum(self.counts[slot][slot] for slot in range(size)) / self.trials
        self.unmoved_score = abs(self.unmoved - 1) * sqrt(self.trials)

        self.score = max(self.position_score, self.neighbour_score, self.unmoved_score)
        self.biased = self.trials >= FEWEST_TRIALS and self.score > BIAS_SCORE

    def verdict(self, name: str) -> str:
        """Say whether the shuffle with this name is biased, and give the strongest sign of it."""
        runs = f"{self.trials:,} shuffles"
        if not self.biased:
            if self.trials < ENOUGH_TRIALS or self.score > SUSPECT_SCORE:
                return f"No verdict on {name}: {runs} are too few to tell."
            return f"No bias found in {name}: chance explains all that {runs} show."

        if self.score == self.position_score:
            sign = "some cards land at some indexes too often "
            sign += f"(score {self.score:.0f}; a fair shuffle stays under {BIAS_SCORE})."
        elif self.score == self.neighbour_score:
            sign = f"{self.neighbours_kept:.1f} pairs of neighbours stay together on average. "
            sign += "A fair shuffle keeps about 2."
        else:
            sign = f"{self.unmoved:.2f} cards stay where they were on average. "
            sign += "A fair shuffle leaves 1."
        return f"{name} is biased: over {runs}, {sign}"
