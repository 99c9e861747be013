"""A deal from a student's own deck and routines, for the dealer to show."""

import sys
from contextlib import suppress
from functools import partial
from typing import Any

from cardlib._card_reader import points_of
from cardlib._describing import describe
from cardlib._markup import Picture
from cardlib.checks.assignment.stand_ins import ROUTINES
from cardlib.checks.assignment.step3_deal import four_hands
from cardlib.checks.assignment.step4_sort import sorted_hand
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import takes_seed
from cardlib.checks.hand_reader import difference, faces_of
from cardlib.checks.rules import COURSE_VARIABLE, Rules
from cardlib.drawing import table_picture
from cardlib.harness import Fault, Guard, Namespace, is_stub, own_methods, same

_ROUTINE_NAMES = ("deal_hands", "sort_cards", "first_player")


def student_deal(
    deck_class: type, seed: int, is_sorted: bool
) -> tuple[list[Any], list[str], Picture]:
    """Deal, and return the hands, any remarks on them, and a picture of the table.

    Our routines do the work of any that are not written. Raises Fault if there is nothing to show.
    """
    # The notebook has the routines and the house rules. So may a module that the class came from.
    home: Namespace = next((method.__globals__ for method in own_methods(deck_class)), {})
    home = home | vars(sys.modules["__main__"])
    rules = Rules.read(home.get(COURSE_VARIABLE, {}).get("rules", {}))

    needed = [name for name in _ROUTINE_NAMES if is_sorted or name != "sort_cards"]

    with Guard(seed=seed).on() as guard:
        guard.protect(deck_class)
        bench = CardBench(home, guard, {}, rules=rules)
        bench.substitute("CardClass", deck_class)
        own = {}
        for name in needed:
            with suppress(Fault):
                own[name] = bench.find(name)
        routines = {name: partial(ROUTINES[name], rules=rules) for name in needed} | own
        hands, centre = _deal(bench, routines, seed, is_sorted)
        cards = sum(hands, [])
        # Reading a card's points may run the student's code, so it is first tried under guard.
        guard.call("points", lambda: list(map(points_of, cards)))

    remarks = [f"This uses your `{'`, `'.join(own)}`."] if own else []
    if any(is_stub(home.get(name)) for name in needed):
        remarks.append("cardlib does the work of any function that you have not written yet.")
    if wrong := difference(faces_of(cards)):
        remarks.append(f"These are not the 52 cards. {wrong}")
    return hands, remarks, table_picture(hands, centre, lead=rules.lead)


def _deal(
    bench: CardBench, routines: dict[str, Any], seed: int, is_sorted: bool
) -> tuple[list[list[Any]], str]:
    """Shuffle and deal. Return the hands, and what first_player says if it is wrong."""
    deck = bench.new_deck()
    bench.shuffle(deck, **({"seed": seed} if takes_seed(deck) else {}))
    table = bench.call("deal_hands", routines["deal_hands"], deck)
    hands = [list(hand) for hand in four_hands(bench.guard.latest)]

    centre = ""
    if holders := [n for n, hand in enumerate(hands, 1) if bench.rules.lead in faces_of(hand)]:
        said = bench.call("first_player", routines["first_player"], table)
        if not any(same(said, player) for player in holders):
            centre = f"Your first_player says {describe(said).strip('`')}."

    if is_sorted:
        for hand in hands:
            returned = bench.call("sort_cards", routines["sort_cards"], hand)
            hand[:] = sorted_hand(bench, returned, hand)
    return hands, centre
