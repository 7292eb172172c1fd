from support.endpoint import Http, call, results_in
from support.long_case import write_result


def test_a_worker_stubs_results_and_searches_one_of_20_megabytes(project, model, cluster):
    args = write_result(project, "huge.json", "paid\n" * 3_400_000 + "overdue: 73519\n")
    overflow, search = Http(400, "prompt is too long"), call("read_result", search="overdue")
    model.script(call("raw", **args), call("big", size=900), overflow, search, "It is 73519.")
    project.job({"expect": {"grounded": True}})
    cluster.worker(apart=True)
    assert cluster.run().case["status"] == "ok"
    assert results_in(model.requests[-1])[0].startswith("[Hidden")
    assert "overdue: 73519" in project.events("read")[0]["text"]
