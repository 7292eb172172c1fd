"""The figures of docs/speed.md. `make bench` prints them all, and `make bench ARGS="rate wide"` some."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
from laps import COMMAND, server, track

from support.temporal import Temporal

RACE = Path(__file__).resolve().parents[3] / "shared/yardstick/race.py"
FOUR = {"turns": 3}  # requests, with a call after each but the last


def race():
    if not RACE.exists():
        print("  there is no yardstick beside this repository")
        return
    for cases, rounds in (1, 7), (1000, 3):
        options = ["--cases", str(cases), "--rounds", str(rounds)]
        subprocess.run(
            [sys.executable, RACE, *options, COMMAND, "plain_loop", "agents_sdk", "pydantic_agent"],
            check=True,
        )


def latency():
    with track(latency=0.25) as at:
        cold = at.best(at.job(task={"when": "false"}), "--quiet")
        seconds = at.run(2048, FOUR, concurrency=256).seconds - cold
    print(f"  2,048 cases, 256 workers, 0.25 s a request: {seconds:.1f} s, {8 / seconds:.0%} of the limit")


def rate():
    for pace in None, "50/s":
        with track(rate=50) as at:
            cold = at.best(at.job(task={"when": "false"}), "--quiet")
            seconds = at.run(250, FOUR, model=at.model | ({"rate": pace} if pace else {})).seconds - cold
        print(f"  1,000 requests at 50 a second, rate {pace}: {20 / seconds:.0%} of that, and no case fails")


def scale():
    for cases in 10_000, 100_000:
        with track() as at:
            lap = at.run(cases, {"turns": 1})
            beyond = at.database.stat().st_size / cases - 2000
            print(
                f"  {cases:,} cases: {lap.seconds / cases * 1000:.2f} ms each, {lap.megabytes:.0f} MB, "
                f"{beyond:,.0f} bytes beyond the result"
            )
            if cases == 100_000:
                _history(at)


def _history(at):
    """A second run, copied within the store, takes it past a million events."""
    with closing(sqlite3.connect(at.database)) as db, db:
        db.execute("INSERT INTO events SELECT 'other', case_id, seq, at, clock, type, data FROM events")
        (events,) = db.execute("SELECT count(*) FROM events").fetchone()
    with track() as empty:
        for each in at, empty:
            each.run(2, FOUR, budget={"tokens": 1}, code=3)
        for *args, code in ("runs", 0), ("show", "last", "a/1", 0), ("resume", 3):
            full, base = (each.best(*args, code=code) for each in (at, empty))
            print(
                f"  {args[0]} on {events:,} events: {full:.2f} s, {full / base:.2f} times that on a new store"
            )


def conversation():
    sizes = []
    for turns in 20, 200:
        with track() as at, closing(sqlite3.connect(":memory:")) as db:
            lap = at.run(1, {"turns": turns})
            db.execute("ATTACH ? AS store", (str(at.database),))
            sizes += db.execute("SELECT total(length(data)) FROM store.events").fetchone()
    print(f"  200 calls store {sizes[1] / sizes[0]:.1f} times the bytes of 20, and take {lap.seconds:.1f} s")


def parallel():
    with track() as at:
        five = [{f"s{n}": server(delay=delay) for n in range(5)} for delay in (0, 1)]
        calls = [at.best(at.job(1, {"turns": 1, "width": 3, "delay": delay}), "--quiet") for delay in (0, 1)]
        starts = [at.best(at.job(servers=servers), "--quiet") for servers in five]
    print(
        f"  three 1 s calls add {calls[1] - calls[0]:.2f} s; five 1 s servers, {starts[1] - starts[0]:.2f} s"
    )


def idle():
    with track() as at:
        for number in range(50):
            at.job(file=f"{number}.yaml", schedule="0 6 29 2 *")
        print(f"  --help: {at.best('--help'):.2f} s; due over 50 jobs: {at.best('due', '.'):.2f} s")


def report():
    with track() as at:
        at.run(10_000, {"turns": 2, "width": 2}, {"expect": {"that": "row.n | int % 20"}}, code=1)
        seconds = at.best("export", "--output", "report.html")
        size = (at.folder / "report.html").stat().st_size
        print(f"  10,000 cases, 5% failed: export takes {seconds:.1f} s and writes {size / 1e6:.1f} MB")
        for format in "csv", "junit":
            print(f"  as {format}: {at.time('export', '--format', format).seconds:.1f} s")
        print(f"  prune: {at.time('prune', '--keep', 0).seconds:.1f} s")


def wide():
    api = (
        sys.executable,
        "-c",
        "import asyncio, mcprun; asyncio.run(mcprun.run(mcprun.load_job('job.yaml')))",
    )
    with track() as at:
        (at.folder / "page.html.j2").write_text(
            "{{ table(tasks.a.cases, ['key', 'answer', 'calls.0.tool']) }}"
        )
        outputs = [{"task": "a", "path": "a.csv"}, {"template": "page.html.j2", "path": "a.html"}]
        workbook = openpyxl.Workbook()
        for cell in "n", *range(1000):
            workbook.active.append([cell])
        workbook.save(at.folder / "rows.xlsx")
        kinds = {
            **{
                api + ", streamed" * stream: {"model": at.model | {"api": api, "stream": stream}}
                for api in ("chat", "responses", "anthropic")
                for stream in (False, True)
            },
            "an HTTP server": {"servers": {"rig": {"url": at.model["base_url"].replace("/v1", "/mcp")}}},
            "xlsx rows": {"task": {"each": "rows.xlsx"}},
            "500 tools": {"servers": {"rig": server(500)}},
            "three writes a case": {
                "servers": {"rig": server(writes="allow")},
                "plan": FOUR | {"tool": "put"},
            },
            "grounded": {"task": {"expect": {"grounded": {"allow": "{{ row.n }}"}}}},
            "outputs": {"outputs": outputs},
            "a 1 MB result": {"plan": {"turns": 1, "size": 1_000_000}},
        }
        for name, keys in kinds.items():
            job = at.job(1000, **{"plan": FOUR} | keys)
            small, large = at.time(job, "--quiet", "--limit", 1), at.time(job, "--quiet")
            print(
                f"  {name}: {small.seconds:.1f} s for 1 case, "
                f"{large.seconds:.1f} s and {large.megabytes:.0f} MB for 1,000"
            )
        at.job(1000, FOUR)
        print(f"  the Python API: {at.time(program=api).seconds:.1f} s for 1,000")
        job = at.job(125, FOUR, variants={"same": {}})
        print(f"  test: {at.time('test', job, '--baseline', 'job', '--quiet').seconds:.1f} s for 1,000")


def workers():
    """Each worker can make two calls at once, and a call takes a second."""
    with track() as at, Temporal(at.folder) as temporal:
        job = at.job(160, {"turns": 1, "delay": 1}, servers={"rig": server(max_parallel=2)}, concurrency=32)
        option = ("--temporal", temporal.address)
        seconds = []
        for count in 1, 4:
            with at.workers(count, job, *option):
                seconds.append(at.time(job, "--quiet", *option).seconds)
    one, four = seconds
    print(f"  160 cases: {one:.1f} s on one worker and {four:.1f} s on four, {one / four:.2f} times as fast")


def temporal():
    """What Temporal adds to a case, with a model and tools that take no time."""
    kinds = {
        "3 reads": {"plan": FOUR},
        "3 reads and a budget": {"plan": FOUR, "budget": {"tokens": 10**12}},
        "3 writes": {"plan": FOUR | {"tool": "put"}, "servers": {"rig": server(writes="allow")}},
    }
    for name, keys in kinds.items():
        with track() as at, Temporal(at.folder) as temporal:
            job, option = at.job(1000, **keys), ("--temporal", temporal.address)
            here = at.time(job, "--quiet")
            with at.workers(1, job, *option) as (worker,):
                one = at.time(job, "--quiet", "--limit", 1, *option)
                before = [_processor_seconds(process) for process in (worker, temporal.process)]
                lap = at.time(job, "--quiet", *option)
                spent = [
                    _processor_seconds(p) - b for p, b in zip((worker, temporal.process), before, strict=True)
                ]
            with closing(sqlite3.connect(at.database)) as db:
                query = (
                    "SELECT json_extract(data, '$.to') FROM events WHERE type = 'handed' ORDER BY rowid DESC"
                )
                history = len(temporal.history(db.execute(query).fetchone()[0]))
        print(
            f"  {name}: {one.seconds:.1f} s for 1 case; {lap.seconds:.1f} s for 1,000, against "
            f"{here.seconds:.1f} s here; {lap.megabytes:.0f} MB; history {history / 1000:.0f} KB a case; "
            f"CPU ms a case: submitter {lap.processor:.0f}, worker {spent[0]:.0f}, Temporal {spent[1]:.0f}"
        )


def _processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    every = (race, latency, rate, conversation, parallel, idle, report, wide, scale, workers, temporal)
    for benchmark in every:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(benchmark.__name__, flush=True)
            benchmark()
