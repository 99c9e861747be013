"""Step 3: deal_hands."""

from collections.abc import Callable
from typing import Any

from cardlib._describing import describe
from cardlib.checks import hand_reader
from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import stored_faces
from cardlib.deck import DECK_SIZE, CardType
from cardlib.hands import PLAYERS
from cardlib.harness import Advice, Call, Case, Fault, established, part


def _seats(*order: int) -> Callable[[list[CardType]], list[set[CardType]]]:
    """From the cards as they were dealt: the hands, if Player 1 has the first of these turns."""
    return lambda cards: [set(hand_reader.in_turn(cards)[turn]) for turn in order]


def _in_blocks(cards: list[CardType]) -> list[set[CardType]]:
    return list(map(set, hand_reader.in_blocks(cards)))


_RIGHT = _seats(0, 1, 2, 3)
_WRONG = {
    "You deal 13 cards in a row to each player.": _in_blocks,
    "The cards go round the other way, from Player 4 to Player 1.": _seats(3, 2, 1, 0),
    "The first card goes to Player 2.": _seats(3, 0, 1, 2),
    "The first card goes to Player 4.": _seats(1, 2, 3, 0),
}


@part("Dealing four hands", marks=7, needs=["shuffle", "sort"], **stand_ins.routine("deal_hands"))
def deal_hands(bench: CardBench) -> None:
    """`deal_hands(deck)` deals one card at a time to Players 1, 2, 3, 4, 1, 2 and so on, until
    the deck is empty, and returns a list of the four hands.
    """
    function = bench.find("deal_hands")
    dealt: list[tuple[object, object]] = []
    bench.spy(bench.lookup("CardClass"), "deal_card", lambda *pair: dealt.append(pair))
    # Twice, since hands kept outside the function would grow.
    for who in ("`deal_hands`", "Called a second time, `deal_hands`"):
        before = stored_faces(deck := bench.new_deck())
        dealt.clear()
        result, call = bench.call("deal_hands", function, deck), bench.guard.latest
        hands = _whole_deal(result, call, who)
        cards = [card for source, card in dealt if source is deck and card is not None]
        if dealt and not cards:
            raise bench.fault("`deal_hands` dealt from another deck than the one it was given.")
        order = hand_reader.checked_faces(cards[:DECK_SIZE], "The deck dealt") or before
        if not cards and hands == _RIGHT(before[::-1]):
            order = before[::-1]
        if hands != _RIGHT(order):
            saw = "`deal_hands` gave cards to the wrong players."
            cause = established([Case([order], hands, call)], _WRONG)
            raise bench.fault(saw, cause, expected=hand_reader.in_turn(order))
        if not cards and not bench.use(deck, "is_empty"):
            saw = "The hands are right, but the deck is not empty afterwards."
            raise Fault(saw, "`deal_hands` never calls `deal_card`.", call=call)
    if not cards:
        raise Advice("`deal_hands` reads the deck's list. It is better to call `deal_card`.")


def four_hands(result: Any, call: Call, who: str) -> list[Any]:
    """What deal_hands returned, which must be four lists of cards."""
    if (table := hand_reader.as_hands(result)) is None:
        saw = f"{who} returned {describe(result)}, not a list of four hands."
        raise Fault(saw, established([Case([], result, call)], {}), call=call)
    for hand in table:
        hand_reader.checked_faces(hand, f"{who} gave a hand with", call)
    return table


def _whole_deal(result: Any, call: Call, who: str) -> list[set[CardType]]:
    hands = list(map(hand_reader.faces_of, table := four_hands(result, call, who)))
    if (sizes := [len(hand) for hand in hands]) != [DECK_SIZE // PLAYERS] * PLAYERS:
        is_one_list = all(hand is table[0] for hand in table)
        cause = "The four hands are the very same list, four times over." if is_one_list else ""
        raise Fault(f"{who} gave hands of {sizes} cards, not 13 each.", cause, call=call)
    if wrong := hand_reader.difference(card for hand in hands for card in hand):
        raise Fault(f"The four hands are not the deck's 52 cards. {wrong}", call=call)
    return [set(hand) for hand in hands]
