"""`call`: the tool calls that a job scripts, alone or before a prompt."""

import json
import sys

import pytest
import yaml

from support.endpoint import Http, call, results_in
from support.project import server

ALLOW = {"t": server(writes="allow")}
TICKETS = [{"id": 7, "customer": "安"}, {"id": 8, "customer": "Bo"}]
FETCH = {"id": "fetch", "call": {"tool": "echo", "args": {"value": json.dumps(TICKETS)}}}
EACH = {"needs": "fetch", "each": {"from": "tasks.fetch.data"}}
SDK_SERVER = """
from mcp.server import MCPServer

server = MCPServer()

@server.tool(annotations={"readOnlyHint": True})
def rows(count: int) -> list[dict[str, int]]:
    return [{"id": n} for n in range(count)]

server.run()
"""


def echo(value):
    return {"tool": "echo", "args": {"value": value}}


def job(project, *tasks, **keys):
    """A job with no model."""
    return project.write("job.yaml", yaml.safe_dump({"servers": ALLOW, "tasks": list(tasks)} | keys))


def run(project, *tasks, options=(), **keys):
    return project.command(job(project, *tasks, **keys), "--json", *options)


def sent(project, tool):
    return [entry["args"] for entry in project.ledger if entry["tool"] == tool]


def test_rows_are_fetched_and_written_back_with_no_model(project):
    save = {
        "id": "save",
        **EACH,
        "call": {"tool": "t.save", "args": {"id": "{{ row.id }}", "to": "Mr {{ row.customer }}"}},
    }
    ran = run(project, FETCH, save, concurrency=1)
    assert (ran.code, list(ran.statuses)) == (0, ["fetch", "save/7", "save/8"])
    assert sent(project, "save") == [{"id": 7, "to": "Mr 安"}, {"id": 8, "to": "Mr Bo"}]
    assert "t did save" in ran.report and "Scripted call" in project.command("show", "last", "fetch").out


def test_a_prompt_needs_a_model_and_a_task_needs_a_prompt_or_a_call(project):
    assert '"model" is missing' in run(project, {"id": "a", "prompt": "Go."}).err
    assert '"prompt" is missing' in run(project, {"id": "a"}).err


def test_a_later_call_sees_the_earlier_ones_and_the_model_starts_with_their_results(project, model):
    calls = [{"tool": "add", "args": {"a": 1200, "b": 34}}, echo("twice {{ calls[0].data.sum * 2 }}")]
    model.script("It is 2,468.")
    ran = project.run({"call": calls, "tools": [], "expect": {"grounded": True, "calls": [{"tool": "add"}]}})
    (request,) = model.requests
    (message,) = request["messages"]
    assert (ran.code, "tools" in request, message["role"]) == (0, False, "user")
    assert [text in message["content"] for text in ('{"sum": 1234}', "twice 2468", "Go.")] == [True] * 3


def test_the_model_can_go_on_with_calls_of_its_own(project, model):
    model.script(call("add", a=1, b=2), lambda request: results_in(request)[0])
    ran = project.run({"call": echo("first"), "tools": "add"})
    assert (ran.case["answer"], ran.case["tool_calls"]) == ('{"sum": 3}', 2)


def test_a_cell_of_text_becomes_the_type_that_the_tool_wants(project):
    project.write("rows.csv", "id,code\n7,007\n")
    args = {"id": "{{ row.id }}", "code": "{{ row.code }}", "tags": ["{{ period }}"], "exact": True}
    task = {"id": "a", "each": "rows.csv", "call": {"tool": "find", "args": args}}
    run(project, task, period="month", options=["--period", "2026-11"])
    assert sent(project, "find") == [{"id": 7, "code": "007", "tags": ["2026-11"], "exact": True}]


@pytest.mark.parametrize("bad", ["fail", {"tool": "add", "args": {"a": "x"}}])
def test_a_call_that_fails_fails_the_case_before_the_next_call_and_the_model(project, model, bad):
    ran = project.run({"call": [bad, "save"]}, servers=ALLOW)
    assert (ran.case["status"], sent(project, "save"), model.requests) == ("failed", [], [])
    assert project.run({"call": [bad, "save"], "allow_tool_errors": True}, servers=ALLOW).code == 0


def test_a_scripted_write_needs_consent_and_can_be_declined(project):
    task = {"id": "a", "each": [1, 2], "call": [echo("x"), {"tool": "save", "args": {"n": "{{ row }}"}}]}
    assert run(project, task, servers={"t": server()}).code == 3
    project.command("approve", "last", "a/1", "--yes")
    assert project.command("approve", "--no", "--json").statuses == {"a/1": "ok", "a/2": "declined"}
    assert (sent(project, "save"), len(sent(project, "echo"))) == ([{"n": 1}], 2)


