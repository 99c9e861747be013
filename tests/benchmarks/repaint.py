"""Time a re-deal in real JupyterLab, from a new seed to the frame that shows its cards."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from lab import jupyterlab, run_all, show_cell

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
