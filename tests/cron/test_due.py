"""`mcp-run due`: each tick once, and never in silence."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from support.endpoint import DRIP, Http, call
from support.forked_command import ForkedCommand
from support.notification_servers import open_webhook
from support.project import server, wait_until

DAILY = {"cron": "0 6 * * *"}
NEW_YORK = "America/New_York"


def job(project, schedule="0 6 * * *", **keys):
    usual = {"timezone": "UTC", "period": "day", "servers": {}}
    return project.job({"prompt": "For {{ period }}."}, schedule=schedule, **usual | keys)


def runs(project):
    """Each run's tick in UTC, from its month to its minute, and its status."""
    rows = project.sql("SELECT tick, status FROM runs ORDER BY number")
    return [(tick and tick[5:16], status) for tick, status in rows]


def test_a_tick_runs_once_and_not_before_its_time(project, model, at):
    job(project)
    for moment in "05-01T06:01", "05-02T05:59", "05-02T06:00", "05-02T06:00", "05-02T06:01", "05-02T23:00":
        ran = at(f"2026-{moment}")
        assert (ran.code, ran.out, ran.err) == (0, "", "")
    assert runs(project) == [("05-02T06:00", "ok")]
    assert model.prompts == ["For 2026-05-01."]


@pytest.mark.parametrize(("moment", "status"), [("06:09:50", "ok"), ("06:10:01", "skipped")])
def test_a_tick_is_on_time_for_ten_minutes(project, at, moment, status):
    job(project)
    at("2026-05-01T05:00")
    at(f"2026-05-01T{moment}")
    assert runs(project) == [("05-01T06:00", status)]


@pytest.mark.parametrize(
    ("catch_up", "back", "statuses"),
    [
        ("none", "12:00", ["skipped", "skipped", "skipped"]),
        ("none", "06:05", ["skipped", "skipped", "ok"]),
        ("last", "12:00", ["skipped", "skipped", "ok"]),
        ("last", "06:05", ["skipped", "skipped", "ok"]),
        ("all", "12:00", ["ok", "ok", "ok"]),
    ],
)
def test_missed_ticks_are_made_up_only_as_asked_each_with_its_period(
    project, model, at, catch_up, back, statuses
):
    job(project, DAILY | {"catch_up": catch_up})
    at("2026-05-01T12:00")
    ran = at(f"2026-05-04T{back}")
    at("2026-05-04T12:01")
    assert runs(project) == [(f"05-0{day}T06:00", status) for day, status in enumerate(statuses, 2)]
    assert model.prompts == [
        f"For 2026-05-0{day}." for day, status in enumerate(statuses, 1) if status == "ok"
    ]
    assert (ran.code, "was not run" in ran.err) == (0, "skipped" in statuses)


@pytest.fixture
def hook():
    with open_webhook() as webhook:
        yield webhook


def test_a_skipped_tick_and_a_job_that_does_not_load_are_notified_unless_that_is_off(project, at, hook):
    job(project, notify=[{"to": hook.url}])
    at("2026-05-01T05:00")
    at("2026-05-01T12:00", "due", ".", "--no-notify")
    at("2026-05-02T12:00")
    job(project, notify=[{"to": hook.url}], limts={})
    at("2026-05-03T06:00")
    skipped, failed = (notice.text for notice in hook.received)
    assert "the tick of 2026-05-02 06:00 UTC was not run" in skipped
    assert f"mcp-run {project.folder}/job.yaml --period 2026-05-01" in skipped
    assert 'unknown key "limts"' in failed
    assert project.sql("SELECT period FROM runs WHERE status = 'skipped'")[-1] == ("2026-05-01",)


def test_a_month_of_missed_minutes_is_one_skipped_run_and_one_notice(project, at, hook):
    job(project, "* * * * *", timezone=NEW_YORK, notify=[{"to": hook.url}])
    at("2026-05-01T00:00:30")
    began = time.monotonic()
    ran = at("2026-06-01T00:00:01")
    assert time.monotonic() - began < 30
    assert runs(project)[0] == ("05-31T23:50", "skipped")
    assert [status for _, status in runs(project)[1:]] == ["ok"] * 10
    assert "44,630 ticks from 2026-04-30 20:01 EDT to 2026-05-31 19:50 EDT" in ran.err
    assert len(hook.received) == 1


