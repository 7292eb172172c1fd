"""Times the pages of `serve` on 1,000 runs, one of them of 100,000 cases, while another job is writing."""

import json
import os
import sqlite3
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import httpx2

from harness import COMMAND, open_workspace
from mcprun.store.records import case_position

SEED_CASES, COPIES, RUNS, JOBS = 100, 1000, 1000, 20
PLAN = {"turns": 3}
TASKS = [
    {
        "id": "a",
        "each": "rows.csv",
        "prompt": json.dumps(PLAN | {"row": "{{ row.n }}"}),
        "expect": {"that": "row.n | int % 20"},
    },
    {"id": "total", "needs": "a", "partial": True, "prompt": '{"row": "{{ tasks.a.cases[1].answer }}"}'},
]
_NUMBERS = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {})"


def serving():
    with open_workspace() as workspace, ExitStack() as stack:
        workspace.run(SEED_CASES, tasks=TASKS, code=1)
        run = _multiply(workspace.database)
        server = stack.enter_context(_started(workspace, "serve", "--port", "0"))
        login = server.stdout.readline().decode().strip()
        browser = httpx2.Client(base_url=login.partition("?")[0], trust_env=False, timeout=300)
        stack.enter_context(browser).get(login)
        job = workspace.job(SEED_CASES * COPIES, PLAN, file="other.yaml")
        writer = stack.enter_context(_started(workspace, job, "--quiet"))
        while not (running := _writing_run(workspace.database)):
            assert writer.poll() is None
            time.sleep(0.5)

        def seconds(path):
            began = time.perf_counter()
            browser.get(path).raise_for_status()
            return time.perf_counter() - began

        def report(name, path, times=5):
            taken = [seconds(path) for _ in range(times)]
            print(f"  {name}: {statistics.median(taken):.2f} s, at worst {max(taken):.2f} s", flush=True)

        home, last = f"runs/{run}", SEED_CASES * COPIES - 1
        report("the index", "")
        report("the run's first page", home)
        report("its last page", f"{home}?page={last}")
        report("its failed cases", f"{home}?status=failed")
        report("the cases of a task and a tool", f"{home}?task=a&tool=mock.fetch&page=2000")
        report("a trace", f"{home}/cases/{last}")
        report("a trace whose figures come from the large task", f"{home}/cases/{case_position(0, 1)}")
        report("the first page of the run that is writing", f"runs/{running}")
        report("causes, changes and spending", f"{home}/summary", 1)
        report("500 cases checked for marked figures", f"{home}?marked=on", 1)
        report("a search that every answer meets", f"{home}?words=units", 1)
        with ThreadPoolExecutor() as threads:
            search = threads.submit(report, "a search through every trace", f"{home}?words=nowhere", 1)
            report("the index during that search", "")
            search.result()
        assert writer.poll() is None, "the other job has ended too soon"


@contextmanager
def _started(workspace, *args):
    env = os.environ | {"MCP_RUN_HOME": str(workspace.database.parent)}
    with subprocess.Popen([COMMAND, *args], cwd=workspace.folder, env=env, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def _writing_run(database):
    query = "SELECT id FROM runs WHERE status = 'running' AND id IN (SELECT run_id FROM costs)"
    with closing(sqlite3.connect(database)) as db:
        return next((id for (id,) in db.execute(query)), None)


def _multiply(database):
    """Copies the one stored run's cases and events within it, and then its own row. Returns its id."""
    with closing(sqlite3.connect(database)) as db, db:

        def copy(table, times, which="TRUE", **changed):
            columns = [changed.get(name, name) for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
            db.execute(f"CREATE TEMP TABLE seed_{table} AS SELECT * FROM {table} WHERE {which}")
            rows = f"SELECT {', '.join(columns)} FROM numbers CROSS JOIN seed_{table}"
            db.execute(f"{_NUMBERS.format(times - 1)} INSERT INTO {table} {rows}")

        (run,) = db.execute("SELECT id FROM runs").fetchone()
        copy("cases", COPIES, "task = 'a'", position=f"position + n * {SEED_CASES}", id="n || id")
        copy("events", COPIES, "case_id != 'total'", case_id="n || case_id")
        other = "printf('%010d', n)"
        copy("runs", RUNS, number="number - n", id=other, job=f"job || (n % {JOBS})")
        copy("costs", RUNS, run_id=other, job=f"job || (n % {JOBS})")
        counts = "SELECT status, count(*) AS number FROM cases GROUP BY status"
        as_json = f"SELECT json_group_object(status, number) FROM ({counts})"
        db.execute(f"UPDATE runs SET counts = ({as_json}) WHERE id = ?", (run,))
    return run
