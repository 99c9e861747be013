"""Find where a learner's value differs from the expected one, and say so."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cardlib._describing import shorten
from cardlib.harness.calls import NOTHING
from cardlib.harness.ownership import is_from_the_kit


class Difference(NamedTuple):
    """A place, such as [2][0], and how the two values look there. The whole value's place is ""."""

    place: str
    found: str
    wanted: str


def differences(
    found: Any, wanted: Any, look: Callable[[Any], str], place: str = ""
) -> list[Difference]:
    """List the innermost places at which `look` gives different texts for the two values."""
    theirs = _members(found)
    ours = _members(wanted)
    inner = []
    if theirs and ours and isinstance(found, dict) == isinstance(wanted, dict):
        for key in ours | theirs:
            pair = theirs.get(key, NOTHING), ours.get(key, NOTHING)
            inner += differences(*pair, look, f"{place}[{key!r}]")
    if inner:
        return inner

    looks = ["nothing" if each is NOTHING else look(each) for each in (found, wanted)]
    return [] if looks[0] == looks[1] else [Difference(place, *looks)]


def kind_of(value: object) -> str:
    """Name a value's class. The kit's classes have the same names as a learner's."""
    owner = "cardlib's" if is_from_the_kit(type(value)) else "an object of type"
    return f"{owner} `{type(value).__name__}`"


def summary(found: list[Difference]) -> str:
    """Say how many places differ, and what the first one holds."""
    place, theirs, ours = found[0]
    first = f"we found {shorten(theirs)}, and expected {shorten(ours)}."
    if not place:
        return f"Here {first}"
    how_many = "Only one place differs" if len(found) == 1 else f"{len(found)} places differ"
    return f"{how_many}. At `{place}` {first}"


def _members(value: Any) -> dict[Any, Any]:
    """Give the items of a list, a tuple or a dictionary by their keys. Anything else has none."""
    if type(value) in (list, tuple):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}
