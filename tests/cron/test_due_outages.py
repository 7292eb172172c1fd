"""`due` resumes a run that an outage stopped, until the job's next tick."""

import socket
import threading
from datetime import UTC, datetime, timedelta

import pytest

from support.endpoint import Endpoint, Http, call
from support.http_server import Fault, HttpMcpServer
from support.notification_servers import open_webhook
from support.project import wait_until

DOWN = Http(503, "Not now.")
STOPPED = ("interrupted", "outage", "pending")


def daily(project, prompt="{{ period }}", cron="0 6 * * *", **keys):
    usual = {"timezone": "UTC", "period": "day", "servers": {}, "limits": {"outage": "100ms"}}
    project.job({"prompt": prompt}, schedule=cron, **usual | keys)


def statuses(project):
    return [status for (status,) in project.sql("SELECT status FROM runs ORDER BY number")]


def stop_by_outage(project, model, at, tick):
    """Run a tick while the provider is down, and then bring the provider back."""
    model.script(DOWN)
    assert at(tick).code == 3
    model.script("done")
    model.requests.clear()


def endings(project):
    query = "SELECT runs.status, stopped_by, cases.status FROM runs JOIN cases ON run_id = runs.id"
    return project.sql(query)


def test_the_run_is_resumed_until_the_next_tick(project, model, at):
    daily(project)
    at("2026-05-01T05:00")
    stop_by_outage(project, model, at, "2026-05-01T06:00")
    assert at("2026-05-02T05:59").code == 0
    assert (statuses(project), model.prompts) == (["ok"], ["2026-04-30"])


@pytest.fixture
def remote():
    server = HttpMcpServer()
    yield server
    server.stop()


def test_the_run_stops_again_while_the_providers_port_is_closed(project, at):
    with Endpoint() as endpoint, socket.socket() as closed:
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        project.model["base_url"] = endpoint.url
        daily(project)
        at("2026-05-01T05:00")
        stop_by_outage(project, endpoint, at, "2026-05-01T06:00")
        endpoint.shutdown()
        endpoint.server_close()
        closed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        closed.bind(endpoint.server_address)  # so that no other test is given the port
        assert [at(f"2026-05-01T{moment}").code for moment in ("06:01", "06:02")] == [3, 3]
    assert endings(project) == [STOPPED]


@pytest.mark.parametrize(
    ("status", "code", "ending"), [(502, 3, STOPPED), (401, 1, ("failed", "fault", "error"))]
)
def test_a_server_that_still_fails_stops_the_run_again_unless_it_refuses_the_key(
    project, model, at, remote, status, code, ending
):
    daily(project, servers={"t": {"url": remote.url}})
    model.script(lambda _: remote.outage.extend([Fault(502)] * 1000) or call("echo"), "done")
    at("2026-05-01T05:00")
    at("2026-05-01T06:00")
    assert endings(project) == [STOPPED]
    remote.outage[:] = [Fault(status)] * 1000
    assert (at("2026-05-01T06:01").code, endings(project)) == (code, [ending])
    remote.outage.clear()
    at("2026-05-01T06:02")
    assert statuses(project) == ["ok" if ending == STOPPED else "failed"]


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


def test_an_outage_is_notified_and_printed_once_and_then_the_recovery(project, model, at):
    with open_webhook() as hook:
        daily(project, notify={"to": hook.url, "when": "always"})
        at("2026-05-01T05:00")
        model.script(DOWN)
        tries = [at(f"2026-05-01T{moment}") for moment in ("06:00", "06:20", "06:40")]
        model.script("done")
        at("2026-05-01T07:00")
    assert [(ran.code, bool(ran.err)) for ran in tries] == [(3, True), (3, False), (3, False)]
    assert [notice.subject.split()[-1] for notice in hook.received] == ["interrupted", "ok"]


def test_a_tick_that_the_last_attempt_made_late_is_still_run(project, model, time_machine):
    def down_for_a_quarter_of_an_hour(_):
        time_machine.move_to(began + timedelta(minutes=15))
        return DOWN

    daily(project)
    model.script(down_for_a_quarter_of_an_hour)
    for moment in "05-01T05:00", "05-01T06:00", "05-02T05:59":
        time_machine.move_to(began := datetime.fromisoformat(f"2026-{moment}Z"))
        project.command("due", ".")
    model.script("done")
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
