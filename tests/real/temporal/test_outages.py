"""A provider's outage on a worker."""

from support.endpoint import Http


def test_a_long_outage_on_a_worker_interrupts_the_run_and_it_can_be_resumed(project, model, cluster):
    model.script(Http(503))
    project.job({"each": [1, 2]}, servers={}, limits={"outage": 1})
    cluster.worker()
    stopped = cluster.run()
    assert (stopped.code, set(stopped.statuses.values())) == (3, {"pending"})
    assert project.sql("SELECT stopped_by FROM runs") == [("outage",)]
    model.script("done")
    assert project.finish(project.start("resume", "--json")).code == 0
