"""The record of one call into a learner's code, and ways to name and compare its values."""

from collections.abc import Callable
from copy import copy
from enum import Enum
from itertools import islice
from typing import Any

from cardlib._describing import describe, shorten
from cardlib.harness.ownership import is_learner_class

NOTHING: Any = object()  # None is a result like any other


class Call:
    def __init__(
        self, number: int, name: str, function: Callable[..., Any], given: tuple[Any, ...]
    ) -> None:
        """Calls are numbered, so that a replay can find this one again."""
        self.number, self.name, self.function, self.given = number, name, function, given
        self.result: Any = NOTHING
        self.printed = ""
        # True once it is known to have run none of the learner's lines, as reading a field does.
        self.is_lineless = False
        self._lists = [copy_lists(argument) for argument in given]
        items = (item for each in given if type(each) is list for item in _flat(each))
        self._fields = {id(item): vars(item).copy() for item in items if _has_fields(item)}

    @property
    def arguments(self) -> list[Any]:
        """The arguments, with any lists and the objects in them as they were before the call."""
        return [copy_lists(argument, self._as_it_was) for argument in self._lists]

    @property
    def changed(self) -> list[int]:
        """The places, among the arguments, of the lists that the call changed."""
        return [
            at
            for at, (before, after) in enumerate(zip(self.arguments, self.given, strict=True))
            if type(after) is list and after is not self.result and _ids(before) != _ids(after)
        ]

    def _as_it_was(self, item: Any) -> Any:
        fields = self._fields.get(id(item), {})
        if all(vars(item).get(name) is value for name, value in fields.items()):
            return item
        vars(earlier := copy(item)).update(fields)
        return earlier


def _flat(items: list[Any]) -> list[Any]:
    return [each for item in items for each in (item if type(item) is list else [item])]


def _has_fields(item: object) -> bool:
    return type(getattr(item, "__dict__", None)) is dict


def _ids(items: list[Any]) -> list[object]:
    return [list(map(id, item)) if type(item) is list else id(item) for item in items]


def copy_lists(thing: Any, copy_item: Callable[[Any], Any] = lambda item: item) -> Any:
    """Copy a list and the lists inside it. By default, their items are not copied."""
    if type(thing) is not list:
        return thing
    return [[*map(copy_item, each)] if type(each) is list else copy_item(each) for each in thing]


def same(first: Any, second: Any) -> bool:
    """Equality, for which a list, a tuple and an array of the same items are alike."""
    first, second = (x.tolist() if hasattr(x, "tolist") else x for x in (first, second))
    if type(first) in (list, tuple) and type(second) in (list, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    try:
        return (first == second) is True
    except ValueError:  # a DataFrame refuses to be compared with something of another shape
        return False


def brief(thing: Any, name: Callable[[Any], str] = lambda _: "", depth: int = 3) -> str:
    """Like repr(), but short, and without running a learner's __repr__.

    `name` may supply the text for anything that it knows.
    """
    if known := name(thing):
        return known
    kind = type(thing)
    if isinstance(thing, Enum) or kind is int:
        return describe(thing).strip("`")
    if isinstance(thing, type):
        return thing.__name__
    if kind in (list, tuple, set, dict) and thing:
        items, most = [], 16 if depth else 0
        for item in islice(thing, most):
            value = f": {brief(thing[item], name, depth - 1)}" if kind is dict else ""
            items.append(brief(item, name, depth - 1) + value)
        if len(items) < len(thing):
            items.append(f"… {len(thing)} in all")
        opening, closing = "[]" if kind is list else "()" if kind is tuple else "{}"
        return opening + ", ".join(items) + closing
    if callable(thing) and hasattr(thing, "__name__"):
        return f"<the function {thing.__name__}>"
    if is_learner_class(kind):
        return f"<a {kind.__name__}>"
    return shorten(repr(thing), 300)
