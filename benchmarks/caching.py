"""Measures the figures under "Prompt caching" in docs/speed.md, against a stand-in for each provider.

`make bench ARGS=caching` runs it. `PYTHONPATH=tests python benchmarks/caching.py COMMAND...` measures another
mcp-run, such as an earlier release.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import COMMAND, Workspace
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


if __name__ == "__main__":
    caching(sys.argv[1:] or (COMMAND,))
