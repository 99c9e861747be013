"""What one submission's process does. The limits here stop accidents, and not attacks."""

import gc
import mmap
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cardlib.grading.run.confinement import confine
from cardlib.grading.run.job import (
    ENDINGS,
    FINISHED,
    MEMORY_BYTES,
    SUBMISSION_SECONDS,
    WRITTEN_BYTES,
    Job,
    Outcome,
)
from cardlib.grading.run.runner import Runner, StartAgain
from cardlib.harness import Asking, AssignmentSpec


class _InertShell(InteractiveShell):
    """IPython, so that display() works as it did for the student, with no magics or `!`."""

    def _do_nothing(self, *_: object, **__: object) -> Any:
        return None

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """Evaluate `x = %time f()`. A magic that is a whole statement never gets here."""
        caller = sys._getframe(1)
        return eval(line, caller.f_globals, caller.f_locals) if magic_name == "time" else None

    run_cell_magic = system = getoutput = ask_exit = _do_nothing
    init_magics = init_alias = init_completer = init_virtualenv = _do_nothing  # slow, and unused


def work_on(job: Job, parent: Connection) -> None:
    """Run and judge one submission, and keep the parent told.

    It sends each statement's number as that starts, None as a check starts, and each Outcome.
    With each goes all that has been refused so far.
    """
    # This process is short-lived, so collect garbage seldom, and never among the imports.
    gc.freeze()
    gc.set_threshold(50_000)
    spec: AssignmentSpec = pickle.loads(job.spec)
    _limit_this_process()
    refused = confine(job.folder)
    shell = _InertShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=job.folder
    )

    def tell(news: int | Outcome | None) -> None:
        parent.send((news, refused))

    runner = Runner(job, spec, shell.user_ns, tell)
    try:
        for _ in runner.hand_ins():
            tell(None)
            report = spec.judge(shell.user_ns)
            printed, review_reason = spec.try_out(shell.user_ns, report)
            review_reasons = [review_reason] if review_reason else []
            if runner.has_paused and not report.passed:
                review_reasons.append(Asking.review_reason)
            outcome = Outcome(
                "graded",
                results=report.results,
                failed_statements=runner.failed_statements,
                review_reasons=review_reasons,
                printed=printed,
            )
            tell(outcome)
            if report.passed:
                break
    except StartAgain as reason:
        tell(Outcome("timeout", str(reason)))
    tell(FINISHED)


def _limit_this_process() -> None:
    """Keep this process silent and within its limits, and end it when its parent ends."""
    for ending in ENDINGS:  # these are for the parent, which then stops us
        signal.signal(ending, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)

    sys.modules["pip"] = None  # type: ignore[assignment]

    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        limits = {
            resource.RLIMIT_AS: in_use + MEMORY_BYTES,
            resource.RLIMIT_FSIZE: WRITTEN_BYTES,
            resource.RLIMIT_CPU: int(SUBMISSION_SECONDS) + 5,
            resource.RLIMIT_CORE: 0,
        }
        for kind, wanted in limits.items():
            _, hard = resource.getrlimit(kind)
            limit = wanted if hard < 0 else min(wanted, hard)
            resource.setrlimit(kind, (limit, limit))


def _leave_with_parent(leave: Any = os._exit) -> None:  # a Guard replaces os._exit later
    """Wait for the parent to end, and then end this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        leave(1)
