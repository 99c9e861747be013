"""A failed check shows where its result differs from the expected one."""

import pytest
from support.programs import PLAIN, load

from cardlib import CardClass, CardType
from cardlib._markup import element
from cardlib.checks.card_bench import CardBench
from cardlib.deck import FRESH_ORDER
from cardlib.drawing import draw_cards
from cardlib.harness import Rubric, part
from cardlib.harness.judging import judge

FIVE = list(FRESH_ORDER[:5])
GOLD = element("slot gold").partition(">")[0]


def explanation(body, wanted, read=None):
    @part()
    def trial(bench):
        bench.compare("f", [[FIVE]], lambda _: wanted, read=read)

    names = load(f"{PLAIN}\ndef f(cards):\n    {body}", draw=draw_cards, deck=CardClass())
    [result] = judge(names, Rubric({"f": trial}, CardBench), ["f"]).results
    assert result.status == "failed"
    return result.explanation


def test_the_slots_that_differ_are_marked_in_both_rows_and_counted():
    shown = explanation("return [cards[1], cards[0], *cards[2:]]", FIVE)
    assert "2 places differ. At `[0]` we found `3 of Diamonds`" in shown.text
    assert shown.html.count(GOLD) == 4


@pytest.mark.parametrize("body", ["cards[0] = cards[4]", "spare = cards[0]"])
def test_work_in_place_shows_the_list_afterwards(body):
    text = explanation(body, FIVE[::-1], read=lambda _, cards: cards).text
    assert "Returned" not in text
    assert "cards, after: " in text.partition("\nExpected: 6♦")[0].splitlines()[-1]


@pytest.mark.parametrize(("body", "wanted", "words"), [
    ("return '3'", 3, "Returned: '3'\nExpected: 3"),
    ("return cards[:4]", FIVE, "Only one place differs. At `[4]` we found nothing"),
    ("return [cards[:2], cards[2:][::-1]]", [FIVE[:2], FIVE[2:]], "2 places differ. At `[1][0]`"),
    ("return {1: 5, 2: 0}", {1: 5, 2: 9}, "At `[2]` we found `0`, and expected `9`."),
    ("return draw(cards)", FIVE, "`f` gave a picture in place of a list of 5."),
    ("cards.copy()", FIVE, "`f` gave `None` in place of a list of 5."),
    ("return deck.get_size", 52, "`f` gave the function `get_size` itself in place of `52`."),
])  # fmt: skip
def test_it_says_what_differs(body, wanted, words):
    assert words in explanation(body, wanted).text


@pytest.mark.parametrize(("body", "wanted", "words"), [
    ("return [0] * 40 + [1]", [0] * 41, "At `[40]` we found `1`, and expected `0`."),
    ("return CardType(CardSuitType.DIAMOND, 2)", FIVE[0], f"and expected cardlib's `{CardType.__name__}`."),
])  # fmt: skip
def test_two_values_that_look_the_same_are_told_apart_in_words(body, wanted, words):
    text = explanation(body, wanted).text
    assert words in text
    assert "Expected" not in text
