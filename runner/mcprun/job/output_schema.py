"""A task's `output`: the JSON Schema that its answer must fit."""

import difflib
import json
import re
from typing import Any

from mcprun.errors import JobError, PatternError, SourceLocation
from mcprun.parsing.patterns import search
from mcprun.parsing.values import from_json, to_json

ANSWER_SECONDS = 2  # of the processor's time, to check one answer

_REQUEST = "Give your final answer as JSON alone, fitting this JSON Schema:"
_FENCED = re.compile(r"```(?:json)?[ \t]*\n(.*?)```", re.DOTALL | re.IGNORECASE)
_BY_NAME = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_INNER = {"items", "prefixItems", "additionalProperties", "contains", "anyOf", "oneOf", "allOf", "not"}
_OTHER_KEYWORDS = (
    *("$schema", "$id", "$anchor", "$comment", "$defs", "definitions"),
    *("then", "else", "minContains", "maxContains"),
    *("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
    *("contentEncoding", "contentMediaType"),
)


class OutputSchema:
    """Asks the model for JSON, and checks its answer against the task's schema."""

    def __init__(self, schema: dict[str, Any], place: SourceLocation) -> None:
        from jsonschema import Draft202012Validator, SchemaError

        from mcprun.parsing.json_schema import SchemaValidator, is_unbounded

        self._place = place
        self._schema = _normalize(schema, {*Draft202012Validator.VALIDATORS, *_OTHER_KEYWORDS}, place)
        try:
            Draft202012Validator.check_schema(self._schema)
        except SchemaError as error:
            where = ".".join(map(str, error.absolute_path))
            raise JobError(place, f'"output" is not a JSON Schema: {where}: {error.message}') from None
        if is_unbounded(self._schema):
            problem = '"output" cannot have both "patternProperties" and "unevaluatedProperties"'
            raise JobError(place, f'{problem}; use "additionalProperties"')
        formats = Draft202012Validator.FORMAT_CHECKER
        self._validator = SchemaValidator(self._schema, search, ANSWER_SECONDS, formats=formats)
        # It is asked for in the prompt: a provider's own JSON mode keeps some models from calling tools.
        self.request = f"{_REQUEST}\n{to_json(self._schema)}"

    def read(self, answer: str) -> Any:
        """The answer's value. Raises `ValueError`, which says what is wrong with it."""
        from referencing.exceptions import Unresolvable

        fenced = _FENCED.fullmatch(answer.strip())  # with words around it, it may be only an example
        try:
            value = from_json(fenced[1] if fenced else answer, parse_constant=_refuse)
            json.dumps(value, allow_nan=False)  # 1e999 has been read as infinity
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is not JSON ({error})") from None
        try:
            violation = self._validator.best_error(value)
        except Unresolvable as error:
            raise JobError(self._place, f'"output" refers to {error.ref}, which it does not define') from None
        except PatternError as error:
            problem = f'the answer could not be checked against "output": {error}'
            raise JobError(self._place, problem) from None
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if violation:
            raise ValueError(f"{violation.json_path}: {violation.message[:500]}")
        return value

    def validation_error(self, answer: str) -> str | None:
        try:
            self.read(answer)
        except ValueError as error:
            return str(error)
        return None


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _normalize(schema: Any, keywords: set[str], place: SourceLocation) -> Any:
    """Add the implied types, and refuse an unknown keyword, which JSON Schema would ignore."""
    if isinstance(schema, list):
        return [_normalize(item, keywords, place) for item in schema]
    if not isinstance(schema, dict):
        return schema
    normalized = dict(schema)
    for key, value in schema.items():
        if key not in keywords and not key.startswith("x-"):
            fix = 'put the answer\'s fields under "properties"'
            if nearest := difflib.get_close_matches(key, keywords, n=1, cutoff=0.75):
                fix = f'did you mean "{nearest[0]}"?'
            raise JobError(place, f'"{key}" in "output" is no keyword of JSON Schema; {fix}')
        if key in _BY_NAME and isinstance(value, dict):
            normalized[key] = {name: _normalize(inner, keywords, place) for name, inner in value.items()}
        elif key in _INNER:
            normalized[key] = _normalize(value, keywords, place)
    if isinstance(kinds := schema.get("type"), list):  # YAML has read the type null as no value
        normalized["type"] = ["null" if kind is None else kind for kind in kinds]
    for key, kind in ("properties", "object"), ("required", "object"), ("items", "array"):
        if key in schema:
            normalized.setdefault("type", kind)
    return normalized
