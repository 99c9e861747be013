"""What the grader must know of this course's assignment."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cardlib.checks.card_bench import CardBench
from cardlib.checks.course.course_file import Course, missing_parts
from cardlib.checks.course.handout import assignment_texts
from cardlib.checks.deck_reader import stored, stored_faces
from cardlib.checks.kit import title_of, which_notebook
from cardlib.harness import AssignmentSpec, Fault, Guard, Mismatch, Namespace, Report

# By lesson 05 a lesson holds all of Part A, so only these show that it is the assignment.
_BEYOND_THE_LESSONS = re.compile(r"check\(globals\(\)|def +(test_deck|take_trick)\b")


class CardSpec(AssignmentSpec):
    """The card assignment of one course, as the grader sees it."""

    showing = re.compile(
        r"\b(check\(globals\(\)|dealer\(deck_class=|shuffle_tester\(|deal_frame\(table\.hands)"
        r"|^(report\.(score or report\.)?(require_pass|show)\(\)|display\(report\)|table)$"
    )

    def __init__(self, course: Course) -> None:
        super().__init__(course.rubric)
        self._course = course

    def other_notebook(self, source: str) -> str:
        """Name the kit's other notebook that a file is, unless the assignment was done in it."""
        name = which_notebook(source)
        is_done_in_a_lesson = name[:1].isdigit() and _BEYOND_THE_LESSONS.search(source)
        return "" if name in ("", self.name) or is_done_in_a_lesson else title_of(name)

    def own_writing(self, texts: Sequence[str], source: str) -> tuple[str, ...]:
        """The text cells that are not as the file's own course handed them out."""
        course = self._course
        with suppress(ValueError):
            course = Course.carried_by(source)
        given = set(map(_bare_text, assignment_texts(course)))
        return tuple(text for text in texts if _bare_text(text) not in given)

    def mismatch(self, source: str) -> Mismatch:
        """Say whether a file was made for another course than the one that it is marked by."""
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
        if "by_hand" in differing:
            differing.remove("by_hand")
        if not differing:
            return Mismatch()

        # Marks can be changed after the handing out, and a bare script names no course at all.
        names_a_course = bool(theirs.settings) or "cardlib.checks.check(" in source
        return Mismatch(
            "It was made for another course, or another version of this one. It differs "
            f"from the --course file in: {', '.join(differing)}.",
            is_foreign=names_a_course and differing != ["marks"],
        )

    def try_out(self, namespace: Namespace, report: Report) -> tuple[str, str]:
        """Run main(). Return what it printed, and a reason to look if it belies a low mark."""
        lost = [result for result in report.results if not result.passed]
        failed = [result for result in lost if result.status != "not started"]

        with Guard().on() as guard:
            bench = CardBench(namespace, guard, {})
            guard.output.listen()
            try:
                bench.run("main")
            except Fault as fault:
                return f"{guard.printed}\n({fault.saw})", ""
            printed = guard.printed
            if len(lost) < 2 or not failed or not printed.strip():
                return printed, ""
            is_odd = len(failed) > 2 or _has_unreadable_cards(bench)
        return printed, f"main() runs, yet {len(lost)} parts do not pass." if is_odd else ""


def _has_unreadable_cards(bench: CardBench) -> bool:
    """Whether a new deck holds things that we cannot read as cards."""
    with suppress(Fault):
        deck = bench.new_deck()
        return bool(stored(deck)) and not bench.call("cards", stored_faces, deck)
    return False


def _bare_text(text: str) -> str:
    """A text without what an editor, the handing out or a release may change.

    That is its spacing, our comments, and the advice on `watch`. Were a stored hand-in's text
    taken for the student's own, its hand marks would seem to be for other work.
    """
    return " ".join(re.sub(r"<!--(\w+|/)-->|To see \*why\*.*", "", text).split())
