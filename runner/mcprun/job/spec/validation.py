"""Checking values against the schema, and wording the first mistake for a person."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.spec.fields import BadKey

M = TypeVar("M", bound=BaseModel)

_WANTED = {
    "string_type": "text",
    "list_type": "a list, such as [a, b]",
    "dict_type": 'a mapping of "key: value" lines',
    "model_type": 'a mapping of "key: value" lines',
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "float_type": "a number",
    "float_parsing": "a number",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
}


def validate(schema: type[M], value: Any, place: Callable[..., Place | str], context: object = None) -> M:
    try:
        return schema.model_validate(value, context=context)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, BadKey):
            raise JobError(place(*first["loc"], cause.key), str(cause)) from None
        raise JobError(place(*first["loc"]), _problem(first)) from None


def _problem(error: ErrorDetails) -> str:
    """The wrong value itself is left out: it may be a secret."""
    key = next((f'"{part}"' for part in reversed(error["loc"]) if isinstance(part, str)), "the file")
    kind, context = error["type"], error.get("ctx", {})
    if kind == "missing":
        return f"{key} is missing; add it"
    if kind == "value_error":
        return f"{key}: {context['error']}"
    if kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"{key} cannot have that value; {suggestion(str(error['input']), choices)}"
    if kind in ("too_short", "string_too_short"):
        return f"{key} is empty; fill it in"
    if kind not in _WANTED:
        return f"{key} {error['msg'].removeprefix('Input ')}"
    if error["input"] is None:
        return f"{key} has no value; give it {_WANTED[kind]}, or remove it"
    if isinstance(error["input"], str) and re.match(r"\w+：", error["input"]):
        return 'write ": " after the key, not the full-width "："'
    quote = "; if it is meant as text, put it in quotes" if kind == "string_type" else ""
    return f"{key} must be {_WANTED[kind]}{quote}"
