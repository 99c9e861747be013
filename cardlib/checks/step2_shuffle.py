"""Step 2: shuffle_card."""

import threading
from collections.abc import Hashable
from typing import Any

from cardlib.charts import draw_heatmap
from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, CardClass
from cardlib.fairness import Order, Tally, repeat
from cardlib.harness.calls import Call, describe, same
from cardlib.harness.findings import Advice, Blocked, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import NotACard, difference, faces, faces_if_cards, fields_of
from cardlib.learner.any_deck import deal_all, stored, written_name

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
    fresh = _order(bench, bench.new_deck())
    if not len(set(fresh)) == len(fresh) >= DECK_SIZE / 2:
        raise Blocked("This waits until we can see the cards of a new deck.")
    slots = {card: slot for slot, card in enumerate(fresh)}
    calls: list[Call] = []

    def shuffle_once() -> Order:
        bench.use(deck := bench.new_deck(), "shuffle_card")
        calls[1:] = [bench.guard.latest]
        cards = _order(bench, deck)
        order = [slots[card] for card in cards if card in slots]
        if not len(cards) == len(set(order)) == len(fresh):
            raise _changed_cards(bench, deck, fresh, calls[-1])
        return order

    _judge_one_deck(bench, fresh)
    orders = list(repeat(shuffle_once, TRIALS, seconds=2))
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
    if tally.biased:
        cause = (
            "This part still passes. Lesson 06 shows where bias comes from, and how to remove it."
        )
        raise Advice(tally.verdict("Your shuffle"), cause, picture=draw_heatmap(tally).html)


def _judge_one_deck(bench: CardBench, fresh: list[Hashable]) -> None:
    """Shuffle one deck several times, for the faults that need no statistics."""
    deck = bench.new_deck()
    fields, start, first, has_moved = fields_of(deck), _labels(stored(deck)), None, False
    for _ in range(5):
        bench.use(deck, "shuffle_card")
        call, first = bench.guard.latest, first or bench.guard.latest
        for name, value in fields_of(deck).items():
            if value is None and isinstance(fields.get(name), list):
                raise Fault(f"After `shuffle_card`, the deck's `{name}` is `None`.", call=call)
        if set(start) == set(fresh) != set(_labels(stored(deck))):
            if not bench.sound("deck", "deal_card") or set(_order(bench, deck)) != set(fresh):
                raise _changed_cards(bench, deck, fresh, call)
            return
        has_moved = has_moved or _labels(stored(deck)) != start
    size = bench.use(deck, "get_size") if bench.sound("deck", "deal_card") else DECK_SIZE
    if not same(size, DECK_SIZE):
        saw = f"We shuffled a new deck five times, and `get_size` then gave {describe(size)}."
        raise Fault(saw, call=first)
    if not has_moved and _order(bench, deck) == fresh:
        raise Fault("After `shuffle_card`, the cards are in the same order as before.", call=first)


def _order(bench: CardBench, deck: object) -> list[Hashable]:
    """The cards as they are dealt, from the bottom up; as they are stored, if dealing is broken."""
    if bench.sound("deck", "deal_card"):
        return _labels(deal_all(bench.guard, deck)[::-1])
    return _labels(stored(deck))


def _labels(cards: list[Any]) -> list[Hashable]:
    """An id is quick to hash. A deck of things that are not cards can still be shuffled well."""
    return [*map(id, faces_if_cards(cards))] or [str(fields_of(card) or card) for card in cards]


def _changed_cards(bench: CardBench, deck: object, fresh: list[Hashable], call: Call) -> Fault:
    cards = stored(deck)
    try:
        detail = difference(faces(cards)) if len(fresh) == DECK_SIZE else ""
    except NotACard as what:
        detail = f"The deck holds {what}."
    saw = f"`shuffle_card` changed which cards are in the deck. {detail}".strip()
    return Fault(saw, call=call, picture=bench.show(cards).html)
