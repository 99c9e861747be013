"""Put a course's house rules into words, for the assignment's text and for the parts' rules."""

from itertools import groupby

from cardlib.checks.assignment.step9_trick import winner
from cardlib.checks.rules import Rules, plurals
from cardlib.deck import ACE, FRESH_ORDER, KING, CardSuitType, CardType, suit_name, value_name

_DIAMOND, _CLUB, _HEART, _SPADE = CardSuitType
# The first four cards are from Player 1's hand in the sample, and the last is from Player 4's.
_SAMPLE = [(_DIAMOND, 11), (_DIAMOND, 4), (_CLUB, 7), (_HEART, 13), (_HEART, 3), (_SPADE, 12)]


def phrases(rules: Rules) -> dict[str, str]:
    """The words for each name that a part's rule can have in {braces}."""
    scores = ", ".join(f"{cards} scores {points}" for cards, points in _points_rows(rules))
    best = "the highest card of the suit led"
    if rules.trump:
        best = f"the highest {suit_name(rules.trump)} or, if there is none, {best}"
    return {
        "lead": str(rules.lead),
        "points": f"{scores[0].upper()}{scores[1:]}.",
        "suit_order": f", in the order {plurals(rules.suit_order)}" if rules.suit_order else "",
        "winner": best,
    }


def passages(rules: Rules) -> dict[str, str]:
    """The phrases, and the longer pieces of Markdown that the assignment's text needs."""
    rows = [f"| {cards} | {points} |" for cards, points in _points_rows(rules)]
    return phrases(rules) | {
        "points_table": "\n".join(["| Card | Points |", "|:--|--:|", *rows]),
        "total_points": str(sum(rules.points.values())),
        "sample": _sample(rules),
        "worked_trick": _worked_trick(rules),
    }


def _points_rows(rules: Rules) -> list[tuple[str, int]]:
    """A row for each run of cards in one suit that score alike, with the longest runs first."""
    runs = groupby(FRESH_ORDER, lambda card: (card.suit, rules.points[card]))
    scoring = [(list(cards), points) for (_, points), cards in runs if points]
    scoring.sort(key=lambda run: (-len(run[0]), -run[1]))
    rows = [(_run_name(cards[0], cards[-1]), points) for cards, points in scoring]
    return rows if all(rules.points.values()) else [*rows, ("every other card", 0)]


def _run_name(low: CardType, high: CardType) -> str:
    """Name the cards of one suit from `low` to `high`."""
    each = f"each {suit_name(low.suit)}"
    if low == high:
        return f"the {low}"
    if low.value == 2 and high.value == ACE:
        return each
    if low.value == 2 and high.value < 10:
        return f"{each} below {high.value + 1}"
    return f"{each} from {value_name(low.value)} to {value_name(high.value)}"


def _sample(rules: Rules) -> str:
    """A sample of what the whole program prints."""
    hand = rules.sort({CardType(*card) for card in _SAMPLE} - {rules.lead})
    heading = "Suit     Value  Points"
    *first, last = [
        f"{suit_name(card.suit):<9}{value_name(card.value):<7}{rules.points[card]:>6}"
        for card in hand
    ]
    rows = "\n".join(first)
    return (
        "```text\n"
        f"Player 1\n{heading}\n{rows}\n...\n\n"
        f"Player 4\n{heading}\n...\n{last}\n\n"
        f"Player 3 has the {rules.lead}\n"
        "Player 3 leads\n"
        "```"
    )


def _worked_trick(rules: Rules) -> str:
    """An example of a trick that Player 3 leads, with who wins it and why."""
    led, other = [suit for suit in (_CLUB, _HEART, _DIAMOND) if suit is not rules.trump][:2]
    cards = [
        CardType(led, 9),
        CardType(other, ACE),
        CardType(led, KING),
        CardType(rules.trump or led, 4),
    ]
    answer = winner(rules.trump)(cards, 3), sum(rules.points[card] for card in cards)

    why = f"The Ace is not a {suit_name(led)}, so the King wins"
    if rules.trump:
        why = f"The {cards[-1]} is the only trump, so it beats both the King and the Ace"
    return (
        "| Player | 3 | 4 | 1 | 2 |\n"
        "|:--|:-:|:-:|:-:|:-:|\n"
        f"| Card | {' | '.join(map(str, cards))} |\n\n"
        f"{why}, and the answer is `{answer}`."
    )
