"""Measures the figures of docs/measurements.md.

`make bench` runs every benchmark, and `make bench ARGS="rate features"` those that it names.
"""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl

from caching import batch, caching
from growth import growth
from harness import open_workspace, server
from patterns import load, patterns
from serving import serving
from support.temporal import Temporal

COMPARE = Path(__file__).parent / "comparison/compare.py"
FOUR_REQUESTS = {"turns": 3}  # with a call after each but the last
REPEATED_WRITES = server(writes="allow", allow_repeats=["put"])  # the mock model makes one call thrice


def comparison():
    for cases, rounds in (1, 7), (1000, 3):
        subprocess.run([sys.executable, COMPARE, "--cases", str(cases), "--rounds", str(rounds)], check=True)


def latency():
    with open_workspace(latency=0.25) as workspace:
        startup = workspace.best_time(workspace.job(task={"when": "false"}), "--quiet")
        seconds = workspace.run(2048, FOUR_REQUESTS, concurrency=256).seconds - startup
    print(f"  2,048 cases, 256 workers, 0.25 s a request: {seconds:.1f} s, {8 / seconds:.0%} of the limit")


def rate():
    for limit in None, "50/s":
        with open_workspace(rate=50) as workspace:
            startup = workspace.best_time(workspace.job(task={"when": "false"}), "--quiet")
            seconds = (
                workspace.run(
                    250, FOUR_REQUESTS, model=workspace.model | ({"rate": limit} if limit else {})
                ).seconds
                - startup
            )
        print(f"  1,000 requests at 50 a second, rate {limit}: {20 / seconds:.0%} of that, and no case fails")


def scale():
    for cases in 10_000, 100_000:
        with open_workspace() as workspace:
            run = workspace.run(cases, {"turns": 1})
            beyond = workspace.database.stat().st_size / cases - 2000
            print(
                f"  {cases:,} cases: {run.seconds / cases * 1000:.2f} ms each, {run.megabytes:.0f} MB, "
                f"{beyond:,.0f} bytes beyond the result"
            )
            if cases == 100_000:
                _large_store(workspace)


def _large_store(workspace):
    """Times commands on a store of over a million events, which it gets by copying the run's events."""
    with closing(sqlite3.connect(workspace.database)) as db, db:
        db.execute("INSERT INTO events SELECT 'other', case_id, seq, at, clock, type, data FROM events")
        (events,) = db.execute("SELECT count(*) FROM events").fetchone()
    with open_workspace() as empty:
        for each in workspace, empty:
            each.run(2, FOUR_REQUESTS, budget={"tokens": 1}, code=3)
        for *args, code in ("runs", 0), ("show", "last", "a/1", 0), ("resume", 3):
            full, base = (each.best_time(*args, code=code) for each in (workspace, empty))
            print(
                f"  {args[0]} on {events:,} events: {full:.2f} s, {full / base:.2f} times that on a new store"
            )


def rows():
    """Compares rows that one scripted call returns with the same rows in a file. Each makes one call."""
    for count in 10_000, 100_000:
        for source in "a file", "a call":
            with open_workspace() as workspace:
                with (file := workspace.folder / "rows.jsonl").open("w") as lines:
                    row = '{"id": %d, "customer": "Customer %d", "region": "north", "amount": 1234.5}'
                    records = (row % (n, n) for n in range(count))  # this process's peak would count too
                    lines.writelines(_joined(records, *(["", "\n", ""] if source == "a file" else "[,]")))
                fetch = {"id": "rows", "call": {"tool": "fetch", "args": {"file": file.name}}}
                work = {"id": "a", "each": file.name, "call": {"tool": "fetch", "args": {"size": 20}}}
                fetched = [fetch, work | {"needs": "rows", "each": {"from": "tasks.rows.data"}}]
                run = workspace.run(tasks=[work] if source == "a file" else fetched)
                print(
                    f"  {count:,} rows ({file.stat().st_size / 1e6:.1f} MB) from {source}: "
                    f"{run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB"
                )


def _joined(items, start, separator, end):
    yield start
    for number, item in enumerate(items):
        yield separator + item if number else item
    yield end


def conversation():
    sizes = []
    for turns in 20, 200:
        with open_workspace() as workspace, closing(sqlite3.connect(":memory:")) as db:
            run = workspace.run(1, {"turns": turns})
            db.execute("ATTACH ? AS store", (str(workspace.database),))
            sizes += db.execute("SELECT total(length(data)) FROM store.events").fetchone()
    print(f"  200 calls store {sizes[1] / sizes[0]:.1f} times the bytes of 20, and take {run.seconds:.1f} s")


def parallel():
    with open_workspace() as workspace:
        five = [{f"s{n}": server(delay=delay) for n in range(5)} for delay in (0, 1)]
        calls = [
            workspace.best_time(workspace.job(1, {"turns": 1, "width": 3, "delay": delay}), "--quiet")
            for delay in (0, 1)
        ]
        starts = [workspace.best_time(workspace.job(servers=servers), "--quiet") for servers in five]
    print(
        f"  three 1 s calls add {calls[1] - calls[0]:.2f} s; five 1 s servers, {starts[1] - starts[0]:.2f} s"
    )


