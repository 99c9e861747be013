"""DataFrames, drawn cards and widgets."""

import gc
import random

import ipywidgets
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.controls import control, html, shown, slider
from support.kinds import BIASED, RIGHT, WRONG, shuffle
from support.programs import BLANK, PLAIN, answers, edited, load

from cardlib import CardClass, sort_cards
from cardlib.charts import draw_bars
from cardlib.deck import FRESH_ORDER
from cardlib.drawing import draw_cards, short_name, table_picture
from cardlib.hands import seeded_hands
from cardlib.views import deal_frame, hand_frame
from cardlib.widgets import dealer, shuffle_tester, stepper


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
        (lambda: table_picture([[]]), "4 hands"),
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
    table = table_picture(seeded_hands(7)).html
    assert all(f"{card}: {card.points} points" in table for card in FRESH_ORDER)
    assert not any(word in table for word in ("<style", "<svg", "transform", "var(--"))


def test_a_label_stays_text():
    assert "<img" not in draw_bars({"<img>": 1}, "<img>").html


def test_the_dealers_controls():
    table = dealer()
    seed, previous, following, chance, order = table.children[0].children
    assert seed.description == "Seed"
    seed.value = 42
    assert table.hands == [sort_cards(hand) for hand in seeded_hands(42)]
    assert "Player 3 has the 2 of Clubs" in shown(table)
    assert html(table).count("<table") == 4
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
        assert slider(widget).max == steps
        slider(widget).value = steps
        assert all(" ".join(map(short_name, cards)) in shown(widget) for cards in results)


@pytest.mark.parametrize(
    "kind", ["as it is", "named tuple", "the handout's spellings", "NumPy", "a deal that waits"]
)
def test_the_dealer_and_frames_work_on_a_students_classes(kind):
    table = dealer(deck_class=(deck_class := load(edited(*RIGHT[kind]))["CardClass"]))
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


def test_the_deal_stepper_counts_as_its_slider_does():
    assert shown(stepper("deal"), 52).startswith("Card 52.")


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


def test_the_tester_tells_fair_from_biased():
    def cut(cards):
        at = random.randrange(52)
        return cards[at:] + cards[:at]

    biased = load(edited(*BIASED["swaps with any card"]))["CardClass"]
    tester = shuffle_tester({"fair": load(PLAIN)["CardClass"], "any": biased, "cut": cut})
    assert shown(tester).startswith("No bias found in “fair”")
    for choice, words in (("any", "some slots too often"), ("cut", "neighbours")):
        control(tester, "Shuffle").value = choice
        assert words in shown(tester)


def test_a_biased_shuffle_is_never_cleared_and_no_verdict_lingers():
    def never_stay(cards):
        for i in range(51, 0, -1):
            j = random.randrange(i)
            cards[i], cards[j] = cards[j], cards[i]

    def by_value(cards):
        cards.sort(key=lambda card: card.value)

    swaps = load(edited(*BIASED["swaps with any card"]))["CardClass"]
    tester = shuffle_tester({"value": by_value, "never": never_stay, "any": swaps})
    assert shown(tester).startswith("“value” is biased")
    control(tester, "Times").value, painted = 500, []
    tester.children[-1].observe(lambda change: painted.append(change.new), "value")
    control(tester, "Shuffle").value = "never"
    assert "Running “never”" in painted[0] and "biased" not in painted[0]
    assert shown(tester).startswith("“never” is biased: over 500 shuffles, 0.00 cards stay")
    control(tester, "Shuffle").value = "any"
    assert "too few to tell" in shown(tester)
