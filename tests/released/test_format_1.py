"""A state folder that release 0.2.0 wrote still works.

make_format_1.py wrote the folder, which is never made again. These tests use the command alone, so a
failure means that an upgrade would break what users have stored.
"""

import hashlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from base64 import b64encode
from contextlib import closing
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pytest
import time_machine
from mcp.client.oauth import AuthContext, StoreKey
from mcp.server.auth.provider import AccessToken

from support.endpoint import call, results_in
from support.http_server import HttpMcpServer
from support.project import SERVER

FIXTURE = Path(__file__).with_name("format_1")
RUNS = {
    name: printed["show"]["run"]
    for name, printed in json.loads((FIXTURE / "printed.json").read_text("utf-8")).items()
}
JUST_AFTER_THE_TICK = datetime(2026, 5, 1, 6, 2, tzinfo=UTC)  # the last stored run is for 06:00
NEXT_TICK = datetime(2026, 5, 2, 6, tzinfo=UTC)
NEXT_MONTH = datetime(2026, 6, 1, 12, tzinfo=UTC)


def filled_in(name, project):
    """A file of the fixture, with this test's paths in place of the placeholders."""
    values = {"@PROJECT@": project.folder, "@HOME@": project.home, "@PYTHON@": sys.executable}
    for job in project.folder.glob("*.yaml"):
        seal = hashlib.sha256(f"{job}{project.endpoint.url}".encode()).hexdigest()[:3]
        values[f"@SEAL:{job.name}@"] = seal
    text = (FIXTURE / name).read_text("utf-8")
    for placeholder, value in values.items():
        text = text.replace(placeholder, str(value))
    return text


def create_database(path, script):
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture(autouse=True)
def restored(project, model):
    """Puts back the jobs and the state folder, and sets the clock to just after the last stored run."""
    shutil.copytree(FIXTURE / "project", project.folder, dirs_exist_ok=True)
    shutil.copytree(FIXTURE / "home", project.home)
    shutil.copy(SERVER, project.folder / "server.py")
    project.write(".env", f"MODEL_URL={model.url}\n")
    create_database(project.home / "runs.db", filled_in("runs.sql", project))
    with time_machine.travel(JUST_AFTER_THE_TICK):
        yield


@pytest.fixture
def printed(project):
    """What the release printed of each run."""
    return json.loads(filled_in("printed.json", project))


@pytest.fixture
def crontab(project, monkeypatch):
    """The file that holds the stored crontab, behind a `crontab` program that is first on PATH."""
    (project.folder / "bin/crontab").chmod(0o755)
    monkeypatch.setenv("PATH", f"{project.folder / 'bin'}{os.pathsep}{os.defpath}")
    return project.write("bin/crontab.txt", filled_in("crontab.txt", project))


@pytest.fixture
def remote():
    server = HttpMcpServer(oauth=True)
    yield server
    server.stop()


def listed_runs(project, *args):
    return [json.loads(line) for line in project.command("runs", *args, "--json").out.splitlines()]


def amounts_refunded(project):
    return [entry["args"]["amount"] for entry in project.ledger]


def test_the_fixture_is_in_format_1_and_has_every_event_type_of_a_local_run(project):
    assert project.sql("PRAGMA user_version") == [(1,)]
    assert {kind for (kind,) in project.sql("SELECT type FROM events")} == {
        *("started", "prompted", "replied", "retried", "fell_back", "judged", "decided"),
        *("intended", "held", "returned", "checked", "carried", "resumed", "ended"),
    }


def test_the_runs_are_listed_newest_first(project):
    assert [(run["run"], run["status"]) for run in listed_runs(project)] == [
        (RUNS["scheduled"], "ok"),
        (RUNS["test"], "ok"),
        (RUNS["budget"], "ok"),
        (RUNS["once_again"], "ok"),
        (RUNS["once"], "ok"),
        (RUNS["killed"], "interrupted"),
        (RUNS["unknown"], "waiting"),
        (RUNS["waiting"], "waiting"),
        (RUNS["ok"], "ok"),
    ]


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_the_same_json_with_its_cases_in_the_same_order(project, printed, name):
    assert project.command("show", RUNS[name], "--json").json == printed[name]["show"]


@pytest.mark.parametrize("name", RUNS)
def test_each_case_has_the_same_events_with_the_same_keys(project, printed, name):
    released = printed[name]["cases"]
    assert {case: project.command("show", RUNS[name], case, "--json").case for case in released} == released


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_shown_with_its_answers(project, printed, name):
    shown = project.command("show", RUNS[name])
    assert shown.code == 0
    assert RUNS[name] in shown.out
    if name != "test":  # a test shows its findings in place of them
        answers = [case["answer"] for case in printed[name]["show"]["cases"] if case["answer"]]
        assert [answer for answer in answers if answer not in shown.out] == []


