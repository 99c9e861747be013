"""What reads right passes, what reads wrong fails, and what we cannot read is listed."""

import pytest
from support.kinds import ANNOUNCE, LISTED, PRINT, RIGHT, SHOW, function
from support.programs import edited, load

from cardlib.checks import check

# Each layout may use these: s, v and p of a card, and the lists S, V and P of the hand.
OPENING = [
    "import pandas",
    "s, v, p = lambda c: c.suit.name.title(), lambda c: str(NAMES.get(c.value, c.value)), lambda c: c.points",
    "S, V, P = [list(map(field, hand)) for field in (s, v, p)]",
    "of = lambda suit: [c for c in hand if c.suit == suit]",
]
EACH = "for c in hand: "
SUITS = "for suit in CardSuitType:\n "
ROWS = "for row in zip({}): print(*row)"
TURNED = "for row in ({}): print(*row)"

# fmt: off
LAYOUTS = {
    "points first": EACH + "print(p(c), v(c), s(c))",
    "points in the middle": EACH + "print(v(c), p(c), s(c), sep='\\t')",
    "points first, and no 0": EACH + "print(p(c) or '', v(c), s(c))",
    "an article and a plural": EACH + "print(f\"You have a {v(c)} of {s(c)}s, it's worth {p(c)} point(s)\")",
    "one line": "print(', '.join(f'{v(c)} of {s(c)}s' + (f' ({p(c)})' if p(c) else '') for c in hand))",
    "three lines a card": EACH + "\n print('Suit:', s(c))\n print('Value:', v(c))\n print('Points:', p(c))\n print()",
    "headings": SUITS + "print(suit.name, len(of(suit)), 'card(s)')\n for c in of(suit): print(' ', v(c), p(c), 'point(s)')",
    "headings, with diamonds for bullets": SUITS + "print(suit.name)\n for c in of(suit): print(' ◆', v(c), p(c))",
    "signs, with another diamond": EACH + "print('◆♣♥♠'[c.suit.value - 1], v(c), p(c))",
    "a table's tags": EACH + "print(f'<tr><td>{s(c)}</td><td>{v(c)}</td><td>{p(c)}</td></tr>')",
    "headings, with debugging": SUITS + "print(suit.name)\n print(S, V)\n for c in of(suit):\n  print(vars(hand[0]))\n  print(v(c), p(c))",
    "a line a suit": SUITS + "if of(suit): print(suit.name, *(f'{v(c)} {p(c) or str()}' for c in of(suit)))",
    "a line a suit, with totals": SUITS + "print(suit.name, *(v(c) + (f'({p(c)})' if p(c) else '') for c in of(suit)), 'total', sum(map(p, of(suit))))",
    "points under each suit's values": SUITS + "print(suit.name, *map(v, of(suit)))\n print('  points', *map(p, of(suit)))",
    "suits side by side": "import itertools\nprint(*(f'{x.name:<14}' for x in CardSuitType))\n"
        "for row in itertools.zip_longest(*map(of, CardSuitType)): print(*(f'{v(c)} ({p(c)})'.ljust(14) if c else ' ' * 14 for c in row))",
    "suits as a DataFrame's columns": "print(pandas.DataFrame({x.name: pandas.Series([f'{v(c)} ({p(c)})' for c in of(x)], dtype=object) for x in CardSuitType}).fillna(''))",
    "suits between bars": "import itertools\nprint(*(x.name for x in CardSuitType), sep=' | ')\n"
        "for row in itertools.zip_longest(*map(of, CardSuitType)): print(*(f'{v(c)} {p(c)}' if c else '-' for c in row), sep=' | ')",
    "a remark on one card": EACH + "print(v(c), 'of', s(c), '- the one to avoid, a bad card!' * (p(c) == 100), p(c))",
    "a face card's number too": EACH + "print(s(c), v(c) + f' ({c.value})' * (c.value > 10), p(c))",
    "transposed": TURNED.format("S, V, P"),
    "transposed, with dashes": "for row in (S, V, [x or '-' for x in P]): print(*(f'{x:>8}' for x in row))",
    "a transposed DataFrame": "print(pandas.DataFrame({'suit': S, 'value': V, 'points': P}).T.to_string())",
    "three lists": "print(S, V, P)",
    "a DataFrame, sorted": "print(pandas.DataFrame({'value': V, 'points': P, 'suit': S}).sort_values('points'))",
    "card art": EACH + "print(f'┌─────┐\\n│{v(c):<5}│\\n│  {\" ♦♣♥♠\"[c.suit.value]}  │\\n│{v(c):>5}│\\n└─────┘ {p(c)} pts')",
    "card art in a row": "for row in (V, [' ♦♣♥♠'[c.suit.value] for c in hand], V, P): print(*(f'|{x:^5}|' for x in row))",
    "numbered, and no 0": "for n, c in enumerate(hand, 1): print(n, s(c), v(c), p(c) or '')\nprint(len(hand), sum(P))",
    "a running total": "for n, c in enumerate(hand, 1): print(f'{n}th', s(c), v(c), p(c), sum(P[:n]))",
    "colours": EACH + "print(f'\\033[1;31m{v(c)}{s(c)[0].join(\" \" * 2)}\\033[0m{p(c):.>9.1f}')",
    "short and long": EACH + "print(f'[{v(c)[:1 + (c.value == 10)]}{s(c)[0]}] {v(c)} of {s(c)}s: {p(c)}')",
    "a print for each case": EACH + "\n print(c.suit, end=' ')\n if c.value > 10: print(v(c), end=' ')\n else: print(c.value, end=' ')\n"
        " if p(c): print('scores', p(c))\n else: print('no points')",
    "the same print for debugging": EACH + "\n print('DEBUG', s(c), v(c), p(c))\n print(s(c), v(c), p(c))",
    "dashes between the columns": EACH + "print(s(c), v(c), p(c), sep=' - ')",
    "debugging, with no points": EACH + "\n print(len(hand), v(c), 'of', s(c))\n print(s(c), v(c), p(c))",
    "the scoring cards again": ROWS.format("S, V, P") + "\n" + EACH + "\n if p(c): print(s(c), v(c), p(c))",
    "points in a list of their own": SUITS + "print(suit.name, *map(v, of(suit)))\n" + EACH + "\n if p(c): print(v(c), 'of', s(c), 'scores', p(c))",
}
UNREADABLE = {
    "points under each suit's values", "points in a list of their own", "headings, with diamonds for bullets",
    "suits side by side", "suits as a DataFrame's columns", "suits between bars",
    "a remark on one card", "numbered, and no 0", "transposed", "transposed, with dashes",
    "a transposed DataFrame", "three lists", "card art", "card art in a row", "short and long",
}

