"""Name a value inside a message."""

import re
from enum import Enum

from cardlib._markup import Picture


class BadValue(TypeError):
    """Something that the learner's code made is unusable. The message is a phrase for it."""


def shorten(text: str, limit: int = 160) -> str:
    """Cut a text to `limit` characters, and take any memory address out of it."""
    # Addresses change from run to run and tell a beginner nothing.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limit * 2])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def describe(thing: object) -> str:
    """Name a value inside a sentence."""
    if isinstance(thing, Enum):
        return f"`{type(thing).__name__}.{thing.name}`"
    if type(thing) is int and thing.bit_length() > 1_000:  # repr() may refuse it
        return "a huge number"
    if thing is None or type(thing) in (bool, int, float, str):
        return f"`{shorten(repr(thing), 60)}`"
    if isinstance(thing, type):
        return f"the class `{thing.__name__}` itself"
    if isinstance(thing, list | tuple | set | dict):
        return f"a {type(thing).__name__} of {len(thing)}"
    if isinstance(thing, Picture):
        return "a picture"
    if callable(thing) and hasattr(thing, "__name__"):
        return f"the function `{thing.__name__}` itself"
    return f"an object of type `{type(thing).__name__}`"
