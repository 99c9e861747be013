"""Cards and the table as HTML."""

import pytest

from cardlib.deck import FRESH_ORDER
from cardlib.drawing import draw_cards, table_picture
from cardlib.hands import seeded_hands


def test_the_table_uses_nothing_that_an_untrusted_notebook_drops():
    table = table_picture(seeded_hands(7)).html
    assert all(f"{card}: {card.points} points" in table for card in FRESH_ORDER)
    assert not any(word in table for word in ("<style", "<svg", "transform", "var(--"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: draw_cards(["QS"]), "only cards"),
    ],
)
def test_a_wrong_argument_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()