def test_a_scripted_write_of_unknown_outcome_is_not_sent_again(project):
    task = {"id": "a", "call": [{"tool": "save", "args": {"then": "die_once"}}, echo("after")]}
    assert [run(project, task).code for _ in range(2)] == [3, 3]
    assert (project.command("approve", "--happened").code, project.called) == (0, ["save", "echo"])


@pytest.mark.parametrize("command", [["resume", "--errors"], ["job.yaml"]])
def test_a_scripted_write_that_failed_is_not_sent_again_unasked(project, command):
    assert run(project, {"id": "a", "call": {"tool": "save", "args": {"then": "fail"}}}).code == 1
    assert (project.command(*command).code, project.called) == (3, ["save"])


def test_a_job_may_script_one_write_twice_and_a_model_may_not_repeat_it(project, model):
    model.script(call("save"))
    ran = project.run({"call": ["save", "save"]}, servers=ALLOW)
    assert (ran.case["status"], project.called) == ("waiting", ["save"] * 2)


def test_a_resumed_case_makes_no_scripted_call_again(project, model):
    model.script(Http(400), "done")
    project.run({"call": ["save", echo("x")]}, servers=ALLOW)
    assert (project.command("resume", "--errors").code, project.called) == (0, ["save", "echo"])
    assert model.requests[0] == model.requests[1]


def test_reuse_makes_again_only_the_calls_whose_arguments_have_changed(project):
    for rows in [1, 2], [1, 3]:
        task = {"id": "a", "each": [{"id": "x", "n": rows[0]}, {"id": "y", "n": rows[1]}]}
        task["call"] = [echo("{{ row.n }}"), echo("after {{ calls[0].result }}")]
        run(project, task, options=["--reuse", "last"] if project.ledger else [], concurrency=1)
    assert [args["value"] for args in sent(project, "echo")] == [1, "after 1", 2, "after 2", 3, "after 3"]


def test_a_changed_call_of_a_case_that_wrote_waits(project):
    for amount in 10, 25:
        ran = run(project, {"id": "a", "call": [{"tool": "refund", "args": {"amount": amount}}, "fail"]})
    assert (ran.case["status"], sent(project, "refund")) == ("waiting", [{"amount": 10}])


def test_once_carries_a_calls_data(project):
    first = {
        "id": "a",
        "each": [{"id": "x"}],
        "once": True,
        "call": {"tool": "save", "args": {"value": '{"n": 5}'}},
    }
    for _ in range(2):
        ran = run(project, first, {"id": "b", "needs": "a", "call": echo("{{ tasks.a.cases[0].data.n }}")})
    assert (ran.cases["b"]["answer"], len(sent(project, "save"))) == ("5", 1)


def test_a_test_fakes_a_scripted_write(project):
    ran = project.command("test", job(project, {"id": "a", "call": [echo("x"), "save"]}), "--repeat", 2)
    assert (ran.code, set(project.called)) == (3, {"echo"})  # nothing shows that the write would succeed


def test_templates_and_checks_get_a_large_result_whole(project):
    rows = json.dumps([{"id": n, "overdue": n == 2500} for n in range(2501)])
    project.write(
        "out.j2",
        "{{ tasks.a.data | length }} {{ tasks.a.answer | length }} {{ tasks.a.calls[0].data[-1].id }}",
    )
    task = {"id": "a", "call": echo(rows), "expect": {"contains": "true"}}
    ran = run(project, task, outputs=[{"template": "out.j2", "path": "out.txt"}])
    assert (ran.code, project.read("out.txt")) == (0, f"2501 {len(rows)} 2500")
    assert len(ran.case["answer"]) < 3000


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.usefixtures("forked_python")
def test_a_list_from_the_python_sdk_is_a_list_of_rows_whatever_its_length(project, count):
    servers = {"s": {"command": sys.executable, "args": [str(project.write("rows.py", SDK_SERVER))]}, **ALLOW}
    fetch = {"id": "fetch", "call": {"tool": "rows", "args": {"count": count}}}
    ran = run(project, fetch, {"id": "b", **EACH, "call": echo("{{ row.id }}")}, servers=servers)
    assert (ran.code, sorted(args["value"] for args in sent(project, "echo"))) == (0, list(range(count)))


@pytest.mark.parametrize(
    ("text", "status", "rows"),
    [
        (' [ {"id": 1.50} ,null,\n{"id": "a,]"} ]\n', "ok", ["1.50", "a,]"]),
        ("[]", "ok", []),
        ('[{"id": 1}, {"id": 2}', "failed", []),
        ('[{"id": 1}] and more', "failed", []),
        ("[{'id': 1}]", "ok", ["1"]),
        ("[{'id': 1}] and more", "failed", []),
        ('{"id": 1}', "failed", []),
    ],
)
def test_rows_come_only_from_a_result_that_is_one_whole_list(project, text, status, rows):
    fetch = {"id": "fetch", "call": echo("{% raw %}" + text + "{% endraw %}")}
    ran = run(project, fetch, {"id": "b", **EACH, "call": "add", "when": "false"})
    assert (ran.json["status"], [case[2:] for case in ran.cases if "/" in case]) == (status, rows)


