"""Run a student's shuffle, for the assignment's judge and for the shuffle tester."""

from collections.abc import Callable, Hashable
from functools import partial

from cardlib._card_reader import fields_of
from cardlib._describing import describe
from cardlib.checks.assignment.shuffle_stats import Order, Tally
from cardlib.checks.card_bench import CHANGED_THE_CARDS, CardBench
from cardlib.checks.deck_reader import arrange, stored, stored_faces, written_name
from cardlib.checks.hand_reader import (
    FRESH_SLOTS,
    checked_faces,
    difference,
    faces_if_cards,
    is_whole,
    wrong_kind,
)
from cardlib.deck import DECK_SIZE, FRESH_ORDER
from cardlib.harness import Blocked, Call, Fault, Function, Guard, NotStarted, is_stub, repeat, same


class Shuffler:
    """Shuffles new decks of a student's class, and reads the order that each comes out in.

    Making one raises a Fault for whatever is wrong that needs no statistics to show it.
    """

    def __init__(self, bench: CardBench) -> None:
        written_name(bench.find("CardClass"), "shuffle_card")
        self._bench = bench
        unshuffled = bench.new_deck()
        self._start = stored_faces(unshuffled)

        shuffled = bench.new_deck()
        self.first_call = self._shuffle_five_times(shuffled)
        self._by_dealing = self._must_be_dealt(shuffled)

        fresh = self._cards(unshuffled, self._by_dealing)
        self._slots = {card: slot for slot, card in enumerate(fresh)}
        if len(self._slots) < len(fresh) or len(fresh) < DECK_SIZE / 2:
            raise Blocked("This waits until we can see the cards of a new deck.")
        self._starts_mixed = stored_faces(bench.new_deck()) != self._start

    def order(self) -> Order:
        """Shuffle a new deck, and list the slot that each of its cards started in."""
        deck = self._bench.new_deck()
        if self._starts_mixed:  # what the constructor did must not pass for shuffle_card's work
            arrange(deck, self._start)
        self._bench.call_method(deck, "shuffle_card")
        call = self._bench.guard.latest

        cards = self._cards(deck, self._by_dealing)
        order = [self._slots[card] for card in cards if card in self._slots]
        if len(cards) == len(set(order)) == len(self._slots):
            return order
        detail = difference(stored_faces(deck)) if is_whole(self._start) else ""
        raise Fault(f"{CHANGED_THE_CARDS} {detail}".strip(), call=call)

    def _shuffle_five_times(self, deck: object) -> Call:
        """Shuffle one deck again and again, and return the first of those calls."""
        lists = [name for name, value in fields_of(deck).items() if isinstance(value, list)]
        try:
            calls = [self._bench.shuffle(deck) for _ in range(5)]
        except Fault as fault:
            if not self._bench.have_passed("deck"):
                fault.review_reason = "Its shuffle may build the faulty deck again."
            for name in lists:
                if getattr(deck, name, ()) is None:
                    fault.saw = f"After `shuffle_card`, the deck's `{name}` is `None`."
            raise
        return calls[0]

    def _must_be_dealt(self, deck: object) -> bool:
        """Say whether only dealing shows a deck's order. Reading its list is much quicker."""
        if not self._bench.have_passed("deck", "deal_card"):
            return False

        size = self._bench.call_method(deck, "get_size")
        if not same(size, DECK_SIZE):
            saw = f"We shuffled a new deck five times, and `get_size` then gave {describe(size)}."
            raise Fault(saw, call=self.first_call)

        in_the_list = self._cards(deck, by_dealing=False)
        return self._cards(deck, by_dealing=True) not in (in_the_list, in_the_list[::-1])

    def _cards(self, deck: object, by_dealing: bool) -> list[Hashable]:
        """List a key for each of the deck's cards, from the bottom up."""
        cards = self._bench.deal_all(deck)[::-1] if by_dealing else stored(deck)
        if faces := faces_if_cards(cards):
            return list(map(object.__hash__, faces))  # like id(), but no audit hook sees it
        # A deck of things that are not cards can still be shuffled well.
        return [str(fields_of(card) or card) for card in cards]


def measure(shuffle: Function, trials: int) -> Tally:
    """Tally a deck class, or a function that shuffles a list. Raises Fault if it is broken."""
    with Guard().on() as guard:
        guard.protect(shuffle)
        bench = CardBench({}, guard, {})
        once: Callable[[], Order] = partial(_order_of_a_list, bench, shuffle)
        if isinstance(shuffle, type):
            bench.substitute("CardClass", shuffle)
            once = Shuffler(bench).order
        return Tally(list(repeat(once, trials, seconds=10)))


def _order_of_a_list(bench: CardBench, shuffle: Function) -> Order:
    """Have a function shuffle a fresh list, and list the slot that each card started in."""
    name = getattr(shuffle, "__name__", "the shuffle")
    if is_stub(shuffle):
        raise NotStarted(f"`{name}` is not written yet.")

    cards = list(FRESH_ORDER)
    returned = bench.call(name, shuffle, cards)
    if returned is not None:
        cards = returned
    if not isinstance(cards, list):
        raise wrong_kind(bench.guard.latest, "a list or nothing")

    cards = checked_faces(cards, f"After `{name}`, the list holds")
    if not is_whole(cards):
        raise Fault(f"`{name}` changed which cards are in the list. {difference(cards)}")
    return [FRESH_SLOTS[id(card)] for card in cards]
