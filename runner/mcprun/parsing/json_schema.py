"""Validating a value against a JSON Schema, in bounded time and with nothing fetched."""

from collections.abc import Callable, Iterator
from time import thread_time
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker
from jsonschema.exceptions import ValidationError, best_match
from jsonschema.validators import extend
from referencing import Registry

from mcprun.errors import MatchTimeoutError, PatternError
from mcprun.parsing.patterns import PATTERN_SECONDS

Errors = Iterator[ValidationError]


class SchemaValidator:
    """Validates one value at a time within a time limit, with `search` wherever jsonschema uses `re`.

    With `timeout_is_mismatch`, the first search that times out counts as finding nothing.
    """

    def __init__(
        self,
        schema: dict[str, Any],
        search: Callable[[str, str], bool],
        seconds: float,
        dialect: Any = Draft202012Validator,
        formats: FormatChecker | None = None,
        timeout_is_mismatch: bool = False,
    ) -> None:
        self._search, self._seconds, self._deadline = search, seconds, 0.0
        self.gave_up = False  # on some value, so the next may hold up the run as long
        self._timeout_is_mismatch = timeout_is_mismatch
        self._timed_out: tuple[str, str] | None = None
        self._plain_additional = dialect.VALIDATORS["additionalProperties"]
        keywords: dict[str, Callable[..., Any]] = {
            "pattern": self._pattern,
            "patternProperties": self._pattern_properties,
            "additionalProperties": self._additional,
        }
        if is_unbounded(schema):
            keywords["unevaluatedProperties"] = lambda *_: None
        bounded = extend(dialect, keywords)  # type: ignore[no-untyped-call]
        # jsonschema has no hook for entering a subschema, but calls `evolve` for each. That is not
        # documented, so pyproject.toml pins its version. Only the class that was just made is changed.
        evolve = bounded.evolve

        def enter(validator: Any, *, schema: Any, **changes: Any) -> Any:
            self._check_time()
            if isinstance(schema, dict) and "$schema" in schema:  # which would bring back the plain class
                schema = {key: value for key, value in schema.items() if key != "$schema"}
            return evolve(validator, schema=schema, **changes)

        bounded.evolve = enter
        # With no registry of its own, jsonschema would fetch any URL in a $ref.
        self._validator = bounded(schema, registry=Registry(), format_checker=formats)

    def best_error(self, value: Any) -> ValidationError | None:
        """The most relevant error in the value, if any. Raises `PatternError` if it cannot be checked."""
        self._deadline = thread_time() + self._seconds
        try:
            found: ValidationError | None = best_match(self._validator.iter_errors(value))
        except PatternError:
            self.gave_up = True
            raise
        return found

    def _check_time(self) -> None:
        if thread_time() > self._deadline:
            fix = "simplify the schema, or ask for less"
            raise MatchTimeoutError(f"the check took over {self._seconds:g}s; {fix}")

    def _matches(self, pattern: str, text: str) -> bool:
        self._check_time()
        if (pattern, text) == self._timed_out:
            return False
        try:
            return self._search(pattern, text)
        except MatchTimeoutError:
            if self.gave_up or not self._timeout_is_mismatch:
                raise
            self.gave_up, self._timed_out = True, (pattern, text)
            self._deadline += PATTERN_SECONDS  # so that the rest of this value is still checked
            return False

    def _pattern(self, _: Any, pattern: str, value: Any, __: Any) -> Errors:
        if isinstance(value, str) and not self._matches(pattern, value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def _pattern_properties(self, validator: Any, schemas: dict[str, Any], value: Any, _: Any) -> Errors:
        for name in value if isinstance(value, dict) else ():
            for pattern, schema in schemas.items():
                if self._matches(pattern, name):
                    yield from validator.descend(value[name], schema, path=name, schema_path=pattern)

    def _additional(self, validator: Any, allowed: Any, value: Any, schema: dict[str, Any]) -> Errors:
        if isinstance(value, dict) and (patterns := schema.get("patternProperties")):
            matched = {name: True for name in value if any(self._matches(each, name) for each in patterns)}
            schema = {"properties": matched | schema.get("properties", {})}
        yield from self._plain_additional(validator, allowed, value, schema)


def is_unbounded(schema: dict[str, Any]) -> bool:
    """Whether jsonschema would search with `re` itself, as `unevaluatedProperties` does for patterns."""
    written = repr(schema)
    return "'unevaluatedProperties':" in written and "'patternProperties':" in written
