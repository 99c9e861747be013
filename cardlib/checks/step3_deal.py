"""Step 3: deal_hands."""

from typing import Any

import cardlib
from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, CardType
from cardlib.hands import PLAYERS
from cardlib.harness.bench import RETURNS_NONE, Case, established
from cardlib.harness.calls import Call, describe
from cardlib.harness.faults import Advice, Fault
from cardlib.harness.rubric import part
from cardlib.learner.any_card import difference
from cardlib.learner.any_deck import as_hands, identify_all, stored_faces, use

_SEATS = range(PLAYERS)
# Each rule takes the cards in the order that the deck gave them.
_WRONG = {
    "Each player gets 13 cards in a row.": lambda cards: [
        set(cards[13 * seat : 13 * seat + 13]) for seat in _SEATS
    ],
    "The cards go round the other way, from Player 4 to Player 1.": (
        lambda cards: _in_turn(cards)[::-1]
    ),
    "The first card goes to Player 2.": lambda cards: [
        _in_turn(cards)[seat - 1] for seat in _SEATS
    ],
    "The first card goes to Player 4.": lambda cards: [
        _in_turn(cards)[seat - 3] for seat in _SEATS
    ],
}


@part(
    "Dealing four hands",
    7,
    needs=["shuffle", "sort"],
    defines=["deal_hands"],
    answers=[cardlib.deal_hands, standins.deal_hands],
    stand_in=standins.routine(standins.deal_hands),
)
def deal_hands(bench: CardBench) -> None:
    """`deal_hands(deck)` deals one card at a time to Players 1, 2, 3, 4, 1, 2 and so on, until
    the deck is empty, and returns a list of the four hands.
    """
    function = bench.find("deal_hands")
    dealt: list[tuple[object, object]] = []
    bench.spy(bench.lookup("CardClass"), "deal_card", lambda *pair: dealt.append(pair))
    # Twice, since hands kept outside the function would grow.
    for time in ("", "Called a second time, "):
        before = stored_faces(deck := bench.new_deck())
        dealt.clear()
        result, call = bench.call("deal_hands", function, deck), bench.guard.latest
        hands = _four_hands(result, call, time)
        cards = [card for source, card in dealt if source is deck and card is not None]
        if dealt and not cards:
            raise Fault(
                "`deal_hands` dealt from another deck than the one it was given.", call=call
            )
        order = identify_all(cards[:DECK_SIZE], "The deck dealt") or before
        if not cards and hands == _in_turn(before[::-1]):
            order = before[::-1]
        if hands != _in_turn(order):
            raise Fault(
                "`deal_hands` gave cards to the wrong players.",
                established([Case([order], hands, call)], _WRONG),
                call=call,
                expected=[order[seat::PLAYERS] for seat in _SEATS],
            )
        if not cards and not use(bench.guard, deck, "is_empty"):
            raise Fault(
                "The hands are right, but the deck is not empty afterwards.",
                "`deal_hands` never calls `deal_card`.",
                call=call,
            )
    if not cards:
        raise Advice("`deal_hands` reaches into the deck, where it could call `deal_card`.")


def _four_hands(result: Any, call: Call, time: str) -> list[set[CardType]]:
    if (table := as_hands(result)) is None:
        saw = f"{time}`deal_hands` returned {describe(result)}, not a list of four hands."
        raise Fault(saw, established([Case([], result, call)], RETURNS_NONE), call=call)
    hands = [identify_all(hand, f"{time}`deal_hands` gave a hand with", call) for hand in table]
    if (sizes := [len(hand) for hand in hands]) != [DECK_SIZE // PLAYERS] * PLAYERS:
        is_one_list = all(hand is table[0] for hand in table)
        raise Fault(
            f"{time}`deal_hands` gave hands of {sizes} cards, not 13 each.",
            "The four hands are the very same list, four times over." if is_one_list else "",
            call=call,
        )
    if wrong := difference(card for hand in hands for card in hand):
        raise Fault(f"The four hands are not the deck's 52 cards. {wrong}", call=call)
    return [set(hand) for hand in hands]


def _in_turn(cards: list[CardType]) -> list[set[CardType]]:
    return [set(cards[seat::PLAYERS]) for seat in _SEATS]
