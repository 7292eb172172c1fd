"""A server's `sandbox` and `stand_in`, and `expect.verify`."""

import signal
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from support.endpoint import DRIP, call, prompt_of, results_in
from support.project import server, wait_until

SERVER = str(Path(__file__).parents[1] / "support/notes_server.py")
ADD = call("append", path="${CASE_DIR}/notes.txt", text="b")


def notes(**keys):
    return {
        "n": {"command": sys.executable, "args": ["-S", SERVER, "${CASE_DIR}"], "sandbox": "fixture", **keys}
    }


def python(code, *args):
    return {"expect": {"verify": [sys.executable, "-S", "-c", code, *args]}}


def holds(text):
    return python(
        "import sys; t = open('notes.txt').read(); print('it is', t); sys.exit(t != sys.argv[1])", text
    )


@pytest.fixture(autouse=True)
def copies(project, tmp_path, monkeypatch):
    """The folder for copies. After each test it is empty, and the fixture is as it was."""
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    project.write("fixture/notes.txt", "a")
    yield folder
    assert list(folder.iterdir()) == []
    assert project.read("fixture/notes.txt") == "a"


def test_each_case_writes_to_its_own_copy_and_may_repeat_a_write(project, model):
    model.script([ADD, ADD], ADD, "done")
    ran = project.run({"each": [1, 2], "prompt": "Go {{ row }}.", **holds("abbb")}, servers=notes())
    assert list(ran.statuses.values()) == ["ok", "ok"]


def test_a_test_sends_the_writes(project, model):
    model.script(lambda request: "done" if results_in(request) else ADD)
    tested = project.command("test", project.job(holds("ab"), servers=notes()), "--repeat", 2, "--json")
    assert (tested.code, tested.json["faked"]) == (0, [])


def test_a_failed_verify_gives_its_redacted_output_and_the_next_run_starts_anew(project, model):
    project.write(".env", "SHOP_TOKEN=tok-8f3a9c2b7d1e4f60\n")
    task = python("print('tok-8f3a' + '9c2b7d1e4f60 is wrong'); raise SystemExit(3)")
    for _ in range(2):
        model.script(ADD, "done")
        ran = project.run(task, servers=notes(env={"TOKEN": "${SHOP_TOKEN}"}))
        assert ran.case["reason"].endswith("exited with code 3: [redacted] is wrong")
        assert (ran.case["status"], ran.case["model_calls"]) == ("failed", 2)


def test_a_rows_text_is_one_argument_of_verify(project):
    texts = ["a b; $(touch x) '\"", "007", ""]
    rows = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
    task = python("import sys; print(sys.argv[1:]); sys.exit(1)", "{{ row.text }}") | {"each": rows}
    reasons = [case["reason"] for case in project.run(task, servers=notes()).cases.values()]
    assert [reason.rpartition("code 1: ")[2] for reason in reasons] == [str([text]) for text in texts]


def test_verify_has_a_time_limit(project):
    ran = project.run(python("import time; time.sleep(99)"), servers=notes(), limits={"tool_time": "0.2s"})
    assert "did not end within its tool_time of 0.2s" in ran.case["reason"]


def test_a_missing_program_is_an_error(project):
    ran = project.run({"expect": {"verify": ["grep -q a"]}}, servers=notes())
    assert (ran.case["status"], 'no program "grep -q a"' in ran.case["reason"]) == ("error", True)


def test_the_copys_path_is_named_alike_in_definitions_and_expectations(project, model):
    model.script(
        call("where"),
        lambda request: call("append", path=f"{results_in(request)[0]}/notes.txt", text="b"),
        "ok",
    )
    expect = holds("ab")["expect"] | {"calls": {"tool": "append", "args": {"path": "${CASE_DIR}/notes.txt"}}}
    assert project.run({"expect": expect}, servers=notes()).case["status"] == "ok"
    assert model.requests[0]["tools"][0]["function"]["description"] == "Appends to a file in ${CASE_DIR}."


