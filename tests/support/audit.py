"""Checks the invariants that must hold after any crash.

It reads raw rows from the database, and shares no logic with the product.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from support.endpoint import prompt_of


class DuplicateWriteError(AssertionError):
    """Raised when the server's ledger shows that an order was paid twice."""


@dataclass
class StoredRun:
    """A snapshot of the latest resumable run. Its cases are keyed by order number."""

    run: str | None = None
    status: str | None = None  # in its row, which a kill leaves at `running`
    cases: dict = field(default_factory=dict)  # order → status
    events: dict = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def read(cls, project, since):
        query = "SELECT id, status FROM runs JOIN plans ON run_id = id WHERE number > ? ORDER BY number"
        if not (runs := project.sql(query, since)):
            return cls()
        stored = cls(*runs[-1])
        for case, status in project.sql("SELECT id, status FROM cases WHERE run_id = ?", stored.run):
            stored.cases[order_of(case)] = status
        query = "SELECT case_id, seq, data FROM events WHERE run_id = ? ORDER BY seq"
        for case, seq, data in project.sql(query, stored.run):
            assert seq == len(stored.events[order_of(case)]), f"the trace of {case} has a gap"
            stored.events[order_of(case)].append(json.loads(data))
        return stored

    def with_status(self, status):
        return {order for order, has in self.cases.items() if has == status}

    def events_of(self, order, kind, **facts):
        return [one for one in self.events[order] if one["type"] == kind and facts.items() <= one.items()]

    def succeeded_tools(self, order):
        return [event["call"]["tool"] for event in self.events_of(order, "returned", outcome="ok")]

    @property
    def in_doubt(self):
        """The orders whose write intent is stored with neither a result nor a person's decision."""

        def last_write_event(order):
            kinds = [event["type"] for event in self.events[order]]
            return [kind for kind in kinds if kind in ("intended", "returned", "decided")][-1:]

        return {order for order in self.cases if last_write_event(order) == ["intended"]}


def order_of(case):
    return int(case.removeprefix("order/"))


def is_probe(request):
    """Whether a model request only asks if the provider is up."""
    return not request.get("tools")


def step_of(request):
    """Returns the order that a model request is about, and how many replies it already holds."""
    replies = sum(message["role"] == "assistant" for message in request["messages"])
    return int(prompt_of(request).split()[-1]), replies


def calls_in(ledger):
    return [(entry["order"], entry["tool"]) for entry in ledger if entry["what"] == "called"]


def payments_in(ledger):
    return Counter(entry["order"] for entry in ledger if entry["what"] == "paid")


def check_writes(ledger, stored):
    """Checks that no order was paid twice, or without a stored intent."""
    paid = payments_in(ledger)
    if twice := sorted(order for order, times in paid.items() if times > 1):
        raise DuplicateWriteError(f"these orders were paid twice: {twice}")
    for order, sent in Counter(order for order, tool in calls_in(ledger) if tool == "pay").items():
        released = len(stored.events_of(order, "decided", answer="not_happened"))
        assert sent <= 1 + released, f"the write of order {order} was sent again without a decision"
        assert sent <= len(stored.events_of(order, "intended")), (
            f"order {order} was sent with no intent stored"
        )
    for order in stored.cases:
        assert paid[order] or "pay" not in stored.succeeded_tools(order), (
            f"order {order} only seems to be paid"
        )


def check_waiting(stored, listed):
    """Checks that `listed`, the orders that `approve` asks about, are exactly those in doubt."""
    assert stored.with_status("waiting") <= stored.in_doubt, "a case waits, and no write of it is in doubt"
    assert listed == stored.in_doubt, f"approve lists {listed}, and in doubt are {stored.in_doubt}"
    assert {stored.cases[order] for order in stored.in_doubt} <= {"waiting", "pending"}


def check_nothing_redone(before, after, requests, calls):
    """Checks that a process lost and repeated no stored step. `requests` and `calls` are its own."""
    for order in before.cases:
        kept = before.events[order]
        assert after.events[order][: len(kept)] == kept, f"order {order} has lost stored steps"
    for order in before.with_status("ok"):
        assert after.cases[order] == "ok", f"order {order} is no longer finished"
        assert after.events[order] == before.events[order], f"order {order} was finished, and ran again"
    for order, replies in map(step_of, requests):
        assert replies >= len(before.events_of(order, "replied")), (
            f"order {order} asked again for a stored reply"
        )
    for order, tool in calls:
        assert tool not in before.succeeded_tools(order), (
            f"order {order} called {tool} again for a stored result"
        )
