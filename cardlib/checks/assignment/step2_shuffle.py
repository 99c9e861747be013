"""Step 2: shuffle_card."""

import threading
from contextlib import suppress
from itertools import islice

from cardlib._describing import describe
from cardlib.charts import draw_heatmap
from cardlib.checks.assignment import stand_ins
from cardlib.checks.assignment.shuffle_runner import Shuffler
from cardlib.checks.assignment.shuffle_stats import Order, Tally
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import faces_if_cards
from cardlib.deck import CardClass
from cardlib.harness import Advice, Call, Crash, Fault, part, repeat

# Enough to show the commonest bias at about twice the score that flags it.
TRIALS = 1_200
# Half-way, that bias scores about 5. Nine fair shuffles in ten score under this, and stop there.
CLEARLY_FAIR = 2
# A cut keeps all but one of the pairs of neighbours, and one riffle about half of them.
MOST_NEIGHBOURS_KEPT = 0.78


@part(
    "Shuffling",
    marks=8,
    needs=["deal_card"],
    answers=[CardClass.shuffle_card],
    stand_in=stand_ins.mend_shuffle,
)
def shuffle(bench: CardBench) -> None:
    """`shuffle_card` puts the deck's own 52 cards in a new random order every time."""
    shuffler = Shuffler(bench)
    call = shuffler.first_call
    trials = repeat(shuffler.order, TRIALS, seconds=2)
    orders = list(islice(trials, TRIALS // 2))
    tally = Tally(orders)
    if tally.score > CLEARLY_FAIR:
        orders += trials
        tally = Tally(orders)

    if tally.unmoved == len(orders[0]):
        saw = "After `shuffle_card`, the deck's cards are in the same order as before."
        raise Fault(saw, call=call)
    _expect_many_orders(shuffler, orders)
    _expect_the_cards_to_move(tally, orders[0], call)
    if bench.have_passed("deck", "deal_card"):
        _expect_a_true_size(bench)

    if tally.biased:
        cause = "This part still passes. "
        cause += "Lesson 06 shows where bias comes from, and how to remove it."
        raise Advice(tally.verdict("Your shuffle"), cause, picture=draw_heatmap(tally.counts).html)


def _expect_the_cards_to_move(tally: Tally, order: Order, call: Call) -> None:
    """Raise a Fault if much of the deck stays as it was. `order` is one of the shuffles."""
    if 2 * tally.unmoved >= len(order):
        saw = f"After your shuffle, {tally.unmoved:.0f} cards are still where they were before, "
        saw += "on average. A fair shuffle leaves about 1."
        raise Fault(saw, call=call)
    if tally.neighbours_kept > MOST_NEIGHBOURS_KEPT * len(order):
        saw = f"A deck has 51 pairs of neighbouring cards, and {tally.neighbours_kept:.0f} "
        saw += "are still side by side after your shuffle. A fair shuffle leaves about 2."
        raise Fault(saw, call=call)
    for slot, card in enumerate(order):
        if tally.counts[card][slot] == tally.trials:
            what = "never moved" if card == slot else "was always the same one"
            saw = f"We shuffled {tally.trials:,} new decks, and the card at index {slot} {what}."
            raise Fault(saw, call=call)


def _expect_a_true_size(bench: CardBench) -> None:
    """Shuffle a part-dealt deck. It may gather its cards or not, but must deal what it counts."""
    deck = bench.new_deck()
    try:
        bench.deal_all(deck, 10)
        bench.call_method(deck, "shuffle_card")
    except Fault:
        return  # a shuffle may ask for a full deck
    call = bench.guard.latest

    size = bench.call_method(deck, "get_size")
    with suppress(Crash):
        different = set(faces_if_cards(bench.deal_all(deck, size)))
        if len(different) == size and bench.call_method(deck, "is_empty"):
            return
    saw = f"We dealt 10 cards and then shuffled. `get_size` gave {describe(size)}, "
    saw += "but that is not the number of different cards that the deck could then deal."
    raise Fault(saw, call=call)


def _expect_many_orders(shuffler: Shuffler, orders: list[Order]) -> None:
    """Raise a Fault if the same few orders come up again and again."""
    distinct = len(set(map(tuple, orders)))
    if distinct >= 5:
        return

    # A shuffle that takes its seed from the clock gives a new order a second later.
    threading.Event().wait(1.05)
    if shuffler.order() not in orders:
        raise Advice("Shuffles in the same second give the same order, so this shuffle is biased.")

    outcome = "the same order" if distinct == 1 else f"one of {distinct} orders"
    saw = f"Every new deck that we shuffled came out in {outcome}. Each must get a new one."
    raise Fault(saw, call=shuffler.first_call)
