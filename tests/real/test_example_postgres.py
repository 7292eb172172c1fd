"""The example jobs that use Postgres, through postgres-mcp at the version that their files name."""

import csv
import html
import json
import os
import re
import subprocess
import threading
from decimal import Decimal

import pytest

from support.endpoint import DROP, prompt_of
from support.examples import run_unattended
from support.postgres import postgres, postgres_mcp
from support.project import wait_until

RISKY = set(range(250, 3001, 250))
LABELS = ["billing", "shipping", "account"]  # of the sample tickets, in turn

# Records each update of a ticket. The update of a ticket in `paused` stays under way until it is taken out.
AUDIT = """
CREATE TABLE audit (ticket integer, label text);
CREATE TABLE paused (ticket integer);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO audit VALUES (NEW.id, NEW.label);
    WHILE EXISTS (SELECT FROM paused WHERE ticket = NEW.id) LOOP
        PERFORM pg_sleep(0.05);
    END LOOP;
    RETURN NEW;
END $$;
CREATE TRIGGER audit AFTER UPDATE ON tickets FOR EACH ROW EXECUTE FUNCTION audit();
"""
CLIENTS = "SELECT wait_event FROM pg_stat_activity WHERE usename IS NOT NULL AND datname IS NOT NULL"


@pytest.fixture(scope="module")
def running():
    with postgres() as database:
        yield database


@pytest.fixture
def db(running, monkeypatch):
    running.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    monkeypatch.setenv("DATABASE_URI", running.uri)
    return running


@pytest.fixture
def example(project, db, monkeypatch):
    """Copies a job with `init`, follows the instructions that it prints, and gives it the scripted model."""

    def prepare(name):
        instructions = project.command("init", "--example", name).out
        server = postgres_mcp(re.search(r"pipx install (\S+)", instructions)[1])
        monkeypatch.setenv("PATH", str(server), prepend=os.pathsep)
        db.sql(project.read(re.search(r"psql .* -f (\S+)", instructions)[1]))
        job = project.read(f"{name}.yaml").replace("${MCP_RUN_MODEL:-local}", json.dumps(project.model))
        return project.write(f"{name}.yaml", job)

    return prepare


def last_month(db):
    [[month]] = db.sql("SELECT to_char(max(issued_on), 'YYYY-MM') FROM invoices")
    return month


def sections_of(page):
    """The HTML under each region's heading, and under "all" what comes before the first."""
    top, *parts = re.split(r"<h2>(.*?)</h2>", html.unescape(page))
    return {"all": top} | dict(zip(parts[::2], parts[1::2], strict=True))


def tiles_in(section):
    return [Decimal(figure.replace(",", "")) for figure in re.findall(r"<b>\$?([\d,.]+)</b>", section)]


def first_debtor(request):
    customer, amount = re.search(r"'customer': .(.+?)., .*?Decimal\('(.+?)'", prompt_of(request)).groups()
    return f"{customer} owes ${amount}."


def test_the_month_end_reports_figures_equal_those_of_sql_run_directly(project, model, db, example):
    model.script(first_debtor)
    job = example("month_end")
    month = last_month(db)
    ran = run_unattended(project, job, "--period", month)
    assert ran.code == 0, ran.err

    sections = sections_of(project.read(f"out/month_end_{month}.html"))
    in_month = f"FROM invoices WHERE to_char(issued_on, 'YYYY-MM') = '{month}'"
    totals = db.sql(
        f"""SELECT coalesce(region, 'all'), count(*), sum(amount), sum(amount * (NOT paid)::int)
            {in_month} GROUP BY ROLLUP (region)"""
    )
    expected = {region: [Decimal(figure) for figure in figures] for region, *figures in totals}
    assert (len(expected), expected["all"][0]) == (6, 60_000)
    assert {region: tiles_in(section) for region, section in sections.items()} == expected

    debtors = db.sql(
        f"""SELECT DISTINCT ON (region) region, customer, sum(amount) {in_month} AND NOT paid
            GROUP BY region, customer ORDER BY region, sum(amount) DESC"""
    )
    for region, customer, amount in debtors:
        assert re.search(r"<td[^>]*>(.*?)</td>", sections[region])[1] == customer
        assert f"{customer} owes ${amount}." in sections[region]


