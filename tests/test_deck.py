import inspect
import random
import subprocess
import sys
from dataclasses import FrozenInstanceError, make_dataclass
from enum import Enum

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlib import (
    CardClass,
    CardSuitType,
    CardType,
    deal_hands,
    first_player,
    print_cards,
    sort_cards,
)

DIAMOND, CLUB, HEART, SPADE = CardSuitType
ALL = [CardType(suit, value) for suit in CardSuitType for value in range(2, 15)]
seeds = st.integers(min_value=0)


def shuffled(seed):
    deck = CardClass()
    deck.shuffle_card(seed)
    return deck


def deal(deck, count=52):
    return [deck.deal_card() for _ in range(count)]


def test_suits_are_in_the_handouts_order():
    assert [suit.name for suit in CardSuitType] == ["DIAMOND", "CLUB", "HEART", "SPADE"]


def test_points():
    scoring = {(card.suit, card.value): card.points for card in ALL if card.points}
    hearts = dict(zip([(HEART, value) for value in range(2, 15)], [5] * 8 + [10] * 5, strict=True))
    assert scoring == hearts | {(SPADE, 12): 100, (DIAMOND, 11): -100}
    assert sum(scoring.values()) == 90


@pytest.mark.parametrize(
    ("suit", "value", "error", "words"),
    [
        (HEART, 1, ValueError, "2 to 14"),
        (HEART, 15, ValueError, "2 to 14"),
        (HEART, 2.0, TypeError, "whole number"),
        (HEART, "Ace", TypeError, "whole number"),
        ("HEART", 2, TypeError, "CardSuitType"),
    ],
)
def test_a_bad_card_is_refused(suit, value, error, words):
    with pytest.raises(error, match=words):
        CardType(suit, value)


def test_a_card_is_frozen():
    with pytest.raises(FrozenInstanceError):
        ALL[0].points = 3


def test_a_new_deck_deals_from_the_last_slot_and_never_shrinks():
    deck = CardClass()
    assert deal(deck, 2) == [CardType(SPADE, 14), CardType(SPADE, 13)]
    assert (deck.get_size(), len(deck), deck.is_empty()) == (50, 50, False)
    assert "50 of 52" in repr(deck)
    assert deal(deck, 50) == ALL[49::-1]
    assert deck.is_empty()
    assert list(vars(deck).values()) == [ALL, 0]
    with pytest.raises(IndexError, match="empty"):
        deck.deal_card()


def test_every_method_has_a_contract():
    for _, method in inspect.getmembers(CardClass, inspect.isfunction):
        assert method.__doc__.index("Post:") > method.__doc__.index("Pre:") > 10


@pytest.mark.parametrize(
    ("seed", "first_eight", "leader"),
    [
        (0, "6S AH 10C AD KC 8C QH 2C", 4),
        (1, "8D 6S AH AD QC 10C 5H JH", 1),
        (np.int64(7), "5C 9D 8H 5D AC 6C 4D JC", 4),
        (42, "9H 3D 2C QD JH 7H 4S 5D", 3),
    ],
)
def test_a_seed_names_one_deal_for_good(seed, first_eight, leader):
    letters = {11: "J", 12: "Q", 13: "K", 14: "A"}
    codes = [f"{letters.get(c.value, c.value)}{c.suit.name[0]}" for c in deal(shuffled(seed), 8)]
    assert " ".join(codes) == first_eight
    assert first_player(deal_hands(shuffled(seed))) == leader


@given(seeds, st.integers(0, 52))
def test_a_shuffle_follows_the_stated_recipe_whatever_came_before(seed, already_dealt):
    cards, chance = ALL.copy(), random.Random(seed)
    for i in range(51, 0, -1):
        j = int(chance.random() * (i + 1))
        cards[i], cards[j] = cards[j], cards[i]
    deck, state = shuffled(1), random.getstate()
    deal(deck, already_dealt)
    deck.shuffle_card(seed)
    assert deal(deck) == cards[::-1]
    assert random.getstate() == state


def test_without_a_seed_deals_differ():
    assert deal(shuffled(None)) != deal(shuffled(None))


@pytest.mark.parametrize("seed", [-1, True, 7.0, "7"])
def test_a_bad_seed_leaves_the_deck_alone(seed):
    deck = CardClass()
    deck.deal_card()
    with pytest.raises((TypeError, ValueError), match="whole number from 0 up"):
        deck.shuffle_card(seed)
    assert deck.get_size() == 51


@given(seeds)
def test_hands_are_dealt_in_turn(seed):
    order = deal(shuffled(seed))
    assert deal_hands(shuffled(seed)) == [order[seat::4] for seat in range(4)]


def test_a_part_dealt_deck_is_refused_untouched():
    deck = CardClass()
    deck.deal_card()
    with pytest.raises(ValueError, match="has 51"):
        deal_hands(deck)
    assert deck.get_size() == 51


@given(st.lists(st.sampled_from(ALL), unique=True))
def test_sorting(hand):
    before = hand.copy()
    high_to_low = [c for suit in CardSuitType for c in ALL[::-1] if c.suit is suit and c in hand]
    assert sort_cards(hand) == high_to_low
    stable = [card for suit in CardSuitType for card in hand if card.suit is suit]
    assert sort_cards(hand, by_value=False) == stable
    assert hand == before


def test_printing(capsys):
    print_cards([CardType(DIAMOND, 11), CardType(CLUB, 7)])
    assert capsys.readouterr().out.splitlines() == [
        "Suit     Value  Points",
        "Diamond  Jack     -100",
        "Club     7           0",
    ]


def test_nobody_leads_without_the_two_of_clubs():
    with pytest.raises(ValueError, match="2 of Clubs"):
        first_player([[], [], [], []])


def test_the_routines_work_on_a_students_own_cards(capsys):
    suits = Enum("CardSuitType", "DIAMOND CLUB HEART SPADE")
    own_card = make_dataclass("CardType", ["suit", "value", "points"])

    def own(hand):
        return [own_card(suits[card.suit.name], card.value, card.points) for card in hand]

    hands = deal_hands(shuffled(7))
    assert first_player(map(own, hands)) == 4
    assert sort_cards(own(hands[0])) == own(sort_cards(hands[0]))
    print_cards(own([CardType(DIAMOND, 11)]))
    assert "Diamond  Jack     -100" in capsys.readouterr().out


def test_the_model_and_the_command_import_nothing_heavy():
    code = "import sys, cardlib.__main__; print({'pandas', 'numpy', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
