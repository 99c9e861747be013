"""Step 9: taking a trick."""

import random
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from cardlib._card_reader import face_of, points_of
from cardlib._describing import describe
from cardlib.checks.card_bench import CardBench
from cardlib.checks.hand_reader import faces_of, wrong_kind
from cardlib.deck import CardSuitType
from cardlib.hands import PLAYERS
from cardlib.harness import Case, Fault, Function, WrongRules, established_cause, part, same

# The shares of the marks: for the card that wins, for its player's seat, and for the points.
CARD = 6 / 14
SEAT = 4 / 14
POINTS = 4 / 14

_WRONG_POINTS: WrongRules = {
    "You add up only the cards of the suit led.": (
        lambda cards, _: _points(_of_suit(cards, face_of(cards[0]).suit))
    ),
}


@part("Taking a trick", marks=14, needs=["points"], defines=["take_trick"])
def trick(bench: CardBench) -> None:
    """`take_trick(cards, leader)` returns the player who played {winner}, and the points of all
    four cards. The winning card, its player's number and the points each earn a share of the marks.
    """
    trump = bench.rules.trump
    right = winner(trump)
    cases = bench.observe("take_trick", _tricks(bench))

    def answer(cards: list[Any], leader: int) -> tuple[int, int]:
        return right(cards, leader), _points(cards)

    for case in cases:
        if not isinstance(case.outcome, tuple | list) or len(case.outcome) != 2:
            raise wrong_kind(case.call, "a player and the points")

    players = [case._replace(outcome=case.outcome[0]) for case in cases]
    totals = [case._replace(outcome=case.outcome[1]) for case in cases]
    wrong_players = [case for case in players if not same(case.outcome, right(*case.arguments))]
    wrong_totals = [case for case in totals if not same(case.outcome, _points(case.arguments[0]))]
    if not wrong_players + wrong_totals:
        return

    (cards, leader), said, call = (wrong_players + wrong_totals)[0]
    expected = answer(cards, leader)
    if not wrong_players:
        saw = f"Your winners are all right. This trick is worth {expected[1]}, but you said "
        cause = established_cause(totals, _WRONG_POINTS)
        share = CARD + SEAT
    else:
        saw = f"Player {expected[0]} takes this trick, but you said "
        cause = established_cause(players, _wrong_winners(trump))
        share = _share_for_the_winner(players, right) + (0 if wrong_totals else POINTS)
        if all(same(case.outcome[::-1], answer(*case.arguments)) for case in cases):
            share = CARD + POINTS  # both numbers are right, and only in the wrong order
    raise Fault(f"{saw}{describe(said)}.", cause, call=call, expected=expected, share=share)


def _share_for_the_winner(players: list[Case], right: Callable[..., int]) -> float:
    """Say which is right in answers that are not all right: the card, the seat or neither."""
    # For each trick: the winning card's turn, and the answers for leaders 1 to 4, as in "3412".
    answers = set()
    for at in range(0, len(players), PLAYERS):
        said = "".join(str(case.outcome) for case in players[at : at + PLAYERS])
        answers.add((right(*players[at].arguments), said))
    rounds = {said for _, said in answers}
    if len(answers) == len(rounds) == PLAYERS:  # the winning card alone decides the answer
        return CARD
    goes_round_the_table = {"1234", "2341", "3412", "4123"} >= rounds
    return SEAT if goes_round_the_table and len(rounds) > 1 else 0


def winner(
    trump: CardSuitType | None,
    pick: Function = max,
    follows_suit: bool = True,
    seat: Callable[[int, int], int] = lambda leader, turn: (leader - 1 + turn) % PLAYERS + 1,
) -> Callable[[list[Any], int], int]:
    """Make the rule for who takes a trick. Giving any argument but `trump` makes a wrong rule.

    `pick` chooses among the cards that can win, and `seat` finds the player who had a turn.
    """

    def rule(cards: list[Any], leader: int) -> int:
        played = faces_of(cards)
        suit = trump if any(card.suit is trump for card in played) else played[0].suit
        rivals = [card for card in played if card.suit is suit or not follows_suit]
        best = pick(rivals, key=lambda card: card.value)
        return seat(leader, played.index(best))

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
    """Yield tricks in which about half the cards follow suit, each with all four leaders."""
    chance = random.Random(0)
    deck = bench.cards()
    for suit in [*CardSuitType] * 30:
        led, *following = chance.sample(_of_suit(deck, suit), 4)
        others = chance.sample([card for card in deck if face_of(card).suit is not suit], 3)
        yield from product([[led, *chance.sample(following + others, 3)]], [1, 2, 3, 4])
