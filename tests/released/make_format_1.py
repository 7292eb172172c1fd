"""Makes the state folder in format_1/ by running the jobs in format_1/project/ with release 0.2.0.

The result stands for what users already have, so never make it again with a later commit. To repeat it,
install commit a431999 with its `test` extra in a folder of its own, and run from this repository's root:

    git worktree add ../released a431999
    python -m venv ../released/.venv
    ../released/.venv/bin/pip install -c ../released/constraints.txt -e '../released[test]'
    PYTHONPATH=../released/tests ../released/.venv/bin/python tests/released/make_format_1.py

Whatever belongs to the machine is stored as a placeholder, such as @PROJECT@, which the test fills in.
The jobs take the endpoint's URL from a secret and name their server by a relative path, so neither is
stored, and `plans.fingerprint` holds on any machine. `plans.seals` is a hash of the job's path and that
secret, so it becomes a placeholder too. The HTML reports are left out, since `export` makes them again.
"""

import base64
import getpass
import hashlib
import json
import os
import platform
import shutil
import sqlite3
import struct
import subprocess
import sys
import tempfile
import threading
import webbrowser
import zlib
from contextlib import chdir, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import time_machine
from support.remote import Remote

from support.endpoint import DRIP, Endpoint, Http, call
from support.project import ROOT, SERVER, Project, wait_until

COMMIT = "a431999"
FIXTURE = Path(__file__).resolve().with_name("format_1")
START = datetime(2026, 5, 1, 5, tzinfo=UTC)
TICK = datetime(2026, 5, 1, 6, tzinfo=UTC)
AT_TIME = """
import sys, time_machine
from mcprun.cli import main
time_machine.travel(float(sys.argv.pop(1))).start()
main()
"""


def png(colour):
    """An image of one pixel."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, *colour])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def run(project, code, *args):
    """Runs a command that must exit with this code, and returns the id of its run."""
    ran = project.command(*args, "--json")
    assert ran.code == code, ran
    return ran.json["run"]


def ok_run(project, model):
    def overloaded_at_first(request):
        return Http(503, {"error": {"message": "Overloaded."}}) if request["model"] != "m" else "Hello."

    chart = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(png([0, 0, 255])).decode()}
    project.write("logo.png", png([255, 0, 0]))
    project.write("chart.json", json.dumps({"result": {"content": [chart]}}))
    calls = [call("echo", value="revenue: 1250"), call("raw", file="chart.json")]
    model.script(calls, "Revenue was $1,250.", on="Chart the sales")
    model.script(
        '{"reason": "It gives the figure.", "meets_rubric": true}', on="Rubric: It names the revenue."
    )
    for region in "west", "华东", "10", "9", "east":
        model.script(f"Region {region} grew.", on=f"Describe region {region}.")
    model.script(call("refund", amount=25), on="Refund the broken kettle.")
    model.script(overloaded_at_first, on="Greet the board.")
    model.script('{"revenue": 1250}', on="Sum up:")
    waiting = run(project, 3, "report.yaml")
    model.script("The kettle is refunded.", on="Refund the broken kettle.")
    return run(project, 0, "approve", waiting, "--yes")


def waiting_run(project, model):
    model.script(call("refund", amount=40), on="Refund order 1007.")
    return run(project, 3, "approval.yaml")


def unknown_run(project, model):
    model.script(call("save", then="die_once"), on="Save the invoice.")
    return run(project, 3, "unknown.yaml")


def killed_run(project, model):
    """The first case has ended, the second has its write's result, and the third has not begun."""
    model.script(call("refund", amount=30), "Paid 30.", on="Pay back 30.")
    model.script(call("refund", amount=20), DRIP, on="Pay back 20.")
    now = str(datetime.now(UTC).timestamp())
    with subprocess.Popen([sys.executable, "-c", AT_TIME, now, "killed.yaml", "--quiet"]) as process:
        try:
            wait_until(lambda: model.dripping and project.events("returned", "pay/b"))
        finally:
            process.kill()
    return project.command("show", "last", "--json").json["run"]


def once_run(project, model):
    for ticket in "T-1", "T-2":
        model.script(f"Answered {ticket}.", on=f"Answer ticket {ticket}.")
    model.script("Two tickets.", on="List:")
    return run(project, 0, "once.yaml")


def budget_run(project, model):
    model.script("Counted.", on="Count the")
    return run(project, 0, "budget.yaml")


def baseline_run(project, model):
    model.script(lambda request: "Read." if request["messages"][1:] else call("echo"), on="to read with")
    model.script(lambda request: "Saved." if request["messages"][1:] else call("save"), on="to write with")
    return run(project, 0, "test", "choice.yaml", "--seed", 1, "--save-baseline", "baseline.json")


def scheduled_run(project, model):
    model.script("No news.", on="Give the news")
    project.write("bin/crontab.txt", "0 0 * * 0 backup\n")
    installed = project.command("schedule", "daily.yaml", "--install")
    assert installed.code == 0, installed
    with time_machine.travel(TICK):
        return run(project, 0, "due", "daily.yaml")


