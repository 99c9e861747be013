"""Remember a learner's variables and random state, and put them back after we ran their code."""

import random
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from cardlib.learner.faults import is_learner_class, is_library_file
from cardlib.learner.guard import Guard

# Anything longer is the learner's own data, not part of a deck: we do not look inside it.
LONGEST_FOLLOWED = 5_000
# An interrupted loop can leave a list too long to copy in good time.
LONGEST_COPIED = 200_000
_IPYTHON_HISTORY = re.compile(r"In|Out|_+|_i+|_i?\d+|_[iod]h|__\w+__")


class Snapshot:
    """Everything of the learner's that can be reached from `root`, as it is now."""

    def __init__(self, root: object) -> None:
        self.things = list(_reachable([root, random.random.__self__]))  # type: ignore[attr-defined]
        self._undo = [undo for thing in self.things if (undo := _undoer(thing))]
        if numpy_random := sys.modules.get("numpy.random"):
            self._undo.append(partial(numpy_random.set_state, numpy_random.get_state()))
        scopes = [thing.__globals__ for thing in self.things if _is_learner_function(thing)]
        scopes += [root] if isinstance(root, dict) else []
        self.scopes: list[dict[str, Any]] = list({id(scope): scope for scope in scopes}.values())

    def restore(self) -> None:
        for undo in self._undo:
            undo()


def seed_globally(seed: int) -> None:
    """Make a shuffle that takes no seed repeatable."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)


@contextmanager
def on_trial(code: object, seed: int) -> Iterator[Guard]:
    """Guard calls into a learner's class or function, and leave no trace of them."""
    snapshot = Snapshot(code)
    try:
        with Guard(snapshot.scopes) as guard:
            seed_globally(seed)
            yield guard
    finally:
        snapshot.restore()


def _is_learner_function(thing: object) -> bool:
    return type(thing) is FunctionType and not is_library_file(thing.__code__.co_filename)


def _reachable(roots: list[Any]) -> Iterator[Any]:
    seen, waiting = {}, deque(roots)
    while waiting:
        thing = waiting.pop()
        is_huge = type(thing) in (list, dict, set, tuple) and len(thing) > LONGEST_COPIED
        if type(thing) not in (int, float, str, bool) and id(thing) not in seen and not is_huge:
            seen[id(thing)] = thing
            yield thing
            if len(inside := _inside(thing)) <= LONGEST_FOLLOWED:
                waiting.extend(inside)


def _inside(thing: Any) -> list[object]:
    kind = type(thing)
    if issubclass(kind, dict):
        is_scope = "__builtins__" in thing
        names = [key for key in thing if not (is_scope and _IPYTHON_HISTORY.fullmatch(str(key)))]
        return names + [thing[name] for name in names]
    if issubclass(kind, list | tuple | set | frozenset | deque):
        return list(thing)
    if kind in (MethodType, staticmethod, classmethod):
        return [thing.__func__]
    if _is_learner_function(thing):
        return [thing.__globals__, thing.__defaults__, thing.__kwdefaults__]
    if issubclass(kind, type):
        return [*vars(thing).values(), *thing.__bases__] if is_learner_class(thing) else []
    if is_learner_class(kind):
        return [kind, vars(thing) if kind.__dictoffset__ else None]
    return []


def _undoer(thing: Any) -> Callable[[], object] | None:
    kind = type(thing)
    if issubclass(kind, dict):
        return partial(_restore_mapping, thing, dict(thing), thing.__setitem__, thing.pop)
    if issubclass(kind, type) and is_learner_class(thing):
        put, remove = partial(setattr, thing), partial(delattr, thing)
        return partial(_restore_mapping, vars(thing), dict(vars(thing)), put, remove)
    if issubclass(kind, list | set | deque):
        items, add = list(thing), thing.update if issubclass(kind, set) else thing.extend
        return lambda: (thing.clear(), add(items))
    if kind is random.Random:
        return partial(thing.setstate, thing.getstate())
    if kind.__name__ == "Generator" and kind.__module__.startswith("numpy"):
        return partial(setattr, thing.bit_generator, "state", thing.bit_generator.state)
    return None


def _restore_mapping(
    now: Any, before: dict[Any, Any], put: Callable[..., object], remove: Callable[..., object]
) -> None:
    for key in now.keys() - before.keys():
        remove(key)
    for key, value in before.items():
        if key not in now or now[key] is not value:
            put(key, value)
