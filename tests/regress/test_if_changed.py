"""`mcp-run test --if-changed`."""

import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from support.http_server import HttpMcpServer
from support.project import server

IF_CHANGED = ("--baseline", "base.json", "--if-changed", "--repeat", 1)


@pytest.fixture
def suite(project, model, monkeypatch):
    """A job with one of everything that a result can depend on, and its baseline. The key is then unset."""
    model.script("good")
    files = {
        "rows.csv": "id,q\n1,ROW\n",
        "prompt.md": "PROMPT {{ row.q }} {% include 'part.md' %}",
        "part.md": "PART",
        "notes.txt": "NOTE",
        "fixture/deep/a.txt": "FILE",
    }
    for name, text in files.items():
        project.write(name, text)
    faults = {"tools": ["find"], "description": "ABOUT", "instructions": "ADVICE"}
    task = {
        "each": "rows.csv",
        "prompt": {"file": "prompt.md"},
        "attach": ["notes.txt"],
        "expect": {"not_contains": "EXPECTED"},
    }
    project.job(
        task,
        model={"name": "openai:NAME", "api": "chat", "base_url": model.url, "params": {"user": "PARAM"}},
        servers={"t": server(faults=faults, sandbox="fixture", cwd="${CASE_DIR}")},
        system="SYSTEM {{ vars.tone }}",
        vars={"tone": "TONE"},
    )
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789abcdef")
    assert project.command("test", "job.yaml", "--save-baseline", "base.json", "--repeat", 1).code == 0
    monkeypatch.delenv("OPENAI_API_KEY")
    model.requests.clear()


def test_an_unchanged_suite_needs_no_key_makes_no_request_and_still_has_its_exports(project, model, suite):
    ran = project.command("test", "job.yaml", *IF_CHANGED, "--json")
    assert (ran.code, ran.json["unchanged"], model.requests) == (0, True, [])
    assert "Nothing has changed." in ran.report
    assert ElementTree.fromstring(project.command("export", "--format", "junit").out).get("tests") == "1"
    assert "no row was run" in project.command("export", "--format", "markdown").out


def test_another_checkout_a_comment_or_a_budget_is_no_change(project, suite, tmp_path_factory):
    copy = shutil.copytree(project.folder, tmp_path_factory.mktemp("ci") / "checkout")
    job = yaml.safe_load(project.read("job.yaml")) | {"budget": {"tokens": 9999}, "concurrency": 2}
    (copy / "job.yaml").write_text(f"# A comment.\n{yaml.safe_dump(job)}")
    assert project.command("test", copy / "job.yaml", *IF_CHANGED).code == 0


def test_each_thing_that_a_result_depends_on_is_a_change(project, model, suite):
    for file, word, part in [
        ("job.yaml", "ABOUT", "servers.t.tools"),
        ("job.yaml", "ADVICE", "servers.t.instructions"),
        ("job.yaml", "NAME", "model"),
        ("job.yaml", "PARAM", "model"),
        ("job.yaml", "SYSTEM", "tasks.a.system"),
        ("job.yaml", "TONE", "vars"),
        ("job.yaml", "EXPECTED", "tasks.a.expect"),
        ("rows.csv", "ROW", "tasks.a.rows"),
        ("prompt.md", "PROMPT", "tasks.a.prompt"),
        ("part.md", "PART", "tasks.a.prompt"),
        ("notes.txt", "NOTE", "tasks.a.attached"),
        ("fixture/deep/a.txt", "FILE", "servers.t.sandbox"),
    ]:
        before = project.read(file)
        project.write(file, before.replace(word, "other"))
        ran = project.command("test", "job.yaml", *IF_CHANGED)
        project.write(file, before)
        assert (ran.code, "needs a key" in ran.err) == (2, True), word
        assert f"{part}." in ran.err.splitlines()[0]


def test_a_changed_suite_is_tested(project, model, suite, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789abcdef")
    project.write("part.md", "other")
    assert (project.command("test", "job.yaml", *IF_CHANGED).code, len(model.requests)) == (0, 1)


def test_a_changed_listing_is_a_change(project, model):
    model.script("good")
    project.write("tools.json", project.command("tools", project.job(), "--json").out)
    job = project.job(
        {"choice_only": True, "expect": {"calls": []}}, servers={"t": {"listing": "tools.json"}}
    )
    project.command("test", job, "--save-baseline", "base.json", "--repeat", 1)
    project.command("test", job, *IF_CHANGED)
    assert len(model.requests) == 1
    project.write("tools.json", project.read("tools.json").replace("The add tool", "Sums"))
    project.command("test", job, *IF_CHANGED)
    assert len(model.requests) == 2


def test_a_baseline_that_does_not_record_its_inputs_is_never_taken_for_unchanged(project, model):
    model.script("good")
    project.run()
    ran = project.command("test", "job.yaml", "--baseline", "last", "--if-changed", "--repeat", 1)
    assert (len(model.requests), "does not record" in ran.err) == (2, True)


def test_it_needs_a_stored_baseline(project):
    ran = project.command("test", project.job(), "--if-changed")
    assert (ran.code, "add --baseline FILE" in ran.err) == (2, True)


@pytest.mark.parametrize("launch", ["script", "args", "module"])
def test_a_sandboxed_servers_code_its_environment_and_a_checker_are_changes(project, model, launch):
    model.script("good")
    project.write("notes/main.py", (Path(__file__).parents[1] / "support/notes_server.py").read_text())
    project.write("fixture/a.txt", "a")
    project.write("check.py", "'CHECK'")
    start = {
        "script": {"script": "notes/main.py", "args": ["${CASE_DIR}"]},
        "args": {"command": sys.executable, "args": ["notes/main.py", "${CASE_DIR}"]},
        "module": {"module": "notes.main", "args": ["${CASE_DIR}"]},
    }[launch]
    project.job(
        {"expect": {"verify": [sys.executable, str(project.folder / "check.py")]}},
        servers={"n": start | {"sandbox": "fixture", "env": {"DB": "${CASE_DIR}/STORE"}}},
    )
    project.command("test", "job.yaml", "--save-baseline", "base.json", "--repeat", 1)
    assert project.command("test", "job.yaml", *IF_CHANGED, "--json").json["unchanged"]
    for file, word in [("notes/main.py", "Appended"), ("job.yaml", "STORE"), ("check.py", "CHECK")]:
        project.write(file, project.read(file).replace(word, "other"))
    ran = project.command("test", "job.yaml", *IF_CHANGED)
    assert ran.err.splitlines()[0].endswith("in servers.n, servers.n.code, tasks.a.verify.")


def test_a_header_is_a_change_unless_it_is_a_credential(project, model, request):
    model.script("good")
    remote = HttpMcpServer()
    request.addfinalizer(remote.stop)

    def job(version, token):
        headers = {"X-Api-Version": version, "Authorization": f"Bearer {token}"}
        return project.job(servers={"h": {"url": remote.url, "headers": headers}})

    project.command("test", job("1", "tok-8f3a9c2b7d1e"), "--save-baseline", "base.json", "--repeat", 1)
    assert "no row was run" in project.command("test", job("1", ""), *IF_CHANGED).out
    assert "in servers.h." in project.command("test", job("2", "tok-8f3a9c2b7d1e"), *IF_CHANGED).err
