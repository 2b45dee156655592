"""Rewrites test code so that what it compares is vetted, and a failed assert shows its values.

The calls that it inserts are those of assay_comparisons and the guard.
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
# The first part that an assertion's name holds says how it compares.
CALL_KINDS = (
    ("Not", "other"),
    ("called", "other"),
    ("lmost", "near"),
    ("close", "near"),
    ("Less", "order"),
    ("Greater", "order"),
    ("qual", "equal"),
    ("assertIn", "member"),
)
COMPARING_CALLS = ("assert", "isclose", "allclose", "array_equal")
# What `abs(a - b)` returns tells nothing of `a`.
MEASURING_CALLS = ("abs", "fabs", "round")
ENDINGS = dict.fromkeys(("sys.exit", "exit", "quit"), "__exit_script__")
ENDINGS["unittest.main"] = "__run_unittest__"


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
    """Also notes what the code imports, defines, and assigns to on purpose."""

    def __init__(self, is_script: bool) -> None:
        self.is_script = is_script
        self.imports: set[str] = set()
        self.defined: set[str] = set()
        self.assigned: set[str] = set()
        self.wildcards = {"ANY"}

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

    def comparing(self, hook: str, node: Compare) -> Any:
        symbol = placed(Constant(SYMBOLS[type(node.ops[0])]), node)
        return call(hook, node, self.visit(node.left), symbol, self.visit(node.comparators[0]))

    def visit_assert(self, node: Assert) -> AST:
        test = node.test
        if type(test) is Compare and len(test.ops) == 1:
            node.test = self.comparing("__assertion__", test)
            node.msg = call("__explain__", test, *([node.msg] if node.msg else []))
        else:
            node.test = call("__truth__", test, self.visit(test))
        return node

    def visit_compare(self, node: Compare) -> Any:
        if type(node.ops[0]) in (ast.Is, ast.IsNot):
            return self.descend(node)
        if len(node.ops) == 1:
            return self.comparing("__compare__", node)
        links = [
            call("__operand__", link, self.visit(link)) for link in (node.left, *node.comparators)
        ]
        node.left, *node.comparators = links
        return node

    def visit_call(self, node: Call) -> Any:
        name = dotted_name(node.func)
        last = name.rpartition(".")[2]
        self.descend(node)
        first = node.args[0] if node.args else None
        if self.is_script and name in ENDINGS:
            node.func = placed(Name(ENDINGS[name], LOAD), node)
        elif last == "approx":
            return call("__approximation__", node, node)
        elif last in MEASURING_CALLS and type(first) is BinOp and type(first.op) is ast.Sub:
            node.args[0] = call("__difference__", first, first.left, first.right)
        elif last.startswith(COMPARING_CALLS):
            kind = next((kind for part, kind in CALL_KINDS if part in last), "other")
            node.args[:0] = [placed(Constant(kind), node), node.func]
            node.func = placed(Name("__asserted__", LOAD), node)
        return node

    def visit_name(self, node: Name) -> Any:
        is_wildcard = node.id in self.wildcards and type(node.ctx) is ast.Load
        return call("__wildcard__", node, node) if is_wildcard else node

    def visit_attribute(self, node: Attribute) -> Any:
        node.value = self.visit(node.value)
        if type(node.ctx) is not ast.Load:
            self.assigned.add(node.attr)
        elif node.attr == "ANY":
            return call("__wildcard__", node, node)
        return node

    def visit_definition(self, node: ast.FunctionDef) -> Any:
        self.defined.add(node.name)
        return self.descend(node)

    def visit_global(self, node: ast.Global) -> AST:
        self.assigned.update(node.names)
        return node

    def visit_import(self, node: ast.Import) -> AST:
        self.imports.update(alias.name for alias in node.names)
        return node

    def visit_import_from(self, node: ast.ImportFrom) -> Any:
        self.wildcards.update(a.asname for a in node.names if a.name == "ANY" and a.asname)
        if node.level or not node.module:
            return node
        self.imports.add(node.module)
        if node.module == "unittest" and any(alias.name == "mock" for alias in node.names):
            self.imports.add("unittest.mock")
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
    ast.FunctionDef: Rewriter.visit_definition,
    ast.AsyncFunctionDef: Rewriter.visit_definition,
    ast.ClassDef: Rewriter.visit_definition,
    ast.Global: Rewriter.visit_global,
    ast.Import: Rewriter.visit_import,
    ast.ImportFrom: Rewriter.visit_import_from,
    getattr(ast, "match_case", None): Rewriter.visit_match_case,
}
