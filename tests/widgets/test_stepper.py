"""The stepper."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.controls import control, shown, slider

from cardlib import CardClass, sort_cards
from cardlib.drawing import short_name
from cardlib.hands import seeded_hands
from cardlib.widgets import stepper


def test_back_and_forward_move_one_step_and_stop_at_the_ends():
    widget = stepper("sort")
    for label, before, after in (
        ("Forward", 3, 4),
        ("Back", 3, 2),
        ("Back", 0, 0),
        ("Forward", 12, 12),
    ):
        wanted = shown(widget, after)
        slider(widget).value = before
        control(widget, label).click()
        assert shown(widget) == wanted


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


def test_the_deal_stepper_counts_as_its_slider_does():
    assert shown(stepper("deal"), 52).startswith("Card 52.")


def test_a_wrong_argument_is_explained():
    with pytest.raises(ValueError, match="shuffle, deal, sort"):
        stepper("juggle")
