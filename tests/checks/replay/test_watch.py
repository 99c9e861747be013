"""watch replays a learner's own code."""

import re

import pytest
from support.controls import control, html, shown, slider
from support.kinds import ANNOUNCE, RIGHT, SORT, WRONG, after, swaps
from support.programs import PLAIN, edited, load

from cardlib import CardClass, sort_cards
from cardlib.checks import check
from cardlib.deck import FRESH_ORDER
from cardlib.widgets import watch

SIX = list(FRESH_ORDER[39:45])
INSERTION = """for i in range(1, len(cards)):
        card = cards[i]
        while i > 0 and cards[i - 1].value < card.value:
            cards[i] = cards[i - 1]
            i -= 1
        cards[i] = card
    return cards"""
FIELDS = """from dataclasses import dataclass
@dataclass
class CardType:
    suit: CardSuitType
    value: int
"""
HELPERS = """
def put(cards, i, j):
    cards[i] = cards[j]
def take(cards):
    return cards.pop()
def worth(card):
    return -card.value
"""
LOSSES = {
    "cards[0] = cards[5]\n    cards[5] = cards[0]": "After `cards[0] = cards[5]`: the 2 of Spades is lost",
    "put(cards, 1, 2)": "After `cards[i] = cards[j]`: the 3 of Spades is lost",
    "spare = cards[0]\n    cards[0] = cards[1]": "`f` returns `None`: the 2 of Spades is lost",
    "cards.clear()": "After `cards.clear()`: the",
    INSERTION.replace("[i] = card\n", "[i - 1] = card\n"): "After `cards[i - 1] = card`: the 7 of Spades is lost",
}  # fmt: skip
NO_LOSSES = [
    "spare = cards[0]\n    cards[0] = cards[5]\n    cards[5] = spare",
    "cards[0], cards[5] = cards[5], cards[0]",
    "cards.sort(key=worth)",
    "return [take(cards) for _ in range(6)]",
    "while cards:\n        print(take(cards))",
    "cards = cards[1:]\n    return len(cards)",
    "cards.append(cards.pop(0))",
    "return [worth(card) for card in cards] * 2",
    INSERTION,
]


def function(body):
    return load(f"{HELPERS}def f(cards):\n    {body}")["f"]


def frames(widget):
    return [shown(widget, step) for step in range(slider(widget).max + 1)]


@pytest.mark.parametrize("body", LOSSES)
def test_it_opens_where_a_card_is_lost(body):
    widget = watch(function(body), SIX)
    assert LOSSES[body] in shown(widget).splitlines()[0]
    assert re.search("(is|are) lost", html(widget))


@pytest.mark.parametrize("body", NO_LOSSES)
def test_moving_a_card_loses_nothing(body):
    widget = watch(function(body), SIX)
    assert slider(widget).value == 0
    assert not any("lost" in frame for frame in frames(widget))


@pytest.mark.parametrize(
    "kind", ["as it is", "a list that shrinks", "drawing from a hat", "NumPy's permutation"]
)
def test_a_right_program_loses_nothing(kind):
    program = load(edited(*RIGHT[kind]))
    for call in ([program["main"]], [program["deal_hands"], program["CardClass"]()]):
        assert shown(watch(*call)).startswith(f"`{call[0].__name__}` is called.")


def test_a_step_shows_the_line_the_variables_the_change_and_the_prints():
    widget = watch(
        function("n = 1\n    print('hi')\n    cards[0], cards[1] = cards[1], cards[0]"), SIX
    )
    assert "printed" not in shown(widget, 1)
    assert shown(widget, 3).splitlines()[-4:] == [
        "→ 11      cards[0], cards[1] = cards[1], cards[0]",
        "cards: 3♠ 2♠ 4♠ 5♠ 6♠ 7♠",
        "n: 1",
        "printed: hi",
    ]
    styles = re.findall(r'style="([^"]*)"><div [^>]*><div inert>\d<br>♠', html(widget))
    assert styles[0] == styles[1] != styles[2] == styles[5]  # the two that moved stand out


