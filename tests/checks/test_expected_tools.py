import pytest

from support.endpoint import call
from support.project import server

ORDERS = {"tools": ["get_order", "cancel_order"]}
GROWING = {"offers": {"tools": {"listChanged": True}}}
FROM_ROWS = {"prompt": "{{ row }}", "expect": {"calls": ["{{ row }}"]}}


@pytest.mark.parametrize(
    "task",
    [
        {"expect": {"calls": ["cancle_order"]}},
        {"expect": {"calls": ["get_order", "cancle_order"]}},
        FROM_ROWS | {"each": ["get_order", "cancle_order"]},
    ],
)
def test_a_misspelt_tool_is_refused_before_any_request_and_no_baseline_is_saved(project, model, task):
    job = project.job(task, servers={"t": server(faults=ORDERS | GROWING)})
    ran = project.command("test", job, "--save-baseline", "saved.json")
    assert 'there is no tool "cancle_order"; did you mean "cancel_order"?' in ran.out + ran.err
    assert ran.code != 0
    assert model.requests == []
    assert project.read("saved.json") == ""


def test_a_misspelt_tool_in_another_tasks_rows_stops_the_run(project, model):
    names = {"id": "names", "call": {"tool": "echo", "args": {"value": "fnid"}}}
    ran = project.run(tasks=[names, FROM_ROWS | {"id": "a", "each": {"from": "[tasks.names.data]"}}])
    assert 'did you mean \\"find\\"?' in ran.out
    assert model.requests == []


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        ({"tgas": 1, "cod": 1}, 'find has no argument "cod"; did you mean "code"?'),
        ({"id": {"$one_of": [1]}}, 'did you mean "$any_of"?'),
        ({"code": {"$regex": "a"}}, '"$regex" is no matcher'),
    ],
)
def test_an_argument_that_the_tool_cannot_take_is_refused(project, model, args, problem):
    ran = project.command(project.job({"expect": {"calls": [{"tool": "find", "args": args}]}}))
    assert problem in ran.out + ran.err
    assert model.requests == []


def test_a_tool_that_the_server_has_lost_since_the_baseline_is_never_green(project, model):
    model.script(call("cancel_order"))
    task = {"choice_only": True, "expect": {"calls": ["cancel_order"]}}
    project.command(
        "test", project.job(task, servers={"t": server(faults=ORDERS)}), "--save-baseline", "b.json"
    )
    job = project.job(task, servers={"t": server(faults={"tools": ["get_order", "void"]})})
    ran = project.command("test", job, "--baseline", "b.json")
    assert 'there is no tool "cancel_order"' in ran.out + ran.err
    assert ran.code != 0


def test_a_variant_that_is_the_baseline_may_lack_a_new_tool(project, model):
    model.script(call("cancel_order"))
    old = {"servers": {"t": server(faults={"tools": ["get_order"]})}}
    task = {"choice_only": True, "expect": {"calls": ["cancel_order"]}}
    job = project.job(task, servers={"t": server(faults=ORDERS)}, variants={"old": old})
    assert project.command("test", job, "--baseline", "old").code == 0


def test_a_tool_that_no_variant_has_is_refused(project, model):
    job = project.job({"expect": {"calls": ["ehco"]}}, variants={"b": {"system": "Be brief."}})
    ran = project.command("test", job, "--baseline", "job")
    assert 'did you mean "echo"?' in ran.out + ran.err
    assert model.requests == []


def test_a_tool_that_a_call_adds_may_be_expected(project, model):
    model.script(call("echo", then="add_tool", name="later"), call("later", then="echo", value=1), "Done.")
    ran = project.run({"expect": {"calls": ["echo", "later"]}}, servers={"t": server(faults=GROWING)})
    assert ran.case["status"] == "ok"
