import pytest

from support.endpoint import call, results_in
from support.project import server

CHOICE = {"id": "a", "prompt": "Go.", "choice_only": True, "expect": {"calls": ["add"]}}


def test_choice_only_halves_the_requests_of_a_suite(project, model):
    model.script(lambda request: "3" if results_in(request) else call("add", a=1, b=2))
    requests = []
    for choice_only in False, True:
        job = project.job(CHOICE | {"each": list(range(20)), "choice_only": choice_only})
        model.requests.clear()
        assert project.command("test", job, "--repeat", "2").code == 0
        requests.append(len(model.requests))
    assert requests == [80, 40]


def test_a_run_does_not_advise_taking_the_other_choices_away(project, model):
    model.script(call("add", a=1, b=2))
    assert "mcp-run optimize" not in project.run(CHOICE | {"each": list(range(10))}).err


def test_a_chosen_write_is_neither_sent_nor_held_for_approval(project, model):
    model.script(call("save", then="x"))
    ran = project.run(CHOICE | {"expect": {"calls": ["save"], "that": "calls[0].args.then == 'x'"}})
    assert ran.statuses == {"a": "ok"}
    assert project.called == []
    assert "choice_only" in ran.err


def test_the_first_reply_decides(project, model):
    replies = {
        "wrong": call("nothing"),
        "invalid": call("add", a="x"),
        "none": "No.",
        "right": call("add", a=1, b=2),
    }
    for prompt, reply in replies.items():
        model.script(reply, call("add", a=1, b=2), on=prompt)
    ran = project.run(CHOICE | {"each": list(replies), "prompt": "{{ row }}"})
    assert list(ran.statuses.values()) == ["failed", "failed", "failed", "ok"]
    assert len(model.requests) == 4


def test_a_scripted_call_is_made_and_is_no_choice_of_the_model(project, model):
    model.script("No.", "No.")
    ran = project.run(CHOICE | {"call": {"tool": "add", "args": {"a": 1, "b": 2}}})
    assert ran.case["reason"] == "calls: expected add; the model called nothing"
    assert len(project.called) == 1


def test_a_choice_is_not_adopted_as_work_done(project, model):
    model.script(lambda request: "Saved." if results_in(request) else call("save", then="x"))
    task, servers = CHOICE | {"expect": {"calls": ["save"]}}, {"t": server(writes="allow")}
    project.run(task, servers=servers)
    assert project.run(task | {"choice_only": False}, "--reuse", "last", servers=servers).code == 0
    assert len(project.called) == 1


@pytest.mark.parametrize(
    ("tasks", "problem"),
    [
        ([CHOICE | {"expect": {}}], "has nothing to check"),
        ([CHOICE | {"expect": {"not_contains": "sorry"}}], '"not_contains" needs the task to be done'),
        ([CHOICE | {"expect": {"that": "not answer"}}], "stops before its answer"),
        ([CHOICE | {"output": {"type": "object"}}], '"output" needs the task to be done'),
        ([CHOICE | {"once": True, "each": [{"id": 1}]}], '"once" needs the task to be done'),
        ([CHOICE | {"prompt": ["One.", "Two."]}], "one prompt"),
        ([CHOICE, {"id": "b", "prompt": "Go.", "needs": "a"}], "its work is never done"),
    ],
)
def test_whatever_takes_a_choice_for_work_done_is_refused(project, tasks, problem):
    ran = project.run(tasks=tasks)
    assert ran.code == 2
    assert problem in ran.err
