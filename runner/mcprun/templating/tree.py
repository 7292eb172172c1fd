"""Mappings and lists that have templates among their values."""

from collections.abc import Iterator
from typing import Any

from mcprun.errors import Locator
from mcprun.templating.template import Template, has_jinja


def compile_tree(value: Any, place: Locator, *address: str | int) -> Any:
    """The value with a `Template` in place of each text that holds Jinja."""
    if isinstance(value, dict):
        return {key: compile_tree(item, place, *address, key) for key, item in value.items()}
    if isinstance(value, list):
        return [compile_tree(item, place, *address, n) for n, item in enumerate(value)]
    if isinstance(value, str) and has_jinja(value):
        return Template(value, place(*address, "text"))
    return value


def templates_in(tree: Any) -> Iterator[Template]:
    if isinstance(tree, Template):
        yield tree
    elif isinstance(tree, dict | list):
        for item in tree.values() if isinstance(tree, dict) else tree:
            yield from templates_in(item)
