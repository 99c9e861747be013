"""Time a deal beside pydealer's, a full check, watch and each lesson, and count widgets."""

import gc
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
from kinds import WRONG
from programs import SOLVED, answers, edited, load, read

from cardlib import CardClass, deal_hands, sort_cards
from cardlib.checks import check
from cardlib.widgets import dealer, watch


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

    deck, report = solution["CardClass"](), check(load(edited(*WRONG["copied one way"][-1])))
    for name, arguments in {
        "a shuffle": [deck.shuffle_card],
        "a deal": [solution["deal_hands"], deck],
        "a failed check": [report],
        "the whole program": [solution["main"]],
    }.items():
        [seconds] = best(partial(watch, *arguments), number=1, rounds=7)
        steps = watch(*arguments)._slider.max + 1
        print(f"watch opens on {name}, of {steps} steps: {seconds * 1000:.0f} ms")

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
