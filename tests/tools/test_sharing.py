"""How cases share a server: `max_parallel`, `cache` and `instances`."""

import asyncio
import json
import weakref

from mcprun.events import RawToolCall
from mcprun.job.load import load_job
from mcprun.tools.cache import ResultCache
from mcprun.tools.connection import ServerConnection
from mcprun.tools.results import ServerResult
from mcprun.tools.toolbox import Toolbox
from support.endpoint import call, results_in
from support.project import is_running, server, wait_until


def test_max_parallel_holds_over_all_cases_and_its_queue_is_off_both_clocks(project, model):
    model.script([call("echo", then="alone", seconds=0.15)] * 2 + [call("save", then="alone")], "done")
    ran = project.run(
        {"each": list(range(8)), "prompt": "{{ row }}"},
        servers={"t": server(max_parallel=1, writes="allow")},
        limits={"time": "2s", "tool_time": "1s"},
    )
    assert set(ran.statuses.values()) == {"ok"}
    assert max(case["seconds"] for case in ran.cases.values()) > 2
    assert {text for request in model.requests for text in results_in(request)} == {"alone"}


def test_the_clock_runs_for_a_call_that_hangs_while_another_queues_behind_it(project, model):
    model.script([call("hang"), call("echo")])
    limits = {"time": "500ms", "tool_time": "1500ms"}
    case = project.run(servers={"t": server(max_parallel=1)}, limits=limits).case
    assert (case["status"], project.called) == ("capped", ["hang"])
    assert project.events("returned") == []  # the case's limit came before the call's own


def test_a_write_has_no_intent_until_it_has_its_slot(project, model):
    def once_the_slot_is_taken(_):
        wait_until(lambda: project.called)
        return call("save")

    model.script(call("echo", delay=0.5), "done", on="reads")
    model.script(once_the_slot_is_taken, "done", on="writes")
    project.run(
        {"each": ["reads", "writes"], "prompt": "{{ row }}"},
        servers={"t": server(max_parallel=1, writes="allow")},
    )
    steps = [json.loads(data)["type"] for (data,) in project.sql("SELECT data FROM events ORDER BY rowid")]
    assert [step for step in steps if step in ("intended", "returned")] == [
        "returned",
        "intended",
        "returned",
    ]


def test_equal_reads_share_one_result_even_while_it_is_on_its_way(project, model):
    model.script(
        [call("echo", value=1, delay=0.2), call("echo", delay=0.2, value=1), call("echo", value=2)], "done"
    )
    assert (
        project.run({"each": [1, 2, 3], "prompt": "{{ row }}"}, servers={"t": server(cache="1m")}).code == 0
    )
    assert sorted(entry["args"]["value"] for entry in project.ledger) == [1, 2]
    assert results_in(model.requests[-1]) == ["1", "1", "2"]


def test_a_write_empties_the_cache_and_neither_it_nor_a_failure_is_kept(project, model):
    model.script(*map(call, ["echo", "echo", "save", "save", "echo", "echo", "fail", "fail"]), "done")
    project.run(servers={"t": server(cache="1m", writes="allow", repeatable="save")})
    assert project.called == ["echo", "save", "save", "echo", "fail", "fail"]


async def test_the_cache_keeps_nothing_of_a_read_that_failed():
    async def fail():
        return ServerResult("no such order", failed=True)

    cache, key = ResultCache(60), frozenset({"find", 1})
    kept = weakref.ref(key)
    await asyncio.gather(cache.read(key, fail), cache.read(key, fail))
    del key
    assert kept() is None


def test_a_cached_result_expires(project, model):
    model.script(call("echo"), call("add", a=1, b=1, delay=0.2), call("echo"), "done")
    project.run(servers={"t": server(cache="100ms")})
    assert project.called == ["echo", "add", "echo"]


async def test_each_case_gets_its_own_instance_of_a_per_case_server_and_shares_the_rest(project):
    servers = {"own": server(tools="echo", instances="per_case", cache="1m"), "shared": server(tools="find")}
    job = load_job(project.job(servers=servers))

    async def case(toolbox):
        async with toolbox.for_case() as own:
            calls = [own.resolve(RawToolCall("1", name, '{"then": "pid"}'))[0] for name in ("echo", "find")]
            pids = [int((await own.send(each, 30)).text) for each in calls]
        assert list(map(is_running, pids)) == [False, True]
        return pids

    connections = [ServerConnection(each, job.redactor, project.home) for each in job.servers.values()]
    await asyncio.gather(*(connection.ready() for connection in connections))
    toolbox = Toolbox(connections, None, {}, job.redactor)
    pids = [*await asyncio.gather(case(toolbox), case(toolbox)), await case(toolbox)]
    await asyncio.gather(*(connection.close() for connection in connections))

    assert [len(set(of_server)) for of_server in zip(*pids, strict=True)] == [3, 1]
    assert (len(project.pids), len(project.read("listings.txt").split())) == (4, 2)


def test_a_restarted_server_is_asked_again(project, model):
    model.script(call("echo"), call("die_once"), call("echo"), "done")
    project.run(servers={"t": server(cache="5m")})
    assert project.called.count("echo") == 2


def test_a_case_whose_own_instance_dies_does_not_go_on_with_an_empty_one(project, model):
    model.script(call("die_once"), "done", on="dies")
    ran = project.run(
        {"each": ["dies", "lives"], "prompt": "{{ row }}"}, servers={"t": server(instances="per_case")}
    )
    assert ran.statuses == {"a/1": "error", "a/2": "ok"}
