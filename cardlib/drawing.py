"""Cards and the table as HTML.

Every style is inline, because JupyterLab drops <style> and <svg> from a notebook it has not run.
"""

from collections.abc import Collection, Iterable, Sequence
from html import escape

from cardlib.deck import CardSuitType, CardType, value_name
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.harness.markup import Picture
from cardlib.learner.any_card import identify, with_points

__all__ = ["draw_cards", "draw_table"]

_RED, _BLACK, GOLD = "#c4161c", "#16181d", "#ffd54a"
_SUIT_LOOKS = {
    CardSuitType.DIAMOND: ("♦", _RED),
    CardSuitType.CLUB: ("♣", _BLACK),
    CardSuitType.HEART: ("♥", _RED),
    CardSuitType.SPADE: ("♠", _BLACK),
}
FELT = "background:#17603f;color:#fff;border-radius:14px;font-family:Arial,sans-serif;"


def short_name(card: CardType) -> str:
    value = value_name(card.value)
    return (value if value.isdigit() else value[0]) + _SUIT_LOOKS[card.suit][0]


def draw_cards(cards: Iterable[object], mark: Collection[int] = ()) -> Picture:
    """Draw cards left to right, 26 to a row. Those at the indexes in `mark` are raised."""
    cards = list(cards)
    rows = [
        _fan(cards[start : start + 26], [index - start for index in mark])
        for start in range(0, len(cards), 26)
    ]
    html = f'<div style="{FELT}display:inline-block;max-width:100%;box-sizing:border-box;'
    html += f'padding:6px 14px 14px">{"".join(rows) or "No cards"}</div>'
    return Picture(html, _names(cards) or "No cards")


def draw_table(hands: Iterable[Iterable[object]]) -> Picture:
    """Draw four hands round a table, clockwise from Player 1 at the top."""
    return table_picture([list(hand) for hand in hands])


def table_picture(
    hands: Sequence[Sequence[object]],
    centre: str = "",
    raised: CardType | None = None,
    lead: CardType = TWO_OF_CLUBS,
) -> Picture:
    """The card that leads is raised, unless another one is."""
    if len(hands) != PLAYERS:
        raise ValueError(f"a table has {PLAYERS} hands, not {len(hands)}")
    seats, lines = [], []
    for player, hand in enumerate(hands, start=1):
        cards = _read(hand)
        faces = [card for card, _ in cards]
        total = sum(points for _, points in cards)
        tag = ""
        if lead in faces:
            centre = centre or f"Player {player} has the {lead}, and leads."
            tag = f' <b style="background:{GOLD};color:{_BLACK};border-radius:9px;'
            tag += f'padding:1px 8px;margin-left:6px">{short_name(lead)}&#xfe0e; leads</b>'
        fan = _fan(hand, [index for index, card in enumerate(faces) if card == (raised or lead)])
        seats.append(
            '<div style="flex:0 1 382px;min-width:0;height:102px;font-size:14px;line-height:20px">'
            f"<b>Player {player}</b> has {total} points{tag}{fan}</div>"
        )
        lines.append(f"Player {player} ({total} points): {_names(hand)}")
    middle = '<div style="flex:1 0 96px;text-align:center;font-size:14px;line-height:19px">'
    middle += f"{escape(centre)}</div>"
    rows = (seats[0], seats[3] + middle + seats[1], seats[2])
    row = '<div style="display:flex;justify-content:center;align-items:center;gap:8px">{}</div>'
    html = f'<div style="{FELT}box-sizing:border-box;max-width:940px;padding:10px 12px">'
    return Picture(html + "".join(map(row.format, rows)) + "</div>", "\n".join([*lines, centre]))


def small_card(card: CardType, points: int) -> str:
    """A whole card, narrow enough for 13 to stand side by side next to some code."""
    sign, ink = _SUIT_LOOKS[card.suit]
    badge = f'<div style="font-size:9px;line-height:10px;color:#14509e">{points}</div>'
    return (
        f'<div title="{card}" style="height:42px;border-radius:4px;background:#fff;color:{ink};'
        f'font:bold 14px/15px sans-serif">{short_name(card)[:-1]}<br>{sign}&#xfe0e;'
        f"{badge if points else ''}</div>"
    )


def _read(cards: Iterable[object]) -> list[tuple[CardType, int]]:
    return with_points(cards, "only cards can be drawn, but the list holds")


def _names(cards: Iterable[object]) -> str:
    return " ".join(short_name(identify(card)) for card in cards)


def _fan(cards: Sequence[object], mark: Collection[int]) -> str:
    faces = [_face(*card, index in mark) for index, card in enumerate(_read(cards))]
    # Each card is wider than its slot, so the next one covers all but its index and badge.
    return f'<div style="display:flex;padding:9px 18px 0 0">{"".join(faces)}</div>'


def _face(card: CardType, points: int, raised: bool) -> str:
    sign, ink = _SUIT_LOOKS[card.suit]
    edge = f"top:-7px;box-shadow:0 0 0 3px {GOLD}" if raised else "box-shadow:-1px 0 2px #555"
    badge = ""
    if points:
        fill = f"background:{GOLD};color:#000" if points > 0 else "background:#14509e;color:#fff"
        badge = '<div style="position:absolute;left:1px;bottom:4px;width:25px;border-radius:5px;'
        badge += f'font-size:10px;line-height:14px;{fill}">{points}</div>'
    return (
        f'<div style="width:28px;min-width:0"><div title="{card}: {points} points" '
        'style="position:relative;box-sizing:border-box;width:46px;height:66px;'
        "padding:3px 20px 0 0;border-radius:5px;background:#fff;text-align:center;"
        f'font-size:17px;line-height:19px;font-weight:bold;color:{ink};{edge}">'
        f'{short_name(card)[:-1]}<div style="font-size:21px">{sign}&#xfe0e;</div>{badge}'
        "</div></div>"
    )
