"""OAuth against the SDK's own authorization server: `login` once, and nobody at hand after that."""

import json
import webbrowser

import httpx2
import pytest
from click.testing import CliRunner

from mcprun.cli import commands
from support.endpoint import call, results_in
from support.http_server import CLIENT_CREDENTIALS, Fault
from support.project import server


@pytest.fixture(autouse=True)
def browser(monkeypatch):
    monkeypatch.setattr(
        webbrowser, "open", lambda url: httpx2.get(url, follow_redirects=True, trust_env=False)
    )


def log_in(*args):
    return CliRunner().invoke(commands, ["login", *map(str, args)], catch_exceptions=False)


@pytest.mark.parametrize(("transport", "keys"), [("http", {}), ("sse", {"auth": "oauth"})])
def test_after_one_login_runs_renew_their_own_tokens(project, model, serve, monkeypatch, transport, keys):
    remote = serve(transport, oauth=True)
    monkeypatch.setenv("http_proxy", model.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    servers = {"shop": {"url": remote.url, "writes": "allow", **keys}, "t": server(tools="add")}
    reason = project.run(servers=servers).case["reason"]
    assert "HTTP 401" in reason and "`mcp-run login JOB shop`" in reason

    signed_in = log_in("job.yaml")
    assert (signed_in.exit_code, signed_in.stdout) == (0, 'Signed in to "shop", which offers 4 tools.\n')

    remote.issuer.access.clear()
    expire_then_save = lambda _: remote.issuer.access.clear() or call("save")  # noqa: E731
    model.script(expire_then_save, call("header", name="authorization"), "done")
    ran = project.command("job.yaml", "--verbose")
    assert (ran.code, remote.called, remote.issuer.logins) == (0, ["save"], 1)
    assert results_in(model.requests[-1]) == ["saved", "Bearer [redacted]"]

    tokens = project.home / "tokens"
    assert {path.stat().st_mode & 0o077 for path in [project.home, tokens, *tokens.rglob("*")]} == {0}
    others = [path for path in project.home.rglob("*") if path.is_file() and tokens not in path.parents]
    seen = [signed_in.output, ran.out, ran.err, json.dumps(model.requests)]
    everything = "".join([*seen, *(path.read_bytes().decode("latin-1") for path in others)])
    assert len(remote.issuer.issued) == 6
    assert [token for token in remote.issuer.issued if token in everything] == []


def test_a_login_at_a_url_names_its_host_and_refuses_one_with_credentials(project, serve):
    url = serve().url
    plain, keyed = log_in(url), log_in(url.replace("//", "//me:hunter2@"))
    assert plain.exit_code == 1 and url.split("/")[2] in plain.stderr
    assert keyed.exit_code == 2 and "it needs no login" in keyed.stderr and "hunter2" not in keyed.stderr


def test_a_revoked_login_stops_the_run_and_never_opens_a_browser(project, model, serve):
    remote = serve(oauth=True)
    assert log_in(remote.url).exit_code == 0
    model.script(lambda _: remote.issuer.access.clear() or remote.issuer.refresh.clear() or call("save"))
    ran = project.run({"each": [1, 2]}, servers={"t": {"url": remote.url, "writes": "allow"}}, concurrency=1)
    assert (ran.statuses, remote.called, remote.issuer.logins) == ({"a/1": "error", "a/2": "pending"}, [], 1)
    assert "`mcp-run login JOB t`" in ran.cases["a/1"]["reason"]


def test_a_call_that_needs_another_scope_names_the_login_that_adds_it(project, model, serve):
    remote = serve(oauth=True)
    log_in(project.job(servers={"t": {"url": remote.url}}))
    challenge = {"WWW-Authenticate": 'Bearer error="insufficient_scope", scope="write"'}
    remote.faults["tools/call"] = [Fault(403, headers=challenge)]
    model.script(call("echo"), "done")
    assert project.command("job.yaml").code == 1
    assert "`mcp-run login JOB t --scope write`" in results_in(model.requests[1])[0]
    assert log_in("job.yaml", "t", "--scope", "write").exit_code == 0
    assert remote.issuer.access[remote.issuer.issued[-2]].scopes == ["read", "write"]


def test_client_credentials_need_no_login(project, model, serve):
    remote = serve(oauth=True)
    auth = {"issuer": remote.origin, **CLIENT_CREDENTIALS}
    model.script(lambda _: remote.issuer.access.clear() or call("header", name="authorization"), "done")
    assert project.run(servers={"t": {"url": remote.url, "auth": auth}}).code == 0
    assert results_in(model.requests[1]) == ["Bearer [redacted]"]
    assert not (project.home / "tokens").exists()
    assert CLIENT_CREDENTIALS["client_secret"] not in project.sql("SELECT spec FROM plans")[0][0]

    reason = project.run(servers={"t": {"url": remote.url, "auth": auth | {"client_secret": "x"}}}).case[
        "reason"
    ]
    assert "HTTP 401: 'invalid_client'" in reason and 'check "url" and "auth"' in reason
    auth = {"issuer": remote.origin, "client_id": "batch", "private_key": "key.pem"}
    assert "not a PEM key" in project.run(servers={"t": {"url": remote.url, "auth": auth}}).case["reason"]


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        ([], 2, "name the server to sign in to: open, other"),
        (["opne"], 2, 'did you mean "open"?'),
        (["t"], 2, "it needs no login"),
        (["keyed"], 2, "it needs no login"),
        (["open"], 1, "did not ask for authorization"),
    ],
)
def test_a_login_that_makes_no_sense_says_why(project, serve, args, code, words):
    url = serve().url
    keyed = {"url": url, "auth": {"token": "x"}}
    job = project.job(servers={"open": {"url": url}, "other": {"url": url}, "keyed": keyed, "t": server()})
    result = log_in(job, *args)
    assert result.exit_code == code and words in result.stderr