def idle():
    with open_workspace() as workspace:
        for number in range(50):
            workspace.job(file=f"{number}.yaml", schedule="0 6 29 2 *")
        help_seconds, due_seconds = workspace.best_time("--help"), workspace.best_time("due", ".")
        print(f"  --help: {help_seconds:.2f} s; due over 50 jobs: {due_seconds:.2f} s")


def report():
    with open_workspace() as workspace:
        workspace.run(10_000, {"turns": 2, "width": 2}, {"expect": {"that": "row.n | int % 20"}}, code=1)
        seconds = workspace.best_time("export", "--output", "report.html")
        size = (workspace.folder / "report.html").stat().st_size
        print(f"  10,000 cases, 5% failed: export takes {seconds:.1f} s and writes {size / 1e6:.1f} MB")
        for format in "csv", "junit":
            print(f"  as {format}: {workspace.measure('export', '--format', format).seconds:.1f} s")
        print(f"  prune: {workspace.measure('prune', '--keep', 0).seconds:.1f} s")


def features():
    with open_workspace() as workspace:
        (workspace.folder / "page.html.j2").write_text(
            "{{ table(tasks.a.cases, ['key', 'answer', 'calls.0.tool']) }}"
        )
        outputs = [{"task": "a", "path": "a.csv"}, {"template": "page.html.j2", "path": "a.html"}]
        workbook = openpyxl.Workbook()
        for cell in "n", *range(1000):
            workbook.active.append([cell])
        workbook.save(workspace.folder / "rows.xlsx")
        kinds = {
            **{
                api + ", streamed" * stream: {"model": workspace.model | {"api": api, "stream": stream}}
                for api in ("chat", "responses", "anthropic")
                for stream in (False, True)
            },
            "an HTTP server": {
                "servers": {"mock": {"url": workspace.model["base_url"].replace("/v1", "/mcp")}}
            },
            "xlsx rows": {"task": {"each": "rows.xlsx"}},
            "500 tools": {"servers": {"mock": server(500)}},
            "three writes a case": {
                "servers": {"mock": REPEATED_WRITES},
                "plan": FOUR_REQUESTS | {"tool": "put"},
            },
            "grounded": {"task": {"expect": {"grounded": {"allow": "{{ row.n }}"}}}},
            "outputs": {"outputs": outputs},
        }
        for name, keys in kinds.items():
            job = workspace.job(1000, **{"plan": FOUR_REQUESTS} | keys)
            small, large = workspace.measure(job, "--quiet", "--limit", 1), workspace.measure(job, "--quiet")
            print(
                f"  {name}: {small.seconds:.1f} s for 1 case, "
                f"{large.seconds:.1f} s and {large.megabytes:.0f} MB for 1,000"
            )


def workers():
    """Compares one Temporal worker with four. Each makes two calls at once, and a call takes a second."""
    with open_workspace() as workspace, Temporal(workspace.folder) as temporal:
        job = workspace.job(
            160, {"turns": 1, "delay": 1}, servers={"mock": server(max_parallel=2)}, concurrency=32
        )
        option = ("--temporal", temporal.address)
        seconds = []
        for count in 1, 4:
            with workspace.workers(count, job, *option):
                seconds.append(workspace.measure(job, "--quiet", *option).seconds)
    one, four = seconds
    print(f"  160 cases: {one:.1f} s on one worker and {four:.1f} s on four, {one / four:.2f} times as fast")


def temporal():
    """Measures what Temporal adds to a case, with a model and tools that take no time."""
    kinds = {
        "3 reads": {"plan": FOUR_REQUESTS},
        "3 reads and a budget": {"plan": FOUR_REQUESTS, "budget": {"tokens": 10**12}},
        "3 writes": {"plan": FOUR_REQUESTS | {"tool": "put"}, "servers": {"mock": REPEATED_WRITES}},
    }
    for name, keys in kinds.items():
        with open_workspace() as workspace, Temporal(workspace.folder) as temporal:
            job, option = workspace.job(1000, **keys), ("--temporal", temporal.address)
            local = workspace.measure(job, "--quiet")
            with workspace.workers(1, job, *option) as (worker,):
                one = workspace.measure(job, "--quiet", "--limit", 1, *option)
                before = [_cpu_seconds(process) for process in (worker, temporal.process)]
                run = workspace.measure(job, "--quiet", *option)
                spent = [_cpu_seconds(p) - b for p, b in zip((worker, temporal.process), before, strict=True)]
            with closing(sqlite3.connect(workspace.database)) as db:
                query = (
                    "SELECT json_extract(data, '$.to') FROM events WHERE type = 'handed' ORDER BY rowid DESC"
                )
                history = len(temporal.history(db.execute(query).fetchone()[0]))
        print(
            f"  {name}: {one.seconds:.1f} s for 1 case; {run.seconds:.1f} s for 1,000, against "
            f"{local.seconds:.1f} s locally; {run.megabytes:.0f} MB; "
            f"history {history / 1000:.0f} KB a case; "
            f"CPU ms a case: submitter {run.cpu_seconds:.0f}, worker {spent[0]:.0f}, Temporal {spent[1]:.0f}"
        )


def _cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    every = (
        comparison,
        caching,
        batch,
        latency,
        rate,
        conversation,
        parallel,
        idle,
        report,
        serving,
        features,
        scale,
        rows,
        load,
        patterns,
        growth,
        workers,
        temporal,
    )
    for benchmark in every:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(benchmark.__name__, flush=True)
            benchmark()
