"""Remember the state that a learner's code can reach, and put back whatever it changes."""

import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import eq, is_
from types import CellType, MethodType, SimpleNamespace
from typing import Any, NamedTuple

from cardlib.harness import ownership
from cardlib.harness.source import Namespace, global_names

# Past this many objects we are in the learner's own data, and look inside no more containers.
MOST_FOLLOWED = 5_000
# An interrupted loop can leave a list too long to copy in good time.
LONGEST_COPIED = 200_000
_UNSET: Any = object()
_CONTAINERS = (list, dict, set, deque, tuple, frozenset)


class Variable(NamedTuple):
    """A global variable, which may not be set."""

    scope: Namespace
    name: str


class _State(NamedTuple):
    """One piece of state: how to read, write and compare it, and what it was when saved."""

    read: Callable[[], Any]
    write: Callable[[Any], object]
    is_same: Callable[[Any, Any], bool]
    before: Any


class Snapshot:
    """The saved state of some objects. They are put back in place, and not replaced by copies."""

    def __init__(self) -> None:
        # Every object, global variable and set of globals that was reached.
        self.things: dict[int, Any] = {}
        self.variables: dict[tuple[int, str], Variable] = {}
        self.scopes: list[dict[str, Any]] = []
        # For each random generator that was reached, a function that seeds it.
        self.seeders: list[Callable[[int], object]] = []
        self._saved: list[_State] = []

    def add(self, *roots: object) -> None:
        """Save the state of these objects or Variables, and of everything that they lead to."""
        waiting: deque[Any] = deque(roots)
        while waiting:
            thing = waiting.popleft()
            kind = type(thing)
            if kind is Variable:
                waiting += self._add_variable(thing)
                continue
            if kind in (int, float, str, bool) or id(thing) in self.things:
                continue

            self.things[id(thing)] = thing
            waiting += self._add_object(thing)
            if issubclass(kind, _CONTAINERS):
                room = MOST_FOLLOWED - len(self.things) - len(waiting)
                waiting += self._add_items(thing, room)

    def restore(self) -> None:
        """Put back whatever has changed since it was saved."""
        for read, write, is_same, before in self._saved:
            if not is_same(read(), before):
                write(before)

    @contextmanager
    def rewound(self) -> Iterator[None]:
        """Go back to the remembered state for a while."""
        present = Snapshot()
        present._saved = [state._replace(before=state.read()) for state in self._saved]
        self.restore()
        try:
            yield
        finally:
            present.restore()

    def _save(self, read: Any, write: Any, is_same: Callable[[Any, Any], bool] = is_) -> None:
        self._saved.append(_State(read, write, is_same, read()))

    def _add_variable(self, variable: Variable) -> list[object]:
        """Save a global variable, once, and return its value to be followed."""
        scope, name = variable
        if (id(scope), name) in self.variables:
            return []
        self.variables[id(scope), name] = variable
        if not any(scope is known for known in self.scopes):
            self.scopes.append(scope)
        self._save(partial(scope.get, name, _UNSET), partial(_set_variable, scope, name))
        return [scope.get(name)]

    def _add_object(self, thing: Any) -> list[object]:
        """Save an object's state, apart from any items, and return what it leads to."""
        kind = type(thing)
        if kind in (MethodType, staticmethod, classmethod, partial, property):
            links = ("__func__", "__self__", "func", "args", "fget")
            return [getattr(thing, link, None) for link in links]
        if ownership.is_learner_function(thing):
            names = sorted(global_names(thing.__code__))
            own = [thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing)]
            return [*(Variable(thing.__globals__, name) for name in names), *own]
        if ownership.is_learner_module(thing):
            return [Variable(vars(thing), name) for name in vars(thing) if name[:2] != "__"]
        if issubclass(kind, type):
            return self._add_class(thing) if ownership.is_learner_class(thing) else []
        if kind is CellType:  # a variable in a closure, which may not be assigned yet
            return [] if thing == CellType() else [thing.cell_contents]
        if ownership.is_learner_class(kind):
            slots = [getattr(thing, name, None) for name in vars(kind).get("__slots__", ())]
            fields = vars(thing) if kind.__dictoffset__ else None  # with slots, it may have none
            return [kind, fields, *slots]
        if kind is SimpleNamespace:
            return [vars(thing)]

        self._add_generator(thing)
        # A library's decorator may stand round a learner's function.
        return [getattr(thing, "__dict__", {}).get("__wrapped__")] if callable(thing) else []

    def _add_class(self, kind: type) -> list[object]:
        """Save a class's attributes, and return its members, its bases and its module."""
        self._save(lambda: dict(vars(kind)), partial(_refill_class, kind), _has_same_contents)
        # Python's own notes on a class, such as its annotations, are not the learner's state.
        members = [each for name, each in vars(kind).items() if name[:2] != "__" or callable(each)]
        home = sys.modules.get(kind.__module__)
        return [*members, *kind.__bases__, None if kind.__module__ == "__main__" else home]

    def _add_generator(self, thing: Any) -> None:
        """If this is a random generator, save its state and note how to seed it."""
        numpy = sys.modules.get("numpy.random")
        if type(thing) is random.Random:
            self._save(thing.getstate, thing.setstate, eq)
            self.seeders.append(thing.seed)
        elif numpy is None:
            return
        elif thing is numpy or type(thing) is numpy.RandomState:
            self._save(thing.get_state, thing.set_state)
            self.seeders.append(lambda seed: thing.seed(seed % 2**32))
        elif type(thing) is numpy.Generator:
            bits = thing.bit_generator
            self._save(lambda: bits.state, partial(setattr, bits, "state"))
            self.seeders.append(lambda seed: setattr(bits, "state", type(bits)(seed).state))

    def _add_items(self, container: Any, room: int) -> list[object]:
        """Save which items a container holds, and return them if there is `room` to follow them."""
        if len(container) > LONGEST_COPIED:
            return []
        if not isinstance(container, tuple | frozenset):
            copy = partial(dict if isinstance(container, dict) else list, container)
            self._save(copy, partial(_refill, container), _has_same_contents)
        return _contents(container) if len(container) <= room else []


def _contents(container: Any) -> list[object]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _has_same_contents(now: Any, before: Any) -> bool:
    return len(now) == len(before) and all(map(is_, _contents(now), _contents(before)))


def _refill(container: Any, before: Any) -> None:
    container.clear()
    if isinstance(container, dict | set):
        container.update(before)
    else:
        container.extend(before)


def _refill_class(kind: type, before: dict[str, Any]) -> None:
    for name in vars(kind).keys() - before.keys():
        delattr(kind, name)
    for name, value in before.items():
        if vars(kind).get(name, _UNSET) is not value:
            setattr(kind, name, value)


def _set_variable(scope: Namespace, name: str, value: object) -> None:
    if value is _UNSET:
        del scope[name]
    else:
        scope[name] = value