def test_a_backlog_waits_for_the_next_due_once_the_model_is_gone(project, model, at):
    job(project, DAILY | {"catch_up": "all"})
    model.script(Http(401, "bad key"))
    at("2026-05-01T12:00")
    assert at("2026-05-04T12:00").code == 1
    model.script("done")
    assert at("2026-05-04T12:01").code == 0
    assert runs(project) == [("05-02T06:00", "failed"), ("05-03T06:00", "ok"), ("05-04T06:00", "ok")]


@pytest.mark.parametrize("change", [{"schedule": "0 5 * * *"}, {"timezone": "Asia/Shanghai"}])
def test_a_changed_schedule_invents_no_past_tick(project, at, change):
    job(project)
    at("2026-05-01T04:00")
    job(project, **change)
    at("2026-05-02T05:01")
    assert runs(project) == []
    at("2026-05-03T05:01")
    assert len(runs(project)) == 1


def test_a_tick_that_both_the_old_schedule_and_the_new_name_is_kept(project, at):
    job(project)
    at("2026-05-01T05:00")
    job(project, "*/5 * * * *")
    at("2026-05-01T06:06")
    at("2026-05-01T06:10")
    assert runs(project) == [("05-01T06:00", "ok"), ("05-01T06:10", "ok")]


@pytest.mark.parametrize(
    ("lose", "words"),
    [
        (lambda project: project.job(), "no longer has a schedule"),
        (lambda project: (project.folder / "job.yaml").rename("job.yaml.txt"), "deleted or renamed"),
    ],
    ids=["schedule", "file"],
)
def test_a_job_that_drops_out_of_its_folder_is_missed_once_and_later_starts_over(project, at, lose, words):
    job(project)
    at("2026-05-01T12:00")
    lose(project)
    said = [at(f"2026-{moment}").err for moment in ("05-01T12:01", "05-02T06:00", "05-03T06:00")]
    assert (said[0], words in said[1], said[2]) == ("", True, "")
    job(project)
    at("2026-05-09T12:00")
    assert runs(project) == [(None, "skipped")]


def test_a_folder_that_is_gone_is_stored_as_a_failure_and_loses_no_tick(project, at):
    folder = job(project, DAILY | {"catch_up": "last"}, file="jobs/a.yaml").parent
    at("2026-05-01T05:00", "due", "jobs")
    away = folder.rename("away")
    assert at("2026-05-01T06:00", "due", "jobs").code == 2
    away.rename(folder)
    at("2026-05-01T12:00", "due", "jobs")
    assert runs(project) == [(None, "failed"), ("05-01T06:00", "ok")]


def test_an_error_is_not_mailed_every_minute(project, at):
    job(project, "0 6 * *")
    first, again = at("2026-05-01T05:00"), at("2026-05-01T05:01")
    assert (first.code, "needs 5" in first.err, again.code, again.err) == (2, True, 2, "")


@pytest.mark.parametrize(
    ("cron", "start", "hours", "ticks"),
    [
        ("0 9 * * *", "03-07T13:00", 26, ["03-07T14:00", "03-08T13:00"]),
        ("30 2 * * *", "03-07T07:00", 48, ["03-07T07:30", "03-08T07:00", "03-09T06:30"]),
        ("30 1 * * *", "03-07T06:00", 48, ["03-07T06:30", "03-08T06:30", "03-09T05:30"]),
        ("0 * * * *", "03-08T05:00", 3, ["03-08T06:00", "03-08T07:00", "03-08T08:00"]),
        ("0 9 * * *", "10-31T12:00", 27, ["10-31T13:00", "11-01T14:00"]),
        ("30 2 * * *", "10-31T06:00", 27, ["10-31T06:30", "11-01T07:30"]),
        ("30 1 * * *", "10-31T05:00", 50, ["10-31T05:30", "11-01T05:30", "11-02T06:30"]),
        ("0 * * * *", "11-01T04:00", 3, ["11-01T05:00", "11-01T06:00", "11-01T07:00"]),
    ],
)
def test_a_clock_change_neither_doubles_nor_loses_a_run(project, at, cron, start, hours, ticks):
    job(project, cron, timezone=NEW_YORK)
    for half in range(2 * hours + 1):
        at((datetime.fromisoformat(f"2026-{start}Z") + half * timedelta(minutes=30)).isoformat())
    assert runs(project) == [(tick, "ok") for tick in ticks]


