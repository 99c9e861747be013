"""Time a deal beside pydealer's, a full check, watch and each lesson, and count widgets."""

import gc
import re
import sys
import time
from functools import partial
from pathlib import Path
from timeit import timeit

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "notebooks" / "instructor"))

import ipywidgets
import pydealer
import record
from support.controls import slider
from support.kinds import WRONG
from support.programs import SOLVED, answers, edited, load, read

from cardlib import CardClass, deal_hands, sort_cards
from cardlib.checks import check
from cardlib.widgets import dealer, watch

HARD = """
def forgets(cards):
    return forgets(cards[1:] + cards[:1])
def counts(beside, turns):
    for turn in range(turns):
        last = turn
    return last
deals = [deal_hands(CardClass()) for _ in range(16)]
frame = cardlib.views.deal_frame(deals[0])
"""


def ours():
    deck = CardClass()
    deck.shuffle_card()
    return [sort_cards(hand) for hand in deal_hands(deck)]


def pydealers():
    # Its quickest way: 13 cards at a time, where we deal them one by one.
    deck = pydealer.Deck()
    deck.shuffle()
    hands = [deck.deal(13) for _ in range(4)]
    for hand in hands:
        hand.sort()
    return hands


def best(*functions, number, rounds):
    # They take turns, so that a slow spell of the machine falls on each alike.
    times = [[timeit(function, number=number) for function in functions] for _ in range(rounds)]
    return [min(column) / number for column in zip(*times, strict=True)]


def count_widgets():
    gc.collect()
    return sum(issubclass(type(thing), ipywidgets.Widget) for thing in gc.get_objects())


if __name__ == "__main__":
    mine, theirs = best(ours, pydealers, number=500, rounds=60)
    print(f"Deal: {mine * 1e6:.0f} µs, pydealer {theirs * 1e6:.0f} µs, {theirs / mine:.1f} times")

    solution = load(answers(SOLVED))
    assert check(solution).passed
    crowded = load(answers(SOLVED))
    crowded["tables"] = [crowded["deal_hands"](crowded["CardClass"]()) for _ in range(5_000)]
    alone, beside = best(lambda: check(solution), lambda: check(crowded), number=1, rounds=7)
    print(f"Full check: {alone:.2f} s; beside 5,000 dealt tables: {beside:.2f} s")
    del crowded

    for label, line in {
        "the deck": "print(self.cards)",
        "an f-string of it": "print(f'{self.cards}')",
    }.items():
        source = answers(SOLVED).replace(
            'unchanged.\n        """', f'unchanged.\n        """; {line}'
        )
        noisy = load(re.sub(r"(self.count (= 52|-= 1))", rf"\1; {line}", source))
        assert check(noisy).passed
        plain, loud = best(lambda: check(solution), partial(check, noisy), number=1, rounds=5)
        print(f"Every method prints {label}: {loud:.2f} s, {loud / plain:.1f} times")

    hard = load(answers(SOLVED) + HARD)
    deck, report = solution["CardClass"](), check(load(edited(*WRONG["copied one way"][-1])))
    for name, arguments in {
        "a shuffle": [deck.shuffle_card],
        "a deal": [solution["deal_hands"], deck],
        "a failed check": [report],
        "the whole program": [solution["main"]],
        "a recursion with no base case": [hard["forgets"], deck.cards[:13]],
        "5,000 steps beside 16 deals": [hard["counts"], hard["deals"], 2_500],
        "5,000 steps beside a DataFrame": [hard["counts"], hard["frame"], 2_500],
        "10 million steps": [hard["counts"], deck.cards, 5_000_000],
    }.items():
        [seconds] = best(partial(watch, *arguments), number=1, rounds=7)
        steps = slider(watch(*arguments)).max + 1
        print(f"watch opens on {name}, keeping {steps} steps: {seconds * 1000:.0f} ms")

    table = dealer()
    before = count_widgets()
    for seed in range(1_000):
        table.seed = seed
        assert len(table.hands) == 4
    print(f"Widgets: {before} before 1,000 re-deals, {count_widgets()} after")

    for path in sorted(record.NOTEBOOKS.glob("0*.ipynb")):
        notebook, start = read(path), time.perf_counter()
        record.run(notebook, path.parent)
        print(f"{path.stem}, with its kernel's start and stop: {time.perf_counter() - start:.1f} s")
