"""Judges for deal_hands, sort_cards and first_player."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from cardlib.checks import standins
from cardlib.checks.bench import Bench
from cardlib.deck import DECK_SIZE, CardType, suit_name
from cardlib.drawing import short_name
from cardlib.hands import PLAYERS, TWO_OF_CLUBS
from cardlib.learner.cards import difference, identify
from cardlib.learner.decks import identify_all, spellings, stored
from cardlib.learner.faults import Advice, Fault, Hazard, describe


def working_deck_class(bench: Bench) -> type:
    """The student's deck class, with stand-ins for whatever is broken in it."""
    cards = bench.cards()
    if not bench.sound("deck", "deal_card"):
        bench.substitute("CardClass", standins.deck_class(cards.copy))
    elif not bench.sound("shuffle"):
        for spelling in spellings("shuffle_card"):
            setattr(bench.lookup("CardClass"), spelling, standins.shuffle_stored)
    return bench.lookup("CardClass")  # type: ignore[no-any-return]


def judge_deal_hands(bench: Bench) -> None:
    deal_hands = bench.find("deal_hands")
    deck_class = working_deck_class(bench)
    bench.substitute("sort_cards", standins.sort_cards)
    dealt: list[tuple[object, object]] = []
    bench.spy(deck_class, "deal_card", lambda deck, card: dealt.append((deck, card)))
    # Twice, since hands kept outside the function would grow.
    for time in ("", "Called a second time, "):
        deck = bench.call("CardClass()", deck_class)
        dealt.clear()
        before = stored(deck)
        hands = _four_hands(bench, bench.call("deal_hands", deal_hands, deck), time)
        cards = [card for source, card in dealt if source is deck and card is not None]
        if dealt and not cards:
            raise Fault("`deal_hands` dealt from another deck.", "Use the `deck` it is given.")
        order = identify_all(cards[:DECK_SIZE] or before, "The deck dealt")
        if not cards and any(_is_in_turn(hands, way) for way in (order, order[::-1])):
            raise Advice(
                "The hands are right, but `deal_hands` takes them from the deck's list itself.",
                "Going through `deal_card` keeps the deck's count right.",
            )
        if not _is_in_turn(hands, order):
            seats = [seat for card in order[:5] for seat in range(PLAYERS) if card in hands[seat]]
            raise Fault(
                f"The deck's first five cards were {_names(order[:5])}. They went to Players "
                f"{', '.join(str(seat + 1) for seat in seats)}.",
                "Nobody gets a second card until everybody has one, starting with Player 1.",
            )


def _four_hands(bench: Bench, result: Any, time: str) -> list[list[CardType]]:
    if isinstance(result, dict):
        bench.seat_names, result = list(result), list(result.values())
    if not _is_list(result) or len(result) != PLAYERS or not all(map(_is_list, result)):
        raise Fault(
            f"{time}`deal_hands` returned {describe(result)}, not a list of four hands.",
            "Is there a `return`, after the loop?" if result is None else "Each hand is a list.",
        )
    cause = "Call `deal_card()`, with its brackets, once for each of the 52 cards."
    hands = [identify_all(hand, "A hand from `deal_hands` holds", cause) for hand in result]
    if (sizes := [len(hand) for hand in hands]) != [DECK_SIZE // PLAYERS] * PLAYERS:
        cause = "Count the turns of your loop, and check that `return` comes after it."
        if result[0] is result[1]:
            cause = "All four are the same list: `[[]] * 4` repeats one list, it does not copy it."
        elif time:
            cause = "The hands must be made inside the function, afresh for each deal."
        raise Fault(f"{time}`deal_hands` gave hands of {sizes} cards, not 13 each.", cause)
    if wrong := difference(card for hand in hands for card in hand):
        raise Fault(f"The four hands are not the deck's 52 cards. {wrong}", cause)
    return hands


def _is_list(thing: object) -> bool:
    return hasattr(thing, "__len__") and isinstance(thing, Iterable) and not hasattr(thing, "suit")


def _is_in_turn(hands: list[list[CardType]], order: list[CardType]) -> bool:
    return all(set(hand) == set(order[seat::PLAYERS]) for seat, hand in enumerate(hands))


def judge_sort(bench: Bench) -> None:
    sort_cards = bench.find("sort_cards")
    for hand in [hand for table in bench.tables(12) for hand in table]:
        before = list(map(identify, hand))
        returned = bench.call("sort_cards", sort_cards, hand)
        result = (
            bench.call("sort_cards", list, returned) if isinstance(returned, Iterable) else hand
        )
        after = identify_all(result, "`sort_cards` gave", "The result is one flat list of cards.")
        if wrong := difference(after, before):
            raise Fault(
                f"`sort_cards` changed which cards are in the hand {_names(before)}. {wrong}",
                "Every card must come out exactly once, whatever its suit.",
            )
        if suit := split_suit([card.suit for card in after]):
            cause = "Is the suit the first thing that you compare?"
            if after == before:
                cause = "Nothing moved. `sorted(...)` makes a new list: is that list returned?"
            raise Fault(
                f"After `sort_cards`, a hand reads {_names(after)}: "
                f"the {suit_name(suit)}s are not together.",
                cause,
            )
    if returned is None:
        raise Hazard(
            "`sort_cards` rearranges the hand in place, and returns `None`.",
            "Add `return hand` after the sorting if other code uses the result.",
            symptom="None",
        )


def split_suit(suits: Sequence[Any]) -> Any:
    """The first suit that is not all in one run, or None."""
    runs = [suit for suit, _ in groupby(suits)]
    return next((suit for suit in runs if runs.count(suit) > 1), None)


def judge_first_player(bench: Bench) -> None:
    first_player = bench.find("first_player")
    answers = []
    for index, hands in enumerate(bench.tables(DECK_SIZE)):
        # Move the 2 of Clubs through every place at the table.
        place, seat = divmod(index, PLAYERS)
        for hand in hands:
            if TWO_OF_CLUBS in (faces := list(map(identify, hand))):
                at = faces.index(TWO_OF_CLUBS)
                hand[at], hands[seat][place] = hands[seat][place], hand[at]
                break
        table = dict(zip(bench.seat_names, hands, strict=True)) if bench.seat_names else hands
        answers.append((seat + 1, place, bench.call("first_player", first_player, table)))
    for player, place, answer in answers:
        if answer != player:
            cause = "Test the suit and the value of every card, and return only on a match."
            if all(answer == player - 1 for player, _, answer in answers):
                cause = "Lists count from 0, but players count from 1."
            elif all(answer is None for *_, answer in answers):
                cause = (
                    "Is the number returned, not only printed? Can your test ever be true? "
                    "Cards of a plain class are equal only if they are the same object."
                )
            elif isinstance(answer, str):
                cause = "Return the number alone, and leave the sentence to `main`."
            raise Fault(
                f"We gave Player {player} the 2 of Clubs, as card {place + 1} of 13. "
                f"`first_player` returned {describe(answer)}.",
                cause,
            )


def _names(cards: Iterable[CardType]) -> str:
    return " ".join(map(short_name, cards))
