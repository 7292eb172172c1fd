"""Servers that others wrote, each through `check` and a job on the scripted model."""

import json
import os
import subprocess
from pathlib import Path

from support.endpoint import call, results_in
from support.programs import from_npm, from_pypi

EVERY_TOOL = {  # its arguments, and a part of what it answers
    "echo": ({"message": "你好"}, "Echo: 你好"),
    "get-annotated-message": ({"messageType": "success", "includeImage": True}, "[file: image/png"),
    "get-env": ({}, '"PATH"'),
    "get-resource-links": ({"count": 2}, "[link: "),
    "get-resource-reference": ({"resourceType": "Blob", "resourceId": 2}, "[file: demo://"),
    "get-structured-content": ({"location": "Chicago"}, "temperature"),
    "get-sum": ({"a": 2, "b": 40}, "42"),
    "get-tiny-image": ({}, "[file: image/png"),
    # Without `data` it would fetch a page from the internet.
    "gzip-file-as-resource": (
        {"name": "a.gz", "data": "data:text/plain;base64,aGk=", "outputType": "resource"},
        "application/gzip",
    ),
    "simulate-research-query": ({"topic": "tides"}, "Research Report: tides"),
    "toggle-simulated-logging": ({}, "Started"),
    "toggle-subscriber-updates": ({}, "Started"),
    "trigger-long-running-operation": ({"duration": 0.2, "steps": 2}, "completed"),
}


def npm_server(name, *args, **keys):
    folder = from_npm(f"@modelcontextprotocol/server-{name}@2026.8.31")
    return {"command": str(folder / f"mcp-server-{name}"), "args": list(args), **keys}


def results(project, model, spec, *calls):
    model.script(list(calls), "done")
    ran = project.run(servers={"t": spec})
    assert ran.code == 0, ran.err
    assert [event["outcome"] for event in project.events("returned")] == ["ok"] * len(calls)
    passes_check(project)
    return results_in(model.requests[1])


def passes_check(project):
    checked = project.command("check", "job.yaml")
    assert (checked.code, "✓ server" in checked.out) == (0, True), checked.out


def test_every_tool_of_server_everything_can_be_called(project, model):
    calls = [call(name, **args) for name, (args, _) in EVERY_TOOL.items()]
    told = results(project, model, npm_server("everything", "stdio", writes="allow"), *calls)
    assert {tool["function"]["name"] for tool in model.requests[0]["tools"]} == {*EVERY_TOOL, "give_up"}
    assert [text for text, (_, part) in zip(told, EVERY_TOOL.values(), strict=True) if part not in text] == []
    shown = project.command("show", "last", "a").out
    assert [part for _, part in EVERY_TOOL.values() if part not in shown] == []
    [image] = [event for event in project.events("returned") if event["call"]["tool"] == "get-tiny-image"]
    assert Path(image["files"][0]["path"]).read_bytes().startswith(b"\x89PNG")


def test_server_filesystem_writes_and_reads_a_file_from_a_desktop_clients_settings(project, model):
    project.write(
        "desktop.json", json.dumps({"mcpServers": {"files": npm_server("filesystem", ".", writes="allow")}})
    )
    path = str(project.folder / "note.txt")
    model.script([call("write_file", path=path, content="✓"), call("read_text_file", path=path)], "done")
    assert project.run(servers="desktop.json").code == 0
    assert results_in(model.requests[1])[1] == project.read("note.txt") == "✓"
    passes_check(project)


def test_server_memory_remembers_when_it_is_run_as_a_script(project, model):
    script = os.path.realpath(npm_server("memory")["command"])
    spec = {
        "script": script,
        "env": {"MEMORY_FILE_PATH": str(project.folder / "memory.jsonl")},
        "writes": "allow",
    }
    entity = {"name": "Harbour", "entityType": "shop", "observations": ["opens at nine"]}
    told = results(project, model, spec, call("create_entities", entities=[entity]), call("read_graph"))
    assert "opens at nine" in told[1] and "Harbour" in project.read("memory.jsonl")


def test_server_git_reads_a_repository(project, model):
    subprocess.run(["git", "init", "-q", "-b", "harbour", project.folder], check=True)
    spec = {"module": "mcp_server_git", "args": ["--repository", "."]}
    assert "harbour" in results(project, model, spec, call("git_status", repo_path=str(project.folder)))[0]


def test_server_time_converts_a_time(project, model):
    spec = {"module": "mcp_server_time", "args": ["--local-timezone", "UTC"]}
    asked = call("convert_time", source_timezone="UTC", time="01:30", target_timezone="Asia/Shanghai")
    assert "T09:30:00+08:00" in results(project, model, spec, asked)[0]


def test_a_script_for_the_old_sdk_runs_from_the_venv_beside_it(project, model):
    project.write(
        "tutorial/server.py",
        """
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("Demo")

@mcp.tool()
def add(a: int, b: int) -> int:
    return a + b

mcp.run()
""",
    )
    (project.folder / "tutorial/.venv").symlink_to(from_pypi("mcp<2").parent)
    spec = {"script": "tutorial/server.py", "read_only": "add"}
    assert results(project, model, spec, call("add", a=2, b=3)) == ["5"]
