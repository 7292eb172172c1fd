"""Results that many cases share. Each is printed once, and a lookup in it goes through an index."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.filters import make_attrgetter

from mcprun.parsing.values import to_json
from mcprun.templating.comparisons import equality_key

MIN_SHARED = 16  # values within a list or a mapping, below which there is nothing to gain

_Index = dict[Hashable, list[int]]  # the positions of the items in each bucket


class Shared:
    """A list or a mapping that never changes. Templates cannot read names that begin with an underscore."""

    @cached_property
    def _json(self) -> str:
        return to_json(self)


class SharedDict(Shared, dict[str, Any]):
    """A mapping that never changes."""


class SharedList(Shared, list[Any]):
    """A list that never changes."""

    @cached_property
    def _indexes(self) -> dict[str | int, _Index]:
        return {}


def shared(value: Any) -> Any:
    """The JSON value, with each large list and mapping in it marked as never changing."""
    return _shared(value)[0]


def _shared(value: Any) -> tuple[Any, int]:
    """Also counts the values within it, which it changes in place."""
    if not isinstance(value, dict | list):
        return value, 1
    size = len(value)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            value[key], within = _shared(item)
            size += within
    if size < MIN_SHARED:
        return value, size
    return SharedDict(value) if isinstance(value, dict) else SharedList(value), size


def json_text(value: object) -> str:
    return value._json if isinstance(value, Shared) else to_json(value)


@jinja2.pass_environment
def candidates(environment: jinja2.Environment, items: Any, attribute: Any, wanted: Any) -> Any:
    """The items, in order, without those whose attribute is sure to differ from `wanted`.

    The template's own comparison then runs on these, so it finds and refuses what it would without this.
    """
    if not (isinstance(items, SharedList) and isinstance(attribute, str | int)):
        return items
    if (bucket := equality_key(wanted)) is None:
        return items
    if attribute not in items._indexes:
        items._indexes[attribute] = _index(environment, items, attribute)
    index = items._indexes[attribute]
    return [items[at] for at in sorted(index.get(bucket, []) + index.get(None, []))]


def _index(environment: jinja2.Environment, items: Iterable[Any], attribute: str | int) -> _Index:
    read, index = make_attrgetter(environment, attribute), defaultdict[Hashable, list[int]](list)
    for at, item in enumerate(items):
        bucket = None
        with suppress(Exception):  # the comparison meets it again, and reports it
            bucket = equality_key(read(item))
        index[bucket].append(at)
    return dict(index)


def use_indexes(tree: nodes.Template) -> None:
    """Narrows the list of each `selectattr` and each loop that seeks items with one value."""
    for select in list(tree.find_all(nodes.Filter)):
        match select:
            case nodes.Filter(
                name="selectattr",
                node=nodes.Expr() as items,
                args=[nodes.Const() as attribute, nodes.Const(value="eq" | "==" | "equalto"), wanted],
            ) if _is_repeatable(wanted):
                select.node = _narrowed(items, attribute.value, wanted)
    for loop in list(tree.find_all(nodes.For)):
        if isinstance(loop.target, nodes.Name) and not loop.recursive:
            _narrow_loop(loop, loop.target.name)


def _narrow_loop(loop: nodes.For, item: str) -> None:
    test = loop.test
    if test is None and not loop.else_ and not _names(*loop.body) & {"loop"}:
        match loop.body:
            case [nodes.If(test=test, elif_=[], else_=[])]:
                pass
    while isinstance(test, nodes.And):  # the rest is not reached where the first part is false
        test = test.left
    match test:
        case nodes.Compare(expr=left, ops=[nodes.Operand(op="eq", expr=right)]):
            changing = {item, "loop", *(one.name for one in loop.find_all(nodes.NSRef))}
            for own, wanted in (left, right), (right, left):
                path = _path(own, item)
                if path is not None and _is_repeatable(wanted) and not _names(wanted) & changing:
                    loop.iter = _narrowed(loop.iter, ".".join(path), wanted)
                    return


def _path(node: nodes.Node, item: str) -> list[str] | None:
    """The attributes that lead from the loop's item to this value, if there are some."""
    match node:
        case nodes.Getattr(node=owner, attr=key) | nodes.Getitem(node=owner, arg=nodes.Const(value=str(key))):
            is_item = isinstance(owner, nodes.Name) and owner.name == item
            head: list[str] | None = [] if is_item else _path(owner, item)
            return None if head is None or "." in key or key.isdigit() else [*head, key]
    return None


def _names(*trees: nodes.Node) -> set[str]:
    every = (node for tree in trees for node in (tree, *tree.find_all(nodes.Name)))
    return {node.name for node in every if isinstance(node, nodes.Name)}


def _is_repeatable(value: nodes.Expr) -> bool:
    """Whether to work it out twice gives the same value."""
    every = (value, *value.find_all((nodes.Call, nodes.Filter)))
    return not any(isinstance(one, nodes.Call) or getattr(one, "name", "") == "random" for one in every)


def _narrowed(items: Any, attribute: object, wanted: nodes.Expr) -> nodes.Expr:
    position = {"lineno": items.lineno, "environment": items.environment}
    arguments = [nodes.Const(attribute, **position), wanted]
    return nodes.Filter(items, candidates.__name__, arguments, [], None, None, **position)
