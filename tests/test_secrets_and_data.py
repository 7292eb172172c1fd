"""Secrets stay out of what a run stores and sends, and the job's data stays as it is."""

import json
import socket

import pytest

from support.endpoint import Http, call, prompt_of, results_in
from support.project import server

KEY = "sk-made-up-4f9a8b7c6d5e"
SETTINGS = {"TOKEN_AUDIENCE": "example.com", "S3_KEY_PREFIX": "invoices/", "API_TOKEN_EXPIRES": "2026-12-31"}


def everything(project, model, ran):
    files = b"".join(path.read_bytes() for path in project.home.rglob("*") if path.is_file())
    return files.decode("latin-1") + ran.out + ran.err + json.dumps(model.requests)


def using(*names, **keys):
    return {"t": server(env={name: f"${{{name}}}" for name in names}, **keys)}


def pass_through(project, model, value, servers):
    """Sends a value through a row, a key, `vars`, a condition, a write and an output. Returns each form."""
    model.script(lambda request: call("save", note=prompt_of(request)), "done")
    project.write("rows.csv", f"id\n{value}\n")
    project.write("out.j2", "{{ tasks.a.cases[0].row.id }} {{ vars.copy }}")
    ran = project.run(
        {"each": "rows.csv", "when": f"row.id == '{value}' == vars.copy", "prompt": "{{ row.id }}"},
        servers=servers,
        vars={"copy": value},
        outputs=[{"template": "out.j2", "path": "out.txt"}],
    )
    assert ran.statuses == {f"a/{value}": "ok"}
    ((row,),) = project.sql("SELECT row FROM cases")
    return {json.loads(row)["id"], project.ledger[0]["args"]["note"], *project.read("out.txt").split()}


@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *SETTINGS.items(),
        ("TOKEN_HOME", "example.com"),
        ("S3_KEY", "invoices/2026.csv"),
        ("SECRET_ROTATED", "2026-12-31"),
        ("JIRA_PROJECT_KEY", "OPS-2026"),
        ("POSTGRES_PASSWORD", "postgres"),
        ("ADMIN_PASSWORD", "20262026"),
    ],
)
def test_a_setting_or_a_plain_word_changes_no_data(project, model, name, value, used):
    project.write(".env", f"{name}={value}\n")
    servers = using(*[name] * used, writes="allow")
    assert pass_through(project, model, f"ann@{value}", servers) == {f"ann@{value}"}


@pytest.mark.parametrize("value", [KEY, "postgres://app:postgres@db"])
def test_a_row_keeps_an_unused_credential_and_a_plain_password(project, model, value):
    project.write(".env", f"OTHER_API_KEY={KEY}\nDB_PASSWORD=postgres\n")
    model.script(lambda request: call("save", note=prompt_of(request)), "done")
    project.write("rows.csv", f"id\n{value}\n")
    ran = project.run(
        {"each": "rows.csv", "prompt": "{{ row.id }}"}, servers=using("DB_PASSWORD", writes="allow")
    )
    assert ran.statuses == {f"a/{value}": "ok"}
    assert project.ledger[0]["args"] == {"note": value}


def test_an_answer_may_repeat_an_unused_credential_that_its_row_holds(project, model):
    project.write(".env", f"OTHER_API_KEY={KEY}\n")
    project.write("rows.csv", f"id\n{KEY}\n")
    model.script(prompt_of)
    assert project.run({"each": "rows.csv", "prompt": "{{ row.id }}"}).case["answer"] == KEY


@pytest.mark.parametrize("password", ["postgres", KEY])
def test_a_secret_in_vars_changes_the_outcome_of_no_condition(project, model, password):
    project.write(".env", f"DB_PASSWORD=made-up-{password}-prod\nADMIN_PASSWORD={password}\n")
    model.script(call("save"), "done")
    ran = project.run(
        {"when": f"vars.admin_password | length == {len(password)}", "prompt": "Use {{ vars.db_password }}."},
        vars={"db_password": "${DB_PASSWORD}", "admin_password": "${ADMIN_PASSWORD}"},
        servers=using(writes={"save": "not vars.db_password.endswith('-prod')"}),
    )
    assert (ran.case["status"], project.called) == ("waiting", [])
    assert "made-up-" not in everything(project, model, ran)


def test_a_new_setting_does_not_make_a_once_key_new(project, model):
    model.script(call("save"), "done")
    task = {"each": [{"id": "ann@example.com"}], "once": True}
    project.run(task, servers=using(writes="allow"))
    project.write(".env", "TOKEN_AUDIENCE=example.com\n")
    model.script(call("save"), "done")
    assert project.run(task, servers=using(writes="allow")).statuses == {"a/ann@example.com": "skipped"}
    assert project.called == ["save"]


