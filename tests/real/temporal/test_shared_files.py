"""Bases, prompt files and includes on a worker."""

import json

import pytest

from support.endpoint import call


@pytest.mark.parametrize("file", ["base.yaml", "ask.md", "part.md"])
def test_a_worker_notices_a_change_in_any_file_of_the_job(project, cluster, file):
    base = {"system": "old", "tasks": [{"id": "a", "prompt": {"file": "ask.md"}}]}
    project.write("shared/base.yaml", json.dumps(base))
    project.write("shared/ask.md", 'old {% include "part.md" %}')
    project.write("shared/part.md", "old")
    project.typed_job("extends: shared/base.yaml")
    cluster.worker(apart=True)
    assert cluster.run().code == 0
    project.write(f"shared/{file}", project.read(f"shared/{file}").replace("old", "new"))
    assert "differs from this run's job" in cluster.run().json["reason"]


def test_a_worker_is_sent_what_only_an_include_reads_of_another_task(project, model, cluster):
    model.script(call("echo", value="seen"), "done", on="Go")
    project.write("part.md", "{{ tasks.a.calls[0].result }}")
    project.job(
        tasks=[{"id": "a", "prompt": "Go."}, {"id": "b", "needs": "a", "prompt": '{% include "part.md" %}'}]
    )
    cluster.worker(apart=True)
    assert (cluster.run().code, model.prompts[-1]) == (0, "seen")