def test_the_machines_zone_is_the_default_and_shown_times_carry_it(project, model, at, new_york, unchecked):
    project.job(schedule="0 * * * *", servers={})
    for hour in "04", "05", "06":
        at(f"2026-11-01T{hour}:00")
    stored = project.sql("SELECT started_at FROM runs ORDER BY started_at")
    assert [(moment[:16], moment[-1]) for (moment,) in stored] == [
        ("2026-11-01T05:00", "Z"),
        ("2026-11-01T06:00", "Z"),
    ]
    newer, older = (line.split() for line in project.command("runs").out.splitlines())
    assert [(line[2][:5], line[3]) for line in (older, newer)] == [("01:00", "EDT"), ("01:00", "EST")]
    assert "next at 2026-11-01 02:00 EST" in at("2026-11-01T06:30", "schedule", ".").out


def test_a_run_across_a_clock_change_has_its_real_duration(project, model, new_york):
    with time_machine.travel(datetime(2026, 11, 1, 5, 59, tzinfo=UTC).timestamp(), tick=False) as clock:
        model.script(lambda _: clock.shift(120) or "done")
        project.run(servers={})
    stored = project.sql("SELECT started_at, ended_at FROM runs")
    assert stored == [("2026-11-01T05:59:00.000Z", "2026-11-01T06:01:00.000Z")]
    assert re.search(r"2026-11-01 01:59:00 EDT +(\d+ms|\d+\.\ds) ", project.command("runs").out)


def test_a_clock_that_was_once_far_ahead_does_not_silence_the_job(project, at):
    job(project)
    at("2036-05-01T12:00")
    ran = at("2026-05-02T06:00")
    assert (ran.code, "2036-05-01" in ran.err, "clock" in ran.err) == (0, True, True)
    assert runs(project) == [(None, "skipped"), ("05-02T06:00", "ok")]


def test_a_folder_is_searched_for_scheduled_jobs_alone(project, at):
    job(project, file="a.yaml")
    job(project, file="b.YML")
    job(project, file=".hidden.yaml")
    job(project, file="below/c.yaml")
    project.job(file="by_hand.yaml")
    others = {
        "rows.yaml": "- a\n",
        "ci.yml": "schedule: daily\n",
        "chart.yaml": "a: {{ b }}\n",
        "empty.yaml": "",
    }
    for name, text in others.items():
        project.write(name, text)
    at("2026-05-01T05:00")
    ran = at("2026-05-01T06:00", "due", ".", "a.yaml", "--json")
    assert (ran.code, sorted(json.loads(line)["name"] for line in ran.out.splitlines())) == (0, ["a", "b"])


@pytest.mark.parametrize(("name", "words"), [("by_hand.yaml", "has no schedule"), ("gone", "cannot read")])
def test_a_named_file_without_a_schedule_is_an_error_and_stops_no_other(project, at, name, words):
    job(project)
    project.job(file="by_hand.yaml")
    at("2026-05-01T05:00")
    ran = at("2026-05-01T06:00", "due", name, "job.yaml")
    assert (ran.code, words in ran.err, runs(project)) == (2, True, [("05-01T06:00", "ok")])


def test_a_due_job_that_does_not_load_is_a_failed_run_and_stops_no_other(project, at):
    job(project)
    job(project, file="bad.yaml", limts={})
    assert at("2026-05-01T05:00").code == 0
    ran = at("2026-05-01T06:00")
    assert (ran.code, 'did you mean "limits"?' in ran.err, at("2026-05-01T06:01").code) == (2, True, 0)
    assert project.sql("SELECT name, status, exit_code FROM runs ORDER BY 1") == [
        ("bad", "failed", 2),
        ("job", "ok", 0),
    ]


