"""Ways that learners get it right and wrong, as edits to programs.PLAIN. Model-labelled."""

SHUFFLE = "random.shuffle(self.cards)"
SORT = "return sorted(hand, key=lambda card: card.suit.value)"
PRINT = "print(card.suit.name, NAMES.get(card.value, card.value), card.points)"
DEAL = "self.count -= 1\n        return self.cards[self.count]"
ANNOUNCE = 'print("Player", first_player(hands), "has the 2 of Clubs")'
SHOW = "print_cards(sort_cards(hands[seat]))"
NAME = "NAMES.get(card.value, card.value)"
SWAP = "c[i], c[j] = c[j], c[i]"
SCORE = """
def score(suit, value):
    if suit.name == "HEART":
        return 5 if value < 10 else 10
    return {("SPADE", 12): 100, ("DIAMOND", 11): -100}.get((suit.name, value), 0)
"""
ORDER = "deck, order = deck_class(), []"
LEADER = "first_player(hands), "
HANDS_IN_POINTS = ("CardType(suit, value))", "CardType(suit, value, score(suit, value)))")


def shuffle(*lines):
    return [(SHUFFLE, "\n        ".join(["c = self.cards", *lines]))]


def swaps(loop, pick, swap=SWAP):
    return shuffle(f"for {loop}:", f"    {pick}", f"    {swap}")


def card(text, *more):
    return [("class CardType", SCORE + text), *more]


def function(name, *lines):
    return [(f"def {name.partition('(')[0]}", "\n    ".join([f"def {name}:", *lines]))]


def after(text):
    return [("def take_trick(", f"{text}\ndef take_trick(")]


