"""A right program keeps every mark, and one slip costs one part."""

import pytest
from kinds import BIASED, RIGHT, WRONG, after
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
def test_one_slip_costs_one_part_and_is_named(kind):
    part, words, edits = WRONG[kind]
    frame = rows(edited(*edits))
    assert lost(frame) == [part], frame.loc[lost(frame), "message"].to_dict()
    assert words in frame.loc[part, "message"]


@pytest.mark.parametrize("kind", WRONG)
def test_a_part_checked_alone_gets_the_same_verdict(kind):
    part, words, edits = WRONG[kind]
    [row] = check(load(edited(*edits)), part).to_frame().itertuples()
    assert row.earned < row.possible
    assert words in row.message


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
    assert "delete the `@dataclass`" in frame.loc["trick", "message"]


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
        ("points", "from cardlib import CardSuitType, CardType"),
    ],
)
def test_the_librarys_answer_earns_nothing(part, line):
    frame = rows(edited(*after(line)))
    assert frame.loc[part, "earned"] == 0
    assert "cardlib's own answer" in frame.loc[part, "message"]


def test_importing_everything_earns_nothing():
    assert check(load("from cardlib import *")).score == 0


def test_an_import_that_is_then_replaced_costs_nothing():
    assert check(load("from cardlib import *\n" + PLAIN)).score == 100


def test_the_same_program_gets_the_same_report():
    source = edited(*BIASED["swaps with any card"], *WRONG["no Aces"][2])
    assert rows(source).equals(rows(source))
