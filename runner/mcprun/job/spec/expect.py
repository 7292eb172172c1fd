"""The schema of a task's `expect`."""

import re
from functools import partial
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from mcprun.errors import InvalidKeyError, JobError, Locator, PatternError
from mcprun.job.spec.fields import UNRENDERED, OneOrMany, Section, Templated, Text, Values, validate
from mcprun.parsing.matchers import ANY_OF, MATCHERS, MATCHES, check_matchers
from mcprun.parsing.patterns import compile_pattern
from mcprun.parsing.values import from_json
from mcprun.templating.sandbox import as_text
from mcprun.templating.template import Condition, Scope, Template, has_jinja
from mcprun.templating.tree import compile_tree, templates_in
from mcprun_reports.documents.numbers import is_read_by_column

ON_THE_CALLS = {"calls", "in_order", "never", "max_calls", "that"}  # the keys that need no answer
_MATCHER_IN_JSON = re.compile(r"""[{,]\s*["']?\$(any|matches|optional)""", re.IGNORECASE)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _check_pattern(pattern: str) -> str:
    try:
        compile_pattern(pattern)
    except PatternError as error:
        raise ValueError(str(error)) from None
    return pattern


def _check_command(value: object) -> object:
    if not isinstance(value, list) or not value:
        raise ValueError("write the program and its arguments as a list, such as [grep, -q, done, notes.md]")
    if not str(value[0]).strip() or has_jinja(str(value[0])):
        raise ValueError("name the program first; only its arguments may be templates")
    return value


def _check_args(args: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
    """A matcher's operand may be a template, so they are checked once they are rendered."""
    return args if info.context == UNRENDERED and has_jinja(str(args)) else check_matchers(args)


class ExpectedCall(Section):
    """A tool call that the model must make."""

    shorthand_key = "tool"
    tool: OneOrMany[Text | None]
    args: Templated[Annotated[Values, AfterValidator(_check_args)]] = {}
    exact: Templated[bool] = False
    ok: Templated[bool] = True

    @property
    def names(self) -> list[str]:
        """The tools of which any one will do."""
        return [name.strip() for name in self.tool if name and name.strip()]

    @property
    def label(self) -> str:
        return " or ".join(self.names)

    @property
    def is_no_call(self) -> bool:
        return not self.names


class Grounded(Section):
    """The options of `grounded`."""

    allow: Templated[OneOrMany[Text]] = []


def _parse_grounded(value: object) -> object:
    on = value if isinstance(value, dict) else _BOOLEANS.get(str(value).lower())
    if on is None:
        raise ValueError("write true, false, or {allow: [...]}")
    return {} if on is True else None if on is False else on


_Pattern = Templated[Annotated[Text, AfterValidator(_check_pattern)]]
_Switch = Annotated[Grounded | None, BeforeValidator(_parse_grounded)]


class Expect(Section):
    """What a case must meet to be `ok`."""

    calls: Templated[OneOrMany[ExpectedCall]] = Field(
        [],
        description="Each `{tool, args}` is met by its own call that succeeded, with at least those "
        "arguments, which may be [matchers](#matching-arguments). With `ok: false` it is met by one "
        "that failed, which then does not fail the case. A blank `tool`, or `calls: []`, means that "
        "the model asked for no call.",
    )
    in_order: Templated[bool] = Field(
        False, description="Those calls came in that order; others may lie between."
    )
    never: Templated[OneOrMany[Text]] = Field(
        [], description="The model asked for none of these tools, whether or not the call was sent."
    )
    max_calls: Templated[Annotated[int, Field(ge=0)] | None] = Field(
        None, description="The model made at most this many calls."
    )
    contains: Templated[OneOrMany[Text]] = Field([], description="The answer has each text. Case matters.")
    not_contains: Templated[OneOrMany[Text]] = Field([], description="The answer has none of these texts.")
    matches: Templated[OneOrMany[_Pattern]] = Field(
        [],
        description="Each regular expression, in Python's dialect, is found in the answer. A search that "
        "takes too long is stopped, and does not hold.",
    )
    equals: Text | None = Field(None, description="The answer is this text, apart from space around it.")
    that: OneOrMany[str] = Field(
        [],
        description="Each condition is true. It sees `answer`, `output`, `calls`, `tool_calls` and "
        "`model_calls`, besides the usual names.",
    )
    judge: Templated[OneOrMany[Text]] = Field(
        [],
        description="The task's model, with no tools, finds that the answer meets each rubric. It sees "
        "the prompts and the answer, and spends from the case's limits. With no clear verdict "
        "the case is `error`.",
    )
    grounded: Templated[_Switch] = Field(
        None,
        description="Every [figure](figures.md) in the answer has a source: `true`, or `{allow: [100]}` "
        "for figures that need none.",
    )
    verify: Annotated[list[Text], BeforeValidator(_check_command)] = Field(
        [],
        description="A command as a list, with no shell. It is run in a [sandbox](sandbox.md)'s "
        "`${CASE_DIR}` after the answer, and must exit with 0.",
    )

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if "equals" in self.model_fields_set and self.equals is None:
            raise InvalidKeyError("equals", '"equals" has no value; give it text, or remove it')
        if self.in_order is True and "calls" not in self.model_fields_set:
            raise InvalidKeyError("in_order", '"in_order" is about "calls"; add those, or remove it')
        if "calls" in self.model_fields_set and not self.calls:
            # An empty list reads as "nothing was called", and would otherwise always hold.
            return self.model_copy(update={"calls": [ExpectedCall(tool=[])]})
        return self


class ExpectTemplate:
    """A task's `expect` with its templates compiled, to be rendered for each row."""

    def __init__(self, written: dict[str, Any], spec: Expect, task_place: Locator) -> None:
        self._place = place = partial(task_place, "expect")
        self.conditions = [Condition(text, place("that", n, "text")) for n, text in enumerate(spec.that)]
        self._tree = compile_tree({key: value for key, value in written.items() if key != "that"}, place)
        self.templates = list(templates_in(self._tree))
        self._calls = {key: value for key, value in self._tree.items() if key == "calls"}
        self.call_templates = list(templates_in(self._calls))
        self.place = place("calls")

    @property
    def never(self) -> list[str]:
        """The tools under `never` that are the same for every row."""
        names = self._tree.get("never", [])
        return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]

    def render(self, scope: Scope) -> Expect:
        return validate(Expect, _render(self._tree, scope), self._place)

    def render_calls(self, scope: Scope) -> list[ExpectedCall]:
        return validate(Expect, _render(self._calls, scope), self._place).calls


