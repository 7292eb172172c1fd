"""Each receiver gets the notice of one ending of a run once."""

import signal
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from support.endpoint import Http, call
from support.forked_command import ForkedCommand
from support.notification_servers import open_webhook
from support.project import wait_until


@pytest.fixture
def hooks():
    with open_webhook() as quick, open_webhook() as slow:
        yield quick, slow


def notify(hooks):
    return {"to": [hook.url for hook in hooks], "when": "always"}


def kill_during_notices(project, hooks, *args):
    """Kill the command once one receiver has its notice, while that of the other is under way."""
    quick, slow = hooks

    def delivered():
        try:
            return quick.posts and slow.posts and project.sql("SELECT 1 FROM deliveries")
        except sqlite3.OperationalError:
            return True

    slow.drips = True
    command = ForkedCommand(args, project.folder.parent)
    try:
        wait_until(delivered)
    finally:
        command.finish(signal.SIGKILL)
    slow.drips = False


@pytest.mark.parametrize("reply", ["done", Http(400), call("save")], ids=["ok", "failed", "waiting"])
def test_a_resumed_run_sends_only_the_notice_that_was_under_way(project, model, hooks, reply):
    model.script(reply)
    kill_during_notices(project, hooks, str(project.job(notify=notify(hooks))))
    project.command("resume")
    assert [len(hook.posts) for hook in hooks] == [1, 2]


@pytest.mark.parametrize(("catch_up", "status"), [("last", "ok"), ("none", "interrupted")])
def test_due_resumes_or_closes_the_run_without_a_repeat(project, hooks, catch_up, status):
    tick = datetime.now(UTC) - timedelta(hours=1)
    keys = {"timezone": "UTC", "servers": {}, "notify": notify(hooks)}
    cron = f"{tick.minute} {tick.hour} * * *"
    project.job(schedule={"cron": cron, "catch_up": "last"}, **keys)
    with time_machine.travel(tick - timedelta(hours=1)):
        project.command("due", ".")
    kill_during_notices(project, hooks, "due", ".")
    project.job(schedule={"cron": cron, "catch_up": catch_up}, **keys)
    project.command("due", ".")
    assert project.sql("SELECT status FROM runs") == [(status,)]
    assert [len(hook.posts) for hook in hooks] == [1, 2]


def test_resume_after_a_refused_notice_sends_only_that_one(project, hooks):
    hooks[1].status = 503
    assert project.run(servers={}, notify=notify(hooks)).code == 1
    hooks[1].status = 200
    assert project.command("resume").code == 0
    assert [len(hook.posts) for hook in hooks] == [1, 1]


def test_a_run_that_fails_anew_in_the_same_way_is_notified_again(project, model, hooks):
    model.script(Http(400))
    project.run(servers={}, notify=notify(hooks))
    project.command("resume", "--errors")
    assert [len(hook.posts) for hook in hooks] == [2, 2]


def test_a_run_that_waits_for_a_second_write_is_notified_again(project, model, hooks):
    model.script(call("save", n=1), call("save", n=2), "done")
    project.run(notify=notify(hooks))
    project.command("approve", "last", "--yes")
    assert [notice.subject for notice in hooks[0].received] == ["job: waiting"] * 2
