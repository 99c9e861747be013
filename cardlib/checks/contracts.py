"""The judge for the deck's descriptions, pre-conditions and post-conditions."""

import inspect
import re
from contextlib import suppress
from typing import Any

from cardlib.checks.bench import Bench
from cardlib.learner.decks import METHODS, is_stub, spellings
from cardlib.learner.faults import Fault, NotStarted

_LABEL = re.compile(r"\b(pre|post|requires|ensures)(?:[-_ ]?cond\w*)?(?:\(s\))?\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"YOUR CODE HERE|(BEGIN|END) SOLUTION|TODO")


def judge_contracts(bench: Bench) -> None:
    deck_class = bench.find("CardClass")
    methods = {
        name: [getattr(deck_class, key) for key in spellings(name) if hasattr(deck_class, key)]
        for name in METHODS
    }
    # A missing method has already cost its own part.
    methods = {name: found for name, found in methods.items() if found}
    if not methods:
        raise NotStarted("`CardClass` has none of its four methods yet.")
    for name, found in methods.items():
        if missing := min((_missing(_notes(method)) for method in found), key=len):
            if all(map(is_stub, found)):
                raise NotStarted(f"`{name}` and its contract are not written yet.")
            raise Fault(
                f"The docstring of `{name}` has no {' and no '.join(missing)}.",
                "A docstring is text in triple quotes, straight after the `def` line. Say what "
                "must be true before the call (or `none`), and what is true after it.",
            )


def _notes(method: Any) -> str:
    """A method's docstring, and the comments in it and above it."""
    method = getattr(method, "fget", method)
    comments = ""
    with suppress(OSError, TypeError):
        comments = (inspect.getcomments(method) or "") + inspect.getsource(method)
    notes = "\n".join([method.__doc__ or "", *re.findall(r"#+(.*)", comments)])
    return _PLACEHOLDER.sub("", notes)


def _missing(notes: str) -> list[str]:
    opening, *rest = _LABEL.split(notes)
    labels = {
        label.lower()
        for label, text in zip(rest[::2], rest[1::2], strict=True)
        if re.search(r"\w|: *-", text)
    }
    unlabelled = [line for line in notes.splitlines() if not _LABEL.search(line)]
    has = {
        "description": re.search(r"\w", opening + "".join(unlabelled)),
        "pre-condition": labels & {"pre", "requires"},
        "post-condition": labels & {"post", "ensures"},
    }
    return [what for what, found in has.items() if not found]
