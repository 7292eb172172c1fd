"""The schema of a task's `expect`."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mcprun.job.patterns import PatternError, compile_pattern
from mcprun.job.spec.fields import BadKey, Section, Several, Templated, Text, Values

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _pattern(pattern: str) -> str:
    try:
        compile_pattern(pattern)
    except PatternError as error:
        raise ValueError(str(error)) from None
    return pattern


class ExpectedCall(Section):
    tool: Text | None
    args: Templated[Values] = {}

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"tool": value} if isinstance(value, str) else value


class Grounded(Section):
    allow: Templated[Several[Text]] = []


def _switch(value: object) -> object:
    on = value if isinstance(value, dict) else _BOOLEANS.get(str(value).lower())
    if on is None:
        raise ValueError("write true, false, or {allow: [...]}")
    return {} if on is True else None if on is False else on


_Pattern = Templated[Annotated[Text, AfterValidator(_pattern)]]
_Switch = Annotated[Grounded | None, BeforeValidator(_switch)]


class Expect(Section):
    calls: Templated[Several[ExpectedCall]] = Field(
        [],
        description="Each `{tool, args}` is met by its own call that reached a server, with at least "
        "those arguments. A blank `tool`, or `calls: []`, means that the model asked for no "
        "call.",
    )
    in_order: Templated[bool] = Field(
        False, description="Those calls came in that order; others may lie between."
    )
    never: Templated[Several[Text]] = Field(
        [], description="The model asked for none of these tools, whether or not the call was sent."
    )
    max_calls: Templated[Annotated[int, Field(ge=0)] | None] = Field(
        None, description="The model made at most this many calls."
    )
    contains: Templated[Several[Text]] = Field([], description="The answer has each text. Case matters.")
    not_contains: Templated[Several[Text]] = Field([], description="The answer has none of these texts.")
    matches: Templated[Several[_Pattern]] = Field(
        [],
        description="Each regular expression, in Python's dialect, is found in the answer. A search that "
        "takes too long is stopped, and does not hold.",
    )
    equals: Text | None = Field(None, description="The answer is this text, apart from space around it.")
    that: Several[str] = Field(
        [],
        description="Each condition is true. It sees `answer`, `output`, `calls`, `tool_calls` and "
        "`model_calls`, besides the usual names.",
    )
    judge: Templated[Several[Text]] = Field(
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

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if "equals" in self.model_fields_set and self.equals is None:
            raise BadKey("equals", '"equals" has no value; give it text, or remove it')
        if self.in_order is True and "calls" not in self.model_fields_set:
            raise BadKey("in_order", '"in_order" is about "calls"; add those, or remove it')
        if "calls" in self.model_fields_set and not self.calls:
            # An empty list reads as "nothing was called", and would otherwise always hold.
            return self.model_copy(update={"calls": [ExpectedCall(tool=None)]})
        return self
