"""Tools that no running server offers: those in a saved listing, and those that a row chooses or defines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job.spec.fields import validate
from mcprun.parsing.files import read_unicode
from mcprun.parsing.values import from_json
from mcprun.templating.sandbox import as_text
from mcprun.templating.template import Scope, Template, has_jinja

_HOW_TO_SAVE = "save it with: mcp-run tools TARGET --json > FILE"


class ListedTool(BaseModel):
    """A tool's definition, as `tools --json` prints it. MCP's and OpenAI's names for the schema work too."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    name: str = Field(min_length=1)
    description: str | None = None
    input_schema: dict[str, Any] = Field(
        validation_alias=AliasChoices("schema", "inputSchema", "input_schema", "parameters")
    )
    read_only: bool = False


class Listing(BaseModel):
    """What one server offered when `tools --json` saved it."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    server: str = ""
    protocol: str | None = None
    instructions: str = ""
    tools: list[ListedTool] = Field(min_length=1)


def read_listing(file: Path, server: str, place: SourceLocation) -> Listing:
    """The file's only server, or else the one of this name. Raises `JobError`."""
    text = read_unicode(file, place)
    try:
        # One line for each server, unless a formatter has spread it over several.
        saved = [from_json(part) for part in re.split(r"(?m)^(?=\{)", text) if part.strip()]
    except (ValueError, RecursionError):
        saved = []
    if not saved or not all(isinstance(one, dict) for one in saved):
        raise JobError(place, f"{file.name} is not a listing of tools; {_HOW_TO_SAVE}")
    by_name = {str(one.get("server")): one for one in saved}
    if len(saved) > 1 and server not in by_name:
        raise JobError(place, f'{file.name} has no server "{server}"; {suggestion(server, by_name)}')
    try:
        return validate(Listing, by_name.get(server, saved[0]), lambda *_: place)
    except JobError as error:
        raise JobError(place, f"in {file.name}, {error.problem.partition(';')[0]}; {_HOW_TO_SAVE}") from None


@dataclass(frozen=True)
class ToolSet:
    """The tools of one row."""

    globs: tuple[str, ...]
    defined: tuple[ListedTool, ...]

    def __hash__(self) -> int:
        return hash((self.globs, *(tool.name for tool in self.defined)))


@dataclass(frozen=True)
class ToolSetTemplate:
    """A task's `tools` that holds templates, so that each row has its own."""

    templates: tuple[Template, ...]
    place: SourceLocation
    may_define: bool  # nothing could run a tool that a row defines, so this is for `choice_only`

    @classmethod
    def of(cls, written: Sequence[str], place: SourceLocation, *, may_define: bool) -> Self | None:
        if not any(map(has_jinja, written)):
            return None
        return cls(tuple(Template(text, place) for text in written), place, may_define)

    def render(self, scope: Scope) -> ToolSet:
        items = [item for template in self.templates for item in self._items(template.value(scope))]
        definitions = [item.get("function", item) for item in items if isinstance(item, dict)]
        if definitions and not self.may_define:
            problem = "no server could run a tool that a row defines"
            raise JobError(self.place, f'{problem}; give names, or set "choice_only: true"')
        defined = tuple(validate(ListedTool, one, lambda *_: self.place) for one in definitions)
        if len({tool.name for tool in defined}) < len(defined):
            raise JobError(self.place, "two of the row's tools have the same name; rename one")
        globs = (str(as_text(item)).strip() for item in items if not isinstance(item, dict | None))
        return ToolSet(tuple(filter(None, globs)), defined)

    def _items(self, value: Any) -> list[Any]:
        """A cell holds JSON, or names with commas between them."""
        if isinstance(value, str) and re.match(r'\s*(\{|\[\s*[]{"])', value):
            try:
                value = from_json(value)
            except (ValueError, RecursionError) as error:
                raise JobError(self.place, f"the tools are not valid JSON: {error}") from None
        if isinstance(value, str):
            return re.split("[,，\n]", value)
        return value if isinstance(value, list) else [value]
