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
    return copy_example(project, "customer_service.yaml", scripted=["look_up", "cancel", "refund"])


def clerk(request):
    """A model that calls its one tool with the prompt's figures, and repeats the result."""
    if results_in(request):
        return results_in(request)[0]
    prompt = prompt_of(request)
    amount = {"amount": float(found[1])} if (found := re.search(r"\$([\d.]+)", prompt)) else {}
    order = int(re.search(r"order (\d+)", prompt)[1])
    return call(request["tools"][0]["function"]["name"], order_id=order, **amount)


def test_running_the_tickets_again_pays_nobody_twice(project, job):
    assert [project.command(job).code for _ in range(2)] == [3, 3]
    assert desk_ledger(project) == [(1001, "cancel", 3400), (1003, "refund", 1250)]


def test_50_dollars_are_refunded_a_cent_more_waits_and_a_bad_ticket_holds_up_neither(project, job):
    tickets = "id,order,wants,amount\nA,1002,refund,50\nB,1004,refund,50.01\nC,9999,refund,5\n"
    project.write("sample/tickets.csv", tickets)
    ran = project.command(job, "--json")
    assert ran.code == 1
    assert [ran.statuses[case] for case in ("refund/A", "refund/B", "look_up/C")] == [
        "ok",
        "waiting",
        "failed",
    ]
    assert "There is no order 9999" in ran.cases["look_up/C"]["reason"]
    assert desk_ledger(project) == [(1002, "refund", 5000)]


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