@pytest.mark.parametrize(
    ("name", "case", "texts"),
    [
        ("ok", "sales", ["Chart the sales of 2026-04.", "revenue: 1250", "It gives the figure."]),
        ("ok", "refund", ["ada@example", "t did refund", "The kettle is refunded."]),
        ("ok", "busy", ["Overloaded.", "Hello."]),
        ("waiting", "refund", ["Refund order 1007.", "40"]),
        ("unknown", "save", ["Save the invoice.", "check whether it happened"]),
        ("killed", "pay/b", ["Pay back 20.", "t did refund"]),
        ("once_again", "reply/T-1", [RUNS["once"]]),
    ],
)
def test_a_case_is_shown_with_its_steps(project, name, case, texts):
    shown = " ".join(project.command("show", RUNS[name], case).out.split())
    assert [text for text in texts if text not in shown] == []


@pytest.mark.parametrize("format", ["csv", "jsonl"])
@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_exported_as_the_same_table(project, printed, name, format):
    lines = project.command("export", RUNS[name], "--format", format).out.splitlines()
    if printed[name]["show"]["kind"] == "test":  # it has gained four columns at its end
        added = r"(,[^,]*){4}$" if format == "csv" else r', ?"variant":.*(?=}$)'
        lines = [re.sub(added, "", line) for line in lines]
    assert lines == printed[name][format]


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_summarized_in_markdown(project, printed, name):
    heading = project.command("export", RUNS[name], "--format", "markdown").out.splitlines()[0]
    assert heading.endswith(f": {printed[name]['show']['status']}")


def test_a_tests_rates_follow_from_its_exported_cases(project, printed):
    tests = [one["show"] for one in printed.values() if one["show"]["kind"] == "test"]
    assert tests
    for test in tests:
        cases = map(json.loads, project.command("export", test["run"], "--format", "jsonl").out.splitlines())
        counted = [(case["variant"], case["status"]) for case in cases if case["counted"]]
        for arm in (arm for arm in test["variants"] if arm["tokens"]):
            own = [status for variant, status in counted if variant == arm["name"]]
            assert (own.count("ok"), len(own)) == (arm["passes"], arm["runs"])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_exported_as_junit_with_the_same_verdicts(project, printed, name):
    def verdicts(xml):
        cases = ElementTree.fromstring(xml).iter("testcase")
        return [(case.get("name"), [child.tag for child in case]) for case in cases]

    exported = verdicts(project.command("export", RUNS[name], "--format", "junit").out)
    assert exported
    assert exported == verdicts(printed[name]["junit"])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_exported_as_a_report_with_its_cases_and_answers(project, printed, name):
    report = project.command("export", RUNS[name], "--format", "html").out
    cases = printed[name]["show"]["cases"]
    texts = [case["id"].partition("@")[0] for case in cases]
    texts += [case["answer"] for case in cases if case["answer"] and case["task"] not in ("sales", "board")]
    assert [text for text in [RUNS[name], *texts] if escape(text) not in report] == []


def test_the_report_holds_the_attached_and_the_returned_image(project):
    report = project.command("export", RUNS["ok"], "--format", "html").out
    images = [b64encode(path.read_bytes()).decode() for path in (FIXTURE / "home/files").iterdir()]
    assert [image in report for image in images] == [True, True]


@pytest.mark.parametrize("command", [("resume", RUNS["killed"]), ("killed.yaml",)], ids=["resume", "rerun"])
def test_the_killed_run_goes_on_without_repeating_a_write(project, model, command):
    model.script("Paid 20.", on="Pay back 20.")
    model.script(call("refund", amount=10), "Paid 10.", on="Pay back 10.")
    ran = project.command(*command, "--json")
    assert (ran.code, ran.json["run"]) == (0, RUNS["killed"])
    assert list(ran.statuses.items()) == [("pay/c", "ok"), ("pay/b", "ok"), ("pay/a", "ok"), ("total", "ok")]
    assert amounts_refunded(project) == [10]
    assert results_in(model.requests[0]) == ["t did refund"]
    assert [prompt.strip() for prompt in model.prompts] == [
        "Pay back 20.",
        "Pay back 10.",
        "Pay back 10.",
        "Add up: Paid 30. Paid 20. Paid 10.",
    ]


def test_a_stored_seal_tells_the_old_secret_from_a_new_one(project, model):
    """Where a model's settings have changed, a run goes on only with the secrets that it began with."""
    job = project.read("killed.yaml")
    project.write("killed.yaml", job.replace("{name: m,", "{name: m, headers: {X-Team: sales},"))
    seal = project.sql("SELECT seals FROM plans WHERE run_id = ?", RUNS["killed"])[0][0]
    other_urls = (f"{model.url}/{number}" for number in range(10))
    path = project.folder / "killed.yaml"
    other = next(url for url in other_urls if hashlib.sha256(f"{path}{url}".encode()).hexdigest()[:3] != seal)
    project.write(".env", f"MODEL_URL={other}\n")
    assert project.command("resume", RUNS["killed"]).code == 2
    assert model.requests == []

    project.write(".env", f"MODEL_URL={model.url}\n")
    assert project.command("resume", RUNS["killed"]).code == 0


def test_the_waiting_writes_are_listed(project):
    listed = project.command("approve").out
    expected = [RUNS["waiting"], "Refund order 1007.", RUNS["unknown"], "Save the invoice."]
    assert [text for text in expected if text not in listed] == []


