"""What a problem's check is written with."""

from types import SimpleNamespace
from typing import Any

from cardlib.checks.replay.values import Freezer, cards_in
from cardlib.deck import FRESH_ORDER, CardType
from cardlib.drawing import short_name
from cardlib.harness import Crash, Fault, Function, same

_BY_NAME = {short_name(card): card for card in FRESH_ORDER}
_SIGNS = str.maketrans("DCHS", "♦♣♥♠")
# While a check runs, this holds its guard.
RUNNING = SimpleNamespace(guard=None)


class Unmet(Fault):
    """What `expect` raises. The judge adds the call that it was about."""


class _ErrorName(str):
    """The name of an error, which keeps the error itself in case another one was expected."""

    error: Exception


def expect(got: Any, wanted: Any, sentence: str = "") -> None:
    """Fail unless the two are equal. `sentence` says what is wrong if they are not."""
    # A student's cards may have no `==`, so cards are compared as they look.
    frozen = Freezer().freeze(got)
    if same(got, wanted) or (cards_in([frozen]) and frozen == Freezer().freeze(wanted)):
        return
    if isinstance(got, _ErrorName):
        raise got.error
    raise Unmet(sentence, found=got, expected=wanted)


def error_from(function: Function, *arguments: Any) -> str:
    """Call a function, and return the name of the error that it raises, or "no error"."""
    try:
        function(*arguments)
    except Exception as error:
        name = _ErrorName(type(error.__cause__ if isinstance(error, Crash) else error).__name__)
        name.error = error
        return name
    return "no error"


def step(text: str, function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """Make a call that is timed, shown as `text` if it fails, and can be watched.

    A check's calls to the student's functions are steps already. Inside one, a call is only a call.
    """
    guard = RUNNING.guard
    if guard and guard.depth == 1:
        return guard.call(text, function, *arguments, **keywords)
    return function(*arguments, **keywords)


def one_card(name: str) -> CardType:
    """Make a card from a string such as "QS" or "10H"."""
    card = _BY_NAME.get(name.upper().translate(_SIGNS))
    if card is None:
        raise ValueError(f'there is no card called {name!r}: write it like "QS" or "10H"')
    return card


def hand_of(names: str) -> list[CardType]:
    """Make a list of cards from a string such as "QS 10H"."""
    return list(map(one_card, names.split()))
