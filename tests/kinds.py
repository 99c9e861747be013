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
    "a huge list left about": after("rubbish = [0] * 20_000_000"),
}

BIASED = {
    "swaps with any card": swaps("i in range(52)", "j = random.randrange(52)"),
    "never stays": swaps("i in range(51, 0, -1)", "j = random.randrange(i)"),
    "100 pairs": swaps("_ in range(100)", "i, j = random.randrange(52), random.randrange(52)"),
    "inserts past the end": shuffle(
        "self.cards = []", "for card in c:", "    self.cards.insert(random.randrange(52), card)"),
    "leaves the top card": swaps("i in range(50, 0, -1)", "j = random.randint(0, i)"),
    "seeded by the clock": shuffle("import time; random.seed(int(time.time()))", SHUFFLE),
}

# The part that holds the fault, words that its message must have, and the edits.
WRONG = {
    "two suits share a number": ("cards", "same number", [("SPADE = 4", "SPADE = 3")]),
    "no Aces": ("deck", "no Aces", [("range(2, 15)", "range(2, 14)")]),
    "values 1 to 13": ("deck", "value is `1`", [("range(2, 15)", "range(1, 14)")]),
    "a list on the class": ("deck", "104", [("        self.cards = []\n", ""),
                                            ("class CardClass:", "class CardClass:\n    cards = []")]),
    "a default argument": ("deck", "share one list", [
        ("__init__(self):", "__init__(self, cards=[]):"), ("self.cards = []", "self.cards = cards")]),
    "a list without self": ("deck", "self", [("self.cards = []", "cards = []"),
                                             ("self.cards.append", "cards.append")]),
    "append outside the inner loop": ("deck", "4 cards", [
        ("    self.cards.append", "    pass\n            self.cards.append")]),
    "pairs in place of cards": ("deck", "tuple", [("append(CardType(", "append((")]),
    "a misspelled name in the constructor": ("deck", "NameError", [("in CardSuitType", "in Suits")]),
    "the Hearts boundary": ("points", "10 of Hearts scores 5", [("value < 10", "value <= 10")]),
    "the Jack of Clubs": ("points", "Jack of", [("DIAMOND and", "CLUB and")]),
    "a lost minus": ("points", "should score -100", [("-100", "100")]),
    "suits compared with text": ("points", "No card scores", [
        (f"suit == CardSuitType.{suit}", f"suit == '{suit}'")
        for suit in ("HEART", "SPADE", "DIAMOND")]),
    "no points on a plain card": ("points", "no `points`", [("        self.points = 0\n", "")]),
    "a misspelled suit in the points": ("points", "SPADES", [("Type.SPADE", "Type.SPADES")]),
    "a plural in the enum alone": ("points", "enum says `HEARTS`", [("HEART = 3", "HEARTS = 3")]),
    "the count stays": ("deal_card", "lower the count", [(DEAL, "return self.cards[self.count - 1]")]),
    "the card is printed": ("deal_card", "`return`", [("return self.cards[self.count]",
                                                       "print(self.cards[self.count])")]),
    "is_empty inverted": ("deal_card", "is_empty", [("return self.count == 0", "return self.count != 0")]),
    "True in quotes": ("deal_card", "quotes", [("return self.count == 0", "return str(self.count == 0)")]),
    "read before lowering": ("deal_card", "IndexError", [
        (DEAL, "card = self.cards[self.count]; self.count -= 1; return card")]),
    "size of the list": ("deal_card", "get_size", [("return self.count\n", "return len(self.cards)\n")]),
    "a random card": ("deal_card", "top card", [
        ("self.cards[self.count]", "self.cards.pop(random.randrange(len(self.cards)))")]),
    "the shuffle's None is stored": ("shuffle", "is `None`", shuffle("self.cards = " + SHUFFLE)),
    "a slice is shuffled": ("shuffle", "same order", shuffle("random.shuffle(c[:])")),
    "copies are swapped": ("shuffle", "same order", swaps(
        "i in range(52)", "a, b = c[i], random.choice(c)", "a, b = b, a")),
    "copied one way": ("shuffle", "lost or repeated", swaps(
        "i in range(52)", "j = random.randrange(52)", "c[i] = c[j]")),
    "a constant seed": ("shuffle", "seed", shuffle("random.seed(1)", SHUFFLE)),
    "a loop that never runs": ("shuffle", "step of -1", swaps("i in range(51, 0)", "j = random.randint(0, i)")),
    "the swap after the loop": ("shuffle", "inside the loop", shuffle(
        "for i in range(51, 0, -1):", "    j = random.randint(0, i)", SWAP)),
    "only a cut": ("shuffle", "neighbouring", shuffle("n = random.randrange(52)", "c[:] = c[n:] + c[:n]")),
    "only reversed": ("shuffle", "same order", shuffle("c.reverse()")),
    "randint past the end": ("shuffle", "IndexError", swaps("i in range(52)", "j = random.randint(0, 52)")),
    "random.choices": ("shuffle", "lost or repeated", shuffle("self.cards = random.choices(c, k=52)")),
    "13 at a time": ("deal_hands", "second card", function(
        "deal_hands(deck)", "return [[deck.deal_card() for _ in range(13)] for _ in range(4)]")),
    "one list four times": ("deal_hands", "same list", [("[[], [], [], []]", "[[]] * 4")]),
    "anticlockwise": ("deal_hands", "Players 4, 3", [("in hands:", "in hands[::-1]:")]),
    "hands outside the function": ("deal_hands", "second time", [
        ("def deal_hands(deck):\n    hands = [[], [], [], []]",
         "hands = [[], [], [], []]\ndef deal_hands(deck):")]),
    "a deck of its own": ("deal_hands", "another deck", [
        ("    hands = [[], [], [], []]", "    hands = [[], [], [], []]; deck = CardClass()")]),
    "no brackets on is_empty": ("deal_hands", "[0, 0, 0, 0]", [("while not deck.is_empty()",
                                                               "while not deck.is_empty")]),
    "sorted is thrown away": ("sort", "Nothing moved", [("return sorted(", "sorted(")]),
    "plain members ordered": ("sort", "no order", [("card: card.suit.value", "card: card.suit")]),
    "commas in the enum": ("sort", "no commas", [("DIAMOND = 1", "DIAMOND = 1,")]),
    "the key is called": ("sort", "takes no `()`", [(SORT, "return sorted(hand, key=(lambda card: 1)())")]),
    "sorted by value": ("sort", "not together", [("card: card.suit.value", "card: card.value")]),
    "a suit is dropped": ("sort", "Missing", [
        (SORT, "return [c for s in (1, 2, 3) for c in hand if c.suit.value == s]")]),
    "numbers for suits": ("print", "never appears", [("print(card.suit.name", "print(card.suit.value")]),
    "numbers for faces": ("print", "expects a name", [(NAME, "card.value")]),
    "no points": ("print", "points", [(", card.points)", ")")]),
    "faces in the wrong order": ("print", "Queen", [('12: "Queen", 13: "King"', '13: "Queen", 12: "King"')]),
    "the last card is missed": ("print", "missing", [("for card in hand:", "for card in hand[:-1]:")]),
    "no f on the text": ("print", "`f`", [(PRINT, 'print("{card.suit.name} {card.value}")')]),
    "title is not called": ("print", "`()`", [("print(card.suit.name", "print(card.suit.name.title")]),
    "get with no default": ("print", "DIAMOND None 0", [(NAME, "NAMES.get(card.value)")]),
    "printing renames the cards": ("print", "changed the cards", [(PRINT, f"card.value = {NAME}; {PRINT}")]),
    "returned, not printed": ("print", "printed nothing", [(PRINT, "return card.suit.name")]),
    "players from 0": ("first_player", "count from 1", [("return seat + 1", "return seat")]),
    "any 2": ("first_player", "2 of Clubs", [("card.suit == CardSuitType.CLUB and ", "")]),
    "three players": ("first_player", "Player 4", [("in range(4):\n        for", "in range(3):\n        for")]),
    "equality that is not there": ("first_player", "plain class", [
        ("card.suit == CardSuitType.CLUB and card.value == 2", "card == CardType(CardSuitType.CLUB, 2)")]),
    "never shuffles": ("main", "unshuffled", [("    deck.shuffle_card()\n    hands", "    hands")]),
    "shuffles too late": ("main", "unshuffled", [("deck.shuffle_card()\n    hands = deal_hands(deck)",
                                                  "hands = deal_hands(deck)\n    deck.shuffle_card()")]),
    "never sorts": ("main", "not sorted", [(SHOW, "print_cards(hands[seat])")]),
    "one hand four times": ("main", "Player 2", [(SHOW, "print_cards(sort_cards(hands[0]))")]),
    "headings from 0": ("main", "0 to 3", [('"Player", seat + 1', '"Player", seat')]),
    "never announces": ("main", "2 of Clubs", [(ANNOUNCE, "")]),
    "always announces Player 2": ("main", "2 of Clubs", [("first_player(hands), ", "2, ")]),
    "adds 1 again": ("main", "counts from 1", [("first_player(hands), ", "first_player(hands) + 1, ")]),
    "the class in place of a deck": ("main", "class itself", [("deck = CardClass()", "deck = CardClass")]),
    "a sort's None is printed": ("main", "in place, and returns `None`", [("return sorted(hand, ", "return hand.sort(")]),
    "no post-condition": ("contracts", "`deal_card` has no post", [(" Post: one card fewer.", "")]),
    "empty labels": ("contracts", "pre-condition", [("Pre: not empty. Post: one card fewer.", "Pre: Post:")]),
    "a test that always fails": ("test_deck", "right deck", function("test_deck(d)", "assert False")),
    "a test that peeks": ("test_deck", "four methods", function("test_deck(d)", "assert d().cards")),
    "a test of size alone": ("test_deck", "1 of our 8", function("test_deck(d)", "assert d().get_size() == 52")),
    "a test of the wrong deck": ("test_deck", "0 of our 8", [("deck_class(), []", "CardClass(), []")]),
    "the highest of any suit": ("trick", "suit", [("max(followed", "max(cards")]),
    "points first": ("trick", "wrong way round", [
        ("winner, sum(card.points for card in cards)", "sum(card.points for card in cards), winner")]),
    "no going round": ("trick", "after Player 4", [("winner -= 4", "pass")]),
    "the points of one suit": ("trick", "Every card counts", [("points for card in cards", "points for card in followed")]),
}
# fmt: on
