"""Server processes: starting, misbehaving, dying and stopping."""

import signal
import subprocess
import sys

import pytest

from support.endpoint import call, prompt_of, results_in
from support.project import is_running, server, wait_until


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (server(faults={"tools": []}), "offers no tools"),
        (server(tools=["nothing"]), '"tools" and "exclude" leave none of echo'),
        (
            server(faults={"exit": True}),
            "exited with code 1 at start; it last printed: cannot find my database",
        ),
        (server(faults={"silent": True}, start_time="500ms"), "did not answer the handshake"),
        ({"command": "no-such-program"}, '"no-such-program" is not on PATH ('),
        ({"module": "no_such_module"}, "No module named no_such_module"),
    ],
)
def test_a_server_that_cannot_serve_fails_the_run_before_any_request(project, model, spec, reason):
    ran = project.run(servers={"good": server(), "shop": spec})
    assert (ran.code, ran.json["status"], ran.case["status"]) == (1, "failed", "error")
    assert ran.case["reason"].startswith('server "shop" ')
    assert reason in ran.case["reason"]
    assert not model.requests
    assert not any(map(is_running, project.pids))


def test_a_task_without_servers_waits_for_the_others_to_come_up_too(project, model):
    tasks = [{"id": "a", "prompt": "Go.", "servers": []}, {"id": "b", "prompt": "Go."}]
    assert project.run(servers={"t": server(faults={"exit": True})}, tasks=tasks).code == 1
    assert not model.requests


def test_a_slow_server_is_waited_for(project, model):
    ran = project.run(servers={"t": server(faults={"slow": 3})}, limits={"time": "2s"})
    assert ran.code == 0
    assert model.requests[0]["tools"][0]["function"]["name"] == "echo"


def test_tools_are_listed_once_through_every_page(project, model):
    project.run(
        {"each": [1, 2, 3], "give_up": False},
        servers={"t": server(faults={"tools": list("abcde"), "page": 2})},
    )
    assert [len(request["tools"]) for request in model.requests] == [5, 5, 5]
    assert project.read("listings.txt").split() == ["t"] * 3


def test_a_servers_instructions_follow_the_system_prompt(project, model):
    project.run(system="Be brief.", servers={"t": server(faults={"instructions": "Prices are in euros."})})
    assert model.requests[0]["messages"][0] == {
        "role": "system",
        "content": "Be brief.\n\nPrices are in euros.",
    }


def test_a_server_gets_only_the_variables_that_it_is_given(project, model, monkeypatch):
    monkeypatch.setenv("PRIVATE", "mine")
    model.script([call("env", name="PRIVATE"), call("env", name="GIVEN")], "done")
    project.run(servers={"t": server(env={"GIVEN": "${PRIVATE}"})})
    assert results_in(model.requests[1]) == ["(unset)", "mine"]


def test_noise_breaks_no_call_and_its_end_is_kept(project, model):
    model.script(call("echo", value="one"), call("echo", value="two"), "done")
    ran = project.finish(project.start(project.job(servers={"t": server(faults={"noisy": True})}), "--json"))
    assert (ran.code, results_in(model.requests[-1])) == (0, ["one", "two"])
    assert "BANNER" not in ran.out + ran.err
    [(kept,)] = project.sql("SELECT output FROM servers")
    assert "BANNER" in kept and "no newline…" in kept and "chatter" in kept
    assert len(kept) < 70_000


def test_a_read_is_sent_again_to_a_restarted_server(project, model):
    model.script(call("die_once"), "done")
    assert project.run().case["status"] == "ok"
    assert project.called == ["die_once", "die_once"]
    assert "exited with code 7 while t.die_once was running" in project.events("retried")[0]["reason"]
    assert project.read("listings.txt").split() == ["t"]


def test_a_server_that_keeps_dying_is_an_error_and_other_cases_finish(project, model):
    model.script(call("die", delay=0.1), on="bad")
    model.script(call("echo", delay=0.5), "done", on="good")
    ran = project.run({"each": ["bad", "good"], "prompt": "{{ row }}"})
    assert ran.statuses == {"a/1": "error", "a/2": "ok"}
    assert "while t.die was running; it last printed: out of luck" in ran.cases["a/1"]["reason"]


