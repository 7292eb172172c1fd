"""One tool that both reads and writes, through the command and a real SQLite."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mcprun.tools.write_policy import writes_note
from support.endpoint import call, results_in
from support.project import SERVER, server

SELECT, UPDATE = "select count(*) as n from tickets", "update tickets set label = 'x'"
RULE = {"execute_sql": "args.sql is select"}


def db(**keys):
    script = str(Path(SERVER).with_name("sql_server.py"))
    return {"db": {"command": sys.executable, "args": ["-S", script], "read_only": RULE, **keys}}


def sql(text):
    return call("execute_sql", sql=text)


def scripted(text):
    return {"tool": "execute_sql", "args": {"sql": text}}


def query(text):
    with closing(sqlite3.connect("shop.db", isolation_level=None)) as connection:
        return connection.execute(text).fetchall()


def received(project):
    return list(map(json.loads, project.read("statements.jsonl").splitlines()))


@pytest.fixture(autouse=True)
def tickets(project):
    query("create table tickets as select 1 as id, 'hello' as body, null as label")
    query("insert into tickets values (2, 'lawyer', null)")


@pytest.mark.parametrize("rule", [RULE, ["*", RULE], {"*": True, **RULE}])
def test_a_select_is_sent_and_an_update_waits(project, model, rule):
    model.script(sql(SELECT), sql(UPDATE))
    case = project.run(servers=db(read_only=rule)).case
    assert (case["status"], received(project)) == ("waiting", [SELECT])
    assert "do not meet `args.sql is select`" in case["reason"]


@pytest.mark.parametrize("rule", [["!exec*", RULE], {"execute_sql": "args.nope is select"}])
def test_a_withdrawn_or_broken_rule_leaves_a_write(project, model, rule):
    model.script(sql(SELECT))
    assert project.run(servers=db(read_only=rule)).case["status"] == "waiting"


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ({"!a": "args.n > 1"}, "takes no condition"),
        ({"a": "arg.sql is select"}, '"arg.sql" is undefined'),
        ({"a": "row.safe"}, 'follows from "args"'),
    ],
)
def test_a_wrong_rule_is_refused(project, rule, problem):
    assert problem in project.command(project.job(servers=db(read_only=rule))).err


def test_a_waiting_select_shows_the_rule_and_resume_reads_it(project, model):
    model.script(sql(SELECT), "done")
    ran = project.run(servers=db(read_only=[]))
    assert '`read_only: {execute_sql: "args.sql is select"}`' in ran.case["reason"]
    project.job(servers=db())
    assert project.command("resume", "last", "--json").case["status"] == "ok"


@pytest.mark.parametrize(("text", "status"), [("select 'hang'", "failed"), (f"{UPDATE} -- hang", "waiting")])
def test_only_a_slow_write_has_an_unknown_outcome(project, model, text, status):
    model.script(sql(text), "done")
    ran = project.run(servers=db(writes="allow"), limits={"tool_time": "100ms"})
    assert ran.case["status"] == status


def test_a_select_does_not_correct_a_failed_update(project, model):
    model.script(sql("update nope set a = 1"), sql(SELECT), "done")
    assert project.run(servers=db(writes="allow")).case["status"] == "failed"


def test_a_failed_select_does_not_hold_back_an_update(project, model):
    model.script([sql("select nope"), sql(UPDATE)], sql(SELECT), "done")
    assert project.run(servers=db(writes="allow")).case["status"] == "ok"


def test_a_select_corrects_a_call_with_a_misnamed_argument(project, model):
    model.script(call("execute_sql", query=SELECT), sql(SELECT), "done")
    assert project.run(servers=db()).case["status"] == "ok"


def test_reads_are_cached_until_a_write(project, model):
    model.script(sql(SELECT), sql(SELECT), sql(UPDATE), sql(SELECT), "done")
    project.run(servers=db(writes="allow", cache="1h"))
    assert received(project) == [SELECT, UPDATE, SELECT]


def test_a_test_sends_the_reads_and_fakes_the_writes(project, model):
    model.script(lambda request: [sql(SELECT), sql(UPDATE), "done"][len(results_in(request))])
    project.command("test", project.job({"expect": {"contains": "done"}}, servers=db(writes="allow")))
    assert set(received(project)) == {SELECT}
    assert ["[{'n': 2}]", "Done."] in map(results_in, model.requests)


def test_the_call_command_follows_the_rule(project):
    job = project.job(servers=db(writes="deny"))
    codes = [project.command("call", job, "execute_sql", f"sql={text}").code for text in (SELECT, UPDATE)]
    assert (codes, received(project)) == ([0, 1], [SELECT])


def test_a_triage_writes_its_labels_and_holds_the_risky_one(project, model):
    label = "it's \\'; drop table tickets; --"
    model.script(json.dumps({"label": label, "risky": False}), on="hello")
    model.script(json.dumps({"label": "legal", "risky": True}), on="lawyer")
    fields = {"label": {"type": "string"}, "risky": {"type": "boolean"}}
    update = "update tickets set label = {{ row.output.label | sql }} where id = {{ row.row.id | sql }}"
    tasks = [
        {"id": "fetch", "call": scripted("select id, body from tickets")},
        {
            "id": "classify",
            "needs": "fetch",
            "each": {"from": "tasks.fetch.data | from_python"},
            "prompt": "{{ row.body }}",
            "output": {"type": "object", "properties": fields},
        },
        {
            "id": "save",
            "needs": "classify",
            "each": {"from": "tasks.classify.cases"},
            "call": scripted(update),
        },
    ]
    ran = project.run(tasks=tasks, servers=db(writes={"execute_sql": "not row.output.risky"}))
    assert (ran.statuses["save/1"], ran.statuses["save/2"]) == ("ok", "waiting")
    assert query("select label from tickets") == [(label,), (None,)]


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("args.amount <= calls[-1].data.sum", "ok"),
        ("args.amount < calls[-1].data.sum", "waiting"),
        ("calls[1].ok", "waiting"),
        ("row != 'risky'", "waiting"),
    ],
)
def test_a_write_rule_sees_earlier_calls_and_asks_where_it_cannot_tell(project, model, rule, status):
    model.script(call("add", a=2, b=3), call("refund", amount=5), "done")
    assert project.run(servers={"t": server(writes={"refund": rule})}).case["status"] == status


def test_the_note_on_many_writes_is_one_short_line():
    note = writes_note([f"github.tool_{number}" for number in range(70)])
    assert note == "70 tools write, so a call of one may need approval; `mcp-run tools` lists them"
