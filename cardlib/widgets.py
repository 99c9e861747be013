"""The live pictures: a dealer, a stepper and a shuffle tester."""

import secrets
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets

from cardlib.charts import draw_heatmap
from cardlib.deck import CardClass, checked_seed
from cardlib.drawing import Picture, caption, draw_table
from cardlib.fairness import dealt_cards, measure
from cardlib.hands import PLAYERS, sort_cards
from cardlib.learner.cards import identify, points_of
from cardlib.learner.decks import new_deck, takes_seed, use
from cardlib.learner.faults import Fault, NotACard, NotStarted, describe
from cardlib.learner.snapshot import on_trial
from cardlib.steps import STEPS, seeded_hands
from cardlib.views import hand_frame

__all__ = ["dealer", "shuffle_tester", "stepper"]

# A browser's number box silently rounds anything much longer.
LARGEST_SEED = 999_999_999_999_999


class _Live(widgets.VBox):
    """Controls above one picture. The picture is also what a saved notebook shows."""

    def __init__(self, controls: list[Any], watched: list[Any]) -> None:
        self._canvas = widgets.HTML()
        bar = widgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})
        super().__init__([bar, self._canvas])
        for control in watched:
            control.observe(self._repaint, "value")
        self._repaint()

    def _draw(self) -> Picture:
        raise NotImplementedError

    def _repaint(self, _change: object = None) -> None:
        # Jupyter hides an error raised in a callback, so it goes where the picture would be.
        try:
            self._picture = self._draw()
        except Exception as error:
            self._picture = _explain(error)
        self._canvas.value = self._picture.html

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"text/html": self._picture.html, "text/plain": self._picture.text}
        return {**super()._repr_mimebundle_(**options), **still}


class _Dealer(_Live):
    def __init__(self, seed: int, deck_class: type) -> None:
        self._deck_class = deck_class
        self.hands: list[list[Any]] = []
        self._seed = widgets.BoundedIntText(
            _box_seed(seed),
            max=LARGEST_SEED,
            description="Seed",
            style={"description_width": "initial"},
            layout={"width": "190px"},
        )
        self._order = widgets.ToggleButtons(
            options=["As dealt", "Sorted"],
            value="Sorted",
            style={"button_width": "90px"},
            layout={"margin": "0 0 0 24px"},
        )
        buttons = [
            self._button("Previous", lambda: max(self.seed - 1, 0)),
            self._button("Next", lambda: min(self.seed + 1, LARGEST_SEED)),
            self._button("Random", lambda: secrets.randbelow(10_000)),
        ]
        super().__init__([self._seed, *buttons, self._order], [self._seed, self._order])

    @property
    def seed(self) -> int:
        return int(self._seed.value)

    @seed.setter
    def seed(self, seed: int) -> None:
        self._seed.value = _box_seed(seed)

    def _button(self, label: str, choose_seed: Callable[[], int]) -> Any:
        button = widgets.Button(description=label, layout={"width": "90px"})
        button.on_click(lambda _: setattr(self, "seed", choose_seed()))
        return button

    def _draw(self) -> Picture:
        self.hands = []
        note = f"Seed {self.seed}, {self._order.value.lower()}."
        if self._deck_class is CardClass:
            hands = seeded_hands(self.seed)
        else:
            hands = _learner_hands(self._deck_class, self.seed)
            if _faces(hands) != _faces(_learner_hands(self._deck_class, self.seed)):
                note = "Your shuffle has randomness of its own, so a seed will not repeat a deal."
        if self._order.value == "Sorted":
            by_face = {identify(card): card for hand in hands for card in hand}
            hands = [[by_face[face] for face in sort_cards(hand)] for hand in _faces(hands)]
        self.hands = hands
        return caption(note) + draw_table(hands) + _frames(hands)


class _Stepper(_Live):
    def __init__(self, process: str, seed: int) -> None:
        self._steps = list(STEPS[process](seed))
        last = len(self._steps) - 1
        self._slider = widgets.IntSlider(max=last, description="Step", layout={"width": "480px"})
        play = widgets.Play(max=last, interval=1200, show_repeat=False)
        widgets.jslink((play, "value"), (self._slider, "value"))
        super().__init__([play, self._slider], [self._slider])

    def _draw(self) -> Picture:
        step = self._steps[int(self._slider.value)]
        return caption(step.sentence) + step.picture