def test_a_death_is_noticed_while_a_child_holds_the_pipe(project, model):
    test_server = server()
    wrapper = [
        "-c",
        'sleep 600 & echo $! >> pids.txt; exec "$@"',
        "sh",
        test_server["command"],
        *test_server["args"],
    ]
    model.script(call("die_once"), "done")
    assert project.run(servers={"t": {"command": "sh", "args": wrapper}}).case["status"] == "ok"
    assert "exited with code 7" in project.events("retried")[0]["reason"]
    wait_until(lambda: not any(map(is_running, project.pids)), 5)


def test_a_server_that_will_not_come_back_stops_the_run(project, model):
    model.script(call("die"))
    servers = {"t": server(faults={"only_once": True})}
    ran = project.run({"each": [1, 2, 3]}, concurrency=1, servers=servers, limits={"outage": "100ms"})
    assert (ran.code, list(ran.statuses.values())) == (3, ["pending"] * 3)
    assert "cannot find my database" in ran.json["reason"]


def test_one_case_timing_out_disturbs_none_that_share_its_server(project, model):
    def ask(request):
        value = prompt_of(request)
        return (
            call("hang") if value == "value-3" else call("echo", value=value, delay=int(value[6:]) % 4 / 50)
        )

    model.script(ask, lambda request: results_in(request)[0])
    job = project.job(
        {"each": list(range(20)), "prompt": "value-{{ row }}"}, concurrency=5, limits={"time": "2s"}
    )
    ran = project.finish(project.start(job, "--json"))
    assert ran.cases["a/4"]["status"] == "capped"
    for n in set(range(20)) - {3}:
        assert ran.cases[f"a/{n + 1}"]["status"] == "ok"
        assert [event["text"] for event in project.events("returned", f"a/{n + 1}")] == [f"value-{n}"]
    assert "Traceback" not in ran.err
    assert len(project.pids) == 1


@pytest.mark.parametrize(
    ("ending", "code", "status"),
    [
        ("answer", 0, "ok"),
        ("limit", 1, "failed"),
        (signal.SIGINT, 3, "interrupted"),
        (signal.SIGTERM, 3, "interrupted"),
    ],
)
def test_a_stubborn_server_under_a_wrapper_ends_with_the_run(project, model, ending, code, status):
    stubborn = server(faults={"stubborn": True})
    wrapper = ["-c", 'echo $$ >> pids.txt; "$@"; true', "sh", stubborn["command"], *stubborn["args"]]
    model.script("done" if ending == "answer" else call("hang"))
    limits = {"time": "1s" if ending == "limit" else "5m"}
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        runner = project.start(
            project.job(servers={"t": {"command": "sh", "args": wrapper}}, limits=limits), "--json"
        )
        if isinstance(ending, int):
            wait_until(lambda: project.called)
            runner.send_signal(ending)
        ran = project.finish(runner)
        assert bystander.poll() is None
        bystander.kill()
    assert (ran.code, ran.json["status"]) == (code, status)
    assert len(project.pids) == 2
    wait_until(lambda: not any(map(is_running, project.pids)), 5)
    assert "Traceback" not in ran.err
    assert "</html>" in ran.report


def test_a_silent_handshake_fails_its_own_job_and_no_other(project):
    silent = project.job(file="silent.yaml", servers={"t": server(faults={"silent": True}, start_time="1s")})
    assert project.command(silent, project.job()).code == 1
    assert dict(project.sql("SELECT name, status FROM runs")) == {"silent": "failed", "job": "ok"}


def test_a_signal_during_the_start_stops_the_server_too(project):
    runner = project.start(
        project.job(servers={"t": server(faults={"silent": True, "stubborn": True})}), "--json"
    )
    wait_until(lambda: project.pids)
    runner.terminate()
    ran = project.finish(runner, 20)
    assert (ran.code, ran.case["status"]) == (3, "pending")
    wait_until(lambda: not any(map(is_running, project.pids)), 5)


def test_a_server_under_a_wrapper_gets_its_time_after_sigterm(project):
    tidy = server(faults={"stubborn": True, "tidy": True})
    project.run(
        servers={"t": {"command": "sh", "args": ["-c", '"$@"; true', "sh", tidy["command"], *tidy["args"]]}}
    )
    assert project.read("tidied.txt") == "yes\n"
