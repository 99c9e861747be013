"""Step 6: first_player."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import holder, in_turn
from cardlib.deck import DECK_SIZE, FRESH_ORDER
from cardlib.hands import TWO_OF_CLUBS
from cardlib.harness import WrongRules, part


@part("Who leads", marks=5, needs=["deal_hands"], **stand_ins.routine("first_player"))
def first_player(bench: CardBench) -> None:
    """`first_player(hands)` returns the number, 1 to 4, of the player with the {lead}."""
    bench.find("first_player")
    lead = bench.rules.lead
    right = partial(holder, wanted=[lead])
    of_that_value = partial(holder, wanted=[c for c in FRESH_ORDER if c.value == lead.value])
    of_that_suit = partial(holder, wanted=[c for c in FRESH_ORDER if c.suit is lead.suit])
    handouts = partial(holder, wanted=[TWO_OF_CLUBS])
    wrong: WrongRules = {
        "It counts the players from 0, and not from 1.": lambda hands: right(hands) - 1,
        "It returns the number as a text.": lambda hands: str(right(hands)),
        "It says 1 whoever has the card.": lambda _: 1,
        "It finds the first card of that value, in any suit.": of_that_value,
        "It finds the first card of that suit, of any value.": of_that_suit,
        f"It finds the {TWO_OF_CLUBS}, as in the lessons' game.": handouts,
    }
    bench.compare("first_player", _tables(bench), right, wrong)


def _tables(bench: CardBench) -> Iterator[list[Any]]:
    """The card that leads, in every place at the table."""
    others, chance = bench.cards(), random.Random(0)
    lead = others.pop(FRESH_ORDER.index(bench.rules.lead))
    seats = _seat_names(bench)
    for place in range(DECK_SIZE):
        chance.shuffle(others)
        hands = in_turn([*others[:place], lead, *others[place:]])
        yield [dict(zip(seats, hands, strict=True)) if seats else hands]


def _seat_names(bench: CardBench) -> list[object]:
    """The keys, if the student's deal_hands gives a dictionary."""
    if not bench.sound("deal_hands") or not bench.lookup("deal_hands"):
        return []
    table = bench.call("deal_hands", bench.lookup("deal_hands"), bench.new_deck())
    return list(table) if isinstance(table, dict) else []
