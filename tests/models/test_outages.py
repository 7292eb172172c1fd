"""A provider's outage costs time, not cases."""

import json
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from support.endpoint import DRIP, DROP, Endpoint, Http, call, prompt_of
from support.project import wait_until

ROWS = {"each": [{"n": n} for n in range(6)], "prompt": "Row {{ row.n }}."}
SHORT = {"outage": 0.3}
NO_SERVERS = {"servers": {}}


def refusal(status):
    return Http(status, {"error": {"message": "Not now."}})


def is_probe(request):
    return prompt_of(request).startswith("Are you there?")


def probes(model):
    return list(filter(is_probe, model.requests))


def down_until_probed(model, fault, times=2, then="done"):
    """A reply that is the fault until so many probes have met it."""
    return lambda _: fault if len(probes(model)) <= times else then


def silence(model):
    """A reply that never comes."""
    return lambda _: model.closing.wait() and DROP


def stopped_by(project):
    return project.sql("SELECT stopped_by FROM runs")[-1][0]


@contextmanager
def serving(endpoint):
    with endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        yield endpoint
        endpoint.shutdown()


def closed_port(port=0):
    """A socket that holds a port and does not listen, so that no other test is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    return holder


@pytest.mark.parametrize("status", [503, 529, 429])
def test_no_case_is_lost_to_an_outage_that_is_there_from_the_first_request(project, model, status):
    model.script(down_until_probed(model, refusal(status)))
    result = project.run(ROWS, concurrency=3, **NO_SERVERS)
    assert (result.code, set(result.statuses.values())) == (0, {"ok"})
    assert f"HTTP {status}: Not now.; waiting for it to come back" in result.err


def test_the_cases_send_nothing_while_one_probe_tries_the_provider(project, model):
    model.script(down_until_probed(model, refusal(503), times=3))
    project.run(ROWS, concurrency=3, **NO_SERVERS)
    first, _, _, last, *_ = [n for n, request in enumerate(model.requests) if is_probe(request)]
    between = [request for request in model.requests[first:last] if not is_probe(request)]
    assert len(between) <= 2  # the two other cases may each have had one under way


def test_a_probe_is_small_and_its_tokens_are_counted(project, model):
    model.script(down_until_probed(model, refusal(503), times=0))
    project.run({"system": "Be brief."})
    (probe,) = probes(model)
    assert (len(probe["messages"]), "tools" in probe) == (1, False)
    assert project.sql("SELECT input_tokens, output_tokens FROM cases") == [(200, 14)]


def test_the_time_of_an_outage_is_not_charged_to_the_case(project, model):
    model.script(down_until_probed(model, refusal(503), times=4))  # at least 3.75 s
    assert project.run(limits={"time": 3}, **NO_SERVERS).case["status"] == "ok"


@pytest.mark.parametrize("status", [503, 429])
def test_an_outage_without_end_stops_the_run_and_it_can_be_resumed(project, model, status):
    model.script(refusal(status))
    result = project.run(ROWS, concurrency=3, limits=SHORT, **NO_SERVERS)
    assert (result.code, result.json["status"], stopped_by(project)) == (3, "interrupted", "outage")
    assert set(result.statuses.values()) == {"pending"}
    assert "it was down for all of limits.outage, 0.3s" in result.json["reason"]
    model.script("done")
    assert set(project.command("resume", "--json").statuses.values()) == {"ok"}


@pytest.mark.parametrize("status", [500, 429])
def test_a_case_that_fails_while_the_probe_succeeds_is_an_error(project, model, status):
    model.script(refusal(status), on="Row 2")
    result = project.run(ROWS, **NO_SERVERS)
    assert sorted(result.statuses.values()) == ["error", *["ok"] * 5]
    assert (result.code, stopped_by(project)) == (1, None)


def test_a_request_that_brings_the_provider_down_each_time_is_given_up(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.outages.FIRST_PROBE_INTERVAL", 0.001)
    model.script(lambda request: "up" if is_probe(request) and len(probes(model)) % 2 == 0 else refusal(503))
    assert project.run(**NO_SERVERS).case["status"] == "error"


def test_a_few_failures_need_no_probe(project, model):
    model.script(refusal(503), refusal(429), refusal(429), refusal(503), "done")
    assert project.run(**NO_SERVERS).code == 0
    assert model.prompts == ["Go."] * 5


def test_a_port_that_closes_for_a_while_is_waited_for(project):
    def close_the_port(_):
        first.shutdown()
        first.server_close()
        held.enter_context(closed_port(first.server_port))
        return Http(503, "", {"Retry-After": "0", "Connection": "close"})

    with serving(Endpoint()) as first, ExitStack() as held:
        first.script(close_the_port)
        project.model["base_url"] = first.url
        running = project.start(project.job(**NO_SERVERS), "--json")
        wait_until(lambda: "waiting for it to come back" in running.said())
    with serving(Endpoint(first.server_port)):
        assert project.finish(running).case["status"] == "ok"


def test_a_run_that_is_resumed_while_the_port_is_closed_can_be_resumed_again(project):
    with serving(Endpoint()) as endpoint:
        endpoint.script(refusal(503))
        project.model["base_url"] = endpoint.url
        project.run(limits=SHORT, **NO_SERVERS)
    with closed_port(endpoint.server_port):
        result = project.command("resume", "--json")
    assert (result.case["status"], stopped_by(project)) == ("pending", "outage")


def test_an_address_that_has_never_answered_is_no_outage(project, monkeypatch):
    monkeypatch.setattr("mcprun.network.MAX_PAUSE", 0.01)
    with closed_port() as closed:
        project.model["base_url"] = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        result = project.run(**NO_SERVERS)
    assert (result.code, stopped_by(project)) == (1, "fault")


def test_a_key_that_is_refused_after_an_outage_fails_the_run(project, model):
    model.script(down_until_probed(model, refusal(503), times=1, then=refusal(401)))
    assert (project.run(**NO_SERVERS).code, stopped_by(project)) == (1, "fault")


@pytest.mark.parametrize("status", [503, 429])
def test_a_fallback_serves_before_any_case_waits(project, model, status):
    project.model["fallback"] = {"name": "spare", "base_url": model.url}
    model.script(lambda request: "done" if request["model"] == "spare" else refusal(status))
    assert project.run(ROWS, **NO_SERVERS).code == 0
    assert not probes(model)


def test_a_case_that_has_had_a_reply_waits_for_its_own_model(project, model):
    project.model["fallback"] = {"name": "spare", "base_url": model.url}
    model.script(down_until_probed(model, refusal(503), times=1))
    model.script(call("echo"), down_until_probed(model, refusal(503), times=1), on="Go.")
    assert project.run().code == 0
    assert {request["model"] for request in model.requests} == {"m"}


def test_the_judge_waits_too(project, model):
    verdict = json.dumps({"reason": "It is.", "meets_rubric": True})
    model.script(down_until_probed(model, refusal(503), times=1, then=verdict))
    model.script(down_until_probed(model, refusal(503), times=1, then=verdict), on="Rubric: ")
    model.script("Hello.", on="Greet.")
    assert project.run({"prompt": "Greet.", "expect": {"judge": "It is polite."}}, **NO_SERVERS).code == 0
    assert len(project.events("probed")) == 1


def test_a_test_loses_no_sample_to_an_outage(project, model):
    model.script(down_until_probed(model, refusal(503), times=1))
    assert project.command("test", project.job(**NO_SERVERS)).code == 0
    assert project.sql("SELECT DISTINCT status FROM cases") == [("ok",)]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_a_signal_ends_the_wait(project, model):
    model.script(refusal(503))
    running = project.start(project.job(**NO_SERVERS), "--json")
    wait_until(lambda: probes(model))
    running.send_signal(signal.SIGTERM)
    assert (project.finish(running).case["status"], stopped_by(project)) == ("pending", "signal")


def test_a_request_that_hangs_is_sent_again(project, model):
    model.script(silence(model), "done", on="Go.")
    assert project.run(limits={"time": 2}, **NO_SERVERS).case["status"] == "ok"
    assert "the model sent nothing" in project.events("retried")[0]["reason"]


def test_a_request_that_hangs_twice_is_capped(project, model):
    model.script(silence(model), on="Go.")
    assert project.run(limits={"time": 2}, **NO_SERVERS).case["status"] == "capped"
    assert len(project.events("retried")) == 1


def test_a_reply_that_is_still_arriving_at_the_limit_is_not_asked_for_again(project, model):
    model.script(DRIP)
    assert project.run(limits={"time": 2}, **NO_SERVERS).case["status"] == "capped"
    assert model.prompts == ["Go."]


def test_long_thinking_is_neither_cut_off_nor_asked_for_twice(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.agent.retry.MAX_HANG_SECONDS", 0.01)
    model.script(lambda _: time.sleep(0.5) or "done")
    assert project.run(**NO_SERVERS).case["status"] == "ok"
    assert model.prompts == ["Go."]


def test_connections_to_the_model_use_tcp_keepalive(project, model, monkeypatch):
    connect, kept_alive = socket.socket.connect, []

    def recording_connect(self, address):
        if address == model.server_address:
            kept_alive.append(bool(self.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", recording_connect)
    project.run(**NO_SERVERS)
    assert kept_alive == [True]


@pytest.mark.skipif(sys.platform == "win32", reason="it stops a process")
def test_a_case_goes_on_after_its_process_was_stopped_for_longer_than_its_time_limit(project, model):
    turns = count()

    def stop_the_process_once(_):
        if next(turns) == 0:
            running.send_signal(signal.SIGSTOP)
            time.sleep(3.5)
            running.send_signal(signal.SIGCONT)
        return "done"

    model.script(stop_the_process_once)
    running = project.start(project.job(limits={"time": 3}, **NO_SERVERS), "--json")
    assert project.finish(running).case["status"] == "ok"
    assert model.prompts == ["Go."]