@pytest.mark.parametrize("secret", [KEY, "hunter2"])
def test_a_row_that_holds_a_used_secret_is_refused_with_its_line(project, model, secret):
    project.write(".env", f"SHOP_PASSWORD={secret}\n")
    project.write("rows.csv", f"id,note\n1,fine\n2,log in with {secret}\n")
    ran = project.run({"each": "rows.csv"}, servers=using("SHOP_PASSWORD"))
    assert ran.code == 2
    assert 'rows.csv:3: row 2: "note" holds a secret' in ran.err
    assert secret not in everything(project, model, ran)


def test_a_row_in_which_a_short_password_is_part_of_a_word_is_run(project):
    project.write(".env", "SHOP_PASSWORD=hunter2\n")
    ran = project.run({"each": [{"id": "hunter25"}]}, servers=using("SHOP_PASSWORD"))
    assert ran.statuses == {"a/hunter25": "ok"}


def result_of(project, model, text, servers):
    """What the model is shown of a tool's result."""
    project.write("reply.json", json.dumps({"result": {"content": [{"type": "text", "text": text}]}}))
    model.script(call("raw", file="reply.json"), "done")
    project.run(servers=servers)
    return results_in(model.requests[-1])[0]


def test_a_server_that_reads_dotenv_shows_its_settings_and_no_credential(project, model):
    settings = "".join(f"{name}={value}\n" for name, value in SETTINGS.items())
    project.write(".env", f"{settings}OTHER_API_KEY={KEY}\nDB_PASS=postgres\n")
    shown = result_of(project, model, f"{project.read('.env')}and {KEY}", using())
    assert shown == f"{settings}OTHER_API_KEY=[redacted]\nDB_PASS=[redacted]\nand [redacted]"


def test_a_plain_word_is_a_secret_only_where_it_stands_as_a_credential(project, model):
    project.write(".env", "POSTGRES_PASSWORD=postgres\n")
    lines = [
        "postgres://postgres:{}@postgres/postgres",
        "user=postgres password={} engine=postgres",
        '{{"key": "postgres", "password": "{}"}}',
        "Server=postgres;Pwd={};",
        "psql --password {} postgres",
        "ALTER ROLE postgres PASSWORD '{}'",
        "machine postgres login postgres password {}",
        "password authentication failed for user postgres",
        "password=postgresql",
    ]
    shown = result_of(project, model, "\n".join(lines).format(*["postgres"] * 7), using("POSTGRES_PASSWORD"))
    assert shown == "\n".join(lines).format(*["[redacted]"] * 7)


@pytest.mark.parametrize("password", ["hunter2", "p@ss!w", "xkcdqzt"])
def test_a_short_password_that_a_tool_echoes_is_taken_out(project, model, password):
    project.write(".env", f"DB_PASSWORD={password}\n")
    model.script(call("env", name="DB_PASSWORD", before="It is "), "done")
    ran = project.run(servers=using("DB_PASSWORD"))
    assert results_in(model.requests[-1]) == ["It is [redacted]"]
    assert password not in everything(project, model, ran)


@pytest.mark.parametrize(
    "key", ["Zk3x9Qw7Lm2Pv8Rt5Yb1", "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "opensesame"]
)
@pytest.mark.parametrize("url", ["${SHOP_URL}", "${SHOP_HOST}/s/${SHOP}/mcp"])
def test_a_key_in_the_path_of_a_server_that_is_down_reaches_nothing(project, model, url, key):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"http://127.0.0.1:{closed.getsockname()[1]}"
        project.write(".env", f"SHOP_URL={host}/s/{key}/mcp\nSHOP_HOST={host}\nSHOP={key}\n")
        ran = project.run(servers={"t": {"url": url}})
    assert f"{host}/s/[redacted]/mcp" in ran.json["reason"]
    assert key not in everything(project, model, ran)


def test_a_generated_key_in_a_query_is_not_stored_whatever_its_name_and_the_run_resumes(project, model):
    key = "Zk3x9Qw7Lm2Pv8Rt5Yb1"
    project.write(".env", f"MODEL_URL={model.url}?code={key}&api-version=2026-05-01\n")
    project.model["base_url"] = "${MODEL_URL}"
    model.script(Http(400))
    assert key not in everything(project, model, project.run())
    assert "api-version=2026-05-01" in project.sql("SELECT spec FROM plans")[0][0]
    model.script("done")
    assert project.command("resume", "--errors").code == 0
    assert key in model.paths[-1]
