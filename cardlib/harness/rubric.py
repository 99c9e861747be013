"""An assignment, as a value that can be handed to the checker, the grader and its processes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardlib.harness.bench import Bench
from cardlib.harness.faults import Fault
from cardlib.harness.report import round_marks

Judge = Callable[[Any], None]


class Part(NamedTuple):
    """One thing that is judged: its marks, its judge, and what it builds on."""

    title: str
    # A part with no marks is judged only for the sake of those that need it.
    marks: float
    # It takes the Bench, and either returns or raises a Fault that says what it saw.
    judge: Judge
    rule: str
    needs: Sequence[str] = ()
    # Calling one of these earns nothing: they are the kit's own answers.
    answers: Sequence[Callable[..., object]] = ()
    # The names that the learner is asked to define.
    defines: Sequence[str] = ()
    # It takes the Bench and this part's Fault, and mends the part for those that need it.
    # If it has had to guess, it returns what the learner must mend first.
    stand_in: Callable[[Any, Fault], str | None] | None = None


def part(title: str = "", marks: float = 0, **details: Any) -> Callable[[Judge], Part]:
    """Make a Part of a judge. Its docstring is the rule, and its name the title by default."""

    def declare(judge: Judge) -> Part:
        rule = " ".join((judge.__doc__ or "").split())
        return Part(title or judge.__name__, marks=marks, judge=judge, rule=rule, **details)

    return declare


def by_name(scope: Mapping[str, object]) -> dict[str, Part]:
    """Collect the parts that a module declares, from its globals()."""
    return {name: each for name, each in scope.items() if isinstance(each, Part)}


@dataclass(frozen=True)
class Rubric:
    """The parts of an assignment, the bench that judges them, and the marks given by hand."""

    parts: Mapping[str, Part]
    bench: Callable[..., Bench] = Bench
    by_hand: Mapping[str, float] = field(default_factory=dict)

    @property
    def marks(self) -> dict[str, float]:
        """The most that each checked part can earn."""
        return {name: part.marks for name, part in self.parts.items() if part.marks}

    @property
    def max_score(self) -> float:
        return round_marks(sum(self.marks.values()) + sum(self.by_hand.values()))

    @property
    def names(self) -> set[str]:
        """Every name that the learner is asked to define."""
        return set().union(*(part.defines for part in self.parts.values()))

    def needs(self, name: str) -> list[str]:
        """List every part that this one builds on, with the most basic first."""
        return self.in_order(need for need in self.parts[name].needs if need in self.parts)

    def in_order(self, names: Iterable[str]) -> list[str]:
        """List these parts and all that they need, each after what it needs."""
        order = []
        for name in names:
            order += [*self.needs(name), name]
        return list(dict.fromkeys(order))
