"""Read what print_cards printed, card by card.

Students lay a hand out in any way. So we try many ways to read it, such as "the suit is the last
one before the value, and the points are the next number", and look for one that fits every hand.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from cardlib.checks.assignment.printed_layout import VIEWS, Value, read_values, words_of
from cardlib.checks.assignment.printed_words import Token, Unclear, value_token
from cardlib.deck import FACE_NAMES, CardType
from cardlib.harness import Call, Fault
from cardlib.harness.output import CodeLine, Piece, joined

# How many numbers after a card's value its points may stand. 0 means at the end of the row.
_STEPS = (1, -1, 2, -2, 3, -3, 4, -4, 0)
_POINTS_APART = "We could not tell which points belong to which card."
# How many choices of the lines of code that are only for debugging we try.
MOST_CHOICES = 60

Scores = dict[CardType, int]
# How far a way of reading got, and the fault that stopped it.
Miss = tuple[tuple[int, ...], Fault]


class Listing(NamedTuple):
    """A hand with its points, and what was printed for it."""

    points: Scores
    output: list[Piece]
    call: Call


class Entry(NamedTuple):
    """A suit and value, and what one way of reading takes for their points."""

    face: tuple[Token | None, Token]
    points: Token
    # What stands between value and points. A total or a line's number has something else there.
    gap: object


def expect_each_card_once(listings: list[Listing]) -> None:
    """Raise a Fault unless one way of reading finds each card of every hand, once."""
    misses: list[Miss] = []
    for unheard, view, side in product(_debug_lines(listings), VIEWS, (1, -1)):
        # First the suits and values, and then the points.
        hands = []
        for listing in listings:
            text = joined(piece for piece in listing.output if piece.line not in unheard)
            hands.append(read_values(text, view, side))
            faces = {value[:2] for value in hands[-1]}
            if lost := [card for card in listing.points if _face(card) not in faces]:
                misses.append(((0, len(hands), -len(lost)), _not_found(lost[0], listing)))
                break
        else:
            for step in _STEPS:
                miss = _miss_in_the_points(listings, hands, step)
                if not miss:
                    _expect_no_other_points(listings, unheard)
                    return
                misses.append(miss)
            if (view, side) == ("rows", 1) and any(map(_keeps_points_apart, listings, hands)):
                misses.append(((3,), Unclear(_POINTS_APART)))

    # The reading that got furthest is the likeliest to be the student's.
    _, fault = max(misses, key=lambda miss: miss[0])
    fault.review_reason = Unclear.review_reason  # its layout may be one that we did not try
    raise fault


def _expect_no_other_points(listings: list[Listing], unheard: Collection[CodeLine]) -> None:
    """List the work if the lines that we took for debugging give the cards other points."""
    for points, output, call in listings:
        text = joined(piece for piece in output if piece.line in unheard)
        wanted = {(_face(card), abs(score)) for card, score in points.items()}
        agreements = [0]
        for side, step in product((1, -1), repeat=2):
            entries = _entries(read_values(text, "rows", side), step)
            if {entry.face for entry in entries}.issuperset(map(_face, points)):
                agreements.append(len(wanted.intersection(entry[:2] for entry in entries)))
        # Numbers that are right for most of the cards are meant to be their points.
        if len(wanted) / 2 < max(agreements) < len(wanted):
            raise Unclear(
                "It prints each card twice, and not always with the same points.", call=call
            )


def _debug_lines(listings: list[Listing]) -> Iterator[Collection[CodeLine]]:
    """Yield the choices of lines of code to leave out: none, then all but a few, or a few."""
    yield ()
    pieces = chain(*(listing.output for listing in listings))
    lines = list({line: None for line, text in pieces if words_of(text)})
    choices = (combinations(lines, size) for size in range(1, len(lines) // 2 + 1))
    for few in islice(chain(*choices), MOST_CHOICES):
        yield set(lines).difference(few)
        yield few


def _face(card: CardType) -> tuple[Token, Token]:
    return card.suit, value_token(card)


def _entries(values: list[Value], step: int) -> list[Entry]:
    """Pair each value with what stands `step` places from it."""
    row_ends = {value.row: at for at, value in enumerate(values)}
    entries = []
    for at, value in enumerate(values):
        there = at + step if step else row_ends[value.row]
        if 0 <= there < len(values):
            other = values[there]
            gap = (other.row - value.row, values[max(at, there)].after)
            entries.append(Entry(value[:2], other.token, gap))
    return entries


def _miss_in_the_points(
    listings: list[Listing], hands: list[list[Value]], step: int
) -> Miss | None:
    """Find what is wrong, if each card's points stand `step` places from its value."""
    read = []
    gaps = Counter[object]()
    for listing, values in zip(listings, hands, strict=True):
        read.append(_entries(values, step))
        gap_by_card = {entry[:2]: entry.gap for entry in read[-1]}
        for card, points in listing.points.items():
            if gap := gap_by_card.get((_face(card), abs(points))):
                gaps[gap] += 1
            elif points:
                return (1, len(read)), _not_found(card, listing)

    usual_gap = max(gaps, key=gaps.__getitem__, default=())
    for at, listing in enumerate(listings):
        if saw := _too_much(listing.points, read[at], usual_gap):
            return (2, at), Fault(saw, call=listing.call)
    return None


def _not_found(card: CardType, listing: Listing) -> Fault:
    saw = f"We could not find the {card} printed with its suit, value and points together."
    return Fault(saw, call=listing.call)


def _too_much(hand: Scores, entries: list[Entry], usual_gap: object) -> str:
    """Say which card is printed twice, or with points that it does not have. Else give ""."""
    entries = [entry for entry in entries if entry.gap == usual_gap]
    printed = Counter((entry.face[1], entry.points) for entry in entries)
    wanted = Counter((value_token(card), abs(points)) for card, points in hand.items())

    for card, points in hand.items():
        beside = {entry.points for entry in entries if entry.face == _face(card)}
        # Where a 0 is left out, the next card's value may stand in its place.
        strays = beside.difference(map(value_token, hand))
        if strays and not points and 0 not in beside:
            return f"The {card} scores 0, but it is printed with “{min(map(str, strays))}”."

        # Two other numbers, such as a line's number and a value, may look like a card that scores.
        is_unmistakable = card.value in FACE_NAMES or not (points or card.value in hand.values())
        key = (value_token(card), abs(points))
        if is_unmistakable and printed[key] > wanted[key]:
            return f"“{key[0]}” is printed more often than this hand has it."
    return ""


def _keeps_points_apart(listing: Listing, values: list[Value]) -> bool:
    """Say whether a hand that scores has its face cards side by side, with no points between."""
    faces = [(value.row, at) for at, value in enumerate(values) if isinstance(value.token, str)]
    row, start = min(faces, default=(0, 0))
    side_by_side = [(row, start + count) for count in range(len(FACE_NAMES))]
    return faces == side_by_side and all(listing.points.values())
