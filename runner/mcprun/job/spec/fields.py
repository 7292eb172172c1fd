"""The field types of the job file's schema, and turning a validation error into a message."""

import re
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeVar

import pydantic
from pydantic import BaseModel, BeforeValidator, GetJsonSchemaHandler, ValidationInfo, WrapValidator
from pydantic_core import CoreSchema, ErrorDetails

from mcprun.errors import InvalidKeyError, JobError, SourceLocation, suggestion
from mcprun.parsing.values import infer_types, parse_duration
from mcprun.templating.template import has_jinja

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
UNRENDERED = {"unrendered": True}  # the validation context of a file whose templates are still text
_EXPECTED = {  # by pydantic's name for the error, less its "_type" or "_parsing"
    "string": "text",
    "list": "a list, such as [a, b]",
    "dict": 'a mapping of "key: value" lines',
    "model": 'a mapping of "key: value" lines',
    "bool": "true or false",
    "float": "a number",
    "int": "a whole number",
}


def check_header(key: str, name: str, value: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", name) or not re.fullmatch(r"[ -~]*", value.strip()):
        raise InvalidKeyError(key, f'"{name}" cannot be sent as a header; keep it to one line of ASCII')


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _unless_template(value: object, validate: Callable[[object], object], info: ValidationInfo) -> object:
    """A template's type is known only once it is rendered, and it is validated then."""
    waits = info.context == UNRENDERED and isinstance(value, str) and has_jinja(value)
    return value if waits else validate(value)


class _OrOne:
    """Tells editors that a list's only item may stand alone."""

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core)
        return {"anyOf": [schema, schema["items"]]}


Duration = Annotated[float, BeforeValidator(parse_duration, json_schema_input_type=str)]
Values = Annotated[dict[str, Any], BeforeValidator(infer_types)]
Text = Annotated[str, BeforeValidator(_text)]
OneOrMany = Annotated[list[T], BeforeValidator(_listed), _OrOne()]
Templated = Annotated[T, WrapValidator(_unless_template)]


class Section(BaseModel):
    """A mapping in the file. A key that it does not know is an error."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)
    shorthand_key: ClassVar[str | None] = None  # the key that text in place of the mapping stands for

    @classmethod
    def expand_shorthand(cls, value: Any) -> Any:
        """Turn a short form into the mapping that it stands for."""
        return {cls.shorthand_key: value} if cls.shorthand_key and isinstance(value, str) else value

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        value = cls.expand_shorthand(value)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in value if isinstance(value, dict) else ():
            if key not in known:
                raise InvalidKeyError(key, f'unknown key "{key}"; {suggestion(key, known)}')
        return value


def validate(
    schema: type[M], value: Any, place: Callable[..., SourceLocation | str], context: object = None
) -> M:
    try:
        return schema.model_validate(value, context=context)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, InvalidKeyError):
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
    if not (expected := _EXPECTED.get(re.sub("_(type|parsing)$", "", kind))):
        return f"{key} {error['msg'].removeprefix('Input ')}"
    if error["input"] is None:
        return f"{key} has no value; give it {expected}, or remove it"
    if isinstance(error["input"], str) and re.match(r"\w+：", error["input"]):
        return 'write ": " after the key, not the full-width "："'
    quote = "; if it is meant as text, put it in quotes" if kind == "string_type" else ""
    return f"{key} must be {expected}{quote}"
