"""Values as people write them, kept so that no spelling is lost.

YAML would read NO as false, 0123 as 83 and 12:30 as 750. Here a scalar stays text until the place
where it stands calls for another type.
"""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any, Self

import pydantic_core

# A scalar is a number only if it is written almost as in JSON, so that 007 and +49 stay text.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,300}")
_DECIMAL = re.compile(r"-?((0|[1-9][0-9]*)?\.[0-9]+|0|[1-9][0-9]*)([eE][-+]?[0-9]+)?")
# Text that is compared with a number may be written more freely, but not with separators or a unit.
PLAIN_NUMBER = re.compile(r"\s*+[-+]?(\d++\.?\d*+|\.\d++)\s*+")
FORMATTED_NUMBER = re.compile(r"[-+]?[$€£¥￥]? ?\d[\d.,'’ ]*+[%％€元]?")  # 1,250 and 12%

STRUCTURED_LABEL = "Structured content: "  # in a tool's result, begins the line that follows a text of JSON

_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_ARRAY_START = re.compile(r"\s*\[\s*(?P<end>\]\s*\Z)?")
_AFTER_ITEM = re.compile(r"\s*(?:,\s*|(?P<end>\]\s*\Z))")
_DURATION = re.compile(r"([0-9]+(?:\.[0-9]+)?) ?(ms|s|m|h|d)?")
UNIT_SECONDS = {"ms": 0.001, "s": 1, None: 1, "m": 60, "h": 3600, "d": 86400}
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


class UnquotedScalar(str):
    """A scalar written without quotes, which may therefore be a number or a boolean."""

    __slots__ = ()


class SpelledFloat(float):
    """A number that prints as it was written: 1.10, not 1.1."""

    __slots__ = ("_spelling",)
    _spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number._spelling = spelling
        return number

    def __str__(self) -> str:
        return self._spelling


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """A copy of a JSON-like value, with `change` applied to all in it that is no mapping or list."""
    if isinstance(value, dict):
        return {key: map_leaves(change, item) for key, item in value.items()}
    return [map_leaves(change, item) for item in value] if isinstance(value, list) else change(value)


def infer_types(value: Any) -> Any:
    """Give types to a value that no schema describes, such as a variable or a row."""
    return map_leaves(_infer_type, value)


def _infer_type(value: Any) -> Any:
    if not isinstance(value, UnquotedScalar):
        return value
    text = str(value)
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and math.isfinite(float(text)):
        return SpelledFloat(text)
    return _BOOLEANS.get(text, text)


def to_json(value: Any) -> str:
    """JSON in which each number keeps its spelling; `from_json` reads it back so."""
    if isinstance(value, dict):
        if {*map(type, value), *map(type, value.values())} == {str}:  # a table's row, of which there are many
            return _encode(value)
        return "{" + ", ".join(f"{to_json(str(key))}: {to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if isinstance(value, SpelledFloat):
        return re.sub(r"^(-?)\.", r"\g<1>0.", str(value))
    return _encode(value)


def keep_spelling(value: Any) -> Any:
    """Like `infer_types`, but wraps a scalar that JSON would respell, such as True."""

    def keep(leaf: Any) -> Any:
        typed = _infer_type(leaf)
        respelled = isinstance(leaf, UnquotedScalar) and not isinstance(typed, str) and to_json(typed) != leaf
        return {"$bare": str(leaf)} if respelled else typed

    return map_leaves(keep, value)


def parse_json_as_text(text: str, loads: Callable[..., Any] = json.loads, **options: Any) -> Any:
    """Reads JSON as if it were YAML, with each scalar as text. This undoes `keep_spelling`."""

    def unwrap(mapping: dict[str, Any]) -> Any:
        return UnquotedScalar(mapping["$bare"]) if "$bare" in mapping else mapping

    options |= dict.fromkeys(("parse_int", "parse_float", "parse_constant"), UnquotedScalar)
    value = loads(text, object_hook=unwrap, **options)
    return map_leaves(lambda leaf: UnquotedScalar(_encode(leaf)) if isinstance(leaf, bool) else leaf, value)


def from_json(text: str, **options: Any) -> Any:
    return json.loads(text, parse_float=SpelledFloat, **options)


def json_items(text: str) -> Iterator[Any]:
    """The items of a JSON array one by one, so that they are never all in memory. Raises `ValueError`."""
    decode = json.JSONDecoder(parse_float=SpelledFloat).raw_decode
    found = _ARRAY_START.match(text)
    while found and not found["end"]:
        item, end = decode(text, found.end())
        yield item
        found = _AFTER_ITEM.match(text, end)
    if not found:
        raise ValueError("it is not one JSON array")


def parse_duration(value: object) -> float:
    match = _DURATION.fullmatch(str(value).strip())
    if not match or not float(match[1]):
        raise ValueError(f'"{value}" is not a duration above zero; write it like 500ms, 30s, 2m or 1h')
    return float(match[1]) * UNIT_SECONDS[match[2]]


def load_json(text: str | bytes) -> Any:
    """What `json.loads` gives, in less than half of its time."""
    try:
        return pydantic_core.from_json(text)
    except (ValueError, TypeError):  # also for a lone surrogate, a byte order mark, or over 200 levels
        return json.loads(text)


def is_nested_deeper(levels: int, value: object) -> bool:
    """Whether a value nests deeper than this. The SDK, the store and Python fail at a few hundred levels."""
    layer: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(levels):
        children = (outer.values() if isinstance(outer, dict) else outer for outer in layer)
        layer = [inner for items in children for inner in items if isinstance(inner, (dict, list))]
        if not layer:
            return False
    return True
