"""The judge for print_cards. It counts words and numbers, so any layout will do."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import product

from cardlib.checks import standins
from cardlib.checks.bench import Bench
from cardlib.deck import FACE_NAMES, JACK, KING, QUEEN, CardSuitType, CardType, suit_name
from cardlib.learner.cards import identify, points_of
from cardlib.learner.faults import Fault, NotACard, describe, shorten

Token = CardSuitType | int | str

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_MEANINGS: dict[str, Token] = {"t": 10, "deuce": 2}
_MEANINGS |= {word: number for number, word in enumerate(_NUMBERS, start=1)}
_MEANINGS |= {name.lower()[:size]: name for name in FACE_NAMES.values() for size in (1, None)}
_MEANINGS |= {
    f"{suit.name.lower()}s"[:size]: suit for suit in CardSuitType for size in (1, 3, 4, -1, None)
}

# When something is missing, what was printed in its place often gives the cause away.
_TELLTALES = {
    r"<(bound|built-in) method": "A method was printed, and not its result. Are its `()` missing, "
    "or `@property` above its `def`?",
    r"\{\w+[.(\[:}]": "The braces were printed as they are. Is the `f` before the quote missing?",
    r"\bNone\b": "Something gave `None`: `get` with no second argument, or a missing `return`.",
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
        if not _are_still(hand, points):
            raise Fault(
                "`print_cards` changed the cards that it printed.",
                "Keep a name such as Jack in a variable of its own, and not in the card.",
            )
        _judge_text(text, points)


def _are_still(hand: list[object], faces: Iterable[CardType]) -> bool:
    try:
        return set(map(identify, hand)) == set(faces)
    except NotACard:
        return False


def _judge_text(text: str, points: dict[CardType, int]) -> None:
    found = Counter(tokens(text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]

    def missing(card: CardType, what: str, cause: str) -> Fault:
        sample = f"Its last line was {_quote(lines[-1])}."
        for line, (telltale, meaning) in product(lines, _TELLTALES.items()):
            if re.search(telltale, line):
                sample, cause = f"One line was {_quote(line)}.", meaning
                break
        return Fault(f"We printed a hand with the {card} in it. {what} {sample}", cause)

    for card in points:
        if not found[card.suit]:
            cause = "An Enum member's `.value` is its number. Which attribute holds its name?"
            raise missing(card, f"The word {suit_name(card.suit)} never appears.", cause)
    for card in points:
        found[value_token(card)] -= 1
        if found[value_token(card)] < 0:
            cause = "Is every card printed, the first and the last too?"
            if card.value in FACE_NAMES and found[card.value]:
                cause = f"A player expects a name here, not the number {card.value}."
            raise missing(card, f"Its value, {value_token(card)}, is missing.", cause)
    for card, score in points.items():
        found[abs(score)] -= 1
        has_sign = score >= 0 or re.search(rf"([-−–(]|minus)\s*{-score}", text)
        if score and (found[abs(score)] < 0 or not has_sign):
            cause = "Each card needs three things shown."
            raise missing(card, f"Its points, {score}, are missing.", cause)
    for value in (JACK, QUEEN, KING):
        if found[FACE_NAMES[value]] > 3 * sum(card.value == value for card in points) + 2:
            raise Fault(
                f"`print_cards` printed {len(lines)} lines for 13 cards, with cards repeated.",
                "One loop over the hand is enough.",
            )


def _quote(line: str) -> str:
    return f"`{shorten(line, 70).replace('`', '')}`"
