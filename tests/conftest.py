import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

# `pytest -m quick` runs these files, which start no kernel and no browser.
QUICK = [
    "deck",
    "views",
    "drawing",
    "charts",
    "layout",
    "evidence",
    "any_rubric",
    "a_second_look",
    "messages",
    "dealer",
    "game",
    "saving",
    "roster",
    "lms_sheet",
    "words",
]
# These have few tests and take long. If they came last, the other workers would wait for them.
FIRST = ["browser", "nbgrader", "same_mark_as_on_screen", "guide", "released"]


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would start with the files that have most tests


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in FIRST)
    for item in items:
        if item.path.stem.removeprefix("test_") in QUICK:
            item.add_marker("quick")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for a kernel or a browser, so one more worker keeps every core busy."""
    return (os.cpu_count() or 1) + 1
