"""`tools`, `call` and `chat`."""

import signal
import subprocess
from pathlib import Path

import pytest

from support import sdk_server
from support.endpoint import Http, call, results_in
from support.project import is_running, server, wait_until


def test_tools_lists_a_scripts_tools_resources_and_prompts(project):
    ran = project.command("tools", sdk_server.__file__)
    assert ran.out.startswith("sdk_server (MCP 2026-07-28): 2 tools, 2 resources, 1 prompts\n")
    assert "  shelf(code: string, count?: integer)  reads\n      Say what is on a shelf.\n" in ran.out
    assert "library://books/{title}" in ran.out and "review(title)  prompt" in ran.out


def test_tools_needs_only_a_jobs_servers_and_reports_each(project):
    servers = {"t": server(tools="save"), "gone": {"command": "no-such-program"}}
    job = project.job(
        {"each": "missing.csv"}, model=project.model | {"api_key": "${UNSET_KEY}"}, servers=servers
    )
    ran = project.command("tools", job)
    assert (ran.code, "save(then?: string)  writes" in ran.out, "no-such-program" in ran.err) == (
        1,
        True,
        True,
    )


@pytest.mark.usefixtures("forked_python")
def test_call_types_its_arguments_by_the_schema_and_keeps_files(project):
    assert (
        project.command("call", sdk_server.__file__, "shelf", "code=007", "count=2").out
        == "3 books on '007'\n"
    )
    (file,) = project.command("call", sdk_server.__file__, "sdk_server.cover", "--json").json["files"]
    assert Path(file["path"]).read_bytes() == sdk_server.PICTURE


@pytest.mark.parametrize(
    ("arguments", "code", "said", "called"),
    [
        (["t.add", '{"a": 1, "b": 2}'], 0, '{"sum": 3}', ["add"]),
        (["t.save"], 0, "t did save", ["save"]),
        (["t.fail"], 1, "t did fail", ["fail"]),
        (["t.save", "then=die"], 3, "check whether the write happened", ["save"]),
        (["locked.save"], 1, "is refused", []),
        (["t.add", "a=one"], 2, "a: 'one' is not of type", []),
        (["t.add", "one"], 2, "NAME=VALUE", []),
        (["t.ad"], 2, 'did you mean "add"?', []),
        (["add"], 2, "write t.add or locked.add", []),
    ],
)
def test_call_exits_as_a_run_would(project, arguments, code, said, called):
    ran = project.command(
        "call", project.job(servers={"t": server(), "locked": server(writes="deny")}), *arguments
    )
    assert (ran.code, project.called) == (code, called)
    assert said in ran.out + ran.err
    assert not any(map(is_running, project.pids))


def chat(project, *lines, **keys):
    return project.start("chat", project.job(**keys), typed="".join(f"{line}\n" for line in lines)).finish()


def test_chat_keeps_the_conversation_until_it_is_reset(project, model):
    model.script(call("add", a=1, b=2), "Three.", "Still three.", on="Add")
    ran = chat(project, "Add {{ 1 }} 和 2", "", "Again?", "/reset", "Hello", "/quit", "Never said")
    assert (ran.code, ran.out) == (0, "Three.\nStill three.\ndone\n")
    assert [len(request["messages"]) for request in model.requests] == [1, 3, 5, 1]
    assert model.prompts[0] == "Add {{ 1 }} 和 2" and model.requests[0]["stream"]
    assert 't.add {"a": 1, "b": 2}' in ran.err and ran.err.count("s)\n") == 3
    assert project.sql("SELECT id, status FROM cases") == [
        ("chat/1", "ok"),
        ("chat/2", "ok"),
        ("chat/3", "ok"),
    ]


def test_chat_keeps_its_stubs_and_opens_a_result_of_an_earlier_message(project, model):
    big, overflow = call("big", size=900), Http(400, "prompt is too long")
    model.script(big, big, "One.", overflow, "Two.", call("read_result", result=1), "Three.")
    assert chat(project, "A", "B", "C").out == "One.\nTwo.\nThree.\n"
    stub, _, page = results_in(model.requests[-1])
    assert stub.startswith("[Hidden")
    assert page.startswith("x" * 900)


def test_chat_goes_on_after_a_failed_message_and_a_write_that_waits(project, model):
    model.script(Http(400, "too long"), on="Break")
    model.script([call("echo"), call("save")], "done", on="Save")
    ran = chat(project, "Break", "Save", "Hello")
    assert (ran.out, project.called) == ("done\n", ["echo"])
    assert "error: the model answered HTTP 400" in ran.err and "waiting: t.save is a write" in ran.err


def test_a_signal_ends_a_chat_and_its_servers(project):
    process = project.spawn("chat", project.job(), stdin=subprocess.PIPE)
    while b"/reset" not in process.stderr.readline():
        pass
    process.send_signal(signal.SIGINT)
    process.wait(20)
    assert "Traceback" not in project.finish(process).err
    wait_until(lambda: not any(map(is_running, project.pids)), 5)


def test_chat_remembers_the_writes_of_a_message_that_did_not_finish(project, model):
    model.script([call("refund"), call("save", then="die"), call("echo")], "I have paid.")
    chat(project, "Pay", "Have you?", servers={"t": server(writes="allow")})
    paid, lost, never_run = results_in(model.requests[1])
    assert (paid, "may have happened" in lost, "did not finish" in never_run) == ("t did refund", True, True)


def test_chat_stays_with_the_fallback_that_has_answered(project, model):
    model.script(lambda request: Http(400, "no") if request["model"] == "m" else "Here.")
    spare = project.model | {"fallback": project.model | {"name": "spare"}}
    assert chat(project, "One", "Two", model=spare, system="For {{ row.name }}.").code == 0
    assert [request["model"] for request in model.requests] == ["m", "spare", "spare"]
