"""The judge for print_cards. It counts words and numbers, so any layout will do."""

import re
import unicodedata
from collections import Counter

from cardlib.checks import standins
from cardlib.checks.bench import Bench
from cardlib.deck import FACE_NAMES, JACK, KING, QUEEN, CardSuitType, CardType, suit_name
from cardlib.learner.cards import identify, points_of
from cardlib.learner.faults import Fault, describe, shorten

Token = CardSuitType | int | str

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_MEANINGS: dict[str, Token] = {"t": 10, "deuce": 2}
_MEANINGS |= {word: number for number, word in enumerate(_NUMBERS, start=1)}
_MEANINGS |= {name.lower()[:size]: name for name in FACE_NAMES.values() for size in (1, None)}
_MEANINGS |= {
    f"{suit.name.lower()}s"[:size]: suit for suit in CardSuitType for size in (1, 3, 4, -1, None)
}


def tokens(text: str) -> list[Token]:
    """The numbers, suits and face names in a text, however spelled; other words as they are."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # colours
    text = re.sub(r"[^\0-\x7f]", lambda sign: f" {unicodedata.name(sign[0], '')} ", text).lower()
    text = re.sub(r"\b([jqkat](?=[dchs]\b)|[dchs](?=[jqkat]\b))", r"\1 ", text)  # QS, SQ
    words = re.findall(r"\d{1,9}|[a-z]+", text)
    return [int(word) if word.isdigit() else _MEANINGS.get(word, word) for word in words]


def value_token(card: CardType) -> Token:
    return FACE_NAMES.get(card.value, card.value)


def judge_print(bench: Bench) -> None:
    print_cards = bench.find("print_cards")
    bench.substitute("sort_cards", standins.sort_cards)
    for hand in [hand for table in bench.tables(5) for hand in table]:
        points = {identify(card): points_of(card) for card in hand}
        returned = bench.call("print_cards", print_cards, hand)
        text = bench.guard.printed
        if not text.strip():
            raise Fault(
                f"`print_cards` printed nothing, and returned {describe(returned)}.",
                "Only `print` puts text on the screen from inside a function.",
            )
        if len(hand) != len(points):
            raise Fault("`print_cards` removed cards from the hand.", "Loop over it with `for`.")
        _judge_text(text, points)


def _judge_text(text: str, points: dict[CardType, int]) -> None:
    found = Counter(tokens(text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    sample = f"Its last line was `{shorten(lines[-1], 70).replace('`', '')}`."
    held = "We printed a hand with the {} in it."
    for card in points:
        if not found[card.suit]:
            raise Fault(
                f"{held.format(card)} The word {suit_name(card.suit)} never appears. {sample}",
                "An Enum member's `.value` is its number. Which attribute holds its name?",
            )
    for card in points:
        found[value_token(card)] -= 1
        if found[value_token(card)] < 0:
            cause = "Is every card printed, the first and the last too?"
            if card.value in FACE_NAMES and found[card.value]:
                cause = f"A player expects a name here, not the number {card.value}."
            raise Fault(
                f"{held.format(card)} Its value, {value_token(card)}, is missing. {sample}", cause
            )
    for card, score in points.items():
        found[abs(score)] -= 1
        has_sign = score >= 0 or re.search(rf"([-−–(]|minus)\s*{-score}", text)
        if score and (found[abs(score)] < 0 or not has_sign):
            raise Fault(
                f"{held.format(card)} Its points, {score}, are missing. {sample}",
                "Each card needs three things shown.",
            )
    for value in (JACK, QUEEN, KING):
        if found[FACE_NAMES[value]] > 3 * sum(card.value == value for card in points) + 2:
            raise Fault(
                f"`print_cards` printed {len(lines)} lines for 13 cards, with cards repeated.",
                "One loop over the hand is enough.",
            )
