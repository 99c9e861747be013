"""Step 8: a test that tells right decks from faulty ones."""

from collections.abc import Iterable
from itertools import product

from cardlib._card_reader import face_of, field_names
from cardlib.checks.assignment import stand_ins
from cardlib.checks.assignment.faulty_decks import FLAWS, our_deck
from cardlib.checks.card_bench import CardBench
from cardlib.harness import Bench, Crash, Fault, part


@part("Testing a deck", marks=16, needs=["points"], defines=["test_deck"])
def test_deck(bench: CardBench) -> None:
    """`test_deck(deck_class)` finishes quietly on any right deck, and fails an `assert` on a
    faulty one. Each faulty deck that does so earns an equal share of the marks.
    """
    bench.find("test_deck")
    own, faults = bench.cards(), list[Fault]()
    suit, _ = names = field_names(own[0])
    card_class = stand_ins.plain_card_class(bench.rules, names)
    plain = [card_class(getattr(card, suit), face_of(card).value) for card in own]
    # The task does not say whether a shuffle gathers the dealt cards, so a test may assume either.
    for cards, gathers in product((plain, own), (True, False)):
        # Its own kind is for a test that holds cards made earlier, or relies on their stand-in.
        if cards is own and bench.sound("cards") and not all(map(_may_be_about_equality, faults)):
            break
        bench.substitute("CardType", type(cards[0]))
        right = [our_deck(cards, gathers=gathers, top=top) for top in (-1, 0)]
        right.append(our_deck(sorted(cards, key=lambda card: face_of(card).value), gathers=gathers))
        faulty = {flaw: our_deck(cards, flaw, gathers) for flaw in FLAWS}
        try:
            return judge_a_test(bench, "test_deck", right, faulty)
        except Fault as fault:
            faults.append(fault)
            if fault.review_reason:
                break
    raise max(faults, key=lambda fault: (fault.share, fault.status == "failed"))


def _may_be_about_equality(fault: Fault) -> bool:
    return isinstance(fault.__cause__, AssertionError | KeyError | ValueError)


def judge_a_test(
    bench: Bench, name: str, right_classes: Iterable[type], faulty_classes: dict[str, type]
) -> None:
    """A test must accept each right class, and fail an assert on each faulty one."""
    function, made = bench.find(name), list[type]()

    def new(kind: type, *_: object, **__: object) -> object:
        made.append(kind)
        return object.__new__(kind)

    for right in right_classes:
        try:
            bench.call(name, function, type(right.__name__, (right,), {"__new__": new}))
        except Crash as crash:
            crash.saw = f"We gave it a class that is right, and {crash.saw}"
            raise
    misses: dict[str, Fault] = {}
    for flaw, faulty in faulty_classes.items():
        try:
            bench.call(name, function, faulty)
            misses[flaw] = bench.fault("no `assert` failed.")
        except Crash as crash:
            if not isinstance(crash.__cause__, AssertionError):
                misses[flaw] = crash
    for flaw, miss in misses.items():
        caught, tried = len(faulty_classes) - len(misses), len(faulty_classes)
        saw = f"Your asserts catch {caught} of our {tried} faulty classes. On one that {flaw}, "
        cause = "" if made else f"`{name}` never makes a deck from the class that it is given."
        fault = Fault(saw + miss.saw, cause, call=miss.call, share=caught / tried, lines=miss.lines)
        fault.review_reason = max(each.review_reason for each in misses.values())
        raise fault
