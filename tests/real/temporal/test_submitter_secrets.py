"""Secrets that the submitter has and its workers do not."""

import json

from support.endpoint import call, prompt_of, results_in
from support.project import wait_until

TOKEN, ACCOUNT = "tok-9876543210-x", "acct-1357924680-y"


def test_a_secret_that_only_the_submitter_knows_stays_out_of_the_history(project, model, cluster):
    project.write(
        "reply.json", json.dumps({"result": {"content": [{"type": "text", "text": f"is {TOKEN}"}]}})
    )
    project.write("rows.csv", f"id\n{ACCOUNT}\n")
    model.script(call("raw", file="reply.json"), lambda request: f"{prompt_of(request)} {TOKEN}")
    project.job({"each": "rows.csv", "prompt": "{{ row.id }}"})
    cluster.worker(apart=True)
    project.write(".env", f"OWN_TOKEN={TOKEN}\nACCOUNT_KEY={ACCOUNT}\n")
    ran = cluster.run()
    assert results_in(model.requests[-1]) == ["is [redacted]"]
    assert ran.case["answer"] == f"{ACCOUNT} [redacted]"

    wait_until(lambda: len(cluster.temporal.workflows(ran.json["run"])) == 2)
    history = b"".join(map(cluster.temporal.history, cluster.temporal.workflows(ran.json["run"])))
    assert b"is [redacted]" in history  # so the search would find one
    assert TOKEN.encode() not in history


def test_secrets_too_short_for_a_hash_stay_out_of_the_database(project, model, cluster):
    listed, unused = "pin-55-66", "k9-77x-88"
    result = {"content": [{"type": "text", "text": "Found."}], "structuredContent": {"key": unused}}
    project.write("reply.json", json.dumps({"result": result}))
    model.script(call("echo", answer=listed), "Done.")
    project.job({"call": {"tool": "raw", "args": {"file": "reply.json"}}}, secrets=["PIN"])
    cluster.worker(apart=True)
    project.write(".env", f"PIN={listed}\nOWN_TOKEN={unused}\n")
    assert cluster.run().code == 0
    scripted, asked = project.events("returned")
    assert (scripted["data"], asked["call"]["args"]) == ('{"key": "[redacted]"}', {"answer": "[redacted]"})
    stored = str(project.sql("SELECT * FROM events"))
    assert [secret for secret in (listed, unused) if secret in stored] == []
