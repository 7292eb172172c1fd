"""`id` and `once` are the submitter's business, so a worker's copy of the job need not have them."""


def test_a_worker_goes_on_serving_a_job_that_gains_an_id_and_once_per_period(project, model, cluster):
    task = {"each": [{"id": "x"}], "once": True, "prompt": "Bill {{ row.id }} for {{ period }}."}
    project.job(task, period="month")
    cluster.worker(apart=True)
    statuses = []
    for build, period in (101, "2026-11"), (102, "2026-11"), (102, "2026-12"):
        job = project.job(
            task | {"once": "per_period"}, file=f"build-{build}/job.yaml", period="month", id="bill"
        )
        statuses.append(cluster.run(job, "--period", period).case["status"])
    assert (statuses, len(model.requests)) == (["ok", "skipped", "ok"], 2)