STALE = "last = {}\n" + EACH + "\n last = p(c) or last\n print(s(c), v(c), last)"
SLIPS = {
    "points only for debugging": EACH + "\n print('DEBUG', s(c), v(c), p(c))\n print(s(c), v(c), 0)",
    "no points, but for an unmarked debugging line": EACH + "\n print(s(c), v(c), p(c))\n print(v(c), 'of', s(c))",
    "under all four suits": SUITS + "print(suit.name)\n for c in hand: print(v(c), p(c))",
    "with all four suits": SUITS + "for c in hand: print(suit.name, v(c), p(c) or '')",
    "all four suits, a line each": SUITS + "print(suit.name, *(f'{v(c)} ({p(c)})' for c in hand))",
    "a 0 repeats the last points": STALE.format(0),
    "a blank repeats the last points": STALE.format("''"),
    "the last points, and debugging": "print(S, P)\n" + STALE.format(0),
    "any Queen scores": EACH + "print(s(c), v(c), 100 if c.value == 12 and not p(c) else p(c))",
    "no minus sign, after a dash": EACH + "print(s(c), v(c), abs(p(c)), sep=' - ')",
    "no minus sign, in brackets": EACH + "print(s(c), v(c), f'({abs(p(c))})')",
    "suits one late": ROWS.format("S[-1:] + S, V, P"),
    "values one early": ROWS.format("S, V[1:] + V, P"),
    "points one late": ROWS.format("S, V, P[-1:] + P"),
    "points one late, transposed": TURNED.format("S, V, P[-1:] + P[:-1]"),
    "suits sorted apart": ROWS.format("sorted(S), V, P"),
    "suits sorted apart, transposed": TURNED.format("sorted(S), V, P"),
    "points sorted apart": ROWS.format("S, V, sorted(P)"),
    "the first card twice": "for c in hand[:1] + hand: print(s(c), v(c), p(c))",
    "every card twice": "for c in hand * 2: print(s(c), v(c), p(c))",
    "a card is missing, among numbers": "for n, c in enumerate(hand[1:]): print(n, s(c), v(c), p(c))\nprint(*S, *NAMES.values(), 5, 10, -100)",
    "points one late, a line a suit": "P = dict(zip(hand, P[-1:] + P))\n" + SUITS + "print(suit.name, *(f'{v(c)} ({P[c]})' for c in of(suit)))",
    "the last points, and debugging each card": "last = 0\n" + EACH + "\n print(s(c), v(c))\n print(hand, len(hand))" + "\n last = p(c) or last\n print(s(c), v(c), last)",
    "headings one late": "for n in range(4):\n print(CardSuitType((n + 1) % 4 + 1).name)\n for c in of(CardSuitType(n + 1)): print(v(c), p(c))",
}

