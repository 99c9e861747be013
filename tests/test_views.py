"""Hands as DataFrames."""

import pandas as pd
import pytest

from cardlib import sort_cards
from cardlib.hands import seeded_hands
from cardlib.views import deal_frame, hand_frame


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
    ],
)
def test_a_wrong_argument_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()
