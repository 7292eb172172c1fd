"""Patterns and schemas on which Python's `re` or jsonschema would not end."""

import pytest

from mcprun.errors import JobError, SourceLocation
from mcprun.job import output_schema
from mcprun.job.output_schema import OutputSchema
from mcprun.parsing import patterns
from mcprun.tools import catalog
from mcprun.tools.catalog import Tool

SLOW, STUCK = r"^(a|aa)+$", "a" * 99 + "!"
DRAFT = "https://json-schema.org/draft/2020-12/schema"
SCHEMAS = [
    ({"properties": {"a": {"pattern": SLOW}}}, {"a": STUCK}),
    ({"patternProperties": {SLOW: {}}, "additionalProperties": False}, {STUCK: 1}),
    ({"additionalProperties": False, "patternProperties": {SLOW: {}}}, {STUCK: 1}),
    ({"$schema": DRAFT, "properties": {"a": {"pattern": SLOW}, "b": {"$ref": "#"}}}, {"b": {"a": STUCK}}),
]
BRANCHING = {
    "$defs": {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": {}},
    "$ref": "#/$defs/0",
}


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.02)


def tool(schema):
    return Tool("s", "t", "t", "", schema, read_only=True, repeatable=True)


def test_an_expected_pattern_that_does_not_end_fails_its_case(project, model, short_timeout):
    model.script(STUCK)
    case = project.run({"expect": {"matches": SLOW}}, servers={}).case
    assert case["status"] == "failed"
    assert f'the pattern "{SLOW}" took over 0.02s; simplify it' in case["reason"]


@pytest.mark.parametrize("pattern", ["a{10000000}", "((a{999}){999}){999}", "(" * 40 + "a" + ")+" * 40])
def test_a_pattern_too_large_to_compile_is_refused_with_the_job(project, pattern):
    ran = project.run({"expect": {"matches": pattern}})
    assert ran.code == 2 and "with its counts spelled out" in ran.err


def test_a_pattern_means_what_it_does_to_python():
    assert patterns.search(r"(?i)^([\da-f]{8}-){2}\N{EM DASH}.{,99999}[{]$", "0123ABCD-0123abcd-—{\n")
    assert patterns.search("id{e}", "id{e}") and not patterns.search("id{e}", "anything")


@pytest.mark.parametrize(("schema", "value"), SCHEMAS)
def test_an_output_with_such_a_pattern_is_an_error(schema, value, short_timeout):
    with pytest.raises(JobError, match="took over"):
        OutputSchema(schema, SourceLocation("job.yaml")).read(output_schema.to_json(value))


@pytest.mark.parametrize(("schema", "value"), SCHEMAS)
def test_arguments_are_still_checked_against_such_a_pattern(schema, value):
    assert STUCK in tool(schema).validation_error(value)


def test_a_tool_is_checked_by_its_server_once_a_search_has_timed_out(short_timeout):
    slow = tool({"properties": {"a": {"pattern": SLOW}}})
    assert [bool(slow.validation_error({"a": STUCK})) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(("pattern", "refused"), [("^a$", True), ("(?m)^a$", False), (r"^a[$\n]", False)])
def test_in_a_tools_pattern_a_dollar_is_the_very_end(pattern, refused):
    assert bool(tool({"properties": {"a": {"pattern": pattern}}}).validation_error({"a": "a\n"})) == refused


def test_a_tool_may_look_ahead_and_name_its_arguments_by_pattern():
    schema = {"patternProperties": {"^(?!_)": {"not": {"pattern": "(?=x)"}}}, "additionalProperties": False}
    assert [bool(tool(schema).validation_error(args)) for args in ({"a": "y"}, {"a": "x"}, {"_": 1})] == [
        0,
        1,
        1,
    ]


def test_what_cannot_be_checked_in_time_is_left_to_the_server(monkeypatch, short_timeout):
    monkeypatch.setattr(catalog, "ARGUMENT_SECONDS", 0.02)
    assert tool(BRANCHING).validation_error({}) is None
    assert tool({"patternProperties": {f"(?=a){SLOW}": False}}).validation_error({STUCK: 1}) is None
    assert (
        tool({"patternProperties": {SLOW: {}}, "unevaluatedProperties": False}).validation_error({STUCK: 1})
        is None
    )


def test_a_tool_whose_check_ran_out_of_time_holds_up_no_later_call(short_timeout):
    slow = tool({"patternProperties": {f"(?=a){SLOW}": False}})
    assert [bool(slow.validation_error({name: 1})) for name in ("a", STUCK, "a")] == [True, False, False]


def test_an_output_that_cannot_be_checked_in_time_is_an_error(monkeypatch):
    monkeypatch.setattr(output_schema, "ANSWER_SECONDS", 0.02)
    with pytest.raises(JobError, match="simplify the schema"):
        OutputSchema(BRANCHING, SourceLocation("job.yaml")).read("1")
    with pytest.raises(JobError, match='use "additionalProperties"'):
        OutputSchema(
            {"patternProperties": {SLOW: {}}, "unevaluatedProperties": False}, SourceLocation("job.yaml")
        )
