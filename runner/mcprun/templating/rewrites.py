"""Changes to a template's syntax tree, for what Jinja has no hook: comparisons, conditions and loops."""

from itertools import pairwise
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from mcprun.templating.lookups import use_indexes
from mcprun.templating.sql import refuse_quoted_values


def rewritten(tree: nodes.Template, *, is_included: bool) -> nodes.Template:
    """The tree as it is compiled. The tests and filters that this adds to it are the `Sandbox`'s."""
    use_indexes(tree)
    _StrictConditions().visit(tree)
    for text in list(tree.find_all(nodes.Output)):
        _default_beside_status(text)
        refuse_quoted_values(text)
    for loop in list(tree.find_all(nodes.For)):
        loop.body.insert(0, _time_check(loop.lineno))
    if is_included:  # by another template, or by itself
        tree.body.insert(0, _time_check(1))
    return tree


def _test(name: str, node: nodes.Expr, *args: nodes.Expr) -> nodes.Expr:
    position = {"lineno": node.lineno, "environment": node.environment}
    return nodes.Test(node, name, list(args), [], None, None, **position)


def _as_condition(node: nodes.Expr) -> nodes.Expr:
    if isinstance(node, nodes.And | nodes.Or):
        node.left, node.right = _as_condition(node.left), _as_condition(node.right)
        return node
    return _test("truthy", node)


class _StrictConditions(NodeTransformer):
    """Sends each comparison, and each value that is taken as true or false, through the sandbox's tests."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.If | nodes.CondExpr | nodes.For) and isinstance(node.test, nodes.Expr):
            node.test = _as_condition(node.test)
        elif isinstance(node, nodes.Not):
            node.node = _as_condition(node.node)
        elif isinstance(node, nodes.Compare):
            pairs = pairwise([node.expr, *(operand.expr for operand in node.ops)])
            first, *rest = (_test(operand.op, *pair) for operand, pair in zip(node.ops, pairs, strict=True))
            for test in rest:
                first = nodes.And(first, test, lineno=node.lineno, environment=node.environment)
            return first
        return node


def _default_beside_status(text: nodes.Output) -> None:
    """Lets `{{ case.status }}: {{ case.answer }}` print a missing answer as nothing, since it says why."""
    printed = {n: node for n, node in enumerate(text.nodes) if isinstance(node, nodes.Getattr)}
    with_status = [node.node for node in printed.values() if node.attr == "status"]
    for n, node in printed.items():
        if node.attr in ("answer", "output") and node.node in with_status:
            text.nodes[n] = nodes.Filter(node, "blank_if_missing", [], [], None, None, lineno=node.lineno)


def _time_check(line: int) -> nodes.Stmt:
    """A statement that checks the time limit. It is a test, since a call in the sandbox costs far more."""
    return nodes.ExprStmt(_test("within_time_limit", nodes.Const(None, lineno=line)), lineno=line)
