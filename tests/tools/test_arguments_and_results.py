"""What real models send and real servers return: errors as text, loose arguments, odd names and schemas."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from support.endpoint import call, raw_call, results_in
from support.project import server

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
ERRORS = [
    "Error: 403 Forbidden",
    "错误：没有权限",
    "查询失败：超时",
    "❌ **Error:** no such channel\nPlease check its name.",
    'Error: column "x" does not exist\nLINE 1: select x\n               ^\nHINT:  Perhaps you meant "y".',
    "Error calculating top queries: permission denied",
    "Failed to post the message: timeout",
    'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 3',
    "psycopg.OperationalError: connection refused",
    '{"success": false}',
    '{"ok": false, "needed": "chat:write"}',
    '{"error": "not found", "path": "/a"}',
    '{"error": {"code": 403, "message": "no"}}',
    '{"status": "error", "message": "no"}',
    '{"data": null, "errors": [{"message": "no"}]}',
]
SUCCESSES = [
    "Posted. Errors: 0",
    "Errors: 0",
    "Error rate: 2%",
    "Error handling: a guide",
    "错误：0",
    "ERROR: disk full\nINFO: retrying",
    "Error: disk full\n2026-01-02 10:00:00 recovered",
    "Error: disk full\nretrying in 5s\nrecovered",
    '{"error": null, "rows": [1]}',
    '{"error": "one shard was slow", "rows": [1]}',
    '{"error": 0.02}',
    '{"job": "nightly", "status": "failed"}',
    '{"id": 7, "status": "error", "error": "out of memory"}',
    '{"id": 7, "success": false}',
    '[{"status": "error"}]',
]


def holding(properties, **keywords):
    return {"type": "object", "properties": properties, **keywords}


def offering(schema, name="f", hints=None, **keys):
    marks = {} if hints is None else {"marks": {"annotations": hints}}
    return {"t": server(faults={"tools": [name], "schema": schema, **marks}, **keys)}


def returning(text, structured):
    content = [{"type": "text", "text": text}]
    return call("raw", reply={"result": {"content": content, "structuredContent": structured}})


def outcomes(project):
    events = sorted(project.events("returned"), key=lambda event: int(event["call"]["id"].split("_")[-1]))
    return [event["outcome"] for event in events]


@pytest.mark.parametrize(("texts", "outcome"), [(ERRORS, "error"), (SUCCESSES, "ok")])
def test_a_result_that_is_only_an_error_is_a_failed_call(project, model, texts, outcome):
    model.script([call("echo", value=text) for text in texts], "done")
    project.run()
    assert dict(zip(texts, outcomes(project), strict=True)) == dict.fromkeys(texts, outcome)


def test_a_write_that_returns_an_error_fails_its_case_and_the_call_command(project, model):
    model.script(call("save", value=ERRORS[0]), "done")
    assert project.run(servers={"t": server(writes="allow")}).case["status"] == "failed"
    assert project.command("call", "job.yaml", "save", f"value={ERRORS[0]}").code == 1


def test_a_writes_error_may_come_with_other_fields_and_lines(project, model):
    errors = [
        '{"status": "failed", "amount": 5}',
        '{"errors": [{"message": "declined"}]}',
        '{"error": "declined", "request": {"to": "ann"}}',
        '{"statusCode": 403, "message": "Forbidden"}',
        '[{"id": 1}, {"error": "declined"}]',
        "{'success': False, 'error': 'declined'}",
        "Error: payment declined\nThe card has expired.\nNo money was moved.",
        "Failed to save the record.",
        "Permission denied",
    ]
    successes = ['{"id": 7, "status": "failed"}', '{"errors": [], "statusCode": 201}', "Posted. Errors: 0"]
    model.script([call("save", value=text) for text in errors + successes], "done")
    project.run(servers={"t": server(writes="allow", allow_repeats="save")}, limits={"tool_calls": 20})
    assert outcomes(project) == ["error"] * len(errors) + ["ok"] * len(successes)


def test_an_error_only_in_the_structured_content_is_a_failed_call(project, model):
    model.script(returning("Finished.", {"success": False}), "done")
    project.run()
    assert outcomes(project) == ["error"]


def test_an_error_result_is_not_cached(project, model):
    model.script(call("echo", value=ERRORS[0]), call("echo", value=ERRORS[0]), "done")
    project.run(servers={"t": server(cache="1m")})
    assert project.called == ["echo", "echo"]


@pytest.mark.parametrize(
    ("condition", "text", "code"),
    [
        (False, ERRORS[0], 0),
        ("'DENIED' in result", "It was DENIED", 1),
        ("data.fault.code == 7", '{"fault": {"code": 7}}', 1),
        ("data.fault.code == 7", "plain text", 0),
        ("data.fault", '{"rows": []}', 0),
        ("data.code > 0", "plain text", 1),
        ("data.code | default(0) > 0", "plain text", 0),
        ("reslt == 'x'", "x", 2),
        (True, "x", 2),
    ],
)
def test_error_if_replaces_the_default(project, condition, text, code):
    job = project.job(servers={"t": server(error_if=condition)})
    assert project.command("call", job, "echo", json.dumps({"value": text})).code == code


NUMBERS = list(range(100, 160))


@pytest.mark.parametrize(
    ("text", "structured"),
    [
        ("[OK] Found 2 orders", {"orders": ["A17", "B18"]}),
        ('{"count": 2}', {"orders": ["A17", "B18"]}),
        ("Order 117 is ready", {"order": 17}),
        ("| A17 | open |\n| B18 |", {"rows": [["A17", "open"], ["B18", "open"]]}),
        (" ".join(map(str, NUMBERS[:55])), {"ids": NUMBERS}),
    ],
)
def test_the_model_gets_the_structured_content_that_the_text_lacks(project, model, text, structured):
    model.script(returning(text, structured), "done")
    project.run()
    (told,) = results_in(model.requests[1])
    assert told.startswith(text) and told.endswith(json.dumps(structured))


@pytest.mark.parametrize(
    ("text", "structured"),
    [
        ("| id | total | note |\n| A17 | 12.50 | |", {"rows": [{"id": "A17", "total": 12.5, "note": None}]}),
        (json.dumps([{"名": "张\n三"}]), {"rows": [{"名": "张\n三"}]}),
        (
            "[{'n': 1}]",
            {"result": [{"type": "text", "text": "[{'n': 1}]", "annotations": None, "_meta": None}]},
        ),
        (" ".join(map(str, NUMBERS)), {"ids": NUMBERS}),
    ],
)
def test_structured_content_that_the_text_holds_is_not_repeated(project, model, text, structured):
    model.script(returning(text, structured), "done")
    project.run()
    assert results_in(model.requests[1]) == [text]


def test_a_long_field_is_not_repeated_and_data_is_still_the_texts_json(project, model):
    text = json.dumps({"ids": NUMBERS})
    model.script(returning(text, {"ids": NUMBERS, "next": "p2"}), "done")
    assert project.run({"expect": {"that": "calls[0].data.ids[0] == 100"}}).code == 0
    assert results_in(model.requests[1]) == [text + '\nStructured content: {"next": "p2"}']


BOTH = {"readOnlyHint": True, "destructiveHint": True}
ALL_FOUR = BOTH | {"idempotentHint": False, "openWorldHint": True}


@pytest.mark.parametrize(
    ("name", "hints", "read_only", "sent"),
    [
        ("get_all", BOTH, [], False),
        ("wipe", ALL_FOUR, [], False),
        ("wipe", BOTH, ["wipe"], True),
        ("find_and_delete", ALL_FOUR, [], False),
        ("look", {"readOnlyHint": True}, [], True),
    ],
)
def test_a_tool_marked_read_only_and_destructive_is_a_write(project, model, name, hints, read_only, sent):
    model.script(call(name), "done")
    project.run(servers=offering({}, name, hints, writes="deny", read_only=read_only))
    assert bool(project.called) == sent


TYPED = holding(
    {
        "n": WHOLE,
        "x": {"type": "number"},
        "on": {"type": "boolean"},
        "code": TEXT,
        "ids": {"type": "array", "items": WHOLE},
        "either": {"type": ["string", "integer"]},
        "maybe": {"anyOf": [WHOLE, {"type": "null"}]},
        "node": {"anyOf": [{"$ref": "#/$defs/Node"}, {"type": "null"}]},
    },
    **{"$defs": {"Node": holding({"n": WHOLE, "next": {"$ref": "#/$defs/Node"}}, required=["n"])}},
)


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ('{"n": "4", "on": "true", "ids": "[1,2]"}', {"n": 4, "on": True, "ids": [1, 2]}),
        ('{"n": "9223372036854775807", "code": "007"}', {"n": 2**63 - 1, "code": "007"}),
        ('{"ids": ["1"], "either": "4", "x": "2.5"}', {"ids": [1], "either": "4", "x": 2.5}),
        (json.dumps({"node": '{"n": "1", "next": {"n": "2.0"}}'}), {"node": {"n": 1, "next": {"n": 2}}}),
        (json.dumps('{"n": 4}'), {"n": 4}),
        ('{"code": 1.10}', {"code": "1.10"}),
        ('{"code": 9223372036854775807}', {"code": "9223372036854775807"}),
        ('{"n": null, "maybe": null}', {"maybe": None}),
    ],
)
def test_arguments_with_one_reading_are_repaired(project, model, given, sent):
    model.script(raw_call("f", given), "done")
    assert project.run(servers=offering(TYPED)).code == 0
    assert json.dumps(project.ledger[0]["args"]) == json.dumps(sent)


def test_arguments_with_no_sure_reading_are_not_sent(project, model):
    unsure = [
        {"n": "007"},
        {"n": "1,250"},
        {"n": "4.5"},
        {"on": "1"},
        {"ids": "1"},
        {"code": True},
        {"x": "NaN"},
    ]
    unsure += [{"x": "0.12345678901234567890123"}, {"x": "1e-" + "9" * 30}, {"node": {"n": None}}]
    model.script([call("f", **args) for args in unsure], "done")
    project.run(servers=offering(TYPED))
    assert outcomes(project) == ["invalid"] * len(unsure)


@pytest.mark.parametrize(("ids", "status"), [("[1,2]", "ok"), ("[1,2,3]", "waiting")])
def test_write_rules_and_expect_see_the_repaired_value(project, model, ids, status):
    model.script(call("f", ids=ids), "done")
    servers = offering(TYPED, hints={}, writes={"f": "args.ids | length < 3"})
    ran = project.run({"expect": {"that": "calls[0].args.ids == [1, 2]"}}, servers=servers)
    assert ran.case["status"] == status


def test_names_that_a_provider_refuses_are_renamed_and_mapped_back(project, model):
    real = {"$top": 1, "top": 2, "filter[name]": 3, "城市": 4, "page.size": 5}
    schema = holding(
        dict.fromkeys(real, WHOLE) | {"where": holding({"$gt": WHOLE}), "free": {}}, required=["$top"]
    )

    def use(request):
        function = request["tools"][0]["function"]
        fields = function["parameters"]["properties"]
        (inner,) = fields["where"]["properties"]
        args = dict(zip(fields, real.values(), strict=False))
        return call(function["name"], **args, where={inner: "6"}, free={inner: 7})

    model.script(use, "done")
    keys = {
        "writes": {"21st_magic": "args['$top'] == 1"},
        "describe": {"21st_magic": {"params": {"$top": "Rows."}}},
    }
    expect = {"calls": [{"tool": "21st_magic", "args": {"城市": 4}}]}
    assert project.run({"expect": expect}, servers=offering(schema, "21st_magic", {}, **keys)).code == 0
    function = model.requests[0]["tools"][0]["function"]
    fields = function["parameters"]["properties"]
    assert function["name"] == "_21st_magic"
    assert all(re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name) for name in fields)
    assert fields.keys() >= {"top", "page.size"}
    assert fields[function["parameters"]["required"][0]]["description"] == 'Rows. Stands for "$top".'
    assert project.ledger[0]["args"] == real | {"where": {"$gt": 6}, "free": {"gt": 7}}


@pytest.mark.parametrize(
    "schema",
    [
        holding({"a": {"type": "int", "required": True}, "b": {"type": "any"}, "c": {"type": None}}),
        holding({"a": "integer", "b": None, "c": {"type": 7, "anyOf": 3, "description": None, "enum": "x"}}),
        holding(None, required=True),
        holding([{"name": "a", "type": "integer"}]),
        holding({"a": WHOLE}, required=["a", "a", "gone"]),
        holding({"a": WHOLE | {"minimum": 0, "exclusiveMinimum": True}})
        | {"$schema": "http://json-schema.org/draft-04/schema#"},
        holding({"a": WHOLE, "b": TEXT | {"pattern": "(["}}),
        holding({"a": {"$ref": "#/$defs/Gone"}}),
        "none",
    ],
)
def test_a_malformed_schema_is_corrected_for_the_provider_and_breaks_no_command(project, model, schema):
    model.script(call("f", a=1), "done")
    assert project.run(servers=offering(schema)).code == 0
    sent = model.requests[0]["tools"][0]["function"]["parameters"]
    Draft202012Validator.check_schema(sent)
    Draft202012Validator(sent).validate({"a": 1})
    assert project.command("tools", "job.yaml").code == 0
    assert project.command("call", "job.yaml", "f", "a=1").code == 0
