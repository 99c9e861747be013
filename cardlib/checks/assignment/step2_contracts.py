"""Step 2: the deck's descriptions, pre-conditions and post-conditions."""

import inspect
import re
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.checks.deck_reader import METHODS, spellings
from cardlib.harness import Fault, NotStarted, is_learner_function, is_stub, part, source_of

# "Requires" and "Ensures" are labels only before a colon: a description may begin with either.
_LABEL = re.compile(
    r"\b(pre|post|requires(?=\W*:)|ensures(?=\W*:))(?:[-_ ]?cond\w*)?(?:\(s\))?\b(?!-\w)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"YOUR CODE HERE|(BEGIN|END) SOLUTION|TODO", re.IGNORECASE)
_NAMES = ("__init__", *METHODS)


@part("Contracts", marks=5, defines=["CardClass"])
def contracts(bench: CardBench) -> None:
    """Each of the deck's five methods has a docstring of its own, with a description, a `Pre:`
    line and a `Post:` line. Each earns an equal share of the marks.
    """
    notes = _notes_by_method(bench)
    problems = [f"`CardClass` has no `{name}`." for name in _NAMES if name not in notes]
    if len(problems) == 1:  # one misspelled method has already cost its own part
        problems = []

    first_with_text: dict[str, str] = {}
    for name, text in notes.items():
        if text is None:
            problems.append(f"`{name}` has no docstring.")
            continue
        if missing := missing_from(text):
            problems.append(f"The docstring of `{name}` has no {' and no '.join(missing)}.")
            continue
        original = first_with_text.setdefault(" ".join(text.lower().split()), name)
        if original != name:
            problems.append(f"The docstring of `{name}` is a copy of that of `{original}`.")

    if problems:
        raise Fault(" ".join(problems), share=1 - len(problems) / len(_NAMES))


def _notes_by_method(bench: CardBench) -> dict[str, str | None]:
    """Find the fullest contract of each method that the class has, under any spelling.

    It is None if there is no docstring, and no contract has been begun anywhere else.
    """
    deck_class = bench.find("CardClass")
    functions = list(filter(is_learner_function, bench.guard.snapshot.things.values()))
    notes = {}
    is_started = False
    for name in _NAMES:
        methods = [getattr(deck_class, key) for key in spellings(name) if hasattr(deck_class, key)]
        # A decorator may hide the function that was written, and its docstring with it.
        full_names = [f"{deck_class.__qualname__}.{key}" for key in spellings(name)]
        methods += [each for each in functions if each.__qualname__ in full_names]
        texts = [_read_notes(method) for method in methods if method is not object.__init__]
        if not texts:
            continue
        if name == "__init__":  # a constructor's contract may stand under the class's name
            texts.append(deck_class.__doc__ or "")

        text = min(texts, key=lambda text: len(missing_from(text)))
        is_begun = any(method.__doc__ for method in methods) or _LABEL.search(text)
        notes[name] = text if is_begun else None
        is_started = is_started or not all(map(is_stub, methods)) or not missing_from(text)

    if not is_started:
        raise NotStarted("The methods of `CardClass` and their contracts are not written yet.")
    return notes


def _read_notes(method: Any) -> str:
    """Read a method's docstring and, if that is no whole contract, its comments as well."""
    method = getattr(method, "fget", method)
    notes = _PLACEHOLDER.sub("", method.__doc__ or "")
    if missing_from(notes):
        source = (inspect.getcomments(method) or "") + source_of(method)
        notes += _PLACEHOLDER.sub("", "\n".join(["", *re.findall(r"#+(.*)", source)]))
    return notes


def missing_from(notes: str) -> list[str]:
    """List what these notes lack: a description, a pre-condition or a post-condition."""
    opening, *rest = _LABEL.split(notes)
    # The rest is a label, its text, a label, and so on. A dash is a text: it means “none”.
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
