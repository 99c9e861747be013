"""Make every small slip in two right programs, and see what each costs.

It lists the slips that cost nothing, those that cost several parts without being listed for a person,
and those whose message states a cause. All three need reading.
"""

import ast
import sys
from collections import Counter
from copy import deepcopy
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.programs import PLAIN, SOLVED, answers, is_listed, load

from cardlib.checks import check

OPERATORS = {ast.Eq: ast.NotEq, ast.Lt: ast.LtE, ast.Gt: ast.Lt, ast.Add: ast.Sub, ast.Sub: ast.Add}
OPERATORS |= {ast.And: ast.Or, ast.Mod: ast.FloorDiv, ast.In: ast.NotIn}


def slips(node):
    """What could stand in this node's place by mistake."""
    match node:
        case ast.Constant(value=int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield ast.Compare(node.left, [OPERATORS[type(op)]()], node.comparators)
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield type(node)(**vars(node) | {"op": OPERATORS[type(op)]()})
        case ast.Attribute(value=ast.Name(id="self")):
            yield ast.Name(node.attr, node.ctx)
        case ast.Attribute() if node.attr != "name":
            yield ast.Attribute(node.value, node.attr + "s", node.ctx)
        case ast.Call(args=[]):
            yield node.func
        case ast.Return(value=value):
            yield ast.Expr(value)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield ast.Pass()


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    tree = ast.parse(source)
    for index, node in enumerate(ast.walk(tree)):
        for slip in slips(node):
            copy = deepcopy(tree)
            copy = Replace(list(ast.walk(copy))[index], slip).visit(copy)
            line = source.splitlines()[node.lineno - 1].strip()
            label = f"{line[:70]}   [{ast.unparse(node)[:30]} -> {ast.unparse(slip)[:30]}]"
            yield label, ast.unparse(ast.fix_missing_locations(copy))


def judge(mutant):
    label, source = mutant
    try:
        namespace = load(source)
    except Exception:
        return label, None
    return label, [result for result in check(namespace).results if not result.passed]


if __name__ == "__main__":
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
