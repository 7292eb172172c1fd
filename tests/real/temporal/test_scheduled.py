"""`schedule`, `due` and `check` with --temporal."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from support.endpoint import DRIP, Http, call
from support.project import server, wait_until

KEY = "sk-live-0123456789"
YEARLY = {"schedule": {"cron": "@yearly", "catch_up": "last"}}


def register(project):
    """Has `due` first see the job long enough ago that a tick has come since."""
    with time_machine.travel(datetime.now(UTC) - timedelta(days=367)):
        assert project.command("due", "job.yaml").code == 0


def test_the_line_runs_a_job_whose_key_and_program_only_the_worker_has(
    project, model, cluster, monkeypatch, tmp_path
):
    program = project.write("../bin/workers-own", f'#!/bin/sh\nexec {server()["command"]} "$@"\n')
    program.chmod(0o755)
    model.script(call("echo"), "done")
    keyed = project.model | {"api_key": "${MODEL_KEY}"}
    project.job(model=keyed, servers={"t": server() | {"command": program.name}}, **YEARLY)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "other")
    cluster.worker(env={"MODEL_KEY": KEY, "PATH": str(program.parent)})
    crontab = project.write("../cron/crontab", "#!/bin/sh\n")  # it lists an empty table
    crontab.chmod(0o755)
    monkeypatch.setenv("PATH", f"{crontab.parent}{os.pathsep}{os.defpath}")
    assert not shutil.which(program.name)
    wait_until(lambda: "1 worker" in project.command("check", "job.yaml", *cluster.option).out)

    scheduled = project.command("schedule", "job.yaml", *cluster.option)
    assert (scheduled.code, model.requests) == (0, []), scheduled.err
    assert "✓ Temporal: 1 worker" in scheduled.err
    register(project)
    line = scheduled.out.splitlines()[0].removeprefix("* * * * * ")
    ran = subprocess.run(["/bin/sh", "-c", line], env={"HOME": str(tmp_path)}, cwd=tmp_path, timeout=60)
    assert (ran.returncode, project.called) == (0, ["echo"])
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("stopped_by", ["outage", "kill"])
def test_due_moves_a_run_that_began_here_to_the_workers(project, model, cluster, stopped_by):
    model.script(Http(503) if stopped_by == "outage" else DRIP)
    project.job(limits={"outage": 1}, **YEARLY)
    register(project)
    first = project.start("due", "job.yaml")
    if stopped_by == "kill":
        wait_until(lambda: model.dripping)
        first.kill()
    first.wait(60)
    model.script("done")
    worker = cluster.worker(apart=True)
    assert (cluster.run("due", "job.yaml").code, "a: ok" in worker.said()) == (0, True)
    assert project.sql("SELECT count(*) FROM runs WHERE status != 'skipped'") == [(1,)]


def test_check_passes_without_a_worker_and_fails_without_the_namespace(project, cluster, monkeypatch):
    project.job()
    checked = project.command("check", "job.yaml", *cluster.option)
    assert (checked.code, "runs will wait for one" in checked.out, project.pids) == (0, True, [])
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "missing")
    checked = project.command("check", "job.yaml", *cluster.option)
    assert (checked.code, "Namespace missing is not found" in checked.out) == (1, True)
