"""Step 5: print_cards. The judge counts words and numbers, so any layout will do."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import chain

from cardlib._card_reader import face_of, points_of
from cardlib.checks.assignment import stand_ins
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import difference, faces_if_cards
from cardlib.deck import FACE_NAMES, CardSuitType, CardType, suit_name
from cardlib.harness import part
from cardlib.views import hand_frame

Token = CardSuitType | int | str

# What each word or abbreviation stands for.
_MEANINGS: dict[str, Token] = {"t": 10, "deuce": 2}
_NUMBERS = "one two three four five six seven eight nine ten"
for number, word in enumerate(_NUMBERS.split(), start=1):
    _MEANINGS[word] = number
for name in FACE_NAMES.values():
    _MEANINGS[name.lower()] = name
    _MEANINGS[name.lower()[0]] = name
for suit in CardSuitType:
    for size in (1, 3, 4, -1, None):  # d, dia, diam, diamond, diamonds
        _MEANINGS[f"{suit.name.lower()}s"[:size]] = suit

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
    for hand in chain(*bench.tables(5)):
        points = {face_of(card): points_of(card) for card in hand}
        bench.call("print_cards", function, hand)
        if not bench.guard.printed.strip():
            raise bench.fault("`print_cards` printed nothing.")
        if difference(faces_if_cards(hand), list(points)):
            raise bench.fault("`print_cards` changed the cards that it was given.")
        _expect_every_card(bench, points)


def _expect_every_card(bench: CardBench, points: dict[CardType, int]) -> None:
    """Raise a Fault unless the latest call printed each card's suit, value and points."""
    text = bench.guard.printed
    cause = next((cause for sign, cause in _CAUSES_BY_SIGN.items() if re.search(sign, text)), "")
    found = Counter(tokens(text))

    # A suit may be printed once, as a heading.
    if unnamed := [card for card in points if not found[card.suit]]:
        raise bench.fault(_never_printed(unnamed[0], suit_name(unnamed[0].suit)), cause)

    # Each value and each score uses up one of the words that we found.
    numbers: Counter[Token] = Counter(card.value for card in points)
    has_only_numbers = numbers <= found and not any(found[name] for name in FACE_NAMES.values())
    as_numbers = "The face cards are printed as numbers." if has_only_numbers else ""
    for card in points:
        value = value_token(card)
        found[value] -= 1
        if found[value] < 0:
            saw = _never_printed(card, value)
            if value in tokens(text):
                saw = f"“{value}” is printed too few times: {numbers[card.value]} cards have it."
            raise bench.fault(saw, cause or as_numbers)
    _expect_the_points(bench, points, found, cause)


def _expect_the_points(
    bench: CardBench, points: dict[CardType, int], found: Counter[Token], cause: str
) -> None:
    """Raise a Fault unless each card's points are among the words `found` beside the values."""
    text = bench.guard.printed
    for card, score in points.items():
        found[abs(score)] -= 1
        has_sign = score >= 0 or re.search(rf"([-−–(]|minus)\s*{-score}", text)
        if score and (found[abs(score)] < 0 or not has_sign):
            saw = f"The {card} scores {score}, but we found no “{score}” printed for it."
            if has_sign and abs(score) in tokens(text):  # we cannot tell which card lacks it
                saw = f"“{abs(score)}” is printed too few times for this hand's values and points."
            fault = bench.fault(saw, cause)
            if not bench.have_passed("points"):
                fault.review_reason = "It may work out the points again, with the same slip."
            raise fault


def _never_printed(card: CardType, word: object) -> str:
    return f"The hand has the {card}, but “{word}” is never printed as a separate word."


def tokens(text: str) -> list[Token]:
    """Split a text into numbers, suits and face names, however spelled, and other words."""
    return list(chain(*map(_line_tokens, text.splitlines())))


@lru_cache(maxsize=1024)
def _line_tokens(line: str) -> list[Token]:
    """Split one line into tokens. The same lines come up in many runs, hence the cache."""
    line = re.sub(r" at 0x\w+>", ">", line)  # an object's address could pass for any number
    line = re.sub(r"\x1b\[[\d;]*m", "", line)  # colours
    # A sign such as ♣ becomes its name, “black club suit”.
    line = re.sub(r"[^\0-\x7f]", lambda sign: f" {unicodedata.name(sign[0], '')} ", line).lower()
    line = re.sub(r"\b([jqkat](?=[dchs]\b)|[dchs](?=[jqkat]\b))", r"\1 ", line)  # QS, SQ
    words = re.findall(r"\d{1,9}|[a-z]+", line)
    return [int(word) if word.isdigit() else _MEANINGS.get(word, word) for word in words]


def value_token(card: CardType) -> Token:
    """Give the token for a card's value: a face card's name, or else the number."""
    return FACE_NAMES.get(card.value, card.value)
