"""Notices, from the command to a real SMTP server and a webhook."""

import json
import logging
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from mcprun.notices import compose
from mcprun.secrets import REDACTED
from support.endpoint import DRIP, Http, call
from support.notification_servers import PASSWORD, TOKEN, closed_port
from support.project import server, wait_until

FAILS = {"expect": {"contains": "never said"}}
KEY = "sk-made-up-4471902"
HOSTILE = (
    '<b>x</b> <!channel> @everyone 请@all <at user_id="all"></at> ![a](http://127.0.0.1/x) bo@example.com'
)
OUTPUT = {"template": "out.j2", "path": "out/sales.txt"}


def test_mail_and_a_webhook_get_the_report_and_no_secret_shows_anywhere(project, model, mailbox, hook):
    project.write(".env", f"MAIL={mailbox.url()}\nSHOP_KEY={KEY}\n")
    secrets = [KEY, PASSWORD, PASSWORD.replace("@", "%40"), TOKEN, hook.url, mailbox.url()]
    model.script(Http(400, {"error": {"message": "refused " + " ".join(secrets)}}))
    job = project.job(name="销售 report", notify=[{"to": ["${MAIL}", hook.url], "attach": "report"}])
    ran = project.finish(project.start(job, "--json", "--verbose"))
    assert ran.code == 1
    seen = [(ran.out + ran.err).encode(), *(f.read_bytes() for f in project.home.rglob("*") if f.is_file())]
    for (notice,) in mailbox.received, hook.received:
        assert notice.subject == "销售 report: failed"
        assert f"Run {ran.json['run']} failed: 1 error" in notice.text
        assert "a error: " in notice.text
        assert f"refused {REDACTED}" in notice.text
        assert f"report: {ran.json['report']}" in notice.text
        assert notice.files == {f"{ran.json['run']}.html": ran.report.encode()}
        seen.append(notice.everything)
    assert [secret for secret in secrets if any(secret.encode() in text for text in seen)] == []


@pytest.mark.parametrize(
    ("when", "sent"),
    [
        (None, ["failed"]),
        ("always", ["ok", "failed"]),
        ("ok", ["ok"]),
        (["waiting", "failed"], ["failed"]),
        ("run.counts.failed > vars.most", ["failed"]),
        ("{{ tasks.a.answer | default('') == 'done' and period.end <= now.date() }}", ["ok"]),
    ],
)
def test_when_chooses_the_runs(project, hook, when, sent):
    keys = {"notify": {"to": hook.url, "when": when}, "vars": {"most": 0}, "period": "day"}
    assert [project.run(task, **keys).code for task in ({}, FAILS)] == [0, 1]
    assert [notice.subject.split()[-1] for notice in hook.received] == sent


def test_no_notify_sends_nothing_and_starts_no_cooldown(project, hook):
    notice = {"to": hook.url, "cooldown": "1h"}
    assert project.run(FAILS, "--no-notify", notify=notice).code == 1
    assert hook.posts == []
    project.run(FAILS, notify=notice)
    assert len(hook.posts) == 1


def test_a_waiting_run_gives_the_command_to_go_on(project, model, hook):
    model.script(call("save"), "Saved.")
    ran = project.run(notify=hook.url)
    assert ran.code == 3
    assert f"mcp-run approve {ran.json['run']}" in hook.received[0].text


def test_an_approved_run_tells_whom_the_job_names_by_then(project, model, mailbox, hook):
    model.script(call("save"), "Saved.")
    project.run(notify=hook.url)
    project.job(notify={"to": mailbox.url(), "when": "ok", "message": "{{ tasks.a.answer }}"})
    assert project.command("approve", "last", "--yes").code == 0
    assert (len(hook.posts), mailbox.received[0].text) == (1, "Saved.")


def test_a_run_that_a_signal_stops_gives_the_command_to_go_on(project, model, hook):
    model.script(DRIP)
    process = project.start(project.job(notify=hook.url), "--json")
    wait_until(lambda: model.requests)
    process.terminate()
    ran = project.finish(process)
    assert (ran.code, hook.received[0].subject) == (3, "job: interrupted")
    assert f"mcp-run resume {ran.json['run']}" in hook.received[0].text


def test_only_the_first_cases_are_listed(project, hook):
    project.run({"each": list(range(8)), **FAILS}, notify=hook.url)
    text = hook.received[0].text
    assert [f"a/{n} failed: " in text for n in range(1, 9)] == [True] * 5 + [False] * 3
    assert "and 3 more" in text


