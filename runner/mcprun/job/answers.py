"""A task's `output`: the JSON Schema that its answer must fit."""

import re
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import from_json, to_json

_FENCED = re.compile(r"```(?:json)?[ \t]*\n(.*?)```", re.DOTALL | re.IGNORECASE)


class Shape:
    def __init__(self, schema: dict[str, Any], place: Place) -> None:
        from jsonschema import Draft202012Validator, SchemaError
        from referencing import Registry

        self._schema, self._place = _with_null_as_type(schema), place
        try:
            Draft202012Validator.check_schema(self._schema)
        except SchemaError as error:
            where = ".".join(map(str, error.absolute_path))
            raise JobError(place, f'"output" is not a JSON Schema: {where}: {error.message}') from None
        if not self._schema.keys() & {
            "type",
            "properties",
            "items",
            "enum",
            "const",
            "$ref",
            "anyOf",
            "oneOf",
            "allOf",
        }:
            fix = "write it like {type: object, properties: {total: {type: number}}, required: [total]}"
            raise JobError(place, f'any answer would fit this "output"; {fix}')
        self._validator = Draft202012Validator(self._schema, registry=Registry())  # which fetches no $ref

    @property
    def request(self) -> str:
        """It is asked for in words: a provider's own JSON mode keeps some models from calling tools."""
        return f"Give your final answer as JSON alone, fitting this JSON Schema:\n{to_json(self._schema)}"

    def read(self, answer: str) -> Any:
        """The answer's value. Raises `ValueError`, which says what is wrong with it."""
        from jsonschema.exceptions import best_match
        from referencing.exceptions import Unresolvable

        fenced = _FENCED.findall(answer)
        try:
            value = from_json(fenced[0] if len(fenced) == 1 else answer, parse_constant=_refuse)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is not JSON ({error})") from None
        try:
            mistake = best_match(self._validator.iter_errors(value))
        except Unresolvable as error:
            raise JobError(self._place, f'"output" refers to {error.ref}, which it does not hold') from None
        if mistake:
            raise ValueError(f"{mistake.json_path}: {mistake.message[:500]}")
        return value

    def objection_to(self, answer: str) -> str | None:
        try:
            self.read(answer)
        except ValueError as error:
            return str(error)
        return None


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _with_null_as_type(schema: Any, key: str = "") -> Any:
    """In `type: [string, null]`, YAML has read the name of a type as no value."""
    if isinstance(schema, dict):
        return {name: _with_null_as_type(value, name) for name, value in schema.items()}
    if isinstance(schema, list):
        return [_with_null_as_type(item, key) for item in schema]
    return "null" if schema is None and key == "type" else schema
