"""A cron run waits, and a person with a phone and a keyboard decides from the link in the mail."""

import re
import socket
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.endpoint import call
from support.project import server, wait_until
from support.web_server import WebServer


@pytest.fixture
def page(browser):
    """A page at a phone's width, with no JavaScript. It must end with no complaint on its console."""
    page = browser.new_page(viewport={"width": 375, "height": 800}, java_script_enabled=False)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    yield page
    assert complaints == []


def tab_to(page, target):
    for _ in range(20):
        page.keyboard.press("Tab")
        if target.and_(page.locator(":focus")).count():
            return
    pytest.fail(f"the keyboard does not reach {target}")


@pytest.mark.parametrize(
    ("writes", "button", "sent", "status"),
    [
        ("ask", "Approve", 1, "ok"),
        ("ask", "Decline", 0, "declined"),
        ("allow", "It happened", 1, "ok"),
        ("allow", "It did not: send it", 2, "ok"),
    ],
)
def test_a_write_is_decided_from_its_mail(project, model, mailbox, page, writes, button, sent, status):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    WebServer(project, "--public-url", f"http://localhost:{port}", port=port)
    lost = {"then": "die_once"} if writes == "allow" else {}
    model.script(call("save", text="退款给王芳" + "x" * 200, **lost), "done")
    project.write(".env", f"MAIL='{mailbox.url()}'")
    project.write("out.j2", "finished")
    project.job(
        servers={"t": server(writes=writes)},
        schedule={"cron": "0 0 1 1 *", "catch_up": "last"},
        notify=[{"to": "${MAIL}"}],
        outputs=[{"path": "out.txt", "template": "out.j2"}],
    )
    assert project.finish(project.start("due", "job.yaml")).code == 0
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:  # its tick has now come
        db.execute("UPDATE ticks SET seen_through = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-367 days')")
    assert project.finish(project.start("due", "job.yaml")).code == 3
    (link,) = set(re.findall(r"http://\S+/approve/\S+", mailbox.received[-1].text))

    page.goto(link)
    expect(page.locator(".write > .fields")).to_contain_text("退款给王芳" + "x" * 200)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    tab_to(page, page.get_by_label("Your name"))
    page.keyboard.type("李娜\n")  # Enter in a field decides nothing
    page.keyboard.press("Tab")
    page.keyboard.type("已核对")
    tab_to(page, page.get_by_role("button", name=button))
    assert (project.events("decided"), project.read("out.txt")) == ([], "")
    page.keyboard.press("Enter")
    expect(page.locator(".outcome")).to_contain_text(
        f"The case has ended: {status}. The run has ended: ok.", timeout=60_000
    )

    wait_until(lambda: project.read("out.txt") == "finished")
    (decided,) = project.events("decided")
    assert (decided["by"], decided["note"], len(project.called)) == ("李娜 (link)", "已核对", sent)
    stored = (path.read_bytes() for path in project.home.rglob("*") if path.is_file())
    assert not any(link[-32:].encode() in content for content in stored)
    page.goto(link)
    expect(page.locator(".decision")).to_contain_text("by 李娜 (link)")
    expect(page.get_by_role("button")).to_have_count(0)
