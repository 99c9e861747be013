"""Put the suits, values and numbers of a printed hand in an order in which it may be read."""

import re
from bisect import bisect
from collections import defaultdict
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from cardlib.checks.assignment.printed_words import NOISE, Token, tokens
from cardlib.deck import FACE_NAMES, CardSuitType

# We read along the rows, or down columns. Those are found by counting words, by counting bars, or
# as lined up to the right (0), centre or left (1).
VIEWS: tuple[str | float, ...] = ("rows", "words", "bars", 0, 0.5, 1)
_SUITS = list(CardSuitType)


class Word(NamedTuple):
    """A suit, value or number, with its place in its row and the other text just before it."""

    token: Token
    start: int
    end: int
    bars: int
    after: frozenset[str]


class Value(NamedTuple):
    """A value or number, with the nearest suit on one side of it."""

    suit: Token | None
    token: Token
    row: int
    after: frozenset[str]


@lru_cache(maxsize=1024)
def words_of(row: str) -> list[Word]:
    """Find the suits, values and numbers in one row of text."""
    row = NOISE.sub("", row).expandtabs()
    words = []
    between = set[str]()
    # Signs and spaces are skipped, since they differ from card to card.
    for found in re.finditer(r"(?a)\w+|[^\s+−-]", row):
        for token in tokens(found[0]) or [found[0]]:
            if isinstance(token, str) and token not in FACE_NAMES.values():
                between.add(token)
            else:
                bars = row.count("|", 0, found.start())
                words.append(Word(token, *found.span(), bars, frozenset(between)))
                between.clear()
    return words


def read_values(text: str, view: str | float, side: int) -> list[Value]:
    """List the values in this view, each with the suit before it (side 1) or after it (-1)."""
    values = []
    suit = None
    for row, word in _in_order(text, view)[::side]:
        if word.token in _SUITS:
            suit = word.token
        else:
            values.append(Value(suit, word.token, row, word.after))
    return values[::side]


def _in_order(text: str, view: str | float) -> list[tuple[int, Word]]:
    """List the words in the order of this view, each with the number of its row."""
    if re.search("(?i)diamond|club|heart|spade", text):  # where suits have names, these are bullets
        text = re.sub("[◆◇❖]", "*", text)
    text = re.sub(r",[^,[\n]*]", r"\g<0>\n", text)  # a printed list ends a row
    rows = list(map(words_of, text.split("\n")))

    # The row with the most suits says where the columns are.
    edges = []
    if not isinstance(view, str):
        suits = max(([word for word in row if word.token in _SUITS] for row in rows), key=len)
        edges = [left.end + view * (right.start - left.end) for left, right in pairwise(suits)]

    columns = defaultdict(list)
    for number, row in enumerate(rows):
        for place, word in enumerate(row, start=-len(row)):
            counts: dict[object, int] = {"words": place, "bars": word.bars}
            column = counts.get(view, bisect(edges, word.start))
            columns[column].append((number, word))
    return list(chain(*(columns[column] for column in sorted(columns))))
