"""Find the step of a trace at which a card is lost."""

import re
from collections.abc import Iterable, Sequence

from cardlib.checks.hand_reader import FRESH_SLOTS
from cardlib.checks.replay.tracer import RETURNED, Step
from cardlib.checks.replay.values import Cards, Frozen, cards_in, hands_in
from cardlib.deck import CardType


def first_loss(steps: Sequence[Step]) -> dict[int, str]:
    """The step, if any, with a sentence about it. A card is lost by a call that was handed it in a
    list, if at some step of that call no variable holds it any more, and none ever does again.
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
    return {at: f"{_when(steps[at])}, {_are_lost(losses[at])}." for at in sorted(losses)[:1]}


def _held(step: Step) -> set[int]:
    if step.elsewhere is None:  # for all that we know, a caller has every card
        return set(FRESH_SLOTS)
    return _ids([*step.variables.values(), *step.elsewhere])


def _dealt(steps: Sequence[Step]) -> set[int]:
    """Cards that a function took out of a list to return. What becomes of them is no slip."""
    dealt = set()
    # Nor is it in code that pops cards and never puts one anywhere, or whose returns we missed.
    lines = "\n".join({step.source for step in steps})
    only_pops = not re.search(r"\.(append|insert|extend)\(|\] *=|\+=", lines)
    if ".pop(" in lines and (only_pops or any(step.left_out for step in steps)):
        return set(FRESH_SLOTS)
    for step in steps:
        if step.event == "return" and _is_one_card(result := step.variables[RETURNED]):
            dealt |= _ids([result]) - _ids(v for v in step.variables.values() if v is not result)
    return dealt


def _ids(values: Iterable[Frozen]) -> set[int]:
    hands = (hand for value in values for hand in hands_in(value))
    return set().union(*(map(id, hand.cards) for hand in hands))


def _is_one_card(value: Frozen) -> bool:
    return isinstance(value, Cards) and not value.is_list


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
