"""Debian's cron runs the line that `mcp-run schedule --install` wrote."""

import json
import os
import shlex
import subprocess
import time

import pytest

from support.endpoint import call
from support.project import COMMAND, wait_until

FOLDER = "月报 100% it's \\\\"
THEIRS = 'MAILTO=""\n0 0 1 1 *   true  #theirs\n'


@pytest.fixture
def apart(tmp_path):
    """Makes a command run where cron's spool, its pid file and the system's crontabs are the test's own."""
    spool, empty = tmp_path / "spool", tmp_path / "empty"
    (spool / "crontabs").mkdir(parents=True)
    empty.touch()
    mounts = f"""
        mount --bind {shlex.quote(str(spool))} /var/spool/cron
        mount --bind {shlex.quote(str(empty))} /etc/crontab
        mount -t tmpfs -o mode=755 none /etc/cron.d
        mount -t tmpfs none /run
        exec "$@"
    """
    if os.getuid() != 0:
        pytest.fail("cron runs only as root; run this test as root, as in a container")
    return lambda *command: ["unshare", "--mount", "sh", "-ec", mounts, "sh", *map(str, command)]


def test_cron_runs_an_installed_job_in_a_folder_with_an_awkward_name(project, model, apart):
    job = project.job(file=f"{FOLDER}/job.yaml", schedule="* * * * *")
    model.script(call("echo"), "done", on="Go.")
    subprocess.run(apart("crontab", "-"), input=THEIRS, text=True, check=True)
    subprocess.run(apart(COMMAND, "schedule", FOLDER, "--install"), check=True)
    assert subprocess.check_output(apart("crontab", "-l"), text=True).startswith(f"{THEIRS}* * * * * ")

    def runs():
        return [json.loads(line) for line in project.command("runs", "--json").out.splitlines()]

    cron = subprocess.Popen(apart("/usr/sbin/cron", "-f"), env={})
    try:
        time.sleep(max(0, 59 - time.time() % 60))  # it starts nothing before the next minute
        wait_until(lambda: cron.poll() is not None or any(run["ended_at"] for run in runs()), 90)
        assert cron.poll() is None
    finally:
        cron.terminate()
        cron.wait()
    assert (runs()[-1]["job"], runs()[-1]["status"]) == (str(job), "ok")
    assert "echo" in project.read(f"{FOLDER}/ledger.jsonl")

    subprocess.run(apart(COMMAND, "schedule", FOLDER, "--remove"), check=True)
    assert subprocess.check_output(apart("crontab", "-l"), text=True) == THEIRS
