"""Plays an operator of a payment job that meets faults, and checks the server's ledger after each command.

The seed fixes the job, the model's habits, the commands and their faults. Where cases run side by side, how
far each has come at a kill depends on the machine, but what is checked holds for every order of events.
"""

import json
import os
import re
import signal
import sys
import time
from collections import Counter, defaultdict
from functools import partial
from itertools import count
from random import Random

from mcprun import batching, network
from mcprun.store.writer import Writer
from support.audit import DuplicateWriteError, payments_in
from support.crash_harness import PAYMENT_SERVER
from support.endpoint import DROP, Http, call, prompt_of, results_in
from support.forked_command import ForkedCommand
from support.project import is_running, wait_until

STEPS = 7  # commands with faults, in one sequence
MOST_STEPS_TO_END = 25
BAD_REQUEST = Http(400, {"error": {"message": "bad request"}})
HABITS = ("careful", "careful", "duplicates", "repeats", "retries", "rewords")
FAULTS = {
    "none": 3,
    "kill": 3,
    "hang": 3,
    "400": 4,
    "error": 3,
    "exit": 2,
    "provider down": 1,
    "server down": 1,
}


def model_reply(request, habit, order, amount):
    """What a model with this habit says next. It depends on the conversation alone."""
    pay, results = call("pay", order=order, amount=amount), results_in(request)
    replies = sum(message["role"] == "assistant" for message in request["messages"])
    failed = bool(results) and "upstream timed out" in results[-1]
    if replies == 0:
        calls = [call("price", order=order)]
    elif replies == 1:
        calls = [pay, pay] if habit == "duplicates" else [pay]
    elif (habit == "repeats" and replies == 2) or (habit == "retries" and failed):
        calls = [pay]
    elif habit == "rewords" and failed:
        calls = [call("pay", order=order, amount=amount, memo=f"attempt {replies}")]
    else:
        return "Paid."
    return [one | {"id": f"call_{replies}_{number}"} for number, one in enumerate(calls)]


def prepare_process(kill_at, commits_late, patch):
    """Runs in the command's process. `kill_at` counts the moments just before and just after each commit."""
    moments, commit = count(1), Writer._commit

    def pass_moment():
        if next(moments) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    async def commit_or_die(writer):
        pass_moment()
        await commit(writer)
        pass_moment()

    Writer._commit = commit_or_die
    network.backoff = lambda *_: 0.01
    if commits_late:  # a kill then loses all that the product has not waited for
        batching.GATHER_SECONDS = 3600
    if patch:
        patch()