class _ShuffleTester(_Live):
    def __init__(self, shuffles: Mapping[str, Callable[..., Any]]) -> None:
        self._shuffles = dict(shuffles)
        self._choice = widgets.Dropdown(options=list(shuffles), description="Shuffle")
        self._trials = widgets.Dropdown(
            options=[(f"{trials:,}", trials) for trials in (500, 5_000, 20_000)],
            value=5_000,
            description="Times",
            layout={"width": "190px"},
        )
        super().__init__([self._choice, self._trials], [self._choice, self._trials])

    def _draw(self) -> Picture:
        return draw_heatmap(measure(self._shuffles[self._choice.value], self._trials.value))


def dealer(seed: int = 7, *, deck_class: type = CardClass) -> _Dealer:
    """Four hands that re-deal by seed. Read `.hands` and `.seed` from the result.

    `deck_class` may be your own. While it cannot deal, `.hands` is an empty list.
    """
    if not isinstance(deck_class, type):
        raise TypeError(f"deck_class is a class, without (), not {describe(deck_class)}")
    return _Dealer(seed, deck_class)


def stepper(process: str, seed: int = 7) -> _Stepper:
    """Step through the library's "shuffle", "deal" or "sort"."""
    if process not in STEPS:
        raise ValueError(f"the stepper shows one of {', '.join(STEPS)}, not {process!r}")
    return _Stepper(process, checked_seed(seed))


def shuffle_tester(shuffles: Mapping[str, Callable[..., Any]]) -> _ShuffleTester:
    """A heatmap and a verdict for each named deck class, or function that shuffles a list."""
    if not (isinstance(shuffles, Mapping) and shuffles and all(map(callable, shuffles.values()))):
        raise TypeError('name each shuffle, as in shuffle_tester({"mine": my_shuffle})')
    return _ShuffleTester(shuffles)


def _box_seed(seed: int) -> int:
    if checked_seed(seed) > LARGEST_SEED:
        raise ValueError(f"the dealer's seed can be at most {LARGEST_SEED:,}")
    return int(seed)


def _learner_hands(deck_class: type, seed: int) -> list[list[Any]]:
    with on_trial(deck_class, seed) as guard:
        deck = new_deck(guard, deck_class)
        use(guard, deck, "shuffle_card", **({"seed": seed} if takes_seed(deck) else {}))
        cards = dealt_cards(guard, deck, "a shuffled")
        try:
            guard.call("points", lambda: [points_of(card) for card in cards])
        except Fault as fault:
            if isinstance(fault.__cause__, NotACard):
                raise Fault(f"The deck dealt {fault.__cause__}.") from None
            raise
    return [cards[seat::PLAYERS] for seat in range(PLAYERS)]


def _faces(hands: list[list[Any]]) -> list[list[Any]]:
    return [[identify(card) for card in hand] for hand in hands]


def _frames(hands: list[list[Any]]) -> Picture:
    tables = "".join(
        f'<div style="text-align:center"><b>Player {player}</b>{hand_frame(hand).to_html()}</div>'
        for player, hand in enumerate(hands, start=1)
    )
    style = "display:flex;flex-wrap:wrap;justify-content:space-around;max-width:940px;"
    style += "padding:10px 0 0;line-height:1.1"
    # The class gives the tables JupyterLab's own DataFrame look inside a widget.
    return Picture(f'<div class="jp-RenderedHTMLCommon" style="{style}">{tables}</div>', "")


def _explain(error: Exception) -> Picture:
    heading = "Not started." if isinstance(error, NotStarted) else "Nothing to show yet."
    said = caption(f"{heading} {error}")
    for line in error.lines if isinstance(error, Fault) else []:
        said += Picture(f"<div><code>{escape(line)}</code></div>", line)
    said += caption("When you have changed your code, run its cell and then this one again.")
    style = "border-left:4px solid #888;padding:2px 12px"
    return Picture(f'<div style="{style}">{said.html}</div>', said.text)
