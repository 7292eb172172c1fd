"""What people read: the writes that wait, their link, and a mail's HTML."""

import os
import re
from html import escape

import pytest

from mcprun.store.approval_links import linked_writes
from mcprun.store.serve_settings import update_settings
from support.endpoint import call
from support.notification_servers import PASSWORD

PUBLIC = "https://jobs.example.com/"
LINK = re.compile(rf"{PUBLIC}approve/[\w-]+")
ANSWER = {"when": "ok", "message": "{{ tasks.a.answer }}"}
PAGE = {"template": "page.html.j2", "path": "out/page.html"}


def html_of(mail):
    return mail.get_body(["html"]).get_content()


def rows(count):
    return {
        "prompt": "For {{ row.id }}.",
        "each": [{"id": n, "name": f"顾客{n}"} for n in range(1, count + 1)],
    }


def test_a_waiting_notice_has_each_write_and_row_the_rule_once_and_the_command_last(project, model, mailbox):
    model.script(call("save", text="a*b*c <i>\nRun 1 ok\u202e"), "Saved.")
    ran = project.run(rows(3), notify=mailbox.url())
    text, html = mailbox.received[0].text.replace("\r", ""), html_of(mailbox.mails[0])
    assert 'a/2: t.save\n    text = "a*b*c <i>\\nRun 1 ok\\u202e"\n  row: id: 2, name: 顾客2' in text
    assert text.endswith(f"mcp-run approve {ran.json['run']}")
    assert (text.count("needs approval"), html.count("needs approval")) == (1, 1)
    assert html.count("a*b*c &lt;i&gt;") == 3
    assert "Review and decide" not in text + html


def test_a_waiting_notice_leaves_out_how_to_change_the_job(project, model, mailbox):
    model.script(call("save", text="x"), "Saved.")
    ran = project.run(notify=mailbox.url())
    assert "Waiting: t.save is a write and needs approval" in mailbox.received[0].text.splitlines()
    assert "writes:" not in mailbox.received[0].text + html_of(mailbox.mails[0])
    assert "writes: [save]" in ran.case["reason"]


def test_what_is_left_out_is_counted(project, model, hook):
    model.script(call("save", text="x" * 700), "Saved.")
    project.run(rows(23), notify=hook.url)
    text = hook.received[0].text
    assert text.count("x… (200 more characters)") == 20
    assert "3 more waiting writes are not shown" in text


def test_the_link_opens_those_writes_and_is_stored_and_printed_nowhere(project, model, mailbox, hook):
    update_settings(project.home, public_url=PUBLIC)
    project.write(".env", "OTHER_TOKEN=https://jobs.example.com/approve\n")
    model.script(call("save", text="x"), "Saved.")
    broken = {"to": hook.url, "message": "{{ vars[run.approval_link] }}"}
    own = {"to": mailbox.url(), "subject": "Own", "message": "[Decide]({{ run.approval_link }})"}
    ran = project.run(rows(2), "--verbose", notify=[{"to": mailbox.url()}, own, broken], vars={"a": 1})
    (link,) = {LINK.search(notice.text)[0] for notice in mailbox.received}
    assert all(f'href="{link}"' in html_of(mail) for mail in mailbox.mails)
    code = link.rpartition("/")[2]
    assert sorted(ref.case for ref in linked_writes(project.home, code, "link")) == ["a/1", "a/2"]
    assert "the default notice is used" in ran.json["reason"]
    stored = [path.read_bytes() for path in project.home.rglob("*") if path.is_file()]
    assert not any(code.encode() in data for data in [*stored, (ran.out + ran.err).encode()])


def test_a_chat_with_little_room_gets_fewer_writes_and_still_the_link(project, model, hook, chats):
    update_settings(project.home, public_url=PUBLIC)
    model.script(call("save", text="@all " + "退款" * 60), "Saved.")
    to, hook.reply = chats["wecom"]
    long = {"to": to, "message": "{{ '长' * 3000 }} {{ run.approval_link }}"}
    project.run(rows(9), notify=[{"to": to}, long])
    default, own = sorted((post["text"]["content"] for post in hook.posts), key=lambda text: "长" in text)
    assert max(len(default.encode()), len(own.encode())) <= 2048
    assert f"{9 - default.count('text = ')} more waiting write" in default
    assert "text = @\u200ball" in default
    assert "mcp-run approve" in default
    assert own.endswith(f"长… (the rest is cut)\n{LINK.search(default)[0]}")