def test_it_follows_helpers_and_methods_but_not_libraries():
    program = load(PLAIN)
    steps = frames(watch(program["deal_hands"], program["CardClass"]()))
    assert any("`deal_hands` calls `deal_card`" in step and ".count: 52" in step for step in steps)
    assert "[3]: J♠ 7♠" in steps[-1]
    assert len(frames(watch(program["CardClass"]().shuffle_card))) == 3


def test_it_changes_nothing_of_the_callers():
    program = load(
        PLAIN + "log = []\ndef f(deck, cards):\n    log.append(deck.deal_card()); cards.pop()"
    )
    deck, cards = program["CardClass"](), SIX.copy()
    watch(program["f"], deck, cards)
    watch(deck.deal_card)
    assert (deck.count, cards, program["log"]) == (52, SIX, [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("n = 6\n    put(cards, 0, n)", "`cards[i] = cards[j]` raises `IndexError"),
        ("try:\n        1 / 0\n    except Exception:\n        pass", "`f` is called."),
        ("while not input(): pass", "keeps calling `input()`"),
        ("try:\n        1 / 0\n    finally:\n        n = 1", "`1 / 0` raises `ZeroDivisionError"),
        ("return f(cards)", "RecursionError"),
    ],
)
def test_otherwise_it_opens_at_the_error_or_the_start(body, words):
    assert words in shown(watch(function(body), SIX[:2])).splitlines()[0]


@pytest.mark.parametrize("loop", ["while i < 6:\n        j = i", "while True: i = 0"])
def test_an_endless_loop_shows_the_lines_that_repeat(loop):
    lines = shown(watch(function(f"i = 0\n    {loop}"), SIX)).splitlines()
    assert "ran for too long" in lines[0]
    assert sum(line.startswith("↻") for line in lines) == len(loop.splitlines())


def test_a_report_replays_the_failed_call_even_after_the_code_has_changed():
    program = load(edited((SORT, "hand[0] = hand[1]"), *WRONG["players from 0"][-1]))
    report = check(program)
    given = next(line for line in repr(report).splitlines() if "  hand: " in line).strip()
    program["sort_cards"] = mended = load(PLAIN)["sort_cards"]
    assert "After `hand[0] = hand[1]`" in shown(widget := watch(report))
    assert given in shown(widget, 0)
    assert program["sort_cards"] is mended
    assert 'globals(), "first_player"))' in report._repr_html_().replace("&quot;", '"')
    assert "def first_player" in shown(watch(report, "first_player"))


@pytest.mark.parametrize(
    ("part", "code"),
    [
        ("points", FIELDS + "    points: int = 0"),
        ("points", FIELDS + "    points: int = None"),
        ("sort", "sort_cards = list"),
    ],
)
def test_a_failed_call_that_runs_none_of_the_students_lines_offers_no_replay(part, code):
    report = check(load(edited(*after(code))), part)
    assert "We ran" in repr(report)
    assert "watch(" not in repr(report)


