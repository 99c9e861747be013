"""Split printed text into suits, values and other words, however they are spelled."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from cardlib.deck import FACE_NAMES, CardSuitType, CardType
from cardlib.harness import Advice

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

# An object's address could pass for any number, a colour too, the s of “point(s)” for a Spade,
# “has a” for an Ace, and a table's <td> for the 10 of Diamonds.
_NOISE = re.compile(
    r" at 0x\w+|\x1b\[[\d;]*m|\(s\)|(?<=\w\w)['’][st]\b|\b(have|has|is|got) a |</?t[dh]\b"
    r"|(?<=[a-z]) \(1[1-4]\)"  # as in “Queen (12)”, where it is no second number
)


class Unclear(Advice):
    """Output that we cannot read. It keeps its marks, and is listed for a person."""

    review_reason = "The checker cannot be sure how to read what it prints."


def tokens(text: str) -> list[Token]:
    """Split a text into numbers, suits and face names, however spelled, and other words."""
    return list(chain(*map(_line_tokens, text.splitlines())))


@lru_cache(maxsize=1024)
def _line_tokens(line: str) -> list[Token]:
    """Split one line into tokens. The same lines come up in many runs, hence the cache."""
    line = _NOISE.sub(" ", line)
    # A sign such as ♣ becomes its name, “black club suit”.
    line = re.sub(r"[^\0-\x7f]", lambda sign: f" {unicodedata.name(sign[0], '')} ", line).lower()
    line = re.sub(r"\b([jqkat](?=[dchs]\b)|[dchs](?=[jqkat]\b))", r"\1 ", line)  # QS, SQ
    words = re.findall(r"\d{1,9}|[a-z]+", line)
    return [int(word) if word.isdigit() else _MEANINGS.get(word, word) for word in words]


@lru_cache(maxsize=1024)
def card_words(text: str) -> list[Token]:
    """List the suits, face names and numbers in a text, in order, but for any total."""
    words = tokens(re.sub(r"(?i)total\D*\d+", "", text))
    return [word for word in words if type(word) is not str or word in FACE_NAMES.values()]


def suits_in(text: str) -> list[Token]:
    return [word for word in tokens(text) if isinstance(word, CardSuitType)]


def unless_debugging(text: str) -> str:
    """Return what one print wrote, or nothing if it says that it is for debugging."""
    return "" if "debug" in text.lower() else text


def value_token(card: CardType) -> Token:
    """Give the token for a card's value: a face card's name, or else the number."""
    return FACE_NAMES.get(card.value, card.value)
