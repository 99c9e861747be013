"""Make every small slip in two right programs and in the lessons' solutions, and see what it costs.

For the assignment, it lists the slips that cost nothing, those that cost several parts without being
listed for a person, and those whose message states a cause. For the lessons, it lists what each slip
is told. All need reading. Give `assignment` or `lessons` to run only that half.
"""

import io
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.lessons import HOMES, notebook_with, solution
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


def lessons():
    slips = [(key, *mutant) for key in HOMES for mutant in mutants(solution(key))]
    statuses, causes = Counter(), 0
    with Pool() as pool:
        for label, lost in pool.imap(judge_an_exercise, slips):
            if lost is None:
                continue
            status = lost[0].status if lost else "passed"
            statuses[status] += 1
            causes += any(result.cause for result in lost)
            print(f"{status:<12}{label}")
            for result in lost:
                print(f"    {result.saw}   {result.cause}".rstrip())
    print(f"Slips in the lessons: {dict(statuses)}. Of those, {causes} state a cause.")


if __name__ == "__main__":
    for half in (assignment, lessons):
        if sys.argv[1:] in ([], [half.__name__]):
            half()
