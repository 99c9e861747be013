"""Step 7: main(). The judge watches what gets dealt, and compares that with what is printed."""

import random
import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from cardlib.checks.card_bench import CardBench
from cardlib.checks.step4_sort import split_suit
from cardlib.checks.step5_print import Token, tokens, value_token
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardSuitType, CardType
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.harness.calls import Call
from cardlib.harness.findings import Advice, Exited, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import faces, faces_if_cards
from cardlib.learner.any_deck import as_hands, in_turn, list_name, stored_faces

# Sorted hands show 16 runs of one suit, and a heading may add some. Unsorted ones show about 40.
MOST_SUIT_RUNS = 24
_ORDINAL = re.compile(r"(?:(first|1st)|(second|2nd)|(third|3rd)|(fourth|4th)) player", re.I)
_MIXED = random.Random(0).sample(FRESH_ORDER, DECK_SIZE)


class _Showing(NamedTuple):
    """A hand that print_cards was given, and where its text lies in all that main printed."""

    cards: list[CardType]
    start: int
    end: int


@dataclass
class _Run:
    """What one call of main() did."""

    # Each deck that was shuffled, with the order that its own shuffle gave it.
    shuffled: list[tuple[object, list[CardType]]] = field(default_factory=list)
    dealt: list[Any] = field(default_factory=list)
    dealt_shuffled: bool = False
    deals: list[Any] = field(default_factory=list)
    shown: list[_Showing] = field(default_factory=list)
    hands: list[set[CardType]] = field(default_factory=list)
    call: Call | None = None
    text: str = ""
    has_exited: bool = False

    def fault(self, saw: str, cause: str = "") -> Fault:
        if len(self.deals) > 1:
            saw += f" It called `deal_hands` {len(self.deals)} times."
        if self.has_exited:
            saw += " It ended by calling `exit()`."
        return Fault(saw, cause, call=self.call)


@part("The whole program", 6, needs=["first_player", "print"], defines=["main"])
def main(bench: CardBench) -> None:
    """`main()` makes a deck, shuffles it and deals it. It prints each hand sorted, under its
    player's number, and says which player has the {lead}.
    """
    function, lead = bench.find("main"), bench.rules.lead
    runs: list[_Run] = []
    _listen(bench, runs)
    for _ in range(DECK_SIZE):
        runs.append(run := _Run())
        try:
            bench.call("main", function)
        except Exited:
            run.has_exited = True
        run.call, run.text = bench.guard.latest, bench.guard.printed
        run.hands = _hands(run)
        run.shown = _joined(run)
        if not run.text.strip():
            raise run.fault("`main` printed nothing.")
        _expect_sorted_hands(run)
    is_one_deal = all(run.hands == runs[0].hands for run in runs)
    if is_one_deal and not runs[0].dealt_shuffled:
        cause = "It does not call `shuffle_card` on that deck before it deals."
        raise runs[0].fault("`main` dealt the same hands every time.", cause)
    headed = [_has_right_headings(run) for run in runs]
    _expect_the_leader(runs, lead)
    said = "\n".join(_gaps(runs[0])).lower() if runs[0].shown else ""
    if lead != TWO_OF_CLUBS and str(TWO_OF_CLUBS).lower() in said:
        raise runs[0].fault(f"`main` speaks of the {TWO_OF_CLUBS}, but here the {lead} leads.")
    orders = [[order for _, order in run.shuffled] for run in runs]
    if is_one_deal or (any(orders[0]) and orders.count(orders[0]) == len(runs)):
        raise Advice("`main` deals the same hands every time.")
    if not all(headed):
        raise Advice("`main` does not put a heading such as “Player 1” over each hand.")
    if runs[0].has_exited:
        raise Advice("`main` calls `exit()`, which would stop Run All. Use `return` instead.")


def _listen(bench: CardBench, runs: list[_Run]) -> None:
    """Have the deck and the routines report to the latest run."""
    deal_hands, print_cards = bench.lookup("deal_hands"), bench.lookup("print_cards")

    def note_shuffle(deck: object, _: object) -> None:
        runs[-1].shuffled.append((deck, stored_faces(deck)))
        _stack(deck, len(runs) + 5 * len(runs[-1].shuffled))

    def note_card(deck: object, card: object) -> None:
        runs[-1].dealt.append(card)
        runs[-1].dealt_shuffled = any(deck is shuffled for shuffled, _ in runs[-1].shuffled)

    def deal(*args: Any, **keywords: Any) -> Any:
        hands = deal_hands(*args, **keywords)
        runs[-1].deals.append([list(hand) for hand in as_hands(hands) or []])
        return hands

    def show(*args: Any, **keywords: Any) -> Any:
        start, result = bench.guard.printed_length, print_cards(*args, **keywords)
        hand = faces([*args, *keywords.values()][0])
        runs[-1].shown.append(_Showing(hand, start, bench.guard.printed_length))
        return result

    if isinstance(deck_class := bench.lookup("CardClass"), type):
        bench.spy(deck_class, "shuffle_card", note_shuffle)
        bench.spy(deck_class, "deal_card", note_card)
    if deal_hands:
        bench.substitute("deal_hands", deal)
    if print_cards:
        bench.substitute("print_cards", show)


def _stack(deck: object, turn: int) -> None:
    """Rearrange a shuffled deck. Over 52 turns, each card lies once in each slot."""
    cards = getattr(deck, list_name(deck) or "", None)
    if isinstance(cards, list | deque) and len(cards) == DECK_SIZE:
        by_face = dict(zip(stored_faces(deck), cards, strict=False))
        if len(by_face) == DECK_SIZE:
            cards.clear()
            cards.extend(by_face[_MIXED[(turn + slot) % DECK_SIZE]] for slot in range(DECK_SIZE))


