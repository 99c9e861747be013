"""What a lesson asks of a part beyond the assignment, so that seed 7 gives lesson 00's table."""

import inspect
import re
from typing import Any

from cardlib._card_reader import face_of, fields_of
from cardlib._describing import describe
from cardlib.checks.assignment.faulty_decks import our_deck
from cardlib.checks.assignment.printed_hands import players_named
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import stored, takes_seed
from cardlib.checks.hand_reader import expect_kind, faces_if_cards, faces_of, in_turn
from cardlib.checks.lessons.exercises import own_cards
from cardlib.deck import DECK_SIZE, FRESH_ORDER, QUEEN
from cardlib.harness import Advice, Blocked, Crash, Fault, by_name, part, same

# Patterns in what main() prints, and what to say of each.
_TIPS_FOR_MAIN = {
    r"(?m)^None$": "`main` prints `None`. A call such as `print_cards(...)` needs no `print`.",
    r"(?im)^(.*(2 of clubs|lead).*)$(?s:.*)^\1$": "`main` prints its line about who leads more "
    "than once. Put that line after the loop.",
}


@part()
def cards(bench: CardBench) -> None:
    """`CardSuitType` is an Enum of DIAMOND, CLUB, HEART and SPADE. `CardType(suit, value)` takes
    a suit first, and then a value from 2 to 14.
    """
    if list(inspect.signature(bench.find("CardType")).parameters)[:2] == ["value", "suit"]:
        saw = "The fields of `CardType` are in the wrong order: `value` comes before `suit`."
        raise Fault(saw, "Put `suit` first.")


@part()
def points(bench: CardBench) -> None:
    """`CardType(suit, value)` has the fields `suit` and `value`, and a property `points`, which
    gives the points that the rules give.
    """
    [spade] = [suit for suit in bench.lookup("CardSuitType") if "SPADE" in suit.name.upper()]
    card = bench.run("CardType", spade, QUEEN)
    for name, wanted in (("suit", spade), ("value", QUEEN), ("points", 100)):
        if not hasattr(card, name):
            raise Fault(f"We made the Queen of Spades, and it has no `{name}`.")
        found = getattr(card, name)
        if inspect.ismethod(found):
            raise Fault(f"`{name}` is an ordinary method.", "Put `@property` above it.")
        if not same(found, wanted):
            raise Fault(f"We made the Queen of Spades, and its `{name}` is {describe(found)}.")

    if bench.run("CardType", spade, QUEEN) != card:
        raise Fault("We made the Queen of Spades twice, and the two cards are not equal.")


@part()
def deck(bench: CardBench) -> None:
    """A new deck keeps the cards from `make_cards()` in `cards`, and their number in `count`."""
    fields = {name.lstrip("_"): value for name, value in fields_of(bench.new_deck()).items()}
    for name in ("cards", "count"):
        if name not in fields:
            raise bench.fault(f"A new deck has no attribute called `{name}`.")
    if not same(fields["count"], DECK_SIZE):
        raise bench.fault(f"The `count` of a new deck is {describe(fields['count'])}, not 52.")
    if not isinstance(fields["cards"], list) or faces_if_cards(fields["cards"]) != [*FRESH_ORDER]:
        raise bench.fault("The `cards` of a new deck are not in order.", expected=[*FRESH_ORDER])


@part()
def deal_card(bench: CardBench) -> None:
    """`deal_card` lowers the count and returns the card at that index. The list never changes.
    `get_size` returns the count. `is_empty` returns `True` if it is 0, and `False` otherwise.
    """
    deck = bench.new_deck()
    before = stored(deck)
    answer = bench.call_method(deck, "is_empty")
    if answer is not False:
        raise bench.fault(f"On a new deck, `is_empty` returned {describe(answer)}, not `False`.")

    for wanted in reversed(before):
        if bench.call_method(deck, "deal_card") is not wanted:
            raise bench.fault("`deal_card` did not return the top card.", expected=wanted)
        if stored(deck) != before:
            raise bench.fault("`deal_card` changed the deck's list.")


def _refuse_to_shuffle(*_: object, **__: object) -> None:
    raise Fault("`deal_hands` called `shuffle_card`, but it must deal the deck as it is.")


@part()
def deal_hands(bench: CardBench) -> None:
    """`deal_hands(deck)` uses only the deck's methods. It deals one card at a time to Players 1,
    2, 3, 4, 1, 2 and so on, and returns a list of four lists.
    """
    fresh = own_cards(bench)
    deck = our_deck(fresh)()
    deck.shuffle_card = _refuse_to_shuffle
    try:
        hands = bench.run("deal_hands", deck)
    except Crash as crash:
        crash.saw = f"We gave it a deck that has only the four methods, and {crash.saw}"
        raise

    expect_kind(bench.guard.latest, list, "a list")
    wanted = in_turn(fresh[::-1])
    if hands != wanted:
        saw = "`deal_hands` did not return four lists with the cards in the order they were dealt."
        raise bench.fault(saw, expected=wanted)


@part()
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` returns a new list: Diamonds, Clubs, Hearts and then Spades, with each
    suit from high to low.
    """

    def read(returned: object, given: list[Any]) -> object:
        if bench.guard.latest.changed:
            raise bench.fault("`sort_cards` changed the list that it was given.")
        if returned is given:
            raise bench.fault("`sort_cards` returned the list that it was given, not a new one.")
        expect_kind(bench.guard.latest, list, "a list")
        return returned

    def low_to_high(hand: list[Any]) -> list[Any]:
        return sorted(hand, key=lambda card: FRESH_ORDER.index(face_of(card)))

    wrong = {"Each suit goes from low to high.": low_to_high}
    hands = [[hand] for hand in next(bench.tables(2))]
    bench.compare("sort_cards", hands, bench.rules.sort, wrong, read)


@part()
def main(bench: CardBench) -> None:
    """`main(seed)` shuffles a new deck with its seed, and deals it. It prints each hand sorted,
    under a heading such as “Player 1”, and says which player has the 2 of Clubs.
    """
    if not bench.have_passed("sort", "print", "first_player"):
        raise Blocked("This waits until the three functions above it pass.")

    deck = bench.new_deck()
    if not takes_seed(deck):
        raise Fault("The deck's `shuffle_card` has no parameter called `seed`.")

    dealt = list[object]()
    bench.spy(type(deck), "deal_card", lambda _, card: dealt.append(card))
    bench.guard.output.listen()
    for seed in (7, 42):
        bench.call_method(deck, "shuffle_card", seed=seed)
        wanted = faces_of(bench.deal_all(deck))
        dealt.clear()
        bench.run("main", seed)
        if faces_if_cards(dealt[:DECK_SIZE]) != wanted:
            raise bench.fault(f"`main({seed})` did not deal the cards that seed {seed} names.")

    if not {1, 2, 3, 4} <= set(players_named(bench.guard.printed)):
        raise bench.fault("`main` does not put a heading such as “Player 1” over each hand.")
    for sign, tip in _TIPS_FOR_MAIN.items():
        if re.search(sign, bench.guard.printed):
            raise Advice(tip)


STRICTER_PARTS = by_name(globals())
