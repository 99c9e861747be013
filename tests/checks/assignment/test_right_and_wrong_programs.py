"""A right program keeps every mark, and one slip costs one part or is listed for a person."""

import ast
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.controls import shown
from support.kinds import BIASED, COSTS_MORE, LISTED, RIGHT, SORT, WRONG, after
from support.programs import BLANK, PLAIN, SOLVED, answers, edited, is_listed, load

from cardlib.checks import check
from cardlib.harness import Guard
from cardlib.harness.judging import judge
from cardlib.harness.rubric import Rubric, part
from cardlib.widgets import watch


def rows(source):
    return check(load(source)).to_frame().set_index("part")


def lost(frame):
    return list(frame.index[frame["earned"] < frame["possible"]])


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_program_gets_full_marks(kind):
    report = check(load(edited(*RIGHT[kind])))
    assert (report.score, report.max_score, report.passed) == (100, 100, True), report
    assert "biased" not in " ".join(report.to_frame()["message"])
    assert any(map(is_listed, report.results)) == (kind in LISTED)


@pytest.mark.parametrize("kind", BIASED)
def test_a_biased_shuffle_keeps_its_marks_and_gets_advice(kind):
    frame = rows(edited(*BIASED[kind]))
    assert lost(frame) == []
    assert frame.loc["shuffle", "status"] == "advice"
    assert "biased" in frame.loc["shuffle", "message"]


@pytest.mark.parametrize("kind", WRONG)
def test_a_slip_costs_one_part_or_is_listed_and_its_cause_and_replay_are_true(kind, monkeypatch):
    if "never ends" in kind:  # every part waits for it in turn
        monkeypatch.setattr(Guard.__init__, "__defaults__", (0.3, *Guard.__init__.__defaults__[1:]))
    part, saw, cause, edits = WRONG[kind]
    report = check(load(edited(*edits)))
    [first] = [result for result in report.results if result.part == part and not result.passed]
    others = [result for result in report.results if result is not first and not result.passed]
    assert bool(others) == (kind in COSTS_MORE), others
    assert not others or any(map(is_listed, others)), others
    assert saw in first.saw
    assert cause in first.cause if cause else first.cause == ""
    is_offered = "watch(check(" in report.to_frame().set_index("part").loc[part, "message"]
    assert ("def " in shown(watch(report, part))) == is_offered


@pytest.mark.parametrize("kind", ["no Aces", "commas in the enum", "a sort's None is printed"])
def test_a_part_checked_alone_gets_the_same_result(kind):
    namespace, part = load(edited(*WRONG[kind][-1])), WRONG[kind][0]
    assert check(namespace, part).results[0] in check(namespace).results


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
        # In take_trick, the card (6), the seat (4) and the points (4) are each judged by itself.
        ([("winner > 4", "winner > 3")], 96),
        ([("winner = leader +", "winner = 1 +")], 96),
        ([("sum(card.points for card in cards)", "0")], 96),
        (WRONG["the lowest card wins"][-1], 94),
        (WRONG["the highest of any suit"][-1], 94),
        (WRONG["points first"][-1], 96),
        ([("return winner, sum(card.points for card in cards)", "return 1, 0")], 86),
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
    assert "watch(check(globals(), " in message
    assert " of Spades" in check(load(source), "sort")._repr_html_()  # it draws them as cards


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
        ("first_player", "from cardlib import first_player"),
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


HARMLESS = [
    "print(locals())",
    "print(*locals().values(), sep='\\n')",
    "print('here', len(locals()), end=' ')",
    "print('Player', len(locals()), 'hand', 13)",
    "import sys; print(locals(), file=sys.stderr)",
    "import sys; sys.stdout.write('Queen of Spades, 2 of Clubs\\n')",
    "import time; time.sleep(1)",
    "unused = random.random()",
    "assert True",
]
PROGRAMS = [PLAIN, answers(SOLVED), edited(*RIGHT["main prints the cards itself"])]


@settings(max_examples=15)
@given(st.data())
def test_prints_and_other_harmless_lines_never_change_a_mark(data):
    tree = ast.parse(data.draw(st.sampled_from(PROGRAMS)))
    blocks = [node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If)]  # fmt: skip
    for _ in range(data.draw(st.integers(3, 12))):
        block = blocks[data.draw(st.integers(0, len(blocks) - 1))]
        place = data.draw(st.integers(1, len(block)))  # after any docstring
        block[place:place] = ast.parse(data.draw(st.sampled_from(HARMLESS))).body
    report = check(load(ast.unparse(tree)))
    assert report.score == 100, report


def test_a_print_that_crashes_is_still_a_crash():
    source = edited(("self.count -= 1", "print(self); self.count -= 1"))
    assert lost(rows(source + "CardClass.__str__ = lambda deck: deck.name")) == ["deal_card"]


def test_a_judges_own_work_is_not_on_the_students_clock():
    @part("Slow", 1)
    def slow(bench):
        end = time.process_time() + 1.8
        while time.process_time() < end:
            pass

    assert judge({}, Rubric({"slow": slow})).passed


@pytest.mark.parametrize("kind", ["tuple", "numpy.array"])
def test_a_deck_in_any_kind_of_list_is_no_fault_of_mains(kind):
    held = ("self.count = 52", f"self.count = 52; import numpy; self.cards = {kind}(self.cards)")
    frame = rows(edited(held, ("random.shuffle(self.cards)", "self.cards.shuffle()")))
    assert (lost(frame), frame.loc["main", "status"]) == (["shuffle"], "passed")


def test_running_the_card_class_again_advises_a_restart_and_nothing_else():
    card = "from dataclasses import dataclass\n@dataclass\nclass CardType:\n    suit: object\n    value: int\n"
    source = edited(("card.suit == CardSuitType.CLUB and card.value == 2", "card == LEAD"))
    report = check(
        load(f"{source}{card}LEAD = CardType(CardSuitType.CLUB, 2)\n{card}"), "first_player"
    )
    assert "Restart" in report.results[0].cause
    assert "`return`" not in report.results[0].cause


def test_the_hand_is_drawn_as_it_was_given_though_its_cards_were_changed():
    [message] = check(load(edited(*WRONG["printing renames the cards"][-1])), "print").to_frame()[
        "message"
    ]
    assert re.search(r"(?m)^hand: (\w+[♦♣♥♠] ?){13}$", message)
    assert "hand, after" in message


def test_expected_cards_have_the_courses_points():
    course = {"rules": {"points": {"Hearts": 77}}}
    source = edited(*WRONG["sorted by value"][-1])
    html = check(load(source, CARDLIB_COURSE=course), "sort")._repr_html_()
    assert ">77<" in html.partition("Expected")[2]
