"""An outage on a worker."""

from support.endpoint import Http, call
from support.http_server import Fault, HttpMcpServer


def test_a_long_outage_on_a_worker_interrupts_the_run_and_it_can_be_resumed(project, model, cluster):
    model.script(Http(503))
    project.job({"each": [1, 2]}, servers={}, limits={"outage": 1})
    cluster.worker()
    stopped = cluster.run()
    assert (stopped.code, set(stopped.statuses.values())) == (3, {"pending"})
    assert project.sql("SELECT stopped_by FROM runs") == [("outage",)]
    model.script("done")
    assert project.finish(project.start("resume", "--json")).code == 0


def test_a_server_that_is_still_down_on_a_worker_interrupts_the_run_again(project, model, cluster):
    remote = HttpMcpServer()
    try:
        model.script(lambda _: remote.outage.extend([Fault(502)] * 1000) or call("echo"), "done")
        project.job(servers={"t": {"url": remote.url}}, limits={"outage": 1})
        cluster.worker()
        assert cluster.run().code == 3
        for _ in range(2):
            assert project.finish(project.start("resume", "--json")).case["status"] == "pending"
            assert project.sql("SELECT stopped_by FROM runs") == [("outage",)]
        remote.outage.clear()
        assert project.finish(project.start("resume", "--json")).code == 0
    finally:
        remote.stop()
