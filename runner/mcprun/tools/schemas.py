"""Reading a tool's JSON Schema: correcting a malformed one, and renaming parameters that providers refuse."""

import hashlib
import re
from collections.abc import Callable, Iterator
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]

JSON_TYPES = {"string", "integer", "number", "boolean", "array", "object", "null"}
SUBSCHEMA_LISTS = {"anyOf", "oneOf", "allOf", "prefixItems"}
SUBSCHEMA_KEYS = {
    *("items", "additionalItems", "unevaluatedItems", "contains", "contentSchema"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
    *("not", "if", "then", "else", *SUBSCHEMA_LISTS),
}
SUBSCHEMA_MAPS = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}

_VALID_PARAMETER = re.compile(r"[A-Za-z0-9_.-]{1,64}")  # Anthropic refuses a request with any other
_TYPE_SPELLINGS = {
    **{name: name for name in JSON_TYPES},
    "str": "string",
    "text": "string",
    "int": "integer",
    "long": "integer",
    "float": "number",
    "double": "number",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
    "none": "null",
}
_COUNTS = [end + what for end in ("min", "max") for what in ("Length", "Items", "Properties", "Contains")]
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_VALUE_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(SUBSCHEMA_KEYS, (dict, bool)),
    **dict.fromkeys((*SUBSCHEMA_MAPS, "dependentRequired", "dependencies"), (dict,)),
    **dict.fromkeys((*SUBSCHEMA_LISTS, "enum", "required", "examples"), (list,)),
    **dict.fromkeys(("$schema", "$id", "$ref", "title", "description", "format", "pattern"), (str,)),
    **dict.fromkeys(("uniqueItems", "deprecated", "readOnly", "writeOnly"), (bool,)),
    **dict.fromkeys(_COUNTS, (int,)),
    **dict.fromkeys(_BOUNDS, (int, float)),
    "items": (dict, bool, list),
}


def map_subschemas(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Change each schema directly inside this one. A property may be named like a keyword."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(value) if isinstance(value, dict) else value

    result = dict(schema)
    for key, value in schema.items():
        if key in SUBSCHEMA_KEYS:
            result[key] = changed(value)
        elif key in SUBSCHEMA_MAPS and isinstance(value, dict):
            result[key] = {name: changed(item) for name, item in value.items()}
    return result


def all_subschemas(root: Schema) -> list[Schema]:
    """The schema and all those within it, without following references."""
    found = []

    def visit(schema: Schema) -> Schema:
        found.append(schema)
        return map_subschemas(schema, visit)

    visit(root)
    return found


def ref_resolver(root: Schema) -> Callable[[str], Schema | None]:
    """A function that finds what a reference points to. Nothing is fetched."""
    resolver = Registry[Any]().with_resource("", DRAFT202012.create_resource(root)).resolver()

    def resolve(ref: str) -> Schema | None:
        try:
            return _normalize(dict(resolver.lookup(ref).contents))  # it may lie under an unknown keyword
        except (Unresolvable, TypeError, ValueError, AttributeError):
            return None

    return resolve


def properties_of(schema: Schema) -> dict[str, Any]:
    return found if isinstance(found := schema.get("properties"), dict) else {}


def normalize_schema(written: object) -> Schema:
    """A tool's input schema as valid JSON Schema. A keyword whose meaning is not plain is left out."""
    root = _normalize(written if isinstance(written, dict) else {}) | {"type": "object"}
    # No model can know what to give for a parameter that is described nowhere, so the server must judge.
    if "required" in root and properties_of(root) and not root.keys() & {"$ref", *SUBSCHEMA_LISTS}:
        root["required"] = [name for name in root["required"] if name in root["properties"]]
    return root


def _normalize(written: Schema) -> Schema:
    schema = dict(written)
    if isinstance(listed := schema.get("properties"), list):
        schema["properties"] = dict(_named_properties(listed))
    for bound, exclusive in ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum"):
        if schema.get(exclusive) is True:  # draft 4
            schema[exclusive] = schema.pop(bound, None)
    schema = {key: value for key, value in schema.items() if _is_well_formed(key, value)}
    if re.search(r"draft-0[34]", schema.get("$schema", "")):
        del schema["$schema"]

    if kinds := _type_names(schema.get("type")):
        schema["type"] = kinds if isinstance(schema["type"], list) else kinds[0]
    else:
        schema.pop("type", None)
    for key in schema.keys() & SUBSCHEMA_MAPS:
        schema[key] = {name: _as_schema(inner) for name, inner in schema[key].items()}
    for key in schema.keys() & SUBSCHEMA_LISTS:
        schema[key] = list(map(_as_schema, schema[key]))

    required = [name for name in schema.get("required", ()) if isinstance(name, str)]
    required += [name for name, field in properties_of(schema).items() if field.get("required") is True]
    if required or "required" in schema:
        schema["required"] = list(dict.fromkeys(required))
    return map_subschemas(schema, _normalize)


def _is_well_formed(key: str, value: object) -> bool:
    if value == [] and key in (*SUBSCHEMA_LISTS, "enum"):
        return False
    return key not in _VALUE_TYPES or type(value) in _VALUE_TYPES[key]


def _named_properties(listed: list[Any]) -> Iterator[tuple[str, Schema]]:
    for item in listed:
        if isinstance(item, str):
            yield item, {}
        elif isinstance(item, dict) and isinstance(item.get("name"), str):
            yield item["name"], {key: value for key, value in item.items() if key != "name"}


def _type_names(written: object) -> list[str]:
    """The JSON types that are meant. There are none if any of them is unknown, as "any" is."""
    if not isinstance(written, str | list):
        return []
    names = [str(name).lower() for name in (written if isinstance(written, list) else [written])]
    if not all(name in _TYPE_SPELLINGS for name in names):
        return []
    return list(dict.fromkeys(_TYPE_SPELLINGS[name] for name in names))


def _as_schema(value: object) -> Schema:
    if isinstance(value, dict):
        return value
    return {"not": {}} if value is False else {"type": value}


def parameter_aliases(schema: Schema) -> dict[str, str]:
    """Each property name that a provider would refuse, at any depth → the name that the model gets."""
    names = {name for inner in all_subschemas(schema) for name in properties_of(inner)}
    aliases = {}
    for name in sorted(name for name in names if not _VALID_PARAMETER.fullmatch(name)):
        alias = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:55]
        stem, digest = alias or "param", name
        while not alias or alias in names:
            digest = hashlib.sha256(digest.encode(errors="replace")).hexdigest()
            alias = f"{stem}_{digest[:8]}"
        names.add(alias)
        aliases[name] = alias
    return aliases