def _hands(run: _Run) -> list[set[CardType]]:
    """The whole deal that main made. Of several, the one that it showed most of."""
    shown = [set(showing.cards) for showing in run.shown]
    deals = run.deals[::-1] or [in_turn(run.dealt[:DECK_SIZE])]
    tables = [[set(faces_if_cards(hand)) for hand in deal] for deal in deals]
    if not (whole := [hands for hands in tables if len(set().union(*hands)) == DECK_SIZE]):
        raise run.fault("`main` did not deal 52 different cards into four hands.")
    return max(whole, key=lambda hands: sum(hand in shown for hand in hands))


def _joined(run: _Run) -> list[_Showing]:
    """A hand may be shown in pieces, such as a suit at a time."""
    joined: list[_Showing] = []
    for showing in (each for each in run.shown if each.cards):
        if joined and len(joined[-1].cards) < DECK_SIZE // PLAYERS:
            both = joined[-1].cards + showing.cards
            if any(hand.issuperset(both) for hand in run.hands) and len(set(both)) == len(both):
                showing = _Showing(both, joined.pop().start, showing.end)
        joined.append(showing)
    return joined


def _expect_sorted_hands(run: _Run) -> None:
    unsorted = "`main` printed a hand that was not sorted."
    if not run.shown:
        if Counter(map(value_token, FRESH_ORDER)) - Counter(tokens(run.text)):
            raise run.fault("`main` did not print all 52 cards.")
        if len(list(groupby(_suits(run.text)))) > MOST_SUIT_RUNS:
            raise run.fault(unsorted)
        return
    for player, hand in enumerate(run.hands, start=1):
        showings = [showing for showing in run.shown if set(showing.cards) == hand]
        if not showings:
            raise run.fault(f"`main` never printed Player {player}'s hand.")
        if all(
            split_suit([card.suit for card in cards]) and split_suit(_suits(run.text[start:end]))
            for cards, start, end in showings
        ):
            raise run.fault(unsorted)


def _has_right_headings(run: _Run) -> bool:
    """False if there are none. Wrong ones are a fault."""
    players = range(1, PLAYERS + 1)
    if not run.shown:
        named = _players_named(run.text)
        if len(named) > PLAYERS and not set(players) <= set(named):
            raise run.fault(f"`main` calls the players {sorted(set(named))}, not 1 to 4.")
        return set(players) <= set(named)
    gaps = list(map(_players_named, _gaps(run)))
    above: dict[int, list[int]] = defaultdict(list)
    below: dict[int, list[int]] = defaultdict(list)
    for at, showing in enumerate(run.shown):
        if (held := set(showing.cards)) in run.hands:
            player = run.hands.index(held) + 1
            first_line = run.text[showing.start : showing.end].strip().partition("\n")[0]
            above[player] += gaps[at] + _players_named(first_line, ["player"])
            below[player] += gaps[at + 1]
    if any(all(player in named[player] for player in players) for named in (above, below)):
        return True
    if all(above[player] for player in players):
        player = next(player for player in players if player not in above[player])
        raise run.fault(f"`main` heads Player {player}'s hand with the number {above[player][-1]}.")
    return False


def _players_named(text: str, titles: Sequence[str] = ("player", "p", "hand")) -> list[int]:
    return [n for word, n in pairwise(_words(text)) if word in titles and isinstance(n, int)]


def _words(text: str) -> list[Token]:
    """Both “the third player” and “player number 3” become “player 3”."""
    text = _ORDINAL.sub(lambda found: f"player {found.lastindex}", text)
    return [word for word in tokens(text) if word not in ("number", "num", "no")]


def _expect_the_leader(runs: list[_Run], lead: CardType) -> None:
    holders = [1 + [lead in hand for hand in run.hands].index(True) for run in runs]
    claims = [_claims(run, lead.suit) for run in runs]

    def misses(shape: object, error: int = 0) -> list[int]:
        return [at for at, holder in enumerate(holders) if claims[at][shape] != {holder + error}]

    shapes = list({shape: None for claim in claims for shape in claim})
    if closest := min(map(misses, shapes), key=len, default=[0]):
        cause = ""
        for error, words in ((1, "high"), (-1, "low")):
            if not all(misses(shape, error) for shape in shapes):
                cause = f"The number that it gives is always 1 too {words}."
        saw = f"Player {holders[closest[0]]} had the {lead}, but `main` did not print "
        raise runs[closest[0]].fault(f"{saw}a line that names just that player, by number.", cause)


def _suits(text: str) -> list[Token]:
    return [token for token in tokens(text) if isinstance(token, CardSuitType)]


def _gaps(run: _Run) -> list[str]:
    """What main printed before, between and after its calls of print_cards."""
    starts = [0, *(showing.end for showing in run.shown)]
    ends = [*(showing.start for showing in run.shown), None]
    return [run.text[start:end] for start, end in zip(starts, ends, strict=True)]


def _claims(run: _Run, suit: CardSuitType) -> dict[object, set[int]]:
    """For each shape of line, the players it names. The announcement names just the holder."""
    claims: dict[object, set[int]] = defaultdict(set)
    latest = 0
    for line in "\n".join(_gaps(run)).splitlines():
        words = _words(line)
        shape = tuple("#" if isinstance(word, int) else word for word in words)
        numbers = [word for word in words if isinstance(word, int)]
        # The shape varies if the line has a player's name in it, so each word is a shape too.
        for key in (shape, *(shape if "player" in words else ())):
            for at, number in enumerate(numbers):
                claims[key, at].add(number)
        # A line may also speak of the player whose heading it stands under.
        if suit in words or not numbers:
            claims[shape, -1].add(latest)
        elif numbers and "player" in words:
            latest = numbers[0]
    return claims
