"""The guide's example of a course file, and the edits that solve its assignment."""

from support.programs import guide_block
from support.submissions import changed

EXAMPLE = guide_block("[rules.points]")
POINTS = """if self.suit == CardSuitType.HEART:
            return 1 if self.value < 11 else 2
        return 13 if (self.suit, self.value) == (CardSuitType.SPADE, 12) else 0
        if False:"""
SOLVES_THE_EXAMPLE = [
    ("if self.suit == CardSuitType.HEART:", POINTS),
    ("(card.suit.value, -card.value)", "'SHDC'.index(card.suit.name[0])"),
    ("CardType(CardSuitType.CLUB, 2)", "CardType(CardSuitType.DIAMOND, 3)"),
    ("2 of Clubs", "3 of Diamonds"),
    (
        "card.suit == cards[0].suit and card.value > cards[best].value",
        "card.value > cards[best].value if card.suit == cards[best].suit else card.suit.name == 'SPADE'",
    ),
]


def answered(assignment, *edits):
    answers = {c["id"]: c["source"] for c in changed(*edits) if c["id"].startswith("answer")}
    for cell in assignment.cells:
        cell.source = answers.get(cell.id, cell.source)
    return assignment
