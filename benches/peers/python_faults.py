"""Seeded faults of many kinds in Python sources, each as one small edit."""

import ast
import copy
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
OPPOSITES: dict[type, type] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.GtE,
    ast.GtE: ast.Lt,
    ast.Gt: ast.LtE,
    ast.LtE: ast.Gt,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}
NEW_METHODS = (
    "def __bool__(self): return False",
    "def __eq__(self, other): return True",
    "def __str__(self): return ''",
)


@dataclass(frozen=True)
class Fault:
    kind: str
    path: str
    line: int
    text: str


def other_value(value: object) -> object:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return f"x{value}" if isinstance(value, str) else None


def edits(node: ast.AST, around: list[ast.AST]) -> Iterator[tuple[str, ast.AST, str]]:
    """The kinds of fault that fit `node`, each with the node that it replaces and the new text."""
    parent = around[-1]
    is_in_function = any(
        isinstance(outer, Function) and inner in outer.body
        for outer, inner in pairwise([*around, node])
    )
    if isinstance(node, ast.Constant) and not isinstance(parent, ast.Expr | ast.JoinedStr):
        if other_value(node.value) is not None:
            yield place_of_constant(around, is_in_function), node, repr(other_value(node.value))
    elif isinstance(node, ast.Compare) and is_in_function:
        flipped = copy.deepcopy(node)
        flipped.ops[0] = OPPOSITES[type(node.ops[0])]()
        yield "comparison", node, f"({ast.unparse(flipped)})"
    elif isinstance(node, ast.Return) and node.value is not None:
        yield "return", node, "return None"
    elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and not is_text(node):
        is_constructor = isinstance(parent, Function) and parent.name == "__init__"
        where = "statement in a function" if is_in_function else "statement on import"
        yield "constructor" if is_constructor else where, node, "pass"
    elif isinstance(node, ast.Dict) and len(node.values) > 1 and not is_in_function:
        yield "table", node.values[0], f"({ast.unparse(node.values[-1])})"
    elif isinstance(node, Function) and not is_in_function:
        for decorator in node.decorator_list:
            yield "decorator", decorator, "(lambda function: function)"
        if isinstance(parent, ast.ClassDef) and parent.bases and not node.decorator_list:
            yield "removed override", node, "pass"
    elif isinstance(node, ast.ClassDef) and not is_in_function:
        for base in node.bases[:1]:
            yield "base class", base, "Exception" if "Error" in node.name else "object"
        last = node.body[-1]
        method = NEW_METHODS[len(node.name) % len(NEW_METHODS)]
        yield "new method", last, f"{{old}}\n{' ' * last.col_offset}{method}"


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def place_of_constant(around: list[ast.AST], is_in_function: bool) -> str:
    if is_in_function:
        return "literal in a function"
    if isinstance(around[-1], ast.arguments):
        return "default value"
    is_in_class = any(isinstance(outer, ast.ClassDef) for outer in around)
    return "class attribute" if is_in_class else "module constant"


def walk(node: ast.AST, around: list[ast.AST]) -> Iterator[tuple[str, ast.AST, str]]:
    for name, value in ast.iter_fields(node):
        if name in ("annotation", "returns"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from edits(child, [*around, node])
                yield from walk(child, [*around, node])


def replaced(source: bytes, node: ast.AST, text: str) -> str:
    assert isinstance(node, ast.expr | ast.stmt) and node.end_lineno and node.end_col_offset
    lines = source.splitlines(keepends=True)
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
    new = text.replace("{old}", source[start:end].decode(), text.startswith("{old}"))
    return source[:start].decode() + new + source[end:].decode()


def faults(root: Path, package: str, seed: int) -> Iterator[Fault]:
    """Faults in the package and in the tests' helpers. The kinds take turns."""
    by_kind: dict[str, list[tuple[Path, ast.AST, str]]] = {}
    helpers = [path for path in root.glob("tests/*.py") if not path.name.startswith("test")]
    for path in sorted([*(root / package).rglob("*.py"), *helpers]):
        if "tests" in path.relative_to(root).parts and path.name.startswith("test"):
            continue
        for kind, node, text in walk(ast.parse(path.read_bytes()), []):
            by_kind.setdefault("test helper" if path in helpers else kind, []).append(
                (path, node, text)
            )
    generator = random.Random(seed)
    for candidates in by_kind.values():
        generator.shuffle(candidates)
    while any(by_kind.values()):
        for kind, candidates in sorted(by_kind.items()):
            if candidates:
                path, node, text = candidates.pop()
                line = getattr(node, "lineno", 0)
                new = replaced(path.read_bytes(), node, text)
                yield Fault(kind, str(path.relative_to(root)), line, new)
