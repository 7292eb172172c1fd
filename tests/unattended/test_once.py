import pytest

from support.endpoint import DRIP, Http, call, results_in
from support.project import server, wait_until

ALLOW = {"t": server(writes="allow")}


def tickets(*ids, **keys):
    return {"each": [{"id": id} for id in ids], "once": True, "prompt": "Answer {{ row.id }}.", **keys}


def test_a_key_that_is_done_is_skipped_with_its_answer_even_after_prune(project, model):
    model.script(call("save"), '{"said": "hello"}', on="Answer")

    def run(*ids):
        tasks = [
            {"id": "a", **tickets(*ids, output={"type": "object"})},
            {
                "id": "b",
                "needs": "a",
                "prompt": "{{ tasks.a.cases | map(attribute='output.said') | join(' ') }}",
            },
        ]
        return project.run(
            None, "--fresh", tasks=tasks, servers=ALLOW, outputs=[{"task": "a", "path": "a.csv"}]
        )

    first = run("x").json["run"]
    project.command("prune", "--keep", 0)
    ran = run("y", "x")
    assert (ran.code, ran.statuses) == (0, {"a/y": "ok", "a/x": "skipped", "b": "ok"})
    assert (ran.cases["a/x"]["answer"], first in ran.cases["a/x"]["reason"]) == ('{"said": "hello"}', True)
    assert (project.called, model.prompts[-1]) == (["save"] * 2, "hello hello")
    assert project.read("a.csv").count("hello") == 4


def test_a_carried_figure_has_a_source_only_if_it_had_one(project, model):
    model.script(call("echo", value=41), "41 and 99", on="Answer")
    model.script("41 and 99", on="Sum")
    summary = {
        "id": "b",
        "needs": "a",
        "prompt": "Sum: {{ tasks.a.cases[0].answer }}",
        "expect": {"grounded": True},
    }
    first, second = (project.run(tasks=[{"id": "a", **tickets("x")}, summary]) for _ in range(2))
    assert second.statuses == {"a/x": "skipped", "b": "failed"}
    assert (
        second.cases["b"]["reason"] == first.cases["b"]["reason"] and "41" not in first.cases["b"]["reason"]
    )


def test_a_key_that_failed_without_writing_is_tried_again(project, model):
    model.script(call("echo"), Http(400), "done")
    assert [project.run(tickets("x")).case["status"] for _ in range(3)] == ["error", "ok", "skipped"]


@pytest.mark.parametrize(
    ("answer", "status", "sent"), [("--happened", "skipped", 1), ("--not-happened", "ok", 2)]
)
def test_a_key_that_wrote_and_did_not_end_ok_waits_for_a_person(project, model, answer, status, sent):
    model.script(call("save"), Http(400), call("save"), "done")
    first, *later = (project.run(tickets("x"), servers=ALLOW) for _ in range(3))
    assert [(ran.code, first.json["run"] in ran.case["reason"]) for ran in later] == [(3, True)] * 2
    assert project.command("approve").out.count("Decide:") == 1
    assert project.command("approve", answer, "--json").case["status"] == status
    assert project.command("approve").out == ""
    assert project.command("show", later[0].json["run"], "--json").case["status"] == "skipped"
    assert project.command("resume", first.json["run"], "--errors", "--json").case["status"] == "skipped"
    assert (project.run(tickets("x"), servers=ALLOW).case["status"], len(project.called)) == ("skipped", sent)


def test_a_key_that_is_declared_done_is_not_passed_on_without_its_output(project, model):
    model.script(call("save"), Http(400), on="Answer")
    tasks = [
        {"id": "a", **tickets("x", output={"type": "object"})},
        {
            "id": "b",
            "needs": "a",
            "prompt": "{% for c in tasks.a.cases %}{{ c.output.said }}{% endfor %}Sum.",
        },
    ]
    assert [project.run(tasks=tasks, servers=ALLOW).code for _ in range(2)] == [1, 3]
    assert project.command("approve", "--happened", "--json").statuses == {"a/x": "skipped", "b": "ok"}


def test_a_key_that_waits_in_one_run_is_decided_there(project, model):
    model.script(call("save"), "done")
    first, second = (project.run(tickets("x")).json for _ in range(2))
    assert f"mcp-run approve {first['run']}" in second["cases"][0]["reason"]
    assert project.command("approve", second["run"], "--yes").code == 2
    assert "--happened" not in project.command("approve").out
    assert project.command("approve", first["run"], "--yes").code == 0
    assert (project.command("resume", second["run"], "--json").case["status"], project.called) == (
        "skipped",
        ["save"],
    )


def test_to_free_a_key_is_no_consent_to_write(project, model):
    model.script(call("save") | {"id": "same"})
    project.run(tickets("x"))
    project.run(tickets("x"))
    assert (project.command("approve", "last", "--not-happened").code, project.called) == (3, [])


def test_a_kill_after_the_write_leaves_the_key_taken(project, model):
    model.script(call("save"), DRIP, call("save"))
    runner = project.start(job := project.job(tickets("x"), servers=ALLOW))
    wait_until(lambda: model.dripping)
    runner.kill()
    runner.wait()
    assert (project.command(job, "--fresh", "--json").case["status"], project.called) == ("waiting", ["save"])


@pytest.mark.parametrize(("task", "fix"), [({"each": [{"n": 1}]}, 'add an "id" column'), ({}, 'add "each"')])
def test_once_needs_keys_that_last(project, task, fix):
    ran = project.run({"once": True, **task})
    assert (ran.code, fix in ran.err) == (2, True)


@pytest.mark.parametrize(("options", "writes"), [(["--moved-from", "job.yaml"], 1), (["--fresh"], 2)])
def test_a_job_that_was_moved_does_not_do_its_keys_again_unasked(project, model, options, writes):
    model.script(lambda request: "done" if results_in(request) else call("save"))
    project.run(tickets("x"), servers=ALLOW)
    (project.folder / "job.yaml").rename("moved.yaml")
    ran = project.command("moved.yaml")
    assert (ran.code, project.called) == (
        2,
        ["save"],
    ) and f"--moved-from {project.folder}/job.yaml" in ran.err
    assert project.command("moved.yaml", "--moved-from", "other.yaml").code == 2
    assert project.command("moved.yaml", *options).code == 0
    assert (project.command("moved.yaml").code, len(project.called)) == (0, writes)


def test_a_renamed_task_and_a_switched_link_are_noticed_and_the_answer_is_kept(project, model):
    project.job(tickets("x"), file="r1/job.yaml")
    project.job(tickets("x"), file="r2/job.yaml")
    (link := project.folder / "current").symlink_to("r1")
    assert project.command("current/job.yaml").code == 0
    link.unlink()
    link.symlink_to("r2")
    assert project.command("current/job.yaml").code == 2
    assert project.command("current/job.yaml", "--moved-from", "r1/job.yaml").code == 0
    assert len(model.requests) == 1
    project.job(tickets("x", id="b", when="false"), file="r2/job.yaml")
    assert "put its id back" in project.command("current/job.yaml").err
    assert [project.command("current/job.yaml", *options).code for options in (["--fresh"], [])] == [0, 0]
