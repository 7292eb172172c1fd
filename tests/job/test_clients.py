"""Other clients' files, in which each key and variable has the meaning that its client gives it."""

import json

import pytest

from mcprun.errors import JobError
from mcprun.job.load import load_frozen, load_job
from mcprun.job.plan import Overrides
from mcprun.job.targets import load_target
from support.endpoint import call, results_in
from support.project import server

URL = "https://example.com/mcp"
SECRET = "made-up-4f9a1c"


def specs(job):
    return {name: one.spec.model_dump(exclude_defaults=True) for name, one in job.servers.items()}


@pytest.fixture
def read(project, monkeypatch):
    """Loads a file through a job, and checks that the commands which take the file itself see the same."""
    monkeypatch.setenv("REGION", "north")
    monkeypatch.chdir(project.folder)

    def read(name, content):
        path = project.write(name, content if isinstance(content, str) else json.dumps(content))
        job, target = load_job(project.job(servers=name)), load_target(str(path), "local")
        for one, other in zip(job.servers.values(), target.servers.values(), strict=True):
            assert one.spec.model_dump(exclude={"cwd"}) == other.spec.model_dump(exclude={"cwd"})
            assert one.spec.url or one.cwd == other.cwd
        return specs(job)

    return read


def test_a_vs_code_file_has_comments_trailing_commas_and_its_own_workspace(project, read):
    text = """// mine
    {"inputs": [{"id": "db-name", "default": "shop"},], /* both
    of them */ "servers": {
      "a": {"command": "x", "args": ["${workspaceFolder}${/}a//b,]", "${input:db-name}", "${env:REGION}",],},
    },}"""
    args = [f"{project.folder}/app/a//b,]", "shop", "north"]
    assert read("app/.vscode/mcp.json", text) == {"a": {"command": "x", "args": args, "cwd": "app"}}


def test_vs_codes_settings_hold_servers_among_much_else(read):
    settings = {"editor.tabSize": 2, "mcp": {"servers": {"a": {"type": "http", "url": URL}}}}
    assert read(".vscode/settings.json", settings) == {"a": {"url": URL, "transport": "http"}}


def test_codex_expands_nothing_and_names_its_variables_in_keys(read):
    text = f"""model = "gpt-5"
    [mcp_servers.a]
    command = "sh"
    args = ["-c", "run ${{REGION}}"]
    env_vars = ["REGION", "NOT_SET"]
    startup_timeout_sec = 20
    enabled_tools = ["x", "y"]
    disabled_tools = ["y"]
    tools.x.approval_mode = "approve"
    [mcp_servers.b]
    url = "{URL}"
    bearer_token_env_var = "REGION"
    startup_timeout_ms = 1500
    http_headers = {{A = "b"}}
    env_http_headers = {{C = "REGION", D = "NOT_SET"}}
    [mcp_servers.c]
    command = "x"
    enabled = false
    """
    a, b = read(".codex/config.toml", text).values()
    assert (a["args"], a["env"], a["start_time"]) == (["-c", "run ${REGION}"], {"REGION": "north"}, 20)
    assert (a["tools"], a["exclude"], a.get("writes")) == (["x", "y"], ["y"], None)
    assert (b["auth"]["token"], b["headers"], b["start_time"]) == ("north", {"A": "b", "C": "north"}, 1.5)


def test_opencodes_tools_and_permissions_limit_each_server(read):
    local = {"type": "local", "command": ["x", "${A}"], "environment": {"R": "{env:REGION}"}, "timeout": 9000}
    remote = {"type": "remote", "url": URL, "oauth": False}
    config = {
        "model": "a/b",
        "mcp": {"a": local, "b": remote, "off": remote},
        "tools": {"bash": False, "of*": False, "b_*": False, "b_get_*": True},
        "permission": {"a_drop": "deny", "edit": "ask"},
    }
    assert read("opencode.jsonc", config) == {
        "a": {"command": "x", "args": ["${A}"], "env": {"R": "north"}, "start_time": 9, "exclude": ["drop"]},
        "b": {"url": URL, "tools": ["get_*"]},
    }


def test_zeds_profile_limits_its_servers_and_its_extensions_are_left_out(read):
    servers = {
        "old": {"command": {"path": "x", "args": ["${A}"], "env": None}, "settings": {}},
        "new": {"source": "custom", "command": "y"},
        "extension": {"source": "extension", "settings": {}},
    }
    profile = {"enable_all_context_servers": True, "context_servers": {"new": {"tools": {"drop": False}}}}
    settings = {"context_servers": servers, "agent": {"default_profile": "p", "profiles": {"p": profile}}}
    assert read(".zed/settings.json", settings) == {
        "old": {"command": "x", "args": ["${A}"]},
        "new": {"command": "y", "exclude": ["drop"]},
    }


