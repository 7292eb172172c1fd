"""The ways to write a server: scripts, a desktop client's file, and Windows's spellings."""

import json
import sys
from pathlib import Path

import pytest

from mcprun.job.load import load_job
from support.endpoint import call, results_in
from support.project import SERVER, server

ARGS = ['{"name": "t"}']
CROSS_APP = {"issuer": "https://a", "client_id": "a", "id_token": "b"}
OLD_SCRIPT = "from mcp.server.fastmcp import FastMCP\n"


def launcher(project, name):
    """A program that notes its first argument, and then runs the test server."""
    script = f"#!/bin/sh\necho \"$1\" > launched.txt\nexec {sys.executable} -S {SERVER} '{ARGS[0]}'\n"
    project.write(name, script).chmod(0o755)


def loaded(project, text):
    project.write("desktop.json", text if isinstance(text, str) else json.dumps(text))
    servers = load_job(project.job(servers="desktop.json")).servers
    return {name: each.spec.model_dump(exclude_defaults=True) for name, each in servers.items()}


def test_a_python_script_runs_on_the_venv_beside_it_else_on_our_own_python(project):
    script = project.write("my tools/shop.py", Path(SERVER).read_bytes())
    servers = {"t": {"script": "my tools\\shop.py", "args": ARGS}}
    assert project.run(servers=servers).code == 0
    project.write("my tools/.venv/Scripts/python.exe", "")
    assert "make that .venv again on this machine" in project.run(servers=servers).case["reason"]
    launcher(project, "my tools/.venv/bin/python")
    assert (project.run(servers=servers).code, project.read("launched.txt")) == (0, f"{script}\n")


def test_a_js_script_runs_on_node(project):
    script = project.write("shop.js", "")
    servers = {"t": {"script": "shop.js", "env": {"PATH": str(project.folder / "bin")}}}
    assert 'the command "node" is not on PATH' in project.run(servers=servers).case["reason"]
    launcher(project, "bin/node")
    assert (project.run(servers=servers).code, project.read("launched.txt")) == (0, f"{script}\n")


def test_a_script_for_the_old_sdk_gets_the_cause_and_the_fix(project):
    project.write("old/weather.py", OLD_SCRIPT)
    reason = project.run(servers={"t": {"script": "old/weather.py"}}).case["reason"]
    assert "it imports mcp.server.fastmcp, which only version 1 of the mcp package has" in reason
    assert f"in {project.folder / 'old'}, run `python" in reason and 'pip install "mcp<2"' in reason


@pytest.mark.parametrize(
    "keys",
    [
        {"command": "cmd", "args": ["/c", "npx", "-y"]},
        {"command": "npx.cmd", "args": ["-y"]},
        {"command": ".\\bin\\npx", "args": ["-y"]},
    ],
)
def test_a_launcher_as_windows_spells_it_works_here_too(project, keys):
    launcher(project, "bin/npx")
    ran = project.run(servers={"t": {**keys, "env": {"PATH": str(project.folder / "bin")}}})
    assert (ran.code, project.read("launched.txt")) == (0, "-y\n")


def test_a_path_on_a_windows_drive_is_named_as_such(project):
    reason = project.run(servers={"t": {"command": "C:\\Program Files\\nodejs\\node.exe"}}).case["reason"]
    assert "is a Windows path" in reason


def test_a_desktop_clients_file_runs_as_it_is_and_grants_no_write(project, model, serve):
    servers = {
        "local": server(
            type="stdio", env={"GREETING": "😀/é"}, autoApprove=["save"], timeout=60, exclude="echo"
        ),
        "remote": {"type": "streamable-http", "url": serve().url, "disabledTools": ["save"]},
        "off": {"command": "${NOT_SET}", "disabled": True},
    }
    text = json.dumps({"globalShortcut": "", "mcpServers": servers}, indent="\t")
    project.write("claude_desktop_config.json", "\ufeff" + text.replace("\n", "\r\n"))
    model.script([call("env", name="GREETING"), call("echo")], call("save"))
    assert project.run(servers="claude_desktop_config.json").case["status"] == "waiting"
    assert results_in(model.requests[1]) == ["😀/é", "hello"]


def test_each_clients_spelling_means_the_same_as_ours(project, monkeypatch):
    monkeypatch.setenv("REGION", "north")
    url = "https://example.com/mcp"
    servers = {
        "a": {"serverUrl": url, "type": "SSE", "description": "Orders", "alwaysAllow": [], "headers": {}},
        "b": {
            "httpUrl": url,
            "trust": True,
            "oauth": {},
            "env": {"A": "b"},
            "includeTools": ["x"],
            "excludeTools": ["y"],
            "command": "",
        },
        "c": {
            "command": "x",
            "args": ["${workspaceFolder}/d", 8080],
            "env": {"R": "${env:REGION}", "ON": True},
        },
        "d": {"command": "x", "enabled": False},
    }
    expected = {
        "a": {"url": url, "transport": "sse"},
        "b": {"url": url, "tools": ["x"], "exclude": ["y"]},
        "c": {"command": "x", "args": [f"{project.folder}/d", "8080"], "env": {"R": "north", "ON": "true"}},
    }
    assert loaded(project, {"mcpServers": servers}) == expected
    assert loaded(project, {"inputs": [], "servers": servers}) == expected
    assert loaded(project, '{"t": {"command": "x", "args": [1.10, true]}}')["t"]["args"] == ["1.10", "true"]