def test_a_run_whose_server_or_model_does_not_start_says_so(project, model, hook):
    project.run(servers={"shop": server(command="no-such-program")}, notify=hook.url)
    model.script(Http(401, {"error": {"message": "the key has lapsed"}}))
    project.run(notify=hook.url)
    no_server, no_model = hook.received
    assert "no-such-program" in no_server.text
    assert "the key has lapsed" in no_model.text


def test_a_job_that_no_longer_loads_says_so(project, hook):
    job = project.job({"each": "gone.csv"}, notify={"to": hook.url, "message": "{{ tasks.a.cases }}"})
    assert project.command(job).code == 2
    assert "gone.csv" in hook.received[0].text


def test_a_mistake_in_one_notice_is_told_by_the_others(project, hook):
    assert project.command(project.job(notify=[{"to": "json://${NOT_SET}"}, {"to": hook.url}])).code == 2
    assert "NOT_SET is not set" in hook.received[0].text


def test_templates_see_the_run_and_its_results_are_not_evaluated(project, model, hook):
    model.script("{{ 6 * 7 }}")
    notice = {
        "to": hook.url,
        "when": "ok",
        "subject": "{{ vars.team }} {{ period }}: {{ run.counts.ok }}/{{ run.counts.error }}",
        "message": "{{ tasks.a.answer }}\n{{ run.summary }}",
    }
    ran = project.run({}, "--period", "2026-03", period="month", vars={"team": "Ops"}, notify=notice)
    assert hook.received[0].subject == "Ops 2026-03: 1/0"
    assert hook.received[0].text.startswith(f"{{{{ 6 * 7 }}}}\nRun {ran.json['run']} ok")


@pytest.mark.parametrize("broken", [{"when": "tasks.a.answer / 2"}, {"message": "{{ tasks.a.answer / 2 }}"}])
def test_a_template_that_fails_gives_way_to_the_default_and_fails_the_command(project, hook, broken):
    ran = project.run(notify={"to": hook.url, "when": "ok", "message": "All is well."} | broken)
    assert ran.code == 1
    assert hook.received[0].text.startswith(f"Run {ran.json['run']} ok: 1 ok")
    for told in ran.err, hook.received[0].text:
        assert "the default notice is used" in told
        assert "job.yaml:" in told


def test_an_undelivered_notice_fails_the_command_and_says_why_while_the_others_go(
    project, mailbox, hook, caplog
):
    hook.status = 500
    with closed_port() as port, caplog.at_level(logging.DEBUG):
        to = [f"json://127.0.0.1:{port}/short", hook.url, mailbox.url("wrong-password"), mailbox.url()]
        ran = project.run({}, "--quiet", notify={"to": to, "when": "always"})
    assert (ran.code, ran.case["status"], len(mailbox.mails)) == (1, "ok", 1)
    refused, broken, denied = ran.err.split("was not delivered")[1:]
    assert "Connection refused" in refused
    assert "500" in broken
    assert "535" in denied
    assert [secret for secret in ("/short", TOKEN, "wrong-password") if secret in ran.err] == []
    assert TOKEN not in caplog.text


def test_those_who_hear_of_failures_hear_of_an_undelivered_notice(project, mailbox, hook):
    ran = project.run(notify=[{"to": hook.url}, {"to": mailbox.url("wrong-password"), "when": "ok"}])
    (notice,) = hook.received
    assert (ran.code, notice.subject, "was not delivered" in notice.text) == (1, "job: failed", True)
    assert b"wrong-password" not in notice.everything


def test_an_address_that_stands_as_a_key_is_not_quoted(project, hook):
    ran = project.run(notify=[{hook.url: None, "when": "ok"}])
    assert (ran.code, "unknown key" in ran.err, TOKEN in ran.err) == (2, True, False)


def test_a_redirect_or_an_optional_address_does_not_hide_a_loss(project, hook):
    hook.status = 302
    ran = project.run(notify={"to": f"{hook.url}?optional=yes", "when": "ok"})
    assert ran.code == 1
    assert "302" in ran.err


def test_an_address_can_ask_for_retries(project, hook):
    hook.status = 503
    project.run(FAILS, notify={"to": f"{hook.url}?retry=2&wait=0", "attach": []})
    assert hook.asked == 3


