"""A message says what kind of thing came back, and is true of the evidence under it."""

import re
import sys
from types import ModuleType

import pytest
from support.kinds import ANNOUNCE, LEADER, SORT, WRONG, card, function
from support.programs import PLAIN, edited, load

from cardlib.checks import check
from cardlib.checks.student_deal import student_deal
from cardlib.drawing import draw_cards


def result(part, *edits):
    [found] = check(load(edited(*edits), draw_cards=draw_cards), part).results
    return found


@pytest.mark.parametrize(
    ("thing", "words"),
    [
        ("print()", "`None`"),
        ("draw_cards([])", "picture"),
        ("'1234'", "'1234'"),
        ("[].sort", "`sort`"),
        ("__import__('pandas').DataFrame({'suit': range(4)})", "dataframe"),
    ],
)
@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("deal_hands", "deal_hands"),
        ("sort", "sort_cards"),
        ("first_player", "first_player"),
        ("trick", "take_trick"),
    ],
)
def test_the_kind_of_thing_is_judged_first(part, name, thing, words):
    found = result(part, *function(f"{name}(first, second=None)", f"return {thing}"))
    returned, _ = found.saw.split(", not a ")
    assert returned.startswith(f"`{name}` returned")
    assert words.lower() in returned.lower()
    assert "Expected" not in found.evidence.text


@pytest.mark.parametrize("ending", ["", "return draw_cards(hand)", "return iter(hand)"])
def test_a_hand_may_be_sorted_in_place(ending):
    assert result("sort", (SORT, f"hand.sort(key=lambda card: card.suit.value); {ending}")).passed


@pytest.mark.parametrize(
    "edit",
    [
        *[(LEADER, f"{player}, ") for player in (1, 2, 3, 4)],
        *[(ANNOUNCE, f"if first_player(hands) != {player}: {ANNOUNCE}") for player in (1, 2, 3, 4)],
        (LEADER, "min(first_player(hands), 3), "),
        (LEADER, "5 - first_player(hands), "),
        (LEADER, "first_player([hand[1:] for hand in hands]), "),
    ],
)
def test_main_is_shown_a_deal_in_which_it_does_not_name_the_holder(edit):
    found = result("main", edit)
    [truth] = re.findall(r"Player \d has the 2 of Clubs", found.saw)
    assert truth not in found.evidence.text


@pytest.mark.parametrize("opening", ["@dataclass\nclass CardType:", "class CardType(NamedTuple):"])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("suit: CardSuitType; value = int", "a name, a colon and a type"),
        ("suit = CardSuitType; value: int", "a name, a colon and a type"),
        ("suit: CardSuitType", "only one field"),
    ],
)
def test_a_missing_field_is_named(opening, fields, words):
    imports = "from dataclasses import dataclass\nfrom typing import NamedTuple\n"
    assert words in result("cards", *card(f"{imports}{opening}\n    {fields}")).explanation.text


@pytest.mark.parametrize(
    ("part", "edits"),
    [
        ("test_deck", WRONG["a test that peeks"][-1]),
        ("test_deck", function("test_deck(deck_class)", "deck_class().deal_card(1)")),
        ("main", [("return seat + 1", "return seat"), (LEADER, "first_player(), ")]),
        ("deal_hands", [("self.count -= 1", ""), ("d(deck.deal_card())", "d(deck.deal_card(1))")]),
    ],
)
def test_our_decks_and_stand_ins_go_by_names_that_the_student_knows(part, edits):
    found = result(part, *edits)
    assert "Error" in found.saw
    assert not re.search(r"OurDeck|<locals>|\b_[a-z]", found.explanation.text)


def test_the_table_uses_the_notebooks_routines_on_a_deck_from_a_module(monkeypatch):
    notebook = ModuleType("__main__")
    notebook.sort_cards = lambda hand: sorted(hand, key=lambda card: card.value)
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    deck_class = load(PLAIN, __name__="my_cards")["CardClass"]

    hands, remarks, _ = student_deal(deck_class, 7, is_sorted=True)
    assert hands == list(map(notebook.sort_cards, hands))
    assert remarks == ["This uses your `deal_hands`, `sort_cards`, `first_player`."]

    _, remarks, _ = student_deal(deck_class, 7, is_sorted=False)
    assert remarks == ["This uses your `deal_hands`, `first_player`."]
