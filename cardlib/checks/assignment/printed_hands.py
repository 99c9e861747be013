"""Read the hands, and the headings over them, in what main() printed.

The rule: a hand is what print_cards was given, and its heading is what was printed just before.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from cardlib.checks.assignment.main_recorder import Hands, Run, Showing
from cardlib.checks.assignment.printed_words import Unclear, suits_in, tokens, unless_debugging
from cardlib.checks.assignment.step4_sort import split_suit
from cardlib.deck import DECK_SIZE
from cardlib.hands import PLAYERS
from cardlib.harness import Fault

_HAND_SIZE = DECK_SIZE // PLAYERS
_SEATS = range(1, PLAYERS + 1)


class Printout:
    """What one run printed. Making it raises a Fault unless a whole deal was shown, sorted."""

    def __init__(self, run: Run, deals: list[Hands], unheard: Collection[object]) -> None:
        self.run = run
        self.deals = deals
        self._texts = [
            "" if code in unheard else unless_debugging(text) for (code, _), text in run.output
        ]
        # The gaps are what it printed before, between and after the hands.
        self.gaps = []
        start = 0
        for showing in run.shown:
            self.gaps.append("".join(self._texts[start : showing.start]))
            start = showing.end
        self.gaps.append("".join(self._texts[start:]))

        # The games are the deals that it showed in full. A program may play several.
        sorted_hands = {frozenset(each.cards) for each in run.shown if self._is_sorted(each)}
        self.games = list(filter(sorted_hands.issuperset, deals))
        if not self.games:
            raise self._why_no_game()

    def _is_sorted(self, showing: Showing) -> bool:
        """Say whether print_cards was given a sorted hand, or one of its lines printed it so."""
        if not split_suit(card.suit for card in showing.cards):
            return True
        by_line = defaultdict[object, list[object]](list)
        for line, text in self.run.output[showing.start : showing.end]:
            by_line[line] += suits_in(text)
        return any(len(set(suits)) > 1 and not split_suit(suits) for suits in by_line.values())

    def _why_no_game(self) -> Fault:
        """Make the fault for a run that did not give print_cards four sorted hands of one deal."""
        shown = {frozenset(each.cards) for each in self.run.shown}
        prints_cards = len(suits_in("".join(self.gaps))) > (_HAND_SIZE if shown else 2)
        pieces = [cards for cards in shown if len(cards) < _HAND_SIZE]
        if prints_cards or len(set().union(*pieces)) == DECK_SIZE:
            saw = "We read only the whole hands that `main` gives to `print_cards`."
            return Unclear(saw, "Give each sorted hand to `print_cards`.", call=self.run.call)

        if any(len(hand) == _HAND_SIZE for hand in shown.difference(*self.deals)):
            return self.run.fault("`main` printed a hand that it did not deal.")
        closest = max(self.deals[::-1], key=lambda hands: len(shown.intersection(hands)))
        for player, hand in enumerate(closest, start=1):
            if hand not in shown:
                return self.run.fault(f"`main` did not print all of Player {player}'s hand.")
        return self.run.fault("`main` printed a hand that was not sorted by suit.")

    def has_right_headings(self) -> bool:
        """Say whether each hand has its player's number above it. A wrong one raises a Fault."""
        seats = {hand: seat for hands in self.games for seat, hand in enumerate(hands, start=1)}
        above = defaultdict[int, list[int]](list)
        below = defaultdict[int, list[int]](list)
        for (cards, start, end), (before, after) in zip(
            self.run.shown, pairwise(self.gaps), strict=True
        ):
            # print_cards may print the heading itself.
            own_heading = re.findall(r"(?i)player.*", "".join(self._texts[start:end]))[:1]
            player = seats.get(frozenset(cards), 0)
            above[player] += players_named(" ".join([before, *own_heading]))
            below[player] += players_named(after)

        wrong = [player for player in _SEATS if player not in above[player]]
        are_below = all(player in below[player] for player in _SEATS)
        if not wrong or are_below or not all(map(above.get, _SEATS)):
            return not wrong
        number = above[wrong[0]][-1]
        raise self.run.fault(f"`main` labels Player {wrong[0]}'s hand with the number {number}.")


def players_named(text: str) -> list[int]:
    """List the numbers in “Player 3”, “player number 3”, “P3” and “hand 3”."""
    words = [word for word in tokens(text) if word not in ("number", "num", "no")]
    titles = ("player", "p", "hand")
    return [number for word, number in pairwise(words) if word in titles and type(number) is int]