def test_amounts_add_up_to_the_cent(project):
    rows = json.dumps([{"amount": 0.1, "n": 1}] * 1000 + [{"amount": 19.99, "n": 1}])
    sums = "{{ tasks.a.data | sum('amount') }} {{ tasks.a.data | map(attribute='n') | sum(start=1) }}"
    ran = run(project, {"id": "a", "call": echo(rows)}, {"id": "b", "needs": "a", "call": echo(sums)})
    assert ran.cases["b"]["answer"] == "119.99 1002"


def test_a_task_reaches_the_case_of_its_own_row(project, model):
    model.script(lambda request: json.dumps({"risky": "安" in request["messages"][0]["content"]}))
    classify = {"id": "classify", **EACH, "prompt": "{{ row.customer }}", "output": {"type": "object"}}
    label = {"id": "label", **EACH, "needs": "classify", "when": "tasks.classify.case.output.risky"}
    label["call"] = {"tool": "save", "args": {"id": "{{ row.id }}", "of": "{{ tasks.classify.case.key }}"}}
    assert project.run(tasks=[FETCH, classify, label], servers=ALLOW).code == 0
    assert sent(project, "save") == [{"id": 7, "of": "7"}]


def test_a_row_that_only_has_the_same_number_is_not_ones_own(project):
    first = {"id": "a", "each": ["x", "y"], "call": echo("{{ row }}")}
    second = {"id": "b", "needs": "a", "each": ["x", "z"], "call": echo("{{ tasks.a.case.answer }}")}
    ran = run(project, first, second)
    assert (ran.cases["b/1"]["answer"], "no case for the row" in ran.cases["b/2"]["reason"]) == ("x", True)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"call": echo("{{ calls[0].data }}")}, "only a later call"),
        ({"call": echo("{{ row.nmae }}"), "each": [{"name": 1}]}, 'did you mean "name"'),
        ({"call": "echo", "output": {"type": "object"}}, "is for a model"),
        ({"call": "echo", "expect": {"judge": "Good."}}, "needs a model"),
        ({"call": ["echo"] * 3, "limits": {"tool_calls": 2}}, "limits.tool_calls"),
        ({"call": {"tool": "echo", "arg": {}}}, 'did you mean "args"'),
        ({"call": echo("{{ period }}"), "each": [{"id": 1}], "once": True}, "per_period"),
    ],
)
def test_a_mistake_in_a_call_is_refused_before_anything_runs(project, task, message):
    ran = run(project, {"id": "a", **task}, period="month")
    assert (ran.code, message in ran.err, "job.yaml:" in ran.err, project.pids) == (2, True, True, [])


def test_a_secret_is_not_sent_as_an_argument_in_redacted_form(project):
    ran = run(
        project, {"id": "a", "call": echo("{{ vars.api_token }}")}, vars={"api_token": "tok-8f3a9c1d2e4b"}
    )
    assert (ran.code, "is a secret" in ran.err, project.called) == (2, True, [])


def test_a_tool_that_does_not_exist_stops_the_run_before_any_call(project):
    ran = run(project, {"id": "a", "call": "save"}, {"id": "b", "needs": "a", "call": "ehco"})
    assert (ran.code, 'did you mean "echo"' in ran.err, project.called) == (1, True, [])


@pytest.mark.parametrize(
    ("scripted", "message"),
    [
        ("ehco", 'did you mean "echo"'),
        ({"tool": "find", "args": {"cdoe": "{{ tasks.fetch.data }}"}}, 'did you mean "code"'),
        ({"tool": "find", "args": {"id": "{{ row }}"}}, "in a/2"),
        ({"tool": "find", "args": {"id": "seven", "code": "{{ tasks.fetch.data }}"}}, "'seven' is not"),
    ],
)
def test_check_validates_names_and_arguments_and_calls_nothing(project, scripted, message):
    task = {"id": "a", "needs": "fetch", "each": ["1", "two"], "call": scripted}
    ran = project.command("check", job(project, FETCH, task))
    assert (ran.code, message in ran.out + ran.err, project.called) == (1, True, [])


def test_check_passes_a_job_with_no_model_and_asks_for_the_server_of_a_shared_name(project):
    assert project.command("check", job(project, FETCH)).code == 0
    ran = project.command("check", job(project, FETCH, servers={"t": server(), "u": server("u")}))
    assert "t.echo or u.echo" in ran.out + ran.err


def test_a_waiting_call_with_no_prompt_and_no_row_is_listed_with_neither(project):
    assert project.run(tasks=[{"id": "a", "call": {"tool": "save"}}]).code == 3
    listed = project.command("approve").out
    assert "Write:  t.save" in listed and "Row:" not in listed
