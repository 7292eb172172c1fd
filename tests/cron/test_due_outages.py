"""`due` resumes a run that an outage stopped, until the job's next tick."""

import sqlite3
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from support.endpoint import Http
from support.notification_servers import open_webhook
from support.project import wait_until


def daily(project, prompt="{{ period }}", cron="0 6 * * *", **keys):
    project.job({"prompt": prompt}, schedule=cron, timezone="UTC", period="day", servers={}, **keys)


def statuses(project):
    return [status for (status,) in project.sql("SELECT status FROM runs ORDER BY number")]


def stop_by_outage(project, model, at, tick):
    """Stop the run of a tick with its case pending, and store an outage as the cause."""
    model.script(Http(401, "bad key"))
    at(tick)
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("UPDATE runs SET status = 'interrupted', stopped_by = 'outage', exit_code = 3")
        db.execute("""UPDATE runs SET counts = '{"pending": 1}'""")
        db.execute("UPDATE cases SET status = 'pending'")
        db.execute("DELETE FROM events")
    model.script("done")
    model.requests.clear()


@contextmanager
def outage(meanwhile=lambda: None):
    """Each run meets an outage that outlasts `limits.outage`."""
    from mcprun.errors import LongOutageError

    async def start(_):
        meanwhile()
        raise LongOutageError("the provider is down")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mcprun.engine.executor.LocalExecutor.start", start)
        yield


def test_the_run_is_resumed_until_the_next_tick(project, model, at):
    daily(project)
    at("2026-05-01T05:00")
    stop_by_outage(project, model, at, "2026-05-01T06:00")
    assert at("2026-05-02T05:59").code == 0
    assert (statuses(project), model.prompts) == (["ok"], ["2026-04-30"])


def test_the_next_tick_leaves_the_run_to_resume(project, model, at):
    daily(project)
    at("2026-05-01T05:00")
    stop_by_outage(project, model, at, "2026-05-01T06:00")
    at("2026-05-02T06:00")
    at("2026-05-02T06:01")
    assert statuses(project) == ["interrupted", "ok"]
    project.command("resume", project.sql("SELECT id FROM runs ORDER BY number")[0][0])
    assert model.prompts == ["2026-05-01", "2026-04-30"]


def test_a_run_that_a_fault_stopped_is_not_resumed(project, model, at):
    daily(project)
    model.script(Http(401, "bad key"))
    at("2026-05-01T05:00")
    at("2026-05-01T06:00")
    model.requests.clear()
    assert (at("2026-05-01T06:01").code, model.requests) == (0, [])


def test_an_outage_is_notified_and_printed_once_and_then_the_recovery(project, at):
    with open_webhook() as hook:
        daily(project, notify={"to": hook.url, "when": "always"})
        at("2026-05-01T05:00")
        with outage():
            tries = [at(f"2026-05-01T{moment}") for moment in ("06:00", "06:20", "06:40")]
        at("2026-05-01T07:00")
    assert [(ran.code, bool(ran.err)) for ran in tries] == [(3, True), (3, False), (3, False)]
    assert [notice.subject.split()[-1] for notice in hook.received] == ["interrupted", "ok"]


def test_a_tick_that_the_last_attempt_made_late_is_still_run(project, time_machine):
    daily(project)
    for moment in "05-01T05:00", "05-01T06:00", "05-02T05:59":
        time_machine.move_to(f"2026-{moment}Z")
        with outage(lambda: time_machine.shift(15 * 60)):
            project.command("due", ".")
    project.command("due", ".")
    assert statuses(project) == ["interrupted", "ok"]


def test_a_job_that_waits_holds_up_no_other_jobs_tick(project, model, at, start):
    tick = (datetime.now(UTC) - timedelta(hours=1)).replace(second=0, microsecond=0)
    daily(project, "Wait.", f"{tick.minute} {tick.hour} * * *")
    at((tick - timedelta(minutes=1)).isoformat())
    stop_by_outage(project, model, at, tick.isoformat())
    back = threading.Event()
    model.script(lambda _: (back.wait(60), "done")[1], on="Wait.")
    waiting = start("due", ".")
    wait_until(lambda: model.requests)
    other = tick + timedelta(hours=3)
    daily(project, "Other.", f"{other.minute} {other.hour} * * *", file="other.yaml")
    at((other - timedelta(minutes=1)).isoformat())
    at(other.isoformat())
    assert statuses(project) == ["running", "ok"]
    back.set()
    assert (waiting.finish().code, statuses(project)) == (0, ["ok", "ok"])