RUNS = {
    "ok": ok_run,
    "waiting": waiting_run,
    "unknown": unknown_run,
    "killed": killed_run,
    "once": once_run,
    "once_again": once_run,
    "budget": budget_run,
    "test": baseline_run,
    "scheduled": scheduled_run,
}


def printed(project, run_id):
    """What the release prints of a run, for later commits to be compared with."""
    shown = project.command("show", run_id, "--json")
    return {
        "show": shown.json,
        "cases": {case: project.command("show", run_id, case, "--json").case for case in shown.cases},
        "csv": project.command("export", run_id, "--format", "csv").out.splitlines(),
        "jsonl": project.command("export", run_id, "--format", "jsonl").out.splitlines(),
        "junit": project.command("export", run_id, "--format", "junit").out,
    }


def dump(project):
    """The database as SQL, with the settings that a dump leaves out."""
    with closing(sqlite3.connect(project.home / "runs.db")) as db:
        for job, seals in db.execute("SELECT job, seals FROM plans").fetchall():
            assert seals == hashlib.sha256(f"{job}{project.endpoint.url}".encode()).hexdigest()[:3]
            db.execute("UPDATE plans SET seals = ? WHERE job = ?", (f"@SEAL:{Path(job).name}@", job))
        names = "page_size", "auto_vacuum", "journal_mode", "user_version"
        settings = [f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};" for name in names]
        return "\n".join([*settings, *db.iterdump(), ""])


def sign_in(project):
    """Signs in to a server on loopback, and returns the stored tokens as SQL."""
    remote = Remote(oauth=True)
    webbrowser.open = lambda url: httpx2.get(url, follow_redirects=True, trust_env=False)
    try:
        signed_in = project.command("login", remote.url)
    finally:
        remote.stop()
    assert signed_in.code == 0, signed_in
    name = hashlib.sha256(remote.url.encode()).hexdigest()[:32]
    with closing(sqlite3.connect(project.home / "tokens" / name / "oauth.sqlite3")) as db:
        db.execute("DELETE FROM entries WHERE key LIKE 'pending_authorization/%'")
        db.execute("UPDATE entries SET key = '@KEY@'")  # the SDK's hash of the server's URL and the user
        text = "\n".join([*db.iterdump(), ""]).replace(",Inf)", ",9e999)")
    access, refresh = remote.issuer.issued
    text = text.replace(access, "made-up-access-token").replace(refresh, "made-up-refresh-token")
    return text.replace(remote.origin, "@ORIGIN@")


def save(project, outputs, tokens):
    stand_ins = {
        str(project.folder): "@PROJECT@",
        str(project.home): "@HOME@",
        sys.executable: "@PYTHON@",
        f"{getpass.getuser()}@{platform.node()}": "ada@example",
    }
    texts = {
        "runs.sql": dump(project),
        "printed.json": json.dumps(outputs, ensure_ascii=False, indent=1) + "\n",
        "oauth.sql": tokens,
        "crontab.txt": project.read("bin/crontab.txt"),
    }
    for name, text in texts.items():
        for real, stand_in in stand_ins.items():
            text = text.replace(real, stand_in)
        for private in project.folder.parent, ROOT, sys.prefix, project.endpoint.url:
            assert str(private) not in text, f"{name} still holds {private}"
        (FIXTURE / name).write_text(text, "utf-8")
    for name in "baseline.json", "logo.png":
        shutil.copy(project.folder / name, FIXTURE / "project")
    shutil.rmtree(FIXTURE / "home", ignore_errors=True)
    shutil.copytree(project.home / "files", FIXTURE / "home/files")
    (FIXTURE / "home/locks").mkdir()
    for lock in project.home.glob("locks/run-*.lock"):  # the killed run's
        (FIXTURE / "home/locks" / lock.name).touch()


def make(folder, model):
    project = Project(folder / "project", folder / "home", model)
    shutil.copytree(FIXTURE / "project", project.folder, ignore=shutil.ignore_patterns("baseline.json"))
    shutil.copy(SERVER, project.folder / "server.py")
    project.write(".env", f"MODEL_URL={model.url}\n")
    os.environ.clear()  # or the crontab line would record this machine's settings
    os.environ.update(MCP_RUN_HOME=str(project.home), PATH=f"{project.folder}/bin:/usr/bin:/bin")
    os.environ.update(PYTHONDONTWRITEBYTECODE="1")
    with chdir(project.folder):
        ids = {}
        for minute, (name, make_run) in enumerate(RUNS.items()):
            with time_machine.travel(START + timedelta(minutes=minute)):
                ids[name] = make_run(project, model)
        with time_machine.travel(TICK):
            tokens = sign_in(project)
        save(project, {name: printed(project, run_id) for name, run_id in ids.items()}, tokens)


def main():
    commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", "HEAD"], text=True)
    if not (commit.startswith(COMMIT) and Path(sys.modules["mcprun"].__file__).is_relative_to(ROOT)):
        sys.exit(f"this must run with the code and the tests of commit {COMMIT}; see the top of this file")
    with tempfile.TemporaryDirectory() as folder, Endpoint() as model:
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        try:
            make(Path(folder).resolve(), model)
        finally:
            model.closing.set()
            model.shutdown()


if __name__ == "__main__":
    main()