# fmt: off
RIGHT = {
    "as it is": [],
    "frozen dataclass": card(
        "from dataclasses import dataclass\n@dataclass(frozen=True, slots=True)\nclass CardType:\n"
        "    suit: CardSuitType\n    value: int\n    points: int", HANDS_IN_POINTS),
    "named tuple": card(
        "from collections import namedtuple\n"
        "CardType = namedtuple('CardType', 'suit value points')", HANDS_IN_POINTS),
    "typed named tuple with a property": card(
        "from typing import NamedTuple\nclass CardType(NamedTuple):\n    suit: CardSuitType\n"
        "    value: int\n    points = property(lambda self: score(*self))"),
    "points as a method": card(
        "class CardType:\n    def __init__(self, suit, value):\n"
        "        self.suit, self.value = suit, value\n    def points(self):\n"
        "        return score(self.suit, self.value)", ("card.points", "card.points()")),
    "a struct filled in by the deck": card(
        "class CardType:\n    suit = value = points = None",
        ("self.cards.append(CardType(suit, value))",
         "c = CardType(); c.suit = suit; c.value = value; c.points = score(suit, value); "
         "self.cards.append(c)")),
    "value before suit": [("self, suit, value", "self, value, suit"),
                          ("CardType(suit, value)", "CardType(value, suit)")],
    "other field names": [("self.value", "self.rank"), ("card.value", "card.rank"),
                          (".points", ".score")],
    "suits from 0, in another order": [("DIAMOND = 1", "DIAMOND = 9"), ("SPADE = 4", "SPADE = 0")],
    "IntEnum": [("import Enum", "import IntEnum as Enum"), ("card.suit.value", "card.suit")],
    "suits as text": [("DIAMOND = 1", "DIAMOND = 'D'"), ("CLUB = 2", "CLUB = 'C'"),
                      ("HEART = 3", "HEART = 'H'"), ("SPADE = 4", "SPADE = 'S'")],
    "plural suits": [(suit, suit + "S") for suit in ("DIAMOND", "CLUB", "HEART", "SPADE")],
    "the top at the front": [("self.cards[self.count]", "self.cards[51 - self.count]")],
    "a list that shrinks": [("self.cards[self.count]", "self.cards.pop(0)")],
    "no count": [(DEAL, "return self.cards.pop()"), ("self.count = 52", ""),
                 ("self.count", "len(self.cards)")],
    "private attributes": [("self.cards", "self.__pile"), ("self.count", "self._left")],
    "a deque": [("self.cards = []", "import collections; self.cards = collections.deque()")],
    "a second list for the dealt": [("self.count = 52", "self.count = 52; self.gone = []")],
    "a deck of numbers": [
        ("self.cards.append(CardType(suit, value))", "self.cards.append(len(self.cards))"),
        ("return self.cards[self.count]",
         "n = self.cards[self.count]; return CardType(CardSuitType(n // 13 + 1), n % 13 + 2)")],
    "shuffled when made": [("self.count = 52", "self.count = 52; self.shuffle_card()")],
    "an empty deck raises": [("return None", "raise ValueError('empty')")],
    "an empty deck prints": [("return None", "print('No cards'); return 'empty'")],
    "an empty deck goes round again": [("if self.count == 0:", "if False:")],
    "a shuffle gathers the cards": shuffle("self.__init__()", SHUFFLE),
    "random.sample": shuffle("self.cards = random.sample(c, len(c))"),
    "Fisher-Yates down": swaps("i in range(51, 0, -1)", "j = random.randint(0, i)"),
    "Fisher-Yates up": swaps("i in range(52)", "j = random.randint(i, 51)"),
    "drawing from a hat": shuffle("self.cards = [c.pop(random.randrange(len(c))) for _ in c[:]]"),
    "random keys": shuffle("c.sort(key=lambda _: random.random())"),
    "NumPy": shuffle("import numpy", "numpy.random.default_rng().shuffle(c)"),
    "NumPy's permutation": shuffle("import numpy", "self.cards = numpy.random.permutation(c)"),
    "SystemRandom": shuffle("random.SystemRandom().shuffle(c)"),
    "a seed argument": [("shuffle_card(self)", "shuffle_card(self, seed=None)"),
                        *shuffle("random.Random(seed).shuffle(c)")],
    "seeding afresh": shuffle("random.seed()", SHUFFLE),
    "shuffling with a show": shuffle("import time; print('...'); time.sleep(1)", SHUFFLE),
    "hands in a tuple": [("return hands", "return tuple(hands)")],
    "hands by slices": function("deal_hands(deck)", "c = [deck.deal_card() for _ in range(52)]",
                                "return [c[i::4] for i in range(4)]"),
    "hands sorted as dealt": [("return hands", "return [sort_cards(hand) for hand in hands]")],
    "sorting in place": [(SORT, "hand.sort(key=lambda card: card.suit.name)"),
                         (SHOW, "sort_cards(hands[seat]); print_cards(hands[seat])")],
    "sorting downwards": [("card.suit.value)", "(card.suit.value, card.value), reverse=True)")],
    "sorting by buckets": [(SORT, "return [c for s in CardSuitType for c in hand if c.suit == s]")],
    "printing sorts": [("for card in hand:", "for card in sort_cards(hand):"),
                       (SHOW, "print_cards(hands[seat])")],
    "sentences": [(PRINT, f"print('The', {NAME}, 'of', card.suit.name.lower() + 's is worth', "
                          "card.points, 'points.')")],
    "letters": [(PRINT, f"print(str({NAME})[:1 + (card.value == 10)] + card.suit.name[0], "
                        "f'({card.points})', end=' ')")],
    "symbols": [(PRINT, f"print(' ♦♣♥♠'[card.suit.value] + str({NAME}), card.points)")],
    "a numbered table": [(PRINT, f"print(hand.index(card) + 1, '|', card.suit, '|', {NAME}, '|', "
                                 "f'{card.points:+}')")],
    "a DataFrame": function("print_cards(hand)", "import pandas",
        f"print(pandas.DataFrame([(card.suit.name, {NAME}, card.points) for card in hand]))"),
    "a total under the hand": [(SHOW, SHOW + "; print('Total', sum(c.points for c in hands[seat]))")],
    "another announcement": [(ANNOUNCE, "print(f'Two of clubs: P{first_player(hands)} starts!')")],
    "announced first": [(ANNOUNCE, ""), ("hands = deal_hands(deck)",
                                         "hands = deal_hands(deck); " + ANNOUNCE)],
    "announced in words": [(ANNOUNCE, "print('Player', ['one', 'two', 'three', 'four']"
                                      "[first_player(hands) - 1], 'leads')")],
    "shown before and after sorting": [(SHOW, "print_cards(hands[seat]); " + SHOW)],
    "main waits for Enter": [(ANNOUNCE, 'input("Press Enter")\n    ' + ANNOUNCE)],
    "a deal that waits": [("    hands = [[], [], [], []]", "    hands = [[], [], [], []]; input('Press Enter')")],
    "a pause after each card": [(PRINT, PRINT + "; input()")],
    "a prompt as the heading": [('print("Player", seat + 1)', 'input(f"Player {seat + 1}: press Enter")')],
    "main offers another deal": [(ANNOUNCE, ANNOUNCE + '\n    if input("Again? ") == "y": main()')],
    "main ends with exit": [(ANNOUNCE, ANNOUNCE + "\n    import sys; sys.exit(0)")],
    "main ends with quit": [(ANNOUNCE, ANNOUNCE + "\n    quit()")],
    "main run at the end": after("main()"),
    "the handout's spellings": [
        ("shuffle_card", "ShuffleCard"), ("deal_card", "DealCard"), ("get_size", "GetSize"),
        ("is_empty", "IsEmpty"), ("sort_cards", "SortCards"), ("print_cards", "PrintCards"),
        ("CardType", "CardStruct")],
    "both spellings": after("CardClass.DealCard = CardClass.deal_card"),
    "one spelling calls the other": after("CardClass.DealCard = lambda self: self.deal_card()"),
    "long contract labels": [("Pre:", "\n        Precondition -"), ("Post:", "POST-CONDITION:")],
    "contracts in comments": [('"""Deals. Pre: not empty. Post: one card fewer."""',
                               "# Deals\n        # pre: not empty\n        # post: one fewer")],
    "a trick as a list": [("return winner, sum(card.points for card in cards)",
                           "return [winner, sum(card.points for card in cards)]")],
    "variables named like ours": after("check = input = exit = sleep = 3; deck = CardClass()"),
    "a future import": [("import random", "from __future__ import annotations\nimport random"),
                        ("def get_size(self)", "def beats(self, other: CardClass): pass\n    def get_size(self)")],
    "clearing the screen": [("    deck = CardClass()", "    import os, subprocess; os.system('exit 3')\n"
                                                       "    subprocess.run(['no-such-program']); deck = CardClass()")],
    "a test that expects gathering": [(ORDER, ORDER + "\n        if shuffles: [deck.deal_card() for _ in range(52)]")],
    "a test that expects no gathering": [("    orders = []", "    d = deck_class(); d.deal_card(); d.shuffle_card()\n"
                                                             "    assert d.get_size() == 51\n    orders = []")],
    "a test that deals until empty": function(
        "test_deck(deck_class)", "orders = []", "for shuffles in (0, 1, 1):", "    deck, order = deck_class(), []",
        "    if shuffles: deck.shuffle_card()", "    while not deck.is_empty(): order.append(deck.deal_card())",
        "    assert len(order) == len(set(order)) == 52 and deck.get_size() == 0 and order not in orders",
        "    orders.append(order)"),
    "a test that gives seeds": [("for shuffles in (0, 1, 1):", "for shuffles in (0, 1, 2):"), ("            deck.shuffle_card()", "            deck.shuffle_card(shuffles)")],
    "a description that begins with Ensures": [("Mixes the deck.", "Ensures the cards are mixed.")],
    "no headings": [('print("Player", seat + 1)', "print()")],
    "footers": [('print("Player", seat + 1)\n        ' + SHOW, SHOW + '; print("That was Player", seat + 1)')],
    "the leader's hand first": [("for seat in range(4):\n        print(",
                                 "for seat in [(first_player(hands) + n) % 4 for n in (3, 0, 1, 2)]:\n        print(")],
    "main prints the cards itself": [(SHOW, f"for card in sort_cards(hands[seat]): {PRINT}")],
    "hands in a dictionary": [("return hands", "return dict(enumerate(hands))")],
    "dealing from the deck's list": function(
        "deal_hands(deck)", "deck.count = 0", "return [deck.cards[seat::4] for seat in range(4)]"),
    "a suit at a time": [(SHOW, "for s in CardSuitType: print(s.name); print_cards([c for c in hands[seat] if c.suit == s])")],
    "a card at a time": [(SHOW, "for card in sort_cards(hands[seat]): print_cards([card])")],
    "announced by an ordinal": [(ANNOUNCE, "print('The', ['first', 'second', 'third', 'fourth']"
                                           "[first_player(hands) - 1], 'player leads')")],
    "announced under the hand": [(ANNOUNCE, "    if first_player(hands) == seat + 1: print('This player starts!')")],
    "announced with a name": [(ANNOUNCE, "n = first_player(hands); print(['North', 'East', 'South', 'West'][n - 1], "
                                         "f'(Player {n}) has the 2 of Clubs')")],
    "headings with a word between": [('"Player", seat + 1', '"Player number", seat + 1')],
    "print_cards prints the heading": [
        ("print_cards(hand):", "print_cards(hand, player=0):\n    if player: print('Player', player)"),
        ('print("Player", seat + 1)', "pass"), (SHOW, "print_cards(sort_cards(hands[seat]), seat + 1)")],
    "a test that compares with cards made earlier": [
        *after("FULL = {CardType(s, v, score(s, v)) for s in CardSuitType for v in range(2, 15)}"),
        *card("from dataclasses import dataclass\n@dataclass(frozen=True)\nclass CardType:\n"
              "    suit: CardSuitType\n    value: int\n    points: int", HANDS_IN_POINTS),
        ("        assert deck.is_empty()", "        assert deck.is_empty() and card in FULL")],
    "keyword-only fields": [("self, suit, value", "self, *, suit, value"),
                            ("CardType(suit, value)", "CardType(suit=suit, value=value)")],
    "is_empty as a property": [("    def is_empty", "    @property\n    def is_empty"),
                               ("while not deck.is_empty()", "while not deck.is_empty")],
    "dealing from the end of the deck's list": function(
        "deal_hands(deck)", "deck.count = 0", "return [deck.cards[::-1][seat::4] for seat in range(4)]"),
    "the hands are printed for debugging": [(ANNOUNCE, "print(hands); " + ANNOUNCE)],
    "the deck is printed at each deal": [("self.count -= 1", "print(self.cards); self.count -= 1")],
    "the names are printed for debugging": [(PRINT, PRINT + "; print(*NAMES.values())")],
    "a print at each comparison": function(
        "sort_cards(hand)", "for _ in hand:", "    for i in range(len(hand) - 1):", "        print(i, hand, vars(hand[i]))",
        "        if hand[i].suit.value > hand[i + 1].suit.value: hand[i], hand[i + 1] = hand[i + 1], hand[i]", "return hand"),
    "main prints the cards itself, and debugs": [
        (SHOW, f"for card in hands[seat]: print(vars(card))\n        for card in sort_cards(hands[seat]): {PRINT}")],
    "main prints the cards itself, after a peek": [
        (SHOW, f"for card in sort_cards(hands[seat]): {PRINT}"), ("    hands = deal_hands(deck)", "    hands = deal_hands(deck); print_cards(hands[0])")],
    "two whole games": [("def main():", "def main():\n    play(); play()\ndef play():")],
    "a trial deal first": [("    deck = CardClass()", "    for hand in deal_hands(CardClass()): print_cards(hand)\n    deck = CardClass()")],
    "a hundred unseen deals": [(ANNOUNCE, ANNOUNCE + "\n    for _ in range(100): deck = CardClass(); deck.shuffle_card(); deal_hands(deck)")],
    "first_player announces": [("return seat + 1", "print('Player', seat + 1, 'leads'); return seat + 1"), (ANNOUNCE, "first_player(hands)")],
    "a deck in a tuple": [("self.count = 52", "self.count = 52; self.cards = tuple(self.cards)"),
                          *shuffle("self.cards = tuple(random.sample(c, 52))")],
    "a shuffled list of slots": [("self.count = 52", "self.count = 52; self.slots = list(range(52))"),
                                 *shuffle("random.shuffle(self.slots)"), ("self.cards[self.count]", "self.cards[self.slots[self.count]]")],
    "output caught by the program": [(SHOW, "import contextlib, io\n        with contextlib.redirect_stdout(text := io.StringIO()): print(seat)\n"
                                            "        assert text.getvalue()\n        " + SHOW)],
    "a huge list left about": after("rubbish = [0] * 20_000_000"),
}

