"""Scripted calls, shared files, logs and adoption, with the cases on a worker."""

import json

from support.endpoint import Http, call, prompt_of, results_in
from support.project import server

ALLOW = {"t": server(writes="allow")}


def test_the_same_command_adopts_what_a_worker_has_paid(project, model, cluster):
    model.script(lambda request: "Paid." if results_in(request) else call("refund", to=prompt_of(request)))
    model.script(Http(400), call("refund", to="bob"), "Paid.", on="bob")
    project.job({"each": ["ann", "bob"], "prompt": "{{ row }}"}, servers=ALLOW)
    cluster.worker()
    first, second = cluster.run(), cluster.run()
    assert (first.code, second.code, second.cases["a/1"]["adopted_from"]) == (1, 0, first.json["run"])
    assert [entry["args"]["to"] for entry in project.ledger] == ["ann", "bob"]
    assert cluster.run("job.yaml", "--redo", "a/1").statuses == {"a/1": "waiting", "a/2": "ok"}
    assert (project.command("approve", "--no").code, len(project.ledger)) == (0, 2)


def test_a_worker_makes_scripted_calls_and_each_case_sees_its_own_row(project, model, cluster):
    model.script(lambda request: prompt_of(request).split()[-1].upper())
    project.write("shared/base.yaml", json.dumps({"system": {"file": "style.md"}}))
    project.write("shared/style.md", "Be brief.")
    rows = {"each": {"from": "tasks.fetch.data"}}
    label = {
        "id": "{{ row.id }}",
        "label": "{{ tasks.name.case.answer }}",
        "of": "{{ tasks.fetch.data | length }}",
    }
    tasks = [
        {"id": "fetch", "call": {"tool": "echo", "args": {"value": '[{"id": "x"}, {"id": "y"}]'}}},
        {"id": "name", "needs": "fetch", **rows, "call": "echo", "prompt": "Name {{ row.id }}"},
        {"id": "label", "needs": "name", **rows, "call": {"tool": "save", "args": label}},
    ]
    log = {"task": "label", "path": "log.csv", "append": True, "columns": ["id"]}
    project.job(tasks=tasks, servers=ALLOW, extends="shared/base.yaml", outputs=[log])
    cluster.worker()
    assert cluster.run().code == 0
    saved = sorted(tuple(entry["args"].values()) for entry in project.ledger if entry["tool"] == "save")
    assert (saved, project.read("log.csv").split()[1:]) == ([("x", "X", 2), ("y", "Y", 2)], ["x", "y"])
    assert model.requests[0]["messages"][0]["content"] == "Be brief."


def test_a_batch_model_is_refused(project):
    result = project.run(None, "--temporal", "127.0.0.1:1", model=project.model | {"batch": True})
    assert result.code == 2
    assert "does not work on Temporal" in result.err
