"""What the grader must know of this course's notebooks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardlib.checks.card_bench import CardBench
from cardlib.checks.course.course_file import Course, missing_parts
from cardlib.checks.course.handout import assignment_texts
from cardlib.checks.deck_reader import stored, stored_faces
from cardlib.harness import AssignmentSpec, Fault, Guard, Mismatch, Report


class CardSpec(AssignmentSpec):
    showing = re.compile(
        r"\b(check\(globals\(\)|dealer\(deck_class=|shuffle_tester\(|deal_frame\(table\.hands)"
        r"|^(report\.(score or report\.)?(require_pass|show)\(\)|display\(report\)|table)$"
    )

    def __init__(self, course: Course) -> None:
        super().__init__(course.rubric)
        self._course = course
        self._texts: dict[str, set[str]] = {}

    def is_lesson(self, source: str, answers: set[str]) -> bool:
        """A lesson defines some of the assignment's names, but somebody may also work in one."""
        if "Lesson(globals())" in source:  # by lesson 05, these hold all of Part A
            return not answers & {"test_deck", "take_trick"} and "check(globals()" not in source
        return bool(re.search(r"\bcheck_exercise\b|\bdealer\(seed=", source)) and len(answers) < 4

    def own_writing(self, texts: Sequence[str], source: str) -> tuple[str, ...]:
        course = self._course
        with suppress(ValueError):
            course = Course.carried_by(source)
        if (key := repr(course.settings)) not in self._texts:
            self._texts[key] = set(map(_as_read, assignment_texts(course)))
        return tuple(text for text in texts if _as_read(text) not in self._texts[key])

    def mismatch(self, source: str) -> Mismatch:
        if missing := missing_parts(source):
            return Mismatch(missing, is_foreign=True)
        ours = self._course
        try:
            theirs = Course.carried_by(source)
        except ValueError as error:
            return Mismatch(f"It may be for another course: {error}.", is_foreign=not ours.settings)
        keys = ("title", "rules", "marks", "by_hand")
        differing = [key for key in keys if getattr(theirs, key) != getattr(ours, key)]
        if differing and not ours.settings:
            review_reason = "It was made for another course: give that course's file with --course."
            return Mismatch(review_reason, is_foreign=True)
        # Marks can be changed after the handing out, and a bare script names no course at all.
        names_a_course = bool(theirs.settings) or "cardlib.checks.check(" in source
        if differing := [key for key in differing if key != "by_hand"]:
            review_reason = (
                "It was made for another course, or another version of this one. It differs "
            )
            review_reason += f"from the --course file in: {', '.join(differing)}."
            return Mismatch(review_reason, is_foreign=names_a_course and differing != ["marks"])
        return Mismatch()

    def try_out(self, namespace: dict[str, Any], report: Report) -> tuple[str, str]:
        lost = [result for result in report.results if not result.passed]
        failed = [result for result in lost if result.status != "not started"]
        with Guard().on() as guard:
            bench = CardBench(namespace, guard, {})
            guard.output.listen()
            try:
                guard.call("main", bench.find("main"))
            except Fault as fault:
                return f"{guard.printed}\n({fault.saw})", ""
            printed = guard.printed
            if len(lost) < 2 or not failed or not printed.strip():
                return printed, ""
            is_odd = len(failed) > 2 or _has_unreadable_cards(bench)
        return printed, f"main() runs, yet {len(lost)} parts do not pass." if is_odd else ""


def _has_unreadable_cards(bench: CardBench) -> bool:
    with suppress(Fault):
        deck = bench.new_deck()
        return bool(stored(deck)) and not bench.call("cards", stored_faces, deck)
    return False


def _as_read(text: str) -> str:
    """Without what an editor or the handing out may change: spacing, and our own comments."""
    return " ".join(re.sub(r"<!--(\w+|/)-->", "", text).split())
