"""`api_key: {command}`: a program that prints the model's token."""

import sys
import threading

import jsonschema
import pytest
import yaml

from support.endpoint import Http, call
from support.project import is_running, wait_until

REFUSED = Http(401, {"error": {"message": "The token has expired."}})
ROWS = {"each": [{"id": str(n)} for n in range(4)], "prompt": "Row {{ row.id }}."}
NEXT_TOKEN = """
with open("runs.txt", "a") as runs:
    runs.write("x")
    print(f"tok-4f9a-number-{runs.tell()}")
"""


def keyed(project, script=NEXT_TOKEN, **keys):
    return project.model | {"api_key": {"command": [sys.executable, "-S", "-c", script]}, **keys}


def tokens_sent(model):
    return [headers["Authorization"].rpartition("-")[2] for headers in model.headers]


def test_the_command_runs_once_for_all_cases_in_the_job_s_folder(project, model):
    ran = project.command(project.job(ROWS, file="jobs/a.yaml", model=keyed(project), servers={}))
    assert ran.code == 0
    assert project.read("jobs/runs.txt") == "x"
    assert {headers["Authorization"] for headers in model.headers} == {"Bearer tok-4f9a-number-1"}


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script")
def test_a_relative_program_is_found_from_the_job_s_folder(project, model):
    project.write("jobs/token.sh", "#!/bin/sh\necho tok-4f9a-number-7").chmod(0o755)
    spec = project.model | {"api_key": {"command": ["./token.sh"]}}
    project.command(project.job(file="jobs/a.yaml", model=spec, servers={}))
    assert tokens_sent(model) == ["7"]


def test_cases_that_are_refused_together_share_one_new_token(project, model):
    together = threading.Barrier(4, timeout=20)

    def refuse(_):
        together.wait()
        return REFUSED

    model.script(refuse, "done")
    assert project.run(ROWS, model=keyed(project), servers={}, concurrency=4).code == 0
    assert tokens_sent(model) == ["1"] * 4 + ["2"] * 4


def test_a_token_is_replaced_each_time_that_it_expires(project, model):
    model.script(REFUSED, "done")
    assert project.run(ROWS, model=keyed(project), servers={}, concurrency=1).code == 0
    assert tokens_sent(model) == list("12233445")


def test_a_new_token_that_is_refused_stops_the_run_and_resume_gets_another(project, model):
    model.script(REFUSED)
    spec = keyed(project, fallback=project.model | {"name": "spare"})
    ran = project.run(ROWS, model=spec, servers={}, concurrency=1)
    assert list(ran.statuses.values()) == ["error", "pending", "pending", "pending"]
    assert "its command was run again" in ran.json["reason"]
    model.script("done")
    assert project.command("resume", "--errors").code == 0
    assert tokens_sent(model) == list("123333")


@pytest.mark.usefixtures("forked_python")
def test_no_token_is_stored_or_shown_whoever_repeats_it(project, model):
    # The server makes the token of its own accord, as one that reads a file of credentials would.
    server = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("files")
@server.tool(annotations={"readOnlyHint": True})
def read() -> str:
    return "-".join(["tok", "4f9a", "number", "2"])
server.run()
"""
    project.write("files.py", server)
    model.script(REFUSED, call("read"), "I have tok-4f9a-number-1 and tok-4f9a-number-2")
    servers = {"files": {"command": sys.executable, "args": ["files.py"]}}
    ran = project.run(model=keyed(project), servers=servers)
    assert ran.case["answer"] == "I have [redacted] and [redacted]"
    assert model.requests[-1]["messages"][-1]["content"] == "[redacted]"
    stored = b"".join(file.read_bytes() for file in project.home.rglob("*") if file.is_file())
    assert b"number-1" not in stored
    assert b"number-2" not in stored


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("raise SystemExit('Please run az login.')", "exited with code 1: Please run az login."),
        ("print(t := 'tok' + '-4f9a-1'); raise SystemExit(t)", "exited with code 1: [redacted]"),
        ("pass", "printed no token"),
        ("print('expires: soon')", "printed more than a token"),
    ],
)
def test_a_command_that_fails_stops_the_run_and_fails_check(project, model, script, problem):
    ran = project.run(model=keyed(project, script), servers={})
    checked = project.command("check", "job.yaml")
    assert (ran.code, model.requests) == (1, [])
    assert problem in ran.json["reason"]
    assert checked.code != 0
    assert problem in checked.out + checked.err


def test_a_program_that_is_missing_is_named(project):
    ran = project.run(model=project.model | {"api_key": {"command": ["no-such-program"]}}, servers={})
    assert 'the api_key command "no-such-program" could not be started' in ran.json["reason"]


def test_a_command_that_hangs_is_ended(project, monkeypatch):
    monkeypatch.setattr("mcprun.models.key_command.MAX_SECONDS", 1)
    script = "import os, time; open('pids.txt', 'w').write(str(os.getpid())); time.sleep(60)"
    assert "did not end within 1s" in project.run(model=keyed(project, script), servers={}).json["reason"]
    wait_until(lambda: not is_running(project.pids[0]))


def test_a_child_that_keeps_the_output_open_is_not_waited_for_and_lives_on(project, model):
    agent = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)\nopen('alive', 'w')"
    script = f"import subprocess, sys; subprocess.Popen([sys.executable, '-S', '-c', {agent!r}])"
    script += "; print('tok-4f9a-7')"
    try:
        ran = project.run(model=keyed(project, script), servers={})
    finally:
        project.write("go", "")
    assert (ran.code, tokens_sent(model)) == (0, ["7"])
    wait_until((project.folder / "alive").exists)


def test_check_and_the_editor_s_schema_accept_a_command(project, model):
    job = project.job(model=keyed(project), servers={})
    assert project.command("check", job).code == 0
    assert tokens_sent(model) == ["1"]
    jsonschema.validate(yaml.safe_load(job.read_text()), project.command("schema").json)


@pytest.mark.parametrize(
    ("key", "problem"),
    [
        ({"command": "gcloud auth"}, '"command" must be a list'),
        ({"command": []}, '"command" is empty'),
        ({"comand": ["az"]}, 'did you mean "command"'),
        (["az"], '"api_key" must be text'),
    ],
)
def test_a_malformed_command_is_refused_when_the_job_loads(project, key, problem):
    assert problem in project.command(project.job(model=project.model | {"api_key": key})).err
