"""The tutorial and the slower recipes work, from their pages' own files and commands."""

import re
import shlex
import sqlite3
from contextlib import closing

from support.crontab import install_crontab
from support.endpoint import call, prompt_of, results_in
from support.inbox import decide
from support.manual import blocks_of, follow
from support.notification_servers import open_mailbox
from support.project import wait_until
from support.web_server import WebServer

TUTORIAL = blocks_of("tutorial.md")


def look_up_the_total(request):
    prompt = prompt_of(request)
    order = re.search(r"total of order (\d+)", prompt)
    if not order:
        return "Ready."
    if total := re.search(r'"total": ?([\d.]+)', "".join([prompt, *results_in(request)])):
        return f"The total for order {order[1]} is ${total[1]}."
    return call("get_order", order_id=int(order[1]))


def test_the_tutorial_leads_from_a_server_to_a_cheaper_job_in_the_crontab(
    project, model, tmp_path, monkeypatch
):
    crontab = install_crontab(tmp_path, monkeypatch)
    model.script(look_up_the_total)
    *steps, remove = TUTORIAL
    follow(project, steps)
    assert "1004,Zoë,The total for order 1004 is $148.95." in project.read("totals.csv")
    assert str(project.folder / "job.yaml") in crontab.read_text()

    model.requests.clear()
    assert project.command("job.yaml").code == 0
    assert len(model.requests) == 8

    follow(project, [remove])
    assert "job.yaml" not in crontab.read_text()


def test_an_invented_total_fails_its_case_and_leaves_the_output(project, model):
    model.script(look_up_the_total)
    model.script(call("get_order", order_id=1003), "It is $112.50.", on="order 1003")
    follow(project, [block for block in TUTORIAL if block[1] not in ("sh", "text")])
    project.write("totals.csv", "yesterday's")
    ran = project.command("job.yaml", "--json")
    assert ran.code == 1
    assert [case for case, status in ran.statuses.items() if status != "ok"] == ["total/1003"]
    assert project.read("totals.csv") == "yesterday's"


def refund_what_is_asked(request):
    order, amount = re.search(r"order (\d+).*\$(\d+)", prompt_of(request)).groups()
    return "Refunded." if results_in(request) else call("refund", order_id=int(order), amount=int(amount))


def refunds():
    with closing(sqlite3.connect("desk.db")) as db:
        return db.execute("SELECT order_id, cents FROM ledger ORDER BY id").fetchall()


def test_the_triage_sends_the_large_refund_once_the_mails_link_approves_it(project, model):
    *files, (_, _, serve), run = blocks_of("recipes.md", "Triage with approvals")
    model.script(refund_what_is_asked)
    follow(project, files)
    web = WebServer(project, *shlex.split(serve.removeprefix("mcp-run serve")))
    with open_mailbox() as mailbox:
        project.write(".env", f"MAIL_URL={mailbox.url()}\n")
        follow(project, [run])
        assert refunds() == [(1003, 1800)]
        (mail,) = mailbox.received
        decide(web.stranger, re.search(r"http://127.0.0.1:8750/(approve/\S+)", mail.text)[1], "yes")
        wait_until(lambda: project.sql("SELECT status FROM runs") == [("ok",)])
    assert refunds() == [(1003, 1800), (1004, 11900)]


def choose_a_tool(request):
    can_cancel = "Cancel an order" in str(request["tools"])
    return call(
        "cancel_order" if can_cancel and "Cancel" in prompt_of(request) else "get_order", order_id=1001
    )


def test_the_pull_request_check_passes_until_a_description_is_spoiled(project, model):
    recipe = blocks_of("recipes.md", "A pull-request check")
    model.script(choose_a_tool)
    assert "Nothing that the baseline depends on has changed" in follow(project, recipe)

    spoiled = "[desk.db], describe: {cancel_order: Does things.}"
    project.write("job.yaml", project.read("job.yaml").replace("[desk.db]", spoiled))
    _, *check = shlex.split(recipe[-1][2].splitlines()[-1], comments=True)
    ran = project.command(*check)
    assert ran.code == 1
    assert "Does things." in ran.out
