"""The rubric: each part's marks, its rule, and the function that judges it.

A judge takes the Bench, and either returns or raises a Fault that says what it saw.
"""

from collections.abc import Callable
from typing import NamedTuple

import cardlib
from cardlib.checks import cards, contracts, deck, hands, part_b, printing, program, shuffle
from cardlib.checks.bench import Bench
from cardlib.deck import _points_for


class Part(NamedTuple):
    title: str
    marks: int
    judge: Callable[[Bench], None]
    rule: str
    # Judged first, so that the judge knows where a stand-in is needed.
    needs: tuple[str, ...] = ()
    # Calling these earns nothing: they are the library's answer to this part.
    answers: tuple[Callable[..., object], ...] = ()


_CARDS = ("cards", "points")
_DECK = (*_CARDS, "deck", "deal_card", "shuffle")

PARTS = {
    "cards": Part(
        "Suits and cards", 6, cards.judge_cards,
        "`CardSuitType` is an Enum of DIAMOND, CLUB, HEART and SPADE. "
        "`CardType(suit, value)` keeps a suit and a value from 2 to 14.",
    ),
    "deck": Part(
        "A new deck", 7, deck.judge_deck,
        "Every `CardClass()` has a list of its own, with each suit and value (2 to 14) once.",
        _CARDS, (cardlib.CardClass.__init__,),
    ),
    "points": Part(
        "Points", 7, cards.judge_points,
        "Hearts below 10 score 5, and the other Hearts 10. The Queen of Spades scores 100, "
        "the Jack of Diamonds -100, and every other card 0.",
        ("cards",), (_points_for,),
    ),
    "deal_card": Part(
        "Dealing a card", 7, deck.judge_deal_card,
        "`deal_card` returns the top card and lowers the count. `get_size` returns the count, "
        "and `is_empty` says whether it is 0.",
        _DECK[:3], (cardlib.CardClass.deal_card, cardlib.CardClass.get_size),
    ),
    "shuffle": Part(
        "Shuffling", 8, shuffle.judge_shuffle,
        "`shuffle_card` puts the deck's own 52 cards in a new random order every time.",
        _DECK[:4], (cardlib.CardClass.shuffle_card,),
    ),
    "deal_hands": Part(
        "Dealing four hands", 7, hands.judge_deal_hands,
        "`deal_hands(deck)` deals one card at a time to Players 1, 2, 3, 4, 1, 2 and so on, "
        "and returns a list of the four hands.",
        _DECK, (cardlib.deal_hands,),
    ),
    "sort": Part(
        "Sorting a hand", 6, hands.judge_sort,
        "`sort_cards(hand)` puts the cards of each suit together. It may return a new list "
        "or rearrange the one it is given.",
        _CARDS, (cardlib.sort_cards,),
    ),
    "print": Part(
        "Printing a hand", 6, printing.judge_print,
        "`print_cards(hand)` prints each card's suit, value and points, with names for the "
        "suits and for Jack, Queen, King and Ace.",
        _CARDS, (cardlib.print_cards,),
    ),
    "first_player": Part(
        "Who leads", 5, hands.judge_first_player,
        "`first_player(hands)` returns the number, 1 to 4, of the player with the 2 of Clubs.",
        (*_DECK, "deal_hands"), (cardlib.first_player,),
    ),
    "main": Part(
        "The whole program", 6, program.judge_main,
        "`main()` makes a deck, shuffles it, deals it, prints each hand sorted, and says which "
        "player has the 2 of Clubs.",
        (*_DECK, "deal_hands", "sort", "print", "first_player"),
    ),
    "contracts": Part(
        "Contracts", 5, contracts.judge_contracts,
        "Each of the deck's four methods has a docstring with a description, "
        "a `Pre:` line and a `Post:` line.",
    ),
    "test_deck": Part(
        "Testing a deck", 16, part_b.judge_test_deck,
        "`test_deck(deck_class)` finishes quietly on any right deck, and fails an `assert` on "
        "a faulty one. Each faulty deck exposed earns an equal share of the marks.",
        _CARDS,
    ),
    "trick": Part(
        "Taking a trick", 14, part_b.judge_trick,
        "`take_trick(cards, leader)` returns the player who played the highest card of the suit "
        "led, and the points of all four cards.",
        _CARDS,
    ),
}  # fmt: skip
