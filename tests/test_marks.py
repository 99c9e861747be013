"""A right program keeps every mark, and one slip costs one part."""

import re

import pytest
from kinds import BIASED, RIGHT, SORT, WRONG, after
from programs import BLANK, PLAIN, SOLVED, answers, edited, load

from cardlib.checks import check


def rows(source):
    return check(load(source)).to_frame().set_index("part")


def lost(frame):
    return list(frame.index[frame["earned"] < frame["possible"]])


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_program_gets_full_marks(kind):
    report = check(load(edited(*RIGHT[kind])))
    assert (report.score, report.max_score, report.passed) == (100, 100, True), report
    assert "biased" not in " ".join(report.to_frame()["message"])


@pytest.mark.parametrize("kind", BIASED)
def test_a_biased_shuffle_keeps_its_marks_and_gets_advice(kind):
    frame = rows(edited(*BIASED[kind]))
    assert lost(frame) == []
    assert frame.loc["shuffle", "status"] == "advice"
    assert "biased" in frame.loc["shuffle", "message"]


@pytest.mark.parametrize("kind", WRONG)
def test_one_slip_costs_one_part_and_gets_no_cause_but_a_true_one(kind):
    part, saw, cause, edits = WRONG[kind]
    namespace = load(edited(*edits))
    failures = [result for result in check(namespace).results if not result.passed]
    assert [result.part for result in failures] == [part], failures
    assert saw in failures[0].saw
    assert cause in failures[0].cause if cause else failures[0].cause == ""
    assert check(namespace, part).results == tuple(failures)


@pytest.mark.parametrize(
    ("edits", "score"),
    [
        (WRONG["no post-condition"][-1], 99),
        (WRONG["no contract on the constructor"][-1], 99),
        (
            [(said, "Does it. Pre: none. Post: done.") for said in re.findall('"""(.+)"""', PLAIN)],
            96,
        ),
        (WRONG["a test with no assert"][-1], 84),
        (WRONG["a test of size alone"][-1], 86),
        (WRONG["the points of one suit"][-1], 96),
    ],
)
def test_a_part_can_earn_a_share(edits, score):
    assert check(load(edited(*edits))).score == score


def test_a_failure_shows_the_call_both_results_and_the_prints():
    source = edited((SORT, "print('sorting', len(hand)); return hand"))
    [message] = check(load(source), "sort").to_frame()["message"]
    rows = dict(line.split(": ", 1) for line in message.splitlines() if ": " in line)
    assert rows["We ran"] == "sort_cards(hand)"
    assert rows["hand"] == rows["Returned"] != rows["Expected"]
    assert sorted(rows["hand"].split()) == sorted(rows["Expected"].split())
    assert rows["Printed"] == "sorting 13"
    assert "watch(report)" in message
    assert check(load(source), "sort")._repr_html_().count("title=") == 3 * 13


@pytest.mark.parametrize("kind", ["no headings", "main ends with exit"])
def test_main_can_pass_with_advice(kind):
    assert rows(edited(*RIGHT[kind])).loc["main", "status"] == "advice"


@pytest.mark.parametrize("kind", ["headings with a word between", "print_cards prints the heading"])
def test_a_heading_is_found_wherever_it_is_printed(kind):
    assert rows(edited(*RIGHT[kind])).loc["main", "status"] == "passed"


def test_cards_that_are_handed_their_points_wait_for_a_deck():
    source = edited(*RIGHT["named tuple"]).split("class CardClass")[0]
    assert "no deck yet" in rows(source).loc["points", "message"]


def test_points_that_score_nothing_fail_before_there_is_a_deck():
    source = edited(*WRONG["suits compared with text"][-1]).split("class CardClass")[0]
    assert rows(source).loc["points", "status"] == "failed"


def test_without_the_cells_above_a_failure_says_to_run_them():
    source = "def sort_cards(hand):\n    return sorted(hand, key=lambda card: ORDER[card.suit])"
    assert "run the cells above" in repr(check(load(source), "sort"))


def test_a_blank_program_is_not_started():
    for namespace in (load(answers(BLANK)), {}):
        report = check(namespace)
        assert set(report.to_frame()["status"]) == {"not started"}
        assert (report.score, report.passed) == (0, False)


def test_the_solved_program_passes_without_advice():
    assert set(rows(answers(SOLVED))["status"]) == {"passed"}


def test_causes_come_before_their_effects():
    frame = rows(edited(("self.value = value", "self.value = valeu")))
    assert lost(frame)[0] == "cards"
    assert set(frame.loc[lost(frame)[1:], "status"]) <= {"blocked"}


