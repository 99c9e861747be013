"""Follow a learner's lines while a failed check runs again, to learn more about the failure."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from types import FrameType
from typing import Any

from cardlib.harness.faults import Fault
from cardlib.harness.ownership import has_own_source

# A call that takes more steps than this is ended, since it may never end by itself.
MOST_FOLLOWED = 30_000


@contextmanager
def following(notice: Callable[[FrameType], None]) -> Iterator[None]:
    """Give `notice` the frame, just before each of the learner's lines runs."""
    steps = count()

    def trace(frame: FrameType, event: str, _argument: Any) -> Any:
        if not has_own_source(frame.f_code.co_filename):
            return None
        if next(steps) > MOST_FOLLOWED:
            raise Fault("We have seen enough.")
        if event == "line":
            notice(frame)
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)
