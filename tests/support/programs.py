"""A right answer as a beginner writes it, and the means to change it. Model-written."""

import itertools
import linecache
import re
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
SOLVED = ROOT / "notebooks" / "instructor" / "assignment_solved.ipynb"
BLANK = ROOT / "notebooks" / "assignment.ipynb"

PLAIN = '''\
import random
from enum import Enum

class CardSuitType(Enum):
    DIAMOND = 1
    CLUB = 2
    HEART = 3
    SPADE = 4

class CardType:
    def __init__(self, suit, value):
        self.suit = suit
        self.value = value
        self.points = 0
        if suit == CardSuitType.HEART and value < 10:
            self.points = 5
        elif suit == CardSuitType.HEART:
            self.points = 10
        elif suit == CardSuitType.SPADE and value == 12:
            self.points = 100
        elif suit == CardSuitType.DIAMOND and value == 11:
            self.points = -100

class CardClass:
    def __init__(self):
        """Makes a deck. Pre: none. Post: 52 cards."""
        self.cards = []
        for suit in CardSuitType:
            for value in range(2, 15):
                self.cards.append(CardType(suit, value))
        self.count = 52

    def shuffle_card(self):
        """Mixes the deck. Pre: none. Post: a random order."""
        random.shuffle(self.cards)

    def deal_card(self):
        """Deals. Pre: not empty. Post: one card fewer."""
        if self.count == 0:
            return None
        self.count -= 1
        return self.cards[self.count]

    def get_size(self):
        """Counts. Pre: none. Post: no change."""
        return self.count

    def is_empty(self):
        """Says if it is empty. Pre: none. Post: no change."""
        return self.count == 0

def deal_hands(deck):
    hands = [[], [], [], []]
    while not deck.is_empty():
        for hand in hands:
            hand.append(deck.deal_card())
    return hands

def sort_cards(hand):
    return sorted(hand, key=lambda card: card.suit.value)

NAMES = {11: "Jack", 12: "Queen", 13: "King", 14: "Ace"}

def print_cards(hand):
    for card in hand:
        print(card.suit.name, NAMES.get(card.value, card.value), card.points)

def first_player(hands):
    for seat in range(4):
        for card in hands[seat]:
            if card.suit == CardSuitType.CLUB and card.value == 2:
                return seat + 1

def main():
    deck = CardClass()
    deck.shuffle_card()
    hands = deal_hands(deck)
    for seat in range(4):
        print("Player", seat + 1)
        print_cards(sort_cards(hands[seat]))
    print("Player", first_player(hands), "has the 2 of Clubs")

def test_deck(deck_class):
    orders = []
    for shuffles in (0, 1, 1):
        deck, order = deck_class(), []
        if shuffles:
            deck.shuffle_card()
        while len(order) < 52:
            assert deck.get_size() == 52 - len(order) and not deck.is_empty()
            card = deck.deal_card()
            assert (card.suit, card.value) not in order
            order.append((card.suit, card.value))
        assert deck.is_empty()
        assert order not in orders
        orders.append(order)

def take_trick(cards, leader):
    followed = [card for card in cards if card.suit == cards[0].suit]
    best = max(followed, key=lambda card: card.value)
    winner = leader + cards.index(best)
    if winner > 4:
        winner -= 4
    return winner, sum(card.points for card in cards)
'''

_numbers = itertools.count()


def edited(*edits, source=PLAIN):
    """Apply (old, new) pairs. An `old` that begins with def or class takes its whole block."""
    for old, new in edits:
        assert old in source, old
        if old.startswith(("def ", "class ")) and old.replace(" ", "_").isidentifier():
            start = source.index(old)
            indent = start - source.rfind("\n", 0, start) - 1
            head, *rest = source[start:].splitlines(keepends=True)
            body = itertools.takewhile(lambda line, n=indent: line[: n + 1].isspace(), rest)
            old, new = head + "".join(body), new + "\n\n"
        source = source.replace(old, new)
    return source


def load(source, **names):
    filename = f"<program {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    namespace = {"__name__": "__main__", **names}
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def read(path):
    return nbformat.read(path, as_version=4)


def guide_block(words):
    """The block of code in the instructor's pages that has these words in it."""
    guide = "".join(page.read_text("utf-8") for page in SOLVED.parent.glob("*.md"))
    [block] = [block for block in re.findall(r"(?s)```\w+\n(.*?)```", guide) if words in block]
    return block


def answers(path):
    cells = [cell for cell in read(path).cells if cell.id.startswith(("setup", "answer"))]
    return "\n\n".join(cell.source for cell in cells) + "\n"


def is_listed(result):
    """Whether the grader puts this lost part to a person."""
    return bool(result.review_reason) or result.status == "blocked"
