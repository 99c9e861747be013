"""The dealer, and what it and the tester say of a student's broken code."""

import gc
from unittest.mock import patch

import ipywidgets
import pytest
from support.controls import control, html, shown
from support.kinds import RIGHT, WRONG, shuffle
from support.programs import BLANK, answers, edited, load

from cardlib import CardClass, sort_cards
from cardlib.hands import seeded_hands
from cardlib.views import deal_frame, hand_frame
from cardlib.widgets import dealer, shuffle_tester
from cardlib.widgets.live import LARGEST_SEED


def test_the_seed_box_and_the_order_deal_again():
    table = dealer()
    control(table, "Seed").value = 42
    assert table.hands == [sort_cards(hand) for hand in seeded_hands(42)]
    assert "Player 3 has the 2 of Clubs" in shown(table)
    assert html(table).count("<table") == 4
    control(table, "As dealt").value = "As dealt"
    assert table.hands == seeded_hands(42)


@pytest.mark.parametrize(
    ("label", "before", "after"),
    [
        ("Next", 42, 43),
        ("Previous", 42, 41),
        ("Previous", 0, 0),
        ("Next", LARGEST_SEED, LARGEST_SEED),
    ],
)
def test_next_and_previous_move_the_seed_within_its_bounds(label, before, after):
    table = dealer(before)
    control(table, label).click()
    assert table.seed == after
    assert table.hands == [sort_cards(hand) for hand in seeded_hands(after)]


def test_random_deals_from_a_new_seed_each_time():
    table = dealer(7)
    for seed in (1234, 56):
        with patch("secrets.randbelow", return_value=seed):
            control(table, "Random").click()
        assert table.seed == seed
        assert table.hands == [sort_cards(hand) for hand in seeded_hands(seed)]


def test_dealing_again_makes_no_widgets():
    def count():
        return sum(issubclass(type(thing), ipywidgets.Widget) for thing in gc.get_objects())

    table = dealer()
    before = count()
    for seed in range(20):
        table.seed = seed
    assert count() == before


@pytest.mark.parametrize(
    "kind", ["as it is", "named tuple", "the handout's spellings", "NumPy", "a deal that waits"]
)
def test_the_dealer_and_frames_work_on_a_students_classes(kind):
    deck_class = load(edited(*RIGHT[kind]))["CardClass"]
    table = dealer(deck_class=deck_class)
    assert "has the 2 of Clubs" in shown(table)
    assert shown(table) == shown(dealer(deck_class=deck_class))
    assert deal_frame(table.hands)["points"].sum() == 90


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("one list four times", "not the 52 cards"),
        ("a suit is dropped", "Missing: 2 of Spades"),
        ("players from 0", "Your first_player says"),
        ("56 cards are dealt", "`deal_hands` stopped with"),
    ],
)
def test_the_dealer_uses_the_students_own_routines(kind, words):
    assert words in shown(dealer(deck_class=load(edited(*WRONG[kind][-1]))["CardClass"]))


def test_the_dealer_shows_the_students_own_points():
    table = dealer(deck_class=load(edited(*WRONG["the Hearts boundary"][-1]))["CardClass"])
    assert deal_frame(table.hands)["points"].sum() == 85


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (answers(BLANK), "Not started"),
        (edited(*WRONG["copied one way"][-1], ("def deal_hands", "")), "Missing"),
        (edited(*shuffle("oops")), "shuffle_card, line"),
        (edited(*shuffle("while not input(): pass")), "input()"),
        (edited(*WRONG["a sample of 51"][-1]), "`shuffle_card` changed which cards"),
    ],
    ids=["blank", "loses cards", "crashes", "asks", "drops a card"],
)
def test_widgets_explain_a_broken_deck(source, words):
    deck_class = load(source)["CardClass"]
    table = dealer(deck_class=deck_class)
    assert words in shown(table)
    assert deal_frame(table.hands).empty
    assert words in shown(shuffle_tester({"mine": deck_class}))


def test_the_dealer_sorts_for_a_student_who_has_no_sort_yet():
    table = dealer(deck_class=load(edited(("def sort_cards", "")))["CardClass"])
    frame = hand_frame(table.hands[0])
    assert (len(frame), frame["suit"].is_monotonic_increasing) == (13, True)


def test_widgets_explain_a_function_that_gives_nothing_to_show():
    deck_class = load(edited(("return hands", "return 4")))["CardClass"]
    assert "returned `4`, not a list of four" in shown(dealer(deck_class=deck_class))
    assert "not written yet" in shown(shuffle_tester({"blank": lambda cards: None}))
    assert "returned `52`" in shown(shuffle_tester({"count": len}))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: dealer(seed=-1), "from 0 up"),
        (lambda: dealer(seed=2**60), "at most"),
        (lambda: dealer(deck_class=CardClass()), "without"),
    ],
)
def test_a_wrong_argument_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()
