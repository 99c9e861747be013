"""Find the step of a trace at which what a judge found wrong first shows."""

from collections.abc import Sequence

from cardlib.checks.replay.tracer import RETURNED, Step, Tracer
from cardlib.checks.replay.values import Frozen, Group, cards_in


def first_stray(steps: Sequence[Step], wanted: Frozen) -> dict[int, str]:
    """Find where a card first joins a wrong hand, and return {the index: a sentence}, or {}."""
    result = steps[-1].variables.get(RETURNED)
    if not (isinstance(result, Group) and isinstance(wanted, Group)):
        return {}

    # The hands are in whichever variable is returned in the end.
    own = {at: step for at, step in enumerate(steps) if step.call == steps[-1].call}
    names = []
    for step in list(own.values())[-2:]:
        names += [name for name, value in step.variables.items() if value == result]

    for at, step in own.items():
        if stray := _stray(step.variables.get(names[0]), wanted):
            return {at: f"After `{step.source}`, {stray}."}
    return {}


def _stray(hands: Frozen | None, wanted: Group) -> str:
    """Name a card that is in one of these hands, and should not be. Empty if there is none."""
    members = hands.members if isinstance(hands, Group) else {}
    for (label, hand), right in zip(members.items(), wanted.members.values(), strict=False):
        for card in cards_in([hand]):
            if card not in cards_in([right]):
                return f"the {card} is in hand `{label}`, where it does not belong"
    return ""


def first_printing(tracer: Tracer, text: str) -> int | None:
    """Find the first step by which this text has been printed."""
    printed = ""
    for count, piece in enumerate(tracer.printed, start=1):
        printed += piece
        if text in printed:
            return next((at for at, step in enumerate(tracer.steps) if step.printed >= count), None)
    return None