def test_a_query_that_postgres_rejects_fails_the_run_and_writes_no_report(project, db, example):
    job = example("month_end")
    db.sql("ALTER TABLE invoices RENAME amount TO total")
    ran = run_unattended(project, job)
    assert (ran.code, ran.statuses) == (1, {"totals": "failed", "region": "skipped"})
    assert 'column "amount" does not exist' in ran.cases["totals"]["reason"]
    assert not (project.folder / "out").exists()


def classifier(request):
    body = prompt_of(request)
    label = "billing" if "charged" in body else "shipping" if "parcel" in body else "account"
    return json.dumps({"label": label, "risky": "lawyer" in body})


def labels_of(tickets):
    return [(ticket, LABELS[ticket % 3]) for ticket in sorted(tickets)]


def written(db):
    return sorted((int(ticket), label) for ticket, label in db.sql("SELECT * FROM audit"))


def logged(project, status="ok"):
    with (project.folder / "out/triage.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = [line for line in csv.DictReader(file) if line["status"] == status]
    return sorted((int(line["ticket"]), line["label"]) for line in lines)


def waiting_in(ran):
    return {int(case.removeprefix("label/")) for case, status in ran.statuses.items() if status == "waiting"}


def kill_when(project, command, condition):
    process = project.spawn(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_until(lambda: condition() or process.poll() is not None, 600)
    assert process.poll() is None
    process.kill()
    process.wait()


def test_a_triage_that_is_killed_twice_writes_and_logs_each_label_once(project, model, db, example):
    command = example("daily_triage"), "--period", "2026-11-02"
    db.sql(AUDIT)
    tickets = set(range(1, 3001))

    # The first kill comes while the model has ticket 1501.
    asked, killed = threading.Event(), threading.Event()

    def stall(request):
        asked.set()
        killed.wait(600)
        return DROP

    model.script(classifier)
    model.script(stall, classifier, on="11501")
    kill_when(project, command, asked.is_set)
    killed.set()
    assert written(db) == []

    # The second comes while Postgres is writing that ticket's label.
    db.sql("INSERT INTO paused VALUES (1501)")
    kill_when(project, command, lambda: ["PgSleep"] in db.sql(CLIENTS))
    db.sql("DELETE FROM paused")
    wait_until(lambda: len(db.sql(CLIENTS)) == 1, 120)  # the killed run's server has gone
    assert 0 < len(written(db)) < len(tickets - RISKY)

    # A write that was under way is not sent again until a person has looked in the database.
    model.requests.clear()
    ran = run_unattended(project, *command)
    unknown = waiting_in(ran) - RISKY
    assert (ran.code, model.requests) == (3, []), ran.err
    assert waiting_in(ran) >= RISKY | {1501}
    assert len(unknown) <= 8  # the cases that run at once
    assert logged(project) == labels_of(tickets - RISKY - unknown)
    first_day, happened = ran.json["run"], unknown & {ticket for ticket, _ in written(db)}
    for answer, cases in ("--happened", happened), ("--not-happened", unknown - happened):
        if cases:
            decided = run_unattended(project, "approve", first_day, *(f"label/{n}" for n in cases), answer)
            assert decided.code == 3, decided.err
    assert written(db) == labels_of(tickets - RISKY)
    assert logged(project) == labels_of(tickets - RISKY)

    approved = run_unattended(project, "approve", first_day, "--yes")
    assert approved.code == 0, approved.err
    assert written(db) == labels_of(tickets)
    assert logged(project) == labels_of(tickets)

    # The next day it fetches them all again, and only the new ones go to the model.
    new = {3001: "Where's my parcel?", 3002: "Reset my password.", 3003: "You charged me too much."}
    for ticket, body in new.items():
        db.sql(f"INSERT INTO tickets (id, body) VALUES ({ticket}, $${body}$$)")
    ran = run_unattended(project, command[0], "--period", "2026-11-03")
    assert ran.code == 0, ran.err
    assert sorted(prompt.splitlines()[0] for prompt in model.prompts) == sorted(new.values())
    assert written(db) == labels_of(tickets | new.keys())
    assert logged(project) == labels_of(tickets | new.keys())
    assert sorted((int(n), label) for n, label in db.sql("SELECT id, label FROM tickets")) == written(db)
