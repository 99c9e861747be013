"""Step 6: first_player."""

import random
from collections.abc import Iterator
from typing import Any

import cardlib
from cardlib.checks import standins
from cardlib.checks.card_bench import CardBench, faces
from cardlib.deck import DECK_SIZE, FRESH_ORDER
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.harness.rubric import part
from cardlib.learner.any_deck import as_hands


@part(
    "Who leads",
    5,
    needs=["deal_hands"],
    defines=["first_player"],
    answers=[cardlib.first_player, standins.first_player],
    stand_in=standins.routine(standins.first_player),
)
def first_player(bench: CardBench) -> None:
    """`first_player(hands)` returns the number, 1 to 4, of the player with the {lead}."""
    bench.find("first_player")
    lead = bench.rules.lead

    def holder(hands: Any, matches: Any = lambda card: card == lead) -> int:
        return [any(map(matches, faces(hand))) for hand in as_hands(hands) or []].index(True) + 1

    wrong = {
        "It counts the players from 0, and not from 1.": lambda hands: holder(hands) - 1,
        "It returns the number as a text.": lambda hands: str(holder(hands)),
        "It says 1 whoever has the card.": lambda _: 1,
        "It finds the first card of that value, in any suit.": (
            lambda hands: holder(hands, lambda card: card.value == lead.value)
        ),
        "It finds the first card of that suit, of any value.": (
            lambda hands: holder(hands, lambda card: card.suit is lead.suit)
        ),
        f"It finds the {TWO_OF_CLUBS}, as in the lessons' game.": (
            lambda hands: holder(hands, lambda card: card == TWO_OF_CLUBS)
        ),
    }
    bench.compare("first_player", _tables(bench), holder, wrong)


def _tables(bench: CardBench) -> Iterator[list[Any]]:
    """The card that leads, in every place at the table."""
    others, chance = bench.cards(), random.Random(0)
    lead = others.pop(FRESH_ORDER.index(bench.rules.lead))
    seats = _seat_names(bench)
    for place in range(DECK_SIZE):
        chance.shuffle(others)
        cards = [*others[:place], lead, *others[place:]]
        hands = [cards[seat::PLAYERS] for seat in range(PLAYERS)]
        yield [dict(zip(seats, hands, strict=True)) if seats else hands]


def _seat_names(bench: CardBench) -> list[object]:
    """The keys, if the student's deal_hands gives a dictionary."""
    if not bench.sound("deal_hands") or not bench.lookup("deal_hands"):
        return []
    table = bench.call("deal_hands", bench.lookup("deal_hands"), bench.new_deck())
    return list(table) if isinstance(table, dict) else []
