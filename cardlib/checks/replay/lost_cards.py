"""Find the step of a trace at which a card is lost."""

import re
from collections.abc import Iterable, Sequence

from cardlib.checks.hand_reader import FRESH_SLOTS
from cardlib.checks.replay.tracer import RETURNED, Step
from cardlib.checks.replay.values import Cards, Frozen, cards_in
from cardlib.deck import CardType


def first_loss(steps: Sequence[Step]) -> dict[int, str]:
    """Find the first step that loses a card, and return {its index: a sentence}, or else {}.

    A card is lost by a call that was handed it in a list, if at some step of that call no variable
    holds it any more, and none ever does again.
    """
    last_held: dict[int, int] = {}
    for at, step in enumerate(steps):
        last_held |= dict.fromkeys(_held(step), at)
    starts = {step.call: step for step in steps if step.event == "call"}
    ends = {step.call: at for at, step in enumerate(steps)}
    dealt = _dealt(steps)

    losses: dict[int, list[CardType]] = {}
    for call, start in starts.items():
        lists = [value for value in start.variables.values() if not _is_one_card(value)]
        for card in cards_in(lists):
            at = last_held[id(card)] + 1
            if at <= ends[call] and id(card) not in dealt and card not in losses.get(at, ()):
                losses.setdefault(at, []).append(card)

    if not losses:
        return {}
    first = min(losses)
    return {first: f"{_when(steps[first])}, {_are_lost(losses[first])}."}


def _held(step: Step) -> set[int]:
    """Find the ids of the cards that some variable holds at this step."""
    if step.elsewhere is None:  # for all that we know, a caller has every card
        return set(FRESH_SLOTS)
    return _ids([*step.variables.values(), *step.elsewhere])


def _dealt(steps: Sequence[Step]) -> set[int]:
    """Find the ids of the cards that were taken out of a list on purpose, and so are not lost."""
    # In code that pops cards and never puts one anywhere, or whose returns we missed, any may be.
    lines = "\n".join({step.source for step in steps})
    only_pops = not re.search(r"\.(append|insert|extend)\(|\] *=|\+=", lines)
    if ".pop(" in lines and (only_pops or any(step.left_out for step in steps)):
        return set(FRESH_SLOTS)

    # Otherwise, they are the cards that a function returned and kept nowhere else.
    dealt = set()
    for step in steps:
        if step.event == "return" and _is_one_card(step.variables[RETURNED]):
            result = step.variables[RETURNED]
            others = [value for value in step.variables.values() if value is not result]
            dealt |= _ids([result]) - _ids(others)
    return dealt


def _ids(values: Iterable[Frozen]) -> set[int]:
    return set(map(id, cards_in(values)))


def _is_one_card(value: Frozen) -> bool:
    return isinstance(value, Cards) and not value.is_list


def _when(step: Step) -> str:
    """Name a step, as the opening of a sentence."""
    if step.left_out:
        return "By this step"
    if step.event == "return" and not step.source.startswith("return"):
        return f"When `{step.code.co_name}` ends"
    return f"After `{step.source}`"


def _are_lost(cards: list[CardType]) -> str:
    if len(cards) == 1:
        return f"the {cards[0]} is lost: no variable holds it"
    return f"the {cards[0]} and {len(cards) - 1} more are lost: no variable holds them"
