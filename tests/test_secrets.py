import json

import pytest

from mcprun.secrets import Redactor, StreamRedactor, embedded_secrets, is_credential
from support.endpoint import Http, call, results_in
from support.project import server

KEY = "sk-made-up-4f9a8b7c6d5e"


def everything_written(project, *more):
    files = [path for path in project.home.rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files) + "".join(more).encode()


def test_a_key_reaches_the_mocks_and_nothing_else(project, model, monkeypatch):
    monkeypatch.setenv("MY_VALUE", KEY)
    model.script(call("env", name="SHOP_TOKEN"), Http(500, f"bad key {KEY}"), f"It is {KEY}", on="tool")
    model.script(Http(400, {"error": {"message": f"Incorrect key: {KEY}"}}), on="error")
    project.write("page.j2", "{{ vars.copy }} {{ tasks.a.cases }}")
    job = project.job(
        {"each": ["tool", "error"], "prompt": "{{ row }} {{ vars.copy }}"},
        model=project.model | {"api_key": "${MY_VALUE}", "headers": {"X-Auth": "Bearer ${MY_VALUE}"}},
        servers={"t": server(faults={"note_env": "SHOP_TOKEN"}, env={"SHOP_TOKEN": "${MY_VALUE}"})},
        vars={"copy": "${MY_VALUE}"},
        outputs=[{"template": "page.j2", "path": "out.txt", "partial": True}],
    )
    ran = project.start(job, "--verbose").finish()
    assert model.headers[0]["Authorization"] == model.headers[0]["X-Auth"] == f"Bearer {KEY}"
    assert [event["text"] for event in project.events("returned", "a/1")] == ["[redacted]"]
    assert "asked for [redacted]" in project.sql("SELECT output FROM servers")[0][0]
    assert project.read("environ.txt") == f"{KEY}\n"
    (project.folder / "environ.txt").unlink()
    exports = (["export", "--format", format] for format in ("html", "csv", "jsonl"))
    shown = [project.command(*args).out for args in (*exports, ["show", "--json"], ["show", "last", "a/1"])]
    elsewhere = [ran.out, ran.err, *shown, project.read("out.txt"), json.dumps(model.requests)]
    assert KEY.encode() not in everything_written(project, *elsewhere)
    stored = json.loads(project.sql("SELECT spec FROM plans")[0][0])
    assert (stored["model"]["api_key"], stored["model"]["headers"]) == (
        "${MY_VALUE}",
        {"X-Auth": "Bearer ${MY_VALUE}"},
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"servers": {"t": server(env={"PGPASSWORD": KEY})}},
        {"servers": {"t": server(env={"DATABASE": f"postgres://me:{KEY}@db/shop"})}},
        {"servers": {"t": server(env={"FEED": f"https://feed.example/?a=1&access_token={KEY}"})}},
        {"servers": {"t": server(env={"SETTING": KEY})}, "secrets": ["SETTING"]},
        {"servers": {"t": server() | {"args": [*server()["args"], "--api-key", KEY]}}},
        {"servers": {"t": server() | {"args": [*server()["args"], f"--token={KEY}"]}}},
        {"servers": {"t": server() | {"args": [*server()["args"], f"Authorization: Bearer {KEY}"]}}},
        {"servers": {"t": server(env={"Setting": KEY})}, "secrets": ["setting"]},
        {"servers": {"t": server(env={"HEADERS": json.dumps({"Authorization": f"Bearer {KEY}"})})}},
        {"servers": {"t": server(env={"CONNECTION": f"host=db password={KEY} user=me"})}},
        {"servers": {"t": server(env={"REMOTE": f"https://{KEY}@git.example/"})}},
        {"servers": {"t": server(env={"START": f"srv --env=API_KEY={KEY}"})}},
        {"servers": {"t": server(env={"START": f"srv --token {KEY} --fast"})}},
        {"vars": {"plain": "x-${SOME_SECRET}"}},
        {"vars": {"login": {"password": KEY}}},
        {"secrets": "UNUSED"},
    ],
)
def test_a_secret_is_found_wherever_it_is_written(project, model, monkeypatch, keys):
    monkeypatch.setenv("SOME_SECRET", KEY)
    monkeypatch.setenv("UNUSED", KEY)
    model.script(f"I know {KEY}")
    assert project.run({"prompt": KEY}, **keys).case["answer"] == "I know [redacted]"
    assert KEY.encode() not in everything_written(project, json.dumps(model.requests))


def test_a_secret_is_taken_out_before_a_result_is_cut(project, model):
    model.script(call("env", name="API_KEY", before="x" * 10), "done")
    project.run(servers={"t": server(env={"API_KEY": KEY})}, limits={"result_chars": 25})
    assert results_in(model.requests[1]) == ["x" * 10 + "[redacted]"]