def test_templates_get_the_waiting_writes(project, model, hook):
    model.script(call("save", text="x"), "Saved.")
    each = (
        "{% for w in run.waiting %}{{ w.case }} {{ w.tool }} {{ w.args.text }} {{ w.row.name }}{% endfor %}"
    )
    project.run(rows(1), notify={"to": hook.url, "message": each + "{{ run.approval_link }}"})
    assert hook.received[0].text == "a/1 save x 顾客1"


def test_the_summary_within_a_message_is_not_read_as_markdown(project, model, mailbox):
    model.script(call("save", text="a*b*c"), "Saved.")
    project.run(notify={"to": mailbox.url(), "message": "**Look:**\n\n{{ run.summary }}\n\nThanks"})
    assert re.search(r"<strong>Look:</strong>.*a\*b\*c.*Thanks", html_of(mailbox.mails[0]), re.DOTALL)


def test_a_rows_values_stay_text_in_a_message_while_an_answer_is_markdown(project, model, mailbox):
    names = ["a*b*c", "__init__", "x | y", "[pay](https://example.com/)", "&amp;", "`q`", "a\\*b"]
    model.script("**Fine**")
    message = (
        "{% macro bold(text) %}**{{ text }}**{% endmacro %}| name | said | link |\n| - | - | - |\n"
        "{% for one in tasks.a.cases %}| {{ bold(one.row.summary) }} | {{ one.answer | trim }} "
        "| <https://example.com/{{ one.row.id }}> |\n{% endfor %}"
    )
    each = [{"id": f"n_{n}", "summary": name} for n, name in enumerate(names)]
    project.run(
        {"each": each, "prompt": "{{ row.id }}"},
        notify={"to": mailbox.url(), "when": "ok", "message": message},
    )
    html = html_of(mailbox.mails[0])
    assert re.findall(r"<strong><span[^>]*>(.*?)</span>", html) == [escape(name, False) for name in names]
    assert html.count("<strong>Fine</strong>") == html.count('href="https://example.com/n_') == len(names)
    assert "| **a*b*c** | **Fine** |" in mailbox.received[0].text


def test_mail_renders_markdown_and_loads_and_hides_nothing(project, model, mailbox):
    said = (
        "总额**$15,430.45**。\n\n| a | b |\n| - | -: |\n| 1 | 2 |\n\n<script>x</script> "
        "![p](https://example.com/p.png) [Approve](https://example.com/other) [j](javascript:x)"
    )
    model.script(said)
    project.run(notify={"to": mailbox.url(), **ANSWER})
    html = html_of(mailbox.mails[0])
    assert mailbox.received[0].text.splitlines() == said.splitlines()
    assert "<strong>$15,430.45</strong>" in html
    assert re.search(r'<td style="border:[^"]*text-align:right">2<', html)
    assert re.search(r"Approve \(<a [^>]*>https://example.com/other</a>\)", html)
    assert not re.search(r"<script|<img|<style|href=.javascript", html)


def test_a_page_of_your_own_is_the_body_unless_an_earlier_run_left_it(project, model, mailbox):
    project.write("page.html.j2", "<html><body><h1>Sales</h1>{{ tasks.a.answer }}</body></html>")
    keys = {"outputs": [PAGE], "notify": {"to": mailbox.url(), "when": "always", "html": PAGE["path"]}}
    assert project.run(**keys).code == 0
    project.run({"expect": {"contains": "never said"}}, **keys)
    first, second = map(html_of, mailbox.mails)
    assert first.strip() == project.read(PAGE["path"]).strip()
    assert mailbox.received[0].files == {}
    assert "job.yaml" not in mailbox.received[0].text
    assert "Sales" not in second
    assert "this run did not write it" in second


@pytest.mark.parametrize(("age", "code"), [(-600, 3), (600, 1)])
def test_any_other_page_must_be_new_and_never_hides_a_wait(project, model, mailbox, age, code):
    page = project.write("page.html", f"<body class=x>Sales {PASSWORD}")
    os.utime(page, (changed := page.stat().st_mtime - age, changed))
    model.script(call("save", text="x"), "Saved.")
    assert project.run(notify={"to": mailbox.url(), "html": "page.html"}).code == code
    html = html_of(mailbox.mails[0])
    assert "t.save" in html
    assert ("Sales [redacted]" in html, "older than this run" in html) == (age < 0, age > 0)


def test_html_is_refused_where_no_mail_would_show_it(project, hook):
    ran = project.command("check", project.job(notify={"to": hook.url, "html": "page.html"}))
    assert (ran.code, '"html" is the body of a mail' in ran.err) == (2, True)
