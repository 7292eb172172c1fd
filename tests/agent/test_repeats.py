"""Within a case, the same write is sent once for each prompt; and a write that a person declines."""

import pytest

from support.endpoint import call, results_in
from support.project import server

ALLOW = {"t": server(writes="allow")}
REFUND = call("refund", n=1)
TIMED_OUT = call("refund", then="fail", value="upstream timed out")
TICKETS = {"each": [{"id": "x"}], "once": True}


@pytest.mark.parametrize("more", [{}, {"id": "same"}])
def test_a_duplicate_in_one_reply_is_dropped_and_the_model_is_told(project, model, more):
    model.script([REFUND | more, call("echo"), REFUND | more], "done")
    ran = project.run(servers=ALLOW)
    assert (ran.code, project.called) == (0, ["refund", "echo"])
    assert results_in(model.requests[-1])[2].startswith("Not sent")


def test_the_order_and_spelling_of_arguments_do_not_hide_a_duplicate(project, model):
    model.script([call("refund", amount=5, to="a"), call("refund", to="a", amount=5.0)], "done")
    assert (project.run(servers=ALLOW).code, project.called) == (0, ["refund"])


@pytest.mark.parametrize("task", [None, TICKETS])
@pytest.mark.parametrize("write", [REFUND, TIMED_OUT])
def test_a_repeat_in_a_later_reply_needs_approval(project, model, write, task):
    model.script(write)
    ran = project.run(task, servers={"t": server(writes={"refund": "true"})})
    assert (ran.case["status"], project.called) == ("waiting", ["refund"])
    assert "allow_repeats: [refund]" in ran.case["reason"]


def test_a_person_can_say_that_the_first_attempt_took_effect(project, model):
    model.script(TIMED_OUT, TIMED_OUT, "done")
    project.run(servers=ALLOW)
    assert "--happened" in project.command("approve").out
    assert (project.command("approve", "--happened").code, project.called) == (0, ["refund"])


def test_an_answer_for_unknown_outcomes_settles_no_repeat_along_with_them(project, model):
    model.script(TIMED_OUT, on="1")
    model.script(call("save", then="die_once"), "done", on="2")
    project.run({"each": [1, 2], "prompt": "{{ row }}"}, servers=ALLOW, concurrency=1)
    assert project.command("approve", "--happened", "--json").statuses == {"a/1": "waiting", "a/2": "ok"}


def test_each_prompt_may_make_the_write_again(project, model):
    model.script(REFUND, "done", REFUND, "done")
    assert (project.run({"prompt": ["One.", "Two."]}, servers=ALLOW).code, len(project.called)) == (0, 2)


@pytest.mark.parametrize(
    "keys",
    [
        {"allow_repeats": "ref*"},
        {"repeatable": "refund"},
        {"faults": {"tools": ["refund"], "marks": {"annotations": {"idempotentHint": True}}}},
    ],
)
def test_a_write_that_may_be_repeated_is_sent_each_time(project, model, keys):
    model.script([REFUND, REFUND], REFUND, "done")
    assert (project.run(servers={"t": server(writes="allow", **keys)}).code, len(project.called)) == (0, 3)


def test_a_declined_case_ends_at_once_and_counts_like_a_skipped_one(project, model):
    model.script([REFUND, call("save")], on="Go")
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": "It is {{ tasks.a.status }}."}]
    project.run(tasks=tasks, servers={"t": server(writes=["save"])}, outputs=[{"task": "a", "path": "a.csv"}])
    ran = project.command("approve", "--no", "--json")
    assert (ran.code, ran.statuses, project.called) == (0, {"a": "declined", "b": "ok"}, [])
    assert model.prompts == ["Go.", "It is declined."]
    assert "declined" in project.read("a.csv")
    assert "<skipped" in project.command("export", "--format", "junit").out


def test_once_remembers_a_declined_key(project, model):
    model.script(REFUND)
    project.run(TICKETS)
    project.command("approve", "--no")
    ran = project.run(TICKETS)
    assert (ran.code, "declined" in ran.case["reason"], len(model.requests)) == (0, True, 1)


def test_to_decline_a_second_write_fails_the_case_and_that_stands(project, model):
    model.script(call("save"), REFUND, "done")
    project.run(servers={"t": server(writes=["save"])})
    assert project.command("approve", "--no", "--json").case["status"] == "failed"
    project.job(servers=ALLOW)
    for command in ["resume", "--errors"], ["job.yaml"]:
        assert (project.command(*command).code, project.called) == (1, ["save"])


@pytest.mark.parametrize(("answer", "sent"), [("--yes", 1), ("--no", 0)])
def test_a_decision_clears_the_later_runs_that_waited_for_its_key(project, model, answer, sent):
    model.script(REFUND, "done", on="Go")
    tasks = [{"id": "a", "prompt": "Go.", **TICKETS}, {"id": "b", "needs": "a", "prompt": "Sum up."}]
    runs = [project.run(tasks=tasks).json["run"] for _ in range(3)]
    assert project.command("approve", runs[0], answer).code == 0
    assert [project.command("show", run, "--json").json["status"] for run in runs] == ["ok"] * 3
    assert len(project.called) == sent


def test_a_later_run_that_may_still_write_is_named_and_not_started(project, model):
    model.script(REFUND, "done", on="Go")
    model.script(call("save"), "done", on="Mail")
    tasks = [{"id": "a", "prompt": "Go.", **TICKETS}, {"id": "b", "needs": "a", "prompt": "Mail it."}]
    first, later = (project.run(tasks=tasks, servers={"t": server(writes=["save"])}) for _ in range(2))
    ran = project.command("approve", first.json["run"], "--yes")
    assert (ran.code, project.called, later.json["run"] in ran.err) == (0, ["refund", "save"], True)
