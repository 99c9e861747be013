"""Find the step of a trace at which a card is lost."""

from collections.abc import Iterable, Sequence

from cardlib.checks.hand_reader import FRESH_SLOTS
from cardlib.checks.replay.tracer import RETURNED, Step
from cardlib.checks.replay.values import Cards, Frozen, cards_in
from cardlib.deck import CardType


def first_loss(steps: Sequence[Step]) -> dict[int, CardType]:
    """Find the first step that loses a card, and return {its index: the card}, or else {}.

    A card is lost by a call that was handed it in a list, if at some step of that call no variable
    holds it any more, and none ever does again.
    """
    last_held: dict[int, int] = {}
    for at, step in enumerate(steps):
        last_held |= dict.fromkeys(_held(step), at)
    starts = {step.call: step for step in steps if step.event == "call"}
    ends = {step.call: at for at, step in enumerate(steps)}
    dealt = _dealt(steps)

    losses = {}
    for call, start in starts.items():
        lists = [value for value in start.variables.values() if not _is_one_card(value)]
        for card in cards_in(lists):
            at = last_held[id(card)] + 1
            if at <= ends[call] and id(card) not in dealt:
                losses[at] = card

    return dict(sorted(losses.items())[:1])


def _held(step: Step) -> set[int]:
    """Find the ids of the cards that some variable holds at this step."""
    if step.elsewhere is None:  # for all that we know, a caller has every card
        return set(FRESH_SLOTS)
    return _ids([*step.variables.values(), *step.elsewhere])


def _dealt(steps: Sequence[Step]) -> set[int]:
    """Find the ids of the cards that a function returned and kept nowhere else: they are dealt."""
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
