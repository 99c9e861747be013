"""How often is a fair shuffle called biased?

That is too rare to count. So this works out each score's tail from its limiting distribution,
and tests that against real tallies at the lower scores, which a simulation can reach.
"""

from math import erfc, exp, lgamma, log, sqrt
from multiprocessing import Pool

import numpy as np

from cardlib.checks.assignment.shuffle_stats import BIAS_SCORE, FEWEST_TRIALS, Tally

TALLIES = 20_000


def position_tail(score):
    """Chi-square with 51 x 51 degrees of freedom, by Wilson and Hilferty's cube root."""
    spread = 2 / (9 * 51**2)
    normal = ((1 + score * sqrt(2) / 51) ** (1 / 3) - 1 + spread) / sqrt(spread)
    return erfc(normal / sqrt(2)) / 2


def poisson_tail(score, mean_of_one):
    """Poisson, on both sides of the mean."""
    mean = FEWEST_TRIALS * mean_of_one
    far = [count for count in range(int(3 * mean)) if abs(count - mean) > score * sqrt(mean)]
    return sum(exp(count * log(mean) - mean - lgamma(count + 1)) for count in far)


def scores(seed):
    # The fewest shuffles that get a verdict are where the limits fit worst.
    decks = np.tile(np.arange(52), (FEWEST_TRIALS, 1))
    tally = Tally(np.random.default_rng(seed).permuted(decks, axis=1).tolist())
    return tally.position_score, tally.neighbour_score, tally.unmoved_score


if __name__ == "__main__":
    with Pool() as pool:
        seen = np.array(pool.map(scores, range(TALLIES)))
    print(f"Of {TALLIES:,} fair tallies, those over each score: seen (expected)")
    for score in (2, 3, 4, BIAS_SCORE):
        tails = position_tail(score), poisson_tail(score, 2 * 51 / 52), poisson_tail(score, 1)
        found = zip(
            ("positions", "neighbours", "unmoved"), (seen > score).sum(axis=0), tails, strict=True
        )
        print(score, *(f"{name} {count} ({TALLIES * tail:.4g})" for name, count, tail in found))
    print(f"Chance of a false alarm: {sum(tails):.1e}")