# These keep their marks, but we cannot read them, and so they are listed for a person.
LISTED = {
    "a trial deal first", "main prints the cards itself", "main prints the cards itself, and debugs",
    "main prints the cards itself, after a peek", "a suit at a time", "a card at a time",
    "announced by an ordinal", "announced under the hand",
}

BIASED = {
    "swaps with any card": swaps("i in range(52)", "j = random.randrange(52)"),
    "never stays": swaps("i in range(51, 0, -1)", "j = random.randrange(i)"),
    "100 pairs": swaps("_ in range(100)", "i, j = random.randrange(52), random.randrange(52)"),
    "inserts past the end": shuffle(
        "self.cards = []", "for card in c:", "    self.cards.insert(random.randrange(52), card)"),
    "seeded by the clock": shuffle("import time; random.seed(int(time.time()))", SHUFFLE),
}

# The part that holds the fault, words of what was seen, words of the cause, and the edits.
# Where there are no words of a cause, the message must give none.
WRONG = {
    "two suits share a number": ("cards", "3 different members", "same number", [("SPADE = 4", "SPADE = 3")]),
    "no Aces": ("deck", "Missing: Ace of", "from 2 to 13", [("range(2, 15)", "range(2, 14)")]),
    "values 1 to 13": ("deck", "value is `1`", "", [("range(2, 15)", "range(1, 14)")]),
    "a list on the class": ("deck", "104", "share one list", [("        self.cards = []\n", ""),
                                            ("class CardClass:", "class CardClass:\n    cards = []")]),
    "a default argument": ("deck", "104", "share one list", [
        ("__init__(self):", "__init__(self, cards=[]):"), ("self.cards = []", "self.cards = cards")]),
    "a list without self": ("deck", "no list", "", [("self.cards = []", "cards = []"),
                                             ("self.cards.append", "cards.append")]),
    "append outside the inner loop": ("deck", "4 cards", "", [
        ("    self.cards.append", "    pass\n            self.cards.append")]),
    "pairs in place of cards": ("deck", "tuple", "", [("append(CardType(", "append((")]),
    "a misspelled name in the constructor": ("deck", "'Suits'", "gives this name a value", [("in CardSuitType", "in Suits")]),
    "the Hearts boundary": ("points", "10 of Hearts scores 5", "", [("value < 10", "value <= 10")]),
    "the Jack of Clubs": ("points", "wrong for 2 of the 52", "", [("DIAMOND and", "CLUB and")]),
    "a lost minus": ("points", "should score -100", "", [("-100", "100")]),
    "suits compared with text": ("points", "scores 0", "No card scores", [
        (f"suit == CardSuitType.{suit}", f"suit == '{suit}'")
        for suit in ("HEART", "SPADE", "DIAMOND")]),
    "no points on a plain card": ("points", "no `points`", "", [("        self.points = 0\n", "")]),
    "a misspelled suit in the points": ("cards", "SPADES", "", [("Type.SPADE", "Type.SPADES")]),
    "a plural in the enum alone": ("cards", "HEART", "", [("HEART = 3", "HEARTS = 3")]),
    "the count stays": ("deal_card", "`52`, not 51", "52 however many", [(DEAL, "return self.cards[self.count - 1]")]),
    "the card is printed": ("deal_card", "returned `None`", "`None` every time", [("return self.cards[self.count]",
                                                       "print(self.cards[self.count])")]),
    "is_empty inverted": ("deal_card", "`True`, not `False`", "opposite", [("return self.count == 0", "return self.count != 0")]),
    "True in quotes": ("deal_card", "'False'", "a string", [("return self.count == 0", "return str(self.count == 0)")]),
    "read before lowering": ("deal_card", "IndexError", "", [
        (DEAL, "card = self.cards[self.count]; self.count -= 1; return card")]),
    "size of the list": ("deal_card", "`52`, not 51", "52 however many", [("return self.count\n", "return len(self.cards)\n")]),
    "a random card": ("deal_card", "different orders", "", [
        ("self.cards[self.count]", "self.cards.pop(random.randrange(len(self.cards)))")]),
    "the shuffle's None is stored": ("shuffle", "is `None`", "", shuffle("self.cards = " + SHUFFLE)),
    "a slice is shuffled": ("shuffle", "same order", "", shuffle("random.shuffle(c[:])")),
    "copies are swapped": ("shuffle", "same order", "", swaps(
        "i in range(52)", "a, b = c[i], random.choice(c)", "a, b = b, a")),
    "copied one way": ("shuffle", "Missing", "", swaps(
        "i in range(52)", "j = random.randrange(52)", "c[i] = c[j]")),
    "a constant seed": ("shuffle", "same order", "", shuffle("random.seed(1)", SHUFFLE)),
    "a loop that never runs": ("shuffle", "same order", "", swaps("i in range(51, 0)", "j = random.randint(0, i)")),
    "the swap after the loop": ("shuffle", "one of 2 orders", "", shuffle(
        "for i in range(51, 0, -1):", "    j = random.randint(0, i)", SWAP)),
    "ten swaps": ("shuffle", "still where they were", "", swaps("_ in range(10)", "i, j = random.randrange(52), random.randrange(52)")),
    "only a cut": ("shuffle", "neighbouring", "", shuffle("n = random.randrange(52)", "c[:] = c[n:] + c[:n]")),
    "only reversed": ("shuffle", "same order", "", shuffle("c.reverse()")),
    "randint past the end": ("shuffle", "IndexError", "", swaps("i in range(52)", "j = random.randint(0, 52)")),
    "random.choices": ("shuffle", "Missing", "", shuffle("self.cards = random.choices(c, k=52)")),
    "13 at a time": ("deal_hands", "wrong players", "13 cards in a row", function(
        "deal_hands(deck)", "return [[deck.deal_card() for _ in range(13)] for _ in range(4)]")),
    "one list four times": ("deal_hands", "[52, 52, 52, 52]", "same list", [("[[], [], [], []]", "[[]] * 4")]),
    "anticlockwise": ("deal_hands", "wrong players", "other way", [("in hands:", "in hands[::-1]:")]),
    "hands outside the function": ("deal_hands", "second time", "", [
        ("def deal_hands(deck):\n    hands = [[], [], [], []]",
         "hands = [[], [], [], []]\ndef deal_hands(deck):")]),
    "a deck of its own": ("deal_hands", "another deck", "", [
        ("    hands = [[], [], [], []]", "    hands = [[], [], [], []]; deck = CardClass()")]),
    "no brackets on is_empty": ("deal_hands", "[0, 0, 0, 0]", "does not call it", [("while not deck.is_empty()",
                                                               "while not deck.is_empty")]),
    "no brackets on deal_card": ("deal_hands", "the function `deal_card` itself", "", function(
        "deal_hands(deck)", "return [[deck.deal_card] * 13 for _ in range(4)]")),
    "sorted is thrown away": ("sort", "returned `None`, not a list", "`return`", [("return sorted(", "sorted(")]),
    "the hand is returned as it came": ("sort", "not together", "No card moved", [(SORT, "return hand")]),
    "plain members ordered": ("sort", "'<' not supported", "no order", [("card: card.suit.value", "card: card.suit")]),
    "commas in the enum": ("sort", "tuple", "no commas", [("DIAMOND = 1", "DIAMOND = 1,")]),
    "the key is called": ("sort", "missing 1", "number of arguments", [(SORT, "return sorted(hand, key=(lambda card: 1)())")]),
    "sorted by value": ("sort", "not together", "values alone", [("card: card.suit.value", "card: card.value")]),
    "a suit is dropped": ("sort", "Missing", "", [
        (SORT, "return [c for s in (1, 2, 3) for c in hand if c.suit.value == s]")]),
    "numbers for suits": ("print", "“Spade” is never", "", [("print(card.suit.name", "print(card.suit.value")]),
    "numbers for faces": ("print", "“Queen” is never", "as numbers", [(NAME, "card.value")]),
    "no points": ("print", "“100”", "", [(", card.points)", ")")]),
    "faces in the wrong order": ("print", "“Queen” is never", "", [('12: "Queen", 13: "King"', '13: "Queen", 12: "King"')]),
    "the last card is missed": ("print", "“10” is never", "", [("for card in hand:", "for card in hand[:-1]:")]),
    "a dictionary of cards is printed": ("print", "never printed", "as numbers", [
        *RIGHT["frozen dataclass"], (PRINT, "print({card: card.points})")]),
    "no f on the text": ("print", "never printed", "f-string", [(PRINT, 'print("{card.suit.name} {card.value}")')]),
    "title is not called": ("print", "never printed", "not called", [("print(card.suit.name", "print(card.suit.name.title")]),
    "get with no default": ("print", "“4” is never", "", [(NAME, "NAMES.get(card.value)")]),
    "printing renames the cards": ("print", "changed the cards", "", [(PRINT, f"card.value = {NAME}; {PRINT}")]),
    "returned, not printed": ("print", "printed nothing", "", [(PRINT, "return card.suit.name")]),
    "players from 0": ("first_player", "52 of the 52", "from 0", [("return seat + 1", "return seat")]),
    "any 2": ("first_player", "of the 52", "any suit", [("card.suit == CardSuitType.CLUB and ", "")]),
    "three players": ("first_player", "returned `None`, not a player", "`return`", [("in range(4):\n        for", "in range(3):\n        for")]),
    "equality that is not there": ("first_player", "returned `None`, not a player", "`return`", [
        ("card.suit == CardSuitType.CLUB and card.value == 2", "card == CardType(CardSuitType.CLUB, 2)")]),
    "never shuffles": ("main", "same hands", "`shuffle_card`", [("    deck.shuffle_card()\n    hands", "    hands")]),
    "shuffles too late": ("main", "same hands", "before it deals", [("deck.shuffle_card()\n    hands = deal_hands(deck)",
                                                  "hands = deal_hands(deck)\n    deck.shuffle_card()")]),
    "never sorts": ("main", "not sorted", "", [(SHOW, "print_cards(hands[seat])")]),
    "one hand four times": ("main", "Player 2's", "", [(SHOW, "print_cards(sort_cards(hands[0]))")]),
    "headings from 0": ("main", "the number 0", "", [('"Player", seat + 1', '"Player", seat')]),
    "never announces": ("main", "should say so", "", [(ANNOUNCE, "")]),
    "the wrong player, under a debugging line": ("main", "should say so", "", [
        (ANNOUNCE, "leader = first_player(hands); print(leader); print('Player', leader % 4 + 1, 'has the 2 of Clubs')")]),
    "always announces Player 2": ("main", "should say so", "", [("first_player(hands), ", "2, ")]),
    "adds 1 again": ("main", "should say so", "1 too high", [("first_player(hands), ", "first_player(hands) + 1, ")]),
    "the class in place of a deck": ("main", "'self'", "does not call it", [("deck = CardClass()", "deck = CardClass")]),
    "a sort's None is printed": ("main", "NoneType", "in place, and returns `None`", [("return sorted(hand, ", "return hand.sort(")]),
    "no post-condition": ("contracts", "`deal_card` has no post", "", [(" Post: one card fewer.", "")]),
    "empty labels": ("contracts", "no pre-condition and no post", "", [("Pre: not empty. Post: one card fewer.", "Pre: Post:")]),
    "a test that always fails": ("test_deck", "that is right", "", function("test_deck(d)", "assert False")),
    "a test that peeks": ("test_deck", "no attribute 'cards'", "", function("test_deck(d)", "assert d().cards")),
    "a test that expects the Ace first": ("test_deck", "that is right", "may start in any order", function(
        "test_deck(d)", "card = d().deal_card()", "assert card.value == 14 and card.suit == CardSuitType.SPADE")),
    "a test of size alone": ("test_deck", "1 of our 8", "", function("test_deck(d)", "assert d().get_size() == 52")),
    "a test of the wrong deck": ("test_deck", "0 of our 8", "never makes a deck", [("deck_class(), []", "CardClass(), []")]),
    "the highest of any suit": ("trick", "you said `4`", "any suit", [("max(followed", "max(cards")]),
    "points first": ("trick", "you said `10`", "first of your two", [
        ("winner, sum(card.points for card in cards)", "sum(card.points for card in cards), winner")]),
    "no going round": ("trick", "you said `5`", "past Player 4", [("winner -= 4", "pass")]),
    "the points of one suit": ("trick", "is worth 10", "only the cards of the suit", [("points for card in cards", "points for card in followed")]),
    "a helper method and values 1 to 13": ("deck", "value is `1`", "", [
        ("range(2, 15)", "range(1, 14)"), ("hand.append(deck.deal_card())", "deck.give(hand)"),
        ("    def get_size", "    def give(self, hand):\n        hand.append(self.deal_card())\n\n    def get_size")]),
    "a shuffle that builds the wrong deck again": ("deck", "48 cards", "from 2 to 13", [
        ("range(2, 15)", "range(2, 14)"), ("        self.cards = []", "        self.build()\n    def build(self):\n        self.cards = []"),
        *shuffle("self.build()", SHUFFLE)]),
    "a constructor that calls a faulty shuffle": ("shuffle", "is `None`", "", [
        ("self.count = 52", "self.count = 52; self.shuffle_card()"), *shuffle("self.cards = " + SHUFFLE)]),
    "a constructor that never ends": ("deck", "too long", "", [("self.count = 52", "while True: pass\n        self.count = 52")]),
    "a deck of numbers that never deals": ("deal_card", "`52`, not 51", "52 however many", [
        *RIGHT["a deck of numbers"], ("return self.count\n", "return 52\n")]),
    "a crash in a helper for the points": ("deck", "NameError", "gives this name a value", [
        *RIGHT["frozen dataclass"], ("else 10", "else ten")]),
    "a crash in the deck's method for the points": ("deck", "NameError", "gives this name a value", [
        *RIGHT["named tuple"], ("score(suit, value)))", "self.points_for(suit, value)))"),
        ("    def get_size", "    def points_for(self, suit, value):\n        return scoer(suit, value)\n\n    def get_size")]),
    "a slip in a method for the points": ("points", "10 of Hearts scores 5", "", [
        *RIGHT["points as a method"], ("value < 10", "value <= 10")]),
    "a slip in points that printing works out again": ("points", "10 of Hearts scores 5", "", [
        *RIGHT["named tuple"], ("value < 10", "value <= 10"), ("card.points)\n", "score(card.suit, card.value))\n")]),
    "a points field beside the property": ("cards", "no setter", "field of a dataclass", card(
        "from dataclasses import dataclass\n@dataclass\nclass CardType:\n    suit: CardSuitType\n    value: int\n"
        "    points: int\n    @property\n    def points(self):\n        return score(self.suit, self.value)")),
    "no @property": ("print", "“100”", "`points` is a method", RIGHT["points as a method"][:1]),
    "rank in the class and value elsewhere": ("print", "'value'", "", [("self.value", "self.rank")]),
    "value first in the class alone": ("deck", "suit is `2`", "", [("self, suit, value", "self, value, suit")]),
    "_init_": ("deck", "has no method called", "two underscores on each side", [("__init__(self):", "_init_(self):")]),
    "the count hides a method": ("deal_card", "not callable", "`get_size` holds a number", [("self.count", "self.get_size")]),
    "the deck is left full": ("deal_hands", "not empty afterwards", "never calls `deal_card`", function(
        "deal_hands(deck)", "return [deck.cards[seat::4] for seat in range(4)]")),
    "56 cards are dealt": ("deal_hands", "IndexError: empty", "", [
        ("return None", "raise IndexError('empty')"), ("while not deck.is_empty():", "for _ in range(14):")]),
    "is_empty is not called by the deck": ("deal_card", "IndexError: empty", "does not call it", [
        ("if self.count == 0:\n            return None", "if self.is_empty:\n            raise IndexError('empty')")]),
    "an insertion sort that is off by one": ("sort", "not together", "", function(
        "sort_cards(hand)", "for i in range(1, len(hand)):", "    while i > 1 and hand[i - 1].suit.value > hand[i].suit.value:",
        "        hand[i - 1], hand[i] = hand[i], hand[i - 1]", "        i -= 1", "return hand")),
    "a 10 is called Jack": ("print", "“10” is never", "", [('11: "Jack"', '10: "Jack"')]),
    "Jakc": ("print", "“Jack” is never", "", [("Jack", "Jakc")]),
    "every hand is Player 1's": ("main", "Player 2's hand with the number 1", "", [('"Player", seat + 1', '"Player", 1')]),
    "headings backwards": ("main", "Player 1's hand with the number 4", "", [('"Player", seat + 1', '"Player", 4 - seat')]),
    "dealing inside the loop": ("main", "`deal_hands` 5 times", "", [(SHOW, "print_cards(sort_cards(deal_hands(deck)[seat]))")]),
    "one slot is missed, after seeding afresh": ("main", "should say so", "", [
        *shuffle("import time; random.seed(time.time_ns())", SHUFFLE),
        (LEADER, "first_player([hand[:12] for hand in hands]), ")]),
    "no contract on the constructor": ("contracts", "`__init__` has no docstring", "", [
        ('"""Makes a deck. Pre: none. Post: 52 cards."""', "")]),
    "a contract is copied": ("contracts", "copy of that of `get_size`", "", [("Says if it is empty.", "Counts.")]),
    "a test with no assert": ("test_deck", "0 of our 8", "", function(
        "test_deck(d)", "deck = d()", "for _ in range(52): deck.deal_card()")),
    "a test that misspells value": ("test_deck", "no attribute 'values'", "", [("card.value))\n        assert deck", "card.values))\n        assert deck")]),
    "the lowest card wins": ("trick", "takes this trick", "lowest card", [("max(followed", "min(followed")]),
    "a misspelled constructor, and a pile": ("deck", "has no method called", "one called `_init_`", [
        ("__init__(self):", "_init_(self):"), ("self.cards", "self.pile")]),
    "a private list without self": ("deck", "no list", "", [
        ("self.cards = []", "cards = []"), ("self.cards.append", "cards.append"), ("self.cards", "self.__pile")]),
    "an early crash, in a deck that counts up": ("deck", "NameError", "gives this name a value", [
        ("self.cards = []", "self.cards = lsit()"), ("self.count = 52", "self.gone = 0"),
        (DEAL, "self.gone += 1; return self.cards[self.gone - 1]"), ("self.count", "(52 - self.gone)")]),
    "a shuffle that takes the wrong cards from a helper": ("deck", "48 cards", "from 2 to 13", [
        ("range(2, 15)", "range(2, 14)"), ("        self.count = 52", "        return self.cards"),
        ("        self.cards = []", "        self.cards, self.count = self.build(), 52\n    def build(self):\n        self.cards = []"),
        *shuffle("self.cards = self.build()", SHUFFLE)]),
    "card for cards": ("deck", "no attribute 'cards'", "", [("self.cards = []", "self.card = []")]),
    "a full list under another name": ("deck", "no attribute 'cards'", "", [
        ("self.cards = []", "self._cards = []"), ("self.cards.append", "self._cards.append"),
        ("self.count = 52", "self.count = len(self.cards)")]),
    "__int__": ("cards", "has no method called", "one called `__int__`", [("__init__(self, suit", "__int__(self, suit")]),
    "a field that the points need is not kept": ("cards", "no attribute 'value'", "", [
        ("self.value = value", "pass"), ("and value", "and self.value")]),
    "a value-first card that keeps no rank": ("cards", "not a card", "", [
        *RIGHT["value before suit"], ("self.value = value", "rank = value"), ("card.value", "card.rank")]),
    "fields with = for :": ("cards", "a name, a colon and a type", "", card(
        "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass CardType:\n    suit = CardSuitType\n    value = int\n"
        "    points = property(lambda c: score(c.suit, c.value))")),
    "no @dataclass": ("cards", "takes none", "no `@dataclass`", card(
        "class CardType:\n    suit: CardSuitType\n    value: int\n    points = property(lambda c: score(c.suit, c.value))")),
    "suits with : for =": ("cards", "no members", "not `:`", [
        (f"{suit} = {n}", f"{suit}: {n}") for n, suit in enumerate(("DIAMOND", "CLUB", "HEART", "SPADE"), 1)]),
    "a misspelled suit": ("cards", "but no SPADE", "", [("SPADE = 4", "SPAED = 4")]),
    "a joker among the suits": ("cards", "5 members", "", [("SPADE = 4", "SPADE = 4; JOKER = 5")]),
    "every card is a 2": ("cards", "made the 2 of Diamonds", "", [("self.value = value", "self.value = 2")]),
    "points left as a stub": ("points", "not written yet", "", card(
        "from collections import namedtuple\nclass CardType(namedtuple('Card', 'suit value')):\n"
        "    @property\n    def points(self):\n        pass")),
    "a helper for the points that is given no value": ("deck", "TypeError", "no order", [
        *RIGHT["named tuple"], ("score(suit, value)))", "score(suit, str(value))))")]),
    "point for points": ("print", "'points'", "", [("self.points", "self.point")]),
    "a helper that gives plain cards no points": ("points", "points are `None`", "", [
        *RIGHT["named tuple"], ("value), 0)", "value))")]),
    "points as text": ("points", "points are `'5'`", "", [("points = 5", "points = '5'")]),
    "one card object for a whole suit": ("deck", "Missing", "very same card object", [
        ("            for value in", "            card = CardType(suit, 2)\n            for value in"),
        ("append(CardType(suit, value))", "append(card)")]),
    "two packs": ("deck", "104 cards", "", [("self.count = 52", "self.count = 52; self.cards += CardClass.twins(self)"),
        ("    def get_size", "    def twins(self):\n        return [CardType(c.suit, c.value) for c in self.cards]\n    def get_size")]),
    "one list for every deck": ("deck", "changed the other", "share one list", [
        ("self.count = 52", "self.count = 52; PACK[:] = self.cards; self.cards = PACK"), *after("PACK = []")]),
    "the library's cards": ("deck", "cardlib's own answer", "Write your own", [
        ("self.count = 52", "self.count = 52; import cardlib; self.cards = list(cardlib.deck.FRESH_ORDER)")]),
    "one count for every deck": ("deal_card", "size of another", "", [("self.count", "CardClass.count")]),
    "two names for the list": ("deal_card", "no attribute 'pile'", "", [
        ("shuffle(self.cards)", "shuffle(self.pile)"), ("self.cards[", "self.pile[")]),
    "a flag hides is_empty": ("deal_card", "not callable", "`is_empty` holds", [("self.count = 52", "self.count = 52; self.is_empty = False")]),
    "always the same slot": ("deal_card", "again", "", [("self.cards[self.count]", "self.cards[0]")]),
    "a shuffle that lowers the count": ("shuffle", "gave `47`", "", shuffle(SHUFFLE, "self.count -= 1")),
    "a shuffle that now and then loses a card": ("shuffle", "Missing", "", shuffle(
        SHUFFLE, "if random.random() < 0.01: c[0] = c[1]")),
    "a shuffle that stores a slot's number": ("shuffle", "the deck holds `7`", "", shuffle("c[0] = 7")),
    "the class in place of the hands": ("deal_hands", "the class `list` itself", "", [("return hands", "return list")]),
    "the hands are not returned": ("deal_hands", "returned `None`", "`return`", [("return hands", "pass")]),
    "one hand twice": ("deal_hands", "not the deck's 52", "", [("return hands", "return hands[:3] + hands[:1]")]),
    "a sort left for later": ("sort", "NotImplementedError", "", [(SORT, "raise NotImplementedError")]),
    "main exits too soon": ("main", "calling `exit()`", "", [(SHOW, SHOW + "; exit()")]),
    "main needs a number typed": ("main", "pressing Enter", "", [(ANNOUNCE, ANNOUNCE + "\n    int(input())")]),
    "main deals nothing": ("main", "did not deal 52", "", function("main()", "print('Welcome')")),
    "Player number 0": ("main", "the number 0", "", [('"Player", seat + 1', '"Player number", seat')]),
    "half a hand, a card at a time": ("main", "did not print all of Player 1's", "", [
        (SHOW, "for card in sort_cards(hands[seat])[:6]: print_cards([card])")]),
    "a test that never ends": ("test_deck", "too long", "", function("test_deck(d)", "while True: pass")),
    "a test that deals 53": ("test_deck", "the deck is empty", "", function(
        "test_deck(d)", "deck = d()", "for _ in range(53): deck.deal_card()")),
    "a test that raises its own error": ("test_deck", "ValueError: <one of our decks, whose get_size() is 48>", "", function(
        "test_deck(d)", "if d().get_size() != 52: raise ValueError(d())")),
    "the top card is left": ("shuffle", "index 51 never moved", "", swaps("i in range(50, 0, -1)", "j = random.randint(0, i)")),
    "a shuffle that only returns a mixed copy": ("shuffle", "same order as before", "", [
        ("self.count = 52", "self.count = 52; self.cards = self.shuffle_card()"), *shuffle("return random.sample(c, 52)")]),
    "the constructor mixes, and the shuffle only cuts": ("shuffle", "neighbouring", "", [
        *shuffle("n = random.randrange(52)", "c[:] = c[n:] + c[:n]"), ("self.count = 52", "self.count = 52; random.shuffle(self.cards)")]),
    "a sample of 51": ("shuffle", "`shuffle_card` changed which cards", "", shuffle("self.cards = random.sample(c, 51)")),
    "a tuple cannot be shuffled": ("shuffle", "TypeError", "", [("self.count = 52", "self.count = 52; self.cards = tuple(self.cards)")]),
    "a scratch sum": ("trick", "not callable", "`sum` holds a number", after("sum = 0")),
    "two games, and one leader for both": ("main", "should say so", "", [
        ("def main():", "def main():\n    play(); play()\ndef play():"), (LEADER, "2, ")]),
    "never sorts, and debugs": ("main", "not sorted", "", [(SHOW, "print(vars(deck.cards[0])); print_cards(hands[seat])")]),
    "play again": ("main", "so let Enter end it", "", [("def main():", "def main():\n    while input('Again?') != 'n': play()\ndef play():")]),
    "a filtered list is indexed": ("trick", "takes this trick", "", [("cards.index", "followed.index")]),
}

# These cost more than their own part, and so must be listed for a person.
COSTS_MORE = {
    # A constructor that cannot make a card leaves no points to judge.
    "a misspelled suit in the points", "a plural in the enum alone", "a points field beside the property", "__int__",
    "a field that the points need is not kept", "fields with = for :", "no @dataclass", "every card is a 2",
    "a value-first card that keeps no rank", "a crash in a helper for the points",
    "a crash in the deck's method for the points", "a helper for the points that is given no value",
    # The stand-in does not fit the class's other methods.
    "a shuffle that builds the wrong deck again", "a shuffle that takes the wrong cards from a helper",
    "a deck of numbers that never deals", "a misspelled constructor, and a pile", "a private list without self",
    "an early crash, in a deck that counts up", "card for cards", "a full list under another name",
    "two names for the list", "a flag hides is_empty",
    # Other parts share the slip.
    "a slip in points that printing works out again", "rank in the class and value elsewhere", "point for points",
}
# fmt: on
