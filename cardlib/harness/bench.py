"""What a judge works with: the learner's definitions, and guarded calls into them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardlib._describing import describe
from cardlib._markup import Picture, code
from cardlib.harness.calls import Call, brief, copy_lists, same
from cardlib.harness.faults import Advice, Borrowed, Fault, NotStarted
from cardlib.harness.guard import Guard
from cardlib.harness.ownership import is_from_the_kit
from cardlib.harness.snapshot import Variable
from cardlib.harness.stubs import is_stub

WrongRules = Mapping[str, Callable[..., Any]]
_RETURNS_NONE = (
    "It gives back `None` every time. A function gives back only what follows a `return` that "
    "it reaches."
)


class Case(NamedTuple):
    arguments: Sequence[Any]
    outcome: Any
    call: Call


def established(cases: Sequence[Case], wrong: WrongRules) -> str:
    """The cause whose wrong rule gives just what the learner's code gave, in every case."""
    if all(case.outcome is None and case.call.result is None for case in cases):
        return _RETURNS_NONE
    for cause, rule in wrong.items():
        if all(same(rule(*case.arguments), case.outcome) for case in cases):
            return cause
    return ""


class Bench:
    """Each attempt at a part gets a new one, and whatever is changed through it is undone."""

    def __init__(
        self, namespace: dict[str, Any], guard: Guard, verdicts: Mapping[str, Fault | None]
    ) -> None:
        """`verdicts` are those of the parts that this one needs."""
        self._namespace, self.substituted = namespace, set[str]()
        self._protected = set[str]()
        self.guard, self.call, self.verdicts = guard, guard.call, verdicts

    @staticmethod
    def spellings(name: str) -> Sequence[str]:
        return (name,)

    def show(self, value: object) -> Picture:
        """How a value appears in the evidence."""
        return code(brief(value))

    def remark(self) -> str:
        """A fact about the learner's notebook that comes before any other cause of a failure."""
        return ""

    def fault(self, saw: str, cause: str = "", **details: Any) -> Fault:
        """A fault whose evidence is the latest call."""
        return Fault(saw, cause, call=self.guard.latest, **details)

    def sound(self, *parts: str) -> bool:
        return all(isinstance(self.verdicts.get(part), Advice | None) for part in parts)

    def lookup(self, name: str) -> Any:
        """The learner's definition in any spelling, preferring one that is written."""
        if name not in self._protected:  # a shuffle's check looks up its class 1,200 times
            self._protected.add(name)
            self.guard.protect(*(Variable(self._namespace, key) for key in self.spellings(name)))
        found = [self._namespace[key] for key in self.spellings(name) if key in self._namespace]
        return min(found, key=is_stub, default=None)

    def find(self, name: str) -> Any:
        """The learner's own, written definition."""
        thing = self.lookup(name)
        if name in self.substituted:
            return thing
        if thing is None:
            cause = "If you have written it, run the cells above, and see that none shows an error."
            raise NotStarted(f"`{name}` is not defined yet.", cause)
        kind = "class" if name[0].isupper() else "function"
        if not (isinstance(thing, type) if kind == "class" else callable(thing)):
            raise Fault(f"`{name}` is {describe(thing)}, not a {kind}.")
        if is_from_the_kit(thing):
            raise Borrowed(f"Your `{name}` comes from")
        if is_stub(thing):
            raise NotStarted(f"`{name}` is not written yet.")
        return thing

    def substitute(self, name: str, stand_in: object) -> None:
        """Replace a definition, in the learner's own modules too."""
        own = self.lookup(name)
        self.substituted.add(name)
        for scope in list(self.guard.snapshot.scopes):
            for key in self.spellings(name):
                if scope is self._namespace or (key in scope and scope[key] is own):
                    self.guard.protect(Variable(scope, key))
                    scope[key] = stand_in

    def observe(
        self, name: str, inputs: Iterable[Sequence[Any]], read: Callable[..., Any] | None = None
    ) -> list[Case]:
        """Call a function on each input. `read` takes its result, and then its arguments."""
        function, cases = self.find(name), []
        for arguments in inputs:
            given = [copy_lists(argument) for argument in arguments]
            result = self.call(name, function, *given)
            call = self.guard.latest
            cases.append(Case(arguments, read(result, *given) if read else result, call))
        return cases

    def compare(
        self,
        name: str,
        inputs: Iterable[Sequence[Any]],
        right: Callable[..., Any],
        wrong: WrongRules | None = None,
        read: Callable[..., Any] | None = None,
    ) -> None:
        """Fail on the first input for which the function differs from `right`."""
        cases = self.observe(name, inputs, read)
        if misses := [case for case in cases if not same(case.outcome, right(*case.arguments))]:
            arguments, _, call = misses[0]
            saw = f"`{name}` was wrong in {len(misses)} of the {len(cases)} calls that we made."
            raise Fault(saw, established(cases, wrong or {}), call=call, expected=right(*arguments))
