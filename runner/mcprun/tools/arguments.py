"""A call's arguments: parsing them, giving them their real names, and repairing values of the wrong type."""

import json
import math
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any

from mcprun.parsing.values import SpelledFloat, is_nested_deeper, map_leaves
from mcprun.rows.decimals import with_marks
from mcprun.templating.comparisons import plain_number
from mcprun.tools.schemas import (
    JSON_TYPES,
    Schema,
    normalize_schema,
    parameter_aliases,
    properties_of,
    ref_resolver,
)
from mcprun_reports.documents.numbers import Cell

MAX_ARGUMENTS_DEPTH = 100

_TYPE_NAMES = {
    str: "string",
    int: "integer",
    float: "number",
    SpelledFloat: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}


def _decoder(number_type: Callable[[str], float]) -> Callable[[str], Any]:
    def finite(text: str) -> float:
        # The SDK would send NaN and infinity as null.
        if not math.isfinite(number := number_type(text)):
            raise ValueError(f"{text} is not a finite number")
        return number

    return json.JSONDecoder(parse_float=finite, parse_constant=finite).decode


_decode, _decode_with_spelling = _decoder(float), _decoder(SpelledFloat)


def parse_arguments(text: str, decode: Callable[[str], Any] = _decode) -> dict[str, Any]:
    args = decode(text.strip() or "{}")
    if isinstance(args, str) and args.lstrip().startswith("{"):  # encoded twice
        args = decode(args)
    if not isinstance(args, dict):
        raise ValueError("they are not an object")
    return _check_depth(args)


def _check_depth(args: dict[str, Any]) -> dict[str, Any]:
    if is_nested_deeper(MAX_ARGUMENTS_DEPTH, args):
        raise ValueError(f"they are nested over {MAX_ARGUMENTS_DEPTH} deep")
    return args


class ArgumentReader:
    """Reads a model's arguments by one tool's schema.

    A value is converted only if none of the schemas that may apply to it allows its type.
    """

    def __init__(self, schema: Schema) -> None:
        schema = normalize_schema(schema)  # a stored one may be as its server wrote it
        self._root, self._resolve = schema, cache(ref_resolver(schema))
        self._real_names = {alias: name for name, alias in parameter_aliases(schema).items()}

    def read(self, text: str) -> dict[str, Any]:
        """The arguments under the server's names. Raises `ValueError` unless they are a JSON object."""
        args = parse_arguments(text)
        return self._walk(args, [self._root], repair=False) if self._real_names else args

    def repair(self, text: str, decimal_marks: str | None = None) -> dict[str, Any]:
        """Like `read`, but converts each value that has the wrong type and only one reading."""
        given = with_marks(parse_arguments(text, _decode_with_spelling), decimal_marks)
        args = self._walk(given, [self._root], repair=True)
        return _check_depth(map_leaves(lambda leaf: float(leaf) if isinstance(leaf, float) else leaf, args))

    def _walk(self, value: Any, schemas: list[Schema], *, repair: bool) -> Any:
        if not schemas:
            return value
        if repair:
            value = _convert(value, self._types({"anyOf": schemas}, set()))
        if not isinstance(value, dict | list):
            return value
        forms = list(self._forms({"anyOf": schemas}, set()))
        if isinstance(value, list):
            return [self._walk(item, _item_schemas(forms, n), repair=repair) for n, item in enumerate(value)]
        result = {}
        for key, item in value.items():
            name = self._real_name(key, forms)
            if name in result:
                raise ValueError(f'"{name}" is given under two names')
            inner = _property_schemas(forms, name)
            if repair and item is None and self._means_absent(name, inner, forms):
                continue
            result[name] = self._walk(item, inner, repair=repair)
        return result

    def _real_name(self, key: str, forms: list[Schema]) -> str:
        """The server's name for a key. A key of a free-form object is data, and stays as it is."""
        name = self._real_names.get(key, key)
        return name if any(name in properties_of(form) for form in forms) else key

    def _means_absent(self, name: str, schemas: list[Schema], forms: list[Schema]) -> bool:
        """Whether null for this property can only mean that it is not given."""
        if not schemas or any(name in form.get("required", ()) for form in forms):
            return False
        return "null" not in self._types({"anyOf": schemas}, set())

    def _conjuncts(self, schema: Schema) -> list[Schema]:
        """The other schemas that a value of this one must fit."""
        target = [self._resolve(schema["$ref"]) or {}] if "$ref" in schema else []
        return [*target, *schema.get("allOf", ())]

    def _forms(self, schema: Schema, seen: set[int]) -> Iterator[Schema]:
        """The schema, and all that it refers to or branches into."""
        if id(schema) not in seen:
            seen.add(id(schema))
            yield schema
            for inner in (*self._conjuncts(schema), *_branches(schema)):
                yield from self._forms(inner, seen)

    def _types(self, schema: Schema, seen: set[int]) -> set[str]:
        """The JSON types that the schema allows."""
        if kinds := schema.get("type"):
            allowed = {kinds} if isinstance(kinds, str) else set(kinds)
            return allowed | {"integer"} if "number" in allowed else allowed
        if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
            return {_TYPE_NAMES[type(choice)] for choice in choices}
        if not schema.keys() & {"$ref", "allOf", "anyOf", "oneOf"}:
            return JSON_TYPES
        if id(schema) in seen:
            return set()
        seen.add(id(schema))
        either = {kind for branch in _branches(schema) for kind in self._types(branch, seen)}
        both = (self._types(inner, seen) for inner in self._conjuncts(schema))
        return (either or JSON_TYPES).intersection(*both)


def _branches(schema: Schema) -> list[Schema]:
    return [*schema.get("anyOf", ()), *schema.get("oneOf", ())]


def _property_schemas(forms: list[Schema], name: str) -> list[Schema]:
    found = (properties_of(form).get(name, _other_properties(form)) for form in forms)
    return [schema for schema in found if isinstance(schema, dict)]


def _other_properties(form: Schema) -> object:
    return None if "patternProperties" in form else form.get("additionalProperties")


def _item_schemas(forms: list[Schema], index: int) -> list[Schema]:
    found = []
    for form in forms:
        items = form.get("items")
        leading = items if isinstance(items, list) else form.get("prefixItems", ())
        found.append(leading[index] if index < len(leading) else items)
    return [schema for schema in found if isinstance(schema, dict)]


def _convert(value: Any, allowed: set[str]) -> Any:
    """The value as one of the allowed types, if it spells one exactly; else the value as it is."""
    if isinstance(value, Cell):
        is_number = "string" not in allowed and allowed & {"integer", "number"}
        number = plain_number(value) if is_number else None
        return str(value) if number is None else number
    kind = _TYPE_NAMES[type(value)]
    if kind in allowed:
        return value
    if kind in ("integer", "number") and "string" in allowed and not allowed & {"integer", "number"}:
        return str(value)
    if kind != "string":
        return value
    try:
        parsed = _decode_with_spelling(value.lower() if value in ("True", "False") else value)
        if isinstance(parsed, float) and Decimal(value.strip()) != Decimal(repr(parsed)):
            return value  # a float would lose digits
    except (ValueError, InvalidOperation):  # such as "007"
        return value
    if isinstance(parsed, float) and parsed.is_integer() and "number" not in allowed:
        parsed = int(Decimal(repr(parsed)))
    return parsed if _TYPE_NAMES[type(parsed)] in allowed else value
