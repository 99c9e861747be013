"""Step 2: shuffle_card."""

import threading
from collections.abc import Hashable

from cardlib.charts import draw_heatmap
from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, CardClass
from cardlib.fairness import Order, Tally, repeat
from cardlib.harness.calls import Call, describe, same
from cardlib.harness.findings import Advice, Blocked, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import difference, faces_if_cards, fields_of
from cardlib.learner.any_deck import (
    arrange,
    deal_all,
    is_whole,
    shuffle_deck,
    stored,
    stored_faces,
    written_name,
)

# Enough to show the commonest bias at about twice the score that flags it.
TRIALS = 1_200
# A cut keeps all but one of the pairs of neighbours, and one riffle about half of them.
MOST_NEIGHBOURS_KEPT = 0.78


@part(
    "Shuffling",
    8,
    needs=["deal_card"],
    answers=[CardClass.shuffle_card],
    stand_in=standins.mend_shuffle,
)
def shuffle(bench: CardBench) -> None:
    """`shuffle_card` puts the deck's own 52 cards in a new random order every time."""
    written_name(bench.find("CardClass"), "shuffle_card")
    first = bench.new_deck()
    start, is_dealt = stored_faces(first), _must_be_dealt(bench)
    fresh = _order(bench, first, is_dealt)
    if not len(set(fresh)) == len(fresh) >= DECK_SIZE / 2:
        raise Blocked("This waits until we can see the cards of a new deck.")
    slots = {card: slot for slot, card in enumerate(fresh)}
    starts_mixed = stored_faces(bench.new_deck()) != start
    calls: list[Call] = []

    def shuffle_once() -> Order:
        deck = bench.new_deck()
        if starts_mixed:  # what the constructor did must not pass for the work of shuffle_card
            arrange(deck, start)
        bench.use(deck, "shuffle_card")
        calls[1:] = [bench.guard.latest]
        cards = _order(bench, deck, is_dealt)
        order = [slots[card] for card in cards if card in slots]
        if not len(cards) == len(set(order)) == len(fresh):
            detail = difference(stored_faces(deck)) if is_whole(start) else ""
            saw = f"`shuffle_card` changed which cards are in the deck. {detail}"
            raise Fault(saw.strip(), call=calls[-1])
        return order

    orders = list(repeat(shuffle_once, TRIALS, seconds=2))
    if all(order == list(range(len(fresh))) for order in orders):
        saw = "After `shuffle_card`, the deck's cards are in the same order as before."
        raise Fault(saw, call=calls[0])
    if (distinct := len({tuple(order) for order in orders})) < 5:
        threading.Event().wait(1.05)
        bench.guard.last_seed = None
        if shuffle_once() not in orders:
            saw = "Shuffles in the same second give the same order, so this shuffle is biased."
            raise Advice(saw)
        outcome = "the same order" if distinct == 1 else f"one of {distinct} orders"
        cause = ""
        if distinct == 1 and (seed := bench.guard.last_seed) is not None:
            cause = f"Your code sets the seed to {describe(seed)}, and a seed repeats its numbers."
        raise Fault(f"Every new deck that we shuffled came out in {outcome}.", cause, call=calls[0])
    tally = Tally(orders)
    if tally.neighbours_kept > MOST_NEIGHBOURS_KEPT * len(fresh):
        saw = f"A deck has 51 pairs of neighbouring cards, and {tally.neighbours_kept:.0f} "
        saw += "are still side by side after your shuffle. A fair shuffle leaves about 2."
        raise Fault(saw, call=calls[0])
    for slot, card in enumerate(orders[0]):
        if tally.counts[card][slot] == tally.trials:
            what = "never moved" if card == slot else "was always the same one"
            saw = f"We shuffled {tally.trials:,} new decks, and the card in slot {slot} {what}."
            raise Fault(saw, call=calls[0])
    if tally.biased:
        cause = (
            "This part still passes. Lesson 06 shows where bias comes from, and how to remove it."
        )
        raise Advice(tally.verdict("Your shuffle"), cause, picture=draw_heatmap(tally).html)


def _must_be_dealt(bench: CardBench) -> bool:
    """Shuffle one deck a few times, for the faults that need no statistics.

    Returns False if its list shows its order, which is much quicker to read than to deal.
    """
    deck, calls = bench.new_deck(), []
    lists = [name for name, value in fields_of(deck).items() if isinstance(value, list)]
    for _ in range(5):
        try:
            calls.append(shuffle_deck(bench.guard, deck))
        except Fault as fault:
            for name in lists:
                if getattr(deck, name, ()) is None:
                    fault.saw = f"After `shuffle_card`, the deck's `{name}` is `None`."
            raise
    if not bench.sound("deck", "deal_card"):
        return False
    if not same(size := bench.use(deck, "get_size"), DECK_SIZE):
        saw = f"We shuffled a new deck five times, and `get_size` then gave {describe(size)}."
        raise Fault(saw, call=calls[0])
    in_the_list = _order(bench, deck, is_dealt=False)
    return _order(bench, deck, is_dealt=True) not in (in_the_list, in_the_list[::-1])


def _order(bench: CardBench, deck: object, is_dealt: bool) -> list[Hashable]:
    """From the bottom up. A deck of things that are not cards can still be shuffled well."""
    cards = deal_all(bench.guard, deck)[::-1] if is_dealt else stored(deck)
    return [*map(id, faces_if_cards(cards))] or [str(fields_of(card) or card) for card in cards]
