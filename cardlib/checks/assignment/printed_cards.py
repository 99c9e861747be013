"""Read what print_cards printed.

The rule: read in order, each card's value stands with its suit and its points, only once, and in
the same arrangement for every card. Lines of code that print for debugging are left out.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from cardlib.checks.assignment.printed_words import Token, Unclear, card_words, value_token
from cardlib.deck import CardSuitType, CardType
from cardlib.harness import Call, CodeLine, Fault, Piece, joined

HOW_TO_BE_READ = "Print one line for each card, with its suit, its value and its points."
# An arrangement: whether a suit comes before its value (1) or after it (-1), and how many numbers
# from the value its points stand.
_ARRANGEMENTS = list(product((1, -1), (1, -1, 2, -2, 3, -3)))
# How many choices of the lines of code that are only for debugging we try.
MOST_CHOICES = 200


class Listing(NamedTuple):
    """A hand with its points, and what was printed for it."""

    points: dict[CardType, int]
    output: list[Piece]
    call: Call

    def words(self, lines: Collection[CodeLine]) -> list[Token]:
        """List the suits, values and numbers that these lines of code printed."""
        return [word for line, text in self.output if line in lines for word in card_words(text)]

    @property
    def names(self) -> Counter[Token]:
        """How often the hand has each suit and each face card."""
        return _names([word for card in self.points for word in (card.suit, value_token(card))])


def expect_each_card_once(listings: list[Listing]) -> None:
    """Raise a Fault if the cards are printed wrongly, or Unclear if we cannot read them."""
    pieces = chain(*(listing.output for listing in listings))
    lines = list({line: None for line, text in pieces if card_words(text)})
    for chosen in _choices(lines):
        if _reads_right(listings, chosen):
            for line in set(lines).difference(chosen):
                _expect_no_rival(listings, line)
            return

    for listing in listings:
        _judge_plain_rows(listing)
    saw = "We could not read which suit, value and points go together in what it prints."
    raise Unclear(saw, HOW_TO_BE_READ, call=listings[0].call)


def _choices(lines: list[CodeLine]) -> Iterator[Collection[CodeLine]]:
    """Yield the lines of code to read: all of them, and then a few or all but a few."""
    yield lines
    choices = (combinations(lines, size) for size in range(1, len(lines) // 2 + 1))
    for few in islice(chain(*choices), MOST_CHOICES):
        yield few
        yield set(lines).difference(few)


def _reads_right(listings: list[Listing], lines: Collection[CodeLine]) -> bool:
    """Say whether one arrangement fits what these lines of code print for every hand."""
    return any(
        all(_fits(listing, listing.words(lines)[::side], step) for listing in listings)
        for side, step in _ARRANGEMENTS
    )


def _fits(listing: Listing, words: list[Token], step: int) -> bool:
    """Say whether each card's value comes after its suit, with its points `step` numbers on."""
    # A suit may be named once more, in a heading.
    if _names(words) - listing.names - Counter(CardSuitType):
        return False

    suit = None
    values = []
    for word in words:
        if isinstance(word, CardSuitType):
            suit = word
        else:
            values.append((suit, word))
    numbers = {at: word for at, (_, word) in enumerate(values)}
    beside = defaultdict[object, set[Token | None]](set)
    for at, value in enumerate(values):
        beside[value].add(numbers.get(at + step))

    # Where a 0 is left out, another card's value stands in its place, or nothing does.
    in_place_of_0 = {None, *map(value_token, listing.points)}
    for card, points in listing.points.items():
        found = beside[card.suit, value_token(card)]
        is_left_out = not points and found and found <= in_place_of_0
        if abs(points) not in found and not is_left_out:
            return False
    return True


def _expect_no_rival(listings: list[Listing], line: CodeLine) -> None:
    """Raise Unclear if a line that we left out may be the real one, and does not read right.

    It may be if it lists the cards one by one, and either has the last word or prints many zeros.
    """
    listing = listings[0]
    words = listing.words([line])
    lines = [each for each, text in listing.output if card_words(text)]
    lists_them = _names(words) == listing.names and lines.count(line) > 1
    may_be_real = line == lines[-1] or words.count(0) > 3
    if lists_them and may_be_real and not _reads_right(listings, [line]):
        saw = "It prints each card twice, and only once with the right points."
        raise Unclear(saw, HOW_TO_BE_READ, call=listing.call)


def _judge_plain_rows(listing: Listing) -> None:
    """Raise a Fault if each row is just a suit and two more words, and they are not the cards."""
    rows = list(filter(None, map(card_words, joined(listing.output).splitlines())))
    if any(len(row) != 3 or len(set(row).intersection(CardSuitType)) != 1 for row in rows):
        return
    for card, points in listing.points.items():
        if {card.suit, value_token(card), abs(points)} not in map(set, rows):
            saw = f"We could not find the {card} printed with its suit, value and points together."
            raise Fault(saw, call=listing.call)
    if len(rows) > len(listing.points):
        raise Fault(f"It prints {len(rows)} cards for a hand of 13.", call=listing.call)


def _names(words: list[Token]) -> Counter[Token]:
    return Counter(word for word in words if not isinstance(word, int))
