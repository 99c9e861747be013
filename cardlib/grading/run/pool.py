"""Do some work for each student, on every core, until it is done or is stopped."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import Any

from tqdm import tqdm

from cardlib.grading.run.job import ENDINGS


def on_every_core(
    work: Callable[[Any], Any], students: Sequence[Any], stop: threading.Event, label: str
) -> list[Any]:
    """Call `work` for each student, in threads, and return the results in order.

    The first error sets `stop`, and is raised here. Without a `label` there is no progress bar.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with (
        tqdm(total=len(students), desc=label, unit=" student", disable=not label) as bar,
        ThreadPoolExecutor(cores) as pool,
    ):
        futures = [pool.submit(work, student) for student in students]
        waiting = set(futures)
        while waiting:
            # Windows notices Ctrl-C only between waits.
            finished, waiting = wait(waiting, timeout=0.2, return_when="FIRST_EXCEPTION")
            if any(future.exception() for future in finished):
                stop.set()
            bar.update(0 if stop.is_set() else len(finished))
    return [future.result() for future in futures]


@contextmanager
def stopping_on_a_signal(stop: threading.Event) -> Iterator[None]:
    """Make Ctrl-C and the like set `stop`, in place of ending the program."""
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as undo:
        for ending in ENDINGS:
            earlier = signal.getsignal(ending)
            # Under nohup, a closed terminal is to be ignored.
            if is_main and earlier != signal.SIG_IGN:
                signal.signal(ending, lambda *_: stop.set())
                undo.callback(signal.signal, ending, earlier or signal.SIG_DFL)
        yield
