"""Step 7: main(). The judge compares what gets dealt with what is printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from types import CodeType

from cardlib.checks.assignment.main_recorder import Hands, Run, Showing, other_parts_code, run_main
from cardlib.checks.assignment.step4_sort import split_suit
from cardlib.checks.assignment.step5_print import Token, tokens, value_token
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardSuitType, CardType
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.harness import Advice, Fault, part
from cardlib.harness.output import CodeLine, Piece, joined

# Sorted hands show 16 runs of one suit, and a heading may add some. Unsorted ones show about 40.
FEWEST_SUIT_RUNS, MOST_SUIT_RUNS = 8, 24
# A word this far from a player's number may belong to the same sentence.
NEARBY = 8
_ORDINAL = re.compile(r"(?:(first|1st)|(second|2nd)|(third|3rd)|(fourth|4th)) player", re.I)
_SEATS = range(1, PLAYERS + 1)
_UNSORTED = "`main` printed a hand that was not sorted."


@part("The whole program", marks=6, needs=["first_player", "print"], defines=["main"])
def main(bench: CardBench) -> None:
    """`main()` makes a deck, shuffles it and deals it. It prints each hand sorted, under its
    player's number, and says which player has the {lead}.
    """
    bench.guard.output.listen(unheard := other_parts_code(bench))
    runs = list(run_main(bench))
    try:
        _judge(bench, runs, unheard)
    except Advice:
        raise
    except Fault:
        # Another function may speak for it, as a first_player that announces the leader does.
        if any(piece.line[0] in unheard for piece in runs[0].output):
            with suppress(Fault):
                return _judge(bench, runs, unheard=())
        raise


def _judge(bench: CardBench, runs: list[Run], unheard: Collection[CodeType]) -> None:
    lead, readings = bench.rules.lead, []
    for run in runs:
        bench.guard.start_the_clock_again()
        readings.append(_Reading(run, unheard))
    is_one_deal = all(reading.games == readings[0].games for reading in readings)
    if is_one_deal and not runs[0].has_dealt_a_shuffled_deck:
        cause = "It does not call `shuffle_card` on that deck before it deals."
        raise runs[0].fault("`main` dealt the same hands every time.", cause)
    headed = [reading.has_right_headings() for reading in readings]
    _expect_the_leader(readings, lead)
    if lead != TWO_OF_CLUBS and readings[0].announces(TWO_OF_CLUBS):
        raise runs[0].fault(f"`main` speaks of the {TWO_OF_CLUBS}, but here the {lead} leads.")
    orders = [[order for _, order in run.shuffled] for run in runs]
    has_one_shuffle = is_one_deal or (any(orders[0]) and orders.count(orders[0]) == len(runs))
    if has_one_shuffle and bench.sound("shuffle"):
        raise Advice("`main` deals the same hands every time.")
    if not all(headed):
        raise Advice("`main` does not put a heading such as “Player 1” over each hand.")
    if runs[0].has_exited:
        raise Advice("`main` calls `exit()`, which would stop Run All. Use `return` instead.")


class _Reading:
    """What one run printed. Making it raises a Fault unless a whole deal was shown, sorted."""

    def __init__(self, run: Run, unheard: Collection[CodeType]) -> None:
        self.run = run
        self._output = [
            Piece(line, "" if line[0] in unheard else text) for line, text in run.output
        ]
        if not (deals := run.whole_deals()):
            raise run.fault("`main` did not deal 52 different cards into four hands.")
        if not joined(self._output).strip():
            raise run.fault("`main` printed nothing.")
        self._shown = _whole_hands(run.shown, deals)
        # The deals that it showed in full. A program may play several games.
        self.games = self._games(deals)
        starts = [0, *(showing.end for showing in self._shown)]
        ends = [*(showing.start for showing in self._shown), None]
        # What it printed before, between and after the hands.
        self._gaps = [joined(self._output[a:b]) for a, b in zip(starts, ends, strict=True)]
        self.lines = [_words(line) for gap in self._gaps for line in gap.splitlines()]

    def _games(self, deals: list[Hands]) -> list[Hands]:
        is_sorted: dict[frozenset[CardType], bool] = defaultdict(bool)
        for cards, start, end in self._shown:
            suits = [card.suit for card in cards]
            in_order = not split_suit(suits) or any(
                found and not split_suit(found) for found in _suit_lists(self._output[start:end])
            )
            is_sorted[frozenset(cards)] |= in_order
        if games := [hands for hands in deals if all(is_sorted.get(frozenset(h)) for h in hands)]:
            return games
        fault = self._fault_in_its_own_printing(len(deals))
        if not fault and not self._has_shown_a_deal(deals, is_sorted):
            self._shown = []
            return deals
        closest = max(deals[::-1], key=lambda deal: sum(frozenset(h) in is_sorted for h in deal))
        for player, hand in enumerate(closest, start=1):
            if self.run.shown and frozenset(hand) not in is_sorted:
                raise self.run.fault(f"`main` never printed Player {player}'s hand.")
        raise self.run.fault(_UNSORTED if self.run.shown else fault)

    def _has_shown_a_deal(self, deals: list[Hands], shown: Collection[object]) -> bool:
        return any(all(frozenset(hand) in shown for hand in hands) for hands in deals)

    def _fault_in_its_own_printing(self, deals: int) -> str:
        """For a main that prints the cards without print_cards."""
        inside = {at for _, start, end in self.run.shown for at in range(start, end)}
        own = [piece for at, piece in enumerate(self._output) if at not in inside]
        if Counter(map(value_token, FRESH_ORDER)) - Counter(tokens(joined(own))):
            return "`main` did not print all 52 cards."
        whole, *by_line = (len(list(groupby(suits))) for suits in _suit_lists(own))
        most = MOST_SUIT_RUNS * deals
        if whole > most and not any(FEWEST_SUIT_RUNS <= runs <= most for runs in by_line):
            return _UNSORTED
        return ""

    def has_right_headings(self) -> bool:
        """False if there are none. Wrong ones are a fault."""
        if not self._shown:
            named = players_named(self._gaps[0])
            if len(named) > PLAYERS * len(self.games) and not set(_SEATS) <= set(named):
                raise self.run.fault(f"`main` calls the players {sorted(set(named))}, not 1 to 4.")
            return set(_SEATS) <= set(named)
        seats = {frozenset(hand): n for hands in self.games for n, hand in enumerate(hands, 1)}
        gaps = list(map(players_named, self._gaps))
        above: dict[int, list[int]] = defaultdict(list)
        below: dict[int, list[int]] = defaultdict(list)
        for at, (cards, start, end) in enumerate(self._shown):
            if player := seats.get(frozenset(cards)):
                inside = joined(self._output[start:end]).lower()
                own_heading = re.findall(r"(?m)^.*player.*", inside)[:1]
                above[player] += gaps[at] + players_named("".join(own_heading), ["player"])
                below[player] += gaps[at + 1]
        if any(all(player in named[player] for player in _SEATS) for named in (above, below)):
            return True
        if all(above[player] for player in _SEATS):
            player = next(player for player in _SEATS if player not in above[player])
            saw = f"`main` heads Player {player}'s hand with the number {above[player][-1]}."
            raise self.run.fault(saw)
        return False

    def announces(self, card: CardType) -> bool:
        """Whether a line between the hands names a player, and this card alone."""
        lines = "\n".join(self._gaps).lower().splitlines() if self._shown else []
        naming = [line for line in lines if str(card).lower() in line and "player" in line]
        return any(len(_suits(line)) == 1 for line in naming)


def _whole_hands(shown: list[Showing], deals: list[Hands]) -> list[Showing]:
    """A hand may be shown in pieces, such as a suit at a time."""
    found: list[Showing] = []
    for showing in (each for each in shown if each.cards):
        if found and len(found[-1].cards) < DECK_SIZE // PLAYERS:
            both = found[-1].cards + showing.cards
            fits = any(hand.issuperset(both) for hands in deals for hand in hands)
            if fits and len(set(both)) == len(both):
                showing = Showing(both, found.pop().start, showing.end)
        found.append(showing)
    return found


def _suit_lists(output: list[Piece]) -> Iterator[list[Token]]:
    """The suits in all this output, and then in what each line of code printed.

    A print for debugging has a line of its own, so it cannot spoil the order of another's.
    """
    yield _suits(joined(output))
    by_line: dict[CodeLine, list[Piece]] = defaultdict(list)
    for piece in output:
        by_line[piece.line].append(piece)
    for pieces in by_line.values():
        suits = _suits(joined(pieces))
        yield suits if len(suits) >= DECK_SIZE // PLAYERS else []


def _suits(text: str) -> list[Token]:
    return [token for token in tokens(text) if isinstance(token, CardSuitType)]


def players_named(text: str, titles: Sequence[str] = ("player", "p", "hand")) -> list[int]:
    return [n for word, n in pairwise(_words(text)) if word in titles and isinstance(n, int)]


def _words(text: str) -> list[Token]:
    """Both “the third player” and “player number 3” become “player 3”."""
    if "player" in text.lower():
        text = _ORDINAL.sub(lambda found: f"player {found.lastindex}", text)
    return [word for word in tokens(text) if word not in ("number", "num", "no")]


def _expect_the_leader(readings: list[_Reading], lead: CardType) -> None:
    """Some kind of line must name the holder in every run: of each game, or always of the same."""
    holders = [
        [1 + [lead in hand for hand in hands].index(True) for hands in reading.games]
        for reading in readings
    ]
    claims = [_claims(reading.lines, lead.suit) for reading in readings]

    def right_lines(at: int, error: int) -> set[object]:
        players = [holder + error for holder in holders[at]]
        answers = {"each": set(players), "first": {players[0]}, "last": {players[-1]}}
        said = claims[at].items()
        return {(kind, game) for kind, named in said for game in answers if named == answers[game]}

    def first_miss(error: int) -> int | None:
        always_right = right_lines(0, error)
        for at in range(len(readings)):
            if not (always_right := always_right & right_lines(at, error)):
                return at
        return None

    if (at := first_miss(0)) is not None:
        cause = ""
        for error, words in ((1, "high"), (-1, "low")):
            if first_miss(error) is None:
                cause = f"The number that it gives is always 1 too {words}."
        saw = f"Player {holders[at][-1]} had the {lead}, but `main` did not print a line that "
        raise readings[at].run.fault(f"{saw}names just that player, by number.", cause)


def _claims(lines: list[list[Token]], suit: CardSuitType) -> dict[object, set[int]]:
    """For each kind of line, the players that it names."""
    claims: dict[object, set[int]] = defaultdict(set)
    latest = 0
    for words in lines:
        shape = " ".join("#" if isinstance(word, int) else str(word) for word in words)
        numbers = {at: word for at, word in enumerate(words) if isinstance(word, int)}
        is_about_a_player = "player" in words
        for at, number in numbers.items():
            claims[shape, at].add(number)
            # The shape varies if the line has a name in it, so each word nearby is a kind too.
            if is_about_a_player and number <= PLAYERS + 1:
                for near in range(max(at - NEARBY, 0), min(at + NEARBY, len(words))):
                    if near not in numbers:
                        claims["near", words[near], near - at].add(number)
        # A line may also speak of the player whose heading it stands under.
        if suit in words or not numbers:
            claims[shape, -1].add(latest)
        elif is_about_a_player:
            latest = next(iter(numbers.values()))
    return claims
