"""Step 5: print_cards. Any layout will do, if each card's suit, value and points go together."""

import re
from itertools import chain
from typing import Any

from cardlib._card_reader import face_of, points_of
from cardlib.checks.assignment import stand_ins
from cardlib.checks.assignment.printed_cards import HOW_TO_BE_READ, Listing, expect_each_card_once
from cardlib.checks.assignment.printed_words import Unclear, tokens, unless_debugging, value_token
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import difference, faces_if_cards
from cardlib.deck import FACE_NAMES, CardType, suit_name
from cardlib.harness import Fault, Piece, joined, part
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
    bench.find("print_cards")
    bench.guard.output.listen()
    try:
        expect_each_card_once([_printed(bench, hand) for hand in chain(*bench.tables(5))])
    except Fault as fault:
        if not (fault.review_reason or bench.have_passed("points")):
            fault.review_reason = "It may work out the points again, with the same slip."
        raise


def _printed(bench: CardBench, hand: list[Any]) -> Listing:
    """Have a hand printed. Raise a Fault if some of it is plainly missing."""
    points = {face_of(card): points_of(card) for card in hand}
    bench.run("print_cards", hand)
    if not bench.guard.printed.strip():
        expect_to_be_heard(bench)
        raise bench.fault("`print_cards` printed nothing.")
    if difference(faces_if_cards(hand), list(points)):
        raise bench.fault("`print_cards` changed the cards that it was given.")
    output = [Piece(line, unless_debugging(text)) for line, text in bench.guard.output.pieces]
    _expect_every_word(bench, points, joined(output))
    return Listing(points, output, bench.guard.latest)


def expect_to_be_heard(bench: CardBench) -> None:
    """Raise Unclear if the code keeps a method that we do not hear: `out = stdout.write`."""
    things = filter(callable, bench.guard.snapshot.things.values())
    if any(getattr(thing, "__name__", "") == "write" for thing in things):
        raise Unclear("We cannot read what a stored `write` method prints.", "Use `print`.")


def _expect_every_word(bench: CardBench, points: dict[CardType, int], text: str) -> None:
    """Raise a Fault if the latest call never printed some card's suit, value or points."""
    cause = next((cause for sign, cause in _CAUSES_BY_SIGN.items() if re.search(sign, text)), "")
    found = set(tokens(text))
    if re.search(r"\[\d+ rows x \d+ columns\]", text):
        raise Unclear("pandas left out some of what it prints.", HOW_TO_BE_READ)

    has_numbers = found.issuperset(card.value for card in points)
    if has_numbers and found.isdisjoint(FACE_NAMES.values()):
        cause = cause or "The face cards are printed as numbers."
    words: list[Any] = [(card, card.suit, suit_name(card.suit)) for card in points]
    words += [(card, value_token(card), value_token(card)) for card in points]
    for card, token, word in words:
        if token not in found:
            saw = f"The hand has the {card}, but “{word}” is never printed as a separate word."
            raise bench.fault(saw, cause)
    for card, score in points.items():
        has_sign = score >= 0 or _signs(text, -score) - _signs(text, 0) - {""}
        if score and not (abs(score) in found and has_sign):
            saw = f"The {card} scores {score}, but we found no “{score}” printed for it."
            raise bench.fault(saw, cause)


def _signs(text: str, number: int) -> set[str]:
    """Collect what may be a minus sign before this number. What stands before a 0 is not one."""
    found = re.findall(rf"((?:[-−–( ]|minus){{0,9}}){number}", text)
    return {sign.replace(" ", "") for sign in found}
