"""Run a student's shuffle, for the assignment's judge and for the shuffle tester."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from cardlib._card_reader import fields_of
from cardlib._describing import describe
from cardlib.checks import hand_reader
from cardlib.checks.assignment.shuffle_stats import Order, Tally
from cardlib.checks.card_bench import CHANGED_THE_CARDS, CardBench
from cardlib.checks.deck_reader import arrange, stored, stored_faces, written_name
from cardlib.deck import DECK_SIZE, FRESH_ORDER
from cardlib.harness import Bench, Blocked, Call, Fault, Guard, NotStarted, is_stub, same
from cardlib.harness.time_limits import repeat


class Shuffler:
    """Making one raises a Fault for whatever is wrong that needs no statistics to show it."""

    def __init__(self, bench: CardBench) -> None:
        written_name(bench.find("CardClass"), "shuffle_card")
        self._bench, first = bench, bench.new_deck()
        self._start = stored_faces(first)
        self.first_call, deck = self._shuffle_one_deck()
        self._is_dealt = self._must_be_dealt(deck)
        fresh = self._cards(first, self._is_dealt)
        if not len(set(fresh)) == len(fresh) >= DECK_SIZE / 2:
            raise Blocked("This waits until we can see the cards of a new deck.")
        self._slots = {card: slot for slot, card in enumerate(fresh)}
        self._starts_mixed = stored_faces(bench.new_deck()) != self._start

    def order(self) -> Order:
        deck = self._bench.new_deck()
        if self._starts_mixed:  # what the constructor did must not pass for shuffle_card's work
            arrange(deck, self._start)
        self._bench.use(deck, "shuffle_card")
        call, cards = self._bench.guard.latest, self._cards(deck, self._is_dealt)
        order = [self._slots[card] for card in cards if card in self._slots]
        if not len(cards) == len(set(order)) == len(self._slots):
            detail = (
                hand_reader.difference(stored_faces(deck))
                if hand_reader.is_whole(self._start)
                else ""
            )
            raise Fault(f"{CHANGED_THE_CARDS} {detail}".strip(), call=call)
        return order

    def _shuffle_one_deck(self) -> tuple[Call, object]:
        """Shuffle it five times. Returns the first of those calls, and the deck."""
        bench, deck = self._bench, self._bench.new_deck()
        lists = [name for name, value in fields_of(deck).items() if isinstance(value, list)]
        try:
            calls = [bench.shuffle(deck) for _ in range(5)]
        except Fault as fault:
            if not bench.sound("deck"):
                fault.review_reason = "Its shuffle may build the faulty deck again."
            for name in lists:
                if getattr(deck, name, ()) is None:
                    fault.saw = f"After `shuffle_card`, the deck's `{name}` is `None`."
            raise
        return calls[0], deck

    def _must_be_dealt(self, deck: object) -> bool:
        """False if a deck's list shows its order, which is much quicker to read than to deal."""
        bench = self._bench
        if not bench.sound("deck", "deal_card"):
            return False
        if not same(size := bench.use(deck, "get_size"), DECK_SIZE):
            saw = f"We shuffled a new deck five times, and `get_size` then gave {describe(size)}."
            raise Fault(saw, call=self.first_call)
        in_the_list = self._cards(deck, is_dealt=False)
        return self._cards(deck, is_dealt=True) not in (in_the_list, in_the_list[::-1])

    def _cards(self, deck: object, is_dealt: bool) -> list[Hashable]:
        """From the bottom up. A deck of things that are not cards can still be shuffled well."""
        cards = self._bench.deal_all(deck)[::-1] if is_dealt else stored(deck)
        return [*map(id, hand_reader.faces_if_cards(cards))] or [
            str(fields_of(card) or card) for card in cards
        ]


def measure(shuffle: Callable[..., Any], trials: int) -> Tally:
    """Tally a deck class, or a function that shuffles a list. Raises Fault if it is broken."""
    with Guard().on() as guard:
        guard.protect(shuffle)
        bench = CardBench({}, guard, {})
        once: Callable[[], Order] = partial(_order_of_a_list, bench, shuffle)
        if isinstance(shuffle, type):
            bench.substitute("CardClass", shuffle)
            once = Shuffler(bench).order
        return Tally(list(repeat(once, trials, seconds=10)))


def _order_of_a_list(bench: Bench, shuffle: Callable[..., Any]) -> Order:
    name, cards = getattr(shuffle, "__name__", "the shuffle"), list(FRESH_ORDER)
    if is_stub(shuffle):
        raise NotStarted(f"`{name}` is not written yet.")
    if (returned := bench.call(name, shuffle, cards)) is not None:
        cards = returned
    if not isinstance(cards, list):
        raise Fault(f"`{name}` returned {describe(cards)}, and not a list or nothing.")
    cards = hand_reader.checked_faces(cards, f"After `{name}`, the list holds")
    if not hand_reader.is_whole(cards):
        raise Fault(
            f"`{name}` changed which cards are in the list. {hand_reader.difference(cards)}"
        )
    return [hand_reader.FRESH_SLOTS[id(card)] for card in cards]
