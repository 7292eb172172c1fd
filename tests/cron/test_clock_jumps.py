"""A clock that jumps ahead and back neither silences the real ticks nor repeats their writes."""

import pytest
import time_machine

from support.endpoint import Http, call
from support.notification_servers import open_webhook
from support.project import server


@pytest.fixture
def hook():
    with open_webhook() as webhook:
        yield webhook


def daily(project, catch_up="none", **keys):
    schedule = {"cron": "0 6 * * *", "catch_up": catch_up}
    usual = {"timezone": "UTC", "period": "day", "servers": {}}
    project.job({"prompt": "{{ period }}"}, schedule=schedule, **usual | keys)


@pytest.mark.parametrize("catch_up", ["none", "last"])
@pytest.mark.parametrize("ahead", ["2026-05-02T09:00", "2026-05-04T06:00", "2036-05-01T06:00"])
def test_the_real_ticks_run_once_the_clock_is_right_again(project, model, at, catch_up, ahead):
    daily(project, catch_up)
    for moment in "2026-05-01T05:00", "2026-05-01T06:00", ahead:
        at(moment)
    model.requests.clear()
    real = ["02T05:40", "02T06:00", "02T06:01", "03T06:00", "04T06:00", "04T06:01", "05T06:00"]
    said = [at(f"2026-05-{moment}") for moment in real]
    assert model.prompts == [f"2026-05-0{day}" for day in (1, 2, 3, 4)]
    assert "the clock has gone back" in said[0].err
    assert [(ran.code, ran.err) for ran in said[1:]] == [(0, "")] * 6


def test_a_tick_that_was_skipped_too_early_runs_though_the_clock_is_back_only_just_in_time(
    project, model, at
):
    daily(project)
    for moment in "05:00", "09:00", "06:02", "06:03":
        at(f"2026-05-02T{moment}")
    assert model.prompts == ["2026-05-01"]


def test_a_real_tick_that_passed_while_the_clock_was_ahead_is_made_up(project, model, at):
    daily(project, "last")
    for moment in "2026-05-02T05:00", "2036-05-01T12:00", "2026-05-02T12:00", "2026-05-02T12:01":
        at(moment)
    assert model.prompts == ["2036-04-30", "2026-05-01"]


def test_a_tick_that_sent_its_writes_early_is_reported_and_not_repeated(project, model, at, hook):
    daily(project, servers={"t": server(writes="allow")}, notify=hook.url)
    model.script(call("save"), "done")
    for moment in "01T12:00", "03T06:00", "01T12:05", "02T06:00", "03T06:00", "03T06:01":
        at(f"2026-05-{moment}")
    assert list(dict.fromkeys(model.prompts)) == ["2026-05-02", "2026-05-01"]
    assert (len(model.requests), project.called) == (4, ["save", "save"])
    ((early,),) = project.sql("SELECT id FROM runs WHERE status = 'ok' AND period = '2026-05-02'")
    assert f"run {early} has sent the writes" in hook.received[-1].text
    assert "--period 2026-05-02 --fresh" in hook.received[-1].text


def test_a_backlog_ends_when_the_clock_is_set_right_under_it(project, model, at):
    daily(project, "all")
    at("2026-05-01T12:00")
    with time_machine.travel("2026-05-09T12:00Z") as clock:
        model.script(lambda _: clock.move_to("2026-05-01T12:01Z") or "done")
        project.command("due", ".")
    assert model.prompts == ["2026-05-01"]


def test_a_clock_that_was_behind_repeats_no_past_tick(project, model, at):
    daily(project, "all")
    for moment in "2026-05-01T05:00", "2026-05-02T06:00", "2026-04-20T12:00", "2026-05-03T06:00":
        at(moment)
    assert model.prompts == ["2026-04-30", "2026-05-01", "2026-05-02"]


def test_a_small_step_back_repeats_nothing_and_raises_no_alarm(project, model, at):
    daily(project)
    said = [at(f"2026-05-01T{moment}").err for moment in ("05:00", "06:00", "05:57", "06:00")]
    assert (said, model.prompts) == ([""] * 4, ["2026-04-30"])


def test_a_mistake_that_was_reported_in_the_future_is_reported_again(project, at):
    project.job(schedule="0 6 * *")
    at("2036-05-01T05:00")
    assert "needs 5" in at("2026-05-01T05:00").err


def test_a_cooldown_that_began_in_the_future_holds_nothing_back_when_that_time_comes(
    project, model, at, hook
):
    project.job(servers={}, notify={"to": hook.url, "cooldown": "6h"})
    for moment, reply in ("03T06:00", Http(400)), ("01T06:00", "done"), ("03T07:00", Http(400)):
        model.script(reply)
        at(f"2026-05-{moment}", "job.yaml")
    assert len(hook.posts) == 2
