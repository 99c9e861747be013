"""Read the hands, and the headings over them, in what main() printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import chain, pairwise

from cardlib.checks.assignment.main_recorder import Hands, Run, Showing
from cardlib.checks.assignment.printed_words import Token, tokens, value_token
from cardlib.checks.assignment.step4_sort import split_suit, suit_runs
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardSuitType, CardType
from cardlib.hands import PLAYERS
from cardlib.harness import Fault
from cardlib.harness.output import Piece, joined

# Sorted hands show 16 runs of one suit, and a heading may add some. Unsorted ones show about 40.
FEWEST_SUIT_RUNS = 8
MOST_SUIT_RUNS = 24
_HAND_SIZE = DECK_SIZE // PLAYERS
_SEATS = range(1, PLAYERS + 1)
_ORDINAL = re.compile(r"(?:(first|1st)|(second|2nd)|(third|3rd)|(fourth|4th)) player", re.I)
_UNSORTED = "`main` printed a hand that was not sorted by suit."


class Printout:
    """What one run printed. Making it raises a Fault unless a whole deal was shown, sorted."""

    def __init__(self, run: Run, unheard: Collection[object]) -> None:
        self.run = run
        self._output = [
            Piece(line, "" if line[0] in unheard else text) for line, text in run.output
        ]
        deals = run.whole_deals()
        self.deals = deals
        if not deals:
            raise run.fault("`main` did not deal 52 different cards into four hands.")
        if not joined(self._output).strip():
            raise run.fault("`main` printed nothing.")

        # The games are the deals that it showed in full. A program may play several.
        self._shown = _whole_hands(run.shown, deals)
        sorted_hands = {frozenset(each.cards) for each in self._shown if self._is_sorted(each)}
        self.games = list(filter(sorted_hands.issuperset, deals))
        if not self.games:
            self._expect_main_to_print_them(deals)
            self.games = deals
            self._shown = []

        # The gaps are what it printed before, between and after the hands.
        self._gaps = []
        start = 0
        for showing in self._shown:
            self._gaps.append(joined(self._output[start : showing.start]))
            start = showing.end
        self._gaps.append(joined(self._output[start:]))
        self.text = "\n".join(self._gaps).lower()
        self.lines = list(map(_words, chain(*map(str.splitlines, self._gaps))))

    def _is_sorted(self, showing: Showing) -> bool:
        """Say whether print_cards was given a sorted hand, or sorted it as it printed."""
        if not split_suit(card.suit for card in showing.cards):
            return True
        printed = self._output[showing.start : showing.end]
        return any(suits and not split_suit(suits) for suits in _suit_lists(printed))

    def _expect_main_to_print_them(self, deals: list[Hands]) -> None:
        """Raise a Fault unless main printed the sorted hands itself, in place of print_cards."""
        shown = {frozenset(each.cards) for each in self._shown}
        mistake = self._mistake_outside_print_cards(len(deals))
        if not mistake and not any(map(shown.issuperset, deals)):
            return
        if not self.run.shown:
            raise self.run.fault(mistake)

        closest = max(deals[::-1], key=lambda hands: sum(hand in shown for hand in hands))
        for player, hand in enumerate(closest, start=1):
            if hand not in shown:
                raise self.run.fault(f"`main` did not print all of Player {player}'s hand.")
        raise self.run.fault(_UNSORTED)

    def _mistake_outside_print_cards(self, deal_count: int) -> str:
        """Say why the rest of the output is not 52 sorted cards, or give "" if it is."""
        inside = set(chain(*(range(start, end) for _, start, end in self.run.shown)))
        outside = [piece for at, piece in enumerate(self._output) if at not in inside]
        if Counter(map(value_token, FRESH_ORDER)) - Counter(tokens(joined(outside))):
            return "`main` did not print all 52 cards, with names for Jack, Queen, King and Ace."

        in_all, *by_line = (len(suit_runs(suits)) for suits in _suit_lists(outside))
        most = MOST_SUIT_RUNS * deal_count
        if in_all > most and not any(FEWEST_SUIT_RUNS <= runs <= most for runs in by_line):
            return _UNSORTED
        return ""

    def has_right_headings(self) -> bool:
        """Say whether the hands have their players' numbers. Wrong numbers raise a Fault."""
        if self._shown:
            return self._has_a_number_by_each_hand()

        # We cannot tell where each hand begins, so it is enough to name every player.
        named = players_named(self._gaps[0])
        names_all = set(named).issuperset(_SEATS)
        if not names_all and len(named) > PLAYERS * len(self.games):
            saw = f"`main` calls the players {sorted(set(named))}, not 1 to 4."
            raise self._wrong_heading(saw, set(named).difference(_SEATS))
        return names_all

    def _has_a_number_by_each_hand(self) -> bool:
        """Say whether each hand has its number above it, or each below."""
        seats = {}
        for hands in self.games:
            for seat, hand in enumerate(hands, start=1):
                seats[hand] = seat

        gaps = list(map(players_named, self._gaps))
        above = defaultdict[int, list[int]](list)
        below = defaultdict[int, list[int]](list)
        for at, (cards, start, end) in enumerate(self._shown):
            if player := seats.get(frozenset(cards)):
                # print_cards may print the heading itself.
                inside = joined(self._output[start:end]).lower()
                own_heading = re.findall(r"(?m)^.*player.*", inside)[:1]
                above[player] += gaps[at] + players_named("".join(own_heading), ["player"])
                below[player] += gaps[at + 1]

        wrong = [player for player in _SEATS if player not in above[player]]
        if not wrong or all(player in below[player] for player in _SEATS):
            return True
        if all(map(above.get, _SEATS)):
            saw = f"`main` labels Player {wrong[0]}'s hand with the number {above[wrong[0]][-1]}."
            raise self._wrong_heading(saw, {above[wrong[0]][-1]})
        return False

    def _wrong_heading(self, saw: str, numbers: set[int]) -> Fault:
        """Make a fault whose replay opens at the first line that names one of these players."""
        fault = self.run.fault(saw)
        lines = joined(self._output).splitlines()
        naming = (line for line in lines if numbers.intersection(players_named(line)))
        fault.wrong_output = next(naming, "")
        return fault

    def announces(self, card: CardType) -> bool:
        """Say whether a line between the hands names a player, and this card alone."""
        lines = self.text.splitlines() if self._shown else []
        naming = [line for line in lines if str(card).lower() in line and "player" in line]
        return any(len(_suits(line)) == 1 for line in naming)


