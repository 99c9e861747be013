"""DataFrames, drawn cards and widgets."""

import gc
import random

import ipywidgets
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kinds import BIASED, RIGHT, WRONG, shuffle
from programs import BLANK, PLAIN, answers, edited, load

from cardlib import CardClass, sort_cards
from cardlib.charts import draw_bars
from cardlib.drawing import draw_cards, draw_table, short_name
from cardlib.steps import seeded_hands
from cardlib.views import deal_frame, hand_frame
from cardlib.widgets import dealer, shuffle_tester, stepper


def shown(widget):
    bundle = widget._repr_mimebundle_()
    assert bundle["text/html"] == widget._canvas.value
    return bundle["text/plain"]


def test_frames_show_names_and_sort_in_game_order():
    hand = seeded_hands(7)[0]
    frame = hand_frame(hand)
    assert list(frame.columns) == ["suit", "value", "points"]
    assert frame.iloc[1].tolist() == ["Club", "Ace", 0]
    in_order = frame.sort_values(["suit", "value"], ascending=[True, False], ignore_index=True)
    assert in_order.equals(hand_frame(sort_cards(hand)))


def test_a_deal_frame_groups_and_cross_tabulates():
    frame = deal_frame(seeded_hands(7))
    assert frame.groupby("player")["points"].sum().to_dict() == {1: 30, 2: 130, 3: -90, 4: 20}
    assert pd.crosstab(frame["player"], frame["suit"]).sum().tolist() == [13] * 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: hand_frame(seeded_hands(7)), "list of cards"),
        (lambda: deal_frame(seeded_hands(7)[0]), "use hand_frame"),
        (lambda: draw_cards(["QS"]), "only cards"),
        (lambda: draw_table([[]]), "4 hands"),
        (lambda: dealer(seed=-1), "from 0 up"),
        (lambda: dealer(seed=2**60), "at most"),
        (lambda: dealer(deck_class=CardClass()), "without"),
        (lambda: stepper("juggle"), "shuffle, deal, sort"),
        (lambda: shuffle_tester(print), "name each shuffle"),
    ],
)
def test_a_wrong_argument_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_the_table_uses_nothing_that_an_untrusted_notebook_drops():
    html = draw_table(seeded_hands(7)).html
    assert html.count("title=") == 52
    assert not any(word in html for word in ("<style", "<svg", "transform", "var(--"))


def test_a_label_stays_text():
    assert "<img" not in draw_bars({"<img>": 1}, "<img>").html


def test_the_dealers_controls():
    table = dealer()
    seed, previous, following, chance, order = table.children[0].children
    assert seed.description == "Seed"
    seed.value = 42
    assert table.hands == [sort_cards(hand) for hand in seeded_hands(42)]
    assert "Player 3 has the 2 of Clubs" in shown(table)
    assert table._canvas.value.count("<table") == 4
    following.click()
    order.value = "As dealt"
    assert table.hands == seeded_hands(43)
    table.seed = 0
    previous.click()
    assert table.seed == 0
    chance.click()
    assert table.hands == seeded_hands(table.seed)


def test_dealing_again_makes_no_widgets():
    def count():
        return sum(issubclass(type(thing), ipywidgets.Widget) for thing in gc.get_objects())

    table = dealer()
    before = count()
    for seed in range(20):
        table.seed = seed
    assert count() == before


@given(st.integers(0, 10**6))
def test_each_steppers_last_frame_is_the_librarys_result(seed):
    deck, hands = CardClass(), seeded_hands(seed)
    deck.shuffle_card(seed)
    for process, steps, results in (
        ("shuffle", 51, [[deck.deal_card() for _ in range(52)][::-1]]),
        ("deal", 52, hands),
        ("sort", 12, [sort_cards(hands[0])]),
    ):
        widget = stepper(process, seed)
        assert widget._slider.max == steps
        widget._slider.value = steps
        assert all(" ".join(map(short_name, cards)) in shown(widget) for cards in results)


@pytest.mark.parametrize("kind", ["as it is", "named tuple", "the handout's spellings", "NumPy"])
def test_the_dealer_and_frames_work_on_a_students_classes(kind):
    table = dealer(deck_class=load(edited(*RIGHT[kind]))["CardClass"])
    assert "has the 2 of Clubs" in shown(table)
    assert ("will not repeat" in shown(table)) == (kind == "NumPy")
    assert deal_frame(table.hands)["points"].sum() == 90


def test_the_dealer_shows_the_students_own_points():
    table = dealer(deck_class=load(edited(*WRONG["the Hearts boundary"][2]))["CardClass"])
    assert deal_frame(table.hands)["points"].sum() == 85


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (answers(BLANK), "Not started"),
        (edited(*WRONG["copied one way"][2]), "Missing"),
        (edited(*shuffle("oops")), "shuffle_card, line"),
        (edited(*shuffle("input()")), "input()"),
    ],
    ids=["blank", "loses cards", "crashes", "asks"],
)
def test_widgets_explain_a_broken_deck(source, words):
    deck_class = load(source)["CardClass"]
    table = dealer(deck_class=deck_class)
    assert words in shown(table)
    assert deal_frame(table.hands).empty
    assert words in shown(shuffle_tester({"mine": deck_class}))


def test_the_tester_tells_fair_from_biased():
    def cut(cards):
        at = random.randrange(52)
        return cards[at:] + cards[:at]

    biased = load(edited(*BIASED["swaps with any card"]))["CardClass"]
    tester = shuffle_tester({"fair": load(PLAIN)["CardClass"], "any": biased, "cut": cut})
    assert shown(tester).startswith("Looks fair")
    for choice, words in (("any", "some slots too often"), ("cut", "neighbours")):
        tester._choice.value = choice
        assert words in shown(tester)
