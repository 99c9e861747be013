import os

import pytest
from playwright.sync_api import expect
from support.lab import CHROMIUM, jupyterlab, run_all, show_cell

from cardlib import sort_cards
from cardlib.hands import seeded_hands

pytestmark = pytest.mark.skipif(
    not CHROMIUM and "CI" not in os.environ, reason="Chromium is not installed"
)


def test_a_newcomer_sees_cards_runs_all_and_deals_by_seed(tmp_path):
    def titles(seed):
        one, two, three, four = map(sort_cards, seeded_hands(seed))
        return [f"{card}: {card.points} points" for card in one + four + two + three]

    assert CHROMIUM, "the browser test may not be skipped in CI"
    with jupyterlab(tmp_path) as page:
        cards = page.locator(".jp-OutputArea [title$=points]")
        expect(cards.first).to_be_visible(timeout=60_000)
        assert cards.evaluate_all("cards => cards.map(card => card.title)") == titles(7)
        assert "Error displaying" not in page.inner_text(".jp-Notebook")

        run_all(page)
        show_cell(page, 1)
        page.get_by_label("Seed").fill("42")
        page.get_by_label("Seed").press("Enter")
        expect(page.get_by_text("Player 3 has the 2 of Clubs")).to_be_visible(timeout=60_000)
        assert cards.evaluate_all("cards => cards.map(card => card.title)") == titles(42)
        # Nothing is cut off on a laptop.
        edge = page.locator(".jp-OutputArea-output").first.bounding_box()
        right = max(cards.evaluate_all("cards => cards.map(c => c.getBoundingClientRect().right)"))
        assert right < edge["x"] + edge["width"]
        expect(page.get_by_text("This is a saved picture").first).to_be_hidden()
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")

    with jupyterlab(tmp_path) as page:  # a new server, with no kernel behind the widgets
        expect(page.get_by_text("Player 3 has the 2 of Clubs")).to_be_visible(timeout=60_000)
        expect(page.get_by_text("choose Run > Run All Cells").first).to_be_visible()
        assert "Error displaying" not in page.inner_text(".jp-Notebook")


def test_a_student_watches_a_card_get_lost(tmp_path):
    with jupyterlab(tmp_path, "03_shuffle.ipynb") as page:
        run_all(page)
        show_cell(page, 6)
        output = page.locator(".jp-CodeCell", has_text="watch(swap_ends").locator(".jp-OutputArea")
        expect(output).to_contain_text("the 2 of Spades is lost", timeout=60_000)
        expect(output.get_by_title("2 of Spades")).to_have_count(0)
        output.get_by_role("button", name="Back").click()
        expect(output.get_by_title("2 of Spades")).to_have_count(1, timeout=60_000)
        expect(output.get_by_role("spinbutton", name="Step")).to_have_value("0")
        output.get_by_role("button", name="Play").click()
        expect(output).to_contain_text("swap_ends returns None", timeout=60_000)
