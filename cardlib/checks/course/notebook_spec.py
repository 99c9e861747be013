"""What the grader must know of a lesson, the practice or the project."""

import ast
import re
from collections.abc import Sequence

from cardlib.checks.course.card_spec import CardSpec
from cardlib.checks.course.course_file import Course
from cardlib.checks.kit import notebook_names, statements_of, title_of, which_notebook
from cardlib.checks.lessons.lesson import Lesson, lesson_parts
from cardlib.checks.problems.declared import judge_problems, problems_in
from cardlib.checks.problems.judge import rubric_of
from cardlib.harness import (
    AssignmentSpec,
    Mismatch,
    Namespace,
    NotStarted,
    Report,
    Rubric,
    parse,
    source_of,
)

_SHOWING = re.compile(
    r"@problem\(|(if )?(lesson\.\w+|has|finish|check_exercise|watch|play|shuffle_tester)\("
)


class NotebookSpec(AssignmentSpec):
    """One of the kit's notebooks, at one mark an exercise. Its checks are the installed kit's."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.supplied = frozenset(map(ast.unparse, statements_of(name)))
        self._problems = problems_in(name)
        parts = rubric_of(self._problems.values()).parts or lesson_parts(_exercises(name))
        marked = {key: part._replace(marks=1) for key, part in parts.items()}
        super().__init__(Rubric(marked))

    def only_shows(self, node: ast.stmt) -> bool:
        return bool(_SHOWING.match(ast.unparse(node)))

    def other_notebook(self, source: str) -> str:
        """Say what a file is, unless it is a copy of this notebook or answers its problems."""
        name = which_notebook(source)
        if name:
            return "" if name == self.name else title_of(name)
        answers = self.rubric.names.intersection(re.findall(r"(?m)^(?:def|class) +(\w+)", source))
        return "" if self._problems and len(answers) > 1 else "none of the kit's notebooks"

    def own_writing(self, texts: Sequence[str], source: str) -> tuple[str, ...]:
        """Pick out the text cells that hold code and are no hints. No words are asked for."""
        with_code = filter(re.compile(r"(?m)^(def|class) +\w+[(:]").search, texts)
        return tuple(text for text in with_code if "<details>" not in text)

    def mismatch(self, source: str) -> Mismatch:
        """Name the problems of which a file has no trace, as an older copy may not."""
        parts = [self.rubric.parts[title] for title in self._problems]
        absent = ", ".join(part.title for part in parts if part.defines[0] not in source)
        return Mismatch(f"It may be an older copy, since it lacks: {absent}." if absent else "")

    def judge(self, namespace: Namespace) -> Report:
        """Judge as the notebook's last cell does, and give a mark for each exercise that passes."""
        parts = list(self.rubric.parts)
        if self._problems:
            report = judge_problems(namespace, self._problems, parts)
        else:
            report = Lesson(namespace).check(*parts)

        results = []
        for result in report.results:
            # A lesson may supply a function with a bug, for the student to find.
            nodes = parse(source_of(namespace.get(result.part))) or ()
            if result.status == "failed" and self.supplied.intersection(map(ast.unparse, nodes)):
                saw = f"`{result.part}` is still as the lesson gave it."
                result = result._replace(status=NotStarted.status, saw=saw, cause="")
            results.append(result._replace(earned=int(result.passed), possible=1))
        return Report(results)


def notebook_specs() -> dict[str, NotebookSpec]:
    """Make the spec of each notebook that has exercises, but for the assignment."""
    names = [name for name in notebook_names() if problems_in(name) or _exercises(name)]
    return {name: NotebookSpec(name) for name in names}


def spec_for(source: str) -> AssignmentSpec:
    """Choose what one file is marked by: the notebook that it is a copy of, or the assignment."""
    assignment = CardSpec(Course.carried_by(source))
    if assignment.other_notebook(source):
        return NotebookSpec(which_notebook(source))
    return assignment


def _exercises(lesson: str) -> list[str]:
    """List the exercises that a lesson's closing check names."""
    lines = map(ast.unparse, statements_of(lesson))
    return re.findall(r"'(\w+)'", "".join(each for each in lines if "lesson.finish(" in each))
