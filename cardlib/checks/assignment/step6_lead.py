"""Step 6: first_player."""

import random
from collections.abc import Iterator
from functools import partial
from numbers import Number
from typing import Any

from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import expect_kind, holder, in_turn
from cardlib.deck import DECK_SIZE, FRESH_ORDER
from cardlib.hands import TWO_OF_CLUBS
from cardlib.harness import WrongRules, part


@part("Who leads", marks=5, needs=["deal_hands"], **stand_ins.routine("first_player"))
def first_player(bench: CardBench) -> None:
    """`first_player(hands)` returns the number, 1 to 4, of the player with the {lead}."""
    lead = bench.rules.lead
    its_value = [card for card in FRESH_ORDER if card.value == lead.value]
    its_suit = [card for card in FRESH_ORDER if card.suit is lead.suit]
    right = partial(holder, wanted=[lead])
    as_in_the_lessons = partial(holder, wanted=[TWO_OF_CLUBS])
    wrong: WrongRules = {
        "It counts the players from 0, and not from 1.": lambda hands: right(hands) - 1,
        "It says 1 whoever has the card.": lambda _: 1,
        "It finds the first card of that value, in any suit.": partial(holder, wanted=its_value),
        "It finds the first card of that suit, of any value.": partial(holder, wanted=its_suit),
        f"It finds the {TWO_OF_CLUBS}, as in the lessons' game.": as_in_the_lessons,
    }

    def read(result: object, _: object) -> object:
        expect_kind(bench.guard.latest, Number, "a player's number")
        return result

    bench.compare("first_player", _tables(bench), right, wrong, read)


def _tables(bench: CardBench) -> Iterator[list[Any]]:
    """Yield the arguments for 52 calls: the card that leads, in every place at the table."""
    chance = random.Random(0)
    others = bench.cards()
    lead = others.pop(FRESH_ORDER.index(bench.rules.lead))
    seats = _seat_names(bench)
    for place in range(DECK_SIZE):
        chance.shuffle(others)
        hands = in_turn([*others[:place], lead, *others[place:]])
        yield [dict(zip(seats, hands, strict=True)) if seats else hands]


def _seat_names(bench: CardBench) -> list[object]:
    """List the keys, if the student's deal_hands gives a dictionary."""
    deal_hands = bench.have_passed("deal_hands") and bench.lookup("deal_hands")
    if not deal_hands:
        return []
    table = bench.call("deal_hands", deal_hands, bench.new_deck())
    return list(table) if isinstance(table, dict) else []