def test_a_backlog_of_a_job_that_does_not_load_is_one_failed_run(project, at):
    job(project, {"cron": "* * * * *", "catch_up": "all"}, limts={})
    at("2026-05-01T05:00")
    ran = at("2026-05-02T05:00")
    assert (ran.code, "1,440 ticks" in ran.err, runs(project)) == (2, True, [("05-02T05:00", "failed")])


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text + "\ttabbed: 1\n",
        lambda text: text.replace("schedule:", "schedul:"),
        lambda text: text.replace("schedule:", "cron:"),
        lambda text: text.replace("0 6 * * *", "0 6 * *"),
        lambda text: text.replace("UTC", "Mars"),
    ],
    ids=["yaml", "key", "other key", "cron", "zone"],
)
def test_a_schedule_that_cannot_be_read_is_stored_once_a_day_and_loses_no_tick(project, at, damage):
    good = job(project, DAILY | {"catch_up": "last"}).read_text()
    at("2026-05-01T05:00")
    project.write("job.yaml", damage(good))
    for moment in "05-01T05:30", "05-01T06:00", "05-02T05:31":
        ran = at(f"2026-{moment}", "due", ".")
        assert (ran.code, ran.err.count("job.yaml:")) == (2, 1)
    project.write("job.yaml", good)
    at("2026-05-02T05:32")
    assert runs(project) == [(None, "failed"), (None, "failed"), ("05-01T06:00", "ok")]


def test_different_jobs_run_concurrently(project, model, at):
    meeting = threading.Barrier(2)
    model.script(lambda _: (meeting.wait(20), "done")[1])
    job(project, file="a.yaml")
    job(project, file="b.yaml")
    at("2026-05-01T05:00")
    assert at("2026-05-01T06:00").code == 0
    assert runs(project) == [("05-01T06:00", "ok")] * 2


def overdue(project, at, catch_up="last", years=1, **keys):
    """A yearly job whose latest ticks, by the real clock, are yet to be run."""
    now = datetime.now(UTC)
    tick = now - timedelta(days=40)
    job(project, {"cron": f"0 0 1 {tick.month} *", "catch_up": catch_up}, **keys)
    at((tick - timedelta(days=365 * (years - 1) + 40)).isoformat())


def test_several_processes_at_once_run_each_tick_once(project, model, at, start):
    overdue(project, at, "all", years=3)
    several = [start("due", ".", "--quiet") for _ in range(4)]
    assert [(ran.code, ran.err) for ran in map(ForkedCommand.finish, several)] == [(0, "")] * 4
    assert [status for _, status in runs(project)] == ["ok"] * 3
    assert model.prompts == sorted(set(model.prompts))


def test_a_tick_waits_while_the_job_is_run_by_hand(project, model, at, start):
    job(project)
    at("2026-05-01T05:00")
    go_on = threading.Event()
    model.script(lambda _: (go_on.wait(30), "done")[1])
    by_hand = start("job.yaml")
    wait_until(lambda: model.requests)
    assert (at("2026-05-01T06:00").code, runs(project)) == (0, [(None, "running")])
    go_on.set()
    by_hand.finish()
    at("2026-05-01T06:01")
    assert runs(project) == [(None, "ok"), ("05-01T06:00", "ok")]


def test_a_run_that_holds_up_later_ticks_is_reported_once_a_day(project, model, at, start, hook):
    overdue(project, at, notify=[{"to": hook.url}])
    model.script(DRIP)
    start("due", ".")
    wait_until(lambda: model.requests)
    tick = datetime.fromisoformat(project.sql("SELECT tick FROM runs")[0][0])
    coming = tick.replace(year=tick.year + 1)
    codes = [at((coming + timedelta(minutes=late)).isoformat()).code for late in (5, 11, 12, 1500)]
    assert codes == [0, 3, 0, 3]
    assert ["holds up the tick" in notice.text for notice in hook.received] == [True, True]