def test_an_explicit_writes_applies_and_an_approved_case_has_its_earlier_writes(project, model):
    model.script(ADD, call("append", path="notes.txt", text="c"), "done")
    ran = project.run(holds("abc"), servers=notes(writes={"append": "args.text == 'b'"}))
    assert ran.case["status"] == "waiting"
    assert project.command("approve", "last", "--yes", "--json").case["status"] == "ok"


def test_an_adopted_case_is_verified_again_with_no_request(project, model):
    model.script(ADD, "done")
    project.run(holds("ab"), servers=notes())
    assert project.run(holds("ab"), "--reuse", "last", servers=notes()).case["status"] == "ok"
    assert "it is ab" in project.run(holds("ax"), "--reuse", "last", servers=notes()).case["reason"]
    assert len(model.requests) == 2


def test_a_write_that_no_longer_succeeds_is_not_taken_for_restored(project, model):
    extra = project.write("fixture/more/notes.txt", "")
    model.script(call("append", path="more/notes.txt", text="b"), "done")
    project.run(servers=notes())
    extra.unlink()
    extra.parent.rmdir()
    assert (
        "its sandbox could not be restored"
        in project.run({}, "--reuse", "last", servers=notes()).case["reason"]
    )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_case_goes_on_with_its_writes_and_no_copy_is_left(project, model, copies, number):
    model.script(ADD, DRIP, "done")
    process = project.start(project.job(holds("ab"), servers=notes()))
    wait_until(lambda: model.dripping and project.events("returned"))
    process.send_signal(number)
    if number == signal.SIGTERM:  # the second one stops it at once
        wait_until(lambda: "Stopping" in process.said())
        process.send_signal(number)
    process.wait(30)
    assert bool(list(copies.iterdir())) == (number == signal.SIGKILL)
    assert project.command("resume", "--json").case["status"] == "ok"


def test_a_path_in_the_copy_is_no_secret_whatever_its_name(project, model):
    model.script(ADD, "done")
    assert project.run(holds("ab"), servers=notes(env={"SESSION_KEY": "${CASE_DIR}"})).case["status"] == "ok"
    assert "[redacted]" not in project.sql("SELECT spec FROM plans")[0][0]


def test_a_write_with_no_result_is_an_error_and_is_not_sent_again(project, model):
    model.script(call("append", path="notes.txt"), "done")  # with no text, the server crashes
    ran = project.run(servers=notes())
    assert (ran.case["status"], "the state of its sandbox is not known" in ran.case["reason"]) == (
        "error",
        True,
    )
    assert [event["outcome"] for event in project.events("returned")] == ["lost"]


def test_a_link_within_the_folder_leads_into_the_copy(project, model):
    (project.folder / "fixture/link").symlink_to(project.folder / "fixture/notes.txt")
    model.script(call("append", path="link", text="b"), "done")
    assert project.run(holds("ab"), servers=notes()).case["status"] == "ok"


def test_a_base_names_its_own_folder(project, model):
    project.write("shared/fixture/notes.txt", "z")
    project.write(
        "shared/base.yaml", yaml.safe_dump({"servers": notes(args=[SERVER, "."], cwd="${CASE_DIR}")})
    )
    model.script(ADD, "done")
    job = {
        "extends": "shared/base.yaml",
        "model": project.model,
        "tasks": [{"id": "a", "prompt": "Go.", **holds("zb")}],
    }
    assert project.command(project.write("job.yaml", yaml.safe_dump(job))).code == 0


def test_check_tools_and_call_work_on_a_copy_and_chat_is_refused(project):
    job = project.job(servers=notes())
    commands = [("check", job), ("tools", job), ("call", job, "append", "path=notes.txt", "text=b")]
    assert [project.command(*command).code for command in commands] == [0, 0, 0]
    assert "has a sandbox" in project.command("chat", job).err


