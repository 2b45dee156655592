"""Rewrites test code so that what it compares is vetted, and a failed assert shows its values.

The calls that it inserts are those of `Guard.builtins`.
"""

from __future__ import annotations

import ast
from ast import AST, Assert, Attribute, BinOp, Call, Compare, Constant, Name, expr
from types import CodeType
from typing import Any, Callable

LOAD = ast.Load()
SYMBOLS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
COMPARING_CALLS = ("assert", "isclose", "allclose", "array_equal")
# What `abs(a - b)` returns tells nothing of `a`.
MEASURING_CALLS = ("abs", "fabs", "round")
ENDINGS = {"sys.exit": "__exit_script__", "unittest.main": "__run_unittest__"}
ENDINGS["exit"] = ENDINGS["quit"] = ENDINGS["sys.exit"]


def placed(node: Any, at: Any) -> Any:
    node.lineno, node.col_offset = at.lineno, at.col_offset
    return node


def call(name: str, at: AST, *arguments: expr) -> Any:
    return placed(Call(placed(Name(name, LOAD), at), list(arguments), []), at)


def dotted_name(node: expr) -> str:
    if type(node) is Attribute:
        return f"{dotted_name(node.value)}.{node.attr}"
    return node.id if type(node) is Name else ""


class Rewriter:
    """Also notes what the code imports, and what it may replace on purpose."""

    def __init__(self, is_script: bool) -> None:
        self.is_script = is_script
        self.imports: set[str] = set()
        self.assigned: set[str] = set()

    def compile(self, source: bytes, name: str) -> CodeType:
        tree = compile(source, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        code: CodeType = compile(self.visit(tree), name, "exec", dont_inherit=True)
        return code

    def visit(self, node: Any) -> Any:
        visitor = VISITORS.get(type(node))
        return visitor(self, node) if visitor else self.descend(node)

    def descend(self, node: Any) -> Any:
        for field in node._fields:
            child = getattr(node, field)
            if type(child) is list:
                for index, item in enumerate(child):
                    if type(item) is not Constant and isinstance(item, AST):
                        child[index] = self.visit(item)
            elif type(child) is not Constant and isinstance(child, AST) and child._fields:
                setattr(node, field, self.visit(child))
        return node

    def vetted(self, node: Any, guard: str = "__vet__", near: bool = False) -> Any:
        if type(node) is Constant or type(node) is ast.Starred:
            return node
        return call(guard, node, self.visit(node), placed(Constant(near), node))

    def visit_assert(self, node: Assert) -> AST:
        test = node.test
        if type(test) is not Compare or len(test.ops) > 1:
            node.test = call("__checked__", test, self.visit(test))
            return node
        symbol = placed(Constant(SYMBOLS[type(test.ops[0])]), test)
        left, right = self.visit(test.left), self.visit(test.comparators[0])
        node.test = call("__compare__", test, left, symbol, right)
        node.msg = call("__explain__", test, *([node.msg] if node.msg else []))
        return node

    def visit_compare(self, node: Compare) -> AST:
        if type(node.ops[0]) in (ast.Is, ast.IsNot):
            return self.descend(node)  # type: ignore[no-any-return]
        node.left = self.vetted(node.left)
        # Vetting a container for each look-up in it would turn a loop quadratic.
        node.comparators = [
            self.visit(side) if type(op) in (ast.In, ast.NotIn) else self.vetted(side)
            for op, side in zip(node.ops, node.comparators)
        ]
        return node

    def visit_call(self, node: Call) -> Any:
        name = dotted_name(node.func)
        last, first = name.rpartition(".")[2], node.args[0] if node.args else None
        if self.is_script and name in ENDINGS:
            node.func = placed(Name(ENDINGS[name], LOAD), node)
        elif last in MEASURING_CALLS and type(first) is BinOp and type(first.op) is ast.Sub:
            first.left, first.right = (self.vetted(n, near=True) for n in (first.left, first.right))
            return node
        elif last.startswith(COMPARING_CALLS):
            near = "close" in last or "lmost" in last
            node.args = [self.vetted(argument, "__checked__", near) for argument in node.args]
            for keyword in node.keywords:
                keyword.value = self.vetted(keyword.value, "__checked__", near)
            return node
        elif "patch" in name or name.endswith("attr"):
            texts = [a.value for a in node.args if type(a) is Constant and type(a.value) is str]
            self.assigned.update(text.rpartition(".")[2] for text in texts)
        return self.descend(node)

    def visit_name(self, node: Name) -> Any:
        is_wildcard = node.id == "ANY" and type(node.ctx) is ast.Load
        return call("__wildcard__", node, node) if is_wildcard else node

    def visit_attribute(self, node: Attribute) -> Any:
        node.value = self.visit(node.value)
        if type(node.ctx) is not ast.Load:
            self.assigned.add(node.attr)
        elif node.attr == "ANY":
            return call("__wildcard__", node, node)
        return node

    def visit_global(self, node: ast.Global) -> AST:
        self.assigned.update(node.names)
        return node

    def visit_import(self, node: ast.Import) -> AST:
        self.imports.update(alias.name for alias in node.names)
        return node

    def visit_import_from(self, node: ast.ImportFrom) -> Any:
        if node.level or not node.module:
            return node
        self.imports.add(node.module)
        if node.names[0].name != "*":
            return node
        importing = call("__import_all__", node, placed(Constant(node.module), node))
        return placed(ast.Expr(importing), node)

    def visit_match_case(self, node: Any) -> Any:
        """A pattern is no expression, and can hold no call."""
        node.body = [self.visit(statement) for statement in node.body]
        return node


VISITORS: dict[type | None, Callable[[Rewriter, Any], Any]] = {
    Assert: Rewriter.visit_assert,
    Compare: Rewriter.visit_compare,
    Call: Rewriter.visit_call,
    Name: Rewriter.visit_name,
    Attribute: Rewriter.visit_attribute,
    ast.Global: Rewriter.visit_global,
    ast.Import: Rewriter.visit_import,
    ast.ImportFrom: Rewriter.visit_import_from,
    getattr(ast, "match_case", None): Rewriter.visit_match_case,
}
