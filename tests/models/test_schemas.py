import json

import pytest

from mcprun.models.tool_schemas import adapt_schema
from support.project import server
from support.provider import answer

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def holding(**properties):
    return {"type": "object", "properties": properties}


def test_each_provider_gets_the_form_that_it_takes(project, provider):
    schema = holding(city={"$ref": "#/$defs/City"}) | {"$defs": {"City": TEXT}}
    provider.play(answer("chat"))
    for name in "vllm:m", "gemini:m":
        servers = {"t": server(faults={"tools": ["f"], "schema": schema})}
        project.run(model=provider.spec(name, api_key="k"), servers=servers)
    sent = [request["tools"][0]["function"]["parameters"] for request in provider.requests]
    assert sent == [schema, holding(city=TEXT)]


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({}, holding()),
        (holding(tags={"type": "array"}), holding(tags={"type": "array", "items": {}})),
        (holding(n=NUMBER | {"x-unit": "kg"}), holding(n=NUMBER | {"description": 'Also: {"x-unit": "kg"}'})),
        (
            holding(**{"$schema": TEXT, "x-unit": TEXT}),
            holding(schema=TEXT | {"description": 'Stands for "$schema".'}, **{"x-unit": TEXT}),
        ),
        (holding(a={"default": {"$ref": "data"}}), holding(a={"default": {"$ref": "data"}})),
        ({"$ref": "#/$defs/In", "$defs": {"In": holding(a=TEXT)}}, holding(a=TEXT)),
        (
            {"allOf": [holding(a=TEXT) | {"required": ["a"]}, holding(b=TEXT) | {"required": ["b"]}]},
            holding(a=TEXT, b=TEXT) | {"required": ["a", "b"]},
        ),
    ],
)
def test_what_some_provider_refuses_is_sent_to_none(given, sent, flat):
    assert adapt_schema(given, flat=flat) == sent


def test_a_choice_at_the_root_pools_its_properties_and_is_kept_in_the_description():
    branches = [
        holding(id=TEXT, a=TEXT) | {"required": ["id", "a"]},
        holding(id=NUMBER, b={"$ref": "#/oneOf/0/properties/a"}) | {"required": ["id", "b"]},
    ]
    sent = adapt_schema({"oneOf": branches}, flat=False)
    words = sent.pop("description")
    assert sent == holding(id={"anyOf": [TEXT, NUMBER]}, a=TEXT, b=TEXT) | {"required": ["id"]}
    assert '"oneOf"' in words and '["id", "b"]' in words


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({"type": ["string", "null"]}, TEXT | {"nullable": True}),
        ({"anyOf": [TEXT, {"type": "null"}], "title": "T"}, TEXT | {"nullable": True, "title": "T"}),
        ({"type": ["string", "number"]}, {"anyOf": [TEXT, NUMBER]}),
        ({"oneOf": [TEXT, NUMBER]}, {"anyOf": [TEXT, NUMBER]}),
        ({"const": "on"}, TEXT | {"enum": ["on"]}),
        (
            NUMBER | {"enum": [1, 2], "description": "Speed."},
            NUMBER | {"description": 'Speed. Also: {"enum": [1, 2]}'},
        ),
        (
            {"type": "object", "additionalProperties": NUMBER},
            {"type": "object", "description": 'Also: {"additionalProperties": {"type": "number"}}'},
        ),
        ({"$ref": "#"}, {"type": "object", "description": "Shaped like the whole input, as given above."}),
        (
            holding(a=TEXT) | {"required": ["a", "b"]},
            holding(a=TEXT) | {"required": ["a"], "description": 'Also: {"required": ["b"]}'},
        ),
        ({"$ref": "#/nowhere"}, {"description": 'Also: {"$ref": "#/nowhere"}'}),
    ],
)
def test_a_flat_schema_says_the_same_in_openapis_terms(given, sent):
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    assert adapt_schema(holding(a=given) | draft, flat=True) == holding(a=sent)


def test_definitions_that_double_at_each_step_stay_small():
    steps = {str(n): holding(**{key: {"$ref": f"#/$defs/{n + 1}"} for key in "ab"}) for n in range(40)}
    assert len(json.dumps(adapt_schema({"$ref": "#/$defs/0", "$defs": steps}, flat=True))) < 100_000


def test_references_to_a_long_or_deep_definition_stay_small():
    long = holding(**{str(n): {"$ref": "#/$defs/a"} for n in range(400)})
    assert (
        len(json.dumps(adapt_schema(long | {"$defs": {"a": {"enum": ["x" * 300_000]}}}, flat=True)))
        < 2_000_000
    )
    steps = {str(n): {"$ref": f"#/$defs/{n + 1}"} for n in range(40)}
    for _ in range(90):
        steps = {name: {"items": step} for name, step in steps.items()}
    assert json.dumps(adapt_schema({"$ref": "#/$defs/0", "$defs": steps}, flat=True)).count("items") < 150


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("junk", [None, True, 7, "x", [], [1, [2], {}], {"a": None}])
def test_a_malformed_schema_is_still_an_object(junk, flat):
    keywords = "type properties required items anyOf oneOf allOf enum $ref $id $defs description const"
    for key in keywords.split():
        odd = {key: junk}
        refers = {"$ref": "#/$defs/odd"}
        for schema in (
            odd,
            holding(a=odd),
            {"allOf": [odd, holding(a=odd), odd]},
            refers | {"$defs": {"odd": odd}},
        ):
            assert adapt_schema(schema | odd, flat=flat)["type"] == "object"
