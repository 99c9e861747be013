"""Make every small slip in two right programs and in each notebook's solutions, and see its cost.

For the assignment, it lists the slips that cost nothing, those that cost several parts without being
listed for a person, and those whose message states a cause. For the lessons and for the problems
of the practice and the project, it lists what each slip is told. All need reading.
Give `assignment`, `lessons` or `problems` to run only that third.
"""

import io
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.lessons import HOMES, notebook_with, solution
from support.problems import TITLES, answer, home, student, verdict
from support.programs import PLAIN, SOLVED, answers, is_listed, load
from support.variants import mutants

from cardlib.checks import check


def judge(mutant):
    label, source = mutant
    try:
        namespace = load(source)
    except Exception:
        return label, None
    return label, [result for result in check(namespace).results if not result.passed]


def assignment():
    counts, statuses, causes, unlisted = Counter(), Counter(), 0, 0
    with Pool() as pool:
        for label, lost in pool.imap(judge, [*mutants(PLAIN), *mutants(answers(SOLVED))]):
            if lost is not None:
                counts[len(lost)] += 1
                statuses.update(result.status for result in lost)
                if len(lost) > 1 and not any(map(is_listed, lost)):
                    unlisted += 1
                    print(f"{', '.join(result.part for result in lost):<30}{label}")
                elif not lost:
                    print(f"{'nothing':<30}{label}")
                elif len(lost) == 1 and lost[0].cause:
                    causes += 1
                    print(f"{'cause':<30}{label}   {lost[0].cause}")
    print("Slips, by the number of parts they cost:", dict(sorted(counts.items())))
    print(f"Of those that cost several, {unlisted} are not listed for a person.")
    print(f"Statuses: {dict(statuses)}. Of those that cost one part, {causes} state a cause.")


def judge_an_exercise(mutant):
    key, label, source = mutant
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        notebook = notebook_with(key, source)
    results = notebook and notebook["report"].results
    return f"{key}: {label}", results and [each for each in results if not each.passed]


def judge_a_problem(mutant):
    key, label, source = mutant
    try:
        notebook = student(home(key), **{key: source})
    except Exception:
        return label, None
    return f"{key}: {label}", [each for each in verdict(notebook, key).results if not each.passed]


def tell(slips, judge_one, where):
    statuses, causes = Counter(), 0
    with Pool() as pool:
        for label, lost in pool.imap(judge_one, slips):
            if lost is None:
                continue
            status = lost[0].status if lost else "passed"
            statuses[status] += 1
            causes += any(result.cause for result in lost)
            print(f"{status:<12}{label}")
            for result in lost:
                print(f"    {result.saw}   {result.cause}".rstrip())
    print(f"Slips in {where}: {dict(statuses)}. Of those, {causes} state a cause.")


def lessons():
    slips = [(key, *mutant) for key in HOMES for mutant in mutants(solution(key))]
    tell(slips, judge_an_exercise, "the lessons")


def problems():
    for name, titles in TITLES.items():
        slips = [(key, *mutant) for key in titles for mutant in mutants(answer(key))]
        tell(slips, judge_a_problem, f"the {name}")


if __name__ == "__main__":
    for third in (assignment, lessons, problems):
        if sys.argv[1:] in ([], [third.__name__]):
            third()
