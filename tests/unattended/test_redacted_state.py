"""Keys, rows and frozen jobs that earlier versions stored redacted."""

import hashlib
import sqlite3
from contextlib import closing

import pytest

from support.endpoint import call, prompt_of
from support.project import server

DOMAIN = "example.com"


def pay(project, model, *ids, **keys):
    model.script(lambda request: call("save", to=prompt_of(request)), "paid")
    project.write("rows.csv", "\n".join(["id", *ids]))
    task = {"each": "rows.csv", "once": True, "prompt": "{{ row.id }}"}
    return project.run(task, servers={"t": server(writes="allow")}, concurrency=1, **keys)


def paid(project):
    return [entry["args"]["to"] for entry in project.ledger]


def redact_state(project, secret=DOMAIN):
    """Rewrites the database as version 0.3 left it, where it took this value for a secret."""
    columns = {"once": ["case_id"], "events": ["case_id"], "cases": ["id", "key", "row"], "plans": ["spec"]}
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        for table, names in columns.items():
            changes = ", ".join(f"{name} = replace({name}, ?1, '[redacted]')" for name in names)
            db.execute(f"UPDATE {table} SET {changes}", (secret,))
        ((job,),) = db.execute("SELECT DISTINCT job FROM plans")
        db.execute("UPDATE plans SET seals = ?", (hashlib.sha256((job + secret).encode()).hexdigest()[:3],))


def seal_of(project, value):
    return hashlib.sha256(f"{project.folder / 'job.yaml'}{value}".encode()).hexdigest()[:3]


@pytest.fixture
def other(project):
    """A domain whose short hash differs from that of DOMAIN, in this project's folder."""
    domains = (f"other{number}.org" for number in range(9))
    return next(domain for domain in domains if seal_of(project, domain) != seal_of(project, DOMAIN))


@pytest.mark.parametrize("pruned", [False, True])
def test_a_redacted_key_is_recognised_though_its_variable_is_gone(project, model, pruned):
    pay(project, model, "ann@example.com")
    redact_state(project)
    if pruned:
        project.command("prune", "--keep", 0)
    ran = pay(project, model, "ann@example.com", "bob@example.com")
    assert ran.statuses == {"a/ann@example.com": "skipped", "a/bob@example.com": "ok"}
    assert ran.cases["a/ann@example.com"]["answer"] == "paid"
    assert paid(project) == ["ann@example.com", "bob@example.com"]


def test_of_two_rows_that_fit_a_key_the_hashes_of_its_run_tell_which_is_done(project, model, other):
    pay(project, model, "ann@example.com")
    redact_state(project)
    ran = pay(project, model, f"ann@{other}", "ann@example.com")
    assert ran.statuses == {f"a/ann@{other}": "ok", "a/ann@example.com": "skipped"}


def test_two_rows_that_fit_the_key_of_a_pruned_run_wait_for_a_person(project, model):
    pay(project, model, "ann@example.com")
    redact_state(project)
    project.command("prune", "--keep", 0)
    rows = ("ann@other.org", "ann@example.com")
    assert set(pay(project, model, *rows).statuses.values()) == {"waiting"}
    project.command("approve", "last", "a/ann@example.com", "--happened")
    project.command("approve", "last", "a/ann@other.org", "--not-happened")
    assert set(pay(project, model, *rows).statuses.values()) == {"skipped"}
    assert paid(project) == ["ann@example.com", "ann@other.org"]


def test_a_row_that_only_resembles_a_redacted_key_is_not_skipped(project, model, other):
    pay(project, model, "ann@example.com")
    redact_state(project)
    assert pay(project, model, f"ann@{other}").statuses == {f"a/ann@{other}": "waiting"}


def test_a_key_that_was_redacted_whole_does_not_hold_up_other_rows(project, model, other):
    pay(project, model, DOMAIN)
    redact_state(project)
    assert pay(project, model, other).statuses == {f"a/{other}": "ok"}
    assert pay(project, model, DOMAIN).statuses == {f"a/{DOMAIN}": "skipped"}


def test_a_row_whose_own_text_has_the_mark_stands_for_no_other(project, model):
    project.run({"each": [{"id": "ann@[redacted]"}], "once": True})
    ran = project.run({"each": [{"id": "ann@[redacted]"}, {"id": "ann@example.com"}], "once": True})
    assert ran.statuses == {"a/ann@[redacted]": "skipped", "a/ann@example.com": "ok"}


def test_a_resumed_run_gets_its_rows_and_its_job_back_whole(project, model):
    project.write(
        "out.j2", "{{ vars.names[vars.domain] }} {{ tasks.a.cases | map(attribute='row.id') | join(' ') }}"
    )
    keys = {
        "vars": {"domain": DOMAIN, "names": {DOMAIN: "Example"}},
        "outputs": [{"template": "out.j2", "path": "out.txt"}],
    }
    ids = [f"{name}@example.com" for name in ("ann", "bob", "cy")]
    assert pay(project, model, *ids, budget={"tokens": 200}, **keys).statuses["a/cy@example.com"] == "pending"
    redact_state(project)
    project.write("job.yaml", project.read("job.yaml").replace("tokens: 200", "tokens: 9000"))
    assert project.command("resume").code == 0
    assert project.read("out.txt").split() == ["Example", *ids]
    assert set(pay(project, model, *ids).statuses.values()) == {"skipped"}
    assert paid(project) == ids
