"""Decks that keep records, decorate their methods, or are shuffled when part-dealt."""

import re

import pytest
from support.programs import PLAIN, ROOT, edited, load
from support.submissions import graded, scores

from cardlib.checks import check

SHUFFLE = "random.shuffle(self.cards)"
TOP = "return self.cards[self.count]"
POPS = (TOP, "return self.cards.pop()")
RESETS = (SHUFFLE, f"{SHUFFLE}; self.count = 52")
COUNTED = """
def counted(method):
    def wrapper(*args):
        wrapper.calls += 1
        return method(*args)
    wrapper.calls = 0
    return wrapper
"""


def lost(source):
    return {each.part: each.saw for each in check(load(source)).results if not each.passed}


@pytest.mark.parametrize(
    "deal",
    [POPS, (TOP, "card = self.cards[self.count]; self.cards[self.count] = None; return card")],
)
def test_a_shuffle_that_counts_cards_it_has_not_gathered_loses_its_marks(deal):
    report = check(load(edited(deal, RESETS)))
    assert report.score == 92
    assert "`get_size` gave" in repr(report)


@pytest.mark.parametrize(
    "edits",
    [
        [POPS],
        [RESETS],
        [POPS, (SHUFFLE, f"self.__init__(); {SHUFFLE}")],
        [POPS, (SHUFFLE, f"assert self.count == 52; {SHUFFLE}")],
    ],
)
def test_a_shuffle_may_gather_or_not_or_ask_for_a_full_deck(edits):
    assert not lost(edited(*edits))


@pytest.mark.parametrize("deal", ["self.cards[self.count]", "self.cards.pop()"])
def test_a_history_on_the_class_is_not_the_deck(deal):
    history = ("class CardClass:", "class CardClass:\n    history = []")
    assert not lost(
        edited(history, (TOP, f"card = {deal}; self.history.append(card); return card"))
    )


def test_a_decorator_hides_no_contract_and_supplies_none():
    source = COUNTED + re.sub(r"(?m)^(    def \w+\(self\))", r"    @counted\n\1", PLAIN)
    assert not lost(source)
    assert lost(source.replace(" Post: one card fewer.", "")) == {
        "contracts": "The docstring of `deal_card` has no post-condition."
    }


@pytest.mark.parametrize("comment", ["", "# the top card"])
def test_a_method_with_no_docstring_is_told_just_that(comment):
    source = edited(('"""Deals. Pre: not empty. Post: one card fewer."""', comment))
    assert lost(source) == {"contracts": "`deal_card` has no docstring."}


def test_a_half_done_assignment_that_uses_the_dealer_is_no_lesson(tmp_path):
    half = PLAIN.partition("def deal_hands")[0]
    dealer = "from cardlib.widgets import dealer\ndealer(seed=42, deck_class=CardClass)\n"
    files = {
        "half.py": half + dealer,
        "start.ipynb": (ROOT / "notebooks/00_start.ipynb").read_text("utf-8"),
    }
    rows, _ = graded(tmp_path, files)
    assert float(scores(rows)["half"]) == check(load(half)).score > 0
    assert "is a lesson" in rows["start"]["note"]