def test_cards_that_are_all_equal_are_named_where_they_do_harm():
    bare = ("class CardType:", "from dataclasses import dataclass\n@dataclass\nclass CardType:")
    frame = rows(edited(bare))
    assert (frame.loc["cards", "status"], lost(frame)) == ("advice", ["trick"])
    assert "delete that line" in frame.loc["trick", "message"]
    frame = rows(edited(bare, *WRONG["Jakc"][-1]))
    assert "dataclass" not in frame.loc["print", "message"]


def test_running_the_enum_again_advises_a_restart():
    enum = PLAIN[PLAIN.index("class CardSuitType") : PLAIN.index("class CardType")]
    keep = ("for suit in CardSuitType", "for suit in SUITS")
    source = edited(keep, ("class CardType:", "SUITS = list(CardSuitType)\nclass CardType:"))
    assert "Restart" in repr(check(load(source + enum)))


@pytest.mark.parametrize(
    ("part", "line"),
    [
        ("sort", "from cardlib import sort_cards"),
        ("sort", "import cardlib\ndef sort_cards(hand):\n    return cardlib.sort_cards(hand)"),
        (
            "deal_hands",
            "from cardlib import deal_hands as f\ndeal_hands = lambda d: f(d)",
        ),
        ("deck", "import cardlib\nclass CardClass(cardlib.CardClass):\n    pass"),
        ("contracts", "from cardlib import CardClass"),
        ("cards", "from cardlib import CardSuitType"),
        ("first_player", "from cardlib.checks.standins import first_player"),
        ("sort", "import cardlib.checks\nsort_cards = cardlib.checks.given('sort_cards', {})"),
        ("print", "from cardlib.views import *\ndef print_cards(h):\n    print(hand_frame(h))"),
        ("points", "from cardlib import CardSuitType, CardType"),
    ],
)
def test_the_librarys_answer_earns_nothing(part, line):
    frame = rows(edited(*after(line)))
    assert frame.loc[part, "earned"] == 0
    assert "cardlib's own answer" in frame.loc[part, "message"]


def test_a_borrowed_answer_is_noticed_before_there_is_a_deck():
    source = (
        PLAIN.split("class CardClass")[0]
        + "import cardlib\nsort_cards = lambda h: cardlib.sort_cards(h)"
    )
    assert "cardlib's own answer" in repr(check(load(source), "sort"))


ODDITIES = [
    "CardClass = 5",
    "CardType = None",
    "def CardType(suit, value): return (suit, value)",
    "CardSuitType = {'DIAMOND': 1}",
    "class CardSuitType: DIAMOND, CLUB, HEART, SPADE = range(4)",
    "class CardType(dict): pass",
    "class CardType:\n    __slots__ = ['suit']\n    def __init__(s, suit, value): s.suit = suit; s.value = value",
    "class CardType:\n    def __init__(s, suit, value, colour, name): pass",
    "import collections; CardType = collections.namedtuple('CardType', 'suit value')",
    "class CardClass(list): pass",
    "class CardClass:\n    def __init__(s, size): s.cards = [size]",
    "class CardClass:\n    def __init__(s): s.cards = {1: 2}\n    deal_card = get_size = is_empty = shuffle_card = 3",
    "CardClass.cards = property(lambda s: 1 / 0, lambda s, v: None)",
    "CardClass.is_empty = lambda s: __import__('numpy').zeros(2)",
    "CardClass.shuffle_card = lambda s: s.cards.append([])",
    "CardClass.shuffle_card = staticmethod(lambda: None)",
    "deal_hands = sort_cards = first_player = take_trick = lambda *a: __import__('numpy').ones((4, 2))",
    "deal_hands = sort_cards = first_player = take_trick = lambda *a: 'text'",
    "def main(): print_cards(3)",
    "def main(): print_cards(hand=[]); deal_hands(CardClass())",
    "def sort_cards(hand): yield 1 / 0",
    "first_player = lambda hands: 10**5000",
    "first_player = lambda hands: CardClass",
    "class CardType:\n    def __init__(s, suit, value): s.points = s.worth",
]


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_odd_program_is_never_the_checkers_error(oddity):
    report = check(load(PLAIN + oddity))
    assert [result.saw for result in report.results if result.status == "checker error"] == []
    assert 0 < report.score < 100


def test_importing_everything_earns_nothing():
    assert check(load("from cardlib import *")).score == 0


def test_an_import_that_is_then_replaced_costs_nothing():
    assert check(load("from cardlib import *\n" + PLAIN)).score == 100


def test_the_same_program_gets_the_same_report():
    source = edited(*BIASED["swaps with any card"], *WRONG["no Aces"][-1])
    assert rows(source).equals(rows(source))