@pytest.mark.parametrize(
    ("second_line", "problem"),
    [
        ('"t": {"command": "x" "args": []}', "check the commas"),
        ('"t": {"command": "C:\\Users\\x"}', 'write each "\\" twice'),
    ],
    ids=lambda value: value[:30],
)
def test_a_syntax_error_in_a_desktop_file_is_named_with_its_line(project, second_line, problem):
    project.write("desktop.json", '{"mcpServers": {\n' + second_line + "\n}}")
    ran = project.run(servers="desktop.json")
    assert ran.code == 2 and "desktop.json:2: " in ran.err and problem in ran.err


@pytest.mark.parametrize(
    ("second_line", "problem"),
    [
        ('"t": {"command": "x"}, "t": {"command": "y"}', '"t" is set twice'),
        ('"t": {"command": "x", "args": ["\\ud800"]}', 'in "args" stands for no character'),
        ('"t": ' + "[" * 49 + "]" * 49, "goes past 50 levels"),
        ('"t": {"command": "x", "exlude": ["a"]}', 'did you mean "exclude"?'),
        ('"t": {"command": "x", "headersHelper": "y"}', '"headersHelper" is not supported'),
        ('"t": {"command": "x", "toolFilter": ["y"]}', '"toolFilter" seems to limit the tools'),
        ('"t": {"command": "x", "sandboxEnabled": true}', "would run unconfined"),
        ('"t": {"command": "${config:python}"}', "only the editor knows ${config:python}"),
        ('"t": {"command": "x", "env": {"A": "${input:a}"}}', "set it in .env"),
        ('"t": {"type": "websocket", "url": "http://a"}', "choose from http, sse"),
        ('"t": {"command": "x", "cwd": "\\u0000"}', "stands for no character"),
        ('"t": ' + "[" * 5000 + "]" * 5000, "levels"),
    ],
    ids=lambda value: value[:30],
)
def test_any_other_error_in_a_desktop_file_is_named_with_the_file(project, second_line, problem):
    project.write("desktop.json", '{"mcpServers": {\n' + second_line + "\n}}")
    ran = project.run(servers="desktop.json")
    assert ran.code == 2 and "desktop.json: " in ran.err and problem in ran.err


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ({"url": "http://a", "command": "x"}, "give one of"),
        ({"url": "example.com/mcp"}, "is not a URL"),
        ({"url": "http://a", "env": {"A": "b"}}, '"env" is for a program'),
        ({"command": "x", "headers": {"A": "b"}}, '"headers" is for a server with a url'),
        ({"url": "http://a", "headers": {"A": "密"}}, "one line of ASCII"),
        ({"url": "http://a", "auth": "abc"}, "write oauth, {token"),
        ({"url": "http://a", "auth": {"token": ""}}, '"token" is missing or empty'),
        ({"url": "http://a", "auth": {"token": "a", "scopes": "b"}}, "does not go with the type bearer"),
        ({"url": "http://a", "auth": {"client_id": "a", "client_secret": "b"}}, '"issuer" is missing'),
        ({"url": "http://a", "auth": "oauth", "headers": {"authorization": "b"}}, "credentials too"),
        ({"url": "http://a", "auth": CROSS_APP | {"idp_token_url": "http://a"}}, "unencrypted"),
        ({"script": "missing.py"}, "there is no file"),
        ({"script": "run.sh"}, "a .py or .js file"),
        ({"command": "x", "max_parallel": 0}, "greater than or equal to 1"),
    ],
)
def test_an_error_in_a_server_is_refused_before_anything_runs(project, spec, problem):
    ran = project.run(servers={"t": spec})
    assert ran.code == 2 and "job.yaml:" in ran.err and problem in ran.err


@pytest.mark.parametrize(
    "code", ["from mcp.server import FastMCP", "from mcp.server import Server\nServer('s').list_tools()"]
)
@pytest.mark.usefixtures("forked_python")
def test_other_scripts_for_version_1_get_the_same_advice(project, code):
    project.write("old.py", code)
    assert '"mcp<2"' in project.run(servers={"old": {"script": "old.py"}}).case["reason"]


def test_a_desktop_server_may_fill_in_its_own_variables_and_exclude_tools_twice(project, model):
    own = server(env={"AUTH_HEADER": "Bearer made-up-123"}, disabledTools=["refund"], excludeTools=["save"])
    own["args"] += ["--header", "Authorization:${AUTH_HEADER}"]
    project.write("desktop.json", json.dumps({"mcpServers": {"t": own}}))
    assert project.run(servers="desktop.json").code == 0
    assert not {"refund", "save"} & {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert load_job(project.folder / "job.yaml").servers["t"].spec.args[-1] == "Authorization:${AUTH_HEADER}"


@pytest.mark.parametrize(
    ("keys", "where"),
    [
        ({"exlude": ["a"]}, "mcpServers.shop.exlude"),
        ({"env": {"A": "${NOT_SET}"}}, "mcpServers.shop.env.A"),
        ({"args": ["${input:a}"]}, "mcpServers.shop.args"),
        ({"url": "http://a"}, "mcpServers.shop"),
    ],
)
def test_an_error_in_a_json_file_names_the_server_and_the_key(project, keys, where):
    servers = {"other": {"command": "x"}, "shop": {"command": "x", **keys}}
    project.write("desktop.json", json.dumps({"mcpServers": servers}))
    assert f"desktop.json: {where}: " in project.run(servers="desktop.json").err
