"""A tool's JSON Schema in a form that a provider accepts.

What a provider cannot take as a keyword is written into the description, so the model still learns of it.
Arguments are checked against the server's own schema, never against this one.
"""

import json
import re
import warnings
from collections.abc import Container, Iterable
from functools import lru_cache, reduce
from typing import Any

from mcprun.tools import schemas
from mcprun.tools.schemas import Schema, map_subschemas, properties_of

# Definitions that each use the next one twice would grow without bound. Past these, a reference is named.
MAX_INLINED = 500
MAX_INLINED_LENGTH = 1 << 20  # characters
MAX_INLINED_DEPTH = 40  # schemas and references within one another

_FOR_VALIDATORS = {"$schema", "$id", "$anchor", "$comment", "$defs", "definitions"}
_SHARED = {
    *("type", "title", "description", "default", "enum", "format", "pattern", "properties", "required"),
    *("items", "anyOf", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
    *("minProperties", "maxProperties"),
}
_OPENAPI = _SHARED | {"nullable"}
_STANDARD = {
    *(_SHARED | schemas.SUBSCHEMA_KEYS | schemas.SUBSCHEMA_MAPS | _FOR_VALIDATORS),
    *("$ref", "const", "examples", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "uniqueItems"),
    *("minContains", "maxContains", "dependentRequired", "dependencies", "contentEncoding"),
    *("contentMediaType", "deprecated", "readOnly", "writeOnly"),
}
_NOT_AT_THE_ROOT = {"$ref", "anyOf", "oneOf", "allOf", "enum", "const", "not"}


def adapt_schema(schema: Schema, *, flat: bool) -> Schema:
    """The schema to send. `flat` is for a provider that takes OpenAPI's subset, with no references."""
    return _adapted(json.dumps(schema), flat)


@lru_cache(1024)  # each task of a job, and each trial of a test, offers mostly the same tools
def _adapted(text: str, flat: bool) -> Schema:
    schema = schemas.normalize_schema(json.loads(text))
    aliases, resolve = schemas.parameter_aliases(schema), schemas.ref_resolver(schema)
    refs = {inner["$ref"] for inner in schemas.all_subschemas(schema) if "$ref" in inner}
    dangling = any(resolve(ref) is None for ref in refs)
    # A reference may point into a part that is about to move.
    if flat or aliases or dangling or schema.keys() - (_STANDARD - _NOT_AT_THE_ROOT):
        schema = _inline_refs(schema)
    return (_to_openapi if flat else _to_standard)(_root_object(_rename_properties(schema, aliases)))


def _rename_properties(schema: Schema, aliases: dict[str, str]) -> Schema:
    schema = map_subschemas(schema, lambda inner: _rename_properties(inner, aliases))
    if "required" in schema:
        schema["required"] = [aliases.get(name, name) for name in schema["required"]]
    if "properties" in schema:
        schema["properties"] = {
            aliases.get(name, name): _add_description(field, f'Stands for "{name}".')
            if name in aliases
            else field
            for name, field in schema["properties"].items()
        }
    return schema


def _inline_refs(root: Schema) -> Schema:
    resolve = schemas.ref_resolver(root)
    left, chars_left = MAX_INLINED, MAX_INLINED_LENGTH

    def inline(schema: Schema, above: tuple[str, ...]) -> Schema:
        nonlocal left, chars_left
        ref = schema.get("$ref")
        rest = _without(schema, {"$ref", *_FOR_VALIDATORS})
        own = map_subschemas(rest, lambda inner: inline(inner, (*above, "")))
        if not isinstance(ref, str):
            return own
        if (target := resolve(ref)) is None:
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
    return _with_items(map_subschemas(_keep_only(_check_pattern(schema), _STANDARD), _to_standard))


def _check_pattern(schema: Schema) -> Schema:
    """Move a pattern that does not compile into the description."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(schema.get("pattern", ""))
    except (re.error, RecursionError, OverflowError):
        return _keep_only(schema, schema.keys() - {"pattern"})
    return schema


def _to_openapi(schema: Schema) -> Schema:
    schema = _merge_all_of(schema)
    if "oneOf" in schema and "anyOf" not in schema:
        schema["anyOf"] = schema.pop("oneOf")
    if isinstance(schema.get("const"), str):
        schema |= {"type": "string", "enum": [schema.pop("const")]}
    schema = _check_pattern(_single_type(schema))
    if unknown := [name for name in _required(schema) if name not in properties_of(schema)]:
        known = [name for name in _required(schema) if name not in unknown]
        schema = _note_keywords(schema | {"required": known}, {"required": unknown})
    choices = schema.get("enum")
    textual = isinstance(choices, list) and all(isinstance(choice, str) for choice in choices)
    return _with_items(
        map_subschemas(_keep_only(schema, _OPENAPI if textual else _OPENAPI - {"enum"}), _to_openapi)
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
