"""Lesson 03's shuffle, which follows one plan so that a seed names the same deal everywhere."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from cardlib._describing import describe
from cardlib.checks.assignment import step2_shuffle
from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import stored_faces, takes_seed
from cardlib.checks.hand_reader import is_whole
from cardlib.deck import DECK_SIZE, FRESH_ORDER, CardType
from cardlib.harness import Advice, Case, Fault, established_cause, part, same

# Enough to tell each wrong rule from the others. The first comes again at the end.
SEEDS = (7, 42, 0, 1, 2, 3, 4, 5, 7)


def _plan(
    seed: int,
    slots: Sequence[int] = range(51, 0, -1),
    pick: Callable[[Random, int], int] = lambda chance, i: int(chance.random() * (i + 1)),
    start: Sequence[CardType] = FRESH_ORDER,
) -> list[CardType]:
    """Shuffle by the lesson's plan or, given other arguments, by a slip from it."""
    cards = list(start)
    chance = Random(seed)
    for i in slots:
        j = pick(chance, i)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def _with_one_number(seed: int) -> list[CardType]:
    return _plan(seed, pick=lambda _, i: int(Random(seed).random() * (i + 1)))


_UPWARD = "Your loop goes up from index {}. The plan goes down, from index 51 to index 1."
_WRONG: dict[str, Callable[[int], list[CardType]]] = {
    "Your loop stops one turn early, so index 1 never gets its turn.": (
        partial(_plan, slots=range(51, 1, -1))
    ),
    "Your loop starts at index 50, so index 51 never gets its turn.": (
        partial(_plan, slots=range(50, 0, -1))
    ),
    _UPWARD.format(0): partial(_plan, slots=range(52)),
    _UPWARD.format(1): partial(_plan, slots=range(1, 52)),
    "Each turn picks from `i` cards, so no card can stay where it is. The plan picks from "
    "`i + 1` cards.": partial(_plan, pick=lambda chance, i: int(chance.random() * i)),
    "Each turn picks from all 52 cards, so a settled card can move again. The plan picks from "
    "`i + 1` cards.": partial(_plan, pick=lambda chance, _: int(chance.random() * 52)),
    "Every turn uses the same random number, which is the first that the seed gives. Make one "
    "generator before the loop, and call its `random()` inside the loop.": _with_one_number,
    "Your shuffle is fair. Its deals differ because it picks as `randint`, `randrange` and "
    "`shuffle` do, and they turn a seed into other indexes than `int` and `random()` do.": (
        partial(_plan, pick=lambda chance, i: chance.randint(0, i))
    ),
}


@part()
def shuffle(bench: CardBench) -> None:
    """`shuffle_card(seed)` starts from a full deck in its first order, and follows the lesson's
    plan with `random.Random(seed)`. A seed then gives the same cards on every computer.
    """
    deck = bench.new_deck()
    if not takes_seed(deck):
        raise Fault("`shuffle_card` has no parameter called `seed`.")

    cases = [_shuffled(bench, bench.new_deck(), seed) for seed in SEEDS]
    for case in cases:
        if case.outcome != _plan(*case.arguments):
            raise _off_the_plan("We shuffled a new deck", case, _cause(bench, cases))
    step2_shuffle.shuffle.judge(bench)

    before = _shuffled(bench, deck, 7).outcome
    bench.deal_all(deck)
    again = _shuffled(bench, deck, 42)
    history = "We shuffled a deck, dealt all of it, and shuffled it again"
    size = bench.call_method(deck, "get_size")
    if not same(size, DECK_SIZE):
        raise Fault(f"{history}, and `get_size` then gave {describe(size)}.", call=again.call)
    if again.outcome != _plan(42):
        ungathered = "It starts from the order that the last shuffle left, and not from a new list."
        cause = established_cause([again], {ungathered: partial(_plan, start=before)})
        raise _off_the_plan(history, again, cause)


def _shuffled(bench: CardBench, deck: object, seed: int) -> Case:
    """Shuffle the deck with this seed. The outcome is the order of its list."""
    bench.call_method(deck, "shuffle_card", seed=seed)
    call = bench.guard.latest
    call.name = f"shuffle_card(seed={seed})"
    return Case([seed], stored_faces(deck), call)


def _cause(bench: CardBench, cases: list[Case]) -> str:
    """Say why the orders are not the plan's. The assignment's judge may raise a graver Fault."""
    if cause := established_cause(cases, _WRONG):
        return cause

    verdict = "With no seed, it passes our test for a fair shuffle."
    try:
        step2_shuffle.shuffle.judge(bench)
    except Advice as advice:
        verdict = advice.saw

    first = cases[0].outcome
    if is_whole(first) and first != cases[-1].outcome:
        return "Seed 7 gave another order the next time, so the seed does not decide your order."
    return f"{verdict} To get everyone's deals, it must use the seed's numbers as the plan does."


def _off_the_plan(history: str, case: Case, cause: str) -> Fault:
    """Make the fault for an order that is not the plan's. The evidence marks where they differ."""
    [seed] = case.arguments
    saw = f"{history} with seed {seed}. Its cards are not in the order that the plan gives."
    return Fault(saw, cause, call=case.call, found=case.outcome, expected=_plan(seed))
