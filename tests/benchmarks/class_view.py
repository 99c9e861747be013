"""Time the class view on copies of the solved lesson 04, and watch its memory.

Give it the path of another checkout, such as the last release's, to time that one's view too.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

import nbformat
import psutil
from support.lessons import lesson_copy
from support.programs import ROOT

RUN = "import nbclient, nbformat, sys; nbclient.execute(nbformat.read(sys.argv[1], 4))"


def time_the_view(checkout, students):
    """Seconds, and the peak memory in bytes of all its processes together."""
    with TemporaryDirectory() as scratch:
        (hand_ins := Path(scratch, "class")).mkdir()
        for number in range(1_000, 1_000 + students):
            path = hand_ins / f"student{number}_{number}_{number}_04_deal.ipynb"
            path.write_text(lesson_copy("04_deal"), "utf-8")
        folder = checkout / "notebooks" / "instructor"
        view = nbformat.read(folder / "class_progress.ipynb", as_version=4)
        for cell in view.cells:
            cell.source = cell.source.replace('hand_ins = ""', f"hand_ins = {str(hand_ins)!r}")
        view.cells.append(nbformat.v4.new_code_cell(f"assert len(progress) == {students}"))
        nbformat.write(view, Path(scratch, "view.ipynb"))

        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-c", RUN, Path(scratch, "view.ipynb")]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        runner = psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        while runner.poll() is None:
            with suppress(psutil.Error):
                processes = runner.children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in processes))
            time.sleep(0.1)
        assert runner.returncode == 0
        return time.perf_counter() - start, peak


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed library has its bytecode
    for checkout, students in [
        *((Path(each), 30) for each in sys.argv[1:]),
        (ROOT, 30),
        (ROOT, 120),
    ]:
        seconds, peak = time_the_view(checkout.resolve(), students)
        print(f"{checkout}, {students} students: {seconds:.0f} s, peak {peak / 1e6:.0f} MB")
