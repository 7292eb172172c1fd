"""`prune` makes room on a disk that is really full. These tests mount a small tmpfs, which needs root."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from support.endpoint import call

ROWS = {"each": [1, 2, 3], "prompt": "{{ row }}"}


@pytest.fixture
def disk(project, model, tmp_path, monkeypatch):
    """A disk of 12 MB that holds the state folder. Each case stores 200 KB there."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    project.home = disk / "home"
    monkeypatch.setenv("MCP_RUN_HOME", str(project.home))
    reads = [call("big", size=40_000 + n) for n in range(5)]
    model.script(lambda request: "done" if request["messages"][-1]["role"] == "tool" else reads)
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "other").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    assert os.statvfs(disk).f_bavail == 0


def test_the_advice_on_a_full_disk_can_be_followed(project, disk):
    for _ in range(5):
        assert project.run(ROWS).code == 0
    fill(disk)
    refused = project.run(ROWS)
    assert refused.code == 1
    advice = re.search(r"`mcp-run (prune[^`]*)`", refused.err)[1].split()
    assert "Would erase 2 runs" in project.command(*advice, "--dry-run").out
    fill(disk)
    assert "Erased 2 runs" in project.command(*advice).out
    assert project.run().code == 0
    assert project.sql("PRAGMA integrity_check") == [("ok",)]


def test_prune_works_where_a_run_has_filled_the_disk_with_its_log(project, disk):
    project.run(ROWS, "--report", "elsewhere.html")
    assert project.run({**ROWS, "each": list(range(60))}, concurrency=4).code == 1
    fill(disk)
    assert "Erased 2 runs" in project.command("prune", "--keep", 0, "--force").out
    assert (project.home / "runs.db").stat().st_size < 1_000_000
    assert project.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_run_that_the_full_disk_stopped_is_resumed_after_prune(project, disk):
    assert project.run({**ROWS, "each": list(range(12))}, file="old.yaml", concurrency=1).code == 0
    (disk / "other").write_bytes(bytes(os.statvfs(disk).f_bavail * 4096 - 1_000_000))
    stopped = project.run({**ROWS, "each": list(range(8))}, concurrency=1)
    assert (stopped.code, "mcp-run prune" in stopped.err) == (1, True)
    fill(disk)
    assert "Erased 1 run" in project.command("prune", "--keep", 0).out
    assert project.command("resume").code == 0
