"""`init`, `check` and `schema`."""

import json
import ntpath
import os
from types import SimpleNamespace

import jsonschema
import pytest
import yaml

from mcprun.cli import scaffold
from mcprun.job.load import load_job
from support import sdk_server
from support.endpoint import Http, call, results_in
from support.project import ROOT, is_running, server


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)


def on_the_scripted_model(project, file):
    return project.write(
        file, project.read(file).replace("model: local", f"model: {json.dumps(project.model)}")
    )


@pytest.mark.usefixtures("forked_python")
def test_init_writes_a_job_that_runs_and_overwrites_nothing(project, model, monkeypatch):
    assert project.command("init").out == "Wrote job.yaml. Run it with: mcp-run job.yaml\n"
    month = load_job(project.folder / "job.yaml").period
    model.script(call("top_products", month=month), lambda request: results_in(request)[0])
    monkeypatch.setenv("HOME", str(project.folder))  # where the shop keeps its database
    assert project.command(on_the_scripted_model(project, "job.yaml")).code == 0
    assert (project.command("init").code, model.url in project.read("job.yaml")) == (2, True)


def test_init_takes_the_provider_whose_key_is_set(project):
    project.write(".env", "DEEPSEEK_API_KEY=made-up-12345\n")
    project.command("init")
    assert "model: deepseek:" in project.read("job.yaml") and "made-up" not in project.read("job.yaml")
    assert load_job(project.folder / "job.yaml").tasks


@pytest.mark.usefixtures("forked_python")
def test_init_takes_its_servers_from_a_script_a_job_or_a_url(project):
    project.command("init", sdk_server.__file__, "-o", "script.yaml")
    assert project.command(on_the_scripted_model(project, "script.yaml")).code == 0
    project.job(file="old/job.yaml", servers={"t": server(env={"PORT": 8080})}, secrets=["PORT"])
    project.command("init", "old/job.yaml", "-o", "new/job.yaml")
    assert project.command("new/job.yaml").code == 0
    assert yaml.safe_load(project.read("new/job.yaml"))["secrets"] == ["PORT"]
    assert (project.folder / "old/pids.txt").exists()
    project.command("init", f"{project.endpoint.url}/mcp", "-o", "url.yaml")
    assert yaml.safe_load(project.read("url.yaml"))["servers"] == {
        "server": {"url": f"{project.endpoint.url}/mcp"}
    }
    assert project.command("init", "missing.py", "-o", "none.yaml").code == 2


def test_init_in_another_folder_keeps_the_meaning_of_each_of_a_servers_paths(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.folder))
    project.write("old/fixture/a.txt", "a")
    project.write("work/a.txt", "a")
    servers = {
        "boxed": server(sandbox="fixture", cwd="${CASE_DIR}"),
        "tilde": server(cwd="~/work"),
        "variable": server(cwd="${HOME}/work"),
    }
    project.job(file="old/job.yaml", servers=servers)
    project.command("init", "old/job.yaml", "-o", "new/job.yaml")
    old, new = (load_job(project.folder / name / "job.yaml").servers for name in ("old", "new"))
    assert [(one.cwd, one.sandbox) for one in new.values()] == [
        (one.cwd, one.sandbox) for one in old.values()
    ]


def test_init_in_another_folder_keeps_the_meaning_of_a_models_paths(project):
    project.write("old/m.gguf", "GGUF")
    key = {"api_key": {"command": ["./print-key"]}, "fallback": "local:m.gguf"}
    project.job(file="old/job.yaml", model=project.model | key)
    project.command("init", "old/job.yaml", "-o", "new/job.yaml")
    model = load_job(project.folder / "new/job.yaml").tasks["hello"].model
    assert model.api_key.cwd == str(project.folder / "old")
    assert model.fallback.gguf == project.folder / "old/m.gguf"


def test_init_writes_a_whole_path_for_a_script_on_another_drive(project, monkeypatch):
    monkeypatch.setattr(scaffold, "os", SimpleNamespace(path=SimpleNamespace(relpath=across_drives)))
    assert project.command("init", sdk_server.__file__).code == 0
    assert yaml.safe_load(project.read("job.yaml"))["servers"]["sdk_server"]["script"] == sdk_server.__file__


def across_drives(*_):
    return ntpath.relpath("D:/servers", "C:/jobs")


def test_check_proves_a_job_and_runs_nothing(project, model):
    model.script(call("save"))
    ran = project.command("check", project.job({"each": [1, 2]}, servers={"t": server(writes="allow")}))
    assert ran.code == 0
    assert [line.partition(":")[0] for line in ran.out.splitlines()[1:]] == ["✓ server t", "✓ model m"]
    assert "1 task, 2 cases" in ran.out
    assert (len(model.requests), project.ledger, (project.home / "runs.db").exists()) == (1, [], False)
    assert model.requests[0]["tools"] and not any(map(is_running, project.pids))


def test_check_names_every_fault_with_its_fix(project, model):
    model.script(Http(401, "bad key"))
    ran = project.command(
        "check", project.job(servers={"good": server(), "gone": {"command": "no-such-program"}})
    )
    _, good, gone, failing = ran.out.splitlines()
    assert (ran.code, good[0]) == (1, "✓")
    assert gone.startswith("✗ server gone") and "install it" in gone
    assert failing.startswith("✗ model m") and "api_key" in failing
    assert project.command("check", project.job(limts=1)).code == 2


def test_the_schema_takes_the_example_jobs_and_refuses_invalid_ones(project):
    schema = project.command("schema").json
    jsonschema.Draft202012Validator.check_schema(schema)
    valid = jsonschema.Draft202012Validator(schema)
    for path in (ROOT / "jobs").glob("*.yaml"):
        valid.validate(yaml.safe_load(path.read_text("utf-8")))
    task = {
        "id": 1,
        "prompt": ["a", {"from": "s.p"}],
        "each": "r.csv",
        "needs": "b",
        "expect": {"calls": "x", "grounded": True},
    }
    job = {
        "model": "local",
        "servers": ["s.yaml", {"s": {"command": "x", "writes": ["a"]}}],
        "limits": {"time": 5},
        "tasks": [task],
    }
    valid.validate(job)
    for wrong in {"limts": {}}, {"period": "monthly"}, {"tasks": [task | {"expect": {"contain": "x"}}]}:
        assert not valid.is_valid(job | wrong)


@pytest.mark.usefixtures("forked_python")
def test_check_fetches_prompts_and_attachments(project):
    project.write("notes.docx", b"PK\x03\x04\x00\x00")
    tasks = [
        {"id": "good", "prompt": {"from": "lib.review", "args": {"title": "x"}}, "attach": "library://rules"},
        {"id": "argument", "prompt": {"from": "lib.review", "args": {"titel": "x"}}},
        {"id": "resource", "prompt": "Go.", "attach": "library://rulez"},
        {"id": "file", "prompt": "Go.", "attach": "notes.docx"},
    ]
    ran = project.command("check", project.job(servers={"lib": {"script": sdk_server.__file__}}, tasks=tasks))
    faults = [line.partition(":")[0] for line in ran.out.splitlines() if line[0] == "✗"]
    assert (ran.code, faults) == (1, ["✗ task argument", "✗ task resource", "✗ task file"])
