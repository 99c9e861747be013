"""Judges for Part B: a test that tells right decks from faulty ones, and taking a trick."""

import random
from collections.abc import Iterator
from typing import Any

from cardlib.checks import standins
from cardlib.checks.bench import Bench
from cardlib.deck import ACE, DECK_SIZE, CardSuitType
from cardlib.hands import PLAYERS
from cardlib.learner.cards import identify, points_of
from cardlib.learner.faults import Crash, Fault, Runaway, describe

# Each flaw, and the question that leads to a test for it.
FLAWS = {
    "has no Aces": "Does your test count the cards that a new deck deals?",
    "holds one card twice": "Would your test notice 52 cards that are not all different?",
    "never changes its size": "Does your test ask for the size after dealing, as well as before?",
    "is empty one card early": "What should `is_empty` say while there is one card left?",
    "is never empty": "What should `is_empty` say after the last card?",
    "ignores a shuffle": "Does your test compare a shuffled deck with one that is not?",
    "loses cards in a shuffle": "Are the cards still all different after a shuffle?",
    "always shuffles the same way": "Does your test compare two shuffled decks?",
}
WINNER_ONLY = 10 / 14


def _deck_class(cards: list[Any], flaw: str = "", top: int = -1) -> type:
    chance = random.Random(1)

    class CardClass:
        def __init__(self) -> None:
            self.__cards = [card for card in cards if flaw != "has no Aces" or card.value != ACE]
            if flaw == "holds one card twice":
                self.__cards[30] = cards[4]

        def shuffle_card(self) -> None:
            if flaw != "ignores a shuffle":
                is_fixed = flaw == "always shuffles the same way"
                (random.Random(2) if is_fixed else chance).shuffle(self.__cards)
            if flaw == "loses cards in a shuffle":
                self.__cards[10:14] = self.__cards[30:34]

        def deal_card(self) -> Any:
            return self.__cards.pop(top)

        def get_size(self) -> int:
            return DECK_SIZE if flaw == "never changes its size" else len(self.__cards)

        def is_empty(self) -> bool:
            return len(self.__cards) <= {"is empty one card early": 1, "is never empty": -1}.get(
                flaw, 0
            )

        ShuffleCard, DealCard, GetSize, IsEmpty = shuffle_card, deal_card, get_size, is_empty

    return CardClass


def judge_test_deck(bench: Bench) -> None:
    test_deck = bench.find("test_deck")
    bench.substitute("CardType", standins.card_class())
    cards = list(bench.built_cards().values())
    by_value = sorted(cards, key=lambda card: card.value)
    for right in (_deck_class(cards), _deck_class(cards, top=0), _deck_class(by_value)):
        try:
            accepted = bench.call("test_deck", test_deck, right) is not False
        except Crash as crash:
            if not isinstance(crash.__cause__, AssertionError | AttributeError):
                raise
            accepted, lines, error = False, crash.lines, f" {crash.saw}"
        else:
            lines, error = [], ""
        if not accepted:
            fault = Fault(
                f"Your test rejected a right deck.{error}",
                "Right decks differ: they may start in any order, and you can reach their cards "
                "only through the four methods. Does your test demand more than the rules do? "
                "Remember too that each `deck_class()` makes another new deck.",
            )
            fault.lines = lines
            raise fault
    if missed := [
        flaw for flaw in FLAWS if not _exposes(bench, test_deck, _deck_class(cards, flaw))
    ]:
        exposed = len(FLAWS) - len(missed)
        raise Fault(
            f"Your test exposes {exposed} of our {len(FLAWS)} faulty decks. "
            f"It accepted one that {missed[0]}.",
            FLAWS[missed[0]] if exposed else "Does it `assert` things about `deck_class()`?",
            share=exposed / len(FLAWS),
        )


def _exposes(bench: Bench, test_deck: Any, deck_class: type) -> bool:
    try:
        return bench.call("test_deck", test_deck, deck_class) is False
    except Runaway:
        raise
    except Crash:
        return True


def judge_trick(bench: Bench) -> None:
    take_trick = bench.find("take_trick")
    wrong_points = None
    for cards, leader, winner in _tricks(bench):
        points = sum(map(points_of, cards))
        faces = list(map(identify, cards))
        tried = f"Player {leader} led, and the cards were {', '.join(map(str, faces))}."
        answer = bench.call("take_trick", take_trick, cards, leader)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise Fault(
                f"`take_trick` returned {describe(answer)}, not a player and a number of points.",
                "Two values with a comma between them make a pair.",
            )
        if answer[0] != winner:
            cause = "The first card is the leader's, and Player 1 comes after Player 4."
            if list(answer) == [points, winner]:
                cause = "The two numbers are the wrong way round: the player comes first."
            elif leader == 1 and answer[0] in range(1, PLAYERS + 1):
                cause = "Only a card of the first card's suit can win, and players count from 1."
            raise Fault(
                f"{tried} Player {winner} takes the trick, but you said {describe(answer[0])}.",
                cause,
            )
        if answer[1] != points:
            wrong_points = wrong_points or Fault(
                f"{tried} The trick is worth {points}, but you said {describe(answer[1])}.",
                "Your winners are all right. Every card counts, even one of another suit.",
                share=WINNER_ONLY,
            )
    if wrong_points:
        raise wrong_points


def _tricks(bench: Bench) -> Iterator[tuple[list[Any], int, int]]:
    """Tricks built round a chosen winner: their cards, their leader and that winner."""
    chance, deck = random.Random(0), {identify(card): card for card in bench.cards()}
    for leader in range(1, PLAYERS + 1):
        seats = [*range(leader, PLAYERS + 1), *range(1, leader)]
        for suit in [*CardSuitType] * 12:
            best = chance.choice([face for face in deck if face.suit is suit and face.value > 5])
            lower = [face for face in deck if face.suit is suit and face.value < best.value]
            others = chance.sample([face for face in deck if face.suit is not suit], 3)
            led, *lower = chance.sample(lower, 4)
            trick = [led, *chance.sample(lower + others, 3)]
            trick[turn := chance.randrange(PLAYERS)] = best
            yield [deck[face] for face in trick], leader, seats[turn]
