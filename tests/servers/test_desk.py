import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from mcprun_servers.desk.orders import Orders
from support.endpoint import call, prompt_of, results_in
from support.examples import copy_example, desk_ledger


@pytest.fixture
def orders(project):
    return Orders(project.folder / "out/desk.db")


@pytest.fixture
def job(project, model):
    model.script(clerk)
    return copy_example(project, "customer_service.yaml", scripted=["ticket"])


def clerk(request):
    """A model that does what is asked only if the order allows it."""
    if results_in(request):
        return results_in(request)[-1]
    prompt = prompt_of(request)
    number = int(re.search(r"order (\d+)", prompt)[1])
    order = json.loads(re.search(r'\{"product".*\}', prompt)[0])
    amount = re.search(r"\$([\d.]+) back", prompt)
    if amount and order["refunded"] == 0:
        return call("refund", order_id=number, amount=float(amount[1]))
    if not amount and order["status"] == "processing":
        return call("cancel_order", order_id=number)
    return "That cannot be done."


@pytest.mark.usefixtures("forked_python")
def test_what_has_not_shipped_is_cancelled_a_large_refund_waits_and_nobody_is_paid_twice(project, job):
    for _ in range(2):
        ran = project.command(job, "--json")
        assert ran.statuses == {
            "ticket/T1": "ok",
            "ticket/T2": "ok",
            "ticket/T3": "ok",
            "ticket/T4": "waiting",
        }
        assert (ran.code, "args.amount <= 50" in ran.cases["ticket/T4"]["reason"]) == (3, True)
        assert desk_ledger(project) == [(1001, "cancel", 3400), (1003, "refund", 1250)]


@pytest.mark.usefixtures("forked_python")
def test_50_dollars_are_refunded_a_cent_more_waits_and_a_bad_ticket_holds_up_neither(project, job):
    tickets = "id,order,wants,amount\nA,1002,refund,50\nB,1004,refund,50.01\nC,9999,refund,5\n"
    project.write("sample/tickets.csv", tickets)
    ran = project.command(job, "--json")
    assert (ran.code, list(ran.statuses.values())) == (1, ["ok", "waiting", "failed"])
    assert "There is no order 9999" in ran.cases["ticket/C"]["reason"]
    assert desk_ledger(project) == [(1002, "refund", 5000)]


def test_a_model_that_only_says_that_it_acted_fails_the_ticket(project, model, job):
    model.script("Done.")
    assert list(project.command(job, "--json").statuses.values()) == ["failed", "ok", "failed", "failed"]


def test_a_cancellation_pays_back_what_is_left_once_and_only_before_shipping(project, orders):
    orders.refund(1001, 400)
    assert orders.cancel(1001) == 3000
    for order, status in (1001, "cancelled"), (1002, "shipped"):
        with pytest.raises(ToolError, match=f"already {status}"):
            orders.cancel(order)
    assert desk_ledger(project) == [(1001, "refund", 400), (1001, "cancel", 3000)]


def test_refunds_at_the_same_time_never_pass_what_was_paid(project, orders):
    def refund(cents):
        with suppress(ToolError):
            orders.refund(1003, cents)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(refund, [600] * 8))
    assert desk_ledger(project) == [(1003, "refund", 600)] * 3
