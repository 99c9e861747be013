"""Step 9: taking a trick."""

import random
from collections.abc import Callable, Iterator
from itertools import chain, product
from typing import Any

from cardlib._card_reader import face_of, points_of
from cardlib._describing import describe
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import faces_of, wrong_kind
from cardlib.deck import CardSuitType
from cardlib.hands import PLAYERS
from cardlib.harness import Case, Fault, WrongRules, established_cause, part, same

# The share of the marks for finding every winner, but not the points.
WINNER_ONLY = 10 / 14

_WRONG_POINTS: WrongRules = {
    "You add up only the cards of the suit led.": (
        lambda cards, _: _points(_of_suit(cards, face_of(cards[0]).suit))
    ),
    "You add up the cards' values, and not their points.": (
        lambda cards, _: sum(card.value for card in faces_of(cards))
    ),
}


@part("Taking a trick", marks=14, needs=["points"], defines=["take_trick"])
def trick(bench: CardBench) -> None:
    """`take_trick(cards, leader)` returns the player who played {winner}, and the points of all
    four cards.
    """
    trump = bench.rules.trump
    right = winner(trump)
    cases = bench.observe("take_trick", _tricks(bench))

    def fault(case: Case, saw: str, cause: str, share: float = 0) -> Fault:
        cards, leader = case.arguments
        expected = right(cards, leader), _points(cards)
        return Fault(saw, cause, call=case.call, expected=expected, share=share)

    for case in cases:
        if not isinstance(case.outcome, tuple | list) or len(case.outcome) != 2:
            raise wrong_kind(case.call, "a player and the points")

    players = [case._replace(outcome=case.outcome[0]) for case in cases]
    for case in players:
        player = right(*case.arguments)
        if not same(case.outcome, player):
            saw = f"Player {player} takes this trick, but you said {describe(case.outcome)}."
            raise fault(case, saw, established_cause(players, _wrong_winners(trump)))

    totals = [case._replace(outcome=case.outcome[1]) for case in cases]
    for case in totals:
        worth = _points(case.arguments[0])
        if not same(case.outcome, worth):
            saw = f"This trick is worth {worth}, but you said {describe(case.outcome)}."
            cause = established_cause(totals, _WRONG_POINTS)
            raise fault(case, f"Your winners are all right. {saw}", cause, WINNER_ONLY)


def winner(
    trump: CardSuitType | None,
    pick: Callable[..., Any] = max,
    follows_suit: bool = True,
    seat: Callable[[int, int], int] = lambda leader, turn: (leader - 1 + turn) % PLAYERS + 1,
    counts_every_card: bool = True,
) -> Callable[[list[Any], int], int]:
    """Make the rule for who takes a trick. Giving any argument but `trump` makes a wrong rule.

    `pick` chooses among the cards that can win, and `seat` finds the player who had a turn.
    """

    def rule(cards: list[Any], leader: int) -> int:
        played = faces_of(cards)
        suit = trump if any(card.suit is trump for card in played) else played[0].suit
        rivals = [card for card in played if card.suit is suit or not follows_suit]
        best = pick(rivals, key=lambda card: card.value)
        return seat(leader, (played if counts_every_card else rivals).index(best))

    return rule


def _wrong_winners(trump: CardSuitType | None) -> WrongRules:
    """Make the wrong rules for who takes a trick, each under the cause that it establishes."""
    return {
        "The lowest card of the suit wins your tricks.": winner(trump, pick=min),
        "A card of any suit can win your tricks.": winner(trump, follows_suit=False),
        "Your tricks have no trumps.": winner(None),
        "You count the players from Player 1, and not from the leader.": (
            winner(trump, seat=lambda _, turn: turn + 1)
        ),
        "You count on past Player 4, where Player 1 should come next.": (
            winner(trump, seat=lambda leader, turn: leader + turn)
        ),
        "Where Player 4 takes the trick, you return 0.": (
            winner(trump, seat=lambda leader, turn: (leader + turn) % 4)
        ),
        "You find the winning card, but count its turn among the cards of its suit alone.": (
            winner(trump, counts_every_card=False)
        ),
        "The leader takes all your tricks.": lambda _, leader: leader,
        "The first of your two numbers is the points, and it should be the player.": (
            lambda cards, _: _points(cards)
        ),
    }


def _points(cards: list[Any]) -> int:
    return sum(map(points_of, cards))


def _of_suit(cards: list[Any], suit: CardSuitType) -> list[Any]:
    return [card for card in cards if face_of(card).suit is suit]


def _tricks(bench: CardBench) -> Iterator[tuple[list[Any], int]]:
    """Yield tricks, each with its leader, in which about half the cards follow suit."""
    chance = random.Random(0)
    deck = bench.cards()
    by_suit = {suit: _of_suit(deck, suit) for suit in CardSuitType}
    for leader, suit in product(range(1, PLAYERS + 1), [*CardSuitType] * 12):
        led, *following = chance.sample(by_suit[suit], 4)
        others = list(chain(*(by_suit[other] for other in by_suit if other is not suit)))
        yield [led, *chance.sample(following + chance.sample(others, 3), 3)], leader
