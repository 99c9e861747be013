"""The dealer: four hands round a table, from the library's code or from a student's."""

import secrets
from typing import Any

import ipywidgets as widgets

from cardlib.deck import CardClass, checked_seed
from cardlib.drawing import table_picture
from cardlib.fairness import dealt_cards
from cardlib.harness.calls import describe, same
from cardlib.harness.findings import Fault
from cardlib.harness.guard import Guard
from cardlib.harness.markup import Picture, caption
from cardlib.harness.origin import is_learner_function, is_stub
from cardlib.learner.any_card import difference, identify, identify_all, points_of
from cardlib.learner.any_deck import (
    as_hands,
    in_turn,
    new_deck,
    shuffle_deck,
    spellings,
    takes_seed,
)
from cardlib.rules import COURSE_VARIABLE, Rules
from cardlib.steps import seeded_hands
from cardlib.views import hand_frame
from cardlib.widgets.live import Live, button

# A browser's number box silently rounds anything much longer.
LARGEST_SEED = 999_999_999_999_999
_ROUTINES = ("deal_hands", "sort_cards", "first_player")


class Dealer(Live):
    def __init__(self, seed: int, deck_class: type) -> None:
        self._deck_class = deck_class
        self.hands: list[list[Any]] = []
        # The notebook that the class was written in has the routines and the house rules.
        methods = filter(is_learner_function, vars(deck_class).values())
        self._home: dict[str, Any] = next((method.__globals__ for method in methods), {})
        self._rules = Rules.read(self._home.get(COURSE_VARIABLE, {}).get("rules", {}))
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
            button("Previous", lambda: setattr(self, "seed", max(self.seed - 1, 0))),
            button("Next", lambda: setattr(self, "seed", min(self.seed + 1, LARGEST_SEED))),
            button("Random", lambda: setattr(self, "seed", secrets.randbelow(10_000))),
        ]
        super().__init__([self._seed, *buttons, self._order], [self._seed, self._order], self._draw)

    @property
    def seed(self) -> int:
        return int(self._seed.value)

    @seed.setter
    def seed(self, seed: int) -> None:
        self._seed.value = _box_seed(seed)

    def _draw(self) -> Picture:
        self.hands = []
        note = f"Seed {self.seed}, {self._order.value.lower()}."
        if self._deck_class is CardClass:
            hands, centre = [self._sorted(hand) for hand in seeded_hands(self.seed)], ""
        else:
            hands, centre = self._learners_deal()
        if used := [f"`{name}`" for name in _ROUTINES if self._routine(name)]:
            note += f" This uses your {', '.join(used)}."
        if stubs := [f"`{name}`" for name in _ROUTINES if is_stub(self._home.get(name))]:
            note += f" Until you write {', '.join(stubs)}, the table does that work for you."
        if wrong := difference(identify(card) for hand in hands for card in hand):
            note += f" These are not the 52 cards. {wrong}"
        self.hands = hands
        return caption(note) + table_picture(hands, centre, lead=self._rules.lead) + _frames(hands)

    def _routine(self, name: str) -> Any:
        found = [self._home.get(key) for key in spellings(name)]
        return next((f for f in found if is_learner_function(f) and not is_stub(f)), None)

    def _learners_deal(self) -> tuple[list[list[Any]], str]:
        """The hands, and what stands in the middle of the table, if not who leads."""
        with Guard(seed=self.seed).on() as guard:
            deal_hands, sort_cards, first_player = map(self._routine, _ROUTINES)
            guard.protect(self._deck_class, deal_hands, sort_cards, first_player)
            deck = new_deck(guard, self._deck_class)
            shuffle_deck(guard, deck, **({"seed": self.seed} if takes_seed(deck) else {}))
            if deal_hands:
                table = guard.call("deal_hands", deal_hands, deck)
            else:
                table = in_turn(dealt_cards(guard, deck, "a shuffled"))
            if (hands := as_hands(table)) is None:
                raise Fault(f"`deal_hands` returned {describe(table)}, not a list of four hands.")
            hands = [_checked(guard, hand, "deal_hands") for hand in hands]
            centre = ""
            if first_player:
                said, lead = guard.call("first_player", first_player, table), self._rules.lead
                holders = [n for n, hand in enumerate(hands, 1) if lead in map(identify, hand)]
                if not any(same(said, holder) for holder in holders):
                    centre = f"Your first_player says {describe(said).strip('`')}."
            if sort_cards and self._order.value == "Sorted":
                return [_sorted_by(guard, sort_cards, hand) for hand in hands], centre
            return [self._sorted(hand) for hand in hands], centre

    def _sorted(self, hand: list[Any]) -> list[Any]:
        return self._rules.sort(hand) if self._order.value == "Sorted" else hand


def _box_seed(seed: int) -> int:
    if checked_seed(seed) > LARGEST_SEED:
        raise ValueError(f"the dealer's seed can be at most {LARGEST_SEED:,}")
    return int(seed)


def _sorted_by(guard: Guard, sort_cards: Any, hand: list[Any]) -> list[Any]:
    returned = guard.call("sort_cards", sort_cards, hand)
    return _checked(guard, hand if returned is None else returned, "sort_cards")


def _checked(guard: Guard, hand: Any, source: str) -> list[Any]:
    cards: list[Any] = guard.call(source, list, hand)
    identify_all(cards, f"`{source}` gave a hand with")
    guard.call("points", lambda: [points_of(card) for card in cards])
    return cards


def _frames(hands: list[list[Any]]) -> Picture:
    tables = "".join(
        f'<div style="text-align:center"><b>Player {player}</b>'
        f"{hand_frame(hand).to_html(index=False)}</div>"  # so that all four fit on a laptop
        for player, hand in enumerate(hands, start=1)
    )
    style = "display:flex;flex-wrap:wrap;justify-content:space-around;max-width:940px;"
    style += "padding:10px 0 0;line-height:1.1"
    # The class gives the tables JupyterLab's own DataFrame look inside a widget.
    return Picture(f'<div class="jp-RenderedHTMLCommon" style="{style}">{tables}</div>', "")