def test_the_stored_job_holds_no_short_secret_and_every_other_value(project, monkeypatch):
    monkeypatch.setenv("REGION", "Nordics")
    env = {"PASSWORD": "pw1", "DB": "mysql://me:p/w2@db", "REGION": "${REGION}"}
    project.run(servers={"t": server(env=env)})
    stored = json.loads(project.sql("SELECT spec FROM plans")[0][0])["servers"]["t"]["env"]
    assert stored == {"PASSWORD": "[redacted]", "DB": "mysql://me:[redacted]@db", "REGION": "Nordics"}


def test_a_secret_is_found_inside_json_and_urls():
    redactor = Redactor(['p@ss "word"/é', "short"])
    assert (
        redactor.text('p@ss \\"word\\"/\\u00e9 p%40ss+%22word%22%2F%C3%A9 short')
        == "[redacted] [redacted] short"
    )
    assert "word" not in redactor.tail('ss "word"/é and so on, for long enough to have an end that is kept')


def test_names_of_credentials_are_told_from_other_names():
    secret = """api_key X-Api-Key apiKey API_KEY_2 API_KEYS GITHUB_TOKEN_PROD Authorization AUTH_HEADER
        PGPASSWORD DB_PASS DB_PW STRIPE_KEY STRIPE_KEY_LIVE OBJECT_STORAGE_KEY key
        SLACK_WEBHOOK_URL 数据库密码"""
    plain = """max_tokens TOKEN_FILE AUTH_URL AUTH_PROVIDER AUTH0_DOMAIN no-auth sort_key keyword key_metric
        author PWD passenger pass_mark secretary"""
    assert [name for name in f"{secret} {plain}".split() if is_credential(name)] == secret.split()


def test_ordinary_variables_reach_the_prompt(project, model):
    values = {
        "region": {"key": "north-america"},
        "note": "Key: focus on the regions",
        "email_signature": "Kind regards",
    }
    project.run({"prompt": "{{ vars }}"}, vars=values)
    assert json.loads(model.prompts[0]) == values


def test_a_password_that_is_a_plain_word_breaks_no_protocol_and_changes_no_prompt(project, model):
    project.write(".env", "A_PASSWORD=postgres\nB_PASSWORD=required\nC_PASSWORD=assistant\n")
    faults = {"tools": ["postgres_query"], "schema": {"type": "object", "required": ["sql"]}}
    model.script(lambda request: call(request["tools"][0]["function"]["name"], sql="x"), "done")
    ran = project.run({"prompt": "Is postgres up?"}, servers={"t": server(faults=faults)})
    assert (ran.code, project.called) == (0, ["postgres_query"])
    assert model.requests[0]["tools"][0]["function"]["parameters"]["required"] == ["sql"]
    assert model.requests[1]["messages"][1]["role"] == "assistant"
    assert model.prompts[0] == "Is postgres up?"
    assert "secret" not in ran.err.replace(str(project.folder.parent), "")


def test_a_stream_tells_a_credential_from_a_word_across_its_pieces():
    text, shown = "postgres password=postgres hunter25 hunter2 x://a:postgres@b hunter2", []
    stream = StreamRedactor(Redactor(["postgres", "hunter2"]), shown.append)
    for character in text:
        stream.add(character)
    stream.finish(text)
    assert "".join(shown) == "postgres password=[redacted] hunter25 [redacted] x://a:[redacted]@b [redacted]"


def test_a_secret_is_found_from_its_hash_alone():
    worker = Redactor()
    worker.own.add_hashes(Redactor([KEY, "short-one"]).hashes("job"), "job")
    assert worker.child().text(f"密 x{KEY}y {KEY[:-1]} short-one") == f"密 x[redacted]y {KEY[:-1]} short-one"


@pytest.mark.parametrize("piece", ["://a:", "a=", "a"])
def test_a_very_long_setting_is_searched_to_its_end(piece):
    assert set(embedded_secrets(f"http://{piece * 100_000} token={KEY}", "token".__eq__)) == {("token", KEY)}


def test_a_listed_secret_that_is_not_set_is_pointed_out(project):
    assert '"secrets" lists SHOP_PNI, and nothing' in project.run(secrets=["SHOP_PNI"]).err


def test_a_description_of_a_tool_named_like_a_credential_is_no_secret(project, model):
    describe = {
        "get_token": {"description": "Fetch a queue token.", "params": {"key": "Which queue it is for."}}
    }
    faults = {"tools": ["get_token"], "schema": {"type": "object", "properties": {"key": {}}}}
    ran = project.run(servers={"t": server(faults=faults, describe=describe | {"get_tokn": "Other."})})
    offered = model.requests[0]["tools"][0]["function"]
    assert offered["description"] == "Fetch a queue token."
    assert offered["parameters"]["properties"]["key"]["description"] == "Which queue it is for."
    assert "get_tokn" in ran.err


def test_a_listed_secret_that_is_a_plain_number_is_pointed_out(project):
    ran = project.run(secrets=["PIN"], servers={"t": server(env={"PIN": "4711"})})
    assert '"secrets" lists PIN, but its value is a plain word or number' in ran.err
