"""Read who leads in what main() printed.

Students word this in any way. So we sort the printed numbers by their position, such as "the
second word of a line of this shape", and look for a position that is right in every run.
"""

from collections import defaultdict
from itertools import product

from cardlib.checks.assignment.printed_hands import Printout
from cardlib.deck import CardType
from cardlib.hands import PLAYERS

# A word this far from a player's number may belong to the same sentence.
NEARBY = 8


def expect_the_leader(printouts: list[Printout], lead: CardType) -> None:
    """Raise a Fault unless some position names the holder of the lead card in every run."""
    numbers = [_numbers_by_position(printout, lead) for printout in printouts]
    holders = []  # for each run, the player who held the card in each game
    for printout in printouts:
        holders.append([[lead in hand for hand in game].index(True) + 1 for game in printout.games])

    def is_named(error: int) -> bool:
        """Say whether some position gives the holder plus `error`, in every run."""
        # Where a run has several games, a position may speak of each, or always of the same one.
        candidates = list(product(numbers[0], ("each", "first", "last")))
        for run, found in enumerate(numbers):
            players = [player + error for player in holders[run]]
            answers = {"each": set(players), "first": {players[0]}, "last": {players[-1]}}
            candidates = [(at, games) for at, games in candidates if found[at] == answers[games]]
        return bool(candidates)

    if is_named(0):
        return

    cause = ""
    for error, direction in ((1, "high"), (-1, "low")):
        if is_named(error):
            cause = f"The number that it gives is always 1 too {direction}."

    miss = _clearest_miss(numbers, holders)
    deal = "this deal" if len(holders[miss]) == 1 else "the last deal"
    saw = f"In {deal}, Player {holders[miss][-1]} has the {lead}. "
    saw += "`main` should say so, with that player's number and no other."
    raise printouts[miss].run.fault(saw, cause)


def _clearest_miss(numbers: list[dict[object, set[int]]], holders: list[list[int]]) -> int:
    """Choose the run to show: the one that does least to single out the holder."""

    def mentions(run: int) -> tuple[int, int]:
        """Count the positions that give just this run's holder: beyond the usual, and in all."""
        holder = {holders[run][-1]}
        counts = [list(found.values()).count(holder) for found in numbers]
        # Some numbers are printed in every run, as the 2 of “2 of Clubs” is.
        return counts[run] - min(counts), counts[run]

    return min(range(len(numbers)), key=mentions)


def _numbers_by_position(printout: Printout, lead: CardType) -> dict[object, set[int]]:
    """Collect the numbers that were printed in each position. Any other gives an empty set."""
    found: dict[object, set[int]] = defaultdict(set)
    heading = 0
    for words in printout.lines:
        # A line's shape is its words, with the numbers blanked out.
        shape = " ".join("#" if isinstance(word, int) else str(word) for word in words)
        numbers = {at: word for at, word in enumerate(words) if isinstance(word, int)}
        is_about_a_player = "player" in words

        for at, number in numbers.items():
            found[shape, at].add(number)
            # The shape varies if the line has a name in it, so go by each word nearby as well.
            if is_about_a_player and number <= PLAYERS + 1:
                for near in range(max(at - NEARBY, 0), min(at + NEARBY, len(words))):
                    if near not in numbers:
                        found["near", words[near], near - at].add(number)

        # A line may also speak of the player whose heading it stands under.
        if lead.suit in words or not numbers:
            found[shape, "heading"].add(heading)
        elif is_about_a_player:
            heading = numbers[min(numbers)]
    return found
