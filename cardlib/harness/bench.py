"""What a judge works with: the learner's definitions, and guarded calls into them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardlib._describing import describe
from cardlib._markup import Picture, code
from cardlib.harness.calls import NOTHING, Call, Function, brief, copy_lists, same
from cardlib.harness.faults import Advice, Borrowed, Fault, NotStarted
from cardlib.harness.guard import Guard
from cardlib.harness.ownership import is_from_the_kit
from cardlib.harness.snapshot import Variable
from cardlib.harness.stubs import is_stub

WrongRules = Mapping[str, Function]
WHY_NONE = (
    "A function gives back `None` if it reaches no `return`, or if what follows `return` is "
    "`None`. Calls such as `print(...)` and `cards.sort()` give `None`."
)


class Case(NamedTuple):
    """One trial of a learner's function: what it was given, and what came of it."""

    arguments: Sequence[Any]
    outcome: Any
    call: Call


def established_cause(cases: Sequence[Case], wrong: WrongRules) -> str:
    """Find the cause whose wrong rule gives just what the learner's code gave, in every case.

    The text is empty if no rule fits.
    """
    if all(case.outcome is None and case.call.result is None for case in cases):
        return f"It gives back `None` every time. {WHY_NONE}"
    for cause, rule in wrong.items():
        if all(same(rule(*case.arguments), case.outcome) for case in cases):
            return cause
    return ""


class Bench:
    """A judge's access to the learner's definitions. A course adds to it in a subclass.

    Each attempt at a part gets a new one, and whatever is changed through it is undone.
    """

    def __init__(
        self, namespace: dict[str, Any], guard: Guard, verdicts: Mapping[str, Fault | None]
    ) -> None:
        self.guard = guard
        self.call = guard.call
        # For each part that this one needs: its fault, or None if it passed.
        self.verdicts = verdicts
        # The names that now hold a stand-in.
        self.substituted = set[str]()
        # If a stand-in had to guess: what the learner must mend first.
        self.stand_in_guess: str | None = None
        # The name that find() was last asked for.
        self.sought = ""
        self._namespace = namespace
        self._protected = set[str]()

    @staticmethod
    def spellings(name: str) -> Sequence[str]:
        """List the names under which a learner may define this one."""
        return (name,)

    def show(self, value: object, against: object = NOTHING) -> Picture:
        """Draw a value for the evidence. A subclass marks where it differs from `against`."""
        return code(brief(value))

    def remark(self) -> str:
        """State any fact about the notebook that comes before other causes of a failure."""
        return ""

    def fault(self, saw: str, cause: str = "", **details: Any) -> Fault:
        """Make a fault whose evidence is the latest call."""
        return Fault(saw, cause, call=self.guard.latest, **details)

    def have_passed(self, *parts: str) -> bool:
        """Say whether all of these earlier parts passed."""
        return all(isinstance(self.verdicts.get(part), Advice | None) for part in parts)

    def lookup(self, name: str) -> Any:
        """Return the learner's definition in any spelling, or None. A written one beats a stub."""
        if name not in self._protected:  # a shuffle's check looks up its class 1,200 times
            self._protected.add(name)
            self.guard.protect(*(Variable(self._namespace, key) for key in self.spellings(name)))
        found = [self._namespace[key] for key in self.spellings(name) if key in self._namespace]
        return min(found, key=is_stub, default=None)

    def find(self, name: str) -> Any:
        """Return the learner's own, written definition, or raise a Fault that says why not."""
        self.sought = name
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

    def run(self, name: str, *arguments: Any) -> Any:
        """Find one of the learner's functions or classes, and call it."""
        return self.call(name, self.find(name), *arguments)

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
        self, name: str, inputs: Iterable[Sequence[Any]], read: Function | None = None
    ) -> list[Case]:
        """Call a function on each input, and return the cases.

        `read` makes a case's outcome from the result, followed by the arguments.
        """
        function = self.find(name)
        cases = []
        for arguments in inputs:
            given = [copy_lists(argument) for argument in arguments]
            result = self.call(name, function, *given)
            call = self.guard.latest  # `read` may make calls of its own
            outcome = read(result, *given) if read else result
            cases.append(Case(arguments, outcome, call))
        return cases

    def compare(
        self,
        name: str,
        inputs: Iterable[Sequence[Any]],
        right: Function,
        wrong: WrongRules | None = None,
        read: Function | None = None,
    ) -> None:
        """Fail on the first input for which the function differs from `right`."""
        cases = self.observe(name, inputs, read)
        misses = [case for case in cases if not same(case.outcome, right(*case.arguments))]
        if not misses:
            return

        arguments, outcome, call = misses[0]
        wanted = right(*arguments)
        saw = f"`{name}` was wrong in {len(misses)} of the {len(cases)} calls that we made."
        if outcome is None or callable(outcome) or isinstance(outcome, Picture):
            saw = f"`{name}` gave {describe(outcome)} in place of {describe(wanted)}. {saw}"
        cause = established_cause(cases, wrong or {})
        raise Fault(saw, cause, call=call, found=outcome, expected=wanted)
