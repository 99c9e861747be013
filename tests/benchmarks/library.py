"""Time a deal beside pydealer's, a full check and each lesson, and count widgets."""

import gc
import sys
import time
from pathlib import Path
from timeit import timeit

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "notebooks" / "instructor"))

import ipywidgets
import pydealer
import record
from programs import SOLVED, answers, load, read

from cardlib import CardClass, deal_hands, sort_cards
from cardlib.checks import check
from cardlib.widgets import dealer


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
    [seconds] = best(lambda: check(solution), number=1, rounds=7)
    print(f"Full check: {seconds:.2f} s")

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
