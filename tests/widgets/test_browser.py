"""The pictures in real JupyterLab and Notebook 7."""

import os
import re

import nbformat
import pytest
from playwright.sync_api import expect
from support.lab import CHROMIUM, jupyterlab, reopen, run_all, save, show_cell
from support.problems import WHOLE_GAME

from cardlib import sort_cards
from cardlib.hands import seeded_hands

pytestmark = pytest.mark.skipif(
    not CHROMIUM and "CI" not in os.environ, reason="Chromium is not installed"
)


SETUP = """from ipywidgets import interact
from enum import Enum
from cardlib.charts import draw_bars
from cardlib.checks import Lesson
from cardlib.deck import FRESH_ORDER
from cardlib.drawing import draw_cards
from cardlib.views import hand_frame
from cardlib.widgets import dealer, shuffle_tester, stepper, watch
class CardSuitType(Enum):
    DIAMOND, CLUB, HEART, SPADE = 1, 2, 3, 4
def cut(cards):
    cards[:] = cards[9:] + cards[:9]
def points_table(seed):
    return hand_frame(FRESH_ORDER[seed % 52 :][:2])
def points_for(suit, value):
    return 0"""
PICTURES = [
    "dealer(7)",
    "stepper('deal')",
    "stepper('shuffle')",
    "stepper('sort')",
    "display(*[draw_cards(FRESH_ORDER[-size:], [2]) for size in (13, 26, 52)])",
    "watch(cut, list(FRESH_ORDER))",
    "shuffle_tester({'cut': cut})",
    "draw_bars({'A label that is as long as a title': 1234.5, 'Half': 617.25}, 'Bars')",
    "Lesson(globals()).check('points_for')",
    "slider = interact(points_table, seed=(0, 100))",
]
# Each piece of text that is cut off, lies on another, or lies under a later card.
UNREADABLE = """output => {
    const edge = output.getBoundingClientRect(), faults = [], seen = [];
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 6;
    const cards = [...output.querySelectorAll("img[title$=points]")];
    const texts = document.createTreeWalker(output, NodeFilter.SHOW_TEXT);
    for (let text; text = texts.nextNode();) {
        if (!text.data.trim() || !text.parentElement.checkVisibility({opacityProperty: true})) continue;
        const range = new Range();
        range.selectNode(text);
        const own = text.parentElement.closest("[inert]")?.nextSibling;
        const covers = cards.slice(cards.indexOf(own) + 1).map(card => card.getBoundingClientRect());
        for (const box of range.getClientRects()) {
            const is_cut = box.left < edge.left - 1 || box.right > edge.right + 1;
            if (is_cut || [...seen, ...covers].some(other => meet(box, other))) faults.push(text.data);
            seen.push(box);
        }
    }
    return faults;
}"""


def names(seed):
    one, two, three, four = map(sort_cards, seeded_hands(seed))
    return [f"{card}: {card.points} points" for card in one + two + three + four]


def heard(page):
    """The names in the browser's own accessibility tree, in reading order."""
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    nodes = {node["nodeId"]: node for node in tree}

    def read(node):
        if not node["ignored"] and node["role"]["value"] != "InlineTextBox":
            yield node.get("name", {}).get("value", "")
        for child in node.get("childIds", []):
            if child in nodes:
                yield from read(nodes[child])

    return list(read(tree[0]))


def assert_cards_are_heard_once(page, seed):
    words = heard(page)
    assert [word for word in words if word.endswith(" points") and ": " in word] == names(seed)
    assert not {"K", "Q", "♥\ufe0e"} & set(words)


def output_of(page, source):
    show_cell(page, PICTURES.index(source) + 1)
    return page.locator(".jp-CodeCell", has_text=source).locator(".jp-OutputArea").first


def assert_all_can_be_read(page, widths):
    for width in widths:
        page.set_viewport_size({"width": width, "height": 1400})
        for source in PICTURES:
            outputs = output_of(page, source).locator(".jp-OutputArea-output")
            expect(outputs.first).to_contain_text(re.compile(r"\w"), timeout=60_000)
            for output in outputs.all():
                assert output.evaluate(UNREADABLE) == [], (width, source)


