"""What a worker refuses, what stays out of the history, and what the submitter says when it cannot go on."""

import socket

import pytest

from support.endpoint import Http, call
from support.project import server, wait_until

KEY, TOKEN, PIN = "sk-live-0123456789", "tok-9876543210-x", "pin-5555-6666"


def test_secrets_are_needed_on_the_worker_alone_and_never_enter_the_history(project, model, cluster):
    model.script(call("env", name="SHOP_TOKEN"), call("env", name="SHOP_PIN"), f"It is {TOKEN}", on="Leak")
    model.script(Http(400, {"error": {"message": f"bad request with {KEY}"}}), on="Refused")
    project.job(
        tasks=[{"id": "a", "prompt": "Leak"}, {"id": "b", "prompt": "Refused"}],
        model=project.model | {"api_key": "${THE_MODELS}"},
        servers={
            "t": server(
                env={"SHOP_TOKEN": "${SHOP_TOKEN}", "SHOP_PIN": "${SHOP_PIN}", "PASSWORD": "written-out-1"}
            )
        },
        secrets=["SHOP_PIN"],
    )
    worker = cluster.worker(apart=True, env={"THE_MODELS": KEY, "SHOP_TOKEN": TOKEN, "SHOP_PIN": PIN})
    ran = cluster.run()
    assert ran.statuses == {"a": "ok", "b": "error"}
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    again = project.finish(project.start("resume", "--errors", "--json"))
    assert "bad request with [redacted]" in again.cases["b"]["reason"]

    wait_until(lambda: len(cluster.temporal.workflows(ran.json["run"])) == 5)
    history = b"".join(map(cluster.temporal.history, cluster.temporal.workflows(ran.json["run"])))
    assert b"It is [redacted]" in history  # so the search would find one
    files = [*cluster.temporal.folder.iterdir(), *project.home.glob("runs.db*")]
    everything = b"".join(
        [history, *(file.read_bytes() for file in files), (ran.err + worker.said()).encode()]
    )
    assert [one for one in (KEY, TOKEN, PIN, "written-out-1") if one.encode() in everything] == []


def test_a_variable_that_is_no_secret_must_be_set_on_the_submitter(project, cluster):
    project.job(servers={"t": server(env={"REGION": "${REGION}"})})
    ran = cluster.run()
    assert ran.code == 2 and "REGION is not set" in ran.err


def test_a_job_that_is_not_the_workers_is_refused_before_anything_runs(project, model, cluster):
    project.job()
    worker = cluster.worker(apart=True)
    other_command = {"command": "touch", "args": [str(project.folder / "touched")]}
    for keys, options, named in [
        ({"servers": {"t": other_command}}, [], "servers.t.args, servers.t.command"),
        ({"servers": {"t": server(writes="allow")}}, [], "servers.t.writes"),
        ({"model": project.model | {"base_url": f"{model.url}/other"}}, [], "model.base_url"),
        ({}, ["--model", "dearer"], "model.name"),
        ({"tasks": [{"id": "a", "prompt": "Stay."}]}, [], "tasks.a.prompt"),
        ({"secrets": ["PIN"]}, [], "secrets.PIN"),
        ({"name": "Other"}, [], 'does not serve the job "Other", only job'),
    ]:
        project.job(**keys)
        ran = cluster.run("job.yaml", *options)
        assert (ran.code, ran.statuses) == (1, {"a": "pending"})
        assert all(part in ran.json["reason"] for part in (f"worker {worker.pid}@", *named.split(", ")))
    assert not model.requests and not (project.folder / "touched").exists()
    project.job()
    assert cluster.run().code == 0


@pytest.mark.parametrize("name", [".env", "{project}/notes.txt"])
def test_a_row_cannot_attach_the_workers_own_files(project, model, cluster, name):
    project.write(".env", "A=1\n")
    project.write("notes.txt", "fine")
    name = name.format(project=project.folder)  # outside the worker's copy of the folder
    project.job({"each": [{"file": name}, {"file": "notes.txt"}], "attach": "{{ row.file }}"})
    cluster.worker(apart=True)
    ran = cluster.run()
    assert ran.statuses == {"a/1": "error", "a/2": "ok"} and len(model.requests) == 1
    assert "hidden or outside the job's folder" in ran.cases["a/1"]["reason"]


def test_with_no_worker_the_submitter_says_that_it_waits(project, cluster):
    project.job()
    submitter = cluster.start()
    wait_until(lambda: "waiting for a free worker on the task queue" in submitter.said())
    cluster.worker()
    assert project.finish(submitter).code == 0


