"""The judge for main(). It watches what gets dealt, and compares that with what is printed."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from cardlib.checks import standins
from cardlib.checks.bench import Bench
from cardlib.checks.hands import split_suit, working_deck_class
from cardlib.checks.printing import Token, tokens, value_token
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardSuitType, CardType
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.learner.cards import identify
from cardlib.learner.faults import Advice, Fault

# With this many deals, one player holds the 2 of Clubs in all of them once in 4 million checks.
RUNS = 12
# Sorted hands show 16 runs of one suit, and a heading may add some. Unsorted ones show about 40.
MOST_SUIT_RUNS = 24
_ROUTINES = {
    "deal_hands": "deal_hands",
    "sort": "sort_cards",
    "print": "print_cards",
    "first_player": "first_player",
}


@dataclass
class _Run:
    """What one call of main() did."""

    shuffled: list[object] = field(default_factory=list)
    dealt: list[Any] = field(default_factory=list)
    dealt_shuffled: bool = False
    hands: list[set[CardType]] = field(default_factory=list)
    # Each hand given to print_cards, and what that printed.
    shown: list[tuple[list[CardType], str]] = field(default_factory=list)
    text: str = ""


def judge_main(bench: Bench) -> None:
    main = bench.find("main")
    deck_class = working_deck_class(bench)
    runs: list[_Run] = []

    def note_card(deck: object, card: object) -> None:
        runs[-1].dealt.append(card)
        runs[-1].dealt_shuffled = any(deck is shuffled for shuffled in runs[-1].shuffled)

    bench.spy(deck_class, "shuffle_card", lambda deck, _: runs[-1].shuffled.append(deck))
    bench.spy(deck_class, "deal_card", note_card)

    def attempt(routines: dict[str, Any]) -> None:
        runs.clear()
        for name, routine in (routines | _watched(bench, routines, runs)).items():
            bench.substitute(name, routine)
        for _ in range(RUNS):
            runs.append(run := _Run())
            bench.call("main", main)
            run.text = bench.guard.printed
            _expect_a_deal(run)
        _judge_runs(runs)

    own = {name: bench.lookup(name) for name in _ROUTINES.values()}
    broken = [name for part, name in _ROUTINES.items() if not bench.sound(part)]
    try:
        attempt(own | {name: getattr(standins, name) for name in broken})
    except Fault as fault:
        # main may make up for a routine's fault, as by adding 1 to a count from 0.
        if not broken or fault.status != "failed":
            raise
        try:
            attempt(own)
        except Fault:
            raise fault from None


def _watched(
    bench: Bench, routines: dict[str, Any], runs: list[_Run]
) -> dict[str, Callable[..., Any]]:
    def deal_hands(*args: Any, **keywords: Any) -> Any:
        hands = routines["deal_hands"](*args, **keywords)
        seats = hands.values() if isinstance(hands, dict) else hands
        runs[-1].hands = [set(map(identify, hand)) for hand in seats]
        return hands

    def print_cards(*args: Any, **keywords: Any) -> Any:
        start = len(bench.guard.printed)
        result = routines["print_cards"](*args, **keywords)
        hand = [*args, *keywords.values()][0]
        runs[-1].shown.append((list(map(identify, hand)), bench.guard.printed[start:]))
        return result

    return {"deal_hands": deal_hands, "print_cards": print_cards}


def _expect_a_deal(run: _Run) -> None:
    if not run.hands and len(run.dealt) >= DECK_SIZE:
        cards = list(map(identify, run.dealt[:DECK_SIZE]))
        run.hands = [set(cards[seat::PLAYERS]) for seat in range(PLAYERS)]
    if not any(TWO_OF_CLUBS in hand for hand in run.hands):
        raise Fault("`main` did not deal a deck.", "It must make its own, and call `deal_hands`.")
    if not run.text.strip():
        raise Fault("`main` printed nothing.", "It shows its results with `print`.")


def _judge_runs(runs: list[_Run]) -> None:
    is_one_deal = all(run.hands == runs[0].hands for run in runs)
    if is_one_deal and not runs[0].dealt_shuffled:
        raise Fault(
            f"We ran `main` {RUNS} times, and it dealt the same unshuffled deck each time.",
            "Is `shuffle_card()` called, with its brackets, before the deal?",
        )
    for run in runs:
        _expect_sorted_hands(run)
    headings = [{n for word, n in pairwise(tokens(run.text)) if word == "player"} for run in runs]
    for first in (0, 2):
        if all(numbers.issuperset(range(first, first + PLAYERS)) for numbers in headings):
            raise Fault(
                f"`main` calls the players {first} to {first + 3}, not 1 to 4.",
                "Lists count from 0, but players count from 1.",
            )
    holders = [1 + [TWO_OF_CLUBS in hand for hand in run.hands].index(True) for run in runs]
    claims = [_claims(run) for run in runs]
    if not any(
        all(claim[shape] == {holder} for claim, holder in zip(claims, holders, strict=True))
        for shape in list(claims[0])
    ):
        raise Fault(
            f"We ran `main` {RUNS} times, and it did not always name the player with the 2 of "
            "Clubs.",
            "Print the number from `first_player(hands)` as it is: it already counts from 1.",
        )
    if is_one_deal:
        raise Advice("`main` deals the same hands every time.", "Is it using a fixed seed?")


def _expect_sorted_hands(run: _Run) -> None:
    unsorted = Fault(
        "`main` printed a hand that was not sorted.",
        "Is each hand sorted before it is printed? If `sort_cards` returns a new list, print that.",
    )
    if not run.shown:
        if Counter(map(value_token, FRESH_ORDER)) - Counter(tokens(run.text)):
            raise Fault("`main` did not print all 52 cards.", "Use `print_cards` on each hand.")
        if len(list(groupby(_suits(run.text)))) > MOST_SUIT_RUNS:
            raise unsorted
        return
    for player, hand in enumerate(run.hands, start=1):
        showings = [(cards, text) for cards, text in run.shown if set(cards) == hand]
        if not showings:
            raise Fault(
                f"`main` never printed Player {player}'s hand.",
                "Is `print_cards` called inside a loop that reaches all four hands?",
            )
        if all(
            split_suit([card.suit for card in cards]) and split_suit(_suits(text))
            for cards, text in showings
        ):
            raise unsorted


def _suits(text: str) -> list[Token]:
    return [token for token in tokens(text) if isinstance(token, CardSuitType)]


def _claims(run: _Run) -> dict[object, set[int]]:
    """For each shape of line, the players it names. The announcement names just the holder."""
    text = run.text
    for _, hand_text in run.shown:
        text = text.replace(hand_text, "\n", 1)
    claims, latest = defaultdict(set), 0
    for line in text.splitlines():
        words = tokens(line)
        shape = tuple("#" if isinstance(word, int) else word for word in words)
        numbers = [(at, word) for at, word in enumerate(words) if isinstance(word, int)]
        for at, number in numbers:
            claims[shape, at].add(number)
        # A line may also speak of the player whose heading it stands under.
        if CardSuitType.CLUB in words:
            claims[shape, -1].add(latest)
        elif numbers and "player" in words:
            latest = numbers[0][1]
    return claims  # type: ignore[return-value]