def _render(value: Any, scope: Scope, path: tuple[str, ...] = ()) -> Any:
    if isinstance(value, dict):
        items = ((key, item, _render(item, scope, (*path, key))) for key, item in value.items())
        # A blank cell expects nothing, but for a tool, the answer or an argument, where blank has a meaning.
        kept = value.keys() if path[-1:] == ("args",) else ("tool", "equals", *MATCHERS)
        return {
            key: new for key, old, new in items if new != "" or key in kept or not isinstance(old, Template)
        }
    if isinstance(value, list):
        return [_render(item, scope, (*path, "")) for item in value]
    if not isinstance(value, Template):
        return value
    result = value.value(scope)
    if isinstance(result, str) and _is_json(result, path):
        try:
            return from_json(result)
        except (ValueError, RecursionError) as error:
            raise JobError(value.place, f"{result[:80]} is not valid JSON: {error}") from None
    if "args" in path and is_read_by_column(result):
        return result
    # A period or a date stands for its text.
    return result if isinstance(result, dict | list | int | float) else str(as_text(result))


def _is_json(cell: str, path: tuple[str, ...]) -> bool:
    """Whether a cell under `calls` is meant as JSON. An argument may be text that only looks like it."""
    if path[0] != "calls" or path[-1] == MATCHES or not cell.lstrip().startswith(("{", "[")):
        return False
    if "args" in path[:-1]:
        return path[-1] == ANY_OF or bool(_MATCHER_IN_JSON.search(cell))
    return bool(re.match(r"\s*(\{|\[\s*[]{\"'])", cell))  # a glob may begin with "[" too
