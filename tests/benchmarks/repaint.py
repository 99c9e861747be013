"""Time a re-deal and a step of watch in real JupyterLab, up to the frame that shows the result."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

import nbformat
from support.lab import jupyterlab, run_all, show_cell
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


def time_steps(folder):
    sources = [answers(SOLVED), "watch(CardClass().shuffle_card)"]
    notebook = nbformat.read(SOLVED, as_version=4)
    notebook.cells = list(map(nbformat.v4.new_code_cell, sources))
    (folder / "lessons").mkdir()
    nbformat.write(notebook, folder / "lessons" / "watch.ipynb")
    with jupyterlab(folder, "watch.ipynb") as page:
        run_all(page)
        show_cell(page, 1)
        for _ in range(100):
            page.wait_for_timeout(200)
            yield page.get_by_role("button", name="Forward").evaluate(STEP)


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
    with TemporaryDirectory() as folder:
        times = sorted(time_steps(Path(folder)))
    print(f"A step of watch: median {median(times):.0f} ms, 95th of 100 {times[94]:.0f} ms")