class Operator:
    """Plays one seeded sequence. `patch` is called in each command's process, before the command."""

    def __init__(self, project, seed, patch=None):
        self.project, self.random, self.patch = project, Random(seed), patch
        self.counts = Counter()
        self.once = self.random.random() < 0.25
        self.has_ids = self.once or self.random.random() < 0.5
        self.concurrency = self.random.choice([1, 1, 3])
        self.habits, self.rows, self.removed = {}, [], []
        self._numbers = count(101)
        for _ in range(self.random.randint(3, 4)):
            self.rows.append(self._new_row())
        self.allowed = defaultdict(lambda: 1)  # order → how many payments a person has agreed to
        self.declined = set()
        self.runs, self._ok_runs = [], set()
        self.is_done = False  # a whole run has just ended ok, so that the plain command would be new work
        self._model_fault = lambda order, replies: None
        project.write("payments.jsonl", "")
        project.endpoint.script(self._reply)
        project.endpoint.handle_error = lambda *_: None  # a killed client leaves half a request
        self._write_job()

    def play(self):
        print(f"once: {self.once}, ids: {self.has_ids}, concurrency: {self.concurrency}")
        false_starts = self.random.choice([0, 0, 0, 0, 1, 2])  # runs that fail before any write
        self._model_fault = lambda order, replies: BAD_REQUEST
        for _ in range(false_starts):
            self._run(self.job)
        self._model_fault = lambda order, replies: None
        for _ in range(STEPS - false_starts):
            if self.random.random() < 0.35:
                self._change_rows()
            self._take_step()
        self._bring_to_end()

    # The job and its rows.

    def _new_row(self):
        order = next(self._numbers)
        self.habits[order] = self.random.choice(HABITS)
        return {"order": order, "amount": next(self._numbers)} | ({"id": order} if self.has_ids else {})

    def _write_job(self):
        task = {"id": "pay", "each": self.rows, "prompt": "Pay {{ row.amount }} for order {{ row.order }}"}
        server = {"command": sys.executable, "args": ["-S", PAYMENT_SERVER], "writes": "allow"}
        self.job = self.project.job(
            task | ({"once": True} if self.once else {}),
            servers={"payments": server},
            limits={"outage": "0.2s"},
            concurrency=self.concurrency,
        ).name
        print("rows:", [(row["order"], row["amount"], self.habits[row["order"]]) for row in self.rows])

    def _change_rows(self):
        rows, random = self.rows, self.random
        change = random.choice(["edit", "edit", "add", "remove", "reorder"])
        if self.removed and random.random() < 0.6:
            change = "put back"
            rows.append(self.removed.pop())
        elif change == "edit":
            random.choice(rows)["amount"] = next(self._numbers)
        elif change == "add":
            rows.insert(random.randint(0, len(rows)), self._new_row())
        elif change == "remove" and len(rows) > 1:
            self.removed.append(rows.pop(random.randrange(len(rows))))
        else:
            change = "reorder"
            random.shuffle(rows)
        self.counts[f"rows: {change}"] += 1
        self._write_job()

    # What the operator types.

    def _take_step(self):
        random, waiting = self.random, self._waiting()
        weights = {"resume": 1, "resume old": 2, "redo": 1.5, "reuse": 1, "approve": 5 * bool(waiting)}
        if self.once or not self.is_done:
            # An ok run under --limit ends the work too, unless it went on from a whole one that wrote.
            weights |= {"rerun": 4, "limit": 2 * bool(self.once or self.paid), "prune": 2.5}
        (step,) = random.choices(list(weights), list(weights.values())) if self.runs else ["rerun"]
        self.counts[f"step: {step}"] += 1
        errors = ["--errors"] if random.random() < 0.75 else []
        match step:
            case "rerun":
                self._run_with_fault(self.job)
            case "limit":
                self._run_with_fault(self.job, "--limit", str(random.randint(1, 2)))
            case "resume":
                self._run_with_fault("resume", *errors)
            case "resume old":
                self._run_with_fault("resume", random.choice(self.runs[:-1] or self.runs), *errors)
            case "redo":
                row = random.choice(self.rows)
                case = f"pay/{row.get('id', self.rows.index(row) + 1)}"
                self._run_with_fault(self.job, "--redo", random.choice([case, case, "pay"]))
            case "reuse":
                self._run_with_fault(self.job, "--reuse", random.choice(["last", random.choice(self.runs)]))
            case "prune":
                self._run("prune", "--keep", random.choice(["0", "0", "0", "1"]))
            case "approve":
                run, write = random.choice(waiting)
                self._run_with_fault("approve", run, write["case"], self._decide(write, whim=random.random()))

    def _waiting(self, *run):
        listing = self.project.command("approve", *run, "--json")
        assert listing.code == 0, listing.err
        runs = map(json.loads, listing.out.splitlines())
        return [(run["run"], write) for run in runs for write in run["waiting"]]

    def _decide(self, write, whim=1.0):
        """Answers truthfully from the ledger. On a low `whim` it approves a repeat, or declines."""
        order, amount = write["args"]["order"], write["args"]["amount"]
        if write["why"] == "earlier":
            answer = "--happened" if self.paid[order] else "--not-happened"
        elif write["why"] == "unknown":
            answer = "--happened" if self._has_paid(order, amount) else "--not-happened"
        elif whim < 0.15:
            answer = "--no"
        elif whim < 0.35 or not self.paid[order]:
            answer = "--yes"
        elif any(entry["what"] == "paid" and entry["args"] == write["args"] for entry in self.ledger):
            answer = "--happened"
        else:
            answer = self.random.choice(["--yes", "--no"])
        if answer == "--yes":
            self.allowed[order] = self.paid[order] + 1
        elif answer == "--no":
            self.declined.add(order)
        self.counts[f"answer: {answer}"] += 1
        return answer

    def _bring_to_end(self):
        """With no more faults, types what the product says, until all is paid that nobody has declined."""
        if self.is_done and not self.once:
            return
        ran = self._run(self.job)
        for _ in range(MOST_STEPS_TO_END):
            assert ran.out, f"the product refuses the command that it named: {ran.err}"
            run = ran.json["run"]
            left = {order for order, _, status in self._cases(run) if status not in ("ok", "skipped")}
            if ran.code != 0 and not (ran.code == 1 and left and left <= self.declined):
                ran = self._follow_advice(ran.err)
            elif self.once and run != self.runs[-1]:  # that was an older run, which held a key
                ran = self._run(self.job)
            else:
                assert {row["order"] for row in self.rows} <= self.paid.keys() | self.declined
                return
        raise AssertionError("the commands that the product names do not bring the work to an end")

    def _follow_advice(self, said):
        named = re.search(r"mcp-run ((?:approve|resume) \w+(?: --errors)?)", said)
        assert named, f"the product names no way on: {said}"
        command, run, *options = named[1].split()
        if command == "resume":
            return self._run(command, run, *options)
        if not (waiting := self._waiting(run)):
            return self._follow_advice(self.project.command("approve", run).err)
        _, write = waiting[0]
        return self._run(command, run, write["case"], self._decide(write))

    # Faults.

    def _run_with_fault(self, *command):
        random = self.random
        faults = random.choices(list(FAULTS), list(FAULTS.values()), k=random.randint(1, 2))
        server_faults, kill_at = {}, None
        for fault in faults:
            order, when = random.choice(self.rows)["order"], random.choice(["before", "after", "after"])
            self.counts[f"fault: {fault}"] += 1
            if fault == "kill":
                kill_at = random.randint(1, 20)
            elif fault in ("hang", "error", "exit"):
                server_faults[order] = f"{fault} {when}"
            elif fault == "server down":
                server_faults[order] = f"go offline {when}"
            elif fault == "400":
                self._model_fault = partial(_reject, (order, random.randint(0, 2)))
            elif fault == "provider down":
                first = random.randint(0, 8)
                down = range(first, first + random.choice([2, 1000]))
                self._model_fault = partial(_be_down, count(), down, random.choice([Http(503), DROP]))
        print(f"faults: {faults}, of the server: {server_faults}, kill at: {kill_at}")
        self.project.write("faults.json", json.dumps(server_faults))
        self._run(*command, kill_at=kill_at, commits_late=random.random() < 0.5)
        self._model_fault = lambda order, replies: None
        for name in "faults.json", "offline":
            (self.project.folder / name).unlink(missing_ok=True)

    def _reply(self, request):
        about = re.fullmatch(r"Pay (\d+) for order (\d+)", prompt_of(request))  # a probe is about no order
        amount, order = map(int, about.groups()) if about else (None, None)
        replies = sum(message["role"] == "assistant" for message in request["messages"])
        if fault := self._model_fault(order, replies):
            return fault
        return model_reply(request, self.habits[order], order, amount) if about else "Yes."

    # Running a command, and what must hold after it.

    def _run(self, *args, kill_at=None, commits_late=False):
        """Runs a command to its end, or kills it as soon as the server hangs in a payment."""
        seen, deadline = len(self.ledger), time.monotonic() + 120
        prepare = partial(prepare_process, kill_at, commits_late, self.patch)
        as_json = [] if args[0] == "prune" else ["--json"]
        command = ForkedCommand([*args, *as_json], self.project.folder.parent, prepare)
        try:
            while command.poll() is None and all(one["what"] != "hung" for one in self.ledger[seen:]):
                assert time.monotonic() < deadline, f"{args} hangs"
                time.sleep(0.01)
        finally:
            command.kill()
        ran = command.finish()
        servers = {entry["pid"] for entry in self.ledger[seen:]}
        wait_until(lambda: not any(map(is_running, servers)))
        self.project.endpoint.requests.clear()
        self.counts["commands"] += 1
        self.counts["kills"] += ran.code == -signal.SIGKILL
        self.counts["payments"] += payments_in(self.ledger[seen:]).total()
        print(f"$ mcp-run {' '.join(args)}\n{ran.err}exit {ran.code}, paid: {dict(self.paid)}")

        assert "Traceback" not in ran.err and "unexpectedly" not in ran.out + ran.err, ran.err
        assert ran.code in (0, 1, 2, 3, -signal.SIGKILL)
        self._read_runs()
        self._check_ledger()
        return ran

    @property
    def ledger(self):
        return [json.loads(line) for line in self.project.read("payments.jsonl").split("\n")[:-1]]

    @property
    def paid(self):
        return payments_in(self.ledger)

    def _has_paid(self, order, amount):
        payments = (entry["args"] for entry in self.ledger if entry["what"] == "paid")
        return any((args["order"], args["amount"]) == (order, amount) for args in payments)

    def _cases(self, run):
        rows = self.project.sql("SELECT row, status FROM cases WHERE run_id = ?", run)
        return [
            (int(json.loads(row)["order"]), int(json.loads(row)["amount"]), status) for row, status in rows
        ]

    def _read_runs(self):
        runs = self.project.sql(
            "SELECT id, status, narrowed FROM runs JOIN plans ON run_id = id ORDER BY number"
        )
        ok_runs = {run for run, status, narrowed in runs if status == "ok" and not narrowed}
        if ended := ok_runs - self._ok_runs:
            self.is_done = True
            covered = {order for run in ended for order, _, _ in self._cases(run)}
            for order in () if self.once else self.paid.keys() - covered:
                self.allowed[order] = self.paid[order] + 1  # the work has ended without it, so it is new work
        elif any(run not in self.runs for run, _, _ in runs):
            self.is_done = False
        self.runs, self._ok_runs = [run for run, _, _ in runs], ok_runs
        print("runs:", *(f"{run} {status}" for run, status, _ in runs), end="\n\n")

    def _check_ledger(self):
        paid = self.paid
        if repeated := sorted(order for order, times in paid.items() if times > self.allowed[order]):
            raise DuplicateWriteError(f"these orders were paid again, and nobody approved: {repeated}")
        for run in self.runs:
            for order, amount, status in self._cases(run):
                if status == "ok":
                    assert self._has_paid(order, amount), f"order {order} is ok in run {run}, and not paid"
                elif status == "skipped":
                    assert paid[order] or order in self.declined, f"order {order} is skipped, and not paid"


def _reject(step, order, replies):
    return BAD_REQUEST if (order, replies) == step else None


def _be_down(requests, down, reply, _order, _replies):
    return reply if next(requests) in down else None