def test_a_report_with_no_failure_does_not_stop_run_all():
    assert "no failed call" in shown(watch(check(load(PLAIN), "sort")))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([SIX], "without its parentheses"),
        ([function("return 1")], "missing 1 required"),
        ([function("pass"), SIX], "not written yet"),
        ([function("return 1"), (card for card in SIX)], "cannot copy"),
        ([function("yield 1"), SIX], "is a generator"),
        ([sort_cards, SIX], "no line of your own"),
        ([CardClass().deal_card], "no line of your own"),
        ([check({}, "sort"), "sorting"], "not on 'sorting'"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        watch(*arguments)


def test_a_students_text_stays_text():
    widget = watch(function("cards[0] = x = '<img src=x>'; print(x)"), SIX)
    assert not re.search(r"<img(?! alt=\"\w+ of )", html(widget))  # only a card's name is an image
    assert "&lt;img" in html(widget)


def test_the_buttons_move_one_step_and_stop_at_the_ends():
    widget = watch(function("return 1"), SIX)
    back, forward = control(widget, "Back"), control(widget, "Forward")
    places = [button.click() or slider(widget).value for button in (back, forward, forward, back)]
    assert places == [0, 1, 1, 0]


def test_values_that_change_deep_down_or_cannot_be_scored_are_drawn():
    program = load(
        PLAIN
        + """
def f(card):
    rows = [{"n": 1, "more": [0] * 20}] + list(range(20))
    rows[0]["n"] = 2
    seen = {card: 1}
    return rows
"""
    )
    card = program["CardType"](program["CardSuitType"].CLUB, 9)
    del card.points
    film = watch(program["f"], card)
    assert "{'n': 2" in shown(film, 3)
    assert "seen: [9 of Clubs]: 1" in shown(film, 3)


MANY_SWAPS = swaps("_ in range(2_000)", "i, j = random.randrange(52), random.randrange(52)")


@pytest.mark.parametrize("spin", ["pass", "for n in range(300_000): pass"])
def test_a_long_call_is_replayed_to_its_crash(spin):
    program = load(edited(*MANY_SWAPS, (ANNOUNCE, f"{spin}\n    hands[4]")))
    for widget in (watch(program["main"]), watch(check(program, "main"))):
        heading, count, *_ = shown(widget).splitlines()
        assert heading.startswith("`hands[4]` raises `IndexError")
        assert count == "We left out some steps of this long call."
        assert "↻" not in shown(widget)


def test_a_long_call_is_replayed_to_its_return_and_says_that_steps_are_left_out():
    widget = watch(function("for n in range(9_000):\n        m = n\n    return m"), SIX)
    steps = frames(widget)
    assert "returned: 8999" in steps[-1]
    assert "left out some steps" in steps[-1]
    assert (
        "returned: 299999"
        in frames(watch(function("for n in range(300_000): pass\n    return n"), SIX))[-1]
    )


def test_an_endless_loop_is_in_view_and_not_the_method_that_it_calls():
    report = check(load(edited(("hand.append(deck.deal_card())", "deck.get_size()"))), "deal_hands")
    assert re.search(r"↻ +\d+ +while not deck.is_empty", shown(watch(report)))


def test_a_wrong_result_opens_at_the_return_beside_what_was_expected():
    opening = shown(watch(check(load(edited(*WRONG["players from 0"][-1])))))
    assert opening.startswith("`first_player` returns. `first_player` was wrong")
    assert "returned: 0\nExpected: 1" in opening


def test_the_shuffle_that_lost_a_card_is_the_call_that_is_replayed():
    opening = shown(watch(check(load(edited(*WRONG["a sample of 51"][-1])))))
    assert "is lost" in opening
    assert "def shuffle_card" in opening


def test_drawing_a_card_prints_nothing():
    points = "    @property\n    def points(self):\n        print('scoring')\n        return 0\n"
    program = load(edited(*after(FIELDS + points)) + "def f(cards):\n    print('mine')")
    assert frames(watch(program["f"], program["CardClass"]().cards))[-1].endswith("printed: mine")


def test_a_generator_is_part_of_the_line_that_uses_it():
    program = load(
        "def each(cards):\n    yield from cards\ndef f(cards):\n    return list(each(cards))"
    )
    assert not any("`each`" in step for step in frames(watch(program["f"], SIX)))


def test_cards_that_cannot_be_read_show_their_fields():
    program = load(edited(("in CardSuitType", "in 'DCHS'")))
    assert "<a CardType: {'suit': 'D', 'value': 2, 'points': 0}>" in shown(
        watch(program["CardClass"]().get_size)
    )


def test_a_variable_that_holds_a_method_and_a_list_on_the_class_are_shown():
    source = "class Pile:\n    cards = [1, 2]\n    def deal(self):\n        top = self.cards.pop\n"
    step = shown(watch(load(source)["Pile"]().deal), 1)
    assert "top: <the function pop>" in step
    assert ".cards: [1, 2]" in step
