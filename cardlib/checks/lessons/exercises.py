"""The lessons' exercises that are no part of the assignment."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise, permutations, starmap
from typing import Any

import pandas as pd

from cardlib._card_reader import face_of, fields_of
from cardlib._describing import describe
from cardlib.checks.assignment.faulty_decks import DROPS, SAME_SIZE, our_deck
from cardlib.checks.assignment.step1_cards import judge_suits
from cardlib.checks.assignment.step2_contracts import missing_from
from cardlib.checks.assignment.step8_test_deck import judge_a_test
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import METHODS, written_name
from cardlib.checks.hand_reader import checked_faces, difference, expect_kind, in_blocks
from cardlib.deck import FRESH_ORDER, VALUES, CardSuitType, CardType
from cardlib.hands import seeded_hands
from cardlib.harness import Blocked, Crash, Fault, NotStarted, WrongRules, by_name, part
from cardlib.views import deal_frame

# Each player's points.
Totals = dict[int, float]
_NO_POINTS: Totals = {1: 0, 2: 0, 3: 0, 4: 0}


@part("CardSuitType", defines=["CardSuitType"])
def suits(bench: CardBench) -> None:
    """The members are DIAMOND, CLUB, HEART and SPADE, numbered 1 to 4 in that order."""
    own = bench.find("CardSuitType")
    judge_suits(bench, own)
    found = {name: member.value for name, member in own.__members__.items()}
    wanted = {suit.name: suit.value for suit in CardSuitType}
    if found != wanted:
        raise Fault(f"The members of `CardSuitType` are `{found}`.", expected=wanted)
    if list(found) != list(wanted):
        saw = f"The numbers are right, but the lines are in the order {', '.join(found)}."
        raise Fault(f"{saw} Write them in the order of their numbers.")


@part(needs=["suits"])
def points_for(bench: CardBench) -> None:
    """`points_for(suit, value)` returns the points that the rules above give that card."""
    bench.find("points_for")
    if not bench.have_passed("suits"):
        raise Blocked("This waits until your `CardSuitType` passes its check.")
    bench.compare(
        "points_for",
        [(suit, value) for suit in bench.lookup("CardSuitType") for value in VALUES],
        right=lambda suit, value: CardType(CardSuitType[suit.name], value).points,
        wrong={"No card scores anything.": lambda *_: 0},
    )


@part(needs=["points"])
def card_table(bench: CardBench) -> None:
    """`card_table(hand)` returns a DataFrame with the columns `suit` (the suit's name), `value`
    and `points`, and a row for each card.
    """

    def columns(frame: Any, _: object) -> object:
        expect_kind(bench.guard.latest, pd.DataFrame, "a DataFrame")
        if absent := [name for name in ("suit", "value", "points") if name not in frame]:
            raise bench.fault(f"The DataFrame has no column called `{absent[0]}`.")
        return frame.to_dict("list")

    def right(hand: list[Any]) -> dict[str, list[object]]:
        return {
            "suit": [card.suit.name for card in hand],
            "value": [card.value for card in hand],
            "points": [card.points for card in hand],
        }

    bench.find("card_table")
    hands = [seeded_hands(7)[1][2:5], FRESH_ORDER[:2], FRESH_ORDER]
    bench.compare("card_table", [[own_cards(bench, hand)] for hand in hands], right, read=columns)


@part(needs=["cards"])
def make_cards(bench: CardBench) -> None:
    """`make_cards()` returns a new list of 52 cards: suit by suit, and from 2 up to 14 in each."""
    first, second = bench.observe("make_cards", [[], []])
    for _, cards, call in (first, second):
        expect_kind(call, list, "a list")
        found = checked_faces(cards, "The list holds", call)
        if found != list(FRESH_ORDER):
            detail = difference(found) or "They are in the wrong order."
            raise Fault(f"The list holds {len(found)} cards. {detail}", call=call)
    if first.outcome is second.outcome:
        raise Fault("We called `make_cards` twice, and got the very same list both times.")


@part("The contract of deal_card", needs=["deal_card"])
def contract(bench: CardBench) -> None:
    """`deal_card` has a docstring with a description, a `Pre:` line and a `Post:` line. On an
    empty deck it raises `IndexError`, and the count stays at 0.
    """
    deck_class = bench.find("CardClass")
    notes = getattr(deck_class, written_name(deck_class, "deal_card")).__doc__ or ""
    if not notes.strip():
        saw = "`deal_card` has no docstring straight under its `def` line."
        raise NotStarted(f"{saw} A docstring is a string in triple quotes, and not a comment.")
    if missing := missing_from(notes):
        raise Fault(f"The docstring of `deal_card` has no {' and no '.join(missing)}.")

    deck = bench.new_deck()
    bench.deal_all(deck)
    try:
        bench.call_method(deck, "deal_card")
    except Crash as crash:
        if not isinstance(crash.__cause__, IndexError):
            raise
    else:
        raise bench.fault("We dealt a 53rd card, and `deal_card` did not raise `IndexError`.")

    refusal = bench.guard.latest
    size = bench.call_method(deck, "get_size")
    if size != 0:
        raise Fault(f"After the `IndexError`, `get_size` gave {describe(size)}.", call=refusal)


@part(needs=["cards"])
def test_dealing(bench: CardBench) -> None:
    """`test_dealing(deck_class)` finishes quietly on a right deck, and fails an `assert` on a
    deck whose `deal_card` breaks its post-condition.
    """
    cards = own_cards(bench)
    faulty = {flaw: our_deck(cards, flaw) for flaw in (SAME_SIZE, DROPS)}
    faulty["returns the bottom card"] = our_deck(cards, top=0)
    faulty["returns the card under the top one"] = our_deck(cards, top=-2)
    right = our_deck(cards)
    dealt = list[object]()
    bench.spy(right, "deal_card", lambda _, card: dealt.append(card))
    try:
        judge_a_test(bench, "test_dealing", [right], faulty)
    except Fault as fault:
        if dealt or fault.lines or fault.cause:
            raise
        raise NotStarted("`test_dealing` deals no card yet from the class it is given.") from None


@part(needs=["cards"])
def swap(bench: CardBench) -> None:
    """After `swap(cards, i, j)`, the cards at indexes `i` and `j` have changed places."""

    def swapped(cards: list[CardType], i: int, j: int, fills: str = "ij") -> list[CardType]:
        """The list after a swap that fills only the slots which `fills` names."""
        after = cards.copy()
        if "i" in fills:
            after[i] = cards[j]
        if "j" in fills:
            after[j] = cards[i]
        return after

    wrong = {
        "The list that it is given never changes.": partial(swapped, fills=""),
        "Index `j` never gets the card from index `i`.": partial(swapped, fills="i"),
        "Index `i` never gets the card from index `j`.": partial(swapped, fills="j"),
    }
    five = own_cards(bench)[:5]
    inputs = [(five[:3], 0, 2), (five, 3, 1), (five, 2, 2)]
    bench.compare("swap", inputs, swapped, wrong, read=lambda _, cards, *__: cards)


@part("Private data", needs=["deck"])
def private(bench: CardBench) -> None:
    """The name of each of the deck's attributes begins with an underscore, in every method."""
    deck = bench.new_deck()
    if not any(name.startswith("_") for name in fields_of(deck)):
        raise NotStarted("The attributes of `CardClass` are not private yet.")
    for method in METHODS:
        try:
            bench.call_method(deck, method)
        except Crash as crash:
            # Any other error has nothing to do with names, and is left to that method's check.
            if isinstance(crash.__cause__, AttributeError):
                raise
    if public := [name for name in fields_of(deck) if not name.startswith("_")]:
        raise Fault(f"Its methods use an attribute called `{public[0]}`, which is not private.")


@part()
def heart_points(bench: CardBench) -> None:
    """`heart_points(frame)` returns a DataFrame with the total of each player's Hearts."""

    def right(deal: Any) -> Totals:
        return _totals(deal[deal["suit"] == "Heart"])

    def read(result: object, deal: Any) -> Totals:
        readings = _readings(result)
        if not readings:
            saw = f"`heart_points` returned {describe(result)}."
            raise bench.fault(f"{saw} We could not find one total for each player in it.")
        return right(deal) if right(deal) in readings else readings[0]

    deals = [[deal_frame(seeded_hands(seed))] for seed in (7, 1, 42)]
    wrong = {
        "It adds up every suit.": _totals,
        "We gave it three different deals, and it gave the totals of seed 7's deal each time. "
        "It must work on the DataFrame that it is given.": lambda _: right(*deals[0]),
    }
    bench.compare("heart_points", deals, right, wrong, read)


@part(needs=["points", "shuffle", "deal_hands"])
def points_table(bench: CardBench) -> None:
    """`points_table(seed)` returns a DataFrame with a row for each `player`, and their total in
    the column `points`.
    """

    def read(frame: Any, _: object) -> object:
        expect_kind(bench.guard.latest, pd.DataFrame, "a DataFrame")
        names = [*frame.index.names, *frame.columns]
        if names.count("player") != 1 or "points" not in frame.columns:
            raise bench.fault("The DataFrame needs the columns `player` and `points`.")
        if len(frame) != 4:
            raise bench.fault(f"The DataFrame has {len(frame)} rows, and there are four players.")
        totals = frame.groupby("player")["points"].sum()
        return next(iter(_readings(totals)), totals.to_dict())

    wrong = {"It gives the totals of seed 7, whatever its seed is.": lambda _: totals_for(7)}
    bench.compare("points_table", [[7], [42], [0]], totals_for, wrong, read)


def totals_for(seed: int) -> Totals:
    """Each player's points in the deal that this seed names."""
    return _totals(deal_frame(seeded_hands(seed)))


def _readings(result: Any) -> list[Totals]:
    """Read a table in every way: any row or column may hold the players, and another the totals."""
    if isinstance(result, dict):
        result = pd.Series(result)
    if not isinstance(result, pd.Series | pd.DataFrame):
        return []

    table = pd.DataFrame(result).astype(object)
    readings: list[Totals | None] = []
    for side in (table, table.T):
        columns = side.reset_index(allow_duplicates=True).to_numpy().T
        readings += starmap(_as_totals, permutations(columns, 2))
    return list(filter(None, readings))


def _as_totals(labels: Any, numbers: Any) -> Totals | None:
    """Pair labels, such as 1 or "Player 1", with numbers. None unless each player has one total."""
    totals = _NO_POINTS.copy()
    for label, number in zip(labels, numbers, strict=True):
        player = re.fullmatch(r"\D*([1-4])", str(label))
        if not player or not isinstance(number, int | float):
            return None
        if number and totals[int(player[1])]:
            return None
        totals[int(player[1])] += number
    return totals


def _totals(rows: Any) -> Totals:
    """Add up each player's points in these rows of a DataFrame."""
    return _NO_POINTS | dict(rows.groupby("player")["points"].sum().items())


@part()
def neighbours_together(bench: CardBench) -> None:
    """It returns the number of side-by-side pairs that differ by exactly 1."""

    def count(order: list[int], gaps: Sequence[int] = (1, -1)) -> int:
        return sum(right - left in gaps for left, right in pairwise(order))

    wrong = {
        "It counts rising pairs only.": partial(count, gaps=[1]),
        "It counts falling pairs only.": partial(count, gaps=[-1]),
    }
    orders = [[list(order)] for size in (4, 5) for order in permutations(range(size))]
    bench.compare("neighbours_together", orders, count, wrong)


@part(needs=["cards"])
def pattern(bench: CardBench) -> None:
    """`pattern(hand)` returns a list of four numbers: the sizes of its suits, largest first."""

    def sizes(hand: list[Any]) -> list[int]:
        found = Counter(face_of(card).suit for card in hand)
        return [found[suit] for suit in CardSuitType]

    def right(hand: list[Any]) -> list[int]:
        return sorted(sizes(hand), reverse=True)

    wrong: WrongRules = {
        "It leaves the four counts unsorted.": sizes,
        "It puts the smallest first.": lambda hand: sorted(sizes(hand)),
        "It leaves out a suit with no cards.": lambda hand: [n for n in right(hand) if n],
    }
    bench.find("pattern")
    hands = [*seeded_hands(7), *in_blocks(list(FRESH_ORDER)), FRESH_ORDER[5:18]]
    bench.compare("pattern", [[own_cards(bench, hand)] for hand in hands], right, wrong)


def own_cards(bench: CardBench, faces: Sequence[CardType] = FRESH_ORDER) -> list[Any]:
    """These cards, in the notebook's own class if that works, and otherwise in the library's."""
    if not bench.have_passed("cards"):
        return list(faces)
    own = dict(zip(FRESH_ORDER, bench.cards(), strict=True))
    return [own[face] for face in faces]


EXERCISES = by_name(globals())
