"""The judge for shuffle_card."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from cardlib.charts import draw_heatmap
from cardlib.checks.bench import Bench
from cardlib.checks.deck import whole_decks
from cardlib.deck import DECK_SIZE, CardType
from cardlib.fairness import Order, Tally, repeat
from cardlib.learner.cards import difference, fields_of
from cardlib.learner.decks import (
    deal_all,
    identify_all,
    spellings,
    stored,
    stored_faces,
    use,
    written_name,
)
from cardlib.learner.faults import Advice, Blocked, Fault, describe

# Enough to show the commonest bias at about twice the score that flags it.
TRIALS = 1_200
# A new deck has 51 pairs of neighbours. A cut keeps 50 of them, and one riffle about 26.
MOST_NEIGHBOURS_KEPT = 40


def judge_shuffle(bench: Bench) -> None:
    deck_class = bench.find("CardClass")
    written_name(deck_class, "shuffle_card")
    if not bench.sound("deal_card"):
        for name, answer in (("get_size", DECK_SIZE), ("is_empty", False)):
            for spelling in spellings(name):
                setattr(deck_class, spelling, lambda _, answer=answer: answer)
    try:
        with whole_decks(bench) as new_deck:
            _judge(bench, new_deck)
    except Fault as fault:
        if bench.sound("deck") or fault.status == "advice" or not _mixes_own_cards(bench):
            raise


def _judge(bench: Bench, new_deck: Callable[[], Any]) -> None:
    def order_of(deck: object) -> list[CardType]:
        cards = deal_all(bench.guard, deck)[::-1] if bench.sound("deal_card") else stored(deck)
        return identify_all(cards, "After `shuffle_card`, the deck holds")

    def shuffled(deck: object) -> list[CardType]:
        use(bench.guard, deck, "shuffle_card")
        return order_of(deck)

    try:
        fresh = order_of(new_deck())
    except Fault:
        fresh = []
    if difference(fresh):
        raise Blocked("This waits until `deal_card` can show what is in the deck.")
    slots = {id(face): slot for slot, face in enumerate(fresh)}

    def shuffle_once() -> Order:
        faces = shuffled(new_deck())
        order = [slots[id(face)] for face in faces]
        if len(order) != DECK_SIZE or len(set(order)) != DECK_SIZE:
            _expect_same_cards(faces)
        return order

    _judge_one_deck(bench, new_deck(), order_of)
    sys.setprofile(None)  # borrowing would have shown by now, and watching for it is slow
    orders = list(repeat(shuffle_once, TRIALS, seconds=2))
    tally = Tally(orders)
    if (distinct := len({tuple(order) for order in orders})) < min(len(orders), 5):
        threading.Event().wait(1.05)
        if shuffle_once() not in orders:
            raise Advice(
                "Shuffles in the same second give the same order, so this shuffle is biased.",
                "There is no need to seed `random` from the clock: it seeds itself.",
            )
        raise Fault(
            "Every new deck that we shuffled came out in "
            + ("the same order." if distinct == 1 else f"one of {distinct} orders."),
            "Is the seed fixed? A fixed seed repeats the same random numbers."
            if distinct == 1
            else "Is the swap inside the loop, and is each slot picked from enough cards?",
        )
    if tally.neighbours_kept > MOST_NEIGHBOURS_KEPT:
        raise Fault(
            f"After a shuffle, about {tally.neighbours_kept:.0f} of the 51 pairs of neighbouring "
            "cards are still together. A real shuffle keeps about 2.",
            "A cut, or a swap or two, does not mix a deck. Is the swap inside the loop?",
        )
    if tally.biased:
        raise Advice(
            tally.verdict,
            "You keep the marks. Lesson 06 shows where bias comes from, and how to remove it.",
            picture=draw_heatmap(tally, verdict=False).html,
        )


def _judge_one_deck(bench: Bench, deck: Any, order_of: Callable[[Any], list[CardType]]) -> None:
    """Shuffle one deck several times, for the faults that need no statistics."""
    start, lists = stored_faces(deck), fields_of(deck)
    seen = [list(map(id, stored(deck)))]
    for _ in range(5):
        use(bench.guard, deck, "shuffle_card")
        for name, value in fields_of(deck).items():
            if value is None and isinstance(lists.get(name), list):
                raise Fault(
                    f"After `shuffle_card`, the deck's `{name}` is `None`.",
                    "`random.shuffle` rearranges the list it is given, and returns `None`.",
                )
        seen.append(list(map(id, stored(deck))))
    if bench.sound("deal_card") and (size := use(bench.guard, deck, "get_size")) != DECK_SIZE:
        raise Fault(
            f"We shuffled a new deck five times, and `get_size` then gave {describe(size)}.",
            "A shuffle neither adds cards nor uses them up.",
        )
    _expect_same_cards(after := order_of(deck))
    if seen.count(seen[0]) == len(seen) and start in (after, after[::-1]):
        raise Fault(
            "After `shuffle_card`, the cards are in the same order as before.",
            "Is a copy being shuffled? A slice, `list(...)` and `random.sample` make new "
            "lists, and swapping two variables leaves the list itself alone. "
            "Or does the loop never run? A `range` that counts down needs a step of -1.",
        )


def _expect_same_cards(faces: list[CardType]) -> None:
    if wrong := difference(faces):
        raise Fault(
            f"`shuffle_card` lost or repeated cards. {wrong}",
            "Copying one slot into another overwrites a card. A swap must move both.",
        )


def _mixes_own_cards(bench: Bench) -> bool:
    """For a shuffle that rebuilds the deck, and so meets the fault of `deck` a second time."""
    orders = set()
    with suppress(Fault):
        for _ in range(5):
            deck = bench.new_deck()
            before = [str(fields_of(card)) for card in stored(deck)]
            use(bench.guard, deck, "shuffle_card")
            after = [str(fields_of(card)) for card in stored(deck)]
            kept = set(pairwise(before)) & set(pairwise(after))
            if sorted(before) == sorted(after) and len(kept) < len(before) / 2:
                orders.add(tuple(after))
    return len(orders) == 5
