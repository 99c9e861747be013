"""Find the step of a trace at which a card is lost."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cardlib.deck import FRESH_ORDER, CardType
from cardlib.harness.tracer import RETURNED, Step
from cardlib.values import Frozen, Hand, cards_in, hands_in


def first_loss(steps: Sequence[Step]) -> tuple[int, str] | None:
    """The step, and a sentence about it. A card is lost by a call that was handed it in a list,
    if at some step of that call no variable holds it any more, and none ever does again.
    """
    held = list(map(_held, steps))
    last_held = {card: at for at, cards in enumerate(held) for card in cards}
    starts = {step.call: step for step in steps if step.event == "call"}
    ends = {step.call: at for at, step in enumerate(steps)}
    dealt = _dealt(steps)
    losses: dict[int, list[CardType]] = {}
    for call, start in starts.items():
        lists = [value for value in start.variables.values() if not _is_one_card(value)]
        for card in (card for value in lists for card in cards_in(value)):
            at = last_held[id(card)] + 1
            if at <= ends[call] and id(card) not in dealt and card not in losses.get(at, ()):
                losses.setdefault(at, []).append(card)
    if losses:
        at = min(losses)
        return at, f"{_when(steps[at])}, {_are_lost(losses[at])}."
    return next(_overwritten_in_a_copy(steps, starts), None)


def _held(step: Step) -> set[int]:
    if step.elsewhere is None:  # for all that we know, a caller has every card
        return set(map(id, FRESH_ORDER))
    return _ids([*step.variables.values(), *step.elsewhere])


def _dealt(steps: Sequence[Step]) -> set[int]:
    """Cards that a function took out of a list to return. What becomes of them is no slip."""
    dealt = set()
    # Nor is it in code that pops cards and never puts one anywhere, or whose returns we missed.
    lines = "\n".join({step.source for step in steps})
    only_pops = not re.search(r"\.(append|insert|extend)\(|\] *=|\+=", lines)
    if ".pop(" in lines and (only_pops or any(step.left_out for step in steps)):
        return set(map(id, FRESH_ORDER))
    for step in steps:
        if step.event == "return" and _is_one_card(result := step.variables[RETURNED]):
            dealt |= _ids([result]) - _ids(v for v in step.variables.values() if v is not result)
    return dealt


def _overwritten_in_a_copy(
    steps: Sequence[Step], starts: dict[int, Step]
) -> Iterator[tuple[int, str]]:
    """A function may work on a copy of its list, and return that with one card in it twice."""
    for end in (step for step in steps if step.event == "return"):
        result = list(cards_in(end.variables[RETURNED]))
        if len(set(map(id, result))) == len(result):
            continue
        own = [(at, step) for at, step in enumerate(steps) if step.call == end.call]
        given = starts[end.call].variables
        missing = _ids(given.values()) - set(map(id, result))
        for (_, before), (at, after) in zip(own, own[1:-1], strict=False):
            kept = _ids(value for name, value in after.variables.items() if name not in given)
            for name, value in before.variables.items():
                gone = [c for c in cards_in(value) if id(c) in missing - kept]
                if gone and name not in given and not _is_one_card(value):
                    yield at, f"{_when(after)}, the {gone[0]} is lost from `{name}`."


def _ids(values: Iterable[Frozen]) -> set[int]:
    # Each card is one of the library's 52, and its id is much quicker to hash.
    hands = (hand for value in values for hand in hands_in(value))
    return set().union(*(map(id, hand.cards) for hand in hands))


def _is_one_card(value: Frozen) -> bool:
    return isinstance(value, Hand) and not value.is_list


def _when(step: Step) -> str:
    if step.left_out:
        return "By this step"
    if step.event == "return" and not step.source.startswith("return"):
        return f"When `{step.code.co_name}` ends"
    return f"After `{step.source}`"


def _are_lost(cards: list[CardType]) -> str:
    if len(cards) == 1:
        return f"the {cards[0]} is lost: no variable holds it"
    return f"the {cards[0]} and {len(cards) - 1} more are lost: no variable holds them"