def test_one_unknown_recipient_does_not_make_the_others_get_it_twice(project, mailbox):
    ran = project.run(notify={"to": mailbox.url(to="nobody@example.com,ops@example.com"), "when": "ok"})
    assert (ran.code, mailbox.recipients) == (1, ["ops@example.com"])
    assert "no such user" in ran.err


@pytest.mark.parametrize(
    ("chat", "reply"), [("dingtalk", '{"errcode": 310000}'), ("feishu", '{"code": 310000}')]
)
def test_a_refusal_within_a_200_is_not_a_delivery(project, hook, chats, chat, reply):
    hook.reply = reply
    ran = project.run(notify={"to": chats[chat][0], "when": "ok"})
    assert ran.code == 1
    assert "310000" in ran.err


def test_a_receiver_that_never_finishes_does_not_hold_the_process(project, mailbox, hook):
    hook.drips = True
    job = project.job(notify={"to": [hook.url, mailbox.url()], "when": "ok"})
    program = "import mcprun.notices.send as n, mcprun.cli as c; n.DEADLINE = 3; c.main()"
    command = [sys.executable, "-c", program, job, "--quiet"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=45)
    assert (ran.returncode, len(mailbox.mails)) == (1, 1)
    assert "the JSON notice was not delivered: no answer in 3s" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_a_notice_goes_when_the_store_is_unusable(project, hook):
    project.home.mkdir()
    (project.home / "runs.db").write_text("This is no database.")
    assert project.run(notify={"to": hook.url, "cooldown": "1h"}).code == 1
    (notice,) = hook.received
    assert "runs.db: file is not a database" in notice.text


def test_cooldown_holds_back_the_same_status_until_it_has_passed(project, model, hook):
    def sent_after(minutes, task=FAILS, **keys):
        before = len(hook.posts)
        with time_machine.travel(datetime.now(UTC) + timedelta(minutes=minutes)):
            project.run(task, notify={"to": hook.url, "cooldown": "1h"}, **keys)
        return len(hook.posts) - before

    assert [sent_after(0), sent_after(50), sent_after(50, file="other.yaml")] == [1, 0, 1]
    model.script(call("save"), on="Save")
    assert [sent_after(51, {"prompt": "Save."}), sent_after(52), sent_after(65)] == [1, 0, 1]
    assert sent_after(-600) == 1  # a clock that was set back must not silence it


def test_a_failure_after_a_notice_of_recovery_is_not_held_back(project, hook):
    for task in FAILS, {}, {}, FAILS, FAILS, {}:
        project.run(task, notify={"to": hook.url, "when": "always", "cooldown": "1h"})
    assert [notice.subject.split()[-1] for notice in hook.received] == ["failed", "ok", "failed", "ok"]


def test_cooldown_starts_for_each_receiver_when_it_has_the_notice(project, mailbox, hook):
    notice = {"to": [hook.url, mailbox.url()], "when": "ok", "cooldown": "1h"}
    hook.status = 503
    assert project.run(notify=notice).code == 1
    hook.status = 200
    assert [project.run(notify=notice).code for _ in range(2)] == [0, 0]
    assert (len(hook.posts), len(mailbox.mails)) == (1, 1)


def test_outputs_and_named_files_are_attached_without_their_secrets(project, hook):
    project.write(".env", f"SHOP_KEY={KEY}\n")
    project.write("out.j2", "{{ tasks.a.answer }}")
    project.write("日志 #1?.txt", f"key {KEY}\r\n")
    project.write("logo.png", b"\x89PNG\xff")
    attach = ["outputs", "out/sales.txt", "{{ vars.log }} #1?.txt", "logo.png"]
    notice = {"to": hook.url, "when": "ok", "attach": attach}
    assert project.run(outputs=[OUTPUT], vars={"log": "日志"}, notify=notice).code == 0
    assert hook.received[0].files == {
        "sales.txt": b"done",
        "日志 #1?.txt": f"key {REDACTED}\r\n".encode(),
        "logo.png": b"\x89PNG\xff",
    }