def test_gemini_takes_a_variable_without_braces_and_excludes_from_outside_the_server(read):
    servers = {"a": {"command": "x", "args": ["$REGION", "a$b"]}, "b": {"httpUrl": URL}}
    settings = {"model": {}, "mcpServers": servers, "mcp": {"excluded": ["b"]}, "excludeTools": ["drop"]}
    expected = {"a": {"command": "x", "args": ["north", "a$b"], "exclude": ["drop"]}}
    assert read(".gemini/settings.json", settings) == expected


def test_claude_codes_own_file_gives_the_users_servers_and_this_projects(project, read):
    here = {"mcpServers": {"b": {"command": "local"}}, "disabledMcpServers": ["c"]}
    projects = {str(project.folder): here, "/other": {"mcpServers": {"d": {"command": "x"}}}}
    config = {"mcpServers": {name: {"command": "user"} for name in "abc"}, "projects": projects}
    assert read(".claude.json", config) == {"a": {"command": "user"}, "b": {"command": "local"}}


def test_a_tool_that_claude_codes_settings_deny_is_not_offered(project, read):
    project.write(".claude/settings.json", '{"permissions": {"deny": ["Bash", "mcp__a__drop", "mcp__b"]}}')
    config = {"mcpServers": {name: {"command": "${NOT_SET:-x}"} for name in "ab"}}
    assert read(".mcp.json", config) == {"a": {"command": "x", "exclude": ["drop"]}}


def test_claude_desktop_leaves_a_shells_variable_to_the_shell(read):
    config = {"mcpServers": {"a": {"command": "sh", "args": ["-c", "d=1; run ${d} $REGION"]}}}
    assert read("claude_desktop_config.json", config)["a"]["args"][1] == "d=1; run ${d} $REGION"


def test_continue_lists_its_servers_with_their_names(read):
    text = "mcpServers:\n- name: My shop\n  command: x\n  args:\n  - ${{ secrets.REGION }}\n"
    assert list(read(".continue/mcpServers/a.yaml", text).values()) == [{"command": "x", "args": ["north"]}]


@pytest.mark.parametrize(
    "keys",
    [{"envFile": "${workspaceFolder}/my.env"}, {"env": {"A": "${input:a}"}}, {"env": {"A": "${file:a.txt}"}}],
)
def test_a_secret_from_an_input_or_a_file_reaches_the_server_and_is_never_stored(project, model, keys):
    project.write(".env", f"INPUT_A={SECRET}")
    project.write("a.txt", f"{SECRET}\n")
    project.write("my.env", f"A={SECRET}\nA_TOKEN={SECRET}")
    config = {"inputs": [{"id": "a", "password": True}], "servers": {"t": server(**keys)}}
    project.write("mcp.json", json.dumps(config))
    model.script(call("env", name="A"), "Done.")
    assert project.run(servers="mcp.json").code == 0
    assert results_in(model.requests[1]) == ["[redacted]"]
    assert not any(SECRET.encode() in file.read_bytes() for file in project.home.rglob("*") if file.is_file())
    resumed = load_frozen(load_job(project.folder / "job.yaml").frozen, Overrides())
    assert (resumed.servers["t"].spec.env["A"], resumed.redactor.text(SECRET)) == (SECRET, "[redacted]")


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("config.toml", '[mcp_servers.a]\ncommand = "C:\\Users"', "config.toml:2: this is not valid TOML"),
        ("config.toml", "", "has no MCP servers"),
        ("config.toml", 'model = "gpt-5"', "has no MCP servers"),
        ("mcp.json", '/*\n\n*/ {"servers": {\n"a": {"command": oops}}}', "mcp.json:4: this is not valid"),
        ("mcp.json", '{"servers": {"a": {"command": "x", "envFile": "gone.env"}}}', "gone.env"),
        ("mcp.json", '{"servers": {"a": {"command": "${input:my-id}"}}}', "INPUT_MY_ID is not set"),
        ("mcp.json", '# mine\n{"servers": {}}', "mcp.json:1: .* begin a comment with //"),
        ("config.yaml", "mcpServers:\n- uses: a/b", 'in place of "uses"'),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, name, text, problem):
    with pytest.raises(JobError, match=problem):
        read(name, text)


def test_a_secret_that_codex_forwards_is_left_for_temporals_workers(project):
    project.write("config.toml", '[mcp_servers.a]\ncommand = "x"\nenv_vars = ["SHOP_TOKEN", "NOT_SET"]')
    job = load_job(project.job(servers="config.toml"), Overrides(temporal="localhost:7233"))
    assert json.loads(job.stored)["servers"]["a"]["env"] == {"SHOP_TOKEN": "${SHOP_TOKEN}"}
