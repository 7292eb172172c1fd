"""Names, arguments and results."""

import pytest

from support.endpoint import call, raw_call, results_in
from support.project import server


def offered(request):
    return [tool["function"]["name"] for tool in request["tools"][:-1]]  # the last is give_up


def test_every_tool_gets_its_own_valid_name_and_reaches_its_own_server(project, model):
    names = ["send", "x.y", "x_y", "l" * 100, "查询", "搜索", "b__send"]
    servers = {"a": server("a", faults={"tools": names}), "b": server("b", faults={"tools": ["send"]})}
    model.script(lambda request: [call(name) for name in offered(request)], "done")
    ran = project.run(servers=servers)
    assert results_in(model.requests[1]) == [*(f"a did {name}" for name in names), "b did send"]
    assert "a.send (as a__send)" in project.command("show", "last", "a").out
    assert (ran.code, offered(model.requests[0])[2]) == (0, "x_y")
    project.finish(project.start("job.yaml"))
    assert offered(model.requests[-1]) == offered(model.requests[0])


def test_a_task_narrows_the_servers_and_tools(project, model):
    servers = {
        "a": server(tools=["echo", "add", "f*"], exclude="fail"),
        "b": server(faults={"tools": ["far"]}),
    }
    narrowing = [{}, {"servers": ["b"]}, {"tools": ["a.f*", "add"]}, {"servers": []}]
    tasks = [{"id": f"t{n}", "prompt": "Go.", **keys} for n, keys in enumerate(narrowing)]
    project.run(servers=servers, tasks=tasks, concurrency=1)
    assert list(map(offered, model.requests[:3])) == [
        ["echo", "add", "find", "far"],
        ["far"],
        ["add", "find"],
    ]
    assert "tools" not in model.requests[3]


def test_a_misspelt_tool_in_the_job_is_pointed_out(project, model):
    assert (
        '"svae" matches no tool of server "t"; did you mean "save"?'
        in project.run(servers={"t": server(exclude="svae")}).err
    )
    notices = project.run({"tools": ["echo", "t.ad"], "expect": {"never": "svae"}}).err
    assert '"t.ad" matches no tool of task "a"' in notices and '"svae" matches no tool of task "a"' in notices
    ran = project.run({"tools": ["ecko"]})
    assert (ran.case["status"], len(model.requests)) == ("error", 2)
    assert 'did you mean "echo"?' in ran.case["reason"]


def test_broken_arguments_never_reach_the_server(project, model):
    broken = ['{"id": 4', "[1]", '{"id": "four"}', '{"id": NaN}', '{"tags": ' + "[" * 300 + "]" * 300 + "}"]
    model.script(*(raw_call("find", text) for text in broken), call("fnd"), call("find", id=4), "done")
    assert project.run().case["status"] == "ok"
    assert project.ledger == [{"server": "t", "tool": "find", "args": {"id": 4}}]
    told = results_in(model.requests[-1])
    for text, what in zip(
        told, ['{"id": 4', "not an object", "id: 'four'", "NaN", "deep", '"find"?'], strict=False
    ):
        assert text.startswith("Error") and what in text
    assert [event["asks"][0]["arguments"] for event in project.events("replied")[:5]] == broken


def test_endless_broken_calls_end_at_the_limit(project, model):
    model.script(raw_call("find", "{"))
    case = project.run(limits={"tool_calls": 4}).case
    assert (case["status"], case["tool_calls"], project.ledger) == ("capped", 4, [])


@pytest.mark.parametrize("arguments", ["", None, {}])
def test_absent_arguments_are_an_empty_object(project, model, arguments):
    model.script(raw_call("echo", arguments), "done")
    assert project.run().code == 0
    assert project.ledger[0]["args"] == {}


def test_a_lone_surrogate_harms_neither_the_connection_nor_the_store(project, model):
    reply = '{"reply": {"result": {"content": [{"type": "text", "text": "b\\ud800"}]}}}'
    model.script([raw_call("echo", '{"value": "a\\ud800"}'), raw_call("raw", reply)], "c\ud800")
    assert project.run().case["answer"] == "c?"
    assert results_in(model.requests[1]) == ["a?", "b?"]


@pytest.mark.parametrize("schema", [{}, {"type": "object", "properties": {"a": {"pattern": "\\p{L}"}}}])
def test_a_tool_with_an_odd_schema_can_still_be_called(project, model, schema):
    model.script(call("odd", a="x"), "done")
    assert project.run(servers={"t": server(faults={"tools": ["odd"], "schema": schema})}).code == 0
    assert model.requests[0]["tools"][0]["function"]["parameters"].keys() >= {"type", "properties"}


def test_an_enormous_result_is_cut_and_flagged(project, model):
    model.script(call("big", size=10_000_000), "done")
    ran = project.run({"allow_truncated": True})
    note = "[This result was cut to its first 50000 of 10000000 characters. Call read_result("
    assert (ran.code, results_in(model.requests[1])[0][50_000:][: 1 + len(note)]) == (0, f"\n{note}")
    assert len(project.events("returned")[0]["text"]) == 10_000_000
    assert "Cut to its first 50,000 of 10,000,000 characters." in ran.report and len(ran.report) < 100_000


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ({"result": {"content": []}}, "(no output)"),
        ({"result": {"content": [], "structuredContent": {"名": 1}}}, '{"名": 1}'),
        (
            {"result": {"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]}},
            "[file: image/png, 3 bytes]",
        ),
        (
            {"result": {"content": [{"type": "resource", "resource": {"uri": "a://b", "text": "inside"}}]}},
            "inside",
        ),
        ({"error": {"code": -32602, "message": "no such order"}}, "Error -32602: no such order"),
        ({"result": {"content": [{"type": "hologram"}]}}, "Error: the reply of t.raw could not be read"),
    ],
)
def test_each_kind_of_result_reaches_the_model_as_text(project, model, reply, told):
    model.script(call("raw", reply=reply), "done")
    project.run()
    assert results_in(model.requests[1])[0].startswith(told)
