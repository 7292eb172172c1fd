"""A tool's JSON Schema in a form that a provider accepts.

What a provider cannot take as a keyword is written into the description, so the model still learns of it.
Arguments are checked against the server's own schema, never against this one.
"""

import json
from collections.abc import Callable, Container, Iterable
from functools import reduce
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from mcprun.tools.catalog import properties_of

Schema = dict[str, Any]

# Definitions that each use the next one twice would grow without bound. Past these, a reference is named.
MAX_INLINED = 500
MAX_INLINED_LENGTH = 1 << 20  # characters
MAX_INLINED_DEPTH = 40  # schemas and references within one another

_SUBSCHEMA_KEYS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "contentSchema"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
    *("anyOf", "oneOf", "allOf", "not", "if", "then", "else"),
}
_SUBSCHEMA_MAPS = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_FOR_VALIDATORS = {"$schema", "$id", "$anchor", "$comment", "$defs", "definitions"}
_SHARED = {
    *("type", "title", "description", "default", "enum", "format", "pattern", "properties", "required"),
    *("items", "anyOf", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
    *("minProperties", "maxProperties"),
}
_OPENAPI = _SHARED | {"nullable"}
_STANDARD = {
    *(_SHARED | _SUBSCHEMA_KEYS | _SUBSCHEMA_MAPS | _FOR_VALIDATORS),
    *("$ref", "const", "examples", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "uniqueItems"),
    *("minContains", "maxContains", "dependentRequired", "dependencies", "contentEncoding"),
    *("contentMediaType", "deprecated", "readOnly", "writeOnly"),
}
_NOT_AT_THE_ROOT = {"$ref", "anyOf", "oneOf", "allOf", "enum", "const", "not"}


def adapt_schema(schema: Schema, *, flat: bool) -> Schema:
    """The schema to send. `flat` is for a provider that takes OpenAPI's subset, with no references."""
    # A reference may point into a part that is about to move.
    if flat or schema.keys() - (_STANDARD - _NOT_AT_THE_ROOT):
        schema = _inline_refs(schema)
    return (_to_openapi if flat else _to_standard)(_root_object(schema))


def _map_subschemas(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Change each schema directly inside this one. A property may be named like a keyword."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(value) if isinstance(value, dict) else value

    result = dict(schema)
    for key, value in schema.items():
        if key in _SUBSCHEMA_KEYS:
            result[key] = changed(value)
        elif key in _SUBSCHEMA_MAPS and isinstance(value, dict):
            result[key] = {name: changed(item) for name, item in value.items()}
    return result


def _inline_refs(root: Schema) -> Schema:
    resolver = Registry[Any]().with_resource("", DRAFT202012.create_resource(root)).resolver()
    left, chars_left = MAX_INLINED, MAX_INLINED_LENGTH

    def inline(schema: Schema, above: tuple[str, ...]) -> Schema:
        nonlocal left, chars_left
        ref = schema.get("$ref")
        rest = _without(schema, {"$ref", *_FOR_VALIDATORS})
        own = _map_subschemas(rest, lambda inner: inline(inner, (*above, "")))
        if not isinstance(ref, str):
            return own
        try:
            target = dict(resolver.lookup(ref).contents)
        except (Unresolvable, TypeError, ValueError, AttributeError):
            return _note_keywords(own, {"$ref": ref})
        if ref in above or not left or chars_left < 0 or len(above) > MAX_INLINED_DEPTH:
            shape = f"Shaped like {ref.rpartition('/')[2].strip('#') or 'the whole input'}, as given above."
            return _add_description({"type": target.get("type", "object")} | own, shape)
        left, chars_left = left - 1, chars_left - len(json.dumps(target))
        return _merge(own, inline(target, (*above, ref)))

    return inline(root, ("#",))


def _root_object(root: Schema) -> Schema:
    """Providers want the root to be one object, so its branches pool their properties."""
    root = _merge_all_of(root)
    properties = dict(properties_of(root))
    for key in ("anyOf", "oneOf"):
        branches = [_root_object(branch) for branch in _schemas(root.get(key))]
        for name in dict.fromkeys(name for branch in branches for name in branch["properties"]):
            forms = _distinct(b["properties"][name] for b in branches if name in b["properties"])
            properties.setdefault(name, forms[0] if len(forms) == 1 else {"anyOf": forms})
        required = [_required(branch) for branch in branches] or [[]]
        if always := [name for name in required[0] if all(name in names for names in required)]:
            root = _merge(root, {"required": always})
    return _keep_only(root, root.keys() - _NOT_AT_THE_ROOT) | {"type": "object", "properties": properties}


def _to_standard(schema: Schema) -> Schema:
    return _with_items(_map_subschemas(_keep_only(schema, _STANDARD), _to_standard))


def _to_openapi(schema: Schema) -> Schema:
    schema = _merge_all_of(schema)
    if "oneOf" in schema and "anyOf" not in schema:
        schema["anyOf"] = schema.pop("oneOf")
    if isinstance(schema.get("const"), str):
        schema |= {"type": "string", "enum": [schema.pop("const")]}
    schema = _single_type(schema)
    choices = schema.get("enum")
    textual = isinstance(choices, list) and all(isinstance(choice, str) for choice in choices)
    return _with_items(
        _map_subschemas(_keep_only(schema, _OPENAPI if textual else _OPENAPI - {"enum"}), _to_openapi)
    )


def _single_type(schema: Schema) -> Schema:
    """OpenAPI has no list of types and no null, but `anyOf` and `nullable`."""
    if isinstance(schema.get("type"), list):
        key, branches = "type", [{"type": kind} for kind in schema["type"]]
    else:
        key, branches = "anyOf", _schemas(schema.get("anyOf"))
    others = [branch for branch in branches if branch.get("type") != "null"]
    if not others:
        return schema
    rest = _without(schema, {key}) | ({"nullable": True} if others != branches else {})
    return (
        _single_type(_merge(rest, _merge_all_of(others[0])))
        if len(others) == 1
        else _merge(rest, {"anyOf": others})
    )


def _with_items(schema: Schema) -> Schema:
    kinds = schema.get("type")
    is_array = kinds == "array" or (isinstance(kinds, list) and "array" in kinds)
    if isinstance(schema.get("items"), list):  # a tuple, in a spelling that newer drafts refuse
        schema = _keep_only(schema, schema.keys() - {"items"})
    return schema | {"items": {}} if is_array and "items" not in schema else schema


def _merge_all_of(schema: Schema) -> Schema:
    return reduce(_merge, map(_merge_all_of, _schemas(schema.get("allOf"))), _without(schema, {"allOf"}))


def _merge(first: Schema, second: Schema) -> Schema:
    """One schema that requires what the two do. In a clash, the second's keyword goes in the description."""
    merged = first | _without(second, first.keys())
    if "properties" in first and "properties" in second:
        ours, theirs = properties_of(first), properties_of(second)
        shared = {
            name: _merge_all_of({"allOf": [ours[name], theirs[name]]}) for name in ours if name in theirs
        }
        merged["properties"] = ours | theirs | shared
    if "required" in first and "required" in second:
        merged["required"] = _distinct(_required(first) + _required(second))
    if merged.get("description") != second.get("description", merged.get("description")):
        merged = _add_description(merged, str(second["description"]))
    rest = _without(second, {"properties", "required", "title", "description"})
    return _note_keywords(merged, {key: value for key, value in rest.items() if merged[key] != value})


def _keep_only(schema: Schema, keywords: set[str]) -> Schema:
    dropped = _without(schema, keywords)
    return _note_keywords(_without(schema, dropped.keys()), dropped)


def _note_keywords(schema: Schema, keywords: Schema) -> Schema:
    return (
        _add_description(schema, f"Also: {json.dumps(keywords, ensure_ascii=False)}") if keywords else schema
    )


def _add_description(schema: Schema, more: str) -> Schema:
    return schema | {"description": f"{schema.get('description') or ''} {more}".strip()}


def _without(schema: Schema, keywords: Container[str]) -> Schema:
    return {key: value for key, value in schema.items() if key not in keywords}


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list({json.dumps(value, sort_keys=True): value for value in values}.values())


# A server's schema may be malformed, so these take nothing for granted.


def _schemas(value: Any) -> list[Schema]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _required(schema: Schema) -> list[Any]:
    return found if isinstance(found := schema.get("required"), list) else []
