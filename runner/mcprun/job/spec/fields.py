"""What the parts of the job file's schema are made of. Scalars arrive as text, and each field converts."""

import re
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import CoreSchema

from mcprun.job.errors import suggestion
from mcprun.job.scalars import seconds, typed

T = TypeVar("T")
UNRENDERED = {"unrendered": True}  # the validation context of a file whose templates are still text


class BadKey(ValueError):
    """A mistake that is one key's, found while looking at the whole mapping."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool((url.hostname or "").encode("idna")) and url.port != 0
    except ValueError:  # its message may quote a password
        return False


def check_header(key: str, name: str, value: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", name) or not re.fullmatch(r"[ -~]*", value.strip()):
        raise BadKey(key, f'"{name}" cannot be sent as a header; keep it to one line of ASCII')


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _unless_template(value: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
    """A template's type is known only once it is rendered, and it is validated then."""
    waits = info.context == UNRENDERED and isinstance(value, str) and re.search(r"{[{%]", value)
    return value if waits else validate(value)


class _OrOne:
    """Tells editors that a list's only item may stand alone."""

    def __get_pydantic_json_schema__(self, core: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core)
        return {"anyOf": [schema, schema["items"]]}


Duration = Annotated[float, BeforeValidator(seconds, json_schema_input_type=str)]
Values = Annotated[dict[str, Any], BeforeValidator(typed)]
Text = Annotated[str, BeforeValidator(_text)]
Several = Annotated[list[T], BeforeValidator(_listed), _OrOne()]
Templated = Annotated[T, WrapValidator(_unless_template)]


class Section(BaseModel):
    """A mapping in the file. A key that it does not know is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        """Turn a short form into the mapping that it stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        value = cls.spell_out(value)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in value if isinstance(value, dict) else ():
            if key not in known:
                raise BadKey(key, f'unknown key "{key}"; {suggestion(key, known)}')
        return value
