"""The dealer: four hands round a table, from the library's code or from a student's."""

import secrets
from typing import Any

import ipywidgets as widgets

from cardlib._markup import Picture, caption, element
from cardlib.deck import CardClass
from cardlib.drawing import table_picture
from cardlib.hands import seeded_hands, sort_cards
from cardlib.views import hand_frame
from cardlib.widgets.live import Live, box_seed, button, seed_box, step_button


class Dealer(Live):
    """A table and four DataFrames, dealt again whenever the seed or the order changes."""

    def __init__(self, seed: int, deck_class: type) -> None:
        self._deck_class = deck_class
        self.hands: list[list[Any]] = []
        self._seed = seed_box(seed)
        self._order = widgets.ToggleButtons(
            options=["As dealt", "Sorted"],
            value="Sorted",
            style={"button_width": "90px"},
            layout={"margin": "0 0 0 24px"},
        )
        buttons = [
            step_button("Previous", self._seed, -1),
            step_button("Next", self._seed, 1),
            button("Random", lambda _: setattr(self, "seed", secrets.randbelow(10_000))),
        ]
        super().__init__([self._seed, *buttons, self._order], [self._seed, self._order])

    @property
    def seed(self) -> int:
        return int(self._seed.value)

    @seed.setter
    def seed(self, seed: int) -> None:
        self._seed.value = box_seed(seed)

    def _draw(self) -> Picture:
        self.hands = []  # and so it stays, if a student's code fails
        is_sorted = self._order.value == "Sorted"
        if self._deck_class is CardClass:
            hands = [sort_cards(hand) if is_sorted else hand for hand in seeded_hands(self.seed)]
            remarks: list[str] = []
            table = table_picture(hands)
        else:
            from cardlib.checks.student_deal import student_deal

            hands, remarks, table = student_deal(self._deck_class, self.seed, is_sorted)

        self.hands = hands
        note = " ".join([f"Seed {self.seed}, {self._order.value.lower()}.", *remarks])
        return caption(note) + table + _frames(hands)


def _frames(hands: list[list[Any]]) -> Picture:
    """Each hand's DataFrame, side by side."""
    html = ""
    for player, hand in enumerate(hands, start=1):
        frame = hand_frame(hand).to_html(index=False)  # so that all four fit on a laptop
        html += element("centred", f"<b>Player {player}</b>{frame}")
    # The class gives the tables JupyterLab's own DataFrame look inside a widget.
    return Picture(f'<div class="jp-RenderedHTMLCommon">{element("frames", html)}</div>')
