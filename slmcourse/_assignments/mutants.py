"""Small changes to a correct solution: mistakes that nobody has named."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

TICK = "__slm_tick__"  # called in every loop and function, so that an endless mutant can be ended

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult],
    ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq],
}  # fmt: skip
_TWINS = [("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("sum", "mean"),
          ("any", "all"), ("zeros", "ones"), ("Minimize", "Maximize")]  # fmt: skip
_NAMES = dict(_TWINS) | {second: first for first, second in _TWINS}
_DROPPED_CALLS = {"abs", "sqrt", "sorted", "sort", "unique", "sign", "clip", "pos", "square"}


@dataclass(frozen=True)
class Mutant:
    change: str
    code: CodeType


def mutants(source: str) -> list[Mutant]:
    tree, found = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            for argument in node.args.args:
                argument.annotation = None
    seen = {ast.dump(tree)}
    for place, node in enumerate(ast.walk(tree)):
        for replacement in _changes(node):
            changed = copy.deepcopy(tree)
            _Replace(list(ast.walk(changed))[place], replacement).visit(changed)
            if (text := ast.dump(changed)) not in seen:
                seen.add(text)
                old, new = (ast.unparse(n).partition("\n")[0][:70] for n in (node, replacement))
                found[text] = (f"`{old}` to `{new}` in line {getattr(node, 'lineno', 1)}", changed)
    return [Mutant(change, with_ticks(ast.unparse(changed))) for change, changed in found.values()]


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.deepcopy(node)
    vars(changed).update(fields)
    return changed


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
            yield from [left] if isinstance(op, ast.Div | ast.Pow) else [left, right]
        case ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T"):
            yield operand
        case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
            yield ast.Constant(number + 1 if isinstance(number, int) or not number else 2 * number)
        case ast.Attribute(attr=name) if name in _NAMES:
            yield _with(node, attr=_NAMES[name])
        case ast.Name(id="min" | "max" | "any" | "all" as name):
            yield _with(node, id=_NAMES[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]):
            yield from [first] if name in _DROPPED_CALLS else []
        case ast.If() | ast.IfExp():
            yield from (_with(node, test=ast.Constant(value)) for value in (True, False))
        case ast.List(elts=items, ctx=ast.Load()) if len(items) > 1:
            yield from (_with(node, elts=items[:i] + items[i + 1 :]) for i in range(len(items)))


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return copy.deepcopy(self._new) if node is self._old else self.generic_visit(node)


def with_ticks(source: str) -> CodeType:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, ast.parse(f"{TICK}()").body[0])
    return compile(ast.unparse(tree), "<mutant>", "exec")
