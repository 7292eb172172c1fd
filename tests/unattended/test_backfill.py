"""`--period A..B`: one run for each period."""

import json
import signal
from zoneinfo import ZoneInfo

import pytest

from mcprun.job.periods import Period, periods_between
from support.endpoint import DRIP, Http, call, prompt_of, results_in
from support.notification_servers import open_webhook
from support.project import server, wait_until

TASK = {"prompt": "Do {{ period }}"}
MONTHS = ["2025-12", "2026-01", "2026-02"]
RANGE = ("--period", "2025-12..2026-02")


def endings(ran):
    return [(run["period"], run["status"]) for run in map(json.loads, ran.out.splitlines())]


def payer(request):
    return "Paid." if results_in(request) else call("refund", to=prompt_of(request)[3:], amount=1)


@pytest.mark.parametrize(("options", "notices"), [((), 1), (("--notify",), 3), (("--no-notify",), 0)])
def test_periods_run_in_order_past_a_failure_and_only_that_is_notified(project, model, options, notices):
    model.script(Http(400), on="2026-01")
    with open_webhook() as hook:
        notify = [{"to": hook.url, "when": ["ok", "failed"]}]
        ran = project.run(TASK, *RANGE, *options, period="month", notify=notify)
    assert (ran.code, endings(ran)) == (1, list(zip(MONTHS, ["ok", "failed", "ok"], strict=True)))
    assert len(hook.received) == notices


def test_running_it_again_repeats_no_write_unless_it_is_fresh(project, model):
    model.script(payer)
    model.script(Http(400), payer, on="2026-01")
    project.run(TASK, *RANGE, period="month", servers={"t": server(writes="allow")})
    ran = project.command("job.yaml", "--json", *RANGE)
    assert (ran.code, endings(ran), "2 periods" in ran.err) == (0, [("2026-01", "ok")], True)
    assert sorted(entry["args"]["to"] for entry in project.ledger) == MONTHS
    project.command("job.yaml", *RANGE, "--fresh")
    assert len(project.ledger) == 6


@pytest.mark.parametrize(("append", "runs"), [(True, 0), (False, 3)])
def test_periods_that_only_read_run_again_unless_they_have_appended(project, append, runs):
    outputs = [{"task": "a", "path": "{{ period }}.csv", "append": append}]
    project.run(TASK, *RANGE, period="month", outputs=outputs)
    assert len(endings(project.command("job.yaml", "--json", *RANGE))) == runs


@pytest.mark.parametrize(("options", "writes"), [((), 3), (("--var", "to=x"), 6), (("--fresh",), 6)])
def test_a_period_whose_run_was_pruned_repeats_no_write_of_the_same_work(project, model, options, writes):
    model.script(payer)
    project.run(TASK, *RANGE, period="month", vars={"to": "y"}, servers={"t": server(writes="allow")})
    assert "Erased 3 runs" in project.command("prune", "--keep", 0).out
    assert (project.command("job.yaml", *RANGE, *options).code, len(project.ledger)) == (0, writes)


@pytest.mark.parametrize(("append", "runs"), [(True, 0), (False, 3)])
def test_a_pruned_period_runs_again_unless_it_has_appended(project, append, runs):
    outputs = [{"task": "a", "path": "{{ period }}.csv", "append": append}]
    project.run(TASK, *RANGE, period="month", outputs=outputs)
    project.command("prune", "--keep", 0)
    assert len(endings(project.command("job.yaml", "--json", *RANGE))) == runs


def test_a_missing_file_of_rows_fails_only_its_period(project):
    for month in MONTHS[1:]:
        project.write(f"{month}.csv", "id\nx")
    ran = project.run({"each": "{{ period }}.csv", "prompt": "{{ row.id }}"}, *RANGE, period="month")
    assert (ran.code, endings(ran)) == (2, list(zip(MONTHS, ["failed", "ok", "ok"], strict=True)))


def test_a_bad_key_stops_the_later_periods(project, model):
    model.script(Http(401))
    ran = project.run(TASK, *RANGE, period="month")
    assert (ran.code, len(endings(ran)), "2026-01..2026-02 has not been run" in ran.err) == (1, 1, True)


def test_a_signal_stops_the_whole_range(project, model):
    model.script(DRIP, on="2026-01")
    process = project.start(project.job(TASK, period="month"), "--json", *RANGE)
    wait_until(lambda: model.dripping)
    process.send_signal(signal.SIGTERM)
    ran = project.finish(process)
    assert (ran.code, endings(ran)) == (3, [("2025-12", "ok"), ("2026-01", "interrupted")])


def test_each_of_several_jobs_runs_every_period(project):
    jobs = [project.job(TASK, file=name, period="month") for name in ("p.yaml", "q.yaml")]
    assert endings(project.command(*jobs, "--json", *RANGE)) == [(month, "ok") for month in MONTHS] * 2


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (("--period", "2026-02..2026-01"), "write 2026-01..2026-02"),
        (("--period", "2026-01.."), "needs both its ends"),
        (("--period", "2026-01..2026-13"), "is not one month"),
        (("--period", "1026-01..2026-01"), "over 1,000 periods"),
        ((*RANGE, "--report", "r.html"), "--report is about one run"),
        ((*RANGE, "--redo", "a"), "--redo is about one run"),
    ],
)
def test_a_wrong_range_is_refused_before_anything_runs(project, model, options, problem):
    ran = project.run(TASK, *options, period="month")
    assert (ran.code, model.requests) == (2, [])
    assert problem in ran.err


def test_a_range_of_hours_has_the_hour_that_the_clocks_repeat():
    ends = (Period.parse("hour", f"2026-10-25T{hour}", ZoneInfo("Europe/Berlin")) for hour in ("01", "03"))
    assert [period[11:] for period in periods_between(*ends)] == ["01", "02", "02b", "03"]
