"""Step 5: print_cards. Any layout will do, if each card's suit, value and points go together."""

import re
from itertools import chain

from cardlib._card_reader import face_of, points_of
from cardlib.checks.assignment import stand_ins
from cardlib.checks.assignment.printed_cards import Listing, Scores, expect_each_card_once
from cardlib.checks.assignment.printed_words import tokens, value_token
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import difference, faces_if_cards
from cardlib.deck import FACE_NAMES, CardType, suit_name
from cardlib.harness import part
from cardlib.views import hand_frame

# Patterns in the printed text, and the cause that each establishes.
_CAUSES_BY_SIGN = {
    r"<(bound|built-in) method": "A method was printed, and not its result: it was not called.",
    # Not "{CardType(", which is how a set or a dictionary of cards prints.
    r"\{(?![A-Z]\w*\()[a-zA-Z_]\w*[.(\[}]": (
        "Braces were printed as they are. Only an f-string fills them in."
    ),
}


@part("Printing a hand", marks=6, needs=["sort"], **stand_ins.routine("print_cards", hand_frame))
def print_cards(bench: CardBench) -> None:
    """`print_cards(hand)` prints each card's suit, value and points, with names for the suits and
    for Jack, Queen, King and Ace.
    """
    function = bench.find("print_cards")
    bench.guard.output.listen()
    listings = []
    for hand in chain(*bench.tables(5)):
        points = {face_of(card): points_of(card) for card in hand}
        bench.call("print_cards", function, hand)
        if not bench.guard.printed.strip():
            raise bench.fault("`print_cards` printed nothing.")
        if difference(faces_if_cards(hand), list(points)):
            raise bench.fault("`print_cards` changed the cards that it was given.")
        _expect_every_word(bench, points)
        listings.append(Listing(points, bench.guard.output.pieces, bench.guard.latest))
    expect_each_card_once(listings)


def _expect_every_word(bench: CardBench, points: Scores) -> None:
    """Raise a Fault if the latest call never printed some card's suit, value or points."""
    text = bench.guard.printed
    cause = next((cause for sign, cause in _CAUSES_BY_SIGN.items() if re.search(sign, text)), "")
    found = set(tokens(text))

    for card in points:
        if card.suit not in found:
            raise bench.fault(_never_printed(card, suit_name(card.suit)), cause)

    has_numbers = found.issuperset(card.value for card in points)
    has_only_numbers = has_numbers and found.isdisjoint(FACE_NAMES.values())
    as_numbers = "The face cards are printed as numbers." if has_only_numbers else ""
    for card in points:
        if value_token(card) not in found:
            raise bench.fault(_never_printed(card, value_token(card)), cause or as_numbers)

    for card, score in points.items():
        has_sign = score >= 0 or _signs(text, -score) - _signs(text, 0) - {""}
        if score and not (abs(score) in found and has_sign):
            saw = f"The {card} scores {score}, but we found no “{score}” printed for it."
            fault = bench.fault(saw, cause)
            if not bench.have_passed("points"):
                fault.review_reason = "It may work out the points again, with the same slip."
            raise fault


def _signs(text: str, number: int) -> set[str]:
    """Collect what may be a minus sign before this number. What stands before a 0 is not one."""
    found = re.findall(rf"((?:[-−–( ]|minus){{0,9}}){number}", text)
    return {sign.replace(" ", "") for sign in found}


def _never_printed(card: CardType, word: object) -> str:
    return f"The hand has the {card}, but “{word}” is never printed as a separate word."
