"""The submitter, Temporal and two workers, each in a network namespace of its own, with TLS between them."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from support.certificate import self_signed
from support.endpoint import Endpoint, call, prompt_of, results_in
from support.long_case import write_result
from support.network import Network
from support.project import COMMAND, ROOT, server, wait_until
from support.temporal import Temporal

ORDERS = range(1, 9)
TEMPORAL_PORT, MODEL_PORT = 7233, 8000
OPTION = ("--temporal", f"{Network.ADDRESS}:{TEMPORAL_PORT}")
# The test has no way into the network, so this reads a workflow's history there.
WAIT_FOR_INTENT = """
import asyncio, sys
from temporalio.client import Client

async def wait(address, id):
    client = await Client.connect(address)
    async for event in client.get_workflow_handle(id).fetch_history_events(wait_new_event=True):
        if b'"intended"' in event.SerializeToString():
            return
    sys.exit("the workflow has ended with no intent to write")

asyncio.run(wait(*sys.argv[1:]))
"""


@pytest.fixture
def network(project, tmp_path, monkeypatch):
    """A network whose hub has Temporal behind TLS. The environment trusts its certificate."""
    pem = self_signed(Network.ADDRESS)
    (tmp_path / "server.pem").write_bytes(pem)
    (tmp_path / "ca.pem").write_bytes(pem[pem.index(b"-----BEGIN CERTIFICATE") :])
    monkeypatch.setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("MCP_RUN_WORKER_SILENCE", "4s")
    with Network() as network, Temporal(tmp_path, network.hub.prefix) as temporal:
        proxy = [ROOT / "tests/support/tls_proxy.py", tmp_path / "server.pem", TEMPORAL_PORT, temporal.port]
        assert network.hub.start(sys.executable, "-P", *proxy).stdout.readline() == b"listening\n"
        network.temporal = temporal
        yield network


def order_in(request):
    return int(re.search(r"Pay order (\d+)", prompt_of(request))[1])


def clerk(request):
    """Looks up the order in the truncated price list, and pays what it finds."""
    order, results = order_in(request), results_in(request)
    if results and results[-1].startswith(("receipt", "This call succeeded")):
        return "Paid."
    if found := results and re.search(rf"order {order} costs (\d+)", results[-1]):
        return call("save", order=order, amount=int(found[1]), then="raw", file=f"receipts/{order}.json")
    return call("read_result", search=f"order {order} costs")


class Worker:
    """A worker on a host of its own, with its own copy of the job, its own state folder and its own model.

    Its model and its server stay in reach when its link is down, so only the worker itself stops a write.
    """

    def __init__(self, name, project, network, reply):
        self.host, self.model = network.add_host(), network.enter_context(Endpoint())
        self.model.socket.close()
        self.model.socket = self.host.listen(MODEL_PORT)
        self.model.script(reply)
        threading.Thread(target=self.model.serve_forever, args=[0.01], daemon=True).start()
        network.callback(self.model.shutdown)
        self.folder = shutil.copytree(project.folder, project.folder.with_name(name))
        self.log = self.folder / "worker.log"
        env = os.environ | {"MCP_RUN_HOME": str(self.folder / "state")}
        with self.log.open("w") as log:
            command = [COMMAND, "worker", "job.yaml", *OPTION, "--concurrency", 3, "-v"]
            self.process = self.host.start(*command, cwd=self.folder, env=env, stderr=log)

    @property
    def payments(self):
        ledger = self.folder / "ledger.jsonl"
        calls = map(json.loads, ledger.read_text().split("\n")[:-1] if ledger.exists() else [])
        return [(one["args"]["order"], one["args"]["amount"]) for one in calls if one["tool"] == "save"]

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()
        assert not re.search("Traceback|Warning", self.log.read_text()), self.log.read_text()


class HeldClerk:
    """A `clerk` that holds the first three cases at their first request, until the test lets each go."""

    def __init__(self):
        self.held = {}
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            if len(self.held) < 3:
                self.held.setdefault(order_in(request), threading.Event())
        if go := self.held.get(order_in(request)):
            go.wait(60)
        return clerk(request)


def write_job(project):
    prices = "".join(f"order {order} costs {order * 11}\n" for order in range(1, 100))
    write_result(project, "prices.json", "Nothing is on sale.\n" * 500 + prices)
    write_result(project, "orders.json", json.dumps([{"id": order} for order in ORDERS]))
    for order in *ORDERS, 9:
        write_result(project, f"receipts/{order}.json", "receipt")
    pay = {
        "id": "pay",
        "each": {"from": "tasks.orders.data"},
        "call": {"tool": "raw", "args": {"file": "prices.json"}},
        "prompt": "Pay order {{ row.id }} now.",
        "limits": {"result_chars": 1000},
    }
    project.job(
        tasks=[{"id": "orders", "call": {"tool": "raw", "args": {"file": "orders.json"}}}, pay],
        model={"name": "m", "base_url": f"http://127.0.0.1:{MODEL_PORT}/v1"},
        servers={"t": server(writes="allow")},
        concurrency=6,
    )


def test_a_worker_that_is_cut_off_in_the_middle_of_its_writes_sends_none_twice(project, network):
    write_job(project)
    host, slow = network.add_host(), HeldClerk()

    def submit(*args):
        return host.start(COMMAND, *args, "--json", stderr=subprocess.PIPE)

    def clerk_after_the_other(request):
        wait_until(lambda: len(slow.held) == 3, 60)
        return clerk(request)

    cut, other = (
        Worker("cut", project, network, slow),
        Worker("other", project, network, clerk_after_the_other),
    )

    def payments():
        return Counter(cut.payments + other.payments)

    def once_each(orders):
        return {(order, order * 11): 1 for order in orders}

    # While the workers start: a client that lacks the right settings is told what to set.
    bare = {name: value for name, value in os.environ.items() if not name.startswith("TEMPORAL_TLS")}
    for env, words in [
        (bare | {"TEMPORAL_TLS": "true"}, "not trusted here; set TEMPORAL_TLS_SERVER_CA_CERT_PATH"),
        (os.environ | {"TEMPORAL_TLS_SERVER_NAME": "other.test"}, "is for another name"),
        (bare, "if it needs TLS, set TEMPORAL_TLS=true"),
    ]:
        refused = project.finish(host.start(COMMAND, "check", "job.yaml", *OPTION, env=env))
        assert (refused.code, words in refused.out) == (1, True), refused.out
    wait_until(lambda: all("Serving" in worker.log.read_text() for worker in (cut, other)), 60)

    # The worker is cut off with one write sent, one that it has asked leave for, and one still to come.
    submitter = submit("job.yaml", *OPTION)
    wait_until(lambda: len(slow.held) == 3, 60)
    sent, asked, later = slow.held
    receipt = cut.folder / f"receipts/{sent}.json"
    reply = receipt.read_text()
    receipt.unlink()
    os.mkfifo(receipt)  # the server has paid, and waits here for what to answer
    slow.held[sent].set()
    wait_until(lambda: cut.payments and project.events("returned", f"pay/{later}"))
    workflow = project.events("handed", f"pay/{asked}")[-1]["to"]
    submitter.send_signal(signal.SIGSTOP)
    slow.held[asked].set()
    assert (
        network.hub.start(sys.executable, "-c", WAIT_FOR_INTENT, network.temporal.address, workflow).wait(60)
        == 0
    )
    network.set_link(cut.host, "down")
    submitter.send_signal(signal.SIGCONT)
    slow.held[later].set()
    receipt.write_text(reply)

    ran = project.finish(submitter)
    in_doubt = {f"pay/{sent}": "waiting", f"pay/{asked}": "waiting"}
    assert {id: status for id, status in ran.statuses.items() if status != "ok"} == in_doubt, ran.err
    assert f"pay/{later} has lost worker {cut.process.pid}@" in ran.err
    assert payments() == once_each(set(ORDERS) - {asked})
    # The other worker has searched the price list that the lost one had fetched.
    assert [len(project.events(kind, f"pay/{later}")) for kind in ("returned", "read")] == [2, 1]
    # The lost one was told to pay that order too.
    assert sum(order_in(request) == later for request in cut.model.requests) == 2

    # It comes back, and from here on it is the only worker.
    network.set_link(cut.host, "up")
    other.stop()
    assert project.finish(submit("approve", "last", f"pay/{asked}", "--not-happened")).code == 3
    assert project.finish(submit("approve", "last", f"pay/{sent}", "--happened")).code == 0
    assert payments() == once_each(ORDERS)

    write_result(project, "../cut/orders.json", json.dumps([{"id": order} for order in (*ORDERS, 9)]))
    again = project.finish(submit("job.yaml", *OPTION, "--reuse", "last", "--redo", "orders"))
    adopted = {id for id, case in again.cases.items() if case.get("adopted_from") == ran.json["run"]}
    assert (again.code, adopted) == (0, {f"pay/{order}" for order in ORDERS})
    cut.stop()
    assert payments() == once_each([*ORDERS, 9])
    assert [order for order, _ in cut.payments] == [sent, asked, 9]
