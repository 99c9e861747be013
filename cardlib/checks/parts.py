"""The assignment's parts, in the order that a report shows them. Each is declared in its step."""

from cardlib.checks.assignment.step1_cards import cards, points
from cardlib.checks.assignment.step2_contracts import contracts
from cardlib.checks.assignment.step2_deck import deal_card, deck
from cardlib.checks.assignment.step2_shuffle import shuffle
from cardlib.checks.assignment.step3_deal import deal_hands
from cardlib.checks.assignment.step4_sort import sort
from cardlib.checks.assignment.step5_print import print_cards
from cardlib.checks.assignment.step6_lead import first_player
from cardlib.checks.assignment.step7_main import main
from cardlib.checks.assignment.step8_test_deck import test_deck
from cardlib.checks.assignment.step9_trick import trick
from cardlib.checks.card_bench import CardBench as Bench
from cardlib.harness import Part, part

__all__ = ["PARTS", "Bench", "part"]

PARTS: dict[str, Part] = {
    "cards": cards,
    "deck": deck,
    "points": points,
    "deal_card": deal_card,
    "shuffle": shuffle,
    "deal_hands": deal_hands,
    "sort": sort,
    "print": print_cards,
    "first_player": first_player,
    "main": main,
    "contracts": contracts,
    "test_deck": test_deck,
    "trick": trick,
}
