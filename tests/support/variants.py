"""Small slips in a right program, and rewrites that leave it right. Model-written."""

import ast
from copy import deepcopy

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


def functions_in(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def statement(source):
    return ast.parse(source).body[0]


def rename_locals(tree):
    for function in functions_in(tree):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own -= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        for name in names:
            if name.id in own:
                name.id = f"my_{name.id}"


def add_debug_prints(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.For):
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
            node.body.insert(1 if has_docstring else 0, statement("print('got here')"))


def add_docstrings(tree):
    for function in functions_in(tree):
        if not ast.get_docstring(function):
            function.body.insert(0, statement("'My answer.'"))


def name_each_result(tree):
    for node in list(ast.walk(tree)):
        body = getattr(node, "body", None)
        if isinstance(body, list) and isinstance(body[-1], ast.Return):
            body[-1:] = ast.parse(f"result = {ast.unparse(body[-1].value)}\nreturn result").body


def move_into_helpers(tree):
    for node in list(tree.body):
        if isinstance(node, ast.FunctionDef) and node.name != "passed_on":
            names = ", ".join(argument.arg for argument in node.args.args)
            head = f"def {node.name}({ast.unparse(node.args)})"
            node.name += "_helper"
            tree.body.append(statement(f"{head}: return {node.name}({names})"))


def decorate(tree, wraps="@functools.wraps(function)"):
    for node in list(tree.body):
        if isinstance(node, ast.FunctionDef) and node.name != "passed_on":
            node.decorator_list.append(ast.Name("passed_on"))
    tree.body[:0] = ast.parse(DECORATOR.format(wraps)).body


def decorate_without_wraps(tree):
    decorate(tree, wraps="")


def loop_with_while(tree):
    for node in list(ast.walk(tree)):
        body = getattr(node, "body", None)
        for loop in list(body) if isinstance(body, list) else []:
            if isinstance(loop, ast.For):
                rest = f"rest_{len(ast.unparse(loop))}"
                start = statement(f"{rest} = list({ast.unparse(loop.iter)})")
                step = statement(f"{ast.unparse(loop.target)} = {rest}.pop(0)")
                at = body.index(loop)
                body[at : at + 1] = [start, ast.While(ast.Name(rest), [step, *loop.body], [])]


def append_by_comprehension(tree):
    for loop in ast.walk(tree):
        match loop:
            case ast.For(body=[ast.Expr(ast.Call(ast.Attribute(attr="append") as method, [item]))]):
                method.attr = "extend"
                loop.body[0].value.args = [statement(f"[x for x in [{ast.unparse(item)}]]").value]


def turn_comparisons_round(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and type(node.ops[0]) in (ast.Eq, ast.Lt):
            node.left, node.comparators = node.comparators[0], [node.left]
            node.ops = [ast.Gt() if isinstance(node.ops[0], ast.Lt) else ast.Eq()]


DECORATOR = """
import functools
def passed_on(function):
    {}
    def call(*args, **keywords):
        return function(*args, **keywords)
    return call
"""
REWRITES = [
    rename_locals,
    add_debug_prints,
    add_docstrings,
    name_each_result,
    move_into_helpers,
    decorate,
    decorate_without_wraps,
    loop_with_while,
    append_by_comprehension,
    turn_comparisons_round,
]


def rewritten(source, rewrites):
    for rewrite in rewrites:
        tree = ast.parse(source)
        rewrite(tree)
        source = ast.unparse(ast.fix_missing_locations(tree))
    return source
