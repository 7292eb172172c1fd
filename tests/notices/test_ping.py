"""`ping`, and that a mistake on the command line alerts nobody."""

from datetime import UTC, datetime

import pytest
import time_machine

from mcprun.errors import JobError
from mcprun.job.load import load_job
from mcprun.job.plan import Overrides
from mcprun.notices import ping
from mcprun.parsing.files import job_id
from mcprun.store.locks import job_lock
from support.endpoint import DRIP, Http, call
from support.notification_servers import closed_port
from support.project import wait_until

UUID = "5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278"
FAILS = {"expect": {"contains": "never said"}}


@pytest.fixture
def url(hook, monkeypatch):
    monkeypatch.setattr(ping, "RETRY_DELAYS", (0, 0))
    return f"http://{hook.host}/{UUID}"


def signals(hook):
    return [path.removeprefix(f"/{UUID}").strip("/") or "success" for path in hook.pings]


def test_a_run_pings_its_start_and_its_ending_with_the_query_and_no_data(project, hook, url):
    for task in {}, FAILS:
        project.run(task, ping=f"{url}?create=1", servers={})
    assert hook.pings == [f"/{UUID}{end}?create=1" for end in ("/start", "", "/start", "/fail")]
    assert hook.posts == []


def test_the_address_is_a_secret(project, model, url):
    project.write(".env", f"PING={url}\n")
    model.script(Http(400, {"error": {"message": f"refused {url} and {UUID}"}}))
    shown = "".join(project.run(None, "--verbose", ping=each, servers={}).out for each in ("${PING}", url))
    stored = [path.read_bytes() for path in project.home.rglob("*") if path.is_file()]
    assert "refused" in shown
    assert not any(UUID.encode() in data for data in [*stored, shown.encode()])


@pytest.mark.parametrize(
    ("status", "reply", "asked", "said"),
    [(503, "", 6, "HTTP 503"), (302, "", 2, "HTTP 302"), (200, "OK (not found)", 2, "not found")],
)
def test_a_failed_ping_is_only_a_note(project, hook, url, status, reply, asked, said):
    hook.status, hook.reply = status, reply
    ran = project.run(ping=url, servers={})
    assert (ran.code, hook.asked) == (0, asked)
    assert [said in note for note in ran.json["notes"]] == [True, True]
    assert ran.report.count("ping was not delivered") >= 2


def test_a_monitor_that_is_down_or_silent_is_given_up(project, hook, url, monkeypatch):
    with closed_port() as port:
        assert "refused" in project.run(ping=f"http://127.0.0.1:{port}/{UUID}", servers={}).json["notes"][0]
    monkeypatch.setattr(ping, "TIMEOUT", 0.02)
    hook.reply, hook.drips = "", True
    ran = project.run(ping=url, servers={})
    assert (ran.code, "no answer" in ran.json["notes"][0]) == (0, True)


def test_a_waiting_run_fails_the_check_until_it_is_approved(project, model, hook, url):
    model.script(call("save"), "Saved.")
    project.run(ping=url)
    project.command("approve", "last", "--yes")
    assert signals(hook) == ["start", "fail", "start", "success"]


def test_an_interrupted_run_fails_the_check(project, model, hook, url):
    model.script(DRIP)
    process = project.start(project.job(ping=url, servers={}))
    wait_until(lambda: model.requests and hook.pings)
    process.terminate()
    project.finish(process)
    assert signals(hook) == ["start", "fail"]


def test_resuming_an_older_run_does_not_speak_for_the_latest(project, model, hook, url):
    older, _ = (project.run(FAILS, ping=url, servers={}).json["run"] for _ in range(2))
    model.script("never said")
    assert project.command("resume", older, "--errors").code == 0
    assert signals(hook) == ["start", "fail"] * 2


def test_a_job_that_no_longer_loads_fails_the_check(project, hook, url):
    assert project.command(project.job({"each": "gone.csv"}, ping=url)).code == 2
    assert signals(hook) == ["fail"]


def test_due_pings_only_when_it_runs_the_job(project, hook, url):
    job = project.job(ping=url, schedule="0 6 * * *", timezone="UTC", servers={})
    for hour in 5, 6, 7:
        with time_machine.travel(datetime(2026, 5, 1, hour, tzinfo=UTC)):
            project.command("due", job)
    assert signals(hook) == ["start", "success"]


@pytest.mark.parametrize(
    "words",
    ["--no-notify", "--task a", "--limit 1", "--period 2026-01..2026-02 --notify", "check", "test"],
)
def test_what_is_no_whole_run_of_the_schedule_pings_nothing(project, hook, url, words):
    job = project.job({"expect": {"contains": "done"}}, ping=url, period="month", servers={})
    assert project.command(*(["run"] if words[0] == "-" else []), *words.split(), job).code == 0
    assert hook.pings == []


def test_a_second_copy_leaves_the_pings_to_the_first(project, hook, url):
    job = project.job(ping=url, servers={})
    project.home.mkdir(exist_ok=True)
    with job_lock(project.home, job_id(job)):
        assert project.command(job, "--json").json["status"] == "skipped"
    assert hook.pings == []


def test_a_ping_is_not_inherited_and_an_empty_one_is_none(project, hook, url):
    project.write("base.yaml", f"ping: {url}\n")
    assert project.run(extends="base.yaml", servers={}).code == 0
    assert project.run(ping="${NO_PING:-}", servers={}).code == 0
    assert hook.pings == []


def test_a_worker_needs_no_address_and_a_submitter_does(project):
    job = project.job(ping="${PING_URL}", servers={})
    assert load_job(job, Overrides(serving=True)).ping is None
    with pytest.raises(JobError, match="PING_URL is not set"):
        load_job(job, Overrides(temporal="127.0.0.1:7233"))


@pytest.mark.parametrize("wrong", [f"hc-ping.com/{UUID}", [f"https://hc-ping.com/{UUID}"], True])
def test_a_wrong_address_is_refused_and_not_quoted(project, wrong):
    ran = project.command("check", project.job(ping=wrong))
    assert (ran.code, "one http or https URL" in ran.err, UUID in ran.err) == (2, True, False)


@pytest.mark.parametrize(
    "words",
    [
        "--var regoin=x",
        "--var region=x --var other=y",
        *(
            f"--var region=x {more}"
            for more in (
                *("--limt 1", "--limit x", "--task b", "--period 2026-13", "--period 2026-01..x"),
                *("--model local:gone.gguf", "--model openai:gpt", "--reuse abc", "--redo b"),
                *("--moved-from gone.yaml", "--temporal a:b:c"),
            )
        ),
    ],
)
def test_a_mistake_on_the_command_line_alerts_nobody(project, hook, url, words, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    job = project.job({"prompt": "{{ vars.region }}"}, notify=hook.url, ping=url, period="month")
    assert project.command(job, *words.split()).code == 2
    assert hook.asked == 0
