"""A game in which a person is Player 1. It runs a student's own play_game, and knows no rules."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets

from cardlib._card_reader import face_of
from cardlib._markup import Picture, caption, element
from cardlib.drawing import draw_cards, fan, names_of, short_name
from cardlib.hands import sort_cards
from cardlib.harness import Guard
from cardlib.widgets.live import Live, button, seed_box

TRICKS = 13
_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


class Game(Live):
    """After each click, the whole game is played again from its seed, with the moves so far."""

    def __init__(self, play_game: Any, strategy: Any, seed: int) -> None:
        self._play_game = play_game
        self._strategy = strategy
        self._moves: list[str] = []
        self._seed = seed_box(seed)
        self._seed.observe(lambda _: self._moves.clear(), "value")
        self._buttons = [button("", self._move) for _ in range(TRICKS)]
        self._back = button("Take back", self._take_back)
        super().__init__([self._seed, self._back], [self._seed])
        self.children += widgets.HBox(self._buttons), widgets.HTML(_STYLE)
        self.add_class("cardlib-game")

    def _move(self, clicked: Any) -> None:
        if clicked.disabled:  # the second click of a double click
            return
        self._moves.append(clicked.description)
        self._repaint()
        # That card has gone, so a keyboard moves on to the first legal one, or to Take back.
        min([*self._buttons, self._back], key=lambda each: each.disabled).send({"do": "focus"})

    def _take_back(self, _: object) -> None:
        del self._moves[-1:]
        self._repaint()

    def _play(self, player_1: Any) -> Any:
        """Play a whole game with this strategy for Player 1, and return its records."""
        with Guard().on() as guard:
            guard.protect(self._play_game, self._strategy)
            strategies = [player_1] + [self._strategy] * 3
            return guard.call("play_game", self._play_game, self._seed.value, strategies)

    def _draw(self) -> Picture:
        moves = iter(self._moves)
        # For each of the person's turns: the legal cards by their names, and the trick so far.
        turns = []
        played = []

        def person(legal: Any, trick: Any, _: object) -> Any:
            """Make the next move again. After the last one, any card will do."""
            by_name = {short_name(face_of(card)): card for card in legal}
            turns.append((by_name, list(trick)))
            card = by_name.get(next(moves, ""), legal[0])
            played.append(face_of(card))
            return card

        game = self._play(person)
        if not game or len(played) != TRICKS:
            raise ValueError("`play_game` must ask Player 1 for 13 cards, and return the records.")

        done = len(self._moves)
        legal, trick = turns[done] if done < TRICKS else ({}, [])
        hand = sort_cards(played[done:])
        for each, card in zip(self._buttons, sort_cards(played), strict=True):
            each.description = short_name(card)
            each.tooltip = f"{card}: {card.points} points"
            each.disabled = each.description not in legal
            each.layout.display = None if card in hand else "none"

        if done < TRICKS:
            sentence = f"Trick {done + 1} of 13. Player {game[done]['leader']} leads. You play now."
        else:
            scores = _scores(game)
            winners = [f"Player {n}" for n in scores if scores[n] == min(scores.values())]
            own = _scores(self._play(self._strategy))[1]
            sentence = f"The game is won by {' and '.join(winners)}. You scored {scores[1]}. "
            sentence += f"In your seat, your strategy scores {own}. Did you beat your own program?"
        return caption(sentence) + _table(game[:done], trick, hand)


def _scores(records: Any) -> dict[int, int]:
    """Add up the points that each player has taken."""
    scores = dict.fromkeys(range(1, 5), 0)
    for record in records:
        scores[record["winner"]] += record["points"]
    return scores


def _table(records: Any, trick: list[Any], hand: list[Any]) -> Picture:
    """Draw the table at Player 1's turn, after the tricks that have these records."""
    table = Picture()
    for player, score in _scores(records).items():
        # Player 4 played the latest card of the trick, and Player 3 the one before it.
        cards = trick[::-1][4 - player : 5 - player]
        plate = element("plate", f"<b>Player {player}</b><br>{score} points")
        backs = element("backs", element("back") * (len(hand) - len(cards)))
        html = element("holder", plate + backs) + element("spot", fan(cards))
        text = f"Player {player} has {score} points. {names_of(cards)}"
        table += Picture(html, text).inside(f"chair chair-{player}")
    for last in records[-1:]:
        said = f"Player {last['winner']} took trick {len(records)}: {last['points']} points."
        table += (caption(said) + draw_cards(last["cards"])).inside("last-trick")
    return (table + draw_cards(hand).inside("still-hand")).inside("felt game")