def _whole_hands(shown: list[Showing], deals: list[Hands]) -> list[Showing]:
    """Join the pieces of any hand that was shown bit by bit, such as a suit at a time."""
    found: list[Showing] = []
    for showing in shown:
        if not showing.cards:
            continue
        if found and len(found[-1].cards) < _HAND_SIZE:
            both = found[-1].cards + showing.cards
            fits = any(hand.issuperset(both) for hand in chain(*deals))
            if fits and len(set(both)) == len(both):
                showing = Showing(both, found.pop().start, showing.end)
        found.append(showing)
    return found


def _suit_lists(output: list[Piece]) -> list[list[Token]]:
    """List the suits in all this output, and then those from each line of code that printed a hand.

    A print for debugging has a line of its own, so it cannot spoil the order of another's.
    """
    by_line = defaultdict(list)
    for piece in output:
        by_line[piece.line].append(piece)
    in_all, *lists = (_suits(joined(pieces)) for pieces in (output, *by_line.values()))
    return [in_all] + [suits for suits in lists if len(suits) >= _HAND_SIZE]


def _suits(text: str) -> list[Token]:
    return [token for token in tokens(text) if isinstance(token, CardSuitType)]


def players_named(text: str, titles: Collection[str] = ("player", "p", "hand")) -> list[int]:
    """List the numbers that follow one of these titles, as in “Player 3”."""
    return [n for word, n in pairwise(_words(text)) if word in titles and isinstance(n, int)]


def _words(text: str) -> list[Token]:
    """Split a text into tokens. Both “the third player” and “player number 3” give “player 3”."""
    if "player" in text.lower():
        text = _ORDINAL.sub(lambda found: f"player {found.lastindex}", text)
    return [word for word in tokens(text) if word not in ("number", "num", "no")]
