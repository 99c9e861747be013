"""Time a re-deal, a step of watch and a move in real JupyterLab, up to the frame that shows each."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

import nbformat
from support.lab import jupyterlab, run_all, show_cell
from support.problems import WHOLE_GAME
from support.programs import SOLVED, answers

# Every frame on the way is looked at: one with fewer than 52 cards is a flicker.
REDEAL = """async (box, seed) => {
    const output = box.closest(".jp-OutputArea"), start = performance.now();
    box.value = seed;
    box.dispatchEvent(new Event("change", {bubbles: true}));
    let flickers = 0;
    do {
        await new Promise(requestAnimationFrame);
        flickers += output.querySelectorAll("[title$=points]").length != 52;
    } while (!output.textContent.includes(`Seed ${seed},`));
    await new Promise(painted => setTimeout(painted));
    return [performance.now() - start, flickers];
}"""

STEP = """async button => {
    const picture = [...button.closest(".jp-OutputArea").querySelectorAll(".widget-html-content")].at(-1);
    const before = picture.innerHTML, start = performance.now();
    button.click();
    while (picture.innerHTML == before) await new Promise(requestAnimationFrame);
    await new Promise(painted => setTimeout(painted));
    return performance.now() - start;
}"""


MOVE = """async button => {
    const game = button.closest(".cardlib-game"), before = game.textContent, start = performance.now();
    button.click();
    while (game.textContent == before || button.checkVisibility()) await new Promise(requestAnimationFrame);
    await new Promise(painted => setTimeout(painted));
    return performance.now() - start;
}"""


def step(page, _):
    return page.get_by_role("button", name="Forward").evaluate(STEP)


def move(page, count):
    if count % 13 == 0:
        page.get_by_label("Seed").fill(str(count))
        page.get_by_label("Seed").press("Enter")
        page.wait_for_timeout(500)
    return page.locator("button[title$=points]:enabled").first.evaluate(MOVE)


def time_clicks(folder, sources, click):
    notebook = nbformat.read(SOLVED, as_version=4)
    notebook.cells = list(map(nbformat.v4.new_code_cell, sources))
    (folder / "lessons").mkdir()
    nbformat.write(notebook, folder / "lessons" / "watch.ipynb")
    with jupyterlab(folder, "watch.ipynb") as page:
        run_all(page)
        show_cell(page, 1)
        for count in range(100):
            page.wait_for_timeout(200)
            yield click(page, count)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, jupyterlab(Path(folder)) as page:
        run_all(page)
        show_cell(page, 1)
        runs = []
        for seed in range(100, 200):
            page.wait_for_timeout(200)
            runs.append(page.get_by_label("Seed").evaluate(REDEAL, seed))
    times, flickers = zip(*runs, strict=True)
    print(f"Repaint: median {median(times):.0f} ms, 95th of 100 {sorted(times)[94]:.0f} ms")
    print(f"Frames with cards missing: {sum(flickers)}")
    watching = [answers(SOLVED), "watch(CardClass().shuffle_card)"]
    for name, sources, click in [("A step of watch", watching, step), ("A move", WHOLE_GAME, move)]:
        with TemporaryDirectory() as folder:
            times = sorted(time_clicks(Path(folder), sources, click))
        print(f"{name}: median {median(times):.0f} ms, 95th of 100 {times[94]:.0f} ms")