def test_the_waiting_write_is_sent_once_it_is_approved(project, model):
    ran = project.command("approve", RUNS["waiting"], "--yes", "--json")
    assert (ran.code, ran.statuses) == (0, {"refund": "ok"})
    assert amounts_refunded(project) == [40]
    assert [results_in(request) for request in model.requests] == [["t did refund"]]


def test_the_unknown_write_is_not_sent_again_by_resume(project):
    ran = project.command("resume", RUNS["unknown"], "--json")
    assert (ran.code, ran.statuses) == (3, {"save": "waiting"})
    assert project.called == []


@pytest.mark.parametrize(("answer", "called"), [("--happened", []), ("--not-happened", ["save"])])
def test_the_unknown_write_is_sent_again_only_if_it_did_not_happen(project, answer, called):
    project.write("died", "")  # the server dies of this call only the first time
    ran = project.command("approve", RUNS["unknown"], answer, "--json")
    assert (ran.code, ran.statuses) == (0, {"save": "ok"})
    assert project.called == called


def test_stored_once_keys_are_skipped_and_their_answers_carried_over(project, model):
    project.write("tickets.csv", project.read("tickets.csv") + "T-3,Can I pay later?\n")
    model.script("Answered T-3.", on="Answer ticket T-3.")
    ran = project.command("once.yaml", "--json")
    assert ran.statuses == {"reply/T-2": "skipped", "reply/T-1": "skipped", "reply/T-3": "ok", "digest": "ok"}
    assert [prompt.strip() for prompt in model.prompts] == [
        "Answer ticket T-3.",
        "List: Answered T-2. Answered T-1. Answered T-3.",
    ]


def test_a_seen_tick_is_not_run_again_and_the_next_one_is_run(project, model):
    assert project.command("due", "daily.yaml").code == 0
    assert [run["run"] for run in listed_runs(project, "daily.yaml")] == [RUNS["scheduled"]]
    with time_machine.travel(NEXT_TICK):
        assert project.command("due", "daily.yaml").code == 0
    assert model.prompts == ["Give the news of 2026-05-01."]


def test_the_stored_crontab_line_runs_the_next_tick(project, model, crontab, tmp_path):
    command = crontab.read_text().splitlines()[1].removeprefix("* * * * * ")
    # Python imports this module as it starts, which sets the clock of the line's process.
    clock = f"import time_machine\ntime_machine.travel({NEXT_TICK.timestamp()}).start()\n"
    env = {"PYTHONPATH": str(project.write("clock/sitecustomize.py", clock).parent)}
    ran = subprocess.run(["/bin/sh", "-c", command], cwd=tmp_path, env=env, capture_output=True, timeout=60)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"", b"")
    assert model.prompts == ["Give the news of 2026-05-01."]


def test_the_stored_crontab_line_can_be_removed(project, crontab):
    assert project.command("schedule", "daily.yaml", "--remove").code == 0
    assert crontab.read_text() == "0 0 * * 0 backup\n"


def test_stored_spending_counts_against_the_monthly_cost(project):
    """The stored run cost $2 of the $3, and each case costs $1."""
    ran = project.command("budget.yaml", "--json")
    assert (ran.code, ran.json["stopped_by"]) == (3, "budget")
    assert ran.statuses == {"count/shelf": "ok", "count/store": "pending"}


def test_stored_spending_does_not_count_in_the_next_month(project):
    with time_machine.travel(NEXT_MONTH):
        assert project.command("budget.yaml", "--json").statuses == {"count/shelf": "ok", "count/store": "ok"}


@pytest.mark.parametrize("baseline", ["baseline.json", RUNS["test"]], ids=["file", "run"])
@pytest.mark.parametrize(("tool", "code", "regressed"), [("save", 0, []), ("echo", 1, ["choose/write"])])
def test_a_job_is_compared_with_the_stored_baseline(project, model, baseline, tool, code, regressed):
    model.script(lambda request: "Read." if results_in(request) else call("echo"), on="to read with")
    model.script(lambda request: "Saved." if results_in(request) else call(tool), on="to write with")
    ran = project.command("test", "choice.yaml", "--baseline", baseline, "--json")
    assert (ran.code, ran.json["regressed"]) == (code, regressed)


def test_a_stored_sign_in_is_used_without_a_new_login(project, model, remote):
    key = StoreKey(kind="tokens", context=AuthContext(server_url=remote.url, user_id="local"))
    script = filled_in("oauth.sql", project).replace("@ORIGIN@", remote.origin).replace("@KEY@", str(key))
    folder = project.home / "tokens" / hashlib.sha256(remote.url.encode()).hexdigest()[:32]
    create_database(folder / "oauth.sqlite3", script)
    token = "made-up-access-token"
    remote.issuer.access[token] = AccessToken(token=token, client_id="mcp-run", scopes=["read"])
    model.script(call("echo"), "done")
    assert project.run(servers={"shop": {"url": remote.url}}).code == 0
    assert [headers["authorization"] for headers in remote.headers] == [f"Bearer {token}"]
    assert remote.issuer.logins == 0
