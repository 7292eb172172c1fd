import getpass
from datetime import UTC, datetime

import pytest

import mcprun
from support.endpoint import call, results_in
from support.project import is_running, server, wait_until

ROWS = {"each": [1, 2], "prompt": "Refund order {{ row }}."}


def lose_a_write(project, model, **keys):
    model.script(call("save", then="die_once"), lambda request: results_in(request)[0])
    assert project.run(servers={"t": server(writes="allow")}, **keys).code == 3


def test_the_list_has_the_tool_the_arguments_the_prompt_and_the_command(project, model):
    model.script(call("refund", amount=70), "done")
    first = project.run(ROWS)
    run = first.json["run"]
    assert f"mcp-run approve {run}" in first.err and f"mcp-run approve {run}" in first.report
    listed = project.command("approve")
    for part in 't.refund {"amount": 70}', "Refund order 2.", f"mcp-run approve {run} a/2 --yes", "writes: [":
        assert part in listed.out
    waiting = project.command("approve", run, "--json").json["waiting"]
    assert [(one["case"], one["why"], one["args"]) for one in waiting] == [
        (case, "approval", {"amount": 70}) for case in ("a/1", "a/2")
    ]
    assert (listed.code, project.called) == (0, [])


def test_one_is_allowed_the_rest_refused_and_each_decision_says_who_and_when(project, model):
    model.script(call("refund", amount=70), "done")
    project.run(ROWS)
    one = project.command("approve", "last", "a/2", "--yes", "--json")
    assert (one.code, one.statuses) == (3, {"a/1": "waiting", "a/2": "ok"})
    rest = project.command("approve", "--no", "--json")
    assert (rest.code, rest.statuses, project.called) == (0, {"a/1": "declined", "a/2": "ok"}, ["refund"])
    (decided,) = project.events("decided", "a/2")
    assert (decided["answer"], decided["by"].split("@")[0]) == ("yes", getpass.getuser())
    assert abs(datetime.now(UTC) - datetime.fromisoformat(decided["at"])).total_seconds() < 600
    assert f"Declined by {getpass.getuser()}" in rest.report
    assert project.command("approve").err == "Nothing is waiting.\n"


def test_a_yes_is_for_one_call(project, model):
    model.script([call("refund", amount=1), call("refund", amount=2)], call("refund", amount=1), "done")
    project.run()
    assert [(project.command("approve", "--yes").code, len(project.called)) for _ in range(3)] == [
        (3, 1),
        (3, 2),
        (0, 3),
    ]


