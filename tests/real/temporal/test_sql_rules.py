"""Conditions in `read_only` and `writes` on a worker."""

from support.project import server


def test_a_worker_tells_reads_from_writes_and_sees_the_row_and_the_calls(project, cluster):
    rules = {
        "read_only": {"echo": "args.value is select"},
        "writes": {"echo": "not row.risky and calls[0].result == 'select 1'"},
    }
    calls = [{"tool": "echo", "args": {"value": sql}} for sql in ("select 1", "delete from t")]
    task = {"id": "a", "each": [{"risky": False}, {"risky": True}], "call": calls}
    project.job(tasks=[task], servers={"t": server(**rules)})
    cluster.worker()
    assert cluster.run().statuses == {"a/1": "ok", "a/2": "waiting"}
    assert sorted(entry["args"]["value"] for entry in project.ledger) == ["delete from t", *["select 1"] * 2]
