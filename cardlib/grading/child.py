"""What one submission's process does. The limits here stop accidents, and not attacks."""

import mmap
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cardlib import checks, widgets
from cardlib.checks import Report, check
from cardlib.grading.cells import CellRunner, StartAgain
from cardlib.grading.job import MEMORY_BYTES, MOST_ACCIDENTS, WRITTEN_BYTES, Job, Outcome
from cardlib.learner.guard import Guard

_STARTS_A_PROGRAM = ("system", "exec", "spawn", "posix_spawn", "fork", "startfile")


class _InertShell(InteractiveShell):
    """IPython, so that display() works as it did for the student, with no magics or `!`."""

    def _do_nothing(self, *_: object, **__: object) -> Any:
        return None

    run_line_magic = run_cell_magic = system = getoutput = ask_exit = _do_nothing
    init_magics = init_alias = init_completer = init_virtualenv = _do_nothing  # slow, and unused


def run(job: Job, parent: Connection) -> None:
    """Send the place of each statement as it starts, None as checking starts, then an Outcome.

    A text in place of the Outcome says that the latest statement has to be left out.
    """
    _confine(job)
    shell = _InertShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=job.folder
    )
    # Our own check comes at the end, so the notebook's would only cost time.
    vars(checks)["check"] = lambda *_, **__: Report([])
    vars(widgets)["shuffle_tester"] = lambda *_, **__: None
    try:
        with Guard([shell.user_ns], job.statement_seconds) as guard:
            runner = CellRunner(shell.user_ns, guard, job.skipped, parent.send)
            for index, cell in enumerate(job.cells):
                runner.run(index, cell)
    except StartAgain as reason:
        parent.send(str(reason))
    else:
        parent.send(None)
        report = check(shell.user_ns)
        parent.send(Outcome("graded", "", report._results, runner.accidents[:MOST_ACCIDENTS]))


def _confine(job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    os.chdir(job.folder)
    sys.path.append(job.folder)
    sys.argv[1:] = []
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.environ["MPLBACKEND"] = "agg"  # a plot opens no window
    sys.modules["pip"] = None  # type: ignore[assignment]
    subprocess.Popen.__init__ = _refuse  # type: ignore[method-assign]
    vars(os).update({name: _refuse for name in vars(os) if name.startswith(_STARTS_A_PROGRAM)})
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        for kind, limit in {
            resource.RLIMIT_AS: in_use + MEMORY_BYTES,
            resource.RLIMIT_FSIZE: WRITTEN_BYTES,
            resource.RLIMIT_CPU: int(job.seconds) + 5,
            resource.RLIMIT_CORE: 0,
        }.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard),) * 2)


def _refuse(*_: object, **__: object) -> NoReturn:
    raise PermissionError("other programs are not started during grading")


def _leave_with_parent(leave: Any = os._exit) -> None:  # Guard replaces os._exit later
    if parent := multiprocessing.parent_process():
        parent.join()
        leave(1)