def test_a_run_does_not_wait_for_ever_and_can_be_finished_here(project, cluster):
    project.job()
    ran = cluster.run(env={"MCP_RUN_WORKER_WAIT": "1s"})
    assert (ran.code, ran.statuses) == (1, {"a": "pending"}) and "waited 1s for a free worker" in ran.json[
        "reason"
    ]
    assert project.command("resume", "--temporal", "off").code == 0


def test_the_namespace_comes_from_temporals_own_settings(project, cluster, monkeypatch):
    project.job()
    cluster.worker(env={"TEMPORAL_NAMESPACE": "other"})
    monkeypatch.setenv(
        "TEMPORAL_CONFIG_FILE", str(project.write("t.toml", '[profile.default]\nnamespace = "other"'))
    )
    assert cluster.run().code == 0
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "missing")
    ran = cluster.run()
    assert ran.code == 1 and "Namespace missing is not found" in ran.json["reason"]
    worker = cluster.launch()
    assert worker.wait(60) == 1 and "missing" in worker.said() and "Traceback" not in worker.said()


def test_an_api_key_is_not_sent_without_tls(project, cluster, monkeypatch):
    project.job()
    monkeypatch.setenv("TEMPORAL_API_KEY", KEY)
    ran = cluster.run()
    assert ran.code == 1 and "it does not use TLS" in ran.json["reason"] and KEY not in ran.out + ran.err


def test_a_temporal_that_is_down_fails_the_run_and_the_worker(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for command in "run", "worker":
            ran = project.finish(project.start(command, project.job(), "--temporal", address))
            assert (
                ran.code == 1
                and f"cannot connect to Temporal at {address}: Connection refused;" in ran.out + ran.err
            )


def test_a_worker_whose_server_does_not_start_says_so_and_exits(project, cluster):
    project.job(servers={"t": server(faults={"exit": True})})
    worker = cluster.launch()
    assert worker.wait(60) == 1 and "cannot find my database" in worker.said()


def test_a_fault_on_a_worker_stops_the_run_and_the_worker_recovers(project, model, cluster):
    model.script(Http(401, {"error": {"message": "bad key"}}))
    project.job({"each": [1, 2, 3], "prompt": "{{ row }}"}, concurrency=1)
    cluster.worker()
    ran = cluster.run()
    assert (ran.code, list(ran.statuses.values())) == (1, ["error", "pending", "pending"])
    model.script("done")
    assert cluster.run("resume", "--errors").code == 0


def test_no_stand_in_for_a_secret_reaches_a_prompt(project, cluster):
    project.job({"prompt": "{{ vars.project_key }}"}, vars={"project_key": "${PROJECT}"})
    ran = cluster.run()
    assert ran.code == 2 and "PROJECT is not set" in ran.err


def test_a_secret_that_only_the_submitter_has_stays_out_of_its_database(project, model, cluster):
    model.script(call("echo", value=TOKEN), f"It is {TOKEN}")
    project.job(
        servers={"t": server(env={"OPTIONAL_TOKEN": "${OPTIONAL_TOKEN:-}"})}, secrets=["pin"], vars={"pin": 1}
    )
    cluster.worker(apart=True, env={"OPTIONAL_TOKEN": KEY})
    project.write(".env", f"OWN_TOKEN={TOKEN}\n")
    assert cluster.run().case["answer"] == "It is [redacted]"
    assert TOKEN not in str(project.sql("SELECT * FROM events"))
    ran = cluster.run("job.yaml", "--var", f"pin={PIN}")
    assert ran.code == 2 and "pin is a secret" in ran.err


def test_an_attached_file_must_be_the_same_on_the_worker(project, model, cluster):
    project.write("policy.txt", "Refund up to 500.")
    project.write("../data/1.txt", "A ticket.")
    attach = ["policy.txt", f"{project.folder.parent}/data/{{{{ row }}}}.txt"]
    project.job({"each": [1], "attach": attach})
    cluster.worker(apart=True)
    assert cluster.run().code == 0 and "A ticket." in model.prompts[0]
    project.write("policy.txt", "Refund up to 50.")
    assert "differs from this run's job in attach.policy.txt" in cluster.run().json["reason"]


def test_the_worker_runs_a_key_s_command_and_its_token_never_enters_the_history(project, model, cluster):
    model.script(f"It is {KEY}")
    command = ["printenv", "WORKERS_OWN"]
    project.job(model=project.model | {"api_key": {"command": command}}, servers={})
    cluster.worker(apart=True, env={"WORKERS_OWN": KEY})
    ran = cluster.run()
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert ran.case["answer"] == "It is [redacted]"
    history = b"".join(map(cluster.temporal.history, cluster.temporal.workflows(ran.json["run"])))
    assert KEY.encode() not in history
