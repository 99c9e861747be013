"""The live pictures. Each imports what it needs when it is made, since grading makes none."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from cardlib._describing import describe
from cardlib.deck import CardClass, checked_seed
from cardlib.widgets.steps import STEPS

if TYPE_CHECKING:
    from cardlib.widgets.live import Live, Stepper
    from cardlib.widgets.table import Dealer

__all__ = ["dealer", "play", "shuffle_tester", "stepper", "watch"]


def dealer(seed: int = 7, *, deck_class: type = CardClass) -> "Dealer":
    """Four hands that re-deal by seed. Read `.hands` and `.seed` from the result.

    `deck_class` may be your own. Then your `deal_hands`, `sort_cards` and `first_player` are used
    too, once they are written. While there is no deal to show, `.hands` is an empty list.
    """
    from cardlib.widgets.table import Dealer

    if not isinstance(deck_class, type):
        raise TypeError(f"deck_class is a class, without parentheses, not {describe(deck_class)}")
    return Dealer(seed, deck_class)


def play(play_game: Any, strategy: Any, seed: int = 7) -> "Live":
    """Play a game of your own `play_game` as Player 1. The other three use `strategy`."""
    from cardlib.widgets.game import Game

    return Game(play_game, strategy, seed)


def stepper(process: str, seed: int = 7) -> "Stepper":
    """Step through the library's "shuffle", "deal" or "sort"."""
    from cardlib.widgets.live import Stepper

    if process not in STEPS:
        raise ValueError(f"the stepper shows one of {', '.join(STEPS)}, not {process!r}")
    steps = list(STEPS[process](checked_seed(seed)))
    return Stepper(steps.__getitem__, len(steps))


def watch(function: Any, /, *arguments: Any, **keywords: Any) -> "Stepper":
    """Replay your own function or method line by line, on copies of the arguments.

    watch(report) replays the call that failed a check, and watch(report, part) one part's.
    """
    from cardlib.checks.replay.view import ReplayView
    from cardlib.widgets.live import Stepper

    replay = ReplayView(function, arguments, keywords)
    return Stepper(replay.frame, replay.length, replay.opening)


def shuffle_tester(shuffles: Mapping[str, Callable[..., Any]]) -> "Live":
    """A heatmap and a verdict for each named deck class, or function that shuffles a list."""
    from cardlib.widgets.tester import ShuffleTester

    if not (isinstance(shuffles, Mapping) and shuffles and all(map(callable, shuffles.values()))):
        raise TypeError('name each shuffle, as in shuffle_tester({"mine": my_shuffle})')
    return ShuffleTester(shuffles)
