"""A case's list of tools changes through its own calls, and in no other way."""

import json
import time

import pytest

from support.endpoint import call, completion
from support.project import server


def offered(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def enable(name, **more):
    return call("raw", then="add_tool", name=name, **more)


def use_if_offered(name):
    return lambda request: call(name) if name in offered(request) else "I have no tool for that."


def test_a_tool_that_a_call_adds_is_offered_to_that_case_alone(project, model):
    model.script(enable("stock"), use_if_offered("stock"), "Done.", on="first")
    model.script(call("echo"), "Done.", on="second")
    result = project.run({"each": ["first", "second"], "prompt": "{{ row }}"}, concurrency=1)
    assert (result.code, project.called) == (0, ["raw", "stock", "echo"])
    assert ["stock" in offered(request) for request in model.requests] == [False, True, True, False, False]
    assert offered(model.requests[1])[-1] == "give_up"


def test_a_case_gets_a_tool_that_another_has_added_already_by_the_same_call(project, model):
    model.script(enable("stock"), "Done.", on="first")
    model.script(call("raw", then="echo"), use_if_offered("stock"), "Done.", on="second")
    project.run({"each": ["first", "second"], "prompt": "{{ row }}"}, concurrency=1)
    assert project.called == ["raw", "raw", "stock"]


def test_a_change_that_is_announced_while_the_model_answers_is_not_missed(project, model):
    def slow_answer(_):
        time.sleep(1)
        return "I have no tool for that."

    model.script(enable("stock", late=0.2), slow_answer, use_if_offered("stock"), "Done.")
    assert (project.run().case["answer"], project.called) == ("Done.", ["raw", "stock"])


@pytest.mark.parametrize(("task", "keys"), [({"tools": ["raw"]}, {}), ({}, {"exclude": ["stock"]})])
def test_an_added_tool_is_offered_only_if_the_job_allows_it(project, model, task, keys):
    model.script(enable("stock"), "Done.")
    assert project.run(task, servers={"t": server(**keys)}).code == 0
    assert offered(model.requests[1]) == offered(model.requests[0])


def test_an_added_write_needs_approval(project, model):
    model.script(enable("order", write=True), use_if_offered("order"), "Done.")
    assert (project.run().case["status"], project.called) == ("waiting", ["raw"])


def test_a_change_of_tools_drops_the_reasoning_that_was_signed_over_them(project, model):
    signed = {"type": "reasoning.text", "format": "anthropic-claude-v1", "text": "Hm.", "signature": "abc"}
    other = {"type": "reasoning.encrypted", "format": "google-gemini-v1", "data": "xyz"}
    calls = [{"id": "c1", **enable("stock")}]
    model.script(completion("tool_calls", tool_calls=calls, reasoning_details=[signed, other]), "Done.")
    assert project.run().code == 0
    assert model.requests[1]["messages"][-2]["reasoning_details"] == [other]


def test_a_resumed_case_goes_on_with_the_list_that_it_had(project, model):
    def publish(**descriptions):
        tools = [
            {"name": name, "description": text, "inputSchema": {"type": "object"}}
            for name, text in descriptions.items()
        ]
        project.write("pages.json", json.dumps({"first": {"result": {"tools": tools}}}))

    model.script(call("refund"), call("void"), "Refunded.")
    publish(refund="Refunds an order.", void="Voids an order.")
    run = project.run(servers={"t": server(faults={"pages": "pages.json"})}).json["run"]
    publish(credit="Credits an account.", refund="Gives the money back.")
    case = project.command("approve", run, "--yes", "--json").case
    assert [request["tools"] for request in model.requests] == [model.requests[0]["tools"]] * 3
    assert (project.called, case["status"]) == (["refund"], "failed")
    assert 'There is no tool "void"' in case["reason"]
