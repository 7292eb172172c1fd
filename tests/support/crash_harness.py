"""Runs the real command, kills it at random points, and audits what each process leaves behind.

The job has 50 orders, each with three reads and one write. A round takes it from nothing to 50 `ok` cases,
through as many processes as that needs. The seed fixes what each kill waits for; how far the other cases
have come by then depends on the machine.
"""

import csv
import json
import os
import resource
import signal
import sys
import time
from collections import Counter
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

from support import audit
from support.audit import StoredRun, calls_in, order_of, payments_in, step_of
from support.endpoint import call, results_in
from support.project import is_running, wait_until

PAYMENT_SERVER = str(Path(__file__).with_name("payment_server.py"))
ORDERS = range(1, 51)
STEPS = [("price", "stock"), ("pay",), ("receipt",)]
TOOLS = [tool for step in STEPS for tool in step]
LATEST_CALL = 150  # of a round's 200, since cases that wait do not make their last


def payment_model(request):
    """Plays the model for the payment job. Its reply depends on the conversation alone."""
    order, replies = step_of(request)
    if replies < len(STEPS):
        return [call(tool, order=order) | {"id": f"call_{tool}"} for tool in STEPS[replies]]
    price, stock, _, receipt = results_in(request)
    return f"{price}, {stock}, {receipt}"


def kill_at_append(moment):
    """Has this process killed "before" or "after" it renames the draft of an output with `append`."""
    rename = Path.replace

    def replace(draft, target):
        if draft.suffix != ".append" or moment == "after":
            rename(draft, target)
        if draft.suffix == ".append":
            os.kill(os.getpid(), signal.SIGKILL)

    Path.replace = replace