MORE = "\n    for n in range(10): deck = CardClass(); deck.shuffle_card(); hands = deal_hands(deck); "
# What follows the right announcement, and whether that keeps the marks and is listed.
ENDINGS = {
    "; print('Player 4 leads')": (True, True),
    "; print('So player 1 goes first!')": (True, True),
    "; print('The leader is Player 4')": (True, True),
    "; print('Player', 5 - first_player(hands), 'leads')": (True, True),
    "; print('The first player is Player 4')": (True, True),
    "; print('Player 1, it is your turn')": (True, True),
    "; print('It is the turn of Player', first_player(hands))": (True, False),
    "; print('Player 1 has the 2 of Clubs')": (True, True),
    "; print('Player', first_player(hands), 'leads, and then Player', first_player(hands) % 4 + 1)": (True, False),
    "; print('The first player to lead is', first_player(hands))": (True, False),
    "\n    for n in range(4): print('Player', n + 1, 'starts with 13 cards')": (True, False),
    MORE + ANNOUNCE: (True, False),
    MORE + "print('Deal', n, ': Player', first_player(hands), 'leads')": (True, False),
}
# What stands in place of the announcement, with the same two answers.
ANNOUNCEMENTS = {
    "print('The 2 of Clubs is with:'); print(); print(first_player(hands))": (True, False),
    "print('debug', first_player(hands)); print('Player {p} has the 2 of Clubs')": (False, False),
    "n = first_player(hands); print('Let us start' if n % 2 else 'Good luck'); print('It is', n)": (True, True),
    "print('Player', first_player(hands), 'has the 2 of Spades')": (True, True),
    "print(['North', 'East', 'South', 'West'][first_player(hands) - 1], 'leads')": (True, True),
    "print('Player', first_player(hands) - 1, 'leads')": (False, False),
    "print('Player {p} has the 2 of Clubs')": (False, False),
}
# fmt: on


def result(part, *edits):
    [found] = check(load(edited(*edits)), part).results
    return found


def printing(layout):
    return result("print", *function("print_cards(hand)", *OPENING, *layout.split("\n")))


@pytest.mark.parametrize("kind", LAYOUTS)
def test_any_layout_keeps_its_marks(kind):
    found = printing(LAYOUTS[kind])
    assert found.passed, found.saw
    assert bool(found.review_reason) == (kind in UNREADABLE)
    assert ("one line for each card" in found.cause) == (kind in UNREADABLE)


@pytest.mark.parametrize("kind", SLIPS)
def test_right_words_in_wrong_places_lose_the_marks_or_are_listed(kind):
    found = printing(SLIPS[kind])
    assert found.status == "failed" or found.review_reason


@pytest.mark.parametrize("kind", ["suits one late", "points one late", "the first card twice"])
def test_plain_rows_that_read_wrong_lose_the_marks(kind):
    assert printing(SLIPS[kind]).status == "failed"


def test_at_most_one_right_program_in_six_is_listed_and_none_for_debugging():
    assert 6 * len(LISTED | UNREADABLE) <= len(RIGHT | LAYOUTS)
    assert not [kind for kind in LISTED | UNREADABLE if "debugging" in kind]


@pytest.mark.parametrize("ending", ENDINGS)
def test_other_words_about_the_leader_are_never_passed_over(ending):
    found = result("main", (ANNOUNCE, ANNOUNCE + ending))
    assert (found.passed, bool(found.review_reason)) == ENDINGS[ending], found.saw


@pytest.mark.parametrize("words", ANNOUNCEMENTS)
def test_a_number_must_be_said_of_the_lead_and_names_are_left_to_a_person(words):
    found = result("main", (ANNOUNCE, words))
    assert (found.passed, bool(found.review_reason)) == ANNOUNCEMENTS[words], found.saw


def test_two_games_with_a_leader_for_one_are_listed():
    edits = [("def main():", "def main():\n    play(0); play(1)\ndef play(last):")]
    found = result("main", *edits, (ANNOUNCE, f"if last: {ANNOUNCE}"))
    assert found.passed and found.review_reason


@pytest.mark.parametrize("heading", ["seat + 1", "4 - seat"])
@pytest.mark.parametrize("line", [PRINT, PRINT.replace(", card.points", "")])
def test_a_main_that_prints_the_cards_itself_is_listed_with_its_marks(heading, line):
    edits = [(SHOW, f"for card in sort_cards(hands[seat]): {line}"), ('"Player", seat + 1', f'"Player", {heading}')]  # fmt: skip
    found = result("main", *edits)
    assert found.passed and found.review_reason
    assert "Give each sorted hand to `print_cards`" in found.cause