def test_what_needs_a_waiting_task_runs_after_it_and_the_outputs_are_written(project, model):
    model.script(call("save"), "saved", on="Go")
    tasks = [{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": "{{ tasks.a.answer }}"}]
    project.run(tasks=tasks, outputs=[{"task": "b", "path": "b.csv"}])
    assert project.command("approve", "--yes", "--json").statuses == {"a": "ok", "b": "ok"}
    assert (model.prompts[-1], "done" in project.read("b.csv")) == ("saved", True)


@pytest.mark.parametrize(
    ("keys", "command", "status", "sent"),
    [
        ({"writes": ["save"]}, ["resume"], "ok", 1),
        ({"read_only": ["save"]}, ["resume"], "ok", 1),
        ({}, ["resume", "--errors"], "waiting", 0),
        ({"writes": "deny"}, ["approve", "--yes"], "failed", 0),
        ({"writes": "allow"}, ["approve", "--no"], "declined", 0),
        ({"read_only": ["save"]}, ["approve", "--no"], "declined", 0),
    ],
)
def test_the_rules_on_writes_are_read_again_and_a_no_from_either_side_stands(
    project, model, keys, command, status, sent
):
    model.script(call("save"), "done")
    project.run()
    project.job(servers={"t": server(**keys)})
    assert (project.command(*command, "--json").case["status"], len(project.called)) == (status, sent)


@pytest.mark.parametrize(
    ("answer", "sent", "told"), [("--happened", 1, "took effect"), ("--not-happened", 2, "t did save")]
)
def test_only_a_person_settles_an_unknown_outcome(project, model, answer, sent, told):
    lose_a_write(project, model)
    assert project.command("resume", "--errors").code == 3
    for wrong in ["--yes"], ["last", "a", "--yes"], ["last", "b", answer], ["--happened", "--no"]:
        assert project.command("approve", *wrong).code == 2
    assert len(project.called) == len(model.requests) == 1
    ran = project.command("approve", answer, "--json")
    assert (ran.code, len(project.called), told in ran.case["answer"]) == (0, sent, True)


def test_a_write_that_used_up_the_time_limit_can_still_be_settled(project, model):
    model.script(call("save", then="hang"), "done")
    project.run(servers={"t": server(writes="allow")}, limits={"time": "2s"})
    assert (project.command("approve", "--happened").code, project.called) == (0, ["save"])


@pytest.mark.parametrize("keys", [{"budget": {"tokens": 1}}, {}])
def test_a_write_still_waits_after_a_resume_that_could_not_reach_it(project, model, keys):
    model.script(call("echo"), call("save"), "done")
    servers = {"t": server(faults={"only_once": True})}
    project.run(servers=servers)
    project.job(servers=servers, **keys)
    assert project.command("resume").code in (1, 3)
    assert "needs approval" in project.command("approve").out
    assert "Erased 0" in project.command("prune", "--keep", 0).out


def test_with_several_runs_waiting_a_decision_must_name_one(project, model):
    model.script(call("save"))
    project.run(), project.run(file="other.yaml")
    assert [project.command("approve", *name, "--yes").code for name in ([], [""])] == [2, 2]
    assert project.called == []


@pytest.mark.parametrize(
    "servers",
    [
        {"t": server("staging", writes="allow", read_only="echo")},
        {"t": server(writes="allow", env={"DATABASE": "staging"})},
        {"renamed": server(writes="allow")},
    ],
)
def test_rules_for_another_server_allow_nothing_on_the_one_that_the_run_has(project, model, servers):
    model.script(call("echo"), "done")
    project.run(servers={"t": server(read_only="!echo")})
    project.job(servers=servers)
    ran = project.command("resume")
    assert (ran.code, project.called, "has changed since" in ran.err) == (3, [], True)


def test_a_write_in_progress_is_listed_only_once_its_runner_is_dead(project, model):
    model.script(call("save", then="hang"), "done")
    runner = project.start(job := project.job(servers={"t": server(writes="allow")}))
    wait_until(lambda: project.called)
    assert (project.command("approve").out, project.command("approve", "--not-happened").code) == ("", 3)
    runner.kill()
    wait_until(lambda: not any(map(is_running, project.pids)))
    assert "outcome unknown" in project.command("approve").out
    assert project.command(job, "--json").case["status"] == "waiting"
    assert (project.command("approve", "--happened").code, project.called) == (0, ["save"])


def test_a_run_that_has_sent_nothing_and_only_waits_blocks_no_new_one(project, model):
    model.script(call("save"))
    project.run()
    model.script("done")
    assert project.run().code == 0
    assert "needs approval" in project.command("approve").out


async def test_a_program_can_list_decide_and_resume(project, model):
    model.script(call("refund", amount=70), "done")
    run = await mcprun.run(mcprun.load_job(project.job(ROWS)))
    assert [(one["case"], one["tool"]) for one in run.waiting()] == [("a/1", "refund"), ("a/2", "refund")]
    with pytest.raises(mcprun.JobError, match="answer with --yes or --no"):
        await mcprun.approve(run.id, "happened", "a/1")
    assert (await mcprun.approve(run.id, "yes", "a/1")).counts == {"ok": 1, "waiting": 1}
    project.job(ROWS, servers={"t": server(writes="allow")})
    assert ((await mcprun.resume()).status, len(project.called)) == ("ok", 2)
