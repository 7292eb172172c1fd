"""Times a hand-written loop, a job, and the job that `optimize` makes of it, on the local model.

Each program starts a model of its own, and that is part of its time. The loop runs with one worker and with
four, and the faster counts. `optimize` learns from other rows than those that are timed.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import jinja2

from mcprun.models.local import LocalModel
from mcprun_servers.shop.sales import Sales, months_before

COMMAND = Path(sys.executable).with_name("mcp-run")
SEED = 1
LEARNING_ROWS = 24
Row = dict[str, str]


@dataclass(frozen=True)
class Task:
    """A question for each row, and the text that a right answer holds."""

    prompt: str
    row: Callable[[Sales, int], Row]  # `first` and `second` are what the answer must hold


def revenue(sales: Sales, month: str, category: str | None = None) -> str:
    sales.cover(month)
    totals = sales.totals(month, "category")[category] if category else sales.totals(month)[month]
    return f"{(totals['cents'] + 50) // 100:,}"


def category_row(sales: Sales, number: int) -> Row:
    month, category = (
        months_before("2026-11", number // 4),
        ("Electronics", "Kitchen", "Outdoor", "Toys")[number % 4],
    )
    return {"month": month, "category": category, "first": revenue(sales, month, category), "second": ""}


def two_months_row(sales: Sales, number: int) -> Row:
    row = category_row(sales, number)
    earlier = months_before(row["month"], 12)
    return row | {"earlier": earlier, "second": revenue(sales, earlier, row["category"])}


TASKS = {
    "one call": Task(
        "What was the revenue of the {{ row.category }} category in {{ row.month }}?", category_row
    ),
    "two calls": Task(
        "What was the revenue of the {{ row.category }} category in {{ row.month }}, "
        "and in {{ row.earlier }}?",
        two_months_row,
    ),
}


@dataclass(frozen=True)
class Measurement:
    """What one program took for all the rows."""

    seconds: float
    requests: int
    tokens: int
    right: int


def count_right(rows: list[Row], answers: list[str | None]) -> int:
    return sum(
        row["first"] in (text or "") and row["second"] in (text or "")
        for row, text in zip(rows, answers, strict=True)
    )


def server_arguments(folder: Path) -> list[str]:
    return ["-m", "mcprun_servers.shop", "--database", str(folder / "shop.db"), "--seed", str(SEED)]


async def plain_loop(folder: Path, task: Task, rows: list[Row], workers: int) -> Measurement:
    questions = [jinja2.Template(task.prompt).render(row=row) for row in rows]
    began, model = time.perf_counter(), LocalModel(None, show_progress=True)
    try:
        settings = {"url": await model.base_url(), "key": model.key, "server": server_arguments(folder)}
        given = json.dumps(settings | {"questions": questions, "workers": workers})
        script = [sys.executable, Path(__file__).with_name("plain_loop.py")]
        done = await asyncio.to_thread(
            subprocess.run, script, input=given, text=True, stdout=subprocess.PIPE, check=True
        )
    finally:
        await model.close()
    found = json.loads(done.stdout)
    return Measurement(
        time.perf_counter() - began, found["requests"], found["tokens"], count_right(rows, found["answers"])
    )


def mcp_run(folder: Path, rows: list[Row], *arguments: str) -> tuple[Measurement, dict]:
    (folder / "rows.json").write_text(json.dumps(rows))
    env = os.environ | {"MCP_RUN_HOME": str(folder / "state")}
    began = time.perf_counter()
    done = subprocess.run(
        [COMMAND, *arguments, "--json"], cwd=folder, env=env, capture_output=True, check=False
    )
    seconds, run = time.perf_counter() - began, json.loads(done.stdout or sys.exit(done.stderr.decode()))
    cases, tokens = run["cases"], run["usage"]["input_tokens"] + run["usage"]["output_tokens"]
    right = count_right(rows, [case["answer"] for case in cases]) if run["kind"] == "run" else 0
    return Measurement(seconds, sum(case["model_calls"] for case in cases), tokens, right), run


def compare(folder: Path, task: Task, count: int) -> None:
    sales = Sales(folder / "shop.db", SEED)
    rows = [task.row(sales, number) for number in range(count + LEARNING_ROWS)]
    rows, learning = rows[:count], rows[count:]
    expect = {"contains": ["{{ row.first }}", "{{ row.second }}"]}
    job = {
        "model": "local",
        "servers": {"shop": {"command": sys.executable, "args": server_arguments(folder)}},
        "tasks": [{"id": "revenue", "each": "rows.json", "prompt": task.prompt, "expect": expect}],
    }
    (folder / "job.yaml").write_text(json.dumps(job))
    mcp_run(folder, learning, "job.yaml")
    optimize, run = mcp_run(folder, learning, "optimize", "job.yaml", "-o", "optimized.yaml")
    print(run["optimized"]["yaml"] or sys.exit(f"optimize changed nothing: {run['optimized']['tasks']}"))
    loops = {f"plain loop, {n} at once": asyncio.run(plain_loop(folder, task, rows, n)) for n in (1, 4)}
    before, after = (mcp_run(folder, rows, file, "--fresh")[0] for file in ("job.yaml", "optimized.yaml"))
    loop = min(loops.values(), key=lambda one: one.seconds)
    print(f"{'':22}  seconds  requests   tokens  right  speed  fewer tokens")
    for name, one in (loops | {"the job": before, "the optimized job": after}).items():
        ratios = f"{loop.seconds / one.seconds:4.1f}x  {loop.tokens / one.tokens:11.1f}x"
        print(f"{name:22}  {one.seconds:7.1f}  {one.requests:8}  {one.tokens:7,}  {one.right:5}  {ratios}")
    by_tokens = optimize.tokens * count / (before.tokens - after.tokens)
    by_time = optimize.seconds * count / (before.seconds - after.seconds)
    print(f"optimize took {optimize.seconds:.1f} s and {optimize.tokens:,} tokens.", end=" ")
    print(
        f"It wins back the tokens after {by_tokens:.0f} rows, and the time after {by_time:.0f}.\n", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=TASKS, help=f"any of {list(TASKS)}")
    parser.add_argument("--rows", type=int, default=48)
    args = parser.parse_args()
    for name in args.tasks:
        print(f"{name}, {args.rows} rows", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            compare(Path(folder), TASKS[name], args.rows)


if __name__ == "__main__":
    main()
