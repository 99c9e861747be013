"""The record of one call into a learner's code, and ways to name and compare its values."""

from collections.abc import Callable
from copy import copy
from enum import Enum
from itertools import islice
from typing import Any

from cardlib._describing import describe, shorten
from cardlib._markup import Picture
from cardlib.harness.ownership import is_learner_class

Function = Callable[..., Any]
NOTHING: Any = object()  # None is a result like any other
_BRACKETS: dict[type, str] = {list: "[%s]", tuple: "(%s)", set: "{%s}", dict: "{%s}"}


class Call:
    """One call into a learner's code: what it was given, what it returned and what it printed."""

    def __init__(self, number: int, name: str, function: Function, given: tuple[Any, ...]) -> None:
        self.number = number  # by which a replay finds this call again
        self.name = name
        self.function = function
        self.given = given
        self.result: Any = NOTHING
        self.printed = ""

        # The call may change the lists that it is given, and the objects in them.
        self._given_before = list(map(copy_lists, given))
        self._fields_before = {}
        for argument in given:
            for item in _items_in(argument):
                if type(getattr(item, "__dict__", None)) is dict:
                    self._fields_before[id(item)] = vars(item).copy()

    @property
    def arguments(self) -> list[Any]:
        """The arguments, with any lists and the objects in them as they were before the call."""
        return [copy_lists(argument, self._as_it_was) for argument in self._given_before]

    @property
    def changed(self) -> list[int]:
        """The places, among the arguments, of the lists that the call changed."""
        return [
            at
            for at, (before, after) in enumerate(zip(self.arguments, self.given, strict=True))
            if type(after) is list
            and after is not self.result
            and copy_lists(before, id) != copy_lists(after, id)
        ]

    def _as_it_was(self, item: Any) -> Any:
        """Return the item or, if the call changed its fields, a copy that has the old ones."""
        fields = self._fields_before.get(id(item), {})
        if all(vars(item).get(name) is value for name, value in fields.items()):
            return item
        earlier = copy(item)
        vars(earlier).update(fields)
        return earlier


def _items_in(argument: Any) -> list[Any]:
    """List the items of a list, or of a list of lists. Anything else has none."""
    items = []
    if type(argument) is list:
        for item in argument:
            items += item if type(item) is list else [item]
    return items


def copy_lists(thing: Any, copy_item: Callable[[Any], Any] = lambda item: item) -> Any:
    """Copy a list and the lists inside it, with `copy_item(item)` in the place of each item."""
    if type(thing) is not list:
        return thing
    return [[*map(copy_item, each)] if type(each) is list else copy_item(each) for each in thing]


def same(first: Any, second: Any) -> bool:
    """Say whether two values are equal. A list, a tuple and an array of the same items are."""
    if hasattr(first, "tolist"):
        first = first.tolist()
    if hasattr(second, "tolist"):
        second = second.tolist()

    if type(first) in (list, tuple) and type(second) in (list, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    try:
        return (first == second) is True
    except ValueError:  # a DataFrame refuses to be compared with something of another shape
        return False


def brief(thing: Any, name: Callable[[Any], str] = lambda _: "", depth: int = 3) -> str:
    """Write a value as repr() does, but short, and without running a learner's __repr__.

    `name` may supply the text for anything that it knows.
    """
    if known := name(thing):
        return known
    kind = type(thing)
    if isinstance(thing, Enum | Picture) or kind is int:
        return describe(thing).strip("`")
    if isinstance(thing, type):
        return thing.__name__
    if kind in _BRACKETS and thing:
        return _BRACKETS[kind] % _brief_items(thing, name, depth)
    if callable(thing) and hasattr(thing, "__name__"):
        return f"<the function {thing.__name__}>"
    if is_learner_class(kind):
        fields = brief(getattr(thing, "__dict__", {}), name, depth - 1)
        return f"<a {kind.__name__}: {fields}>"
    return shorten(repr(thing), 300)


def _brief_items(container: Any, name: Callable[[Any], str], depth: int) -> str:
    """Write the first few items of a container, with commas between them."""
    texts = []
    for item in islice(container, 16 if depth > 0 else 0):
        text = brief(item, name, depth - 1)
        if type(container) is dict:
            text += f": {brief(container[item], name, depth - 1)}"
        texts.append(text)
    if len(texts) < len(container):
        texts.append(f"… {len(container)} in all")
    return ", ".join(texts)
