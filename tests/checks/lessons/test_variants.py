"""What holds for the harmless rewrites and the small slips of every printed solution."""

import random
import re

import pytest
from support.controls import shown
from support.lessons import HOMES, answered, message, notebook_with, solution, watch_lines
from support.programs import SOLVED, answers, load
from support.variants import REWRITES, mutants, rewritten

from cardlib.checks import check

SLIPS_EACH = 2
INTERNAL = r"in_the_lesson|cardlib\.(harness|checks\.(?!check\())|Bench|<locals>| at 0x|`_show`"


def expect_a_sound_report(report, notebook):
    text = message(report)
    assert "checker error" not in repr(report)
    assert not re.search(INTERNAL, text)
    row = r"(.*(?:\n    .*)*)\n"
    assert not re.search(rf"(?m)^(?:Returned|We found|\w+, after):{row}Expected:\1\n(?!    )", text)
    for line in watch_lines(report):
        assert re.search(r"(?m)^\W+\d+  ", shown(eval(line, notebook))), line


@pytest.mark.parametrize("key", HOMES)
def test_a_solution_passes_after_every_harmless_rewrite_in_a_seeded_order(key):
    rewrites = random.Random(key).sample(REWRITES, len(REWRITES))
    report = answered(key, rewritten(solution(key), rewrites))["report"]
    assert report.passed, report


@pytest.mark.parametrize("key", HOMES)
def test_a_slip_in_a_lesson_gets_a_sound_report(key):
    slips = [source for _, source in mutants(solution(key))]
    for source in random.Random(key).sample(slips, SLIPS_EACH):
        if notebook := notebook_with(key, source):
            expect_a_sound_report(notebook["report"], notebook)


def test_the_assignments_solution_passes_after_every_harmless_rewrite():
    report = check(load(rewritten(answers(SOLVED), REWRITES)))
    assert report.score == 100, report


def test_a_slip_in_the_assignment_gets_a_sound_report():
    slips = [source for _, source in mutants(answers(SOLVED))]
    for source in random.Random(0).sample(slips, SLIPS_EACH):
        notebook = load(source)
        expect_a_sound_report(check(notebook), notebook)