def test_a_newcomer_sees_cards_runs_all_and_deals_by_seed(tmp_path):
    assert CHROMIUM, "the browser test may not be skipped in CI"
    with jupyterlab(tmp_path) as page:
        expect(page.locator("[title$=points]").first).to_be_visible(timeout=60_000)
        run_all(page)
        show_cell(page, 1)
        status = page.locator(".jp-OutputArea [role=status]").first.element_handle()
        page.get_by_label("Seed").fill("42")
        page.get_by_label("Seed").press("Enter")
        page.wait_for_function("region => region.textContent == 'Seed 42, sorted.'", arg=status)
        assert status.evaluate("region => region.isConnected")
        assert_cards_are_heard_once(page, 42)
        expect(page.get_by_text("This is a saved picture")).to_have_count(0)
        expect(page.get_by_text("Jupyter news")).to_have_count(0)
        assert not list(tmp_path.rglob("notification.jupyterlab-settings"))

        page.evaluate(
            "jupyterapp.commands.execute('docmanager:open', {path: '03_shuffle.ipynb'}).then(() => null)"
        )
        watch_a_card_get_lost(page)


def test_pictures_can_be_read_in_a_narrow_window_and_at_every_sitting(tmp_path):
    path = tmp_path / "lessons" / "pictures.ipynb"
    path.parent.mkdir()
    notebook = nbformat.v4.new_notebook()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    notebook.cells = list(map(nbformat.v4.new_code_cell, [SETUP, *PICTURES]))
    nbformat.write(notebook, path)

    def assert_pictures_are_kept():
        expect(output_of(page, PICTURES[0]).get_by_role("img")).to_have_count(52)
        expect(output_of(page, PICTURES[-1])).to_contain_text("To get it back, run the cell")
        assert not re.search(r"Error displaying|interactive\(", page.inner_text(".jp-Notebook"))

    with jupyterlab(tmp_path, path.name, command=["jupyterlab"]) as page:
        run_all(page)
        table = output_of(page, "dealer(7)")
        seats = [
            table.get_by_text(f"Player {n}", exact=True).first.bounding_box() for n in (1, 2, 3, 4)
        ]
        top, right, bottom, left = seats
        assert top["y"] < left["y"] == right["y"] < bottom["y"]
        assert left["x"] < top["x"] == bottom["x"] < right["x"]
        assert_the_page_stays_still(table, "Seed", "Seed {},", [1, 2, 42])
        assert_the_page_stays_still(
            output_of(page, "stepper('deal')"), "Step", "Card {}.", [1, 27, 52]
        )
        assert_all_can_be_read(page, [1280, 1024, 768])
        seats = [table.get_by_text(f"Player {n}", exact=True).first for n in (1, 2, 3, 4)]
        output_of(page, "dealer(7)")
        heights = [seat.bounding_box()["y"] for seat in seats]
        assert heights == sorted(set(heights))
        save(page)

        # After this change the notebook is not trusted, as on another computer.
        path.write_text(
            path.read_text("utf-8").replace("import interact", "import  interact"), "utf-8"
        )
        reopen(page, f"lab/tree/{path.name}")
        assert_pictures_are_kept()
        assert_all_can_be_read(page, [768])
        save(page)  # without running

        reopen(page, f"notebooks/{path.name}")  # Notebook 7
        assert_pictures_are_kept()
        output_of(page, PICTURES[0])
        words = heard(page)
        assert [word for word in words if word in names(7)][:52] == names(7)
        assert not {"K", "Q"} & set(words)


def test_a_game_is_played_with_the_mouse_and_then_the_keyboard(tmp_path):
    (tmp_path / "lessons").mkdir()
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, WHOLE_GAME)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "lessons" / "game.ipynb")
    with jupyterlab(tmp_path, "game.ipynb") as page:
        page.set_viewport_size({"width": 768, "height": 1000})
        run_all(page)
        show_cell(page, 1)
        game = page.locator(".cardlib-game")
        legal = game.get_by_role("button", name=re.compile(r"^\w+[♦♣♥♠]$"), disabled=False)
        legal.first.click()
        for trick in range(2, 14):
            expect(game.get_by_role("status")).to_contain_text(f"Trick {trick} of")
            expect(legal.first).to_be_focused()
            assert game.evaluate(UNREADABLE) == []
            page.keyboard.press("Enter")
        expect(game.get_by_role("status")).to_contain_text("won by Player")
        expect(game.get_by_role("button", name="Take back")).to_be_focused()


def assert_the_page_stays_still(output, label, sentence, numbers):
    box = output.get_by_role("spinbutton", name=label)
    box.wait_for()
    height = output.bounding_box()["height"]
    for number in numbers:
        box.fill(str(number))
        box.press("Enter")
        expect(output.get_by_role("status")).to_contain_text(
            sentence.format(number), timeout=60_000
        )
        assert output.bounding_box()["height"] == height


def watch_a_card_get_lost(page):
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