def test_an_earlier_runs_file_is_never_passed_off_as_this_runs(project, hook):
    project.write("out.j2", "{{ tasks.a.answer }}")
    os.utime(project.write("chart.txt", "old"), (0, 0))
    notice = {"to": hook.url, "when": "always", "attach": ["outputs", "out/sales.txt", "chart.txt"]}
    for task, *options in [{}], [FAILS], [{}, "--task", "a"]:
        project.run(task, *options, outputs=[OUTPUT], notify=notice)
    first, *later = hook.received
    assert list(first.files) == ["sales.txt", "chart.txt"]
    assert [list(notice.files) for notice in later] == [["chart.txt"]] * 2
    assert "sales.txt is not attached: this run did not write it" in later[0].text
    assert "chart.txt is older than this run" in first.text


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "there is no such file"),
        (b"x" * 1001, "MB of files at most"),
        (b"\xff" + KEY.encode(), "it holds a secret"),
        (KEY.encode("utf-16"), "it holds a secret"),
    ],
    ids=["missing", "large", "binary", "utf-16"],
)
def test_a_file_that_cannot_go_is_named_and_the_text_still_goes(project, hook, monkeypatch, content, reason):
    monkeypatch.setattr(compose, "MAX_BYTES", 1000)
    project.write(".env", f"SHOP_KEY={KEY}\n")
    if content:
        project.write("data.bin", content)
    ran = project.run(notify={"to": hook.url, "when": "ok", "attach": "data.bin"})
    assert (ran.code, hook.received[0].files) == (1, {})
    assert reason in ran.err
    assert reason in hook.received[0].text


@pytest.mark.parametrize(("attach", "code"), [(None, 0), ("report", 1)])
def test_a_receiver_that_refuses_the_files_gets_the_text(project, mailbox, hook, attach, code):
    hook.largest = mailbox.largest = 2500
    ran = project.run(notify={"to": [hook.url, mailbox.url()], "when": "ok", "attach": attach})
    assert ran.code == code
    (mail,), (post,) = mailbox.received, hook.received
    assert mail.files == post.files == {}
    assert "no file is attached" in mail.text
    assert ("no file is attached" in post.text) == bool(attach)


def test_the_report_does_not_go_unasked_with_a_message_of_your_own(project, mailbox):
    project.run(notify={"to": mailbox.url(), "when": "ok", "message": "All is well."})
    assert [notice.files for notice in mailbox.received] == [{}]


def test_the_report_goes_to_a_chat_or_a_webhook_only_if_asked_for(project, hook):
    chat = f"{hook.url}?:message=text"
    notices = [{"to": to, **attach} for to in (chat, hook.url) for attach in ({}, {"attach": "report"})]
    for notice in notices:
        project.run(FAILS, notify=notice)
    assert [len(post["attachments"]) for post in hook.posts] == [0, 1, 0, 1]


@pytest.mark.parametrize("options", ["", "&format=html", "&format=text"])
def test_a_models_text_stays_text_in_mail(project, model, mailbox, options):
    model.script(f"Hi\r\nBcc: eve@example.com\r\n\r\n.\r\n\x1b[2J{HOSTILE}")
    said = "{{ tasks.a.answer }}"
    project.run(notify={"to": mailbox.url() + options, "when": "ok", "subject": said, "message": said})
    (mail,), (notice,) = mailbox.mails, mailbox.received
    assert (mailbox.recipients, mail["Bcc"]) == (["ops@example.com"], None)
    assert notice.subject.startswith("Hi Bcc: eve@example.com")
    assert HOSTILE in notice.text.replace("\xa0", " ")
    assert "\x1b" not in notice.subject + notice.text
    html = mail.get_body(["html"])
    assert html is None if "text" in options else "&lt;b&gt;x" in html.get_content()


@pytest.mark.parametrize("chat", ["dingtalk", "feishu", "slack", "wecom", "mattermost", "renamed webhook"])
def test_a_models_text_pings_nobody_in_a_chat(project, model, hook, chats, chat):
    model.script(HOSTILE)
    (to, hook.reply), said = chats[chat], "{{ tasks.a.answer }}"
    notice = {"to": to, "when": "ok", "subject": said, "message": said, "attach": "report"}
    assert project.run(notify=notice).code == 0
    (post,) = hook.posts
    sent = json.dumps(post, ensure_ascii=False)
    assert "bo@example.com" in sent
    assert [
        markup for markup in ("<b>", "<!channel", "@everyone", "@all", "<at", "](") if markup in sent
    ] == []


def test_a_long_message_is_cut_to_what_the_chat_takes(project, model, hook, chats):
    model.script("word " * 10_000)
    to, hook.reply = chats["dingtalk"]
    assert project.run(notify={"to": to, "when": "ok", "message": "{{ tasks.a.answer }}"}).code == 0
    (post,) = hook.posts
    assert 19_000 < len(post["text"]["content"]) <= 20_000
