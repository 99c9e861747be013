"""What a lesson asks of a part beyond the assignment, so that seed 7 gives lesson 00's table."""

import inspect
from types import SimpleNamespace

from cardlib.checks.card_bench import CardBench
from cardlib.deck import DECK_SIZE, FRESH_ORDER, QUEEN, CardClass, CardSuitType
from cardlib.harness.calls import describe, same
from cardlib.harness.findings import Fault
from cardlib.harness.rubric import by_name, part
from cardlib.learner.any_card import faces, faces_if_cards, fields_of, suit_members
from cardlib.learner.any_deck import METHODS, deal_all, stored, takes_seed, use


@part()
def points(bench: CardBench) -> None:
    """`CardType(suit, value)` has the fields `suit` and `value`, and a property `points`."""
    spade = suit_members(bench.lookup("CardSuitType"))[CardSuitType.SPADE]
    card = bench.call("CardType", bench.find("CardType"), spade, QUEEN)
    for name, wanted in (("suit", spade), ("value", QUEEN), ("points", 100)):
        if not hasattr(card, name):
            raise Fault(f"We made the Queen of Spades, and it has no `{name}`.")
        if inspect.ismethod(found := getattr(card, name)):
            raise Fault(f"`{name}` is an ordinary method.", "Put `@property` above it.")
        if not same(found, wanted):
            raise Fault(f"We made the Queen of Spades, and its `{name}` is {describe(found)}.")
    if bench.call("CardType", bench.find("CardType"), spade, QUEEN) != card:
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
    """The top card is in the last slot that the count reaches. The list itself never changes."""
    before = stored(deck := bench.new_deck())
    for wanted in reversed(before):
        if bench.use(deck, "deal_card") is not wanted:
            raise bench.fault("`deal_card` did not return the top card.", expected=wanted)
        if stored(deck) != before:
            raise bench.fault("`deal_card` changed the deck's list.")


@part()
def shuffle(bench: CardBench) -> None:
    """`shuffle_card(seed)` starts from a full deck in its first order, and follows the lesson's
    plan with `random.Random(seed)`. A seed then gives the same cards on every computer.
    """
    deck, ours = bench.new_deck(), CardClass()
    if not takes_seed(deck):
        raise Fault("`shuffle_card` has no parameter called `seed`.")
    for turn, seed in enumerate((7, 42, 0)):
        ours.shuffle_card(seed)
        use(bench.guard, deck, "shuffle_card", seed=seed)
        call, which = bench.guard.latest, "a deck that had been used" if turn else "a new deck"
        opening = f"We shuffled {which} with seed {seed}"
        if not same(size := bench.use(deck, "get_size"), DECK_SIZE):
            raise Fault(f"{opening}, and `get_size` then gave {describe(size)}.", call=call)
        dealt, wanted = faces(deal_all(bench.guard, deck)), stored(ours)[::-1]
        if dealt != wanted:
            saw = f"{opening}. Its cards are mixed, but not into the order that this seed names."
            picture = bench.show({"your deck": dealt[::-1], "expected": wanted[::-1]}).html
            raise Fault(saw, call=call, picture=picture)


@part()
def deal_hands(bench: CardBench) -> None:
    """`deal_hands(deck)` uses only the deck's methods, and returns a list of four lists."""
    ours = CardClass()
    only_methods = SimpleNamespace(**{name: getattr(ours, name) for name in METHODS})
    try:
        hands = bench.call("deal_hands", bench.find("deal_hands"), only_methods)
    except Fault as fault:
        fault.saw = f"We gave it a deck that has only the four methods, and {fault.saw}"
        raise
    wanted = [list(FRESH_ORDER[::-1][seat::4]) for seat in range(4)]
    if hands != wanted:
        saw = "`deal_hands` did not return four lists with the cards in the order they were dealt."
        raise bench.fault(saw, expected=wanted)


@part()
def sort(bench: CardBench) -> None:
    """`sort_cards(hand)` returns a new list: Diamonds, Clubs, Hearts and then Spades, with each
    suit from high to low.
    """
    for hand in next(bench.tables(2)):
        returned = bench.call("sort_cards", bench.find("sort_cards"), given := hand.copy())
        if bench.guard.latest.changed or returned is given:
            raise bench.fault("`sort_cards` changed the list that it was given.")
        if returned != (wanted := bench.rules.sort(hand)):
            saw = "Each suit is together, but this is not the list that the exercise asks for."
            raise bench.fault(saw, expected=wanted)


@part()
def main(bench: CardBench) -> None:
    """`main(seed)` gives its seed to `shuffle_card`, so that `main(7)` always deals alike."""
    if not takes_seed(deck := bench.new_deck()):
        raise Fault("The deck's `shuffle_card` has no parameter called `seed`.")
    use(bench.guard, deck, "shuffle_card", seed=7)
    wanted, dealt = faces(deal_all(bench.guard, deck)), list[object]()
    bench.spy(type(deck), "deal_card", lambda _, card: dealt.append(card))
    bench.call("main", bench.find("main"), 7)
    if faces_if_cards(dealt[:DECK_SIZE]) != wanted:
        raise bench.fault("`main(7)` did not deal the cards that seed 7 names.")


LESSON_RULES = by_name(globals())
