"""Cards and the table as HTML."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

from cardlib._card_reader import face_of, points_of, with_points
from cardlib._markup import STYLES, Picture, element
from cardlib.deck import DECK_SIZE, CardSuitType, CardType, value_name
from cardlib.hands import PLAYERS, TWO_OF_CLUBS

__all__ = ["draw_cards"]

# Each suit's sign, and the style of its ink.
SUIT_LOOKS = {
    CardSuitType.DIAMOND: ("♦", "red"),
    CardSuitType.CLUB: ("♣", "black"),
    CardSuitType.HEART: ("♥", "red"),
    CardSuitType.SPADE: ("♠", "black"),
}
# After a suit's sign, this keeps a browser from drawing it as an emoji.
NO_EMOJI = "&#xfe0e;"


def short_name(card: CardType) -> str:
    """A card's name as it stands in its corner, such as Q♠ or 10♥."""
    value = value_name(card.value)
    return (value if value.isdigit() else value[0]) + SUIT_LOOKS[card.suit][0]


def named_card(styles: str, marks: str, card: CardType, points: int) -> str:
    """A card that shows `marks`, and gives its name and points to a screen reader and a pointer."""
    # An untrusted notebook drops aria-hidden and aria-label, but it keeps inert and alt.
    name = f"{card}: {points} points"
    label = f'<img alt="{name}" title="{name}" style="{STYLES["card-name"]}">'
    return element(styles, f"<div inert>{marks}</div>{label}")


def draw_cards(cards: Iterable[object], mark: Collection[int] = ()) -> Picture:
    """Draw cards left to right, up to 26 in a row. Those at the indexes in `mark` are raised."""
    cards = list(cards)
    picture = (
        Picture(fan(cards, mark), names_of(cards)) if cards else Picture("No cards", "No cards")
    )
    return picture.inside("felt mat")


def table_picture(
    hands: Sequence[Sequence[object]],
    centre: str = "",
    raised: CardType | None = None,
    lead: CardType = TWO_OF_CLUBS,
) -> Picture:
    """Draw four hands round a table, clockwise from Player 1 at the top.

    The card that leads is raised, unless another one is.
    """

    table = Picture()
    for player, hand in enumerate(hands, start=1):
        faces = list(map(face_of, hand))
        total = sum(map(points_of, hand))
        heading = f"<b>Player {player}</b> has {total} points"
        if lead in faces:
            centre = centre or f"Player {player} has the {lead}, and leads."
            heading += " " + element("leads", f"{short_name(lead)}{NO_EMOJI} leads", tag="b")
        mark = [index for index, card in enumerate(faces) if card == (raised or lead)]
        html = heading + fan(hand, mark, room=DECK_SIZE // PLAYERS)
        seat = Picture(html, f"Player {player} ({total} points): {names_of(hand)}")
        table += seat.inside(f"seat seat-{player}")
    return (table + Picture(escape(centre), centre).inside("centre")).inside("felt table")


def names_of(cards: Iterable[object]) -> str:
    return " ".join(short_name(face_of(card)) for card in cards)


def fan(cards: Sequence[object], mark: Collection[int] = (), room: int = 0) -> str:
    """Overlapping cards, in as many rows as they need. Those at the indexes in `mark` are raised.

    Places are kept for `room` cards, so that the page stays still while a hand fills.
    """
    html = ""
    scored = with_points(cards, "only cards can be drawn, but the list holds")
    for index, (card, points) in enumerate(scored):
        sign, ink = SUIT_LOOKS[card.suit]
        marks = short_name(card)[:-1] + element("sign", sign + NO_EMOJI)
        if points:
            marks += element("badge gold" if points > 0 else "badge blue", str(points))
        styles = f"card {ink} {'raised' if index in mark else 'lying'}"
        html += element("place", named_card(styles, marks, card, points))
    html += element("place") * (room - len(cards))
    return element("fan", html)
