"""The shuffle tester."""

import random

import pytest
from support.controls import canvas, control, shown
from support.kinds import BIASED
from support.programs import PLAIN, edited, load

from cardlib.widgets import shuffle_tester


def test_the_tester_tells_fair_from_biased():
    def cut(cards):
        at = random.randrange(52)
        return cards[at:] + cards[:at]

    biased = load(edited(*BIASED["swaps with any card"]))["CardClass"]
    tester = shuffle_tester({"fair": load(PLAIN)["CardClass"], "any": biased, "cut": cut})
    assert shown(tester).startswith("No bias found in “fair”")
    for choice, words in (("any", "some indexes too often"), ("cut", "neighbours")):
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
    control(tester, "Times").value = 500
    painted = []
    canvas(tester).observe(lambda change: painted.append(change.new), "value")
    control(tester, "Shuffle").value = "never"
    assert "Running “never”" in painted[0] and "biased" not in painted[0]
    assert shown(tester).startswith("“never” is biased: over 500 shuffles, 0.00 cards stay")
    control(tester, "Shuffle").value = "any"
    assert "too few to tell" in shown(tester)


def test_a_wrong_argument_is_explained():
    with pytest.raises(TypeError, match="name each shuffle"):
        shuffle_tester(print)