def stopped(project, model, at, start, how, *replies, **keys):
    """The run of an overdue tick, stopped while it waits for the model. Gives the tick."""
    overdue(project, at, servers={"t": server(writes="allow")} if replies else {}, **keys)
    model.script(*replies, DRIP, "done")
    due = start("due", ".")
    wait_until(lambda: len(model.requests) > len(replies) and project.events("returned" if replies else None))
    assert (project.command("due", ".").code, len(model.requests)) == (0, len(replies) + 1)
    due.finish(how)
    return datetime.fromisoformat(project.sql("SELECT tick FROM runs")[0][0])


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(
    ("writes", "catch_up", "minutes", "status"),
    [
        (["save"], "none", 60, "ok"),
        ([], "none", 5, "ok"),
        ([], "last", 60, "ok"),
        ([], "none", 60, "interrupted"),
    ],
)
def test_a_stopped_run_is_resumed_if_it_wrote_is_on_time_or_is_to_be_made_up(
    project, model, at, start, how, writes, catch_up, minutes, status
):
    tick = stopped(project, model, at, start, how, *map(call, writes))
    project.write("job.yaml", project.read("job.yaml").replace("catch_up: last", f"catch_up: {catch_up}"))
    later = (tick + timedelta(minutes=minutes)).isoformat()
    ran = at(later)
    assert (project.sql("SELECT status FROM runs"), project.called) == ([(status,)], writes)
    assert ran.code == (3 if (status, how) == ("interrupted", signal.SIGKILL) else 0)
    again = at(later)
    assert (again.code, again.err) == (0, "")


def test_a_run_that_is_killed_again_and_again_is_given_up(project, model, at, start, hook, monkeypatch):
    stopped(project, model, at, start, signal.SIGKILL, notify=[{"to": hook.url}])
    model.script(DRIP)
    again = start("due", ".")
    wait_until(lambda: len(model.requests) == 2)
    again.finish(signal.SIGKILL)
    monkeypatch.setattr("mcprun.cron.dispatch.MAX_STALLED_RESUMES", 1)
    model.script("done")
    assert (project.command("due", ".").code, len(model.requests)) == (3, 2)
    assert [status for _, status in runs(project)] == ["interrupted"]
    assert ["was killed" in notice.text for notice in hook.received] == [True]


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, 0), (signal.SIGTERM, 2)])
def test_a_run_that_cannot_be_resumed_is_reported_once(project, model, at, start, how, code):
    stopped(project, model, at, start, how)
    project.write("job.yaml", project.read("job.yaml") + "concurrency: many\n")
    ran = project.command("due", ".")
    assert (ran.code, "cannot be resumed" in ran.err, project.command("due", ".").code) == (2, True, code)
    assert [status for _, status in runs(project)] == ["interrupted", "failed"]


def test_a_schedule_that_is_changed_to_the_coming_minute_runs_then(project, at):
    job(project, "0 0 29 2 *")
    project.command("due", ".")
    coming = (datetime.now(UTC) + timedelta(seconds=90)).replace(second=0, microsecond=0)
    job(project, f"{coming.minute} * * * *")
    at((coming + timedelta(seconds=1)).isoformat())
    assert runs(project) == [(coming.isoformat()[5:16], "ok")]


def test_with_nothing_due_it_is_silent_and_imports_nothing_heavy(project):
    for number in range(50):
        project.job(file=f"{number}.yaml", schedule=f"0 0 1 {(datetime.now(UTC).month + 5) % 12 + 1} *")
    heavy = {"pydantic", "jinja2", "mcp", "openai", "asyncio", "rich"}
    at_exit = f"print({heavy} & set(sys.modules))"
    code = f"import sys\ntry: import mcprun.__main__\nfinally: {at_exit}"
    project.command("due", ".")
    ran = subprocess.run([sys.executable, "-c", code, "due", "."], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "set()\n", "")
    assert project.sql("SELECT count(*) FROM ticks") == [(50,)]
