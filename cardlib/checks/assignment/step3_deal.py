"""Step 3: deal_hands."""

from itertools import chain
from typing import Any

from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import stored_faces
from cardlib.checks.hand_reader import (
    as_hands,
    checked_faces,
    difference,
    faces_if_cards,
    faces_of,
    in_blocks,
    in_turn,
    is_whole,
    wrong_kind,
)
from cardlib.deck import DECK_SIZE, CardType
from cardlib.hands import PLAYERS
from cardlib.harness import NOTHING, Advice, Call, Case, Fault, WrongRules, established_cause, part


def _hands(cards: list[CardType]) -> list[set[CardType]]:
    """Deal these cards one at a time."""
    return list(map(set, in_turn(cards)))


_WRONG: WrongRules = {
    "You deal 13 cards in a row to each player.": lambda cards: list(map(set, in_blocks(cards))),
    "The cards go round the other way, from Player 4 to Player 1.": (
        lambda cards: _hands(cards)[::-1]
    ),
    "The first card goes to Player 2.": lambda cards: _hands(cards[-1:] + cards[:-1]),
}


@part("Dealing four hands", marks=7, needs=["shuffle", "sort"], **stand_ins.routine("deal_hands"))
def deal_hands(bench: CardBench) -> None:
    """`deal_hands(deck)` deals one card at a time to Players 1, 2, 3, 4, 1, 2 and so on, until
    the deck is empty, and returns a list of the four hands.
    """
    bench.find("deal_hands")
    dealt: list[Any] = []  # each card, with the deck that dealt it
    bench.spy(bench.lookup("CardClass"), "deal_card", lambda *pair: dealt.append(pair))

    # Twice, since hands kept outside the function would grow.
    for who in ("`deal_hands`", "Called a second time, `deal_hands`"):
        deck = bench.new_deck()
        before = stored_faces(deck)
        dealt.clear()
        bench.run("deal_hands", deck)
        call = bench.guard.latest

        # The cards that went through deal_card. If none did, either end of the list is the top.
        cards = [card for source, card in dealt if source is deck and card is not None]
        hands = _whole_deal(call, who, faces_if_cards(cards))
        if dealt and not cards:
            raise bench.fault("`deal_hands` dealt from another deck than the one it was given.")
        order = checked_faces(cards[:DECK_SIZE], "The deck dealt") or before
        if not cards and hands == _hands(before[::-1]):
            order = before[::-1]

        if hands != _hands(order):
            saw = "`deal_hands` gave cards to the wrong players."
            cause = established_cause([Case([order], hands, call)], _WRONG)
            raise bench.fault(saw, cause, expected=in_turn(order))
        if not cards and not bench.call_method(deck, "is_empty"):
            saw = "`deal_hands` gave out 52 cards, but the deck is not empty afterwards."
            raise Fault(saw, "`deal_hands` never calls `deal_card`.", call=call)

    if not cards:
        raise Advice("`deal_hands` reads the deck's list. It is better to call `deal_card`.")


def four_hands(call: Call) -> list[Any]:
    """Read what a call of deal_hands returned, as four lists of cards."""
    table = as_hands(call.result)
    if table is None:
        raise wrong_kind(call, "a list of four hands")
    for hand in table:
        checked_faces(hand, "`deal_hands` gave a hand with", call)
    return table


def _whole_deal(call: Call, who: str, dealt: list[CardType]) -> list[set[CardType]]:
    """Return the four hands as sets. Raise a Fault unless they share the 52 cards equally."""
    table = four_hands(call)
    hands = list(map(faces_of, table))
    sizes = list(map(len, hands))
    if sizes != [DECK_SIZE // PLAYERS] * PLAYERS:
        is_one_list = all(hand is table[0] for hand in table)
        cause = "The four hands are the very same list, four times over." if is_one_list else ""
        saw = f"{who} gave hands of {sizes} cards, not 13 each."
        expected = in_turn(dealt) if is_whole(dealt) else NOTHING
        raise Fault(saw, cause, call=call, expected=expected)
    if wrong := difference(chain(*hands)):
        raise Fault(f"The four hands are not the deck's 52 cards. {wrong}", call=call)
    return list(map(set, hands))
