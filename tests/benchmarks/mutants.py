"""Make every small slip in two right programs, and see what each costs.

It lists the slips that cost nothing, which a person must read, and those that cost several parts.
"""

import ast
import sys
from collections import Counter
from copy import deepcopy
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from programs import PLAIN, SOLVED, answers, load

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
    frame = check(namespace).to_frame()
    lost = frame[frame["earned"] < frame["possible"]]
    return label, dict(zip(lost["part"], lost["possible"] - lost["earned"], strict=True))


if __name__ == "__main__":
    counts, worst = Counter(), 0
    with Pool() as pool:
        for label, lost in pool.imap(judge, [*mutants(PLAIN), *mutants(answers(SOLVED))]):
            if lost is not None:
                counts[len(lost)] += 1
                if "cards" not in lost:
                    part_a = [lost[part] for part in lost if part not in ("test_deck", "trick")]
                    worst = max(worst, sum(part_a))
                if len(lost) != 1:
                    print(f"{', '.join(lost) or 'nothing':<30}{label}")
    print("Slips, by the number of parts they cost:", dict(sorted(counts.items())))
    print(f"Most of Part A lost to one slip outside `cards`: {worst} of 70")
