"""Step 8: a test that tells right decks from faulty ones."""

from functools import partial
from itertools import product

from cardlib._card_reader import face_of, field_names
from cardlib.checks.assignment import stand_ins
from cardlib.checks.assignment.faulty_decks import FLAWS, our_deck
from cardlib.checks.card_bench import CardBench
from cardlib.harness import Bench, Crash, Fault, part

_ANY_ORDER = "It passes on one that deals in another order. A right deck may start in any order."


@part("Testing a deck", marks=16, needs=["points"], defines=["test_deck"])
def test_deck(bench: CardBench) -> None:
    """`test_deck(deck_class)` finishes quietly on any right deck, and fails an `assert` on a
    faulty one. A right deck may start in any order. Each faulty deck that it catches earns an equal
    share of the marks.
    """
    bench.find("test_deck")
    own = bench.cards()
    names = field_names(own[0])
    # Plain cards compare by suit and value, as a test may expect, even if the student's do not.
    plain_class = stand_ins.plain_card_class(bench.rules, names)
    plain = [plain_class(getattr(card, names[0]), face_of(card).value) for card in own]

    # The task does not say whether a shuffle gathers the dealt cards, so a test may assume either.
    # It passes if it passes with one kind of deck, and otherwise its best try counts.
    faults: list[Fault] = []
    for cards, gathers in product((plain, own), (True, False)):
        # Its own cards are for a test that holds cards made earlier, or relies on their stand-in.
        if (
            cards is own
            and bench.have_passed("cards")
            and not all(map(_may_be_about_equality, faults))
        ):
            break

        bench.substitute("CardType", type(cards[0]))
        deck_of = partial(our_deck, gathers=gathers)
        by_value = sorted(cards, key=lambda card: face_of(card).value)
        right = [deck_of(cards), deck_of(cards, top=0), deck_of(by_value)]
        faulty = {flaw: deck_of(cards, flaw) for flaw in FLAWS}
        try:
            return judge_a_test(bench, "test_deck", right, faulty)
        except Fault as fault:
            faults.append(fault)
            if fault.review_reason:
                break
    raise max(faults, key=lambda fault: (fault.share, fault.status == "failed"))


def _may_be_about_equality(fault: Fault) -> bool:
    """Say whether the test's error is one that comparing cards of two classes could cause."""
    return isinstance(fault.__cause__, AssertionError | KeyError | ValueError)


def judge_a_test(
    bench: Bench, name: str, right_classes: list[type], faulty_classes: dict[str, type]
) -> None:
    """Raise a Fault unless a test passes each right class, and fails an assert on the others."""
    made = []

    def new(kind: type, *_: object, **__: object) -> object:
        """Make a deck, and note that the test asked for one."""
        made.append(kind)
        return object.__new__(kind)

    for right in right_classes:
        try:
            bench.run(name, type(right.__name__, (right,), {"__new__": new}))
        except Crash as crash:
            crash.saw = f"We gave it a class that is right, and {crash.saw}"
            crash.cause = crash.cause if right is right_classes[0] else _ANY_ORDER
            raise
    misses = {}
    for flaw, faulty in faulty_classes.items():
        try:
            bench.run(name, faulty)
            misses[flaw] = bench.fault("no `assert` failed.")
        except Crash as crash:
            if not isinstance(crash.__cause__, AssertionError):
                misses[flaw] = crash
    if not misses:
        return

    flaw, miss = next(iter(misses.items()))
    tried = len(faulty_classes)
    caught = tried - len(misses)
    saw = f"Your asserts catch {caught} of our {tried} faulty classes. On one that {flaw}, "
    cause = "" if made else f"`{name}` never makes a deck from the class that it is given."
    fault = Fault(saw + miss.saw, cause, call=miss.call, share=caught / tried, lines=miss.lines)
    fault.review_reason = max(each.review_reason for each in misses.values())
    raise fault
