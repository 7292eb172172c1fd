"""The manual's recipes work, from the page's own files and commands. tests/real has the slower ones."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine

from support.endpoint import call, prompt_of
from support.manual import blocks_of, follow
from support.project import COMMAND, ROOT, server

SALES = """
    create table sales (day, region, amount);
    insert into sales values
        ('2025-06-01', 'West', 9100), ('2026-01-31', 'North', 1100), ('2026-02-01', 'South', 2200),
        ('2026-03-02', 'North', 700), ('2026-03-31', 'East', 3000), ('2026-03-31', 'East', 300);
"""


def recipe(heading):
    return blocks_of("recipes.md", heading)


def name_the_best_region(request):
    region, total = re.search(r"'region': '(\w+)', 'total': (\d+)", prompt_of(request)).groups()
    return f"{region} sold the most: {total}."


@pytest.fixture
def report(project, model, monkeypatch):
    """Follows the first recipe in April 2026, with the SQLite test server under the name postgres-mcp."""
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript(SALES)
    command = shlex.join([sys.executable, "-S", str(ROOT / "tests/support/sql_server.py")])
    project.write("bin/postgres-mcp", f"#!/bin/sh\nexec {command}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{project.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    project.write(".env", "DATABASE_URI=postgresql://localhost/shop\n")
    model.script(name_the_best_region)
    with time_machine.travel(datetime(2026, 4, 8, 12, tzinfo=UTC).timestamp()):
        follow(project, recipe("A report from a database"))
        yield


def test_the_report_has_last_months_sentence_chart_and_table(project, report):
    page = project.read("out/sales-2026-03.html")
    assert "East sold the most: 3300." in page
    assert "<svg" in page
    assert re.search(r"<td[^>]*>North</td>\s*<td[^>]*>700</td>", page)


def test_the_back_fill_makes_a_page_for_each_month(project, report):
    follow(project, recipe("A back-fill"))
    assert "North sold the most: 1100." in project.read("out/sales-2026-01.html")
    assert "South sold the most: 2200." in project.read("out/sales-2026-02.html")


def test_jobs_with_one_base_each_report_on_their_own_period(project, report):
    follow(project, recipe("Many jobs with one base"))
    assert "East sold the most: 3300." in project.read("out/week-2026-W14.html")
    assert "West sold the most: 9100." in project.read("out/year-2025.html")


def test_the_containers_entry_point_runs_a_job_and_keeps_its_state_in_the_mounted_folder(project, model):
    (_, _, dockerfile), (_, _, commands) = recipe("A container or CI")
    program, *options = json.loads(re.search(r"ENTRYPOINT (.*)", dockerfile)[1])
    arguments = shlex.split(commands.splitlines()[-1].partition('-v "$PWD:/job" mcp-run ')[2])
    env = dict(re.findall(r"ENV (\w+)=(.*)", dockerfile.replace("/job", str(project.folder))))
    model.script(call("refund", amount=5), "done")
    project.job({"each": [{"id": 1}], "once": True}, servers={"t": server(writes="allow")})
    env["PATH"] = str(Path(COMMAND).parent)
    subprocess.run([program, *options, *arguments], env=env, check=True, stdin=subprocess.DEVNULL)
    assert project.called == ["refund"]
    assert (project.folder / ".mcp-run/runs.db").exists()