class CrashHarness:
    """Starts, kills and audits the processes of the payment job, and counts what happened."""

    def __init__(self, project, seed):
        self.project, self.random = project, Random(seed)
        self.counts, self.kill_phases = Counter(), Counter()
        self._by_name = cycle([True, False])
        project.endpoint.script(payment_model)
        project.endpoint.handle_error = lambda *_: None  # a killed client leaves half a request
        self.job = project.job(
            {"id": "order", "each": [{"id": order} for order in ORDERS], "prompt": "Pay order {{ row.id }}"},
            servers={
                "payments": {"command": sys.executable, "args": ["-S", PAYMENT_SERVER], "writes": "allow"}
            },
            outputs=[{"task": "order", "path": "paid.csv"}],
            limits={"outage": "5s"},
        )
        self._earlier_runs = 0
        self._begin_round()

    def _begin_round(self):
        self.project.write("payments.jsonl", "")
        (self.project.folder / "paid.csv").unlink(missing_ok=True)
        self.stored, self._entries = StoredRun(), 0
        self.project.endpoint.requests.clear()

    @property
    def ledger(self):
        return [json.loads(line) for line in self.project.read("payments.jsonl").split("\n")[:-1]]

    @property
    def new_entries(self):
        """The ledger entries added since the last audit."""
        return self.ledger[self._entries :]

    # What a user would type next.

    def next_command(self):
        """Returns the command that continues the run. It alternates `resume RUN` and the job's command."""
        stored = self.stored
        if stored.with_status("error"):
            return ["resume", stored.run, "--errors"]
        if stored.status == "waiting":
            return self.approve_command()
        return ["resume", stored.run] if stored.run and next(self._by_name) else [self.job]

    def approve_command(self):
        """Returns an `approve` command that agrees with the ledger, for the more common answer."""
        doubt = self.stored.in_doubt
        paid = doubt & payments_in(self.ledger).keys()
        flag, orders = max(("--happened", paid), ("--not-happened", doubt - paid), key=lambda x: len(x[1]))
        return ["approve", self.stored.run, *(f"order/{order}" for order in sorted(orders)), flag]

    # Conditions to kill on, which can be seen from outside the process.

    def has_called(self, calls):
        """Whether the round has made that many different calls, and this process at least one."""
        return bool(calls_in(self.new_entries)) and len(set(calls_in(self.ledger))) >= calls

    def has_stored(self):
        """Whether this process has written to the database. The last audit emptied the write-ahead log."""
        try:
            return (self.project.home / "runs.db-wal").stat().st_size > 0
        except FileNotFoundError:
            return False

    def has_closed_its_server(self):
        return any(entry["what"] == "closed" for entry in self.new_entries)

    def wait_for(self, process, condition, delay=0.0):
        """Waits until `delay` after the condition holds, and returns whether the process still runs."""
        deadline = time.monotonic() + 120
        while process.poll() is None and not condition():
            assert time.monotonic() < deadline, f"{process.args} hangs"
            time.sleep(0.002)
        time.sleep(delay)
        return process.poll() is None

    def random_kill_points(self, count):
        """Returns that many (condition, delay) pairs, in order, which fall while cases run."""
        marks = sorted(self.random.sample(range(1, LATEST_CALL), count))
        return [(partial(self.has_called, mark), self.random.uniform(0, 0.03)) for mark in marks]

    # Processes.

    def start(self, command, file_size=None):
        def limit():
            resource.setrlimit(
                resource.RLIMIT_FSIZE, (file_size, resource.getrlimit(resource.RLIMIT_FSIZE)[1])
            )

        self.counts["processes"] += 1
        if file_size is None:
            return self.project.start(*command, "--json")
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would leave a cut-off .pyc behind
        return self.project.spawn(*command, "--json", preexec_fn=limit, env=env)

    def run(self, command, file_size=None):
        return self.audit(self.start(command, file_size))

    def kill(self, command, condition, delay=0.0):
        process = self.start(command)
        if self.wait_for(process, condition, delay):
            process.kill()
        ran = self.audit(process)
        assert ran.code in (-signal.SIGKILL, 0, 3), ran.err

    def kill_server(self):
        """Kills the server that took the latest call, and returns its process id."""
        pid = [entry["pid"] for entry in self.new_entries if entry["what"] == "called"][-1]
        os.kill(pid, signal.SIGKILL)
        self.counts["servers killed"] += 1
        return pid

    def audit(self, process):
        """Wait for a process and its servers to end, and check all that must hold then."""
        project, before = self.project, self.stored
        ran = project.finish(process)
        assert "Traceback" not in ran.err and "unexpectedly" not in ran.out + ran.err, ran.err
        servers = {entry["pid"] for entry in self.new_entries}
        wait_until(lambda: not any(map(is_running, servers)))
        # The product gets to be the first to open what was left behind.
        listing = project.command("runs", "--json", "--limit", 1000)
        assert listing.code == 0, listing.err
        assert project.sql("PRAGMA integrity_check") == [("ok",)]
        self.stored = after = StoredRun.read(project, self._earlier_runs)
        requests, calls = project.endpoint.requests[:], calls_in(self.new_entries)
        del project.endpoint.requests[: len(requests)]
        requests = [request for request in requests if not audit.is_probe(request)]

        audit.check_writes(self.ledger, after)
        if after.run == before.run:
            audit.check_nothing_redone(before, after, requests, calls)
        else:
            assert not any(before.events_of(order, "intended") for order in ORDERS), (
                "a run with writes began anew"
            )
        shown = {run["run"]: run["status"] for run in map(json.loads, listing.out.splitlines())}
        self._check_runs(shown)
        if after.run:
            waiting = project.command("approve", after.run, "--json").json["waiting"]
            audit.check_waiting(after, {order_of(hold["case"]) for hold in waiting})
            assert sorted(after.cases) == list(ORDERS)
            self._check_files()
        if ran.code == -signal.SIGKILL:
            self._count_kill(process.args[1], before, len(shown), worked=bool(calls))
        self._entries, self.counts["runs"] = len(self.ledger), len(shown)
        return ran

    def _check_runs(self, shown):
        for run, status, ended in self.project.sql("SELECT id, status, ended_at FROM runs"):
            assert shown[run] == (status if ended else "interrupted"), f"{run} shows as {shown[run]}"
        if self.stored.with_status("pending"):
            assert shown[self.stored.run] in ("interrupted", "failed")

    def _check_files(self):
        """An output is whole or absent, and a run that has ended has its report."""
        stored, output = self.stored, self.project.read("paid.csv")
        if output or stored.status == "ok":
            assert stored.with_status("ok") == set(ORDERS)
            answers = [row["answer"] for row in csv.DictReader(output.splitlines())]
            assert answers == [f"price {order}, stock {order}, receipt {order}" for order in ORDERS]
        if stored.status in ("ok", "waiting"):
            ((report,),) = self.project.sql("SELECT report FROM runs WHERE id = ?", stored.run)
            assert Path(report).read_text("utf-8").rstrip().endswith("</html>")

    def _count_kill(self, command, before, runs, *, worked):
        """Counts a kill under the phase that it hit, judged by what the process left behind."""
        after = self.stored
        if worked and after.with_status("pending"):
            phase = "cases"
        elif after.cases != before.cases and not after.with_status("pending"):
            phase = "end"
        elif runs > self.counts["runs"]:
            phase = "storing"
        else:
            phase = "start-up"
        self.kill_phases[phase] += 1
        self.counts["kills"] += 1
        self.counts[f"kills of {command if command in ('resume', 'approve') else 'the job command'}"] += 1

    # Rounds.

    def kill_repeatedly(self, kills):
        while self.counts["kills"] < kills:
            for aim, condition, delay in self._plan_kills():
                if self.stored.status == "ok" or self.counts["kills"] == kills:
                    break
                deciding = aim == "approve" and self.stored.in_doubt
                self.kill(self.approve_command() if deciding else self.next_command(), condition, delay)
            self.finish_round()

    def _plan_kills(self):
        """Plans ten kills for a round, of which six are aimed at running cases."""
        random = self.random
        soon = [random.random() ** 3 * 0.06 for _ in range(2)]  # commits follow each other closely
        plan = [("store", self.has_stored, soon[0]), *(("cases", *one) for one in self.random_kill_points(6))]
        plan.insert(random.randint(0, len(plan)), ("start", lambda: True, random.uniform(0, 1.5)))
        end = ("end", self.has_closed_its_server, random.uniform(0, 0.1))
        decision = (self.has_stored, soon[1]) if random.random() < 0.6 else self.random_kill_points(1)[0]
        plan.insert(random.randint(len(plan) - 2, len(plan)), ("approve", *decision))
        # Only once nothing waits does the end of a run include its output.
        return [*plan, end] if random.random() < 0.5 else [*plan, *[("approve", *end[1:])] * 2]

    def finish_round(self):
        """Completes the round with no faults. Four commands suffice: resume, retry and two approvals."""
        for _ in range(4):
            if self.stored.status != "ok":
                ran = self.run(self.next_command())
                assert ran.code == {"ok": 0, "waiting": 3, "failed": 1}[ran.json["status"]], ran.err
        stored = self.stored
        assert stored.status == "ok" and stored.with_status("ok") == set(ORDERS), stored.cases
        assert payments_in(self.ledger) == dict.fromkeys(ORDERS, 1)
        for order in ORDERS:
            assert sorted(stored.succeeded_tools(order)) == sorted(TOOLS)
            assert len(stored.events_of(order, "replied")) == len(STEPS) + 1
            self.counts.update(event["answer"] for event in stored.events_of(order, "decided"))
            self.counts["cases that waited"] += bool(stored.events_of(order, "decided"))
        self.counts["rounds"] += 1
        ((self._earlier_runs,),) = self.project.sql("SELECT max(number) FROM runs")
        self._begin_round()
