"""Run each submission in a process and a scratch folder of its own, and end it on time."""

import multiprocessing
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardlib.grading import job as limits
from cardlib.grading.job import Job, Outcome, Place
from cardlib.grading.submission import Cell

# A fork of a server that has already imported pandas and IPython starts in milliseconds.
# Windows has no fork, and macOS's system libraries do not survive one.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
INTERRUPTED = Outcome("interrupted", "Grading was stopped before this file was finished.")


class Supervisor:
    """Several threads may call run() at once. Setting `stop` ends them all."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            self._context.set_forkserver_preload(["cardlib.grading.child"])
        # Starting one process also reaps the others, which races with another thread's join().
        self._lock = threading.Lock()

    def run(self, cells: list[Cell], modules: dict[str, bytes]) -> Outcome:
        """`modules` are the student's other .py files, which the cells may import."""
        deadline = time.monotonic() + limits.SUBMISSION_SECONDS
        skipped: dict[Place, str] = {}
        while not self.stop.is_set():
            seconds = limits.LATER_STATEMENT_SECONDS if skipped else limits.STATEMENT_SECONDS
            with TemporaryDirectory(prefix="cardlib-", ignore_cleanup_errors=True) as folder:
                for name, content in modules.items():
                    with suppress(OSError):
                        Path(folder, name).write_bytes(content)
                job = Job(cells, folder, skipped, seconds, limits.SUBMISSION_SECONDS)
                outcome, place = self._try(job, deadline)
            if place is None:
                return INTERRUPTED if self.stop.is_set() and not outcome.results else outcome
            skipped[place] = outcome.reason
        return INTERRUPTED

    def _try(self, job: Job, deadline: float) -> tuple[Outcome, Place | None]:
        """The outcome and, if one statement is to blame for it, that statement's place."""
        receiver, sender = self._context.Pipe(duplex=False)
        process = self._context.Process(target=_enter, args=(job, sender), daemon=True)
        with receiver:
            with self._lock, sender:
                process.start()
            try:
                return self._listen(receiver, job, deadline)
            finally:
                with self._lock:
                    process.kill()
                    process.join()
                    process.close()

    def _listen(self, receiver: Any, job: Job, deadline: float) -> tuple[Outcome, Place | None]:
        place, since = None, time.monotonic()
        while not self.stop.is_set():
            if time.monotonic() > deadline:
                return Outcome("timeout", f"It was still running after {job.seconds:g} s."), None
            # The process stops its own loops. This is for one stuck inside a single operation.
            if place and time.monotonic() - since > 2 * job.statement_seconds + 2:
                return Outcome("timeout", "It ran for too long, so it was stopped."), place
            try:
                if not receiver.poll(0.05):
                    continue
                message = receiver.recv()
            except (EOFError, OSError):
                return Outcome("crashed", "It made Python itself stop."), place
            if isinstance(message, Outcome):
                return message, None
            if isinstance(message, str):
                return Outcome("timeout", message), place
            place, since = message, time.monotonic()
        return INTERRUPTED, None


def _enter(job: Job, parent: Any) -> None:
    from cardlib.grading import child  # only the child needs IPython and pandas

    child.run(job, parent)
