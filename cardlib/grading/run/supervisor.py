"""Run each submission in a process and a scratch folder of its own, and end it on time."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
import psutil

from cardlib.grading.download.submission import Submission
from cardlib.grading.run.job import (
    ENDINGS,
    FINISHED,
    INTERRUPTED,
    LATER_STATEMENT_SECONDS,
    STATEMENT_SECONDS,
    SUBMISSION_SECONDS,
    Job,
    Outcome,
)
from cardlib.harness import TICK, Allowance, AssignmentSpec

# A fork of a server that has already imported IPython starts in milliseconds.
# Windows has no fork, and macOS's system libraries do not survive one.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
# Each child would otherwise import these for itself. The server passes over one that is missing.
_IMPORTED_LATE = ["IPython.core.application", "IPython.core.oinspect", "importlib.readers"]
# A child must not import a submitted random.py from the current folder, and a set keeps one order.
_FOR_CHILDREN = {"PYTHONSAFEPATH": "1", "PYTHONHASHSEED": "0"}
_CRASHED = Outcome("crashed", "It made Python itself stop.")


class Supervisor:
    """Runs submissions, each in a process. Threads may share it, and `stop` ends every run."""

    def __init__(self, spec: AssignmentSpec) -> None:
        self.stop = threading.Event()
        try:
            self._spec = cloudpickle.dumps(spec)
        except Exception as error:
            raise ValueError(f"the rubric cannot be sent to another process: {error}") from None

        self._context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            modules = [__name__, "cardlib.grading.run.child", type(spec).__module__]
            self._context.set_forkserver_preload([*modules, *_IMPORTED_LATE])
        # Starting one process also reaps the others, which races with another thread's join().
        self._lock = threading.Lock()

    def run(self, submission: Submission, modules: dict[str, bytes]) -> Outcome:
        """Run and judge a submission, and add what it was refused to the reasons to look.

        `modules` are the student's other .py files, which the cells may import.
        """
        refused: set[str] = set()
        outcome = _CRASHED
        # On Windows, Ctrl-C can end a process as it starts, before `stop` is set. So try twice.
        with suppress(OSError):
            outcome = self._run(submission, modules, refused)
        if outcome is _CRASHED:
            outcome = self._run(submission, modules, refused)
        if not refused or outcome is INTERRUPTED:
            return outcome
        reason = f"Grading did not let its code do this: {', '.join(sorted(refused))}."
        return outcome._replace(review_reasons=[*outcome.review_reasons, reason])

    def _run(self, submission: Submission, modules: dict[str, bytes], refused: set[str]) -> Outcome:
        """Run and judge a submission. If a statement runs away, start again without it."""
        skipped: dict[int, str] = {}
        meter = _Meter()
        graded: list[Outcome] = []
        while not self.stop.is_set():
            seconds = LATER_STATEMENT_SECONDS if skipped else STATEMENT_SECONDS
            with TemporaryDirectory(prefix="cardlib-", ignore_cleanup_errors=True) as folder:
                for name, content in modules.items():
                    with suppress(OSError):
                        Path(folder, name).write_bytes(content)
                job = Job(submission, self._spec, folder, skipped, statement_seconds=seconds)
                with self._started(job, meter) as receiver:
                    ending, statement = self._listen(receiver, job, meter, graded, refused)

            if ending != FINISHED and self.stop.is_set():
                break
            if statement is None:  # code below the hand-in cell can raise a mark, but not lower it
                return max(graded, key=lambda outcome: outcome.score, default=ending)
            skipped[statement] = ending.reason
        return INTERRUPTED

    @contextmanager
    def _started(self, job: Job, meter: "_Meter") -> Iterator[Any]:
        """Start a job's process, give the pipe on which it reports, and end it afterwards."""
        receiver, sender = self._context.Pipe(duplex=False)
        process = self._context.Process(target=_in_the_child, args=[job, sender], daemon=True)
        with self._lock, sender, ExitStack() as undo:
            for name in _FOR_CHILDREN.keys() - os.environ.keys():
                os.environ[name] = _FOR_CHILDREN[name]
                undo.callback(os.environ.pop, name)
            if sys.platform != "win32":
                # A process inherits this mask, so no ending reaches it, or the server, before us.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
                # Python's tracker needs the mask too, and starting it clears the mask.
                resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
            process.start()
        try:
            meter.follow(process.pid)
            yield receiver
        finally:
            with self._lock, receiver:
                process.kill()
                process.join()
                process.close()

    def _listen(
        self, receiver: Any, job: Job, meter: "_Meter", graded: list[Outcome], refused: set[str]
    ) -> tuple[Outcome, int | None]:
        """Follow a process until it ends. Add its marks to `graded`, and refusals to `refused`.

        Return how it ended and, if one statement is to blame, that statement's number.
        """
        # The process stops its own loops. This is for one stuck inside a single operation.
        seconds = 2 * job.statement_seconds + 2
        stuck = Allowance(seconds, patience=seconds, clock=meter.read)
        statement = None

        with suppress(EOFError, OSError):
            while not self.stop.is_set():
                if receiver.poll(TICK):
                    news, refusals = receiver.recv()
                    refused.update(refusals)
                    match news:
                        case Outcome("graded") as outcome:
                            graded.append(outcome)
                        case Outcome() as ending:
                            return ending, statement
                        case statement:
                            stuck.renew()
                elif meter.whole.is_spent():
                    reason = f"It was still running after {SUBMISSION_SECONDS:g} s."
                    return Outcome("timeout", reason), None
                elif statement is not None and stuck.is_spent():
                    return Outcome("timeout", "It ran for too long, so it was stopped."), statement
        return _CRASHED, statement


def _in_the_child(job: Job, parent: Any) -> None:
    from cardlib.grading.run.child import work_on  # only the child needs IPython

    work_on(job, parent)


class _Meter:
    """The processor time of one submission, over all its tries. A busy machine adds none."""

    def __init__(self) -> None:
        self._earlier = 0.0
        self._latest = 0.0
        self._process: psutil.Process | None = None
        self.whole = Allowance(SUBMISSION_SECONDS, patience=SUBMISSION_SECONDS, clock=self.read)

    def follow(self, pid: int) -> None:
        """Go on counting, now with the time of this process."""
        self._earlier += self._latest
        self._latest = 0.0
        self._process = None
        with suppress(psutil.Error):
            self._process = psutil.Process(pid)

    def read(self) -> float:
        with suppress(psutil.Error):
            self._latest = sum(self._process.cpu_times()[:2]) if self._process else 0.0
        return self._earlier + self._latest
