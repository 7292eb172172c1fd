"""Measures the figures under "Prompt caching" and "Batches" in docs/measurements.md, against stand-ins.

`make bench ARGS=caching` runs it. `PYTHONPATH=tests python benchmarks/caching.py COMMAND...` measures another
mcp-run, such as an earlier release.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from harness import COMMAND, Workspace
from support.batch_api import open_batch_endpoint
from support.caching_provider import PROVIDERS, CachingProvider, instructions

ROWS, PREFIX = 1000, 10_000
QUESTION = "Look at order {{ row.n }}."
TASKS = {
    "system prompt": {"system": instructions(PREFIX), "prompt": QUESTION},
    "prompt": {"prompt": instructions(PREFIX) + QUESTION},
}


def measure(rules, task, program=(COMMAND,)):
    """Returns the share of the prefix that was read from the cache, and the bill. No setting is given."""
    with CachingProvider(rules) as provider, tempfile.TemporaryDirectory() as folder:
        each = [{"n": n} for n in range(ROWS)]
        job = {"model": provider.model, "tasks": [{"id": "a", "each": each, **task}]}
        Path(folder, "job.yaml").write_text(json.dumps(job))
        Workspace(Path(folder), provider.url).measure("job.yaml", "--quiet", program=program)
    assert len(provider.bills) == ROWS
    return provider.share_read(PREFIX), provider.dollars


def caching(program=(COMMAND,)):
    for name, rules in PROVIDERS.items():
        for place, task in TASKS.items():
            share, dollars = measure(rules, task, program)
            print(
                f"  {name}, prefix in the {place}: {share:.1%} read from the cache, ${dollars:.2f}",
                flush=True,
            )


def batch():
    for is_batched in False, True:
        with open_batch_endpoint() as endpoint, tempfile.TemporaryDirectory() as folder:
            model = {
                "name": "m",
                "base_url": endpoint.url,
                "batch": is_batched,
                "price": {"input": 1, "output": 4},
            }
            task = {"id": "a", "each": [{"n": n} for n in range(ROWS)], "prompt": QUESTION}
            Path(folder, "job.yaml").write_text(json.dumps({"model": model, "tasks": [task]}))
            workspace = Workspace(Path(folder), endpoint.url)
            workspace.measure("job.yaml", "--quiet")
            with closing(sqlite3.connect(workspace.database)) as db:
                ((dollars,),) = db.execute("SELECT total(cost) FROM cases")
        sent = (
            f"{len(endpoint.requests):,} requests, and batches of {list(map(len, endpoint.batched_prompts))}"
        )
        print(f"  batch: {is_batched}: ${dollars:.3f}, {sent}", flush=True)


if __name__ == "__main__":
    caching(sys.argv[1:] or (COMMAND,))
