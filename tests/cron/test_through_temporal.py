"""The crontab line of `schedule --temporal`. tests/real/temporal has the runs that it starts."""

import pytest

from mcprun.store.database import connect, now
from mcprun.store.decisions import keep_decision
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import open_reader
from mcprun.store.records import KeptDecision
from support.endpoint import call
from support.project import server

OPTION = ("--temporal", "temporal.test:7233")


@pytest.fixture(autouse=True)
def with_the_extra(monkeypatch, unchecked):
    """Nothing here connects, so Temporal's SDK need not be installed."""
    monkeypatch.setattr("mcprun.cluster.find_spec", lambda _: True)


def test_the_line_keeps_the_address_and_temporals_settings_but_no_secret(project, crontab, monkeypatch):
    kept = {"TEMPORAL_NAMESPACE": "shop", "TEMPORAL_TASK_QUEUE": "night", "MCP_RUN_WORKER_WAIT": "2h"}
    secret = ["TEMPORAL_API_KEY", "TEMPORAL_TLS_CLIENT_KEY_DATA", "TEMPORAL_GRPC_META_AUTHORIZATION"]
    for name, value in (kept | dict.fromkeys(secret, "made-up")).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("TEMPORAL_TLS_CLIENT_KEY_PATH", "key.pem")
    job = project.job(schedule="@daily")
    ran = project.command("schedule", job, "--install", *OPTION)
    line = crontab.read_text()
    assert line.endswith(f" due --quiet --temporal temporal.test:7233 {job} # mcp-run\n")
    assert {f"{name}={value}" for name, value in kept.items()} < set(line.split())
    assert f" TEMPORAL_TLS_CLIENT_KEY_PATH={project.folder}/key.pem " in line
    assert "made-up" not in line + ran.out + ran.err
    assert [note.split()[0] for note in ran.err.splitlines() if "temporal.toml" in note] == secret


def test_a_path_has_one_line_with_or_without_temporal(project, crontab, monkeypatch):
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "shop")
    job = project.job(schedule="@daily")
    project.command("schedule", job, "--install")
    plain = crontab.read_text()
    assert "TEMPORAL_" not in plain
    project.command("schedule", job, "--install", *OPTION)
    assert ["--temporal" in line for line in crontab.read_text().splitlines()] == [True]
    project.command("schedule", job, "--install", "--temporal", "off")
    assert crontab.read_text() == plain
    project.command("schedule", job, "--install", *OPTION)
    project.command("schedule", job, "--remove")
    assert crontab.read_text() == ""


@pytest.mark.parametrize("exported", [[], ["DEEPSEEK_API_KEY", "SHOP_TOKEN"]])
def test_cron_need_not_have_the_workers_secrets(project, monkeypatch, exported):
    for name in exported:
        monkeypatch.setenv(name, "tok-0123456789-x")
    servers = {"t": server(env={"SHOP_TOKEN": "${SHOP_TOKEN}"})}
    job = project.job(schedule="@daily", model=project.model | {"name": "deepseek:m"}, servers=servers)
    assert project.command("schedule", job, *OPTION).code == 0
    assert project.command("schedule", job).code == 2


def test_cron_must_have_the_submitters_own_secrets_and_every_plain_variable(project, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "tok-0123456789-x")
    monkeypatch.setenv("REGION", "north")
    servers = {"t": server(env={"SHOP_TOKEN": "${SHOP_TOKEN}", "REGION": "${REGION}"})}
    job = project.job(schedule="@daily", servers=servers, ping="http://127.0.0.1:9/${SHOP_TOKEN:-none}")
    ran = project.command("schedule", job, *OPTION)
    assert ran.code == 2
    assert [f"{name} would not be set" in ran.err for name in ("REGION", "SHOP_TOKEN")] == [True, True]


def test_a_missed_tick_is_skipped_without_the_workers_secrets_and_made_up_through_temporal(project, at):
    servers = {"t": server(env={"SHOP_TOKEN": "${SHOP_TOKEN}"})}
    project.job(schedule="0 6 * * *", timezone="UTC", period="day", servers=servers)
    for moment in "2026-05-01T05:00", "2026-05-01T12:00":
        at(moment, "due", ".", *OPTION)
    ((reason,),) = project.sql("SELECT reason FROM runs WHERE status = 'skipped'")
    assert reason.endswith("--period 2026-04-30 --temporal temporal.test:7233")


def test_a_decided_run_goes_on_where_due_is_told_to_run(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.cluster.find_spec", lambda _: None)  # so that Temporal is refused at once
    model.script(call("refund", amount=70), "done")
    run = project.run(schedule="0 0 29 2 *").json["run"]
    project.command("due", "job.yaml")
    with connect(project.home) as db:
        db.execute("UPDATE plans SET site = ?", (OPTION[1],))
    with open_reader(project.home) as reader:
        refs = [write.ref(run) for write in pending_writes(reader, run)]
    keep_decision(project.home, refs, KeptDecision("yes", "Li Na", now(), None))
    assert (project.command("due", "job.yaml", "--temporal", "off").code, project.called) == (0, ["refund"])
