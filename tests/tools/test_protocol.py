"""The corners of the protocol: cursors, background tasks and structured results."""

import json

import pytest

from support.endpoint import call, results_in
from support.project import server, wait_until

TASKS = {"tasks": {"cancel": {}, "requests": {"tools": {"call": {}}}}}
PICTURE = {"type": "image", "data": "AAAA", "mimeType": "image/png"}


def page(name, cursor=None):
    return {"result": {"tools": [{"name": name, "inputSchema": {}}], "nextCursor": cursor}}


@pytest.mark.parametrize(
    ("pages", "offered"),
    [
        ({"first": page("a", ""), "": page("b")}, ["a", "b"]),
        ({"first": page("a", ""), "": page("a", "")}, ["a"]),
        ({"first": page("a", "2"), "2": page("b", ""), "": page("a", "2")}, ["a", "b"]),
        ({"first": page("a", ""), "": {"error": {"code": -32602, "message": "bad cursor"}}}, ["a"]),
    ],
)
def test_an_empty_cursor_is_followed_and_may_still_mean_the_end(project, model, pages, offered):
    project.write("pages.json", json.dumps(pages))
    assert project.run(servers={"t": server(faults={"pages": "pages.json"})}).code == 0
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == [*offered, "give_up"]


def background(offers):
    marks = {"annotations": {"readOnlyHint": True}, "execution": {"taskSupport": "required"}}
    faults = {"tools": ["echo", "hang"], "marks": marks, "protocol": "2025-11-25", "offers": offers}
    return {"t": server(faults=faults)}


def test_a_background_task_past_its_tool_time_is_cancelled_on_the_server(project, model):
    model.script(call("echo"), call("hang"), "done")
    project.run(servers=background(TASKS), limits={"tool_time": "1s"})
    done, late = results_in(model.requests[-1])
    assert done == "t did echo" and "within its tool_time" in late
    wait_until(lambda: project.read("cancelled.txt") == "hang\n")


def test_a_server_that_declares_no_tasks_is_asked_for_none(project, model):
    model.script(call("echo", value="plain"), "done")
    project.run(servers=background({}))
    assert results_in(model.requests[-1]) == ["plain"]


def test_structured_content_reaches_the_model_once_whatever_the_text_says(project, model):
    def text(*lines):
        return [{"type": "text", "text": line} for line in lines]

    results = {
        'Found 2.\n{"ids": [17, 18]}': {"content": text("Found 2."), "structuredContent": {"ids": [17, 18]}},
        '\n{"ids": []}': {"content": text(""), "structuredContent": {"ids": []}},
        '{"n": 1}': {"structuredContent": {"n": 1}},
        '{"n":2}': {"content": text('{"n":2}'), "structuredContent": {"n": 2}},
        "a\n3.5": {"content": text("a", "3.5"), "structuredContent": {"result": ["a", 3.5]}},
        "[file: image/png, 3 bytes]": {"content": [PICTURE], "structuredContent": {"content": [PICTURE]}},
    }
    model.script([call("raw", reply={"result": result}) for result in results.values()], "done")
    project.run()
    assert results_in(model.requests[1]) == list(results)