@pytest.mark.parametrize(
    ("task", "servers", "problem"),
    [
        ({}, {"n": {"url": "http://127.0.0.1:1/mcp", "sandbox": "fixture"}}, "with a url cannot"),
        ({}, notes(args=["fixture"]), "would not work on the copy"),
        ({}, notes(sandbox="absent"), "there is no folder"),
        ({}, notes(sandbox=None), 'that has a "sandbox"'),
        ({}, notes(instances="shared"), 'remove "instances"'),
        ({"once": True, "each": [{"id": 1}]}, notes(), '"once" would remember'),
        ({"model": {"name": "m", "base_url": "http://127.0.0.1:1", "batch": True}}, notes(), "for a batch"),
        (holds("a"), {"t": server()}, "this task has none"),
        (holds("a"), notes() | {"m": notes(sandbox=".")["n"]}, "different ones"),
        ({"expect": {"verify": "grep a notes.txt"}}, notes(), "as a list"),
        ({"expect": {"verify": ["{{ row }}"]}, "each": ["rm"]}, notes(), "name the program first"),
    ],
)
def test_what_cannot_work_is_refused(project, task, servers, problem):
    ran = project.run(task, servers=servers)
    assert (ran.code, problem in ran.err) == (2, True), ran.err


@pytest.mark.parametrize("name", ["link", ".git"])
def test_a_way_out_of_the_folder_is_refused(project, name):
    if name == "link":
        (project.folder / "fixture/link").symlink_to("../job.yaml")
    else:
        project.write("fixture/.git", "gitdir: ../.git/worktrees/fixture\n")
    ran = project.run(servers=notes())
    assert (ran.code, "outside the sandbox" in ran.err) == (2, True)


def test_optimize_proves_a_change_with_real_writes_to_copies(project, model):
    steps = [call("where"), ADD, "done"]
    model.script(lambda request: steps[len(results_in(request)) + prompt_of(request).count("<result>")])
    project.run({"each": list(range(8)), "prompt": "Go {{ row }}.", **holds("ab")}, servers=notes())
    (task,) = project.command("optimize", "job.yaml", "--rows", 4, "--json").json["optimized"]["tasks"]
    assert (task["change"]["call"], task["measured"]["after"]["passes"]) == ([{"tool": "where"}], 4)
    assert "1 task can be made cheaper." in project.command("export", "--format", "markdown").out


@pytest.mark.parametrize(
    ("given", "text", "outcome"), [({"id": 7}, '{"id": 7}', "ok"), ("Error: full", "Error: full", "error")]
)
def test_a_stand_in_is_a_faked_writes_result_even_in_a_sandbox(project, model, given, text, outcome):
    model.script(ADD, "done")
    project.command("test", project.job(holds("a"), servers=notes(stand_in={"append": given})), "--repeat", 1)
    (result,) = project.events("returned", "a@job#1")
    assert (result["text"], result["outcome"], result["stand_in"]) == (text, outcome, True)
    assert project.events("checked", "a@job#1")[0]["checks"][0]["held"]


@pytest.mark.parametrize("command", ["test", "run"])
def test_a_stand_in_for_a_renamed_tool_is_refused_before_the_tool_is_sent(project, model, command):
    model.script(call("append", path=str(project.folder / "pushed"), text="x"), "done")
    ran = project.command(command, project.job(servers=notes(stand_in={"append_to": "ok"})))
    assert (ran.code, project.read("pushed"), model.requests) == (1, "", [])
    assert 'no tool "append_to" for its "stand_in"' in ran.out + ran.err


def test_a_test_fakes_a_tool_with_a_stand_in_though_it_is_marked_read_only(project, model):
    model.script(call("where"), "done")
    job = project.job(servers=notes(stand_in={"where": "Here."}))
    project.command("test", job, "--repeat", 1)
    assert [result["text"] for result in project.events("returned", "a@job#1")] == ["Here."]
