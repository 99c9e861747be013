"""What a failed check learns by running again, and what it never mistakes for a slip."""

import pdb
from types import FunctionType

import pytest
from support.programs import PLAIN, edited, load

from cardlib.checks import check
from cardlib.checks.card_bench import CardBench
from cardlib.harness import Rubric, is_stub, part
from cardlib.harness.judging import judge

HELPERS = """
def make_cards():
    return []
def by_value(card):
    return card.value
def twice(action, key=None):
    if key:
        return key
    return action(), action()
class Pile:
    @property
    def size(self):
        return 0
"""


@part()
def gives_one(bench):
    bench.compare("f", [[]], lambda: 1)


def failure(body):
    source = f"{PLAIN}{HELPERS}def f():\n    deck = CardClass()\n    " + body.replace(
        "\n", "\n    "
    )
    [result] = judge(load(source), Rubric({"f": gives_one}, CardBench), ["f"]).results
    assert not result.passed
    return result


@pytest.mark.parametrize("body", [
    "top = deck.deal_card",
    "top = deck.deal_card\ndeck.deal_card()",
    "if deck.is_empty:\n    return 0",
    "while not deck.is_empty:\n    pass",
    "while deck.get_size:\n    pass",
    "return deck.get_size < 1",
    "assert deck.get_size == 51",
    "deck.cards = make_cards",
    "deck.shuffle_card",
    "deck.cards.reverse",
    "other = CardClass\nother.shuffle_card()",
    "hands = deal_hands",
    "[].append(deck.deal_card)",
    "return [deck.deal_card for _ in range(2)]",
    "return deck.get_size",
])  # fmt: skip
def test_forgotten_parentheses_are_named_with_their_line(body):
    cause = failure(body).cause
    assert f"`{body.splitlines()[0]}`, uses " in cause
    assert "does not call it" in cause


@pytest.mark.parametrize("body", [
    "sorted(deck.cards, key=by_value)",
    "rule = by_value\nsorted(deck.cards, key=rule)",
    "deal = deck.deal_card\ndeal()",
    "deal = deck.deal_card\n1 / 0\ndeal()",
    "deal = deck.deal_card\ntwice(deal, None)",
    "twice(deck.deal_card, by_value)",
    "maker = None or make_cards\nmaker()",
    "if Pile().size or deck.count:\n    pile = Pile()\n    size = pile.size",
    "kind = CardClass\nisinstance(deck, kind)\ntype(deck) == CardClass",
    "suits = CardSuitType",
    "other: CardClass = deck",
    "if deck.count == 0:\n    deck.shuffle_card",
])  # fmt: skip
def test_a_right_use_or_a_line_that_never_ran_is_not_blamed(body):
    assert "parentheses" not in failure(body).cause


def test_a_failed_assert_is_shown_by_its_line():
    assert (
        failure("assert deck.get_size() == 51").lines[-1].endswith("assert deck.get_size() == 51")
    )


def test_only_enum_members_get_the_hint_about_enums():
    assert "Enum" in failure("CardSuitType.CLUB < CardSuitType.HEART").cause
    assert "Enum" not in failure("'2' < 1").cause


def test_a_generated_constructor_is_not_called_a_def():
    body = "import dataclasses\ndataclasses.make_dataclass('Card', ['suit'])(1, 2)"
    assert "the class disagree" in failure(body).cause


@pytest.mark.parametrize("line", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_debugger_left_in_is_harmless(line, monkeypatch):
    # pytest has put its own function there.
    own = FunctionType((lambda: 1 / 0).__code__, vars(pdb))
    monkeypatch.setattr(pdb, "set_trace", own)
    source = edited(("def sort_cards(hand):", f"def sort_cards(hand):\n    {line}"))
    assert check(load(source), "sort").passed


def test_a_closure_may_have_a_variable_with_no_value_yet():
    maker = "def make():\n    def f():\n        return 1 or late\n    return f\n    late = 0\n"
    names = load(maker.replace("1 or late", "1 if make else late") + "f = make()")
    assert judge(names, Rubric({"f": gives_one}), ["f"]).passed


@pytest.mark.parametrize(("body", "is_empty"), [
    ("pass", True), ("...", True), ("'Doc.'", True), ("'Doc.'\n    pass\n    ...", True),
    ("return x", False), ("return 0", False), ("return True", False), ("return ''", False),
])  # fmt: skip
def test_a_stub_is_told_with_its_source_or_without(body, is_empty):
    assert is_stub(load(f"@(lambda f: f)\ndef f(x):\n    {body}")["f"]) == is_empty
    names = {}
    exec(f"def g(x):\n    {body}", names)
    assert is_stub(names["g"]) == is_empty
